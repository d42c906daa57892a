"""Runs a record builder on executors. Like `records`, this module goes there by value."""

import dataclasses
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

from fireline import records
from fireline.records import Counters, Job, Record, RecordBuilder, unhandled

ISSUES = (
    "array<struct<category:int, message:string, causes:array<struct<message:string, stack:array<"
    "struct<className:string, methodName:string, fileName:string, lineNumber:int>>>>, id:int, "
    "details:string>>"
)
TALLY = "fireline_tally"
SECONDS_FOR_COUNTERS = 30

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
    job = Job(flight)
    for batch in batches:
        inputs = batch.to_pylist()
        built = [(record, row) for row in inputs for record in builder.build(Row(**row), job)]
        try:
            yield pyarrow.RecordBatch.from_pylist([_row(*each) for each in built], schema)
        except Exception:
            # Some payload does not fit the schema, which must cost its own record alone.
            yield from (_fitted(record, row, job, schema) for record, row in built)
    tally = json.dumps([TaskContext.get().partitionId(), job.counters])
    yield pyarrow.RecordBatch.from_pylist([{"features": 0, TALLY: tally}], schema)


def _fitted(record: Record, input: dict[str, Any], job: Job, schema: Any) -> Any:
    try:
        return pyarrow.RecordBatch.from_pylist([_row(record, input)], schema)
    except Exception as error:
        job.counters.count_record(record, -1)
        error.__suppress_context__ = True
        return pyarrow.RecordBatch.from_pylist([_row(unhandled(error, input, job), input)], schema)


def _row(record: Record, input: dict[str, Any]) -> dict[str, Any]:
    """The source is the whole input, even if the record is of a part."""
    data: Any = record.data
    if isinstance(data, Row) and hasattr(data, "__fields__"):
        data = data.asDict(recursive=True)
    elif dataclasses.is_dataclass(data) and not isinstance(data, type):
        data = dataclasses.asdict(data)
    return vars(record) | {"data": data, "source": None if record.source is None else input}
