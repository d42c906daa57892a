"""The tables and suites of `fireline serve`, and the config that agents get."""

import json
import math
from urllib.parse import parse_qs, urlsplit

import pytest
from dq_service import HANG_UP, DqService
from serving import CONFIG, COUNTING, ORDERS, ORDERS_CONFIG, Served, expectation, suite_of

TABLES = "/api/v1/tables"
NOT_NULL = expectation("column_values_to_not_be_null", column="id")
UNIQUE = expectation("column_values_to_be_unique", column="id")


@pytest.fixture
def served(tmp_path):
    with Served(tmp_path) as started:
        yield started


def ids_of(suite):
    return [entry["assertion_mapping_id"] for entry in suite["expectations"]]


def test_tables_are_added_changed_and_removed(served):
    names = {"catalog": "lake", "schema": "sales", "table_name": "orders"}
    made = served.send("POST", TABLES, names | {"scan_limit": 5})
    assert made.status == 201
    assert made.json == names | {
        **{"table_id": 1, "schema_id": 1, "catalog_id": 1, "scan_limit": 5},
        **{"table_type": "TABLE", "catalog_type": "managed", "dataset": "lake.sales.orders"},
    }
    assert served.get(f"{TABLES}/1") == served.get(f"{TABLES}/Lake.SALES.orders") == made.json
    other = served.send("PUT", f"{TABLES}/lake.hr.staff", {"table_id": 40})
    assert (other.status, other.json["schema_id"], other.json["catalog_id"]) == (201, 2, 1)
    assert served.get(TABLES)["tables"] == [made.json, other.json]

    for method, path, body, reason in [
        ("POST", TABLES, names, "already registered, as table 1"),
        ("PUT", f"{TABLES}/40", names, "already registered, as table 1"),
        ("PUT", ORDERS, {"table_id": 2}, "has the id 1"),
        ("PUT", f"{TABLES}/a.b.c", {"table_id": 40}, "is that of 'lake.hr.staff'"),
    ]:
        assert served.send(method, path, body).refuses(409, reason)

    served.call("PUT", f"{ORDERS}/suites/daily", COUNTING)
    renamed = served.call("PUT", ORDERS, {"table_name": "sold"})
    assert renamed == made.json | {"table_name": "sold", "scan_limit": None}
    assert len(served.get(f"{TABLES}/1/suites")["suites"]) == 1
    assert served.send("DELETE", f"{TABLES}/1").status == 204
    assert served.send("GET", f"{TABLES}/1").refuses(404, "the id 1")
    assert served.get("/api/v1/suites") == {"suites": []}
    assert served.call("POST", TABLES, names)["table_id"] == 41


def test_suites_keep_their_text_and_their_ids_and_outlast_the_server(tmp_path):
    path = f"{ORDERS}/suites/d%C3%A4%2Fily"
    with Served(tmp_path) as served:
        first = served.register(suite_of(NOT_NULL, UNIQUE), name="d%C3%A4%2Fily")
        assert first["suite_name"] == "dä/ily"
        assert served.call("PATCH", path, {"active": False})["active"] is False
        text = json.dumps(suite_of(UNIQUE, *COUNTING["expectations"]), indent=3)
        second = served.send("PUT", path, text)
        assert (second.status, second.json["suite_id"]) == (200, first["suite_id"])
        assert (ids_of(first), ids_of(second.json)) == ([1, 2], [2, 3])
    with Served(tmp_path) as served:
        assert served.send("GET", path).text == text
        assert served.get(ORDERS_CONFIG)["data"]["suites"] == []
        active = served.call("PATCH", path, {"active": True})
        assert served.get(ORDERS_CONFIG)["data"]["suites"] == [active]
        assert served.send("DELETE", path).status == 204
        assert served.send("GET", path).refuses(404, "has no suite 'dä/ily'")


def test_entries_are_handed_out_in_the_agents_words(served):
    between = "expect_column_values_to_be_between"
    parameters = {"min_value": {"$PARAMETER": "low"}, "max_value": {"$PARAMETER": "low * 2 + 1"}}
    condition = {"row_condition": 'col("b c")>1', "condition_parser": "great_expectations"}
    clock = {"column": "t", "max_value": {"$PARAMETER": "now()"}}
    endless = {"column": "a", "min_value": 10**30 + 1, "max_value": math.inf}
    entries = [
        {"type": between, "kwargs": {"column": "a", "batch_id": "x"} | parameters | condition},
        {"type": between, "kwargs": clock},
        {"assertion_info": {between: endless}},
        {"assertion_info": {"custom_sql": {"SELECT": "*", "WHERE": "a < 0"}}},
        {"type": "expect_column_values_to_be_uniqe", "kwargs": {"column": "a"}},
    ]
    suite = served.register({"expectations": entries, "suite_parameters": {"low": 3}})
    condition["condition_parser"] += "__experimental__"
    assert [entry["assertion_info"] for entry in suite["expectations"]] == [
        {between: {"column": "a", "min_value": 3, "max_value": 7} | condition},
        {between: clock},
        {between: endless},
        entries[3]["assertion_info"],
        {"expect_column_values_to_be_uniqe": {"column": "a"}},
    ]
    (note,) = suite["notes"]
    assert note.startswith("expectations[4]: ")
    assert "did you mean 'expect_column_values_to_be_unique'" in note


