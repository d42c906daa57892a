"""Data quality for files, DataFrames, Spark and Trino.

report = fireline.check("orders.parquet", "orders.yaml")
report.raise_on_failure()
"""

from fireline._api import check, listener_jar, profile, suggest
from fireline._native import version as __version__
from fireline._options import CheckOptions, SourceOptions
from fireline._reports import Profile, Report, Result
from fireline._suites import Suggested
from fireline.agent import SparkDQAgent
from fireline.checks import Check
from fireline.errors import (
    CheckFailed,
    Error,
    EvaluationError,
    RefusedError,
    SourceError,
    UsageError,
)

__all__ = [
    "Check",
    "CheckFailed",
    "CheckOptions",
    "Error",
    "EvaluationError",
    "Profile",
    "RefusedError",
    "Report",
    "Result",
    "SourceError",
    "SourceOptions",
    "SparkDQAgent",
    "Suggested",
    "UsageError",
    "__version__",
    "check",
    "listener_jar",
    "profile",
    "suggest",
]
