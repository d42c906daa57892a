"""Runs the fuzz targets in turn. Each keeps its corpus, and any input that fails, in the build."""

import argparse
import hashlib
import re
import sqlite3
import subprocess
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

ROOT = Path(__file__).parent.parent
LONGEST_INPUT = 8_192


def written_by(*tests: str) -> Iterator[Path]:
    """The end-to-end tests write files of every kind that people bring, good and bad."""
    with TemporaryDirectory() as folder:
        files = [f"tests/test_{name}.py" for name in tests]
        subprocess.run(["pytest", f"--basetemp={folder}", *files], cwd=ROOT, check=True)
        yield from (path for path in Path(folder).rglob("*") if path.is_file())


def expressions() -> Iterator[bytes]:
    for line in (ROOT / "tests/data/spark_answers.txt").read_bytes().splitlines():
        if b"  ==>  " in line:
            yield line.split(b"  ==>  ")[0]


def statements() -> list[bytes]:
    return re.findall(rb'"((?:[^"\\\n]|\\.)+)"', (ROOT / "src/expr/guard_test.cc").read_bytes())


def suites() -> Iterator[bytes]:
    for path in written_by("suite_file", "dqdl", "odcs", "deequ_suites", "convert_expectations"):
        if path.suffix not in (".parquet", ".csv", ".db"):
            yield path.read_bytes()


def field(number: int, content: bytes) -> bytes:
    """One of Protobuf's, with a number below 16 and under 128 bytes."""
    return bytes([number << 3 | 2, len(content)]) + content


def connect_plans() -> Iterator[bytes]:
    """Some of Spark's relations, each over a query."""
    query = field(10, field(1, b"SELECT 1 AS a"))
    expression = field(4, field(1, b"a > 0"))
    yield field(1, query)
    for relation in range(2, 16):
        yield field(1, field(relation, field(1, query) + field(2, expression)))


def spark_plans() -> Iterator[bytes]:
    for path in written_by("why", "lineage_names"):
        if (content := path.read_bytes()).startswith(b"{"):
            yield content


def states() -> Iterator[bytes]:
    """What lies between the header and the checksum of each record, and of each state in one."""
    for path in written_by("incremental"):
        if path.suffix != ".db":
            continue
        with closing(sqlite3.connect(path)) as store:
            for (record,) in store.execute("SELECT content FROM states"):
                yield record[6:-16]
                # Each but the last is followed by the next one's flags and key.
                yield from (rest[:-38] for rest in record.split(b"FLST\1\0")[2:-1])


SEEDS: dict[str, Callable[[], Iterable[bytes]]] = {
    "expressions": expressions,
    "guard": statements,
    "suites": suites,
    "connect_plans": connect_plans,
    "spark_plans": spark_plans,
    "states": states,
}


def passes(build: Path, target: str, seconds: int) -> bool:
    corpus = build / "corpus" / target
    if not corpus.exists():
        seeds = {seed for seed in SEEDS[target]() if len(seed) <= LONGEST_INPUT}
        corpus.mkdir(parents=True)
        for seed in seeds:
            (corpus / hashlib.sha1(seed).hexdigest()).write_bytes(seed)
    options = {
        "artifact_prefix": f"{build}/{target}-",
        "max_len": LONGEST_INPUT,
        "max_total_time": seconds,
        "print_final_stats": 1,
        "print_funcs": 0,
        "seed": 1,
        "timeout": 60,
        "verbosity": 0,
    }
    flags = [f"-{name}={value}" for name, value in options.items()]
    print(f"Fuzzing {target} for {seconds} s ...", flush=True)
    command = [str(build / f"fuzz_{target}"), *flags, str(corpus)]
    return subprocess.run(command, cwd=ROOT, check=False).returncode == 0


def main() -> None:
    parser = argparse.ArgumentParser(prog="./dev fuzz", description=__doc__)
    parser.add_argument("build", type=Path, help=argparse.SUPPRESS)
    parser.add_argument("--target", choices=SEEDS, action="append", help="run only these")
    parser.add_argument("--seconds", type=int, default=60, help="for each target")
    args = parser.parse_args()
    failed = [each for each in args.target or SEEDS if not passes(args.build, each, args.seconds)]
    sys.exit(f"fuzz: faults in {', '.join(failed)}" if failed else None)


if __name__ == "__main__":
    main()
