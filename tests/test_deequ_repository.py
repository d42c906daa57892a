"""Deequ's file repository. services/test_deequ.py holds it to the real Deequ."""

import json
import math
import random
import resource
import signal
import subprocess
import time

import pytest
from harness import PROGRAM

DAY = 86_400_000
JUNE_10 = 1_938_816_000_000  # 2031-06-10T00:00:00Z
SIZE = {"table": ["size"]}
# Within 1 of the run before, so that `expected` tells what the baseline was.
STEADY = {"absolute_change": {"max_rate_decrease": -1, "max_rate_increase": 1}}


def entry(name, value, *, entity="Column", instance="n", metric=None, **analyzer):
    names = {"entity": entity, "instance": instance, "name": name}
    return {
        "analyzer": {"analyzerName": name, **analyzer},
        "metric": (metric or {"metricName": "DoubleMetric", **names}) | {"value": value},
    }


def size(value):
    return entry("Size", value, entity="Dataset", instance="*")


def run_of(date, *entries, **tags):
    key = {"dataSetDate": date, "tags": tags}
    return {"resultKey": key, "analyzerContext": {"metricMap": list(entries)}}


def entries_of(run):
    return run["analyzerContext"]["metricMap"]


@pytest.fixture
def repo(ws):
    ws.parquet({"n": [1, 2, 6], "x": [1.0, math.nan, 2.0], "s": ["a", "7", None]})
    return ws.folder / "metrics.json"


def check(ws, suite, *flags, at="2031-06-10"):
    return ws.check("data.parquet", suite, "--repository", "metrics.json", "--at", at, *flags)


def baselines(run):
    return [r["expected"]["low"] + 1 if "expected" in r else None for r in run.results]


def test_a_run_is_saved_in_deequs_form(ws, repo):
    suite = {"table": ["size"], "columns": {"x": ["mean"], "nowhere": ["sum"]}}
    assert check(ws, suite, "--tag", "zone=\"é'").code == 1
    mean = entry("Mean", "NaN", instance="x", column="x")
    assert '"value": NaN' in repo.read_text()
    saved = json.loads(repo.read_text(), parse_constant=str)
    assert saved == [run_of(JUNE_10, size(3), mean, zone="\"é'")]


def test_saving_to_a_key_merges_and_keeps_what_is_not_understood(ws, repo):
    strange = '{"analyzer":{"analyzerName":"Vibe"},"metric":{"value":[-Infinity,1.50,"NaN],"]}}'
    other = '{"resultKey": {"tags": {}, "dataSetDate": 1}, "big": 123456789012345678901234567890}'
    ours = json.dumps(run_of(JUNE_10, size(99), "STRANGE") | {"extra": 1})
    repo.write_text(f"[{other},{ours}]".replace('"STRANGE"', strange))
    assert check(ws, SIZE).code == 0
    assert strange in repo.read_text()
    assert other in repo.read_text()
    _, merged = json.loads(repo.read_text())
    assert (entries_of(merged)[1:], merged["extra"]) == ([size(3)], 1)
    before = repo.read_bytes()
    check(ws, SIZE)
    assert repo.read_bytes() == before


def test_what_deequ_could_not_load_is_left_out_with_a_note(ws, repo):
    rules = ["variance", "kll_sketch", {"mean": {}, "by": "s"}]
    suite = {"table": ["size", "column_count"], "columns": {"n": rules}}
    formless, too_new = check(ws, suite).report["notes"]
    assert all(name in formless for name in ("ColumnCount()", "KLLSketch(n", "for each s"))
    assert too_new.endswith("Deequ 2.0.7 could not load them: Variance(n,None)")
    assert json.loads(repo.read_text()) == [run_of(JUNE_10, size(3))]

    # A repository that has a newer analyzer belongs to a newer Deequ.
    repo.write_text(json.dumps([run_of(1, entry("Variance", 1.0, column="n"))]))
    assert check(ws, {"columns": {"n": ["variance"]}}).report["notes"] == []
    assert entries_of(json.loads(repo.read_text())[1])[0]["metric"]["value"] == pytest.approx(
        14 / 3
    )


def test_no_cell_is_saved_without_examples(ws, repo):
    ws.parquet({"s": ["secret"]})
    assert check(ws, {"columns": {"s": ["histogram"]}}, "--examples", 0).code == 0
    assert "HistogramMetric" in repo.read_text()
    assert "secret" not in repo.read_text()


def bins(**counts):
    values = {key: {"absolute": count, "ratio": 0.5} for key, count in counts.items()}
    return {"numberOfBins": len(counts), "values": values}


