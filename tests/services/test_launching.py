"""What every launcher promises, shown with a shell in the place of a server."""

import os
import subprocess
import sys

import pytest
from harness import ROOT

from tools.servers.process import ServerError, running

LAUNCH = """
import sys, pathlib
from tools.servers.process import running
server = ["sh", "-c", "exec > held; sleep 600 & echo started; wait"]
with running("stand-in", server, pathlib.Path(sys.argv[1]), lambda: True):
    sys.stdin.read()
"""


def test_a_server_that_fails_to_start_shows_its_log(tmp_path):
    server = ["sh", "-c", "echo no such setting >&2"]
    with (
        pytest.raises(ServerError, match="(?s)ended as it was starting.*no such setting"),
        running("stand-in", server, tmp_path, lambda: False),
    ):
        pass


@pytest.mark.budget(60)
def test_a_server_and_its_children_die_with_a_killed_run(tmp_path):
    os.mkfifo(tmp_path / "held")
    command = [sys.executable, "-c", LAUNCH, tmp_path]
    with (
        subprocess.Popen(command, cwd=ROOT, stdin=subprocess.PIPE) as run,
        (tmp_path / "held").open() as held,
    ):
        assert held.readline() == "started\n"
        run.kill()
        # The pipe ends only once no process holds it.
        assert held.read() == ""
