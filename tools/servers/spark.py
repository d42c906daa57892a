"""Starts a Spark Connect server, of Spark 3.5 or 4."""

import subprocess
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from tools.servers.installed import JAVA_HOME, SERVICES
from tools.servers.process import QUICK_JVM, free_ports, listens, running

TWO_EXECUTORS = "local-cluster[2,1,1024]"


@dataclass(frozen=True)
class SparkServer:
    url: str
    ui: str  # The base URL of the REST API.


@contextmanager
def start_spark(
    name: str,
    home: Path,
    *,
    master: str = "local[2]",
    heap: str = "1g",
    jvm_options: Sequence[str] = QUICK_JVM,
    settings: Mapping[str, str] | None = None,
    jars: Sequence[Path] = (),
    hadoop_conf: Path | None = None,
) -> Iterator[SparkServer]:
    """`home` is one of those in `installed`, and `heap` and `jars` are the driver's."""
    port, ui_port = free_ports(2)

    with TemporaryDirectory(prefix=f"{name}-", ignore_cleanup_errors=True) as temporary:
        # Executors write under Spark's home, so each server has its own.
        folder = Path(temporary)
        for part in ("bin", "jars"):
            (folder / part).symlink_to(home / part)
        java = " ".join([*jvm_options, f"-Djava.io.tmpdir={folder}"])
        chosen = {
            "spark.connect.grpc.binding.address": "127.0.0.1",
            "spark.connect.grpc.binding.port": str(port),
            "spark.driver.extraJavaOptions": java,
            "spark.driver.memory": heap,
            "spark.executor.extraJavaOptions": java,
            "spark.scheduler.maxRegisteredResourcesWaitingTime": "300s",
            "spark.scheduler.minRegisteredResourcesRatio": "1",
            "spark.sql.catalogImplementation": "in-memory",
            "spark.sql.shuffle.partitions": "2",
            "spark.ui.port": str(ui_port),
            **(settings or {}),
        }
        command = [
            str(folder / "bin/spark-submit"),
            f"--master={master}",
            *(f"--conf={key}={value}" for key, value in chosen.items()),
            f"--driver-class-path={':'.join(map(str, [folder, *jars]))}",
            f"--class={prepare_main_class(folder)}",
            "spark-internal",
        ]
        env = {
            "PYSPARK_PYTHON": str(SERVICES / "bin/python"),
            "SPARK_CONF_DIR": str(folder / "conf"),
            "SPARK_HOME": str(folder),
            "SPARK_LOCAL_HOSTNAME": "127.0.0.1",
            "SPARK_LOCAL_IP": "127.0.0.1",
        }
        if hadoop_conf:
            env["HADOOP_CONF_DIR"] = str(hadoop_conf)
        with running(name, command, folder, listens(port), env):
            yield SparkServer(f"sc://127.0.0.1:{port}", f"http://127.0.0.1:{ui_port}")


def prepare_main_class(folder: Path) -> str:
    """Spark 3.5 ignores the binding address, so it gets a main class that heeds it."""
    if not any(folder.glob("jars/spark-core_*-3.*.jar")):
        return "org.apache.spark.sql.connect.service.SparkConnectServer"
    source = Path(__file__).with_name("LoopbackConnectServer.java")
    options = ["-proc:none", "-cp", f"{folder}/jars/*", "-d", str(folder)]
    subprocess.run([JAVA_HOME / "bin/javac", *options, source], check=True)
    return source.stem
