"""On a server, each expression of data/spark_answers.txt gets Spark's answer or an error."""

import re
import warnings
from itertools import batched

import pytest
from harness import ROOT

LINES = (ROOT / "tests/data/spark_answers.txt").read_text(encoding="utf-8").splitlines()
COLUMNS = [line.split(" ", 2)[1:] for line in LINES if line.startswith("column ")]
CASES = [line.split("  ==>  ") for line in LINES if "  ==>  " in line]
ROWS = 6
MOST_REFUSED = {"spark": 1, "trino": 37}
# The answers were recorded on Java 21. The tests' Spark has Java 17, which writes a digit more.
ON_JAVA_17 = {
    "4.656612873077393E-10'": "4.6566128730773926E-10'",
    "9.007199E15'": "9.0071993E15'",
    "2.8147498E14'": "2.81474977E14'",
}

CELL = re.compile(r"NULL|'.*?'(?= '| NULL|$)")
TEXT_OPERAND = re.compile(r"^((?!date_)\w+\(|)('(?:[^'\\]|\\.)*')(?=[),]| r?like )")


@pytest.fixture(scope="module")
def sample(spark):
    cells = ", ".join(f"{array}[int(id)] AS {name}" for name, array in COLUMNS)
    with warnings.catch_warnings(action="ignore"):
        return spark.session.sql(f"SELECT id, '' AS blank, {cells} FROM range({ROWS})").toArrow()


def as_text(expression):
    """Constants are computed before any SQL is sent, so a leading one is joined to a column."""
    on_server = TEXT_OPERAND.sub(r"\1concat(\2, blank)", expression)
    return f"cast(({on_server}\n) as string)"


def recorded_cells(answer, server):
    if server.name == "spark":
        for shortest, longer in ON_JAVA_17.items():
            answer = answer.replace(shortest, longer)
    cells = [
        cell if cell == "NULL" else "'" + re.sub(r"['\\]", r"\\\g<0>", cell[1:-1]) + "'"
        for cell in CELL.findall(answer.split(" ", 1)[1])
    ]
    assert len(cells) in (1, ROWS), answer
    return cells[0] if len(cells) == 1 else f"array({', '.join(cells)})[id]"


def statuses(ws, server, sample, predicates):
    table = server.load("spark_answers", sample)
    found = []
    # In a small suite, the search for an expression that raises repeats little.
    for batch in batched(predicates, 24 if server.name == "trino" else 200):
        suite = {"table": [{"satisfies": predicate} for predicate in batch]}
        found += ws.check(table, suite, "--engine", server.url, "--examples", "0").statuses
    return found


def test_an_answer_is_sparks_and_few_are_refused(ws, server, sample):
    cases = [(expression, answer) for expression, answer in CASES if answer != "error"]
    predicates = [f"{as_text(sql)} <=> {recorded_cells(answer, server)}" for sql, answer in cases]

    outcomes = list(zip(cases, statuses(ws, server, sample, predicates), strict=True))

    assert len(outcomes) > 600
    assert [case for case, status in outcomes if status == "fail"] == []
    refused = [expression for (expression, _), status in outcomes if status != "pass"]
    assert len(refused) <= MOST_REFUSED[server.name], refused


def test_what_spark_rejects_is_an_error(ws, server, sample):
    rejected = [expression for expression, answer in CASES if answer == "error"]
    outcomes = statuses(ws, server, sample, [f"{as_text(sql)} = 'x'" for sql in rejected])
    assert dict(zip(rejected, outcomes, strict=True)) == dict.fromkeys(rejected, "error")
