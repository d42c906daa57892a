"""Real Deequ is the oracle, on flights: for metrics, repositories and check results."""

import json
import math
import operator
import re
import uuid
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property
from types import SimpleNamespace

import numpy as np
import oracle
import pyarrow.csv
import pyarrow.parquet as pq
import pytest
import test_row_results
from harness import Workspace

from tools.servers.installed import deequ_jar

JUNE_10 = 1_938_816_000_000  # 2031-06-10T00:00:00Z
TAGS = {"note": 'it\'s \\ ${x} "é"', "zone": "eu"}
TAG_FLAGS = [f"--tag={key}={value}" for key, value in TAGS.items()]
# With no change allowed, `expected` is the baseline itself.
SAME = {"absolute_change": {"max_rate_decrease": 0, "max_rate_increase": 0}}


def suite_of(pairs):
    return {"table": [rule for rule, _ in pairs]}


def same(values):
    return pytest.approx(values, rel=1e-9, nan_ok=True)


class Flights:
    """The table, and Deequ's answers to all of its analyzers."""

    def __init__(self, deequ, source, path):
        nulls = pyarrow.csv.ConvertOptions(null_values=["NA"], strings_can_be_null=True)
        self.table = pyarrow.csv.read_csv(source, convert_options=nulls).drop_columns("time_hour")
        pq.write_table(self.table, path)
        self.deequ, self.path = deequ, path
        self.frame = deequ.session.read().parquet(str(path))
        self.frame.createOrReplaceTempView("primary")
        self.storable, self.unstorable = oracle.storable(deequ), oracle.unstorable(deequ)

    @cached_property
    def stored(self):
        return oracle.analyse(self.deequ, self.frame, [made for _, made in self.storable])

    @cached_property
    def unstored(self):
        return oracle.analyse(self.deequ, self.frame, [made for _, made in self.unstorable])


@pytest.fixture(scope="module")
def flights(cases, deequ, tmp_path_factory):
    path = tmp_path_factory.mktemp("flights") / "flights.parquet"
    return Flights(deequ, cases / "data/flights.csv.gz", path)


@pytest.fixture(params=["file", "table"])
def repository(request, deequ, tmp_path):
    """One repository, as our flags name it and as Deequ opens it."""
    kinds = deequ.api.repository
    if request.param == "file":
        path = str(tmp_path / "metrics.json")
        return SimpleNamespace(
            flags=["--repository", path],
            open=lambda: kinds.fs.FileSystemMetricsRepository(deequ.session, path),
        )
    name = f"metrics_{uuid.uuid4().hex[:8]}"

    def open_table():
        if deequ.session.catalog().tableExists(name):
            deequ.session.catalog().refreshTable(name)
        return kinds.sparktable.SparkTableMetricsRepository(deequ.session, name)

    return SimpleNamespace(
        flags=["--repository", f"table:{name}", "--engine", deequ.url], open=open_table
    )


def in_order(row):
    """Without the list of numeric types, in which Deequ prints an object's address."""
    return sorted(
        (key, re.sub(r"one of \(.*?\)", "one of (…)", value) if isinstance(value, str) else value)
        for key, value in row.items()
    )


def key_of(deequ, date, tags):
    return deequ.api.repository.ResultKey(date, deequ.scala(tags))


def test_every_analyzer_agrees(ws, deequ, flights):
    run = ws.check(flights.path, suite_of(flights.storable + flights.unstorable))
    ours = oracle.metrics_in(run.report)
    theirs = oracle.metrics_of(deequ, flights.stored) | oracle.metrics_of(deequ, flights.unstored)
    assert ours.keys() == theirs.keys()
    sketched = {key for key in ours if key[2].startswith("ApproxQuantile")}
    for key in sketched:
        values = flights.table[key[1]].drop_null().to_numpy()
        quantile = float(key[2].split("-")[1])
        for value in (ours.pop(key), theirs.pop(key)):
            assert np.mean(values < value) - 0.01 <= quantile <= np.mean(values <= value) + 0.01
    assert len(sketched) == 3
    assert ours == same(theirs)


