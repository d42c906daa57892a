"""Rules that compare sources, validate whole rows, or combine other rules."""

import math
import random
from datetime import datetime
from decimal import Decimal

import pyarrow as pa
import pytest


def match(ws, own, other, options=None, **settings):
    ws.parquet(other, "other.parquet")
    rule = {"dataset_match": {"source": "other.parquet", "keys": ["id"], **settings}}
    return ws.check(ws.parquet(own), {"table": [rule | (options or {})]})


def test_dataset_match_is_null_safe_and_shows_the_rows_that_differ(ws):
    own = {"id": [1, 2, 3, 4, None], "c": ["a", None, "c", None, None], "x": [math.nan] * 5}
    other = {"id": [None, 4, 3, 2, 1], "c": [None, "d", "C", None, "a"], "x": [math.nan] * 5}
    run = match(ws, own, other)
    assert (run.code, run.result["value"], run.result["failing_rows"]) == (5, 0.6, 2)
    assert [(row["id"], row["c"]) for row in run.result["examples"]] == [(3, "c"), (4, None)]
    assert run.metrics == {"DataSynchronization": 0.6}


def test_dataset_match_maps_names_and_compares_only_the_chosen_columns(ws):
    own = {"id": [1, 2], "name": ["a", "b"], "noise": [1, 2]}
    other = {"key": pa.array([2, 1], pa.int32()), "label": ["b", "a"]}
    assert match(ws, own, other, keys={"id": "key"}, columns={"name": "label"}).code == 0
    run = match(ws, own, other, keys={"id": "key"}, columns=["noise"])
    assert run.code == 1
    assert "noise" in run.result["message"]


@pytest.mark.parametrize(
    ("own_ids", "other_ids"),
    [([7, 7], [7, 7]), ([7, 7], [7, 8]), ([7, 8], [7, 7]), ([None, None], [None, 8])],
)
def test_repeated_keys_never_multiply_a_comparison(ws, own_ids, other_ids):
    colours = ["red", "blue"]
    run = match(ws, {"id": own_ids, "colour": colours}, {"id": other_ids, "colour": colours})
    assert run.statuses == ["error"]
    assert "the key (id) is not unique" in run.result["message"]
    assert "failing_rows" not in run.result


def test_text_in_a_column_leaves_its_other_cells_matched_by_value(ws):
    ws.write("dirty.csv", "id,x\n1,1.50\n2,2.00\n3,oops\n4,\n")
    ws.write("clean.csv", "id,x\n1,1.5\n2,2\n3,\n4,\n")
    ws.write("times.jsonl", '{"id": 1, "x": "2031-06-10T02:00:00+02:00"}')
    ws.parquet({"id": [1], "x": [datetime(2031, 6, 10)]}, "times.parquet")
    for pair, share in [(("dirty.csv", "clean.csv"), 0.75), (("times.jsonl", "times.parquet"), 1)]:
        for own, other in (pair, pair[::-1]):
            suite = {"table": [{"dataset_match": {"source": other, "keys": ["id"]}}]}
            assert ws.check(own, suite).values == [share]


def test_beside_a_stray_word_a_code_stays_text_and_a_float_matches(ws):
    ws.parquet({"x": pa.array([7, 1.1], pa.float32())}, "known.parquet")
    suite = "columns: {x: [references: {source: known.parquet, column: x}]}"
    run = ws.check(ws.write("a.csv", "x\n007\n7\n1.1\noops\n"), suite)
    assert run.result["examples"] == ["007", "oops"]


def test_long_ids_are_not_matched_as_doubles(ws):
    ws.write("known.csv", f"x\n{2**53}\n1.5\noops\n")
    suite = "columns: {x: [references: {source: known.csv, column: x}]}"
    assert ws.check(ws.parquet({"x": [2**53, 2**53 + 1]}), suite).result["failing_rows"] == 1


@pytest.mark.parametrize("sign", [1, -1])
def test_large_sums_match_to_the_cent(ws, sign):
    cents = {"a": "01", "b": "03", "c": "010"}
    source = ws.parquet({name: [sign * Decimal(f"25000000000.{n}")] for name, n in cents.items()})
    asked = [("c", {}), ("b", {}), ("b", {"min": 1}), ("b", {"below": 1})]
    rules = [{"aggregate_match": {"of": {"sum": "a"}, "to": {"sum": to}} | on} for to, on in asked]
    assert ws.check(source, {"table": rules}).statuses == ["pass", "fail", "fail", "pass"]