HISTOGRAM = {"metricName": "HistogramMetric", "column": "s"}
OPTIONS = {"nullBehavior": "Ignore", "filteredRow": "NULL"}
BINNED = {"numberOfBins": 10, "bins": [{"binStart": 0, "binEnd": 1, "frequency": 4, "ratio": 1}]}
KEYED = {"metricName": "KeyedDoubleMetric", "entity": "Column", "instance": "n", "name": "x"}
# A rule, its entry as some release of Deequ spells it, and the value that the rule takes from it.
SPELLINGS = [
    ("size", {}, size(11), 11),
    ("mean", {"column": "n"}, entry("Mean", 12, column="n"), 12),
    ("mean", {"column": "n", "where": "n > 1"}, entry("Mean", 13, column="n", where="n > 1"), 13),
    (
        "uniqueness",
        {"columns": ["n", "s"]},
        entry("Uniqueness", 14, entity="Mutlicolumn", instance="n,s", columns=["n", "s"]),
        14,
    ),
    (
        "compliance",
        {"instance": "big", "predicate": "n > 1"},
        entry("Compliance", 15, instance="big", predicate="n > 1")
        | {"analyzer": {"analyzerName": "Compliance", "instance": "big", "predicate": "n > 1"}},
        15,
    ),
    (
        "completeness",
        {"column": "n"},
        entry("Completeness", 16, column="n", analyzerOptions=OPTIONS),
        16,
    ),
    (
        "approx_quantile",
        {"column": "n", "quantile": 0.5},
        entry("ApproxQuantile", 17, column="n", quantile=0.5, relativeError=0.01),
        17,
    ),
    *[
        ("exact_quantile", {"column": "n", "quantile": q}, exact, 100 * q)
        for q in (0.25, 0.5)
        for exact in [entry("ExactQuantile", 100 * q, column="n", quantile=q)]
    ],
    *[
        ("pattern_match", {"column": "s", "pattern": p}, matches, len(p))
        for p in ("a", r"\d")
        for matches in [entry("PatternMatch", len(p), column="s", pattern=p)]
    ],
    (
        "histogram",
        {"column": "s"},
        entry("Histogram", bins(a=1, b=1), metric=HISTOGRAM, column="s", maxDetailBins=1000),
        2,
    ),
    (
        "data_type",
        {"column": "s", "type": "Numeric"},
        entry("DataType", bins(Unknown=9, Integral=1, String=3), metric=HISTOGRAM, column="s"),
        0.25,
    ),
    (
        "histogram_binned",
        {"column": "n"},
        entry(
            "HistogramBinned",
            BINNED,
            metric={"metricName": "HistogramBinnedMetric"},
            column="n",
            binCount=10,
        ),
        10,
    ),
    (
        "approx_quantiles",
        {"column": "n", "quantiles": [0.1]},
        entry("ApproxQuantiles", {"0.1": 18}, metric=KEYED, column="n", quantiles="0.1"),
        18,
    ),
]


@pytest.mark.parametrize("via", ["repository", "store"])
def test_each_entry_is_the_baseline_of_its_own_rule(ws, repo, via):
    repo.write_text(json.dumps([run_of(JUNE_10 - DAY, *[kept for _, _, kept, _ in SPELLINGS])]))
    suite = {"table": [{key: given | {"anomaly": STEADY}} for key, given, _, _ in SPELLINGS]}
    flags = ["--repository", repo]
    if via == "store":
        flags = ["--store", "runs.db", "--dataset", "d"]
        assert ws.run("history", "import", repo, *flags).out == "Added 1 run.\n"
    run = ws.check("data.parquet", suite, *flags, "--at", "2031-06-10")
    assert baselines(run) == [value for *_, value in SPELLINGS]


def test_the_baseline_is_the_earlier_runs_in_order_of_date(ws, repo):
    dates = {JUNE_10 + DAY: 50, JUNE_10 - DAY: 20, JUNE_10 - 2 * DAY: 10}
    repo.write_text(json.dumps([run_of(date, size(rows)) for date, rows in dates.items()]))
    suite = {"table": [{"size": {"anomaly": STEADY}}]}
    for _retry in range(2):
        run = check(ws, suite, at="2031-06-10T00:00:00.000500Z")
        assert (run.code, baselines(run)) == (5, [20])


