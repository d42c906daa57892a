"""What the rivals share of the orders suites. It imports no engine."""

import json
import math
import sys
from collections.abc import Callable, Mapping

Row = dict[str, object]

COMPLETE = [
    *("order_id", "order_key", "customer_id", "status", "country"),
    *("email", "note", "amount", "discount", "shipped_at"),
]
KNOWN = {
    "status": ["delivered", "shipped", "paid", "pending", "cancelled", "returned"],
    "country": [
        *("US", "GB", "DE", "FR", "CA", "JP", "AU", "IN", "BR"),
        *("ES", "IT", "NL", "SE", "MX", "PL", "CH", "KR", "SG"),
    ],
    "currency": ["USD", "EUR", "GBP", "JPY", "CAD", "AUD"],
}
PATTERNS = {
    "email": r"^[A-Za-z0-9._%+-]+@[A-Za-z0-9.-]+\.[A-Za-z]{2,}$",
    "note": r"https?://[^\s/$.?#][^\s]*",
}
UNIQUE = ["order_id", "order_key"]
DISTINCT = ["customer_id", "email"]
QUANTILES = {"median_amount": ("amount", 0.5), "p95_tax": ("tax", 0.95)}
# SUMMARIZE rounds the quartiles of decimals, and its digest blurs those of few values.
PROFILED_MEDIANS = ["order_id", "customer_id", "amount", "tax"]
RANK_ERROR = 0.01
NULL_BIN = "NullValue"


def category_metrics(
    counts: Mapping[str, Mapping[str | None, int]],
    known: Mapping[str, list[str]] = KNOWN,
    entropy_of: str = "country",
    histogram_of: str = "status",
) -> Row:
    """The metrics that follow from how often each value of each category occurs."""
    row: Row = {}
    for column, values in known.items():
        passing = sum(n for key, n in counts[column].items() if key is None or key in values)
        row[f"known_{column}"] = passing / sum(counts[column].values())
    present = [n for key, n in counts[entropy_of].items() if key is not None]
    shares = [n / sum(present) for n in present]
    row[f"entropy_{entropy_of}"] = -sum(share * math.log(share) for share in shares)
    row[f"histogram_{histogram_of}"] = {
        NULL_BIN if key is None else key: n for key, n in counts[histogram_of].items()
    }
    return row


def answer(suites: Mapping[str, Callable[[str], Row]]) -> None:
    """Run the suite that the command line names, on the files of its glob."""
    suite, files = sys.argv[1:]
    print(json.dumps(suites[suite](files), default=float))
