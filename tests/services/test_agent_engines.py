"""`fireline agent` on Spark and Trino, and beside the real SparkDQAgent."""

import datetime as dt
from decimal import Decimal

import pyarrow as pa
import pytest
from dq_agent import run_real_agent
from dq_service import DqService, custom_sql, entry, run_agent, table_config

DAY = dt.datetime(2020, 1, 1, 1, 2, 3, tzinfo=dt.UTC)
ORDERS = pa.table(
    {
        "id": [1, 2, 2, None, 5, 6],
        "city": ["Oslo", "Bern", None, "Oslo", "Köln", "oslo"],
        "total": [Decimal(text) for text in ["1.50", "-2.00", "7.25", "9.00", "3.00", "4.25"]],
        "placed": [DAY + dt.timedelta(days=n) for n in range(6)],
    }
)
FAST = [
    entry("column_values_to_not_be_null", column="id"),
    entry("column_values_to_be_unique", column="id", catch_exceptions=True),
    entry("column_values_to_be_between", column="total", min_value=0, result_format="COMPLETE"),
    entry("column_values_to_match_regex", column="city", regex="^[A-Z]", mostly=0.8),
    entry("table_row_count_to_be_between", min_value=1, max_value=10),
]
SLOW = [
    entry("column_values_to_be_of_type", column="city", type_="str"),
    entry("column_values_to_be_in_type_list", column="id", type_list=["int32", "float64"]),
    entry("column_mean_to_be_between", column="id", min_value=1),
    entry("column_max_to_be_between", column="placed", min_value="2019-01-01"),
    entry("column_distinct_values_to_be_in_set", column="city", value_set=["Oslo", "Köln"]),
    entry("column_freshness_to_be_within", column="placed", max_age=2, unit="days"),
    entry("column_to_exist", column="id"),
    entry("column_values_to_not_be_null", column="dropped"),
    custom_sql(from_="lake.sales.other"),
]
COUNT = entry("table_row_count_to_be_between", min_value=0)
SUM = entry("column_sum_to_be_between", column="id", min_value=0)
NULLS = entry("column_values_to_not_be_null", column="id")


@pytest.fixture
def service():
    with DqService() as started:
        yield started


@pytest.fixture(scope="module")
def both(spark, trino):
    """Each has the same orders, and a table whose nulls tell which engine read it."""
    for server, nulls in [(spark, 1), (trino, 2)]:
        server.load("agent_orders", ORDERS)
        server.load("agent_marked", pa.table({"id": [10] * (4 - nulls) + [None] * nulls}))
    return ["--engine", spark.url, "--engine", trino.url]


def comparable(request):
    """A request without what differs between two runs of the real agent, or is a message."""
    headers = {name: request.headers[name] for name in ["Accept", "Content-Type"]}
    body = request.json if request.body else {}
    body.get("results", []).sort(key=lambda result: result["assertion_mapping_id"])
    for result in body.get("results", []):
        event = result["run_event"]
        kwargs = event["expectation_config"]["kwargs"]
        if "batch_id" in kwargs:
            kwargs["batch_id"] = len(bytes.fromhex(kwargs["batch_id"]))
        if "age_seconds" in event["result"].get("details", {}):
            event["result"]["details"]["age_seconds"] //= 10**8
        if result["status"] == "SKIPPED":
            event["result"] = {key: type(value) for key, value in event["result"].items()}
        info = event["exception_info"]
        is_nested = "raised_exception" not in info
        (info,) = info.values() if is_nested else [info]
        event["exception_info"] = is_nested, sorted(info), info["raised_exception"]
    return request.method, request.path, headers, body


def recorded(service):
    requests = sorted(map(comparable, service.requests), key=lambda r: r[3].get("test_suite_id", 0))
    service.requests.clear()
    return requests


def test_requests_are_those_of_the_real_agent(ws, service, spark, trino, both):
    service.config = table_config(FAST, SLOW, [], quality_query="SELECT * FROM agent_orders")
    service.config["suites"][1] |= {"table_id": 70, "table_name": "renamed"}
    names = {"catalog": "lake", "schema": "säles & co", "table": "orders"}
    source = ws.parquet(ORDERS)
    arguments = names | {"data_quality_url": service.url, "is_suite_run": True}
    (real,) = run_real_agent({"parquet": source, "agent": arguments})
    theirs = recorded(service)
    assert len(theirs) == 4
    for data in [["--source", source], ["--engine", spark.url], ["--engine", trino.url], both]:
        run = run_agent(ws, service, *data, "--execution-type", "SCHEDULED", table=names.values())
        assert recorded(service) == theirs, data
        assert run.report == real["statistics"]


def test_given_both_trino_takes_the_plain_checks(ws, service, both):
    trino_refuses = entry("column_values_to_match_regex", column="id", regex=r"\G2")
    rules = [NULLS, SUM, trino_refuses, custom_sql(where="id IS NULL")]
    service.config = table_config(rules, quality_query="SELECT * FROM agent_marked")
    run = run_agent(ws, service, *both)
    assert service.observed() == [2, 30, 3, 2]
    assert "1 rule went from Trino to Spark" in run.err
    assert run.code == 5


@pytest.mark.parametrize("only", ["spark", "trino"])
def test_a_table_that_one_engine_lacks_is_checked_on_the_other(request, ws, service, both, only):
    name = request.getfixturevalue(only).load(f"agent_only_{only}", pa.table({"id": [5, None]}))
    service.config = table_config([NULLS, SUM], quality_query=f"SELECT * FROM {name}")
    assert run_agent(ws, service, *both).code == 5
    assert service.observed() == [1, 5]


