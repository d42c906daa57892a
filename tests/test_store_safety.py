"""The store under rivals, kills, a full disk, and files that are not for it."""

import random
import resource
import shutil
import signal
import sqlite3
import subprocess
import time
from contextlib import closing

import pytest
from harness import PROGRAM

GROUPS = 4000
SUITE = {"columns": {"qty": [{"sum": True, "by": "id"}, {"maximum": True, "by": "id"}]}}


def start_check(ws, source, day, *flags, **options):
    args = ["check", source, "--suite", "suite.yaml", "--store", "runs.db", "--dataset", "d"]
    args += ["--at", f"2031-06-{day:02}", *flags]
    return subprocess.Popen(
        [PROGRAM, *args],
        cwd=ws.folder,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        text=True,
        **options,
    )


def finish(process):
    errors = process.communicate(timeout=120)[1]
    return process.returncode, errors


def write_sources(ws, groups):
    """`1.parquet` and `2.parquet`, each of whose metrics is the file's number."""
    for qty in [1, 2]:
        ws.parquet({"id": list(range(groups)), "qty": [qty] * groups}, f"{qty}.parquet")
    ws.check("1.parquet", SUITE)


def whole_runs(ws, groups):
    """The value that each day's metrics have, once every run has been found whole."""
    listed = ws.run("history", "--store", "runs.db", "--format", "json").report["runs"]
    with closing(sqlite3.connect(ws.folder / "runs.db")) as store:
        assert store.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
        assert store.execute("PRAGMA foreign_key_check").fetchall() == []
        for run in listed:
            # In one statement, as a writer may have replaced the run since it was listed.
            metrics = """SELECT source, number, count(*) FROM runs JOIN metrics ON run = runs.id
                         WHERE run = ? GROUP BY 1, 2"""
            ((source, number, count),) = store.execute(metrics, [run["id"]]).fetchall()
            assert (number, count) == (int(source[0]), 2 * groups)
            assert run["passed"] == 2
    return {int(run["at"][8:10]): int(run["source"][0]) for run in listed}


@pytest.mark.parametrize("exists", [False, True])
def test_pitfall_13_eight_writers_at_once(ws, exists):
    write_sources(ws, 200)
    if exists:
        assert finish(start_check(ws, "2.parquet", 1)) == (0, "")
    writers = [start_check(ws, "1.parquet", day) for day in range(1, 9)]
    while any(writer.poll() is None for writer in writers):
        if (ws.folder / "runs.db").exists():
            whole_runs(ws, 200)
    assert [finish(writer) for writer in writers] == [(0, "")] * 8
    assert whole_runs(ws, 200) == dict.fromkeys(range(1, 9), 1)


def wait_for_save(process, journal):
    while not journal.exists() and process.poll() is None:
        time.sleep(0.0005)


def test_kills_during_saves(ws):
    write_sources(ws, GROUPS)
    journal = ws.folder / "runs.db-journal"
    assert finish(start_check(ws, "1.parquet", 1)) == (0, "")
    process = start_check(ws, "1.parquet", 2)
    wait_for_save(process, journal)
    began = time.monotonic()
    assert finish(process) == (0, "")
    save_seconds = time.monotonic() - began

    chance = random.Random(4)
    kept = {1: 1, 2: 1}
    interrupted = 0
    for _ in range(10):
        day = chance.randint(1, 4)
        qty = 3 - kept.get(day, 1)
        process = start_check(ws, f"{qty}.parquet", day)
        wait_for_save(process, journal)
        time.sleep(chance.random() ** 2 * save_seconds)
        process.kill()
        code, _ = finish(process)
        interrupted += journal.exists()
        found = whole_runs(ws, GROUPS)
        assert found == kept | {day: qty} or (found == kept and code != 0)
        kept = found
        # SQLite leaves a journal that it had not yet synced, which means nothing.
        journal.unlink(missing_ok=True)
    assert interrupted > 0


def file_size_limit(size, on_excess):
    def limit():
        signal.signal(signal.SIGXFSZ, on_excess)
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))

    return limit


@pytest.mark.parametrize("on_excess", [signal.SIG_IGN, signal.SIG_DFL], ids=["fails", "dies"])
def test_a_disk_that_fills_at_any_point(ws, on_excess):
    """With the signal's default action, the process dies in the middle of a write."""
    write_sources(ws, 300)

    def save_within(size, day):
        limit = file_size_limit(size, on_excess)
        code, errors = finish(start_check(ws, "2.parquet", day, preexec_fn=limit))
        if on_excess == signal.SIG_IGN:
            assert code == 2
            assert "the store runs.db" in errors
        else:
            assert code == -signal.SIGXFSZ

    for size in [100, 6000, 80_000]:
        save_within(size, 1)
        assert whole_runs(ws, 300) == {}
    assert finish(start_check(ws, "1.parquet", 1)) == (0, "")
    full = (ws.folder / "runs.db").stat().st_size
    for size, day in [(0, 2), (full // 2, 1), (full // 2, 2), (full, 2), (full + 50_000, 2)]:
        save_within(size, day)
        assert whole_runs(ws, 300) == {1: 1}
    assert finish(start_check(ws, "2.parquet", 2)) == (0, "")
    assert whole_runs(ws, 300) == {1: 1, 2: 2}


def assert_refused_untouched(ws, message):
    def files():
        return {path.name: path.read_bytes() for path in ws.folder.glob("runs.db*")}

    before = files()
    for args in [
        ["check", "1.parquet", "--suite", "suite.yaml"],
        ["history"],
        ["history", "exclude", "1"],
        ["history", "prune", "--older-than", "1s"],
        ["history", "backfill", "1.parquet", "--suite", "suite.yaml", "--by", "id"],
    ]:
        run = ws.run(*args, "--store", "runs.db", "--format", "json")
        assert run.code == 2
        assert message in run.error
        assert files() == before


def test_a_newer_store_is_refused_untouched(ws):
    write_sources(ws, 2)
    finish(start_check(ws, "1.parquet", 1))
    with closing(sqlite3.connect(ws.folder / "runs.db")) as store:
        store.execute("PRAGMA user_version = 99")
    assert_refused_untouched(ws, "has format version 99")


def test_another_programs_database_is_refused_with_its_log_unplayed(ws):
    write_sources(ws, 2)
    with closing(sqlite3.connect(ws.folder / "theirs.db")) as theirs:
        theirs.executescript("PRAGMA journal_mode = WAL; CREATE TABLE runs (id)")
        for ending in ["", "-wal"]:
            shutil.copy(ws.folder / f"theirs.db{ending}", ws.folder / f"runs.db{ending}")
    assert_refused_untouched(ws, "runs.db is not a Fireline store")


@pytest.mark.parametrize("content", ["\n", "id,qty\n" * 100])
def test_another_kind_of_file_is_refused_untouched(ws, content):
    write_sources(ws, 2)
    ws.write("runs.db", content)
    assert_refused_untouched(ws, "runs.db is not a Fireline store")


def test_a_damaged_store_is_an_error(ws):
    write_sources(ws, 2)
    finish(start_check(ws, "1.parquet", 1))
    with closing(sqlite3.connect(ws.folder / "runs.db")) as store, store:
        store.execute("""UPDATE metrics SET value = '{"type": "decimal(99,1)", "value": 1}'""")
    look = ["history", "metric", "--store", "runs.db", "--format", "json"]
    assert "damaged" in ws.run(*look).error
    ws.write("runs.db", (ws.folder / "runs.db").read_bytes()[:5000])
    assert "malformed" in ws.run(*look).error
