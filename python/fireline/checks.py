"""Suites in code, with the methods of Deequ's `Check`."""

import math
import re
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal, Self, TypeAlias

from fireline._judges import Bin, Bucket, Judge, Strategy, against_history, asserting, bins, buckets

Assertion: TypeAlias = Callable[[Any], object] | Mapping[str, Any]
"""A function of the value, or a suite's conditions, such as `{"min": 0.99}`."""
Share: TypeAlias = Assertion | None
"""An assertion on the share of rows that pass. Without one, all must."""
Hint: TypeAlias = str | None


@dataclass(frozen=True)
class Constraint:
    rule: Mapping[str, Any]
    judge: Judge | None = None


class Check:
    """Each method adds a constraint, and returns the check."""

    def __init__(self, description: str, severity: Literal["error", "warning"] = "error") -> None:
        self.description = description
        self.severity = severity
        self.constraints: list[Constraint] = []

    def where(self, condition: str) -> Self:
        """Restricts the latest constraint to the rows where this Spark SQL is true."""
        if not self.constraints:
            raise ValueError("where() follows the constraint that it restricts")
        latest = self.constraints[-1]
        if "where" in latest.rule:
            raise ValueError("a constraint takes one where(); join the conditions with AND")
        self.constraints[-1] = replace(latest, rule={**latest.rule, "where": condition})
        return self

    # Constraints on rows, which give examples of those that fail.

    def isComplete(self, column: str, hint: Hint = None) -> Self:
        return self.hasCompleteness(column, None, hint)

    def hasCompleteness(self, column: str, assertion: Share, hint: Hint = None) -> Self:
        return self._rows({"not_null": True, "column": column}, assertion, hint)

    def areComplete(self, columns: Sequence[str], hint: Hint = None) -> Self:
        return self.haveCompleteness(columns, None, hint)

    def haveCompleteness(self, columns: Sequence[str], assertion: Share, hint: Hint = None) -> Self:
        return self.satisfies(" AND ".join(_present(columns)), None, assertion, hint)

    def areAnyComplete(self, columns: Sequence[str], hint: Hint = None) -> Self:
        return self.haveAnyCompleteness(columns, None, hint)

    def haveAnyCompleteness(
        self, columns: Sequence[str], assertion: Share, hint: Hint = None
    ) -> Self:
        return self.satisfies(" OR ".join(_present(columns)), None, assertion, hint)

    def isUnique(self, column: str, hint: Hint = None) -> Self:
        return self.hasUniqueness(column, None, hint)

    def areUnique(self, columns: Sequence[str], hint: Hint = None) -> Self:
        return self.hasUniqueness(columns, None, hint)

    def isPrimaryKey(self, *columns: str, hint: Hint = None) -> Self:
        return self.hasUniqueness(columns, None, hint)

    def hasUniqueness(self, columns: Sequence[str], assertion: Share, hint: Hint = None) -> Self:
        return self._rows({"unique": _listed(columns)}, assertion, hint)

    def satisfies(
        self, condition: str, name: str | None = None, assertion: Share = None, hint: Hint = None
    ) -> Self:
        return self._rows({"satisfies": condition, "name": name}, assertion, hint)

    def hasPattern(
        self,
        column: str,
        pattern: str | Mapping[str, str],
        assertion: Share = None,
        name: str | None = None,
        hint: Hint = None,
    ) -> Self:
        rule = {"matches": pattern, "column": column, "nulls": "fail", "name": name}
        return self._rows(rule, assertion, hint)

    def containsEmail(self, column: str, assertion: Share = None, hint: Hint = None) -> Self:
        return self.hasPattern(column, {"builtin": "email"}, assertion, hint=hint)

    def containsURL(self, column: str, assertion: Share = None, hint: Hint = None) -> Self:
        return self.hasPattern(column, {"builtin": "url"}, assertion, hint=hint)

    def containsCreditCardNumber(
        self, column: str, assertion: Share = None, hint: Hint = None
    ) -> Self:
        return self.hasPattern(column, {"builtin": "credit_card"}, assertion, hint=hint)

    def containsSocialSecurityNumber(
        self, column: str, assertion: Share = None, hint: Hint = None
    ) -> Self:
        return self.hasPattern(column, {"builtin": "ssn"}, assertion, hint=hint)

    def isContainedIn(
        self, column: str, values: Collection[object], assertion: Share = None, hint: Hint = None
    ) -> Self:
        if isinstance(values, str):
            raise TypeError(f"isContainedIn takes a list of values, such as [{values!r}]")
        allowed = sorted(values, key=str) if isinstance(values, set | frozenset) else list(values)
        if any(isinstance(value, str) for value in allowed):
            # Among texts, NaN is how pandas writes null.
            allowed = [v for v in allowed if not (isinstance(v, float) and math.isnan(v))]
        return self._rows({"in": allowed, "column": column, "nulls": "pass"}, assertion, hint)

    def isBetween(
        self, column: str, low: object, high: object, assertion: Share = None, hint: Hint = None
    ) -> Self:
        """Deequ's `isContainedIn` of two bounds. Both are included, and None is no bound."""
        return self._within(column, [low, high], assertion, hint)

    def isNonNegative(self, column: str, assertion: Share = None, hint: Hint = None) -> Self:
        return self._within(column, {"min": 0}, assertion, hint)

    def isPositive(self, column: str, assertion: Share = None, hint: Hint = None) -> Self:
        return self._within(column, {"above": 0}, assertion, hint)

    def isLessThan(self, a: str, b: str, assertion: Share = None, hint: Hint = None) -> Self:
        return self.satisfies(f"{_sql(a)} < {_sql(b)}", None, assertion, hint)

    def isLessThanOrEqualTo(
        self, a: str, b: str, assertion: Share = None, hint: Hint = None
    ) -> Self:
        return self.satisfies(f"{_sql(a)} <= {_sql(b)}", None, assertion, hint)

    def isGreaterThan(self, a: str, b: str, assertion: Share = None, hint: Hint = None) -> Self:
        return self.satisfies(f"{_sql(a)} > {_sql(b)}", None, assertion, hint)

    def isGreaterThanOrEqualTo(
        self, a: str, b: str, assertion: Share = None, hint: Hint = None
    ) -> Self:
        return self.satisfies(f"{_sql(a)} >= {_sql(b)}", None, assertion, hint)

    # Constraints on metrics.

    def hasSize(self, assertion: Assertion, hint: Hint = None) -> Self:
        return self.hasMetric("size", [], assertion, hint)

    def hasColumnCount(self, assertion: Assertion, hint: Hint = None) -> Self:
        return self.hasMetric("column_count", [], assertion, hint)

    def hasColumn(self, column: str, hint: Hint = None) -> Self:
        return self.hasMetric("column_exists", column, {"equals": 1}, hint)

    def hasMin(self, column: str, assertion: Assertion, hint: Hint = None) -> Self:
        return self.hasMetric("minimum", column, assertion, hint)

    def hasMax(self, column: str, assertion: Assertion, hint: Hint = None) -> Self:
        return self.hasMetric("maximum", column, assertion, hint)

    def hasRange(self, column: str, assertion: Assertion, hint: Hint = None) -> Self:
        return self.hasMetric("range", column, assertion, hint)

    def hasSum(self, column: str, assertion: Assertion, hint: Hint = None) -> Self:
        return self.hasMetric("sum", column, assertion, hint)

    def hasMean(self, column: str, assertion: Assertion, hint: Hint = None) -> Self:
        return self.hasMetric("mean", column, assertion, hint)

    def hasStandardDeviation(self, column: str, assertion: Assertion, hint: Hint = None) -> Self:
        return self.hasMetric("standard_deviation", column, assertion, hint)

    def hasVariance(self, column: str, assertion: Assertion, hint: Hint = None) -> Self:
        return self.hasMetric("variance", column, assertion, hint)

    def hasSkewness(self, column: str, assertion: Assertion, hint: Hint = None) -> Self:
        return self.hasMetric("skewness", column, assertion, hint)

    def hasKurtosis(self, column: str, assertion: Assertion, hint: Hint = None) -> Self:
        return self.hasMetric("kurtosis", column, assertion, hint)

    def hasInterquartileRange(self, column: str, assertion: Assertion, hint: Hint = None) -> Self:
        return self.hasMetric("interquartile_range", column, assertion, hint)

    def hasMinLength(self, column: str, assertion: Assertion, hint: Hint = None) -> Self:
        return self.hasMetric("min_length", column, assertion, hint)

    def hasMaxLength(self, column: str, assertion: Assertion, hint: Hint = None) -> Self:
        return self.hasMetric("max_length", column, assertion, hint)

    def hasZerosCount(self, column: str, assertion: Assertion, hint: Hint = None) -> Self:
        return self.hasMetric("zeros_count", column, assertion, hint)

    def hasEntropy(self, column: str, assertion: Assertion, hint: Hint = None) -> Self:
        return self.hasMetric("entropy", column, assertion, hint)

    def hasApproxCountDistinct(self, column: str, assertion: Assertion, hint: Hint = None) -> Self:
        return self.hasMetric("approx_count_distinct", column, assertion, hint)

    def hasNumberOfDistinctValues(
        self, column: str, assertion: Assertion, hint: Hint = None
    ) -> Self:
        return self.hasMetric("histogram", column, assertion, hint)

    def hasDistinctness(
        self, columns: Sequence[str], assertion: Assertion, hint: Hint = None
    ) -> Self:
        return self.hasMetric("distinctness", columns, assertion, hint)

    def hasUniqueValueRatio(
        self, columns: Sequence[str], assertion: Assertion, hint: Hint = None
    ) -> Self:
        return self.hasMetric("unique_value_ratio", columns, assertion, hint)

    def hasDuplicateRowCount(
        self, columns: Sequence[str], assertion: Assertion, hint: Hint = None
    ) -> Self:
        return self.hasMetric("duplicate_row_count", columns, assertion, hint)

    def hasCorrelation(self, a: str, b: str, assertion: Assertion, hint: Hint = None) -> Self:
        return self.hasMetric("correlation", [a, b], assertion, hint)

    def hasMutualInformation(self, a: str, b: str, assertion: Assertion, hint: Hint = None) -> Self:
        return self.hasMetric("mutual_information", [a, b], assertion, hint)

    def hasApproxQuantile(
        self, column: str, quantile: float, assertion: Assertion, hint: Hint = None
    ) -> Self:
        return self.hasMetric("approx_quantile", column, assertion, hint, quantile=quantile)

    def hasExactQuantile(
        self, column: str, quantile: float, assertion: Assertion, hint: Hint = None
    ) -> Self:
        return self.hasMetric("exact_quantile", column, assertion, hint, quantile=quantile)

    def hasDataType(
        self, column: str, kind: str, assertion: Share = None, hint: Hint = None
    ) -> Self:
        """`kind` is Integral, Fractional, Numeric, Boolean, String or Null."""
        return self.hasMetric("data_type", column, assertion or {"equals": 1}, hint, type=kind)

    def hasHistogramBinnedBins(
        self, column: str, assertion: Assertion, binCount: int = 10, hint: Hint = None
    ) -> Self:
        return self.hasMetric("histogram_binned", column, assertion, hint, bin_count=binCount)

    def customSql(self, query: str, assertion: Assertion, hint: Hint = None) -> Self:
        """The query gives one cell, and calls the source `primary`."""
        return self.hasMetric("custom_sql", [], assertion, hint, sql=query)

    def hasMetric(
        self,
        metric: str,
        columns: Sequence[str],
        assertion: Assertion,
        hint: Hint = None,
        **parameters: object,
    ) -> Self:
        """Any metric, by its name and parameters in a suite."""
        if callable(assertion):
            return self._metric(metric, columns, parameters, hint, asserting(assertion, None))
        if not isinstance(assertion, Mapping):
            raise TypeError("an assertion is a function, or a dict such as {'min': 1}")
        return self._metric(metric, columns, {**parameters, **assertion}, hint, None)

    def isNewestPointNonAnomalous(
        self,
        strategy: Strategy | Mapping[str, Any] | str,
        metric: str = "size",
        columns: Sequence[str] = (),
        hint: Hint = None,
        **parameters: object,
    ) -> Self:
        """Judges a metric against its earlier values in the store.

        The strategy is what follows `anomaly:` in a suite, or a function of the earlier values and
        this one. That gives whether it is normal, or the `(low, high)` that it must be within, or
        None if it cannot tell yet.
        """
        if callable(strategy):
            return self._metric(metric, columns, parameters, hint, against_history(strategy))
        return self.hasMetric(metric, columns, {"anomaly": strategy}, hint, **parameters)

    # Constraints on whole distributions.

    def hasHistogramValues(
        self,
        column: str,
        assertion: Callable[[dict[str, Bin]], object],
        maxBins: int = 1000,
        hint: Hint = None,
    ) -> Self:
        """The assertion gets each value's bin, by its text. Null's is `NullValue`."""
        judge = asserting(assertion, bins)
        return self._metric("histogram", column, {"max_detail_bins": maxBins}, hint, judge)

    def hasHistogramBinnedValues(
        self,
        column: str,
        assertion: Callable[[dict[str, Bin]], object],
        binCount: int = 10,
        hint: Hint = None,
    ) -> Self:
        """The bins are called `bin0`, `bin1` and so on."""
        judge = asserting(assertion, bins)
        return self._metric("histogram_binned", column, {"bin_count": binCount}, hint, judge)

    def kllSketchSatisfies(
        self,
        column: str,
        assertion: Callable[[list[Bucket]], object],
        hint: Hint = None,
        **parameters: object,
    ) -> Self:
        return self._metric("kll_sketch", column, parameters, hint, asserting(assertion, buckets))

    def _within(self, column: str, ends: object, assertion: Share, hint: Hint) -> Self:
        return self._rows({"between": ends, "column": column, "nulls": "pass"}, assertion, hint)

    def _rows(self, rule: Mapping[str, Any], assertion: Share, hint: Hint) -> Self:
        if callable(assertion):
            return self._add({**rule, "mostly": 0}, hint, asserting(assertion, None))
        return self._add({**rule, "mostly": assertion}, hint, None)

    def _metric(
        self,
        key: str,
        columns: Sequence[str],
        body: Mapping[str, Any],
        hint: Hint,
        judge: Judge | None,
    ) -> Self:
        named = {"columns": _listed(columns)} if len(columns) else {}
        return self._add({key: {**named, **body}}, hint, judge)

    def _add(self, rule: Mapping[str, Any], hint: Hint, judge: Judge | None) -> Self:
        whole = {**rule, "severity": self.severity, "hint": hint}
        self.constraints.append(
            Constraint({k: v for k, v in whole.items() if v is not None}, judge)
        )
        return self


def _listed(columns: Sequence[str]) -> list[str]:
    return [columns] if isinstance(columns, str) else list(columns)


def _present(columns: Sequence[str]) -> list[str]:
    return [f"{_sql(column)} IS NOT NULL" for column in _listed(columns)]


def _sql(column: str) -> str:
    """As in Deequ, a dot leads into a struct, unless the name is in backticks."""
    if re.fullmatch(r"`([^`]|``)+`", column):
        return column
    return ".".join(f"`{part.replace('`', '``')}`" for part in column.split("."))
