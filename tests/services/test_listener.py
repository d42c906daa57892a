"""The listener in real Spark jobs, and their event logs without it."""

import json
from pathlib import Path

import pytest
from catalogue_tools import ask_catalogue_tools
from harness import PROGRAM, Workspace
from lineage_events import Lineage
from spools import Catalogue, aspects, conf_flags

from tools.servers.installed import maven_jar, spark35_home, spark41_home
from tools.servers.submit import spark_submit

PASSWORD = "open-sesame-42"
ICEBERG = {
    "spark.sql.catalog.ice": "org.apache.iceberg.spark.SparkCatalog",
    "spark.sql.catalog.ice.type": "hadoop",
    "spark.sql.catalog.ice.warehouse": "ice",
}
DELTA = {
    "spark.sql.extensions": "io.delta.sql.DeltaSparkSessionExtension",
    "spark.sql.catalog.spark_catalog": "org.apache.spark.sql.delta.catalog.DeltaCatalog",
    "spark.databricks.delta.snapshotPartitions": 1,
}
SPARKS = {
    "4.1": (
        spark41_home,
        ICEBERG,
        "merge,iceberg,ice.db.merged",
        ["org.apache.iceberg:iceberg-spark-runtime-4.1_2.13:1.11.0"],
    ),
    "3.5": (
        spark35_home,
        DELTA,
        "merge,delta,merged",
        ["io.delta:delta-spark_2.12:3.3.2", "io.delta:delta-storage:3.3.2"],
    ),
}


@pytest.fixture(scope="module", params=SPARKS)
def job(request, cases, tmp_path_factory):
    home, settings, merge, libraries = SPARKS[request.param]
    ws = Workspace(tmp_path_factory.mktemp("job"))
    (ws.folder / "events").mkdir()
    jars = [Path(PROGRAM).with_name("fireline-spark.jar"), *map(maven_jar, libraries)]
    settings = settings | {
        "spark.jars": ",".join(map(str, jars)),
        "spark.extraListeners": "fireline.spark.Listener",
        "spark.fireline.spool": "spool",
        "spark.fireline.bin": PROGRAM,
        "spark.fireline.store": "runs.db",
        "spark.datahub.emitter": "file",
        "spark.datahub.file.filename": "proposals.json",
        "spark.datahub.rest.token": PASSWORD,
        "spark.datahub.capture_spark_plan": "true",
        "spark.eventLog.enabled": "true",
        "spark.eventLog.dir": ws.folder / "events",
    }
    steps = [
        f"conformance_cases,{cases}/cases/column-lineage.jsonl",
        "tables",
        "checkpoints",
        "recursion",
        "two_inserts",
        "paths",
        "jdbc",
        "unnamed_columns",
        merge,
        "streams",
        "rdds",
    ]
    done = spark_submit(
        home(), ws.folder, settings, Path(__file__).with_name("lineage_job.py"), *steps
    )
    assert done.returncode == 0, done.stdout[-5000:]
    ws.write(
        "said", "".join(line for line in done.stdout.splitlines() if line.startswith("fireline"))
    )
    return ws


@pytest.fixture(scope="module")
def spooled(job):
    return Lineage(job, "spool")


def test_every_conformance_case_passes(spooled, cases):
    assert spooled.faults_in_cases(cases) == {}


def test_subqueries_rollups_set_operations_and_shared_ctes(spooled):
    chosen = {"a.x FILTER", "b.y FILTER"}
    assert spooled.columns("subqueries") == {
        "top": {"b.y AGGREGATION", "a.id FILTER", "b.id FILTER"} | chosen,
        "hidden": {"a.s TRANSFORMATION"} | chosen,
    }
    hidden = spooled.last("subqueries")[1]["facets"]["columnLineage"]["fields"]["hidden"]
    assert hidden["inputFields"][0]["transformations"][0]["masking"]
    assert spooled.columns("rolled") == {
        "s": {"a.s IDENTITY", "a.s GROUP_BY"},
        "total": {"a.x AGGREGATION", "a.s GROUP_BY"},
    }
    assert spooled.columns("rest") == {"id": {"a.id IDENTITY", "a.id FILTER", "b.y FILTER"}}
    assert spooled.columns("twice")["x"] == {"a.x IDENTITY", "a.x JOIN", "a.id JOIN"}


def test_tables_paths_jdbc_streams_and_rdds(spooled):
    assert spooled.columns("default.saved") == {"z": {"a.x TRANSFORMATION"}}
    assert spooled.columns("checkpointed") == {"s": {"a.s IDENTITY"}}
    assert spooled.columns("by_path") == {"y": {"b.y IDENTITY"}}
    assert spooled.last("by_path")[0]["inputs"][0]["name"] == "default.b"
    assert spooled.columns("shop.prices")["y"] == {"b.y IDENTITY"}
    assert spooled.columns("priced") == {"price": {"prices.y IDENTITY"}, "note": set()}
    for sink in ("streamed", "batched"):
        assert spooled.columns(sink) == {"wide": {"gaps.gap TRANSFORMATION"}}
    assert spooled.inputs("shouted") == {"by_path"}
    assert spooled.last("broken")[0]["eventType"] == "FAIL"
    assert (spooled.inputs("opaque"), spooled.columns("opaque")["x"]) == ({"a"}, set())
    assert "MapInPandas" in spooled.run.err


