"""`profile`, against pyarrow and numpy."""

import datetime as dt
import math
import random
from collections import Counter
from decimal import Decimal

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv
import pyarrow.parquet as pq
import pytest


def mixed_table(seed, rows=3000):
    rng = random.Random(seed)

    def column(make, kind=None):
        return pa.array([None if rng.random() < 0.1 else make() for _ in range(rows)], kind)

    return pa.table(
        {
            "id": range(rows),
            "big": column(lambda: rng.randrange(-(2**62), 2**62)),
            "stars": column(lambda: rng.randint(1, 5), pa.int32()),
            "weight": column(lambda: rng.lognormvariate(0, 2)),
            "rate": column(lambda: rng.choice([0.5, 1.25, -2.0]), pa.float32()),
            "fee": column(lambda: Decimal(rng.randrange(10**6)) / 100, pa.decimal128(10, 2)),
            "shop": column(lambda: rng.choice(["Luigi's", "a\\b", "über", ""])),
            "tier": column(lambda: rng.choice(["gold", "tin"])),
            "note": column(lambda: "é" * rng.randint(1, 9) + str(rng.random())),
            "gift": column(lambda: rng.random() < 0.3),
            "day": column(lambda: dt.date(2031, 1, rng.randint(1, 31))),
            "tags": column(lambda: [1, 2]),
        }
    )


def profile(ws, source, *flags, format="json"):
    run = ws.run("profile", source, "--format", format, *flags)
    assert (run.code, run.err) == (0, "")
    return run.report


def by_name(report):
    return {column["column"]: column for column in report["columns"]}


def label(value):
    if isinstance(value, bool):
        return str(value).lower()
    return "NullValue" if value is None else str(value)


def assert_numbers(got, values):
    numbers = np.sort(np.array([float(value) for value in values]))
    assert (got["minimum"], got["maximum"]) == pytest.approx(
        (numbers[0], numbers[-1]), rel=1e-15, abs=0
    )
    assert got["sum"] == pytest.approx(float(sum(values)), rel=1e-9)
    assert got["mean"] == pytest.approx(float(sum(values) / len(values)), rel=1e-9)
    assert got["stdDev"] == pytest.approx(numbers.std(), rel=1e-9)
    assert len(got["approxPercentiles"]) == 99
    for percent, value in enumerate(got["approxPercentiles"], 1):
        low, high = np.quantile(numbers, [percent / 100 - 0.01, min(1, percent / 100 + 0.01)])
        assert low <= value <= high, (got["column"], percent)


def assert_describes(report, table):
    assert (report["rows"], list(by_name(report))) == (len(table), table.column_names)
    for got, column in zip(report["columns"], table.columns, strict=True):
        assert got["nullCount"] == column.null_count
        assert got["completeness"] == pytest.approx(1 - column.null_count / len(table))
        if pa.types.is_nested(column.type):
            continue
        values = column.drop_null().to_pylist()
        assert got["approximateNumDistinctValues"] == pytest.approx(len(set(values)), rel=0.16)
        assert ("histogram" in got) == (got["approximateNumDistinctValues"] <= 120)
        if "histogram" in got and not pa.types.is_timestamp(column.type):
            counts = {label(value): n for value, n in Counter(column.to_pylist()).items()}
            assert {bin["value"]: bin["count"] for bin in got["histogram"]} == counts
            assert all(bin["ratio"] == bin["count"] / len(table) for bin in got["histogram"])
        if pa.types.is_string(column.type):
            lengths = [len(value) for value in values]
            assert (got["minLength"], got["maxLength"]) == (min(lengths), max(lengths))
        elif pa.types.is_date(column.type):
            assert (got["minimum"], got["maximum"]) == (str(min(values)), str(max(values)))
        elif isinstance(values[0], int | float | Decimal) and column.type != pa.bool_():
            assert_numbers(got, values)


@pytest.mark.parametrize("seed", range(3))
def test_every_statistic_agrees_with_pyarrow(ws, seed):
    table = mixed_table(seed)
    path = ws.parquet(table, row_group_size=random.Random(seed).randint(100, 3000))
    report = profile(ws, path)
    assert_describes(report, table)
    assert report["notes"] == []
    assert profile(ws, path, "--threads", 1, "--no-footers") == report


def test_flights(ws, cases):
    path = cases / "data/flights.csv.gz"
    options = pyarrow.csv.ConvertOptions(null_values=["NA"], strings_can_be_null=True)
    table = pyarrow.csv.read_csv(path, convert_options=options)
    assert_describes(
        profile(ws, path, "--where", "month = 3"), table.filter(pc.field("month") == 3)
    )


def test_every_parquet_file_of_the_cases(ws, cases):
    for path in sorted((cases / "data/parquet").iterdir()):
        table = pq.read_table(path)
        report = profile(ws, path)
        assert [c["nullCount"] for c in report["columns"]] == [c.null_count for c in table], path
        assert not any("could not" in note for note in report["notes"]), path
        assert ws.run("profile", path).code == 0, path


