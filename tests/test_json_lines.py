"""JSON files through the program. Python's json module writes them and gives the answers."""

import gzip
import json
import random

import pytest


def to_lines(rows):
    return "".join(json.dumps(row) + "\n" for row in rows)


@pytest.mark.parametrize(
    ("name", "encode"),
    [
        ("data.jsonl", to_lines),
        ("data.jsonl.gz", lambda rows: gzip.compress(to_lines(rows).encode())),
        ("data.json", json.dumps),
        ("data.json", lambda rows: json.dumps(rows, indent=2)),
    ],
)
def test_nested_rows_of_many_chunks_give_pythons_answers(ws, name, encode):
    rng = random.Random(2)
    rows = [
        {
            "id": 2**62 + n,
            "user": {"age": rng.randrange(90), "name": rng.choice(['Zoë "Z"', "Bo}", None])},
            "tags": ["a"] * rng.randrange(3),
        }
        for n in range(20_000)
    ]
    suite = {
        "table": [{"satisfies": "size(tags) > 0", "mostly": 0.1}],
        "columns": {
            "id": ["maximum"],
            "user.age": ["sum"],
            "user.name": [{"in": ['Zoë "Z"', "Bo}"]}],
        },
    }

    run = ws.check(ws.write(name, encode(rows)), suite)

    assert run.code == 0
    assert run.values == [
        sum(bool(row["tags"]) for row in rows) / len(rows),
        rows[-1]["id"],
        sum(row["user"]["age"] for row in rows),
        1,
    ]


def test_a_field_first_seen_late_is_a_column(ws):
    rows = [{"n": 1}] * 99_999 + [{"n": 0.5, "late": 7}]
    suite = {"columns": {"n": ["sum"], "late": ["completeness", "maximum"]}}
    assert ws.check(ws.write("data.jsonl", to_lines(rows)), suite).values == [99_999.5, 1e-5, 7]


def test_joined_files_may_each_start_with_a_byte_order_mark(ws):
    run = ws.check(ws.write("data.jsonl", '\ufeff{"n": 2}\n' * 3), {"columns": {"n": ["sum"]}})
    assert (run.code, run.values) == (0, [6])


def test_a_string_among_numbers_fails_with_its_line(ws):
    source = ws.write("data.jsonl", to_lines([{"n": 1}, {"n": 2}, {"n": "many"}]))
    run = ws.check(source, {"columns": {"n": [{"mean": {"min": 0}}]}})
    assert run.code == 5
    assert "line 3" in run.result["message"]
    assert "many" in run.result["message"]


def test_iso_strings_serve_as_times(ws):
    source = ws.write("data.jsonl", to_lines([{"at": "2031-06-10T13:30:00+02:00"}]))
    suite = {"columns": {"at": [{"freshness": {"max": "31m"}}, {"freshness": {"max": "29m"}}]}}
    assert ws.check(source, suite, "--now", "2031-06-10T12:00:00Z").statuses == ["pass", "fail"]


def test_a_bad_line_is_a_row_of_nulls_and_fails_well_formed(ws):
    source = ws.write("data.jsonl", '{"n": 1}\n{"n": \n\n[2]\n{"n": 3}\n')
    run = ws.check(source, {"columns": {"n": ["completeness"]}})
    completeness, form = run.results
    assert (run.code, run.report["rows"], completeness["value"]) == (5, 4, 0.5)
    assert (form["rule"], form["failing_rows"]) == ("well_formed", 2)
    assert "line 2" in form["message"]
    assert "line 4" in form["message"]
