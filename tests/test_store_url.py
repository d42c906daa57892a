"""`--store URL` gives what a store file does."""

import json
import math
from datetime import date
from decimal import Decimal

import pytest
from dq_service import DqService
from serving import TOKEN, WITH_TOKEN, Served

SUITE = """
table:
  - size: {anomaly: {absolute_change: {max_rate_increase: 1}}}
columns:
  qty: [not_null, {mean: {max: 2}, by: city}]
  price: [sum, {between: [0, 1], severity: warning, hint: in euros}]
  ratio: [maximum]
  day: [minimum]
  gone: [mean]
"""


@pytest.fixture
def served(tmp_path):
    with Served(tmp_path, token=TOKEN) as started:
        yield started


def test_every_command_answers_as_with_a_file(ws, served):
    days = [1, 2, 2, 3, 3, 3, 3, 3]
    ws.parquet(
        {
            "day": [date(2031, 6, day) for day in days],
            "qty": [1, None, 3, 4, 5, 6, 7, 2**62],
            "city": ["Köln", None] * 4,
            "price": [Decimal("1234567890123456789012.05")] * 8,
            "ratio": [0.1, math.nan, -math.inf] + [1e-300] * 5,
        }
    )
    ws.write("suite.yaml", SUITE)

    def both(*args):
        stores = ["runs.db", served.url + "/"]
        of_file, of_url = (
            ws.run(*args, "--store", store, "--format", "json", env=WITH_TOKEN) for store in stores
        )
        of_url.err = of_url.err.replace("served.db", "runs.db")
        assert of_url == of_file
        return of_url

    source = ["data.parquet", "--suite", "suite.yaml", "--now", "2031-06-09"]
    assert len(both("history", "backfill", *source, "--by", "day").report["runs"]) == 3
    check = ["check", *source, "--tag", "k=v", "--explain"]
    assert both(*check).results[0]["expected"]["high"] == 6
    both("history", "exclude", 3, 4)
    again = both(*check)
    assert again.results[0]["expected"]["high"] == 3
    assert "replaces run 4" in again.report["notes"][-1]
    for verb in [
        "include 3",
        "list --tag k=v",
        "show 4",
        "metric",
        "metric mean --last 2",
        "compare",
    ]:
        assert both("history", *verb.split()).code == 0
    assert "no run 9" in both("history", "exclude", 1, 9).error
    both("history", "prune", "--older-than", "7d", "--now", "2031-06-09T12:00:00")
    assert [run["id"] for run in both("history").report["runs"]] == [3, 4]

    metric = {"entity": "Dataset", "instance": "*", "name": "Size", "value": 5.0}
    size = {"analyzer": {"analyzerName": "Size"}, "metric": metric | {"metricName": "DoubleMetric"}}
    key = {"dataSetDate": 1000, "tags": {}}
    ws.write(
        "deequ.json", json.dumps([{"resultKey": key, "analyzerContext": {"metricMap": [size]}}])
    )
    assert both("history", "import", "deequ.json", "--dataset", "old").code == 0
    assert both("history", "metric", "--dataset", "old").report["metrics"][0]["points"]


def test_a_store_that_cannot_be_used_says_why(ws, served):
    ws.parquet({"qty": [1]})

    def error(store, *flags, token=TOKEN):
        env = {"FIRELINE_SERVER_TOKEN": token}
        run = ws.check("data.parquet", "table: [size]", "--store", store, *flags, env=env)
        assert run.code == 2
        assert TOKEN not in run.err
        return run.error

    assert "401: the token is wrong; set FIRELINE_SERVER_TOKEN" in error(served.url, token="x")
    assert "takes no user, password" in error(served.url.replace("//", f"//{TOKEN}@"))
    for slip in served.url.removeprefix("http://"), served.url.replace("http", "htp"):
        assert "looks like an address" in error(slip)
    assert "answered 404" in error(served.url + "/api")
    assert "a server keeps no states" in error(served.url, "--incremental")
    assert served.runs() == []


def test_a_passing_fault_is_tried_again(ws):
    with DqService() as stand_in:
        replies = [(200, "<html>"), (200, '{"data": []}'), (503,)]
        stand_in.on_save = lambda _: replies.pop()
        listing = ["history", "--store", stand_in.url, "--format", "json"]
        assert ws.run(*listing).report["runs"] == []
        assert "does not answer as a Fireline server does" in ws.run(*listing).error
