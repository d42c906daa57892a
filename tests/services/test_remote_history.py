"""Runs on a server, kept in a store."""

import pytest
from spark_ui import records_read
from test_backfill import SUITE, assert_same_as_daily_checks, backfill, orders


@pytest.fixture(scope="module")
def table(server):
    return server.load("history_orders", orders())


@pytest.mark.parametrize("by", ["day", "seen"])
def test_backfill(ws, server, table, by):
    done = backfill(ws, table, SUITE, by, "--engine", server.url)
    assert (done.code, done.report["notes"]) == (0, [])
    assert_same_as_daily_checks(ws, done, ws.parquet(orders()), SUITE)


def test_backfill_of_rules_that_read_again(ws, server, table):
    suite = """
table: [{custom_sql: {sql: SELECT count(qty) FROM primary}}]
columns: {id: [{histogram_binned: {bin_count: 3}}]}
"""
    done = backfill(ws, table, suite, "day", "--engine", server.url)
    assert_same_as_daily_checks(ws, done, ws.parquet(orders()), suite)


def test_backfill_reads_the_table_once(ws, spark):
    table = spark.load("history_once", orders())
    suite = "{table: [size], columns: {qty: [mean, maximum, completeness], seen: [freshness]}}"
    read = records_read(spark, lambda: backfill(ws, table, suite, "day", "--engine", spark.url))
    assert read == [60]


def test_no_secret_is_stored(ws, spark):
    query = "SELECT 'https://ana:pass/word@example.org/a?sig=signed' AS link"
    flags = ["--query", query, "--engine", f"{spark.url}/;user_id=someone", "--store", "runs.db"]
    assert ws.run("check", "--suite", ws.write("suite.yaml", "table: [size]"), *flags).code == 0
    stored = (ws.folder / "runs.db").read_bytes()
    assert b"'https://example.org/a'" in stored
    for secret in [b"word", b"signed", b"someone"]:
        assert secret not in stored
