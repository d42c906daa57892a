"""Runs real Great Expectations, 0.18 or 1.x, in the Python that has it."""

import json
import subprocess
import sys


def ask_gx(python, **request):
    """Validates `suites` (by back end) on `tables` (Parquet files by name; the first is the batch),
    and loads each suite result of `ours` into Great Expectations' own classes."""
    from tools.servers.gx import gx_environment

    done = subprocess.run(
        [python, "-P", __file__],
        input=json.dumps(request, default=str),
        env=gx_environment(python),
        capture_output=True,
        text=True,
        check=False,
    )
    assert done.returncode == 0, done.stderr[-4000:]
    return json.loads(done.stdout.splitlines()[-1])


def validate_018(context, source, frame, suite):
    from great_expectations.core import ExpectationSuite

    request = source.add_dataframe_asset("flights").build_batch_request(dataframe=frame)
    validator = context.get_validator(batch_request=request)
    return validator.validate(ExpectationSuite(**suite), result_format="SUMMARY")


def on_old_pandas(context, suite, tables):
    import pandas as pd

    frame = pd.read_parquet(tables["flights"])
    return validate_018(context, context.sources.add_pandas("pandas"), frame, suite)


def on_spark(context, suite, tables):
    from pyspark.sql import SparkSession

    settings = {
        "spark.master": "local[2]",
        "spark.ui.enabled": "false",
        "spark.sql.shuffle.partitions": "2",
        "spark.sql.session.timeZone": "UTC",
        "spark.driver.extraJavaOptions": "-XX:TieredStopAtLevel=1",
    }
    spark = SparkSession.builder.config(map=settings).getOrCreate()
    frame = spark.read.parquet(tables["flights"])
    return validate_018(context, context.sources.add_spark("spark"), frame, suite)


def on_pandas(context, suite, tables):
    import great_expectations as gx
    import pandas as pd

    asset = context.data_sources.add_pandas("pandas").add_dataframe_asset("flights")
    whole = asset.add_batch_definition_whole_dataframe("whole")
    batch = whole.get_batch({"dataframe": pd.read_parquet(tables["flights"])})
    return batch.validate(gx.ExpectationSuite(**suite))


def on_sqlite(context, suite, tables):
    import sqlite3

    import great_expectations as gx
    import pandas as pd

    path = tables["flights"] + ".db"
    with sqlite3.connect(path) as database:
        for name, parquet in tables.items():
            pd.read_parquet(parquet).to_sql(name, database, index=False)
    source = context.data_sources.add_sqlite("sqlite", connection_string=f"sqlite:///{path}")
    asset = source.add_table_asset("flights", table_name="flights")
    batch = asset.add_batch_definition_whole_table("whole").get_batch()
    return batch.validate(gx.ExpectationSuite(**suite))


def main():
    import great_expectations as gx
    from great_expectations.core.expectation_validation_result import (
        expectationSuiteValidationResultSchema,
    )

    request = json.load(sys.stdin)
    context = gx.get_context(mode="ephemeral")
    context.variables.progress_bars = {"globally": False}
    backends = {
        "spark": on_spark,
        "old_pandas": on_old_pandas,
        "pandas": on_pandas,
        "sqlite": on_sqlite,
    }
    theirs = {
        name: backends[name](context, suite, request["tables"]).to_json_dict()
        for name, suite in request["suites"].items()
    }
    loaded = {
        name: expectationSuiteValidationResultSchema.load(result).to_json_dict()
        for name, result in request["ours"].items()
    }
    print("\n" + json.dumps({"theirs": theirs, "loaded": loaded}))


if __name__ == "__main__":
    main()
