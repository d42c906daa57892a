"""Makes a conda environment with py-rattler, for machines that have no conda."""

import asyncio
import sys
from pathlib import Path

from rattler import VirtualPackage, install, solve


def list_under(key: str, file: Path) -> list[str]:
    """The items of one top-level list of our environment files."""
    items = []
    section = ""
    for line in file.read_text().splitlines():
        if line.startswith("  - ") and section == f"{key}:":
            items.append(line.removeprefix("  - ").partition("#")[0].strip())
        elif line[:1].isalpha():
            section = line
    return items


async def create(prefix: Path, file: Path) -> None:
    packages = await solve(
        list_under("channels", file),
        list_under("dependencies", file),
        virtual_packages=VirtualPackage.detect(),
    )
    await install(packages, target_prefix=prefix, show_progress=False)


if __name__ == "__main__":
    asyncio.run(create(Path(sys.argv[1]), Path(sys.argv[2])))
