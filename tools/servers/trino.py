"""Starts a Trino of one node, with the catalogs `memory`, `tpch`, and `hive` over local files."""

import http.client
import json
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from tools.servers.installed import JAVA_HOME, TRINO_HOME
from tools.servers.process import QUICK_JVM, free_ports, running

# Loading all of Trino's plugins would take most of its time to start.
PLUGINS = ("hive", "memory", "password-authenticators", "tpch")


@dataclass(frozen=True)
class TrinoServer:
    address: str  # HOST:PORT, for plain HTTP.


@contextmanager
def start_trino(
    name: str = "trino",
    *,
    heap: str = "2g",
    jvm_options: Sequence[str] = QUICK_JVM,
    settings: Mapping[str, str] | None = None,
) -> Iterator[TrinoServer]:
    (port,) = free_ports(1)

    def is_ready() -> bool:
        with closing(http.client.HTTPConnection("127.0.0.1", port, timeout=5)) as connection:
            connection.request("GET", "/v1/info")
            response = connection.getresponse()
            return response.status == 200 and not json.load(response)["starting"]

    with TemporaryDirectory(prefix=f"{name}-", ignore_cleanup_errors=True) as temporary:
        folder = Path(temporary)
        configure(folder, port, settings or {})
        command = [
            str(JAVA_HOME / "bin/java"),
            f"-Xmx{heap}",
            *jvm_options,
            f"-Djava.io.tmpdir={folder}",
            "-Djdk.attach.allowAttachSelf=true",
            "-Dconfig=etc/config.properties",
            f"--class-path={TRINO_HOME}/lib/*",
            "io.trino.server.TrinoServer",
        ]
        with running(name, command, folder, is_ready):
            yield TrinoServer(f"127.0.0.1:{port}")


def configure(folder: Path, port: int, settings: Mapping[str, str]) -> None:
    for part in ("etc/catalog", "metastore", "plugin"):
        (folder / part).mkdir(parents=True)
    for plugin in PLUGINS:
        (folder / "plugin" / plugin).symlink_to(TRINO_HOME / "plugin" / plugin)
    files = {
        "config": {
            "coordinator": "true",
            "discovery.uri": f"http://127.0.0.1:{port}",
            "http-server.http.port": str(port),
            "http-server.log.enabled": "false",
            "node-scheduler.include-coordinator": "true",
            "node.bind-ip": "127.0.0.1",
            "node.environment": "test",
            "node.internal-address": "127.0.0.1",
            "task.concurrency": "2",
            **settings,
        },
        "catalog/hive": {
            "connector.name": "hive",
            "hive.metastore": "file",
            "hive.metastore.catalog.dir": (folder / "metastore").as_uri(),
            "hive.non-managed-table-writes-enabled": "true",
            "hive.parquet.time-zone": "UTC",
            "hive.security": "allow-all",
            "hive.timestamp-precision": "MICROSECONDS",
        },
        "catalog/memory": {"connector.name": "memory"},
        "catalog/tpch": {"connector.name": "tpch"},
    }
    for stem, properties in files.items():
        lines = (f"{key}={value}\n" for key, value in properties.items())
        (folder / f"etc/{stem}.properties").write_text("".join(lines))
