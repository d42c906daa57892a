"""Metrics against NumPy and plain Python, on data spread over many row groups."""

import math
import statistics
from collections import Counter
from datetime import date
from decimal import Decimal

import numpy as np
import pyarrow as pa
import pytest

ROWS = 200_000


@pytest.fixture(scope="module")
def data():
    rng = np.random.default_rng(7)
    return {
        "x": rng.lognormal(0, 1, ROWS),
        "a": rng.integers(0, 50, ROWS),
        "b": rng.integers(0, 150_000, ROWS),
    }


def entropy(values):
    return -sum(n / len(values) * math.log(n / len(values)) for n in Counter(values).values())


def test_against_numpy(ws, data):
    x, a, b = data["x"], data["a"], data["b"]
    z = (x - x.mean()) / x.std()
    counts = Counter(b.tolist())
    once = sum(n == 1 for n in counts.values())
    expected = [
        ({"variance": "x"}, x.var()),
        ({"skewness": "x"}, (z**3).mean()),
        ({"kurtosis": "x"}, (z**4).mean() - 3),
        ({"range": "x"}, np.ptp(x)),
        ({"sum": "x"}, math.fsum(x)),
        ({"interquartile_range": "x"}, np.quantile(x, 0.75) - np.quantile(x, 0.25)),
        ({"exact_quantile": {"column": "x", "quantile": 0.9}}, np.quantile(x, 0.9)),
        (
            {"approx_quantile": {"column": "x", "quantile": 0.5, "relative_error": 0}},
            np.sort(x)[ROWS // 2 - 1],
        ),
        ({"correlation": ["x", "a"]}, np.corrcoef(x, a)[0, 1]),
        ({"ratio_of_sums": ["a", "b"]}, a.sum() / b.sum()),
        ({"zeros_count": "a"}, (a == 0).sum()),
        ({"uniqueness": "b"}, once / ROWS),
        ({"unique_value_ratio": "b"}, once / len(counts)),
        ({"duplicate_row_count": "b"}, ROWS - once),
        ({"duplicate_row_count": None}, 0),
        ({"entropy": "b"}, entropy(b)),
        ({"mutual_information": ["a", "b"]}, entropy(a) + entropy(b) - entropy(a * 10**6 + b)),
        ({"column_exists": "x"}, 1),
        ({"column_exists": "X"}, 0),
    ]
    run = ws.check(
        ws.parquet(data, row_group_size=30_000), {"table": [rule for rule, _ in expected]}
    )
    assert run.values == pytest.approx([value for _, value in expected], rel=1e-9)


@pytest.mark.parametrize("order", [np.asarray, np.sort])
def test_approximate_quantiles_are_within_their_rank_error(ws, data, order):
    quantiles = [0.01, 0.5, 0.99]
    source = ws.parquet({"x": order(data["x"])}, row_group_size=7_000)
    run = ws.check(source, {"columns": {"x": [{"approx_quantiles": quantiles}]}})
    for quantile in quantiles:
        value = run.metrics[f"ApproxQuantiles-{quantile}"]
        assert value in data["x"]
        assert (data["x"] <= value).mean() == pytest.approx(quantile, abs=0.01)


@pytest.mark.parametrize(
    ("count", "from_spark"),
    [(100, 103), (390, 392), (420, 414), (700, 698), (1500, 1400), (2500, 2378), (100_000, 95546)],
)
def test_approx_count_distinct_is_sparks(ws, count, from_spark):
    source = ws.parquet({"n": range(count)}, row_group_size=300)
    assert ws.check(source, {"columns": {"n": ["approx_count_distinct"]}}).values == [from_spark]


def test_one_thread_and_eight_give_the_same_bytes(ws, data):
    source = ws.parquet(data, row_group_size=3_000)
    of_x = ["sum", "kurtosis", "kll_sketch", {"approx_quantile": 0.3}, {"between": [0, 9]}]
    suite = {"columns": {"x": [*of_x, {"mean": None, "by": "a"}], "b": ["unique", "histogram"]}}
    one, eight = (ws.check(source, suite, "--threads", threads) for threads in (1, 8))
    assert one.code == 5
    assert one.out == eight.out


def test_row_groups_large_enough_to_share_give_the_same_bytes(ws):
    rows = range(330_000)
    price = [None if n % 9 == 0 else n * 7919 % 100_003 / 100 for n in rows]
    size = [None if n % 5 == 0 else n % 11 for n in rows]
    columns = {"id": [n % 329_998 for n in rows], "price": price, "size": size}
    source = ws.parquet(columns, row_group_size=110_000)
    suite = {
        "table": [{"correlation": {"columns": ["price", "size"]}}],
        "columns": {"price": [{"exact_quantile": 0.5}, {"approx_quantile": 0.3}], "id": ["unique"]},
    }
    one, two, eight = (ws.check(source, suite, "--threads", threads) for threads in (1, 2, 8))
    assert one.out == two.out == eight.out
    pairs = [pair for pair in zip(price, size, strict=True) if None not in pair]
    median = statistics.median(each for each in price if each is not None)
    correlation = statistics.correlation(*zip(*pairs, strict=True))
    assert one.values[:2] == pytest.approx([correlation, median])
    assert one.results[-1]["failing_rows"] == 4


def test_moments_of_a_constant(ws):
    source = ws.parquet({"x": [0.1] * 10_000}, row_group_size=999)
    assert (
        ws.check(source, {"columns": {"x": ["variance", "skewness", "kurtosis"]}}).values == [0] * 3
    )


def test_histogram_keeps_null_apart_and_uses_kept_rows(ws):
    source = ws.parquet({"c": ["NullValue", None, None, "b", "a", "z"], "w": [1, 2, 3, 4, 5, 6]})
    rule = {"histogram": {"column": "c", "max_detail_bins": 2}, "where": "w < 6"}
    assert ws.check(source, {"table": [rule]}).metrics == {
        "Histogram.bins": 4,
        "Histogram.abs.NullValue": 2,
        "Histogram.ratio.NullValue": 0.4,
        "Histogram.abs.'NullValue'": 1,
        "Histogram.ratio.'NullValue'": 0.2,
        "Histogram.tailCount": 2,
    }
    weighted = {"column": "c", "aggregate_function": {"sum_aggregate": {"agg_column": "w"}}}
    metrics = ws.check(source, {"table": [{"histogram": weighted}]}).metrics
    assert (metrics["Histogram.abs.NullValue"], metrics["Histogram.ratio.z"]) == (5, 6 / 21)


@pytest.mark.parametrize(
    ("parameters", "counts"),
    [
        ({"bin_count": 2}, [2, 3]),
        ({"bin_count": 4, "include_overflow_bins": True}, [0, 2, 3, 0]),
        ({"custom_edges": [1, 5, 6]}, [1, 2]),
        ({"custom_edges": [1, 5, 6], "include_overflow_bins": True}, [1, 1, 2, 1]),
    ],
)
def test_binned_histogram(ws, parameters, counts):
    source = ws.parquet({"c": [0, 1, 5, 6, 10, None]})
    bins = {f"HistogramBinned.abs.bin{i}": count for i, count in enumerate(counts)}
    assert ws.check(source, {"columns": {"c": [{"histogram_binned": parameters}]}}).metrics == {
        "HistogramBinned.bins": len(counts),
        "HistogramBinned.nullCount": 1,
        **bins,
    }


def test_bins_span_more_than_the_greatest_double(ws):
    source = ws.parquet({"c": [-1.7e308, 0.5, 1.7e308]})
    rules = [{"histogram_binned": {"bin_count": 2}}, {"kll_sketch": {"number_of_buckets": 2}}]
    metrics = ws.check(source, {"columns": {"c": rules}}).metrics
    assert [metrics[f"HistogramBinned.abs.bin{i}"] for i in (0, 1)] == [1, 2]
    assert [metrics[f"KLL.count.{i}"] for i in (0, 1)] == [1, 2]
    assert metrics["KLL.low.1"] == 0


def test_mutual_information_uses_complete_pairs(ws):
    source = ws.parquet({"a": [1, 2, 1, None], "b": [1, 2, None, 2]})
    run = ws.check(source, {"table": [{"mutual_information": ["a", "b"]}]})
    assert run.values == [pytest.approx(math.log(2))]


def test_data_type_counts_kept_rows(ws):
    source = ws.parquet({"c": ["1", "2.5", "x", None, "y"]})
    rule = {"data_type": {"type": "numeric", "min": 0.6}, "where": "not c <=> 'y'"}
    run = ws.check(source, {"columns": {"c": [rule]}})
    assert (run.code, run.values, run.metrics["Histogram.ratio.Unknown"]) == (0, [2 / 3], 0.25)


def test_extremes_keep_their_type(ws):
    wide = Decimal("12345678901234567890.123456789012345678")
    columns = {"d": [date(2024, 2, 29)], "f": pa.array([0.1], pa.float32()), "m": [wide]}
    suite = {"columns": {"d": [{"maximum": {"min": "2024-03-01"}}], "f": ["minimum"], "m": ["sum"]}}
    run = ws.check(ws.parquet(columns), suite)
    assert (run.values[:2], run.statuses[0]) == (["2024-02-29", 0.1], "fail")
    assert f'"value": {wide}' in run.out


def test_a_sum_of_decimals_never_wraps(ws):
    source = ws.parquet({"c": pa.array([Decimal(10**38 - 1)] * 4, pa.decimal128(38, 0))})
    assert ws.check(source, {"columns": {"c": ["sum", "mean"]}}).values == [4e38, 1e38]


@pytest.mark.parametrize(
    ("condition", "status"),
    [
        ({"min": 2, "max": 2}, "pass"),
        ({"equals": 2}, "pass"),
        ({"equals": 2.000001}, "fail"),
        ({"above": 2}, "fail"),
        ({"below": 2}, "fail"),
        ({"above": 1.9, "below": 2.1}, "pass"),
    ],
)
def test_conditions(ws, condition, status):
    run = ws.check(ws.parquet({"c": [1, 3]}), {"columns": {"c": [{"mean": condition}]}})
    assert run.statuses == [status]


def test_a_condition_without_a_value_fails_and_says_so(ws):
    source = ws.parquet({"c": pa.array([None], pa.int64())})
    run = ws.check(source, {"columns": {"c": [{"mean": {"min": 0}}]}})
    assert (run.code, run.values) == (5, [None])
    assert "has no value" in run.result["message"]


def test_rounding_decides_no_verdict(ws):
    source = ws.write("t.csv", "fee\n0.10\n0.20\n0.30\n")
    rules = [{"mean": {relation: 0.2}} for relation in ("min", "max", "equals", "above", "below")]
    assert ws.check(source, {"columns": {"fee": rules}}).statuses == ["pass"] * 3 + ["fail"] * 2
