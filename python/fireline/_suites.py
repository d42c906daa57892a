"""Turns a suite of any form into a file's name or its text."""

import json
import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from pathlib import Path
from typing import Any, TypeAlias

from fireline._options import StrPath
from fireline.checks import Check

SUITE_IN_CODE = "suite"


@dataclass(frozen=True)
class Suggested:
    """A suite with the evidence for each rule. `check` takes it as it is."""

    yaml: str

    def save(self, path: StrPath) -> None:
        Path(path).write_text(self.yaml, encoding="utf-8")

    def __repr__(self) -> str:
        return self.yaml


Suite: TypeAlias = StrPath | Mapping[str, Any] | Check | Sequence[Check] | Suggested


def suite_settings(suite: Suite) -> dict[str, Any]:
    settings: dict[str, Any] = {"suite_file": SUITE_IN_CODE, "judges": {}, "check_names": []}
    if isinstance(suite, str | os.PathLike):
        return settings | {"suite_file": os.fsdecode(suite)}
    if isinstance(suite, Suggested):
        return settings | {"suite_text": suite.yaml}
    if not isinstance(suite, Mapping):
        checks: list[Any] = list(suite) if isinstance(suite, Sequence) else [suite]
        if not all(isinstance(check, Check) for check in checks):
            raise TypeError("a suite is a path, a dict, a Check, or a list of Checks")
        constraints = [each for check in checks for each in check.constraints]
        settings["judges"] = {i: each.judge for i, each in enumerate(constraints) if each.judge}
        settings["check_names"] = [check.description for check in checks for _ in check.constraints]
        suite = {
            "name": ", ".join(check.description for check in checks),
            "table": [each.rule for each in constraints],
        }
    return settings | {"suite_text": json.dumps(suite, ensure_ascii=False, default=_plain)}


def _plain(value: Any) -> object:
    if type(value).__name__ in ("NAType", "NaTType"):  # The nulls of pandas.
        return None
    if isinstance(value, date | Decimal | os.PathLike):
        return str(value)
    if isinstance(value, set | frozenset):
        return sorted(value, key=str)  # So that its rule keeps its id.
    if isinstance(value, Mapping):
        return dict(value)
    if getattr(getattr(value, "dtype", None), "kind", "") == "M":  # It may hold nanoseconds.
        return value.astype("datetime64[us]").tolist()
    if hasattr(value, "tolist"):  # NumPy's numbers and arrays.
        return value.tolist()
    hint = "; a function goes in a Check" if callable(value) else ""
    raise TypeError(f"a suite cannot hold a {type(value).__name__}{hint}")
