"""Fireline as a client of Spark: beside PySpark's client, and beside Deequ on the same Spark."""

import json
import subprocess
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager
from functools import partial
from pathlib import Path

from bench.contenders import (
    FIRELINE_DISTINCT_ERROR,
    PROGRAM,
    Contender,
    check_command,
    parse_report,
)
from bench.process import ROOT, BenchmarkError, Run, run
from bench.race import Race, race_between
from tools.servers import installed
from tools.servers.spark import SparkServer, start_spark

# A server that people query has long since compiled its hot paths.
WARM_UP_QUERIES = 15
QUERIES_PER_ROUND = 3
STREAMED_ROWS = 5_000_000
SERVICES_PYTHON = str(installed.SERVICES / "bin/python")
# Both sides of a race on Spark get these.
MASTER = "local[*]"
HEAP = "4g"
SETTINGS = {"spark.sql.shuffle.partitions": "8"}
RIVALS_SPARK = [MASTER, HEAP, *(f"{key}={value}" for key, value in SETTINGS.items())]


def client_races(rounds: int) -> Iterator[str]:
    with start_spark("bench-spark", installed.spark41_home(), heap=HEAP, jvm_options=()) as spark:
        query = [PROGRAM, "query", "--engine", spark.url]
        commands = {
            "Fireline": [*query, "SELECT 1"],
            "PySpark": [SERVICES_PYTHON, "-m", "bench.rivals.with_pyspark", spark.url, "SELECT 1"],
        }
        runs: dict[str, list[Run]] = {name: [] for name in commands}
        for _ in range(WARM_UP_QUERIES + QUERIES_PER_ROUND * rounds):
            for name, command in commands.items():
                runs[name].append(run(command))
                if json.loads(runs[name][-1].output) != {"1": 1}:
                    raise BenchmarkError(f"{name} did not answer SELECT 1 with 1")
        yield Race(
            "SELECT 1 on Spark 4.1", {name: timed[WARM_UP_QUERIES:] for name, timed in runs.items()}
        ).table()

        columns = "id, id * 0.5d AS half, concat('row ', id) AS label"
        sql = f"SELECT {columns} FROM range(0, {STREAMED_ROWS}, 1, 50)"
        streamed = run([*query, "--max-rows", "0", sql], count_lines=True)
        if int(streamed.output) != STREAMED_ROWS:
            raise BenchmarkError(f"{streamed.output} rows came of {STREAMED_ROWS}")
        yield Race(f"Streaming {STREAMED_ROWS:,} rows as JSON", {"Fireline": [streamed]}).table()


@contextmanager
def running_rival(
    command: list[str], env: Mapping[str, str] | None = None
) -> Iterator[Callable[[], Run]]:
    """Gives a function that times one answer of a rival whose Spark is already running."""
    pipe = subprocess.PIPE
    with subprocess.Popen(command, cwd=ROOT, env=env, stdin=pipe, stdout=pipe, text=True) as rival:

        def next_line() -> str:
            if rival.stdout is None or not (line := rival.stdout.readline()):
                raise BenchmarkError(f"{' '.join(command)} ended without an answer")
            return str(line)

        def answer() -> Run:
            start = time.perf_counter()
            print(file=rival.stdin, flush=True)
            answers = next_line()
            return Run(time.perf_counter() - start, None, answers)

        next_line()
        yield answer


def spark_for_races() -> AbstractContextManager[SparkServer]:
    home = installed.spark35_home()
    return start_spark(
        "bench-spark35", home, master=MASTER, heap=HEAP, jvm_options=(), settings=SETTINGS
    )


def deequ_race(data: Path, rounds: int) -> str:
    command = [SERVICES_PYTHON, "-m", "bench.rivals.with_deequ", str(data.resolve()), *RIVALS_SPARK]
    with spark_for_races() as spark, running_rival(command) as analyse:
        ours = partial(run, [*check_command("orders", data), "--engine", spark.url])
        field = [
            Contender("Fireline on Spark 3.5", ours, FIRELINE_DISTINCT_ERROR, parse_report),
            Contender("Deequ 2.0.7", analyse, FIRELINE_DISTINCT_ERROR),
        ]
        return race_between(field, "orders", data, rounds).table()
