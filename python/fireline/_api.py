"""The package's functions."""

from pathlib import Path
from typing import Unpack

from fireline import _native
from fireline._options import CheckOptions, SourceOptions, settings_of, whole_number
from fireline._reports import Profile, Report
from fireline._sources import Source, opened
from fireline._suites import SUITE_IN_CODE, Suggested, Suite, suite_settings
from fireline.errors import UsageError


def check(source: Source, suite: Suite, **options: Unpack[CheckOptions]) -> Report:
    """Checks a path, a table of `engine`, Arrow data or a PySpark DataFrame against a suite.

    The suite is a file of any format, a dict, a `Check` or a list of them, or what `suggest` gave.
    """
    settings = settings_of(options, CheckOptions) | suite_settings(suite)
    with opened(source, settings):
        if "name" in settings and "store" in settings and "dataset" not in settings:
            raise UsageError("a DataFrame has no name, so its history needs dataset=")
        try:
            return Report(_native.check(settings))
        except UsageError as error:
            # A suite in code has no lines.
            error.args = (str(error).replace(f"{SUITE_IN_CODE}, line 1", "the suite"),)
            raise


def profile(
    source: Source,
    *,
    histogram_limit: int = 120,
    show_cells: bool = True,
    **options: Unpack[SourceOptions],
) -> Profile:
    """Describes each column. Those of at most about `histogram_limit` values have them counted."""
    settings = settings_of(options, SourceOptions)
    settings["histogram_limit"] = whole_number("histogram_limit", histogram_limit, 2**31)
    settings["show_cells"] = show_cells
    with opened(source, settings):
        return Profile(_native.profile(settings))


def suggest(
    source: Source, *, show_cells: bool = True, **options: Unpack[SourceOptions]
) -> Suggested:
    """Writes a suite that the source passes today."""
    settings = settings_of(options, SourceOptions) | {"show_cells": show_cells}
    with opened(source, settings):
        return Suggested(_native.suggest(settings))


def listener_jar() -> Path:
    """Spark's lineage listener, for `spark.jars`."""
    return Path(__file__).parent / "share/fireline/fireline-spark.jar"
