"""The tests of a cell that have Python's meaning agree with Python, on every engine."""

import json
import subprocess
from pathlib import Path

import pyarrow as pa
import pytest
from test_predicates import check  # noqa: F401

from tools.servers.installed import gx1_python


@pytest.fixture(scope="module")
def verdicts():
    script = Path(__file__).with_name("python_verdicts.py")
    return json.loads(subprocess.check_output([gx1_python(), "-P", script]))


def table_of(cases):
    """With a null cell for each argument."""
    assert 0.1 < sum(verdict for *_, verdict in cases) / len(cases) < 0.9
    nulls = [(argument, None, None) for argument in dict.fromkeys(case[0] for case in cases)]
    arguments, cells, answers = zip(*cases, *nulls, strict=True)
    return {"argument": [text or "" for text in arguments], "cell": cells, "python": answers}


def disagreements(run):
    failed = [result for result in run.results if result["status"] != "pass"]
    return [(result["message"], result.get("examples")) for result in failed]


def test_json(check, verdicts):  # noqa: F811
    rule = {"satisfies": "fireline_is_json(cell) <=> python"}
    run = check(table_of(verdicts["fireline_is_json"]), {"table": [rule]})
    assert disagreements(run) == []


def test_strptime(check, verdicts):  # noqa: F811
    table = table_of(verdicts["fireline_fits_strptime"])
    rules = [
        {
            "satisfies": f'fireline_fits_strptime(cell, "{form}") <=> python',
            "where": f'argument = "{form}"',
        }
        for form in dict.fromkeys(table["argument"])
    ]
    run = check(table, {"table": rules})
    assert disagreements(run) == []
    assert sum(result["checked_rows"] for result in run.results) == len(table["cell"])


@pytest.mark.parametrize(
    "call", ["fireline_fits_json_schema(cell, argument)", "fireline_is_loose_time(cell)"]
)
def test_what_only_the_local_engine_can_tell(ws, verdicts, call):
    source = ws.parquet(table_of(verdicts[call.partition("(")[0]]))
    assert disagreements(ws.check(source, {"table": [{"satisfies": f"{call} <=> python"}]})) == []


def test_a_server_refuses_the_rest_and_runs_the_other_rules(ws, server):
    causes = {
        "fireline_fits_json_schema(cell, '{}')": "SQL cannot validate a JSON Schema",
        "fireline_is_loose_time(cell)": "SQL cannot read free-form times",
        "fireline_fits_strptime(cell, '%m %d %j')": "names the day in two ways",
        "fireline_fits_strptime(cell, '%D')": "%D is not a directive",
    }
    rules = [*({"satisfies": call} for call in causes), {"satisfies": "fireline_is_json(cell)"}]
    table = server.load("python_refusals", pa.table({"cell": ["1"]}))
    run = ws.check(table, {"table": rules}, "--engine", server.url)
    assert run.statuses == ["error"] * len(causes) + ["pass"]
    for result, cause in zip(run.results, causes.values(), strict=False):
        assert cause in result["message"]
