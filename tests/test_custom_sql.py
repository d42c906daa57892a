from datetime import datetime
from decimal import Decimal

import pyarrow as pa
import pytest
from columnar import ROWS, formula_table, nested_table, rare_table

SHOPS = {
    "id": [1, 2, 2**53 + 1],
    "shop name": ["Luigi's", "a\\b", None],
    'odd`"name': [10, 20, 20],
    "fee": [Decimal("0.10"), Decimal("0.20"), Decimal("0.30")],
    "at": [datetime(2031, 6, 10, 23, 30)] * 3,
}


def ask(ws, queries, *flags, table=SHOPS, source=None, env=None):
    suite = {"table": [{"custom_sql": {"sql": sql}} for sql in queries]}
    return ws.check(source or ws.parquet(table), suite, *flags, env=env)


def assert_answers(ws, answers, *flags, **options):
    results = ask(ws, answers, *flags, **options).results
    got = [result.get("value", result.get("message")) for result in results]
    assert dict(zip(answers, got, strict=True)) == answers


def test_sparks_quoting_is_accepted(ws):
    count = "SELECT count(*) FROM primary WHERE "
    assert_answers(
        ws,
        {
            count + '`shop name` = "Luigi\'s"': 1,
            count + r"`shop name` IN ('Luigi\'s', 'a\\b')": 2,
            count + r"`shop name` = r'a\b'": 1,
            count + "`shop name` = 'Lu' \"igi's\"": 1,
            'select /*+ HINT */ sum(PRIMARY.`odd``"name`) -- primary; \n from `primary`;': 50,
            "SELECT length('primary; `x`')": 12,
        },
    )


def test_numbers_stay_exact(ws):
    assert_answers(
        ws, {"SELECT sum(id) - 1 FROM primary": 2**53 + 3, "SELECT sum(fee) FROM primary": 0.6}
    )


def test_parameters_are_values_and_never_sql(ws):
    parameters = ["shop=Luigi's", "trick=x' OR 'a' = 'a", "n=-2", "start=Lu"]
    assert_answers(
        ws,
        {
            "SELECT count(*) FROM primary WHERE `shop name` = ${shop}": 1,
            "SELECT count(*) FROM primary WHERE `shop name` = ${trick}": 0,
            "SELECT count(*) FROM primary WHERE `shop name` = '${trick}'": 0,
            "SELECT count(*) FROM primary WHERE `shop name` LIKE '${start}%'": 1,
            "SELECT 5-${n}": 7,
        },
        *(word for parameter in parameters for word in ("--param", parameter)),
    )


def test_a_bounds_offset_counts(ws):
    tests = {"`at` > ${t}": 3, "`at` < ${t}": 0, "`at` = TIMESTAMP '2031-06-11 01:30:00+02:00'": 3}
    tests |= {"`at` BETWEEN ${t} AND '2031-06-10 19:00:00-05:00'": 3, "${t} LIKE '%+02:00'": 3}
    tests |= {"id > 1 AND ${t} = '' || ${t}": 2, "'2031-06-11T00' < ${t}::text": 3}
    answers = {f"SELECT count(*) FROM primary WHERE {test}": n for test, n in tests.items()}
    assert_answers(ws, answers, "--param", "t=2031-06-11T01:00:00+02:00")


@pytest.mark.parametrize(("cell", "bound"), [("INTERVAL 107 DAYS", "2h"), ("'10'", "9")])
def test_text_is_not_ordered_against_a_number(ws, cell, bound):
    run = ws.check(ws.parquet(SHOPS), f"table: [custom_sql: {{sql: SELECT {cell}, max: {bound}}}]")
    assert (run.code, "cannot be compared" in run.result["message"]) == (1, True)


def test_the_clock_is_the_runs_and_the_zone_is_utc(ws):
    assert_answers(
        ws,
        {
            "SELECT max(date_diff('minute', `at`, current_timestamp())) FROM primary": 15,
            "SELECT day(current_date) + minute(now()) + hour(localtimestamp)": 10 + 45 + 23,
            "SELECT max(epoch(`at`::timestamptz) - epoch(`at`)) FROM primary": 0,
        },
        "--now",
        "2031-06-11T01:45:00+02:00",
        env={"TZ": "Asia/Tokyo"},
    )


@pytest.mark.parametrize(
    ("sql", "expected"),
    [
        ("SELECT count(*) FROM primary", 3),
        ("SELECT count(*) FROM (SELECT DISTINCT * FROM primary)", 3),
        ("SELECT count(DISTINCT t) FROM primary t", 3),
        ("SELECT count(*) FROM primary a NATURAL JOIN primary b", 2),
        ('SELECT count(*) FROM primary a JOIN primary b USING (`odd``"name`)', 5),
        ("SELECT min(first) FROM primary t(first)", 1),
        ("SELECT sum(#3) FROM primary", 50),
        ("WITH t AS (SELECT ID AS n FROM primary) SELECT min(n) FROM t", 1),
    ],
)
def test_a_query_gets_every_column_that_it_reads(ws, sql, expected):
    assert_answers(ws, {sql: expected})


