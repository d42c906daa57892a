"""Great Expectations suites on the local engine."""

import json
import math
from datetime import UTC, datetime

import pyarrow as pa
import pytest
from gx_cases import case_groups, fault_of


def expect(kind, **kwargs):
    return {"type": f"expect_{kind}", "kwargs": kwargs}


def validate(ws, columns, *entries, flags=(), **suite):
    suite = {"name": "mine", "expectations": entries} | suite
    return ws.check(ws.parquet(columns), suite, *flags, format="gx")


def message(entry):
    assert (entry["success"], entry["result"]) == (False, {})
    assert entry["exception_info"]["raised_exception"]
    return entry["exception_info"]["exception_message"]


def test_every_case_of_great_expectations_passes(ws, cases):
    results = [
        pair
        for group in case_groups(cases / "cases")
        for pair in group.results(ws, ws.parquet(group.table))
    ]
    assert len(results) == 245
    assert {case["id"]: fault for case, entry in results if (fault := fault_of(case, entry))} == {}


def test_a_faulty_entry_is_an_error_for_itself_alone(ws):
    faults = {
        "did you mean 'expect_column_values_to_be_unique'": expect("column_values_to_be_uniqe"),
        "does not know": expect("column_values_to_be_prime", column="n"),
        "column is missing": expect("column_values_to_be_null"),
        "mostly must be from 0 to 1": expect("column_values_to_be_null", column="n", mostly=2),
        "gone": expect("column_max_to_be_between", column="gone", min_value=1),
        "--param low=": expect(
            "column_min_to_be_between", column="n", min_value={"$PARAMETER": "low"}
        ),
        "row_condition": expect("column_to_exist", column="n", row_condition={"type": "xor"}),
        "result_format must be": expect("column_to_exist", column="n", result_format="ALL"),
        "''": "no object",
    }
    run = validate(ws, {"n": [1]}, *faults.values(), expect("table_row_count_to_equal", value=1))
    for words, entry in zip(faults, run.results, strict=False):
        assert words in message(entry)
    assert (run.code, run.report["success"], run.results[-1]["success"]) == (1, False, True)
    assert run.report["statistics"] == {
        "evaluated_expectations": 10,
        "successful_expectations": 1,
        "unsuccessful_expectations": 9,
        "success_percent": 10,
    }


def test_each_result_format_adds_its_fields(ws):
    levels = ["BOOLEAN_ONLY", "BASIC", "SUMMARY", "COMPLETE"]
    indexed = {
        "result_format": "COMPLETE",
        "partial_unexpected_count": 1,
        "unexpected_index_column_names": ["id"],
        "include_unexpected_rows": True,
    }
    entries = [
        expect("column_values_to_be_in_set", column="n", value_set=[1], result_format=level)
        for level in [*levels, indexed]
    ]
    run = validate(ws, {"id": list("abcde"), "n": [1, 9, None, 7, 9]}, *entries)
    nothing, basic, summary, complete, with_index = (entry["result"] for entry in run.results)
    assert nothing == {}
    assert basic == {
        "element_count": 5,
        "missing_count": 1,
        "missing_percent": 20,
        "unexpected_count": 3,
        "unexpected_percent": 75,
        "unexpected_percent_nonmissing": 75,
        "unexpected_percent_total": 60,
        "partial_unexpected_list": [9, 7, 9],
    }
    counts = [{"value": 9, "count": 2}, {"value": 7, "count": 1}]
    assert summary == basic | {"partial_unexpected_counts": counts}
    assert complete == summary | {"unexpected_list": [9, 7, 9]}
    assert with_index["partial_unexpected_index_list"] == [{"id": "b", "n": 9}]
    assert [row["id"] for row in with_index["unexpected_index_list"]] == ["b", "d", "e"]
    assert with_index["unexpected_rows"] == [{"id": "b", "n": 9}]


