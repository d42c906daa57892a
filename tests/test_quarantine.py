"""`--quarantine`, `--clean` and `--records`: which rows go where, and with what."""

import random
import re
import uuid
from collections import Counter
from datetime import date, datetime, time
from decimal import Decimal

import pyarrow as pa
import pyarrow.csv
import pyarrow.parquet as pq
import pytest

SPLIT = ("--quarantine", "bad", "--clean", "good")
SUITE = {
    "table": [
        {"satisfies": "qty < price", "name": "cheap"},
        {"unique": ["shop", "qty"], "where": "id % 3 = 0", "name": "pair"},
        {"mean": {"column": "qty", "max": 0}},
    ],
    "columns": {
        "code": [
            {"unique": True, "name": "code"},
            {"unique": True, "by": "shop", "name": "code in shop"},
            {"between": [0, 150], "severity": "warning", "name": "low"},
        ],
        "qty": [
            {"not_null": True, "where": "shop = 'a'", "mostly": 0.1, "name": "present"},
            {"between": [0, 7], "name": "range"},
        ],
        "shop": [{"references": {"source": "shops.csv", "column": "code"}, "name": "known"}],
    },
}


def random_rows(seed, count=120):
    pick = random.Random(seed).choice
    return [
        {
            "id": number,
            "code": pick([None, *range(300)]),
            "shop": pick([None, *"aaaabbbbz"]),
            "qty": pick([None, *range(9)]),
            "price": pick([None, 0.5, *[20.5] * 20]),
        }
        for number in range(count)
    ]


def errors_by_id(rows):
    """The names of the rules of SUITE that each row fails, worked out in plain Python."""

    def repeats(key, among):
        counts = Counter(map(key, among))
        return {row["id"] for row in among if counts[key(row)] > 1}

    coded = [row for row in rows if row["code"] is not None]
    thirds = [r for r in rows if r["id"] % 3 == 0 and (r["shop"], r["qty"]) != (None, None)]
    failing = {
        "cheap": {
            r["id"] for r in rows if None in (r["qty"], r["price"]) or r["qty"] >= r["price"]
        },
        "pair": repeats(lambda row: (row["shop"], row["qty"]), thirds),
        "code": repeats(lambda row: row["code"], coded),
        "code in shop": repeats(lambda row: (row["shop"], row["code"]), coded),
        "present": {row["id"] for row in rows if row["shop"] == "a" and row["qty"] is None},
        "range": {row["id"] for row in rows if row["qty"] == 8},
        "known": {row["id"] for row in rows if row["shop"] == "z"},
    }
    return {r["id"]: [name for name, ids in failing.items() if r["id"] in ids] for r in rows}


def write_arrow(table, path):
    with pa.ipc.new_file(path, table.schema) as writer:
        writer.write_table(table, max_chunksize=9)


def read(ws, folder):
    assert (ws.folder / folder / "_SUCCESS").exists()
    return pq.read_table(ws.folder / folder)


def rows_in(ws, folder):
    return read(ws, folder).to_pylist()


def own(row):
    return {name: cell for name, cell in row.items() if not name.startswith("_")}


def assert_split(ws, run, rows):
    bad, good = rows_in(ws, "bad"), rows_in(ws, "good")
    assert sorted([*map(own, bad), *good], key=lambda row: row["id"]) == rows
    expected = {number: names for number, names in errors_by_id(rows).items() if names}
    assert {row["id"]: [issue["name"] for issue in row["_issues"]] for row in bad} == expected
    listed = Counter(issue["id"] for row in bad for issue in row["_issues"])
    for result in run.results:
        is_error = result["severity"] == "error"
        assert listed[result["id"]] == (result.get("failing_rows", 0) if is_error else 0)
    assert [output["rows"] for output in run.report["outputs"]][:2] == [len(bad), len(good)]


