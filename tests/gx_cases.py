"""Great Expectations' own test definitions, as one suite for each of their tables."""

import json
from collections import defaultdict
from dataclasses import dataclass
from datetime import UTC, datetime

import pyarrow as pa
import pytest

ARROW_TYPES = {
    "string": pa.string(),
    "int": pa.int32(),
    "bigint": pa.int64(),
    "float": pa.float32(),
    "double": pa.float64(),
    "boolean": pa.bool_(),
    "timestamp": pa.timestamp("us", "UTC"),
    "void": pa.null(),
}


@dataclass
class CaseGroup:
    table: pa.Table
    cases: list

    def results(self, ws, source, *flags):
        entries = [
            {key: case[key] for key in ("expectation_type", "kwargs")} for case in self.cases
        ]
        suite = {"expectation_suite_name": "cases", "expectations": entries}
        run = ws.check(source, suite, "--result-format", "COMPLETE", *flags, format="gx")
        return zip(self.cases, run.results, strict=True)


def cell(value, kind):
    if value is not None and kind == "timestamp":
        return datetime.fromisoformat(value).replace(tzinfo=UTC)
    return float(value) if value is not None and kind in ("float", "double") else value


def case_groups(folder):
    by_table = defaultdict(list)
    for line in (folder / "gx-expectations.jsonl").read_text().splitlines():
        case = json.loads(line)
        by_table[json.dumps([case["columns"], case["rows"]])].append(case)
    for cases in by_table.values():
        columns = {
            column["name"]: pa.array(
                [cell(row[index], column["type"]) for row in cases[0]["rows"]],
                ARROW_TYPES[column["type"]],
            )
            for index, column in enumerate(cases[0]["columns"])
        }
        yield CaseGroup(pa.table(columns), cases)


def alike(got, wanted):
    if isinstance(wanted, dict):
        return isinstance(got, dict) and alike(sorted(got.items()), sorted(wanted.items()))
    if isinstance(wanted, list | tuple):
        return (
            isinstance(got, list | tuple)
            and len(got) == len(wanted)
            and all(map(alike, got, wanted))
        )
    return got == (pytest.approx(wanted, rel=1e-9) if isinstance(wanted, float) else wanted)


def alike_in_any_order(got, wanted):
    left = list(got or [])
    for item in wanted:
        if (at := next((i for i, each in enumerate(left) if alike(each, item)), None)) is None:
            return False
        del left[at]
    return got is not None and not left


def fault_of(case, entry):
    """What is wrong with a result, or None."""
    raised = entry["exception_info"]["raised_exception"]
    got = entry["result"] | {"success": entry["success"], "error": raised}
    for key, wanted in ({"error": False} | case["expect"]).items():
        if not (alike_in_any_order if key == "unexpected_list" else alike)(got.get(key), wanted):
            return (
                entry["exception_info"]["exception_message"] or f"{key}: {got.get(key)} != {wanted}"
            )
    return None
