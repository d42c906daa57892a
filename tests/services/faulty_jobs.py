"""Small Spark applications in one JVM, each with settings of its own, some under a fault."""

import json
import os
import signal
import sys
import time
from contextlib import suppress
from pathlib import Path

from pyspark.sql import SparkSession


def listeners_child():
    """It is a child of the JVM, as this process is."""
    for process in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):
            is_sibling = f"PPid:\t{os.getppid()}\n" in (process / "status").read_text()
            if is_sibling and "--for-listener" in (process / "cmdline").read_text():
                return int(process.name)
    return None


def kill_listeners_child():
    while not (child := listeners_child()):
        time.sleep(0.1)
    os.kill(child, signal.SIGKILL)
    while Path(f"/proc/{child}").exists():
        time.sleep(0.1)


for name, settings in json.loads(sys.argv[1]).items():
    spark = SparkSession.Builder().appName(name).config(map=settings).getOrCreate()
    spark.range(3).write.parquet(f"{name}/in")
    if name == "killed":
        kill_listeners_child()
    spark.read.parquet(f"{name}/in").write.parquet(f"{name}/out")
    spark.stop()
