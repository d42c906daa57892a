"""`fireline agent` on local files: the config, the rules and the output."""

import json
import random

import pytest
from dq_service import DqService, custom_sql, entry, run_agent, table_config

ORDERS = {"id": [1, 2, 2, None], "city": ["Oslo", "Bern", None, "Oslo"], "total": [5, -1, 7, 9]}
PASSES = entry("column_values_to_not_be_null", column="total")
FAILS = entry("column_values_to_be_unique", column="id")


@pytest.fixture
def service():
    with DqService() as started:
        yield started


@pytest.fixture
def agent(ws, service):
    source = ws.parquet(ORDERS)
    return lambda *flags, **more: run_agent(ws, service, "--source", source, *flags, **more)


def test_prints_the_statistics_of_each_suite(agent, service):
    service.config = table_config([PASSES, FAILS, FAILS], [PASSES], [])
    run = agent()
    keys = ["evaluated_expectations", "successful_expectations", "unsuccessful_expectations"]
    numbers = {
        "orders_1": [3, 1, 2, 33.3333],
        "orders_2": [1, 1, 0, 100],
        "orders_3": [0, 0, 0, 100],
    }
    assert run.report == {
        suite: dict(zip([*keys, "success_percent"], values, strict=True))
        for suite, values in numbers.items()
    }
    assert (run.code, run.err) == (5, "")
    assert [request.method for request in service.requests] == ["GET", "POST", "POST", "POST"]
    assert service.statuses() == ["SUCCESS", "FAILURE", "FAILURE"]


@pytest.mark.parametrize("table", ["orders o", "lake.sales.orders AS o"])
def test_custom_sql_may_give_its_table_an_alias(agent, service, table):
    service.config = table_config([custom_sql("o.id", from_=table, where="o.total < 6")])
    agent()
    assert service.observed() == [2]


def test_a_table_for_people_names_what_failed(agent, service):
    service.config = table_config([PASSES, FAILS], [PASSES])
    lines = [line.split() for line in agent("--format", "table").out.splitlines()]
    assert ["FAIL", "orders_1", "1", "2", "50%", "saved"] in lines
    assert ["PASS", "orders_2", "1", "1", "100%", "saved"] in lines
    assert any("id" in line and line[0] == "FAIL" for line in lines)


def test_asks_by_ids(agent, service):
    config = table_config([PASSES], catalog="c", schema="s", table_name="named")
    service.config = {"tables": [config]}
    flags = ["--table-id", 4, "--suite-id", 1, "--config-param", "assertion_ids=1,2"]
    run = agent(*flags, "--execution-type", "scheduled", table=())
    assert (run.code, list(run.report)) == (0, ["named_1"])
    assert service.requests[0].path.endswith("?table_id=4&test_suite_id=1&assertion_ids=1%2C2")
    saved = service.saves[0].json
    assert (saved["table_id"], saved["execution_type"]) == (4, "SCHEDULED")


def test_without_a_table_id_nothing_is_saved(agent, service):
    service.config = table_config([PASSES], table_id=None)
    run = agent()
    assert (run.code, service.saves) == (0, [])
    assert "no table_id" in run.err


def test_a_bad_entry_or_suite_spoils_no_other(agent, service):
    bad = [
        entry("column_values_to_be_kind", column="id"),
        entry("column_values_to_be_between", column="id"),
        {"assertion_mapping_id": 1},
        "text",
        custom_sql(where="nope > 1"),
        custom_sql(""),
        custom_sql(from_="lake.sales.other"),
    ]
    dropped = entry("column_values_to_not_be_null", column="nope")
    service.config = table_config([*bad, dropped, PASSES], "no list", [PASSES])
    service.config["suites"].append({"expectations": []})
    run = agent()
    assert service.statuses(1) == ["SKIPPED"] * len(bad) + ["FAILURE", "SUCCESS"]
    assert service.statuses(3) == ["SUCCESS"]
    assert (run.code, list(run.report)) == (2, ["orders_1", "orders_3"])
    assert [line["error"] for line in map(json.loads, run.err.splitlines()) if "error" in line] == [
        "orders_2: the suite's expectations are not a list",
        "orders_#4: the suite has no suite_id",
    ]


