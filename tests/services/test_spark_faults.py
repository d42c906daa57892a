"""The Spark client against a stand-in server, for what real Spark cannot be made to do or show."""

import json
import socket

import pytest
from grpc import StatusCode
from spark_doubles import COMPLETE, rows_response, stand_in

pytestmark = pytest.mark.budget(300)

TOKEN = "s3cr3t/t0ken=="
SESSION = "0b0e7a52-6f0c-4d0e-9a55-3c1f7d1b2a10"
DROPPED = (StatusCode.UNAVAILABLE, "dropped")
NOT_FOUND = (StatusCode.INTERNAL, "[INVALID_HANDLE.OPERATION_NOT_FOUND] Operation not found.")
ONE_ROW = [rows_response("a", [1]), COMPLETE]


def query(ws, url, *flags, env=None):
    return ws.run("query", "SELECT n FROM t", "--engine", url, *flags, env=env)


def numbers(run):
    assert run.code == 0, run.err
    return [json.loads(line)["n"] for line in run.out.splitlines()]


def failure(run):
    (line,) = run.err.splitlines()
    return json.loads(line)


def test_every_record_batch_of_a_response_is_read(ws):
    script = [rows_response("a", [1, 2], [3, 4, 5], declared=5), rows_response("b", [6]), COMPLETE]
    with stand_in(script) as server:
        assert numbers(query(ws, server.url)) == [1, 2, 3, 4, 5, 6]


@pytest.mark.parametrize("declared", [2, 6])
def test_a_wrong_row_count_is_an_error_and_interrupts(ws, declared):
    with stand_in([rows_response("a", [1, 2], [3, 4, 5], declared=declared), COMPLETE]) as server:
        run = query(ws, server.url)
    assert run.code == 2
    assert run.error == f"Spark declared {declared} rows in a response that holds 5"
    assert len(server.requests("Interrupt")) == 1


def test_a_missing_response_is_an_error(ws):
    script = [rows_response("a", [1, 2], offset=0), rows_response("c", [5], offset=4), COMPLETE]
    with stand_in(script) as server:
        run = query(ws, server.url)
    assert run.code == 2
    assert "follows row 4, after 2 rows had arrived" in failure(run)["error"]


def test_damaged_arrow_data_is_an_error(ws):
    response = rows_response("a", [1, 2, 3])
    response.arrow_batch.data = response.arrow_batch.data[:-20]
    with stand_in([response, COMPLETE]) as server:
        run = query(ws, server.url)
    assert run.code == 2
    assert run.error.startswith("Spark sent damaged Arrow data")


def test_a_stream_that_ends_early_is_resumed_after_its_last_response(ws):
    scripts = [rows_response("a", [1])], [DROPPED], [rows_response("b", [2])], [COMPLETE]
    with stand_in(*scripts) as server:
        assert numbers(query(ws, server.url)) == [1, 2]
    (submitted,) = server.requests("ExecutePlan")
    resumed = [(r.operation_id, r.last_response_id) for r in server.requests("ReattachExecute")]
    assert resumed == [(submitted.operation_id, last) for last in "aab"]


@pytest.mark.parametrize("afterwards", [[], [DROPPED]], ids=["empty", "dropped"])
def test_a_stream_that_never_completes_is_given_up(ws, afterwards):
    with stand_in([rows_response("a", [1])], afterwards) as server:
        run = query(ws, server.url)
    assert (run.code, failure(run)["retryable"]) == (2, True)
    assert len(server.requests("ReattachExecute")) == 5
    (interrupt,) = server.requests("Interrupt")
    assert interrupt.operation_id == server.requests("ExecutePlan")[0].operation_id


@pytest.mark.parametrize(
    ("first", "server_side_id"),
    [([rows_response("a", [1])], "first"), ([DROPPED], "")],
    ids=["after a response", "on a server that may have restarted"],
)
def test_a_statement_that_may_have_run_is_not_sent_again(ws, first, server_side_id):
    with stand_in(first, [NOT_FOUND], server_side_id=server_side_id) as server:
        run = query(ws, server.url)
    assert run.code == 2
    assert "OPERATION_NOT_FOUND" in failure(run)["error"]
    assert len(server.requests("ExecutePlan")) == 1


def test_a_query_takes_four_calls(ws):
    with stand_in(ONE_ROW) as server:
        assert numbers(query(ws, server.url)) == [1]
    methods = [method for method, _ in server.calls]
    assert methods == ["Config", "ExecutePlan", "ReleaseExecute", "ReleaseSession"]


