"""scq's commands on real servers. What is expected of Spark is what spark-connect-cli 0.3.2
printed for the same statements, unless a test says that we differ."""

import json
import subprocess
import time
import uuid
from datetime import date
from decimal import Decimal
from pathlib import Path

import pyarrow as pa
import pytest
from harness import PROGRAM, Run

pytestmark = pytest.mark.budget(400)

ORDERS = """SELECT * FROM VALUES
  (1, 'Zoë', 2.50, 1e16, true, DATE'2031-06-10', TIMESTAMP'2031-06-10 14:00:00.25Z'),
  (22, NULL, -10.00, 0.5, false, NULL, TIMESTAMP'2031-06-10 14:00:00Z')
  t(id, name, total, ratio, paid, day, at)"""
SCQ_CSV = """\
id,name,total,ratio,paid,day,at
1,Zoë,2.50,1e+16,True,2031-06-10,2031-06-10 14:00:00.250000
22,,-10.00,0.5,False,,2031-06-10 14:00:00
"""
SCQ_PRINTED = {
    "jsoneachrow": (
        '{"id": 1, "name": "Zoë", "total": "2.50", "ratio": 1e+16, "paid": true, '
        '"day": "2031-06-10", "at": "2031-06-10 14:00:00.250000"}\n'
        '{"id": 22, "name": null, "total": "-10.00", "ratio": 0.5, "paid": false, '
        '"day": null, "at": "2031-06-10 14:00:00"}\n'
    ),
    "json": (
        '{"meta": ["id", "name", "total", "ratio", "paid", "day", "at"], "data": '
        '[[1, "Zoë", "2.50", 1e+16, true, "2031-06-10", "2031-06-10 14:00:00.250000"], '
        '[22, null, "-10.00", 0.5, false, null, "2031-06-10 14:00:00"]], "rows": 2}\n'
    ),
    "csv": SCQ_CSV,
    "tsv": SCQ_CSV.replace(",", "\t"),
    "table": (
        "id | name | total  | ratio | paid  | day        | at                        \n"
        "---+------+--------+-------+-------+------------+---------------------------\n"
        "1  | Zoë  | 2.50   | 1e+16 | True  | 2031-06-10 | 2031-06-10 14:00:00.250000\n"
        "22 |      | -10.00 | 0.5   | False |            | 2031-06-10 14:00:00       \n"
    ),
}
SCQ_META_KEYS = [
    *("table", "createdTime", "lastAccess", "owner", "createdBy", "provider", "type", "location"),
    *("statistics", "partitionColumns", "columns", "partitionCount", "partitions", "files"),
    "rowCount",
]
ENDLESS = {
    "spark": "SELECT id FROM range(0, 100000000000, 1, 2)",
    "trino": "SELECT orderkey FROM tpch.sf1000.orders",
}


def scq(server, *args):
    command = [Path(PROGRAM).with_name("scq"), "--remote", server.url, *args]
    done = subprocess.run(command, capture_output=True, text=True, timeout=300, check=False)
    return Run(done.returncode, done.stdout, done.stderr)


def rows_of(run):
    assert run.code == 0, run.err
    return [json.loads(line) for line in run.out.splitlines()]


def database_of(server):
    return "default" if server.name == "spark" else server.schema


@pytest.fixture(scope="module")
def orders(server):
    columns = {
        "id": pa.array([1, 2, 3], pa.int32()),
        "total": pa.array([Decimal("2.50"), None, None], pa.decimal128(10, 2)),
        "day": [date(2031, 6, 10), date(2031, 6, 11), date(2031, 6, 11)],
    }
    return server.load("commands_orders", pa.table(columns), partition_by="day")


@pytest.mark.parametrize("format", SCQ_PRINTED)
def test_prints_what_scq_prints(spark, format):
    assert scq(spark, "--format", format, "query", ORDERS) == Run(0, SCQ_PRINTED[format], "")


def test_nested_values_and_binary_differ_from_scqs_python_spellings(server):
    sql = {
        "spark": "SELECT array(1, NULL) a, map('k', 1.5) m, named_struct('x', X'00FF') s, "
        "double('NaN') n, 0.1F n",
        "trino": "SELECT ARRAY[1, NULL] a, map(ARRAY['k'], ARRAY[1.5]) m, "
        "CAST(ROW(X'00FF') AS ROW(x varbinary)) s, nan() n, REAL '0.1' n",
    }[server.name]
    assert rows_of(scq(server, "query", sql)) == [
        {"a": [1, None], "m": {"k": "1.5"}, "s": {"x": "00FF"}, "n": "NaN", "n_1": 0.1}
    ]


def test_only_scq_keeps_the_servers_ansi_mode(ws, spark):
    run = scq(spark, "query", "SELECT 1/0 a")
    assert run.code == 1
    assert "DIVIDE_BY_ZERO" in run.error
    assert rows_of(ws.run("query", "SELECT 1/0 a", "--engine", spark.url)) == [{"a": None}]


