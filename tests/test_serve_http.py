"""Who may use `fireline serve`, what it refuses, and what it says of itself."""

import base64
import json
import re
import socket
import ssl
import subprocess
from pathlib import Path

import pytest
from harness import ROOT
from serving import (
    CONFIG,
    COUNTING,
    ORDERS,
    SAVE,
    TOKEN,
    WITH_TOKEN,
    Served,
    counted,
)

SUITE = f"{ORDERS}/suites/daily"
LIMIT = 20_000


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    """It has one table with one suite, and no test may leave a run in it."""
    with Served(tmp_path_factory.mktemp("served"), f"--max-body={LIMIT}", token=TOKEN) as started:
        started.suite = started.register(COUNTING)
        yield started
        assert started.runs() == []
        assert json.loads(started.send("GET", SUITE).text) == json.loads(json.dumps(COUNTING))
    assert TOKEN not in started.log.read_text()


def operations(served):
    paths = served.get("/openapi.json")["paths"]
    return {(method.upper(), path) for path, methods in paths.items() for method in methods}


def test_the_manual_and_the_openapi_document_list_the_same_routes(served):
    rows = re.findall(
        r"^\| ([A-Z, ]+) \| (`/[^|]*`) \|", (ROOT / "docs/serve.md").read_text(), re.M
    )
    manual = {
        (method, path.strip("`"))
        for methods, paths in rows
        for method in methods.split(", ")
        for path in paths.split(", ")
    }
    calls = "save set-excluded save-lineage lineage remove datasets list load metrics series"
    manual.remove(("POST", "/api/v1/store/CALL"))
    manual |= {("POST", f"/api/v1/store/{call}") for call in calls.split()}
    assert operations(served) == manual


def test_every_route_but_health_needs_the_token(served):
    for method, path in operations(served) - {("GET", "/healthz")} | {("GET", "/unknown")}:
        path = path.format(table=1, suite="daily", run=1)
        answer = served.send(method, path, "{}", {"Authorization": None})
        assert answer.refuses(401, "a token is needed")
        assert "Bearer" in answer.headers.get_all("WWW-Authenticate")
    assert served.call("GET", "/healthz", headers={"Authorization": None}) == {"status": "ok"}

    def basic(pair):
        return "Basic " + base64.b64encode(pair.encode()).decode()

    def status(credentials):
        return served.send("GET", ORDERS, headers={"Authorization": credentials}).status

    right = [f"bearer  {TOKEN}", basic(f"any:{TOKEN}"), basic(f"a:{TOKEN}"), basic(f":{TOKEN}")]
    assert set(map(status, right)) == {200}
    wrong = [TOKEN, f"Bearer {TOKEN}x", f"Bearer {TOKEN[:-1]}", basic(TOKEN), "Basic !", "Basic"]
    assert set(map(status, wrong)) == {401}


def test_without_a_token_it_serves_only_this_machine(tmp_path):
    with Served(tmp_path) as served:
        assert served.url == f"http://127.0.0.1:{served.port}"
        sockets = [line.split() for line in Path("/proc/net/tcp").read_text().splitlines()]
        listening = {s[1] for s in sockets if s[1].endswith(f":{served.port:04X}") and s[3] == "0A"}
        assert listening == {f"0100007F:{served.port:04X}"}
        assert served.call("GET", "/api/v1/tables", headers={"Host": "localhost:1"})
        for header, reason in [
            ({"Host": "example.test"}, "only to a loopback host"),
            ({"Origin": "http://example.test"}, "may not use this server"),
        ]:
            assert served.send("PUT", ORDERS, {}, header).refuses(403, reason)


def test_bad_settings_keep_it_from_starting(ws, served):
    ws.write("empty", "\n")
    ws.write("spaced", "a b\n")
    # This store cannot be made, so that nothing would listen even if a guard failed.
    unmade = ["--store", "missing/runs.db"]
    made = ["--store", "runs.db", "--port"]
    for flags, reason in [
        *[([*unmade, "--host", host], "needs a token") for host in ("0.0.0.0", "::", "a.test")],
        ([*unmade, "--token-file", "empty"], "the first line of empty is empty"),
        ([*unmade, "--token-file", "spaced"], "without spaces"),
        ([*unmade, "--discovery-hub", "hub"], "needs an http or https URL"),
        ([*unmade, "--tls-cert", "empty"], "--tls-key"),
        (["--store", served.url], "must be a file"),
        (["--store", "spaced"], "not a Fireline store"),
        ([*made, 0, "--tls-cert", "empty", "--tls-key", "empty"], "must be a certificate"),
        ([*made, served.port], "already in use"),
    ]:
        run = ws.run("serve", *flags, env={"FIRELINE_SERVER_TOKEN": ""})
        assert (run.code, run.out) == (2, "")
        assert reason in run.err


