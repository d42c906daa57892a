"""The MCP server's protocol and limits. services/test_mcp_client.py has the official client."""

import json
import os
import subprocess

import pytest
from detached import ENDLESS, Jobs
from harness import PROGRAM


class Client:
    def __init__(self, process):
        self.process = process

    def send(self, message):
        line = message if isinstance(message, str) else json.dumps({"jsonrpc": "2.0"} | message)
        print(line, file=self.process.stdin, flush=True)

    def ask(self, message):
        self.send(message)
        return json.loads(self.process.stdout.readline())

    def call(self, tool, **arguments):
        params = {"name": tool, "arguments": arguments}
        result = self.ask({"id": 1, "method": "tools/call", "params": params})["result"]
        return result["isError"], [part["text"] for part in result["content"]]

    def json(self, tool, **arguments):
        failed, texts = self.call(tool, **arguments)
        assert not failed, texts
        return json.loads(texts[0])


@pytest.fixture
def client(ws):
    with subprocess.Popen(
        [PROGRAM, "mcp", "--engine", "local", "--max-rows", "3", "--store", "runs.db"],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        cwd=ws.folder,
        env=os.environ | Jobs(ws).env,
        text=True,
    ) as process:
        yield Client(process)
        process.stdin.close()
        assert (process.stdout.read(), process.wait(60)) == ("", 0)


def test_no_call_lifts_the_row_cap_or_the_guard(ws, client):
    for cap, rows in [({}, 3), ({"max_rows": 0}, 3), ({"max_rows": 99}, 3), ({"max_rows": 2}, 2)]:
        failed, (result, warning) = client.call("query", sql="FROM range(9)", **cap)
        assert (failed, json.loads(result)["rows"]) == (False, rows)
        assert "capped" in warning
    for words, arguments in {
        "read-only": {"sql": "COPY (SELECT 1) TO 'out.csv'"},
        "takes no 'allow_ddl'": {"sql": "SELECT 1", "allow_ddl": True},
        "server or local": {"sql": "SELECT 1", "engine": "sc://elsewhere"},
        "without --engine": {"sql": "SELECT 1", "engine": "server"},
        "of type integer": {"sql": "SELECT 1", "max_rows": "1"},
        "not be negative": {"sql": "SELECT 1", "max_rows": -1},
        "sql is required": {},
    }.items():
        failed, texts = client.call("query", **arguments)
        assert failed
        assert words in texts[0]
    assert "--help" in client.call("profile", source="--help", where="")[1][0]
    assert not client.call("profile", source=str(ws.write("t.csv", "n\n1\n")), where="")[0]
    assert not (ws.folder / "out.csv").exists()


def test_the_row_cap_holds_for_a_checks_default_examples(ws, client):
    ws.write("data.csv", "n\n1\n2\n3\n4\n5\n")
    report = client.json("check", source="data.csv", suite="columns: {n: [in: [9]]}")
    assert (report["suite"], report["results"][0]["examples"]) == ("suite", [1, 2, 3])


def test_a_failed_check_is_an_answer_and_joins_the_history(ws, client):
    ws.write("data.csv", "n\n1\n5\n")
    check = {"source": "data.csv", "suite": "table: [satisfies: 'n < ${top}']"}
    assert client.json("check", **check, parameters={"top": 3})["status"] == "fail"
    job = client.json("check", **check, parameters={"top": 9}, detach=True)["job_id"]
    assert Jobs(ws).ask("wait", job).code == 0
    assert client.json("job_status", job_id=job)["state"] == "succeeded"
    assert (
        client.call("job_logs", job_id=job)[1][0].splitlines()
        == Jobs(ws).log(job).splitlines()[-3:]
    )
    assert [each["id"] for each in client.json("jobs")["jobs"]] == [job]
    assert sorted(run["status"] for run in client.json("history")["runs"]) == ["fail", "pass"]
    assert client.json("history_metric")["dataset"] == "data.csv"


def test_a_long_call_holds_up_no_other_and_can_be_cancelled(client):
    params = {"name": "query", "arguments": {"sql": ENDLESS}}
    client.send({"id": "long", "method": "tools/call", "params": params})
    assert client.json("query", sql="SELECT 7")["data"] == [[7]]
    client.send({"method": "notifications/cancelled", "params": {"requestId": "long"}})


def test_a_bad_message_gets_an_error_and_ends_nothing(client):
    for code, message in [
        (-32700, "{"),
        (-32700, "[" * 100_000),
        (-32600, "[]"),
        (-32600, "1" * (17 << 20)),
        (-32601, {"id": 1, "method": "resources/list"}),
        (-32602, {"id": 1, "method": "tools/call", "params": {"name": "sync"}}),
    ]:
        assert client.ask(message)["error"]["code"] == code
    assert client.ask({"id": "a", "method": "ping"}) == {"jsonrpc": "2.0", "id": "a", "result": {}}
