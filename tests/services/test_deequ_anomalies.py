"""Real Deequ's anomaly strategies are the oracle for ours, on seeded series. They need no Spark."""

import json
import random

import pytest
from py4j.java_gateway import JavaGateway
from py4j.protocol import Py4JJavaError

from tools.servers.installed import deequ_jar, spark35_home

CLASSES = {
    "simple_thresholds": "SimpleThresholdStrategy",
    "absolute_change": "AbsoluteChangeStrategy",
    "relative_rate_of_change": "RelativeRateOfChangeStrategy",
    "batch_normal": "BatchNormalStrategy",
    "online_normal": "OnlineNormalStrategy",
    "holt_winters": "seasonal.HoltWinters",
}


@pytest.fixture(scope="module")
def jvm():
    classpath = f"{deequ_jar('2.0.7')}:{spark35_home()}/jars/*"
    gateway = JavaGateway.launch_gateway(classpath=classpath, die_on_exit=True)
    yield gateway.jvm
    gateway.shutdown()


def deequs(jvm, name, parameters, series, start, end):
    """The indices that Deequ flags, or None if it throws."""
    converters = jvm.scala.collection.JavaConverters
    values = jvm.java.util.ArrayList()
    for value in series:
        values.add(float(value))
    arguments = [
        jvm.scala.Option.apply(value) if key.startswith("max_") or key.endswith("factor") else value
        for key, value in parameters.items()
    ]
    kind = getattr(jvm, f"com.amazon.deequ.anomalydetection.{CLASSES[name]}")
    try:
        found = kind(*arguments).detect(
            converters.asScalaBuffer(values).toVector(), jvm.scala.Tuple2(start, end)
        )
    except Py4JJavaError as error:
        if "IllegalArgumentException" not in str(error.java_exception):
            raise
        return None
    return [pair._1() for pair in converters.seqAsJavaList(found)]


def ours(ws, name, parameters, series, start, end):
    ws.write("values.txt", "".join(f"{value!r}\n" for value in series))
    strategy = json.dumps({f"{name}_strategy": parameters})
    flags = ("--strategy", strategy, "--from", start, "--to", end, "--format", "json")
    run = ws.run("history", "backtest", "--values", "values.txt", *flags)
    return None if run.code == 2 else [anomaly["index"] for anomaly in run.report["anomalies"]]


def any_parameters(name, pick):
    """In the order of the class's constructor."""
    if name == "simple_thresholds":
        return {"lower_bound": pick([-2.0, 0.0, 2.0]), "upper_bound": pick([1.0, 3.0])}
    if name.endswith("change"):
        return {
            "max_rate_decrease": pick([None, -2.0, 0.0, 0.5]),
            "max_rate_increase": pick([None, 1.0, 2.0]),
            "order": pick([0, 1, 1, 2, 3]),
        }
    sides = {f"{side}_deviation_factor": pick([None, 1.0, 1.5, 3.0]) for side in ("lower", "upper")}
    if name == "batch_normal":
        return sides | {"include_interval": pick([True, False])}
    return sides | {
        "ignore_start_percentage": pick([0.0, 0.1, 0.5]),
        "ignore_anomalies": pick([True, False]),
    }


@pytest.mark.parametrize("name", list(CLASSES)[:5])
def test_the_same_values_are_flagged(ws, jvm, name):
    chance = random.Random(name)
    flagged = 0
    for _ in range(60):
        # Few distinct values, so that many land on a bound, divide by 0 or have no deviation.
        pool = chance.choice([[0, 1, 2, 4], [1] * 9 + [5], [-3, -0.1, 0.2, 0.3, 7.5, 40]])
        series = chance.choices(pool, k=chance.randint(6, 25))
        start = chance.randint(0, len(series) - 1)
        end = chance.choice([start + 1, start + 4, len(series), 2**31 - 1])
        case = (name, any_parameters(name, chance.choice), series, start, max(end, 4))
        expected = deequs(jvm, *case)
        assert ours(ws, *case) == expected, case
        flagged += len(expected or [])
    assert flagged > 20


def test_holt_winters_differs_only_by_its_optimiser(ws, jvm):
    chance = random.Random(1)
    judged = differing = 0
    for _ in range(40):
        period, trend = chance.choice([4, 7, 12]), chance.choice([0, 0.5, -2])
        season = [chance.uniform(0, 100) for _ in range(period)]
        start = chance.randint(2 * period, 6 * period)
        series = [season[i % period] + trend * i + chance.gauss(0, 3) for i in range(start + 10)]
        case = ("holt_winters", {"series_periodicity": period}, series, start, len(series))
        judged += 10
        differing += len(set(ours(ws, *case)) ^ set(deequs(jvm, *case)))
    print(f"{differing} of {judged} verdicts differ")
    assert differing <= judged // 50
