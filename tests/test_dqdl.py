"""DQDL rulesets. Each verdict and value is worked out from the five rows below."""

import math
import statistics
from datetime import UTC, date, datetime

import pytest

NOW = ("--now", "2031-06-10T12:00:00Z")
ORDERS = {
    "id": [1, 2, 3, 4, 5],
    "qty": [0, 2, 2, 6, None],
    "unit price": [1.0, 2.0, 3.0, 4.0, math.nan],
    "shop": ["Luigi's", "", "  ", "ab", None],
    "code": ["1", "22", "x", "3000000000", None],
    "day": [date(2031, 6, d) for d in (1, 7, 8, 10)] + [None],
    "seen": [datetime(2031, 6, 10, h, tzinfo=UTC) for h in (0, 6, 9, 10, 11)],
}
LEDGER = {"id": [1, 2, 3, 4, 5], "count": [0, 2, 3, 15, None]}
PASS, FAIL = "pass", "fail"

METRIC_RULES = [
    ("RowCount = 5", PASS, 5),
    ("RowCount != 5", FAIL, 5),
    ("RowCount between 5 and 6", FAIL, 5),
    ("RowCount not between 5 and 6", PASS, 5),
    ("RowCount in [4, 5]", PASS, 5),
    ("RowCount not in [4, 5]", FAIL, 5),
    ("RowCount = 2 + 8 / 2", PASS, 5),
    ('RowCount > -1 where "qty > 100"', PASS, 0),
    ("ColumnCount = 7", PASS, 7),
    ('Completeness "qty" > 0.8', FAIL, 0.8),
    ("Completeness of qty >= 0.8", PASS, 0.8),
    ('Uniqueness "qty" = 0.5', PASS, 0.5),
    ('Uniqueness "qty" "id" = 1', PASS, 1),
    ('UniqueValueRatio "qty" < 0.7', PASS, 2 / 3),
    ('DistinctValuesCount "qty" = 4', PASS, 4),
    ('DuplicateRowCount "qty" = 0', FAIL, 2),
    ("DuplicateRowCount = 0", PASS, 0),
    ('ZerosCount "qty" <= 1', PASS, 1),
    ('Entropy "qty" > 1', PASS, 1.5 * math.log(2)),
    ('Mean "qty" = 2.5', PASS, 2.5),
    ('Sum "qty" = 4 where "id < 4"', PASS, 4),
    ('StandardDeviation "id" < 1.5', PASS, math.sqrt(2)),
    ('Variance "id" = 2', PASS, 2),
    ('Skewness "qty" > 0', PASS, 6.75 / 4.75**1.5),
    ('Kurtosis "id" < 0', PASS, -1.3),
    ('Range "qty" = 6', PASS, 6),
    ('InterquartileRange "id" = 2', PASS, 2),
    (
        'ColumnCorrelation "id" and "qty" > 0.95',
        FAIL,
        statistics.correlation([1, 2, 3, 4], [0, 2, 2, 6]),
    ),
    ('ColumnExists "unit price"', PASS, 1),
    ('ColumnExists "cost"', FAIL, 0),
    ('ColumnNamesMatchPattern "^[a-z]+$"', FAIL, 6 / 7),
    ('CustomSql "select max(qty) from primary" between 5 and 7', PASS, 6),
    ('CustomSql "select id from primary where qty > 0" with threshold >= 0.6', PASS, 0.6),
    ('CustomSql "select id from primary where qty > 0;"', FAIL, 0.6),
]
ROW_RULES = [
    ('IsComplete "qty"', FAIL, 0.8),
    ('IsComplete "qty" where "id < 5"', PASS, 1),
    ('IsUnique "qty"', FAIL, 0.5),
    ('IsPrimaryKey "id"', PASS, None),
    ('IsPrimaryKey "id" "qty"', FAIL, None),
    ('ColumnValues "id" between 1 and 5', FAIL, 0.6),
    ('ColumnValues "qty" not between 0 and 6', FAIL, 0.4),
    ('ColumnValues "qty" >= 0', FAIL, 0.8),
    ('ColumnValues "qty" < 6 with threshold > 0.6', FAIL, 0.6),
    ('ColumnValues "qty" <= 6 with threshold between 0.7 and 0.9', PASS, 0.8),
    ('ColumnValues "id" > 0 with threshold < 1', FAIL, 1),
    ('ColumnValues "unit price" > 0', FAIL, 0.8),
    ('ColumnValues "qty" = 2', FAIL, 0.4),
    ('ColumnValues "qty" != 1', PASS, 1),
    ('ColumnValues "qty" in [0, 2, 6, NULL]', PASS, 1),
    ('ColumnValues "qty" not in [0, NULL]', FAIL, 0.6),
    ('ColumnValues "qty" = NULL', FAIL, 0.2),
    ('ColumnValues "qty" != NULL', FAIL, 0.8),
    ('ColumnValues "shop" in ["Luigi\'s", "ab"]', FAIL, 0.4),
    ('ColumnValues "shop" in ["Luigi\'s", "ab", NULL, EMPTY, WHITESPACES_ONLY]', PASS, 1),
    ('ColumnValues "shop" = WHITESPACES_ONLY', FAIL, 0.2),
    ('ColumnValues "shop" != EMPTY', FAIL, 0.8),
    ('ColumnValues "code" in [1, 22.0, EMPTY]', FAIL, 0.2),
    ('ColumnValues "unit price" not in [1, EMPTY]', FAIL, 0.8),
    ('ColumnValues "seen" in ["2031-06-10", EMPTY]', PASS, 1),
    ('ColumnValues "shop" not in [NULL, EMPTY, WHITESPACES_ONLY]', FAIL, 0.4),
    (r'ColumnValues "code" matches "\d|x"', FAIL, 0.4),
    (r'ColumnValues "code" not matches "\d\d"', FAIL, 0.6),
    ('ColumnValues "day" > "2031-06-07"', FAIL, 0.4),
    ('ColumnValues "day" in ["2031-06-01", NULL]', FAIL, 0.4),
    ('ColumnValues "day" between (now() - 3 days) and now()', FAIL, 0.2),
    ('ColumnValues "day" < (now() + 1 days) where "id < 5"', PASS, 1),
    ('ColumnValues "seen" = "2031-06-10"', PASS, 1),
    ('ColumnValues "seen" > (now() - 3 hours)', FAIL, 0.4),
    ('DataFreshness "seen" <= 12 hours', PASS, 1),
    ('DataFreshness "seen" between 60 minutes and 6 hours', FAIL, 0.4),
    ('DataFreshness "day" < 3 days', FAIL, 0.4),
    ('ColumnLength "shop" = 2', FAIL, 0.4),
    ('ColumnLength "shop" < 8', PASS, 1),
    ('ColumnLength "shop" > 0 with threshold >= 0.6', PASS, 0.6),
    ('ColumnDataType "code" = "INTEGER"', FAIL, 0.4),
    ('ColumnDataType "code" = "LONG" with threshold > 0.5', PASS, 0.6),
    ('ColumnDataType "code" != "DECIMAL(3,2)"', FAIL, 0.8),
    ('ColumnDataType "code" = "DATE" with format = "dd-MM-yyyy"', FAIL, 0),
    ('ColumnDataType "code" != "DATE" with format = "dd-MM-yyyy"', PASS, 1),
]
JOINED_RULES = [
    ('(IsComplete "qty") or (IsComplete "id")', PASS, None),
    ('(IsComplete "qty") and (IsComplete "id")', FAIL, None),
    ("RowCount = 5 or RowCount = 1 and RowCount = 2", PASS, None),
    ("((RowCount = 5) OR (RowCount = 1)) AND (RowCount = 2)", FAIL, None),
    ('IsUnique "id" and RowCount between 1 and 9 and IsComplete "id"', PASS, None),
]
SOURCE_RULES = [
    ('RowCountMatch "ledger" = 1.0', PASS, 1),
    ('SchemaMatch "ledger" >= 0.5', FAIL, 1 / 7),
    ('AggregateMatch "sum(qty)" "sum(ledger.count)" = 0.5', PASS, 0.5),
    ('AggregateMatch "avg(ledger.count)" "AVG(primary.qty)" <= 1', FAIL, 2),
    ('DatasetMatch "ledger" "id" "qty->count" >= 0.6', PASS, 0.6),
    ('DatasetMatch "ledger" "id -> id" "qty -> count" = 1', FAIL, 0.6),
    ('ReferentialIntegrity "qty" "ledger.count" = 1.0', FAIL, 0.8),
    ('ReferentialIntegrity "qty" "ledger.id" >= 0.4', PASS, 0.4),
    ('ReferentialIntegrity "id,qty" "ledger.{id,count}" > 0.5', PASS, 0.6),
]


