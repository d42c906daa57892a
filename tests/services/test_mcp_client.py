import json
import subprocess
from pathlib import Path

import pyarrow as pa
from harness import PROGRAM

from tools.servers.installed import peers_python


def test_the_official_client_discovers_suggests_and_checks(spark):
    table = spark.load("mcp_parcels", pa.table({"id": range(200), "size": ["S", "L"] * 100}))
    command = [peers_python(), "-P", Path(__file__).with_name("mcp_session.py"), PROGRAM]
    seen = json.loads(subprocess.check_output([*command, spark.url, table], timeout=300))
    assert {"query", "profile", "suggest", "check", "history", "jobs"} <= set(seen["tools/list"])
    assert {"database": "default"} in map(json.loads, seen["databases"].splitlines())
    assert json.loads(seen["tables"])["table"] == table
    assert [json.loads(row)["col_name"] for row in seen["describe"].splitlines()] == ["id", "size"]
    assert json.loads(seen["meta"])["rowCount"] == 200
    report = json.loads(seen["check"])
    assert (report["status"], report["engine"], report["rows"]) == ("pass", "spark", 200)
    assert {"not_null", "unique", "in"} <= {result["rule"] for result in report["results"]}
