"""Starts a Kafka broker that is its own controller."""

import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from tools.servers.installed import JAVA_HOME, maven_class_path
from tools.servers.process import QUICK_JVM, free_ports, listens, running

SETTINGS = """process.roles=broker,controller
node.id=1
controller.quorum.voters=1@127.0.0.1:{controller}
controller.listener.names=CONTROLLER
listeners=PLAINTEXT://127.0.0.1:{broker},CONTROLLER://127.0.0.1:{controller}
offsets.topic.replication.factor=1
log.dirs=logs
"""


def class_path() -> str:
    return maven_class_path("kafka-4.1.1", "org.apache.kafka:kafka_2.13:4.1.1")


@contextmanager
def start_kafka() -> Iterator[str]:
    """Gives its address."""
    broker, controller = free_ports(2)
    java = [str(JAVA_HOME / "bin/java"), *QUICK_JVM, f"--class-path={class_path()}"]

    with TemporaryDirectory(prefix="kafka-", ignore_cleanup_errors=True) as temporary:
        folder = Path(temporary)
        (folder / "settings").write_text(SETTINGS.format(broker=broker, controller=controller))
        prepare = ["kafka.tools.StorageTool", "format", "-c", "settings", "-t", "A" * 21 + "Q"]
        subprocess.run([*java, *prepare], cwd=folder, check=True, capture_output=True)
        with running("kafka", [*java, "kafka.Kafka", "settings"], folder, listens(broker)):
            yield f"127.0.0.1:{broker}"
