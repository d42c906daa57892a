"""The Python package on files and on tables in memory."""

import datetime as dt
import html
import json
import pickle
from decimal import Decimal

import duckdb
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from harness import ROOT, Run
from test_flights import KNOWN_ANSWERS, assert_known_answers

import fireline

ORDERS = pa.table({"id": [1, 2, 2, None], "city": ["Oslo", "Bern", None, "oslo"]})
RULES = {"table": [{"size": {"min": 1}}], "columns": {"id": ["not_null", {"mean": {"max": 9}}]}}


def as_run(report):
    return Run(0, report.render("json"), "")


@pytest.mark.parametrize(
    "read",
    [
        lambda path: path,
        pd.read_csv,
        lambda path: pl.read_csv(path, null_values="NA"),
        lambda path: pa.table(pl.read_csv(path, null_values="NA")).to_reader(1000),
        lambda path: duckdb.connect().read_csv(str(path), na_values="NA"),
    ],
    ids=["path", "pandas", "polars", "pyarrow", "duckdb"],
)
def test_flights_gives_sparks_answers_from_every_kind_of_source(ws, cases, read):
    suite = ws.write("suite.yaml", KNOWN_ANSWERS)
    assert_known_answers(as_run(fireline.check(read(cases / "data/flights.csv.gz"), suite)))


def test_a_report_is_the_commands_own(ws):
    source, suite = ROOT / "examples/flights.csv", ROOT / "examples/flights.yaml"
    report = fireline.check(source, suite, where="origin = 'JFK'", examples=2)
    for format in ["json", "table", "markdown", "deequ"]:
        flags = ["--where", "origin = 'JFK'", "--examples", 2, "--format", format]
        assert report.render(format) == ws.run("check", source, "--suite", suite, *flags).out
    with pytest.raises(ValueError, match="no format 'pdf'"):
        report.render("pdf")


def test_results_convert_raise_and_draw():
    report = fireline.check(ORDERS, RULES)
    assert (report.status, report.rows) == ("fail", 4)
    assert [(r.status, r.columns, r.failing_rows) for r in report.results] == [
        *[("pass", [], None), ("fail", ["id"], 1), ("pass", ["id"], None)]
    ]
    for frame in (report.to_pandas(), report.to_polars()):
        assert list(frame["value"]) == pytest.approx([4, 3 / 4, 5 / 3])
    with pytest.raises(fireline.CheckFailed, match="id is not null: 1 of 4") as raised:
        report.raise_on_failure()
    assert raised.value.report is report
    assert str(pickle.loads(pickle.dumps(raised.value))) == str(raised.value)
    assert html.escape(report.render("html")) in report._repr_html_()
    warned = fireline.check(ORDERS, {"columns": {"id": {"not_null": True, "severity": "warning"}}})
    warned.raise_on_failure()
    assert warned.status == "warn"


def test_a_dict_keeps_its_values_exact():
    days = [dt.date(2031, 6, 1), dt.date(2031, 6, 9)]
    table = pa.table({"code": ["007", "😀\n'\""], "fee": [Decimal("0.10")] * 2, "day": days})
    columns = {
        "code": [{"in": {"007", "😀\n'\""}}, {"in": ["7"]}],
        "fee": [{"sum": {"equals": Decimal("0.2")}}],
        "day": [{"between": [days[0], "${last}"]}, {"freshness": {"max": "1d"}}],
    }
    report = fireline.check(table, {"columns": columns}, params={"last": days[1]}, now="2031-06-10")
    assert [r.status for r in report.results] == ["pass", "fail", "pass", "pass", "pass"]


