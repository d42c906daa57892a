"""Contracts in the Open Data Contract Standard as suites."""

import json
from datetime import date
from decimal import Decimal

import pyarrow as pa
import pytest

PASS, FAIL, ERROR = "pass", "fail", "error"
ORDERS = {
    "id": [1, 2, 3, 4, 5],
    "qty": [0, 2, 2, 300, None],
    "unit price": [0.3, 1.25, 3.0, 4.1, None],
    "unit": ["kg", "lb", "", "N/A", None],
    "day": [date(2031, 6, d) for d in (1, 7, 8, 10)] + [None],
    "spelt": ["30.05.2031", "02.06.2031", "31.06.2031", None, None],
    "float": pa.array([19.99, -999.9, 0.005, 1.5, None], pa.float32()),
    "fee": [Decimal("1.50"), Decimal("2.00"), None, None, None],
    "paid": [True, False, True, None, None],
    "at": [
        "2031-06-01 10:00:00",
        "2031-06-01T01:00:00+02:00",
        "2031-05-31T23:00:00-02:00",
        None,
        None,
    ],
    "mail": ["a@b.org", "nobody", None, None, None],
    "tags": [["a"], ["a", "a"], [], None, ["a", "b", "c"]],
    "ship": [{"zip": "1"}, {"zip": None}, None, {"zip": "22"}, {"zip": "1"}],
}


def contract(*objects, **more):
    return {"apiVersion": "v3.1.0", "kind": "DataContract", "schema": list(objects)} | more


def orders(*properties, **more):
    return {"name": "orders", "properties": list(properties)} | more


def quality(column, **entry):
    return {"name": column, "quality": [entry]}


def options(column, logical, **settings):
    return {"name": column, "logicalType": logical, "logicalTypeOptions": settings}


def invalid(column, arguments, **entry):
    return quality(column, metric="invalidValues", arguments=arguments, **entry)


def sql(column, query, **entry):
    return quality(column, type="sql", query=query, **entry)


def custom(column, implementation, engine="greatExpectations"):
    return quality(column, type="custom", engine=engine, implementation=implementation)


def expectation(column, kind, **kwargs):
    return custom(column, {"type": f"expect_{kind}", "kwargs": kwargs})


