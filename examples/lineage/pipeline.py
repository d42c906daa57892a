"""Three Spark jobs on flights. The first has a fault: it gives some delays in seconds."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

from pyspark.sql import SparkSession
from pyspark.sql import functions as f


@contextmanager
def job(name: str) -> Iterator[SparkSession]:
    with SparkSession.builder.appName(name).getOrCreate() as spark:
        yield spark


with job("load_flights") as spark:
    raw = spark.read.csv(sys.argv[1], header=True, inferSchema=True, nullValue="NA")
    delay = f.col("arr_delay") * f.when(f.col("origin") == "JFK", 60).otherwise(1)
    raw.select("carrier", "origin", delay.alias("delay")).write.parquet("lake/flights")

with job("score_carriers") as spark:
    flights = spark.read.parquet("lake/flights")
    scores = flights.groupBy("carrier").agg(f.avg("delay").alias("mean_delay"))
    scores.write.parquet("lake/carriers")

with job("rank_carriers") as spark:
    carriers = spark.read.parquet("lake/carriers")
    ranking = carriers.select("carrier", (f.col("mean_delay") / 60).alias("hours_late"))
    ranking.write.parquet("lake/ranking")
