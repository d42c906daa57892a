"""Starts jobs in a registry of their own, and follows them."""

import json
import time
from pathlib import Path

ENDLESS = "SELECT count(*) FROM range(1000000000000000) WHERE range % 7 = 9"


def eventually(ask, seconds=90):
    deadline = time.monotonic() + seconds
    while not (answer := ask()):
        assert time.monotonic() < deadline, "it never came to pass"
        time.sleep(0.05)
    return answer


def command_line(pid):
    """Empty for a process that has ended."""
    try:
        return Path(f"/proc/{pid}/cmdline").read_text()
    except OSError:
        return ""


class Jobs:
    def __init__(self, ws, **env):
        self.ws = ws
        self.folder = ws.folder / "jobs"
        self.env = {"SCQ_JOBS_DIR": str(self.folder)} | env

    def run(self, *args, **env):
        return self.ws.run(*args, env=self.env | env)

    def start(self, *args, **env):
        answer = self.run(*args, **env).report
        assert answer["state"] == "running"
        return answer["job_id"]

    def query(self, sql):
        return self.start("query", sql, "--engine", "local", "--detach")

    def ask(self, *args):
        return self.run("jobs", *args)

    def finish(self, *args, **env):
        """The record of a job that is over."""
        return self.ask("wait", self.start(*args, **env)).report

    def log(self, job):
        return self.ask("logs", job, "--full").out

    def stored(self, job):
        return json.loads((self.folder / job / "meta.json").read_text())

    def everything_stored(self):
        return "".join(path.read_text() for path in self.folder.rglob("*") if path.is_file())

    def cancel_all(self):
        for job in self.ask("list").report["jobs"]:
            if job["state"] == "running":
                self.ask("cancel", job["id"])
