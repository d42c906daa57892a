"""The Trino client against a real server: values, paging, errors, cancellation and security."""

import json
import signal
import socket
import subprocess
from urllib.parse import quote

import pytest
from harness import PROGRAM
from trino_runs import ENDLESS_ROWS, MANY_ROWS, Watched, assert_all_of_many_rows, query, rows

ENDLESS_WAIT = "SELECT max(comment) FROM tpch.sf100000.orders"
WHO_AM_I = "SELECT current_user AS name"

# An expression, and the JSON that its value must print as.
VALUES = {
    "numbers": {
        "NULL": None,
        "true": True,
        "TINYINT '-128'": -128,
        "SMALLINT '32767'": 32767,
        "CAST(NULL AS integer)": None,
        "BIGINT '-9223372036854775808'": -(2**63),
        "BIGINT '9007199254740993'": 2**53 + 1,
        f"DECIMAL '-{'9' * 28}.{'9' * 10}'": f"-{'9' * 28}.{'9' * 10}",
        "CAST(0 AS decimal(20,12))": "0.000000000000",
        "REAL '0.1'": 0.1,
        "REAL '3.4028235e38'": 3.4028235e38,
        "REAL '1e-45'": 1e-45,
        "REAL 'NaN'": "NaN",
        "DOUBLE '0.30000000000000004'": 0.1 + 0.2,
        "DOUBLE '4.9e-324'": 5e-324,
        "DOUBLE '-0.0'": -0.0,
        "ARRAY[nan(), infinity(), -infinity()]": ["NaN", "Infinity", "-Infinity"],
    },
    "times": {
        "DATE '1582-10-10'": "1582-10-10",
        "DATE '-0001-12-31'": "-0001-12-31",
        "TIMESTAMP '2024-02-29 12:30:00'": "2024-02-29 12:30:00",
        "TIMESTAMP '1969-12-31 23:59:59.000001'": "1969-12-31 23:59:59.000001",
        "TIMESTAMP '2024-12-31 23:59:59.999999999999'": "2024-12-31 23:59:59.999999",
        "TIMESTAMP '2024-07-01 00:00:00.123456 +05:30'": "2024-06-30 18:30:00.123456",
        "TIMESTAMP '2024-07-01 00:00:00 America/New_York'": "2024-07-01 04:00:00",
        "TIMESTAMP '2024-01-01 00:00:00 America/New_York'": "2024-01-01 05:00:00",
        "TIMESTAMP '2024-07-01 12:00:00 CET'": "2024-07-01 10:00:00",
        "from_unixtime(0)": "1970-01-01 00:00:00",
        "current_timezone()": "UTC",
        "INTERVAL -'2 03:04:05.678' DAY TO SECOND": "INTERVAL '-2 03:04:05.678' DAY TO SECOND",
        "INTERVAL -'1' SECOND": "INTERVAL '-0 00:00:01' DAY TO SECOND",
        "INTERVAL -'11' MONTH": "INTERVAL '-0-11' YEAR TO MONTH",
        "INTERVAL '25' MONTH": "INTERVAL '2-1' YEAR TO MONTH",
    },
    "text": {
        "'né 日本 😀' || chr(0) || chr(10) || '\"\\'": 'né 日本 😀\0\n"\\',
        "''": "",
        "X'00FF61'": "00FF61",
        "X''": "",
        "CAST('ab' AS char(4))": "ab  ",
        "TIME '01:02:03.456789012'": "01:02:03.456789012",
        "TIME '01:02:03+02:00'": "01:02:03+02:00",
        "JSON '{\"a\": [1, null]}'": '{"a":[1,null]}',
        "UUID '12151fd2-7586-11e9-8f9e-2a86e4085a59'": "12151fd2-7586-11e9-8f9e-2a86e4085a59",
        "IPADDRESS '2001:db8::1'": "2001:db8::1",
    },
    "nested": {
        "ARRAY[]": [],
        "ARRAY[ARRAY[1.50, NULL], NULL]": [["1.50", None], None],
        "ROW(1, 'a')": {"field0": 1, "field1": "a"},
        "CAST(ROW(ARRAY[X'01'], NULL) AS row(\"a, (b\" array(varbinary), c date))": {
            "a, (b": ["01"],
            "c": None,
        },
        "MAP(ARRAY[-1, 2], ARRAY[ROW(true), NULL])": {"-1": {"field0": True}, "2": None},
        "MAP(ARRAY[true], ARRAY[1])": {"true": 1},
        "MAP(ARRAY[1e10], ARRAY[1])": {"10000000000.0": 1},
        "MAP(ARRAY[1.50], ARRAY[1])": {"1.50": 1},
        "MAP(ARRAY[TIMESTAMP '2024-01-01 01:00:00 +01:00'], ARRAY[1])": {"2024-01-01 00:00:00": 1},
        "MAP(ARRAY[X'61'], ARRAY[1])": {"61": 1},
        f"MAP(ARRAY[X'{'00FF' * 20}'], ARRAY[1])": {"00FF" * 20: 1},
        "MAP(ARRAY[ARRAY[1, 2]], ARRAY[1])": {"[1, 2]": 1},
    },
}


