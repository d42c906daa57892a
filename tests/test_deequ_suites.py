"""tsumugi's VerificationSuite as a suite, in binary and as JSON."""

import json
import random

import pytest
from test_deequ_cases import load_cases, table_of
from tsumugi_wire import ANALYZERS, check, constraint, encode, field, in_other_spelling, suite_of

SIZE = {"size": {}}
MEAN = {"mean": {"column": "n"}}
CASE_MESSAGES = {
    "no_such_column": "Input data does not include column",
    "wrong_type": "Expected type of column",
    "empty_state": "Empty state for analyzer",
}


@pytest.fixture
def data(ws):
    return ws.parquet({"n": [1, 2, 3, 6], "m": [2, 4, 6, 12], "s": ["a", "bb", None, "a"]})


@pytest.mark.parametrize("case", load_cases())
def test_deequs_own_values(ws, case):
    source = ws.parquet(table_of(case))
    expect = case["expect"]
    if "values" in expect:
        run = ws.check(source, encode({"required_analyzers": [case["analyzer"]]}))
        found = {name: run.metrics[name] for name in expect["values"]}
        assert found == pytest.approx(expect["values"], rel=1e-12)
        return
    suite = suite_of(constraint(case["analyzer"], "EQ", float(expect.get("value", 0))))
    report = ws.check(source, encode(suite), format="deequ").report
    if "error" in expect:
        assert (report["status"], report["metrics"]) == ("Error", [])
        assert report["checks"][0]["constraint_message"].startswith(CASE_MESSAGES[expect["error"]])
    else:
        (metric,) = report["metrics"]
        assert float(metric["value"]) == pytest.approx(float(expect["value"]), 1e-12, nan_ok=True)
        assert report["status"] == "Success"


def every_analyzer():
    values = {
        "column": "n",
        "columns": ["n", "m"],
        "where": "n > 1",
        "quantile": 0.5,
        "quantiles": [0.25, 0.75],
        "relative_error": 0.0,
        "options": {"null_behaviour": "EmptyString", "filtered_row_outcome": "TRUE"},
        "instance": "big",
        "predicate": "n > 2",
        "first_column": "n",
        "second_column": "m",
        "numerator": "n",
        "denominator": "m",
        "expressions": "SELECT sum(m) FROM primary",
        "max_detail_bins": 1,
        "compute_frequencies_as_ratio": False,
        "aggregate_function": {"sum_aggregate": {"agg_column": "m"}},
        "kll_parameters": {"sketch_size": 8, "shrinking_factor": 0.5, "number_of_buckets": 1},
        "pattern": "^a",
    }
    for name, layout in ANALYZERS.items():
        fields = {key: values[key] for key in (part.split(":")[0] for part in layout.split())}
        on_text = name.endswith("_length") or name == "pattern_match"
        yield {name: fields | ({"column": "s"} if on_text else {})}


def test_every_field_of_every_analyzer_in_each_encoding(ws, data):
    suite = {"required_analyzers": list(every_analyzer())}
    binary = ws.check(data, encode(suite))
    assert (binary.code, len(binary.results)) == (0, 28)
    expected = {
        "ApproxCountDistinct": 3,
        "ApproxQuantile-0.5": 3,
        "ApproxQuantiles-0.25": 1,
        "ColumnCount": 3,
        "Compliance": 2 / 3,
        "CountDistinct": 4,
        "CustomSQL": 24,
        "Histogram.ratio.6": 12,
        "KLL.count.0": 4,
        "MinLength": 0,
        "MaxLength": 2,
        "Mean": 11 / 3,
        "Minimum": 2,
        "PatternMatch": 1 / 3,
        "RatioOfSums": 0.5,
        "Size": 3,
    }
    assert {name: binary.metrics[name] for name in expected} == pytest.approx(expected)
    saved_on_windows = "\ufeff" + json.dumps(suite, indent=2).replace("\n", "\r\n")
    for text in (suite, in_other_spelling(suite), saved_on_windows):
        assert ws.check(data, text).report == binary.report


@pytest.mark.parametrize(
    ("sign", "statuses"),
    [("GT", "pff"), ("GET", "ppf"), ("EQ", "fpf"), ("LT", "ffp"), ("LET", "fpp")],
)
def test_signs(ws, data, sign, statuses):
    suite = suite_of(*(constraint(MEAN, sign, bound) for bound in (2.5e-7, 3.0, 1e300)))
    for encoded in (encode(suite), in_other_spelling(suite)):
        assert "".join(status[0] for status in ws.check(data, encoded).statuses) == statuses


