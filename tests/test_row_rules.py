from datetime import date, datetime

import pyarrow as pa
import pytest


def failures(ws, cells, rule):
    """The failing examples of one rule, given as YAML, on a column `c`."""
    source = ws.write("t.csv", cells) if isinstance(cells, str) else ws.parquet({"c": cells})
    result = ws.check(source, f"columns:\n  c:\n    - {rule}\n").result
    assert result["status"] == ("fail" if result.get("examples") else "pass"), result["message"]
    return result["examples"]


@pytest.mark.parametrize(
    ("cells", "rule", "expected"),
    [
        (["007", "7", "NO", "1.50", None], "in: [007, NO, 1.50]", ["7"]),
        ([1, 2, 3, None], "in: [1, '2', 2.5, null]", [3]),
        ([1, 2, 3, None], "not_in: [2, null]", [2]),
        ([1, None], "in: []", [1]),
        ([True, False], "in: [true]", [False]),
        (pa.array([0.1, 0.2], pa.float32()), "in: [0.1]", [0.2]),
        (pa.array([0.1, 0.2], pa.float32()), "between: [0, 0.1]", [0.2]),
        ([2**53, 2**53 + 1], f"in: [{2**53}]", [2**53 + 1]),
        ([1, 2, 3, 4], "between: [1.5, 3]", [1, 4]),
        (["5", "50", "x", "0.5"], "between: [1, 10]", ["50", "x", "0.5"]),
        (
            ["2024-01-31 23:00:00", "2024-01-31T16:00:00+02:00"],
            "between: [null, 2024-01-31T15:00:00Z]",
            ["2024-01-31 23:00:00"],
        ),
        ("c\n31/01/2024\noops\n", "type: {cast: date}", ["oops"]),
        (["apple", "pear"], "between: [a, m]", ["pear"]),
        ([date(2024, 1, 1), date(2023, 12, 31)], "between: [2024-01-01, null]", ["2023-12-31"]),
        (
            [datetime(2024, 1, 1, 10), datetime(2024, 1, 1, 11)],
            "between: [null, '2024-01-01T12:30:00+02:00']",
            ["2024-01-01T11:00:00Z"],
        ),
        (["äö", "abc", "", None], "length: [1, 2]", ["abc", ""]),
        (["1", "-2", "1.5", "x"], "type: integer", ["1.5", "x"]),
        (["1", "300"], "type: tinyint", ["300"]),
        (["1e3", ".5", "NaN", "1,5"], "type: number", ["NaN", "1,5"]),
        (["TRUE", "yes"], "type: boolean", ["yes"]),
        (["2024-02-29", "2023-02-29", "2024"], "type: date", ["2023-02-29", "2024"]),
        (
            ["29.02.2024", "30.02.2024", "1.2.2024"],
            "type: {date: dd.MM.yyyy}",
            ["30.02.2024", "1.2.2024"],
        ),
        ([date(2024, 1, 1)], "type: {date: dd.MM.yyyy}", []),
        (["a@b.org", "a@b"], "matches: {builtin: email}", ["a@b"]),
        (["https://a.org", "www.a.org"], "matches: {builtin: url}", ["www.a.org"]),
        (
            ["4111 1111 1111 1111", "4111 1111-1111 1111"],
            "matches: {builtin: credit_card}",
            ["4111 1111-1111 1111"],
        ),
        (["111-05-1130", "078-05-1120"], "matches: {builtin: ssn}", ["078-05-1120"]),
        ([3, 1, 3, None, None, 1, 2], "unique", [3, 1]),
        ([0.0, -0.0, float("nan"), float("nan"), 1.0], "unique", [0.0, "NaN"]),
        ([1, None, -1], "satisfies: c > 0", [None, -1]),
        ("c\n1.50\n2.5\n", r"matches: '^\d+\.\d\d$'", ["2.5"]),
        ("c\n12345\n1234\n", "length: [5, 5]", ["1234"]),
        ("c\n1.0\n2\n3\n", "in: [1, 2, x]", ["3"]),
        ("c\n1.0\nx\ny\n", "in: [1, x]", ["y"]),
        ("c\n-999.0\n1.5\n", "not_in: [-999, unknown]", ["-999.0"]),
        ("c\n-999.0\n1.5\noops\n", "not_in: [-999]", ["-999.0"]),
        ("c\n1\n2\n", "in: ['01', 2]", ["1"]),
        ("c\n01\n2\n", "in: [1, 2]", ["01"]),
        ("c\ntrue\n", "in: [yes, no]", ["true"]),
        (["NULL", "null", "a"], "not_in: [NULL, null]", ["NULL", "null"]),
        ("c\n01\n12\n13\n", "between: [1, 12]", ["13"]),
        ("c\n1\n2.5\nx\n", "type: integer", ["2.5", "x"]),
    ],
)
def test_failing_values(ws, cells, rule, expected):
    assert failures(ws, cells, rule) == expected


