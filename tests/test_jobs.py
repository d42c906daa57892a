"""Detached jobs and their registry."""

import json
import os
import pty
import re
import signal
import socket
import subprocess
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta

import pytest
from detached import ENDLESS, Jobs, command_line, eventually
from harness import PROGRAM


@pytest.fixture
def jobs(ws):
    jobs = Jobs(ws)
    yield jobs
    jobs.cancel_all()


def days_ago(days):
    return (datetime.now(UTC) - timedelta(days)).astimezone().isoformat(timespec="seconds")


def scq_job(jobs, name, log="", **fields):
    """A job as spark-connect-cli leaves it."""
    record = {"id": name, "kind": "sync", "state": "succeeded", "submitted_at": days_ago(0)}
    jobs.ws.write(f"jobs/{name}/meta.json", json.dumps(record | fields, indent=2))
    jobs.ws.write(f"jobs/{name}/out.log", log)
    return record | fields


def test_a_job_prints_what_its_command_would_and_exits_as_it_would(ws, jobs):
    source = ws.parquet({"n": [1, None]})
    suite = ws.write("suite.yaml", "columns: {n: [not_null]}")
    for args, state in [
        (("check", source, "--suite", suite, "--format", "json"), "failed"),
        (("profile", source), "succeeded"),
        (("query", f"FROM '{source}'", "--engine", "local"), "succeeded"),
        (("query", "SELECT gone", "--engine", "local"), "failed"),
    ]:
        direct = jobs.run(*args)
        job = jobs.start(*args, "--detach")
        waited = jobs.ask("wait", job)
        assert re.fullmatch(r"j-\d{8}-\d{6}-[0-9a-f]{4}", job)
        assert (waited.code, jobs.log(job)) == (direct.code, direct.out + direct.err)
        assert waited.report == jobs.ask("status", job).report == jobs.stored(job)
        got = [waited.report[key] for key in ("version", "kind", "state", "exit_code")]
        assert got == [1, args[0], state, direct.code]
        assert datetime.fromisoformat(waited.report["ended_at"]).tzinfo
    kinds = [job["kind"] for job in jobs.ask("list").report["jobs"]]
    assert kinds == ["query", "query", "profile", "check"]


def test_what_can_be_refused_at_once_makes_no_job(jobs):
    assert jobs.run("query", "DROP TABLE t", "--detach").code == 3
    assert jobs.run("check", "x.csv", "--suite", "s", "--at", "never", "--detach").code == 2
    query = ("query", "SELECT 1", "--engine", "local")
    for command, flag in [
        (query, "--max-rows"),
        (query, "--timeout"),
        (("check", "x.csv", "--suite", "s"), "--now"),
        (("profile", "x.csv"), "--timeout"),
    ]:
        assert flag in jobs.run(*command, flag, "never", "--detach").err
    assert jobs.ask("list").report == {"jobs": []}


def test_a_job_outlives_its_terminal(jobs):
    controller, terminal = pty.openpty()
    script = '"$0" query "$1" --engine local --detach; exec sleep 600'
    with subprocess.Popen(
        ["setsid", "--ctty", "env", "--default-signal=HUP", "sh", "-c", script, PROGRAM, ENDLESS],
        stdin=terminal,
        stdout=terminal,
        env=os.environ | jobs.env,
    ) as shell:
        os.close(terminal)
        with os.fdopen(controller) as screen:
            job = json.loads(screen.readline())["job_id"]
        assert shell.wait(60) == -signal.SIGHUP
    waited = jobs.ask("wait", job, "--timeout", "0.5s")
    assert (waited.code, waited.report["state"]) == (4, "running")
    pid = waited.report["pid"]
    assert os.getsid(pid) == os.getpgid(pid) == pid

    assert jobs.ask("cancel", job).report == {"id": job, "state": "cancelled"}
    eventually(lambda: not command_line(pid))
    assert "message" in jobs.ask("cancel", job).report
    assert jobs.ask("wait", job).code == 4


def test_a_job_needs_no_standard_input_and_keeps_a_suite_that_was_piped(ws, jobs):
    script = '"$0" check "$1" --suite <(echo "table: [size]") --detach <&-'
    source = ws.parquet({"n": [1]})
    started = subprocess.check_output(
        ["bash", "-c", script, PROGRAM, source], env=os.environ | jobs.env
    )
    assert jobs.ask("wait", json.loads(started)["job_id"]).report["state"] == "succeeded"
    assert "no standard input" in jobs.run("check", source, "--suite=/dev/stdin", "--detach").err


def test_a_killed_worker_shows_as_failed_whoever_has_its_pid(jobs):
    job = jobs.query(ENDLESS)
    record = jobs.stored(job)
    os.kill(record["pid"], signal.SIGKILL)
    jobs.ws.write(f"jobs/{job}/meta.json", json.dumps(record | {"pid": os.getpid()}))
    assert jobs.ask("wait", job).code == 4
    record = jobs.stored(job)
    assert (record["state"], record["exit_code"]) == ("failed", -1)
    assert "killed" in record["error"]


