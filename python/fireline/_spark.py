"""Runs the native module's SQL in the caller's PySpark session, classic or Connect."""

import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any
from uuid import uuid4

from fireline.errors import EvaluationError, SourceError

Columns = list[tuple[str, str, str]]

LOST_CONNECTIONS = ("Py4JNetworkError", "RetriesExceeded")
CANCELLED = re.compile(r"OPERATION_CANCELED|SPARK_JOB_CANCELLED|Job \d+ cancelled")
AS_TEXT = ("interval", "string", "char", "varchar", "variant", "time", "geometry", "geography")


@contextmanager
def view_of(frame: Any) -> Iterator[str]:
    name = f"fireline_{uuid4().hex}"
    # Dropping a view uncaches its plan, so that must not be the very plan that the caller cached.
    frame.where("true").createOrReplaceTempView(name)
    try:
        yield name
    finally:
        with suppress(Exception):  # A session that is lost has no views.
            frame.sparkSession.catalog.dropTempView(name)


class Session:
    """No setting of the session is changed."""

    def __init__(self, spark: Any) -> None:
        self._spark = spark

    def setting(self, name: str) -> str:
        return str(self._spark.conf.get(name))

    def describe(self, query: str) -> Columns:
        with _translated():
            return _columns(self._spark.sql(query))

    def run(self, sql: str) -> tuple[Columns, Any]:
        with _translated():
            frame = self._spark.sql(sql)
            columns = _columns(frame)
            return columns, _collected(frame).__arrow_c_stream__()

    def input_files(self, query: str) -> list[str]:
        with _translated():
            return list(self._spark.sql(query).inputFiles())

    def write_parquet(self, query: str, folder: str, replace: bool) -> None:
        with _translated():
            self._spark.sql(query).write.parquet(folder, "overwrite" if replace else "error")


def _collected(frame: Any) -> Any:
    """As Arrow, since Python's own rows cannot hold every time, nor tell its zone."""
    if hasattr(type(frame), "toArrow"):
        return frame.toArrow()
    # Spark 3.5 has no public way.
    if not hasattr(type(frame), "_collect_as_arrow"):
        client = frame.sparkSession.client
        return client.to_table(frame._plan.to_proto(client))[0]
    import pyarrow

    batches = frame._collect_as_arrow()
    return pyarrow.Table.from_batches(batches) if batches else pyarrow.table({})


def _columns(frame: Any) -> Columns:
    """Each one's name, its type as Fireline has it, and Spark's own word for that."""
    return [(f.name, _type_of(f.dataType), f.dataType.simpleString()) for f in frame.schema]


def _type_of(declared: Any) -> str:
    if hasattr(declared, "sqlType"):
        return _type_of(declared.sqlType())
    match declared.typeName():
        case "array":
            return f"array<{_type_of(declared.elementType)}>"
        case "map":
            return f"map<{_type_of(declared.keyType)},{_type_of(declared.valueType)}>"
        case "struct":
            fields = (f"`{f.name.replace('`', '``')}`:{_type_of(f.dataType)}" for f in declared)
            return f"struct<{','.join(fields)}>"
        case "timestamp_ntz":
            return "timestamp"
        case name:
            return "string" if name in AS_TEXT else str(declared.simpleString())


@contextmanager
def _translated() -> Iterator[None]:
    """A failed query spoils its rules, but a lost session or a cancelled job ends the check."""
    try:
        yield
    except Exception as error:
        # Classic PySpark cancels its jobs on Ctrl-C, and then raises their failure in its place.
        if _was_interrupted(error):
            raise KeyboardInterrupt from None
        cause = getattr(error, "java_exception", None)
        while cause is not None and cause.getCause() is not None:
            cause = cause.getCause()
        text = str(error if cause is None else cause.toString()).strip().partition("\n")[0]
        is_lost = (
            isinstance(error, OSError | ImportError)
            or type(error).__name__ in LOST_CONNECTIONS
            or CANCELLED.search(text)
        )
        raise (SourceError if is_lost else EvaluationError)(text or repr(error)) from error


def _was_interrupted(error: BaseException | None) -> bool:
    return error is not None and (
        isinstance(error, KeyboardInterrupt) or _was_interrupted(error.__context__)
    )
