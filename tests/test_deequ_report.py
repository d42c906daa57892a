"""`--format deequ`. The expected words are those of Deequ 2.0.7."""

import json

import pytest
from tsumugi_wire import check, constraint, encode, suite_of

SIZE = {"size": {}}
NO_OPTIONS = "Some(AnalyzerOptions(Ignore,NULL))"


@pytest.fixture
def data(ws):
    columns = {"n": [1, 2, 3, 6], "s": ["a", "bb", None, "a"], "list": [[1], [], [], []]}
    return ws.parquet(columns)


def column(rows, key):
    return [row[key] for row in rows]


def test_the_whole_report(ws, data):
    complete = constraint({"completeness": {"column": "s"}}, "EQ", 1.0, hint="Ask sales.")
    suite = {
        "checks": [check(constraint(SIZE, "EQ", 4), complete, level="Warning", description="c")],
        "required_analyzers": [SIZE, {"sum": {"column": "n", "where": "n > 1"}}],
    }
    run = ws.check(data, encode(suite), "--output", "deequ=out.json", format="deequ")
    assert json.loads((ws.folder / "out.json").read_text()) == run.report
    assert (run.code, run.report["status"]) == (0, "Warning")
    failed = f"CompletenessConstraint(Completeness(s,None,{NO_OPTIONS}))"
    message = "Value: 0.75 does not meet the constraint requirement! Ask sales."
    shared = {"check": "c", "check_level": "Warning", "check_status": "Warning"}
    assert run.report["checks"] == [
        shared | {"constraint": name, "constraint_status": status, "constraint_message": text}
        for name, status, text in [
            ("SizeConstraint(Size(None))", "Success", ""),
            (failed, "Failure", message),
        ]
    ]
    assert run.report["metrics"] == [
        {"entity": "Dataset", "instance": "*", "name": "Size", "value": 4},
        {"entity": "Column", "instance": "s", "name": "Completeness", "value": 0.75},
        {"entity": "Column", "instance": "n", "name": "Sum (where: n > 1)", "value": 11},
    ]
    assert run.report["checkResults"][1] == {
        "level": "Warning",
        "checkDescription": "c",
        "constraintMessage": message,
        "metricName": "Completeness",
        "metricInstance": "s",
        "metricEntity": "Column",
        "metricValue": 0.75,
        "status": "Failure",
        "constraint": failed,
    }


def test_checks_of_one_description_keep_their_own_status(ws, data):
    good, bad = constraint(SIZE, "EQ", 4), constraint(SIZE, "EQ", 5)
    suite = {"checks": [check(good), check(bad, level="Warning"), check(good, bad)]}
    run = ws.check(data, suite, format="deequ")
    assert column(run.report["checks"], "check_status") == ["Success", "Warning", "Error", "Error"]
    assert (run.code, run.report["status"]) == (5, "Error")


def test_display_strings(ws, data):
    pattern = {"pattern_match": {"column": "s", "pattern": r"\d"}}
    shown = [
        ({"column_count": {}}, "ColumnCountConstraint(ColumnCount())"),
        ({"mean": {"column": "n", "where": "n > 1"}}, "MeanConstraint(Mean(n,Some(n > 1)))"),
        (
            {"approx_quantile": {"column": "n", "quantile": 0.0001}},
            "ApproxQuantileConstraint(ApproxQuantile(n,1.0E-4,0.01,None))",
        ),
        (
            {"correlation": {"first_column": "n", "second_column": "N"}},
            "CorrelationConstraint(Correlation(n,N,None))",
        ),
        (
            {"unique_value_ratio": {"columns": ["n", "s"]}},
            f"UniqueValueRatioConstraint(UniqueValueRatio(List(n, s),None,{NO_OPTIONS})",
        ),
        (
            {"min_length": {"column": "s", "options": {"null_behaviour": "Fail"}}},
            "MinLengthConstraint(MinLength(s,None,Some(AnalyzerOptions(Fail,NULL))))",
        ),
        (
            {"compliance": {"instance": "i", "predicate": "n > 0", "columns": ["n"]}},
            f"ComplianceConstraint(Compliance(i,n > 0,None,List(n),{NO_OPTIONS}))",
        ),
        (pattern, r"PatternMatchConstraint(s, \d)"),
    ]
    constraints = [constraint(analyzer, "GT", 0.0) for analyzer, _ in shown]
    suite = suite_of(*constraints, constraint(pattern, "GT", 0.0, name="has a digit"))
    checks = ws.check(data, suite, format="deequ").report["checks"]
    assert column(checks, "constraint") == [text for _, text in shown] + ["has a digit"]


