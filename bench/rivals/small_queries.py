"""Times applications of 200 small queries under several settings, in turn and in one JVM."""

import json
import sys
import time
from pathlib import Path

from pyspark.sql import SparkSession

WARM_UP_ROUNDS = 2


def timed(settings: dict[str, str]) -> float:
    """From the session's start to its end, so the listener's last words count."""
    start = time.perf_counter()
    with SparkSession.Builder().config(map=settings).getOrCreate() as spark:
        spark.sparkContext.setLogLevel("WARN")
        spark.range(100).selectExpr("id", "id % 7 AS k").write.parquet("t", mode="overwrite")
        spark.read.parquet("t").createTempView("t")
        for number in range(200):
            rows = spark.sql(
                f"SELECT k, sum(id) AS total FROM t WHERE id > {number % 5} GROUP BY k"
            )
            if number % 10 == 0:
                rows.write.parquet(f"out{number}", mode="overwrite")
            else:
                rows.collect()
    return time.perf_counter() - start


if __name__ == "__main__":
    field = json.loads(sys.argv[1])
    seconds: dict[str, list[float]] = {name: [] for name in field}
    for turn in range(WARM_UP_ROUNDS + int(sys.argv[2])):
        # The JVM keeps getting faster, so each goes first as often as the other.
        for name in list(field)[:: 1 if turn % 2 else -1]:
            seconds[name].append(timed(field[name]))
    kept = {name: timings[WARM_UP_ROUNDS:] for name, timings in seconds.items()}
    Path("seconds.json").write_text(json.dumps(kept))
