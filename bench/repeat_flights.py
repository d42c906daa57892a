"""Writes the 336,776 flights of New York in 2013 as 30 equal Parquet files."""

import sys
from pathlib import Path

import pyarrow.csv as pacsv
import pyarrow.parquet as pq

COPIES = 30


def main() -> None:
    source, folder = map(Path, sys.argv[1:])
    table = pacsv.read_csv(source, convert_options=pacsv.ConvertOptions(strings_can_be_null=True))
    folder.mkdir(parents=True)
    for copy in range(COPIES):
        pq.write_table(table, folder / f"part-{copy:05d}.parquet")


if __name__ == "__main__":
    main()