def test_no_examples_keeps_cells_out_of_the_result(ws):
    entries = [
        expect("column_values_to_be_in_set", column="s", value_set=[], result_format="COMPLETE"),
        expect("column_values_to_be_unique", column="s"),
        expect("column_distinct_values_to_equal_set", column="s", value_set=["a"]),
        expect("column_most_common_value_to_be_in_set", column="s", value_set=["a"]),
    ]
    run = validate(ws, {"s": ["hush", "hush"]}, *entries, flags=("--examples", "0"))
    assert [entry["success"] for entry in run.results] == [False] * 4
    assert "hush" not in run.out


def test_parameters_come_from_the_suite_the_flags_and_the_clock(ws):
    wanted = {
        "low": 3,
        "high": 40,
        "trunc(high * 0.33) + low ^ 2": 22,
        "-2^2 + abs(-1) / 4": 4.25,
        "now() - timedelta(weeks=1, hours=12)": "2031-06-02T12:00:00Z",
        "datetime(2031, 2, 28) + timedelta(1)": "2031-03-01T00:00:00Z",
    }
    entries = [
        expect(
            "column_max_to_be_between",
            column="t" if isinstance(value, str) else "n",
            max_value={"$PARAMETER": expression},
        )
        for expression, value in wanted.items()
    ]
    run = validate(
        ws,
        {"n": [10], "t": [datetime(2031, 4, 1, tzinfo=UTC)]},
        *entries,
        flags=("--param", "high=40", "--now", "2031-06-10"),
        suite_parameters={"low": 3, "high": 5},
    )
    filled = [entry["expectation_config"]["kwargs"]["max_value"] for entry in run.results]
    assert filled == list(wanted.values())
    assert [entry["success"] for entry in run.results] == [False, True, True, False, True, False]


def test_every_dialect_of_row_condition_filters_before_counting(ws):
    comparison = {"type": "comparison", "column": {"name": "s"}, "operator": "=="}
    rows = [
        ("spark", "n > 1 AND s IS NOT NULL", 2),
        ("pandas", "n != 2", 3),
        ("pandas", '1 < n <= 3 or s == "it\'s"', 3),
        ("pandas", "s.str.startswith('b') & n.notnull()", 1),
        ("great_expectations", 'col("s").notnull()', 3),
        ("great_expectations__experimental__", 'col("n")>=2', 2),
        ("great_expectations", comparison | {"parameter": "it's"}, 1),
        ("great_expectations", comparison | {"parameter": "' OR 'a'='a"}, 0),
        ("great_expectations", comparison | {"parameter": "${x}"}, 0),
    ]
    entries = [
        expect("column_values_to_be_null", column="n", condition_parser=parser, row_condition=text)
        for parser, text, _ in rows
    ]
    run = validate(ws, {"n": [1, 2, 3, None], "s": ["it's", "b", "c", None]}, *entries)
    assert [entry["result"]["element_count"] for entry in run.results] == [n for *_, n in rows]


PANDAS_ROWS = {
    "n": [1, 2, 3, None],
    "s": ["ab", "A.1", "1/2/2020", None],
    "t": [datetime(2020, 1, day) for day in (1, 2, 3)] + [None],
}
# With the rows that pandas 2 keeps.
PANDAS_CONDITIONS = [
    ('s!="ab"', 3),
    ("not (n<2)", 3),
    ("(n>1)&(n<3)", 1),
    ("~(n==1)", 3),
    ('t>"2020/01/02"', 1),
    ('"20200102"<=t', 2),
    ('t!="Jan 2 2020"', 3),
    ('s=="1/2/2020"', 1),
    ('t.isin(["2020-01-02", "1/3/2020"])', 2),
    ('s in ["1/2/2020", "ab"]', 2),
    ('s.isin(["ab", None])', 2),
    (r's=="\x61b"', 1),
    (r's.str.contains("\d", na=False)', 2),
    (r's.str.contains(r"\.", na=True)', 2),
    ('s.str.contains("a", case=False, na=False)', 2),
    ('s.str.contains(".", regex=False, na=False)', 1),
]


