"""A PySpark job that reads and writes in every way that has lineage. It runs in its own folder."""

import json
import os
import sys
from contextlib import suppress
from pathlib import Path

from pyspark.sql import SparkSession, Window
from pyspark.sql.functions import concat, count, lit, upper

PASSWORD = "open-sesame-42"
STRING = "hush-little-7"
spark = SparkSession.builder.getOrCreate()
sql = spark.sql
here = os.getcwd()


def conformance_cases(path):
    """A query's lineage is seen in the table that it fills, which is named after its case."""
    for number, case in enumerate(map(json.loads, Path(path).read_text().splitlines())):
        sql(f"CREATE DATABASE case{number}")
        sql(f"USE case{number}")
        writes = case["query"].startswith(("INSERT", "CREATE"))
        for statement in case["setup"]:
            sql(statement)
        sql(case["query"] if writes else f"CREATE TABLE result USING parquet AS {case['query']}")
    sql("USE default")


def tables():
    sql("CREATE TABLE a USING parquet AS SELECT id, id * 2 AS x, 'n' AS s FROM range(3)")
    sql("CREATE TABLE b USING parquet AS SELECT id, id + 5 AS y FROM range(3)")
    sql("""CREATE TABLE subqueries USING parquet AS
           SELECT (SELECT max(y) FROM b WHERE b.id = a.id) AS top, md5(s) AS hidden
           FROM a WHERE x IN (SELECT y FROM b)""")
    sql("""CREATE TABLE rolled USING parquet AS
           SELECT s, sum(x) AS total FROM a GROUP BY ROLLUP (s)""")
    sql("CREATE TABLE rest USING parquet AS SELECT id FROM a EXCEPT SELECT y FROM b")
    sql("""CREATE TABLE twice USING parquet AS WITH c AS (SELECT id, x FROM a)
           SELECT l.id, r.x FROM c l JOIN c r ON l.x = r.id""")
    a = spark.table("a")
    a.selectExpr("x + 1 AS z").write.saveAsTable("saved")
    a.localCheckpoint().select("s").write.parquet("checkpointed")
    a.rdd.toDF(a.schema).select("s").write.parquet("reborn")
    a.mapInPandas(lambda frames: frames, a.schema).limit(0).write.parquet("opaque")
    with suppress(Exception):
        a.selectExpr("raise_error('no') IS NULL AS e").write.parquet("broken")


def checkpoints():
    a, b = spark.table("a"), spark.table("b")
    both = a.select("x").union(b.select("y")).localCheckpoint()
    a.select("x").collect()
    both.write.parquet("outlasted")
    kept = b.selectExpr("y + 1 AS next", "id").localCheckpoint()
    kept.select("next").union(kept.select("id")).write.parquet("used_twice")


def recursion():
    if spark.version >= "4.1":
        sql("""CREATE TABLE looped USING parquet AS WITH RECURSIVE r(n, v) AS
               (SELECT id, y FROM b UNION ALL SELECT n + 1, n FROM r WHERE n < 1)
               SELECT v FROM r""")


def two_inserts():
    for name in ("one", "other"):
        sql(f"CREATE TABLE {name} (v LONG) USING parquet")
    sql("FROM b INSERT INTO one SELECT id INSERT INTO other SELECT y")


def paths():
    spark.table("a").write.partitionBy("s").csv("raw", header=True)
    read = spark.read.schema("id LONG, x LONG").csv("raw/s=n", header=True)
    read.selectExpr("x - id AS gap").write.parquet("gaps")
    spark.read.parquet(f"{here}/spark-warehouse/b").select("y").write.json("by_path")


def jdbc():
    url = f"jdbc:derby:memory:shop;create=true;user=app;password={PASSWORD}"
    spark.table("b").write.jdbc(url, "prices", properties={"password": PASSWORD})
    sql(f"""CREATE TEMPORARY VIEW prices USING jdbc
            OPTIONS (url '{url}', dbtable 'prices', password '{PASSWORD}')""")
    sql(f"""CREATE TABLE priced USING parquet
            AS SELECT y AS price, concat(r'\\', '{PASSWORD}') AS note FROM prices""")
    sql(f"SELECT /* a /* b */ it's */ '{PASSWORD}', concat(y, '{PASSWORD}') FROM b").collect()
    query = f"SELECT 'C:\\' AS a, '{PASSWORD}' AS b FROM prices"
    spark.read.format("jdbc").load(url=url, query=query, password=PASSWORD).collect()


