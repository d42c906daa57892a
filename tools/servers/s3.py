"""Starts SeaweedFS as an S3 server with one user."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from tools.servers.installed import SERVICES
from tools.servers.process import free_ports, listens, running

ACCESS_KEY, SECRET_KEY = "tester", "letmein-5512"
PORTS = [
    f"{part}.port{kind}" for part in ("s3", "master", "volume", "filer") for kind in ("", ".grpc")
]


@contextmanager
def start_s3() -> Iterator[str]:
    """Gives its URL."""
    ports = free_ports(len(PORTS))
    user = {
        "name": "tester",
        "credentials": [{"accessKey": ACCESS_KEY, "secretKey": SECRET_KEY}],
        "actions": ["Admin", "Read", "Write", "List"],
    }

    with TemporaryDirectory(prefix="s3-", ignore_cleanup_errors=True) as temporary:
        Path(temporary, "users.json").write_text(json.dumps({"identities": [user]}))
        command = [
            *(
                str(SERVICES / "bin/weed"),
                "server",
                "-dir=.",
                "-ip=127.0.0.1",
                "-ip.bind=127.0.0.1",
            ),
            *("-master.telemetry=false", "-master.volumeSizeLimitMB=64", "-volume.max=32"),
            *("-s3", "-s3.config=users.json", "-s3.port.iceberg=0"),
            *(f"-{name}={port}" for name, port in zip(PORTS, ports, strict=True)),
        ]
        with running("s3", command, Path(temporary), listens(ports[0])):
            yield f"http://127.0.0.1:{ports[0]}"
