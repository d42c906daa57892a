"""Python's own assertions and anomaly strategies, as the native module calls them."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from decimal import Decimal
from typing import Any, NamedTuple, TypeAlias

from fireline.errors import EvaluationError

Metrics: TypeAlias = Mapping[str, Any]
Ruling: TypeAlias = dict[str, Any]
Strategy: TypeAlias = Callable[[list[float], Any], bool | tuple[float | None, float | None] | None]


class Bin(NamedTuple):
    absolute: float
    ratio: float


class Bucket(NamedTuple):
    lowValue: float
    highValue: float
    size: int


@dataclass(frozen=True)
class Judge:
    name: str
    needs_history: bool
    rule: Callable[[Any, Metrics, list[float]], Ruling]

    def __call__(self, value: Any, metrics: Metrics, earlier: list[float]) -> Ruling:
        # Deequ's functions take doubles, and Decimal("0.1") is less than 0.1.
        value = float(value) if isinstance(value, Decimal) else value
        try:
            return self.rule(value, metrics, earlier)
        except Exception as error:
            raise EvaluationError(f"{type(error).__name__}: {error}") from error


def asserting(holds: Callable[[Any], object], view: Callable[[Metrics], object] | None) -> Judge:
    """It is given the rule's value, or else what `view` makes of all its metrics."""

    def rule(value: Any, metrics: Metrics, _: list[float]) -> Ruling:
        return {"status": "pass" if holds(view(metrics) if view else value) else "fail"}

    name = getattr(holds, "__name__", "")
    return Judge(name if name.isidentifier() else "", False, rule)


def against_history(strategy: Strategy) -> Judge:
    def rule(value: Any, _: Metrics, earlier: list[float]) -> Ruling:
        answer: Any = strategy(earlier, value)
        if answer is None:
            return {"status": "skipped"}
        if isinstance(answer, bool) or getattr(answer, "shape", None) == ():
            return {"status": "pass" if answer else "fail"}
        low, high = answer
        within = (low is None or value >= low) and (high is None or value <= high)
        ends = {key: float(end) for key, end in (("low", low), ("high", high)) if end is not None}
        return {"status": "pass" if within else "fail", **ends}

    return Judge("", True, rule)


def bins(metrics: Metrics) -> dict[str, Bin]:
    counts = {
        name.split(".", 2)[2]: n for name, n in metrics.items() if name.split(".")[1] == "abs"
    }
    rest = sum(n for name, n in metrics.items() if name.split(".")[1] in ("nullCount", "tailCount"))
    rows = sum(counts.values()) + rest
    return {key: Bin(n, n / rows if rows else 0) for key, n in counts.items()}


def buckets(metrics: Metrics) -> list[Bucket]:
    return [
        Bucket(*(metrics[f"KLL.{part}.{i}"] for part in ("low", "high", "count")))
        for i in range(int(metrics["KLL.buckets"]))
    ]
