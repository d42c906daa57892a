"""Suites that are built with Deequ's check methods."""

import datetime as dt
import json
import math
import statistics
from decimal import Decimal

import pyarrow as pa
import pytest

import fireline
from fireline import Check

N = [1, 2, 2, 7]
TABLE = pa.table(
    {
        "n": N,
        "twice": [2, 4, 4, 14],
        "order": [0, -1, None, 9],
        "text": ["a@b.no", "12", None, "12"],
        "odd.name": [None, 1, None, 1],
        "fee": [Decimal("0.10")] * 4,
        "day": [dt.date(2031, 6, n) for n in N],
    }
)
ENTROPY = -(2 * 0.25 * math.log(0.25) + 0.5 * math.log(0.5))

VALUES = [
    ("hasSize", [], 4),
    ("hasColumnCount", [], 7),
    ("hasCompleteness", ["text"], 3 / 4),
    ("haveCompleteness", [["order", "`odd.name`"]], 2 / 4),
    ("haveAnyCompleteness", [["order", "`odd.name`"]], 3 / 4),
    ("hasUniqueness", [["n"]], 2 / 4),
    ("hasDistinctness", [["n"]], 3 / 4),
    ("hasUniqueValueRatio", ["n"], 2 / 3),
    ("hasDuplicateRowCount", [["n", "twice"]], 2),
    ("hasNumberOfDistinctValues", ["text"], 3),
    ("hasApproxCountDistinct", ["n"], 3),
    ("hasEntropy", ["n"], ENTROPY),
    ("hasMutualInformation", ["n", "twice"], ENTROPY),
    ("hasCorrelation", ["n", "twice"], 1),
    ("hasMin", ["day"], dt.date(2031, 6, 1)),
    ("hasMax", ["n"], 7),
    ("hasRange", ["n"], 6),
    ("hasSum", ["fee"], 0.4),
    ("hasMean", ["n"], 3),
    ("hasVariance", ["n"], statistics.pvariance(N)),
    ("hasStandardDeviation", ["n"], statistics.pstdev(N)),
    ("hasSkewness", ["n"], (54 / 4) / 5.5**1.5),
    ("hasKurtosis", ["n"], (274 / 4) / 5.5**2 - 3),
    ("hasInterquartileRange", ["n"], 1.5),
    ("hasExactQuantile", ["n", 0.75], 3.25),
    ("hasApproxQuantile", ["n", 0.5], 2),
    ("hasMinLength", ["text"], 2),
    ("hasMaxLength", ["text"], 6),
    ("hasZerosCount", ["order"], 1),
    ("hasDataType", ["text", "Integral"], 2 / 3),
    ("hasPattern", ["text", r"^\d+$"], 2 / 4),
    ("containsEmail", ["text"], 1 / 4),
    ("containsURL", ["text"], 0),
    ("containsCreditCardNumber", ["text"], 0),
    ("containsSocialSecurityNumber", ["text"], 0),
    ("isContainedIn", ["text", ("12",)], 3 / 4),
    ("isBetween", ["order", 0, 5], 2 / 4),
    ("isNonNegative", ["order"], 3 / 4),
    ("isPositive", ["order"], 2 / 4),
    ("isLessThan", ["order", "n"], 2 / 4),
    ("isLessThanOrEqualTo", ["n", "n"], 1),
    ("isGreaterThan", ["order", "n"], 1 / 4),
    ("isGreaterThanOrEqualTo", ["twice", "n"], 1),
    ("satisfies", ["n > 1", "several"], 3 / 4),
    ("hasHistogramBinnedBins", ["n"], 10),
    ("customSql", ["SELECT max(n) + 1 FROM primary"], 8),
]


def results(check, **options):
    return fireline.check(TABLE, check, **options).results


@pytest.mark.parametrize(("method", "args", "expected"), VALUES, ids=[v[0] for v in VALUES])
def test_an_assertion_gets_deequs_value(method, args, expected):
    seen = []
    (result,) = results(getattr(Check("c"), method)(*args, seen.append))
    assert seen == [pytest.approx(expected) if isinstance(expected, float | int) else expected]
    assert result.status == "fail"  # `append` gives None.


