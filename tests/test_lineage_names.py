"""The URNs and aspects of DataHub's agent, for each of its options."""

import json

import pytest
from spools import START, aspects, conf_flags, spool, write

BAR = "my-bucket/foo/tests/bar.avro"
PARTITIONS = {"metadata.remove_partition_pattern": "/[^/]+=[^/]+"}
GROUPS = {
    "platform.s3.path_alias_list": "one,two",
    "platform.s3.one.path_spec_list": "s3://other/{table}",
    "platform.s3.two.path_spec_list": "s3://my-bucket/{table}",
    "platform.s3.two.platform_instance": "eu",
    "platform.s3.env": "qa",
}


def spec(platform, text):
    return {f"platform.{platform}.path_spec_list": text}


def emit(ws, text, settings=None):
    return ws.run("lineage", "emit", ws.write("spool", text), *conf_flags(settings or {})).report


def urn(text):
    return f"urn:li:dataset:(urn:li:dataPlatform:{text})"


@pytest.mark.parametrize(
    ("source", "settings", "wanted"),
    [
        (f"s3://{BAR}", {}, f"s3,{BAR},PROD"),
        (f"s3://{BAR}", spec("s3", "s3://my-bucket/foo/{table}/*"), "s3,my-bucket/foo/tests,PROD"),
        (f"s3://{BAR}", spec("s3", "s3://my-bucket/foo/tests/{table}"), f"s3,{BAR},PROD"),
        (f"gs://{BAR}", spec("gcs", "gs://my-bucket/{table}/*/*"), "gcs,my-bucket/foo,PROD"),
        (f"gs://{BAR}", spec("gcs", "gs://my-bucket/{table}"), "gcs,my-bucket/foo,PROD"),
        (f"file:///{BAR}", spec("file", "file:///my-bucket/*/*/{table}"), f"file,{BAR},PROD"),
        (f"s3n://{BAR}", spec("s3", "s3://my-bucket/*,s3a://x/{table}"), f"s3,{BAR},PROD"),
        (f"s3a://{BAR}", GROUPS, "s3,eu.my-bucket/foo,QA"),
        ("/lake/orders/day=2031-06-10/hour=07", PARTITIONS, "file,/lake/orders,PROD"),
        ("s3a://depot/orders/day=2031-06-10", PARTITIONS, "s3,depot/orders,PROD"),
        ("s3://b/t/2031/06/", {"file_partition_regexp": r"\d+/\d+"}, "s3,b/t,PROD"),
        ("s3a://key:secret@b/t", {"metadata.include_scheme": "true"}, "s3,s3://b/t,PROD"),
        ("abfss://c@h.example/p", {}, "abs,c@h.example/p,PROD"),
        ("dbfs:/mnt/t", {}, "dbfs,/mnt/t,PROD"),
        ("hdfs://nn:8020/w/t", {"metadata.dataset.env": "dev"}, "hdfs,/w/t,DEV"),
        ("in/a,(b)", {"metadata.dataset.env": "moon"}, "file,/home/in/a%2C%28b%29,PROD"),
        ("Db.T", {"metadata.dataset.hivePlatformAlias": "glue"}, "glue,Db.T,PROD"),
        (
            "Db.T",
            {"metadata.dataset.lowerCaseUrns": "true", "metadata.dataset.platformInstance": "EU"},
            "hive,EU.db.t,PROD",
        ),
        ("jdbc:postgresql://h:5432/shop public.t", {}, "postgres,shop.public.t,PROD"),
        ("jdbc:mysql://h/shop other.t", {}, "mysql,other.t,PROD"),
        ("jdbc:sqlserver://h;databaseName=d (SELECT n FROM dbo.t) q", {}, "mssql,d.dbo.t,PROD"),
    ],
)
def test_a_dataset_has_the_agents_urn(ws, source, settings, wanted):
    proposals = emit(ws, spool(write(source, "db.out", x="n")), settings)
    ((_, edges),) = aspects(proposals, "dataJobInputOutput")
    assert [edge["destinationUrn"] for edge in edges["inputDatasetEdges"]] == [urn(wanted)]


@pytest.mark.parametrize(
    ("settings", "flow", "job"),
    [
        ({}, "My App,default", "My App"),
        ({"flow_name": "a,b", "spark.openlineage.namespace": "ns"}, "a%2Cb,ns", "a%2Cb"),
        ({"metadata.pipeline.platformInstance": "eu"}, "eu.My App,eu", "eu.My App"),
        ({"databricks.cluster": "c,1"}, "c1_My App,default", "c1_My App"),
        (
            {"coalesce_jobs": "false"},
            "My App,default",
            "my_app.execute_insert_into_hadoop_fs_relation_command.warehouse_t",
        ),
    ],
)
def test_a_job_has_the_agents_urn(ws, settings, flow, job):
    proposals = emit(ws, spool(write("db.a", "/user/warehouse/t", x="n")), settings)
    ((found, _),) = aspects(proposals, "dataJobInfo")
    assert found == f"urn:li:dataJob:(urn:li:dataFlow:(spark,{flow}),{job})"


