import textwrap

import pyarrow as pa
import pytest

SUITE = """\
# Orders
name: café
columns:
  id:
    - not_null
    - between: [1, 2]
  city:
    - in: [Oslo, Köln]
"""


@pytest.fixture
def source(ws):
    return ws.parquet({"id": [1, 2, 3], "city": ["Oslo", "Köln", "O'Fallon"], "sum_a": [1.0] * 3})


@pytest.mark.parametrize(
    "saved",
    [
        SUITE.replace("\n", "\r\n"),
        SUITE.replace("\n", "\r"),
        "\ufeff" + SUITE,
        "---\n" + SUITE + "...\n\n",
        SUITE.replace("\n", "  \n\n").rstrip(),
    ],
)
def test_a_suite_as_people_save_it(ws, source, saved):
    run = ws.check(source, saved)
    assert (run.report["suite"], run.values) == ("café", [1, 2 / 3, 2 / 3])


@pytest.mark.parametrize(
    ("suite", "message"),
    [
        (SUITE.encode("cp1252"), "line 2: this is not UTF-8"),
        (SUITE.encode("utf-16"), "line 1: this is not UTF-8"),
        (SUITE.replace("  id", "\tid"), "line 4: spaced or indented with a tab"),
        (SUITE.replace("Oslo", "“Oslo”"), "line 8: “Oslo” is in curly quotes"),
        (
            SUITE.replace("not_null", "not_nul"),
            "line 5: unknown rule 'not_nul'; did you mean 'not_null'?",
        ),
        (
            SUITE.replace("between", "betwen"),
            "line 6: unknown rule 'betwen'; did you mean 'between'?",
        ),
        (
            SUITE.replace("columns", "colums"),
            "line 3: unknown key 'colums' in the suite; did you mean 'columns'?",
        ),
        (
            SUITE + "      mosty: 0.5\n",
            "line 9: unknown key 'mosty' in a rule; did you mean 'mostly'?",
        ),
        (SUITE + "      mostly: 95\n", "line 9: mostly must be a number from 0 to 1"),
        (SUITE + "    - mostly: 0.5\n", "line 9: these options belong to no rule"),
        (SUITE + "      unique: true\n", "line 9: 'in' and 'unique' are two rules"),
        (SUITE + "  id: [unique]\n", "line 9: the key 'id' is given twice"),
        (SUITE + "---\n" + SUITE, "a second YAML document"),
        (SUITE.replace("[1, 2]", "[2, 1]"), "line 6: the low end 2 is above"),
        (SUITE.replace("[1, 2]", "[1, 2"), "not valid YAML"),
        ('{"table": ["size"]}\n,\n', "line 2: not valid YAML: a stray comma"),
        (",table: [size]", "line 1: not valid YAML: a stray comma"),
        ('table:\n- size:\n  hint: "few \\"\n' + SUITE, "line 3: not valid YAML: a quote is not"),
        ("x-é: é\nname: &n 'it''s\n" + SUITE, "line 2: not valid YAML: a quote is not closed"),
        ("table:\n- satisfies: ! (id > 0)\n", "line 2: YAML drops a word"),
        ("table:\n- size:\n  where: &w !isnull(id)\n", "line 3: YAML drops a word"),
        ("columns: {id: [not_in: [a, !x]]}", "line 1: YAML drops a word"),
        ("columns: {id: [matches: &nbsp; x]}", "line 1: YAML drops a word"),
        ("table: [size: {mn: 1}]", "did you mean 'min'?"),
        ("table: [size: {min: many}]", "min must be a number"),
        ("table: [{size: {min: 1}, mostly: 0.5}]", "mostly is for row rules"),
        ("table: [mean]", "mean needs one 'column'"),
        ("columns: {id: [approx_quantile: 1.1]}", "quantile must be a number from 0 to 1"),
        ("columns: {id: [freshness: {max: 2}]}", "must be a duration"),
        ("table: [size: {min: ${n}}]", "--param"),
        ("include: suite.yaml", "includes itself"),
        ("", "has no rules"),
        ("table: &a [*a]", "nested more than 32 deep"),
        ("table: " + "[" * 5000, "nested more than 32 deep"),
    ],
)
def test_a_bad_suite_gives_one_clear_line(ws, source, suite, message):
    run = ws.check(source, suite)
    assert run.code == 2
    assert message in run.error


