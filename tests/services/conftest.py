"""Real servers on loopback, each started once per run and only if a test asks for it.

FIRELINE_TEST_SPARK (with FIRELINE_TEST_SPARK_UI), FIRELINE_TEST_SPARK35, FIRELINE_TEST_TRINO and
FIRELINE_TEST_DEEQU (URL,GATEWAY_PORT) name running servers to use instead. They must see this
machine's temporary files.
"""

import os
import shutil
from contextlib import closing, nullcontext

import pytest
from budget import within_budget
from clients import Spark, Trino
from oracle import NEWEST
from trino_security import TrinoSecurity

from tools.servers.clickhouse import start_clickhouse, with_drivers
from tools.servers.deequ import Deequ, start_deequ
from tools.servers.installed import spark35_home, spark41_home
from tools.servers.spark import TWO_EXECUTORS, SparkServer, start_spark
from tools.servers.trino import start_trino
from tools.servers.yarn import start_yarn


def pytest_configure(config):
    config.addinivalue_line("markers", "budget(seconds): the time that a file's tests may take")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_setup(item):
    with within_budget(item):
        return (yield)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call(item):
    with within_budget(item):
        return (yield)


@pytest.fixture(scope="session")
def spark(tmp_path_factory):
    if url := os.environ.get("FIRELINE_TEST_SPARK"):
        launch = nullcontext(SparkServer(url, os.environ.get("FIRELINE_TEST_SPARK_UI")))
    else:
        launch = start_spark(
            "spark", spark41_home(), master=TWO_EXECUTORS, heap="2g", settings=with_drivers()
        )
    folder = tmp_path_factory.mktemp("spark")
    with launch as started, closing(Spark(started.url, started.ui, folder)) as client:
        yield client


@pytest.fixture(scope="session")
def spark35(tmp_path_factory):
    if url := os.environ.get("FIRELINE_TEST_SPARK35"):
        launch = nullcontext(SparkServer(url, None))
    else:
        launch = start_spark("spark35", spark35_home())
    folder = tmp_path_factory.mktemp("spark35")
    with launch as started, closing(Spark(started.url, started.ui, folder)) as client:
        yield client


@pytest.fixture(scope="module")
def deequ():
    if running := os.environ.get("FIRELINE_TEST_DEEQU"):
        url, gateway_port = running.split(",")
        launch = closing(Deequ(url, int(gateway_port)))
    else:
        launch = start_deequ(NEWEST, settings={"spark.sql.shuffle.partitions": "1"})
    with launch as started:
        yield started


@pytest.fixture(scope="session")
def own_trino(tmp_path_factory):
    """The run's own server, with a plain port and a secure one."""
    security = TrinoSecurity(tmp_path_factory.mktemp("security"))
    with start_trino(settings=security.settings) as started:
        yield started, security


@pytest.fixture(scope="session")
def secure_trino(own_trino):
    return own_trino[1]


@pytest.fixture(scope="session")
def trino(request, tmp_path_factory):
    address = os.environ.get("FIRELINE_TEST_TRINO")
    address = address or request.getfixturevalue("own_trino")[0].address
    return Trino(address, tmp_path_factory.mktemp("trino"))


@pytest.fixture(scope="session")
def clickhouse():
    if not shutil.which("apt-get"):
        pytest.skip("the ClickHouse server is Debian's, and there is no apt-get to fetch it")
    with start_clickhouse() as started:
        yield started


@pytest.fixture(scope="module")
def yarn():
    with start_yarn() as started:
        yield started


@pytest.fixture(scope="session", params=["spark", "trino"])
def server(request):
    return request.getfixturevalue(request.param)
