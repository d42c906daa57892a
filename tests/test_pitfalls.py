"""Mistakes that data-quality tools have made, each on a tiny input."""

import math
from datetime import UTC, datetime
from decimal import Decimal

import pyarrow as pa
import pytest


@pytest.mark.parametrize("name", ["net.kg", "unit price", 'odd`"name', "null", "a*"])
def test_column_names_are_not_syntax(ws, name):
    source = ws.parquet({name: [4, None, -2, 6], "net": [{"kg": 1}] * 4})
    rules = ["completeness", "minimum", "unique", {"between": [0, None]}]
    run = ws.check(source, {"columns": {name: rules}})
    assert run.values == [0.75, -2, 1, 2 / 3]
    assert {result["column"] for result in run.results} == {name}


def test_allowed_values_are_not_pasted_into_sql(ws):
    shops = ["Luigi's", "'x'", "a\\b", "Luigis"]
    run = ws.check(ws.parquet({"shop": shops}), {"columns": {"shop": [{"in": shops[:3]}]}})
    assert (run.result["value"], run.result["examples"]) == (0.75, ["Luigis"])


@pytest.mark.parametrize(
    ("broken", "cause"),
    [
        ({"mean": {"column": "address", "above": 0}}, "'address' is of type struct<city:string>"),
        ({"satisfies": "id >"}, "syntax error"),
        ({"satisfies": "cast(id as string) rlike '('"}, "regular expression"),
        ({"satisfies": "no_such_function(id)"}, "no_such_function"),
        ({"uniqueness": ["id"], "where": "nope > 1"}, "there is no column 'nope'"),
        ({"custom_sql": "SELECT nope FROM primary"}, "nope"),
        ({"references": {"source": "absent.csv", "columns": ["id"]}}, "absent.csv"),
    ],
)
def test_one_broken_rule_spoils_no_other(ws, broken, cause):
    source = ws.parquet({"id": [1, 2], "address": [{"city": "Oslo"}, None]})
    rules = [{"completeness": {"column": "id", "equals": 1}}, broken, {"unique": ["id"]}]
    run = ws.check(source, {"table": rules})
    assert (run.code, run.report["status"]) == (1, "error")
    assert run.statuses == ["pass", "error", "pass"]
    assert cause in run.results[1]["message"]


@pytest.mark.parametrize("kind", [pa.float64(), pa.float32()])
def test_nan_is_outside_every_bound(ws, kind):
    source = ws.parquet({"temp": pa.array([2.5, math.nan, -1.0], kind)})
    rules = [{"between": [0, None]}, {"between": [None, 10]}, {"maximum": {"min": 0}}]
    run = ws.check(source, {"columns": {"temp": rules}})
    assert [result["examples"] for result in run.results[:2]] == [["NaN", -1.0], ["NaN"]]
    assert (run.values[2], run.statuses[2]) == ("NaN", "fail")


def test_large_integers_stay_whole(ws):
    source = ws.parquet({"balance": [-40_000_000_000, 7, 90_000_000_000], "big": [2**63 - 1] * 3})
    big = ["sum", "maximum", {"between": [None, 2**63 - 2]}]
    run = ws.check(source, {"columns": {"balance": [{"between": [0, None]}], "big": big}})
    assert run.results[0]["examples"] == [-40_000_000_000]
    assert run.values == [2 / 3, 3 * (2**63 - 1), 2**63 - 1, 0]


def test_decimals_stay_exact(ws):
    fees = pa.array([Decimal("0.10"), Decimal("0.20"), Decimal("0.30"), None], pa.decimal128(10, 2))
    rules = [{"sum": {"equals": 0.6}}, {"mean": {"equals": 0.2}}, {"in": [0.1, 0.2, 0.3]}]
    run = ws.check(ws.parquet({"fee": fees}), {"columns": {"fee": rules}})
    assert (run.code, run.values) == (0, [0.6, 0.2, 1])
    assert '"value": 0.60' in run.out


@pytest.mark.parametrize("zone", ["UTC", "Asia/Tokyo", "America/Los_Angeles"])
def test_time_zones_are_kept(ws, zone):
    newest = pa.array([datetime(2031, 6, 10, 11, 30, tzinfo=UTC)], pa.timestamp("ms", zone))
    rules = [{"freshness": {"max": "30m"}}, {"freshness": {"max": "29m"}}]
    for source in (
        ws.parquet({"at": newest}),
        ws.write("t.csv", "at\n2031-06-10T13:30:00+02:00\n"),
    ):
        now = ("--now", "2031-06-10T14:00:00+02:00")
        run = ws.check(source, {"columns": {"at": rules}}, *now, env={"TZ": zone})
        assert (run.values, run.statuses) == ([1800, 1800], ["pass", "fail"])


@pytest.mark.parametrize("quantities", [[], [1, 2]])
def test_no_rows_is_no_fault(ws, quantities):
    parquet = ws.parquet({"qty": pa.array(quantities, pa.int32())})
    csv = ws.write("t.csv", "".join(f"{cell}\n" for cell in ["qty", *quantities]))
    rules = [{"size": {"equals": 0}, "where": "qty > 5"}, {"mean": "qty", "where": "qty > 5"}]
    for source in (parquet, csv):
        run = ws.check(source, {"table": rules})
        assert (run.report["status"], run.values) == ("pass", [0, None])
        assert "has no value" in run.results[1]["message"]


def test_a_rule_applies_only_where_its_filter_is_true(ws):
    source = ws.parquet({"zone": ["EU", "EU", "US", None], "vat_id": ["A1", None, None, None]})
    run = ws.check(source, {"columns": {"vat_id": [{"not_null": True, "where": "zone = 'EU'"}]}})
    assert (run.result["value"], run.result["failing_rows"]) == (0.5, 1)


@pytest.mark.parametrize(("extra", "uniqueness"), [([], 1.0), ([("Oak", None)], 0.5)])
def test_null_parts_of_a_key(ws, extra, uniqueness):
    rows = [("Elm", 1), ("Elm", None), ("Oak", None), (None, None), (None, None), *extra]
    source = ws.parquet({"street": [r[0] for r in rows], "flat": [r[1] for r in rows]})
    run = ws.check(
        source, {"table": [{key: ["street", "flat"]} for key in ("uniqueness", "unique")]}
    )
    assert run.values == [uniqueness, uniqueness]
    assert run.results[1]["examples"] == [{"street": s, "flat": f} for s, f in extra]


@pytest.mark.parametrize("pattern", [r"^K\d{3}$", "^K[0-9]{3}$"])
def test_a_regex_keeps_its_meaning(ws, pattern):
    source = ws.parquet({"sku": ["K204", "Kddd", "K20", "K٢٠٤"]})
    run = ws.check(source, {"columns": {"sku": [{"matches": pattern}]}})
    assert run.result["examples"] == ["Kddd", "K20", "K٢٠٤"]


def test_an_empty_match_is_a_match(ws):
    rules = [{"matches": "^[a-z]*$"}, {"pattern_match": "^[a-z]*$"}]
    run = ws.check(ws.parquet({"suffix": ["abc", "", "A1"]}), {"columns": {"suffix": rules}})
    assert (run.values, run.results[0]["examples"]) == ([2 / 3, 2 / 3], ["A1"])
