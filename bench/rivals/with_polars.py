"""The orders suites on Polars, with its default of all cores."""

import polars as pl
from polars import col

from bench.rivals import orders
from bench.rivals.orders import Row

FOOTER_METRICS = {
    "rows": pl.len(),
    **{f"completeness_{column}": col(column).count() / pl.len() for column in orders.COMPLETE},
    "minimum_amount": col("amount").min(),
    "minimum_quantity": col("quantity").min(),
    "maximum_quantity": col("quantity").max(),
}


def share(predicate: pl.Expr) -> pl.Expr:
    return predicate.sum() / pl.len()


SCAN_METRICS = {
    **FOOTER_METRICS,
    "maximum_amount": col("amount").max(),
    "mean_amount": col("amount").mean(),
    "mean_discount": col("discount").mean(),
    "standard_deviation_amount": col("amount").std(ddof=0),
    "sum_tax": col("tax").sum(),
    "sum_unit_price": col("unit_price").sum(),
    "amount_in_range": share(col("amount").is_null() | (col("amount") >= 0)),
    "quantity_in_range": share(col("quantity").is_null() | col("quantity").is_between(1, 20)),
    "shipped_after_created": share(col("created_at") <= col("shipped_at")),
    "tax_within_amount": share(col("tax") <= col("amount")),
    **{
        f"{column}_pattern": share(col(column).str.contains(pattern))
        for column, pattern in orders.PATTERNS.items()
    },
    "min_length_email": col("email").str.len_chars().min(),
    "max_length_note": col("note").str.len_chars().max(),
    **{
        f"distinct_{column}": col(column).drop_nulls().approx_n_unique()
        for column in orders.DISTINCT
    },
    **{name: col(column).quantile(rank) for name, (column, rank) in orders.QUANTILES.items()},
    "correlation_amount_tax": pl.corr("amount", "tax"),
}


def collect(query: pl.LazyFrame) -> pl.DataFrame:
    return query.collect(engine="streaming")


def key_counts(table: pl.LazyFrame, key: str) -> pl.LazyFrame:
    return table.group_by(key).len("n")


def table_of(files: str) -> pl.LazyFrame:
    """Text is parsed once, into memory, for all the queries."""
    if not files.endswith(".csv"):
        return pl.scan_parquet(files)
    types = {
        "created_at": pl.Datetime(),
        "shipped_at": pl.Datetime(),
        "unit_price": pl.Decimal(12, 2),
    }
    return collect(pl.scan_csv(files, schema_overrides=types).drop("order_date", "is_gift")).lazy()


def all_metrics(files: str) -> Row:
    """One fused scan, and a grouping for each key and each category."""
    table = table_of(files)
    row = collect(table.select(**SCAN_METRICS)).row(0, named=True)
    for column in orders.UNIQUE:
        keys = key_counts(table, column).drop_nulls()
        once = collect(keys.select((col("n") == 1).sum() / col("n").sum()))
        row[f"uniqueness_{column}"] = once.item()
    counts = {column: dict(collect(key_counts(table, column)).rows()) for column in orders.KNOWN}
    return row | orders.category_metrics(counts)


def footer_metrics(files: str) -> Row:
    return collect(pl.scan_parquet(files).select(**FOOTER_METRICS)).row(0, named=True)


if __name__ == "__main__":
    orders.answer({"orders": all_metrics, "orders-footers": footer_metrics})
