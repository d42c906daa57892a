"""Tables and checks that the tests of Parquet and of Arrow IPC share."""

import math
import re
from datetime import UTC, date, datetime
from decimal import Decimal

import pyarrow as pa
import pyarrow.compute as pc

ROWS = 10_000  # More than two of the engine's batches.

# For each column: its type, its value in row `id`, and that value as Spark SQL.
FORMULAS = {
    "small": (pa.int32(), lambda i: i % 7 - 3, "id % 7 - 3"),
    "big": (pa.int64(), lambda i: (i - 5000) * 10**13, "(id - 5000) * 10000000000000"),
    "single": (pa.float32(), lambda i: i / 4, "id / 4"),
    "twice": (pa.float64(), lambda i: i / -8, "id / -8"),
    "flag": (pa.bool_(), lambda i: i % 3 == 0, "(id % 3 = 0)"),
    "price": (pa.decimal128(12, 2), lambda i: Decimal(i - 5000) / 100, "(id - 5000) * 0.01"),
    "label": (pa.string(), lambda i: f"é{i % 5}", "concat('é', id % 5)"),
    "text": (pa.string(), lambda i: f"row number {i}", "concat('row number ', id)"),
    "code": (pa.binary(7), lambda i: b"%d" % (10**6 + i), "cast(string(1000000 + id) AS binary)"),
}

# Which rows are null, in Python and in SQL.
NULLS = {
    "none": (lambda i: False, "false"),
    "rare": (lambda i: i % 1021 == 0, "id % 1021 = 0"),
    "frequent": (lambda i: i * i % 7 < 2, "id * id % 7 < 2"),
    "long runs": (lambda i: i % 6000 < 4500, "id % 6000 < 4500"),
    "all": (lambda i: True, "true"),
}


def formula_table(nulls="frequent", rows=ROWS):
    """A table in which every cell follows from its row's `id`, so that a misplaced one shows."""
    is_null, _ = NULLS[nulls]
    columns = {
        name: pa.array([None if is_null(i) else value(i) for i in range(rows)], type)
        for name, (type, value, _) in FORMULAS.items()
    }
    return pa.table({"id": pa.array(range(rows), pa.int64())} | columns)