# Each gives one rule. Its value is a count where the contract allows some rows, and else a share.
LIBRARY = [
    (quality("qty", metric="nullValues", mustBe=0), FAIL, 0.8),
    (quality("qty", metric="nullValues", mustBe=1), PASS, 1),
    (quality("qty", metric="nullValues", mustNotBe=1), FAIL, 1),
    (quality("qty", metric="nullValues", mustBeGreaterThan=1), FAIL, 1),
    (quality("qty", metric="nullValues", mustBeGreaterOrEqualTo=1), PASS, 1),
    (quality("qty", metric="nullValues", mustBeLessThan=1), FAIL, 1),
    (quality("qty", metric="nullValues", mustBeLessOrEqualTo=1, unit="rows"), PASS, 1),
    (quality("qty", metric="nullValues", mustBeBetween=[0, 2]), PASS, 1),
    (quality("qty", metric="nullValues", mustBeBetween=[1, 2]), FAIL, 1),
    (quality("qty", metric="nullValues", mustNotBeBetween=[0, 2]), FAIL, 1),
    (quality("qty", metric="nullValues", mustNotBeBetween=[1, 2]), PASS, 1),
    (quality("qty", metric="nullValues", mustBeLessThan=20, unit="percent"), FAIL, 0.8),
    (quality("qty", metric="nullValues", mustBeLessOrEqualTo=20, unit="percent"), PASS, 0.8),
    (quality("qty", metric="nullValues", mustBeGreaterThan=19.9, unit="percent"), PASS, 0.8),
    (quality("qty", metric="nullValues", mustNotBeBetween=[10, 30], unit="percent"), FAIL, 0.8),
    (quality("id", rule="nullCheck"), PASS, 1),
    (quality("unit", metric="missingValues", mustBe=2), PASS, 2),
    (quality("unit", metric="missingValues", arguments={"missingValues": ["N/A", ""]}), FAIL, 0.4),
    (
        quality(
            "qty", metric="missingValues", arguments={"missingValues": [None, "N/A", 0]}, mustBe=2
        ),
        PASS,
        2,
    ),
    (invalid("unit", {"validValues": ["kg", "lb"]}, mustBe=0), FAIL, 0.5),
    (invalid("unit", {"validValues": ["kg", "it's", None]}, mustBeLessThan=4), PASS, 3),
    (invalid("unit", {"validValues": ["kg", "lb"]}, mustBe=40, unit="percent"), PASS, 0.6),
    (invalid("qty", {"validValues": [0, 2]}, mustBe=1), PASS, 1),
    (invalid("unit", {"pattern": r"^\w\w$"}, mustBe=2), PASS, 2),
    (invalid("unit", {"pattern": "^k", "validValues": ["kg", "lb"]}, mustBe=0), FAIL, 0.4),
    (quality("unit", rule="validValues", validValues=["kg", "lb", "", "N/A"]), PASS, 1),
    (quality("float", metric="missingValues", arguments={"missingValues": [-999.9]}), FAIL, 0.6),
    (invalid("float", {"validValues": [19.99, 1.5]}, mustBe=2), PASS, 2),
    (invalid("paid", {"validValues": [True]}, mustBe=1), PASS, 1),
    (invalid("fee", {"validValues": [1.5]}, mustBe=1), PASS, 1),
    (quality("qty", metric="duplicateValues", mustBe=0), FAIL, 0.5),
    (quality("spelt", metric="duplicateValues", mustBeLessThan=1), PASS, 0),
    (quality("qty", rule="duplicateCount", mustBeLessThan=3), PASS, 2),
    (quality("qty", rule="duplicateCount", mustBeLessThan=50, unit="percent"), FAIL, 0.5),
]
OPTIONS = [
    ({"name": "qty", "required": True, "unique": False}, FAIL, 0.8),
    ({"name": "amount", "physicalName": "qty", "unique": True}, FAIL, 0.5),
    ({"name": "unit", "physicalType": "VARCHAR(2)"}, FAIL, 0.75),
    ({"name": "unit", "physicalType": "varchar2(2 char)"}, FAIL, 0.75),
    (options("unit", "string", maxLength=9) | {"physicalType": "varchar(2)"}, FAIL, 0.75),
    (options("float", "number", multipleOf=0.01), FAIL, 0.75),
    ({"name": "ship", "properties": [{"name": "zip", "required": True}]}, FAIL, 0.75),
    (options("ship", "object", required=["zip"]), FAIL, 0.75),
    (options("unit", "string", minLength=1, maxLength=2), FAIL, 0.5),
    (options("unit", "string", pattern="[a-z]"), FAIL, 0.5),
    (options("mail", "string", format="email"), FAIL, 0.5),
    (options("qty", "integer", minimum=0, maximum=300), PASS, 1),
    (options("qty", "integer", exclusiveMinimum=0, exclusiveMaximum=300), FAIL, 0.5),
    (options("qty", "integer", minimum=0, exclusiveMinimum=True), FAIL, 0.75),
    (options("qty", "integer", minimum=0, exclusiveMinimum=False), PASS, 1),
    (options("qty", "integer", format="u8"), FAIL, 0.75),
    (options("qty", "integer", multipleOf=4), FAIL, 0.5),
    (options("unit price", "number", multipleOf=0.1), FAIL, 0.75),
    (options("day", "date", exclusiveMinimum="2031-06-01", maximum="2031-06-08"), FAIL, 0.5),
    (options("day", "date", format="yyyy-MM-dd"), PASS, 1),
    (options("spelt", "date", format="dd.MM.yyyy"), FAIL, 2 / 3),
    (options("tags", "array", minItems=1), FAIL, 0.75),
    (options("tags", "array", maxItems=3), PASS, 1),
    (options("tags", "array", uniqueItems=True), FAIL, 0.75),
]
QUERIES = [
    (sql("qty", "SELECT count(*) FROM {object} WHERE {property} > 0", mustBe=3), PASS, 3),
    (sql("unit price", "SELECT max(${property}) FROM ${object};", mustBeLessThan=4), FAIL, 4.1),
    (sql("qty", 'SELECT sum(t."{column}") FROM {schema}.{table} t', mustBe=304), PASS, 304),
    (sql("id", 'SELECT max(orders."id") FROM shop.Orders', mustBeBetween=[4, 6]), PASS, 5),
    (sql("id", "SELECT count(*) FROM {object} WHERE unit = '{object}'", mustBe=0), PASS, 0),
    (sql("id", "SELECT count(*) FROM orders a, orders b WHERE a.id < b.id"), PASS, 10),
    (
        sql(
            "id",
            "WITH orders AS (SELECT id FROM orders WHERE id < 3) SELECT max(orders.id) FROM orders",
        ),
        PASS,
        2,
    ),
    (sql("id", "WITH orders(n) AS (SELECT 1) SELECT count(*) FROM orders"), PASS, 1),
    (
        sql(
            "id",
            "SELECT (WITH orders(n) AS (SELECT 1) SELECT sum(n) FROM orders) + max(id) FROM orders",
        ),
        PASS,
        6,
    ),
    (sql("qty", 'SELECT count(*) AS "Qty" FROM {object}'), PASS, 5),
    (sql("id", "SELECT min({property}) > 0 FROM {object}", mustBe=True), PASS, 1),
    (sql("id", "SELECT min({property}) > 0 FROM {object}", mustBe=False), FAIL, 1),
]
ROW_COUNT_BLOCK = """type: expect_table_row_count_to_be_between # in the standard's spelling
kwargs:
  minValue: 6
"""
EXPECTATIONS = [
    (custom("id", ROW_COUNT_BLOCK), FAIL, 5),
    (custom("qty", '{"expectation_type": "expect_column_values_to_be_null"}', "GX"), FAIL, 0.2),
    (expectation("unit price", "column_values_to_be_between", max_value=3, mostly=0.7), PASS, 0.75),
    (expectation("id", "column_pair_values_to_be_equal", columnA="id", column_B="qty"), FAIL, 0.2),
    (custom("id", "{type: expect_column_values_to_be_unique, kwargs: {column: qty}}"), FAIL, 0.5),
]
EVERY_CASE = LIBRARY + OPTIONS + QUERIES + EXPECTATIONS


