"""Deequ's answers to the orders suite: FOLDER and Spark's settings in, JSON Lines out.

It answers once for each line on standard input, so that its time holds no start-up.
"""

import json
import sys
from typing import Any

from pyspark.sql import SparkSession

from bench.rivals import orders
from bench.rivals.orders import Row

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


def analyzers(jvm: Any) -> dict[str, Any]:
    deequ = jvm.com.amazon.deequ.analyzers
    none = jvm.scala.Option.empty()

    def sequence(*items: str) -> Any:
        return jvm.PythonUtils.toSeq(list(items)).toList()

    def regex(pattern: str) -> Any:
        return jvm.scala.util.matching.Regex(pattern, sequence())

    count = getattr(getattr(deequ, "Histogram$Count$"), "MODULE$")
    return {
        "rows": deequ.Size(none),
        **{f"completeness_{c}": deequ.Completeness(c, none, none) for c in orders.COMPLETE},
        **{f"minimum_{c}": deequ.Minimum(c, none, none) for c in ("amount", "quantity")},
        **{f"maximum_{c}": deequ.Maximum(c, none, none) for c in ("amount", "quantity")},
        **{f"mean_{c}": deequ.Mean(c, none) for c in ("amount", "discount")},
        "standard_deviation_amount": deequ.StandardDeviation("amount", none),
        **{f"sum_{c}": deequ.Sum(c, none) for c in ("tax", "unit_price")},
        **{n: deequ.Compliance(n, p, none, sequence(), none) for n, p in PREDICATES.items()},
        **{
            f"{c}_pattern": deequ.PatternMatch(c, regex(pattern), none, none)
            for c, pattern in orders.PATTERNS.items()
        },
        "min_length_email": deequ.MinLength("email", none, none),
        "max_length_note": deequ.MaxLength("note", none, none),
        **{f"uniqueness_{c}": deequ.Uniqueness(sequence(c), none, none) for c in orders.UNIQUE},
        **{f"distinct_{c}": deequ.ApproxCountDistinct(c, none) for c in orders.DISTINCT},
        **{
            name: deequ.ApproxQuantile(c, quantile, orders.RANK_ERROR, none)
            for name, (c, quantile) in orders.QUANTILES.items()
        },
        "entropy_country": deequ.Entropy("country", none),
        "histogram_status": deequ.Histogram("status", none, 1000, none, True, count),
        "correlation_amount_tax": deequ.Correlation("amount", "tax", none),
    }


def measure(spark: Any, folder: str) -> Row:
    jvm = spark._jvm
    named = analyzers(jvm)
    run = jvm.com.amazon.deequ.analyzers.runners.AnalysisRunner.onData(
        spark.read.parquet(folder)._jdf
    )
    for analyzer in named.values():
        run = run.addAnalyzer(analyzer)
    context = run.run()
    row: Row = {name: context.metric(a).get().value().get() for name, a in named.items()}
    histogram: Any = row["histogram_status"]
    bins = jvm.scala.collection.JavaConverters.mapAsJavaMap(histogram.values())
    row["histogram_status"] = {key: bins[key].absolute() for key in bins}
    return row


def main() -> None:
    folder, *settings = sys.argv[1:]
    builder = SparkSession.builder
    for setting in settings:
        builder = builder.config(*setting.split("=", 1))
    spark = builder.getOrCreate()
    print("ready", flush=True)
    for _ in sys.stdin:
        print(json.dumps(measure(spark, folder)), flush=True)
    spark.stop()


if __name__ == "__main__":
    main()
