"""Small Spark applications in one JVM, each with settings of its own, some under a fault."""

import json
import os
import signal
import sys
import time

from pyspark.sql import SparkSession


def kill_listeners_child(spark):
    while not (children := spark._jvm.ProcessHandle.current().children().toArray()):
        time.sleep(0.1)
    (child,) = children
    os.kill(child.pid(), signal.SIGKILL)
    child.onExit().get()


for name, settings in json.loads(sys.argv[1]).items():
    spark = SparkSession.Builder().appName(name).config(map=settings).getOrCreate()
    spark.range(3).write.parquet(f"{name}/in")
    if name == "killed":
        kill_listeners_child(spark)
    spark.read.parquet(f"{name}/in").write.parquet(f"{name}/out")
    spark.stop()
