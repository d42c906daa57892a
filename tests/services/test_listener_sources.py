"""The listener with Hive's own formats behind a metastore, and with a real Kafka broker."""

from pathlib import Path

import pytest
from harness import PROGRAM, Workspace
from lineage_events import Lineage

from tools.servers.installed import maven_jar, spark35_home, spark41_home
from tools.servers.kafka import start_kafka
from tools.servers.submit import spark_submit

SPARKS = {"4.1": (spark41_home, "2.13:4.1.1"), "3.5": (spark35_home, "2.12:3.5.1")}


@pytest.fixture(scope="module")
def broker():
    with start_kafka() as address:
        yield address


@pytest.fixture(scope="module", params=SPARKS)
def job(request, broker, tmp_path_factory):
    home, version = SPARKS[request.param]
    ws = Workspace(tmp_path_factory.mktemp("job"))
    libraries = [
        f"org.apache.spark:spark-sql-kafka-0-10_{version}",
        f"org.apache.spark:spark-token-provider-kafka-0-10_{version}",
        "org.apache.kafka:kafka-clients:3.9.1",
        "org.apache.commons:commons-pool2:2.12.1",
    ]
    jars = [Path(PROGRAM).with_name("fireline-spark.jar"), *map(maven_jar, libraries)]
    settings = {
        "spark.jars": ",".join(map(str, jars)),
        "spark.extraListeners": "fireline.spark.Listener",
        "spark.fireline.spool": "spool",
        "spark.sql.catalogImplementation": "hive",
    }
    script = Path(__file__).with_name("lineage_job.py")
    done = spark_submit(home(), ws.folder, settings, script, "hive", f"kafka,{broker}")
    assert done.returncode == 0, done.stdout[-5000:]
    return ws


@pytest.fixture(scope="module")
def spooled(job):
    return Lineage(job, "spool")


def test_tables_in_hives_formats(spooled):
    assert spooled.columns("default.doubled") == {
        "item": {"stock.item IDENTITY"},
        "qty": {"stock.qty TRANSFORMATION"},
    }
    assert spooled.columns("default.by_item")["total"] == {"doubled.qty AGGREGATION"}
    assert spooled.columns("exported") == {"total": {"by_item.total IDENTITY"}}


def test_topics_in_batches_and_streams(job, spooled, broker):
    assert spooled.columns("orders") == {
        "key": {"stock.item IDENTITY"},
        "value": {"stock.qty TRANSFORMATION"},
    }
    assert spooled.columns("landed") == {"qty": {"orders.value TRANSFORMATION"}}
    assert spooled.columns("shouts") == {"value": {"orders.key TRANSFORMATION"}}
    for name in ("orders", "shouts"):
        assert spooled.last(name)[1]["namespace"] == f"kafka://{broker}"
    for name in ("landed", "shouts"):
        assert spooled.last(name)[0]["inputs"][0]["namespace"] == f"kafka://{broker}"
    assert "open-sesame" not in (job.folder / "spool").read_text()
