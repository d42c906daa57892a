"""Fireline beside Soda Core, Pointblank and cuallee, on the rules that they share."""

import json
import os
from functools import partial
from pathlib import Path
from tempfile import NamedTemporaryFile

from bench.contenders import PROGRAM
from bench.datasets import files_in
from bench.process import DATA_FAILED, BenchmarkError, run
from bench.race import Race, in_turn
from bench.rivals import shared_rules as rules
from tools.servers.installed import soda_python, validators_python


def suite() -> dict[str, object]:
    arguments: dict[str, dict[str, object]] = {
        "not_null": dict.fromkeys(rules.COMPLETE, True),
        "in": {**rules.KNOWN},
        "between": {**rules.RANGES},
        "matches": {**rules.MATCHED},
        "unique": dict.fromkeys(rules.UNIQUE, True),
    }
    columns = {
        column: [{kind: of[column]} for kind, of in arguments.items() if column in of]
        for column in rules.COMPLETE
    }
    return {"columns": columns}


def comparable(failures: dict[str, float]) -> dict[str, float]:
    """They count repeated keys in different ways, so of those only the verdict is compared."""
    return {name: n > 0 if name.startswith("unique") else n for name, n in failures.items()}


def validators_race(data: Path, rounds: int) -> str:
    env = os.environ | {"SODA_CORE_TELEMETRY_ENABLED": "false"}
    rivals = {
        "Soda Core, DuckDB": (soda_python(), "with_soda"),
        "Pointblank, Polars": (validators_python(), "with_pointblank"),
        "cuallee, DuckDB": (validators_python(), "with_cuallee"),
    }
    with NamedTemporaryFile("w", suffix=".json") as file:
        print(json.dumps(suite()), file=file, flush=True)
        ours = [PROGRAM, "check", str(data), "--suite", file.name, "--format", "json"]
        field = {"Fireline": partial(run, ours, code=DATA_FAILED)}
        for name, (python, module) in rivals.items():
            command = [str(python), "-m", f"bench.rivals.{module}", files_in(data)]
            field[name] = partial(run, command, env=env)
        runs = in_turn(field, rounds)
    results = json.loads(runs["Fireline"][0].output)["results"]
    expected = comparable({f"{it['rule']} {it['column']}": it["failing_rows"] for it in results})
    for name in rivals:
        answers = comparable(json.loads(runs[name][0].output))
        if answers != expected:
            raise BenchmarkError(f"{name} differs: {sorted(answers.items() ^ expected.items())}")
    return Race(f"validators: {len(expected)} row rules, on which all agree", runs).table()
