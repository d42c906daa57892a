"""Emitters, the outbox, `check --publish` and webhooks, against a stand-in catalogue."""

import json

import pytest
from serving import Served
from spools import Catalogue, aspects, conf_flags, spool, write

SPOOL = spool(write("d.a", "d.t", x="n"))
SUITE = "columns: {n: [not_null, {maximum: {max: 9}}, completeness]}"


@pytest.fixture
def catalogue():
    with Catalogue() as started:
        yield started


@pytest.fixture(autouse=True)
def outbox(ws, monkeypatch):
    monkeypatch.setenv("FIRELINE_OUTBOX", str(ws.folder / "outbox"))
    return ws.folder / "outbox"


def emit(ws, settings, *flags):
    return ws.run("lineage", "emit", ws.write("spool", SPOOL), *conf_flags(settings), *flags)


def test_rest_and_the_file_get_the_same_proposals(ws, catalogue, outbox):
    catalogue.statuses = [503]
    settings = {"rest.server": f"{catalogue.url}/gms/", "rest.token": "hush"}
    assert emit(ws, settings | {"rest.max_retries": 1, "rest.retry_interval": 0}).code == 0
    (ws.folder / "link").symlink_to("out.json")
    assert emit(ws, {"emitter": "file", "file.filename": "link"}).code == 0
    written = json.loads((ws.folder / "out.json").read_text())
    assert [body["proposal"] for body in catalogue.bodies] == written == emit(ws, {}).report
    path, headers, _ = catalogue.requests[0]
    assert path == "/gms/aspects?action=ingestProposal"
    assert (headers["Authorization"], headers["X-RestLi-Protocol-Version"]) == (
        "Bearer hush",
        "2.0.0",
    )
    assert not list(outbox.iterdir())


@pytest.mark.parametrize("statuses", [[200, 200, 500], [200, 422]])
def test_what_was_not_delivered_is_kept_without_secrets_and_sent_once(
    ws, catalogue, outbox, statuses
):
    catalogue.statuses = list(statuses)
    run = emit(ws, {"rest.server": catalogue.url, "rest.token": "hush"})
    (kept,) = outbox.iterdir()
    assert run.code == 2
    assert f"answered {statuses[-1]}" in run.err
    assert "hush" not in run.err + kept.read_text()
    for _ in range(2):
        assert ws.run("lineage", "resend", env={"DATAHUB_GMS_TOKEN": "hush"}).code == 0
    got = [body["proposal"] for body in catalogue.bodies]
    assert sorted(got, key=str) == sorted(emit(ws, {}).report, key=str)
    assert catalogue.requests[-1][1]["Authorization"] == "Bearer hush"


def test_openlineage_gets_the_events_that_would_be_printed(ws, catalogue):
    ws.write("ol.conf", f"\ufeff# ours\r\nspark.openlineage.transport.url  {catalogue.url}\r\n")
    assert emit(ws, {}, "--conf-file", "ol.conf").out == ""
    printed = emit(ws, {}, "--format", "openlineage").out
    assert catalogue.bodies == [json.loads(line) for line in printed.splitlines()]
    assert catalogue.requests[0][0] == "/api/v1/lineage"


def test_a_check_is_published_under_the_names_of_the_lineage(ws, catalogue):
    source = ws.parquet({"n": [1, None, 12, 3]}, "lake/t/day=1/part.parquet").parent
    settings = {"metadata.remove_partition_pattern": "/day=[^/]+"}
    text = spool(write("d.a", f"file:{source}", n="n"))
    lineage = ws.run("lineage", "emit", ws.write("spool", text), *conf_flags(settings)).report
    (dataset,) = aspects(lineage, "dataProcessInstanceOutput")[0][1]["outputs"]
    settings |= {"emitter": "file", "file.filename": "out.json"}
    settings |= {"spark.openlineage.transport.url": catalogue.url}
    assert ws.check("lake/t/day=1", SUITE, "--publish", *conf_flags(settings)).code == 5

    proposals = json.loads((ws.folder / "out.json").read_text())
    events = [event for _, event in aspects(proposals, "assertionRunEvent")]
    assert {event["asserteeUrn"] for event in events} == {dataset}
    assert [event["result"]["type"] for event in events] == ["FAILURE", "FAILURE", "SUCCESS"]
    ((profiled, profile),) = aspects(proposals, "datasetProfile")
    assert profiled == dataset
    assert profile["fieldProfiles"] == [
        {"fieldPath": "n", "nullCount": 1, "nullProportion": 0.25, "max": "12"}
    ]
    (checked,) = catalogue.bodies[-1]["inputs"]
    assert (checked["namespace"], checked["name"]) == ("file", str(source.parent))
    facets = checked["inputFacets"]
    assert facets["dataQualityMetrics"]["columnMetrics"] == {"n": {"nullCount": 1, "max": 12}}
    assert [each["success"] for each in facets["dataQualityAssertions"]["assertions"]] == [
        False,
        False,
        True,
    ]