def test_50_jobs_started_at_once_end_in_their_right_states(ws, jobs):
    source = ws.parquet({"n": [1]})
    kinds = [
        (("profile", source), "succeeded", 0),
        (("profile", "gone.csv"), "failed", 2),
        (("query", "SELECT sum(range) FROM range(9000000)", "--engine", "local"), "succeeded", 0),
        (("check", source, "--suite", ws.write("s.yaml", "table: [size: {min: 2}]")), "failed", 5),
    ]
    cases = [kinds[number % len(kinds)] for number in range(50)]
    with ThreadPoolExecutor(50) as pool:
        ids = list(pool.map(lambda case: jobs.start(*case[0], "--detach"), cases))
    records = [jobs.ask("wait", job).report for job in ids]
    assert [(each["state"], each["exit_code"]) for each in records] == [case[1:] for case in cases]
    assert len(jobs.ask("list").report["jobs"]) == 50


@pytest.mark.parametrize("verb", ["status", "logs", "wait", "cancel"])
def test_an_id_is_never_a_path(jobs, verb):
    jobs.folder.mkdir()
    scq_job(jobs, "../x")
    for job in ("../x", jobs.ws.folder / "x", "j-20310101-000000-abcd", "."):
        run = jobs.ask(verb, job)
        assert run.code == 4
        assert "there is no job" in run.error


def test_a_registry_of_scq_is_read_and_reconciled(jobs):
    lines = [f"line {number}\n" for number in range(20_000)]
    done = scq_job(
        jobs, "j-1", "".join(lines), submitted_at=days_ago(3), source="t", written_rows=7
    )
    with subprocess.Popen(["sleep", "600"], start_new_session=True) as worker:
        running = {"state": "running", "pid": worker.pid, "pgid": worker.pid}
        scq_job(jobs, "j-2", submitted_at=days_ago(2), started_at=days_ago(2), **running)
        scq_job(jobs, "j-3", started_at=days_ago(0), **running)
        jobs.ws.write("jobs/j-4/meta.json", '{"id": "j-4", "sta')
        listing = jobs.ask("list")
        states = [(job["id"], job["state"]) for job in listing.report["jobs"]]
        cancelled = jobs.ask("cancel", "j-3").report
        assert worker.wait(30) == -signal.SIGTERM
    # The process is two days younger than j-2.
    assert states == [("j-3", "running"), ("j-2", "failed"), ("j-1", "succeeded")]
    assert cancelled["state"] == "cancelled"
    assert "j-4/meta.json is damaged" in listing.err
    assert jobs.ask("status", "j-1").report == done
    table = jobs.run("--format", "table", "jobs", "list").out.splitlines()
    assert table[-1].split() == ["j-1", "|", "sync", "|", "succeeded", "|", "t", "|", "7"]
    assert jobs.ask("logs", "j-1").out == "".join(lines[-40:])
    for count in (0, 1, 15_000, 30_000):
        assert jobs.ask("logs", "j-1", "--tail", count).out == "".join(lines[::-1][:count][::-1])


def test_a_worker_that_ignores_sigterm_is_killed(jobs):
    script = "trap '' TERM; echo ready; exec sleep 600"
    with subprocess.Popen(
        ["sh", "-c", script], stdout=subprocess.PIPE, start_new_session=True
    ) as sh:
        sh.stdout.readline()
        scq_job(jobs, "j-1", state="running", pid=sh.pid, pgid=sh.pid)
        assert jobs.ask("cancel", "j-1").report["state"] == "cancelled"
        assert sh.wait(30) == -signal.SIGKILL


def test_prune_removes_only_jobs_that_ended_long_ago(jobs):
    scq_job(jobs, "j-old", submitted_at=days_ago(9), ended_at=days_ago(8))
    scq_job(jobs, "j-long", submitted_at=days_ago(9), ended_at=days_ago(6))
    running = jobs.query(ENDLESS)
    assert jobs.ask("prune").report == {"pruned": 1, "ids": ["j-old"]}
    assert jobs.ask("prune", "--keep-days", 0).report["ids"] == ["j-long"]
    assert os.listdir(jobs.folder) == [running]


def test_a_record_of_a_later_version_is_left_alone(jobs):
    record = scq_job(jobs, "j-1", version=2, state="running")
    assert "later version" in jobs.ask("cancel", "j-1").error
    assert jobs.stored("j-1") == record


def test_a_secret_in_an_argument_reaches_no_file_and_no_process_list(jobs):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        url = f"sc://127.0.0.1:{silent.getsockname()[1]}/;token=hush-hush"
        job = jobs.start("query", "SELECT 1", "--engine", url, "--detach")
        shown = command_line(jobs.stored(job)["pid"])
    assert jobs.ask("wait", job).code == 2
    assert "SELECT 1" in shown
    assert "hush" not in shown + jobs.everything_stored()


@pytest.mark.parametrize(
    ("flags", "code", "words"),
    [
        (("--to", "hive"), 2, "clickhouse"),
        (("--ch-jdbc", "http://ch"), 2, "jdbc:clickhouse://"),
        (("--engine", "sc://spark"), 2, "--remote names the Spark server"),
        (("--order-by", "id) AS SELECT (1"), 2, "--order-by"),
        (("--target", "a.b.c"), 2, "DB.TABLE"),
        (("--batchsize", "0"), 2, "at least 1"),
        (("--where", "1) UNION (SELECT 1"), 2, "brackets"),
        (("--where", "reflect('java.lang.System', 'exit', 1) = 1"), 3, "reflect"),
    ],
)
def test_a_sync_that_cannot_work_makes_no_job(jobs, flags, code, words):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        remote = f"sc://127.0.0.1:{silent.getsockname()[1]}"
        run = jobs.run("sync", "t", *flags, SCQ_CH_JDBC="jdbc:clickhouse://ch", SPARK_REMOTE=remote)
    assert run.code == code
    assert words in run.error
    assert not jobs.folder.exists()
