"""What `check` and `profile` give."""

import html
import json
from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any, Literal

from fireline import _native
from fireline._options import StrPath
from fireline.errors import CheckFailed

RESULT_COLUMNS = {
    "id": "string",
    "name": "string",
    "rule": "string",
    "columns": "array<string>",
    "severity": "string",
    "status": "string",
    "value": "double",
    "checked_rows": "bigint",
    "failing_rows": "bigint",
    "message": "string",
}
MOST_FAILURES_TOLD = 10


@dataclass(frozen=True)
class Result:
    """A rule's result, with the fields and values of the JSON report."""

    id: str
    name: str
    rule: str
    severity: Literal["error", "warning"]
    status: Literal["pass", "fail", "error", "skipped"]
    message: str
    columns: list[str] = field(default_factory=list)
    check: str | None = None
    where: str | None = None
    hint: str | None = None
    value: Any = None
    checked_rows: int | None = None
    failing_rows: int | None = None
    examples: list[Any] = field(default_factory=list)
    expected: dict[str, float | None] | None = None
    groups: list[dict[str, Any]] | None = None
    slices: list[dict[str, Any]] | None = None
    failing_query: str | None = None


class _Rendered:
    def __init__(self, native: _native.Report | _native.Profile) -> None:
        self._native = native
        self._json = self.to_dict()
        self.rows: int = self._json["rows"]
        self.notes: list[str] = self._json["notes"]

    def render(self, format: str = "table") -> str:
        """In any format of the command's `--format`."""
        return self._native.render(format)

    def save(self, path: StrPath, format: str = "html") -> None:
        Path(path).write_text(self.render(format), encoding="utf-8")

    def to_dict(self) -> dict[str, Any]:
        return dict(json.loads(self.render("json")))

    def __repr__(self) -> str:
        return self.render().rstrip()

    def _repr_html_(self) -> str:
        # A frame keeps the page's style and the notebook's apart.
        return (
            '<iframe sandbox="allow-scripts" style="width:100%;height:600px;border:0" '
            f'srcdoc="{html.escape(self.render("html"))}"></iframe>'
        )


class Report(_Rendered):
    def __init__(self, native: _native.Report) -> None:
        super().__init__(native)
        self.status: Literal["pass", "warn", "fail", "error"] = self._json["status"]
        self.results = [_result_of(each) for each in self._json["results"]]
        self.metrics: list[dict[str, Any]] = self._json["metrics"]

    @property
    def failures(self) -> list[Result]:
        """The rules of severity error that failed, and any that could not be evaluated."""
        return [
            result
            for result in self.results
            if result.status == "error" or (result.status, result.severity) == ("fail", "error")
        ]

    def raise_on_failure(self) -> None:
        """Raises `CheckFailed` if there are `failures`. Warnings pass."""
        if not (failures := self.failures):
            return
        lines = [f"{len(failures)} of {len(self.results)} rules did not pass:"]
        lines += [f"  {each.name}: {each.message}" for each in failures[:MOST_FAILURES_TOLD]]
        error = CheckFailed("\n".join(lines))
        error.report = self
        raise error

    def to_pandas(self) -> Any:
        """A row for each result. `value` is a double, and null if the rule's is no number."""
        import pandas

        frame = pandas.DataFrame(self._rows(), columns=list(RESULT_COLUMNS))
        return frame.astype({"value": "float64", "checked_rows": "Int64", "failing_rows": "Int64"})

    def to_polars(self) -> Any:
        import polars

        types = {"string": str, "array<string>": list[str], "double": float, "bigint": int}
        schema: Any = {name: types[kind] for name, kind in RESULT_COLUMNS.items()}
        return polars.DataFrame(self._rows(), schema, orient="row")

    def to_spark(self, spark: Any) -> Any:
        schema = ", ".join(f"{name} {kind}" for name, kind in RESULT_COLUMNS.items())
        return spark.createDataFrame(self._rows(), schema)

    def _rows(self) -> list[tuple[Any, ...]]:
        return [
            tuple(_double(r.value) if c == "value" else getattr(r, c) for c in RESULT_COLUMNS)
            for r in self.results
        ]


class Profile(_Rendered):
    def __init__(self, native: _native.Profile) -> None:
        super().__init__(native)
        self.columns: dict[str, dict[str, Any]] = {c["column"]: c for c in self._json["columns"]}

    def to_pandas(self) -> Any:
        """A row for each column."""
        import pandas

        return pandas.DataFrame.from_dict(self.columns, orient="index").drop(
            columns="column", errors="ignore"
        )


def _result_of(given: Mapping[str, Any]) -> Result:
    known = {each.name: given[each.name] for each in fields(Result) if each.name in given}
    if "column" in given:
        known["columns"] = [given["column"]]
    return Result(**known)


def _double(value: Any) -> float | None:
    is_number = isinstance(value, int | float) or value in ("NaN", "Infinity", "-Infinity")
    return float(value) if is_number else None
