"""The other tests rely on `load` to keep every value, so it is tested on its own."""

import math
from datetime import UTC, datetime
from decimal import Decimal

import pyarrow as pa
from spark_ui import spark_api


def test_odd_values_survive(server):
    table = {
        "id": [1, 2, 3, 4],
        "x": [math.nan, -math.inf, -0.0, None],
        "d": pa.array(
            [Decimal("9" * 28 + "." + "9" * 10), None, None, None], pa.decimal128(38, 10)
        ),
        "n": [{"xs": [1, None]}, {"xs": []}, {"xs": None}, None],
    }
    name = server.load("loading_values", pa.table(table))
    ids, floats, decimals, lists = zip(
        *server.sql(f"SELECT id, x, d, n.xs FROM {name} ORDER BY id"), strict=True
    )
    assert list(ids) == table["id"]
    assert list(map(repr, floats)) == ["nan", "-inf", "-0.0", "None"]
    assert list(decimals) == table["d"].to_pylist()
    assert lists == ([1, None], [], None, None)


def test_odd_names_zones_and_partitions_survive(server):
    noon = datetime(2024, 2, 29, 12, 0, 0, 123456, UTC)
    table = pa.table({"part": [1, 1, None], " a,b.c": ["x", "y", "z"], "at": [noon, None, noon]})
    name = server.load("loading_names", table, partition_by="part")
    odd = "` a,b.c`" if server.name == "spark" else '" a,b.c"'
    at_noon = "at = TIMESTAMP '2024-02-29 13:00:00.123456 +01:00'"
    rows = server.sql(f"SELECT {odd}, part FROM {name} WHERE {at_noon} ORDER BY 1")
    assert rows == [("x", 1), ("z", None)]


def test_a_table_can_be_replaced_by_an_empty_one(server):
    table = pa.table({"id": [1]})
    server.load("loading_empty", table)
    name = server.load("loading_empty", table.slice(0, 0))
    assert server.sql(f"SELECT count(id) FROM {name}") == [(0,)]


def test_spark_has_two_executor_processes(spark):
    executors = spark_api(spark, "executors")
    assert sorted(executor["id"] for executor in executors) == ["0", "1", "driver"]


def test_spark35_is_that_version_and_loads_tables(spark35):
    name = spark35.load("loading_35", pa.table({"id": [1, 2]}))
    assert spark35.sql(f"SELECT left(version(), 4), sum(id) FROM {name}") == [("3.5.", 3)]