def rows_kept(ws, source, *flags, is_wrapped=False):
    entries = [
        expect(
            "column_values_to_be_null",
            column="n",
            condition_parser="pandas",
            row_condition={"type": "pass_through", "pass_through_filter": text}
            if is_wrapped
            else text,
        )
        for text, _ in PANDAS_CONDITIONS
    ]
    run = ws.check(source, {"name": "s", "expectations": entries}, *flags, format="gx")
    return [entry["result"].get("element_count") for entry in run.results]


@pytest.mark.parametrize("is_wrapped", [False, True], ids=["as text", "as 1.x saves it"])
def test_a_pandas_condition_keeps_the_rows_that_pandas_does(ws, is_wrapped):
    kept = rows_kept(ws, ws.parquet(PANDAS_ROWS), is_wrapped=is_wrapped)
    assert kept == [rows for _, rows in PANDAS_CONDITIONS]


@pytest.mark.parametrize(
    ("kind", "kwargs", "in_018", "in_1"),
    [
        ("column_to_exist", {"column": "b", "column_index": 0}, True, False),
        ("column_to_exist", {"column": "b", "column_index": -1}, True, True),
        ("column_to_exist", {"column": "b", "column_index": -3}, False, False),
        ("table_row_count_to_be_between", {"max_value": 1, "strict_max": True}, True, False),
        ("table_column_count_to_be_between", {"min_value": 2, "strict_min": True}, True, False),
    ],
)
def test_a_suite_means_what_its_version_does(ws, kind, kwargs, in_018, in_1):
    source = ws.parquet({"a": [1], "b": [2]})
    for key, success in ("expectation_type", in_018), ("type", in_1):
        suite = {"name": "s", "expectations": [{key: f"expect_{kind}", "kwargs": kwargs}]}
        assert ws.check(source, suite).code == (0 if success else 5)


def test_rows_of_nulls_do_not_count_as_equal_values(ws):
    entry = expect("multicolumn_values_to_be_equal", column_list=["a", "b"], mostly=0.7)
    run = validate(ws, {"a": [1, 2, None, None], "b": [1, 3, None, None]}, entry)
    assert (run.result["success"], run.result["result"]["missing_count"]) == (False, 2)


def test_a_text_files_dates_may_be_checked_as_strings(ws):
    entries = [
        expect("column_values_to_not_be_in_set", column="day", value_set=["?", "0000-00-00"]),
        expect("column_values_to_be_of_type", column="day", type_="str"),
        expect("column_values_to_be_of_type", column="n", type_="str"),
    ]
    source = ws.write("a.csv", "day,n\n2020-01-02,1\n")
    run = ws.check(source, {"name": "s", "expectations": entries})
    assert run.statuses == ["pass", "pass", "fail"]


def test_numpys_names_for_types(ws):
    names = ["uint8", "uint16", "uint32", "uint64", "bool_"]
    columns = {name: pa.array([1]).cast(getattr(pa, name)()) for name in names}
    entries = [expect("column_values_to_be_of_type", column=name, type_=name) for name in names]
    assert validate(ws, columns, *entries).code == 0


def test_nan_is_a_value_above_every_number(ws):
    run = validate(
        ws,
        {"x": [1.0, math.nan]},
        expect("column_values_to_not_be_null", column="x"),
        expect("column_values_to_be_between", column="x", min_value=0),
        expect("column_values_to_be_between", column="x", max_value=9),
        expect("column_mean_to_be_between", column="x"),
    )
    assert [entry["success"] for entry in run.results] == [True, True, False, False]


def test_a_warning_fails_its_entry_but_not_the_run(ws):
    entry = expect("column_values_to_be_null", column="n") | {"severity": "warning"}
    run = validate(ws, {"n": [1]}, entry)
    assert (run.code, run.report["success"]) == (0, False)


def test_expectations_stand_in_a_yaml_suite_and_our_rules_in_a_gx_result(ws):
    suite = """
columns:
  code:
    - expect_column_values_to_match_like_pattern: {like_pattern: '0%', mostly: 0.5}
    - not_null
table:
  - expect_column_distinct_values_to_contain_set: {column: code, value_set: [007]}
    name: has its agent
"""
    source = ws.parquet({"code": ["007", "x", None]})
    assert ws.check(source, suite).statuses == ["pass", "fail", "pass"]
    like, not_null, _ = ws.check(source, suite, format="gx").results
    assert like["expectation_config"]["kwargs"]["column"] == "code"
    assert not_null["expectation_config"]["type"] == "fireline_not_null"
    assert not_null["result"]["unexpected_count"] == 1