def test_the_cap_keeps_the_order_and_warns(server, orders):
    sql = f"WITH o AS (TABLE {orders}) SELECT id FROM o ORDER BY id DESC; -- newest first"
    capped, whole = (scq(server, "query", sql, "--max-rows", cap) for cap in "23")
    assert rows_of(capped) == [{"id": 3}, {"id": 2}]
    assert json.loads(capped.err)["warning"].startswith("result capped at 2 rows")
    assert (len(rows_of(whole)), whole.err) == (3, "")


def test_the_cap_ends_an_endless_query(server):
    assert len(rows_of(scq(server, "query", ENDLESS[server.name]))) == 10_000


def test_a_closed_pipe_cancels_the_query(trino):
    mark = uuid.uuid4().hex
    sql = f"{ENDLESS['trino']} WHERE clerk <> '{mark}'"
    command = [PROGRAM, "query", sql, "--engine", trino.url, "--max-rows", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        assert process.stdout.readline().startswith(b'{"orderkey": ')
        process.stdout.close()
        assert (process.stderr.read(), process.wait(60)) == (b"", 0)
    outcome = (
        "SELECT error_code FROM system.runtime.queries "
        f"WHERE query LIKE 'SELECT orderkey%{mark}%' AND error_code IS NOT NULL"
    )
    deadline = time.monotonic() + 60
    while not (ended := trino.sql(outcome)):
        assert time.monotonic() < deadline, "the query is still running"
    assert ended == [("USER_CANCELED",)]


def test_a_permitted_write_says_ok(server):
    name = f"commands_{uuid.uuid4().hex}"
    run = scq(server, "query", "--allow-ddl", f"CREATE VIEW {name} AS SELECT 7 a;")
    assert run == Run(0, '{"ok": true}\n', "")
    assert [tuple(row) for row in server.sql(f"SELECT a FROM {name}")] == [(7,)]
    view = scq(server, "meta", name).report
    assert [column["name"] for column in view["columns"]] == ["a"]
    assert not view.keys() & {"files", "partitions", "rowCount"}
    server.sql(f"DROP VIEW {name}")


def test_databases_and_tables(server, orders):
    database = database_of(server)
    assert {"database": database} in rows_of(scq(server, "databases"))
    for args in [("--like", "%MANDS_ord%"), (database, "--like", orders)]:
        assert rows_of(scq(server, "tables", *args)) == [{"database": database, "table": orders}]


def test_describe(server, orders):
    rows = scq(server, "describe", orders, "--format", "json").report
    integer = "int" if server.name == "spark" else "integer"
    expected = [["id", integer, None], ["total", "decimal(10,2)", None], ["day", "date", None]]
    if server.name == "spark":
        heading = [["# Partition Information", "", ""], ["# col_name", "data_type", "comment"]]
        expected += [*heading, ["day", "date", None]]
    assert (rows["meta"], rows["data"]) == (["col_name", "data_type", "comment"], expected)


def test_meta(server, orders):
    run = scq(server, "meta", f"{database_of(server)}.{orders}", "--count")
    meta = run.report
    assert run.out == json.dumps(meta, indent=2) + "\n"
    assert list(meta) == SCQ_META_KEYS
    assert (meta["provider"], meta["type"], meta["rowCount"]) == ("parquet", "EXTERNAL", 3)
    assert [c["clickhouse"] for c in meta["columns"]] == ["Int32", "Decimal(10,2)", "Date32"]
    assert (meta["partitionColumns"], meta["partitionCount"]) == (["day"], 2)
    assert meta["partitions"] == ["day=2031-06-10", "day=2031-06-11"]
    sizes = [f.stat().st_size for f in Path(meta["location"].split(":")[1]).glob("day=*/*")]
    assert (meta["files"]["numFiles"], meta["files"]["totalBytes"]) == (len(sizes), sum(sizes))


def test_meta_cuts_a_long_list_of_partitions(spark):
    name = f"commands_{uuid.uuid4().hex}"
    spark.sql(f"CREATE TABLE {name} (a int COMMENT 'one', p int) USING parquet PARTITIONED BY (p)")
    spark.sql(f"ALTER TABLE {name} ADD " + " ".join(f"PARTITION (p={p})" for p in range(201)))
    meta = scq(spark, "meta", name).report
    spark.sql(f"DROP TABLE {name}")
    assert (meta["partitionCount"], meta["partitions"][200:]) == (201, ["…"])
    assert meta["columns"][0]["comment"] == "one"


def test_meta_keeps_odd_names_as_they_are(spark):
    name, columns = f"commands_{uuid.uuid4().hex}", ["a", "a ", "# col_name", "_metadata"]
    declared = ", ".join(f"`{column}` int" for column in columns)
    spark.sql(f"CREATE TABLE {name} ({declared}) USING json")
    meta = scq(spark, "meta", name).report
    spark.sql(f"DROP TABLE {name}")
    assert [column["name"] for column in meta["columns"]] == columns


@pytest.mark.parametrize("command", ["tables", "describe", "meta"])
def test_a_bad_name_is_one_line_of_json(server, command):
    absent = scq(server, command, "commands_absent")
    assert absent.code == 1
    assert "commands_absent" in absent.error
    assert scq(server, command, "t; DROP TABLE t").code == 2
