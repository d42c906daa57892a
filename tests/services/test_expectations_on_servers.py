"""Great Expectations' own test definitions on Spark and Trino."""

from concurrent.futures import ThreadPoolExecutor

import pyarrow as pa
import pytest
from gx_cases import case_groups, fault_of
from harness import Workspace
from spark_ui import records_read
from test_expectations import PANDAS_CONDITIONS, PANDAS_ROWS, rows_kept

# As in docs/expectations.md.
REFUSED = {"column_values_to_match_json_schema": "cannot evaluate"}
UNORDERED = dict.fromkeys(
    ["column_values_to_be_increasing", "column_values_to_be_decreasing"], "rows have no order"
)


def test_every_case_passes_or_is_a_documented_refusal(server, cases, tmp_path):
    groups = list(case_groups(cases / "cases"))
    tables = [server.load(f"gx_{index}", group.table) for index, group in enumerate(groups)]

    def run(group, table):
        return list(group.results(Workspace(tmp_path / table), table, "--engine", server.url))

    with ThreadPoolExecutor(3) as pool:
        results = [pair for pairs in pool.map(run, groups, tables) for pair in pairs]
    faults = {case["id"]: fault for case, entry in results if (fault := fault_of(case, entry))}
    refused = REFUSED | (UNORDERED if server.name == "trino" else {})
    assert {id.split("/")[0] for id in faults} == set(refused), faults
    assert all(refused[id.split("/")[0]] in fault for id, fault in faults.items()), faults


@pytest.mark.filterwarnings("ignore:The behavior of 'isin'", "ignore:invalid escape sequence")
def test_pandas_conditions_keep_the_rows_that_pandas_does(server, ws):
    rows = pa.table(PANDAS_ROWS)
    theirs = [len(rows.to_pandas().query(text)) for text, _ in PANDAS_CONDITIONS]
    assert theirs == [count for _, count in PANDAS_CONDITIONS]
    assert rows_kept(ws, server.load("gx_pandas", rows), "--engine", server.url) == theirs


def test_of_very_many_failing_rows_the_list_holds_any_and_of_few_the_least(server, ws):
    table = server.load("gx_many", pa.table({"n": range(5_000, 0, -1)}))
    kind = "expect_column_values_to_be_between"
    entries = [{"type": kind, "kwargs": {"column": "n", "max_value": top}} for top in (100, 4_900)]
    suite = {"name": "many", "expectations": entries}
    run = ws.check(table, suite, "--engine", server.url, format="gx")
    many, few = (entry["result"] for entry in run.results)
    assert (many["unexpected_count"], few["unexpected_count"]) == (4_900, 100)
    listed = many["partial_unexpected_list"]
    assert len(listed) == len(set(listed) & set(range(101, 5_001))) == 20
    assert few["partial_unexpected_list"] == list(range(4_901, 4_921))


def test_a_rules_examples_among_first_rows_differ_from_each_other(server, ws):
    table = server.load("gx_alike", pa.table({"n": [n % 3 for n in range(3_000)]}))
    entry = {
        "type": "expect_column_values_to_be_between",
        "kwargs": {"column": "n", "min_value": 5},
    }
    suite = {"name": "alike", "expectations": [entry]}
    flags = ("--engine", server.url, "--output", "gx=result.json")
    assert ws.check(table, suite, *flags).result["examples"] == [0, 1, 2]


def test_first_rows_are_read_once_for_a_list_and_the_examples(spark, ws):
    table = spark.load("gx_once", pa.table({"n": range(3_000)}))
    entry = {"type": "expect_column_values_to_be_null", "kwargs": {"column": "n"}}
    suite = {"name": "once", "expectations": [entry]}
    flags = ("--engine", spark.url, "--output", "gx=result.json")
    assert len(records_read(spark, lambda: ws.check(table, suite, *flags))) == 2


def test_a_list_of_repeated_keys_holds_each_as_often_as_it_occurs(server, ws):
    pairs = [(n % 7, None if n % 7 == 3 else "x") for n in range(30)] + [(9, "x"), (9, "y")]
    table = server.load("gx_repeats", pa.table(list(zip(*pairs, strict=True)), names=["n", "s"]))
    entries = [
        {"type": "expect_column_values_to_be_unique", "kwargs": {"column": "n"}},
        {"type": "expect_compound_columns_to_be_unique", "kwargs": {"column_list": ["s", "n"]}},
    ]
    suite = {"name": "repeats", "expectations": entries}
    run = ws.check(table, suite, "--engine", server.url, format="gx")
    one, two = (entry["result"] for entry in run.results)
    assert (one["unexpected_count"], two["unexpected_count"]) == (32, 30)
    assert one["partial_unexpected_list"] == sorted(n for n, _ in pairs)[:20]
    least = sorted(pairs[:30], key=lambda pair: (pair[1] or "", pair[0]))[:20]
    assert two["partial_unexpected_list"] == [{"s": s, "n": n} for n, s in least]
