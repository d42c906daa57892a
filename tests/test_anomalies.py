"""`anomaly` conditions, over runs that a store keeps."""

import random
import re
import statistics
from datetime import date, timedelta
from xml.etree import ElementTree

import pytest
from harness import ROOT

MONDAY = date(2031, 6, 2)
STEADY = [100, 104, 98, 101, 97, 103]
STEP = {"absolute_change": {"max_rate_decrease": -5, "max_rate_increase": 5}}


def on_day(ws, day, suite, text, *flags, **options):
    """Checks CSV text as the run of a day, counted from a Monday."""
    ws.write("day.csv", text)
    at = f"{MONDAY + timedelta(day)} 02:00"
    return ws.check("day.csv", suite, "--store", "runs.db", "--at", at, *flags, **options)


def rows(count):
    return "n\n" + "1\n" * count


def carriers(**counts):
    return "carrier,n\n" + "".join(f"{name},1\n" * count for name, count in counts.items())


def size(anomaly, **options):
    return {"table": [{"size": {"anomaly": anomaly}, **options}]}


def history(ws, suite, counts, *flags):
    return [on_day(ws, day, suite, rows(n), *flags) for day, n in enumerate(counts)]


def documented_suite(name):
    blocks = re.findall(r"```yaml\n(.*?)```", (ROOT / "docs/anomalies.md").read_text(), re.S)
    (block,) = [block for block in blocks if block.startswith(f"name: {name}\n")]
    return block


@pytest.mark.parametrize("name", ["orders", "growing orders"])
def test_the_documented_alerts_know_about_weekends(ws, name):
    suite = documented_suite(name)
    noise = random.Random(1)
    statuses = {}
    for day in range(36):
        usual = 1000 if day % 7 < 5 else 200
        if day != 24:  # The job did not run.
            run = on_day(ws, day, suite, rows(usual + noise.randint(-25, 25)))
            assert run.code == 0, run.result["message"]
            statuses[day] = run.result["status"]
    assert statuses[0] == "skipped"
    assert {statuses[day] for day in range(26, 36)} == {"pass"}

    busy_saturday = on_day(ws, 40, suite, rows(1000))
    assert busy_saturday.code == 5
    assert "higher than expected" in busy_saturday.result["message"]
    quiet_tuesday = on_day(ws, 36, suite, rows(200))
    assert quiet_tuesday.code == 5
    assert "the row count is 200, lower than expected" in quiet_tuesday.result["message"]
    assert 850 < quiet_tuesday.result["expected"]["low"] < 1000
    assert on_day(ws, 36, suite, rows(1003)).result["status"] == "pass"


def about(deviation):
    return (statistics.mean(STEADY) - 3 * deviation, statistics.mean(STEADY) + 3 * deviation)


@pytest.mark.parametrize(
    ("anomaly", "waits", "expected"),
    [
        ({"simple_thresholds": {"lower_bound": 90, "upper_bound": 110}}, 0, (90, 110)),
        ({"absolute_change": {"max_rate_decrease": -7, "max_rate_increase": 9}}, 1, (96, 112)),
        ({"absolute_change": {"max_rate_increase": 20, "order": 2}}, 2, (None, 129)),
        ({"relative_rate_of_change": {"max_rate_increase": 2, "order": 2}}, 2, (None, 194)),
        ("batch_normal", 5, about(statistics.stdev(STEADY))),
        ({"online_normal": {}, "min_history": 3}, 3, about(statistics.pstdev(STEADY))),
    ],
)
def test_each_strategy_waits_for_history_and_gives_its_range(ws, anomaly, waits, expected):
    runs = history(ws, size(anomaly), [*STEADY, 500])
    assert [run.result["status"] for run in runs] == (
        ["skipped"] * waits + ["pass"] * (len(STEADY) - waits) + ["fail"]
    )
    assert [run.report["status"] for run in runs] == ["pass"] * len(STEADY) + ["fail"]
    assert ["expected" in run.result for run in runs] == [i >= waits for i in range(len(runs))]
    assert runs[-1].result["expected"] == pytest.approx(
        dict(zip(("low", "high"), expected, strict=True))
    )


def test_a_skipped_rule_says_why(ws):
    suite = size("online_normal")
    run = ws.check(ws.write("day.csv", rows(3)), suite)
    assert (run.code, run.result["status"], run.result["value"]) == (0, "skipped", 3)
    assert "no history without --store" in run.result["message"]
    assert history(ws, suite, [3, 3, 3])[-1].result["message"] == (
        "the row count is 3; judging it takes 5 earlier runs, and the history has 2"
    )


