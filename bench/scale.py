"""Ten times the rows, with exact keys and quantiles, under a bound on memory."""

from pathlib import Path

from bench import datasets
from bench.agreement import disagreements
from bench.contenders import check_command, parse_report
from bench.process import BenchmarkError
from bench.race import Race, commands_in_turn

BOUND = ["--memory", "1GB"]


def scale_race(cache: Path, rows: int, rounds: int) -> str:
    small = check_command("orders-exact", datasets.orders(cache, rows))
    large = check_command("orders-exact", datasets.orders(cache, 10 * rows, files=200))
    commands = {
        f"{rows:,} rows": small + BOUND,
        f"{10 * rows:,} rows": large + BOUND,
        "The same, unbounded": large,
    }
    runs = commands_in_turn(commands, rounds)
    _, bounded, unbounded = (parse_report(each[0].output) for each in runs.values())
    if faults := disagreements(bounded, unbounded, {}, distinct_error=0):
        raise BenchmarkError("\n  ".join(["spilling changed the answers", *faults]))
    return Race(f"scale: {len(bounded)} metrics with {' '.join(BOUND)}", runs).table()
