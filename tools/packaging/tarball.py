"""The program, its libraries and the CMake package, in a folder that may be unpacked anywhere."""

import platform
import shutil
import subprocess
import tarfile
from pathlib import Path
from tempfile import TemporaryDirectory

from tools.packaging.build import Build
from tools.packaging.licences import gather_licences


def make_tarball(build: Build, folder: Path) -> Path:
    name = f"fireline-{build.version}-linux-{platform.machine()}"
    with TemporaryDirectory(dir=folder) as work:
        tree = Path(work, name)
        cmake = build.envs / "build/bin/cmake"
        subprocess.check_output([cmake, "--install", build.folder, "--prefix", tree])
        # conda's libraries already look in their own folder.
        for library in build.libraries:
            shutil.copy(library, tree / "lib")
        for binary in ("bin/fireline", "lib/libfireline.so", "lib/libfireline_spark.so"):
            build.link_to_own_folder(tree / binary, "../lib")
        shutil.copy(build.jar, tree / "share/fireline")
        gather_licences(build, tree / "share/fireline/licenses")
        whole = Path(work, f"{name}.tar.gz")
        with tarfile.open(whole, "w:gz", compresslevel=5) as archive:
            archive.add(
                tree, name, filter=lambda m: m.replace(uid=0, gid=0, uname="", gname="", deep=False)
            )
        return whole.replace(folder / whole.name)