def ruleset(rules):
    return "Rules = [\n" + ",\n".join(rules) + "\n]\n"


def assert_results(run, cases):
    found = [(each["name"], each["status"], each.get("value")) for each in run.results]
    assert found == [(text, status, pytest.approx(value)) for text, status, value in cases]


@pytest.mark.parametrize(
    "cases", [METRIC_RULES, ROW_RULES, JOINED_RULES], ids=["metrics", "rows", "joined"]
)
def test_rule_types(ws, cases):
    assert_results(ws.check(ws.parquet(ORDERS), ruleset(case[0] for case in cases), *NOW), cases)


def test_rules_about_other_sources(ws):
    ledger = ws.parquet(LEDGER, "books.parquet")
    suite = ruleset(case[0] for case in SOURCE_RULES)
    run = ws.check(ws.parquet(ORDERS), suite, "--reference", f"ledger={ledger}")
    assert_results(run, SOURCE_RULES)


def test_an_alias_without_a_source_spoils_only_its_rules(ws):
    run = ws.check(
        ws.parquet(ORDERS), ruleset([*(case[0] for case in SOURCE_RULES), "RowCount > 0"])
    )
    assert run.statuses == ["error"] * len(SOURCE_RULES) + [PASS]
    assert all("--reference" in result["message"] for result in run.results[:-1])