def test_a_check_gives_its_rules_their_level_and_description(ws, data):
    failing = constraint(SIZE, "LT", -(2**63), hint="too many", name="few rows")
    run = ws.check(data, encode({"checks": [check(failing, level="Warning", description="é")]}))
    assert (run.code, run.report["status"]) == (0, "warn")
    told = [run.result[key] for key in ("name", "check", "severity", "hint")]
    assert told == ["few rows", "é", "warning", "too many"]
    assert ws.check(data, encode(suite_of(failing))).code == 5


def test_fields_at_their_defaults_may_be_left_out(ws, data):
    suite = {"checks": [{"constraints": [{"analyzer": SIZE, "long_expectation": 4}]}]}
    for encoded in (encode(suite), suite):
        run = ws.check(data, encoded)
        assert (run.code, run.result["name"]) == (5, "row count is above 4")


def test_an_expectation_of_the_other_type_is_used_with_a_note(ws, data):
    run = ws.check(data, suite_of(constraint(SIZE, "GT", 9.0), constraint(MEAN, "EQ", 3)))
    assert run.statuses == ["fail", "pass"]
    assert [note.split()[0] for note in run.report["notes"]] == [
        "checks[0].constraints[0].double_expectation",
        "checks[0].constraints[1].long_expectation",
    ]


def test_an_empty_match_is_a_miss(ws, data):
    analyzer = {"pattern_match": {"column": "s", "pattern": "b*"}}
    assert ws.check(data, {"required_analyzers": [analyzer]}).values == [0.25]


def test_what_is_not_done_is_noted(ws, data):
    suite = suite_of(constraint(SIZE, "EQ", 4)) | {"compute_row_level_results": True}
    assert "row-level results" in ws.check(data, encode(suite)).report["notes"][0]
    empty = ws.check(data, {"checks": []}, format="deequ").report
    assert (empty["status"], empty["notes"]) == ("Success", ["the suite has no constraints"])


@pytest.mark.parametrize(
    "suite", ["\ntable: [size]", '"table": [size]', '{"columns": {"checks": [], "n": [mean]}}']
)
def test_a_suite_of_our_own_is_not_mistaken_for_one(ws, suite):
    assert ws.check(ws.parquet({"n": [1], "checks": [1]}), suite).values == [1]


def detection(strategy, **more):
    return {"analyzer": SIZE, "anomaly_detection_strategy": strategy} | more


def judge_sizes(ws, suite, sizes, *flags):
    """Checks a table of each size in turn, a day apart, and gives the last Deequ report."""
    for day, size in sizes:
        source = ws.parquet({"n": list(range(size))})
        history = ["--store", "runs.db", "--at", f"1970-01-{day:02}", *flags]
        report = ws.check(source, encode(suite), *history, format="deequ").report
    return report


def test_anomaly_detections_have_deequs_defaults(ws):
    strategies = [
        {"absolute_change_strategy": {"max_rate_increase": 15.0, "order": 2}},
        {"relative_rate_of_change_strategy": {"max_rate_decrease": 0.5, "max_rate_increase": 2.0}},
        {"simple_thresholds_strategy": {"lower_bound": 1.0, "upper_bound": 50.0}},
        {"batch_normal_strategy": {"upper_deviation_factor": 1.0}},
        {"batch_normal_strategy": {"lower_deviation_factor": 1.0}},
        {"online_normal_strategy": {"upper_deviation_factor": 3.0}},
    ]
    suite = {"anomaly_detections": [detection(strategy) for strategy in strategies]}
    first = judge_sizes(ws, suite, [(1, 10)])
    assert first["checks"][0] == {
        "check": "Anomaly check for Size(None)",
        "check_level": "Warning",
        "check_status": "Warning",
        "constraint": "AnomalyConstraint(Size(None))",
        "constraint_status": "Failure",
        "constraint_message": "Can't execute the assertion: requirement failed:"
        " There have to be previous results in the MetricsRepository!!",
    }
    checks = judge_sizes(ws, suite, [(2, 20), (3, 45)])["checks"]
    failed = "Value: 45.0 does not meet the constraint requirement!"
    assert [row["constraint_message"] for row in checks] == ["", failed, "", failed, "", ""]


def test_a_detections_config_picks_its_history(ws):
    day = 86_400_000
    steady = {"absolute_change_strategy": {"max_rate_decrease": 0.0, "max_rate_increase": 0.0}}
    configs = [
        {},
        {"with_tag_values": {"region": "eu"}},
        {"before_date": day},
        {"after_date": day + 1, "with_tag_values": {"region": "eu"}},
    ]
    suite = {"anomaly_detections": [detection(steady, config=config) for config in configs]}
    judge_sizes(ws, suite, [(2, 5)], "--tag", "region=eu")
    report = judge_sizes(ws, suite, [(3, 9), (4, 5)])
    statuses = [row["check_status"] for row in report["checks"]]
    assert statuses == ["Error", "Success", "Success", "Error"]