@pytest.mark.parametrize(
    ("query", "catalog_type"),
    [
        ('SELECT * FROM `agent_orders` WHERE city = "Oslo"; -- Spark\'s', "managed"),
        ('SELECT * FROM "agent_orders" WHERE "city" = \'Oslo\'', "managed"),
        ("SELECT * FROM agent_orders WHERE \"city\" = 'Oslo'", "unmanaged"),
    ],
)
def test_quality_query_is_requoted(ws, service, server, both, query, catalog_type):
    rules = [COUNT, custom_sql(where='"id" IS NULL AND current_timestamp > placed')]
    service.config = table_config(rules, quality_query=query, catalog_type=catalog_type)
    run_agent(ws, service, "--engine", server.url)
    assert service.observed() == [2, 1]


def test_custom_sql_rules_that_share_a_scan_keep_their_own_answers(ws, service, server, both):
    cases = [
        (custom_sql(where="total > 4 -- large"), 3),
        (custom_sql('id, "city"', where="orders.id IS NULL OR city IS NULL"), 2),
        (custom_sql("1", where="id < 0"), 0),
        (custom_sql("dropped", where="true"), None),
        (custom_sql(where="false) OR (true"), None),
        (custom_sql(where="total > 4 LIMIT 2"), 2),
        (custom_sql("DISTINCT id", where="id < 5"), 2),
        (custom_sql("count(*)", where="false"), 1),
    ]
    rules, counts = map(list, zip(*cases, strict=True))
    service.config = table_config(rules, quality_query="SELECT * FROM agent_orders")
    run_agent(ws, service, "--engine", server.url)
    assert [n if isinstance(n, int) else None for n in service.observed()] == counts


def test_custom_sql_reads_the_source_that_the_config_gives_it(ws, service, trino, both):
    table = f'"hive"."{trino.schema}"."agent_orders"'
    rules = [custom_sql(from_=f"hive.{trino.schema}.agent_orders", where="total > 4"), COUNT]
    service.config = table_config(rules, custom_sql=f"{table} WHERE city = 'Oslo'")
    run_agent(ws, service, "--engine", trino.url, table=("hive", trino.schema, "agent_orders"))
    assert service.observed() == [1, 6]


def test_scan_limit_gives_spark_the_same_rows_in_each_query(ws, service, spark):
    query = "SELECT id FROM range(0, 4000, 1, 8)"
    rules = [COUNT, SUM, custom_sql(where="id >= 700")]
    service.config = table_config(rules, quality_query=query, scan_limit=700)
    assert run_agent(ws, service, env={"SPARK_REMOTE": spark.url}).code == 0
    assert service.observed() == [700, sum(range(700)), 0]


def test_scan_limit_takes_the_first_rows_of_a_sorted_query(ws, service, server):
    query = "SELECT id FROM (VALUES 1, 2, 6, 3, 5) AS t(id) ORDER BY id DESC"
    service.config = table_config([SUM], quality_query=query, scan_limit=2)
    run_agent(ws, service, "--engine", server.url)
    assert service.observed() == [11]


def test_suites_share_one_limited_scan(ws, service, trino, both):
    query = "SELECT *, 'one scan' AS mark FROM agent_orders"
    suites = [[COUNT, NULLS, SUM, custom_sql(where=f"total < {n + 10}")] for n in range(10)]
    service.config = table_config(*suites, quality_query=query, scan_limit=4)
    run_agent(ws, service, "--engine", trino.url.replace("test@", f"{trino.schema}@"))
    assert [service.observed(suite)[::3] for suite in range(1, 11)] == [[4, 4]] * 10
    queries = trino.sql(f"SELECT query FROM system.runtime.queries WHERE user = '{trino.schema}'")
    # One for the expectations, and one for custom_sql.
    assert sum("count(" in text.lower() for (text,) in queries) == 2


def test_a_suite_runs_on_each_of_its_tables(ws, service, server, both):
    queries = {
        "orders": "SELECT * FROM agent_orders",
        "absent": "SELECT * FROM agent_absent",
        "writes": "INSERT INTO agent_orders SELECT * FROM agent_orders",
        "marked": "SELECT * FROM agent_marked",
    }
    service.config = {
        "tables": [
            table_config([COUNT], quality_query=query, table_name=name, table_id=name)
            for name, query in queries.items()
        ]
    }
    run = run_agent(ws, service, "--engine", server.url, "--suite-id", 1, table=())
    assert (run.code, list(run.report)) == (3, ["orders_1", "marked_1"])
    assert "absent_1: the table cannot be read" in run.err
    assert "writes_1: quality_query" in run.err
    assert sorted(save.json["table_id"] for save in service.saves) == ["marked", "orders"]
    assert server.sql("SELECT count(*) FROM agent_orders") == [(6,)]


def test_tables_of_one_name_that_share_a_suite_are_listed_apart(ws, service, spark):
    places = [("eu", "orders"), ("us", "orders"), ("us", "returns")]
    rows = {"catalog": "lake", "quality_query": "SELECT 1 AS id"}
    tables = [table_config([COUNT], schema=s, table_name=name, **rows) for s, name in places]
    service.config = {"tables": tables}
    run = run_agent(ws, service, "--engine", spark.url, "--suite-id", 1, table=())
    assert list(run.report) == ["lake.eu.orders_1", "lake.us.orders_1", "returns_1"]
