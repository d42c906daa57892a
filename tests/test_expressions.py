"""Spark SQL expressions, through the program."""

import json

import pytest


def read_cases(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


def test_predicates_hold_on_the_same_rows_as_in_spark(ws, cases):
    predicates = read_cases(cases / "cases/predicates.jsonl")
    rules = []
    for case in predicates:
        # The line break ends any comment in the predicate.
        value = f"({case['predicate']}\n)"
        is_true, is_null = (
            f"id in ({', '.join(map(str, [-1, *case[key]]))})" for key in ("true_ids", "null_ids")
        )
        rules.append({"satisfies": f"{value} <=> if({is_null}, null, {is_true})"})

    run = ws.check(cases / "cases/predicates.parquet", {"table": rules})

    outcomes = zip(predicates, run.values, strict=True)
    assert [case["predicate"] for case, share in outcomes if share != 1] == []
    assert run.code == 0


@pytest.mark.parametrize(
    ("predicate", "cause"),
    [
        ("qty >", "syntax error at the end"),
        ("qtty > 0", "did you mean 'qty'?"),
        ("year(qty) > 0", "column 'qty' (bigint)"),
        ("qty rlike '['", "regular expression"),
        ("(" * 1000 + "true" + ")" * 1000, "200 levels"),
    ],
    ids=["syntax", "column", "type", "regex", "nesting"],
)
def test_a_bad_expression_spoils_only_its_rule(ws, predicate, cause):
    suite = {"table": [{"satisfies": predicate}, {"satisfies": "qty > 0"}]}
    run = ws.check(ws.parquet({"qty": [1, 2]}), suite)
    assert run.statuses == ["error", "pass"]
    assert cause in run.results[0]["message"]
    assert run.code == 1


def test_csv_cells_are_numbers_or_text_as_the_expression_needs(ws):
    source = ws.write("data.csv", "zip,price\n00150,1.50\n09000,12.00\n")
    predicates = ["length(zip) = 5", "zip < 10000", "price like '%.%0'", "price * 2 in (3, 24)"]
    run = ws.check(source, {"table": [{"satisfies": predicate} for predicate in predicates]})
    assert run.values == [1, 1, 1, 1]


@pytest.mark.parametrize(
    ("rule", "is_noted"),
    [
        ({"satisfies": '"name" is not null'}, True),
        ({"size": None, "where": 'length("name") > 0'}, True),
        ({"any_of": [{"satisfies": "\"name\" = 'Ann'"}, "size"]}, True),
        ({"satisfies": 'name = "Ann"'}, False),
        ({"satisfies": "name <> 'name' and name <> '\"'"}, False),
        ({"satisfies": "name <> 'the \"name\"'"}, False),
    ],
)
def test_a_column_in_double_quotes_is_noted(ws, rule, is_noted):
    run = ws.check(ws.parquet({"name": ["Ann", None]}), {"table": [rule]})
    note = 'in an expression "name" is a string; for the column, write `name`'
    assert run.report.get("notes", []) == [note] * is_noted


@pytest.mark.parametrize(
    ("predicate", "rows"),
    [
        ("code != 'TEST'", 2),
        ("'' <> code", 2),
        ("code = '010'", 1),
        ("real = 'nan'", 1),
        ("real = '1.5f'", 1),
        ("day != 'unknown'", 2),
        ("day = '2024-1-31'", 1),
        ("day != '01/31/2024'", 0),
        ("flag != '?'", 2),
        ("flag = 'yes'", 1),
    ],
)
def test_a_word_beside_a_text_files_column_is_compared_with_its_text(ws, predicate, rows):
    text = "code,real,day,flag\n10,NaN,2024-01-31,true\n20,1.5,2024-02-01,false\n,2,,\n"
    suite = {"table": [{"size": None, "where": predicate}]}
    assert ws.check(ws.write("a.csv", text), suite).values == [rows]


@pytest.mark.parametrize(
    ("cells", "predicate"),
    [
        (["31/01/2024", "02/02/2024"], "cast(c AS date) = DATE '2024-02-02'"),
        (["31-Jan-2024", "02-Feb-2024"], "try_cast(c AS timestamp) > '2024-02-01'"),
        (["31.01.2024", "02.02.2024"], "to_date(c) < '2024-02-01'"),
        (["1.234,5", "2,5"], "cast(c AS double) = 1234.5"),
        (["1.234", "2,5"], "cast(c AS int) = 1234"),
        (["3000000000", "2"], "cast(c AS int) IS NOT NULL"),
        (["9007199254740993", "2.5"], "cast(c AS decimal(20,0)) = 9007199254740993"),
        (["1'234", "2"], "cast(c AS int) = 1234"),
        (["1.5", "2"], "try_cast(c AS int) IS NOT NULL"),
        (["31/01/2024", "02/02/2024"], "cast(c AS date) IS NULL"),
    ],
)
def test_a_stray_word_leaves_a_cast_the_spelling_of_the_other_cells(ws, cells, predicate):
    source = ws.write("a.csv", "id;c\n" + "".join(f"1;{cell}\n" for cell in [*cells, "soon"]))
    assert ws.check(source, {"table": [{"size": None, "where": predicate}]}).values == [1]


@pytest.mark.parametrize(
    ("earlier", "later"),
    [("31/01/2024", "02/02/2024"), ("2024-01-31T08:00:00Z", "2024-01-31T06:00:00-05:00")],
)
def test_json_columns_of_times_are_ordered_as_times(ws, earlier, later):
    source = ws.write("a.jsonl", json.dumps({"a": earlier, "b": later}))
    assert ws.check(source, {"table": [{"satisfies": "a < b"}]}).values == [1]
