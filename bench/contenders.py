"""The programs that are timed. A new rival is a module in `rivals` and an entry here."""

import json
import os
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from bench.process import ROOT, python

Answers = dict[str, float | dict[str, float]]

# Relative standard errors of HyperLogLog: 1.04 over the root of the number of registers.
FIRELINE_DISTINCT_ERROR = 0.05
DUCKDB_DISTINCT_ERROR = 1.04 / 64**0.5
POLARS_DISTINCT_ERROR = 1.04 / 256**0.5


@dataclass(frozen=True)
class Contender:
    name: str
    command: list[str]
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


def contenders(suite: str, data: Path) -> list[Contender]:
    """Fireline, and then its rivals."""
    program = os.environ.get("FIRELINE_BIN", str(ROOT / "build/release/fireline"))
    check = [program, "check", str(data), "--suite", f"bench/{suite}.yaml", "--format", "json"]
    field = [
        Contender("Fireline", check, FIRELINE_DISTINCT_ERROR, parse_report),
        Contender("DuckDB", python("rivals.with_duckdb", suite, data), DUCKDB_DISTINCT_ERROR),
        Contender("Polars", python("rivals.with_polars", suite, data), POLARS_DISTINCT_ERROR),
    ]
    if suite == "orders-footers":
        command = python("rivals.with_duckdb", "raw-statistics", data)
        field.append(Contender("DuckDB, raw statistics", command, DUCKDB_DISTINCT_ERROR))
    return field
