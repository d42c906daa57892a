"""The shared rules in Pointblank, on Polars, with only the columns that they read."""

import json
import sys

import pointblank as pb
import polars as pl

from bench.rivals import shared_rules as rules


def main() -> None:
    plan = pb.Validate(pl.read_parquet(sys.argv[1], columns=rules.COMPLETE))
    for column in rules.COMPLETE:
        plan.col_vals_not_null(column, brief=f"not_null {column}")
    for column, known in rules.KNOWN.items():
        plan.col_vals_in_set(column, [*known, None], brief=f"in {column}")
    for column, (low, high) in rules.RANGES.items():
        plan.col_vals_between(column, low, high, na_pass=True, brief=f"between {column}")
    for column, pattern in rules.MATCHED.items():
        plan.col_vals_regex(column, pattern, na_pass=True, brief=f"matches {column}")
    for column in rules.UNIQUE:
        plan.rows_distinct(column, brief=f"unique {column}")
    plan.interrogate(collect_extracts=False, collect_tbl_checked=False)
    print(json.dumps({step.brief: step.n_failed for step in plan.validation_info}))


if __name__ == "__main__":
    main()
