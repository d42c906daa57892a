"""The jar that carries the program, faults around the listener, and the example pipeline."""

import json
import re
import socket
import subprocess
from pathlib import Path

from detached import eventually
from harness import PROGRAM, ROOT
from serving import Served
from spools import Catalogue, aspects

from tools.servers.installed import spark41_home
from tools.servers.process import free_ports
from tools.servers.submit import spark_submit

BUILD = Path(PROGRAM).parent
# Ivy is told of the build's repository alone.
IVY = """<ivysettings><settings defaultResolver="build"/><resolvers>
<ibiblio name="build" m2compatible="true" root="file://{}/maven"/></resolvers></ivysettings>"""


def test_no_fault_fails_the_job_or_loses_its_lineage(ws):
    version = subprocess.check_output([PROGRAM, "--version"], text=True).split()[-1]
    settings = {
        "spark.jars.packages": f"fireline:fireline-spark:{version}",
        "spark.jars.ivySettings": ws.write("ivy.xml", IVY.format(BUILD)),
        "spark.extraListeners": "fireline.spark.Listener",
        "spark.driver.extraJavaOptions": f"-Djava.io.tmpdir={ws.folder} -XX:TieredStopAtLevel=1",
    }
    closed = f"http://127.0.0.1:{free_ports(1)[0]}"
    with (
        Catalogue() as catalogue,
        Served(ws.folder) as served,
        socket.create_server(("127.0.0.1", 0)) as silent,
    ):
        gms = "spark.datahub.rest.server"
        jobs = {
            "well": {gms: catalogue.url, "spark.fireline.exit_wait": "60"},
            "killed": {gms: closed},
            "served": {"spark.fireline.url": served.url},
            "down": {gms: closed},
            "hanging": {
                gms: f"http://127.0.0.1:{silent.getsockname()[1]}",
                "spark.fireline.exit_wait": "2",
            },
            "unserved": {"spark.fireline.url": closed},
            "missing": {"spark.fireline.bin": "no-such-program"},
        }
        done = spark_submit(
            spark41_home(),
            ws.folder,
            settings,
            Path(__file__).with_name("faulty_jobs.py"),
            json.dumps(jobs),
        )
        assert done.returncode == 0, done.stdout[-5000:]
        assert "not delivered after 2 s, and the job goes on" in done.stdout
        assert (
            "served/in.id" in ws.run("lineage", "show", "served/out.id", "--store", served.url).out
        )
        silent.close()

        def flows():
            ws.run("lineage", "resend", f"--conf={gms}={catalogue.url}", env={"HOME": "."})
            edges = aspects([body["proposal"] for body in catalogue.bodies], "dataJobInputOutput")
            return {urn.split(",")[-1][:-1] for urn, each in edges if each["fineGrainedLineages"]}

        eventually(lambda: flows() == set(jobs) - {"served"}, seconds=30)
    assert not list((ws.folder / ".fireline/outbox").iterdir())


def test_why_finds_the_fault_in_the_example_as_the_manual_shows(ws):
    examples = ROOT / "examples"
    settings = {
        "spark.jars": BUILD / "fireline-spark.jar",
        "spark.extraListeners": "fireline.spark.Listener",
        "spark.fireline.bin": PROGRAM,
        "spark.fireline.store": "runs.db",
    }
    done = spark_submit(
        spark41_home(),
        ws.folder,
        settings,
        examples / "lineage/pipeline.py",
        examples / "flights.csv",
    )
    assert done.returncode == 0, done.stdout[-5000:]
    for table in ("flights", "ranking"):
        suite = examples / f"lineage/{table}.yaml"
        assert ws.run("check", f"lake/{table}", "--suite", suite, "--store", "runs.db").code == 5

    def steady(text):
        text = text.replace(str(ws.folder), "").replace(str(ROOT), "")
        return re.sub(r"local-\d+|at [\d: -]{19}", "", text)

    told = steady(ws.run("why", "lake/ranking", "--store", "runs.db").out)
    assert "It starts in /lake/flights.delay, written by load_flights" in told
    assert told in steady((ROOT / "docs/why.md").read_text())