def test_a_reference_that_no_rule_uses_is_noted(ws):
    run = ws.check(ws.parquet({"n": [1]}), "table: [size]", "--reference", "ledgr=x.csv")
    assert "'ledgr' was not used" in run.report["notes"][0]


def test_dataset_match_notices_rows_that_only_the_other_source_has(ws):
    own, other = {"id": [1, 2]}, {"id": [1, 2, 3]}
    run = match(ws, own, other)
    assert (run.code, run.result["failing_rows"]) == (5, 0)
    assert "other.parquet has 1 more row" in run.result["message"]
    assert match(ws, own, other, extra="allow").code == 0
    assert match(ws, own, other, {"where": "id = 1"}).code == 0


def test_no_row_matches_an_empty_source(ws):
    run = match(ws, {"id": [None, 1]}, {"id": pa.array([], pa.int64())})
    assert run.result["failing_rows"] == 2


@pytest.mark.parametrize("seed", range(3))
def test_dataset_match_agrees_with_a_join(ws, seed):
    rng = random.Random(seed)
    own, other = (
        {
            key: (rng.choice([None, "a", ""]), rng.choice([None, 0]))
            for key in rng.sample(range(300), 250)
        }
        for _ in range(2)
    )

    def table(rows):
        texts, numbers = zip(*rows.values(), strict=True)
        return {"id": list(rows), "s": texts, "n": numbers}

    run = match(ws, table(own), table(other))
    assert run.result["failing_rows"] == sum(other.get(key) != row for key, row in own.items())


ROW_SCHEMA = """
table:
  - row_schema:
      columns:
        id: {type: int, nullable: false}
        age: {type: int, min: 0, max: 120}
        name: {min_length: 2, max_length: 4, matches: '^[A-Z]'}
        fee: decimal(4,2)
        seen: {type: timestamp, mask: dd.MM.yyyy HH:mm}
"""
VALID_ROW = {"id": "1", "age": "120", "name": "Zoë", "fee": "99.99", "seen": "29.02.2024 23:59"}
BAD_CELLS = [
    *(("id", cell) for cell in (None, "x", "2147483648")),
    *(("age", cell) for cell in ("-1", "121")),
    *(("name", cell) for cell in ("A", "Annie", "ann")),
    ("fee", "100"),
    *(("seen", cell) for cell in ("30.02.2024 10:00", "2024-02-01 10:00")),
]
# A null in a nullable column with a minimum is valid, where Deequ loses the row.
SCHEMA_ROWS = [
    VALID_ROW,
    dict.fromkeys(VALID_ROW) | {"id": "2"},
    *(VALID_ROW | {column: cell} for column, cell in BAD_CELLS),
]


def test_row_schema_counts_invalid_rows_and_names_their_columns(ws):
    run = ws.check(ws.parquet(pa.Table.from_pylist(SCHEMA_ROWS)), ROW_SCHEMA)
    assert (run.code, run.result["checked_rows"], run.result["failing_rows"]) == (5, 13, 11)
    assert "3 in 'id', 2 in 'age', 3 in 'name', 1 in 'fee', 2 in 'seen'" in run.result["message"]


def test_row_schema_reads_a_text_file_alike(ws):
    lines = [VALID_ROW, *([cell or "" for cell in row.values()] for row in SCHEMA_ROWS)]
    run = ws.check(ws.write("rows.csv", "\n".join(map(",".join, lines))), ROW_SCHEMA)
    assert (run.result["checked_rows"], run.result["failing_rows"]) == (13, 11)


def test_row_schema_does_not_let_a_number_wrap(ws):
    suite = {"table": [{"row_schema": {"columns": {"n": "int"}}}]}
    assert ws.check(ws.parquet({"n": [1, 2**32 + 1]}), suite).result["examples"] == [2**32 + 1]


