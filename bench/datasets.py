"""Generates the benchmark's tables, once for each size."""

import hashlib
import shutil
import sys
from pathlib import Path

from bench.process import python, run

GENERATOR = Path(__file__).with_name("make_orders.py")


def orders(cache: Path, rows: int, files: int = 20) -> Path:
    """The folder of the orders table. It gets its name only once it is whole."""
    version = hashlib.sha256(GENERATOR.read_bytes()).hexdigest()[:8]
    folder = cache.resolve() / f"orders-{rows}-{files}-{version}"
    if not folder.exists():
        print(f"Generating {rows:,} rows in {folder} ...", file=sys.stderr)
        unfinished = folder.with_suffix(".unfinished")
        shutil.rmtree(unfinished, ignore_errors=True)
        run(python("make_orders", unfinished, "--rows", rows, "--files", files))
        unfinished.rename(folder)
    return folder
