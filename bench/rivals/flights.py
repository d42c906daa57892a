"""The flights suite on DuckDB, in the forms that are fastest for the orders suite."""

import duckdb

from bench.rivals import orders
from bench.rivals.orders import Row
from bench.rivals.with_duckdb import SETTINGS, key_counts, quoted, select, share

COMPLETE = [
    *("dep_time", "dep_delay", "arr_time", "arr_delay", "carrier"),
    *("flight", "tailnum", "origin", "air_time", "time_hour"),
]
KNOWN = {
    "origin": ["EWR", "JFK", "LGA"],
    "carrier": ["UA", "B6", "EV", "DL", "AA", "MQ", "US", "9E", "WN", "VX", "FL", "AS"],
    "dest": ["ORD", "ATL", "LAX", "BOS", "MCO", "CLT", "SFO", "FLL", "MIA", "DCA", "DTW", "DFW"],
}
DISTINCT = ["tailnum", "flight"]
QUANTILES = {"median_air_time": ("air_time", 0.5), "p95_arr_delay": ("arr_delay", 0.95)}

SCAN_METRICS = {
    "rows": "count(*)",
    **{f"completeness_{column}": f"count({column}) / count(*)" for column in COMPLETE},
    "minimum_dep_delay": "min(dep_delay)",
    "maximum_dep_delay": "max(dep_delay)",
    "minimum_distance": "min(distance)",
    "maximum_distance": "max(distance)",
    "mean_arr_delay": "avg(arr_delay)",
    "mean_air_time": "avg(air_time)",
    "standard_deviation_arr_delay": "stddev_pop(arr_delay)",
    "sum_distance": "sum(distance)",
    "sum_air_time": "sum(air_time)",
    "dep_time_in_range": share("dep_time IS NULL OR dep_time BETWEEN 1 AND 2359"),
    "air_time_in_range": share("air_time IS NULL OR air_time >= 25"),
    "arrived_after_leaving": share("dep_time <= arr_time"),
    "made_up_time": share("arr_delay <= dep_delay"),
    "tailnum_pattern": share("regexp_matches(tailnum, '^N[0-9A-Z]{4,5}$')"),
    "dest_pattern": share("regexp_matches(dest, '^[A-Z]{3}$')"),
    "min_length_tailnum": "min(length(tailnum))",
    "max_length_tailnum": "max(length(tailnum))",
    **{f"distinct_{column}": f"approx_count_distinct({column})" for column in DISTINCT},
    # On rows in order of time, `reservoir_quantile` misses the allowed rank.
    **{
        name: f"approx_quantile({column}, {quantile})"
        for name, (column, quantile) in QUANTILES.items()
    },
    "correlation_of_delays": "corr(dep_delay, arr_delay)",
}
KEY_METRICS = {
    "uniqueness_of_flights": ("year, month, day, carrier, flight", "count_if(n = 1) / sum(n)"),
    "distinctness_of_planes": ("tailnum, time_hour", "count(*) / sum(n)"),
}


def all_metrics(files: str) -> Row:
    table = quoted(files)
    row = select(SCAN_METRICS, table)
    for name, (key, metric) in KEY_METRICS.items():
        row |= select({name: metric}, f"(SELECT count(*) AS n FROM {table} GROUP BY {key})")
    counts = {
        column: dict(duckdb.execute(key_counts(table, column)).fetchall()) for column in KNOWN
    }
    return row | orders.category_metrics(counts, KNOWN, entropy_of="dest", histogram_of="carrier")


if __name__ == "__main__":
    duckdb.execute(SETTINGS)
    orders.answer({"flights": all_metrics})
