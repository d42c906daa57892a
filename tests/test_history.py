"""`check --store`, and the verbs of `history` that look at what it saved."""

import json
import sqlite3
from contextlib import closing
from datetime import UTC, date, datetime
from decimal import Decimal

import pyarrow as pa
import pytest

SUITE = """
table: [size]
columns:
  qty: [not_null, mean]
"""


def save(ws, columns, at, *flags, suite=SUITE):
    ws.parquet(columns)
    return ws.check("data.parquet", suite, "--store", "runs.db", "--at", at, *flags)


def history(ws, *args, format="json"):
    return ws.run("history", *args, "--store", "runs.db", "--format", format)


def runs(ws, *args):
    return history(ws, *args).report["runs"]


def values(ws, *args):
    (metric,) = history(ws, "metric", *args).report["metrics"]
    return [point.get("value") for point in metric["points"]]


@pytest.fixture
def week(ws):
    """Runs of 1, 8, 4 and 2 rows on 1 to 4 June, saved out of order as runs 1, 2, 4 and 3."""
    for day, rows in [(1, 1), (2, 8), (4, 2), (3, 4)]:
        save(ws, {"qty": list(range(rows))}, f"2031-06-0{day}", "--tag", f"odd={day % 2}")
    return ws


def test_a_plain_check_leaves_nothing_on_disk(ws):
    ws.check(ws.parquet({"qty": [1]}), SUITE, "--at", "2031-06-01")
    assert sorted(path.name for path in ws.folder.iterdir()) == ["data.parquet", "suite.yaml"]


def test_runs_are_listed_by_time_with_or_without_the_verb(week):
    assert [(run["id"], run["rows"]) for run in runs(week)] == [(1, 1), (2, 8), (4, 4), (3, 2)]
    assert runs(week, "list") == runs(week)
    assert week.run("history", "--store", "runs.db", "list", "--last", 2).out == (
        "data.parquet  2 runs\n"
        "\n"
        "  run  day         status  rows  rules     tags\n"
        "    4  2031-06-03  PASS       4  3 passed  odd=1\n"
        "    3  2031-06-04  PASS       2  3 passed  odd=0\n"
    )


@pytest.mark.parametrize(
    ("flags", "sizes"),
    [
        (["--tag", "odd=1"], [1, 4]),
        (["--since", "2031-06-02", "--until", "2031-06-03"], [8, 4]),
        (["--tag", "odd=0", "--last", "1"], [2]),
    ],
)
def test_filters(week, flags, sizes):
    assert [run["rows"] for run in runs(week, *flags)] == sizes
    assert values(week, "size", *flags) == sizes


def test_pitfall_7_a_run_is_an_instant(ws):
    ws.parquet({"seen": [datetime(2031, 6, 10, 11, 30, tzinfo=UTC)]})
    for zone, flag in [("Asia/Tokyo", "--now"), ("America/Lima", "--at")]:
        clock = [flag, "2031-06-10T14:00:00+02:00"]
        clock += ["--now", "2031-06-10T12:00:00Z"] if flag == "--at" else []
        suite = {"columns": {"seen": ["freshness"]}}
        ws.check("data.parquet", suite, "--store", "runs.db", *clock, env={"TZ": zone})
        assert [run["at"] for run in runs(ws)] == ["2031-06-10T12:00:00Z"]
        assert values(ws, "freshness") == [30 * 60]
    assert len(runs(ws, "--until", "2031-06-10")) == 1


def test_only_the_same_dataset_time_and_tags_replace_a_run(ws):
    save(ws, {"qty": [1]}, "2031-06-01", "--tag", "a=1", "--tag", "b=2")
    save(ws, {"qty": [1, 2]}, "2031-06-01T02:00+02:00", "--tag", "b=2", "--tag", "a=1")
    assert [(run["id"], run["rows"]) for run in runs(ws)] == [(1, 2)]
    assert values(ws, "Mean", "qty") == [1.5]
    save(ws, {"qty": [1]}, "2031-06-01", "--tag", "a=1")
    save(ws, {"qty": [1]}, "2031-06-01", "--tag", "a=1", "--dataset", "other")
    assert len(runs(ws)) == 3