@pytest.mark.parametrize(
    ("source", "suite", "options", "kind", "message"),
    [
        ("gone.csv", RULES, {}, fireline.SourceError, "gone.csv: there is no such file"),
        (ORDERS, "gone.yaml", {}, fireline.UsageError, "cannot read the suite gone.yaml"),
        (ORDERS, {"table": ["sise"]}, {}, fireline.UsageError, "^the suite: unknown rule 'sise'"),
        (ORDERS, {"table": [{"size": len}]}, {}, TypeError, "a function goes in a Check"),
        (ORDERS, 5, {}, TypeError, "a suite is a path"),
        (pd.DataFrame({"a": [1, "x"]}), RULES, {}, fireline.SourceError, "column a"),
        (ORDERS, RULES, {"references": {"o": ORDERS}}, TypeError, "not Table"),
        ([1, 2], RULES, {}, TypeError, "not a list"),
        (pa.chunked_array([[1]]), RULES, {}, fireline.SourceError, "cannot read the Arrow stream"),
        (ORDERS, RULES, {"wher": "1"}, TypeError, "did you mean 'where'"),
        (ORDERS, RULES, {"where": "gone > 1"}, fireline.EvaluationError, "gone"),
        (ORDERS, RULES, {"now": "soon"}, fireline.UsageError, "now must be a date or a time"),
        (ORDERS, RULES, {"at": pd.NaT}, fireline.UsageError, "at must be a date .* not NaT"),
        (ORDERS, RULES, {"at": 20310610}, fireline.UsageError, "at must be a date or a time"),
        (pl.DataFrame({"n": [1]}, {"n": pl.Int128}), RULES, {}, fireline.SourceError, "column 'n'"),
        ("a.csv", RULES, {"read": {"delimter": ";"}}, fireline.UsageError, "mean 'delimiter'"),
        (ORDERS, RULES, {"store": "runs.db"}, fireline.UsageError, "needs dataset="),
        (ORDERS, RULES, {"params": {"p": ["x"]}}, fireline.UsageError, "must be one value"),
        (ORDERS, RULES, {"examples": -1}, fireline.UsageError, "from 0 to 10,000"),
        (pd.DataFrame({"a": [2**70]}), RULES, {}, fireline.SourceError, "given as Arrow"),
        (pd.Series([1]), RULES, {}, fireline.SourceError, "to_frame"),
        (pl.LazyFrame({"n": [1]}), RULES, {}, TypeError, "collect"),
        (ORDERS, RULES, {"engine": "sc://x"}, fireline.UsageError, "takes no engine"),
    ],
)
def test_a_mistake_is_named(source, suite, options, kind, message):
    with pytest.raises(kind, match=message):
        fireline.check(source, suite, **options)


def test_options_reach_the_reader_the_store_and_the_folders(ws):
    source = ws.write("a.txt", "id|fee\n1|1,5\n--|2,5\n")
    read = {"delimiter": "|", "decimal": ",", "nulls": "--", "types": {"fee": "decimal(3,1)"}}
    kept = {"store": ws.folder / "runs.db", "dataset": "a", "at": dt.date(2031, 6, 1)}
    suite = {"columns": {"id": ["not_null"], "fee": ["sum"]}}
    report = fireline.check(source, suite, read=read, tags={"env": "prod"}, **kept)
    assert [r.value for r in report.results] == [0.5, 4]
    (run,) = ws.run("history", "--store", "runs.db", "--format", "json").report["runs"]
    assert (run["at"], run["tags"]) == ("2031-06-01T00:00:00Z", {"env": "prod"})
    fireline.check(ORDERS, RULES, quarantine=ws.folder / "bad", clean=ws.folder / "good")
    assert pq.read_table(ws.folder / "bad")["city"].to_pylist() == ["oslo"]
    assert pq.read_table(ws.folder / "good").num_rows == 3


def test_profile_and_suggest():
    profile = fireline.profile(ORDERS.to_pandas())
    assert (profile.rows, profile.columns["id"]["maximum"]) == (4, 2)
    assert list(profile.to_pandas()["nullCount"]) == [1, 1]
    assert "<iframe" in profile._repr_html_()
    suite = fireline.suggest(ORDERS)
    assert fireline.check(ORDERS, suite).status == "pass"
    assert fireline.check(ORDERS.drop_columns("id"), suite).status != "pass"


def test_slices_of_chunks_and_no_rows():
    chunks = pa.concat_tables([pa.table({"n": range(300_000)}).slice(7), pa.table({"n": [7]})])
    suite = {"columns": {"n": ["unique", "sum"]}}
    unique, total = fireline.check(chunks, suite).results
    assert (unique.examples, total.value) == ([7], sum(range(7, 300_000)) + 7)
    assert fireline.check(chunks.slice(0, 0), suite).status == "warn"


def test_a_table_in_memory_is_not_copied(ws):
    grown = ws.python("""
        import resource, numpy, pyarrow, fireline
        peak = lambda: resource.getrusage(resource.RUSAGE_SELF).ru_maxrss << 10
        suite = {"columns": {"n": ["mean", {"between": [0, None]}]}}
        fireline.check(pyarrow.table({"n": [1]}), suite)
        table = pyarrow.table({"n": numpy.arange(50_000_000)})
        before = peak()
        assert fireline.check(table, suite).results[0].value == 24_999_999.5
        print((peak() - before) / table.nbytes)
    """)
    assert float(grown) < 0.05


