"""The command line of `query` and its relatives, on local files and with no server."""

import json
import os
import signal
import socket
import subprocess
from pathlib import Path

import pytest
from harness import PROGRAM, SANITIZED

SCQ = Path(PROGRAM).with_name("scq")
ENDLESS = "FROM range(1000000000000)"


def query(ws, sql, *flags, env=None):
    return ws.run("query", sql, "--engine", "local", *flags, env=env)


def start(sql, *flags):
    command = [PROGRAM, "query", sql, "--engine", "local", "--max-rows", "0", *flags]
    return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE)


@pytest.fixture
def dead_address():
    """A port that is ours, and on which nothing listens."""
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        yield f"127.0.0.1:{reserved.getsockname()[1]}"


def test_reads_the_files_that_the_query_names(ws):
    ws.parquet({"id": [1, 2]}, "parts/a.parquet")
    ws.parquet({"id": [3]}, "parts/b.parquet")
    ws.write("names.csv", "id;name\n1;Ana\n3;Bo\n")
    sql = "SELECT \"name\" FROM 'parts/*.parquet' JOIN read_csv('names.csv') USING (id) ORDER BY id"
    run = query(ws, sql)
    assert (run.code, run.out, run.err) == (0, '{"name": "Ana"}\n{"name": "Bo"}\n', "")


def test_flags_go_before_or_after_the_command(ws):
    for args in [
        ("--format", "csv", "--remote=local", "query", "SELECT 1 a"),
        ("--format", "json", "query", "--engine", "local", "SELECT 1 a", "--format", "csv"),
        ("query", "--a comment\nSELECT 1 a;", "--format=csv", "--remote", "local"),
    ]:
        assert ws.run(*args).out == "a\n1\n"


def test_a_flag_wins_over_its_variable(ws, dead_address):
    env = {"SPARK_REMOTE": f"sc://{dead_address}", "SCQ_MAX_ROWS": "1"}
    assert dead_address in ws.run("query", "SELECT 1", env=env).error
    assert query(ws, "FROM range(3)", env=env).out.count("\n") == 1
    assert query(ws, "FROM range(3)", "--max-rows", 2, env=env).out.count("\n") == 2


@pytest.mark.parametrize(
    ("rows", "flags", "printed"),
    [(10_000, (), 10_000), (10_001, (), 10_000), (10_001, ("--max-rows", 0), 10_001)],
)
def test_the_cap_warns_only_if_it_cut_something(ws, rows, flags, printed):
    run = query(ws, f"FROM range({rows})", "--format", "json", *flags)
    assert (run.code, run.report["rows"], len(run.report["data"])) == (0, printed, printed)
    if printed < rows:
        assert "capped at 10000 rows" in json.loads(run.err)["warning"]
    else:
        assert not run.err


def test_the_link_named_scq_takes_sql_on_standard_input(ws):
    command = [SCQ, "--remote", "local", "--format", "tsv", "query", "-"]
    done = subprocess.run(command, input=b"SELECT true a, 2 b", capture_output=True, check=True)
    assert done.stdout == b"a\tb\nTrue\t2\n"


@pytest.mark.parametrize(
    ("args", "code", "message"),
    [
        (("query", "SELECT nope"), 1, "nope"),
        (("query", "SELECT 'a"), 1, "not closed"),
        (("query", "FROM 'absent.csv'"), 1, "absent.csv"),
        (("query", f"SELECT max(range) {ENDLESS}", "--timeout", "1s"), 1, "timed out after 1s"),
        (("query",), 2, "SQL is required"),
        (("query", "SELECT 1", "--max-rows", "many"), 2, "'many'"),
        (("query", "SELECT 1", "--format", "xml"), 2, "xml"),
        (("describe", "tables"), 2, "no catalog"),
        (("query", "CREATE TABLE t (a int)"), 3, "--allow-ddl"),
    ],
)
def test_an_error_is_one_line_of_json(ws, args, code, message):
    run = ws.run(*args, "--engine", "local")
    assert message in run.error
    assert run.code == json.loads(run.err)["code"] == code


def test_a_usage_error_repeats_no_secret(ws, dead_address):
    url = f"sc://{dead_address}/;token=hunter2"
    for args in [("query", "SELECT 1", url), (url,), ("query", "SELECT 1", f"--remot={url}")]:
        run = ws.run(*args, "--engine", "local")
        assert run.code == 2
        assert "hunter2" not in run.err


