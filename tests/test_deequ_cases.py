"""Deequ's own test values, through the program."""

import json
import math
import os
from decimal import Decimal
from pathlib import Path

import pyarrow as pa
import pytest

TYPES = {
    "string": pa.string(),
    "smallint": pa.int16(),
    "int": pa.int32(),
    "float": pa.float32(),
    "double": pa.float64(),
    "decimal(38,18)": pa.decimal128(38, 18),
}
BUILTINS = {"CREDITCARD": "credit_card", "URL": "url", "EMAIL": "email", "SSN": "ssn"}
MESSAGES = {"no_such_column": "there is no column", "wrong_type": "is of type"}


def load_cases():
    if "FIRELINE_CASES" not in os.environ:
        return [pytest.param(None, marks=pytest.mark.skip("FIRELINE_CASES is not set"))]
    lines = Path(os.environ["FIRELINE_CASES"], "cases/deequ-analyzers.jsonl").read_text()
    return [pytest.param(case, id=case["id"]) for case in map(json.loads, lines.splitlines())]


def table_of(case):
    columns = {}
    for i, column in enumerate(case["columns"]):
        cells = [row[i] for row in case["rows"]]
        if column["type"].startswith("decimal"):
            cells = [Decimal(str(cell)) for cell in cells]
        columns[column["name"]] = pa.array(cells, TYPES[column["type"]])
    return columns


def rules_of(case):
    yield case["analyzer"]
    if "builtin-" in case["id"]:
        pattern = {"builtin": BUILTINS[case["id"].split("-")[2]]}
        yield {"pattern_match": case["analyzer"]["pattern_match"] | {"pattern": pattern}}


@pytest.mark.parametrize("case", load_cases())
def test_analyzer(ws, case):
    source = ws.parquet(table_of(case))
    expect = case["expect"]
    for rule in rules_of(case):
        run = ws.check(source, {"table": [rule]})
        if "values" in expect:
            assert {name: run.metrics[name] for name in expect["values"]} == pytest.approx(
                expect["values"], rel=1e-12
            )
        elif expect.get("error") == "empty_state":
            assert (run.code, run.values) == (0, [None])
            assert "has no value" in run.report["metrics"][0]["error"]
        elif "error" in expect:
            assert (run.code, run.statuses) == (1, ["error"])
            assert MESSAGES[expect["error"]] in run.result["message"]
        elif isinstance(expect["value"], str):
            assert run.values == [expect["value"]]
        else:
            assert math.isclose(run.result["value"], expect["value"], rel_tol=1e-12)