def assert_formulas_hold(ws, source, nulls="frequent", rows=ROWS):
    _, is_null = NULLS[nulls]
    predicates = {
        name: f"CASE WHEN {is_null} THEN {name} IS NULL ELSE {name} = {sql} END"
        for name, (_, _, sql) in FORMULAS.items()
    }
    assert shares(ws, source, predicates.values()) == dict.fromkeys(predicates.values(), 1)
    run = ws.check(source, {"table": ["size", {"sum": {"column": "id"}}]})
    assert run.values == [rows, rows * (rows - 1) // 2]


def shares(ws, source, predicates):
    """The share of rows on which each predicate is true, or the message of its error."""
    run = ws.check(source, {"table": [{"compliance": {"predicate": p}} for p in predicates]})
    return {
        predicate: result.get("value", result.get("message"))
        for predicate, result in zip(predicates, run.results, strict=True)
    }


def assert_true_of_every_row(ws, source, *predicates):
    assert shares(ws, source, predicates) == dict.fromkeys(predicates, 1)


def assert_types(ws, source, types):
    result = ws.check(source, {"table": [{"schema": {"columns": types}}]}).result
    assert result["status"] == "pass", result["message"]


def extremes(column):
    """A column's least and greatest value as pyarrow reads them, with NaN above every number."""
    values = column.drop_null().to_pylist()
    numbers = [value for value in values if value == value]
    return min(numbers, default=math.nan), max(numbers) if numbers == values else math.nan


def as_reported(value, like):
    """Reads a value of the JSON report as the Python type of `like`."""
    if isinstance(like, datetime):
        return datetime.fromisoformat(value).replace(tzinfo=like.tzinfo and UTC)
    if isinstance(like, date):
        return date.fromisoformat(value)
    return type(like)(str(value))


def summary_rules(table):
    """Rules for the rows, nulls and extremes of a table, each with pyarrow's answer."""
    yield "size", table.num_rows
    for name, column in zip(table.column_names, table.columns, strict=True):
        kind = column.type
        present = (len(column) - column.null_count) / len(column)
        if pa.types.is_nested(kind):
            yield {"compliance": {"predicate": f"`{name}` IS NOT NULL"}}, present
            continue
        yield {"completeness": {"column": name}}, present
        if present == 0 or pa.types.is_boolean(kind) or pa.types.is_binary(kind):
            continue
        rules = ("minimum", "maximum")
        if pa.types.is_string(kind):
            rules, column = ("min_length", "max_length"), pc.utf8_length(column)
        elif pa.types.is_floating(kind):
            # A float is reported with its own digits: 1.1, not 1.100000023841858.
            narrow = column.cast(pa.float32()) if kind == pa.float16() else column
            column = narrow.cast(pa.string()).cast(pa.float64())
        for rule, expected in zip(rules, extremes(column), strict=True):
            yield {rule: {"column": name}}, expected


def assert_summary_matches(ws, source, table):
    """The program agrees with pyarrow's `table`, whether it uses the footers or scans."""
    rules, answers = zip(*summary_rules(table), strict=True)
    with_footers = ws.check(source, {"table": rules})
    scanned = ws.check(source, {"table": rules}, "--no-footers")
    # As text, in which -0.0 differs from 0.0.
    assert list(map(repr, with_footers.values)) == list(map(repr, scanned.values))
    for rule, expected, value in zip(rules, answers, scanned.values, strict=True):
        assert value is not None, rule
        reported = as_reported(value, expected)
        assert reported == expected or (value == "NaN" and math.isnan(expected)), rule


def assert_unreadable(run, *fragments):
    assert run.code == 2
    assert re.search(".*".join(map(re.escape, fragments)), run.error), run.error


# For each column: the array, the type that Spark gives it, and what holds of its first row.
# Its second row is null.
RARE_TYPES = {
    name: (pa.array([value, None], type), spark_type, predicate.format(name))
    for name, type, value, spark_type, predicate in [
        ("i8", pa.int8(), -128, "tinyint", "{} = -128"),
        ("i16", pa.int16(), -32768, "smallint", "{} = -32768"),
        ("u8", pa.uint8(), 255, "smallint", "{} = 255"),
        ("u16", pa.uint16(), 65535, "int", "{} = 65535"),
        ("u32", pa.uint32(), 2**32 - 1, "bigint", "{} = 4294967295"),
        ("u64", pa.uint64(), 2**64 - 1, "decimal(20,0)", "{} = 18446744073709551615"),
        ("half", pa.float16(), 1.5, "float", "{} = 1.5"),
        ("d32", pa.decimal32(5, 1), Decimal("-0.5"), "decimal(5,1)", "{} = -0.5"),
        ("d64", pa.decimal64(15, 1), Decimal("-0.5"), "decimal(15,1)", "{} = -0.5"),
        ("d128", pa.decimal128(38, 0), 1 - 10**38, "decimal(38,0)", "{} = -" + "9" * 38),
        ("d256", pa.decimal256(30, 1), Decimal("-0.5"), "decimal(30,1)", "{} = -0.5"),
        ("huge", pa.decimal256(50, 0), 10**45, "string", "{} = '1" + "0" * 45 + "'"),
        ("d", pa.date64(), date(1969, 12, 31), "date", "{} = DATE '1969-12-31'"),
        ("s", pa.timestamp("s"), -1, "timestamp", "{} = TIMESTAMP '1969-12-31 23:59:59'"),
        ("ms", pa.timestamp("ms", "+02:00"), 1, "timestamp", "{} = '1970-01-01 00:00:00.001'"),
        ("ns", pa.timestamp("ns"), 2000, "timestamp", "{} = '1970-01-01 00:00:00.000002'"),
        ("clock", pa.time32("ms"), 34_200_250, "string", "{} = '09:30:00.25'"),
        ("fine", pa.time64("ns"), 1, "string", "{} = '00:00:00.000000001'"),
        ("long", pa.large_string(), "é", "string", "{} = 'é'"),
        ("seen", pa.string_view(), "longer than twelve", "string", "{} = 'longer than twelve'"),
        ("uid", pa.uuid(), b"0123456789abcdef", "binary", "string({}) = '0123456789abcdef'"),
        ("coded", pa.dictionary(pa.int8(), pa.string()), "x", "string", "{} = 'x'"),
        ("pair", pa.list_(pa.int32(), 2), [4, 5], "array<int>", "{}[1] = 5"),
        ("many", pa.large_list(pa.uint8()), [4, 200], "array<smallint>", "{}[1] = 200"),
    ]
}


def rare_table():
    return pa.table({"id": [0, 1]} | {name: array for name, (array, _, _) in RARE_TYPES.items()})


def assert_rare_types_read(ws, source):
    assert_types(ws, source, {name: type for name, (_, type, _) in RARE_TYPES.items()})
    assert_true_of_every_row(
        ws,
        source,
        *(f"if(id = 0, {holds}, {name} IS NULL)" for name, (_, _, holds) in RARE_TYPES.items()),
    )


def nested_table():
    rows = range(ROWS)
    return pa.table(
        {
            "id": rows,
            "tags": [None if i % 5 == 0 else [f"t{i + k}" for k in range(i % 3)] for i in rows],
            "home": [
                None if i % 4 == 0 else {"geo": {"floor": None if i % 3 == 0 else i}} for i in rows
            ],
            "stock": pa.array(
                [None if i % 7 == 0 else [("a", [i, None]), ("b", [])] for i in rows],
                pa.map_(pa.string(), pa.list_(pa.int64())),
            ),
        }
    )


def assert_nested_read(ws, source):
    assert_true_of_every_row(
        ws,
        source,
        "if(id % 5 = 0, tags IS NULL, size(tags) = id % 3)",
        "id % 5 = 0 OR id % 3 < 2 OR tags[1] = concat('t', id + 1)",
        "(home.geo IS NULL) = (id % 4 = 0)",
        "if(id % 4 = 0 OR id % 3 = 0, home.geo.floor IS NULL, home.geo.floor = id)",
        "if(id % 7 = 0, stock IS NULL, stock['a'][0] = id AND stock['a'][1] IS NULL)",
    )
