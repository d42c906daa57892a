"""`profile` and `suggest` on servers, against pyarrow and the local engine."""

import math
import uuid

import pyarrow as pa
import pyarrow.csv
import pytest
from harness import ROOT
from spark_ui import settled_plans
from test_profile import assert_describes, by_name, mixed_table, profile
from test_suggest import rules, suggest

TABLE = mixed_table(7, rows=1000)


@pytest.fixture(scope="module")
def mixed(server):
    return server.load(f"profile_{uuid.uuid4().hex}", TABLE)


def scans_of(server, table):
    if server.name == "trino":
        listed = server.sql("SELECT query FROM system.runtime.queries")
        return sum(table in query and "count(" in query for (query,) in listed)
    return sum(table in plan and "Aggregate" in plan for plan in settled_plans(server))


def test_a_profile_takes_two_queries_and_agrees(ws, server, mixed):
    report = profile(ws, mixed, "--engine", server.url)
    assert scans_of(server, mixed) == 2
    assert report["notes"] == []
    assert_describes(report, TABLE)
    for local, remote in zip(
        profile(ws, ws.parquet(TABLE))["columns"], report["columns"], strict=True
    ):
        assert set(local) == set(remote)
        for field in ("type", "dataType", "histogram", "minimum", "maximum"):
            assert local.get(field) == remote.get(field)


def test_flights_fit_in_two_queries_on_trino(ws, trino):
    options = pyarrow.csv.ConvertOptions(null_values=["NA"], strings_can_be_null=True)
    flights = pyarrow.csv.read_csv(ROOT / "examples/flights.csv", convert_options=options)
    table = trino.load(f"profile_{uuid.uuid4().hex}", flights)
    assert_describes(profile(ws, table, "--engine", trino.url), flights)
    assert scans_of(trino, table) == 2


def test_odd_names_and_cells(ws, server):
    columns = {
        "net.kg": [1.0, math.nan, 3.0, math.inf],
        'odd`"name': ["1", "2.5", None, "1"],
        "m": pa.array([0, 0, None, 10**15], pa.timestamp("us", "UTC")),
    }
    table = server.load("profile_odd", pa.table(columns))
    remote = profile(ws, table, "--engine", server.url, "--where", "m IS NOT NULL")
    assert remote["notes"] == []
    local = profile(ws, ws.parquet(columns), "--where", "m IS NOT NULL")
    for name, column in by_name(remote).items():
        column["stdDev"] = pytest.approx(column.get("stdDev"))
        assert column == {"stdDev": None} | by_name(local)[name]


def test_a_suggested_suite_passes_anywhere(ws, server, mixed):
    path = ws.parquet(TABLE)
    run = ws.check(path, suggest(ws, mixed, "--engine", server.url))
    assert run.code == 0
    assert rules(run) == rules(ws.check(path, suggest(ws, path)))
