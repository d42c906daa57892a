"""`increasing` and `decreasing`, against a walk of the rows in plain Python."""

import math
import random
from datetime import date, datetime, timedelta
from decimal import Decimal

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

POOLS = {
    "n": [-(2**63), -1, 0, 2**53, 2**53 + 1, 2**63 - 1],
    "x": [-math.inf, -2.5, -1.5, -0.0, 0.0, 1e-300, math.inf, math.nan],
    "fee": [Decimal(f"{whole}.{cents}") for whole in (-(10**30), 1, 10**30) for cents in (10, 11)],
    "word": ["", "B", "a", "a\0", "a\0b", "ab", "é", "\uffee", "😀"],
    "day": [date(1969, 12, 31), date(1970, 1, 1), date(2031, 6, 1)],
    "seen": [datetime(2031, 6, 1) + timedelta(microseconds=n) for n in range(4)],
    "flag": [False, True],
}
TRENDS = [(key, strictly) for key in ("increasing", "decreasing") for strictly in (False, True)]


def random_rows(count, seed=1):
    pick = random.Random(seed).choice
    cells = {"shop": ["a", "b"], "step": range(-20, 20)} | POOLS
    return [
        {"id": number} | {name: pick([None, *pool]) for name, pool in cells.items()}
        for number in range(count)
    ]


