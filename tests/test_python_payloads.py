"""What the record builder hands to pyarrow for Spark."""

import re
import time
from collections import namedtuple
from datetime import UTC, datetime

import pandas as pd
import pyarrow as pa
import pytest

from fireline._payloads import converter
from fireline.records import Job, RecordBuilder

POINT = pa.struct([("x", pa.int32())])


@pytest.mark.parametrize(
    ("kind", "value", "message"),
    [
        (pa.list_(pa.string()), "abc", "data needs a list"),
        (pa.map_(pa.string(), pa.int32()), {"a": 1.5}, "data[] needs a whole number"),
        (pa.map_(pa.string(), pa.int32()), {None: 1}, "a key of data may not be null"),
        (pa.map_(pa.string(), POINT), {"a": {"x": 1, "y": 2}}, "data[] has no field 'y'"),
        (pa.struct([pa.field("t", pa.int32(), False)]), {}, "data.t may not be null"),
        (pa.float32(), 1e300, "needs a 32-bit float"),
        (pa.date32(), 5, "needs a date"),
        (pa.timestamp("us", "UTC"), 5, "needs a date or a time"),
    ],
)
def test_what_would_be_changed_in_silence_is_refused(kind, value, message):
    with pytest.raises(ValueError, match=re.escape(message)):
        converter(kind)(value)


@pytest.mark.parametrize(("names", "a"), [("b a", 2), ("x y", 1)])
def test_a_named_tuple_goes_by_its_names_if_they_are_the_schemas(names, a):
    kind = pa.struct([("a", pa.int32()), ("b", pa.int32())])
    assert converter(kind)(namedtuple("Pair", names)(1, 2))["a"] == a


@pytest.mark.parametrize("noon", [datetime(2024, 1, 1, 12), pd.Timestamp("2024-01-01 12:00")])
def test_a_time_without_a_zone_is_local(monkeypatch, noon):
    with monkeypatch.context() as patch:
        patch.setenv("TZ", "EST5")
        time.tzset()
        instant = converter(pa.timestamp("us", "UTC"))(noon)
        without_zone = converter(pa.timestamp("us"))(noon)
    time.tzset()
    assert (instant, without_zone) == (datetime(2024, 1, 1, 17, tzinfo=UTC), noon)


def test_a_builder_may_use_one_dict_again():
    class Thrifty(RecordBuilder):
        def split(self, input, log):
            self.point = {}
            return range(input)

        def build_data(self, input, log):
            self.point["x"] = input
            return self.point

    records = Thrifty().build(3, Job(keep=converter(POINT)))
    assert [record.data["x"] for record in records] == [0, 1, 2]
