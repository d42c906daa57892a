"""The programs that are timed. A new rival is a module in `rivals` and an entry here."""

import json
import os
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from bench.process import ROOT, Run, python, run

Answers = dict[str, float | dict[str, float]]

PROGRAM = os.environ.get("FIRELINE_BIN", str(ROOT / "build/release/fireline"))

# Relative standard errors of HyperLogLog: 1.04 over the root of the number of registers.
FIRELINE_DISTINCT_ERROR = 0.05
DUCKDB_DISTINCT_ERROR = 1.04 / 64**0.5
POLARS_DISTINCT_ERROR = 1.04 / 256**0.5


@dataclass(frozen=True)
class Contender:
    name: str
    run: Callable[[], Run]
    distinct_error: float
    parse: Callable[[str], Answers] = json.loads


def parse_report(output: str) -> Answers:
    """Fireline's values by rule name, with the bins in the place of a histogram's."""
    report = json.loads(output)
    answers: Answers = {}
    for result in report["results"]:
        if result["rule"] != "histogram":
            answers[result["name"]] = result["value"]
            continue
        answers[result["name"]] = {
            metric["name"].removeprefix("Histogram.abs."): metric["value"]
            for metric in report["metrics"]
            if metric["instance"] == result["column"]
            and metric["name"].startswith("Histogram.abs.")
        }
    return answers


def check_command(suite: str, data: Path) -> list[str]:
    return [PROGRAM, "check", str(data), "--suite", f"bench/{suite}.yaml", "--format", "json"]


def contenders(suite: str, data: Path) -> list[Contender]:
    """Fireline, and then its rivals."""

    def rival(module: str, name: str = suite) -> Callable[[], Run]:
        return partial(run, python(f"rivals.{module}", name, data))

    ours = partial(run, check_command(suite, data))
    field = [
        Contender("Fireline", ours, FIRELINE_DISTINCT_ERROR, parse_report),
        Contender("DuckDB", rival("with_duckdb"), DUCKDB_DISTINCT_ERROR),
        Contender("Polars", rival("with_polars"), POLARS_DISTINCT_ERROR),
    ]
    if suite == "orders-footers":
        raw = rival("with_duckdb", "raw-statistics")
        field.append(Contender("DuckDB, raw statistics", raw, DUCKDB_DISTINCT_ERROR))
    return field
