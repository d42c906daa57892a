"""`increasing` and `decreasing` on the servers, against a walk of the rows in plain Python."""

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from test_order import assert_counts, assert_quarantined, random_rows, rules_of, walk

pytestmark = pytest.mark.budget(400)
ROWS = random_rows(200)


def test_rows_in_the_order_of_columns(ws, server):
    table = server.load("order_rows", pa.Table.from_pylist(ROWS))
    # Each rule is a query. These have every trend on doubles, and every other type once.
    rules = rules_of([["step"], ["x", "word"], ["id"]])
    rules = rules[4:8] + [rules[number] for number in (1, 10, 12, 19, 21, 26)]
    run = ws.check(table, {"table": rules}, "--engine", server.url)
    assert_counts(run, rules, ROWS)
    rule, result = rules[4], run.results[4]
    failing = walk(rule, ROWS)[1]
    assert result["examples"] == sorted({row["n"] for row in failing})[:5]
    assert len(server.sql(result["failing_query"])) == len(failing)


def test_spark_takes_the_order_of_a_file_and_writes_the_rows(ws, spark):
    source = ws.parquet(pa.Table.from_pylist(ROWS), row_group_size=30)
    rules = rules_of([[], ["day"]])[:6]
    run = ws.check(source, {"table": rules}, "--engine", spark.url, "--quarantine", "bad")
    assert_counts(run, rules, ROWS)
    assert_quarantined(ws.folder / "bad", rules, ROWS)


def test_spark_takes_the_order_of_a_text_file(ws, spark):
    source = ws.write("a.csv", "n,none\n9,\n10,\n2,\n3,\n")
    suite = {"columns": {"n": ["increasing"], "none": ["increasing"]}}
    run = ws.check(source, suite, "--engine", spark.url, "--quarantine", "bad")
    assert (run.statuses, run.results[0]["examples"]) == (["fail", "pass"], [2])
    assert pq.read_table(ws.folder / "bad")["_row"].to_pylist() == [3]


def test_trino_needs_an_order_and_explains_the_failures(ws, trino):
    ids = range(1000)
    columns = {
        "id": ids,
        "n": [-1 if n % 20 == 7 else n for n in ids],
        "feed": ["late" if n % 20 == 7 else "live" for n in ids],
    }
    suite = {"columns": {"n": ["increasing", {"increasing": {"order_by": "id"}}]}}
    table = trino.load("order_feeds", pa.table(columns))
    unordered, ordered = ws.check(table, suite, "--engine", trino.url, "--explain").results
    assert (unordered["status"], ordered["failing_rows"]) == ("error", 50)
    assert unordered["message"] == "rows have no order on Trino, so this needs order_by"
    assert ordered["slices"][0]["condition"] == "feed = 'late'"