@pytest.mark.parametrize(
    "last", ["'it''s'", '"a \\" \\\\"', "|\n  it's", "it's", "!!str it's", "&a # it's\n  '!'"]
)
def test_quotes_and_standard_tags_in_the_last_value(ws, source, last):
    assert ws.check(source, f"table: [size]\nname: {last}\n").code == 0


@pytest.mark.parametrize(
    ("rules", "note"),
    [
        ("- not_in:\n  - Apt #4", "line 4: ' #' starts a comment"),
        ("- unique:\n  hint: ask\n    - not_null", "line 4: this value takes in the list item"),
        ("- unique:\n  hint: 'ask\n- not_null  # the buyers'", "line 4: this value takes in"),
        ("- satisfies: >\n    id > 0 -- why\n    and id < 9", "line 3: YAML joins these lines"),
        ("- between: {min: 0, max: }", "line 3: this bound has no value"),
        ("- between:\n    above:\n    max: 9", "line 4: this bound has no value"),
        ("- between: {min: 0, max: null}", None),
        ("not_null:", "line 2: the column 'id' has no rules"),
        ("- satisfies: |\n    id > 0 -- why\n    and id < 9", None),
        ("- satisfies: >\n    id\n    - 1 < 9 -- why\n- unique", None),
        ("- unique:\n  hint: ask - or not #later\n- not_null", None),
        ("- unique:\n  hint: 'it''s a\n    long one'\n- not_null", None),
    ],
)
def test_valid_yaml_that_seems_a_slip_is_noted(ws, source, rules, note):
    suite = "columns:\n  id:\n" + textwrap.indent(rules, "  ") + "\ntable: [size]\n"
    notes = ws.check(source, suite).report.get("notes", [])
    assert note in notes[0] if note else notes == []


def test_a_column_called_max_is_no_blank_bound(ws):
    suite = "table:\n- schema:\n    columns:\n      max:\n"
    assert ws.check(ws.parquet({"max": [1]}), suite).report["notes"] == []


def test_a_comment_in_a_json_suite_is_refused(ws, source):
    suite = ws.write("s.json", '{"columns": {"id": [{"not_in": [\n// old\n1]}]}}')
    assert "line 2: JSON has no comments" in ws.run("check", source, "--suite", suite).err


def test_aliases_cannot_explode(ws, source):
    levels = [f"x-{i}: &a{i} [{', '.join([f'*a{i - 1}'] * 9)}]" for i in range(1, 12)]
    assert "too large" in ws.check(source, "\n".join(["x-0: &a0 [size]", *levels])).error


def test_anchors_and_merges(ws, source):
    suite = """
x-soft: &soft {severity: warning, mostly: 0.9}
x-key: &key [not_null, unique]
columns:
  id: [*key, {<<: *soft, between: [1, 2]}]
  city: *key
"""
    run = ws.check(source, suite)
    assert (run.code, run.report["status"]) == (0, "warn")
    assert [r["rule"] for r in run.results] == [
        "not_null",
        "unique",
        "between",
        "not_null",
        "unique",
    ]


def test_includes_keep_file_order_and_their_own_folder(ws, source):
    ws.write("common/cities.csv", "name\nOslo\n")
    ws.write(
        "common/base.yaml", "columns: {city: [references: {source: cities.csv, column: name}]}"
    )
    run = ws.check(source, "table: [size]\ninclude: [common/base.yaml]\ncolumns: {id: [sum]}")
    assert run.values == [3, 1 / 3, 6]


