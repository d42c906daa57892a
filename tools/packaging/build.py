"""A finished build, and the libraries that it takes from its environment."""

import re
import subprocess
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

ROOT = Path(__file__).parents[2]


@dataclass(frozen=True)
class Build:
    folder: Path
    envs: Path

    @property
    def program(self) -> Path:
        return self.folder / "fireline"

    @property
    def jar(self) -> Path:
        return self.folder / "fireline-spark.jar"

    @cached_property
    def version(self) -> str:
        return subprocess.check_output([self.program, "--version"], text=True).split()[-1]

    @cached_property
    def libraries(self) -> list[Path]:
        """All that the program may load, apart from the system's."""
        on_demand = [self.envs / "build/lib/libduckdb.so", self.folder / "libfireline_spark.so"]
        linked = (each for binary in [self.program, *on_demand] for each in self.linked_by(binary))
        return sorted({*on_demand, *linked})

    def linked_by(self, binary: Path) -> list[Path]:
        listing = subprocess.check_output(["ldd", binary], text=True)
        found = (Path(path) for path in re.findall(r"=> (/.+) \(0x", listing))
        own = (self.folder.resolve(), self.envs.resolve())
        libraries = (path.parent.resolve() / path.name for path in found)
        return [path for path in libraries if any(map(path.is_relative_to, own))]

    def patch(self, binary: Path, *options: str) -> str:
        patchelf = self.envs / "package/bin/patchelf"
        return subprocess.check_output([patchelf, *options, binary], text=True)

    def link_to_own_folder(self, binary: Path, libraries: str) -> None:
        """An RPATH, since a cluster's LD_LIBRARY_PATH would outrank a RUNPATH."""
        self.patch(binary, "--force-rpath", "--set-rpath", f"$ORIGIN/{libraries}")
