"""`exec` and `cluster` against a stand-in, for what a healthy cluster does not do."""

import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

APPS = "/ws/v1/cluster/apps?states=RUNNING&applicationTypes=SPARK"


@pytest.fixture
def rm():
    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            server.asked.append(self.path)
            status, body = server.routes.get(self.path, (404, "no such thing"))
            self.send_response(status)
            self.send_header("Location", str(body))
            self.end_headers()
            self.wfile.write((body if isinstance(body, str) else json.dumps(body)).encode())

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.routes, server.asked = {}, []
        server.url = f"http://ana:hush-hush@127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever).start()
        yield server
        server.shutdown()


def test_the_connect_server_is_chosen_behind_a_standby(ws, rm):
    apps = [{"id": "app_1", "name": "etl"}, {"id": "app_2", "name": "Spark CONNECT"}]
    rm.routes = {
        APPS: (307, "/active"),
        "/active": (200, {"apps": {"app": apps}}),
        "/proxy/app_2/api/v1/applications/app_2/jobs": (
            200,
            [{"jobId": 2**62, "name": "?password=hush"}],
        ),
    }
    run = ws.run("exec", "/jobs", "--compact", env={"SCQ_YARN_RM": rm.url})
    assert run.out == f'[{{"jobId":{2**62},"name":"?password=***"}}]\n'


@pytest.mark.parametrize(
    ("answer", "words"),
    [
        ((200, {"apps": None}), "no Spark application"),
        ((200, "<html>Sign in</html>"), "no JSON"),
        ((403, {"RemoteException": {"message": "not allowed"}}), "HTTP 403: not allowed"),
        ((302, APPS), "without end"),
    ],
)
def test_a_fault_is_exit_2_with_its_cause(ws, rm, answer, words):
    rm.routes[APPS] = answer
    run = ws.run("exec", "jobs", "--rm", rm.url)
    assert run.code == 2
    assert words in run.error
    assert "hush" not in run.error


@pytest.mark.parametrize("command", ["exec", "cluster"])
def test_a_path_cannot_climb_and_there_is_no_default_host(ws, rm, command):
    for path in ("../../stages/stage/kill", "%2e%2E/x", "%252e./x"):
        assert "'..'" in ws.run(command, path, "--rm", rm.url).error
    assert rm.asked == []
    assert "--rm" in ws.run(command, env={"SCQ_YARN_RM": ""}).error
