"""`fireline convert` on expectations, which become our own rules where those judge alike."""

from collections import Counter
from datetime import date

import pytest
from gx_cases import case_groups
from test_convert import OUTCOME, assert_same_verdicts, check_both, convert, verdicts

NOW = ("--now", "2031-06-10T00:00:00Z")
SALES = {
    "id": [1, 2, 2, 4],
    "fee": [0.5, float("nan"), -1.0, None],
    "code": ["a", "${b}", "007", None],
    "day": [date(2031, 6, day) for day in (1, 7, 8, 9)],
}


def expect(kind, column=None, **kwargs):
    return {"type": f"expect_{kind}", "kwargs": kwargs | ({"column": column} if column else {})}


def suite_of(*entries, **more):
    return {"name": "sales", "expectations": list(entries)} | more


def legacy_suite_of(*entries):
    renamed = [{"expectation_type": each["type"], "kwargs": each["kwargs"]} for each in entries]
    return {"expectation_suite_name": "sales", "expectations": renamed}


def test_the_cases_of_great_expectations(ws, cases):
    for group in case_groups(cases / "cases"):
        entries = [
            {"type": case["expectation_type"], "kwargs": case["kwargs"]} for case in group.cases
        ]
        run = convert(ws, legacy_suite_of(*entries, expect("table_row_count_to_equal", value=1)))
        old, new = (Counter(verdicts(each)) for each in check_both(ws, ws.parquet(group.table)))
        lost = list((old - new).elements())
        assert not new - old, (lost, run.out)
        assert all(verdict.startswith('["error"') for verdict in lost)
        assert len(lost) <= sum("error" in case["expect"] for case in group.cases), run.err
        assert bool(lost) == ("Not carried over: the rule" in run.err)


def test_the_layout(ws):
    suite = suite_of(
        expect("column_values_to_not_be_null", "id", batch_id="x") | {"meta": {"owner": "sales"}},
        expect("column_values_to_not_be_null", "fee", result_format="COMPLETE") | {"meta": {}},
        expect("column_values_to_be_null", "id", mostly=0.5),
        expect("column_values_to_be_null", "fee", mostly=0.5),
        expect("column_values_to_be_between", "fee", min_value=0) | {"severity": "warning"},
        expect("column_stdev_to_be_between", "id", max_value=2, strict_max=True),
        expect("column_values_to_be_increasing", "id", strictly=True),
        expect("column_values_to_be_decreasing", "day", row_condition='col("id") > 1'),
        expect("column_values_to_not_match_regex", "code", regex=r"^\$") | {"description": "plain"},
        expect("column_pair_values_to_be_equal", column_A="id", column_B="fee"),
        expect("column_values_to_be_prime", "id"),
    )
    run = convert(ws, suite)
    meta, result_format, unknown = run.err.splitlines()
    assert "'meta'" in meta
    assert "'result_format'" in result_format
    assert "does not know the expectation 'expect_column_values_to_be_prime'" in unknown
    assert run.out.partition("name: sales\n")[2] == (
        r"""
table:
  - expect_column_pair_values_to_be_equal: {column_A: id, column_B: fee}

each:
  - columns: [id, fee]
    rules:
      - not_null
      - expect_column_values_to_be_null: {}
        mostly: 0.5

columns:
  id:
    - sample_standard_deviation: {below: 2}
    - increasing: {strictly: true}

  fee:
    - between: {min: 0, allow_nan: true}
      severity: warning

  day:
    - decreasing: true
      where: 'id > 1'

  code:
    - expect_column_values_to_not_match_regex: {regex: '^\$'}
      name: plain
"""
    )


