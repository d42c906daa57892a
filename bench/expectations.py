"""One suite of expectations in Fireline and in Great Expectations, on files and on Spark."""

import json
import math
from collections.abc import Callable
from functools import partial
from pathlib import Path

from bench.contenders import PROGRAM
from bench.on_spark import RIVALS_SPARK, running_rival, spark_for_races
from bench.process import DATA_FAILED, ROOT, BenchmarkError, Run, run
from bench.race import Race
from tools.servers.gx import gx_environment
from tools.servers.installed import gx1_python

SUITE = str(ROOT / "bench/orders-expectations.json")
COMPARED = ("element_count", "missing_count", "unexpected_count", "observed_value")


def answers(output: str) -> dict[tuple[str, str, str], object]:
    """By type, column and field, since Great Expectations regroups its results."""
    found = {}
    for entry in json.loads(output)["results"]:
        config = entry["expectation_config"]
        fields = {key: entry["result"].get(key) for key in COMPARED} | {"ok": entry["success"]}
        for field, value in fields.items():
            found[config["type"], config["kwargs"].get("column", ""), field] = value
    return found


def agree(ours: object, theirs: object) -> bool:
    if isinstance(ours, float) and isinstance(theirs, float):
        return math.isclose(ours, theirs, rel_tol=1e-9)
    return ours == theirs


def timed(title: str, field: dict[str, Callable[[], Run]], rounds: int) -> str:
    runs: dict[str, list[Run]] = {name: [] for name in field}
    for _ in range(rounds):
        for name, start in field.items():
            runs[name].append(start())
        ours, theirs = (answers(each[-1].output) for each in runs.values())
        faults = [
            f"{key}: {ours.get(key)} and {theirs.get(key)}"
            for key in ours | theirs
            # Late versions of 1.x leave out the distinct values that they observed.
            if not agree(ours.get(key), theirs.get(key))
            and not ("distinct_values" in key[0] and None in (ours.get(key), theirs.get(key)))
        ]
        if faults:
            raise BenchmarkError("\n  ".join(["the results of the expectations differ", *faults]))
    return Race(f"{title}, on which both agree", runs).table()


def check(data: Path, *flags: str) -> Run:
    command = [PROGRAM, "check", str(data), "--suite", SUITE, "--format", "gx", *flags]
    return run(command, code=DATA_FAILED)


def rival_command(data: Path) -> list[str]:
    return [str(gx1_python()), "-m", "bench.rivals.with_gx", SUITE, str(data)]


def pandas_race(data: Path, rounds: int) -> str:
    check(data)  # Brings the files into the page cache.
    theirs = partial(run, rival_command(data), env=gx_environment(gx1_python()))
    field = {"Fireline": partial(check, data), "GX on pandas": theirs}
    return timed("30 expectations on files", dict(field), rounds)


def spark_race(data: Path, rounds: int) -> str:
    command = [*rival_command(data), *RIVALS_SPARK]
    with (
        spark_for_races() as spark,
        running_rival(command, gx_environment(gx1_python())) as theirs,
    ):
        ours = partial(check, data, "--engine", spark.url)
        title = "30 expectations on Spark"
        return timed(title, {"Fireline on Spark 3.5": ours, "GX on Spark 3.5": theirs}, rounds)
