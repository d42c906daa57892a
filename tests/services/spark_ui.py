"""What Spark's own REST API says that it has done."""

import json
import uuid

from clients import HTTP


def spark_api(spark, path):
    with HTTP.open(f"{spark.ui}/api/v1/applications") as response:
        (app,) = json.load(response)
    with HTTP.open(f"{spark.ui}/api/v1/applications/{app['id']}/{path}") as response:
        return json.load(response)


def settled_plans(spark):
    """Spark's lists follow its work in order, so once a last query shows, all before it has."""
    mark = f"mark_{uuid.uuid4().hex}"
    spark.sql(f"SELECT 1 AS {mark}")
    while True:
        plans = [each["planDescription"] for each in spark_api(spark, "sql?length=100000")]
        if any(mark in plan for plan in plans):
            return plans


def records_read(spark, action):
    """How many records each of Spark's stages read from files, for those that read any."""

    def settled_stages():
        settled_plans(spark)
        return spark_api(spark, "stages?status=complete")

    before = {stage["stageId"] for stage in settled_stages()}
    action()
    stages = [stage for stage in settled_stages() if stage["stageId"] not in before]
    return [stage["inputRecords"] for stage in stages if stage["inputBytes"] > 0]
