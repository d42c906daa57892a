"""From real Spark to Debian's ClickHouse server, and to the current engine."""

import csv
import io
import json
import re
from collections import Counter
from datetime import UTC, date, datetime
from decimal import Decimal
from pathlib import Path

import pyarrow as pa
import pyarrow.csv as pacsv
import pytest
from detached import Jobs, command_line, eventually

from tools.servers.clickhouse import PASSWORD, start_chdb

MOMENT = datetime(2031, 6, 10, 14, 0, 5, tzinfo=UTC)
# Each column's cells, and the text in which ClickHouse should give them back.
EVERY_TYPE = {
    "flag": (pa.bool_(), {True: "1", False: "0"}),
    "tiny": (pa.int8(), {-128: "-128", 127: "127"}),
    "small": (pa.int16(), {-32768: "-32768", 0: "0"}),
    "int": (pa.int32(), {2**31 - 1: "2147483647", -1: "-1"}),
    "big": (pa.int64(), {-(2**63): "-9223372036854775808", 2**53 + 1: "9007199254740993"}),
    "float": (pa.float32(), {0.25: "0.25", -8.0: "-8"}),
    "double": (pa.float64(), {1234.5: "1234.5", float("inf"): "inf"}),
    "money": (
        pa.decimal128(30, 2),
        {Decimal("-0.05"): "-0.05", Decimal("9" * 20 + ".99"): "9" * 20 + ".99"},
    ),
    "day": (pa.date32(), {date(2031, 6, 10): "2031-06-10", date(1999, 1, 1): "1999-01-01"}),
    "born": (pa.date32(), {date(1931, 6, 10): "1931-06-10", date(1970, 1, 1): "1970-01-01"}),
    "at": (
        pa.timestamp("us", "UTC"),
        {MOMENT: "2031-06-10 14:00:05", MOMENT.replace(year=1999): "1999-06-10 14:00:05"},
    ),
    "fine": (
        pa.timestamp("us", "UTC"),
        {
            MOMENT.replace(microsecond=123000): "2031-06-10 14:00:05.123",
            MOMENT: "2031-06-10 14:00:05",
        },
    ),
    "it's a name": (pa.string(), {"tab\t'quote' \\ é\n?": "tab\t'quote' \\ é\n?", "": ""}),
    "bytes": (pa.binary(), {b"a\\b": "a\\b", b"\x01": "\x01"}),
    "list": (pa.list_(pa.int32()), {(1, None): "[1,null]", (): "[]"}),
}
MAPPED = ["Bool", "Int8", "Int16", "Int32", "Int64", "Float32", "Float64", "Decimal(30, 2)"]
MAPPED += ["Date32"] * 2 + ["DateTime64(3)"] * 2 + ["String"] * 3


@pytest.fixture(scope="module")
def chdb():
    with start_chdb() as started:
        yield started


def jobs_for(ws, spark, server):
    return Jobs(ws, SPARK_REMOTE=spark.url, SCQ_CH_JDBC=server.jdbc, SCQ_CH_DRIVER=server.driver)


@pytest.fixture
def jobs(ws, spark, clickhouse):
    jobs = jobs_for(ws, spark, clickhouse)
    yield jobs
    jobs.cancel_all()
    assert PASSWORD not in jobs.everything_stored()


@pytest.fixture(scope="module")
def numbers(spark):
    return spark.load("sync_numbers", pa.table({"n": range(1000), "odd": [None, 1] * 500}))


def rows_of(server, sql):
    return json.loads(server.ask(f"{sql} FORMAT JSONCompact"))["data"]


def count(server, table):
    return int(server.ask(f"SELECT count() FROM {table}") or 0)


def sync_cells(ws, spark, server, name, cells, columns=None):
    """Syncs one row, into a table of these columns if they are given."""
    spark.sql(f"CREATE OR REPLACE VIEW {name} AS SELECT {cells}")
    if columns:
        server.ask(f"CREATE TABLE {name} ({columns}) ENGINE = Memory")
    return jobs_for(ws, spark, server).finish("sync", name)


@pytest.mark.parametrize("mode", ["single", "parallel"])
def test_flights_read_back_equal(jobs, spark, clickhouse, cases, mode):
    options = pacsv.ConvertOptions(null_values=["NA"], strings_can_be_null=True)
    flights = pacsv.read_csv(cases / "data/flights.csv.gz", convert_options=options)
    flags = ("--mode", mode, "--num-partitions", 3, "--order-by", "month, dep_time")
    job = jobs.finish("sync", spark.load(f"flights_{mode}", flights), *flags)
    assert job["state"] == "succeeded", job
    assert (job["source_rows"], job["written_rows"]) == (336_776, 336_776)
    assert job["partitions"] == {"single": 1, "parallel": 3}[mode]
    text = clickhouse.ask(f"SELECT * FROM flights_{mode} FORMAT CSVWithNames")
    types = {field.name: field.type for field in flights.schema} | {"time_hour": pa.timestamp("s")}
    options = pacsv.ConvertOptions(
        column_types=types, null_values=["\\N"], strings_can_be_null=True
    )
    copy = pacsv.read_csv(io.BytesIO(text), convert_options=options).cast(flights.schema)
    order = [(name, "ascending") for name in flights.column_names]
    assert copy.sort_by(order).equals(flights.sort_by(order))