def test_a_detection_without_history_is_in_no_check(ws, data):
    suite = {"anomaly_detections": [detection({"simple_thresholds_strategy": {}})]}
    report = ws.check(data, suite, format="deequ").report
    assert (report["status"], report["checks"]) == ("Success", [])
    assert "not judged" in report["notes"][0]


@pytest.mark.parametrize(
    ("suite", "words"),
    [
        ({"checks": [{}, {"constraint": []}]}, ["checks[1]", "no such field: 'constraint'"]),
        ({"checks": [], "cheks": []}, ["no such field: 'cheks'"]),
        ('{"checks": [\n{"description": 7}]}', ["checks[0].description", "near 2:"]),
        ('{"checks": [{"description": "', ["invalid JSON"]),
        ('{"checks": []} x', ["invalid JSON near 1:1"]),
        ('{"checks": ' + "[" * 100_000, ["invalid JSON"]),
        ('{"checks": [\n{"checkLevel": "Fatal"},\n{}]}', ["near 2:2", "Fatal"]),
        ({"checks": [{"checkLevel": 7}]}, ["no value 7 of checks[0].checkLevel"]),
        ({"required_analyzers": [SIZE | MEAN]}, ["required_analyzers[0]", "mean"]),
        ({"required_analyzers": [{}]}, ["required_analyzers[0] names no analyzer"]),
        ({"required_analyzers": [{"mean": {}}]}, ["Mean lacks the name of a column"]),
        ({"required_analyzers": [{"uniqueness": {}}]}, ["needs at least one column"]),
        ({"required_analyzers": [{"approx_quantiles": {"column": "n"}}]}, ["needs 'quantiles'"]),
        (
            {"required_analyzers": [{"mutual_information": {"columns": ["n"]}}]},
            ["needs 2 columns, not 1"],
        ),
        (suite_of({"long_expectation": 1}), ["checks[0].constraints[0] names no analyzer"]),
        (suite_of({"analyzer": SIZE}), ["checks[0].constraints[0] needs long_expectation"]),
        (suite_of(constraint({"histogram": {"column": "s"}}, "EQ", 1.0)), ["several values"]),
        ({"anomaly_detections": [detection({})]}, ["names no anomaly_detection_strategy"]),
        (
            {"anomaly_detections": [detection({"online_normal_strategy": {}})]},
            ["anomaly_detections[0]", "needs lower_deviation_factor"],
        ),
        ({"repository": {}}, ["repository needs"]),
        (field(2, field(9, "new")), ["no field 9 of checks[0]"]),
        (field(3, field(29, "")), ["no field 29 of required_analyzers[0]"]),
        (field(2, field(2, b"\xff")), ["not UTF-8"]),
        (encode(suite_of(constraint(SIZE, "EQ", 4)))[:-1], ["cut short"]),
        (field(2, "") + b"\x7b" * 100_000, ["nested over 400 deep"]),
        (field(2, "") * 1_000_001, ["over 1,000,000 fields"]),
    ],
    ids=lambda value: value[-1] if isinstance(value, list) else "",
)
def test_a_bad_suite_is_refused_with_its_place(ws, data, suite, words):
    run = ws.check(data, suite)
    assert run.code == 2
    assert all(word in run.error for word in ["suite.yaml", *words]), run.error


def test_no_damage_to_a_suite_crashes_the_program(ws, data):
    whole = encode({"required_analyzers": [a for a in every_analyzer() if "custom_sql" not in a]})
    dice = random.Random(7)
    for _ in range(40):
        damaged = bytearray(whole)
        damaged[dice.randrange(len(whole))] = dice.randrange(256)
        run = ws.check(data, bytes(damaged))
        assert run.error if run.code == 2 else run.results


def test_a_data_plan_needs_spark_and_gives_way_to_a_source(ws, data):
    table = field(1, field(2, field(1, field(1, "orders"))))
    suite = ws.write("suite.pb", encode({"data": table, "required_analyzers": [SIZE]}))
    assert "--engine sc://" in ws.run("check", "--suite", suite, "--format", "json").error
    assert ws.run("check", data, "--suite", suite, "--format", "json").values == [4]


def test_no_number_is_below_nan(ws):
    constraint = {"analyzer": {"mean": {"column": "n"}}, "sign": "LT", "doubleExpectation": "NaN"}
    assert ws.check(ws.parquet({"n": [1]}), {"checks": [{"constraints": [constraint]}]}).code == 5