@pytest.mark.parametrize("seed", range(12))
def test_clean_and_quarantined_rows_are_the_input(ws, seed):
    rows = random_rows(seed)
    ws.write("shops.csv", "code\na\nb\n")
    (ws.folder / "data").mkdir()
    for first in (0, 50):
        table = pa.Table.from_pylist(rows[first : 50 if first == 0 else None])
        path = ws.folder / f"data/{first:02}"
        if seed % 3 == 0:
            pq.write_table(table, f"{path}.parquet", row_group_size=17)
        elif seed % 3 == 1:
            pyarrow.csv.write_csv(table, f"{path}.csv")
        else:
            write_arrow(table, f"{path}.arrow")
    flags = ["--threads", 1 + seed % 4, "--examples", 5 * (seed % 2)]
    if seed >= 9:
        flags += ["--where", "id >= 30"]
        rows = rows[30:]
    assert_split(ws, ws.check("data", SUITE, *SPLIT, *flags), rows)
    for row in rows_in(ws, "bad"):
        assert int(row["_file"][5:7]) + row["_row"] - 1 == row["id"]


def test_pitfall_9_a_row_outside_the_filter_is_clean(ws):
    source = ws.parquet({"zone": ["EU", "EU", "US"], "vat_id": ["A1", None, None]})
    suite = {"columns": {"vat_id": [{"not_null": True, "where": "zone = 'EU'"}]}}
    run = ws.check(source, suite, *SPLIT)
    assert (run.code, run.values) == (5, [0.5])
    issue = {"id": run.result["id"], "name": run.result["name"], "rule": "not_null"}
    issue |= {"message": "vat_id is null where zone = 'EU'", "details": "vat_id = null"}
    place = {"_file": str(source), "_row": 2}
    assert rows_in(ws, "bad") == [{"zone": "EU", "vat_id": None, "_issues": [issue]} | place]
    assert [row["zone"] for row in rows_in(ws, "good")] == ["EU", "US"]


def test_pitfall_1_odd_names_are_kept(ws):
    names = ["net.kg", "unit price", 'odd`"name']
    source = ws.parquet(dict.fromkeys(names, [4, None, -2, 6]))
    ws.check(source, {"each": [{"rules": [{"between": [0, None]}]}]}, *SPLIT)
    (row,) = rows_in(ws, "bad")
    assert own(row) == dict.fromkeys(names, -2)
    assert [issue["details"] for issue in row["_issues"]] == [f"{name} = -2" for name in names]


EVERY_TYPE = {
    "u8": pa.array([255, None, 1], pa.uint8()),
    "u64": pa.array([2**64 - 1, 1, None], pa.uint64()),
    "i16": pa.array([1, None, -2], pa.int16()),
    "f32": pa.array([0.1, None, -0.0], pa.float32()),
    "fee": pa.array([Decimal("0.10"), None, Decimal("-7.25")], pa.decimal128(10, 2)),
    "wide": pa.array([Decimal(10**40), None, Decimal(1)], pa.decimal256(50, 0)),
    "ns": pa.array([1001, None, 2002], pa.timestamp("ns")),
    "ms": pa.array([1, 2, None], pa.timestamp("ms", "UTC")),
    "local": pa.array([datetime(2031, 6, 10), None, datetime(1, 1, 1)], pa.timestamp("us")),
    "day": [date(2031, 6, 10), None, date(1500, 1, 1)],
    "clock": [time(9, 30), None, time(0, 0, 0, 1)],
    "bytes": [b"\xff", None, b""],
    "fixed": pa.array([b"ab", None, b"cd"], pa.binary(2)),
    "flag": [True, None, False],
    "list": pa.array([[1001], None, []], pa.list_(pa.timestamp("ns"))),
    "map": pa.array([[("a", 1)], [], None], pa.map_(pa.string(), pa.uint16())),
    "struct": [{"a": {"b": 1}}, None, {"a": None}],
}


