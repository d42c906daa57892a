"""The orders suites on DuckDB, with its default of all cores."""

import duckdb

from bench.rivals import orders
from bench.rivals.orders import Row

SETTINGS = (
    "SET autoinstall_known_extensions = false; SET enable_progress_bar = false;"
    "SET preserve_insertion_order = false; SET parquet_metadata_cache = true"
)

# Sampling is several times faster than `approx_quantile`. At this size, the allowed rank error is
# five standard errors.
QUANTILE_SAMPLE = 62_500

# Given, since DuckDB takes over a tenth of a second to find them in each file.
CSV_COLUMNS = """{
    order_id: 'BIGINT', order_key: 'TEXT', customer_id: 'BIGINT', status: 'TEXT', country: 'TEXT',
    currency: 'TEXT', email: 'TEXT', note: 'TEXT', amount: 'DOUBLE', tax: 'DOUBLE',
    discount: 'DOUBLE', quantity: 'INTEGER', unit_price: 'DECIMAL(12, 2)', order_date: 'DATE',
    created_at: 'TIMESTAMP', shipped_at: 'TIMESTAMP', is_gift: 'BOOLEAN'
}"""

FOOTER_METRICS = {
    "rows": "count(*)",
    **{f"completeness_{column}": f"count({column}) / count(*)" for column in orders.COMPLETE},
    "minimum_amount": "min(amount)",
    "minimum_quantity": "min(quantity)",
    "maximum_quantity": "max(quantity)",
}


def share(predicate: str) -> str:
    return f"count_if({predicate}) / count(*)"


SCAN_METRICS = {
    **FOOTER_METRICS,
    "maximum_amount": "max(amount)",
    "mean_amount": "avg(amount)",
    "mean_discount": "avg(discount)",
    "standard_deviation_amount": "stddev_pop(amount)",
    "sum_tax": "sum(tax)",
    "sum_unit_price": "sum(unit_price)",
    "amount_in_range": share("amount IS NULL OR amount >= 0"),
    "quantity_in_range": share("quantity IS NULL OR quantity BETWEEN 1 AND 20"),
    "shipped_after_created": share("created_at <= shipped_at"),
    "tax_within_amount": share("tax <= amount"),
    **{
        f"{column}_pattern": share(f"regexp_matches({column}, '{pattern}')")
        for column, pattern in orders.PATTERNS.items()
    },
    "min_length_email": "min(length(email))",
    "max_length_note": "max(length(note))",
    **{f"distinct_{column}": f"approx_count_distinct({column})" for column in orders.DISTINCT},
    **{
        name: f"reservoir_quantile({column}, {quantile}, {QUANTILE_SAMPLE})"
        for name, (column, quantile) in orders.QUANTILES.items()
    },
    "correlation_amount_tax": "corr(amount, tax)",
}


def select(metrics: dict[str, str], source: str) -> Row:
    (row,) = duckdb.execute(f"SELECT {', '.join(metrics.values())} FROM {source}").fetchall()
    return dict(zip(metrics, row, strict=True))


def quoted(text: str) -> str:
    return "'" + text.replace("'", "''") + "'"


def key_counts(table: str, key: str) -> str:
    return f"SELECT {key} AS key, count(*) AS n FROM {table} GROUP BY key"


def table_of(files: str) -> str:
    """Text is parsed once, into memory, for all the queries."""
    if not files.endswith(".csv"):
        return quoted(files)
    options = f"header = 1, auto_detect = 0, allow_quoted_nulls = 0, columns = {CSV_COLUMNS}"
    duckdb.execute(
        "CREATE TABLE parsed AS SELECT * EXCLUDE (order_date, is_gift) "
        f"FROM read_csv({quoted(files)}, {options})"
    )
    return "parsed"


def all_metrics(files: str) -> Row:
    """One fused scan, and a grouping for each key and each category.

    `IN`, `entropy` and `histogram` would fit in the scan, but are slower than the groupings.
    """
    table = table_of(files)
    row = select(SCAN_METRICS, table)
    for column in orders.UNIQUE:
        row |= select(
            {f"uniqueness_{column}": "count_if(n = 1) / sum(n)"},
            f"({key_counts(table, column)}) WHERE key IS NOT NULL",
        )
    counts = {
        column: dict(duckdb.execute(key_counts(table, column)).fetchall())
        for column in orders.KNOWN
    }
    return row | orders.category_metrics(counts)


def footer_metrics(files: str) -> Row:
    return select(FOOTER_METRICS, quoted(files))


def raw_statistics(files: str) -> Row:
    """The footer suite from `parquet_metadata`, which takes any statistic at its word."""

    def over(column: str, aggregate: str) -> str:
        return f"{aggregate} FILTER (path_in_schema = '{column}')"

    rows = over(orders.COMPLETE[0], "sum(row_group_num_rows)")
    metrics = {
        "rows": rows,
        **{
            f"completeness_{column}": f"1 - {over(column, 'sum(stats_null_count)')} / {rows}"
            for column in orders.COMPLETE
        },
        "minimum_amount": over("amount", "min(TRY_CAST(stats_min_value AS DOUBLE))"),
        "minimum_quantity": over("quantity", "min(TRY_CAST(stats_min_value AS INTEGER))"),
        "maximum_quantity": over("quantity", "max(TRY_CAST(stats_max_value AS INTEGER))"),
    }
    return select(metrics, f"parquet_metadata({quoted(files)})")


if __name__ == "__main__":
    duckdb.execute(SETTINGS)
    orders.answer(
        {"orders": all_metrics, "orders-footers": footer_metrics, "raw-statistics": raw_statistics}
    )
