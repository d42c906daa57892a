"""Real servers on loopback, each started once per run and only if a test asks for it.

FIRELINE_TEST_SPARK (with FIRELINE_TEST_SPARK_UI), FIRELINE_TEST_SPARK35 and FIRELINE_TEST_TRINO
name running servers to use instead. They must see this machine's temporary files.
"""

import os
from contextlib import closing

import pytest
from budget import within_budget
from clients import Spark, Trino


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
    url, ui = os.environ["FIRELINE_TEST_SPARK"], os.environ.get("FIRELINE_TEST_SPARK_UI")
    with closing(Spark(url, ui, tmp_path_factory.mktemp("spark"))) as client:
        yield client


@pytest.fixture(scope="session")
def spark35(tmp_path_factory):
    if "FIRELINE_TEST_SPARK35" not in os.environ:
        pytest.skip("FIRELINE_TEST_SPARK35 is not set")
    url = os.environ["FIRELINE_TEST_SPARK35"]
    with closing(Spark(url, None, tmp_path_factory.mktemp("spark35"))) as client:
        yield client


@pytest.fixture(scope="session")
def trino(tmp_path_factory):
    return Trino(os.environ["FIRELINE_TEST_TRINO"], tmp_path_factory.mktemp("trino"))


@pytest.fixture(scope="session", params=["spark", "trino"])
def server(request):
    return request.getfixturevalue(request.param)
