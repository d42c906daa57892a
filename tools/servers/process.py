"""Runs a server so that it cannot outlive the process that started it."""

import os
import random
import socket
import subprocess
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from tools.servers.installed import JAVA_HOME, ROOT

LOGS = ROOT / "build/server-logs"
START_SECONDS = 300

# Below the kernel's own range, from which another socket could be given a port while its server
# is still starting.
UNTRIED_PORTS = iter(random.sample(range(20_000, 32_000), 1000))

# Trades peak speed for a short start and few threads. Not for benchmarks.
QUICK_JVM = ("-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", "-XX:ReservedCodeCacheSize=256m")

# Kills its own new process group when the server ends, or when its standard input does. The
# kernel closes that pipe however we end, even by SIGKILL.
GUARDIAN = '("$@"; kill -KILL 0) </dev/null & read -r _; kill -KILL 0'


class ServerError(Exception):
    pass


def free_ports(count: int) -> list[int]:
    ports: list[int] = []
    while len(ports) < count:
        port = next(UNTRIED_PORTS)
        with suppress(OSError), socket.create_server(("127.0.0.1", port)):
            ports.append(port)
    return ports


def listens(port: int) -> Callable[[], bool]:
    """An `is_ready` for a server that is ready once it takes connections."""

    def is_ready() -> bool:
        socket.create_connection(("127.0.0.1", port), timeout=5).close()
        return True

    return is_ready


@contextmanager
def running(
    name: str,
    command: Sequence[str],
    folder: Path,
    is_ready: Callable[[], bool],
    env: Mapping[str, str] | None = None,
) -> Iterator[None]:
    """Runs the command in the folder, and logs it to build/server-logs/NAME.log.

    An `OSError` from `is_ready` means not yet.
    """
    LOGS.mkdir(parents=True, exist_ok=True)
    log = LOGS / f"{name}.log"
    with (
        log.open("wb") as output,
        subprocess.Popen(
            ["sh", "-c", GUARDIAN, name, *command],
            cwd=folder,
            env={**os.environ, "JAVA_HOME": str(JAVA_HOME), **(env or {})},
            stdin=subprocess.PIPE,
            stdout=output,
            stderr=subprocess.STDOUT,
            start_new_session=True,
        ) as guardian,
    ):
        if fault := wait_until_ready(guardian, is_ready):
            ending = "\n".join(log.read_text(errors="replace").splitlines()[-60:])
            raise ServerError(f"{name} {fault}. The end of {log}:\n{ending}")
        yield


def wait_until_ready(guardian: subprocess.Popen[bytes], is_ready: Callable[[], bool]) -> str | None:
    """Says what went wrong, if anything did."""
    deadline = time.monotonic() + START_SECONDS
    while time.monotonic() < deadline:
        if guardian.poll() is not None:
            return "ended as it was starting"
        with suppress(OSError):
            if is_ready():
                return None
        time.sleep(0.25)
    return f"was not ready after {START_SECONDS} s"