@pytest.mark.parametrize(
    ("selector", "columns"),
    [
        ({}, ["id", "city", "sum_a"]),
        ({"columns": ["sum_*", "id", "i?"]}, ["sum_a", "id"]),
        ({"type": "numeric", "except": "sum_*"}, ["id"]),
        ({"type": ["string", "double"]}, ["city", "sum_a"]),
    ],
)
def test_each_gives_a_result_per_column_and_rule(ws, source, selector, columns):
    run = ws.check(source, {"each": [selector | {"rules": ["not_null", "count_distinct"]}]})
    assert [(result["column"], result["rule"]) for result in run.results] == [
        (column, rule) for column in columns for rule in ("not_null", "count_distinct")
    ]


@pytest.mark.parametrize(
    "selector", [{"columns": ["id", "z*"]}, {"type": "date"}, {"columns": "idd"}]
)
def test_a_selector_that_matches_nothing_is_an_error(ws, source, selector):
    run = ws.check(source, {"each": [selector | {"rules": ["not_null"]}]})
    assert (run.code, run.statuses[-1]) == (1, "error")
    assert "no column" in run.results[-1]["message"]


def test_a_parameter_inside_braces_may_have_any_letters(ws):
    suite = "table: [{size: {equals: ${größe}}}]"
    assert ws.check(ws.parquet({"n": [1, 2]}), suite, "--param", "größe=2").statuses == ["pass"]


def test_parameters_are_values_and_never_sql(ws, source):
    suite = """
table:
  - size: {min: ${n}}
    where: city = ${city}
  - size:
    where: city = '${trick}' or city = ${trick}
  - custom_sql: SELECT count(*) FROM primary WHERE city IN (${city}, ${trick})
columns:
  city:
    - in: [${city}]
    - matches: ^${dots}$
"""
    parameters = ["n=1", "city=O'Fallon", "trick=x' OR '1'='1", "dots=...."]
    run = ws.check(source, suite, *(word for p in parameters for word in ("--param", p)))
    assert run.values == [1, 0, 1, 1 / 3, 0]


def test_ids_depend_on_the_rule_alone(ws, source):
    def ids(rules, *flags):
        return [r["id"] for r in ws.check(source, f"columns: {{id: [{rules}]}}", *flags).results]

    first = ids("not_null, between: [${a}, 9], not_null", "--param", "a=1")
    second = ids("unique, {between: [${a}, 9], hint: h}, not_null: true", "--param", "a=2")
    assert len(set(first)) == 3
    assert second[1:] == [first[1], first[0]]


@pytest.mark.parametrize(
    ("schema", "message"),
    [
        ({"columns": {"id": "long", "city": "string"}}, "2 columns as declared"),
        (
            {"columns": {"id": "int", "zip": None}},
            "column 'id' is bigint, not int; column 'zip' is missing",
        ),
        ({"columns": ["id", "city"], "extra": "forbid"}, "column 'sum_a' is not declared"),
        (
            {"columns": ["city", "id"], "ordered": True},
            "column 'id' comes before 'city', not after it",
        ),
    ],
)
def test_schema(ws, source, schema, message):
    run = ws.check(source, {"table": [{"schema": schema}]})
    assert (run.result["message"], run.code) == (message, 0 if "as declared" in message else 5)


def test_schema_sees_a_late_change_of_type(ws):
    source = ws.write("t.csv", "a,b\n" + "1,2\n" * 500_000 + "1,x\n")
    run = ws.check(source, {"table": [{"schema": {"columns": {"a": "int", "b": "bigint"}}}]})
    assert run.result["message"] == "column 'b' is string, not bigint"


@pytest.mark.parametrize(
    ("extra", "status"),
    [({}, "warn"), ({"allow_empty": True}, "pass"), ({"table": ["size"]}, "pass")],
)
def test_an_empty_source_warns_unless_it_is_expected(ws, extra, status):
    source = ws.parquet({"c": pa.array([], pa.int64())})
    run = ws.check(source, {"columns": {"c": ["not_null"]}} | extra)
    assert (run.code, run.report["status"]) == (0, status)
    assert len(run.report["notes"]) == (status == "warn")
