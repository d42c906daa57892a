"""`history backfill` saves what a check of each day would have."""

import random
import sqlite3
from contextlib import closing
from datetime import UTC, date, datetime, timedelta

import pyarrow as pa
import pyarrow.csv
import pytest

DAYS = [date(2031, 6, 1), date(2031, 6, 2), date(2031, 6, 5)]
SUITE = """
table:
  - size: {min: 20}
  - unique: [id]
columns:
  qty:
    - not_null
    - between: [0, 8]
    - standard_deviation
    - exact_quantile: {quantile: 0.5}
    - sum: true
      by: shop
  shop: [histogram, count_distinct]
  seen: [freshness]
"""


def orders():
    chance = random.Random(7)
    days = [chance.choice(DAYS) for _ in range(60)]
    midnights = [datetime(day.year, day.month, day.day, tzinfo=UTC) for day in days]
    return pa.table(
        {
            "id": [chance.randrange(150) for _ in days],
            "qty": [chance.choice([None, *range(10)]) for _ in days],
            "shop": [chance.choice("abc") for _ in days],
            "seen": [start + timedelta(minutes=chance.randrange(1440)) for start in midnights],
            "day": days,
        }
    )


def backfill(ws, source, suite, by, *flags):
    path = ws.write("suite.yaml", suite)
    flags = ["--suite", path, "--by", by, "--store", "runs.db", "--format", "json", *flags]
    return ws.run("history", "backfill", source, *flags)


def assert_same_as_daily_checks(ws, done, source, suite):
    """`source` is a local file with the same rows."""
    assert [run["at"] for run in done.report["runs"]] == [f"{day}T00:00:00Z" for day in DAYS]
    for run, day in zip(done.report["runs"], DAYS, strict=True):
        stored = ws.run("history", "show", run["id"], "--store", "runs.db", "--format", "json")
        clock = f"{day}T23:59:59.999999"
        daily = ws.check(source, suite, "--where", f"day = DATE '{day}'", "--now", clock)
        assert stored.report["rows"] == daily.report["rows"]
        assert stored.statuses == daily.statuses
        assert [r["id"] for r in stored.results] == [r["id"] for r in daily.results]
        for ours, theirs in zip(stored.report["metrics"], daily.report["metrics"], strict=True):
            assert ours == theirs | {"value": pytest.approx(theirs["value"], rel=1e-9)}


@pytest.mark.parametrize(
    "by",
    ["day", "seen", "make_date(year(day), month(day), day(day))", "date_format(day, 'yyyyMMdd')"],
)
def test_a_run_for_each_day(ws, by):
    source = ws.parquet(orders())
    done = backfill(ws, source, SUITE, by)
    assert (done.code, done.report["notes"]) == (0, [])
    assert_same_as_daily_checks(ws, done, source, SUITE)


def test_a_text_file_and_a_lookup_share_the_scan(ws):
    pyarrow.csv.write_csv(orders(), ws.folder / "orders.csv")
    ws.write("shops.csv", "code\na\nb\n")
    suite = SUITE.replace("[histogram,", "[{references: {source: shops.csv, column: code}},")
    done = backfill(ws, "orders.csv", suite, "seen")
    assert done.report["notes"] == []
    assert_same_as_daily_checks(ws, done, "orders.csv", suite)


def test_rules_that_cannot_share_the_scan_read_their_day(ws):
    source = ws.parquet(orders())
    suite = """
table:
  - custom_sql: {sql: SELECT count(qty) FROM primary}
  - satisfies: day = current_date()
columns:
  id: [{histogram_binned: {bin_count: 3}}]
"""
    done = backfill(ws, source, suite, "day")
    assert done.report["notes"] == ["rules that cannot share the scan took 6 reads more"]
    assert_same_as_daily_checks(ws, done, source, suite)


def test_partitions_a_filter_and_a_second_time(ws):
    for day, rows in [("2031-06-01", 1), ("2031-06-02", 2), ("2031-06-03", 3)]:
        ws.parquet({"qty": [1] * rows}, f"lake/day={day}/0.parquet")
    ws.parquet({"qty": [1]}, "lake/day=__HIVE_DEFAULT_PARTITION__/0.parquet")
    flags = ["--dataset", "orders", "--tag", "a=b", "--now", "2031-06-04"]
    flags += ["--where", "day IS NULL OR day >= date_sub(current_date(), 2)"]
    for _ in range(2):
        done = backfill(ws, "lake", "table: [size]", "day", *flags).report
        assert [(run["id"], run["rows"]) for run in done["runs"]] == [(1, 2), (2, 3)]
        assert (done["runs"][0]["dataset"], done["runs"][0]["tags"]) == ("orders", {"a": "b"})
        assert done["notes"] == ["no run has the 1 row where day is null"]


