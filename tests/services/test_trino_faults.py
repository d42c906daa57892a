"""The Trino client against a real server, through a proxy that causes faults."""

import json
import time
from collections import Counter
from dataclasses import replace

import pytest
from trino_proxy import Reply, TrinoProxy
from trino_runs import ENDLESS_ROWS, MANY, MANY_ROWS, Watched, assert_all_of_many_rows, query, rows

ONE = "SELECT 1 AS n"
# Each takes the reply that Trino really gave.
FAULTS = {
    "429": lambda _: Reply(429),
    "502": lambda _: Reply(502),
    "503": lambda _: Reply(503),
    "504": lambda _: Reply(504),
    "empty": lambda _: Reply(200),
    "hang-up": lambda _: None,
    "cut": lambda reply: replace(reply, cut_at=len(reply.body) // 2),
    "cut, no length": lambda reply: replace(reply, cut_at=len(reply.body) // 2, has_length=False),
}


@pytest.fixture
def proxy(trino):
    with TrinoProxy(trino.address) as running:
        yield running


def fail_once(is_chosen, fault):
    """Spoils the first reply that is chosen, at each path."""
    spoilt = set()

    def answer(request):
        reply = request.forward()
        if request.path in spoilt or not is_chosen(request, reply):
            return reply
        spoilt.add(request.path)
        return fault(reply)

    return answer


def has_rows(request, reply):
    return request.method == "GET" and "data" in reply.page


def is_submission(request, _):
    return request.method == "POST"


def after_first_rows(fault):
    """Lets one page of rows through, and spoils every later one."""
    first = []

    def answer(request):
        reply = request.forward()
        if has_rows(request, reply):
            first.append(request.path)
            if request.path != first[0]:
                return fault(reply)
        return reply

    return answer


def edited(reply, **fields):
    page = {name: value for name, value in (reply.page | fields).items() if value is not None}
    return Reply(body=json.dumps(page).encode())


@pytest.mark.parametrize("fault", FAULTS)
def test_a_page_is_asked_for_again_and_no_row_is_lost_or_repeated(ws, proxy, fault):
    proxy.answer = fail_once(has_rows, FAULTS[fault])
    assert_all_of_many_rows(query(ws, proxy.url, MANY_ROWS))
    times_asked = Counter(request.path for request in proxy.sent("GET"))
    assert list(times_asked.values()).count(2) > 1
    assert len(proxy.sent("POST")) == 1


@pytest.mark.parametrize("fault", ["503", "cut", "cut, no length"])
def test_a_lasting_fault_in_mid_result_is_an_error_and_cancels(ws, trino, proxy, fault):
    watched = Watched(trino, ENDLESS_ROWS)
    proxy.answer = after_first_rows(FAULTS[fault])
    run = query(ws, proxy.url, watched.sql, "--connect-timeout", "1s")
    error = json.loads(run.err)
    assert (run.code, error["retryable"]) == (2, True)
    assert "gave up after" in error["error"]
    watched.wait_until_cancelled()


def test_a_result_that_just_stops_is_an_error(ws, proxy):
    def answer(request):
        reply = request.forward()
        if not has_rows(request, reply):
            return reply
        replace(request, method="DELETE").forward()
        return edited(reply, nextUri=None, stats={"state": "RUNNING"})

    proxy.answer = answer
    run = query(ws, proxy.url, MANY_ROWS)
    assert len(run.out.splitlines()) < MANY
    assert run.code == 2
    assert "ended the result while the query's state was 'RUNNING'" in run.err


@pytest.mark.parametrize("data", [[[1, 2]], [[]], [7], {"segments": []}])
def test_rows_of_the_wrong_shape_are_an_error(ws, proxy, data):
    proxy.answer = fail_once(has_rows, lambda reply: edited(reply, data=data))
    run = query(ws, proxy.url, ONE)
    assert (run.code, run.error) == (2, "Trino sent rows that do not match the result's columns")


@pytest.mark.parametrize("fault", ["502", "empty", "hang-up"])
def test_a_read_is_submitted_again(ws, proxy, fault):
    proxy.answer = fail_once(is_submission, FAULTS[fault])
    assert rows(query(ws, proxy.url, ONE)) == [{"n": 1}]
    assert len(proxy.sent("POST")) == 2


@pytest.mark.parametrize("fault", ["502", "504", "empty", "hang-up", "cut"])
def test_a_write_that_may_have_started_is_not_submitted_again(ws, proxy, fault):
    proxy.answer = fail_once(is_submission, FAULTS[fault])
    run = query(ws, proxy.url, "DROP TABLE IF EXISTS memory.default.absent", "--allow-ddl")
    assert run.code == 2
    assert run.error.endswith("the statement may have run, so it was not sent again")
    assert len(proxy.sent("POST")) == 1


def test_a_declined_write_is_submitted_again_after_the_time_asked_for(ws, trino, proxy):
    times = []

    def answer(request):
        times.append(time.monotonic())
        return Reply(429, headers={"Retry-After": "1"}) if len(times) == 1 else request.forward()

    proxy.answer = answer
    table = f"hive.{trino.schema}.faults_written"
    assert query(ws, proxy.url, f"CREATE TABLE {table} AS {ONE}", "--allow-ddl").code == 0
    assert times[1] - times[0] >= 1
    assert trino.sql(f"SELECT n FROM {table}") == [(1,)]


def test_a_timeout_ends_the_wait_for_a_retry(ws, proxy):
    proxy.answer = lambda _: Reply(503, headers={"Retry-After": "50"})
    run = query(ws, proxy.url, ONE, "--timeout", "1s")
    assert (run.code, run.error) == (1, "timed out after 1s")


def test_a_cancellation_is_retried(ws, trino, proxy):
    def answer(request):
        is_first = request.method == "DELETE" and len(proxy.sent("DELETE")) == 1
        return Reply(503) if is_first else request.forward()

    proxy.answer = answer
    watched = Watched(trino, ENDLESS_ROWS)
    assert ws.run("query", watched.sql, "--engine", proxy.url, "--max-rows", 1).code == 0
    watched.wait_until_cancelled()


def test_credentials_do_not_follow_a_link_to_another_server(ws, trino, proxy):
    with TrinoProxy(trino.address) as other:

        def hand_over(request):
            assert request.headers["Authorization"] == "Bearer hunter2"
            del request.headers["Authorization"]
            reply = request.forward()
            link = reply.page["nextUri"].replace(proxy.address, other.address)
            return edited(reply, nextUri=link)

        proxy.answer = hand_over
        assert rows(query(ws, proxy.url, ONE, env={"FIRELINE_TOKEN": "hunter2"})) == [{"n": 1}]
    assert {request.headers["Authorization"] for request in other.requests} == {None}


def test_a_redirect_is_not_followed(ws, proxy):
    proxy.answer = lambda _: Reply(307, headers={"Location": "/v1/statement/elsewhere"})
    run = query(ws, proxy.url, ONE)
    assert (run.code, len(proxy.requests)) == (2, 1)
    assert run.error.endswith("refused a request (HTTP 307)")


def test_an_error_page_that_quotes_the_request_shows_no_secret(ws, proxy):
    proxy.answer = lambda request: Reply(400, f"bad {request.headers['Authorization']}".encode())
    run = query(ws, proxy.url, ONE, env={"FIRELINE_PASSWORD": "hunter2"})
    assert run.error.endswith("refused a request (HTTP 400): bad Basic ***")


def test_loopback_is_reached_without_the_environments_proxy(ws, trino, proxy):
    env = {"http_proxy": f"http://{proxy.address}", "no_proxy": "", "NO_PROXY": ""}
    assert rows(query(ws, trino.url, ONE, env=env)) == [{"n": 1}]
