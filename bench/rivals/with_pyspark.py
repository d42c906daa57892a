"""Runs one query through PySpark's Spark Connect client: URL SQL in, JSON Lines out."""

import json
import sys

from pyspark.sql.connect.session import SparkSession

if __name__ == "__main__":
    url, sql = sys.argv[1:]
    spark = SparkSession.builder.remote(url).getOrCreate()
    for row in spark.sql(sql).collect():
        print(json.dumps(row.asDict()))
    spark.stop()