def test_an_expression_gives_a_run_for_each_of_its_times(ws):
    ws.write("a.csv", "seen\n2031-06-01 10:05:00\n2031-06-01 10:55:00\n2031-06-01 11:00:00\n")
    runs = backfill(ws, "a.csv", "table: [size]", "date_trunc('hour', seen)").report["runs"]
    assert [(run["at"][11:], run["rows"]) for run in runs] == [("10:00:00Z", 2), ("11:00:00Z", 1)]


def test_a_broken_rule_spoils_no_other(ws):
    done = backfill(ws, ws.parquet(orders()), "columns: {qty: [mean], qyt: [mean]}", "day")
    assert done.code == 1
    assert [(run["passed"], run["errors"]) for run in done.report["runs"]] == [(1, 1)] * 3
    (note,) = done.report["notes"]
    assert "qyt" in note


@pytest.mark.parametrize(
    ("content", "by", "message"),
    [
        ("day\n2031-06-01\n", "dya", "did you mean 'day'?"),
        ("day\nmonday\n", "day", "day holds 'monday'"),
        ("day\n2031\n", "day", "day holds 2031"),
        ("day\n0.5\n", "day", "is of type"),
        ("day\n" + "2031-06-01\n" * 50 + "2031-06-31\n", "day", "line 52"),
    ],
)
def test_what_is_not_a_day_saves_nothing(ws, content, by, message):
    done = backfill(ws, ws.write("a.csv", content), "table: [size]", by)
    assert done.code == 2
    assert message in done.error
    assert ws.run("history", "--store", "runs.db").out == "No runs.\n"


def test_each_day_is_judged_against_the_days_before_it(ws):
    sizes = [10, 11, 30, 12]
    days = [date(2031, 6, day) for day, size in enumerate(sizes, 1) for _ in range(size)]
    suite = "table: [{size: {anomaly: {absolute_change: {max_rate_increase: 5}}}}]"
    runs = backfill(ws, ws.parquet({"day": days}), suite, "day").report["runs"]
    verdicts = [(run["skipped"], run["failed"]) for run in runs]
    assert verdicts == [(1, 0), (0, 0), (0, 1), (0, 0)]


def test_days_that_are_not_over_get_no_run(ws):
    ws.write("a.csv", "day\n2031-06-08\n2031-06-09\n2031-06-10\n9999-12-31\n")
    done = backfill(ws, "a.csv", "table: [size]", "day", "--now", "2031-06-10T01:00").report
    assert [run["at"][:10] for run in done["runs"]] == ["2031-06-08", "2031-06-09"]
    assert "from 2031-06-10" in done["notes"][0]


def test_an_hour_before_a_gap_is_judged_at_its_own_end(ws):
    ws.write("a.csv", "seen\n" + "".join(f"2031-06-01 {hour}:50:00\n" for hour in (10, 11, 15)))
    suite = "columns: {seen: [{freshness: {max: 11m}}]}"
    runs = backfill(ws, "a.csv", suite, "date_trunc('hour', seen)").report["runs"]
    assert [run["status"] for run in runs] == ["pass"] * 3


def test_each_day_is_compared_with_another_source(ws):
    ws.write("a.csv", "id,day\n1,2031-06-01\n2,2031-06-02\n3,2031-06-02\n")
    ws.write("ledger.csv", "id,day\n1,2031-06-01\n2,2031-06-02\n")
    suite = "table: [{dataset_match: {table: ledger, keys: [id]}}]"
    done = backfill(ws, "a.csv", suite, "day", "--reference", "ledger=ledger.csv")
    assert [run["status"] for run in done.report["runs"]] == ["pass", "fail"]


def test_a_run_says_where_its_source_is(ws):
    source = ws.parquet(orders())
    backfill(ws, source, SUITE, "day", "--dataset", "orders")
    with closing(sqlite3.connect(ws.folder / "runs.db")) as store:
        assert store.execute("SELECT location FROM runs").fetchall() == [(str(source),)] * len(DAYS)
