"""Proposals through a real Kafka broker and to a real S3 server."""

import json

import pytest
from catalogue_tools import ask_catalogue_tools
from pyarrow.fs import S3FileSystem
from spools import Catalogue, conf_flags, spool, write

from tools.servers.kafka import start_kafka
from tools.servers.s3 import ACCESS_KEY, SECRET_KEY, start_s3


@pytest.fixture
def emit(ws):
    path = ws.write(
        "spool",
        spool(write("d.a", "/lake/größe", x="n"), conf={"spark.datahub.patch.enabled": "true"}),
    )
    env = {"FIRELINE_OUTBOX": "outbox"}
    return lambda settings: ws.run("lineage", "emit", path, *conf_flags(settings), env=env)


def test_kafka_messages_decode_with_datahubs_schema(emit):
    wanted = emit({}).report
    # The registry is a stand-in, which serves DataHub's own schema.
    registry = Catalogue({"id": 258, "schema": ask_catalogue_tools("avro_schema")})
    with registry, start_kafka() as broker:
        settings = {
            "emitter": "kafka",
            "kafka.bootstrap": broker,
            "kafka.schema_registry_url": registry.url,
        }
        run = emit(settings | {"kafka.producer_config.delivery.timeout.ms": 60_000})
        assert (run.code, run.err) == (0, "")
        got = ask_catalogue_tools("consume", broker, "MetadataChangeProposal_v1", len(wanted))
        assert (
            registry.requests[0][0] == "/subjects/MetadataChangeProposal_v1-value/versions/latest"
        )
    assert got == [[each["entityUrn"], [0, 0, 0, 1, 2], each] for each in wanted]


def test_s3_gets_one_object_and_a_wrong_key_loses_nothing(ws, emit):
    with start_s3() as url:
        store = S3FileSystem(
            access_key=ACCESS_KEY,
            secret_key=SECRET_KEY,
            endpoint_override=url,
            region="us-east-1",
            allow_bucket_creation=True,
        )
        store.create_dir("lineage")
        place = {
            "s3.endpoint": url,
            "s3.region": "us-east-1",
            "s3.bucket": "lineage",
            "s3.prefix": "/spark/",
            "s3.filename": "run.json",
        }
        run = emit({"emitter": "s3", "s3.access_key": ACCESS_KEY, "s3.secret_key": "hush"} | place)
        assert (run.code, "hush" in run.err) == (2, False)
        keys = conf_flags({"s3.access_key": ACCESS_KEY, "s3.secret_key": SECRET_KEY})
        assert ws.run("lineage", "resend", *keys, env={"FIRELINE_OUTBOX": "outbox"}).code == 0
        assert json.load(store.open_input_stream("lineage/spark/run.json")) == emit({}).report
