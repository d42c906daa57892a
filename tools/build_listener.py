"""Builds Spark's listener, and perhaps a second jar that carries the program."""

import argparse
import hashlib
import re
import shutil
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZIP_DEFLATED, ZipFile

ROOT = Path(__file__).parent.parent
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


def own_libraries(program: Path, prefix: Path) -> list[Path]:
    """Those that come from the build's environment, and not from the system."""
    listing = subprocess.check_output(["ldd", program], text=True)
    libraries = map(Path, re.findall(r"=> (/.+) \(0x", listing))
    return [each for each in libraries if each.resolve().is_relative_to(prefix.resolve())]


def build_bundle(jar: Path, program: Path, prefix: Path) -> None:
    version = subprocess.check_output([program, "--version"], text=True).split()[-1]
    folder = jar.parent / "maven" / GROUP / ARTIFACT / version
    folder.mkdir(parents=True, exist_ok=True)
    (folder / f"{ARTIFACT}-{version}.pom").write_text(
        f"<project><modelVersion>4.0.0</modelVersion><groupId>{GROUP}</groupId>"
        f"<artifactId>{ARTIFACT}</artifactId><version>{version}</version></project>\n"
    )
    files = [program, *own_libraries(program, prefix)]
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
    jar = args.build / f"{ARTIFACT}.jar"
    build_jar(jar, args.envs / "java/lib/jvm/bin/javac")
    if args.bundle:
        build_bundle(jar, args.build / "fireline", args.envs / "build")


if __name__ == "__main__":
    main()
