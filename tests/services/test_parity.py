"""The local engine's tests, with each check repeated on a server: see `ParityWorkspace`."""

import math
import random
from decimal import Decimal

import pyarrow as pa
import pytest
from parity import ParityWorkspace
from test_deequ_cases import test_analyzer  # noqa: F401
from test_metrics import (  # noqa: F401
    test_binned_histogram,
    test_data_type_counts_kept_rows,
    test_extremes_keep_their_type,
    test_histogram_keeps_null_apart_and_uses_kept_rows,
    test_moments_of_a_constant,
    test_mutual_information_uses_complete_pairs,
)
from test_pitfalls import *  # noqa: F403
from test_row_rules import (  # noqa: F401
    test_by_gives_a_verdict_per_group,
    test_no_applicable_rows_passes_without_a_value,
    test_references_count_rows_and_match_across_types,
)

pytestmark = pytest.mark.budget(1500)
LOADED = set()


@pytest.fixture
def ws(tmp_path, server):
    return ParityWorkspace(tmp_path, server, LOADED)


def test_sketches_of_many_rows_are_within_their_error(ws, server):
    rng = random.Random(6)
    cells = sorted(rng.lognormvariate(0, 1) for _ in range(50_000))
    table = server.load("parity_sketched", pa.table({"x": rng.sample(cells, len(cells))}))
    rules = [{"approx_quantile": 0.9}, "approx_count_distinct", {"kll_sketch": {}}]
    run = ws.check(table, {"columns": {"x": rules}}, "--engine", server.url)
    assert cells[44_500] <= run.values[0] <= cells[45_500]
    assert run.values[1] == pytest.approx(50_000, rel=0.15)
    assert (run.metrics["KLL.low.0"], run.metrics["KLL.high.99"]) == (cells[0], cells[-1])
    below = sum(cell < run.metrics["KLL.high.0"] for cell in cells)
    assert run.metrics["KLL.count.0"] == pytest.approx(below, abs=100)


@pytest.mark.parametrize("by", [[], ["g"]])
def test_every_measure_on_awkward_values(ws, by):
    rng = random.Random(5)

    def cells(*choices):
        return [rng.choice([None, *choices]) for _ in range(300)]

    source = ws.parquet(
        {
            "g": cells("a", "b"),
            "x": cells(*(rng.lognormvariate(0, 1) for _ in range(99))),
            "odd": cells(math.nan, math.inf, -0.0, 0.0, 1.5),
            "n": pa.array(cells(*range(-3, 60)), pa.int32()),
            "fee": pa.array(cells(Decimal("0.10"), Decimal("-7.25")), pa.decimal128(10, 2)),
            "s": cells("", "7", "1.5", "Żółw", "a@b.org", "31.01.2024"),
            "tags": cells([], ["a", None]),
        }
    )
    ws.write("known.csv", "n,s\n1,7\n2,\n")
    numeric = ["sum", "mean", "minimum", "maximum", "variance", "count_distinct", "unique"]
    columns = {
        "x": [*numeric, "skewness", "kurtosis", "interquartile_range", {"exact_quantile": 0.9}],
        "odd": [*numeric, "histogram", {"between": [0, 2]}, {"in": [0, 1.5]}],
        "n": [*numeric, "range", {"approx_quantile": {"quantile": 0.3, "relative_error": 0}}],
        "fee": [*numeric, "zeros_count", {"histogram": {"agg_column": "n", "max_detail_bins": 2}}],
        "s": ["data_type", "max_length", "entropy", {"type": "number"}, {"length": [1, 3]}],
        "tags": ["not_null", "histogram"],
    }
    columns["s"] += [{"type": {"date": "dd.MM.yyyy"}}, {"matches": {"builtin": "email"}}]
    table = [
        {"correlation": ["x", "n"]},
        {"references": {"source": "known.csv", "columns": ["n", "s"]}},
        {"satisfies": "n / 2 > x"},
    ]

    def grouped(rules):
        return [({r: None} if isinstance(r, str) else r) | {"by": by} for r in rules]

    suite = {"table": grouped(table), "columns": {c: grouped(r) for c, r in columns.items()}}
    run = ws.check(source, suite, "--where", "not n <=> 3")
    assert run.code == 5
