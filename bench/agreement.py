"""Decides whether two engines gave the same answers."""

import math
from collections.abc import Mapping

from bench.contenders import Answers

# An exact distinct count, or the two values between which a quantile must lie.
Truth = Mapping[str, int | list[float]]

RELATIVE_TOLERANCE = 1e-9
STANDARD_ERRORS = 3
# These involve no rounding, so that they must be equal. So must a histogram's bins.
EXACT = ("rows", "minimum_", "maximum_", "min_length_", "max_length_", "sum_unit_price")


def allowed_range(truth: int | list[float], distinct_error: float) -> tuple[float, float]:
    if isinstance(truth, list):
        return truth[0], truth[1]
    # A sketch of few registers overshoots further than it undershoots: its error is a factor.
    factor = math.exp(STANDARD_ERRORS * distinct_error)
    return truth / factor, truth * factor


def agrees(name: str, answer: object, expected: object) -> bool:
    if isinstance(answer, int | float) and isinstance(expected, int | float):
        if name.startswith("null_percent_"):  # SUMMARIZE rounds it to two places.
            return math.isclose(answer, expected, abs_tol=0.00501)
        tolerance = 0 if name.startswith(EXACT) else RELATIVE_TOLERANCE
        return math.isclose(answer, expected, rel_tol=tolerance)
    return answer == expected


def disagreements(
    answers: Answers, reference: Answers, truth: Truth, distinct_error: float
) -> list[str]:
    """A line for each answer that is wrong or missing. Estimates are held to the truth."""
    lines = []
    for name in reference | answers:
        answer = answers.get(name)
        if name in truth:
            low, high = allowed_range(truth[name], distinct_error)
            if not (isinstance(answer, int | float) and low <= answer <= high):
                lines.append(f"{name} is {answer}, outside {low:g} to {high:g}")
        elif answer is None or not agrees(name, answer, reference.get(name)):
            lines.append(f"{name} is {answer}, not {reference.get(name)}")
    return lines
