"""The Spark client against real servers: Spark 4, and Spark 3.5 where `any_spark` is asked for."""

import json
import re
import signal
import ssl
import subprocess
import sys
import time
import uuid
from contextlib import closing, contextmanager
from pathlib import Path

import pytest
from clients import HTTP, Spark
from harness import PROGRAM
from spark_doubles import Relay

pytestmark = pytest.mark.budget(600)

# Hours of work for one core.
ENDLESS = "SELECT max(xxhash64(id)) FROM range(0, 100000000000000, 1, 1)"
SETTINGS = (
    "SELECT '${spark.sql.ansi.enabled}' AS ansi, current_timezone() AS zone, "
    "'${spark.sql.parquet.mergeSchema}' AS merge"
)


@pytest.fixture(scope="session", params=["spark", "spark35"])
def any_spark(request):
    return request.getfixturevalue(request.param)


def query(ws, url, sql, *flags):
    return ws.run("query", sql, "--engine", url, "--max-rows", 0, *flags)


def rows(run):
    assert (run.code, run.err) == (0, "")
    return [json.loads(line) for line in run.out.splitlines()]


@contextmanager
def started(url, sql):
    command = [PROGRAM, "query", sql, "--engine", url, "--max-rows", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        try:
            yield process
        finally:
            process.kill()


def eventually(condition):
    deadline = time.monotonic() + 90
    while not (value := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.1)
    return value


class Visitor:
    """A user of its own, by which its jobs are told from all others. `named_url` has a session
    that is never released, so the client has to end each job by itself."""

    def __init__(self, spark):
        self.ui = spark.ui
        self.name = uuid.uuid4().hex
        self.url = f"{spark.url}/;user_id={self.name}"
        self.named_url = f"{self.url};session_id={uuid.uuid4()}"

    def get(self, path):
        with HTTP.open(f"{self.ui}/api/v1/applications{path}", timeout=60) as response:
            return json.load(response)

    def jobs(self):
        jobs = self.get(f"/{self.get('')[0]['id']}/jobs")
        return [job for job in jobs if self.name in "".join(job["jobTags"])]

    def is_running(self):
        return any(job["status"] == "RUNNING" for job in self.jobs())


def test_a_new_session_has_our_settings(ws, any_spark):
    expected = {"ansi": "false", "zone": "UTC", "merge": "true"}
    assert rows(query(ws, any_spark.url, SETTINGS, "--allow-ddl")) == [expected]


def test_a_new_session_is_released(ws, spark):
    visitor = Visitor(spark)
    assert rows(query(ws, visitor.url, "SELECT id FROM range(1)")) == [{"id": 0}]
    tags = " ".join(eventually(visitor.jobs)[0]["jobTags"])
    session = re.search(r"_Session_([-0-9a-f]{36})", tags)[1]
    again = query(ws, f"{visitor.url};session_id={session}", "SELECT 1")
    assert again.code == 2
    assert "[INVALID_HANDLE.SESSION_CLOSED]" in again.error


def test_a_named_session_is_shared_and_left_as_it_is(ws, spark):
    url = f"{spark.url}/;session_id={uuid.uuid4()}"
    with closing(Spark(url, None, None)) as owner:
        owner.sql("SET spark.sql.ansi.enabled = true")
        owner.sql("SET TIME ZONE 'Asia/Tokyo'")
        owner.sql("CREATE TEMPORARY VIEW mine AS SELECT 7 AS n")
        assert rows(query(ws, url, "SELECT n, current_timezone() AS zone FROM mine")) == [
            {"n": 7, "zone": "Asia/Tokyo"}
        ]
        assert query(ws, url, "SELECT n / 0 FROM mine").error.startswith("[DIVIDE_BY_ZERO]")
        assert owner.sql("SELECT n FROM mine")[0].n == 7


def test_commands_run_once(ws, any_spark):
    table = f"client_{uuid.uuid4().hex}"
    create = f"CREATE TABLE {table} (n INT) USING parquet LOCATION '{ws.folder}/table'"
    for sql in [create, f"INSERT INTO {table} VALUES (5)"]:
        assert rows(query(ws, any_spark.url, sql, "--allow-ddl")) == [{"ok": True}]
    assert [row.n for row in any_spark.sql(f"SELECT n FROM {table}")] == [5]
    assert rows(query(ws, any_spark.url, f"DESCRIBE {table}")) == [
        {"col_name": "n", "data_type": "int", "comment": None}
    ]
    any_spark.sql(f"DROP TABLE {table}")


def test_no_rows_still_have_columns(ws, any_spark):
    run = query(ws, any_spark.url, "SELECT 1 AS a, 'x' AS b WHERE false", "--format", "csv")
    assert (run.code, run.out) == (0, "a,b\n")


def test_values_keep_their_meaning(ws, any_spark):
    cells = {
        "NULL": None,
        "-9223372036854775808": -(2**63),
        "-12345678901234567890123456789012345.678": "-12345678901234567890123456789012345.678",
        "DATE'1500-02-28'": "1500-02-28",
        "INTERVAL '-1-2' YEAR TO MONTH": "INTERVAL '-1-2' YEAR TO MONTH",
        "INTERVAL '1 02:03:04.5' DAY TO SECOND": "INTERVAL '1 02:03:04.5' DAY TO SECOND",
        "array(named_struct('a', map('k', array(1, NULL))), NULL)": [{"a": {"k": [1, None]}}, None],
    }
    times = "TIMESTAMP_NTZ'2031-06-10 12:00:00.25', TIMESTAMP'2031-06-10 14:00:00.25+02:00'"
    (row,) = rows(query(ws, any_spark.url, f"SELECT {', '.join(cells)}, {times}"))
    *values, without_zone, with_zone = row.values()
    assert values == list(cells.values())
    assert re.match(r"2031-06-10.12:00:00\.25", without_zone)
    assert with_zone == without_zone


def test_variants_and_calendar_intervals_read_as_spark_writes_them(ws, spark):
    documents = [
        {"b": [1, -300, 70000, 2**40, 2.50, 1e300, None, True], "a": {'q"\n\x01é': "x" * 70}},
        {f"key{n}": n for n in range(300)},
        list(range(300)),
        10**30,
    ]
    variants = [f"parse_json(r'{json.dumps(document)}')" for document in documents] + [
        f"CAST({literal} AS VARIANT)"
        for literal in ["DATE'2031-06-10'", "TIMESTAMP'2031-06-10 01:02:03.5'", "X'FF00'", "1.5F"]
    ]
    intervals = ["make_interval(1, 2, 0, -3, 4, 5, 6.5)", "make_interval(0)"]
    sql = (
        "SELECT v, transform(v, x -> to_json(x)) AS v_text, i, CAST(i AS ARRAY<STRING>) AS i_text "
        f"FROM (SELECT array({', '.join(variants)}) AS v, array({', '.join(intervals)}) AS i)"
    )
    (row,) = rows(query(ws, spark.url, sql))
    assert row["v"] == row["v_text"]
    assert row["i"] == row["i_text"]


@pytest.mark.parametrize(
    ("sql", "start", "detail"),
    [
        ("SELECT nope FROM range(1)", "[UNRESOLVED_COLUMN.WITH_SUGGESTION]", "`nope`"),
        ("SELECT 1 1", "[PARSE_SYNTAX_ERROR]", "line 1, pos 9"),
        ("SELECT to_number(id || 'x', '9') FROM range(1)", "[INVALID_FORMAT.MISMATCH_INPUT]", "0x"),
    ],
    ids=["analysis", "syntax", "task"],
)
def test_an_error_has_its_class_and_no_stack_or_plan(ws, any_spark, sql, start, detail):
    run = query(ws, any_spark.url, sql)
    assert run.code == 1
    assert run.error.startswith(start)
    assert detail in run.error
    assert not re.search(r"org\.apache|\.scala|Project|== SQL|\\n|\n", run.error)


def test_a_row_may_be_larger_than_grpcs_default_limit(ws, spark):
    assert rows(query(ws, spark.url, "SELECT repeat('x', 9000000 + id) AS s FROM range(1)")) == [
        {"s": "x" * 9_000_000}
    ]


def test_five_million_rows_stream_in_little_memory(spark):
    sql = "SELECT id, repeat('x', 30) AS s FROM range(0, 5000000, 1, 20)"
    with started(spark.url, sql) as process:
        for count, line in enumerate(process.stdout, 1):
            if count == 4_900_000:  # The rest does not fit in the pipe, so the process is alive.
                status = Path(f"/proc/{process.pid}/status").read_text()
            last = line
        assert process.wait() == 0
    assert (count, json.loads(last)["id"]) == (5_000_000, 4_999_999)
    assert int(re.search(r"VmHWM:\s*(\d+) kB", status)[1]) < 150 * 1024


def test_a_result_survives_cut_connections(ws, any_spark):
    # Less than either version keeps of what it has sent, so that resuming always works.
    count = 80_000
    with Relay(any_spark.url, cuts=2, after_bytes=200_000) as relay:
        run = query(ws, relay.url, f"SELECT id FROM range({count})")
    assert [row["id"] for row in rows(run)] == list(range(count))
    assert relay.cuts_left == 0


def test_a_connection_that_stays_cut_is_an_error(ws, spark):
    with Relay(spark.url, cuts=1, after_bytes=200_000, final=True) as relay:
        run = query(ws, relay.url, "SELECT id FROM range(80000)", "--connect-timeout", "5s")
    assert run.code == 2
    assert json.loads(run.err)["retryable"]


@pytest.mark.parametrize("deliver", [True, False], ids=["delivered", "lost"])
def test_an_insert_runs_once_across_a_cut(ws, spark, deliver):
    table = f"client_{uuid.uuid4().hex}"
    spark.sql(f"CREATE TABLE {table} (n INT) USING parquet LOCATION '{ws.folder}/table'")
    with Relay(spark.url, cuts=1, at=b"VALUES (5)", deliver=deliver) as relay:
        run = query(ws, relay.url, f"INSERT INTO {table} VALUES (5)", "--allow-ddl")
    assert (rows(run), relay.cuts_left) == ([{"ok": True}], 0)
    assert [row.n for row in spark.sql(f"SELECT n FROM {table}")] == [5]
    spark.sql(f"DROP TABLE {table}")


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM], ids=["SIGINT", "SIGTERM"])
def test_a_signal_leaves_no_job_running(any_spark, number):
    visitor = Visitor(any_spark)
    with started(visitor.named_url, ENDLESS) as process:
        eventually(visitor.is_running)
        process.send_signal(number)
        assert process.wait(60) == -number
    eventually(lambda: not visitor.is_running())


