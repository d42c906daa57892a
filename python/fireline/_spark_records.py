"""Runs a record builder on executors. Like `records`, this module goes there by value."""

import json
import sys
from collections.abc import Iterator
from functools import cached_property, partial
from threading import Thread
from typing import Any

import pyarrow
from pyspark import TaskContext, cloudpickle
from pyspark.sql import Observation, Row, functions
from pyspark.sql.pandas.types import to_arrow_schema
from pyspark.sql.types import StructField, StructType

from fireline import _payloads, records
from fireline.records import Counters, Job, Record, RecordBuilder, unhandled

ISSUES = (
    "array<struct<category:int, message:string, causes:array<struct<message:string, stack:array<"
    "struct<className:string, methodName:string, fileName:string, lineNumber:int>>>>, id:int, "
    "details:string>>"
)
TALLY = "fireline_tally"
SECONDS_FOR_COUNTERS = 30

cloudpickle.register_pickle_by_value(_payloads)
cloudpickle.register_pickle_by_value(records)
cloudpickle.register_pickle_by_value(sys.modules[__name__])


class SparkRecords:
    """Write `frame`, and then read `counters`.

    A task ends its records with one more row, which holds its counters. Spark observes those rows
    and drops them. A task that fails gives none, and one that runs twice is known by its partition.
    """

    def __init__(self, builder: RecordBuilder, frame: Any, schema: Any, flight: str) -> None:
        def parsed(ddl: Any) -> Any:
            return frame.sparkSession.createDataFrame([], ddl).schema

        features, *rest = parsed(
            f"features int not null, flight string, issues {ISSUES}, {TALLY} string"
        )
        payload = [StructField("data", parsed(schema)), StructField("source", frame.schema)]
        envelope = StructType([features, *payload, *rest])
        # One text, since Spark 3.5 cannot hand an observed array to Python.
        tallies = functions.concat_ws("\n", functions.collect_list(TALLY))
        self._observation = Observation()
        self.flight = flight
        self.frame = (
            frame.mapInArrow(partial(_build, builder, flight, to_arrow_schema(envelope)), envelope)
            .observe(self._observation, tallies.alias(TALLY))
            .where(f"{TALLY} IS NULL")
            .drop(TALLY)
        )

    @cached_property
    def counters(self) -> Counters:
        """Those of the first action on `frame`, which must have read all of it."""
        # Classic Spark waits for ever if there has been no action.
        observed: dict[str, Any] = {}
        waiter = Thread(target=lambda: observed.update(self._observation.get), daemon=True)
        waiter.start()
        waiter.join(SECONDS_FOR_COUNTERS)
        if TALLY not in observed:
            raise RuntimeError("there are no counters until an action has read the records' frame")
        total = Counters()
        for counters in dict(map(json.loads, observed[TALLY].splitlines())).values():
            total.update({name: count for name, count in counters.items() if count})
        return total


def _build(
    builder: RecordBuilder, flight: str, schema: Any, batches: Iterator[Any]
) -> Iterator[Any]:
    job = Job(flight, keep=_payloads.converter(schema.field("data").type))
    for batch in batches:
        inputs = batch.to_struct_array()
        built = [
            (r, place) for place, input in enumerate(inputs) for r in _records(builder, input, job)
        ]
        try:
            yield _batch(built, inputs, schema)
        except Exception:
            # Some payload does not fit the schema, which must cost its own record alone.
            yield from (_fitted(record, place, inputs, job, schema) for record, place in built)
    tally = json.dumps([TaskContext.get().partitionId(), job.counters])
    yield pyarrow.RecordBatch.from_pylist([{"features": 0, TALLY: tally}], schema)


def _records(builder: RecordBuilder, input: Any, job: Job) -> list[Record]:
    try:
        row = _as_pyspark(input.as_py(), input.type)
    except (ValueError, OverflowError) as error:  # Text that is not UTF-8, or a year past 9999.
        job.counters["input.count"] += 1
        return [unhandled(error, input, job)]
    return builder.build(row, job)


def _as_pyspark(value: Any, kind: Any) -> Any:
    if value is None or kind.num_fields == 0:
        return value
    if pyarrow.types.is_struct(kind):
        return Row(*value)(*(_as_pyspark(value[field.name], field.type) for field in kind))
    if pyarrow.types.is_map(kind):
        return {key: _as_pyspark(item, kind.item_type) for key, item in value}
    return [_as_pyspark(item, kind.value_type) for item in value]


def _fitted(record: Record, place: int, inputs: Any, job: Job, schema: Any) -> Any:
    try:
        return _batch([(record, place)], inputs, schema)
    except Exception as error:
        job.counters.count_record(record, -1)
        error.__suppress_context__ = True
        return _batch([(unhandled(error, inputs[place], job), place)], inputs, schema)


def _batch(built: list[tuple[Record, int]], inputs: Any, schema: Any) -> Any:
    """The source is the whole input as it came, even if the record is of a part."""
    rows = [vars(r) | {"source": None} for r, _ in built]
    columns = pyarrow.RecordBatch.from_pylist(rows, schema).columns
    kind = schema.field("source").type
    sources = inputs.take(pyarrow.array([place for _, place in built], "int64")).cast(kind)
    # A mask on the struct alone, since its fields may not be nullable.
    dropped = pyarrow.array([r.source is None for r, _ in built], "bool")
    columns[schema.get_field_index("source")] = pyarrow.StructArray.from_arrays(
        sources.flatten(), fields=list(kind), mask=dropped
    )
    return pyarrow.RecordBatch.from_arrays(columns, schema=schema)
