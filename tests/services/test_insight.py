"""Jobs on real Spark, and what `exec` and `cluster` say of it and of a real ResourceManager."""

import csv
import re
import subprocess
from pathlib import Path

import pyarrow as pa
from detached import Jobs, eventually
from harness import PROGRAM

from tools.servers.yarn import get_json


def summary_of(ws, spark):
    return ws.run("exec", "summary", "--ui", spark.ui).report


def test_a_straggler_is_named_while_it_runs_and_is_gone_once_cancelled(ws, spark):
    # The last of eight tasks has a quarter of an hour's work, and the others none.
    work = "IF(id >= 7000000, sha2(repeat(string(id), 30000), 512), '')"
    sql = f"SELECT sum(length({work})) FROM range(0, 8000000, 1, 8)"
    jobs = Jobs(ws, SPARK_REMOTE=spark.url)
    job = jobs.start("query", sql, "--detach")
    try:
        (stage,) = eventually(lambda: [s["stageId"] for s in spark.rest("stages?status=active")])
        eventually(lambda: stage in [skew["stage"] for skew in summary_of(ws, spark)["skew"]])
        assert [each["stage"] for each in summary_of(ws, spark)["active_stages"]] == [stage]
        text = ws.run("exec", "summary", "--ui", spark.ui, "--format", "table").out
        assert f"stage {stage} is skewed" in text
    finally:
        cancelled = jobs.ask("cancel", job).report
    assert cancelled["state"] == "cancelled"
    eventually(spark.is_idle, seconds=30)


def test_the_summary_has_skewed_rows_spill_failures_and_the_real_heap(ws, spark):
    keys = "SELECT /*+ REPARTITION(8, k) */ IF(id < 1000, id, 0) AS k, id FROM range(1500000)"
    ranked = (
        f"SELECT rank() OVER (PARTITION BY k ORDER BY sha2(string(id), 512)) AS r FROM ({keys})"
    )
    spark.sql("SET spark.sql.windowExec.buffer.spill.threshold = 500000")
    spark.sql(f"SELECT max(r) FROM ({ranked})")
    spark.sql("RESET spark.sql.windowExec.buffer.spill.threshold")
    eventually(spark.is_idle)
    skewed = next(
        s["stageId"] for s in spark.rest("stages") if s["shuffleReadRecords"] == 1_500_000
    )
    failing = "SELECT raise_error('a bad row') FROM range(1)"
    assert ws.run("query", failing, "--engine", spark.url).code == 1
    eventually(spark.is_idle)

    summary = summary_of(ws, spark)
    skew = next(each for each in summary["skew"] if each["stage"] == skewed)
    assert skew["most_rows"] > 1_499_000 > 1000 > skew["median_rows"]
    assert skewed in [each["stage"] for each in summary["spill"]]
    assert "a bad row" in summary["failed_tasks"][0]["error"]
    for executor in summary["executors"]:
        # Spark's pool is 0.6 of what the heap has over 300 MiB, and the JVM keeps a little back.
        pool = 0.6 * (executor["heap_bytes"] - (300 << 20))
        assert 0.85 * pool < executor["storage_pool_bytes"] <= pool
    path = f"stages/{skewed}/0/taskSummary?quantiles=0.5,1.0"
    assert ws.run("exec", path, "--ui", spark.ui).report == spark.rest(path)


def test_exec_goes_through_the_proxy_of_yarn(ws, yarn):
    (application,) = get_json(f"{yarn.url}/ws/v1/cluster/apps")["apps"]["app"]
    assert ws.run("exec", "--rm", yarn.url).report["id"] == application["id"]
    summary = ws.run("exec", "summary", "--rm", yarn.url).report
    assert [executor["id"] for executor in summary["executors"]] == ["driver"]
    assert "there is no executor" in summary["findings"][-1]
    missing = ws.run("exec", "stages/99", "--rm", yarn.url)
    assert missing.code == 2
    assert "HTTP 404" in missing.error


def test_cluster_lists_apps_queues_nodes_and_metrics(ws, yarn):
    def column(view, name):
        run = ws.run("cluster", view, "--rm", yarn.url, "--format", "csv")
        return [row[name] for row in csv.DictReader(run.out.splitlines())]

    assert column("apps?states=RUNNING", "name") == ["Spark Connect"]
    assert column("apps?states=FAILED", "name") == []
    assert sorted(column("queues", "queueName")) == ["default", "nightly", "root"]
    assert column("nodes", "availMemoryMB") == column("metrics", "totalMB") == ["4096"]
    info = ws.run("cluster", "--rm", yarn.url).report
    assert info == get_json(f"{yarn.url}/ws/v1/cluster")


def test_every_command_of_the_skill_runs(ws, spark, clickhouse, yarn):
    orders = pa.table({"id": [1, 2, 3], "status": ["new", "paid", "paid"], "total": [0, 5, 9]})
    spark.sql("CREATE DATABASE IF NOT EXISTS sales")
    spark.load("sales.orders", orders)
    installed = ws.run("skill", "install", "--dir", "skills").report["installed"]
    skill = (ws.folder / installed).read_text()
    assert installed == "skills/fireline/SKILL.md"
    assert skill.startswith("---\nname: fireline\ndescription: ")

    env = {
        "PATH": f"{Path(PROGRAM).parent}:/usr/bin:/bin",
        "HOME": str(ws.folder),
        "SPARK_REMOTE": spark.url,
        "SCQ_CH_JDBC": clickhouse.jdbc,
        "SCQ_CH_DRIVER": clickhouse.driver,
        "SCQ_YARN_RM": yarn.url,
    }
    script = "".join(re.findall(r"```sh\n(.*?)```", skill, re.DOTALL))
    done = subprocess.run(
        ["bash", "-euxo", "pipefail", "-c", script],
        cwd=ws.folder,
        env=env,
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr + done.stdout[-1000:]
    assert clickhouse.ask("SELECT sum(total) FROM orders") == b"14\n"
    (suite,) = re.findall(r"```yaml\n(.*?)```", skill, re.DOTALL)
    assert set(ws.check("sales.orders", suite, "--engine", spark.url).statuses) == {"pass"}
