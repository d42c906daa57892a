"""`s3://` sources on a real server, through a proxy that counts bytes and makes faults."""

import gzip
import http.client
import threading
from contextlib import closing
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import cycle

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from pyarrow.fs import S3FileSystem

from tools.servers.s3 import ACCESS_KEY, SECRET_KEY, start_s3

ROWS = 200_000
SUM = "columns: {n: sum}"


class Relay(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def do_GET(self):
        fault = next(self.server.faults)
        if fault == "busy":
            self.send_response(503)
            self.send_header("Content-Length", "0")
            self.end_headers()
            return
        with closing(http.client.HTTPConnection(self.server.target)) as server:
            server.request(self.command, self.path, headers=dict(self.headers))
            answer = server.getresponse()
            body = answer.read()
        self.send_response_only(answer.status)
        for name, value in answer.getheaders():
            if name.lower() not in ("transfer-encoding", "content-length"):
                self.send_header(name, value)
        self.send_header("Content-Length", answer.getheader("Content-Length", str(len(body))))
        self.end_headers()
        self.server.fetched += len(body)
        self.close_connection = fault == "cut"
        self.wfile.write(body[: len(body) // 2] if fault == "cut" else body)

    do_HEAD = do_GET

    def log_message(self, *_):
        pass


@pytest.fixture(scope="module")
def lake():
    with start_s3() as url:
        login = {"access_key": ACCESS_KEY, "secret_key": SECRET_KEY, "region": "us-east-1"}
        store = S3FileSystem(endpoint_override=url, allow_bucket_creation=True, **login)
        store.create_dir("lake")
        noise = np.random.default_rng(1).random((ROWS, 8))
        table = pa.table({"n": np.arange(ROWS) % 10} | {f"x{i}": noise[:, i] for i in range(8)})
        for day in (1, 2):
            pq.write_table(table, f"lake/wide/day={day}/a b.parquet", filesystem=store)
        files = {
            "wide/_SUCCESS": b"done",
            "text/a.csv.gz": gzip.compress(b"n\n1\n2\n"),
            "text/deep/b.csv": b"n\n4\n",
            "delta/_delta_log/00000000000000000000.json": b"{}",
            "delta/day=1/a.csv": b"n\n1\n",
        }
        for name, content in files.items():
            with store.open_output_stream(f"lake/{name}", compression=None) as file:
                file.write(content)
        yield url.removeprefix("http://")


@pytest.fixture
def proxy(lake, monkeypatch):
    with ThreadingHTTPServer(("127.0.0.1", 0), Relay) as server:
        server.target, server.faults, server.fetched = lake, cycle([None]), 0
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        monkeypatch.setenv("AWS_ENDPOINT_URL_S3", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("AWS_ACCESS_KEY_ID", ACCESS_KEY)
        monkeypatch.setenv("AWS_SECRET_ACCESS_KEY", SECRET_KEY)
        yield server
        server.shutdown()


def test_only_the_needed_ranges_are_fetched(ws, proxy):
    run = ws.check("s3://lake/wide", SUM, "--where", "day = 2")
    assert run.values == [4.5 * ROWS]
    assert proxy.fetched < 300_000  # Of two files of 15 MB.


@pytest.mark.parametrize(
    ("source", "total"),
    [("s3://lake/text/", 7), ("s3a://lake/text/a.csv.gz", 3), ("s3://lake/text/**/*.csv", 4)],
)
def test_objects_folders_and_globs(ws, proxy, source, total):
    assert ws.check(source, SUM).values == [total]


def test_passing_faults_are_retried(ws, proxy):
    proxy.faults = cycle(["busy", "cut", None])
    assert ws.check("s3://lake/wide", SUM, "--threads", 1).values == [9 * ROWS]


def test_an_incremental_run_fetches_no_file_again(ws, proxy):
    for _ in range(2):
        proxy.fetched = 0
        run = ws.check("s3://lake/wide", SUM, "--incremental", "--store", "runs.db")
        assert run.values == [9 * ROWS]
    assert proxy.fetched < 20_000


@pytest.mark.parametrize(
    ("source", "secret", "message"),
    [
        ("s3://lake/gone", SECRET_KEY, "there is no such object or folder"),
        ("s3://lake/text/*.tsv", SECRET_KEY, "matches no files"),
        ("s3://lake/delta", SECRET_KEY, "s3://lake/delta is a Delta table"),
        ("s3://lake/delta/day=1", SECRET_KEY, "s3://lake/delta is a Delta table"),
        ("s3://lake/text", "wrong-secret", "ACCESS_DENIED"),
        (f"s3://key:{SECRET_KEY}@lake/text", SECRET_KEY, "takes no credentials"),
    ],
)
def test_a_refusal_names_its_cause_and_no_secret(ws, proxy, source, secret, message):
    run = ws.check(source, SUM, env={"AWS_SECRET_ACCESS_KEY": secret})
    assert (run.code, message in run.error, secret in run.err) == (2, True, False), run.err