@pytest.mark.parametrize("scheme", ["sc://", "trino://me@"])
def test_the_guard_comes_before_the_connection(ws, dead_address, scheme):
    engine = ("--engine", scheme + dead_address, "--connect-timeout", "1s")
    write = "WITH x AS (SELECT 1) INSERT INTO t SELECT * FROM x"
    assert ws.run("query", write, *engine).code == 3
    assert ws.run("query", write, "--allow-ddl", *engine).code == 2
    assert ws.run("query", "SELECT*FROM t", *engine).code == 2


@pytest.mark.parametrize(
    "sql",
    [
        "COPY (SELECT 1) TO 'out'",
        "EXPLAIN ANALYZE COPY (SELECT 1) TO 'out'",
        r"SELECT '\'; COPY (SELECT 1) TO 'out' --'",
        "SELECT $a$'$a$; COPY (SELECT 1) TO 'out' --'",
        "SELECT 1 a$b$; COPY (SELECT 1) TO 'out' --$b$",
        "SELECT e''\n'\\''; COPY (SELECT 1) TO $$out$$ --'",
        "/* /* */ SELECT 1 */ ATTACH 'out'",
    ],
)
def test_what_the_guard_refuses_would_write_a_file(ws, sql):
    assert query(ws, sql).code == 3
    assert not (ws.folder / "out").exists()
    assert query(ws, sql, "--allow-ddl").code == 0
    assert (ws.folder / "out").exists()


def test_a_permitted_write_says_ok(ws):
    run = query(ws, "COPY (SELECT 7 a) TO 'out.csv'", "--allow-ddl", "--format", "table")
    assert (run.out, (ws.folder / "out.csv").read_text()) == ('{"ok": true}\n', "a\n7\n")


def test_no_extension_is_fetched(ws, dead_address):
    home = {"HOME": str(ws.folder)}
    assert "httpfs" in query(ws, f"FROM 'http://{dead_address}/a.csv'", env=home).error
    install = f"INSTALL httpfs FROM 'http://{dead_address}'"
    assert "/dev/null" in query(ws, install, "--allow-ddl", env=home).error
    assert not list(ws.folder.iterdir())


def test_a_failure_in_mid_result_leaves_the_document_open_and_names_its_cause(ws):
    sql = "SELECT if(range < 1000000, range, error('bad row')) FROM range(2000000)"
    run = query(ws, sql, "--max-rows", 0, "--format", "json")
    assert (run.code, run.out[:8]) == (1, '{"meta":')
    assert '"rows"' not in run.out
    assert "bad row" in json.loads(run.err)["error"]


def test_a_bad_line_in_mid_result_is_named(ws):
    ws.write("bad.csv", "a,b\n" + "1,1\n" * 300_000 + "x,y\n")
    run = query(ws, "FROM 'bad.csv'", "--max-rows", 0, "--format", "csv")
    assert "Line: 300002" in json.loads(run.err)["error"]


def test_a_pipe_is_refused_rather_than_read_as_empty(ws):
    os.mkfifo(ws.folder / "rows")
    run = query(ws, "SELECT count(*) FROM read_csv('rows')")
    assert (run.code, run.out) == (2, "")
    assert "rows is a pipe" in run.err


def test_a_variant_is_refused_with_the_remedy(ws):
    assert "cast a VARIANT" in json.loads(query(ws, "SELECT 'a'::variant").err)["error"]


@pytest.mark.parametrize("format", ["jsoneachrow", "json", "csv", "table"])
def test_an_endless_result_streams_in_bounded_memory_until_the_reader_leaves(format):
    with start(f"SELECT range, repeat('x', 200) {ENDLESS}", "--format", format) as process:
        for _ in range(300):
            assert len(process.stdout.read(1 << 20)) == 1 << 20
        status = Path(f"/proc/{process.pid}/status").read_text()
        process.stdout.close()
        assert (process.stderr.read(), process.wait(60)) == (b"", 0)
    assert SANITIZED or int(status.split("VmHWM:")[1].split()[0]) < 250 * 1024


def test_a_stalled_reader_does_not_hold_up_a_signal():
    with start(ENDLESS) as process:
        assert os.read(process.stdout.fileno(), 1) == b"{"
        process.terminate()
        assert process.wait(10) == -signal.SIGTERM


def test_a_full_disk_is_an_error():
    with open("/dev/full", "w") as full:
        command = [PROGRAM, "query", "SELECT 1", "--engine", "local"]
        done = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, check=False)
    assert done.returncode == 2
    assert "No space left" in json.loads(done.stderr)["error"]


@pytest.mark.parametrize("command", ["query", "databases", "tables", "describe", "meta"])
def test_help_has_examples_under_either_name(ws, command):
    assert f"\n  fireline {command}" in ws.run(command, "--help").out
    assert f"\n  scq {command}" in subprocess.check_output([SCQ, command, "--help"], text=True)
