"""Makes a Spark Records record of each input, so that a bad one does not end the job.

This module goes to executors by value, so it imports nothing from the rest of Fireline.
"""

import os
import sys
import traceback
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from types import FrameType
from typing import TYPE_CHECKING, Any, TypedDict
from uuid import uuid4

if TYPE_CHECKING:
    from fireline._spark_records import SparkRecords

ERROR, WARNING, INFO, DEBUG = 1, 2, 4, 8
SKIP, INVALID, CORRUPT = 16, 32, 64
INTERNAL_RECORD, UNKNOWN, QUALITY_CONCERN, LATE_ARRIVAL = 256, 512, 1024, 2048

_LETTERS = {ERROR: "E", WARNING: "W", INFO: "I", DEBUG: "D"}
_SEPARATOR = " ::: "
_DATA_QUALITY_ID = 4


class Issue(TypedDict):
    category: int
    message: str
    causes: list[dict[str, Any]] | None
    id: int | None
    details: str | None


@dataclass
class Record:
    features: int
    data: Any
    source: Any
    flight: str
    issues: list[Issue] | None


class IssueError(Exception):
    """An error that is raised on purpose, and becomes an issue with its id."""

    def __init__(self, text: str, detail: object = None, id: int = 0) -> None:
        super().__init__(text if detail is None else f"{text}{_SEPARATOR}{detail}")
        self.issue = _issue(ERROR, text, detail, id)


class Counters(Counter[str]):
    """Counts by name, where an absent one is 0."""

    def check_data_quality(
        self, min_inputs: int, max_error_rate: float, max_skipped_rate: float
    ) -> None:
        """Raises `IssueError` 4 if the job is beyond a limit. Rates are per record with data."""
        inputs, with_data = self["input.count"], self["record.data.count"]
        errors, skipped = self["record.error.count"], self["record.skipped.count"]

        def exceeds(count: int, rate: float) -> bool:
            return count / with_data > rate if with_data else count > 0

        for failed, text in (
            (inputs < min_inputs, "Suspiciously few inputs."),
            (exceeds(errors, max_error_rate), "Too many errors."),
            (exceeds(skipped, max_skipped_rate), "Suspiciously many skipped inputs."),
        ):
            if failed:
                counts = f"inputs: {inputs}, skipped: {skipped}, errors: {errors}"
                raise IssueError(f"{text} ({counts}, withData: {with_data})", id=_DATA_QUALITY_ID)

    def count_record(self, record: Record, times: int = 1) -> None:
        is_error = record.features & ERROR or record.data is None
        self["record.count"] += times
        self[f"record.features.{record.features}"] += times
        self["record.error.count" if is_error else "record.data.count"] += times
        for issue in record.issues or ():
            self["issue.count"] += times
            self[f"issue.category.{issue['category']}"] += times
            if issue["id"] is not None:
                self[f"issue.id.{issue['category']}-{issue['id']}"] += times

    def __str__(self) -> str:
        return "\n".join(f"{name}: {count}" for name, count in sorted(self.items()) if count)


@dataclass
class Job:
    flight: str = field(default_factory=lambda: str(uuid4()))
    counters: Counters = field(default_factory=Counters)
    keep: Callable[[Any], Any] | None = field(default=None, kw_only=True, repr=False)
    """Turns each payload into what is stored, before the builder can use the object again."""


@dataclass
class Log:
    """The log of the record that is being built. An issue sets its category's bit."""

    job: Job
    features: int = 0
    issues: list[Issue] = field(default_factory=list)

    def debug(self, text: str, detail: object = None, id: int = 0) -> None:
        self._add(_issue(DEBUG, text, detail, id))

    def info(self, text: str, detail: object = None, id: int = 0) -> None:
        self._add(_issue(INFO, text, detail, id))

    def warn(self, text: str, detail: object = None, id: int = 0) -> None:
        self._add(_issue(WARNING, text, detail, id))

    def error(self, text: str, detail: object = None, id: int = 0) -> None:
        error = IssueError(text, detail, id)
        stack = _stack(traceback.walk_stack(sys._getframe(1)))
        error.issue["causes"] = [{"message": str(error), "stack": stack}]
        self._add(error.issue)

    def exception(self, error: BaseException) -> None:
        """Logs an error whose causes are the exception and each that led to it."""
        if isinstance(error, IssueError):
            issue = error.issue.copy()
        else:
            issue = _issue(ERROR, f"{type(error).__name__}: {error}".removesuffix(": "), None, None)
        issue["causes"] = [
            {"message": str(each), "stack": _stack([*traceback.walk_tb(each.__traceback__)][::-1])}
            for each in _chain(error)
        ]
        self._add(issue)

    def count(self, name: str, amount: int = 1) -> None:
        self.job.counters[name] += int(amount)

    def record(self, data: Any = None, source: Any = None) -> Record:
        return Record(self.features, data, source, self.job.flight, self.issues or None)

    def _add(self, issue: Issue) -> None:
        self.features |= issue["category"]
        self.issues.append(issue)


