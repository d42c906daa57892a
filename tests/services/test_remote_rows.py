"""Rows that Spark writes, and slices on both servers, against the local engine."""

import os
import signal
import subprocess
import time

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import test_row_results
from harness import PROGRAM
from test_explain import KEYED_SUITE, keyed_rows, table_with_slice, write
from test_quarantine import SPLIT, SUITE, assert_split, random_rows, read, rows_in

pytestmark = pytest.mark.budget(900)
NOT_NULL = {"columns": {"value": ["not_null"]}}


def by_id(rows):
    return sorted(rows, key=lambda row: row.get("data", row)["id"])


@pytest.mark.parametrize("version", ["spark", "spark35"])
def test_spark_writes_the_rows_that_the_local_engine_does(ws, request, version):
    engine = ("--engine", request.getfixturevalue(version).url)
    rows = random_rows(1)
    ws.write("shops.csv", "code\na\nb\n")
    source = ws.parquet(pa.Table.from_pylist(rows), row_group_size=50)
    run = ws.check(source, SUITE, *SPLIT, "--records", "all", "--flight", "f", *engine)
    assert_split(ws, run, rows)
    ws.check(source, SUITE, "--quarantine", "our_bad", "--records", "our_all", "--flight", "f")
    assert by_id(rows_in(ws, "all")) == rows_in(ws, "our_all")
    theirs = by_id(rows_in(ws, "bad"))
    assert [row | {"_file": str(source)} for row in theirs] == rows_in(ws, "our_bad")
    assert theirs[0]["_file"].endswith(str(source))


def test_pitfalls_1_and_9_on_a_table(ws, spark):
    table = pa.table({"zone": ["EU", "EU", "US"], "vat.id`": ["A1", None, None]})
    suite = {"columns": {"vat.id`": [{"not_null": True, "where": "zone = 'EU'"}]}}
    ws.check(spark.load("rows_vat", table), suite, *SPLIT, "--engine", spark.url)
    assert read(ws, "bad").select(table.column_names) == table.take([1])
    assert read(ws, "good") == table.take([0, 2])


@pytest.mark.parametrize(
    ("name", "content", "corrupt"),
    [
        ("a.csv", "id,n\n1,1\n2,-1\n\n3\n4,4\n", "3"),
        ("a.csv", 'id,n\n1,1\n2,-1\n\n3,"3\n4,4\n', '3,"3'),
        ("a.jsonl", '{"id":1,"n":1}\n{"id":2,"n":-1}\n\n{}{}\n{"id":4,"n":4}\n', "{}{}"),
        ("a.jsonl", '{"id":1,"n":1}\n{"id":2,"n":-1}\n\n{"id":\n{"id":4,"n":4}\n', '{"id":'),
    ],
)
def test_a_malformed_line_is_a_corrupt_record_on_spark(ws, spark, name, content, corrupt):
    suite = {"columns": {"n": [{"between": [0, None]}]}}
    run = ws.check(
        ws.write(name, content), suite, *SPLIT, "--records", "all", "--engine", spark.url
    )
    assert [result["failing_rows"] for result in run.results] == [1, 1]
    lines = sorted((row["_row"], row["_raw"]) for row in rows_in(ws, "bad"))
    assert lines == [(2, content.splitlines()[-4]), (3, corrupt)]
    assert by_id(rows_in(ws, "good")) == [{"id": 1, "n": 1}, {"id": 4, "n": 4}]
    records = [(r["features"], r["source"]) for r in rows_in(ws, "all") if r["data"] is None]
    assert records == [(65, corrupt)]


def test_row_level_results_on_spark(ws, spark):
    constraints = dict(enumerate(test_row_results.CONSTRAINTS))
    suite = {"checks": [test_row_results.check_of(f"c{n}", c) for n, c in constraints.items()]}
    source = ws.parquet(test_row_results.DATA | {"id": range(4)})
    ws.check(source, suite, "--row-results", "rows", "--engine", spark.url)
    results = read(ws, "rows").sort_by("id").to_pydict()
    assert [results[f"c{n}"] for n in constraints] == [c[3] for c in constraints.values()]


