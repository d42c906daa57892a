"""Lets pip build Fireline from its source, by way of `./dev`, which installs the toolchain."""

import os
import subprocess
import sys
from pathlib import Path


def _package(kind: str, folder: str) -> str:
    # pip's isolation would hide this Python's own pip, and reach into the toolchain's Pythons.
    env = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    env["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{env['PATH']}"
    command = ["./dev", "package", kind, f"--into={Path(folder).absolute()}"]
    return Path(subprocess.check_output(command, env=env, text=True).splitlines()[-1]).name


def build_wheel(
    wheel_directory: str, config_settings: object = None, metadata_directory: object = None
) -> str:
    return _package("wheel", wheel_directory)


def build_sdist(sdist_directory: str, config_settings: object = None) -> str:
    return _package("source", sdist_directory)
