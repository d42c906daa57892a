"""What Fireline raises. A rule that cannot be evaluated is a result, and raises nothing."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from fireline._reports import Report


class Error(Exception):
    retryable = False
    """Whether the same call may succeed later."""


class UsageError(Error, ValueError):
    """A bad option, or a suite that cannot be read."""


class SourceError(Error):
    """A source that cannot be read, or a server that cannot be reached."""


class RefusedError(Error):
    """A statement that would write."""


class EvaluationError(Error):
    """A query or a filter that cannot be evaluated."""


class CheckFailed(Error):
    """Raised by `Report.raise_on_failure`."""

    report: "Report"

    def __reduce__(self) -> tuple[type["CheckFailed"], tuple[object, ...]]:
        # Schedulers pickle what a task raises, and a report cannot be.
        return CheckFailed, self.args