def test_strings_are_classed_by_what_they_spell(ws):
    columns = {
        "whole": ["1", "-20", None],
        "real": ["1", "2.5", "4e1"],
        "flag": ["true", "false", None],
        "mixed": ["1", "true", "2"],
        "none": pa.array([None] * 3, pa.string()),
    }
    got = by_name(profile(ws, ws.parquet(columns), format="deequ"))
    classes = ["Integral", "Fractional", "Boolean", "String", "Unknown"]
    assert [column["dataType"] for column in got.values()] == classes
    assert {column["isDataTypeInferred"] for column in got.values()} == {"true"}
    assert (got["whole"]["minimum"], got["real"]["mean"]) == (-20, 14.5)
    assert "mean" not in got["mixed"]


def test_deequs_json_has_deequs_fields_alone(ws):
    report = profile(ws, ws.parquet(mixed_table(0, 50)), format="deequ")
    common = {"column", "dataType", "isDataTypeInferred", "completeness"}
    common |= {"approximateNumDistinctValues"}
    numeric = {"mean", "maximum", "minimum", "sum", "stdDev", "approxPercentiles"}
    got = by_name(report)
    assert list(report) == ["columns"]
    assert set(got["stars"]) == common | numeric | {"histogram"}
    assert set(got["fee"]) == common | numeric
    assert set(got["shop"]) == common | {"histogram"}
    assert (set(got["day"]), got["day"]["dataType"]) == (common, "Unknown")


def test_nan_spoils_the_mean_but_not_the_percentiles(ws):
    (got,) = profile(ws, ws.parquet({"x": [1.0, math.nan, 3.0, -math.inf]}))["columns"]
    assert (got["minimum"], got["maximum"], got["mean"]) == ("-Infinity", "NaN", "NaN")
    assert set(got["approxPercentiles"]) == {1, 3}


def test_odd_names_are_not_syntax(ws):
    names = ["net.kg", "unit price", 'odd`"name']
    got = by_name(profile(ws, ws.parquet(dict.fromkeys(names, [4, None, -2, 6]))))
    assert [(got[name]["completeness"], got[name]["minimum"]) for name in names] == [(0.75, -2)] * 3


def test_no_rows_give_no_statistics(ws):
    path = ws.parquet({"x": pa.array([], pa.int64())})
    (got,) = profile(ws, path)["columns"]
    assert got["completeness"] is None
    assert not {"mean", "minimum", "histogram"} & set(got)
    assert "0 rows, 1 column" in ws.run("profile", path).out


def test_late_cells_revise_the_types_and_faults_are_noted(ws):
    path = ws.write("late.csv", "a,b\n" + "1,2\n" * 400_000 + "1.5,oops\n7\n")
    report = profile(ws, path)
    assert [(c["type"], c.get("maximum")) for c in report["columns"]] == [
        ("double", 7),
        ("string", None),
    ]
    notes = "\n".join(report["notes"])
    assert "1 of 400,001 values in column 'b' cannot be read as bigint" in notes
    assert "not well formed" in notes


def test_the_table(ws):
    columns = {"n": [1, 1, 2, 4], "shop": ["a", "a", "\x1b[2J", None], "ok": [True] * 4}
    assert ws.run("profile", ws.parquet(columns).name).out == (
        "data.parquet: 4 rows, 3 columns\n"
        "\n"
        "  NUMBERS  type    nulls  distinct  min  median  max  mean  std dev  distribution\n"
        "  n        bigint      -         3    1       1    4     2     1.22  ▇▄ ▄\n"
        "\n"
        "  TEXT  type    nulls  distinct  length  distribution  values\n"
        "  shop  string    25%         2     1–4  ▇▄            'a' 67%, '\\x1b[2J' 33%\n"  # noqa: RUF001
        "\n"
        "  OTHERS  type     nulls  distinct  distribution  values\n"
        "  ok      boolean      -         1  ▇             true 100%\n"
    )


@pytest.mark.parametrize("format", ["json", "deequ", None])
@pytest.mark.parametrize("command", ["profile", "suggest"])
def test_no_examples_keeps_cells_out(ws, command, format):
    flags = [ws.parquet({"shop": ["secret"] * 30}), *(["--format", format] if format else [])]
    assert "secret" in ws.run(command, *flags).out
    run = ws.run(command, *flags, "--examples", 0)
    assert run.code == 0
    assert "secret" not in run.out


def test_a_bad_filter_or_source_is_an_error(ws):
    run = ws.run("profile", ws.parquet({"x": [1]}), "--where", "y > 0", "--format", "json")
    assert run.code == 1
    assert run.error.startswith("--where: ")
    assert ws.run("profile", "missing.parquet").code == 2
