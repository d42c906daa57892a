"""DQDL and the rules that compare sources, repeated on a server: see `ParityWorkspace`."""

import pyarrow as pa
import pytest
from parity import ParityWorkspace
from test_comparisons import (  # noqa: F401
    test_no_row_matches_an_empty_source,
    test_repeated_keys_never_multiply_a_comparison,
    test_row_schema_counts_invalid_rows_and_names_their_columns,
)
from test_dqdl import (  # noqa: F401
    LEDGER,
    ORDERS,
    SOURCE_RULES,
    assert_results,
    ruleset,
    test_rule_types,
)

pytestmark = pytest.mark.budget(300)
LOADED = set()


@pytest.fixture
def ws(tmp_path, server):
    return ParityWorkspace(tmp_path, server, LOADED)


def test_an_alias_is_a_table_unless_it_is_mapped(ws, server):
    orders = server.load("dqdl_orders", pa.table(ORDERS))
    ledger = server.load("dqdl_ledger", pa.table(LEDGER))
    engine = ("--engine", server.url)
    suite = ruleset(case[0] for case in SOURCE_RULES)
    run = ws.check(orders, suite, "--reference", f"ledger={ledger}", *engine)
    assert_results(run, SOURCE_RULES)
    for result in run.results:
        if result["status"] == "fail" and "failing_rows" in result:
            rows = ws.run("query", result["failing_query"], "--format", "csv", *engine)
            assert len(rows.out.splitlines()) == 1 + result["failing_rows"]

    suite = ruleset([f'RowCountMatch "{ledger}" = 1', 'RowCountMatch "dqdl_absent" = 1'])
    assert ws.check(orders, suite, *engine).statuses == ["pass", "error"]
