"""Runs `fireline serve` on loopback, and talks to it."""

import http.client
import json
import os
import subprocess
from contextlib import closing
from dataclasses import dataclass
from urllib.parse import urlsplit

from harness import PROGRAM

TOKEN = "s3cret:token"
WITH_TOKEN = {"FIRELINE_SERVER_TOKEN": TOKEN}
ORDERS = "/api/v1/tables/lake.sales.orders"
CONFIG = "/api/v1/spark/config"
ORDERS_CONFIG = f"{CONFIG}?catalog_name=lake&schema_name=sales&table_name=orders"
SAVE = "/api/v1/spark/save-results"


def expectation(kind, **kwargs):
    return {"expectation_type": f"expect_{kind}", "kwargs": kwargs}


def suite_of(*entries, **more):
    return {"expectation_suite_name": "daily", "expectations": entries} | more


@dataclass
class Answer:
    status: int
    headers: http.client.HTTPMessage
    text: str

    @classmethod
    def of(cls, response):
        return cls(response.status, response.headers, response.read().decode())

    @property
    def json(self):
        return json.loads(self.text)

    def refuses(self, status, reason):
        assert self.status == status, self.text
        assert reason in self.json["error"]
        return True


class Served:
    """A server on a free port. Its store is `served.db` in the folder, and its log `served.log`."""

    def __init__(self, folder, *flags, token="", env=None, tls=None):
        self.log = folder / "served.log"
        self.tls = tls
        self.headers = {"Authorization": f"Bearer {token}"} if token else {}
        with self.log.open("a") as log:
            self.process = subprocess.Popen(
                [PROGRAM, "serve", "--store", "served.db", "--port", "0", *flags],
                cwd=folder,
                env=os.environ | {"FIRELINE_SERVER_TOKEN": token} | (env or {}),
                stdout=subprocess.PIPE,
                stderr=log,
                text=True,
            )
        with self.process.stdout as output:
            self.url = output.readline().removeprefix("Listening on ").strip()
        assert self.url, (self.process.wait(), self.log.read_text())
        self.port = urlsplit(self.url).port

    def __enter__(self):
        return self

    def __exit__(self, *_):
        if self.process.returncode is None:
            self.process.terminate()
            assert self.process.wait(60) == 0, self.log.read_text()[-2000:]

    def connect(self):
        if self.tls:
            return http.client.HTTPSConnection("127.0.0.1", self.port, timeout=60, context=self.tls)
        return http.client.HTTPConnection("127.0.0.1", self.port, timeout=60)

    def send(self, method, path, body=None, headers=None):
        """A dict or a list goes as JSON. A header that is None is left out."""
        headers = {k: v for k, v in (self.headers | (headers or {})).items() if v is not None}
        body = json.dumps(body) if isinstance(body, dict | list) else body
        with closing(self.connect()) as connection:
            connection.request(method, path, body, headers)
            return Answer.of(connection.getresponse())

    def call(self, method, path, body=None, headers=None):
        answer = self.send(method, path, body, headers)
        assert answer.status in (200, 201), answer.text
        return answer.json

    def get(self, path):
        return self.call("GET", path)

    def runs(self):
        return self.get("/api/v1/runs")["runs"]

    def register(self, suite, table=ORDERS, name="daily", **settings):
        self.call("PUT", table, settings)
        return self.call("PUT", f"{table}/suites/{name}", suite)


COUNTING = suite_of(expectation("table_row_count_to_be_between", min_value=0))


def counted(suite, rows):
    """What an agent saves for the registered suite `COUNTING`."""
    result = {
        "assertion_mapping_id": suite["expectations"][0]["assertion_mapping_id"],
        "assertion_name": "expect_table_row_count_to_be_between",
        "status": "SUCCESS",
        "run_event": {"result": {"observed_value": rows}},
    }
    return {"table_id": suite["table_id"], "test_suite_id": suite["suite_id"], "results": [result]}