def rules_of(orders):
    """Each type and trend, with the orders, filters and groups in turn."""
    options = [{}, {"where": "id % 3 > 0"}, {"by": "shop"}]
    rules = []
    for column in POOLS:
        for key, strictly in TRENDS:
            number = len(rules)
            order = orders[number // len(options) % len(orders)]
            settings = {"strictly": strictly} | ({"order_by": order} if order else {})
            rules.append(
                {key: settings, "column": column, "name": str(number)}
                | options[number % len(options)]
            )
    return rules


def rank(cell):
    return (
        (0,)
        if cell is None
        else (2,)
        if isinstance(cell, float) and math.isnan(cell)
        else (1, cell)
    )


def walk(rule, rows):
    """The rows that a rule applies to, and those that fail it, in file order."""
    column, falls = rule["column"], "decreasing" in rule
    settings = rule["decreasing" if falls else "increasing"]
    rows = [r for r in rows if r[column] is not None and ("where" not in rule or r["id"] % 3)]
    if order := settings.get("order_by"):
        rows.sort(key=lambda row: rank(row[column]), reverse=falls)
        rows.sort(key=lambda row: [rank(row[name]) for name in order])
    latest, failing = {}, []
    for row in rows:
        group, value = row.get(rule.get("by")), rank(row[column])
        if group in latest:
            low, high = (value, latest[group]) if falls else (latest[group], value)
            if low > high or (low == high and settings["strictly"]):
                failing.append(row)
        latest[group] = value
    return rows, sorted(failing, key=lambda row: row["id"])


def assert_counts(run, rules, rows):
    for rule, result in zip(rules, run.results, strict=True):
        checked, failing = walk(rule, rows)
        counts = (result.get("checked_rows"), result.get("failing_rows"))
        assert counts == (len(checked), len(failing)), (rule, result["message"])
        for group in result.get("groups", []):
            assert group["failing_rows"] == sum(
                r["shop"] == group["group"]["shop"] for r in failing
            )


def assert_quarantined(folder, rules, rows):
    bad = pq.read_table(folder, columns=["id", "_issues"]).to_pylist()
    found = {(issue["name"], row["id"]) for row in bad for issue in row["_issues"]}
    assert found == {(rule["name"], row["id"]) for rule in rules for row in walk(rule, rows)[1]}


def write_lake(ws, rows):
    """Files of one row, of many row groups, of none, and of several batches in one row group."""
    table = pa.Table.from_pylist(rows)
    for number, (start, size, group) in enumerate(
        [(0, 1, 1), (1, 299, 7), (300, 0, 1), (300, 9999, 9999)]
    ):
        ws.parquet(table.slice(start, size), f"lake/{number}.parquet", row_group_size=group)
    return "lake"


@pytest.mark.parametrize("orders", [[[]], [["id"], ["step"], ["word", "x"], ["fee", "day"]]])
def test_every_type_over_many_chunks_and_threads(ws, orders):
    rows, rules = random_rows(4600), rules_of(orders)
    source = write_lake(ws, rows)
    run = ws.check(source, {"table": rules}, "--threads", 1, "--quarantine", "bad")
    assert_counts(run, rules, rows)
    assert_quarantined(ws.folder / "bad", rules, rows)
    for rule, result in zip(rules, run.results, strict=True):
        if rule["column"] in ("n", "word") and "by" not in rule:
            values = dict.fromkeys(row[rule["column"]] for row in walk(rule, rows)[1])
            assert result.get("examples", []) == list(values)[:5]
    for threads in (2, 7):
        assert ws.check(source, {"table": rules}, "--threads", threads).results == run.results


def test_the_words_of_a_result(ws):
    source = ws.parquet({"n": [1, 3, None, 2, 2, 5], "at": [6, 5, 4, 3, 2, 1]})
    rules = [
        "increasing",
        {"increasing": {"strictly": True}, "mostly": 0.6},
        {"decreasing": {"order_by": "at"}},
        {"decreasing": {"strictly": True}, "where": "n > 5"},
    ]
    run = ws.check(source, {"columns": {"n": rules}})
    assert [(result["name"], result["message"]) for result in run.results] == [
        ("n is increasing", "1 of 5 values is below the one before"),
        (
            "n is strictly increasing",
            "2 of 5 values are not above the one before (at least 60% must pass)",
        ),
        ("n is decreasing in the order of at", "1 of 5 values is above the one before"),
        ("n is strictly decreasing where n > 5", "there are no values to check"),
    ]
    assert run.statuses == ["fail", "pass", "fail", "pass"]
    assert [result.get("examples") for result in run.results[:3]] == [[2], [2], [3]]


def test_rows_outside_the_runs_filter_are_no_neighbours(ws):
    source = ws.parquet({"n": [1, 9, 2, 3], "at": [1, 2, 3, 4]})
    suite = {"columns": {"n": ["increasing", {"increasing": {"order_by": "at"}}]}}
    assert ws.check(source, suite).statuses == ["fail", "fail"]
    assert ws.check(source, suite, "--where", "at <> 2").statuses == ["pass", "pass"]


@pytest.mark.parametrize("settings", [True, {"order_by": "at"}])
def test_a_text_files_numbers_are_not_sorted_as_text(ws, settings):
    lines = "".join(f"{n},{n},\n" for n in range(40_000))
    suite = {"columns": {name: [{"increasing": settings}] for name in ("n", "none")}}
    source = ws.write("a.csv", f"n,at,none\n{lines}39999.5,39999.5,\n7,40000,\n")
    run = ws.check(source, suite, "--quarantine", "bad")
    assert (run.statuses, run.results[0]["examples"]) == (["fail", "pass"], [7])
    assert pq.read_table(ws.folder / "bad")["_line"].to_pylist() == [40_003]
    run = ws.check(ws.write("b.csv", "n,at,none\n9,1,\n10,2,\nabc,3,\n"), suite)
    assert run.results[0]["message"] == "on line 4, 'abc' in column 'n' is not a number"


def test_failures_are_explained(ws):
    ids = range(2000)
    columns = {
        "n": [-1 if n % 20 == 7 else n for n in ids],
        "feed": ["late" if n % 20 == 7 else "live" for n in ids],
    }
    run = ws.check(ws.parquet(columns), {"columns": {"n": ["increasing"]}}, "--explain")
    assert run.result["slices"][0]["condition"] == "feed = 'late'"


def test_an_incremental_run_reads_again_and_saved_states_cannot_judge_it(ws):
    suite = {"columns": {"n": ["increasing", {"increasing": {"order_by": "at"}}, "not_null"]}}
    store = ("--store", "runs.db", "--dataset", "lake")
    ws.parquet({"n": [1, 5], "at": [1, 2]}, "lake/a.parquet")
    assert ws.check("lake", suite, *store, "--incremental").code == 0
    ws.parquet({"n": [4, 6], "at": [3, 4]}, "lake/b.parquet")
    run = ws.check("lake", suite, *store, "--incremental")
    assert [result["failing_rows"] for result in run.results] == [1, 1, 0]
    assert "a rule about the order of rows reads every file" in " ".join(run.report["notes"])

    assert ws.check("lake", suite, *store, "--save-states", "all").results == run.results
    merged = ws.run(
        "check", "--from-states", "all", "--suite", "suite.yaml", *store, "--format", "json"
    )
    assert merged.statuses == ["error", "error", "pass"]
    assert "cannot be judged from saved states" in merged.results[0]["message"]


@pytest.mark.parametrize(
    ("suite", "words"),
    [
        ("columns: {n: [{increasing: {strict: true}}]}", "strictly"),
        ("columns: {n: [{increasing: {order_by: []}}]}", "order_by needs a column"),
        ("columns: {n: [{increasing: false}]}", "checks nothing"),
        ("columns: {n: [{increasing: true, nulls: fail}]}", "nulls does not apply"),
        ("table: [decreasing]", "is about one column"),
    ],
)
def test_a_bad_rule_is_refused(ws, suite, words):
    assert words in ws.check(ws.parquet({"n": [1]}), suite).error


def test_a_column_that_has_no_order_spoils_only_its_rule(ws):
    rules = {"tags": ["increasing"], "n": [{"increasing": {"order_by": "tag"}}, "increasing"]}
    run = ws.check(ws.parquet({"n": [1], "tags": [["a"]]}), {"columns": rules})
    assert run.statuses == ["error", "error", "pass"]
    assert "not nested" in run.results[0]["message"]
    assert "'tag'" in run.results[1]["message"]
