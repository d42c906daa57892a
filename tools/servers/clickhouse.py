"""Starts Debian's ClickHouse server, or the current engine behind a stand-in for its HTTP port."""

import urllib.request
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import urlencode

from tools.servers.installed import debian_root, maven_jar, peers_python
from tools.servers.process import free_ports, running

PASSWORD = "swordfish-7731"
# Debian's server is 18.16, to which the current driver cannot talk.
OLD_DRIVER = "ru.yandex.clickhouse.ClickHouseDriver"
DRIVER_JARS = (
    "ru.yandex.clickhouse:clickhouse-jdbc:0.2.6:jar:shaded",
    "com.clickhouse:clickhouse-jdbc:0.9.4:jar:all",
)

CONFIG = """<yandex>
  <logger><level>warning</level><console>1</console></logger>
  <listen_host>127.0.0.1</listen_host>
  <http_port>{port}</http_port>
  <path>./</path>
  <timezone>UTC</timezone>
  <mark_cache_size>100000000</mark_cache_size>
  <profiles><default/></profiles>
  <quotas><default/></quotas>
  <users>
    <default>
      <password>{password}</password>
      <networks><ip>127.0.0.1</ip></networks>
      <profile>default</profile>
      <quota>default</quota>
    </default>
  </users>
</yandex>"""


@dataclass(frozen=True)
class ClickHouse:
    address: str
    driver: str

    @property
    def jdbc(self) -> str:
        return (
            f"jdbc:clickhouse://{self.address}/default?compress=0&user=default&password={PASSWORD}"
        )

    def ask(self, sql: str) -> bytes:
        url = f"http://{self.address}/?{urlencode({'password': PASSWORD})}"
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        with direct.open(url, sql.encode(), timeout=60) as response:
            return bytes(response.read())

    def is_ready(self) -> bool:
        return self.ask("SELECT 1") == b"1\n"


def with_drivers() -> dict[str, str]:
    """The settings of a Spark that can reach either."""
    return {"spark.jars": ",".join(str(maven_jar(jar)) for jar in DRIVER_JARS)}


@contextmanager
def start_clickhouse() -> Iterator[ClickHouse]:
    root = debian_root("clickhouse-server")
    (port,) = free_ports(1)
    server = ClickHouse(f"127.0.0.1:{port}", OLD_DRIVER)
    libraries = {str(library.parent) for library in root.rglob("*.so*")}
    with TemporaryDirectory(prefix="clickhouse-") as temporary:
        config = Path(temporary, "config.xml")
        config.write_text(CONFIG.format(port=port, password=PASSWORD))
        command = [str(root / "usr/sbin/clickhouse-server"), f"--config-file={config}"]
        env = {"LD_LIBRARY_PATH": ":".join(libraries)}
        with running("clickhouse", command, config.parent, server.is_ready, env):
            yield server


@contextmanager
def start_chdb(zone: str = "UTC") -> Iterator[ClickHouse]:
    (port,) = free_ports(1)
    server = ClickHouse(f"127.0.0.1:{port}", "com.clickhouse.jdbc.ClickHouseDriver")
    command = [str(peers_python()), "-P", str(Path(__file__).with_name("chdb_http.py")), str(port)]
    with (
        TemporaryDirectory(prefix="chdb-") as temporary,
        running("chdb", command, Path(temporary), server.is_ready, {"TZ": zone}),
    ):
        yield server
