"""What stands between the program and Spark, or in Spark's place, to cause faults."""

import io
import select
import socket
import socketserver
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from urllib.parse import urlsplit

import grpc
import pyarrow as pa
from pyspark.sql.connect.proto import base_pb2 as pb
from pyspark.sql.connect.proto import base_pb2_grpc


class Relay(socketserver.ThreadingTCPServer):
    """A TCP proxy to a real server, which can end TLS and cut connections."""

    def __init__(self, url, tls=None, cuts=0, after_bytes=None, at=None, deliver=True, final=False):
        """Cuts `cuts` connections: `after_bytes` of responses, or at the request that holds `at`,
        which the server gets only if `deliver`. If `final`, no connection works after that."""
        super().__init__(("127.0.0.1", 0), None)
        self.upstream = (urlsplit(url).hostname, urlsplit(url).port)
        self.port = self.server_address[1]
        self.url = f"sc://127.0.0.1:{self.port}"
        self.tls, self.cuts_left, self.final = tls, cuts, final
        self.after_bytes, self.at, self.deliver = after_bytes, at, deliver
        threading.Thread(target=self.serve_forever, args=[0.02]).start()

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def finish_request(self, client, _address):
        if self.final and not self.cuts_left:
            return
        with suppress(OSError), ExitStack() as stack:
            if self.tls:
                client = stack.enter_context(self.tls.wrap_socket(client, server_side=True))
            server = stack.enter_context(socket.create_connection(self.upstream))
            if self.pass_bytes(client, server):
                self.cuts_left -= 1

    def pass_bytes(self, client, server):
        """Whether the connection is to be cut, rather than ended by one of its sides."""
        asked, answered = b"", 0
        while True:
            source = select.select([client, server], [], [])[0][0]
            data = source.recv(1 << 16)
            if not data:
                return False
            if source is server:
                client.sendall(data)
                answered += len(data)
                if self.cuts_left and self.after_bytes and answered > self.after_bytes:
                    return True
                continue
            asked += data
            cut = self.cuts_left and self.at and self.at in asked
            if self.deliver or not cut:
                server.sendall(data)
            if cut:
                return True


def rows_response(name, *batches, declared=None, offset=None, columns=1):
    """A response whose one Arrow stream holds a record batch for each list of numbers."""
    schema = pa.schema([("n", pa.int64())] * columns)
    data = io.BytesIO()
    with pa.ipc.new_stream(data, schema) as writer:
        for numbers in batches:
            writer.write_batch(pa.record_batch([numbers] * columns, schema=schema))
    count = sum(map(len, batches)) if declared is None else declared
    batch = {"row_count": count, "data": data.getvalue(), "start_offset": offset}
    return pb.ExecutePlanResponse(response_id=name, arrow_batch=batch)


COMPLETE = pb.ExecutePlanResponse(response_id="end", result_complete={})


class StandIn(base_pb2_grpc.SparkConnectServiceServicer):
    """Plays one script for each stream, and the last one over again. A step is a response, or a
    status and message to fail with."""

    def __init__(self, scripts, forbidden_setting, server_side_id):
        self.scripts = list(scripts)
        self.forbidden_setting = forbidden_setting
        self.server_side_id = server_side_id
        self.calls = []
        self.headers = []
        self.url = None

    def record(self, method, request, context):
        self.calls.append((method, request))
        self.headers.append(dict(context.invocation_metadata()))

    def requests(self, method):
        return [request for name, request in self.calls if name == method]

    def play(self, context):
        for step in self.scripts.pop(0) if len(self.scripts) > 1 else self.scripts[0]:
            if isinstance(step, tuple):
                context.abort(*step)
            yield step

    def Config(self, request, context):
        self.record("Config", request, context)
        if any(pair.key == self.forbidden_setting for pair in request.operation.set.pairs):
            context.abort(grpc.StatusCode.INTERNAL, f"[NOT_ALLOWED] {self.forbidden_setting}")
        pairs = [{"key": key, "value": "100"} for key in request.operation.get.keys]
        return pb.ConfigResponse(server_side_session_id=self.server_side_id, pairs=pairs)

    def AnalyzePlan(self, request, context):
        self.record("AnalyzePlan", request, context)
        columns = {"fields": [{"name": "n", "data_type": {"long": {}}}]}
        return pb.AnalyzePlanResponse(schema={"schema": {"struct": columns}})

    def ExecutePlan(self, request, context):
        self.record("ExecutePlan", request, context)
        return self.play(context)

    def ReattachExecute(self, request, context):
        self.record("ReattachExecute", request, context)
        return self.play(context)

    def Interrupt(self, request, context):
        self.record("Interrupt", request, context)
        return pb.InterruptResponse(interrupted_ids=[request.operation_id])

    def ReleaseExecute(self, request, context):
        self.record("ReleaseExecute", request, context)
        return pb.ReleaseExecuteResponse()

    def ReleaseSession(self, request, context):
        self.record("ReleaseSession", request, context)
        return pb.ReleaseSessionResponse()


@contextmanager
def stand_in(*scripts, forbidden_setting=None, server_side_id="first"):
    service = StandIn(scripts, forbidden_setting, server_side_id)
    with ThreadPoolExecutor(4) as threads:
        server = grpc.server(threads)
        base_pb2_grpc.add_SparkConnectServiceServicer_to_server(service, server)
        service.url = f"sc://127.0.0.1:{server.add_insecure_port('127.0.0.1:0')}"
        server.start()
        try:
            yield service
        finally:
            server.stop(None).wait()
