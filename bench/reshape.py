"""Writes the rows of an orders table in another shape."""

import argparse
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.csv as pacsv
import pyarrow.parquet as pq

SMALL_FILES = 5_000
WIDE_COLUMNS = 1_000


def write_csv(files: list[Path], folder: Path) -> None:
    for file in files:
        pacsv.write_csv(pq.read_table(file), folder / f"{file.stem}.csv")


def write_zstd(files: list[Path], folder: Path) -> None:
    for file in files:
        pq.write_table(pq.read_table(file), folder / file.name, compression="zstd")


def write_one_row_group(files: list[Path], folder: Path) -> None:
    table = pq.read_table(files)
    pq.write_table(table, folder / "all.parquet", row_group_size=len(table))


def write_small_files(files: list[Path], folder: Path) -> None:
    table = pq.read_table(files)
    for index in range(SMALL_FILES):
        first, end = (len(table) * edge // SMALL_FILES for edge in (index, index + 1))
        pq.write_table(table.slice(first, end - first), folder / f"part-{index:05d}.parquet")


def write_wide(files: list[Path], folder: Path) -> None:
    """The added columns hold runs of a few values, which keeps the files small."""
    for file in files:
        table = pq.read_table(file)
        filler = pa.array(np.arange(len(table), dtype=np.int32) // 10_000)
        added = [f"extra_{index}" for index in range(WIDE_COLUMNS - table.num_columns)]
        wide = pa.table(table.columns + [filler] * len(added), names=table.column_names + added)
        pq.write_table(wide, folder / file.name)


WRITERS = {
    "csv": write_csv,
    "zstd": write_zstd,
    "one-row-group": write_one_row_group,
    "small-files": write_small_files,
    "wide": write_wide,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shape", choices=WRITERS)
    parser.add_argument("source", type=Path)
    parser.add_argument("output", type=Path)
    args = parser.parse_args()
    args.output.mkdir()
    WRITERS[args.shape](sorted(args.source.iterdir()), args.output)


if __name__ == "__main__":
    main()