@pytest.mark.parametrize(
    "cases", [LIBRARY, OPTIONS, QUERIES, EXPECTATIONS], ids=["library", "options", "sql", "gx"]
)
def test_rules(ws, cases):
    run = ws.check(ws.parquet(ORDERS), contract(orders(*(case[0] for case in cases))))
    schema, *results = run.results
    assert schema["status"] == PASS, schema
    for result, (written, status, value) in zip(results, cases, strict=True):
        assert (result["status"], result.get("value")) == (status, pytest.approx(value)), written


def test_rules_of_an_object_and_its_key(ws):
    suite = contract(
        orders(
            {"name": "qty", "primaryKey": True, "primaryKeyPosition": 2, "required": True},
            {"name": "order", "physicalName": "id", "primaryKey": True, "primaryKeyPosition": 1},
            quality=[
                {"metric": "rowCount", "mustBeGreaterThan": 5, "id": "enough", "severity": "info"},
                {"metric": "duplicateValues", "arguments": {"properties": ["order", "qty"]}},
            ],
        )
    )
    run = ws.check(ws.parquet(ORDERS), suite)
    assert [(each["name"], each["severity"], each["status"]) for each in run.results] == [
        ("schema is as declared", "error", PASS),
        ("(id, qty) is unique", "error", PASS),
        ("enough", "warning", FAIL),
        ("(id, qty) is unique", "error", PASS),
        ("qty is not null", "error", FAIL),
        ("id is not null", "error", PASS),
    ]


def test_bounds_on_dates_in_a_format_of_their_own(ws):
    suite = contract(orders(options("spelt", "date", format="dd.MM.yyyy", minimum="01.06.2031")))
    cells = ["30.05.2031", "02.06.2031", "01.07.2031", "15.01.2030"]
    for source in ws.parquet({"spelt": cells}), ws.write("a.csv", "\n".join(["spelt", *cells])):
        assert ws.check(source, suite).values == [None, 1, 0.5]


def test_bounds_on_times_that_are_kept_as_text(ws):
    declared = options("at", "timestamp", maximum="2031-06-01T00:00:00Z") | {"physicalType": "text"}
    assert ws.check(ws.parquet(ORDERS), contract(orders(declared))).values == [None, 1, 1 / 3]


