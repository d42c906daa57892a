"""Generates the benchmark's tables, once for each size."""

import hashlib
import shutil
import sys
from collections.abc import Callable
from pathlib import Path

from bench.process import python, run

GENERATOR = Path(__file__).with_name("make_orders.py")
# Those of reshape.py, which the harness cannot import: a child's peak memory counts its parent's.
SHAPES = ["csv", "zstd", "one-row-group", "small-files", "wide"]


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


def flights(cache: Path, cases: Path) -> Path:
    return generated(
        cache.resolve() / "flights",
        lambda folder: python("repeat_flights", cases / "data/flights.csv.gz", folder),
    )


def files_in(folder: Path) -> str:
    """The glob that rivals are given."""
    return f"{folder}/*{next(folder.iterdir()).suffix}"