def test_a_suite_runs_on_text_and_its_bad_rows_are_kept(ws):
    source = ws.write("data.csv", "a,b,day\n1,2,2031-01-05\n5,3,2031-02-30\n2,2,2031-01-06\n")
    entries = [
        expect(
            "column_pair_values_a_to_be_greater_than_b", column_A="b", column_B="a", or_equal=True
        ),
        expect("column_values_to_match_strftime_format", column="day", strftime_format="%Y-%m-%d"),
        expect("column_values_to_be_increasing", column="a"),
        expect("column_value_z_scores_to_be_less_than", column="a", threshold=1),
    ]
    run = ws.check(source, {"expectations": entries}, "--quarantine", "bad")
    assert [result["failing_rows"] for result in run.results] == [1, 1, 1, 1]
    assert run.report["outputs"][0]["rows"] == 2


def test_a_suite_reads_the_same_however_it_was_saved(ws):
    entry = expect("column_max_to_be_between", column="é", max_value=math.inf)
    text = json.dumps({"expectations": [entry]}, indent=2, ensure_ascii=False)
    source = ws.parquet({"é": [1.5]})
    for saved in (text, "\ufeff" + text.replace("\n", "\r\n")):
        assert ws.check(source, saved).statuses == ["pass"]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ('{"expectations": [\n{"type": }]}', "line 2"),
        ('{"expectations": {}}', "must be a list"),
        ('{"expectations": ' + "[" * 100_000, "nested more than 64"),
    ],
    ids=["syntax", "shape", "depth"],
)
def test_a_damaged_suite_is_refused_with_the_cause(ws, text, words):
    run = ws.check(ws.parquet({"n": [1]}), text)
    assert run.code == 2
    assert words in run.error


def test_a_key_given_twice_counts_as_in_python_and_is_noted(ws):
    entry = '{"type": "expect_table_row_count_to_equal", "kwargs": {"value": 1%s}}'
    source = ws.parquet({"n": [1, 2]})
    clean = f'{{"expectations": [{entry % ""}, {entry % ""}]}}'
    assert ws.check(source, clean).report["notes"] == []
    twice = '{"expectations": [' + entry % ',\n"value": 2' + "]}"
    assert json.loads(twice)["expectations"][0]["kwargs"] == {"value": 2}
    run = ws.check(source, twice)
    assert run.statuses == ["pass"]
    (note,) = run.report["notes"]
    assert "line 2: the key 'value' is given twice" in note


def test_inf_is_a_number(ws):
    run = validate(
        ws,
        {"a": [float("inf"), 1.0], "b": [1.0, 2.0]},
        expect("column_mean_to_be_between", column="b", min_value="-inf", max_value="inf"),
        expect("multicolumn_sum_to_equal", column_list=["a", "b"], sum_total="inf"),
    )
    mean, total = run.results
    assert mean["success"]
    assert total["result"]["unexpected_count"] == 1


def test_an_option_on_a_faulty_expectation_names_the_fault(ws):
    source = ws.parquet({"n": [1]})
    faulty = {"expect_column_values_to_be_between": {"min_value": 0, "mostly": 2}}
    for option in ({"nulls": "fail"}, {"mostly": 0.5}):
        run = ws.check(source, {"columns": {"n": [faulty | option]}})
        assert run.code == 2
        assert "cannot run: mostly must be from 0 to 1" in run.err


def test_a_key_beside_the_kwargs_is_noted(ws):
    entry = {"type": "expect_table_row_count_to_be_between", "kwargs": {"min_value": 1}}
    suite = {"name": "s", "expectations": [entry | {"max_value": 1, "meta": {}}]}
    (note,) = ws.check(ws.parquet({"n": [1, 2]}), suite).report["notes"]
    assert note.startswith("'max_value' has no effect outside the kwargs")
