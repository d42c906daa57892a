"""Holds the guard to the real servers: what it allows leaves no trace, and what it refuses would.

In each statement `@` is a table of one column, `a`, that starts with one row.
"""

import uuid

import pytest

pytestmark = pytest.mark.budget(600)

READS = [
    "SELECT*FROM @",
    "WITH x AS (SELECT replace('insert', 'in', '') b FROM @) SELECT b FROM x;",
    "WITH update AS (SELECT a comment FROM @) SELECT max(comment) merge FROM update",
    "/* INSERT INTO @ VALUES (2) */ (TABLE @) -- ; INSERT INTO @ VALUES (2)",
    "VALUES ('; INSERT INTO @ VALUES (2)')",
    "SHOW CREATE TABLE @",
    "DESC @",
    "EXPLAIN SELECT a FROM @",
]
SPARK_READS = [
    "FROM @ SELECT a AS insert",
    "FROM @ |> SET a = 2 |> EXTEND 1 AS b |> DROP b",
    "SELECT /*+ COALESCE(1) */* FROM @",
    "/* /* */ INSERT INTO @ VALUES (2) -- */ SELECT 1",
    "/* /*/ */ INSERT INTO @ VALUES (2) -- */ SELECT 1",
    "/* /*+ */ SELECT 1 -- */ INSERT INTO @ VALUES (2)",
    "FROM @ --\\\nINSERT INTO @\nSELECT a",
    r"FROM (SELECT '\') INSERT INTO @ SELECT 2 --') SELECT *",
    "SELECT IDENTIFIER('abs')(a), transform(array(a), x -> x) FROM @ JOIN @ u USING (a)",
]
TRINO_READS = [
    "EXPLAIN ANALYZE SELECT a FROM @",
    "/* /* */ SELECT 1 -- */ INSERT INTO @ VALUES (2)",
    r"""SELECT '\' "; INSERT INTO @ VALUES (2)" """,
    "SELECT * FROM TABLE(sequence(1, 3))",
]

WRITES = [
    "/* SELECT */ -- SELECT\rINSERT INTO @ VALUES (2)",
    "EXECUTE IMMEDIATE 'INSERT INTO @ VALUES (2)'",
]
SPARK_WRITES = [
    "WITH x AS (SELECT 2) INSERT INTO @ SELECT * FROM x",
    "FROM @ INSERT INTO @ SELECT a",
    "FROM @ INS${nothing}ERT INTO @ SELECT a",
    "FROM range(1)\u2003ınſert INTO @ SELECT 2",
    "FROM range(1) JOIN range(1) ON 1 = 1e+0INSERT INTO @ SELECT 2",
    "FROM (SELECT /*+ COALESCE(1) */* FROM range(1)) INSERT INTO @ SELECT 2 -- */",
    r"FROM (SELECT r'\') INSERT INTO @ SELECT 2 --')",
    "/* /* */ SELECT 1 */ INSERT INTO @ VALUES (2)",
    "BEGIN SELECT 1; INSERT INTO @ VALUES (2); END",
]
TRINO_WRITES = [
    "EXPLAIN ANALYZE INSERT INTO @ VALUES (2)",
    "/* /* */ INSERT INTO @ VALUES (2) -- */ SELECT 1",
    "--\\\nINSERT INTO @\nSELECT 2",
]
# Each makes the file `@` on the server, which is this machine.
SPARK_PROGRAMS = [
    "SELECT TRANSFORM(id) USING 'touch @; cat' FROM range(1)",
    "FROM range(1) MAP id USING 'touch @; cat'",
]


def on_each_server(shared, spark, trino):
    cases = [("spark", sql) for sql in shared + spark] + [("trino", sql) for sql in shared + trino]
    return pytest.mark.parametrize(("server", "sql"), cases, indirect=["server"])


@pytest.fixture(scope="module")
def tables():
    made = {}
    yield made
    for server, name in made.items():
        server.sql(f"DROP TABLE {name}")


@pytest.fixture
def table(server, tables):
    if server not in tables:
        name = f"guard_{uuid.uuid4().hex}"
        if server.name == "spark":
            server.sql(f"CREATE TABLE {name} USING parquet AS SELECT 1 a")
        else:
            name = f"memory.default.{name}"
            server.sql(f"CREATE TABLE {name} AS SELECT 1 a")
        tables[server] = name
    return tables[server]


def contents(server, table):
    if server.name == "spark":
        server.sql(f"REFRESH TABLE {table}")
    return sorted(row[0] for row in server.sql(f"SELECT a FROM {table}"))


@on_each_server(READS, SPARK_READS, TRINO_READS)
def test_what_it_allows_runs_and_writes_nothing(ws, server, table, sql):
    before = contents(server, table)
    run = ws.run("query", sql.replace("@", table), "--engine", server.url)
    assert (run.code, run.err) == (0, "")
    assert run.out
    assert contents(server, table) == before


@on_each_server(WRITES, SPARK_WRITES, TRINO_WRITES)
def test_what_it_refuses_would_write(ws, server, table, sql):
    sql = sql.replace("@", table)
    before = contents(server, table)
    assert ws.run("query", sql, "--engine", server.url).code == 3
    assert contents(server, table) == before
    server.sql(sql)
    assert len(contents(server, table)) > len(before)


@pytest.mark.parametrize("sql", SPARK_PROGRAMS)
def test_what_it_refuses_would_run_a_program(ws, spark, sql):
    mark = ws.folder / "ran"
    sql = sql.replace("@", str(mark))
    assert ws.run("query", sql, "--engine", spark.url).code == 3
    assert not mark.exists()
    spark.sql(sql)
    assert mark.exists()


@pytest.mark.parametrize(
    "function", ["reflect", "try_reflect", "`JAVA_METHOD`", "IDENTIFIER('ref' || 'lect')"]
)
def test_what_it_refuses_would_call_java(ws, spark, function):
    sql = f"SELECT {function}('java.lang.Integer', 'toHexString', 255)"
    assert ws.run("query", sql, "--engine", spark.url).code == 3
    assert spark.sql(sql)[0][0] == "ff"
