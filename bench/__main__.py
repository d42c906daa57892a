"""Times Fireline beside its rivals, each as a whole process, and checks that they agree."""

import argparse
import os
import sys
from collections.abc import Iterator
from pathlib import Path

from bench import datasets, expectations, floors, incremental, listener, on_spark, quarantine, scale
from bench.process import ROOT, BenchmarkError
from bench.race import race, shape_race

SHAPES = ["csv", "zstd", "one-row-group", "small-files", "wide"]
SUITES = [
    "orders",
    *SHAPES,
    "scale",
    "decoding",
    "start-up",
    "orders-footers",
    "profile",
    "incremental",
    "quarantine",
    "spark-client",
    "deequ",
    "gx",
    "gx-spark",
    "listener",
]


def tables(suite: str, data: Path, cache: Path, rows: int, runs: int) -> Iterator[str]:
    if suite == "spark-client":
        yield from on_spark.client_races(runs)
    elif suite in SHAPES:
        yield shape_race(suite, data, runs).table()
    elif suite == "scale":
        yield scale.scale_race(cache, rows, runs)
    elif suite == "decoding":
        yield floors.decoding_race(data, runs)
    elif suite == "start-up":
        yield floors.start_up_race(datasets.orders(cache, floors.TINY_ROWS, files=1))
    elif suite == "deequ":
        yield on_spark.deequ_race(data, runs)
    elif suite == "gx":
        yield expectations.pandas_race(data, runs)
    elif suite == "gx-spark":
        yield expectations.spark_race(data, runs)
    elif suite == "listener":
        yield listener.overhead_race(runs)
    elif suite == "incremental":
        yield incremental.rerun_race(cache, rows, runs)
    elif suite == "quarantine":
        yield quarantine.quarantine_race(data, cache, runs)
    else:
        yield race(suite, data, runs).table()


def main() -> None:
    parser = argparse.ArgumentParser(prog="./dev bench", description=__doc__)
    parser.add_argument("--rows", type=int, default=10_000_000, help="rows to generate")
    parser.add_argument("--runs", type=int, default=3, help="timed runs of each contender")
    parser.add_argument("--suite", choices=SUITES, action="append", help="run only these")
    parser.add_argument("--cache", type=Path, default=ROOT / "build/bench", help="where data goes")
    args = parser.parse_args()
    if args.runs < 1:
        parser.error("--runs must be at least 1")

    try:
        data = datasets.orders(args.cache, args.rows)
        megabytes = sum(file.stat().st_size for file in data.iterdir()) / 1e6
        print(f"{args.rows:,} rows, {megabytes:,.0f} MB, {len(os.sched_getaffinity(0))} cores.")
        print(f"Seconds are the median of {args.runs}; a ratio is that over Fireline's.")
        for suite in args.suite or SUITES:
            for table in tables(suite, data, args.cache, args.rows, args.runs):
                print(f"\n{table}", flush=True)
    except BenchmarkError as error:
        sys.exit(f"bench: {error}")


if __name__ == "__main__":
    main()
