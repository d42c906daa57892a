"""Checks that each folder of src/ includes only those above it in docs/architecture.md."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).parent.parent
FIRST_WITH_IO = "net"
LIBRARIES_OF_IO = re.compile(r"<(arrow/|parquet/|grpc|cpr/|curl/|httplib|sqlite3|fstream)")


def faults(order: list[str]) -> Iterator[str]:
    for file in sorted(ROOT.glob("src/**/*.*")):
        name = file.relative_to(ROOT)
        folder = name.parts[1]
        if file.suffix not in (".h", ".cc") or folder == "testing" or file.stem.endswith("_test"):
            continue
        if folder not in order:
            yield f"{name}: the table of folders lacks {folder}"
            continue
        text = file.read_text()
        allowed = ["fireline", *order[: order.index(folder) + 1]]
        for used in re.findall(r'^#include "(\w+)/', text, re.MULTILINE):
            if used not in allowed:
                yield f"{name}: {folder} may not use {used}, which comes after it"
        if FIRST_WITH_IO not in allowed and (library := LIBRARIES_OF_IO.search(text)):
            yield f"{name}: {folder} does no I/O, but includes {library[1]}"


def main() -> None:
    table = (ROOT / "docs/architecture.md").read_text().split("## Folders")[1].split("\n## ")[0]
    found = list(faults(re.findall(r"^\| `(\w+)` \|", table, re.MULTILINE)))
    sys.exit("\n".join(found) or None)


if __name__ == "__main__":
    main()
