"""`lineage show` and `why`, on three jobs in a row."""

import sqlite3
from contextlib import closing

import pytest
from spools import START, spool, write

STORE = ("--store", "runs.db")


@pytest.fixture
def lake(ws):
    raw, clean, report = (f"file:{ws.folder}/{name}" for name in ("raw", "clean", "report"))
    jobs = {
        "load": write("s3a://in/feed", f"{raw}/day=1", cents="amount", who="name"),
        "tidy": write(raw, clean, price="cents", buyer="who"),
        "sum up": write(clean, report, total="price"),
        "chart": write(report, "bi.chart", height="total"),
    }
    text = "".join(spool(execution, name=name) for name, execution in jobs.items())
    assert ws.run("lineage", "emit", ws.write("spool", text), *STORE).out == ""
    return ws.folder


def check(ws, name, columns, rules, *flags):
    ws.parquet(columns, f"{name}/part.parquet")
    return ws.check(name, f"columns: {{{rules}}}", *STORE, *flags)


def origin(ws):
    (failure,) = ws.run("why", "report", *STORE, "--format", "json").report["failures"]
    found = failure["origin"]
    return found and (found["dataset"].split("/")[-1], found["column"], found["written_by"]["job"])


def test_show_follows_a_column_either_way(ws, lake):
    def show(*args):
        return ws.run("lineage", "show", *args, *STORE)

    assert show("report.total").out.replace(f"{lake}/", "") == (
        "report.total\n"
        "└─ clean.price  transformation in sum up\n"
        "   └─ raw.cents  transformation in tidy\n"
        "      └─ s3://in/feed.amount  transformation in load\n"
    )
    (below,) = show("raw.who", "--downstream", "--format", "json").report["downstream"]
    assert (below["column"], below["via"]["job"], below["downstream"]) == ("buyer", "tidy", [])
    assert show("chart", "--depth", "1", "--format", "mermaid").out.replace(f"{lake}/", "") == (
        'flowchart LR\n  n0["bi.chart"]\n  n1["report"]\n  n1 -->|"chart"| n0\n'
    )
    assert "no column 'tota'" in show("report.tota").err
    assert "did you mean 'bi.chart'" in show("bi.chrat").err


def test_a_jobs_last_good_run_counts_and_a_cycle_ends(ws, lake):
    runs = [
        spool(
            write("bi.chart", f"file:{lake}/report", total="height"),
            name="sum up",
            start=START + 9000,
        ),
        spool(
            write("d.x", f"file:{lake}/report", failed=True, total="n"),
            name="sum up",
            start=START + 99_000,
        ),
    ]
    ws.run("lineage", "emit", ws.write("spool", "".join(runs)), *STORE)
    lines = ws.run("lineage", "show", "report.total", *STORE).out.splitlines()
    assert (len(lines), "bi.chart.height" in lines[1], "shown elsewhere" in lines[2]) == (
        3,
        True,
        True,
    )


def test_columns_that_have_one_name_keep_all_their_origins(ws):
    execution = write("d.in", "d.out", first="a", second="b")
    text = spool(execution).replace('"first"', '"?"').replace('"second"', '"?"')
    ws.run("lineage", "emit", ws.write("spool", text), *STORE)
    for column in "ab":
        assert "d.out.?" in ws.run("lineage", "show", f"d.in.{column}", "--downstream", *STORE).out


def test_depth_counts_along_the_shortest_path(ws):
    # `fork` is three steps from `top` by way of `a`, and two by way of `b`.
    flows = ["a top", "b top", "c a", "fork c", "fork b", "far fork", "beyond far"]
    jobs = [spool(write(*(f"d.{n}" for n in flow.split()), x="x"), name=flow) for flow in flows]
    ws.run("lineage", "emit", ws.write("spool", "".join(jobs)), *STORE)
    tree = ws.run("lineage", "show", "d.top", "--depth", "3", *STORE).out
    assert ("d.far" in tree, "d.beyond" in tree) == (True, False)


@pytest.mark.parametrize(
    "end", ["", "/", "/day=1/hour=2", "/day=1/part-0.orc", "/day=1/000000_0", "/day=*/*.parquet"]
)
def test_tables_under_one_key_value_folder_stay_apart(ws, end):
    jobs = [
        spool(write(f"d.{name}_feed", f"s3a://lake/env=prod/{name}.parquet{end}", x="x"), name=name)
        for name in ("orders", "users")
    ]
    ws.run("lineage", "emit", ws.write("spool", "".join(jobs)), *STORE)
    tree = ws.run("lineage", "show", "s3://lake/env=prod/orders.parquet", *STORE).out
    assert ("d.orders_feed" in tree, "d.users_feed" in tree) == (True, False)


def test_a_damaged_write_costs_only_its_own_links(ws, lake):
    nested = '{"inputs":' + "[" * 200_000 + "]" * 200_000 + "}"
    with closing(sqlite3.connect(lake / "runs.db")) as store, store:
        store.execute("UPDATE lineage SET details = ? WHERE job = 'load'", [nested])
    run = ws.run("lineage", "show", "report.total", *STORE)
    assert (run.code, "raw.cents" in run.out, "feed" in run.out) == (0, True, False)


def test_why_names_the_furthest_column_that_went_wrong(ws, lake):
    check(ws, "report", {"total": [-1]}, "total: [between: [0, null]]")
    assert origin(ws) is None
    assert "Nothing upstream is checked" in ws.run("why", "report", *STORE).out
    check(ws, "clean", {"price": [-1]}, "price: [between: [0, null]]", "--dataset", "tidied")
    check(ws, "raw/day=2", {"cents": [1], "who": [None]}, "cents: [not_null], who: [not_null]")
    assert origin(ws) == ("clean", "price", "tidy")
    check(ws, "raw/day=3", {"cents": [None, 1]}, "cents: [not_null]")
    assert origin(ws) == ("raw", "cents", "load")
    text = ws.run("why", "report", *STORE).out
    assert f"It starts in {lake}/raw.cents, written by load" in text
    assert "bi.chart.height" in text.split("Downstream")[1]


def test_why_notices_a_metric_that_no_rule_judges(ws, lake):
    check(ws, "report", {"total": [-1]}, "total: [between: [0, null]]")
    for cents, wanted in [(10, None), (12, None), (11, None), (13, None), (1100, "cents")]:
        assert check(ws, "raw", {"cents": [cents]}, "cents: [mean]").code == 0
        assert (origin(ws) or [None] * 2)[1] == wanted


def test_why_says_when_it_has_nothing_to_go_on(ws, lake):
    assert "no check of 'report'" in ws.run("why", "report", *STORE).err
    check(ws, "report", {"total": [1]}, "total: [not_null]")
    assert "No rule failed" in ws.run("why", "report", *STORE).out
    check(ws, "other", {"n": [None, 1]}, "n: [not_null]")
    assert "no lineage of this dataset" in ws.run("why", "other", *STORE).out


@pytest.mark.parametrize(("name", "code"), [("logs.snappy/app", 0), ("logs/app.snappy", 2)])
def test_only_a_logs_own_name_tells_its_codec(ws, name, code):
    (ws.folder / name).parent.mkdir()
    (ws.folder / name).write_text(spool(write("d.a", "d.b", x="x")))
    assert ws.run("lineage", "emit", ws.folder / name, *STORE).code == code
