"""`fireline serve` before the real SparkDQAgent, and the tools of OpenAPI and Prometheus."""

import datetime as dt
from urllib.parse import quote

from dq_agent import run_real_agent
from serving import COUNTING, SAVE, TOKEN, Served, counted, expectation, suite_of
from validate_api import validate_api

IN_OSLO = {"row_condition": 'col("city")=="Oslo"', "condition_parser": "great_expectations"}
DAILY = suite_of(
    expectation("column_values_to_not_be_null", column="id", mostly=0.8),
    expectation("column_values_to_be_unique", column="id"),
    expectation("column_values_to_match_regex", column="city", regex="^[A-Z]"),
    expectation("column_mean_to_be_between", column="id", max_value={"$PARAMETER": "top - 1"}),
    expectation("column_values_to_be_between", column="id", min_value=2, **IN_OSLO),
    expectation("column_max_to_be_between", column="day", min_value="2031-01-01"),
    expectation("column_sum_to_be_between", column="gone", min_value=1),
    evaluation_parameters={"top": 3},
)


def test_the_real_agent_gets_its_config_and_saves_what_history_shows(ws):
    source = ws.parquet(
        {
            "id": [1, 2, 2, None, 5],
            "city": ["Oslo", "Bern", None, "Oslo", "oslo"],
            "day": [dt.date(2031, 6, day) for day in range(1, 6)],
        }
    )
    with Served(ws.folder, token=TOKEN) as served:
        served.register(DAILY)
        served.register(COUNTING, name="count")
        url = served.url.replace("//", f"//agent:{quote(TOKEN)}@") + "/api/v1/spark"
        agent = {"catalog": "lake", "schema": "sales", "table": "orders", "data_quality_url": url}
        (outcome,) = run_real_agent({"parquet": source, "agent": agent})
    passed = {key: each["successful_expectations"] for key, each in outcome["statistics"].items()}
    assert passed == {"orders_1": 2, "orders_2": 1}

    def history(*args):
        return ws.run("history", *args, "--store", "served.db", "--format", "json").report

    runs = {run["suite"]: run for run in history("--dataset", "lake.sales.orders")["runs"]}
    assert {suite: run["status"] for suite, run in runs.items()} == {
        "daily": "error",
        "count": "pass",
    }
    saved = history("show", runs["daily"]["id"])
    assert (saved["rows"], saved["notes"]) == (5, [])
    assert [(result["status"], result.get("value")) for result in saved["results"]] == [
        *[("pass", 0.8), ("fail", 0.5), ("fail", 0.75), ("fail", 2.5), ("fail", 0)],
        *[("pass", "2031-06-05"), ("error", None)],
    ]
    checked = ws.check(source, DAILY).report
    for key in ["id", "name", "status", "value", "failing_rows"]:
        assert [r.get(key) for r in saved["results"]] == [r.get(key) for r in checked["results"]]


def test_the_openapi_document_and_the_metrics_are_valid(tmp_path):
    table = "/api/v1/tables/{table}"
    suite = table + "/suites/{suite}"
    exchanges = []
    with Served(tmp_path) as served:
        results = counted(served.register(COUNTING, dataset='a"\\'), 1)
        for method, target, body in [
            ("POST", "/api/v1/tables", {"catalog": "a", "schema": "b", "table_name": "c"}),
            ("PUT", table, {"scan_limit": 5, "row_filter": "a > 0"}),
            ("PUT", suite, COUNTING),
            ("PATCH", suite, {"active": True}),
            ("POST", SAVE, results),
            ("POST", "/api/v1/store/datasets", {}),
            ("GET", "/api/v1/spark/config?table_id=1", None),
            ("GET", "/api/v1/spark/config?test_suite_id=1", None),
            ("GET", "/api/v1/series?dataset=a%22%5C", None),
            *[("GET", path, None) for path in [table, f"{table}/suites", suite, "/healthz"]],
            *[("GET", f"/api/v1/{p}", None) for p in ["tables", "suites", "datasets", "runs"]],
            ("GET", "/api/v1/runs/{run}", None),
            ("GET", "/api/v1/spark/config", None),
        ]:
            answer = served.send(method, target.format(table=1, suite="daily", run=1), body)
            exchanges.append([method, target.partition("?")[0], body, answer.status, answer.json])
        document, metrics = served.get("/openapi.json"), served.send("GET", "/metrics").text
    assert [each[3] for each in exchanges if each[3] >= 400] == [400]
    assert validate_api(document, exchanges, metrics) == {
        "fireline_http_requests": "counter",
        "fireline_http_request_duration_seconds": "histogram",
        "fireline_last_run_timestamp_seconds": "gauge",
        "fireline_last_run_rules": "gauge",
    }
