"""What the listener adds to a Spark job of 200 small queries."""

import json
from pathlib import Path
from tempfile import TemporaryDirectory

from bench.contenders import PROGRAM
from bench.process import ROOT, BenchmarkError, Run
from bench.race import Race
from tools.servers.installed import spark35_home
from tools.servers.submit import spark_submit

LISTENING = {
    "spark.extraListeners": "fireline.spark.Listener",
    "spark.fireline.bin": PROGRAM,
    "spark.datahub.emitter": "file",
    "spark.datahub.file.filename": "proposals.json",
}


def overhead_race(rounds: int) -> str:
    field = {"No listener": {}, "Fireline's listener": LISTENING}
    jars = {"spark.jars": Path(PROGRAM).with_name("fireline-spark.jar")}
    script = [ROOT / "bench/rivals/small_queries.py", json.dumps(field), rounds]
    with TemporaryDirectory() as temporary:
        folder = Path(temporary)
        done = spark_submit(spark35_home(), folder, jars, *script, quick=False)
        if done.returncode != 0 or "fineGrained" not in (folder / "proposals.json").read_text():
            raise BenchmarkError(f"the job gave no lineage:\n{done.stdout[-2000:]}")
        seconds = json.loads((folder / "seconds.json").read_text())
    runs = {name: [Run(each, None, "") for each in timed] for name, timed in seconds.items()}
    return Race("200 small queries on Spark 3.5", runs).table()
