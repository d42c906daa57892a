"""Where the servers' programs are. `./dev` makes the environment; the rest come on first use."""

import os
import shutil
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

ROOT = Path(__file__).parents[2]
ENVS = Path(os.environ.get("FIRELINE_ENVS", ROOT / ".envs")).absolute()
SERVICES = ENVS / "services"
JAVA_HOME = SERVICES / "lib/jvm"
TRINO_HOME = SERVICES / "opt/trino-server"

SPARK35_VERSION = "3.5.7"
INSTALL_SECONDS = 600


def spark41_home() -> Path:
    return next(SERVICES.glob("lib/python3*/site-packages/pyspark"))


def spark35_home() -> Path:
    """PyPI's Spark 3.5, with the Connect server from Maven Central, which that package lacks."""
    folder = ENVS / f"spark-{SPARK35_VERSION}"
    if not folder.exists():
        # Renamed once whole, so that an interrupted download is not taken for an installation.
        partial = ENVS / f"{folder.name}.partial"
        shutil.rmtree(partial, ignore_errors=True)
        pip = [str(SERVICES / "bin/python"), "-m", "pip", "install", "--quiet", "--no-deps"]
        install([*pip, f"--target={partial}", f"pyspark=={SPARK35_VERSION}"])
        connect = f"org.apache.spark:spark-connect_2.12:{SPARK35_VERSION}"
        fetch_jar(connect, partial / "pyspark/jars")
        partial.rename(folder)
    return folder / "pyspark"


def deequ_jar(version: str) -> Path:
    """Deequ for Spark 3.5, from Maven Central."""
    return maven_jar(f"com.amazon.deequ:deequ:{version}-spark-3.5")


def python_with(name: str, *requirements: str) -> Path:
    """The Python of a virtual environment for packages whose pins clash with the servers' own."""
    folder = ENVS / name
    record = folder / "requirements.txt"
    if not record.exists() or record.read_text() != "\n".join(requirements):
        install([str(ENVS / "tools/bin/python"), "-m", "venv", "--clear", str(folder)])
        pip = [str(folder / "bin/python"), "-m", "pip", "install", "--quiet"]
        install([*pip, *requirements])
        # Or a wheel may first load the system's C++ library, which is too old for conda's SQLite.
        (packages,) = folder.glob("lib/*/site-packages")
        (packages / "sqlite_first.pth").write_text("import sqlite3\n")
        record.write_text("\n".join(requirements))
    return folder / "bin/python"


def gx018_python() -> Path:
    """The DQ agent with the Great Expectations that it pins. Its Spark is `spark35_home`."""
    return python_with("gx-0.18", "spark-data-quality==1.2.1", "pandas==2.1.*", "pyarrow==17.*")


def api_validators_python() -> Path:
    return python_with("api", "openapi-spec-validator==0.9.0", "prometheus-client==0.27.0")


def gx1_python() -> Path:
    return python_with(
        "gx-1", "great-expectations==1.25.0", "pandas==2.*", "pyarrow==24.*", "sqlalchemy==2.*"
    )


def soda_python() -> Path:
    return python_with("soda", "soda-duckdb==4.28.0")


def validators_python() -> Path:
    engines = ("polars==1.44.2", "duckdb==1.5.1", "pyarrow==24.*", "pandas==2.*")
    pointblank = ("pointblank==1.1.1", "importlib-resources")  # It forgets to ask for the second.
    return python_with("validators", *pointblank, "cuallee==0.15.4", *engines)


def peers_python() -> Path:
    """The official MCP client, and the current ClickHouse engine as a library."""
    return python_with("peers", "mcp==2.4.1", "chdb==4.6.0")


def datahub_python() -> Path:
    return python_with(
        "datahub",
        "acryl-datahub==1.7.0.19",
        "confluent-kafka==2.*",
        "fastavro==1.*",
        "jsonschema==4.*",
    )


def debian_root(package: str) -> Path:
    """Unpacks a package, and those it needs that this machine lacks, without installing any."""
    folder = ENVS / f"debian-{package}"
    if not folder.exists():
        with TemporaryDirectory(dir=ENVS) as temporary:
            work = Path(temporary)
            for part in ("lists/partial", "archives/partial"):
                (work / part).mkdir(parents=True)
            apt = ["apt-get", "-qq", "-oDebug::NoLocking=1", "-oAPT::Sandbox::User=root"]
            apt += [f"-oDir::State::lists={work}/lists", f"-oDir::Cache={work}"]
            install([*apt, "update"])
            only_fetch = ["--download-only", "--reinstall", "--no-install-recommends"]
            install([*apt, "install", *only_fetch, package])
            for archive in work.glob("archives/*.deb"):
                install(["dpkg-deb", "--extract", str(archive), str(work / "root")])
            (work / "root").rename(folder)
    return folder


def maven_jar(coordinates: str) -> Path:
    """`group:artifact:version`, perhaps with `:jar:classifier`, from Maven Central."""
    _, artifact, version, *rest = coordinates.split(":")
    jar = ENVS / "jars" / f"{'-'.join([artifact, version, *rest[1:]])}.jar"
    if not jar.exists():
        fetch_jar(coordinates, ENVS / "jars/partial")
        (ENVS / "jars/partial" / jar.name).rename(jar)
    return jar


def maven_class_path(name: str, *coordinates: str) -> str:
    """Artifacts with all that they need to run."""
    folder = ENVS / name
    if not folder.exists():
        tags = "<groupId>{}</groupId><artifactId>{}</artifactId><version>{}</version>"
        needs = "".join(
            f"<dependency>{tags.format(*each.split(':'))}</dependency>" for each in coordinates
        )
        with TemporaryDirectory(dir=ENVS) as work:
            Path(work, "pom.xml").write_text(
                f"<project><modelVersion>4.0.0</modelVersion>{tags.format('fireline', name, 1)}"
                f"<dependencies>{needs}</dependencies></project>"
            )
            maven(f"--file={work}", "dependency:copy-dependencies", "-DincludeScope=runtime")
            Path(work, "target/dependency").rename(folder)
    return f"{folder}/*"


def fetch_jar(coordinates: str, folder: Path) -> None:
    maven("dependency:copy", f"-Dartifact={coordinates}", f"-DoutputDirectory={folder}")


def maven(*args: str) -> None:
    install(["mvn", "--quiet", "--batch-mode", f"-Dmaven.repo.local={ENVS / 'maven'}", *args])


def install(command: list[str]) -> None:
    # The machine's own Maven and Java come first, as they know its mirrors and certificates.
    path = f"{os.environ['PATH']}{os.pathsep}{SERVICES / 'bin'}"
    subprocess.run(command, env=os.environ | {"PATH": path}, timeout=INSTALL_SECONDS, check=True)