def test_coalescing_unites_executions_and_any_failure_fails_the_run(ws):
    executions = [write("d.a", "d.t", x="old"), write("d.b", "d.t", failed=True, x="néw")]
    parent = "urn:li:dataJob:(urn:li:dataFlow:(airflow,dag,prod),task)"
    settings = {"parent.datajob_urn": parent, "tags": "b, A", "domains": "bad,urn:li:domain:x"}
    proposals = emit(ws, spool(*executions), settings)
    ((_, edges),) = aspects(proposals, "dataJobInputOutput")
    assert (len(edges["inputDatasetEdges"]), edges["inputDatajobs"]) == (2, [parent])
    (column,) = edges["fineGrainedLineages"]
    assert column["upstreams"] == [f"urn:li:schemaField:({urn('hive,d.b,PROD')},néw)"]
    assert column["transformOperation"] == "DIRECT:TRANSFORMATION"
    assert all(each["aspect"]["value"].isascii() for each in proposals)
    started, ended = (event for _, event in aspects(proposals, "dataProcessInstanceRunEvent"))
    assert (started["timestampMillis"], ended["result"]["type"]) == (START, "FAILURE")
    assert aspects(proposals, "globalTags")[0][1]["tags"][0] == {"tag": "urn:li:tag:A"}
    assert aspects(proposals, "domains")[0][1] == {"domains": ["urn:li:domain:x"]}


def test_an_application_without_an_end_is_sent_as_still_running(ws):
    text = spool(write("d.a", "d.t", x="n"), write("d.b", "d.u", x="n"), ends=False)
    events = aspects(emit(ws, text), "dataProcessInstanceRunEvent")
    assert [event["status"] for _, event in events] == ["STARTED"]
    staged = emit(ws, text, {"stage_metadata_coalescing": "true", "streaming_job": "true"})
    assert [len(each["outputs"]) for _, each in aspects(staged, "dataProcessInstanceOutput")] == [
        1,
        2,
    ]


def test_patches_add_edges_and_remove_legacy_ones(ws):
    settings = {"patch.enabled": "true", "legacyLineageCleanup.enabled": "true"}
    text = spool(write("/in/a~b", "d.t", x="n"))
    proposals = emit(ws, text, settings)
    source = urn("file,~1in~1a~0b,PROD")
    target = urn("hive,d.t,PROD")
    field = "urn:li:schemaField:({},{})".format
    column = f"DIRECT:TRANSFORMATION/{field(target, 'x')}/NONE/{field(source, 'n')}"
    ((_, added),) = aspects(proposals, "dataJobInputOutput")
    ((_, removed),) = aspects(proposals, "upstreamLineage")
    assert [each["path"] for each in added] == [
        f"/inputDatasetEdges/{source}",
        f"/outputDatasetEdges/{target}",
        f"/fineGrainedLineages/{column}",
    ]
    assert removed == [
        {"op": "remove", "path": path} for path in (f"/upstreams/{source}", added[2]["path"])
    ]
    upserted = emit(ws, text, {"legacyLineageCleanup.enabled": "true"})
    assert aspects(upserted, "upstreamLineage") == [
        (target, {"upstreams": [], "fineGrainedLineages": []})
    ]


def test_an_unknown_node_leaves_table_lineage_and_is_named(ws):
    text = spool(write("d.a", "d.t", operator="MysteryScan", x="n"))
    run = ws.run("lineage", "emit", ws.write("spool", text))
    ((_, edges),) = aspects(run.report, "dataJobInputOutput")
    assert (len(edges["inputDatasetEdges"]), edges["fineGrainedLineages"]) == (1, [])
    assert "MysteryScan" in run.err


def test_a_spool_is_read_however_it_was_saved_or_cut(ws):
    text = spool(write("d.a", "d.t", x="n"))
    assert emit(ws, "\ufeff" + text.replace("\n", "\r\n")) == emit(ws, text)
    cut = ws.run("lineage", "emit", ws.write("cut", text[:-9]), "--format", "openlineage")
    assert [json.loads(line)["eventType"] for line in cut.out.splitlines()] == ["START", "COMPLETE"]
    assert "cut off" in cut.err


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("a,b\n1,2\n", "line 1: it is neither"),
        ("", "holds no Spark application"),
        (spool().replace('"spool": 1', '"spool": 2'), "later version"),
        (spool() + "[" * 100_000 + "\n", "line 3: it is nested"),
        (spool(conf={"spark.datahub.file_partition_regexp": "("}), "file_partition_regexp"),
        (spool(write("d.a", "d.t", x="n"), conf={"spark.datahub.emitter": "fax"}), "not 'fax'"),
        (spool(start=10**18), "line 1: 1000000000000000000 is no time in milliseconds"),
    ],
    ids=["csv", "empty", "version", "depth", "pattern", "emitter", "time"],
)
def test_bad_input_is_refused_with_its_place(ws, text, words):
    run = ws.run("lineage", "emit", ws.write("spool", text))
    assert (run.code, run.out) == (2, "")
    assert words in run.err
