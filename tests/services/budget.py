"""Gives each file of tests a time budget, so that a stuck server fails the run, not hangs it.

A file sets its own with `pytestmark = pytest.mark.budget(SECONDS)`.
"""

import signal
import time
from collections import Counter
from contextlib import contextmanager

import pytest

DEFAULT_SECONDS = 900
spent = Counter()


@contextmanager
def within_budget(item):
    marker = item.get_closest_marker("budget")
    seconds = marker.args[0] if marker else DEFAULT_SECONDS

    def expire(*_):
        pytest.fail(f"{item.path.name} has used up its budget of {seconds} s", pytrace=False)

    if spent[item.path] >= seconds:
        expire()
    signal.signal(signal.SIGALRM, expire)
    signal.setitimer(signal.ITIMER_REAL, seconds - spent[item.path])
    start = time.monotonic()
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        spent[item.path] += time.monotonic() - start
