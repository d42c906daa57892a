"""The completion scripts, at the prompts of real shells."""

import os
import pty
import select
import subprocess
from pathlib import Path

import pytest
from detached import Jobs
from harness import PROGRAM

SHELLS = {
    "bash": (["bash", "--norc", "-i"], ""),
    "zsh": (["zsh", "-f", "-i"], "autoload compinit; compinit -u -D; "),
}


def read_until(terminal, mark):
    seen = b""
    while mark not in seen:
        assert select.select([terminal], [], [], 60)[0], seen
        seen += os.read(terminal, 4096)
    return seen.decode()


@pytest.mark.parametrize("shell", SHELLS)
def test_tab_completes_commands_verbs_flags_values_jobs_and_files(ws, shell):
    jobs = Jobs(ws)
    job = jobs.finish("profile", ws.write("orders.csv", "n\n1\n"), "--detach")["id"]
    wanted = {
        "prof": "profile",
        "history backf": "history backfill",
        "check ord": "check orders.csv",
        "check x --quar": "check x --quarantine",
        "check --format ju": "check --format junit",
        "check --suite ord": "check --suite orders.csv",
        "jobs status j": f"jobs status {job}",
        "cluster qu": "cluster queues",
    }
    command, prelude = SHELLS[shell]
    path = f"{Path(PROGRAM).parent}:{os.environ['PATH']}"
    controller, terminal = pty.openpty()
    with subprocess.Popen(
        ["setsid", "--ctty", *command],
        stdin=terminal,
        stdout=terminal,
        stderr=terminal,
        cwd=ws.folder,
        env=os.environ | jobs.env | {"PATH": path, "TERM": "vt100", "HOME": str(ws.folder)},
    ) as process:
        try:
            start = f"{prelude}source <(fireline completion {shell}); bindkey -e; PS1=re'ady>'\n"
            os.write(controller, start.encode())
            read_until(controller, b"ready>")
            for typed in wanted:
                # Ctrl-A goes to the start of the line, to have it written down and not run.
                os.write(controller, f"fireline {typed}\t\x01>>lines echo \n".encode())
            os.write(controller, b"echo fin''ished\n")
            read_until(controller, b"finished")
        finally:
            process.kill()
            os.close(controller)
            os.close(terminal)
    lines = (ws.folder / "lines").read_text().splitlines()
    assert lines == [f"fireline {line}" for line in wanted.values()]