def test_a_profile_tells_its_rows_its_time_and_the_tables_own_names(ws, catalogue):
    suite = "columns: {AMT: [exact_quantile: {quantile: 0.5}]}"
    settings = {"emitter": "file", "file.filename": "out.json"}
    settings |= {"spark.openlineage.transport.url": catalogue.url}
    flags = ["--where", "amt < 9", "--now", "1970-01-02", "--publish", *conf_flags(settings)]
    ws.check(ws.parquet({"amt": [1, 2, 100]}), suite, *flags)
    proposals = json.loads((ws.folder / "out.json").read_text())
    assert aspects(proposals, "datasetProfile")[0][1] == {
        "timestampMillis": 86_400_000,
        "partitionSpec": {"type": "QUERY", "partition": "amt < 9"},
        "rowCount": 2,
        "fieldProfiles": [{"fieldPath": "amt", "median": "1.5"}],
    }
    (field,) = aspects(proposals, "assertionInfo")[0][1]["datasetAssertion"]["fields"]
    assert field.endswith(",amt)")
    assert list(catalogue.bodies[-1]["inputs"][0]["inputFacets"]) == ["dataQualityAssertions"]


def test_a_catalogue_that_is_down_does_not_change_the_verdict(ws, catalogue, outbox):
    source = ws.parquet({"n": [1]})
    assert "nowhere to publish" in ws.check(source, SUITE, "--publish").error
    catalogue.statuses = [503]
    run = ws.check(source, SUITE, "--publish", f"--conf=rest.server={catalogue.url}")
    assert (run.code, len(list(outbox.iterdir()))) == (0, 1)
    assert "lineage resend" in run.err


def test_an_s3_filename_must_name_an_object(ws):
    settings = {"emitter": "s3", "s3.bucket": "b", "s3.filename": "/"}
    lines = ws.write("spool", spool(write("d.a", "d.t", x="n")))
    assert (
        "must not end with a slash" in ws.run("lineage", "emit", lines, *conf_flags(settings)).err
    )


def test_a_webhook_is_called_only_for_a_failure_and_its_url_stays_secret(ws, catalogue):
    hook = ("--webhook", f"{catalogue.url}/T0/hush")
    ws.check(ws.parquet({"n": [1]}), SUITE, *hook)
    assert not catalogue.requests
    source = ws.parquet({"<!channel>": [None, 1]})
    suite = "columns: {'<!channel>': [not_null]}"
    assert ws.check(source, suite, *hook).report == catalogue.bodies[0]
    ws.check(source, suite, *hook, "--webhook-format", "slack")
    assert "&lt;!channel&gt; is not null: 1 of 2" in catalogue.bodies[1]["text"]
    catalogue.statuses = [404]
    run = ws.check(source, suite, *hook)
    assert (run.code, "404" in run.err, "hush" in run.err) == (5, True, False)


def test_the_server_stores_lineage_and_passes_it_on_only_where_it_was_told_to(ws, catalogue):
    conf = {"spark.datahub.emitter": "file", "spark.datahub.file.filename": "planted.json"}
    lines = [json.loads(line) for line in spool(write("d.a", "d.t", x="n"), conf=conf).splitlines()]
    with Served(ws.folder, f"--conf=rest.server={catalogue.url}") as served:
        for batch in ([lines[0], lines[1]], [lines[0], lines[2]]):
            served.call("POST", "/api/v1/lineage/spool", {"lines": batch})
        assert served.send("POST", "/api/v1/lineage/spool", {"lines": [{}]}).refuses(
            422, "lines[0]"
        )
        later = ws.write("spool", spool(write("d.t", "d.u", y="x"), name="next"))
        assert ws.run("lineage", "emit", later, "--store", served.url).code == 0
        assert "d.a.n" in ws.run("lineage", "show", "d.u.y", "--store", served.url).out
    assert aspects([body["proposal"] for body in catalogue.bodies], "dataJobInputOutput")
    assert not (ws.folder / "planted.json").exists()
