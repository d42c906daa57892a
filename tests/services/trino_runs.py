"""What the tests of the Trino client share."""

import json
import time
import uuid

# Several pages, whose rows can be told apart and counted without asking the server.
MANY = 60_000
MANY_ROWS = f"""
    SELECT a * 1000 + b AS n, rpad(CAST(a + b AS varchar), 60, 'x') AS padding
    FROM UNNEST(sequence(0, {MANY // 1000 - 1})) t(a), UNNEST(sequence(0, 999)) u(b)"""
ENDLESS_ROWS = "SELECT orderkey FROM tpch.sf100000.orders"


def query(ws, url, sql, *flags, env=None):
    return ws.run("query", sql, "--engine", url, "--max-rows", 0, *flags, env=env)


def rows(run):
    assert (run.code, run.err) == (0, ""), run.err
    return [json.loads(line) for line in run.out.splitlines()]


def assert_all_of_many_rows(run):
    assert sorted(row["n"] for row in rows(run)) == list(range(MANY))


class Watched:
    """A query that can be found in the server's own list."""

    def __init__(self, trino, sql):
        self.trino = trino
        self.mark = uuid.uuid4().hex
        self.sql = f"/* {self.mark} */ {sql}"

    def wait_for(self, state, error=None):
        """Waits far less than the five minutes after which Trino abandons a query by itself."""
        deadline = time.monotonic() + 60
        while (seen := self.listed("state, error_code")) != [(state, error)]:
            assert time.monotonic() < deadline, f"the query is still {seen}"
            time.sleep(0.1)

    def wait_until_cancelled(self):
        self.wait_for("FAILED", "USER_CANCELED")

    def id(self):
        ((query_id,),) = self.listed("query_id")
        return query_id

    def listed(self, columns):
        return self.trino.sql(
            f"SELECT {columns} FROM system.runtime.queries "
            f"WHERE source = 'fireline' AND strpos(query, '{self.mark}') > 0"
        )