def test_a_timeout_leaves_no_job_running(ws, spark):
    visitor = Visitor(spark)
    for seconds in [2, 8, 30]:  # A busy server may not have begun the job by then.
        run = query(ws, visitor.named_url, ENDLESS, "--timeout", f"{seconds}s")
        assert (run.code, run.error) == (1, f"timed out after {seconds}s")
        if visitor.jobs():
            break
    eventually(lambda: {job["status"] for job in visitor.jobs()} == {"FAILED"})


def test_enough_rows_leave_no_job_running(ws, spark):
    visitor = Visitor(spark)
    # The first partition has rows at once, and the second never ends.
    sql = f"SELECT id FROM range(0, 50000, 1, 1) UNION ALL {ENDLESS.replace('max', '')}"
    sql += " WHERE xxhash64(id) = 0"
    run = ws.run("query", sql, "--engine", visitor.named_url, "--max-rows", 3)
    assert (run.code, len(run.out.splitlines())) == (0, 3)
    eventually(lambda: visitor.jobs() and not visitor.is_running())


def test_tls_needs_a_trusted_certificate_for_the_host(ws, spark):
    key, certificate = ws.folder / "key.pem", ws.folder / "certificate.pem"
    request = (
        "req -x509 -newkey rsa:2048 -nodes -subj /CN=test -addext subjectAltName=DNS:localhost"
    )
    openssl = Path(sys.executable).with_name("openssl")
    command = [openssl, *request.split(), "-keyout", key, "-out", certificate]
    subprocess.run(command, check=True, capture_output=True)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(certificate, key)
    tls.set_alpn_protocols(["h2"])
    with Relay(spark.url, tls) as relay:
        url = f"sc://localhost:{relay.port}/;use_ssl=true;token=hunter2"
        trusted = query(ws, url, "SELECT 1 AS n", "--ca-file", certificate)
        untrusted = query(ws, url, "SELECT 1 AS n")
        misnamed = query(ws, f"{relay.url}/;use_ssl=true", "SELECT 1", "--ca-file", certificate)
    assert rows(trusted) == [{"n": 1}]
    for run in [untrusted, misnamed]:
        assert (run.code, json.loads(run.err)["retryable"]) == (2, False)
        assert "over TLS" in run.error
        assert "hunter2" not in run.err