def test_a_dataset_ties_paths_together(ws):
    for day in "12":
        path = ws.parquet({"qty": [1] * int(day)}, f"orders-{day}.parquet")
        ws.check(path, SUITE, "--store", "runs.db", "--dataset", "orders")
    for spelling in ["orders-1.parquet", "./orders-1.parquet"]:
        ws.check(spelling, SUITE, "--store", "runs.db")
    assert values(ws, "Size", "--dataset", "orders") == [1, 2]
    assert (
        history(ws, "metric").error == "--dataset must choose one of 'orders', 'orders-1.parquet'"
    )
    assert "has no dataset 'order'" in history(ws, "--dataset", "order").error


def test_a_run_reads_back_as_it_was_reported(ws):
    columns = {
        "fee": pa.array([Decimal("12345678901234567890.123456789")] * 2, pa.decimal128(36, 9)),
        "big": [2**62 + 1, 0],
        "day": [date(2031, 6, 1), None],
        "x": [float("nan"), 1.0],
        "shop": ['Luigi\'s "1"', None],
    }
    suite = """
columns:
  fee: [sum]
  big: [maximum, {between: [0, 1], by: shop, severity: warning, hint: mind}]
  day: [minimum]
  x: [mean]
  shop: [{in: [a], where: big > 0}, mean]
"""
    checked = save(ws, columns, "2031-06-01", suite=suite)
    assert history(ws, "show", 1).out == checked.out
    assert "24691357802469135780.246913578" in history(ws, "metric", "sum").out
    assert values(ws, "maximum") == [2**62 + 1]
    assert values(ws, "minimum") == ["2031-06-01"]


def test_metrics_of_one_name_keep_histories_of_their_own(ws):
    suite = """
columns:
  sku:
    - pattern_match: {pattern: '^a'}
    - pattern_match: {pattern: 'z$'}
    - pattern_match: {pattern: '^a'}
      where: sku <> 'bz'
"""
    save(ws, {"sku": ["az", "bb"]}, "2031-06-01", suite=suite)
    save(ws, {"sku": ["az", "bz"]}, "2031-06-02", suite=suite)
    assert values(ws, "pattern_match", "--variant", "pattern=z$") == [0.5, 1]
    assert values(ws, "--variant", "pattern=^a", "--where", "") == [0.5, 0.5]
    assert values(ws, "--where", "sku <> 'bz'") == [0.5, 1]


def test_without_examples_no_cell_is_stored_and_groups_keep_their_history(ws):
    suite = """
columns:
  shop: [{in: [x]}, histogram, unique]
  qty: [{sum: true, by: shop}]
"""
    first = {"shop": ["cell-b", "cell-c"], "qty": [1, 10]}
    save(ws, first, "2031-06-01", suite=suite)
    assert b"cell-b" in (ws.folder / "runs.db").read_bytes()
    save(ws, first, "2031-06-01", "--examples", 0, suite=suite)
    second = {"shop": ["cell-a", "cell-b"], "qty": [100, 2]}
    save(ws, second, "2031-06-02", "--examples", 0, suite=suite)
    assert b"cell-" not in (ws.folder / "runs.db").read_bytes()
    sums = history(ws, "metric", "Sum").report["metrics"]
    assert sorted([point["value"] for point in m["points"]] for m in sums) == [[1, 2], [10], [100]]


def test_a_metric_over_time(week):
    history(week, "exclude", 2)
    assert history(week, "metric", "Size", format="table").out == (
        "Size  4 runs\n"
        "\n"
        "  ▁█▄▂  1 to 8\n"
        "\n"
        "  run  day         value   change\n"
        "    1  2031-06-01      1\n"
        "    2  2031-06-02      8  +700.0%  excluded\n"
        "    4  2031-06-03      4   -50.0%\n"
        "    3  2031-06-04      2   -50.0%\n"
    )
    assert history(week, "metric", format="table").out == (
        "  metric               trend  latest  lowest  highest\n"
        "  Size                 ▁█▄▂        2       1        8\n"
        "  Completeness of qty  ▄▄▄▄        1       1        1\n"
        "  Mean of qty          ▁█▄▂      0.5       0      3.5\n"
    )
    assert "they have 'Completeness', 'Mean', 'Size'" in history(week, "metric", "Sum").error