def test_other_threads_run_during_a_call_and_ctrl_c_stops_it(ws):
    # The table has 10^11 rows, so only an interruption ends this.
    said = ws.python("""
        import os, signal, threading, pyarrow, fireline
        batch = pyarrow.record_batch({"word": [f"w{n}" for n in range(1_000_000)]})
        table = pyarrow.Table.from_batches([batch] * 100_000)
        signal.signal(signal.SIGINT, signal.default_int_handler)
        threading.Timer(2, os.kill, [os.getpid(), signal.SIGINT]).start()
        try:
            fireline.check(table, {"columns": {"word": [{"matches": "^w[0-9]+$"}]}})
        except KeyboardInterrupt:
            print("stopped;", fireline.check(batch, {"table": ["size"]}).rows)
    """)
    assert said == "stopped; 1000000\n"


def test_the_package_has_the_listener_and_the_programs_version(ws):
    assert fireline.listener_jar().is_file()
    assert fireline.__version__ in ws.run("--version").out
    assert json.loads(fireline.profile(ORDERS).render("deequ"))["columns"][0]["column"] == "id"


def test_a_pandas_index_is_a_column_only_if_it_has_a_name():
    filtered = pd.DataFrame({"a": [1, 1, 2, 5]}).iloc[[0, 1, 3]]
    suite = {"table": ["column_count", "duplicate_row_count"]}
    assert [r.value for r in fireline.check(filtered, suite).results] == [1, 2]
    assert [r.value for r in fireline.check(filtered.rename_axis("id"), suite).results] == [2, 0]


@pytest.mark.parametrize("ids", [[1, 2, 3], [1, 2, 4], ["a", "b", "c"]])
@pytest.mark.parametrize("drop", [True, False])
def test_a_named_index_is_one_column_whatever_it_holds(ids, drop):
    frame = pd.DataFrame({"a": [7, 7, 8], "id": ids}).set_index("id", drop=drop)
    assert list(fireline.profile(frame).columns) == ["a", "id"]
    assert fireline.check(frame, fireline.Check("c").isUnique("id")).status == "pass"


def test_an_index_keeps_its_name_and_values_among_odd_labels():
    grouped = pd.DataFrame({"k": [1, 1, 2]}).groupby("k").agg({"k": ["count"]})
    assert list(fireline.profile(grouped).columns) == ["('k', 'count')", "k"]
    numbered = pd.DataFrame([[1, 2, 5], [3, 4, 6]]).set_index([2, 0])
    assert fireline.profile(numbered).columns["2"]["maximum"] == 6


def test_a_period_is_the_time_at_which_it_starts():
    months = pd.period_range("2024-01", periods=3, freq="M")
    frame = pd.DataFrame({"a": months}, index=months.rename("b"))
    suite = {"table": [{"size": None, "where": "a >= '2024-02-01' AND b < '2024-02-02'"}]}
    assert fireline.check(frame, suite).results[0].value == 1
    assert frame["a"].dtype == months.dtype
    assert fireline.check(frame.astype("category"), suite).results[0].value == 1


def test_options_for_reading_text_are_not_dropped_in_silence():
    with pytest.raises(fireline.UsageError, match="for text files"):
        fireline.profile(pd.DataFrame({"a": ["NA"]}), read={"nulls": ["NA"]})


def test_an_empty_chunk_of_string_views_is_passed_over():
    texts = pa.array(["1"] * 5, pa.string_view())
    assert fireline.profile(pa.table({"a": pa.chunked_array([texts.slice(5), texts])})).rows == 5


@pytest.mark.parametrize(
    ("known", "cells"),
    [
        (pd.Series(["x", None]), ["x", "NaN", None]),
        (pd.Series([1, None], dtype="Int64"), [1, 2, None]),
        (pd.to_datetime(["2024-01-01", None]), [dt.date(2024, 1, 1), dt.date(2024, 1, 2), None]),
    ],
)
def test_a_null_of_pandas_allows_no_other_value(known, cells):
    check = fireline.Check("c").isContainedIn("a", known.unique())
    assert fireline.check(pa.table({"a": cells}), check).results[0].value == 2 / 3


def test_ctrl_c_stops_a_local_query(ws):
    # The query counts 10^15 rows, so only an interruption ends this.
    said = ws.python("""
        import os, signal, threading, pyarrow, fireline
        signal.signal(signal.SIGINT, signal.default_int_handler)
        threading.Timer(2, os.kill, [os.getpid(), signal.SIGINT]).start()
        sql = "SELECT count(*) FROM range(1000000000000000) WHERE range % 7 = 3"
        try:
            fireline.check(pyarrow.table({"n": [1]}), {"table": [{"custom_sql": {"sql": sql}}]})
        except KeyboardInterrupt:
            print("stopped")
    """)
    assert said == "stopped\n"