def test_a_checkpoint_outlasts_a_read_and_may_be_used_twice(spooled):
    assert spooled.columns("outlasted") == {"x": {"a.x IDENTITY", "b.y IDENTITY"}}
    assert spooled.columns("used_twice") == {"next": {"b.y TRANSFORMATION", "b.id IDENTITY"}}


def test_the_step_of_a_recursive_cte_is_warned_of(job, spooled):
    has_recursion = (job.folder / "spark-warehouse/looped").exists()
    assert ("UnionLoopRef" in spooled.run.err) == has_recursion


def test_merge_into(spooled):
    merged = spooled.columns("merged")["x"]
    assert {"b.y TRANSFORMATION", "b.y IDENTITY", "b.id JOIN", "merged.id JOIN"} <= merged
    assert "b.id IDENTITY" not in merged
    assert spooled.columns("after_merge") == {"x": {"merged.x IDENTITY"}}


def test_the_event_log_has_the_tables_and_most_columns(job, spooled, cases):
    logged = Lineage(job, "events")
    for name in (
        "default.subqueries",
        "default.saved",
        "default.one",
        "default.other",
        "gaps",
        "by_path",
        "streamed",
        "after_merge",
    ):
        assert logged.inputs(name) == spooled.inputs(name), name
    assert {"b"} <= logged.inputs("merged")
    assert logged.last("broken")[0]["eventType"] == "FAIL"
    # The optimizer has rewritten these, or their conditions are only text.
    assert set(logged.faults_in_cases(cases)) <= {"case-when", "nullif", "coalesce", "nvl2"}


def test_the_child_sent_and_stored_what_the_spool_gives(job):
    sent = json.loads((job.folder / "proposals.json").read_text())
    assert (
        job.run(
            "lineage", "emit", "spool", "--conf=file.filename=again.json", env={"HOME": "."}
        ).code
        == 0
    )
    again = json.loads((job.folder / "again.json").read_text())
    assert aspects(sent, "dataJobInputOutput") == aspects(again, "dataJobInputOutput") != []
    assert "default.a.x" in job.run("lineage", "show", "streamed.wide", "--store", "runs.db").out


def test_no_password_is_in_anything_that_we_write(job, spooled):
    assert PASSWORD not in spooled.run.out + Lineage(job, "events").run.out
    for name in ("spool", "proposals.json", "runs.db", "said"):
        assert PASSWORD.encode() not in (job.folder / name).read_bytes(), name


def test_made_up_names_lose_their_strings_and_given_ones_stay(job, spooled):
    assert [line for line in (job.folder / "spool").read_text().split("{") if "hush" in line] == []
    assert list(spooled.columns("unnamed_groups")) == ["concat(y, ?)", "count(?)"]
    assert list(spooled.columns("named")) == ["y", "e2 e3"]


def test_datahub_and_openlineages_schemas_take_all_that_we_send(job, spooled, cases):
    everything = {
        "coalesce_jobs": "false",
        "legacyLineageCleanup.enabled": "true",
        "metadata.dataset.materialize": "true",
        "metadata.dataset.include_schema_metadata": "true",
        "metadata.pipeline.platformInstance": "eu",
        "tags": "nightly",
        "domains": "urn:li:domain:sales",
    }
    to_file = conf_flags({"emitter": "file", "file.filename": "out.json"})
    suite = job.write(
        "s.yaml",
        "table: [size]\ncolumns: {gap: [not_null, mean, minimum, count_distinct, between: [1, 1]]}",
    )
    proposals = []
    for command in [
        ("lineage", "emit", "spool"),
        ("lineage", "emit", "spool", *conf_flags(everything)),
        ("lineage", "emit", "spool", *conf_flags(everything | {"patch.enabled": "true"})),
        ("check", "gaps", "--suite", suite, "--publish"),
    ]:
        job.run(*command, *to_file, env={"HOME": "."})
        proposals += json.loads((job.folder / "out.json").read_text())
    assert len({each["aspectName"] for each in proposals}) == 18
    assert ask_catalogue_tools("valid_proposals", proposals) == len(proposals)

    with Catalogue() as catalogue:
        url = f"--conf=spark.openlineage.transport.url={catalogue.url}"
        job.run("check", "gaps", "--suite", suite, "--publish", url, env={"HOME": "."})
    events = spooled.events + Lineage(job, "events").events + catalogue.bodies
    assert ask_catalogue_tools("valid_events", events, cases / "cases/openlineage-schemas") == [
        "ColumnLineageDatasetFacet",
        "DataQualityAssertionsDatasetFacet",
        "DataQualityMetricsInputDatasetFacet",
        "RunEvent",
    ]