def test_messages(ws, data):
    told = [
        (SIZE, "Value: 4 does not meet the constraint requirement!"),
        ({"maximum": {"column": "n"}}, "Value: 6.0 does not meet the constraint requirement!"),
        (
            {"sum": {"column": "n", "where": "n < 0"}},
            "Empty state for analyzer Sum(n,Some(n < 0)), all input values were NULL.",
        ),
        ({"mean": {"column": "gone"}}, "Input data does not include column gone!"),
        (
            {"max_length": {"column": "n"}},
            "Expected type of column n to be StringType, but found LongType instead!",
        ),
        (
            {"completeness": {"column": "list"}},
            "Unsupported nested column type of column list: ArrayType(LongType,true)!",
        ),
        (
            {"approx_quantile": {"column": "n", "quantile": 1.1}},
            "Quantile parameter must be in the closed interval [0, 1]."
            " Currently, the value is: 1.1!",
        ),
        (
            {"custom_sql": {"expressions": "SELECT n FROM primary"}},
            "Custom SQL did not return exactly 1 row",
        ),
    ]
    suite = suite_of(*(constraint(analyzer, "LT", 0.0) for analyzer, _ in told))
    run = ws.check(data, suite, format="deequ")
    assert column(run.report["checks"], "constraint_message") == [text for _, text in told]
    assert column(run.report["checkResults"], "metricValue") == [4, 6] + [-999] * 6
    assert column(run.report["metrics"], "name") == ["Size", "Maximum"]
    assert run.code == 1


def test_metrics_have_deequs_names_and_a_failed_one_is_noted(ws, data):
    buckets = {"sketch_size": 8, "shrinking_factor": 0.5, "number_of_buckets": 2}
    analyzers = [
        {"exact_quantile": {"column": "n", "quantile": 0.5}},
        {"kll_sketch": {"column": "n", "kll_parameters": buckets}},
        {"mean": {"column": "gone"}},
    ]
    report = ws.check(data, {"required_analyzers": analyzers}, format="deequ").report
    bucket = ["KLL.low", "KLL.high", "KLL.count"]
    assert column(report["metrics"], "name") == ["ExactQuantile", "KLL.buckets", *bucket, *bucket]
    assert (report["status"], report["checks"]) == ("Success", [])
    assert report["notes"] == ["mean of gone: Input data does not include column gone!"]


def test_a_yaml_suite_makes_a_check_of_each_severity(ws, data):
    suite = """
      name: shop
      table:
        - satisfies: n < 6
          name: small
        - schema: {columns: {n: bigint}}
      columns:
        n: [unique, {mean: {}, by: s}]
        s: [{not_null: true, severity: warning}, {histogram: {max: 9}}]
    """
    report = ws.check(data, suite, format="deequ").report
    assert set(column(report["checks"], "check")) == {"shop"}
    assert column(report["checks"], "check_status") == ["Error"] * 3 + ["Warning", "Error"]
    first, _, *rest = column(report["checks"], "constraint")
    assert [first, *rest] == [
        "ComplianceConstraint(Compliance(small,n < 6,None,List(),None))",
        "UniquenessConstraint(Uniqueness(List(n),None,None))",
        "CompletenessConstraint(Completeness(s,None,None))",
        "HistogramBinConstraint(Histogram(s,None,1000,None,true,Count))",
    ]
    values = {metric["name"]: metric["value"] for metric in report["metrics"]}
    assert (values['Mean (group: {"s": "a"})'], values["Histogram.abs.bb"]) == (3.5, 1)
    assert "bb" not in ws.check(data, suite, "--examples", 0, format="deequ").out


def test_a_cell_that_does_not_parse_is_not_called_an_empty_state(ws):
    suite = suite_of(constraint({"sum": {"column": "n"}}, "GT", 0.0))
    source = ws.write("data.csv", "n\n1\nx\n")
    (row,) = ws.check(source, suite, "--types", "n=int", format="deequ").report["checks"]
    assert "line 3" in row["constraint_message"]