def unnamed_columns():
    """Spark names each of these after its text, by several routes."""
    rows, secret = spark.table("b"), lit(STRING)
    joined = concat("y", secret)
    sql(f"SELECT concat('little', '{STRING}', 'e') FROM b").select("*").write.json("unnamed")
    sql(f"SELECT map('a', y)['{STRING}'], string(y) LIKE '{STRING}' FROM b").collect()
    sql(f"CREATE TABLE unnamed USING json AS SELECT concat(y, '{STRING}') FROM b")
    rows.select(joined, secret, secret.cast("binary"), concat(joined, secret)).collect()
    rows.groupBy(joined).agg(count(secret)).write.json("unnamed_groups")
    rows.select(count(joined).over(Window.partitionBy("id"))).collect()
    rows.select(joined).localCheckpoint().toDF("v").collect()
    named = rows.select(joined)
    named.select(named[0].cast("binary"), upper(named[0])).collect()
    sql("CREATE TABLE named USING json AS SELECT map('y', y)['y'] AS y, y || 'e' AS `e2 e3` FROM b")


def merge(provider, target):
    sql(f"CREATE TABLE {target} USING {provider} AS SELECT id, x FROM a")
    sql(f"""MERGE INTO {target} t USING b ON t.id = b.id
            WHEN MATCHED THEN UPDATE SET x = b.y * 2
            WHEN NOT MATCHED THEN INSERT (id, x) VALUES (b.id, b.y)""")
    sql(f"CREATE TABLE after_merge USING parquet AS SELECT x FROM {target}")


def streams():
    source = spark.readStream.schema("gap LONG").parquet("gaps").selectExpr("gap * 2 AS wide")
    once = source.writeStream.trigger(availableNow=True)
    once.option("checkpointLocation", "one").start("streamed").awaitTermination()
    once = source.writeStream.trigger(availableNow=True).option("checkpointLocation", "two")
    once.foreachBatch(lambda batch, _: batch.write.parquet("batched")).start().awaitTermination()


def hive():
    sql("CREATE TABLE stock (item STRING, qty INT) STORED AS TEXTFILE")
    sql("INSERT INTO stock VALUES ('pen', 2)")
    sql("CREATE TABLE doubled STORED AS SEQUENCEFILE AS SELECT item, qty * 2 AS qty FROM stock")
    sql("CREATE TABLE by_item (total BIGINT) PARTITIONED BY (item STRING) STORED AS ORC")
    sql("INSERT INTO by_item PARTITION (item = 'pen') SELECT sum(qty) FROM doubled")
    sql("INSERT OVERWRITE DIRECTORY 'exported' STORED AS TEXTFILE SELECT total FROM by_item")


def kafka(broker):
    options = {"kafka.bootstrap.servers": broker, "kafka.ssl.key.password": PASSWORD}
    stock = spark.table("stock").selectExpr("item AS key", "string(qty) AS value")
    stock.write.format("kafka").save(topic="orders", **options)
    reading = {"format": "kafka", "subscribe": "orders", "startingOffsets": "earliest", **options}
    spark.read.load(**reading).selectExpr("string(value) AS qty").write.parquet("landed")
    loud = spark.readStream.load(**reading).selectExpr("upper(string(key)) AS value")
    once = loud.writeStream.trigger(availableNow=True).option("checkpointLocation", "three")
    once.start(format="kafka", topic="shouts", **options).awaitTermination()


def rdds():
    spark.sparkContext.textFile("by_path").map(str.upper).saveAsTextFile("shouted")


for step in sys.argv[1:]:
    name, *arguments = step.split(",")
    globals()[name](*arguments)
spark.stop()