def test_import_is_idempotent_and_spares_the_runs_of_checks(ws, repo):
    sketch = {"buckets": [{"lowValue": 1, "highValue": 2, "count": 5}], "data": [[1.0]]}
    kll = entry("KLLSketch", sketch, metric={"metricName": "KLLMetric"}, column="n")
    old = run_of(DAY, size(7), kll, entry("Vibe", 1), entry("Sum", math.inf, column="n"), zone="eu")
    repo.write_text(json.dumps([old]))
    store = ["--store", "runs.db", "--dataset", "d"]
    check(ws, SIZE, *store, at="2031-06-10T00:00:00.000500Z")

    def history(*verb):
        return ws.run("history", *verb, *store, "--format", "json").report

    counts = {"added": 1, "refreshed": 0, "kept": 1, "unread_entries": 1}
    assert history("import", repo) == counts
    listed = history("list")
    assert history("import", repo) == counts | {"added": 0, "refreshed": 1}
    assert history("list") == listed
    assert [(run["rows"], run["tags"]) for run in listed["runs"]] == [(7, {"zone": "eu"}), (3, {})]
    assert history("import", repo, "--tag", "zone=us")["refreshed"] == 0


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["nowhere.json", "--dataset", "d"], "there is no repository nowhere.json"),
        (["metrics.json"], "--dataset must name"),
        (["metrics.json", "--dataset", "d"], "is not a time in milliseconds"),
        (["table:t", "--dataset", "d"], "needs --engine sc://"),
    ],
)
def test_a_failed_import_makes_no_store(ws, repo, flags, cause):
    repo.write_text(json.dumps([run_of(1, size(1)), run_of(JUNE_10 * 10**6, size(1))]))
    run = ws.run("history", "import", *flags, "--store", "runs.db", "--format", "json")
    assert run.code == 2
    assert cause in run.error
    assert not (ws.folder / "runs.db").exists()


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b'[{"resultKey": {', "cut short"),
        (b"[\n{},\n oops]", "line 3 is not JSON"),
        (b'{"resultKey": 1}', "not an array of runs"),
        (b'[{"id": 1}]', "not an array of runs"),
        ("[]".encode("utf-16"), "not UTF-8"),
        pytest.param(b"[" * 100_000, "nested more than 64 deep", id="deep"),
    ],
)
def test_another_kind_of_file_is_refused_untouched(ws, repo, content, cause):
    repo.write_bytes(content)
    run = check(ws, SIZE)
    assert run.code == 2
    assert cause in run.error
    assert repo.read_bytes() == content


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("s3a://lake/metrics.json", "s3a: cannot be locked"),
        ("table:metrics", "needs --engine sc://"),
        (".", "is not a file"),
        ("data.parquet/metrics.json", "Not a directory"),
    ],
)
def test_a_repository_out_of_reach_is_refused(ws, repo, name, cause):
    run = ws.check("data.parquet", SIZE, "--repository", name)
    assert run.code == 2
    assert cause in run.error


def test_a_file_keeps_its_link_and_mode_and_loses_its_stale_checksums(ws, repo):
    text = json.dumps([run_of(1, size(1))], indent=1).replace("\n", "\r\n")
    target = ws.write("shared/m.json", "\ufeff" + text)
    target.chmod(0o640)
    checksums = ws.write("shared/.m.json.crc", "stale")
    repo.symlink_to(target)
    assert check(ws, SIZE).code == 0
    assert len(json.loads(target.read_bytes().decode())) == 2
    assert (repo.is_symlink(), target.stat().st_mode & 0o777) == (True, 0o640)
    assert not checksums.exists()


def deequ_suite(repository, date=JUNE_10):
    strategy = {"absoluteChangeStrategy": {"maxRateDecrease": -1, "maxRateIncrease": 1}}
    return {
        "repository": repository,
        "resultKey": {"datasetDate": date, "tags": {"zone": "eu"}},
        "anomalyDetections": [{"anomalyDetectionStrategy": strategy, "analyzer": {"size": {}}}],
    }


def test_a_report_does_not_replace_a_suites_own_repository(ws, repo):
    repo.write_text("[]")
    suite = deequ_suite({"fileSystem": {"path": repo.name}})
    run = ws.check("data.parquet", suite, "--output", f"json={repo}")
    assert ("would overwrite the repository" in run.error, repo.read_text()) == (True, "[]")


def test_a_deequ_suite_uses_its_own_repository_and_key(ws, repo):
    def check_on(date):
        suite = deequ_suite({"fileSystem": {"path": "new/metrics.json"}}, date)
        return ws.run(
            "check",
            "data.parquet",
            "--suite",
            ws.write("s/s.json", json.dumps(suite)),
            "--format",
            "json",
        )

    assert [check_on(date).statuses for date in (5, 6)] == [["fail"], ["pass"]]
    saved = json.loads((ws.folder / "s/new/metrics.json").read_text())
    assert saved == [run_of(5, size(3), zone="eu"), run_of(6, size(3), zone="eu")]


