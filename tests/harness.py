"""Runs the real program on files that a test writes."""

import json
import os
import subprocess
import sys
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from textwrap import dedent

import pyarrow as pa
import pyarrow.parquet as pq

ROOT = Path(__file__).parent.parent
PROGRAM = os.environ.get("FIRELINE_BIN", ROOT / "build/release/fireline")
SANITIZED = "FIRELINE_SANITIZED" in os.environ
PYTHON_PATH = str(Path(PROGRAM).with_name("package"))  # As `./dev package python` lays it out.


@dataclass
class Run:
    code: int
    out: str
    err: str

    @cached_property
    def report(self):
        assert self.out, f"no report; exit {self.code}: {self.err}"
        return json.loads(self.out)

    @property
    def results(self):
        return self.report["results"]

    @property
    def result(self):
        (only,) = self.results
        return only

    @property
    def values(self):
        return [result.get("value") for result in self.results]

    @property
    def statuses(self):
        return [result["status"] for result in self.results]

    @property
    def metrics(self):
        return {metric["name"]: metric.get("value") for metric in self.report["metrics"]}

    @property
    def error(self):
        """The message of a fatal error, which must be the one line on standard error."""
        (line,) = self.err.splitlines()
        assert not self.out
        return json.loads(line)["error"]


class Workspace:
    def __init__(self, folder):
        self.folder = folder

    def write(self, name, content):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def parquet(self, columns, name="data.parquet", **options):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        pq.write_table(pa.table(columns), path, **options)
        return path

    def run(self, *args, env=None):
        done = subprocess.run(
            [PROGRAM, *map(str, args)],
            cwd=self.folder,
            env=os.environ | (env or {}),
            capture_output=True,
            text=True,
            timeout=300,
            check=False,
        )
        assert done.returncode >= 0, f"killed by signal {-done.returncode}: {done.stderr}"
        return Run(done.returncode, done.stdout, done.stderr)

    def python(self, code, *args):
        """Runs code that may import the package, and gives its output."""
        done = subprocess.run(
            [sys.executable, "-c", dedent(code), *map(str, args)],
            cwd=self.folder,
            env=os.environ | {"PYTHONPATH": PYTHON_PATH},
            capture_output=True,
            text=True,
            timeout=600,
            check=False,
        )
        assert done.returncode == 0, done.stderr[-4000:]
        return done.stdout

    def check(self, source, suite, *flags, format="json", env=None):
        """Checks a source against a suite, given as YAML text or as a dict."""
        text = suite if isinstance(suite, str | bytes) else json.dumps(suite, ensure_ascii=False)
        path = self.write("suite.yaml", text)
        return self.run("check", source, "--suite", path, "--format", format, *flags, env=env)
