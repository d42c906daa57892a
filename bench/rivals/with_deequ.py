"""Deequ's answers to the orders suite: FOLDER, MASTER, HEAP and settings in, JSON Lines out.

It answers once for each line on standard input, so that its time holds no start-up.
"""

import json
import sys
from typing import Any

from bench.rivals import orders
from bench.rivals.orders import Row
from tools.servers.deequ import Deequ, start_deequ

PREDICATES = {
    **{
        f"known_{column}": f"{column} IS NULL OR {column} IN {tuple(known)}"
        for column, known in orders.KNOWN.items()
    },
    "amount_in_range": "amount IS NULL OR amount >= 0",
    "quantity_in_range": "quantity IS NULL OR quantity BETWEEN 1 AND 20",
    "shipped_after_created": "created_at <= shipped_at",
    "tax_within_amount": "tax <= amount",
}


def analyzers(deequ: Deequ) -> dict[str, Any]:
    make = deequ.analyzer
    return {
        "rows": make("Size"),
        **{f"completeness_{c}": make("Completeness", c) for c in orders.COMPLETE},
        **{f"minimum_{c}": make("Minimum", c) for c in ("amount", "quantity")},
        **{f"maximum_{c}": make("Maximum", c) for c in ("amount", "quantity")},
        **{f"mean_{c}": make("Mean", c) for c in ("amount", "discount")},
        "standard_deviation_amount": make("StandardDeviation", "amount"),
        **{f"sum_{c}": make("Sum", c) for c in ("tax", "unit_price")},
        **{name: make("Compliance", name, predicate) for name, predicate in PREDICATES.items()},
        **{
            f"{c}_pattern": make("PatternMatch", c, deequ.regex(pattern))
            for c, pattern in orders.PATTERNS.items()
        },
        "min_length_email": make("MinLength", "email"),
        "max_length_note": make("MaxLength", "note"),
        **{f"uniqueness_{c}": make("Uniqueness", [c]) for c in orders.UNIQUE},
        **{f"distinct_{c}": make("ApproxCountDistinct", c) for c in orders.DISTINCT},
        **{
            name: make("ApproxQuantile", c, quantile, orders.RANK_ERROR)
            for name, (c, quantile) in orders.QUANTILES.items()
        },
        "entropy_country": make("Entropy", "country"),
        "histogram_status": make("Histogram", "status"),
        "correlation_amount_tax": make("Correlation", "amount", "tax"),
    }


def measure(deequ: Deequ, folder: str) -> Row:
    named = analyzers(deequ)
    context = deequ.analyse(deequ.session.read().parquet(folder), named.values())
    row: Row = {name: context.metric(a).get().value().get() for name, a in named.items()}
    histogram: Any = row["histogram_status"]
    bins = deequ.converters.mapAsJavaMap(histogram.values())
    row["histogram_status"] = {key: bins[key].absolute() for key in bins}
    return row


def main() -> None:
    folder, master, heap, *pairs = sys.argv[1:]
    settings = dict(pair.split("=", 1) for pair in pairs)
    with start_deequ("2.0.7", master=master, heap=heap, jvm_options=(), settings=settings) as deequ:
        print("ready", flush=True)
        for _ in sys.stdin:
            print(json.dumps(measure(deequ, folder)), flush=True)


if __name__ == "__main__":
    main()
