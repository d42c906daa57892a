"""Runs clang-tidy on a build's compilation units, with the headers that GCC builds with."""

import argparse
import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).parent.parent
# Clang refuses the flags that only GCC knows.
GCC_ONLY_FLAGS = ["-fvect-cost-model=dynamic"]


def toolchain_flags(prefix: Path) -> list[str]:
    (gcc,) = prefix.glob("lib/gcc/*/*.*.*")
    triple = gcc.parent.name
    library = gcc / "include/c++"
    return [
        f"--sysroot={prefix / triple / 'sysroot'}",
        "-nostdinc++",
        f"-isystem{library}",
        f"-isystem{library / triple}",
        f"-isystem{prefix / 'include'}",
        "-Wno-error",
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="a configured build folder")
    parser.add_argument("prefix", type=Path, help="the environment that holds GCC")
    parser.add_argument("only", nargs="*", help="check only the units whose path has one of these")
    args = parser.parse_args()

    commands = json.loads((args.build / "compile_commands.json").read_text())
    units = [c["file"] for c in commands if any(part in c["file"] for part in args.only or [""])]
    tidy = [
        "clang-tidy",
        "--quiet",
        f"-p={args.build}",
        f"--config-file={ROOT / '.clang-tidy'}",
        *(f"--removed-arg={flag}" for flag in GCC_ONLY_FLAGS),
        *(f"--extra-arg={flag}" for flag in toolchain_flags(args.prefix)),
    ]

    def passes(unit: str) -> bool:
        done = subprocess.run([*tidy, unit], capture_output=True, text=True, check=False)
        if done.returncode != 0:
            print(done.stdout + done.stderr, flush=True)
        return done.returncode == 0

    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        failed = list(pool.map(passes, units)).count(False)
    print(f"clang-tidy: {len(units)} units checked, {failed} with findings")
    sys.exit(1 if failed else 0)


if __name__ == "__main__":
    main()