def test_a_quoted_property_in_another_case_is_not_guessed(ws):
    suite = contract(orders(sql("qty", 'SELECT count(*) FROM {object} WHERE "QTY" IS NULL')))
    run = ws.check(ws.parquet(ORDERS), suite)
    assert run.code == 1
    assert """write 'QTY' or "qty\"""" in run.results[-1]["message"]


@pytest.mark.parametrize(
    ("cells", "logical", "missing"),
    [
        ([9.969209968386869e36, 1.0], "number", 9.969209968386869e36),
        ([Decimal("9999999999999999.00"), Decimal(1)], "number", 9999999999999999),
        ([2**63 - 1, 2**63 - 2], "integer", 2**63 - 1),
        ([Decimal("1.50"), Decimal(1)], "number", "1.5"),
        (["0", "0.0"], "string", 0),
        ([999999.99, 1000000.0], "number", 999999.99),
    ],
)
def test_a_listed_value_is_of_the_declared_type(ws, cells, logical, missing):
    rule = quality("a", metric="missingValues", arguments={"missingValues": [missing]}, mustBe=1)
    suite = contract(orders(rule | {"logicalType": logical}))
    assert ws.check(ws.parquet({"a": cells}), suite).values == [None, 1]


def test_only_a_float_may_be_near_a_multiple(ws):
    suite = contract(orders(options("a", "number", multipleOf=0.01)))
    assert ws.check(ws.parquet({"a": [131072.125, 0.07]}), suite).values == [None, 0.5]


def test_counts_of_listed_values_take_any_cell_of_a_text_file(ws):
    missing = quality("n", metric="missingValues", arguments={"missingValues": [0, "X"]}, mustBe=2)
    suite = contract(orders(missing, invalid("n", {"validValues": [1, "X"]}, mustBe=3)))
    run = ws.check(ws.write("a.csv", "n\n1\nX\n5\n0.0\nY\n"), suite)
    assert (run.code, run.values) == (0, [None, 2, 3])


def test_a_string_in_a_text_file_keeps_its_spelling(ws):
    version = invalid("version", {"validValues": [1.1]}, mustBe=1)
    suite = ws.write(
        "c.json", json.dumps(contract(orders(version | {"logicalType": "string", "unique": True})))
    )
    source = ws.write("a.csv", "Version\n1.1\n1.10\n")
    for text in suite, ws.write("s.yaml", ws.run("convert", suite).out):
        assert ws.run("check", source, "--suite", text).code == 0
    assert ws.run("check", source, "--suite", suite, "--types", "version=double").code == 5


@pytest.mark.parametrize(
    ("declared", "fitting"),
    [
        ({"logicalType": "integer"}, "small whole"),
        ({"logicalType": "number"}, "small whole real"),
        ({"logicalType": "integer", "physicalType": "NUMBER(38,0)"}, "small whole"),
        ({"logicalType": "string"}, "text"),
        ({"physicalType": "timestamp with time zone"}, "day"),
        ({"logicalType": "date"}, "day"),
        ({"logicalType": "boolean"}, "flag"),
        ({"logicalType": "array"}, "list"),
        ({"logicalType": "string", "physicalType": "uuid"}, "small whole real text day flag list"),
    ],
    ids=str,
)
def test_a_type_stands_for_its_family(ws, declared, fitting):
    table = {
        "small": pa.array([1], pa.int16()),
        "whole": [Decimal(1)],
        "real": [1.5],
        "text": ["1"],
        "day": [date(2031, 6, 1)],
        "flag": [True],
        "list": [[1]],
    }
    run = ws.check(ws.parquet(table), contract(orders(*({"name": n} | declared for n in table))))
    fits = [name for name in table if f"'{name}'" not in run.result["message"]]
    assert fits == fitting.split()


def test_any_cell_of_a_text_file_is_a_string(ws):
    data = ws.write("a.csv", "zip,n,bad\n10115,007,1\n20095,8,x\n")
    types = {"zip": "string", "n": "integer", "bad": "integer", "gone": "string"}
    run = ws.check(
        data, contract(orders(*({"name": n, "logicalType": t} for n, t in types.items())))
    )
    assert run.code == 5
    assert [part.split("'")[1] for part in run.result["message"].split("; ")] == ["bad", "gone"]