def test_a_rule_that_cannot_be_evaluated_outranks_a_failure(agent, service):
    service.config = table_config([FAILS, entry("column_values_to_be_unique", column="nope")])
    run = agent()
    assert run.code == 1
    assert "nope" in run.err


def test_custom_sql_counts_the_rows_that_it_selects(agent, service):
    service.config = table_config(
        [
            custom_sql(from_='"LAKE".sales.orders', where='"total" < 0 -- refunds'),
            custom_sql(where="orders.city = 'C:\\' OR current_date < DATE '2001-01-01'"),
            custom_sql("city", where="city IS NOT NULL", group_by="city", having="count(*) > 1"),
            custom_sql("count(*)", where="false"),
        ]
    )
    assert agent().code == 5
    assert service.observed() == [1, 0, 1, 1]
    assert service.statuses() == ["FAILURE", "SUCCESS", "FAILURE", "FAILURE"]


def test_the_guard_refuses_one_entry_alone(agent, service):
    condition = {"row_condition": "reflect('a', 'b') = 1", "condition_parser": "spark"}
    calls_java = entry("column_values_to_be_unique", column="id", **condition)
    service.config = table_config([custom_sql(where="true; DROP TABLE orders"), calls_java, PASSES])
    assert agent().code == 3
    assert service.statuses() == ["SKIPPED", "SKIPPED", "SUCCESS"]


@pytest.mark.parametrize("kind", ["parquet", "csv"])
def test_scan_limit_keeps_the_first_rows(ws, service, kind):
    numbers = random.Random(3).choices(range(10**6), k=20_000)
    for part, own in enumerate([numbers[:9000], numbers[9000:]]):
        if kind == "csv":
            ws.write(f"t/{part}.csv", "\n".join(map(str, ["n", *own])))
        else:
            ws.parquet({"n": own}, f"t/{part}.parquet", row_group_size=5000)
    rules = [
        entry("table_row_count_to_be_between", min_value=0),
        entry("column_sum_to_be_between", column="n", min_value=0),
        custom_sql(where="n % 2 = 0"),
    ]
    for limit in [1, 4097, 9000, "9001", 10**9, 0]:
        service.config = table_config(rules, scan_limit=limit)
        run_agent(ws, service, "--source", "t")
        kept = numbers[: int(limit) or None]
        assert service.observed() == [len(kept), sum(kept), sum(n % 2 == 0 for n in kept)]


@pytest.mark.parametrize(
    ("reply", "message"),
    [
        ((404, '{"detail": "no such table"}'), "HTTP 404: no such table"),
        ((200, "<html>"), "line 1 is not JSON"),
        ((200, "[" * 100_000), "nested more than"),
        ((200, "{}"), "no 'data'"),
        ((200, '{"data": {"tables": []}}'), "lists no table"),
        ((200, '{"data": {"suites": []}}'), "no active suite"),
        ((200, json.dumps({"data": table_config([], scan_limit=-1)})), "scan_limit is '-1'"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_config_that_is_of_no_use(agent, service, reply, message):
    service.on_config = lambda _: reply
    run = agent()
    assert (run.code, len(service.requests)) == (2, 1)
    assert message in json.loads(run.err)["error"]


def test_a_narrowed_request_is_named_as_a_cause_of_no_suite(agent, service):
    service.on_config = lambda _: (200, '{"data": {"suites": []}}')
    assert "that fits the request" in json.loads(agent("--suite-id", 9).err)["error"]


@pytest.mark.parametrize(
    ("flags", "table", "message"),
    [
        ([], ("a", "b", "c"), "say where the data is"),
        (["--source", "x"], ("a",), "go together"),
        (["--source", "x"], (), "--suite-id"),
        (["--engine", "local"], ("a", "b", "c"), "needs --source"),
        (["--engine", "sc://127.0.0.1"] * 2, ("a", "b", "c"), "one Spark and one Trino"),
    ],
)
def test_bad_usage_asks_nothing_of_the_service(ws, service, flags, table, message):
    run = run_agent(ws, service, *flags, table=table)
    assert (run.code, service.requests) == (2, [])
    assert message in run.error
