"""What `fireline agent` does when the service fails it."""

import json
import subprocess
import threading
import uuid
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import pytest
from dq_service import HANG_UP, DqService, entry, run_agent, table_config
from harness import PROGRAM

RULE = entry("column_values_to_not_be_null", column="id")
DOWN = (503, "try later")


@pytest.fixture
def service():
    with DqService() as started:
        started.config = table_config([RULE])
        yield started


@pytest.fixture
def agent(ws, service):
    source = ws.parquet({"id": [1, 2]})
    return lambda *flags, **more: run_agent(ws, service, "--source", source, *flags, **more)


def in_turn(*replies):
    """Gives these replies, and then the usual one."""
    rest = iter(replies)
    return lambda _: next(rest, None)


def waiting(ws):
    return sorted(ws.folder.glob("spool/*.spool"))


def identity(save):
    return save.headers["Idempotency-Key"], save.headers["Fireline-Run-Time"], save.body


def leave_unsaved(agent, service, *flags, **more):
    service.on_save = lambda _: DOWN
    run = agent("--retries", 0, *flags, **more)
    service.on_save = lambda _: None
    return run


def test_every_try_sends_the_same(ws, agent, service):
    service.on_config = in_turn((502, ""))
    service.on_save = in_turn(HANG_UP, (429, ""))
    run = agent("--now", "2031-06-10T14:00:00+02:00")
    assert (run.code, len(service.saves), waiting(ws)) == (0, 3, [])
    ((key, time, _),) = set(map(identity, service.saves))
    assert (uuid.UUID(key).version, time) == (4, "2031-06-10T12:00:00Z")


def test_a_call_that_is_not_answered_times_out(ws, agent, service):
    over = threading.Event()
    service.on_save = lambda _: over.wait() and HANG_UP
    run = agent("--request-timeout", "1s", "--retries", 0)
    over.set()
    assert (run.code, len(waiting(ws))) == (2, 1)
    assert json.loads(run.err)["retryable"]


def test_unsaved_results_are_sent_by_the_next_run_once(ws, agent, service):
    run = leave_unsaved(agent, service)
    assert (run.code, list(run.report)) == (2, ["orders_1"])
    assert "HTTP 503: try later" in run.err
    assert [agent().code, agent().code] == [0, 0]
    failed, resent, second, third = map(identity, service.saves)
    assert failed == resent
    assert len({resent[0], second[0], third[0]}) == 3
    assert waiting(ws) == []


def test_results_outlive_an_agent_that_is_killed_while_it_saves(ws, agent, service):
    flags = [
        "--url",
        service.url,
        "--table-id",
        "7",
        "--source",
        "data.parquet",
        "--spool",
        "spool",
    ]
    arrived, killed = threading.Event(), threading.Event()
    service.on_save = lambda _: arrived.set() or (killed.wait() and HANG_UP)
    with subprocess.Popen([PROGRAM, "agent", *flags], cwd=ws.folder) as process:
        assert arrived.wait(60)
        # While it holds them, no other agent sends them.
        assert agent("--flush").report == {"saved": 0, "waiting": 0, "rejected": 0}
        process.kill()
    killed.set()
    service.on_save = lambda _: None
    assert agent("--flush").report == {"saved": 1, "waiting": 0, "rejected": 0}
    first, second = map(identity, service.saves)
    assert first == second


def test_agents_that_share_a_spool_send_each_result_once(ws, agent, service):
    service.config = table_config(*[[RULE]] * 30)
    leave_unsaved(agent, service)
    service.requests.clear()
    with ThreadPoolExecutor() as pool:
        runs = list(pool.map(lambda flags: agent(*flags), [["--flush"], [], ["--flush"], []]))
    assert [run.code for run in runs] == [0] * 4
    copies = Counter(save.headers["Idempotency-Key"] for save in service.saves)
    assert (len(copies), set(copies.values()), waiting(ws)) == (90, {1}, [])


def test_saves_go_eight_at_a_time(agent, service):
    service.config = table_config(*[[RULE]] * 16)
    eight, seats = threading.Barrier(8, timeout=60), threading.BoundedSemaphore(8)

    def save(_):
        if not seats.acquire(blocking=False):
            return 400, "too many"
        eight.wait()
        return seats.release()

    service.on_save = save
    assert agent("--retries", 0).code == 0


def test_what_is_rejected_is_kept_and_blocks_nothing(ws, agent, service):
    service.config = table_config(*[[RULE]] * 5)
    leave_unsaved(agent, service)
    replies = {1: (422, '{"error": "no such suite"}'), 2: (500, ""), 3: (500, "")}
    service.on_save = lambda save: replies.get(save.json["test_suite_id"])
    run = agent("--flush", "--retries", 0)
    assert (run.code, run.report) == (2, {"saved": 2, "waiting": 2, "rejected": 1})
    assert "no such suite" in run.err
    (aside,) = ws.folder.glob("spool/rejected/*")
    replies.clear()
    assert agent("--flush").report == {"saved": 2, "waiting": 0, "rejected": 0}
    aside.rename(ws.folder / "spool" / aside.name)
    assert agent("--flush").report["saved"] == 1
    assert service.saves[-1].json["test_suite_id"] == 1


@pytest.mark.parametrize("reply", [(401, ""), (302, ""), (200, "<html>Sign in</html>")])
def test_results_wait_for_a_service_that_does_not_know_us(ws, agent, service, reply):
    service.on_save = lambda _: reply
    assert (agent().code, len(service.saves), len(waiting(ws))) == (2, 1, 1)


def test_reads_version_1_and_leaves_what_it_cannot_send(ws, agent, service):
    head = {"version": 1, "url": service.url, "key": "k", "run_time": "2031-01-01", "suite": "t_1"}
    for name, change, body in [
        ("cut", {}, '{"results": ['),
        ("good", {}, '{"results": []}'),
        ("later", {"version": 2}, "{}"),
        ("other", {"url": service.url + "/other"}, "{}"),
        ("split", {"key": "k\r\nX: y"}, "{}"),
    ]:
        ws.write(f"spool/{name}.spool", f"{json.dumps(head | change)}\n{body}\n")
    assert agent("--flush").report == {"saved": 1, "waiting": 1, "rejected": 2}
    assert list(map(identity, service.requests)) == [("k", "2031-01-01", b'{"results": []}')]
    assert [file.stem for file in waiting(ws)] == ["later", "other"]


def test_a_spool_that_cannot_be_written_does_not_stop_a_save(ws, agent, service):
    ws.write("spool", "a file")
    assert (agent().code, len(service.saves)) == (0, 1)
    assert "the results are lost" in leave_unsaved(agent, service).err


def test_the_token_is_only_in_the_header(ws, agent, service):
    service.on_save = lambda save: (401, f"bad {save.headers['Authorization']}")
    run = agent(env={"FIRELINE_SERVER_TOKEN": "old-secret"})
    assert "secret" not in run.out + run.err + waiting(ws)[0].read_text()
    service.on_save = lambda _: None
    assert agent("--flush", "--token-file", ws.write("token", "new-secret\r\n")).code == 0
    sent = [request.headers["Authorization"] for request in service.requests]
    assert sent == ["Bearer old-secret", "Bearer old-secret", "Bearer new-secret"]
    service.url = service.url.replace("//", "//ana:secret@")
    assert "secret" not in agent().error
