"""The shared rules as a Soda Core contract, on DuckDB."""

import json
import logging
import sys
from collections import defaultdict
from tempfile import NamedTemporaryFile
from typing import Any

import duckdb
from soda_core.contracts import verify_contract_locally
from soda_duckdb import DuckDBDataSource

from bench.rivals import shared_rules as rules


def contract() -> dict[str, object]:
    checks: dict[str, list[dict[str, Any]]] = defaultdict(list)
    for column in rules.COMPLETE:
        checks[column].append({"missing": {"name": f"not_null {column}"}})
    for column, known in rules.KNOWN.items():
        checks[column].append({"invalid": {"name": f"in {column}", "valid_values": known}})
    for column, (low, high) in rules.RANGES.items():
        bounds = {"valid_min": low, "valid_max": high}
        checks[column].append({"invalid": {"name": f"between {column}", **bounds}})
    for column, pattern in rules.MATCHED.items():
        form = {"name": column, "regex": pattern}
        checks[column].append({"invalid": {"name": f"matches {column}", "valid_format": form}})
    for column in rules.UNIQUE:
        checks[column].append({"duplicate": {"name": f"unique {column}"}})
    columns = [{"name": column, "checks": each} for column, each in checks.items()]
    return {"dataset": "files/main/orders", "columns": columns}


def main() -> None:
    logging.disable()
    connection = duckdb.connect(config={"autoinstall_known_extensions": False})
    connection.execute("SET enable_progress_bar = false")
    connection.read_parquet(sys.argv[1]).create_view("orders")
    source = DuckDBDataSource.from_existing_cursor(connection, name="files")
    with NamedTemporaryFile("w", suffix=".yaml") as file:
        print(json.dumps(contract()), file=file, flush=True)
        session = verify_contract_locally(data_sources=[source], contract_file_path=file.name)
    (verified,) = session.contract_verification_results
    print(json.dumps({each.check.name: each.threshold_value for each in verified.check_results}))


if __name__ == "__main__":
    main()
