"""`fireline.SparkDQAgent` before `fireline serve`, on rows in memory."""

from urllib.parse import quote

import pyarrow as pa
import pytest
from serving import COUNTING, TOKEN, Served, expectation, suite_of

from fireline.agent import DQEngineAPIError, SparkDQAgent

ROWS = pa.table({"id": [1, 2, 2, None]})
DAILY = suite_of(
    expectation("column_values_to_not_be_null", column="id", mostly=0.7),
    expectation("column_values_to_be_unique", column="id"),
)


@pytest.fixture
def served(ws, monkeypatch):
    monkeypatch.setenv("FIRELINE_SPOOL", str(ws.folder / "spool"))
    with Served(ws.folder, token=TOKEN) as served:
        yield served


def agent_of(served, names=("lake", "sales", "orders"), **more):
    url = served.url.replace("//", f"//agent:{quote(TOKEN)}@") + "/api/v1/spark/"
    return SparkDQAgent(*names, url, "managed", **more)


def test_it_checks_the_rows_that_it_is_given_and_saves_each_suite(served):
    served.register(DAILY, scan_limit=2)
    served.register(COUNTING, name="count", scan_limit=2)
    agent = agent_of(served)
    assert "LIMIT 2" in agent.fetch_table_config()["quality_query"]
    statistics = agent.execute_data_quality(ROWS)
    assert statistics["orders_1"] == {
        "evaluated_expectations": 2,
        "successful_expectations": 1,
        "unsuccessful_expectations": 1,
        "success_percent": 50.0,
    }
    assert (agent.row_limit, agent.table_id) == (2, 1)
    assert sorted((run["suite"], run["status"], run["rows"]) for run in served.runs()) == [
        *[("count", "pass", 4), ("daily", "fail", 4)]
    ]


def test_a_suites_tables_are_run_from_their_configs(served):
    served.register(DAILY)
    served.register(DAILY, "/api/v1/tables/lake.sales.returns")
    unnamed = ("", "", "")
    for config in agent_of(served, unnamed, test_suite_id=1).fetch_suite_table_configs():
        agent_of(served, unnamed, config=config, is_suite_run=True).execute_data_quality(ROWS)
    assert [(run["dataset"], run["tags"]["execution"]) for run in served.runs()] == [
        *[("lake.sales.orders", "SCHEDULED"), ("lake.sales.returns", "SCHEDULED")]
    ]


def test_failures_raise_what_the_original_does(served, ws):
    with pytest.raises(DQEngineAPIError) as refused:
        agent_of(served).fetch_table_config()
    assert refused.value.status_code == 404
    with pytest.raises(ValueError, match="no active suites"):
        agent_of(served, config={"suites": []}).execute_data_quality(ROWS)
    served.register(DAILY)
    config = agent_of(served).fetch_table_config()
    stranger = SparkDQAgent("", "", "", served.url + "/api/v1/spark", "managed", config=config)
    with pytest.raises(RuntimeError, match="1/1 suite.*orders_1: not saved: HTTP 401"):
        stranger.execute_data_quality(ROWS)
    agent_of(served).execute_data_quality(ROWS)
    assert len(served.runs()) == 2  # The first waited in the spool.
