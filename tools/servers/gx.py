"""Runs a module on a Python that has Great Expectations, with Spark 3.5 and no usage reports."""

import os
from pathlib import Path

from tools.servers.installed import JAVA_HOME, ROOT, spark35_home


def gx_environment(python: Path) -> dict[str, str]:
    home = spark35_home()
    libraries = [ROOT, home.parent, *(home / "python/lib").glob("py4j-*.zip")]
    return os.environ | {
        "JAVA_HOME": str(JAVA_HOME),
        "SPARK_HOME": str(home),
        "PYTHONPATH": os.pathsep.join(map(str, libraries)),
        "PYSPARK_PYTHON": str(python),
        "SPARK_LOCAL_IP": "127.0.0.1",
        "GX_ANALYTICS_ENABLED": "false",
        "GE_USAGE_STATS": "false",
        "NO_PROXY": "127.0.0.1",
        "no_proxy": "127.0.0.1",
        "TZ": "UTC",
    }
