"""The record builder in Python, without Spark."""

import re

import pytest
from numbers_job import COUNTERS, INPUTS, VERDICT, Numbers

from fireline.records import SKIP, Counters, IssueError, Job, RecordBuilder


def builder(**steps):
    return type("Builder", (RecordBuilder,), {k: staticmethod(v) for k, v in steps.items()})()


def test_the_worked_example():
    job = Job()
    records = [record for n in INPUTS for record in Numbers().build({"id": n}, job)]
    assert job.counters == COUNTERS
    with pytest.raises(IssueError, match=re.escape(VERDICT)):
        job.counters.check_data_quality(10, 0.01, 0.001)
    (negative,), (crash,) = records[0].issues, records[-1].issues
    assert (negative["message"], negative["details"]) == ("E01001: negative number", "-5")
    assert (crash["id"], records[-1].source, records[-2].issues) == (None, {"id": 100}, None)
    assert crash["message"].startswith("ZeroDivisionError: ")
    assert [(f["className"], f["methodName"]) for f in crash["causes"][0]["stack"]] == [
        ("numbers_job", "divisor_sum"),
        ("numbers_job.Numbers", "build_data"),
        ("fireline.records.RecordBuilder", "_part"),
    ]


def test_causes_follow_the_chain_and_an_error_outranks_skip():
    def parse(text, log):
        log.features |= SKIP
        log.debug("a ::: b ::: c")
        try:
            return int(text)
        except ValueError as error:
            raise IssueError("no number", id=7) from error

    job = Job()
    assert builder(build_data=parse).build("1", job) == []
    (record,) = builder(build_data=parse).build("x", job)
    debug, error = record.issues
    assert (record.features, debug["message"], debug["details"]) == (25, "D00000: a ::: b", "c")
    assert [cause["message"][:15] for cause in error["causes"]] == ["no number", "invalid literal"]


def test_each_part_succeeds_or_fails_alone():
    parts = builder(split=lambda line, _: line.split(), build_data=lambda word, _: int(word))
    job = Job()
    built = [[r.data for r in parts.build(line, job)] for line in ["1 x 3", "", None]]
    assert built == [[1, None, 3], [], [None]]
    names = ["input", "record.data", "record.error", "record.skipped", "record.exception.unhandled"]
    assert [job.counters[f"{name}.count"] for name in names] == [3, 2, 2, 1, 1]


def test_a_record_that_cannot_be_made_holds_only_that_exception():
    clumsy = builder(build_data=lambda n, log: log.warn("w") or n, data_record=lambda *_: [][0])
    (record,) = clumsy.build(1, Job())
    assert (record.features, len(record.issues), record.data) == (1, 1, None)


def test_limits_pass_on_equality_and_on_nothing():
    Counters().check_data_quality(0, 0, 0)
    counters = Counters({"input.count": 11, "record.data.count": 10, "record.skipped.count": 1})
    counters.check_data_quality(11, 0, 0.1)
    for limits, text in [((12, 1, 1), "few inputs"), ((0, 0, 0.09), "many skipped")]:
        with pytest.raises(IssueError, match=text):
            counters.check_data_quality(*limits)
