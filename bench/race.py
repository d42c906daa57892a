"""Runs a suite on every contender in turn, and reports the medians."""

import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from statistics import median

from bench.agreement import disagreements
from bench.contenders import Contender, contenders
from bench.datasets import files_in, reshaped
from bench.process import BenchmarkError, Run, python, run


@dataclass(frozen=True)
class Race:
    title: str
    runs: dict[str, list[Run]]  # By contender, Fireline first.

    def table(self) -> str:
        seconds = {name: median(run.seconds for run in runs) for name, runs in self.runs.items()}
        ours = next(iter(seconds.values()))
        lines = [
            self.title,
            f"  {'':24}{'Seconds':>9}{'Range':>18}{'Ratio':>8}{'Peak MiB':>10}",
        ]
        for name, runs in self.runs.items():
            times = sorted(run.seconds for run in runs)
            spread = f"{times[0]:.3f}-{times[-1]:.3f}"
            peaks = [run.peak_mib for run in runs if run.peak_mib]
            peak = f"{max(peaks):,.0f}" if peaks else ""
            lines.append(
                f"  {name:24}{seconds[name]:9.3f}{spread:>18}{seconds[name] / ours:8.2f}{peak:>10}"
            )
        return "\n".join(lines)


def in_turn(field: Mapping[str, Callable[[], Run]], rounds: int) -> dict[str, list[Run]]:
    """After a round that only warms the caches."""
    timed = [[start() for start in field.values()] for _ in range(1 + rounds)]
    return {name: [each[i] for each in timed[1:]] for i, name in enumerate(field)}


def commands_in_turn(commands: Mapping[str, list[str]], rounds: int) -> dict[str, list[Run]]:
    return in_turn({name: partial(run, command) for name, command in commands.items()}, rounds)


def race(suite: str, data: Path, rounds: int) -> Race:
    return race_between(contenders(suite, data), suite, data, rounds)


def shape_race(shape: str, data: Path, rounds: int) -> Race:
    """The forty metrics on the same rows in other files."""
    timed = race_between(contenders("orders", reshaped(data, shape)), "orders", data, rounds)
    return Race(f"{shape}, {timed.title}", timed.runs)


def race_between(field: list[Contender], suite: str, data: Path, rounds: int) -> Race:
    """Time `rounds` rounds, after one that only warms the caches. Every answer is checked."""
    truth = json.loads(run(python("rivals.exact", suite, files_in(data))).output)
    runs: dict[str, list[Run]] = {contender.name: [] for contender in field}
    for _ in range(1 + rounds):
        for contender in field:
            runs[contender.name].append(contender.run())
        reference = field[0].parse(runs[field[0].name][0].output)
        faults = [
            f"{contender.name}: {line}"
            for contender in field
            for line in disagreements(
                contender.parse(runs[contender.name][-1].output),
                reference,
                truth,
                contender.distinct_error,
            )
        ]
        if faults:
            raise BenchmarkError("\n  ".join([f"the answers to {suite} differ", *faults]))
    title = f"{suite}: {len(reference)} metrics, on which all agree"
    return Race(title, {name: timed[1:] for name, timed in runs.items()})