def test_relationships(ws):
    suite = contract(
        orders(
            {"name": "qty", "relationships": [{"to": "schema/s_id/properties/n_id"}]},
            {
                "name": "id",
                "relationships": [{"to": "stock.n"}, {"to": "a.yaml#/schema/b/properties/c"}],
            },
        ),
        {
            "id": "s_id",
            "name": "stock",
            "physicalName": "stock_v2",
            "properties": [{"id": "n_id", "name": "n", "physicalName": "count"}],
            "relationships": [
                {"from": ["orders.id", "orders.qty"], "to": ["stock.key", "stock.n"]},
                {"from": "stock.key", "to": "orders.id"},
            ],
        },
    )
    stock = ws.parquet({"key": [1, 2, 9], "count": [0, 2, 300]}, "stock.parquet")
    run = ws.check(ws.parquet(ORDERS, "orders.parquet"), suite, "--reference", f"stock_v2={stock}")
    assert run.statuses == [PASS, FAIL, PASS, FAIL, ERROR]
    assert run.values[1:4] == [0.5, 1, 0.2]


SHOP = contract(
    {"name": "Orders", "physicalName": "dw.fact_sales", "properties": [{"name": "id"}]},
    {"name": "users", "properties": [{"name": "id"}]},
)


@pytest.mark.parametrize(
    ("file", "source", "flags", "chosen"),
    [
        ("orders.csv", "orders.csv", [], "Orders"),
        ("users/fact_sales.2031.csv", "users/fact_sales.2031.csv", [], "Orders"),
        ("lake/users/day=1/a.csv", "lake/users/day=1/*.csv", [], "users"),
        ("users/a.csv", "users/", [], "users"),
        ("orders.csv", "orders.csv", ["--object", "users"], "users"),
    ],
)
def test_an_object_is_chosen_by_the_source_or_the_flag(ws, file, source, flags, chosen):
    ws.write(file, "id\n1\n")
    assert ws.check(source, SHOP, *flags).report["suite"] == chosen


def test_an_unclear_choice_is_refused(ws):
    data = ws.write("export.csv", "id\n1\n")
    assert "choose one with --object: Orders, users" in ws.check(data, SHOP).error
    assert "one of Orders, users, not 'x'" in ws.check(data, SHOP, "--object", "x").error
    assert "is not one" in ws.check(data, "table: [size]", "--object", "x").error


WHOLE_FILE = """# Sales
---
version: 1.0.0
kind: DataContract
apiVersion: v3.0.2
servers:
  - {server: prod, type: postgres, host: "${DB_HOST}"}
slaProperties: [{property: latency, value: 4, unit: d}]
schema:
- name: orders
  properties:
  - name: qty
    description: null
    requird: true
    quality:
    - {type: text, description: Counted by hand}
    - type: sql
      description: Costs ${nothing}
      query: |
        SELECT max(${property})
        FROM ${object} WHERE id < ${last}
      mustBeLessThan: ${limit}
"""


@pytest.mark.parametrize(
    "saved", [WHOLE_FILE, "\ufeff" + WHOLE_FILE.replace("\n", "\r\n")], ids=["plain", "windows"]
)
def test_a_whole_file(ws, saved):
    run = ws.check(ws.parquet(ORDERS), saved, "--param", "last=4", "--param", "limit=2")
    assert (run.statuses, run.values) == ([PASS, FAIL], [None, 2])
    assert run.results[1]["hint"] == "Costs ${nothing}"
    slip, text, service_levels = run.report["notes"]
    assert "did you mean 'required'" in slip
    assert "Counted by hand" in text
    assert "slaProperties" in service_levels


@pytest.mark.parametrize("start", ["{", "{\n  name: shop,\n  "])
def test_a_contract_in_flow_style(ws, start):
    table = "{name: orders, properties: [{name: n, required: true}]}"
    run = ws.check(ws.parquet({"n": [1, None]}), f"{start}apiVersion: v3.0.2, schema: [{table}]}}")
    assert run.statuses == [PASS, FAIL]


def test_an_inner_key_makes_no_contract_of_json_without_indentation(ws):
    entry = {"type": "expect_table_row_count_to_equal", "kwargs": {"value": 1}, "meta": {"kind": 1}}
    run = ws.check(ws.parquet({"n": [1]}), json.dumps({"expectations": [entry]}, indent=0))
    assert run.statuses == [PASS]


