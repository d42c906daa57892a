"""Runs the real SparkDQAgent, on a Spark 3.5 of its own, over Parquet files."""

import json
import subprocess
import sys


def run_real_agent(*jobs):
    """Each job is `{"parquet": PATH, "agent": {the constructor's arguments}}`. They share one JVM.

    Gives `{"statistics": ...}` or `{"error": ...}` for each.
    """
    from tools.servers.gx import gx_environment
    from tools.servers.installed import gx018_python

    done = subprocess.run(
        [gx018_python(), "-P", __file__],
        input=json.dumps(jobs, default=str),
        env=gx_environment(gx018_python()),
        capture_output=True,
        text=True,
        timeout=600,
        check=False,
    )
    assert done.returncode == 0, done.stderr[-4000:]
    return json.loads(done.stdout.splitlines()[-1])


def main():
    from pyspark.sql import SparkSession
    from spark_dq.data_quality_helper.datacontext import create_datacontext
    from spark_dq.quality import SparkDQAgent

    assert not create_datacontext().anonymous_usage_statistics.enabled
    spark = (
        SparkSession.builder.master("local[1]")
        .config("spark.ui.enabled", "false")
        .config("spark.sql.shuffle.partitions", "1")
        .config("spark.driver.extraJavaOptions", "-XX:TieredStopAtLevel=1")
        .getOrCreate()
    )
    outcomes = []
    for job in json.load(sys.stdin):
        agent = SparkDQAgent(**{"catalog_type": "managed"} | job["agent"])
        try:
            statistics = agent.execute_data_quality(spark.read.parquet(job["parquet"]))
            outcomes.append({"statistics": statistics})
        except Exception as error:
            outcomes.append({"error": str(error)})
    print("\n" + json.dumps(outcomes))
    spark.stop()


if __name__ == "__main__":
    main()
