"""Fireline beside the least that its work could cost: decoding the columns, and starting at all."""

import re
import sys
from pathlib import Path

from bench import datasets
from bench.contenders import PROGRAM, check_command, parse_report
from bench.process import ROOT, BenchmarkError
from bench.race import Race, commands_in_turn

TINY_ROWS = 100
TINY_RUNS = 21


def decoding_race(data: Path, rounds: int) -> str:
    suite = (ROOT / "bench/orders.yaml").read_text()
    every = re.findall(r'\("(\w+)", pa\.', (ROOT / "bench/make_orders.py").read_text())
    columns = [name for name in every if re.search(rf"\b{name}\b", suite)]
    decode = [str(Path(PROGRAM).with_name("decode_only")), str(data), *columns]
    runs = commands_in_turn(
        {"Fireline": check_command("orders", data), "Only decoding": decode}, rounds
    )
    return Race(f"decoding: the {len(columns)} columns that the 40 metrics read", runs).table()


def start_up_race(cache: Path) -> str:
    (file,) = map(str, datasets.orders(cache, TINY_ROWS, files=1).iterdir())
    count = "import duckdb, sys; print(duckdb.read_parquet(sys.argv[1]).count('*').fetchone()[0])"
    commands = {
        "Fireline": check_command("orders-footers", Path(file)),
        "Python and DuckDB": [sys.executable, "-c", count, file],
    }
    runs = commands_in_turn(commands, TINY_RUNS)
    ours, theirs = (each[0].output for each in runs.values())
    if parse_report(ours)["rows"] != TINY_ROWS or int(theirs) != TINY_ROWS:
        raise BenchmarkError("the counts of the small file differ")
    return Race(f"start-up: {TINY_ROWS} rows, the median of {TINY_RUNS}", runs).table()
