"""Does what a page of the manual shows.

A YAML block that opens with `# NAME` is that file. A command exits with 0, or as its comment says.
Each line of a text block must be in the output of the block before it, but for its spacing.
"""

import os
import re
import shutil
import subprocess
from pathlib import Path

from harness import PROGRAM, ROOT

BLOCK = re.compile(r"^```(\w+)\n(.*?)^```", re.MULTILINE | re.DOTALL)


def follow(ws, page, engines=None):
    """Gives the commands that ran.

    One that names a server runs only if `engines` replaces that, and Python only if it does not.
    """
    shutil.copytree(ROOT / "examples", ws.folder / "examples")
    ran, output = [], ""
    for language, text in BLOCK.findall((ROOT / page).read_text()):
        if language == "yaml":
            ws.write(text.splitlines()[0].removeprefix("# "), text)
        elif language == "python":
            output = "" if engines else ws.python(text)
        elif language == "sh":
            commands = [c for line in text.splitlines() if (c := runnable(line, engines or {}))]
            output = "".join(run(ws, command) for command in commands)
            ran += commands
        else:
            shown = [line.split() for line in text.splitlines() if line != "…"]
            given = [line.split() for line in output.splitlines()]
            assert [line for line in shown if line not in given] == [], output
    return ran


def runnable(line, engines):
    if line.startswith("./dev ") and not line.startswith("./dev run "):
        # These run the tests themselves, or come before them.
        assert f"\n  {line.split()[1]})" in (ROOT / "dev").read_text()
        return None
    if named := re.search(r"--engine ((\w+)://\S+)", line):
        return line.replace(named[1], engines[named[2]]) if named[2] in engines else None
    return line.replace("./dev run", "fireline")


def run(ws, command):
    env = os.environ | {"PATH": f"{Path(PROGRAM).parent}{os.pathsep}{os.environ['PATH']}"}
    done = subprocess.run(
        ["bash", "-c", command], cwd=ws.folder, env=env, capture_output=True, text=True, check=False
    )
    promised = re.search(r"# exits with (\d)", command)
    assert done.returncode == (int(promised[1]) if promised else 0), (command, done.stderr)
    return done.stdout
