import math
import random
import resource
from datetime import date, datetime
from decimal import Decimal

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from columnar import (
    NULLS,
    assert_formulas_hold,
    assert_nested_read,
    assert_rare_types_read,
    assert_summary_matches,
    assert_true_of_every_row,
    assert_types,
    assert_unreadable,
    formula_table,
    nested_table,
    rare_table,
)

TINY_PAGES = {"data_page_size": 64, "write_batch_size": 7}
SUM_OF_ID = {"table": [{"sum": {"column": "id"}}]}


def encoded(**columns):
    return {"use_dictionary": False, "column_encoding": columns}


LAYOUTS = {
    "dictionary": {},
    "plain": {"use_dictionary": False},
    "dictionary, then plain": {"dictionary_pagesize_limit": 2000, "write_batch_size": 100},
    "delta": encoded(
        small="DELTA_BINARY_PACKED",
        big="DELTA_BINARY_PACKED",
        flag="RLE",
        label="DELTA_LENGTH_BYTE_ARRAY",
        **dict.fromkeys(["text", "code", "price"], "DELTA_BYTE_ARRAY"),
    ),
    "byte stream split": encoded(
        **dict.fromkeys(["small", "big", "single", "twice", "price", "code"], "BYTE_STREAM_SPLIT")
    ),
    "row groups": {"row_group_size": 4097, "store_decimal_as_integer": True},
}


@pytest.mark.parametrize("pages", [{}, TINY_PAGES], ids=["large pages", "tiny pages"])
@pytest.mark.parametrize("version", ["1.0", "2.0"])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_encoding_puts_each_cell_in_its_row(ws, layout, version, pages):
    options = LAYOUTS[layout] | pages | {"data_page_version": version}
    assert_formulas_hold(ws, ws.parquet(formula_table(), **options))


@pytest.mark.parametrize("layout", ["dictionary", "plain"])
@pytest.mark.parametrize("nulls", NULLS)
def test_every_pattern_of_nulls(ws, nulls, layout):
    path = ws.parquet(formula_table(nulls), max_rows_per_page=1500, **LAYOUTS[layout])
    assert_formulas_hold(ws, path, nulls)


@pytest.mark.parametrize("codec", ["none", "gzip", "brotli", "lz4", "zstd"])
def test_every_codec(ws, codec):
    assert_formulas_hold(ws, ws.parquet(formula_table(), compression=codec, data_page_size=4096))


def test_required_columns(ws):
    table = formula_table("none")
    required = pa.schema([field.with_nullable(False) for field in table.schema])
    assert_formulas_hold(ws, ws.parquet(table.cast(required), version="1.0"), "none")


@pytest.mark.parametrize("pages", [{}, TINY_PAGES], ids=["large pages", "tiny pages"])
def test_nested_columns(ws, pages):
    assert_nested_read(ws, ws.parquet(nested_table(), **pages))


def test_types_are_those_that_spark_gives(ws):
    path = ws.parquet(rare_table())
    assert_rare_types_read(ws, path)
    assert ws.check(path, {"table": [{"maximum": {"column": "ns"}}]}).report["notes"] == []


@pytest.mark.parametrize("int96", [False, True])
def test_nanoseconds_round_down_with_a_note(ws, int96):
    times = {"at": pa.array([-1, 1999], pa.timestamp("ns"))}
    path = ws.parquet(times, use_deprecated_int96_timestamps=int96)
    run = ws.check(path, {"table": [{"minimum": {"column": "at"}}, {"maximum": {"column": "at"}}]})
    assert [datetime.fromisoformat(value).microsecond for value in run.values] == [999_999, 1]
    assert run.report["notes"] == ["The nanoseconds of 'at' were cut to microseconds."]


def test_a_file_without_rows(ws):
    rules = ["size", {"histogram": {"column": "label"}}]
    path = ws.parquet(formula_table(rows=0))
    assert ws.check(path, {"table": rules}, "--no-footers").values[0] == 0


def test_real_files_agree_with_pyarrow_by_footers_and_by_scan(ws, cases, subtests):
    paths = sorted((cases / "data/parquet").glob("*.parquet"))
    assert paths
    for path in paths:
        if path.name == "int96_from_spark.parquet":
            continue
        with subtests.test(path.name):
            assert_summary_matches(ws, path, pq.read_table(path, coerce_int96_timestamp_unit="us"))


def test_int96_reaches_the_years_that_spark_wrote(ws, cases):
    # The values that the file's description in apache/parquet-testing gives. It omits the
    # zone of the first, which pyarrow confirms.
    written = [
        "2024-01-01T12:34:56.123456-08:00",
        "2024-01-01T01:00:00Z",
        "9999-12-31T01:00:00-02:00",
        "2024-12-31T01:00:00+02:00",
        "290000-12-31T01:00:00+02:00",
    ]
    rules = [{"compliance": {"predicate": f"a = TIMESTAMP '{text}'"}} for text in written]
    run = ws.check(cases / "data/parquet/int96_from_spark.parquet", {"table": rules})
    assert run.values == [1 / 6] * 5