def test_the_documented_differences_are_real(ws, deequ, flights):
    where = deequ.some(oracle.JFK)
    analyzers = [
        deequ.analyzer("DataType", "origin", where),
        deequ.analyzer("MutualInformation", ["origin", "tailnum"]),
        deequ.analyzer("PatternMatch", "origin", deequ.regex("x*")),
    ]
    context = deequ.analyse(flights.frame, analyzers)
    theirs = {key[2]: value for key, value in oracle.metrics_of(deequ, context).items()}
    rules = [
        oracle.on("origin", "data_type") | {"where": oracle.JFK},
        {"mutual_information": ["origin", "tailnum"]},
        oracle.on("origin", "pattern_match", pattern="x*"),
    ]
    ours = ws.check(flights.path, {"table": rules}).metrics
    elsewhere = flights.table.num_rows - ours["Histogram.abs.String"]
    assert (ours["Histogram.abs.Unknown"], theirs["Histogram.abs.Unknown"]) == (0, elsewhere)
    assert (ours["PatternMatch"], theirs["PatternMatch"]) == (1, 0)
    assert ours["MutualInformation"] != same(theirs["MutualInformation"])
    assert ours["MutualInformation"] == pytest.approx(theirs["MutualInformation"], rel=0.02)


def test_deequ_reads_what_we_wrote_and_adds_to_it(ws, deequ, flights, repository):
    flags = [*repository.flags, "--at", "2031-06-10", *TAG_FLAGS]
    # What Deequ could not load must not spoil the rest.
    suite = suite_of(flights.storable + flights.unstorable[:4])
    run = ws.check(flights.path, suite, *flags)
    assert (run.code, len(run.report["notes"])) == (0, 2)
    key = key_of(deequ, JUNE_10, TAGS)
    loaded = repository.open().loadByKey(key).get()
    unknown = [str(a) for _, a in flights.storable if loaded.metric(a).isEmpty()]
    assert unknown == []
    found = oracle.metrics_of(deequ, loaded)
    ours = oracle.metrics_in(run.report)
    assert found.keys() == oracle.metrics_of(deequ, flights.stored).keys()
    assert found == same({name: ours[name] for name in found})

    mean = deequ.scala([deequ.analyzer("Mean", "arr_delay", deequ.some(oracle.JFK))])
    chosen = repository.open().load().forAnalyzers(mean).withTagValues(deequ.scala(TAGS)).get()
    assert chosen.size() == 1

    # Deequ leaves Hadoop's checksums beside a file, which our next save makes stale.
    repository.open().save(key_of(deequ, JUNE_10 + 1, {}), flights.stored)
    later = ws.check(flights.path, {"table": ["size"]}, *repository.flags, "--at", "2031-06-11")
    assert later.code == 0
    for date, tags in [(JUNE_10, TAGS), (JUNE_10 + 1, {}), (JUNE_10 + 86_400_000, {})]:
        assert repository.open().loadByKey(key_of(deequ, date, tags)).isDefined()


def test_the_oldest_deequ_loads_all_that_we_write(ws, deequ, flights):
    ws.check(flights.path, suite_of(flights.storable + flights.unstorable), "--repository=m.json")
    text = (ws.folder / "m.json").read_text()
    assert "NaN" in text
    # That release loads a NaN, but cannot save one.
    (run,) = oracle.rewritten_by(deequ, deequ_jar(oracle.OLDEST), text, nan="-1")
    (written,) = json.loads(text.replace("NaN", "-1"))

    ours, theirs = (
        [entry["metric"] for entry in saved["analyzerContext"]["metricMap"]]
        for saved in (written, run)
    )
    assert len(ours) == len(theirs) == len(flights.storable)
    assert [metric for metric in ours if metric not in theirs] == []


def test_we_read_what_deequ_wrote(ws, deequ, flights, repository):
    unserialisable = {"ColumnCount", "ColumnExists", "CustomSql"}
    newer = [pair for pair in flights.unstorable if pair[1].productPrefix() not in unserialisable]
    context = flights.unstored.metricMap()
    for _, analyzer in flights.unstorable:
        if analyzer.productPrefix() in unserialisable:
            context = getattr(context, "$minus")(analyzer)
    context = deequ.api.analyzers.runners.AnalyzerContext(context)
    context = getattr(context, "$plus$plus")(flights.stored)
    repository.open().save(key_of(deequ, JUNE_10, TAGS), context)

    rules, baselines = [], []
    for rule, analyzer in flights.storable + newer:
        (kind, given), *_ = rule.items()
        first, *_ = oracle.flattened(deequ, context.metric(analyzer).get()).values()
        if kind in ("approx_quantiles", "data_type", "kll_sketch") or math.isnan(first):
            continue
        given = given if isinstance(given, dict) else {"columns": given}
        rules.append(rule | {kind: given | {"anomaly": SAME}})
        baselines.append(first)

    store = ["--store", "runs.db", "--dataset", "flights"]
    imported = ws.run("history", "import", *repository.flags[1:], *store, "--format", "json")
    assert imported.report == {"added": 1, "refreshed": 0, "kept": 0, "unread_entries": 0}
    # A table's history is read by the same code whichever rules ask, and Spark is slow.
    direct = 3 if "--engine" in repository.flags else len(rules)
    for flags, count in [(store, len(rules)), (repository.flags, direct)]:
        run = ws.check(flights.path, {"table": rules[:count]}, *flags, "--at", "2031-06-11")
        assert [result["expected"]["low"] for result in run.results] == same(baselines[:count])


