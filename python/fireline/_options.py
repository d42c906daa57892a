"""Keyword options, which are the command line's flags, and their form for the native module."""

import os
from collections.abc import Collection, Mapping
from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta
from difflib import get_close_matches
from numbers import Integral
from typing import Any, TypeAlias, TypedDict

from fireline.errors import UsageError

StrPath: TypeAlias = str | os.PathLike[str]
Time: TypeAlias = datetime | date | str


class SourceOptions(TypedDict, total=False):
    engine: str
    query: str
    where: str
    params: Mapping[str, object]
    now: Time
    read: Mapping[str, Any]
    threads: int
    memory: int
    token: str
    password: str
    ca_file: StrPath


class CheckOptions(SourceOptions, total=False):
    examples: int
    explain: bool
    illustrate: bool
    references: Mapping[str, StrPath]
    object: str
    result_format: str
    store: StrPath
    repository: StrPath
    dataset: str
    at: Time
    tags: Mapping[str, str]
    incremental: bool
    quarantine: StrPath
    clean: StrPath
    records: StrPath
    row_results: StrPath
    flight: str
    overwrite: bool


FROM_ENVIRONMENT = ("token", "password", "ca_file", "server_token", "server_ca_file")


def secrets_of_environment() -> dict[str, Any]:
    return {key: os.environ.get(f"FIRELINE_{key.upper()}", "") for key in FROM_ENVIRONMENT}


def settings_of(options: Mapping[str, Any], known: type) -> dict[str, Any]:
    settings = secrets_of_environment()
    for key, value in options.items():
        if key not in known.__annotations__:
            near = get_close_matches(key, known.__annotations__, 1)
            hint = f"; did you mean {near[0]!r}?" if near else ""
            raise TypeError(f"there is no option {key!r}{hint}")
        if value is not None:
            settings |= _setting(key, value)
    return settings


def whole_number(key: str, value: Any, most: int) -> int:
    if not isinstance(value, Integral) or not 0 <= int(value) <= most:
        raise UsageError(f"{key} must be a whole number from 0 to {most:,}, not {value!r}")
    return int(value)


def _setting(key: str, value: Any) -> dict[str, Any]:
    if key in ("now", "at"):
        return {key: _micros(key, value)}
    if key in ("threads", "memory", "examples"):
        return {key: whole_number(key, value, 2**62 - 1 if key == "memory" else 10_000)}
    if key in ("explain", "illustrate", "incremental", "overwrite"):
        return {key: bool(value)}
    if key == "references":
        return {key: {name: os.fsdecode(place) for name, place in value.items()}}
    if key in ("params", "tags"):
        for name, given in value.items():
            if given is None or (isinstance(given, Collection) and not isinstance(given, str)):
                raise UsageError(f"{key}[{name!r}] must be one value, not {given!r}")
        return {key: _texts(value)}
    if key != "read":
        return {key: os.fsdecode(value)}
    read = dict(value)
    words = read.pop("nulls", None)
    words = [words] if isinstance(words, str) else words
    nulls = {} if words is None else {"nulls": list(map(str, words))}
    return {"types": _texts(read.pop("types", {})), "read": _texts(read), **nulls}


def _texts(values: Mapping[str, object]) -> dict[str, str]:
    return {str(k): str(v).lower() if isinstance(v, bool) else str(v) for k, v in values.items()}


def _micros(key: str, when: Time) -> int:
    """A time without a zone is in UTC."""
    moment: object = when
    if isinstance(when, str):
        with suppress(ValueError):
            moment = datetime.fromisoformat(when)
    # pandas' NaT is a datetime, and equal to nothing.
    if not isinstance(moment, date) or moment != moment:
        raise UsageError(f"{key} must be a date or a time in ISO 8601, not {when!r}")
    if not isinstance(moment, datetime):
        moment = datetime.combine(moment, time())
    since = moment.replace(tzinfo=moment.tzinfo or UTC) - datetime.fromtimestamp(0, UTC)
    return since // timedelta(microseconds=1)