def test_tls(ws):
    request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -noenc -subj /CN=test"
    files = "-addext subjectAltName=IP:127.0.0.1 -keyout key.pem -out cert.pem"
    command = ["openssl", *request.split(), *files.split()]
    subprocess.run(command, cwd=ws.folder, capture_output=True, check=True)
    ws.write("token", f"{TOKEN}\n")
    flags = ["--tls-cert", "cert.pem", "--tls-key", "key.pem", "--token-file", "token"]
    trust = ssl.create_default_context(cafile=ws.folder / "cert.pem")
    with Served(ws.folder, *flags, tls=trust) as served:
        assert served.url.startswith("https://")
        assert served.send("GET", ORDERS).status == 401
        listing = ["history", "--store", served.url, "--format", "json"]
        assert "certificate" in ws.run(*listing, env=WITH_TOKEN).error
        trusting = WITH_TOKEN | {"FIRELINE_SERVER_CA_FILE": "cert.pem"}
        assert ws.run(*listing, env=trusting).report["runs"] == []


def test_malformed_requests_get_the_reason(served):
    good = counted(served.suite, 1)

    def result(**changes):
        return good | {"results": [good["results"][0] | changes]}

    negative = {"result": {"element_count": 1, "unexpected_count": -1}}
    for body, status, reason in [
        ("", 400, "the body is empty"),
        ('{\n"a": }', 400, "line 2 is not JSON"),
        (json.dumps(good)[:-1], 400, "cut short"),
        (b'{"a": "\xff"}', 400, "UTF-8"),
        ("[" * 5000, 400, "nested more than 64 deep"),
        ([], 400, "the body must be a JSON object"),
        (good | {"table_id": None}, 400, "table_id is missing"),
        (good | {"table_id": 2**63}, 400, "table_id must be a JSON integer"),
        (good | {"results": [1]}, 400, "results[0] must be a JSON object"),
        (good | {"results": []}, 400, "results is empty"),
        (good | {"execution_type": "a\nb"}, 400, "execution_type must be"),
        (result(status="OK"), 400, "results[0].status must be SUCCESS, FAILURE or SKIPPED"),
        (result(run_event={"result": 1}), 400, "results[0].run_event.result must be"),
        (result(run_event=negative), 400, "results[0] has a count below zero"),
        (good | {"table_id": 9}, 404, "no table is registered with the id 9"),
        (good | {"test_suite_id": 9}, 404, "no suite has the id 9"),
    ]:
        assert served.send("POST", SAVE, body).refuses(status, reason)

    for header, status, reason in [
        ({"Fireline-Run-Time": "12:00"}, 400, "Fireline-Run-Time must be a time"),
        ({"Idempotency-Key": "k" * 1001}, 400, "Idempotency-Key must be"),
        ({"Content-Encoding": "gzip"}, 415, "plain JSON"),
        ({"Content-Type": "multipart/form-data; boundary=x"}, 415, "plain JSON"),
    ]:
        assert served.send("POST", SAVE, good, header).refuses(status, reason)

    for line, body, status, reason in [
        (f"GET {CONFIG}?table_name=orders", None, 400, "give catalog_name"),
        (f"GET {CONFIG}?table_id=x%FF", None, 400, "table_id must be a whole number"),
        (f"GET {CONFIG}?table_id=1&table_id=2", None, 400, "more than once"),
        (f"GET {CONFIG}?table_id=1&assertion_ids=1,x", None, 400, "assertion_ids must be"),
        (f"GET {CONFIG}?catalog_name=a&schema_name=b&table_name=c", None, 404, "'a.b.c'"),
        ("GET /api/v1/runs?sinse=1", None, 400, "did you mean 'since'"),
        ("GET /api/v1/runs?since=June", None, 400, "since must be a date"),
        ("GET /api/v1/runs/1", None, 404, "no run 1"),
        ("GET /api/v1/series", None, 400, "dataset is missing"),
        ("GET /api/v1/tables/orders", None, 400, "catalog.schema.table"),
        ("POST /api/v1/tables", {"catalog": "a"}, 400, "schema must be"),
        (f"PUT {ORDERS}", {"scan_limt": 1}, 400, "did you mean 'scan_limit'"),
        (f"PUT {ORDERS}", {"scan_limit": 0}, 400, "scan_limit must be from 1"),
        (f"PUT {ORDERS}", {"table_type": "VIEW"}, 400, "TABLE or VIRTUAL_VIEW"),
        (f"PUT {ORDERS}", {"quality_query": "q", "row_filter": "f"}, 400, "or row_filter"),
        (f"PUT {SUITE}", {"columns": {}}, 400, "an array of expectations"),
        (f"PUT {SUITE}", [{"type": "a"}, 1], 400, "expectations[1] needs a type"),
        (f"PUT {SUITE}", [{"type": "a", "kwargs": 1}], 400, "the kwargs of expectations[0]"),
        (f"PUT {SUITE}", [{"assertion_info": {}}], 400, "with one key"),
        (f"PUT {SUITE}%0A", [], 400, "a suite's name must be"),
        (f"PATCH {SUITE}", {"active": 1}, 400, "active must be a JSON boolean"),
        ("POST /api/v1/store/list", {"filter": {"tags": 1}}, 400, "filter cannot be read"),
        (f"POST /{'x' * 8000}", {}, 404, "there is no route"),
        (f"GET /{'x' * 9000}", None, 414, "too long"),
        (f"GET {SAVE}", None, 405, "takes POST, not GET"),
    ]:
        assert served.send(*line.split(), body).refuses(status, reason)
    assert "GET /api/v1/runs/1: 404 " in served.log.read_text()

    with socket.create_connection(("127.0.0.1", served.port)) as raw:
        raw.sendall(b"hello\r\n")
        raw.shutdown(socket.SHUT_WR)
        with raw.makefile() as reply:
            assert re.fullmatch(r"HTTP/1.1 400 .*cannot be read as HTTP.*", reply.read(), re.S)


