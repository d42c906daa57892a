"""A workspace in which every check of a Parquet table also runs on the servers, and must agree."""

import hashlib
import json

import pyarrow.parquet as pq
import pytest
from harness import Workspace

# Estimates differ by engine, within their stated errors.
TOLERANCES = {"approx_count_distinct": 0.15, "ApproxCountDistinct": 0.15}
MOST_EXAMPLES = 5


def close_to(value, kind):
    if isinstance(value, float) or kind in TOLERANCES:
        return pytest.approx(value, rel=TOLERANCES.get(kind, 1e-9), abs=1e-12)
    return value


def assert_same_outcome(remote, local, rule):
    for field in ("status", "checked_rows", "failing_rows", "group"):
        assert remote.get(field) == local.get(field), (field, remote, local)
    assert remote.get("value") == close_to(local.get("value"), rule), (remote, local)
    # A server has no first rows, so it gives other examples when there are more than fit.
    examples = [outcome.get("examples", []) for outcome in (remote, local)]
    if any(isinstance(example, list) for example in examples[1]):
        examples[0] = [json.loads(each) if isinstance(each, str) else each for each in examples[0]]
    assert len(examples[0]) == len(examples[1]), (remote, local)
    if len(examples[1]) < MOST_EXAMPLES:
        assert all(example in examples[1] for example in examples[0]), (remote, local)
    for groups in zip(remote.get("groups", []), local.get("groups", []), strict=True):
        assert_same_outcome(*groups, rule)


def assert_same_report(remote, local):
    for theirs, ours in zip(remote.results, local.results, strict=True):
        assert theirs["id"] == ours["id"]
        assert_same_outcome(theirs, ours, ours["rule"])
    for theirs, ours in zip(remote.report["metrics"], local.report["metrics"], strict=True):
        assert theirs["name"] == ours["name"], (theirs, ours)
        assert theirs.get("value") == close_to(ours.get("value"), ours["name"]), ours
    assert (remote.code, remote.report["rows"]) == (local.code, local.report["rows"])


class ParityWorkspace(Workspace):
    def __init__(self, folder, server, tables):
        super().__init__(folder)
        self.server = server
        self.tables = tables

    def check(self, source, suite, *flags, **options):
        local = super().check(source, suite, *flags, **options)
        if str(source).endswith(".parquet"):
            engine = ("--engine", self.server.url)
            remote = super().check(self.table_of(source), suite, *flags, *engine, **options)
            assert_same_report(remote, local)
        return local

    def table_of(self, path):
        name = "parity_" + hashlib.sha256(path.read_bytes()).hexdigest()[:12]
        if (self.server.url, name) not in self.tables:
            self.server.load(name, pq.read_table(path))
            self.tables.add((self.server.url, name))
        return name
