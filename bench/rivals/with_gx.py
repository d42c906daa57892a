"""Great Expectations 1.x on a suite and a folder of Parquet files.

SUITE FOLDER runs it once on pandas. With MASTER, HEAP and settings after them, it runs on Spark,
once for each line on standard input, so that its time holds no start-up.
"""

import json
import sys
from pathlib import Path
from typing import Any

import great_expectations as gx
import pandas as pd


def validate(suite: dict[str, Any], frame: Any, backend: str) -> str:
    context = gx.get_context(mode="ephemeral")
    context.variables.progress_bars = {"globally": False}
    asset = getattr(context.data_sources, f"add_{backend}")("source").add_dataframe_asset("orders")
    batch = asset.add_batch_definition_whole_dataframe("whole").get_batch({"dataframe": frame})
    return json.dumps(batch.validate(gx.ExpectationSuite(**suite)).to_json_dict())


def columns_of(suite: dict[str, Any]) -> list[str]:
    """It is spared the columns that no expectation reads."""
    keys = ("column", "column_A", "column_B")
    kwargs = [entry["kwargs"] for entry in suite["expectations"]]
    return sorted({each[key] for each in kwargs for key in keys if key in each})


def on_spark(suite: str, folder: str, master: str, heap: str, *settings: str) -> None:
    from pyspark.sql import SparkSession

    builder = SparkSession.builder.master(master).config("spark.driver.memory", heap)
    for setting in ("spark.ui.enabled=false", "spark.ui.showConsoleProgress=false", *settings):
        builder = builder.config(*setting.split("=", 1))
    spark = builder.getOrCreate()
    spark.sparkContext.setLogLevel("ERROR")
    print("ready", flush=True)
    for _ in sys.stdin:
        frame = spark.read.parquet(folder).select(columns_of(json.loads(suite)))
        print(validate(json.loads(suite), frame, "spark"), flush=True)
        spark.catalog.clearCache()


def main() -> None:
    path, folder, *spark = sys.argv[1:]
    suite = Path(path).read_text()
    if spark:
        on_spark(suite, folder, *spark)
    else:
        frame = pd.read_parquet(folder, columns=columns_of(json.loads(suite)))
        print(validate(json.loads(suite), frame, "pandas"))


if __name__ == "__main__":
    main()