def test_compare(ws):
    save(ws, {"qty": [1, 3], "old": [1, 1], "id": [1, 2]}, "2031-06-01")
    save(ws, {"id": ["1", "2"], "qty": [2, None], "new": [0.5, 1]}, "2031-06-02")
    changes = history(ws, "compare").report
    assert changes == history(ws, "compare", 2).report == history(ws, "compare", 1, 2).report
    assert changes["schema"] == [
        {"column": "id", "change": "changed", "before": "bigint", "after": "string"},
        {"column": "new", "change": "added", "after": "double"},
        {"column": "old", "change": "removed", "before": "bigint"},
    ]
    assert changes["columns_reordered"]
    (verdict,) = changes["verdicts"]
    assert (verdict["before"]["status"], verdict["after"]["status"]) == ("pass", "fail")
    (metric,) = changes["metrics"]
    assert (metric["name"], metric["before"], metric["after"]) == ("Completeness", 1, 0.5)
    table = " ".join(history(ws, "compare", format="table").out.split())
    for phrase in ["changed id bigint → string", "PASS → FAIL", "Completeness of qty 1 0.5 -50.0%"]:
        assert phrase in table
    assert history(ws, "compare", 1).error == "no run of its dataset came before run 1"


def test_exclusion_is_all_or_nothing_and_outlasts_a_retry(week):
    def excluded():
        return [run["id"] for run in runs(week) if run["excluded"]]

    assert history(week, "exclude", 1, 99).error == "the store runs.db has no run 99"
    assert excluded() == []
    history(week, "exclude", 1, 2)
    retry = save(week, {"qty": [5]}, "2031-06-01", "--tag", "odd=1")
    assert "history include 1" in retry.report["notes"][0]
    assert excluded() == [1, 2]
    history(week, "include", 1)
    assert excluded() == [2]


def test_prune(week):
    save(week, {"qty": [1]}, "2031-06-01", "--dataset", "kept")
    prune = ["prune", "--older-than", "2d", "--now", "2031-06-05", "--dataset", "data.parquet"]
    assert [run["id"] for run in runs(week, *prune, "--dry-run")] == [1, 2]
    assert "it is empty" in history(week, *prune[:-1], "").error
    assert len(runs(week)) == 5
    assert history(week, *prune, format="table").out.startswith("Removed 2 runs")
    assert [run["id"] for run in runs(week)] == [5, 4, 3]
    with closing(sqlite3.connect(week.folder / "runs.db")) as store:
        for table in ["metrics", "results", "run_columns"]:
            assert store.execute(f"SELECT count(DISTINCT run) FROM {table}").fetchone() == (3,)


def test_names_stay_text(ws):
    name = "x'); DROP TABLE runs; --\x1b[31m"
    save(ws, {"qty": [1]}, "2031-06-01", "--dataset", name, "--tag", f'"$.k={name}')
    (run,) = runs(ws, "--dataset", name, "--tag", f'"$.k={name}')
    assert (run["dataset"], run["tags"]) == (name, {'"$.k': name})
    assert "\x1b" not in history(ws, format="table").out


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--store", ""], "--store: it is empty"),
        (["--store", "."], "is not a file"),
        (["--store", "no/folder.db"], "No such file or directory"),
        (["--store", "data.parquet"], "data.parquet is not a Fireline store"),
        (["--store", "a.db", "--at", "noon"], "--at takes a time"),
        (["--store", "a.db", "--tag", "a"], "--tag takes K=V"),
        (["--store", "a.db", "--tag", "a=1", "--tag", "a=2"], "two values"),
        (["--store", "a.db", "--output", "json=./a.db"], "would overwrite the store"),
    ],
)
def test_bad_flags(ws, flags, message):
    run = ws.check(ws.parquet({"qty": [1]}), SUITE, *flags)
    assert run.code == 2
    assert message in json.loads(run.err)["error"]
    assert not (ws.folder / "a.db").exists()


def test_looking_makes_no_store(ws):
    assert "there is no store runs.db" in history(ws).error
    assert not list(ws.folder.iterdir())
