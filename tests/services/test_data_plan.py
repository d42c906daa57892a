"""A Deequ suite's `data` as the source, with plans that PySpark's own client makes."""

import uuid
import warnings

import pyarrow as pa
import pytest
from tsumugi_wire import constraint, encode, suite_of

with warnings.catch_warnings(action="ignore"):
    from pyspark.sql.connect import functions as f
    from pyspark.sql.connect import proto
    from pyspark.sql.connect.dataframe import DataFrame
    from pyspark.sql.connect.plan import SQL
    from pyspark.sql.connect.window import Window

pytestmark = [pytest.mark.budget(600), pytest.mark.filterwarnings("ignore")]

SUITE = suite_of(
    constraint({"size": {}}, "GT", 0),
    constraint({"sum": {"column": "n"}}, "GT", 0.0),
    constraint({"pattern_match": {"column": "s", "pattern": "b*"}}, "GET", 0.0),
)
ROWS = pa.table({"n": [1, 2, 3, 6], "s": ["a", "bb", None, "a"]})


def load(spark):
    return spark.load(f"plan_{uuid.uuid4().hex[:8]}", ROWS)


@pytest.fixture(scope="module")
def table(spark):
    return load(spark)


def check(ws, url, plan, *flags):
    if isinstance(plan, DataFrame):
        plan = plan._plan.to_proto(plan.sparkSession.client).SerializeToString()
    suite = ws.write("orders.pb", encode({"data": plan} | SUITE))
    return ws.run("check", "--suite", suite, "--engine", url, "--format", "json", *flags)


def test_a_table_is_the_source(ws, spark, table):
    run = check(ws, spark.url, spark.session.table(table))
    assert (run.code, run.values, run.report["source"]) == (0, [4, 12, 0.25], "data of orders")
    assert check(ws, spark.url, spark.session.table(table), "--where", "n > 2").values == [2, 9, 0]


def test_a_plan_of_many_steps_gives_the_rows_that_pyspark_gets(ws, spark, table):
    files = spark.session.read.option("mergeSchema", "true").parquet(
        str(ws.parquet({"n": [2, 3, 6, 6], "k": [1, 1, 2, 2]}))
    )
    frame = (
        spark.session.table(table)
        .fillna({"s": "b"})
        .join(files.distinct(), "n")
        .withColumn("rank", f.row_number().over(Window.partitionBy("k").orderBy(f.desc("n"))))
        .where((f.col("rank") <= 2) & f.exists(f.array("n"), lambda n: n.isin(2, 3, 6)))
        .groupBy("s")
        .agg(f.sum(f.col("n").cast("int") * f.expr("k + 1")).alias("total"))
        .withColumnRenamed("total", "n")
        .unionByName(spark.session.sql("SELECT :n AS n, 'bc' AS s", {"n": 5}))
        .unionByName(spark.session.createDataFrame(ROWS))
        .orderBy("n")
        .limit(50)
    )
    rows = frame.collect()
    assert check(ws, spark.url, frame).values[:2] == [len(rows), sum(row.n for row in rows)]


def test_spark_3_5(ws, spark35):
    frame = spark35.session.table(load(spark35)).where(f.col("n") > 1)
    assert check(ws, spark35.url, frame).values[:2] == [3, 11]


def test_a_shared_session_lends_its_views_and_is_left_as_it_was(ws, spark, table):
    spark.session.table(table).where("n < 6").createOrReplaceTempView("small")
    views = spark.sql("SHOW VIEWS LIKE 'fireline*'")
    url = f"{spark.url}/;session_id={spark.session.session_id}"
    assert check(ws, url, spark.session.table("small")).values[:2] == [3, 6]
    assert spark.sql("SHOW VIEWS LIKE 'fireline*'") == views


def test_a_plan_that_could_write_or_run_code_is_refused(ws, spark, table):
    frame = spark.session.table(table)
    insert = DataFrame(SQL(f"INSERT INTO {table} VALUES (9, 'z')"), spark.session)
    java = [f.lit("java.lang.Math"), f.lit("abs"), f.col("n")]
    write, drop_view = proto.Plan(), proto.Plan()
    write.command.write_operation.table.table_name = table
    drop_view.root.catalog.drop_temp_view.view_name = "small"
    for plan in [
        insert,
        frame.crossJoin(insert).limit(1),
        DataFrame(SQL("SHOW TABLES"), spark.session),
        frame.select(f.reflect(*java)),
        frame.where(f.call_function("`Java_Method`", *java) == "1"),
        frame.where("reflect('java.lang.Math', 'abs', n) = '1'"),
        frame.select(f.udf(lambda n: n)("n")),
        spark.session.read.format("jdbc").load(),
        spark.session.read.option("sessionInitStatement", "SELECT 1").table(table),
        spark.session.readStream.table(table),
        write.SerializeToString(),
        drop_view.SerializeToString(),
    ]:
        run = check(ws, spark.url, plan)
        assert run.code == 3, run.err
        assert run.error.startswith("the suite's data plan: ")
    assert frame.count() == 4


def test_a_plan_that_cannot_be_read_is_a_bad_source(ws, spark):
    missing = check(ws, spark.url, spark.session.table("no_such_table"))
    assert (missing.code, "TABLE_OR_VIEW_NOT_FOUND" in missing.error) == (2, True)
    damaged = check(ws, spark.url, b"\x0a\x05\x12")
    assert (damaged.code, "cut short" in damaged.error) == (2, True)
