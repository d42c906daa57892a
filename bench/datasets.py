"""Generates the benchmark's tables, once for each size."""

import hashlib
import shutil
import sys
from collections.abc import Callable
from pathlib import Path

from bench.process import python, run

GENERATOR = Path(__file__).with_name("make_orders.py")


def generated(folder: Path, command: Callable[[Path], list[str]]) -> Path:
    """The folder gets its name only once it is whole."""
    if not folder.exists():
        print(f"Generating {folder} ...", file=sys.stderr)
        unfinished = folder.with_suffix(".unfinished")
        shutil.rmtree(unfinished, ignore_errors=True)
        run(command(unfinished))
        unfinished.rename(folder)
    return folder


def orders(cache: Path, rows: int, files: int = 20) -> Path:
    version = hashlib.sha256(GENERATOR.read_bytes()).hexdigest()[:8]
    return generated(
        cache.resolve() / f"orders-{rows}-{files}-{version}",
        lambda folder: python("make_orders", folder, "--rows", rows, "--files", files),
    )


def reshaped(data: Path, shape: str) -> Path:
    return generated(
        data.with_name(f"{data.name}-{shape}"),
        lambda folder: python("reshape", shape, data, folder),
    )
