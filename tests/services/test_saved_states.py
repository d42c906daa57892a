"""States that a server gives for each partition merge, with one another and with a file's."""

import pyarrow as pa
import pytest
from test_incremental import approximately, merge, save

ROWS = pa.table(
    {
        "id": [1, 2, 2, 4, 5, 6, 9],
        "x": [5.0, -1.0, 7.5, None, 2.0, 9.0, 3.0],
        "shop": ["a", "b", "b", "c", None, "c", "c"],
        "day": ["mon"] * 4 + ["tue"] * 3,
    }
)
MERGEABLE = """table:
  - size: {}
  - completeness: {column: x}
  - minimum: {column: x}
  - sum: {column: id}
  - standard_deviation: {column: x}
  - skewness: {column: x}
  - correlation: {columns: [id, x]}
  - histogram: {column: shop}
  - {mean: {column: x}, by: shop}
  - satisfies: x > 0 OR x IS NULL
"""
FINAL = """  - uniqueness: {columns: [id]}
  - approx_count_distinct: {column: id}
  - approx_quantile: {column: x, quantile: 0.5}
  - exact_quantile: {column: x, quantile: 0.5}
  - histogram: {column: id, max_detail_bins: 2}
"""


@pytest.fixture(scope="module")
def table(server):
    return server.load("saved_states", ROWS, partition_by="day")


def test_a_servers_states_merge_and_its_final_values_do_not(ws, server, table):
    suite = MERGEABLE + FINAL
    for day in ("mon", "tue"):
        saved = save(ws, table, suite, day, "--engine", server.url, "--where", f"day = '{day}'")
    assert merge(ws, suite, "tue").values == saved.values

    finals = merge(ws, suite, "*").results[-5:]
    assert all("a final value for this rule" in result["message"] for result in finals)
    whole = ws.check(ws.parquet(ROWS), MERGEABLE)
    for _ in ("from the server alone", "with a file's"):
        merged = merge(ws, MERGEABLE, "*")
        assert merged.results == approximately(whole.results)
        assert merged.report["metrics"] == approximately(whole.report["metrics"])
        save(ws, ws.parquet(ROWS.slice(4), "tue.parquet"), MERGEABLE, "tue")
