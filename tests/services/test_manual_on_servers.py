"""The README's commands for a cluster."""

import pyarrow.csv
from harness import ROOT
from manual import follow


def test_the_readmes_suite_runs_on_both_servers(ws, spark, trino):
    flights = pyarrow.csv.read_csv(ROOT / "examples/flights.csv").select(
        ["origin", "dep_time", "arr_delay"]
    )
    for server in (spark, trino):
        server.load("flights", flights)
    ran = follow(ws, "README.md", {"sc": spark.url, "trino": trino.url})
    assert sum("--engine" in command for command in ran) == 2