AWKWARD = [
    expect("column_values_to_be_between", "fee", min_value=0),
    expect("column_values_to_be_between", "day", max_value="Jun 7 2031"),
    expect("column_values_to_be_in_set", "code", value_set=["${b}", "007", None]),
    expect("column_values_to_be_in_set", "code", value_set=None),
    expect("column_values_to_be_in_set", "id", value_set=[]),
    expect("column_distinct_values_to_equal_set", "code", value_set=["a", "${b}", "007"]),
    expect("column_mean_to_be_between", "fee", min_value=0),
    expect("column_mean_to_be_between", "fee"),
    expect("column_max_to_be_between", "code", min_value="a"),
    expect("column_median_to_be_between", "id", min_value=2, row_condition="id > 9"),
    expect("column_proportion_of_non_null_values_to_be_between", "id", max_value=0.5),
    expect("column_value_lengths_to_be_between", "code", min_value=1, strict_min=True),
    expect("column_value_lengths_to_be_between", "code", min_value=3, max_value=1),
    expect("column_values_to_be_null", "fee", row_condition="id == 4", condition_parser="pandas"),
    expect("column_quantile_values_to_be_between", "id",
           quantile_ranges={"quantiles": [0.5], "value_ranges": [[None, 2]]}),
    expect("column_to_exist", "FEE", column_index=1),
    expect("column_to_exist", "code", column_index=1),
    expect("column_values_to_be_of_type", "id", type_="LongType"),
    expect("column_values_to_be_of_type", "gone", type_="LongType"),
    expect("compound_columns_to_be_unique", column_list=["id", "day"]),
    expect("compound_columns_to_be_unique", column_list=["fee"], ignore_row_if="never"),
    expect("table_columns_to_match_set", column_set=["id"], exact_match=None),
    expect("column_freshness_to_be_within", "day", max_age=2, unit="days"),
    {"type": "Column_Values_To_Be_Null", "kwargs": {"column": "code"}},
    {"type": "unexpected_rows_expectation",
     "kwargs": {"unexpected_rows_query": "SELECT * FROM {batch} WHERE id > 2 -- why"}},
]  # fmt: skip


NEVER_STRICT = (
    "Not carried over: 'strict_min' has no effect on expect_column_value_lengths_to_be_between\n"
)


@pytest.mark.parametrize("shape", [suite_of, legacy_suite_of])
def test_awkward_expectations(ws, shape):
    assert convert(ws, shape(*AWKWARD)).err == (NEVER_STRICT if shape is legacy_suite_of else "")
    assert_same_verdicts(ws, ws.parquet(SALES), *NOW)


def parameter(expression):
    return {"$PARAMETER": expression}


def test_suite_parameters(ws):
    suite = legacy_suite_of(
        expect("column_values_to_be_between", "id", max_value=parameter("top")),
        expect(
            "column_value_lengths_to_be_between",
            "code",
            max_value=parameter("size + top"),
            min_value=parameter("top - 1"),
            strict_min=True,
        ),
        expect(
            "column_values_to_be_between", "day", min_value=parameter("now() - timedelta(days=top)")
        ),
    ) | {"evaluation_parameters": {"top": 2}}
    run = convert(ws, suite)
    assert run.err == "Not carried over: the suite parameter 'top'; its default is filled in\n"
    assert "- between: [null, 2]" in run.out
    data = ws.parquet(SALES)
    for size, now, shares in (1, "2031-06-10", [0.5, 2 / 3, 0.75]), (2, "2031-06-03", [0.75, 1, 1]):
        flags = ("--param", f"size={size}", "--now", f"{now}T00:00:00Z")
        assert sorted(assert_same_verdicts(ws, data, *flags).values) == pytest.approx(shares)

    run = convert(ws, suite, "--param", "top=3", "--param", "size=1")
    assert run.err == NEVER_STRICT
    assert "- length: [2, 4]" in run.out


def test_expectations_in_our_own_suite_keep_their_options(ws):
    suite = """
    each:
      - rules: [{expect_column_values_to_be_null: {}, where: id > 2, mostly: {above: 0}}]
    columns:
      id:
        - expect_column_values_to_be_between: {min_value: ${low}, max_value: 3, mostly: ${share}}
        - expect_column_values_to_not_match_regex: {regex: '${low}', mostly: 0.1}
          mostly: 1
          by: day
      day:
        - expect_column_values_to_be_between: {max_value: Jun 7 2031}
          nulls: fail
          name: early
    """
    assert not convert(ws, suite).err
    flags = ("--param", "low=2", "--param", "share=0.5")
    run = assert_same_verdicts(ws, ws.parquet(SALES), *flags, fields=(*OUTCOME, "name"))
    assert "error" not in run.statuses
