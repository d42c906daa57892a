"""Stands between the program and a real Trino, to record requests and to cause faults."""

import http.client
import json
import threading
from contextlib import closing, suppress
from dataclasses import dataclass, field
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@dataclass
class Reply:
    status: int = 200
    body: bytes = b""
    headers: dict = field(default_factory=dict)
    cut_at: int | None = None  # How many bytes of the body are sent before the connection drops.
    has_length: bool = True  # Without a length, only the body shows that it was cut.

    @property
    def page(self):
        return json.loads(self.body)


@dataclass
class Request:
    method: str
    path: str
    headers: Message
    body: bytes
    upstream: str

    def forward(self):
        """Keeps the `Host` header, so that Trino's links lead back to the proxy."""
        headers = {k: v for k, v in self.headers.items() if k.lower() != "accept-encoding"}
        with closing(http.client.HTTPConnection(self.upstream, timeout=120)) as connection:
            connection.request(self.method, self.path, self.body or None, headers)
            response = connection.getresponse()
            return Reply(response.status, response.read())


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self):
        with suppress(ConnectionError):
            super().handle()

    def relay(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        request = Request(self.command, self.path, self.headers, body, self.server.upstream)
        if self.path.startswith("/v1/statement"):
            self.server.requests.append(request)
            reply = self.server.answer(request)
        else:
            reply = Reply()  # Enough for the client's greeting, and never slow.
        self.close_connection = reply is None or reply.cut_at is not None
        if reply is None:
            return
        self.send_response(reply.status)
        length = {"Content-Length": len(reply.body)} if reply.has_length else {}
        for name, value in (reply.headers | length).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(reply.body[: reply.cut_at])

    do_GET = do_POST = do_DELETE = relay

    def log_message(self, *_):
        pass


class TrinoProxy(ThreadingHTTPServer):
    """`answer` gives the reply to each request about a statement, or None to hang up."""

    def __init__(self, upstream):
        super().__init__(("127.0.0.1", 0), Handler)
        self.upstream = upstream
        self.address = f"127.0.0.1:{self.server_port}"
        self.url = f"trino://test@{self.address}"
        self.requests = []
        self.answer = Request.forward
        threading.Thread(target=self.serve_forever, args=[0.02], daemon=True).start()

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def sent(self, method):
        return [request for request in self.requests if request.method == method]