@pytest.mark.parametrize("kind", ["parquet", "arrow"])
def test_columns_are_unchanged(ws, kind):
    table = pa.table({"id": [1, 2, 3]} | EVERY_TYPE)
    ws.parquet(table)
    write_arrow(table, ws.folder / "data.arrow")
    ws.check(f"data.{kind}", {"table": [{"satisfies": "id <> 2 AND i16 < 9"}]}, *SPLIT)
    stored = pq.read_table(ws.folder / "data.parquet")
    assert read(ws, "good") == stored.take([0, 2])
    assert read(ws, "bad").select(stored.column_names) == stored.take([1])


def test_a_rule_may_read_an_arrow_column_that_is_written_as_stored(ws):
    table = pa.table({"id": pa.array([1, 2, 3], pa.uint32()), "a": [10, 20, 30], "b": [7, 8, 9]})
    write_arrow(table, ws.folder / "data.arrow")
    ws.check("data.arrow", {"table": [{"satisfies": "id <> 2"}]}, *SPLIT)
    assert read(ws, "good") == table.take([0, 2])
    assert read(ws, "bad").select(table.column_names) == table.take([1])


def test_a_rule_may_read_a_duration(ws):
    table = pa.table({"id": [1, 2], "wait": pa.array([5, None], pa.duration("s"))})
    write_arrow(table, ws.folder / "data.arrow")
    suite = {"table": [{"satisfies": "wait IS NOT NULL"}]}
    assert ws.check("data.arrow", suite, *SPLIT, "--records", "records").code == 5
    assert read(ws, "bad")["id"].to_pylist() == [2]


def test_every_public_parquet_file_comes_back_whole(ws, cases):
    compared = 0
    for path in sorted((cases / "data/parquet").glob("*.parquet")):
        run = ws.check(path, {"table": ["size"]}, "--clean", "good", "--overwrite")
        if run.code == 2:
            assert ws.run("profile", path).code == 2, run.err
            continue
        theirs = pq.read_table(path, coerce_int96_timestamp_unit="us")
        ours = read(ws, "good")
        assert (ours.column_names, ours.num_rows) == (theirs.column_names, theirs.num_rows)
        for name in theirs.column_names:
            column = (
                ours[name].cast(theirs[name].type)
                if theirs[name].null_count < len(theirs)
                else None
            )
            if (
                column is not None
                and not pa.types.is_floating(column.type)
                and "int96" not in path.name
            ):
                assert column == theirs[name], (path, name)
        compared += 1
    assert compared > 5


def test_files_that_differ_are_written_in_the_types_that_hold_both(ws):
    ws.parquet({"n": pa.array([1], pa.uint8())}, "lake/day=1/a.parquet")
    ws.parquet({"n": [-1], "t": pa.array([5], pa.timestamp("ns"))}, "lake/day=2/a.parquet")
    ws.check("lake", {"table": ["size"]}, "--clean", "good")
    good = read(ws, "good")
    assert good.select(["n", "day"]).to_pydict() == {"n": [1, -1], "day": [1, 2]}
    assert good["t"].cast("int64").to_pylist() == [None, 5]


def test_a_malformed_csv_line_keeps_its_text(ws):
    ws.write("a.csv", 'id,note\r\n1,"two\nlines"\r\n\r\n2,b,extra\r\n3\r\n4,"open\r\n5,e\r\n')
    run = ws.check("a.csv", {"table": ["size"]}, *SPLIT, "--records", "all")
    assert run.results[-1]["failing_rows"] == 3
    assert [
        (r["_row"], r["_line"], r["_raw"], r["_issues"][0]["message"]) for r in rows_in(ws, "bad")
    ] == [
        (2, 5, "2,b,extra", "the line has too many cells"),
        (3, 6, "3", "the line has too few cells"),
        (4, 7, '4,"open', "the line has an unclosed quote"),
    ]
    assert [row["id"] for row in rows_in(ws, "good")] == [1, 5]
    corrupt = rows_in(ws, "all")[1]
    assert (corrupt["features"], corrupt["data"], corrupt["source"]) == (65, None, "2,b,extra")
    assert corrupt["issues"][0]["details"] == "line 5 of a.csv"