def test_counts_and_message(ws):
    run = ws.check(ws.parquet({"c": [5, 2400, None, 2400]}), "columns: {c: [between: [1, 2359]]}")
    result = run.result
    assert (run.code, len(result.pop("id"))) == (5, 8)
    assert result == {
        "name": "c is between 1 and 2359",
        "rule": "between",
        "column": "c",
        "severity": "error",
        "status": "fail",
        "value": 1 / 3,
        "checked_rows": 3,
        "failing_rows": 2,
        "examples": [2400],
        "message": "2 of 3 values are outside 1 to 2359",
    }


@pytest.mark.parametrize(("mostly", "status"), [(0.7, "pass"), (0.71, "fail"), (0, "pass")])
def test_mostly_is_inclusive(ws, mostly, status):
    source = ws.parquet({"c": [1] * 7 + [None] * 3})
    run = ws.check(source, {"columns": {"c": [{"not_null": True, "mostly": mostly}]}})
    assert (run.statuses, run.result["failing_rows"]) == ([status], 3)


def test_no_applicable_rows_passes_without_a_value(ws):
    source = ws.parquet({"c": pa.array([None], pa.int64())})
    run = ws.check(source, {"columns": {"c": [{"between": [1, 2]}, "unique"]}})
    assert (run.code, run.values) == (0, [None, None])


def test_by_gives_a_verdict_per_group(ws):
    source = ws.parquet({"g": ["b", "a", None, "a", "b"], "c": [1, 1, 1, 1, 9]})
    rules = [{"unique": True, "by": "g"}, {"mean": {"max": 2}, "by": ["g"]}]
    unique, mean = ws.check(source, {"columns": {"c": rules}}).results
    assert [(g["group"], g["status"], g["examples"]) for g in unique["groups"]] == [
        ({"g": None}, "pass", []),
        ({"g": "a"}, "fail", [1]),
        ({"g": "b"}, "pass", []),
    ]
    assert (unique["status"], unique["failing_rows"], unique["value"]) == ("fail", 2, 0.6)
    assert [group["value"] for group in mean["groups"]] == [1, 1, 5]
    assert mean["message"] == "1 of 3 groups fails: g = 'b'"


def test_too_many_groups_is_an_error_of_that_rule(ws):
    source = ws.parquet({"c": range(100_001)})
    run = ws.check(source, {"columns": {"c": [{"not_null": True, "by": "c"}, "unique"]}})
    assert run.statuses == ["error", "pass"]
    assert "more than 100,000 groups" in run.results[0]["message"]


def test_references_count_rows_and_match_across_types(ws):
    ws.write("ids.csv", "id,code\n1,007\n2,x\n")
    source = ws.parquet(
        {"id": pa.array([1, 3, 3, None], pa.int16()), "code": ["007", "7", "x", None]}
    )
    suite = """
table:
  - references: {source: ids.csv, columns: [id, code]}
columns:
  id: [references: {source: ids.csv}]
  code: [references: {source: ids.csv, column: code}]
"""
    run = ws.check(source, suite)
    assert [result["failing_rows"] for result in run.results] == [2, 2, 1]
    assert [result["examples"] for result in run.results[1:]] == [[3], ["7"]]


@pytest.mark.parametrize("line", [3, 300_000])
def test_a_cell_that_does_not_parse_fails_only_the_rules_that_need_its_type(ws, line):
    cells = ["1"] * 300_000
    cells[line - 2] = "abc"
    source = ws.write("t.csv", "id,c\n" + "".join(f"{i},{c}\n" for i, c in enumerate(cells)))
    needs_type = ["mean", {"between": [0, 5], "mostly": 0.5}, {"satisfies": "c > 0"}]
    takes_text = ["not_null", {"length": [1, 3]}, {"type": "integer", "mostly": 0.9}]
    elsewhere = {"mean": {"equals": 1}, "where": f"id != {line - 2}"}
    run = ws.check(source, {"columns": {"c": [*needs_type, *takes_text, elsewhere]}})
    assert (run.code, run.statuses) == (5, ["fail"] * 3 + ["pass"] * 4)
    for result in run.results[:3]:
        assert f"on line {line}, 'abc' in column 'c' is not a number" in result["message"]

    filtered = ws.check(source, {"table": ["size"]}, "--where", "c > 0")
    assert (filtered.code, f"line {line}" in filtered.result["message"]) == (5, True)