def test_parameters_reach_every_call(ws):
    parameters = f"token={TOKEN};user_id=j%C3%B6rg;user_agent=etl;X-Cluster=a%3Bb+c"
    with stand_in(ONE_ROW) as server:
        url = f"{server.url}/;{parameters};session_id={SESSION}"
        assert numbers(query(ws, url, env={"FIRELINE_TOKEN": "loses"})) == [1]
    assert [method for method, _ in server.calls] == ["Config", "ExecutePlan", "ReleaseExecute"]
    for (_, request), headers in zip(server.calls, server.headers, strict=True):
        assert (request.session_id, request.user_context.user_id) == (SESSION, "jörg")
        assert request.client_type == "etl"
        assert headers.keys() - {"user-agent"} == {"authorization", "x-cluster"}
        assert (headers["authorization"], headers["x-cluster"]) == (f"Bearer {TOKEN}", "a;b+c")


@pytest.mark.parametrize("source", ["file", "FIRELINE_TOKEN", "SPARK_CONNECT_AUTHENTICATE_TOKEN"])
def test_a_token_need_not_be_in_the_url(ws, source):
    flags = ["--token-file", ws.write("token", TOKEN + "\n")] if source == "file" else []
    with stand_in(ONE_ROW) as server:
        assert numbers(query(ws, server.url, *flags, env={} if flags else {source: TOKEN})) == [1]
    assert {headers["authorization"] for headers in server.headers} == {f"Bearer {TOKEN}"}


@pytest.mark.parametrize(
    ("status", "code"), [(StatusCode.UNAUTHENTICATED, 2), (StatusCode.INTERNAL, 1)]
)
def test_a_token_that_the_server_echoes_is_hidden(ws, status, code):
    tracing = {"GRPC_VERBOSITY": "debug", "GRPC_TRACE": "http"}
    with stand_in([(status, f"bad token {TOKEN}")]) as server:
        run = query(ws, f"{server.url}/;token={TOKEN}", env=tracing)
    assert (run.code, failure(run)["retryable"]) == (code, False)
    assert run.error.endswith("bad token ***")


def test_a_forbidden_setting_is_left_out_only_if_no_expression_depends_on_it(ws):
    with stand_in(ONE_ROW, forbidden_setting="spark.sql.parquet.mergeSchema") as server:
        assert numbers(query(ws, server.url)) == [1]
    with stand_in(ONE_ROW, forbidden_setting="spark.sql.ansi.enabled") as server:
        run = query(ws, server.url)
    assert run.code == 2
    assert run.error.endswith("refused the session: [NOT_ALLOWED] spark.sql.ansi.enabled")


@pytest.mark.parametrize(("refuses", "limits"), [(False, ["2500", "100"]), (True, ["2500"])])
def test_the_limit_on_compiled_fields_is_put_back_and_may_be_refused(ws, refuses, limits):
    key = "spark.sql.codegen.maxFields"
    suite = {"table": [{"size": None, "where": f"n < {n}"} for n in range(30)]}
    counts = [rows_response("a", [7], columns=31), COMPLETE]
    with stand_in(counts, forbidden_setting=refuses and key) as server:
        assert ws.check("t", suite, "--engine", server.url).values == [7] * 30
    pairs = [pair for request in server.requests("Config") for pair in request.operation.set.pairs]
    assert [pair.value for pair in pairs if pair.key == key] == limits


def test_proxy_variables_do_not_apply_to_loopback(ws):
    with socket.socket() as closed, stand_in(ONE_ROW) as server:
        closed.bind(("127.0.0.1", 0))
        proxy = f"http://127.0.0.1:{closed.getsockname()[1]}"
        env = {"grpc_proxy": proxy, "https_proxy": proxy, "no_proxy": "", "no_grpc_proxy": ""}
        assert numbers(query(ws, server.url, env=env)) == [1]


@pytest.mark.parametrize(
    ("listening", "limit", "words"),
    [(False, "1h", "Connection refused"), (True, "1s", "did not answer in time")],
    ids=["down", "mute"],
)
def test_a_server_that_is_down_or_mute_is_a_retryable_error(ws, listening, limit, words):
    with socket.socket() as server:
        server.bind(("127.0.0.1", 0))
        if listening:
            server.listen()
        address = f"127.0.0.1:{server.getsockname()[1]}"
        run = query(ws, f"sc://{address}/;token={TOKEN}", "--connect-timeout", limit)
    assert (run.code, failure(run)["retryable"]) == (2, True)
    assert address in run.error
    assert words in run.error
    assert TOKEN not in run.err