class RecordBuilder:
    """Override `build_data`, and `split` if an input holds several records."""

    def build_data(self, input: Any, log: Log) -> Any:
        """The payload, or None for no record. What this raises becomes an error record."""
        raise NotImplementedError

    def split(self, input: Any, log: Log) -> Iterable[Any]:
        """The parts of an input, each of which succeeds or fails alone."""
        return (input,)

    def data_record(self, input: Any, data: Any, log: Log) -> Record:
        return log.record(data)

    def error_record(self, input: Any, data: Any, log: Log) -> Record:
        """It keeps the input, so that it can be tried again."""
        return log.record(data, input)

    def build(self, input: Any, job: Job) -> list[Record]:
        """The records of one input, here and now."""
        whole = Log(job)
        whole.count("input.count")
        parts = []
        try:
            parts = list(self.split(input, whole))
        except Exception as error:
            whole.exception(error)
            whole.count("record.exception.unhandled.count")
        if whole.features & ERROR:
            return [self._emit(input, None, whole)]
        if not parts:
            _count_skipped(whole)
        records = (self._part(part, Log(job, whole.features, [*whole.issues])) for part in parts)
        return [record for record in records if record is not None]

    def build_frame(self, frame: Any, schema: Any, flight: str | None = None) -> "SparkRecords":
        """The records of a PySpark DataFrame's rows. `schema`, or its DDL, is the payload's."""
        from fireline._spark_records import SparkRecords

        return SparkRecords(self, frame, schema, flight or Job().flight)

    def _part(self, part: Any, log: Log) -> Record | None:
        data = None
        try:
            data = self.build_data(part, log)
        except MemoryError:
            raise
        except Exception as error:
            log.exception(error)
        if not log.features & ERROR and (data is None or log.features & SKIP):
            _count_skipped(log)
            return None
        return self._emit(part, data, log)

    def _emit(self, input: Any, data: Any, log: Log) -> Record:
        make = self.error_record if log.features & ERROR else self.data_record
        try:
            record = make(input, data, log)
            if log.job.keep:
                record.data = log.job.keep(record.data)
        except Exception as error:
            return unhandled(error, input, log.job)
        log.job.counters.count_record(record)
        return record


def unhandled(error: Exception, input: Any, job: Job) -> Record:
    """Counts and gives what stands for a record that could not be made."""
    log = Log(job)
    log.exception(error)
    log.count("record.exception.unhandled.count")
    record = log.record(None, input)
    job.counters.count_record(record)
    return record


def _count_skipped(log: Log) -> None:
    log.count("record.skipped.count")
    log.count("record.empty.count")


def _issue(category: int, text: str, detail: object, id: int | None) -> Issue:
    """Without an id, the message has no prefix."""
    if detail is None and _SEPARATOR in text and "\n" not in text:
        text, _, detail = text.rpartition(_SEPARATOR)
    prefix = "" if id is None else f"{_LETTERS[category]}{id:05}: "
    details = None if detail is None else str(detail)
    return Issue(
        category=category, message=prefix + text, causes=None, id=id or None, details=details
    )


def _chain(error: BaseException | None) -> Iterator[BaseException]:
    seen = set()
    while error is not None and id(error) not in seen:
        seen.add(id(error))
        yield error
        error = error.__cause__ if error.__suppress_context__ else error.__context__


def _stack(frames: Iterable[tuple[FrameType, int]]) -> list[dict[str, Any]]:
    """From the innermost frame to the builder's own."""
    stack = []
    for frame, line in frames:
        code = frame.f_code
        owner, _, method = f"{frame.f_globals.get('__name__')}.{code.co_qualname}".rpartition(".")
        file = os.path.basename(code.co_filename)
        stack.append(
            {"className": owner, "methodName": method, "fileName": file, "lineNumber": line or 0}
        )
        if code.co_qualname.startswith("RecordBuilder."):
            break
    return stack