def test_a_suite_alone_makes_only_json_files(ws, repo):
    suite = deequ_suite({"fileSystem": {"path": "profile.sh"}})
    (note,) = ws.check("data.parquet", suite).report["notes"]
    assert "only --repository makes a file" in note
    assert not (ws.folder / "profile.sh").exists()
    ws.check("data.parquet", suite, "--repository", repo, "--tag", "zone=us")
    assert json.loads(repo.read_text()) == [run_of(JUNE_10, size(3), zone="us")]


def start(ws, number, **options):
    flags = ["--suite", "size.yaml", "--repository", "metrics.json", "--tag", f"n={number}"]
    command = [PROGRAM, "check", "data.parquet", *flags]
    return subprocess.Popen(command, cwd=ws.folder, stdout=subprocess.DEVNULL, **options)


@pytest.fixture
def long_history(ws, repo):
    """Long enough for a save to take a while."""
    ws.write("size.yaml", "table: [size]")
    runs = [run_of(date, size(date)) | {"padding": "x" * 2000} for date in range(50)]
    repo.write_text(json.dumps(runs))
    return runs


def test_eight_processes_save_at_once_and_a_reader_sees_whole_files(ws, repo, long_history):
    writers = [start(ws, number) for number in range(8)]
    while any(writer.poll() is None for writer in writers):
        assert json.loads(repo.read_text())[:50] == long_history
        time.sleep(0.005)
    assert [writer.returncode for writer in writers] == [0] * 8
    added = json.loads(repo.read_text())[50:]
    assert sorted(run["resultKey"]["tags"]["n"] for run in added) == list("01234567")


def test_a_killed_save_leaves_the_old_file_or_the_new(ws, repo, long_history):
    chance = random.Random(1)
    lock = ws.folder / ".metrics.json.lock"
    runs = long_history
    for number in range(8):
        lock.unlink(missing_ok=True)
        with start(ws, number) as writer:
            while not lock.exists() and writer.poll() is None:
                time.sleep(0.0005)
            time.sleep(chance.uniform(0, 0.05))
            writer.kill()
        now = json.loads(repo.read_text())
        assert now[: len(runs)] == runs
        assert [entries_of(run) for run in now[len(runs) :]] in ([], [[size(3)]])
        runs = now
    assert start(ws, "last").wait() == 0
    assert not (ws.folder / ".metrics.json.partial").exists()


def test_a_save_with_no_room_leaves_the_old_file(ws, repo, long_history):
    def leave_no_room():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (4096, 4096))

    with start(ws, 1, preexec_fn=leave_no_room, stderr=subprocess.PIPE, text=True) as writer:
        assert "the run was not saved: cannot write" in writer.stderr.read()
    assert writer.returncode == 2
    assert json.loads(repo.read_text()) == long_history
    assert not (ws.folder / ".metrics.json.partial").exists()


def test_a_store_and_a_repository_make_one_baseline(ws, repo):
    repo.write_text(json.dumps([run_of(JUNE_10 - DAY, size(20))]))
    suite = {"table": [{"size": {"anomaly": STEADY}}, {"size": {"anomaly": STEADY}, "by": "s"}]}
    store = ["--store", "runs.db"]

    def judged(day):
        run = check(ws, suite, *store, at=day)
        return run.results[0]["expected"]["low"] + 1, run.statuses[1]

    assert judged("2031-06-10") == (20, "skipped")
    assert judged("2031-06-11") == (3, "pass")
    ws.run("history", "exclude", 1, 2, *store)
    assert judged("2031-06-12") == (20, "skipped")


def test_the_parts_of_a_compound_rule_are_saved(ws, repo):
    check(ws, 'Rules = [IsPrimaryKey "n"]')
    (saved,) = json.loads(repo.read_text())
    names = {kept["analyzer"]["analyzerName"] for kept in entries_of(saved)}
    assert names == {"Completeness", "Uniqueness"}


def test_rules_that_are_worded_alike_stay_apart(ws, repo):
    sets = [{"in": [*range(10, 20), *tail]} for tail in ([1, 2], [1, 3])]
    run = check(ws, {"columns": {"n": sets}}, "--output", "deequ=out.json")
    (saved,) = json.loads(repo.read_text())
    printed = json.loads((ws.folder / "out.json").read_text())["metrics"]
    assert run.values == [2 / 3, 1 / 3] == [metric["value"] for metric in printed]
    assert [kept["metric"]["value"] for kept in entries_of(saved)] == run.values


def test_a_value_that_deequ_would_not_give_is_not_saved(ws, repo):
    run = check(ws, {"table": [{"pattern_match": {"column": "s", "pattern": "a*"}}]})
    assert not repo.exists()
    assert "empty match" in run.report["notes"][0]
