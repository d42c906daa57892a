"""Writes spools as the listener does, and stands in for the catalogues that take lineage."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import count

START = 1_900_000_000_000


def place(name):
    if name.startswith("jdbc:"):
        url, table = name.split(" ", 1)
        return {"options": {"url": url, "dbtable": table}}
    if "/" in name:
        return {"relation": {"location": {"rootPaths": [name]}}}
    database, table = name.split(".")
    return {"catalogTable": {"identifier": {"database": database, "table": table}}}


def write(source, target, operator="Project", failed=False, **columns):
    """An execution in which each output column is `abs` of the source's column that it names."""
    nodes = []

    def add(kind, **fields):
        nodes.append({"_": kind} | fields)
        return len(nodes) - 1

    def attribute(name):
        return add("AttributeReference", name=name, type="bigint", id=len(nodes))

    read = {name: attribute(name) for name in columns.values()}
    leaf = add("LogicalRelation", children=[], output=[*read.values()], **place(source))
    made = {name: attribute(name) for name in columns}
    aliases = [
        add("Alias", id=made[new], args=[add("Abs", args=[read[old]])])
        for new, old in columns.items()
    ]
    fields = {"projectList": aliases} if operator == "Project" else {}
    query = add(operator, children=[leaf], output=[*made.values()], **fields)
    add("InsertIntoHadoopFsRelationCommand", children=[query], query=query, **place(target))
    return {"node": "Execute InsertIntoHadoopFsRelationCommand", "failed": failed, "plan": nodes}


def spool(*executions, name="My App", start=START, ends=True, conf=None):
    times = count(start, 1000)

    def line(event, **fields):
        head = {"spool": 1, "event": event, "run": f"{name}{start}", "time": next(times)}
        return json.dumps(head | fields) + "\n"

    lines = [line("start", name=name, appId=f"app-{start}", folder="file:/home", conf=conf or {})]
    lines += [line("execution", id=number, **each) for number, each in enumerate(executions)]
    return "".join(lines) + (line("end") if ends else "")


def conf_flags(settings):
    return [f"--conf={name}={value}" for name, value in settings.items()]


def aspects(proposals, name):
    """The values of one aspect, each with its entity."""
    chosen = [each for each in proposals if each["aspectName"] == name]
    return [(each["entityUrn"], json.loads(each["aspect"]["value"])) for each in chosen]


class Catalogue(ThreadingHTTPServer):
    """Records requests. It answers with `statuses` in turn, and then with 200."""

    def __init__(self, answer=None, tls=None):
        self.requests, self.statuses, self.answer = [], [], json.dumps(answer or {}).encode()
        super().__init__(("127.0.0.1", 0), CatalogueHandler)
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True)
        self.url = f"{'https' if tls else 'http'}://127.0.0.1:{self.server_port}"
        threading.Thread(target=self.serve_forever, args=[0.01]).start()

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    @property
    def bodies(self):
        return [body for _, _, body in self.requests]


class CatalogueHandler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"] or 0))
        status = self.server.statuses.pop(0) if self.server.statuses else 200
        if status == 200:
            self.server.requests.append((self.path, self.headers, json.loads(body or "{}")))
        self.send_response(status)
        self.send_header("Content-Length", str(len(self.server.answer)))
        self.end_headers()
        self.wfile.write(self.server.answer)

    do_GET = do_POST

    def log_message(self, *_):
        pass
