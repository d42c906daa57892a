"""The Python package, with its own copy of every library under a name that no other has."""

import base64
import hashlib
import platform
import re
import shutil
import tomllib
from collections.abc import Iterator
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from tools.packaging.build import ROOT, Build
from tools.packaging.licences import gather_licences
from tools.packaging.symbols import weaken_unique_symbols

LOADED_BY_NAME = {"libduckdb.so", "libfireline.so", "libfireline_spark.so"}
# It does not import the package, which would load the libraries only to load them again.
LAUNCHER = """#!python
import importlib.util, os, signal, sys

signal.signal(signal.SIGPIPE, signal.SIG_DFL)
package = os.path.dirname(importlib.util.find_spec("fireline").origin)
os.execv(os.path.join(package, "bin/fireline"), sys.argv)
"""


def lay_out_package(build: Build) -> Path:
    """Makes `package/fireline` in the build's folder, redoing only the binaries that changed."""
    package = build.folder / "package/fireline"
    names = {
        library.name: library.name.replace(".so", "-fireline.so", 1)
        for library in build.libraries
        if library.name not in LOADED_BY_NAME
    }
    binaries = {package / "lib" / names.get(each.name, each.name): each for each in build.libraries}
    binaries[package / "bin/fireline"] = build.program
    binaries |= {package / each.name: each for each in build.folder.glob("python/_native.*.so")}
    for stale in package.rglob("*"):
        if stale.is_file() and stale not in binaries:
            stale.unlink()
    for target, original in binaries.items():
        if target.exists() and target.stat().st_mtime > original.stat().st_ctime:
            continue
        target.parent.mkdir(parents=True, exist_ok=True)
        copy = Path(shutil.copy(original, build.folder / "package/partial"))
        copy.chmod(0o755)
        options = ["--set-soname", target.name] if original.name in names else []
        for needed in names.keys() & build.patch(copy, "--print-needed").split():
            options += ["--replace-needed", needed, names[needed]]
        if options:
            build.patch(copy, *options)
        build.link_to_own_folder(copy, "lib" if target.parent == package else "../lib")
        weaken_unique_symbols(copy)
        copy.replace(target)
    sources = shutil.ignore_patterns("__pycache__")
    shutil.copytree(ROOT / "python/fireline", package, ignore=sources, dirs_exist_ok=True)
    (package / "share/fireline").mkdir(parents=True, exist_ok=True)
    shutil.copy(build.jar, package / "share/fireline")
    return package


def make_wheel(build: Build, folder: Path) -> Path:
    package = lay_out_package(build)
    name = f"fireline-{build.version}"
    tag = f"cp311-abi3-manylinux_2_{newest_glibc(package)}_{platform.machine()}"
    licences = build.folder / "package/licenses"
    gather_licences(build, licences)
    shutil.copy(ROOT / "LICENSE", licences)

    def entries() -> Iterator[tuple[str, bytes, int]]:
        for tree, place in ((package, "fireline"), (licences, f"{name}.dist-info/licenses")):
            for file in sorted(filter(Path.is_file, tree.rglob("*"))):
                yield f"{place}/{file.relative_to(tree)}", file.read_bytes(), file.stat().st_mode
        for command in ("fireline", "scq"):
            yield f"{name}.data/scripts/{command}", LAUNCHER.encode(), 0o100755
        about = f"Wheel-Version: 1.0\nGenerator: fireline\nRoot-Is-Purelib: false\nTag: {tag}\n"
        yield f"{name}.dist-info/WHEEL", about.encode(), 0o100644
        yield f"{name}.dist-info/METADATA", metadata(build.version).encode(), 0o100644

    partial = folder / f"{name}.partial"
    with ZipFile(partial, "w") as archive:
        record = ""
        for path, content, mode in entries():
            entry = ZipInfo(path)
            entry.external_attr = mode << 16
            archive.writestr(entry, content, ZIP_DEFLATED, compresslevel=5)
            digest = base64.urlsafe_b64encode(hashlib.sha256(content).digest()).rstrip(b"=")
            record += f"{path},sha256={digest.decode()},{len(content)}\n"
        archive.writestr(f"{name}.dist-info/RECORD", f"{record}{name}.dist-info/RECORD,,\n")
    return partial.replace(folder / f"{name}-{tag}.whl")


def newest_glibc(package: Path) -> int:
    """The minor version of glibc 2 that the binaries need."""
    contents = (file.read_bytes() for file in package.rglob("*") if file.is_file())
    return max(int(v) for content in contents for v in re.findall(rb"\0GLIBC_2\.(\d+)", content))


def metadata(version: str) -> str:
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    lines = [
        "Metadata-Version: 2.4",
        f"Name: {project['name']}",
        f"Version: {version}",
        f"Summary: {project['description']}",
        f"License-Expression: {project['license']}",
        f"Requires-Python: {project['requires-python']}",
        "Description-Content-Type: text/markdown",
    ]
    for extra, needs in project["optional-dependencies"].items():
        lines.append(f"Provides-Extra: {extra}")
        lines += [f'Requires-Dist: {need}; extra == "{extra}"' for need in needs]
    return "\n".join([*lines, "", (ROOT / project["readme"]).read_text()])