def test_only_earlier_runs_that_are_not_excluded_count(ws):
    history(ws, size(STEP), [100, 900, 500])
    assert on_day(ws, 1, size(STEP), rows(0)).result["expected"] == {"low": 95, "high": 105}
    assert ws.run("history", "exclude", 2, "--store", "runs.db").code == 0
    assert on_day(ws, 2, size(STEP), rows(101)).result["expected"] == {"low": 95, "high": 105}


@pytest.mark.parametrize(
    ("baseline", "centre"),
    [
        ({}, 40),
        ({"tags": {"env": "prod"}}, 30),
        ({"tags": {"env": "${env}"}, "until": "2031-06-03"}, 10),
        ({"until": "2031-06-03"}, 20),
        ({"until": "2031-06-03 01:00"}, 10),
        ({"same": "day_of_week"}, 20),
        ({"same": "hour_of_day", "window": "5d"}, 40),
        ({"since": "2031-06-06"}, None),
        ({"window": "4d"}, None),
        ({"same": "day_of_month"}, None),
    ],
)
def test_filters_choose_the_baseline(ws, baseline, centre):
    for day, env in enumerate(["prod", "test", "prod", "test"]):
        on_day(ws, day, {"table": ["size"]}, rows(10 * day + 10), "--tag", f"env={env}")
    result = on_day(ws, 8, size(STEP | baseline), rows(1), "--param", "env=prod").result
    assert result.get("expected") == (centre and {"low": centre - 5, "high": centre + 5})


@pytest.mark.parametrize("examples", [5, 0])
def test_each_group_has_its_own_history(ws, examples):
    suite, flags = size(STEP, by="carrier"), ("--examples", examples)
    assert on_day(ws, 0, suite, carriers(DL=50, UA=10), *flags).result["status"] == "skipped"
    run = on_day(ws, 1, suite, carriers(AA=1, DL=52, UA=50), *flags)
    assert run.code == 5
    assert [(group["status"], group.get("expected")) for group in run.result["groups"]] == [
        ("skipped", None),
        ("pass", {"low": 45, "high": 55}),
        ("fail", {"low": 5, "high": 15}),
    ]
    assert ("UA" in run.out) == (examples > 0)


@pytest.mark.parametrize(
    ("key", "wider"), [("1", "1.5"), ("20000000", "0.5"), ("2031-01-31", "2031-01-31 08:00")]
)
def test_a_group_keeps_its_history_when_its_keys_type_widens(ws, key, wider):
    suite = size(STEP, by="carrier")
    on_day(ws, 0, suite, carriers(**{key: 50}))
    groups = on_day(ws, 1, suite, carriers(**{key: 52, wider: 1})).result["groups"]
    assert {group["value"]: group["status"] for group in groups} == {52: "pass", 1: "skipped"}


def test_a_group_that_vanishes_has_a_row_count_of_zero(ws):
    suite = size(STEP, by="carrier")
    on_day(ws, 0, suite, carriers(AA=2, DL=50, UA=40))
    assert "UA" not in on_day(ws, 1, suite, carriers(DL=50), "--examples", 0).out
    gone = on_day(ws, 1, suite, carriers(DL=50)).result
    assert [(g["group"]["carrier"], g["status"], g["value"]) for g in gone["groups"]] == [
        ("DL", "pass", 50),
        ("UA", "fail", 0),
    ]
    assert on_day(ws, 2, suite, carriers(DL=50)).code == 0
    assert on_day(ws, 3, suite, carriers()).code == 5


def test_a_group_that_stays_away_goes_on_failing(ws):
    suite = size({"online_normal": {}}, by="carrier")
    for day in range(6):
        on_day(ws, day, suite, carriers(DL=50, UA=40 + day % 2))
    assert [on_day(ws, day, suite, carriers(DL=50)).code for day in (6, 7, 8)] == [5, 5, 5]


@pytest.mark.parametrize(
    "rule",
    [
        {"mean": {}},
        {"sum": {}, "where": "n > 0"},
        {"approx_quantile": {"quantile": 0.9}},
        {"pattern_match": {"pattern": "^1$"}},
        {"data_type": {"type": "Integral"}},
        {"histogram": {}},
    ],
    ids=lambda rule: next(iter(rule)),
)
def test_any_metric_is_compared_with_its_own_past(ws, rule):
    key = next(iter(rule))
    exact = {"absolute_change": {"max_rate_decrease": 0, "max_rate_increase": 0}}
    other = {"pattern_match": {"pattern": "."}}
    suite = {"columns": {"n": [other, rule | {key: rule[key] | {"anomaly": exact}}]}}
    if key in ("pattern_match", "data_type"):
        suite["read"] = {"types": {"n": "string"}}
    before = on_day(ws, 0, suite, "n\n1\n-2\n3\n").values[1]
    after = on_day(ws, 1, suite, "n\n1\n7.5\n9\n1\n20\n").results[1]
    assert (after["status"], after["expected"]) == ("fail", {"low": before, "high": before})