@pytest.mark.parametrize("mode", ["single", "parallel"])
@pytest.mark.parametrize("engine", ["clickhouse", "chdb"])
def test_every_type_and_null_reads_back_equal(request, ws, spark, chdb, engine, mode):
    server = request.getfixturevalue(engine)
    table = pa.table(
        {name: pa.array([*cells, None], kind) for name, (kind, cells) in EVERY_TYPE.items()}
    )
    target = f"types_{engine}_{mode}"
    flags = ("--mode", mode, "--target", f"default.{target}", "--order-by", "(toYear(day), int)")
    job = jobs_for(ws, spark, server).finish("sync", spark.load("every_type", table), *flags)
    assert (job["state"], job["written_rows"]) == ("succeeded", 3), job

    text = server.ask(f"SELECT * FROM {target} FORMAT CSV").decode()
    text = text.replace("true,", "1,").replace("false,", "0,").replace(':05.000"', ':05"')
    wanted = zip(*([*cells.values(), "\\N"] for _, cells in EVERY_TYPE.values()), strict=True)
    assert Counter(map(tuple, csv.reader(io.StringIO(text)))) == Counter(wanted)
    if engine == "chdb":
        types = [row[1] for row in rows_of(chdb, f"DESCRIBE TABLE {target}")]
        assert types == [f"Nullable({name})" for name in MAPPED]
    else:
        chdb.ask(job["ddl"])
        assert count(chdb, target) == 0


def test_what_the_current_engine_would_change_is_refused_or_told(ws, spark, chdb):
    def sync(cell):
        return sync_cells(ws, spark, chdb, "sync_cell", f"{cell} AS c")

    assert "not UTF-8" in sync("X'00FF'")["error"]
    assert "outside the range of Date32" in sync("DATE '9999-12-31'")["error"]
    assert "more digits" in sync("TIMESTAMP '2031-06-10 14:00:00.000001'")["warnings"][0]


def test_a_servers_zone_moves_no_day_and_no_instant(ws, spark, clickhouse):
    at = "TIMESTAMP '2031-06-10 02:00:05Z'"
    cells = f"DATE '2031-06-10' AS a, DATE '2299-12-31' AS b, {at} AS c, {at} AS d"
    columns = "a DateTime, b Date32, c Date, d DateTime"
    instant = int(MOMENT.replace(hour=2).timestamp())
    with start_chdb("America/New_York") as western:
        assert sync_cells(ws, spark, western, "west", cells, columns)["state"] == "succeeded"
        assert rows_of(western, "SELECT a, b, c, toUInt32(d) FROM west") == [
            ["2031-06-10 00:00:00", "2299-12-31", "2031-06-10", instant]
        ]
    sync_cells(ws, spark, clickhouse, "east", f"{at} AS d", "d DateTime('Asia/Tokyo')")
    assert rows_of(clickhouse, "SELECT toUInt32(d) FROM east") == [[instant]]


@pytest.mark.parametrize(
    ("cell", "kind"),
    [
        ("TIMESTAMP '2262-04-12 00:00:00Z'", "DateTime64"),
        ("'300'", "UInt8"),
        ("'9999-12-31'", "Date"),
        ("1939000000000", "DateTime"),
        ("5", "Bool"),
        ("1E39", "Float32"),
    ],
)
def test_a_value_that_would_wrap_is_refused_whatever_its_type(ws, spark, chdb, cell, kind):
    job = sync_cells(ws, spark, chdb, f"wrap_{kind}".lower(), f"{cell} AS c", f"c {kind}")
    assert f"outside the range of {kind}" in job["error"]


def test_lost_digits_are_told_and_types_that_spark_lacks_do_no_harm(ws, spark, chdb):
    fine = "'2031-06-10 14:00:00.123456'"
    cells = f"'1.239' AS a, 16777217 AS b, TIMESTAMP_NTZ {fine} AS c, double('inf') AS d, "
    cells += f"array(TIMESTAMP {fine}) AS e, 3L AS F, '9999999999999999.99' AS h"
    columns = "a Decimal(5, 2), b Float32, c DateTime, d Float32, e String, f UInt64, g UUID"
    columns += ", h Decimal(18, 2)"
    job = sync_cells(ws, spark, chdb, "digits", cells, columns)
    assert (job["state"], job["written_rows"]) == ("succeeded", 1), job
    assert [each[1] for each in job["warnings"] if "more digits" in each] == ["a", "b", "c"]
    assert rows_of(chdb, "SELECT toString(d), e, toString(f) FROM digits") == [
        ["inf", '["2031-06-10T14:00:00.123456Z"]', "3"]
    ]


