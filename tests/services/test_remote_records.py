"""PySpark reads our records, and `records` gives the same answers on Spark as on files."""

import json

import pytest
from test_records import LIMITS, TABLE, WORKED_COUNTERS, ask, run_job, write_partitions

pytestmark = [pytest.mark.budget(400), pytest.mark.filterwarnings("ignore")]

ISSUES = (
    "array<struct<category:int,message:string,causes:array<struct<message:string,"
    "stack:array<struct<className:string,methodName:string,fileName:string,lineNumber:int>>>>,"
    "id:int,details:string>>"
)


def test_pyspark_reads_our_records_in_the_envelopes_schema(ws, spark):
    run_job(ws)
    ws.check(ws.parquet({"n": [1, None]}), {"columns": {"n": ["not_null"]}}, "--records", "checked")
    for folder, data, source, errors in [
        ("job", "struct<value:bigint,divisor_sum:bigint>", "bigint", 6),
        ("checked", "struct<n:bigint>", "struct<n:bigint>", 1),
    ]:
        records = spark.session.read.parquet(str(ws.folder / folder))
        schema = f"struct<features:int,data:{data},source:{source},flight:string,issues:{ISSUES}>"
        assert records.schema.simpleString() == schema
        assert records.where("features & 1 != 0 AND issues[0].category = 1").count() == errors


def test_the_worked_example_on_spark(ws, spark):
    run_job(ws)
    flags = ("./job", "--inputs", 106, "--engine", spark.url)
    assert ws.run("records", "counters", *flags).out == WORKED_COUNTERS
    assert ws.run("records", "check", *flags, *LIMITS).code == 5
    assert "E01001: negative number" in ws.run("records", "./job", "--engine", spark.url).out


def without_choices(rows):
    """Which record is the sample, and so its message and details, is up to the engine."""
    arbitrary = ("sample_record", "record_row_id", "details")
    return sorted(json.dumps({k: v for k, v in row.items() if k not in arbitrary}) for row in rows)


@pytest.mark.parametrize(
    "question",
    [
        "issues",
        "issue-counts --samples",
        "error-message-counts",
        "error-details --class acme",
        "error-detail-counts",
        "error-detail-counts --filter cause.message='cause -6'",
        "unknown-error-detail-counts --class acme",
        "problems --class acme",
        "error-records",
        "data --with shop,par_ts",
        "inputs --flat",
    ],
)
def test_each_query_agrees_with_the_local_engine(ws, spark, question):
    verb, *flags = question.split(maxsplit=2)
    source = "./" + write_partitions(ws)
    theirs = ask(ws, verb, source, *flags, "--engine", spark.url)
    assert theirs
    assert without_choices(theirs) == without_choices(ask(ws, verb, source, *flags))


def test_records_that_spark_wrote_as_json_and_a_view_that_it_writes(ws, spark):
    table = spark.load("records_table", TABLE)
    spark.session.table(table).write.json(str(ws.folder / "json"))
    expected = ask(ws, "issue-counts", ws.parquet(TABLE))
    assert ask(ws, "issue-counts", "json") == expected
    assert (
        ask(ws, "issue-counts", "./json", "--source-format", "jsonl", "--engine", spark.url)
        == expected
    )
    run = ws.run("records", "inputs", table, "--to", "retry", "--engine", spark.url)
    assert run.out == "Wrote 5 rows to retry\n"
