"""Starts YARN, with a Spark Connect server as its application."""

import json
import urllib.request
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from tools.servers.installed import JAVA_HOME, maven_class_path, spark41_home
from tools.servers.process import QUICK_JVM, free_ports, running
from tools.servers.spark import SparkServer, start_spark

# Not the shaded mini cluster, whose JSON lacks the outer names of a real ResourceManager's.
SERVERS = (
    "org.apache.hadoop:hadoop-common:3.4.2",
    "org.apache.hadoop:hadoop-yarn-server-resourcemanager:3.4.2",
    "org.apache.hadoop:hadoop-yarn-server-nodemanager:3.4.2",
    "org.apache.hadoop:hadoop-yarn-server-timelineservice:3.4.2",
)
RESOURCE_MANAGER = "org.apache.hadoop.yarn.server.resourcemanager.ResourceManager"
NODE_MANAGER = "org.apache.hadoop.yarn.server.nodemanager.NodeManager"
ADDRESSES = (
    "resourcemanager.webapp",
    "resourcemanager",
    "resourcemanager.admin",
    "resourcemanager.resource-tracker",
    "resourcemanager.scheduler",
    "nodemanager",
    "nodemanager.localizer",
    "nodemanager.webapp",
)


@dataclass(frozen=True)
class Yarn:
    url: str
    spark: SparkServer


def class_path() -> str:
    return maven_class_path("yarn-3.4.2", *SERVERS)


def get_json(url: str) -> Any:
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    request = urllib.request.Request(url, headers={"Accept": "application/json"})
    with direct.open(request, timeout=30) as response:
        return json.load(response)


def write_settings(path: Path, settings: Mapping[str, object]) -> None:
    properties = "".join(
        f"<property><name>yarn.{name}</name><value>{value}</value></property>"
        for name, value in settings.items()
    )
    path.write_text(f"<configuration>{properties}</configuration>")


def configure(conf: Path) -> str:
    """Gives the ResourceManager's URL."""
    ports = free_ports(len(ADDRESSES))
    addresses = {
        f"{name}.address": f"127.0.0.1:{port}" for name, port in zip(ADDRESSES, ports, strict=True)
    }
    node = {
        "nodemanager.local-dirs": conf.parent / "local",
        "nodemanager.log-dirs": conf.parent / "logs",
        "nodemanager.disk-health-checker.enable": "false",
        "nodemanager.vmem-check-enabled": "false",
        "nodemanager.resource.memory-mb": 4096,
    }
    write_settings(conf / "yarn-site.xml", addresses | node)
    queues = {
        "scheduler.capacity.root.queues": "default,nightly",
        "scheduler.capacity.root.default.capacity": 75,
        "scheduler.capacity.root.nightly.capacity": 25,
    }
    write_settings(conf / "capacity-scheduler.xml", queues)
    return f"http://127.0.0.1:{ports[0]}"


@contextmanager
def start_yarn() -> Iterator[Yarn]:
    jars = spark41_home() / "jars"
    with TemporaryDirectory(prefix="yarn-", ignore_cleanup_errors=True) as temporary:
        folder = Path(temporary)
        conf = folder / "conf"
        conf.mkdir()
        url = configure(conf)
        java = [
            str(JAVA_HOME / "bin/java"),
            *QUICK_JVM,
            "--add-opens=java.base/java.lang=ALL-UNNAMED",
            f"-Djava.io.tmpdir={folder}",
            f"--class-path={conf}:{class_path()}",
        ]
        # With its master in the driver and no executor, the application starts no container, and so
        # leaves no process behind.
        settings = {
            "spark.app.name": "Spark Connect",
            "spark.dynamicAllocation.enabled": "true",
            "spark.yarn.jars": f"local:{jars}/*",
            "spark.yarn.stagingDir": f"file://{folder}",
            "spark.yarn.unmanagedAM.enabled": "true",
        }

        def nodes() -> int:
            return int(get_json(f"{url}/ws/v1/cluster/metrics")["clusterMetrics"]["activeNodes"])

        with (
            running("yarn", [*java, RESOURCE_MANAGER], folder, lambda: nodes() == 0),
            running("yarn-node", [*java, NODE_MANAGER], folder, lambda: nodes() == 1),
            start_spark(
                "spark-on-yarn", jars.parent, master="yarn", settings=settings, hadoop_conf=conf
            ) as spark,
        ):
            yield Yarn(url, spark)
