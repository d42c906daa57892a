"""Tells the native module where a source's rows are."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, Protocol, TypeAlias

from fireline._options import StrPath
from fireline._spark import Session, view_of
from fireline.errors import SourceError, UsageError


class ArrowStream(Protocol):
    def __arrow_c_stream__(self, requested_schema: Any = None) -> Any: ...


class SparkFrame(Protocol):
    @property
    def sparkSession(self) -> Any: ...


Source: TypeAlias = StrPath | ArrowStream | SparkFrame | None


@contextmanager
def opened(source: Source, settings: dict[str, Any]) -> Iterator[None]:
    """Adds the source to the settings. None is for a `query`."""
    if source is None or isinstance(source, str | os.PathLike):
        settings["source"] = os.fsdecode(source or "")
        yield
        return
    if settings.keys() & {"engine", "query"}:
        raise UsageError("a DataFrame is checked where it is, so it takes no engine= or query=")
    if settings.get("read") or settings.get("types") or "nulls" in settings:
        raise UsageError("read= is for text files, and a DataFrame has its types already")
    settings["name"] = "DataFrame"
    # Spark's comes first, since its own Arrow stream would bring every row here.
    if "pyspark" in sys.modules and hasattr(type(source), "createOrReplaceTempView"):
        frame: Any = source
        with view_of(frame) as view:
            settings |= {"engine": "sc://", "spark": Session(frame.sparkSession), "view": view}
            settings["query"] = f"SELECT * FROM {view}"
            yield
    elif hasattr(source, "__arrow_c_stream__"):
        settings["stream"] = _stream_of(source)
        yield
    else:
        hint = "; collect() it first" if type(source).__name__ == "LazyFrame" else ""
        raise TypeError(
            "a source is a path, a PySpark DataFrame, or a table with __arrow_c_stream__, such as "
            f"one of pandas 2.2, Polars, pyarrow or DuckDB; not a {type(source).__name__}{hint}"
        )


def _stream_of(table: Any) -> Any:
    if type(table).__name__ == "Series":
        raise SourceError("a Series is not a table; to_frame() makes it one")
    pandas = sys.modules.get("pandas")
    if pandas and isinstance(table, pandas.DataFrame):
        table = _with_plain_columns(table, pandas)
    polars = sys.modules.get("polars")
    if polars and isinstance(table, polars.DataFrame):
        # Polars exports these in a format of its own, and Arrow's refusal names no column.
        for name, kind in table.schema.items():
            if str(kind) in ("Int128", "UInt128"):
                raise SourceError(f"column {name!r} is {kind}, which Arrow lacks; cast it first")
    try:
        return table.__arrow_c_stream__()
    except Exception as error:
        raise SourceError(f"the table cannot be given as Arrow: {error}") from error


def _with_plain_columns(frame: Any, pandas: Any) -> Any:
    """Left to pyarrow, an index is a column if it is not a range, and a period is its number."""
    plain = frame.reset_index(drop=True)
    plain.columns = [str(name) for name in frame.columns]
    levels = frame.index.set_names([None] * frame.index.nlevels)
    for level, name in enumerate(frame.index.names):
        if name is not None and str(name) not in plain.columns:
            plain.insert(plain.shape[1], str(name), levels.get_level_values(level))
    for place, kind in enumerate(plain.dtypes):
        values = kind.categories.dtype if isinstance(kind, pandas.CategoricalDtype) else kind
        if isinstance(values, pandas.PeriodDtype):
            plain.isetitem(place, plain.iloc[:, place].astype(values).dt.to_timestamp())
    return plain
