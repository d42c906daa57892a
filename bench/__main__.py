"""Times Fireline beside its rivals, each as a whole process, and checks that they agree."""

import argparse
import os
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from bench import datasets, expectations, floors, incremental, listener, on_spark, quarantine, scale
from bench.process import ROOT, BenchmarkError
from bench.race import race, shape_race
from bench.validators import validators_race


@dataclass(frozen=True)
class Setting:
    data: Path
    cache: Path
    rows: int
    runs: int


def on_orders(suite: str) -> Callable[[Setting], str]:
    return lambda at: race(suite, at.data, at.runs).table()


def in_shape(shape: str) -> Callable[[Setting], str]:
    return lambda at: shape_race(shape, at.data, at.runs).table()


def on_flights(at: Setting) -> str:
    if "FIRELINE_CASES" not in os.environ:
        return "flights: skipped, since FIRELINE_CASES is not set"
    data = datasets.flights(at.cache, Path(os.environ["FIRELINE_CASES"]).resolve())
    return race("flights", data, at.runs).table()


# Each gives the tables to print.
SUITES: dict[str, Callable[[Setting], str]] = {
    "orders": on_orders("orders"),
    **{shape: in_shape(shape) for shape in datasets.SHAPES},
    "flights": on_flights,
    "validators": lambda at: validators_race(at.data, at.runs),
    "scale": lambda at: scale.scale_race(at.cache, at.rows, at.runs),
    "decoding": lambda at: floors.decoding_race(at.data, at.runs),
    "start-up": lambda at: floors.start_up_race(at.cache),
    "orders-footers": on_orders("orders-footers"),
    "profile": on_orders("profile"),
    "incremental": lambda at: incremental.rerun_race(at.cache, at.rows, at.runs),
    "quarantine": lambda at: quarantine.quarantine_race(at.data, at.cache, at.runs),
    "spark-client": lambda at: "\n\n".join(on_spark.client_races(at.runs)),
    "deequ": lambda at: on_spark.deequ_race(at.data, at.runs),
    "gx": lambda at: expectations.pandas_race(at.data, at.runs),
    "gx-spark": lambda at: expectations.spark_race(at.data, at.runs),
    "listener": lambda at: listener.overhead_race(at.runs),
}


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
        setting = Setting(data, args.cache, args.rows, args.runs)
        for suite in args.suite or SUITES:
            print(f"\n{SUITES[suite](setting)}", flush=True)
    except BenchmarkError as error:
        sys.exit(f"bench: {error}")


if __name__ == "__main__":
    main()
