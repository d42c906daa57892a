"""Copies a record's payload into the form that pyarrow takes. It goes to executors by value."""

import dataclasses
import math
from collections.abc import Callable, Mapping
from datetime import MAXYEAR, MINYEAR, datetime
from numbers import Number
from typing import Any

from pyarrow import types

LARGEST_FLOAT32 = 3.4028235e38


def converter(kind: Any, path: str = "data", nullable: bool = True) -> Callable[[Any], Any]:
    """It refuses what pyarrow would change in silence, and a null that would end Spark's job."""
    convert = _of_values(kind, path)

    def checked(value: Any) -> Any:
        if value is not None:
            return convert(value)
        if not nullable:
            raise ValueError(f"{path} may not be null")
        return None

    return checked


def _of_values(kind: Any, path: str) -> Callable[[Any], Any]:
    def only(wanted: str, fits: Callable[[Any], object]) -> Callable[[Any], Any]:
        def checked(value: Any) -> Any:
            if not fits(value):
                raise ValueError(f"{path} needs {wanted} ::: {value}")
            return value

        return checked

    if types.is_struct(kind):
        return _of_structs(kind, path)
    if types.is_map(kind):
        key = converter(kind.key_type, f"a key of {path}", False)
        item = converter(kind.item_type, f"{path}[]", kind.item_field.nullable)
        return lambda value: [(key(k), item(v)) for k, v in dict(value).items()]
    if types.is_list(kind):
        items = only("a list", lambda value: not isinstance(value, str | bytes | Mapping))
        item = converter(kind.value_type, f"{path}[]", kind.value_field.nullable)
        return lambda value: list(map(item, items(value)))
    if types.is_integer(kind):
        return only("a whole number", lambda n: not isinstance(n, str) and n == int(n))
    if types.is_float32(kind):
        return only("a 32-bit float", lambda x: not LARGEST_FLOAT32 < abs(x) < math.inf)
    if types.is_date(kind) or types.is_timestamp(kind):
        moment = only("a date or a time", lambda value: not isinstance(value, Number))
        return (lambda value: _zoned(moment(value))) if getattr(kind, "tz", None) else moment
    return lambda value: value


def _zoned(value: Any) -> Any:
    """To PySpark a datetime without a zone is in local time, and to pyarrow in UTC."""
    if isinstance(value, datetime) and not value.tzinfo and MINYEAR < value.year < MAXYEAR:
        # A Timestamp of pandas refuses to take a zone this way.
        return datetime.combine(value.date(), value.time()).astimezone()
    return value


def _of_structs(kind: Any, path: str) -> Callable[[Any], Any]:
    fields = {f.name: converter(f.type, f"{path}.{f.name}", f.nullable) for f in kind}

    def convert(value: Any) -> dict[str, Any]:
        if dataclasses.is_dataclass(value):
            value = {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
        elif isinstance(value, tuple):
            value = dict(zip(_names_of(value, list(fields)), value, strict=True))
        if unknown := [name for name in value if name not in fields]:
            raise ValueError(f"{path} has no field {unknown[0]!r}")
        return {name: field(value.get(name)) for name, field in fields.items()}

    return convert


def _names_of(items: tuple[Any, ...], declared: list[str]) -> list[str]:
    """A `Row` goes by its names, and so does a named tuple that has the schema's."""
    named = list(getattr(items, "_fields", ()))
    fallback = named if sorted(named) == sorted(declared) else declared
    return list(getattr(items, "__fields__", fallback))