def test_our_check_results_are_deequs(ws, deequ, flights):
    kinds, some = deequ.api.constraints.Constraint, deequ.some
    analyzers = deequ.api.analyzers
    # What tsumugi's server passes for options that are left out.
    options = analyzers.AnalyzerOptions(
        analyzers.NullBehavior.Ignore(), analyzers.FilteredRowOutcome.NULL()
    )
    options, none = some(options), deequ.scala(None)

    def equals(number):
        return deequ.scala([number]).toSet()  # A set is a function.

    def ours(kind, expected, hint=None, **given):
        field = "long_expectation" if kind == "size" else "double_expectation"
        constraint = {"analyzer": {kind: given}, "sign": "EQ", field: expected}
        return constraint | ({"hint": hint} if hint else {})

    one, key, late = equals(1.0), oracle.FLIGHT, "arr_delay > 15"
    passing = [
        (ours("size", 336776), kinds.sizeConstraint(equals(336776), none, none)),
        (
            ours("maximum", 1301, column="dep_delay"),
            kinds.maxConstraint("dep_delay", equals(1301.0), none, none, options),
        ),
    ]
    failing = [
        (
            ours("size", 1, where=oracle.JFK),
            kinds.sizeConstraint(equals(1), some(oracle.JFK), none),
        ),
        (
            ours("completeness", 1, "Ask ops.", column="tailnum"),
            kinds.completenessConstraint("tailnum", one, none, some("Ask ops."), options),
        ),
        (
            ours("compliance", 1, instance="late", predicate=late),
            kinds.complianceConstraint("late", late, one, none, none, deequ.scala([]), options),
        ),
        (
            ours("pattern_match", 1, column="tailnum", pattern=oracle.TAIL),
            kinds.patternMatchConstraint(
                "tailnum", deequ.regex(oracle.TAIL), one, none, none, none, options
            ),
        ),
        (
            ours("unique_value_ratio", 1, columns=key),
            kinds.uniqueValueRatioConstraint(deequ.scala(key), one, none, none, options),
        ),
        (ours("sum", 1, column="distance"), kinds.sumConstraint("distance", one, none, none)),
        (
            ours("exact_quantile", 1, column="air_time", quantile=0.5),
            kinds.exactQuantileConstraint("air_time", 0.5, one, none, none),
        ),
    ]
    broken = [
        (ours("mean", 1, column="nowhere"), kinds.meanConstraint("nowhere", one, none, none)),
        (ours("mean", 1, column="origin"), kinds.meanConstraint("origin", one, none, none)),
        (
            ours("min_length", 1, column="day"),
            kinds.minLengthConstraint("day", one, none, none, options),
        ),
    ]
    checks = []
    builder = deequ.api.VerificationSuite().onData(flights.frame)
    for name, level, pairs in [
        ("passing", "Error", passing),
        ("failing", "Warning", failing),
        ("broken", "Error", broken),
    ]:
        checks.append(
            {"checkLevel": level, "description": name, "constraints": [c for c, _ in pairs]}
        )
        level = deequ.api.checks.CheckLevel.withName(level)
        builder.addCheck(deequ.api.checks.Check(level, name, deequ.scala([c for _, c in pairs])))
    result = builder.run()

    report = ws.check(flights.path, {"checks": checks}, format="deequ").report
    results = deequ.api.VerificationResult
    assert report["status"] == result.status().toString()
    for part, render in [
        ("checks", results.checkResultsAsJson),
        ("metrics", results.successMetricsAsJson),
    ]:
        theirs = json.loads(render(result, deequ.scala([])))
        assert sorted(map(in_order, report[part])) == sorted(map(in_order, theirs))


@pytest.fixture
def table(spark):
    name = f"metrics_{uuid.uuid4().hex[:8]}"
    yield name
    spark.sql(f"DROP TABLE IF EXISTS {name}")


def rows_of(count):
    return f"--query=SELECT id FROM range({count})"