def test_a_line_that_is_not_json_is_kept_whatever_the_filter(ws):
    ws.write("a.jsonl", '{"n": 1, "e": {}, "l": []}\n{"n": \n{"n": 2}\n[1]\n')
    ws.check("a.jsonl", {"table": ["size"]}, "--where", "n = 1", "--records", "all", *SPLIT)
    records = [(r["features"], r["source"]) for r in rows_in(ws, "all")]
    assert records == [(0, None), (65, '{"n":'), (65, "[1]")]
    assert (len(rows_in(ws, "good")), len(rows_in(ws, "bad"))) == (1, 2)


def test_a_long_text_file_has_true_row_numbers_and_loses_no_late_cell(ws):
    count = 400_000
    lines = (
        f"{n},{n % 1000},{'late' if n == count else 7},{'x' * 40}\n" for n in range(1, count + 1)
    )
    ws.write("a.csv", "id,qty,other,pad\n" + "".join(lines))
    ws.check("a.csv", {"columns": {"qty": [{"between": [1, None]}]}}, *SPLIT)
    bad = read(ws, "bad").to_pydict()
    assert bad["_row"] == bad["id"] == list(range(1000, count + 1, 1000))
    assert (bad["_line"][-1], bad["other"][-2:]) == (count + 1, ["7", "late"])
    assert read(ws, "good")["id"].to_pylist() == [n for n in range(1, count) if n % 1000]


def test_a_type_that_was_set_holds_for_the_clean_rows(ws):
    ws.write("a.csv", "a,b\n1,1\nx,2\n3,y\n")
    suite = {"read": {"types": {"a": "int", "b": "int"}}, "columns": {"a": [{"type": "integer"}]}}
    run = ws.check("a.csv", suite, *SPLIT)
    assert rows_in(ws, "good") == [{"a": 1, "b": "1"}, {"a": 3, "b": "y"}]
    assert [own(row) for row in rows_in(ws, "bad")] == [{"a": "x", "b": 2}]
    assert "in good, column 'b' is text, to keep 1 cell" in " ".join(run.report["notes"])


def test_records_have_every_row_with_its_warnings(ws):
    source = ws.parquet({"qty": [1, 7, -1, 12]})
    rules = [{"between": [0, 9]}, {"between": [None, 5], "severity": "warning", "name": "small"}]
    ws.check(source, {"columns": {"qty": rules}}, "--records", "all")
    records = rows_in(ws, "all")
    assert list(records[0]) == ["features", "data", "source", "flight", "issues"]
    assert [(r["features"], r["data"]["qty"], r["source"]) for r in records] == [
        (0, 1, None),
        (2, 7, None),
        (1, -1, {"qty": -1}),
        (3, 12, {"qty": 12}),
    ]
    assert records[0]["issues"] is None
    error, warning = records[3]["issues"]
    assert error["message"] == f"E{error['id']:05}: qty is outside 0 to 9"
    assert re.fullmatch(r"W\d{5}: small: qty is above 5", warning["message"])
    assert [(i["category"], i["details"], i["causes"]) for i in (error, warning)] == [
        (1, "qty = 12", None),
        (2, "qty = 12", None),
    ]
    (flight,) = {record["flight"] for record in records}
    assert uuid.UUID(flight).version == 4

    suite = {"columns": {"qty": ["not_null", *rules]}}
    ws.check(source, suite, "--records", "again", "--flight", "night")
    assert rows_in(ws, "again")[3] == records[3] | {"flight": "night"}


def test_compound_rules_take_part_row_by_row(ws):
    source = ws.parquet({"id": [1, 2, 2, None], "a": [None, None, 1, 1], "b": [None, 1, None, 1]})
    rules = """Rules = [IsPrimaryKey "id", (IsComplete "a") or (IsComplete "b"),
                        (IsComplete "a") or (RowCount > 0)]"""
    ws.check(source, rules, *SPLIT)
    failed = [[issue["rule"] for issue in row["_issues"]] for row in rows_in(ws, "bad")]
    assert failed == [["any_of"], ["all_of"], ["all_of"], ["all_of"]]