def test_ratios_and_schemas_of_two_sources(ws):
    ws.write("other.csv", "id,amount,note\n1,10,a\n2,20,b\n3,30,c\n4,20,d\n")
    data = ws.parquet({"id": [1, 2], "amount": [10.0, 30.0]})
    run = ws.check(
        data,
        """
        table:
          - row_count_match: {source: other.csv}
          - row_count_match: {source: other.csv, min: 0.5}
          - aggregate_match: {of: {mean: amount}, to: {mean: amount, source: other.csv}}
          - aggregate_match: {of: {sum: id}, to: {sum: amount}, below: 0.1}
          - schema_match: {source: other.csv}
          - column_names_match: '^a'
          - row_count_match: {source: absent.csv}
        """,
    )
    assert run.values == [0.5, 0.5, 1, 0.075, pytest.approx(1 / 3), 0.5, None]
    assert run.statuses == ["fail", "pass", "pass", "pass", "fail", "fail", "error"]
    assert "'amount' is double, but bigint in other.csv" in run.results[4]["message"]


def test_composite_rules(ws):
    run = ws.check(
        ws.parquet({"a": [1, None], "b": [1, 2]}),
        """
        table:
          - any_of: [{not_null: true, column: a}, {not_null: true, column: b}]
          - all_of: [{not_null: true, column: a}, {size: {min: 1}}]
          - any_of: [{size: {min: 1}}, {not_null: true, column: c}]
        each:
          - rules: [{any_of: [{sum: {equals: 3}}, {all_of: [not_null, unique]}]}]
        """,
    )
    assert run.statuses == ["pass", "fail", "error", "fail", "pass"]
    assert run.results[1]["name"] == "(a is not null) and (row count is at least 1)"


def test_open_ends_nulls_and_shares(ws):
    run = ws.check(
        ws.parquet({"x": [1, 2, 3, math.nan, None]}),
        """
        columns:
          x:
            - between: {above: 1, max: 3}
            - not_between: {above: 1, below: 3}
            - {between: [1, 3], nulls: fail, mostly: {above: 0.6}}
            - {between: [1, 3], nulls: pass, mostly: {above: 0.6}}
            - minimum: {not_equals: [0, 1]}
        """,
    )
    assert run.values == [0.5, 0.5, 0.6, 0.8, 1]
    assert run.statuses == ["fail", "fail", "fail", "pass", "fail"]


@pytest.mark.parametrize(
    ("rule", "cause"),
    [
        ("dataset_match: {source: a.csv}", "needs 'keys'"),
        ("dataset_match: {keys: [a]}", "either a source or a table"),
        ("row_schema: {columns: {a: {min: 1}}}", "beside a type"),
        ("row_schema: {columns: {a: {nulable: no}}}", "did you mean 'nullable'"),
        ("any_of: []", "a list of rules"),
        ("{any_of: [size], where: a > 1}", "where does not apply"),
        ("{unique: [a], nulls: fail}", "nulls does not apply"),
    ],
)
def test_faults_in_these_rules_are_named(ws, rule, cause):
    run = ws.check(ws.parquet({"a": [1]}), f"table:\n  - {rule}\n")
    assert run.code == 2
    assert "line 2" in run.error
    assert cause in run.error


@pytest.mark.parametrize(
    ("cells", "declared", "failing"),
    [
        ("true false", "int", 2),
        ("7 42", "boolean", 2),
        ("5 6", "timestamp", 2),
        ("5 6", "date", 2),
        ("2031-06-10T10:00:00 2031-06-11T10:00:00", "int", 2),
        ("31.01.2031 28.02.2031", "date", 0),
        ("true false", "boolean", 0),
    ],
)
def test_a_text_cell_is_of_the_type_that_it_spells(ws, cells, declared, failing):
    source = ws.write("a.csv", "c\n" + cells.replace(" ", "\n"))
    as_schema = {"table": [{"row_schema": {"columns": {"c": declared}}}]}
    for suite in (as_schema, f'Rules = [ColumnDataType "c" = "{declared}"]'):
        assert ws.check(source, suite).result["failing_rows"] == failing


def test_a_restricted_run_need_not_match_every_row_of_the_other_source(ws):
    suite = {"table": [{"dataset_match": {"source": "data.parquet", "keys": ["id"]}}]}
    assert ws.check(ws.parquet({"id": [1, 2, 3]}), suite, "--where", "id > 2").code == 0
