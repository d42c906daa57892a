"""As much of ClickHouse's HTTP interface as its JDBC driver needs, in front of chdb."""

import os
import re
import sys
from http.server import BaseHTTPRequestHandler, HTTPServer

from chdb.session import Session

ENGINE = Session()


class Handler(BaseHTTPRequestHandler):
    def read_body(self) -> bytes:
        if length := self.headers["Content-Length"]:
            return self.rfile.read(int(length))
        body = b""
        while size := int(self.rfile.readline(), 16):
            body += self.rfile.read(size + 2)[:size]
        self.rfile.readline()
        return body

    def do_POST(self) -> None:
        sql = self.read_body().decode()
        named = re.fullmatch(r"(.*) FORMAT (\w+)", sql, re.DOTALL)
        sql, form = named.groups() if named else (sql, self.headers["X-ClickHouse-Format"] or "TSV")
        try:
            answer = ENGINE.query(sql, form).bytes()
            self.send_response(200)
        except RuntimeError as error:
            answer = str(error).encode()
            self.send_response(500)
            self.send_header("X-ClickHouse-Exception-Code", re.findall(r"\d+", f"{error} 0")[0])
        self.send_header("X-ClickHouse-Format", form)
        self.send_header("X-ClickHouse-Timezone", os.environ["TZ"])
        self.send_header("Content-Length", str(len(answer)))
        self.end_headers()
        self.wfile.write(answer)


HTTPServer(("127.0.0.1", int(sys.argv[1])), Handler).serve_forever()
