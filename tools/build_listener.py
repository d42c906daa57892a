"""Builds Spark's listener, and perhaps a second jar that carries the program."""

import argparse
import hashlib
import shutil
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZIP_DEFLATED, ZipFile

from tools.packaging.build import ROOT, Build

GROUP, ARTIFACT = "fireline", "fireline-spark"
RESOURCES = "fireline/linux-64"


def build_jar(jar: Path, javac: Path) -> None:
    options = ["--release=8", "-Xlint:all,-options,-serial", "-Werror", "-implicit:none"]
    sources = sorted(ROOT.glob("java/src/**/*.java"))
    jar.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory() as classes:
        stubs = ["--source-path", str(ROOT / "java/stubs")]
        subprocess.run([javac, *options, *stubs, "-d", classes, *sources], check=True)
        with ZipFile(jar, "w", ZIP_DEFLATED) as archive:
            for file in sorted(Path(classes).rglob("*.class")):
                archive.write(file, file.relative_to(classes))


def build_bundle(build: Build) -> None:
    jar, version = build.jar, build.version
    folder = jar.parent / "maven" / GROUP / ARTIFACT / version
    folder.mkdir(parents=True, exist_ok=True)
    (folder / f"{ARTIFACT}-{version}.pom").write_text(
        f"<project><modelVersion>4.0.0</modelVersion><groupId>{GROUP}</groupId>"
        f"<artifactId>{ARTIFACT}</artifactId><version>{version}</version></project>\n"
    )
    files = [build.program, *build.linked_by(build.program)]
    digest = hashlib.sha256()
    bundle = shutil.copy(jar, folder / f"{ARTIFACT}-{version}.jar")
    with ZipFile(bundle, "a", ZIP_DEFLATED, compresslevel=1) as archive:
        for file in files:
            content = file.read_bytes()
            digest.update(content)
            archive.writestr(f"{RESOURCES}/{file.name}", content)
        index = [digest.hexdigest()[:16], *(file.name for file in files)]
        archive.writestr(f"{RESOURCES}/index", "\n".join(index))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="the build's folder")
    parser.add_argument("envs", type=Path, help="the folder of environments")
    parser.add_argument("--bundle", action="store_true")
    args = parser.parse_args()
    build = Build(args.build, args.envs)
    build_jar(build.jar, args.envs / "package/lib/jvm/bin/javac")
    if args.bundle:
        build_bundle(build)


if __name__ == "__main__":
    main()
