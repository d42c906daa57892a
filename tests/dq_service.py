"""A stand-in for a DQ service, on loopback. It records every request, and fails on demand."""

import itertools
import json
import threading
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

MAPPING_IDS = itertools.count(100)


def entry(kind, **kwargs):
    kind = kind if kind == "custom_sql" else f"expect_{kind}"
    return {"assertion_mapping_id": next(MAPPING_IDS), "assertion_info": {kind: kwargs}}


def custom_sql(select="*", **clauses):
    clauses = {name.upper().strip("_").replace("_", " "): text for name, text in clauses.items()}
    return entry("custom_sql", SELECT=select, **clauses)


def table_config(*suites, **settings):
    """Each suite is a list of entries. Their ids count from 1."""
    listed = [{"suite_id": n, "expectations": suite} for n, suite in enumerate(suites, 1)]
    return {"table_id": 7, "schema_id": 8, "catalog_id": 9, "suites": listed} | settings


@dataclass
class Request:
    method: str
    path: str
    headers: dict
    body: bytes

    @property
    def json(self):
        return json.loads(self.body)


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.answer(self.server.on_config, self.server.config)

    def do_POST(self):
        self.answer(self.server.on_save, {})

    def answer(self, hook, data):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        request = Request(self.command, self.path, dict(self.headers), body)
        self.server.requests.append(request)
        status, *text = hook(request) or (200, json.dumps({"data": data}))
        if status is None:
            return
        reply = "".join(text).encode()
        self.send_response(status)
        self.send_header("Content-Length", len(reply))
        self.end_headers()
        self.wfile.write(reply)

    def log_message(self, *_):
        pass


HANG_UP = (None,)


class DqService(ThreadingHTTPServer):
    """A hook gives None for the usual reply, `(STATUS, TEXT)`, or `HANG_UP`."""

    request_queue_size = 64

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/api/v1/spark"
        self.config = None
        self.requests = []
        self.on_config = self.on_save = lambda _: None
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    @property
    def saves(self):
        return [request for request in self.requests if request.method == "POST"]

    def results(self, suite=1):
        """Those of the suite's latest save."""
        bodies = [save.json for save in self.saves if save.json["test_suite_id"] == suite]
        return bodies[-1]["results"]

    def statuses(self, suite=1):
        return [result["status"] for result in self.results(suite)]

    def observed(self, suite=1):
        """Each result's observed value, or else its count of unexpected rows."""
        found = [result["run_event"]["result"] for result in self.results(suite)]
        return [each.get("observed_value", each.get("unexpected_count")) for each in found]


def run_agent(ws, service, *flags, table=("lake", "sales", "orders"), env=None):
    names = itertools.chain(*zip(("--catalog", "--schema", "--table"), table, strict=False))
    spool = ["--spool", ws.folder / "spool"]
    unset = dict.fromkeys(["SPARK_REMOTE", "FIRELINE_SERVER_TOKEN"], "")
    return ws.run("agent", "--url", service.url, *spool, *names, *flags, env=unset | (env or {}))
