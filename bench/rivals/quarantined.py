"""Counts with DuckDB the rows that fail orders-rules.yaml, and those that Fireline wrote."""

import json
import sys

import duckdb

from bench.rivals.with_duckdb import SETTINGS

BAD_ROWS = r"""
SELECT count(*) FROM read_parquet($data)
WHERE order_id IS NULL OR order_key IS NULL OR customer_id IS NULL OR status IS NULL
  OR country IS NULL OR email IS NULL OR amount IS NULL
  OR created_at > shipped_at OR tax > amount OR amount < 0 OR quantity NOT BETWEEN 1 AND 20
  OR status IN ('SHIPPED', 'unknown') OR country IN ('usa', 'XX') OR currency IN ('usd', '???')
  OR NOT regexp_full_match(email, '[A-Za-z0-9._%+-]+@[A-Za-z0-9.-]+\.[A-Za-z]{2,}')
  OR order_id IN (SELECT order_id FROM read_parquet($data) GROUP BY 1 HAVING count(*) > 1)
  OR order_key IN (SELECT order_key FROM read_parquet($data) GROUP BY 1 HAVING count(*) > 1)
"""
ROWS = "SELECT count(*) FROM read_parquet($data)"
ISSUES = "SELECT i.id, count(*) FROM (SELECT unnest(_issues) i FROM read_parquet($data)) GROUP BY 1"


def ask(query: str, folder: str) -> list[tuple[object, ...]]:
    return duckdb.execute(query, {"data": f"{folder}/*.parquet"}).fetchall()


def main() -> None:
    data, written = sys.argv[1:]
    duckdb.execute(SETTINGS)
    counts = {
        "bad": ask(BAD_ROWS, data)[0][0],
        "quarantined": ask(ROWS, f"{written}/quarantine")[0][0],
        "clean": ask(ROWS, f"{written}/clean")[0][0],
        "issues": {row[0]: row[1] for row in ask(ISSUES, f"{written}/quarantine")},
    }
    print(json.dumps(counts))


if __name__ == "__main__":
    main()