def test_strict_bounds_that_agents_would_ignore_are_made_inclusive(served):
    kind = "expect_table_row_count_to_be_between"
    strict = {"min_value": 1, "strict_min": True, "max_value": 6.0, "strict_max": True}
    for key, sent in ("type", {"min_value": 2, "max_value": 5}), ("expectation_type", strict):
        (entry,) = served.register([{key: kind, "kwargs": strict}])["expectations"]
        assert entry["assertion_info"] == {kind: sent}


def test_an_index_that_agents_would_ignore_is_noted(served):
    entry = {"type": "expect_column_to_exist", "kwargs": {"column": "a", "column_index": 0}}
    assert "column_index 0" in served.register([entry])["notes"][0]


def test_config_is_found_by_name_by_table_or_by_suite(served):
    served.register(suite_of(NOT_NULL, UNIQUE))
    served.register([NOT_NULL], name="hourly")
    served.register([], name="empty")
    served.register([UNIQUE], table=f"{TABLES}/lake.hr.staff")

    def found(query):
        data = served.get(f"{CONFIG}?{query}")["data"]
        tables = data.get("tables", [data])
        return [(table["table_name"], *map(ids_of, table["suites"])) for table in tables]

    assert found(urlsplit(ORDERS_CONFIG).query + "&other=1") == [("orders", [1, 2], [3])]
    assert found("table_id=1&test_suite_id=2") == [("orders", [3])]
    assert found("table_id=1&assertion_ids=2,4") == [("orders", [2])]
    assert found("table_id=1&assertion_ids=1&assertion_ids=3") == [("orders", [1], [3])]
    assert found("test_suite_id=1") == [("orders", [1, 2]), ("staff", [4])]


def test_config_says_how_to_read_the_rows(served):
    def queries(**settings):
        served.call("PUT", f"{TABLES}/lake.2%60x.a%22b", settings)
        data = served.get(f"{CONFIG}?table_id=1")["data"]
        return data["quality_query"], data["custom_sql"]

    spark, trino = 'lake.`2``x`.`a"b`', '"lake"."2`x"."a""b"'
    assert queries() == (f"SELECT * FROM {spark}", trino)
    assert queries(catalog_type="unmanaged") == (f"SELECT * FROM {trino}", trino)
    assert queries(table_type="VIRTUAL_VIEW") == (f"SELECT * FROM {trino}", trino)
    assert queries(quality_query="SELECT 1") == ("SELECT 1", trino)
    assert queries(row_filter="a > 0 -- why", scan_limit=9) == (
        f"SELECT * FROM {spark} WHERE a > 0 -- why\n LIMIT 9",
        f"(SELECT * FROM {trino} WHERE a > 0 -- why\n LIMIT 9) AS __scan__",
    )


def test_a_discovery_hub_gives_the_ids(tmp_path):
    """The hub is a stand-in, since the real one is not public."""
    ids = {"table_id": 700, "schema_id": 80, "catalog_id": 9}
    with (
        DqService() as hub,
        Served(tmp_path, "--discovery-hub", hub.url, env={"FIRELINE_HUB_TOKEN": "h"}) as served,
    ):
        hub.config = ids
        served.register(COUNTING)
        renamed = served.get(ORDERS_CONFIG + "+%26+m%C3%B6re")["data"]
        assert renamed.items() >= (ids | {"table_name": "orders & möre"}).items()
        assert len(renamed["suites"]) == 1
        asked = urlsplit(hub.requests[-1].path)
        assert asked.path == urlsplit(hub.url).path + "/ds/table/lookup/"
        assert parse_qs(asked.query) == {
            "catalog_name": ["lake"],
            "schema_name": ["sales"],
            "table_name": ["orders & möre"],
        }
        assert hub.requests[-1].headers["Authorization"] == "Bearer h"
        assert served.send("PUT", ORDERS, {"table_id": 1}).refuses(409, "700")

        for reply, status, reason in [
            ((200, json.dumps(ids | {"table_id": "701"})), 404, "id for it, 701"),
            ((404,), 404, "the Discovery Hub has no table 'lake.sales.orders'"),
            ((500,), 502, "answered 500"),
            ((200, "<html>"), 502, "lacks table_id"),
            (HANG_UP, 502, "cannot reach the Discovery Hub"),
        ]:
            hub.on_config = lambda _, reply=reply: reply
            answer = served.send("GET", ORDERS_CONFIG)
            assert answer.refuses(status, reason)
            assert answer.json["retryable"] == (status == 502)
        assert served.get(f"{CONFIG}?table_id=700")["data"]["table_name"] == "orders"
