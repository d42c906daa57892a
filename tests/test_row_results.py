"""Deequ's row-level results. services/test_deequ.py holds them to the real Deequ."""

import pyarrow.parquet as pq
import pytest

DATA = {"n": [1, 5, None, 5], "s": ["ab", None, "x", None], "k": [1, 1, 0, None]}
FAIL_NULLS = {"null_behaviour": "Fail", "filtered_row_outcome": "TRUE"}
AS_EMPTY = {"null_behaviour": "EmptyString"}
T, F, N = True, False, None

# An analyzer, the sign and the bound, each row's result, and the rows that are quarantined.
CONSTRAINTS = [
    ({"completeness": {"column": "n"}}, "EQ", 1, [T, T, F, T], [3]),
    ({"completeness": {"column": "s", "where": "k = 1"}}, "EQ", 1, [T, F, N, N], [2]),
    (
        {"completeness": {"column": "s", "where": "k = 1", "options": FAIL_NULLS}},
        "EQ",
        1,
        [T, F, T, T],
        [2],
    ),
    (
        {"compliance": {"instance": "small", "predicate": "n < 3"}},
        "GT",
        0.5,
        [T, F, N, F],
        [2, 3, 4],
    ),
    ({"pattern_match": {"column": "s", "pattern": "^a"}}, "EQ", 1, [T, F, F, F], [2, 3, 4]),
    ({"pattern_match": {"column": "s", "pattern": "^a"}}, "EQ", 0, [T, F, F, F], []),
    ({"uniqueness": {"columns": ["n"]}}, "EQ", 1, [T, F, T, F], [2, 4]),
    ({"unique_value_ratio": {"columns": ["s"]}}, "EQ", 1, [T, F, T, F], []),
    ({"uniqueness": {"columns": ["n"], "where": "k = 1"}}, "EQ", 1, [T, T, N, N], []),
    ({"minimum": {"column": "n"}}, "GET", 2, [F, T, N, T], [1]),
    ({"minimum": {"column": "n"}}, "EQ", 1, [T, F, N, F], []),
    ({"maximum": {"column": "n"}}, "LT", 5, [T, F, N, F], [2, 4]),
    ({"min_length": {"column": "s", "options": AS_EMPTY}}, "GT", 0, [T, F, T, F], [2, 4]),
    ({"max_length": {"column": "s", "options": FAIL_NULLS}}, "LET", 1, [F, F, T, F], [1, 2, 4]),
]


def check_of(description, *constraints):
    listed = [
        {"analyzer": a, "sign": sign, "doubleExpectation": bound}
        for a, sign, bound, *_ in constraints
    ]
    return {"description": description, "constraints": listed}


@pytest.mark.parametrize("constraint", CONSTRAINTS, ids=lambda c: next(iter(c[0])))
def test_each_constraint_judges_rows(ws, constraint):
    suite = {"checks": [check_of("it", constraint)]}
    ws.check(ws.parquet(DATA), suite, "--row-results", "rows", "--quarantine", "bad")
    assert pq.read_table(ws.folder / "rows").to_pydict() == DATA | {"it": constraint[3]}
    assert pq.read_table(ws.folder / "bad")["_row"].to_pylist() == constraint[4]


def test_a_check_is_the_and_of_its_constraints_and_the_report_lists_it(ws):
    mean = ({"mean": {"column": "n"}}, "GT", 0)
    checks = [check_of("both", CONSTRAINTS[1], CONSTRAINTS[9], mean), check_of("no rows", mean)]
    suite = {"checks": checks, "computeRowLevelResults": True}
    rows = ws.check(ws.parquet(DATA), suite, format="deequ").report["rowLevelResults"]
    assert rows[0] == {"n": 1, "s": "ab", "k": 1, "both": False}
    assert [row["both"] for row in rows] == [F, F, N, N]
    assert (
        "rowLevelResults"
        not in ws.check("data.parquet", suite, "--examples", 0, format="deequ").report
    )


def test_any_other_suite_has_a_column_for_each_row_rule(ws):
    suite = {"columns": {"n": ["not_null", {"between": [0, 9], "name": "digit"}, "mean"]}}
    ws.check(ws.parquet(DATA), suite, "--row-results", "rows")
    results = {"n is not null": [T, T, F, T], "digit": [T] * 4}
    assert pq.read_table(ws.folder / "rows").to_pydict() == DATA | results
