"""Holds our own small .proto files to the descriptors that Spark ships."""

import re

from google.protobuf.descriptor import FieldDescriptor
from google.rpc import error_details_pb2, status_pb2
from harness import ROOT
from pyspark.sql.connect.proto import base_pb2

PROTO, PLANS = (
    re.sub(r"//.*", "", (ROOT / "src" / path).read_text())
    for path in (
        "engines/spark/connect/spark_connect.proto",
        "formats/protobuf/read_only_plan.proto",
    )
)
BODY = re.compile(r"^(?:message|enum) (\w+) \{(\}|.*?^\})", re.M | re.S)
FIELD = re.compile(r"(repeated )?(\w+) (\w+) = (\d+);")
METHOD = re.compile(r"rpc (\w+)\((\w+)\) returns \((stream )?(\w+)\);")


def holds_only_data(message, within=()):
    if message.name in ("Relation", "Expression", "Command"):
        return False
    inner = {field.message_type for field in message.fields} - {None, message, *within}
    return all(holds_only_data(each, (message, *within)) for each in inner)


def compare(name, real, proto=PROTO):
    """Checks a message and all that it holds, and gives the names of what it checked."""
    bodies = dict(BODY.findall(proto))
    seen, waiting = set(), [(name, real)]
    while waiting:
        name, real = pair = waiting.pop()
        if pair in seen:
            continue
        seen.add(pair)
        fields = FIELD.findall(bodies[name])
        assert len(fields) == bodies[name].count(";"), name
        for repeated, kind, field_name, number in fields:
            field = real.fields_by_name[field_name]
            assert (field.number, field.is_repeated) == (int(number), bool(repeated)), field.name
            if field.message_type and kind == "bytes":
                assert holds_only_data(field.message_type), field.full_name
            elif field.message_type:
                waiting.append((kind, field.message_type))
            elif field.enum_type and kind == "int32":
                continue
            elif field.enum_type:
                seen.add((kind, field.enum_type))
                for value, code in re.findall(r"(\w+) = (\d+);", bodies[kind]):
                    assert field.enum_type.values_by_name[value].number == int(code)
            else:
                assert field.type == getattr(FieldDescriptor, f"TYPE_{kind.upper()}"), field.name
    return {name for name, _ in seen}


def test_every_field_has_sparks_number_and_type():
    service = base_pb2.DESCRIPTOR.services_by_name["SparkConnectService"]
    checked = compare("RichStatus", status_pb2.Status.DESCRIPTOR)
    checked |= compare("ErrorInfo", error_details_pb2.ErrorInfo.DESCRIPTOR)
    for name, request, stream, response in METHOD.findall(PROTO):
        method = service.methods_by_name[name]
        assert method.server_streaming == bool(stream)
        checked |= compare(request, method.input_type) | compare(response, method.output_type)
    assert checked == set(re.findall(r"(?:message|enum) (\w+) \{", PROTO))


def test_the_guard_knows_plans_as_spark_does():
    checked = compare("Plan", base_pb2.Plan.DESCRIPTOR, PLANS)
    assert checked == set(re.findall(r"message (\w+) \{", PLANS))