@pytest.mark.parametrize("statistics", [True, False])
def test_footers_never_change_an_answer(ws, statistics):
    table = pa.table(
        {
            "nan_first": [math.nan, 1.0, 2.0, math.nan],
            "only_nan": [math.nan] * 4,
            "infinite": [math.inf] * 4,
            "zero": [0.0, 1.0, 0.0, 2.0],
            "unsigned": pa.array([1, 2**32 - 1, None, 2**31], pa.uint32()),
            "unsigned_long": pa.array([1, 2**64 - 1, None, None], pa.uint64()),
            "fee": pa.array([Decimal("-1.28"), Decimal("1.28"), None, Decimal("1.27")]),
            "day": [date(1, 1, 1), None, date(9999, 12, 31), None],
            "at": pa.array([-1, None, 5, 2], pa.timestamp("ms")),
            "void": [None] * 4,
            "home": [{"floor": None}, None, {"floor": 1}, {"floor": None}],
        }
    )
    path = ws.parquet(table, row_group_size=2, write_statistics=statistics)
    assert_summary_matches(ws, path, table)


@pytest.mark.parametrize("flags", [(), ("--store", "runs.db", "--incremental")])
def test_files_may_spell_a_name_in_another_case(ws, flags):
    suite = {"columns": {"id": ["sum"], "ID": ["sum"]}}
    ws.parquet({"id": [1]}, "t/1.parquet")
    ws.parquet({"ID": [20]}, "t/2.parquet")
    assert ws.check("t", suite, *flags).values == [21, 21]
    ws.parquet({"id": [300], "ID": [4000]}, "t/0.parquet")
    assert ws.check("t", suite, *flags).values == [301, 4020]


def test_files_may_differ_by_columns_order_and_width(ws):
    old = {
        "n": pa.array([1], pa.int16()),
        "fee": pa.array([Decimal("1.5")], pa.decimal128(2, 1)),
        "at": [date(2031, 6, 10)],
        "late": [None],
        "homes": [[{"floor": 3}]],
    }
    new = {
        "homes": [[{"city": "Oslo", "floor": 0.5}]],
        "added": ["x"],
        "late": ["y"],
        "at": [datetime(2031, 6, 10, 7)],
        "fee": pa.array([Decimal("0.25")], pa.decimal128(2, 2)),
        "n": [2**40],
    }
    ws.parquet(old, "t/1.parquet")
    ws.parquet(new, "t/2.parquet")
    assert_types(ws, "t", {"n": "bigint", "fee": "decimal(3,2)", "at": "timestamp"})
    assert_true_of_every_row(
        ws,
        "t",
        "n > 1 OR (added IS NULL AND late IS NULL AND homes[0].city IS NULL)",
        "n = 1 OR (added = 'x' AND late = 'y' AND homes[0].city = 'Oslo')",
        "homes[0].floor = if(n = 1, 3, 0.5)",
    )
    merged = {
        "n": [1, 2**40],
        "fee": [Decimal("1.5"), Decimal("0.25")],
        "at": [datetime(2031, 6, 10), datetime(2031, 6, 10, 7)],
        "added": [None, "x"],
    }
    assert_summary_matches(ws, "t", pa.table(merged))
    assert "Some files lack 'added'" in ws.check("t", {"table": ["size"]}).report["notes"][0]


@pytest.mark.parametrize(("first", "second"), [(1, "a"), ({"a": 1}, {"a": True}), ([1], {"a": 1})])
def test_a_conflict_names_the_column_and_both_files(ws, first, second):
    ws.parquet({"id": [first]}, "t/1.parquet")
    ws.parquet({"id": [second]}, "t/2.parquet")
    assert_unreadable(ws.check("t", SUM_OF_ID), "'id'", "1.parquet", "2.parquet")


def test_more_files_than_descriptors(ws):
    for number in range(300):
        ws.parquet({"id": [number]}, f"t/{number}.parquet")
    limits = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (100, limits[1]))
    try:
        assert ws.check("t", SUM_OF_ID, "--threads", 4).values == [sum(range(300))]
    finally:
        resource.setrlimit(resource.RLIMIT_NOFILE, limits)


@pytest.mark.parametrize("kept", [4, 100, -1])
def test_a_truncated_file_is_named(ws, kept):
    whole = ws.parquet({"id": range(100)}, "t/whole.parquet")
    ws.write("t/cut.parquet", whole.read_bytes()[:kept])
    assert_unreadable(ws.check("t", SUM_OF_ID), "cut.parquet", "truncated")


def test_page_checksums_are_verified(ws):
    path = ws.parquet({"id": [0x4142434445464748]}, compression="none", write_page_checksum=True)
    path.write_bytes(path.read_bytes().replace(b"HGFEDCBA", b"HGFEDCBB", 1))
    assert_unreadable(ws.check(path, SUM_OF_ID), "data.parquet", "'id'", "checksum")


@pytest.mark.parametrize("layout", ["dictionary", "plain", "delta"])
def test_random_damage_never_crashes(ws, layout):
    table = formula_table(rows=300).append_column("tags", nested_table()["tags"][:300])
    path = ws.parquet(table, compression="none", max_rows_per_page=100, **LAYOUTS[layout])
    whole = path.read_bytes()
    suite = {"table": [{"uniqueness": {"columns": [name]}} for name in table.column_names[:-1]]}
    suite["table"].append({"compliance": {"predicate": "tags[0] > 't'"}})
    rng = random.Random(1)
    refused = 0
    for _ in range(40):
        damaged = bytearray(whole)
        for _ in range(8):
            damaged[rng.randrange(4, len(whole))] = rng.randrange(256)
        run = ws.check(ws.write("data.parquet", bytes(damaged)), suite)
        if run.code == 2:
            assert_unreadable(run, "data.parquet")
            refused += 1
    assert refused > 0
