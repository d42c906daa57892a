"""Gathers the licences of the conda packages whose code is in a distribution."""

import json
import shutil
from pathlib import Path

from tools.packaging.build import Build

COMPILED_IN = {"cli11", "cpp-httplib", "indicators", "nanobind", "nlohmann_json", "xxhash"}


def gather_licences(build: Build, folder: Path) -> None:
    """A folder of texts for each package, and an index of them."""
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    bundled = {library.resolve() for library in build.libraries}
    lines = []
    for prefix in (build.envs.resolve() / name for name in ("build", "package")):
        for record in prefix.glob("conda-meta/*.json"):
            package = json.loads(record.read_text())
            name, files = package["name"], [prefix / file for file in package["files"]]
            if name not in COMPILED_IN and bundled.isdisjoint(files):
                continue
            lines.append(f"{name} {package['version']}: {package['license']}\n")
            unpacked = Path(package.get("extracted_package_dir") or package["link"]["source"])
            if not unpacked.is_dir():
                raise SystemExit(f"conda's cache has lost {name}'s licence; remove {prefix}")
            texts = unpacked / "info/licenses"
            if texts.is_dir():
                shutil.copytree(texts, folder / name, dirs_exist_ok=True)
            for text in (file for file in files if "licenses" in file.relative_to(prefix).parts):
                (folder / name).mkdir(exist_ok=True)
                shutil.copy(text, folder / name)
    heading = "Fireline comes with these libraries, as conda-forge builds them.\n\n"
    (folder / "INDEX.txt").write_text(heading + "".join(sorted(lines)))