def test_a_table_gives_one_point_for_a_run_saved_twice(ws, spark, table):
    flags = ["--engine", spark.url, "--repository", f"table:{table}"]
    suite = {"table": ["size"], "columns": {"id": ["mean", "sum"]}}
    for count in (9, 5):
        assert ws.check(rows_of(count), suite, *flags, "--at", "2031-06-10").code == 0
    judged = {"table": [{"size": {"anomaly": SAME}}]}
    run = ws.check(rows_of(5), judged, *flags, "--at", "2031-06-11")
    assert (run.code, run.result["expected"]) == (0, {"low": 5, "high": 5})


def test_eight_processes_append_at_once(tmp_path, spark, table):
    def save(number):
        flags = ["--engine", spark.url, "--repository", f"table:{table}", f"--tag=n={number}"]
        run = Workspace(tmp_path / str(number)).check(rows_of(number), "table: [size]", *flags)
        return run.code, run.err

    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(save, range(8))) == [(0, "")] * 8
    saved = spark.sql(f"SELECT DISTINCT metricValue FROM {table} ORDER BY 1")
    assert [row[0] for row in saved] == [f"Success({number}.0)" for number in range(8)]


def test_only_the_flag_writes_and_only_to_a_repository(ws, spark, table):
    suite = {
        "required_analyzers": [{"size": {}}],
        "repository": {"spark_table": {"table_name": table}},
        "result_key": {"dataset_date": 1},
    }
    (note,) = ws.check(rows_of(1), suite, "--engine", spark.url).report["notes"]
    assert f"only --repository table:{table} lets a check write there" in note
    assert spark.sql(f"SHOW TABLES LIKE '{table}'") == []

    spark.sql(f"CREATE TABLE {table} (id int) USING parquet")
    for name, cause in [(table, "it has no string column resultKey"), ("a; b", "a; b")]:
        run = ws.check(rows_of(1), suite, "--engine", spark.url, "--repository", f"table:{name}")
        assert run.code == 2
        assert cause in run.error


def test_row_level_results_are_deequs(ws, deequ):
    kinds, analyzers, none = (
        deequ.api.constraints.Constraint,
        deequ.api.analyzers,
        deequ.scala(None),
    )
    # Deequ judges a row whose filter is null, which we take for filtered.
    source = ws.parquet(test_row_results.DATA | {"id": range(4), "k": [1, 1, 0, 0]})
    builder = deequ.api.VerificationSuite().onData(deequ.session.read().parquet(str(source)))
    checks = []
    for number, constraint in enumerate(test_row_results.CONSTRAINTS):
        analyzer, sign, bound, *_ = constraint
        ((kind, given),) = analyzer.items()
        chosen = given.get("options", {})
        options = analyzers.AnalyzerOptions(
            analyzers.NullBehavior.withName(chosen.get("null_behaviour", "Ignore")),
            analyzers.FilteredRowOutcome.withName(chosen.get("filtered_row_outcome", "NULL")),
        )
        holds = {
            "EQ": operator.eq,
            "GT": operator.gt,
            "GET": operator.ge,
            "LT": operator.lt,
            "LET": operator.le,
        }[sign]
        # A set is a function, and this one has every value in the table that holds.
        assertion = deequ.scala([float(n) for n in range(6) if holds(n, bound)]).toSet()
        where = deequ.some(given["where"]) if "where" in given else none
        subject = given.get("column") or deequ.scala(given.get("columns", []))
        name = {"minimum": "min", "maximum": "max"}.get(kind, kind)
        make = getattr(kinds, re.sub("_(.)", lambda m: m[1].upper(), name) + "Constraint")
        arguments = [subject, assertion, where, none]
        if kind == "compliance":
            arguments = [given["instance"], given["predicate"], *arguments[1:], subject]
        if kind == "pattern_match":
            arguments = [subject, deequ.regex(given["pattern"]), *arguments[1:], none]
        made = deequ.scala([make(*arguments, deequ.some(options))])
        builder.addCheck(
            deequ.api.checks.Check(deequ.api.checks.CheckLevel.Error(), f"c{number}", made)
        )
        checks.append(test_row_results.check_of(f"c{number}", constraint))

    frame = deequ.session.read().parquet(str(source))
    rows = deequ.api.VerificationResult.rowLevelResultsAsDataFrame(
        deequ.session, builder.run(), frame
    )
    rows.write().parquet(str(ws.folder / "theirs"))
    ws.check(source, {"checks": checks}, "--row-results", "ours")
    theirs, ours = (pq.read_table(ws.folder / name).sort_by("id") for name in ("theirs", "ours"))
    assert ours.to_pydict() == theirs.to_pydict()
