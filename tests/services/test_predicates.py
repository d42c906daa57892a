"""Predicates and row rules hold on the same rows on every engine."""

import json
import math
from datetime import UTC, datetime

import pyarrow as pa
import pyarrow.parquet as pq
import pytest


@pytest.fixture(params=["local", "spark", "spark35", "trino"])
def check(request, ws):
    """Checks an Arrow table against a suite, on each engine in turn."""

    def run(table, suite, *flags):
        if request.param == "local":
            return ws.check(ws.parquet(table), suite, "--examples", "0", *flags)
        server = request.getfixturevalue(request.param)
        name = server.load("predicates", pa.table(table))
        return ws.check(name, suite, "--engine", server.url, "--examples", "0", *flags)

    return run


def holds_on(predicate, true_ids, null_ids=()):
    """A rule that passes if the predicate is true, false and null on just the right rows."""
    is_true, is_null = (
        f"id in ({', '.join(map(str, [-1, *ids]))})" for ids in (true_ids, null_ids)
    )
    # The line break ends any comment in the predicate.
    return {"satisfies": f"({predicate}\n) <=> if({is_null}, null, {is_true})"}


def wrong_results(run):
    return [
        (result["name"], result["message"]) for result in run.results if result["status"] != "pass"
    ]


def with_ids(**columns):
    rows = len(next(iter(columns.values())))
    return {"id": list(range(rows)), **columns}


def test_predicates_hold_on_the_same_rows_as_in_spark(check, cases):
    lines = (cases / "cases/predicates.jsonl").read_text().splitlines()
    rules = [holds_on(**json.loads(line)) for line in lines]
    run = check(pq.read_table(cases / "cases/predicates.parquet"), {"table": rules})
    assert wrong_results(run) == []
    assert run.values == [1] * len(lines)


def test_predicates_hold_in_a_callers_session_with_ansi_on(ws, spark, cases):
    assert spark.session.conf.get("spark.sql.ansi.enabled") == "true"
    url = f"{spark.url}/;session_id={spark.session.session_id}"
    # A temporary view shows that the session is the caller's.
    path = cases.absolute() / "cases/predicates.parquet"
    spark.sql(f"CREATE OR REPLACE TEMPORARY VIEW callers AS SELECT * FROM parquet.`{path}`")
    lines = (cases / "cases/predicates.jsonl").read_text().splitlines()
    suite = {"table": [holds_on(**json.loads(line)) for line in lines]}

    run = ws.check("callers", suite, "--engine", url, "--examples", "0")

    assert wrong_results(run) == []
    assert spark.session.conf.get("spark.sql.ansi.enabled") == "true"


def test_awkward_text_and_names_stay_text(check):
    texts = ["it's", "a\\b", "\\'; --", 'say "hi"', "a\nb", "a\0b", "${x}", "é😀", "%_", ""]
    name = 'odd`".name'
    members = [text.replace("${x}", "${variable}") for text in texts]
    rules = [{"in": [member], "where": f"id = {row}"} for row, member in enumerate(members)]
    run = check(
        with_ids(**{name: texts}),
        {"each": [{"columns": ["odd*"], "rules": [*rules, {"in": members[:5]}]}]},
        "--param",
        "variable=${x}",
    )
    assert run.values == [1] * len(texts) + [0.5]


@pytest.mark.parametrize("version", ["spark", "spark35"])
def test_a_column_name_is_not_taken_for_a_variable(ws, request, version):
    spark = request.getfixturevalue(version)
    path = ws.parquet({"a${x}": [1, None], "a": [1, 2]})
    suite = {"each": [{"columns": ["a?{x}"], "rules": ["not_null"]}]}
    assert ws.check(path, suite, "--engine", spark.url).values == [0.5]


@pytest.mark.parametrize("kind", [pa.float32(), pa.float64()], ids=str)
def test_nan_is_above_every_number_and_the_zeros_are_equal(check, kind):
    table = with_ids(
        x=pa.array([math.nan, math.nan, -0.0, math.inf, None], kind),
        y=pa.array([math.nan, 1, 0, math.nan, math.nan], kind),
    )
    true_ids = {
        "x = y": [0, 2],
        "x < y": [3],
        "x >= y": [0, 1, 2],
        "x > 1": [0, 1, 3],
        "not x < 1": [0, 1, 3],
        "x not between 0 and 1": [0, 1, 3],
        "x in (0, 1)": [2],
        "x in (5, float('nan'))": [0, 1],
    }
    rules = [holds_on(predicate, ids, [4]) for predicate, ids in true_ids.items()]
    assert wrong_results(check(table, {"table": rules})) == []


