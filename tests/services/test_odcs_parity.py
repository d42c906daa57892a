"""Data contracts, repeated on a server: see `ParityWorkspace`."""

import pyarrow as pa
import pytest
from parity import ParityWorkspace
from test_odcs import ORDERS, contract, orders, sql, test_rules  # noqa: F401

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
