"""Every kind of value in every format, read back by Python's own parsers."""

import csv
import io
import json
import random
import struct
import subprocess
from datetime import date, datetime
from decimal import Decimal

import pyarrow as pa
import pytest
from harness import PROGRAM

AWKWARD = ["a,b", 'say "hi"', "tab\there", "two\nlines", "cr\rlf\r\n", "\x00\x1b\\", " 雪🙂 ", ""]
POINT = pa.struct({"at": pa.date32(), "tags": pa.list_(pa.string())})

# A cell, and what JSON should hold for it.
CELLS = {
    "big": (pa.array([2**63 - 1]), 2**63 - 1),
    "flag": (pa.array([True]), True),
    "wide": (pa.array([Decimal("-" + "9" * 28 + ".0000000010")]), "-" + "9" * 28 + ".0000000010"),
    "single": (pa.array([0.1], pa.float32()), 0.1),
    "nan": (pa.array([float("nan")]), "NaN"),
    "low": (pa.array([float("-inf")]), "-Infinity"),
    "bytes": (pa.array([b"\x00\xff,"]), "00FF2C"),
    "day": (pa.array([date(1, 1, 1)]), "0001-01-01"),
    "time": (pa.array([datetime(1969, 12, 31, 23, 59, 59, 250000)]), "1969-12-31 23:59:59.250000"),
    "list": (pa.array([[1.5, None, float("inf")]]), [1.5, None, "Infinity"]),
    "map": (pa.array([[(1, b"\x01")]], pa.map_(pa.int32(), pa.binary())), {"1": "01"}),
    "struct": (
        pa.array([{"at": date(2031, 6, 10), "tags": ['"', "a,\n"]}], POINT),
        {"at": "2031-06-10", "tags": ['"', "a,\n"]},
    ),
}


def printed(ws, format, sql="FROM 'data.parquet'"):
    """As bytes decoded here, since text mode would change line ends."""
    command = [PROGRAM, "query", sql, "--engine", "local", "--format", format]
    return subprocess.check_output(command, cwd=ws.folder).decode()


def strict_json(text):
    return json.loads(text, parse_constant=pytest.fail)


def delimited(text, format):
    delimiter = "," if format == "csv" else "\t"
    return list(csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, strict=True))


@pytest.fixture
def expected(ws):
    ws.parquet({name: array for name, (array, _) in CELLS.items()})
    return {name: value for name, (_, value) in CELLS.items()}


def test_types_in_json(ws, expected):
    assert strict_json(printed(ws, "jsoneachrow")) == expected
    document = {"meta": list(expected), "data": [list(expected.values())], "rows": 1}
    assert printed(ws, "json") == json.dumps(document) + "\n"


@pytest.mark.parametrize("format", ["csv", "tsv", "table"])
def test_types_in_text(ws, expected, format):
    text = printed(ws, format)
    if format == "table":
        names, _, cells = ([cell.strip() for cell in line.split("|")] for line in text.splitlines())
    else:
        names, cells = delimited(text, format)
    assert names == list(expected)
    assert cells == [v if isinstance(v, str) else json.dumps(v) for v in expected.values()]


def test_doubles_are_spelt_as_python_spells_them(ws):
    bits = random.Random(1)
    numbers = [-0.0, 100.0, 1e15, 1e16, 1e-4, 1e-5, 5e-324]
    numbers += [n for n in struct.unpack("500d", bits.randbytes(4000)) if n - n == 0]
    ws.parquet({"x": numbers})
    assert printed(ws, "csv").split()[1:] == [repr(number) for number in numbers]


def test_times_of_day_and_intervals(ws):
    sql = "SELECT TIME '09:30:00.25', INTERVAL '2 days 3.5 seconds', -INTERVAL 30 HOUR"
    assert strict_json(printed(ws, "json", sql))["data"] == [
        ["09:30:00.25", "2 days 00:00:03.5", "-30:00:00"]
    ]


def test_awkward_text_comes_back_unchanged(ws):
    name = 'a "b",\tc'
    ws.parquet({name: AWKWARD, "n": [None] * len(AWKWARD)})
    lines = printed(ws, "jsoneachrow").split("\n")[:-1]
    assert [strict_json(line) for line in lines] == [{name: t, "n": None} for t in AWKWARD]
    for format in ["csv", "tsv"]:
        assert delimited(printed(ws, format), format) == [[name, "n"], *([t, ""] for t in AWKWARD)]


def test_csv_tells_an_empty_string_from_a_null(ws):
    assert printed(ws, "csv", "SELECT '' a, NULL b") == 'a,b\n"",\n'


def test_a_table_keeps_each_row_on_one_aligned_line(ws):
    ws.parquet({"text": ["a\nb\x1b", "雪", None], "n": [1, 22, 3]})
    assert printed(ws, "table").splitlines() == [
        "text     | n ",
        "---------+---",
        r"a\nb\x1b | 1 ",
        "雪       | 22",
        "         | 3 ",
    ]


def test_a_repeated_name_loses_no_column(ws):
    sql = "SELECT 1 a, 2 a, 3 a_1"
    assert strict_json(printed(ws, "jsoneachrow", sql)) == {"a": 1, "a_2": 2, "a_1": 3}
    assert printed(ws, "csv", sql) == "a,a,a_1\n1,2,3\n"


def test_a_result_with_no_rows_keeps_its_header(ws):
    formats = ["jsoneachrow", "json", "csv", "table"]
    assert [printed(ws, format, "SELECT 1 a WHERE false") for format in formats] == [
        "",
        '{"meta": ["a"], "data": [], "rows": 0}\n',
        "a\n",
        "a\n-\n",
    ]