def test_a_broken_rule_is_named_and_spoils_no_output(ws):
    run = ws.check(
        ws.parquet({"n": [1, None]}), {"columns": {"n": ["not_null"], "m": ["unique"]}}, *SPLIT
    )
    assert (run.code, len(rows_in(ws, "bad")), len(rows_in(ws, "good"))) == (1, 1, 1)
    assert "without the rules that could not be evaluated: m is unique" in run.report["notes"][0]


def test_an_empty_output_still_has_its_schema(ws):
    assert ws.check(ws.parquet({"n": [1]}), {"columns": {"n": ["not_null"]}}, *SPLIT).code == 0
    bad = read(ws, "bad")
    assert (bad.num_rows, bad.column_names) == (0, ["n", "_issues", "_file", "_row"])
    ws.write("none.csv", "")
    assert (
        ws.check(
            "none.csv", {"columns": {"n": ["not_null"]}}, *SPLIT, "--records", "all", "--overwrite"
        ).code
        == 0
    )


def test_quarantined_rows_can_be_checked_again(ws):
    ws.check(ws.parquet({"n": [1, None]}), {"columns": {"n": ["not_null"]}}, "--quarantine", "old")
    run = ws.check("old", {"table": [{"satisfies": "n > 0"}]}, "--quarantine", "bad")
    (row,) = rows_in(ws, "bad")
    assert (row["_issues"][0]["rule"], row["_issues_1"][0]["rule"]) == ("satisfies", "not_null")
    assert "the source's column '_issues' is written as '_issues_1'" in run.report["notes"]


def test_an_incremental_check_writes_the_rows_of_every_file(ws):
    ws.parquet({"n": [1, 2]}, "data/a.parquet")
    flags = ("--incremental", "--store", "runs.db", *SPLIT, "--overwrite")
    ws.check("data", {"columns": {"n": ["unique"]}}, *flags)
    ws.parquet({"n": [2, 3]}, "data/b.parquet")
    ws.check("data", {"columns": {"n": ["unique"]}}, *flags)
    assert [read(ws, name)["n"].to_pylist() for name in ("bad", "good")] == [[2, 2], [1, 3]]


@pytest.mark.parametrize(
    ("rule", "flags"),
    [
        ({"unique": ["q"]}, []),
        ({"satisfies": "coalesce(q, 0) >= 0"}, []),
        ({"not_null": True, "column": "id", "where": "q > 0"}, []),
        ({"not_null": True, "column": "id"}, ["--where", "q > 0"]),
    ],
)
def test_a_cell_that_fails_a_rule_by_not_parsing_is_not_clean(ws, rule, flags):
    ws.write("a.csv", "id,q\n1,5\n2,abc\n3,7\n")
    suite = {"read": {"types": {"q": "int"}}, "table": [rule]}
    assert ws.check("a.csv", suite, *SPLIT, "--records", "all", *flags).code == 5
    assert rows_in(ws, "good") == [{"id": 1, "q": 5}, {"id": 3, "q": 7}]
    ((issue,),) = read(ws, "bad")["_issues"].to_pylist()
    assert (issue["message"], issue["details"]) == ("q cannot be read as int", "q = abc")
    assert read(ws, "all")["features"].to_pylist() == [0, 33, 0]


def test_required_fields_keep_their_types(ws):
    fields = [pa.field("t", pa.timestamp("ns"), False), pa.field("u", pa.uint8(), False)]
    ws.parquet({"n": [1, None], "s": pa.array([{"t": 1001, "u": 2}] * 2, pa.struct(fields))})
    ws.check("data.parquet", {"columns": {"n": ["not_null"]}}, *SPLIT, "--records", "all")
    (written,) = read(ws, "good")["s"].chunks
    assert [field.type for field in written.type] == [field.type for field in fields]
    assert written.field("t").cast("int64").to_pylist() == [1001]
    assert read(ws, "all")["source"].null_count == 1