def test_freshness_is_judged_in_seconds(ws):
    suite = {"columns": {"t": [{"freshness": {"anomaly": STEP}}]}}
    on_day(ws, 0, suite, "t\n2031-06-02 00:00:00\n", "--now", "2031-06-02 01:00")
    late = on_day(ws, 1, suite, "t\n2031-06-02 00:00:00\n", "--now", "2031-06-03 01:00").result
    assert (late["status"], late["expected"]) == ("fail", {"low": 3595, "high": 3605})


def test_fixed_bounds_hold_while_history_is_short(ws):
    suite = {"table": [{"size": {"min": 5, "anomaly": "online_normal"}}]}
    result = on_day(ws, 0, suite, rows(2)).result
    assert result["name"] == "row count is at least 5 and in line with its history"
    assert result["message"] == "the row count is 2, but must be at least 5"
    assert result["status"] == "fail"


def test_a_metric_that_is_no_single_number_is_not_passed(ws):
    rules = [{key: {"anomaly": STEP}} for key in ("mean", "maximum")]
    rules[0]["where"] = "n > 5"
    several = {"approx_quantiles": {"quantiles": [0.1, 0.9], "anomaly": STEP}}
    suite = {"columns": {"n": [rules[0], several], "day": [rules[1]]}}
    run = on_day(ws, 0, suite, "n,day\n1,2031-06-02\n")
    assert run.statuses == ["fail", "error", "error"]
    assert "needs a number" in run.results[2]["message"]


def test_deequs_names_keep_deequs_behaviour(ws):
    factors = {"lower_deviation_factor": 3, "upper_deviation_factor": 3}
    suite = size({"online_normal_strategy": factors})
    suite["table"] += size({"online_normal": factors})["table"]
    runs = history(ws, suite, [*STEADY, 5000])
    assert runs[0].statuses == ["fail", "skipped"]
    assert "no earlier run" in runs[0].results[0]["message"]
    assert runs[-1].statuses == ["pass", "fail"]


def test_every_format_shows_what_was_expected(ws):
    low = {"absolute_change": {"max_rate_increase": -50}}
    suite = {"table": [{"size": {"anomaly": each}} for each in (STEP, low, "batch_normal")]}
    on_day(ws, 0, suite, rows(100))
    table, markdown, junit = (
        on_day(ws, 1, suite, rows(102), format=name).out for name in ("table", "markdown", "junit")
    )
    for text in (table, markdown, junit):
        assert "expected 95 to 105" in text
        assert "higher than expected (at most 50, going by 1 earlier run)" in text
        assert "judging it takes 5 earlier runs" in text
    for text in (table, markdown):
        assert "SKIP" in text
        assert "1 passed, 1 failed, 1 skipped" in text
    tests = ElementTree.fromstring(junit).find("testsuite")
    assert tests.get("skipped") == "1"
    assert [case[0].tag for case in tests.iter("testcase")] == ["system-out", "failure", "skipped"]


@pytest.mark.parametrize(
    ("anomaly", "message"),
    [
        ("true", "needs a strategy"),
        ("{tags: {a: b}}", "needs a strategy"),
        ("online_normall", "did you mean 'online_normal'"),
        ("{online_normal: {upper_deviation: 3}}", "unknown key 'upper_deviation'"),
        ("{online_normal: 3}", "must be a map"),
        ("{online_normal: {upper_deviation_factor: -1}}", "cannot be negative"),
        ("{online_normal: {window: 7d}}", "belongs beside online_normal"),
        ("{online_normal: {}, batch_normal: {}}", "two strategies"),
        ("online_normal_strategy", "needs lower_deviation_factor"),
        ("{batch_normal: {include_interval: true}}", "earlier ones only"),
        ("absolute_change", "needs max_rate_decrease, max_rate_increase or both"),
        ("{absolute_change: {max_rate_decrease: 5, max_rate_increase: 1}}", "is above"),
        ("{relative_rate_of_change: {max_rate_increase: 2, order: 0}}", "order must be from 1"),
        ("{holt_winters: {series_periodicity: 2.5}}", "whole number"),
        ("{holt_winters: {every: 0s}}", "must be a duration"),
        ("{holt_winters_strategy: {}, window: 7d}", "drop '_strategy'"),
        ("{holt_winters: {}, since: soon}", "must be a date"),
        ("{holt_winters: {}, since: 2031-02-02, until: 2031-02-01}", "later than"),
        ("{holt_winters: {}, same: weekday}", "weekday_or_weekend"),
    ],
)
def test_a_bad_condition_is_refused_with_its_line(ws, anomaly, message):
    run = ws.check(ws.write("day.csv", rows(1)), f"table:\n  - size: {{anomaly: {anomaly}}}\n")
    assert run.code == 2
    assert "line 2: " in run.error
    assert message in run.error
