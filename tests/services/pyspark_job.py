"""A user's job: uses the Python package in a session of its own, and prints what it saw as JSON.

pyspark_job.py MASTER_OR_URL FLIGHTS SUITE SERVICE_URL
"""

import json
import os
import signal
import sys
import threading
from pathlib import Path

import numbers_job
from pyspark import TaskContext, cloudpickle
from pyspark.sql import SparkSession

import fireline
import fireline.records

where, flights_file, suite, service = sys.argv[1:]
builder = SparkSession.builder
spark = (builder.remote(where) if "://" in where else builder.master(where)).getOrCreate()
SETTINGS = {"spark.sql.ansi.enabled": "true", "spark.sql.session.timeZone": "Asia/Tokyo"}
for name, value in SETTINGS.items():
    spark.conf.set(name, value)
seen = {}

flights = spark.read.parquet(flights_file).cache()
report = fireline.check(flights, suite)
seen["flights"] = report.to_dict()
seen["failing rows"] = spark.sql(report.results[5].failing_query, df=flights.where("true")).count()
seen["results frame"] = report.to_spark(spark).where("status = 'fail'").count()

small = spark.sql(
    "SELECT id, TIMESTAMP'2031-06-01 00:00:00Z' AS at, named_struct('a b', array(id)) AS nested, "
    "CAST(id AS DECIMAL(9, 2)) AS fee FROM range(4)"
)
check = (
    fireline.Check("c")
    .hasMean("id", lambda mean: mean > 1)
    .isBetween("at", "2031-06-01", "2031-06-01")
)
check.satisfies("4 / id > 0").satisfies("no_such_function(id)").isComplete("nested")
report = fireline.check(small, check, illustrate=True, quarantine=Path("bad").absolute())
seen["small"] = [result.status for result in report.results]
seen["has example rows"] = "Example rows" in report.render("html")
seen["fee"] = fireline.profile(small).columns["fee"]["maximum"]
agent = fireline.SparkDQAgent("lake", "sales", "orders", service, "managed")
seen["agent"] = agent.execute_data_quality(small)["orders_1"]["successful_expectations"]

seen["settings kept"] = all(spark.conf.get(name) == value for name, value in SETTINGS.items())
seen["cache kept"] = flights.storageLevel.useMemory
seen["views"] = [view.name for view in spark.sql("SHOW VIEWS").toDF("a", "name", "b").collect()]


class Flaky(numbers_job.Numbers):
    """Its first try at one task dies half way."""

    def build_data(self, input, log):
        if input.id == 30 and TaskContext.get().attemptNumber() == 0:
            Path(DIED).touch()
            os._exit(1)
        log.count("tries", TaskContext.get().attemptNumber() if input.id == 30 else 0)
        return super().build_data(input, log)


class Misfit(fireline.records.RecordBuilder):
    def build_data(self, input, log):
        n = input.cls.n + input.m["k"]
        return [{"n": n}, (n,), {"n": "two"}, {"n": 1.5}, {"m": n}][n]


DIED = str(Path("died").absolute())
cloudpickle.register_pickle_by_value(numbers_job)
records = Flaky().build_frame(spark.range(-5, 101, 1, 3), "n bigint")
# The sort samples its input first, so every task runs twice.
records.frame.orderBy("data.n").write.parquet(str(Path("numbers").absolute()))
seen["counters"] = records.counters
odd = spark.range(0, 6, 1, 1).selectExpr(
    "named_struct('n', id) AS cls",
    "map('k', 0) AS m",
    "CAST(IF(id = 5, X'E9', X'41') AS STRING) AS t",
)
records = Misfit().build_frame(odd, "n bigint")
seen["misfit"] = [row[0] for row in records.frame.select("source.cls.n").collect()]
seen["misfit errors"] = records.counters["record.error.count"]

if "://" in where:
    signal.signal(signal.SIGINT, signal.default_int_handler)
threading.Timer(4, os.kill, [os.getpid(), signal.SIGINT]).start()
endless = spark.range(0, 10**11, 1, 10**4).selectExpr("sha1(CAST(id AS STRING)) AS id")
try:
    fireline.check(endless, {"columns": {"id": [{"matches": "^0"}]}})
except KeyboardInterrupt:
    seen["interrupted"] = True
Path("seen.json").write_text(json.dumps(seen))
spark.stop()
