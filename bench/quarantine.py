"""Times a check beside the same check writing its rows."""

import json
import shutil
import tempfile
from pathlib import Path

from bench.contenders import PROGRAM
from bench.process import DATA_FAILED, ROOT, BenchmarkError, Run, python, run
from bench.race import Race

OUTPUTS = {
    "Check": [],
    "With --quarantine": ["quarantine"],
    "With --clean too": ["quarantine", "clean"],
}


def quarantine_race(data: Path, cache: Path, rounds: int) -> str:
    suite = ROOT / "bench/orders-rules.yaml"
    check = [PROGRAM, "check", str(data), "--suite", str(suite), "--format", "json"]
    runs: dict[str, list[Run]] = {name: [] for name in OUTPUTS}
    with tempfile.TemporaryDirectory(dir=cache.resolve()) as folder:
        for _ in range(1 + rounds):
            for name, kinds in OUTPUTS.items():
                shutil.rmtree(folder, ignore_errors=True)
                flags = [f"--{kind}={folder}/{kind}" for kind in kinds]
                runs[name].append(run([*check, *flags], code=DATA_FAILED))
        audit = json.loads(run(python("rivals.quarantined", data, folder)).output)
    report = json.loads(runs["Check"][0].output)
    failing = {r["id"]: r["failing_rows"] for r in report["results"] if r.get("failing_rows")}
    written = audit["quarantined"] + audit["clean"]
    if (audit["quarantined"], audit["issues"], written) != (audit["bad"], failing, report["rows"]):
        raise BenchmarkError(f"the rows that were written are not those that fail: {audit}")
    title = f"quarantine: {audit['bad']:,} rows fail a rule, as DuckDB finds too"
    return Race(title, {name: timed[1:] for name, timed in runs.items()}).table()
