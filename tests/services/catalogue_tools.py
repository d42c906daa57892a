"""DataHub's own classes, a Kafka consumer and JSON Schema, in the Python that has them."""

import io
import json
import subprocess
import sys
from pathlib import Path


def ask_catalogue_tools(question, *arguments):
    from tools.servers.installed import datahub_python

    done = subprocess.run(
        [datahub_python(), "-P", __file__, question],
        input=json.dumps(arguments, default=str),
        env={"DATAHUB_TELEMETRY_ENABLED": "false"},
        capture_output=True,
        text=True,
        check=False,
    )
    assert done.returncode == 0, done.stderr[-3000:]
    return json.loads(done.stdout)


def is_within(ours, theirs):
    """DataHub drops a field that it does not know, and fills in defaults."""
    if isinstance(ours, dict):
        return all(key in theirs and is_within(value, theirs[key]) for key, value in ours.items())
    return all(map(is_within, ours, theirs)) if isinstance(ours, list) else ours == theirs


def valid_proposals(proposals):
    from datahub.emitter.mcp import MetadataChangeProposalWrapper
    from datahub.metadata.schema_classes import MetadataChangeProposalClass
    from datahub.metadata.urns import Urn

    for proposal in proposals:
        loaded = MetadataChangeProposalWrapper.from_obj(json.loads(json.dumps(proposal)))
        assert loaded.validate(), proposal
        assert Urn.from_string(proposal["entityUrn"]).entity_type == proposal["entityType"]
        if proposal["changeType"] == "UPSERT":
            assert not isinstance(loaded, MetadataChangeProposalClass), proposal
            again = json.loads(loaded.make_mcp().aspect.value)
            assert is_within(json.loads(proposal["aspect"]["value"]), again), (proposal, again)
    return len(proposals)


def valid_events(events, folder):
    from jsonschema import Draft202012Validator, FormatChecker
    from referencing import Registry, Resource

    schemas = [json.loads(path.read_text()) for path in Path(folder).glob("*.json")]
    registry = Registry().with_resources(
        (each["$id"], Resource.from_contents(each)) for each in schemas
    )
    seen = set()

    def validate(value):
        if isinstance(value, dict):
            url = value.get("schemaURL") or value.get("_schemaURL") or ""
            if url.split("#")[0] in registry:
                Draft202012Validator(
                    {"$ref": url}, registry=registry, format_checker=FormatChecker()
                ).validate(value)
                seen.add(url.split("/")[-1])
            value = list(value.values())
        for part in value if isinstance(value, list) else ():
            validate(part)

    validate(events)
    return sorted(seen)


def avro_schema():
    from datahub.metadata.schemas import getMetadataChangeProposalSchema

    return getMetadataChangeProposalSchema()


def consume(broker, topic, count):
    import fastavro
    from confluent_kafka import Consumer, TopicPartition

    consumer = Consumer(
        {"bootstrap.servers": broker, "group.id": "test", "enable.auto.commit": False}
    )
    consumer.assign([TopicPartition(topic, 0, 0)])
    schema = fastavro.parse_schema(json.loads(avro_schema()))
    found = []
    for message in consumer.consume(count, 60):
        rest = io.BytesIO(message.value())
        header = list(rest.read(5))
        record = fastavro.schemaless_reader(rest, schema)
        assert not rest.read()
        record["aspect"]["value"] = record["aspect"]["value"].decode()
        found.append([message.key().decode(), header, {k: v for k, v in record.items() if v}])
    return found


if __name__ == "__main__":
    print(json.dumps(globals()[sys.argv[1]](*json.load(sys.stdin))))