def test_without_an_assertion_every_row_must_pass():
    check = Check("c").isComplete("n").isComplete("text").where("n <> 2").isUnique("n")
    check.areUnique(["n", "order"]).isPrimaryKey("n", "twice").hasColumn("gone")
    check.areComplete(["n", "text"]).areAnyComplete(["n", "text"]).hasDataType("text", "String")
    passed = [result.status == "pass" for result in results(check)]
    assert passed == [True, True, False, True, False, False, False, True, False]
    assert results(check)[2].examples == [2]


def test_levels_hints_and_conditions():
    def is_large(size):
        return size > 9

    review = Check("review", "warning").hasSize(is_large, hint="late?").hasMean("n", {"max": 2})
    report = fireline.check(TABLE, [review, Check("gate").hasCompleteness("text", {"min": 0.7})])
    assert (report.status, report.results[0].hint) == ("warn", "late?")
    assert [result.message for result in report.results[:2]] == [
        "the row count is 4, which fails is_large",
        "the mean of n is 3, but must be at most 2",
    ]


def test_distributions():
    seen = []
    check = Check("c").hasHistogramValues("text", seen.append)
    check.hasHistogramBinnedValues("n", seen.append, binCount=2)
    results(check.kllSketchSatisfies("n", seen.append, number_of_buckets=2))
    assert seen == [
        {"12": (2, 0.5), "NullValue": (1, 0.25), "a@b.no": (1, 0.25)},
        {"bin0": (3, 0.75), "bin1": (1, 0.25)},
        [(1, 4, 3), (4, 7, 1)],
    ]


def test_an_assertion_that_raises_spoils_its_rule_alone():
    check = Check("c").hasSize(lambda n: n / 0).hasSize(bool).hasMean("gone", bool)
    broken, sound, unknown, empty = results(check.hasMean("n", bool).where("n > 99"))
    assert [r.status for r in (broken, sound, unknown, empty)] == ["error", "pass", "error", "fail"]
    assert "ZeroDivisionError: division by zero" in broken.message

    def interrupted(_):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        results(Check("c").hasSize(interrupted))


def test_a_strategy_is_given_the_history_and_its_verdict_is_stored(ws):
    def near_the_last(earlier, _):
        return [earlier[-1] - 1, None] if earlier else None

    check = Check("c").isNewestPointNonAnomalous(near_the_last)
    check.isNewestPointNonAnomalous(lambda earlier, n: n not in earlier, "sum", "fee")
    check.isNewestPointNonAnomalous({"absolute_change": {"max_rate_decrease": -1}})
    assert [r.status for r in results(check)] == ["skipped"] * 3
    kept = {"store": ws.folder / "runs.db", "dataset": "d"}
    runs = [
        fireline.check(TABLE.slice(0, rows), check, at=dt.date(2031, 6, day), **kept).results
        for day, rows in [(1, 3), (2, 4), (3, 2)]
    ]
    assert [[r.status for r in run] for run in runs] == [
        ["skipped", "pass", "skipped"],
        ["pass", "pass", "pass"],
        ["fail", "pass", "fail"],
    ]
    stored = ws.run("history", "show", 3, "--store", "runs.db", "--format", "json").results[0]
    assert (stored["status"], stored["expected"]) == ("fail", {"low": 3, "high": None})


def test_deequs_json_has_each_check_and_its_lambdas():
    gate = Check("gate").hasSize(lambda n: n > 9)
    report = fireline.check(
        TABLE, [gate, Check("review", "warning").hasCompleteness("text", lambda s: s > 0.9)]
    )
    checks = json.loads(report.render("deequ"))["checks"]
    assert [(c["check"], c["check_status"]) for c in checks] == [
        ("gate", "Error"),
        ("review", "Warning"),
    ]
    assert report.results[1].message == "1 of 4 values is null; a share of 75% fails the assertion"