def test_a_body_may_be_as_large_as_the_limit(served):
    form = {"Content-Type": "application/x-www-form-urlencoded"}  # What `curl -d` sends.
    assert served.send("PUT", ORDERS, "{}".ljust(LIMIT), form).status == 200
    for body in ["{}".ljust(LIMIT + 1), b" " * 5_000_000, iter([b"{}", b" " * LIMIT])]:
        assert served.send("PUT", ORDERS, body).refuses(413, "more than the 20,000 bytes")
    # A length that is too large is refused before any of the body has come.
    assert served.send("PUT", ORDERS, None, {"Content-Length": 10**12}).status == 413


def test_metrics_count_requests_and_show_the_newest_runs(tmp_path):
    with Served(tmp_path) as served:
        body = counted(served.register(COUNTING, dataset='a"b\\c'), 1)
        served.call("POST", SAVE, body, {"Fireline-Run-Time": "1970-01-01T00:01:00Z"})
        body["results"][0]["status"] = "FAILURE"
        served.call("POST", SAVE, body, {"Fireline-Run-Time": "1970-01-01T00:02:00Z"})
        served.send("GET", "/api/v1/runs/7")
        served.send("GET", "/anything")
        lines = served.send("GET", "/metrics").text.splitlines()
    run = r'dataset="a\"b\\c",suite="daily"'
    assert set(lines) >= {
        f'fireline_http_requests_total{{route="POST {SAVE}",status="201"}} 2',
        'fireline_http_requests_total{route="GET /api/v1/runs/{run}",status="404"} 1',
        'fireline_http_requests_total{route="none",status="404"} 1',
        f'fireline_http_request_duration_seconds_bucket{{route="POST {SAVE}",le="+Inf"}} 2',
        f"fireline_last_run_timestamp_seconds{{{run}}} 120",
        f'fireline_last_run_rules{{{run},verdict="passed"}} 0',
        f'fireline_last_run_rules{{{run},verdict="failed"}} 1',
    }
