"""The programs that are timed. A new rival is a module in `rivals` and an entry here."""

import json
import math
import os
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from functools import partial
from pathlib import Path

from bench.datasets import files_in
from bench.process import ROOT, Run, python, run
from bench.rivals.orders import PROFILED_MEDIANS

Answers = dict[str, float | str | dict[str, float]]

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


def parse_profile(output: str) -> Answers:
    """What a profile shares with DuckDB's SUMMARIZE, in DuckDB's terms."""
    profile = json.loads(output)
    answers: Answers = {"rows": profile["rows"]}
    for column in profile["columns"]:
        name, present = column["column"], profile["rows"] - column["nullCount"]
        answers[f"null_percent_{name}"] = 100 * column["nullCount"] / profile["rows"]
        answers[f"distinct_{name}"] = column["approximateNumDistinctValues"]
        for extreme in {"minimum", "maximum"} & set(column):
            value = column[extreme]
            if isinstance(value, str):
                value = datetime.fromisoformat(value).replace(tzinfo=None).isoformat()
            answers[f"{extreme}_{name}"] = value
        if "mean" in column:
            answers[f"mean_{name}"] = column["mean"]
            answers[f"sample_deviation_{name}"] = column["stdDev"] / math.sqrt(1 - 1 / present)
        if name in PROFILED_MEDIANS:
            answers[f"median_{name}"] = column["approxPercentiles"][49]
    return answers


def check_command(suite: str, data: Path) -> list[str]:
    return [PROGRAM, "check", str(data), "--suite", f"bench/{suite}.yaml", "--format", "json"]


def contenders(suite: str, data: Path) -> list[Contender]:
    """Fireline, and then its rivals."""

    def rival(module: str, name: str = suite) -> Callable[[], Run]:
        return partial(run, python(f"rivals.{module}", name, files_in(data)))

    if suite == "profile":
        profile = partial(run, [PROGRAM, "profile", str(data), "--format", "json"])
        return [
            Contender("Fireline", profile, FIRELINE_DISTINCT_ERROR, parse_profile),
            Contender("DuckDB, SUMMARIZE", rival("summarize"), DUCKDB_DISTINCT_ERROR),
        ]
    ours = partial(run, check_command(suite, data))
    fireline = Contender("Fireline", ours, FIRELINE_DISTINCT_ERROR, parse_report)
    if suite == "flights":
        return [fireline, Contender("DuckDB", rival("flights"), DUCKDB_DISTINCT_ERROR)]
    field = [
        fireline,
        Contender("DuckDB", rival("with_duckdb"), DUCKDB_DISTINCT_ERROR),
        Contender("Polars", rival("with_polars"), POLARS_DISTINCT_ERROR),
    ]
    if suite == "orders-footers":
        raw = rival("with_duckdb", "raw-statistics")
        field.append(Contender("DuckDB, raw statistics", raw, DUCKDB_DISTINCT_ERROR))
    return field
