"""Runs a PySpark script with spark-submit, in local mode."""

import os
import subprocess
import sys
from collections.abc import Mapping
from pathlib import Path

from tools.servers.installed import JAVA_HOME
from tools.servers.process import QUICK_JVM


def spark_submit(
    home: Path, folder: Path, settings: Mapping[str, object], *script: object, quick: bool = True
) -> subprocess.CompletedProcess[str]:
    """The folder is the job's working folder and its home. Standard error is in `stdout` too."""
    chosen = {
        "spark.driver.extraJavaOptions": " ".join(QUICK_JVM if quick else ()),
        "spark.jars.ivy": folder / "ivy",
        "spark.sql.catalogImplementation": "in-memory",
        "spark.sql.shuffle.partitions": 1,
        "spark.ui.enabled": "false",
        **settings,
    }
    env = {
        "HOME": str(folder),
        "JAVA_HOME": str(JAVA_HOME),
        "PYSPARK_PYTHON": sys.executable,
        "SPARK_HOME": str(home),
        "SPARK_LOCAL_IP": "127.0.0.1",
    }
    flags = [f"--conf={name}={value}" for name, value in chosen.items()]
    return subprocess.run(
        [home / "bin/spark-submit", "--master=local[1]", *flags, *map(str, script)],
        cwd=folder,
        env=os.environ | env,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        timeout=900,
        check=False,
    )