def test_the_filter_and_the_limit_decide_the_counts_and_the_mode(jobs, clickhouse, numbers):
    def sync(*flags):
        job = jobs.finish("sync", numbers, "--target", "part", *flags, SCQ_AUTO_THRESHOLD="100")
        return job["source_rows"], job["written_rows"], job["partitions"]

    assert sync("--where", "n < 100 -- the first") == (100, 100, 8)
    assert sync("--limit", 99) == (99, 99, 1)
    assert sync("--where", "n < 0") == (0, 0, 1)
    assert count(clickhouse, "part") == 199


def test_a_suite_decides_whether_anything_is_written(ws, jobs, clickhouse, numbers):
    flags = ("--target", "gated", "--suite", ws.write("s.yaml", "columns: {odd: [not_null]}"))
    job = jobs.finish("sync", numbers, *flags)
    assert (job["state"], job["exit_code"], job["written_rows"]) == ("failed", 5, 0)
    assert "odd is not null" in jobs.log(job["id"])
    assert clickhouse.ask("EXISTS TABLE gated") == b"0\n"
    assert jobs.finish("sync", numbers, *flags, "--where", "n % 2 = 1")["written_rows"] == 500


def test_a_table_that_cannot_hold_the_rows_gets_none(jobs, clickhouse, numbers):
    for name, columns, words in [
        ("narrow", "n UInt8, odd Nullable(Int8)", "'n' has 744 values outside the range of UInt8"),
        ("small", "n Decimal(4, 2), odd Nullable(Int8)", "'n' has 900 values outside"),
        ("short", "n Int64", "no column 'odd'"),
    ]:
        clickhouse.ask(f"CREATE TABLE {name} ({columns}) ENGINE = Memory")
        assert words in jobs.finish("sync", numbers, "--target", name)["error"]
        assert count(clickhouse, name) == 0


def test_counts_that_differ_fail_unless_the_engine_merges_rows(jobs, spark, clickhouse):
    spark.sql("CREATE OR REPLACE VIEW sync_twins AS SELECT id % 5 AS k, id AS v FROM range(10)")
    flags = ("--order-by", "k", "--engine", "ReplacingMergeTree(v)")
    assert "needs --order-by" in jobs.finish("sync", "sync_twins", *flags[2:])["error"]
    made = jobs.finish("sync", "sync_twins", *flags)
    assert "`v` Int64) ENGINE = ReplacingMergeTree(v) ORDER BY" in made["ddl"]
    assert made["state"] == "succeeded"
    clickhouse.ask("CREATE TABLE sink (k Nullable(Int64), v Int64) ENGINE = Null")
    job = jobs.finish("sync", "sync_twins", "--target", "sink")
    assert (job["state"], job["written_rows"]) == ("succeeded", 0)
    assert "Null need not keep every row" in job["warnings"][0]

    # Each query has its own clock, so the count and the write see different rows.
    growing = "SELECT id FROM range(60000) WHERE id < unix_millis(now()) DIV 10 % 60000"
    spark.sql(f"CREATE OR REPLACE VIEW sync_growing AS {growing}")
    job = jobs.finish("sync", "sync_growing")
    assert (job["state"], job["written_rows"]) == ("failed", count(clickhouse, "sync_growing"))
    assert "the source changed" in job["error"]


def test_a_sync_that_fails_midway_says_what_it_left(jobs, spark, clickhouse):
    cell = "IF(id < 250, 'fine', raise_error('a bad row'))"
    spark.sql(
        f"CREATE OR REPLACE VIEW sync_faulty AS SELECT id, {cell} AS s FROM range(0, 999, 1, 1)"
    )
    job = jobs.finish("sync", "sync_faulty", "--batchsize", 100)
    left = count(clickhouse, "sync_faulty")
    assert (job["state"], job["exit_code"], job["written_rows"]) == ("failed", 1, left)
    assert left >= 200
    assert re.search(f"a bad row.*gained {left} rows of the source's 999", job["error"])


def test_a_cancelled_sync_stops_writing_and_shows_no_password(jobs, spark, clickhouse):
    spark.load("sync_long", pa.table({"id": pa.repeat(7, 20_000_000)}))
    flags = ("--ch-jdbc", clickhouse.jdbc, "--mode", "single", "--batchsize", 100)
    job = jobs.start("sync", "sync_long", *flags, SCQ_CH_JDBC="")
    eventually(lambda: "writing" in jobs.log(job) and count(clickhouse, "sync_long"))
    assert not any(PASSWORD in command_line(each.name) for each in Path("/proc").glob("[0-9]*"))
    assert jobs.ask("cancel", job).report["state"] == "cancelled"
    assert 0 < jobs.stored(job)["written_rows"] <= count(clickhouse, "sync_long") < 20_000_000
    eventually(spark.is_idle, seconds=30)


def test_what_keeps_spark_from_clickhouse_is_exit_2_without_the_password(jobs, clickhouse, numbers):
    for flags, words in [
        (("--ch-jdbc", clickhouse.jdbc + "-not"), "Wrong password"),
        (("--ch-jdbc", clickhouse.jdbc.replace("jdbc:clickhouse", "jdbc:nothing")), "password=***"),
        (("--ch-driver", "no.such.Driver"), "no.such.Driver"),
    ]:
        job = jobs.finish("sync", numbers, *flags)
        assert job["exit_code"] == 2
        assert words in job["error"]