def test_cells_of_every_type_arrive(ws):
    rows = 130_000  # More than is handed over at once.
    present = [i for i in range(rows) if i * i % 7 >= 2]
    holds = (
        "small = id % 7 - 3 AND twice = id / -8 AND single = id / 4 AND flag = (id % 3 = 0) AND "
        "price = (id - 5000) * 0.01 AND label = 'é' || id % 5 AND text = 'row number ' || id"
    )
    assert_answers(
        ws,
        {f"SELECT sum(id) FROM primary WHERE {holds}": sum(present)},
        table=formula_table(rows=rows),
    )
    rare = "u64 = 18446744073709551615 AND i8 = -128 AND d = '1969-12-31' AND pair[2] = 5"
    assert_answers(ws, {f"SELECT count(*) FROM (FROM primary) WHERE {rare}": 1}, table=rare_table())


def test_nested_cells_arrive(ws):
    assert_answers(
        ws,
        {
            "SELECT count(*) FROM primary WHERE tags[2] = 't' || (id + 1)": sum(
                i % 5 != 0 and i % 3 == 2 for i in range(ROWS)
            ),
            "SELECT sum(home.geo.floor) FROM primary": sum(
                i for i in range(ROWS) if i % 4 and i % 3
            ),
            "SELECT sum(stock['a'][1]) FROM primary": sum(i for i in range(ROWS) if i % 7),
        },
        table=nested_table(),
    )


def test_primary_is_the_source_as_the_other_rules_see_it(ws):
    ws.write("t/day=1/a.csv", "code,n\n007,1\n008,NA\n009,5\n")
    assert_answers(
        ws,
        {"SELECT sum(n + day) FROM primary": 2, "SELECT max(length(code)) FROM primary": 3},
        "--where",
        "code <> '009'",
        source="t",
    )


def test_a_source_without_rows(ws):
    assert_answers(ws, {"SELECT count(text) FROM primary": 0}, table=formula_table(rows=0))


@pytest.mark.parametrize(
    ("sql", "cause"),
    [
        ("SELECT id FROM primary", "one row"),
        ("SELECT id FROM primary WHERE id < 0", "one row"),
        ("SELECT 1, 2", "one column"),
        ("SELECT max(nothing) FROM primary", "nothing"),
        ("SELECT 1 FROM primary WHERE", "syntax error"),
        ("SELECT 'open", "not closed"),
        ("SELECT max(`shop name`::int) FROM primary", "Luigi"),
    ],
)
def test_a_broken_query_spoils_no_other(ws, sql, cause):
    run = ask(ws, [sql, "SELECT min(id) FROM primary"])
    assert (run.code, run.statuses, run.values[1]) == (1, ["error", "pass"], 1)
    assert cause in run.results[0]["message"]
    assert "\n" not in run.results[0]["message"]


def test_a_column_that_duckdb_cannot_take_spoils_only_its_queries(ws):
    table = {"id": [1], "name": pa.array([b"\xff"]).view(pa.string())}
    run = ask(ws, ["SELECT count(name) FROM primary", "SELECT max(id) FROM primary"], table=table)
    assert run.statuses == ["error", "pass"]
    assert "'name'" in run.results[0]["message"]


def test_a_null_answer_is_no_value_and_not_zero(ws):
    rule = {"custom_sql": {"sql": "SELECT max(id) FROM primary WHERE id < 0", "equals": 0}}
    result = ws.check(ws.parquet(SHOPS), {"table": [rule]}).result
    assert (result["status"], result.get("value")) == ("fail", None)


def test_errors_quote_no_cell_without_examples(ws):
    run = ask(ws, ["SELECT max(`shop name`::int) FROM primary"], "--examples", 0)
    assert run.statuses == ["error"]
    assert "Luigi" not in run.out + run.err


REFUSED = [
    "DROP TABLE primary",
    "SELECT 1; DELETE FROM primary",
    "WITH x AS (SELECT 1) DELETE FROM primary",
    "COPY primary TO 'out.csv'",
    "ATTACH 'out.db'",
    "SET enable_external_access = true",
    "SELECT count(*) FROM read_csv('other.csv')",
    "SELECT count(*) FROM glob('*')",
    "SELECT * FROM query('SELECT 1')",
    "SELECT count(*) FROM enable_logging(storage = 'stdout')",
]


@pytest.mark.parametrize("sql", REFUSED)
def test_a_query_that_could_write_or_read_anything_else_is_refused(ws, sql):
    ws.write("other.csv", "a\n1\n")
    run = ask(ws, [sql], env={"HOME": str(ws.folder)})
    assert run.code == 3
    assert "custom SQL" in run.error
    assert {path.name for path in ws.folder.iterdir()} == {
        "data.parquet",
        "other.csv",
        "suite.yaml",
    }


def test_a_file_is_no_table(ws):
    ws.write("other.csv", "a\n1\n")
    run = ask(ws, ["SELECT count(*) FROM 'other.csv'", "SELECT count(*) FROM primary"])
    assert (run.statuses, run.values) == (["error", "pass"], [None, 3])