def test_keys_in_the_wrong_place_are_noted(ws):
    missing = quality("id", metric="missingValues", arguments={"missingValue": [1]}, mustBe=0)
    suite = contract(orders(missing) | {"required": True}, quality=[])
    notes = ws.check(ws.parquet(ORDERS), suite).report["notes"]
    assert [note.split("'")[1] for note in notes] == ["quality", "required", "missingValue"]


def test_the_types_of_items_are_only_noted(ws):
    items = {"logicalType": "integer", "physicalType": "VARCHAR(40)"}
    run = ws.check(ws.parquet(ORDERS), contract(orders({"name": "tags", "items": items})))
    assert run.statuses == [PASS]
    assert run.report["notes"] == ["the types inside the array 'tags' are not checked"]


def test_a_column_of_our_own_suite_may_be_called_kind(ws):
    assert ws.check(ws.parquet({"kind": [1]}), "columns:\n  kind: [not_null]\n").statuses == [PASS]


@pytest.mark.parametrize(
    ("written", "cause"),
    [
        (custom("id", "x", "soda"), "soda"),
        (custom("id", "type: [open"), "not valid YAML"),
        (custom("id", "<check/>"), "needs a 'type'"),
        (expectation("id", "column_values_to_be_prime"), "does not know"),
        (quality("id", metric="nulValues", mustBe=0), "did you mean 'nullValues'"),
        (quality("id", metric="nullValues", mustBe=0, unit="bytes"), "bytes"),
        (quality("id", metric="invalidValues", mustBe=0), "validValues or pattern"),
        (sql("id", "SELECT 'open", mustBe=0), "quote"),
        (sql("id", "SELECT count(*) FROM others", mustBe=0), "others"),
        (options("ship", "object", maxProperties=1), "count"),
        ({"name": "tags", "items": {"required": True}}, "items of the array"),
    ],
    ids=lambda value: str(value)[-30:],
)
def test_an_entry_that_cannot_run_spoils_no_other(ws, written, cause):
    run = ws.check(ws.parquet(ORDERS), contract(orders(written, {"name": "id", "unique": True})))
    assert (run.code, run.statuses) == (1, [PASS, ERROR, PASS])
    assert cause in run.results[1]["message"]


@pytest.mark.parametrize(
    ("suite", "cause"),
    [
        (contract(orders(), apiVersion="v2.2.2"), "version 3"),
        (contract(orders(), kind="Deployment"), "must be DataContract"),
        (contract(), "no 'schema'"),
        (contract(orders()), "no properties"),
        (contract(orders("id")), "list of maps"),
        (contract(orders({"required": True})), "needs a name"),
        (contract(orders({"name": "id", "required": "maybe"})), "true or false"),
        (contract(orders({"name": "id", "logicalType": "intger"})), "did you mean 'integer'"),
        (contract(orders(quality("id", metric="nullValues", mustBeLesThan=1))), "mustBeLessThan"),
        (contract(orders(quality("id", metric="nullValues", mustBe="few"))), "must be a number"),
        (contract(orders(quality("id", metric="nullValues", mustBeBetween=[1]))), "two numbers"),
        (contract(orders(quality("id", type="sql", mustBe=0))), "needs a 'query'"),
        (contract(orders(custom("id", None))), "needs an 'implementation'"),
        (contract(orders(options("id", "integer", multipleOf=0))), "above 0"),
    ],
    ids=lambda value: str(value)[-20:],
)
def test_faults_give_their_line(ws, suite, cause):
    run = ws.check(ws.parquet(ORDERS), json.dumps(suite, indent="\t"))
    assert run.code == 2
    assert ", line " in run.error
    assert cause in run.error


def test_a_query_that_writes_is_refused(ws):
    suite = contract(orders(sql("id", "DELETE FROM {object}", mustNotBeBetween=[0, 1])))
    assert ws.check(ws.parquet(ORDERS), suite).code == 3


def test_every_percentage_is_below_infinity(ws):
    nulls = quality("qty", metric="nullValues", unit="percent", mustBeLessThan=".inf")
    assert ws.check(ws.parquet(ORDERS), contract(orders(nulls))).statuses == [PASS, PASS]
