"""The Python package in a caller's own PySpark session."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pyarrow.csv
import pyarrow.parquet as pq
import pytest
from harness import PYTHON_PATH, ROOT, Run
from numbers_job import COUNTERS, VERDICT
from serving import Served, expectation, suite_of
from test_flights import KNOWN_ANSWERS, assert_known_answers

from tools.servers.installed import JAVA_HOME, gx018_python, spark35_home, spark41_home
from tools.servers.process import QUICK_JVM


def session_of(kind, request):
    """The Python to run, where its Spark is, and its master or URL."""
    if kind == "classic 3.5":
        return gx018_python(), spark35_home(), "local[2,2]"
    if kind == "classic":
        return sys.executable, spark41_home(), "local-cluster[1,2,1024]"
    return sys.executable, spark41_home(), request.getfixturevalue("spark").url


@pytest.mark.parametrize("kind", ["classic", "connect", "classic 3.5"])
def test_a_job_checks_frames_builds_records_and_is_interrupted(ws, cases, request, kind):
    python, home, where = session_of(kind, request)
    options = pyarrow.csv.ConvertOptions(strings_can_be_null=True)
    flights = ws.parquet(
        pyarrow.csv.read_csv(cases / "data/flights.csv.gz", convert_options=options)
    )
    own_home = ws.folder / "spark"  # Executors write there.
    own_home.mkdir()
    for part in ("bin", "jars", "python"):
        (own_home / part).symlink_to(home / part)
    java = " ".join(QUICK_JVM)
    ws.write(
        "spark/conf/spark-defaults.conf",
        f"spark.driver.extraJavaOptions {java}\nspark.executor.extraJavaOptions {java}\n"
        "spark.sql.shuffle.partitions 2\nspark.ui.enabled false\n",
    )
    paths = [PYTHON_PATH, ROOT / "tests", home.parent, *home.glob("python/lib/py4j*.zip")]
    env = {
        "FIRELINE_SPOOL": str(ws.folder / "spool"),
        "JAVA_HOME": str(JAVA_HOME),
        "PYSPARK_PYTHON": str(python),
        "PYTHONPATH": os.pathsep.join(map(str, paths)),
        "SPARK_HOME": str(own_home),
        "SPARK_LOCAL_IP": "127.0.0.1",
        "SPARK_SCALA_VERSION": "2.13",
    }
    with Served(ws.folder) as served:
        unique = expectation("column_values_to_be_unique", column="id")
        served.register(suite_of(unique, expectation("table_row_count_to_equal", value=9)))
        script = Path(__file__).with_name("pyspark_job.py")
        suite = ws.write("suite.yaml", KNOWN_ANSWERS)
        job = subprocess.run(
            [python, script, where, flights, suite, f"{served.url}/api/v1/spark"],
            cwd=ws.folder,
            env=os.environ | env,
            capture_output=True,
            text=True,
            timeout=300,
            check=False,
        )
        assert job.returncode == 0, job.stderr[-5000:]
        assert [(run["status"], run["rows"]) for run in served.runs()] == [("fail", 4)]

    seen = json.loads((ws.folder / "seen.json").read_text())
    assert_known_answers(Run(0, json.dumps(seen.pop("flights")), ""))
    assert seen == {
        "failing rows": 29,
        "results frame": 2,
        "small": ["pass", "pass", "fail", "error", "pass"],
        "has example rows": True,
        "fee": 3,
        "agent": 1,
        "settings kept": True,
        "cache kept": True,
        "views": [],
        "counters": COUNTERS | {"tries": 1},
        "misfit": [None, None, 2, 3, 4, 5],
        "misfit errors": 4,
        "interrupted": True,
    }
    assert (ws.folder / "died").exists()
    assert pq.read_table(ws.folder / "bad")["id"].to_pylist() == [0]
    assert "at numbers_job.divisor_sum(numbers_job.py:" in " ".join(
        ws.run("records", "numbers").out.split()
    )
    limits = ["--min-inputs=10", "--max-error-rate=0.01", "--max-skipped-rate=0.001"]
    judged = ws.run("records", "check", "numbers", "--inputs=106", *limits)
    assert VERDICT in judged.out + judged.err
