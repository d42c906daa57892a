"""Times a full run beside an incremental one, after one file is added to a hundred."""

import json
import os
import re
import shutil
import tempfile
from functools import partial
from pathlib import Path

from bench import datasets
from bench.contenders import FIRELINE_DISTINCT_ERROR, PROGRAM, Contender, parse_report
from bench.process import ROOT, BenchmarkError, Run, run
from bench.race import race_between

OLD_FILES = 100
OLD_FILES_GLOB = "part-000??.parquet"
KEY_COUNT_RULE = re.compile(r"  - (uniqueness|entropy):.*\n    name:.*\n")


def rerun_race(cache: Path, rows: int, rounds: int) -> str:
    """The suite is that of `orders` without its key counts."""
    data = datasets.orders(cache, rows + rows // OLD_FILES, files=OLD_FILES + 1)
    with tempfile.TemporaryDirectory(dir=cache.resolve()) as folder:
        suite, before, after = (Path(folder, name) for name in ("suite.yaml", "before", "after"))
        suite.write_text(KEY_COUNT_RULE.sub("", (ROOT / "bench/orders.yaml").read_text()))
        check = [PROGRAM, "check", "--suite", str(suite), "--format", "json"]
        incremental = [*check, "--incremental", "--dataset", "orders", "--store"]
        before.mkdir()
        run([*incremental, str(before / "store.db"), str(data / OLD_FILES_GLOB)])

        def rerun() -> Run:
            shutil.rmtree(after, ignore_errors=True)
            shutil.copytree(before, after)
            os.sync()  # Or the run's commit would wait for the copy to reach the disk.
            done = run([*incremental, str(after / "store.db"), str(data)])
            notes = json.loads(done.output)["notes"]
            if f"incremental: read 1 of {OLD_FILES + 1} files" not in notes:
                raise BenchmarkError(f"the rerun did not read just the new file: {notes}")
            return done

        full = partial(run, [*check, str(data)])
        field = [
            Contender("Fireline, rerun", rerun, FIRELINE_DISTINCT_ERROR, parse_report),
            Contender("Fireline, full run", full, FIRELINE_DISTINCT_ERROR, parse_report),
        ]
        table = race_between(field, "orders", data, rounds).table()
    return table.replace("orders", f"incremental, one file added to {OLD_FILES}", 1)