GOOD_AND_BAD_CELLS = [
    ({"type": "integer"}, ["7", "+007", "99999999999999999999"], ["7\n", " 7", "7.", "٣", ""]),
    ({"type": "tinyint"}, ["127", "-128"], ["128", "1.0"]),
    ({"type": "number"}, [".5", "5.", "-1e-3"], ["1e999", "NaN", "1d", "."]),
    ({"type": "boolean"}, ["TRUE", "false"], ["true\n", "yes"]),
    ({"type": "date"}, ["2024-02-29"], ["2023-02-29", "2024-2-9", "2024-02-29\n"]),
    (
        {"type": "timestamp"},
        ["2024-02-29", "2024-02-29T10:00", "2024-02-29 10:00:00.5+01:00"],
        ["2024-02-29 24:00", "2024-02-30 10:00", "2024-02-29 10:00+19:00"],
    ),
    # Spark's own parser raises on the last two, which its older parser took.
    ({"type": {"date": "dd.MM.yyyy"}}, ["29.02.2024"], ["30.02.2024", "1.2.2024", "29.02.2024 x"]),
    (
        {"type": {"timestamp": "d MMM yy h:mm a"}},
        ["5 mar 24 12:05 AM", "29 Feb 24 1:05 pm"],
        ["29 Feb 23 1:05 PM", "5 Mar 24 13:05 PM"],
    ),
    ({"matches": r"^\w\d$"}, ["a1", "a1\n"], ["é1", "a٣", "a1\n\n", "\na1"]),
    ({"matches": "(?i)^k.$"}, ["Ké"], ["\u212ax", "k\r"]),
    ({"matches": {"builtin": "email"}}, ["a.b@c.org", '"a"@[1.2.3.4]'], ["a@b", "@b.c"]),
    ({"matches": {"builtin": "url"}}, ["https://a.b/c"], ["ftp:// a", "a.b"]),
    (
        {"matches": {"builtin": "credit_card"}},
        ["4111 1111 1111 1111", "é4111111111111111"],
        ["4111-1111 1111-1111", "x4111111111111111"],
    ),
    ({"matches": {"builtin": "ssn"}}, ["123-45-6789"], ["666-45-6789", "123-45 6789"]),
    ({"length": [2, 2]}, ["é😀"], ["é", "abc"]),
    ({"between": [1, 2]}, [" 1.5 ", "2e0"], ["x", "NaN", "inf"]),
]


def test_rules_judge_the_spelling_of_cells_alike(check):
    groups, cells, rules = [], [], []
    for rule, *good_and_bad in GOOD_AND_BAD_CELLS:
        for group in good_and_bad:
            groups += [len(rules)] * len(group)
            cells += group
            rules.append(rule | {"where": f"batch = {len(rules)}"})
    run = check({"batch": groups, "cell": cells}, {"columns": {"cell": rules}})
    assert run.values == [1, 0] * len(GOOD_AND_BAD_CELLS)


def test_times_with_and_without_a_zone_are_read_in_utc(check):
    times = [datetime(2024, 2, 29, 23, 59, 59, 999999), datetime(2024, 3, 1)]
    table = with_ids(plain=times, zoned=[time.replace(tzinfo=UTC) for time in times])
    rules = [holds_on("plain = zoned", [0, 1])]
    for column in ("plain", "zoned"):
        rules += [
            holds_on(f"{column} < '2024-03-01 01:00:00+01:00'", [0]),
            holds_on(f"string({column}) = '2024-02-29 23:59:59.999999'", [0]),
            holds_on(f"date_format({column}, 'd MMM') = '29 Feb'", [0]),
            holds_on(f"timestamp '2024-03-01' - {column} > interval 0 seconds", [0]),
        ]
    assert wrong_results(check(table, {"table": rules})) == []


def test_char_and_varchar_columns_are_text(ws, server):
    query = "SELECT 0 AS id, CAST('ab' AS char(2)) AS code, CAST('abc' AS varchar(5)) AS name"
    rules = [holds_on("code = 'ab' and length(name) = 3 and name like code || '_'", [0])]
    run = ws.check(f"--query={query}", {"table": rules}, "--engine", server.url)
    assert run.values == [1]


def test_a_char_equals_its_text_without_padding(ws, trino):
    query = "--query=SELECT CAST('a' AS char(3)) AS c"
    assert ws.check(query, {"columns": {"c": [{"in": ["a"]}]}}, "--engine", trino.url).values == [1]


def test_a_collation_changes_no_verdict(ws, spark):
    query = "--query=SELECT s COLLATE UTF8_LCASE AS s FROM VALUES ('a'), ('A') t(s)"
    run = ws.check(query, {"columns": {"s": ["unique", {"in": ["a"]}]}}, "--engine", spark.url)
    assert run.values == [1, 0.5]


def test_only_spark_gets_a_function_that_we_do_not_know(ws, server):
    table = server.load("predicates", pa.table({"word": ["abc"]}))
    rules = [{"satisfies": "md5(word) like '90015098%'"}, {"satisfies": "word = 'abc'"}]
    run = ws.check(table, {"table": rules}, "--engine", server.url)
    if server.name == "spark":
        assert run.statuses == ["pass", "pass"]
    else:
        assert run.statuses == ["error", "pass"]
        assert "'md5'" in run.results[0]["message"]
