"""Measures a whole process, from its start to its exit."""

import os
import subprocess
import sys
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).parent.parent
DATA_FAILED = 5  # Fireline's exit code.


class BenchmarkError(Exception):
    """A contender failed, or the answers differ."""


@dataclass(frozen=True)
class Run:
    seconds: float
    peak_mib: float | None
    output: str


def run(
    command: Sequence[str],
    *,
    count_lines: bool = False,
    code: int = 0,
    env: Mapping[str, str] | None = None,
) -> Run:
    """Run a command to its end, keeping its output or only the number of its lines.

    Linux counts the parent's memory in a child's peak, so the harness imports no engine itself.
    """
    start = time.perf_counter()
    with subprocess.Popen(command, cwd=ROOT, env=env, stdout=subprocess.PIPE, text=True) as process:
        assert process.stdout is not None
        output = str(sum(1 for _ in process.stdout)) if count_lines else process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode != code:
        raise BenchmarkError(f"{' '.join(command)} ended with code {process.returncode}")
    return Run(seconds, usage.ru_maxrss / 1024, output)


def python(module: str, *args: object) -> list[str]:
    """The command that runs a module of this package."""
    return [sys.executable, "-m", f"bench.{module}", *map(str, args)]
