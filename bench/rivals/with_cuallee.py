"""The shared rules in cuallee, on DuckDB."""

import json
import sys

import duckdb
from cuallee import Check

from bench.rivals import shared_rules as rules

KINDS = {
    "is_complete": "not_null",
    "is_contained_in": "in",
    "is_between": "between",
    "has_pattern": "matches",
    "is_unique": "unique",
}


def main() -> None:
    check = Check(table_name=sys.argv[1])
    for column in rules.COMPLETE:
        check.is_complete(column)
    for column, known in rules.KNOWN.items():
        check.is_contained_in(column, tuple(known))
    for column, bounds in rules.RANGES.items():
        check.is_between(column, bounds)
    for column, pattern in rules.MATCHED.items():
        check.has_pattern(column, pattern)
    for column in rules.UNIQUE:
        check.is_unique(column)
    connection = duckdb.connect(config={"autoinstall_known_extensions": False})
    connection.execute("SET enable_progress_bar = false")
    rows = list(check.validate(connection).itertuples())
    # It takes a null to fail every rule.
    nulls = {row.column: row.violations for row in rows if row.rule == "is_complete"}
    answers = {
        f"{KINDS[row.rule]} {row.column}": row.violations
        - (0 if row.rule == "is_complete" else nulls[row.column])
        for row in rows
    }
    print(json.dumps(answers))


if __name__ == "__main__":
    main()
