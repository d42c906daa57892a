"""Makes Fireline's packages, and prints their paths."""

import argparse
import hashlib
import subprocess
from pathlib import Path
from string import Template

from tools.packaging.build import ROOT, Build
from tools.packaging.tarball import make_tarball
from tools.packaging.wheel import lay_out_package, make_wheel


def make_recipe(build: Build, wheel: Path) -> Path:
    recipe = wheel.with_name("recipe.yaml")
    text = Template(Path(__file__).with_name(recipe.name).read_text()).safe_substitute(
        version=build.version,
        wheel=wheel.name,
        sha256=hashlib.sha256(wheel.read_bytes()).hexdigest(),
    )
    recipe.write_text(text)
    return recipe


def make_source(build: Build, folder: Path) -> Path:
    name = f"fireline-{build.version}"
    archive = folder / f"{name}.tar.gz"
    subprocess.run(
        ["git", "archive", f"--prefix={name}/", f"--output={archive}", "HEAD"], cwd=ROOT, check=True
    )
    return archive


def main() -> None:
    parser = argparse.ArgumentParser(prog="./dev package", description=__doc__)
    parser.add_argument("build", type=Path, help=argparse.SUPPRESS)
    parser.add_argument("envs", type=Path, help=argparse.SUPPRESS)
    parser.add_argument(
        "only",
        nargs="?",
        choices=["wheel", "source", "python"],
        help="python only lays the package out in the build's folder, for PYTHONPATH",
    )
    parser.add_argument("--into", type=Path, default=ROOT / "dist")
    args = parser.parse_args()
    build = Build(args.build, args.envs)
    if args.only == "python":
        lay_out_package(build)
        return
    args.into.mkdir(parents=True, exist_ok=True)
    if args.only == "source":
        print(make_source(build, args.into))
        return
    print(wheel := make_wheel(build, args.into))
    if args.only is None:
        print(make_recipe(build, wheel))
        print(make_tarball(build, args.into))


main()