@pytest.mark.parametrize("group", VALUES)
def test_every_type_is_read_exactly(ws, trino, group):
    cases = VALUES[group]
    (row,) = rows(query(ws, trino.url, f"SELECT {', '.join(cases)}"))
    read = dict(zip(cases, row.values(), strict=True))
    # As text, in which -0.0 is not 0.0 and 1 is not true.
    as_text = {"sort_keys": True, "indent": 1}
    assert json.dumps(read, **as_text) == json.dumps(cases, **as_text)


def test_a_value_out_of_range_is_an_error(ws, trino):
    run = query(ws, trino.url, "SELECT INTERVAL '999999999' DAY AS age")
    assert run.code == 1
    assert run.error.startswith("cannot read \"999999999 00:00:00.000\" in column 'age'")


def test_every_page_is_read(ws, trino):
    assert_all_of_many_rows(query(ws, trino.url, MANY_ROWS))


def test_a_result_without_rows_has_its_columns(ws, trino):
    run = query(ws, trino.url, "SELECT 1 AS a, 2 AS b WHERE false", "--format", "csv")
    assert (run.code, run.out.splitlines()) == (0, ["a,b"])


def test_the_url_names_user_catalog_and_schema(ws, trino):
    url = f"trino://ana%40example@{trino.address}/tpch/%74iny"
    sql = "SELECT current_user AS name, (SELECT count(*) FROM nation) AS nations"
    assert rows(query(ws, url, sql)) == [{"name": "ana@example", "nations": 25}]


def test_a_permitted_write_is_seen_to_its_end(ws, trino):
    run = query(ws, trino.url, "CREATE TABLE client_written AS SELECT 7 AS n", "--allow-ddl")
    assert rows(run) == [{"ok": True}]
    assert trino.sql("SELECT n FROM client_written") == [(7,)]


@pytest.mark.parametrize(
    ("sql", "message"),
    [
        ("SELECT nope", "COLUMN_NOT_FOUND: line 1:8: Column 'nope' cannot be resolved"),
        ("SELECT 1 / (nationkey - 24) FROM tpch.tiny.nation", "DIVISION_BY_ZERO: Division by zero"),
        ("SELECT fail('two' || chr(10) || 'lines')", r"GENERIC_USER_ERROR: two\nlines"),
    ],
)
def test_a_failed_query_gives_trinos_name_and_message(ws, trino, sql, message):
    run = query(ws, trino.url, sql)
    assert (run.code, run.error) == (1, message)


def start(url, sql):
    command = [PROGRAM, "query", sql, "--engine", url, "--max-rows", "0"]
    return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_cancels_the_query(trino, number):
    watched = Watched(trino, ENDLESS_WAIT)
    with start(trino.url, watched.sql) as program:
        try:
            watched.wait_for("RUNNING")
        finally:
            program.send_signal(number)
        assert program.wait(60) == -number
    watched.wait_until_cancelled()


