"""A folder of rows appears whole or not at all, and never over what it must not replace."""

import os
import resource
import signal
import subprocess
import time

import numpy as np
import pyarrow.parquet as pq
import pytest
from harness import PROGRAM

SUITE = {"columns": {"n": [{"between": [0.5, None]}]}}
ROWS = 3_000_000


def start(ws, *flags, **options):
    args = ["check", "big.parquet", "--suite", "suite.yaml", "--quarantine", "out/bad"]
    return subprocess.Popen(
        [PROGRAM, *args, "--clean", "out/good", *flags],
        cwd=ws.folder,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        text=True,
        **options,
    )


@pytest.fixture
def out(ws):
    """A folder with the outputs of a small run, beside a source that takes a while to write."""
    ws.parquet({"n": np.random.default_rng(1).random(ROWS)}, "big.parquet")
    ws.check(ws.parquet({"n": [0.0, 1.0]}), SUITE, "--quarantine", "out/bad", "--clean", "out/good")
    return ws.folder / "out"


def rows_of(out):
    return [pq.read_table(out / name).num_rows for name in ("bad", "good")]


def wait_until_it_writes(process, out):
    while not any(out.glob(".*/.part-*")):
        assert process.poll() is None
        time.sleep(0.001)


@pytest.mark.parametrize("replaces", [False, True])
def test_a_killed_run_leaves_nothing_that_looks_finished(ws, out, replaces):
    if not replaces:
        subprocess.run(["rm", "-r", out], check=True)
    before = sorted(out.rglob("*.parquet")), sorted(out.rglob("_SUCCESS"))
    with start(ws, "--overwrite") as process:
        wait_until_it_writes(process, out)
        process.kill()
    assert (sorted(out.rglob("*.parquet")), sorted(out.rglob("_SUCCESS"))) == before
    assert [name for name in os.listdir(out) if name[0] != "."] == [] or rows_of(out) == [1, 1]
    with start(ws, "--overwrite") as process:
        assert process.wait() == 5
    assert (sorted(os.listdir(out)), sum(rows_of(out))) == (["bad", "good"], ROWS)


def test_ctrl_c_tidies_up(ws, out):
    with start(ws, "--overwrite") as process:
        wait_until_it_writes(process, out)
        process.send_signal(signal.SIGINT)
    assert (sorted(os.listdir(out)), rows_of(out)) == (["bad", "good"], [1, 1])


def test_a_full_disk_keeps_the_old_rows(ws, out):
    def limit_files():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000))

    with start(ws, "--overwrite", preexec_fn=limit_files) as process:
        errors = process.communicate()[1]
    assert (process.returncode, errors) == (2, "fireline: cannot write out/bad: File too large\n")
    assert (sorted(os.listdir(out)), rows_of(out)) == (["bad", "good"], [1, 1])


def test_a_source_that_changes_meanwhile_gives_no_rows(ws, out):
    with start(ws, "--overwrite") as process:
        wait_until_it_writes(process, out)
        os.utime(ws.folder / "big.parquet", (0, 0))
        assert "changed while it was being read" in process.communicate()[1]
    assert rows_of(out) == [1, 1]


def test_only_overwrite_replaces_data(ws):
    source = ws.parquet({"n": [0.0]})
    kept = ws.write("bad/notes.txt", "mine")
    (ws.folder / "good").mkdir()
    flags = ("--clean", "good", "--quarantine", "bad/")
    run = ws.check(source, SUITE, *flags)
    assert (run.code, run.error) == (2, "bad/ already holds data; --overwrite replaces it")
    assert (kept.read_text(), os.listdir(ws.folder / "good")) == ("mine", [])
    assert ws.check(source, SUITE, *flags, "--overwrite").code == 5
    assert sorted(os.listdir(ws.folder / "bad")) == ["_SUCCESS", "part-000000.parquet"]


def test_a_link_to_a_folder_stays_a_link(ws):
    ws.write("real/old.txt", "")
    (ws.folder / "link").symlink_to("real")
    ws.check(ws.parquet({"n": [0.0]}), SUITE, "--quarantine", "link", "--overwrite")
    assert (ws.folder / "link").is_symlink()
    assert pq.read_table(ws.folder / "real").num_rows == 1


@pytest.mark.parametrize(
    ("flags", "complaint"),
    [
        ("--clean lake", "which the check uses"),
        ("--clean lake/day=1", "holds the source"),
        ("--clean lake/good", "the next run would read it"),
        ("--clean lake/_kind=good", "the next run would read it"),
        ("--clean .", "which the check uses"),
        ("--clean known", "would replace"),
        ("--clean rules", "would replace"),
        ("--clean state --store state/runs.db", "would replace state/runs.db"),
        ("--clean out --quarantine out/bad", "need folders apart"),
        ("--clean out --records ./out/", "need folders apart"),
        ("--clean notes.txt", "is a file"),
        ("--clean notes.txt/good", "Not a directory"),
        ("--clean s3://bucket/good", "is a URL"),
        ("", "--overwrite is for"),
    ],
)
def test_a_folder_that_would_do_harm_is_refused(ws, flags, complaint):
    ws.parquet({"n": [1]}, "lake/day=1/a.parquet")
    ws.parquet({"n": [1]}, "known/a.parquet")
    ws.write("notes.txt", "")
    ws.write("suite.yaml", "")
    ws.write("rules/more.yaml", "table: [size]")
    before = sorted(ws.folder.rglob("*"))
    suite = {"columns": {"n": [{"references": {"source": "known"}}]}, "include": "rules/more.yaml"}
    run = ws.check("lake", suite, *flags.split(), "--overwrite")
    assert (run.code, sorted(ws.folder.rglob("*"))) == (2, before)
    assert complaint in run.error


def test_a_hidden_folder_may_lie_within_the_source(ws):
    ws.parquet({"n": [0.0]}, "lake/a.parquet")
    for _ in range(2):
        assert (
            ws.check("lake", SUITE, "--quarantine", "lake/_bad", "--overwrite").report["rows"] == 1
        )


def test_a_folder_that_a_glob_would_match_is_refused(ws):
    ws.parquet({"n": [0.0]}, "lake/in/a.parquet")
    for glob in ("lake/*/*.parquet", "lake/*", "lake/**/*.parquet"):
        assert "the next run would read it" in ws.check(glob, SUITE, "--clean", "lake/good").error
    assert ws.check("lake/*/a.parquet", SUITE, "--clean", "lake/good").code == 5
