import subprocess
import sys

import pytest
from harness import ROOT

from bench.agreement import disagreements


def test_the_engines_agree_on_the_local_suites(tmp_path):
    command = [sys.executable, "-m", "bench", "--rows=20000", "--runs=1", f"--cache={tmp_path}"]
    command += [
        "--suite=orders",
        "--suite=csv",
        "--suite=one-row-group",
        "--suite=scale",
        "--suite=orders-footers",
        "--suite=profile",
        "--suite=incremental",
        "--suite=quarantine",
    ]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
    assert done.stdout.count("orders: 40 metrics, on which all agree") == 3
    assert "scale: 42 metrics" in done.stdout
    assert "orders-footers: 14 metrics, on which all agree" in done.stdout
    assert "profile: 73 metrics, on which all agree" in done.stdout
    assert "incremental, one file added to 100: 37 metrics, on which all agree" in done.stdout
    assert "rows fail a rule, as DuckDB finds too" in done.stdout


REFERENCE = {"rows": 10**10, "mean": 1.0, "bins": {"a": 1}, "distinct": 100, "median": 5}
TRUTH = {"distinct": 100, "median": [4.0, 6.0]}


def test_answers_within_their_error_agree():
    close = REFERENCE | {"mean": 1 + 1e-10, "distinct": 114, "median": 6}
    assert disagreements(close, REFERENCE, TRUTH, distinct_error=0.05) == []


@pytest.mark.parametrize(
    ("name", "wrong"),
    [
        ("rows", 10**10 + 1),
        ("mean", 1 + 1e-8),
        ("mean", None),
        ("bins", {"a": 1, "b": 1}),
        ("distinct", 117),
        ("distinct", 86),
        ("median", 3.9),
        ("extra", 1),
    ],
)
def test_a_wrong_answer_is_named(name, wrong):
    (line,) = disagreements(REFERENCE | {name: wrong}, REFERENCE, TRUTH, distinct_error=0.05)
    assert line.startswith(name)