def test_a_timeout_cancels_the_query(ws, trino):
    watched = Watched(trino, ENDLESS_WAIT)
    run = query(ws, trino.url, watched.sql, "--timeout", "5s")
    assert (run.code, run.error) == (1, "timed out after 5s")
    watched.wait_until_cancelled()


def test_a_cap_on_rows_cancels_the_query(ws, trino):
    watched = Watched(trino, ENDLESS_ROWS)
    run = ws.run("query", watched.sql, "--engine", trino.url, "--max-rows", 3)
    assert (run.code, len(run.out.splitlines())) == (0, 3)
    watched.wait_until_cancelled()


def test_a_query_killed_on_the_server_is_an_error(trino):
    watched = Watched(trino, ENDLESS_WAIT)
    with start(trino.url, watched.sql) as program:
        try:
            watched.wait_for("RUNNING")
            trino.sql(f"CALL system.runtime.kill_query('{watched.id()}', 'enough')")
            _, errors = program.communicate(timeout=60)
        finally:
            program.terminate()
    assert program.returncode == 1
    assert json.loads(errors)["error"].startswith("ADMINISTRATIVELY_KILLED")


@pytest.mark.parametrize("is_mute", [False, True])
def test_a_server_that_is_down_or_mute_is_exit_2(ws, is_mute):
    with socket.socket() as port:
        port.bind(("127.0.0.1", 0))
        if is_mute:
            port.listen()
        address = f"127.0.0.1:{port.getsockname()[1]}"
        limits = ["--connect-timeout", "0.5s", "--timeout", "8s"]
        run = query(ws, f"trino://ana:hunter2@{address}", "SELECT 1", *limits)
    assert run.code == 2
    assert run.error.startswith(f"cannot reach Trino at http://{address}: ")
    assert "hunter2" not in run.err


def secure_query(ws, server, userinfo, *flags, env=None):
    url = f"trino://{userinfo}{server.address}?ssl=true"
    return query(ws, url, WHO_AM_I, "--ca-file", server.certificate, *flags, env=env)


@pytest.mark.parametrize("source", ["url", "variable", "file"])
def test_a_password_over_tls(ws, secure_trino, source):
    password = secure_trino.password
    userinfo = f"alice:{quote(password, safe='')}@" if source == "url" else "alice@"
    flags = ["--password-file", ws.write("password", f"{password}\n")] if source == "file" else []
    env = {"FIRELINE_PASSWORD": password if source == "variable" else "overruled"}
    assert rows(secure_query(ws, secure_trino, userinfo, *flags, env=env)) == [{"name": "alice"}]


def test_a_token_over_tls_names_the_user(ws, secure_trino):
    file = ws.write("token", secure_trino.token("bob"))
    assert rows(secure_query(ws, secure_trino, "", "--token-file", file)) == [{"name": "bob"}]


@pytest.mark.parametrize("variable", ["FIRELINE_PASSWORD", "FIRELINE_TOKEN"])
def test_a_wrong_secret_is_denied_and_not_shown(ws, secure_trino, variable):
    run = secure_query(ws, secure_trino, "alice@", env={variable: "hunter2"})
    assert run.code == 2
    assert "denied access (HTTP 401)" in run.error
    assert "hunter2" not in run.err


def test_a_certificate_must_be_trusted(ws, secure_trino):
    run = query(ws, f"trino://alice@{secure_trino.address}?ssl=true", WHO_AM_I)
    assert run.code == 2
    assert "self-signed certificate" in run.error


def test_a_certificate_must_name_the_host(ws, secure_trino):
    url = f"trino://alice@localhost:{secure_trino.port}?ssl=true"
    run = query(ws, url, WHO_AM_I, "--ca-file", secure_trino.certificate)
    assert run.code == 2
    assert "no alternative certificate subject name matches" in run.error
