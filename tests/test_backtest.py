"""`history backtest`."""

import json
import random

import pytest

STEP = {"absolute_change": {"max_rate_decrease": -5, "max_rate_increase": 5}}


def backtest(ws, values, strategy, *flags, format="json"):
    ws.write("values.txt", "".join(f"{v!r}\n" for v in values) if type(values) is list else values)
    given = ("--values", "values.txt", "--strategy", json.dumps(strategy), "--format", format)
    return ws.run("history", "backtest", *given, *flags)


def indices(run):
    return [anomaly["index"] for anomaly in run.report["anomalies"]]


def test_deequs_cases(ws, cases):
    lines = (cases / "cases/deequ-anomalies.jsonl").read_text().splitlines()
    assert lines
    for case in map(json.loads, lines):
        start, end = case["interval"]
        run = backtest(ws, case["series"], case["strategy"], "--from", start, "--to", end)
        assert run.code == 0, (case["id"], run.err)
        found = [(anomaly["index"], anomaly["value"]) for anomaly in run.report["anomalies"]]
        assert found == [(i, case["series"][i]) for i in case["expect_indices"]], case["id"]


def test_the_table_and_the_json_tell_the_same(ws):
    values = [100, 102, 20, 21]
    assert backtest(ws, values, STEP).report == {
        "version": 1,
        "anomalies": [{"index": 2, "value": 20, "expected": {"low": 97, "high": 107}}],
        "judged": 3,
        "skipped": 1,
    }
    assert backtest(ws, values, STEP, format="table").out == (
        "values.txt  4 values\n\n"
        "  index  value  expected\n"
        "      2     20  97 to 107\n\n"
        "1 anomaly among 3 values judged; 1 had too little history\n"
    )


@pytest.mark.parametrize(
    "text", ["\ufeff1\r\n2\r\n90\r\n", "1\r2\r90", " +1 \n\n2.0\n\t9e1\n\n\n", "1\n2\nNaN\n"]
)
def test_a_file_as_people_save_it(ws, text):
    assert indices(backtest(ws, text, STEP)) == [2]


@pytest.mark.parametrize(
    ("values", "strategy", "flags", "message"),
    [
        ("1\n\n1,5\n", STEP, (), "values.txt, line 3: '1,5' is not a number"),
        ("1\n2\n".encode("utf-16"), STEP, (), "save it as UTF-8"),
        ([1] * 20_001, STEP, (), "20,000 values at most"),
        ([1], STEP, ("--from", 3, "--to", 2), "after its end"),
        ([1], STEP, ("--from", -1), "--from"),
        ([1], STEP, ("--store", "runs.db"), "either --values or"),
        ([1], STEP | {"window": "7d"}, (), "no times or tags"),
        ([1], {"online_normal_stratgy": {}}, (), "unknown key"),
        ([1, 2], {"batch_normal_strategy": {"upper_deviation_factor": 3}}, (), "include_interval"),
        ([1] * 20, {"holt_winters_strategy": {}}, ("--from", 13), "two full cycles"),
    ],
    ids=lambda value: value if type(value) is str and "\n" not in value else "",
)
def test_bad_input_names_its_cause(ws, values, strategy, flags, message):
    run = backtest(ws, values, strategy, *flags)
    assert run.code == 2
    assert message in run.error


def test_a_stored_metric_fares_as_it_did_in_its_runs(ws):
    anomaly = {"online_normal": {"upper_deviation_factor": 1}, "same": "weekday_or_weekend"}
    anomaly["min_history"] = 2
    rules = [{"mean": {"anomaly": anomaly}}, {"mean": {}, "by": "g"}]
    noise = random.Random(4)
    failed = []
    for day in range(20):
        at = f"2031-06-{day + 1:02}T00:00:00Z"
        ws.write("day.csv", f"g,n\na,{noise.randint(0, 99)}\nb,{10 * (day == 19)}\n")
        run = ws.check("day.csv", {"columns": {"n": rules}}, "--store", "runs.db", "--at", at)
        if run.code == 5:
            result = run.results[0]
            failed.append({"index": day, "at": at} | {k: result[k] for k in ("value", "expected")})
    assert failed

    def stored(strategy, *selector):
        given = ("--store", "runs.db", "--strategy", json.dumps(strategy), "--format", "json")
        return ws.run("history", "backtest", *selector, *given)

    assert stored(anomaly, "mean", "n").report["anomalies"] == failed
    assert indices(stored(STEP, "mean", "n", "--group", "g=b")) == [19]
    assert stored(STEP, "sum", "n").code == 2