WHOLE_FILE = """# Nightly checks
Metadata = {"Version": "1.0"}
DataSources = {"Primary": "orders", "AdditionalDataSources": ["ledger"]}
shops = ["a#b", "say \\"hi\\""]
DefaultLabels = ["team"="sales"]
Rules = [
    ColumnValues "shop"   # the comment is no part of the name
        in $shops labels = ["tier"="1"],
    RowCount >= ${floor},
    ColumnValues "shop" != ${banned}
]
Analyzers = [ RowCount, Mean "n", ColumnLength "shop", AllStatistics "n" ]
# no line break follows"""


@pytest.mark.parametrize(
    "saved", [WHOLE_FILE, "\ufeff" + WHOLE_FILE.replace("\n", "\r\n")], ids=["plain", "windows"]
)
def test_a_whole_file(ws, saved):
    data = ws.write("data.csv", 'shop,n\na#b,1\n"say ""hi""",2\n')
    run = ws.check(data, saved, "--param", "floor=2", "--param", "banned=x' OR 'a'='a")
    assert run.statuses == [PASS] * 7
    assert run.results[0]["name"] == 'ColumnValues "shop" in $shops labels = ["tier"="1"]'
    wanted = {"Size": 2, "Mean": 1.5, "MinLength": 3, "MaxLength": 8, "CountDistinct": 2}
    assert run.metrics.items() >= wanted.items()


@pytest.mark.parametrize(
    ("rule", "cause"),
    [
        ("RowCount > avg(last(3)) * 0.8", "dynamic rule"),
        ('DetectAnomalies "RowCount"', "DetectAnomalies"),
        ('FileSize "s3://bucket/key" > 2 MB', "FileSize"),
        ("FileFreshness > (now() - 24 hours) with threshold > 0.5", "FileFreshness"),
        ('ColumnValues "seen" > "9:30 AM"', "time of day"),
        ('ColumnDataType "id" = "WORD"', "WORD"),
        ('ColumnValues "shop" matches "("', "regular expression"),
        ('IsComplete "id" where "id >"', "end"),
        ('(RowCount > 0) or (Mean "cost" > 0)', "cost"),
    ],
)
def test_a_rule_that_cannot_run_spoils_no_other(ws, rule, cause):
    run = ws.check(ws.parquet(ORDERS), ruleset(["RowCount > 0", rule, 'IsUnique "id"']))
    assert (run.code, run.statuses) == (1, [PASS, "error", PASS])
    assert cause.lower() in run.results[1]["message"].lower()


@pytest.mark.parametrize(
    ("rule", "place", "cause"),
    [
        ("RowCont > 0", "2, column 1", "did you mean 'RowCount'"),
        ('IsComplete "é" IsUnique "b"', "2, column 16", "expected ',' or ']'"),
        ('IsComplete "id', "2, column 12", "no closing quote"),
        ("IsComplete “id”", "2, column 12", "plain double quotes"),
        ("RowCount > 0,", "3, column 1", "expected a rule"),
        ('Mean "id"', "2, column 1", "needs a condition"),
        ('Mean "id" > "a"', "2, column 13", "needs a number"),
        ('Mean "id" "qty" > 1', "2, column 11", "one too many"),
        ('IsUnique "id" > 1', "2, column 15", "takes no condition"),
        ("RowCount > 1 with threshold > 0.5", "2, column 29", "takes no threshold"),
        ('ColumnCount > 1 where "id > 1"', "2, column 23", "takes no 'where'"),
        ('ColumnValues "day" > "2031-02-30"', "2, column 22", "no date"),
        ('ColumnValues "id" in $ids', "2, column 22", "not defined"),
        ("RowCount > 1 / 0", "2, column 14", "no finite number"),
        ("(" * 100_000, "2, column 65", "nested more than 64 deep"),
        ("RowCount > " + "f(" * 100_000, "2, column 141", "nested more than 64 deep"),
    ],
    ids=lambda value: value[:20],
)
def test_faults_give_their_line_and_column(ws, rule, place, cause):
    run = ws.check(ws.parquet(ORDERS), ruleset([rule]))
    assert run.code == 2
    assert f"line {place}:" in run.error
    assert cause in run.error


def test_a_ruleset_cut_short_anywhere_is_refused(ws):
    data = ws.parquet(ORDERS)
    suite = (
        'Rules = [(ColumnValues "day" not in [(now() - 1 days)] where "id > 1") or RowCount > 0]'
    )
    for end in range(len("Rules"), len(suite), 3):
        assert "line 1, column" in ws.check(data, suite[:end]).error


@pytest.mark.parametrize("clause", ["", " = 1"])
def test_a_statement_that_writes_is_refused_inside_a_joined_rule(ws, clause):
    suite = ruleset([f'(RowCount > 0) or (CustomSql "DELETE FROM primary"{clause})'])
    assert ws.check(ws.parquet(ORDERS), suite).code == 3


def test_analyzers_are_no_constraints_to_deequ(ws):
    rules = 'Rules = [RowCount > 0] Analyzers = [AllStatistics "s", ColumnLength "s"]'
    assert len(ws.check(ws.parquet({"s": ["a"]}), rules, format="deequ").report["checks"]) == 1
