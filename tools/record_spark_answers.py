"""Records in tests/data/spark_answers.txt what Spark gives for each expression there.

Run it with a Python that has pyspark. Lines that have an answer keep it, unless --all is given.
"""

import argparse
from pathlib import Path
from typing import Any

from pyspark.errors import PySparkException
from pyspark.sql import SparkSession

ANSWERS = Path(__file__).parent.parent / "tests/data/spark_answers.txt"
ARROW = "  ==>  "
ROWS = 6


def start_spark(lines: list[str]) -> Any:
    spark = (
        SparkSession.builder.master("local[1]")
        .config("spark.driver.host", "127.0.0.1")
        .config("spark.ui.enabled", "false")
        .config("spark.sql.ansi.enabled", "false")
        .config("spark.sql.session.timeZone", "UTC")
        .getOrCreate()
    )
    spark.sparkContext.setLogLevel("OFF")
    columns = [line.split(" ", 2)[1:] for line in lines if line.startswith("column ")]
    rows = ", ".join(
        "(" + ", ".join(f"{array}[{row}]" for _, array in columns) + ")" for row in range(ROWS)
    )
    names = ", ".join(name for name, _ in columns)
    spark.sql(f"create temporary view sample as select * from values {rows} as t({names})")
    return spark


def show(text: str | None) -> str:
    return "NULL" if text is None else "'" + text.replace("\n", "\\n").replace("\r", "\\r") + "'"


def answer(spark: Any, expression: str) -> str:
    try:
        result = spark.sql(f"select (\n{expression}\n) as value from sample")
        cells = [show(row[0]) for row in result.selectExpr("cast(value as string)").collect()]
    except PySparkException:
        return "error"
    shown = cells[:1] if len(set(cells)) == 1 else cells
    return " ".join([result.schema[0].dataType.simpleString(), *shown])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--all", action="store_true", help="ask again about every expression")
    ask_all = parser.parse_args().all
    lines = ANSWERS.read_text(encoding="utf-8").splitlines()
    spark = start_spark(lines)
    for number, line in enumerate(lines):
        if line and not line.startswith(("#", "column ")) and (ask_all or ARROW not in line):
            expression = line.split(ARROW)[0]
            lines[number] = expression + ARROW + answer(spark, expression)
    ANSWERS.write_text("\n".join(lines) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
