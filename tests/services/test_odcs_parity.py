"""Data contracts, repeated on a server: see `ParityWorkspace`."""

import pyarrow as pa
import pytest
from harness import Workspace
from parity import ParityWorkspace
from test_odcs import (  # noqa: F401
    ORDERS,
    contract,
    orders,
    sql,
    test_bounds_on_times_that_are_kept_as_text,
    test_rules,
)

pytestmark = pytest.mark.budget(300)
LOADED = set()


@pytest.fixture
def ws(tmp_path, server):
    return ParityWorkspace(tmp_path, server, LOADED)


def test_objects_are_tables(ws, server):
    sales = server.load("odcs_sales", pa.table({"qty": ORDERS["qty"]}))
    stock = server.load("odcs_stock", pa.table({"n": [0, 2]}))
    suite = contract(
        {"name": "stock", "physicalName": stock, "properties": [{"name": "n"}]},
        orders({"name": "qty", "relationships": [{"to": "stock.n"}]}, physicalName=sales),
    )
    assert ws.check(sales, suite, "--engine", server.url).values == [None, 0.75]

    suite = contract(orders(sql("qty", "DROP TABLE {object}", mustBe=0)))
    assert ws.check(sales, suite, "--engine", server.url).code == 3


def test_a_string_in_a_text_file_keeps_its_spelling_on_spark(tmp_path, spark):
    ws = Workspace(tmp_path)
    suite = contract(orders({"name": "version", "logicalType": "string", "unique": True}))
    source = ws.write("a.csv", "version\n1.1\n1.10\n")
    assert ws.check(source, suite, "--engine", spark.url).values == [None, 1]