def test_spark_replaces_only_what_it_may(ws, spark):
    ws.parquet({"value": [1, None]}, "lake/in/a.parquet")
    ws.parquet({"value": [2]}, "lake/in 2/a.parquet")
    table = spark.load("rows_kept", pa.table({"value": [1]}))
    (location,) = [r[1] for r in spark.sql(f"DESCRIBE EXTENDED {table}") if r[0] == "Location"]
    kept = ws.write("bad/deep/notes.txt", "mine")
    ws.write("good/_temporary/0/part-0.parquet", "of a job that died")
    ws.write("file", "mine")

    def check(source, *flags):
        return ws.check(source, NOT_NULL, "--engine", spark.url, *flags)

    assert "already holds data" in check("./lake/in", *SPLIT).error
    assert "is a file" in check("./lake/in", "--clean", "file", "--overwrite").error
    assert "would replace" in check("./lake/in", "--clean", "lake", "--overwrite").error
    assert "holds the source" in check(table, "--clean", location, "--overwrite").error
    assert "holds the source" in check("./lake/*", "--clean", "lake/in 2", "--overwrite").error
    query = f"--query=SELECT max(value) AS value FROM parquet.`{ws.folder}/lake/in`"
    assert "holds the source" in check(query, "--clean", "lake", "--overwrite").error
    joined = f"SELECT count(*) FROM primary LEFT ANTI JOIN {table} USING (value)"
    others = [{"table": table}, {"source": location.replace("file:/", "file:///")}]
    for rule in [{"custom_sql": joined}, *({"row_count_match": other} for other in others)]:
        flags = ("--engine", spark.url, "--clean", location.removeprefix("file:"), "--overwrite")
        assert "another input" in ws.check("./lake/in", {"table": [rule]}, *flags).error
    assert "next run would read it" in check("./lake/in", "--clean", "lake/in/good").error
    for name in ("_t", "_todo", "_temporary2", ".hidden"):
        ws.write(f"only{name}/{name}", "mine")
        assert "already holds data" in check("./lake/in", "--clean", f"only{name}").error
    assert kept.exists()
    assert check("./lake/in", "--clean", "good").code == 5
    assert check("./lake/in", "--quarantine", "bad", "--overwrite").code == 5
    assert (kept.exists(), len(rows_in(ws, "bad")), len(rows_in(ws, "good"))) == (False, 1, 1)


def test_a_write_that_is_stopped_looks_unfinished(ws, spark):
    query = "SELECT sha2(repeat(string(id), 2000), 512) AS slow FROM range(0, 9000000, 1, 4)"
    suite = ws.write("suite.yaml", "table: [size]")
    args = ["check", "--query", query, "--suite", suite, "--clean", "good", "--engine", spark.url]
    with subprocess.Popen([PROGRAM, *args], cwd=ws.folder, stderr=subprocess.DEVNULL) as process:
        while not any(ws.folder.glob("good/_temporary/*")):
            assert process.poll() is None
            time.sleep(0.05)
        process.send_signal(signal.SIGTERM)
    assert set(os.listdir(ws.folder / "good")) <= {"_temporary"}


def test_trino_writes_no_rows(ws, trino):
    run = ws.check("tpch.tiny.nation", {"table": ["size"]}, *SPLIT, "--engine", trino.url)
    assert (run.code, "Trino cannot write rows" in run.error) == (2, True)


@pytest.mark.parametrize("seed", [0, 4, 6, 8])
def test_a_server_finds_the_slice_that_the_local_engine_does(ws, server, seed):
    data, fails, _, columns = table_with_slice(seed)
    data["store"] = data.pop("store id")
    source = write(ws, data, fails)
    table = server.load("rows_sliced", pq.read_table(ws.folder / source))
    theirs = ws.check(table, NOT_NULL, "--explain", "--engine", server.url).result["slices"][0]
    assert set(theirs["columns"]) == columns
    assert theirs == ws.check(source, NOT_NULL, "--explain").result["slices"][0]


def test_a_server_explains_keys_and_files(ws, server):
    ws.write("shops.csv", "code\na\n")
    table = server.load("rows_keyed", keyed_rows())
    results = ws.check(table, KEYED_SUITE, "--explain", "--engine", server.url).results
    conditions = [result["slices"][0]["condition"] for result in results]
    assert conditions == ["meta.batch = 7", "region IN ('r2', 'r5')"]

    # The rule reads the partition column, so only the file can name those rows.
    parts = pa.table({"value": [1] * 200, "part": [1] * 20 + [2] * 180})
    table = server.load("rows_files", parts, partition_by="part")
    suite = {"table": [{"satisfies": "part = 2"}]}
    (found,) = ws.check(table, suite, "--explain", "--engine", server.url).result["slices"]
    assert (found["columns"], "part=1" in found["condition"]) == (["_file"], True)
