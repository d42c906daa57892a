import json
import os
import pty
import signal
import subprocess
from xml.etree import ElementTree

import pytest
from harness import PROGRAM

NASTY = '<b>&"|*x*\x1b[31m\n]]>'
SUITE = {
    "name": "shop",
    "columns": {
        "n": ["not_null", {"between": [1, 2], "severity": "warning", "hint": "ask sales"}],
        "s": [{"in": ["ok"]}],
    },
}


@pytest.fixture
def source(ws):
    return ws.parquet({"n": [1, 2, 3], "s": ["ok", "ok", NASTY]}).name


def test_table_puts_failures_first(ws, source):
    assert ws.check(source, SUITE, format="table").out == (
        "shop on data.parquet\n"
        "\n"
        "  FAIL   s is one of ok        66.67%\n"
        "         1 of 3 values is not one of ok, such as '<b>&\"|*x*\\x1b[31m\\n]]>'\n"
        "\n"
        "  WARN   n is between 1 and 2  66.67%\n"
        "         1 of 3 values is outside 1 to 2, such as 3\n"
        "         Hint: ask sales\n"
        "\n"
        "  PASS   n is not null           100%\n"
        "\n"
        "FAIL  3 rules on 3 rows: 1 passed, 1 failed, 1 warning\n"
    )


def test_colour_only_on_a_terminal(ws, source):
    suite = ws.write("suite.yaml", json.dumps(SUITE))
    reader, terminal = pty.openpty()
    command = [PROGRAM, "check", source, "--suite", suite]
    subprocess.run(command, cwd=ws.folder, stdout=terminal, env={"TERM": "xterm"}, check=False)
    assert b"\x1b[1;31mFAIL" in os.read(reader, 4096)
    os.close(reader)
    os.close(terminal)


def test_outputs_keep_text_as_text(ws, source):
    outputs = [
        word for kind in ("json", "junit", "markdown") for word in ("--output", f"{kind}=r.{kind}")
    ]
    run = ws.check(source, SUITE, *outputs)
    assert (run.code, (ws.folder / "r.json").read_text()) == (5, run.out)
    assert run.results[2]["examples"] == [NASTY]

    junit = ElementTree.parse(ws.folder / "r.junit").find("testsuite")
    assert (junit.get("tests"), junit.get("failures"), junit.get("errors")) == ("3", "1", "0")
    assert '<b>&"|*x*' in junit.find("testcase/failure").text

    markdown = (ws.folder / "r.markdown").read_text()
    assert '&lt;b&gt;&amp;"\\|\\*x\\*' in markdown
    assert markdown.splitlines()[6].startswith("| **FAIL** | s is one of ok | 66.67% |")


def test_a_plain_check_leaves_nothing_on_disk(ws):
    ws.write("t.csv", "n\n1\n")
    suite = {"table": [{"custom_sql": "SELECT sum(n) FROM primary"}]}
    assert ws.check("t.csv", suite, env={"HOME": ws.folder, "TMPDIR": ws.folder}).values == [1]
    assert sorted(os.listdir(ws.folder)) == ["suite.yaml", "t.csv"]


@pytest.mark.parametrize("format", ["table", "json", "junit", "markdown"])
def test_no_examples_means_no_cells(ws, format):
    source = ws.write("t.csv", "n,s\n1,secret\nsecret,secret\n2,secret,secret\n")
    rules = [{"in": ["a"]}, "unique", "histogram", {"not_null": True, "by": "s"}]
    table = [{"custom_sql": "SELECT sum(s::int) FROM primary"}]
    run = ws.check(
        source,
        {"table": table, "columns": {"s": rules, "n": ["mean"]}},
        "--examples",
        0,
        format=format,
    )
    assert "line 3" in run.out
    assert "secret" not in run.out + run.err


def test_examples_are_the_first_by_position(ws):
    source = ws.parquet({"n": [9, 9, 7, 8, 6, 5]}, row_group_size=2)
    run = ws.check(source, {"columns": {"n": [{"in": [0]}]}}, "--examples", 3)
    assert run.result["examples"] == [9, 7, 8]


def test_an_unknown_column_outranks_a_failure(ws, source):
    run = ws.check(source, {"columns": {"nn": ["not_null"], "s": ["unique"]}})
    assert (run.code, run.statuses) == (1, ["error", "fail"])
    assert run.results[0]["message"] == "there is no column 'nn'; did you mean 'n'?"


@pytest.mark.parametrize(
    ("flags", "code", "message"),
    [
        (["--nope"], 2, "--nope"),
        (["--now", "soon"], 2, "--now takes a time"),
        (["--param", "x"], 2, "K=V"),
        (["--where", "n >"], 2, "--where"),
        (["--where", "z > 1"], 1, "--where: there is no column 'z'"),
        (["--where", "reflect('a', 'b') = 1"], 3, "reflect"),
        (["--output", "pdf=r.pdf"], 2, "--output takes one of"),
        (["--output", "json=no/r.json"], 2, "cannot write no/r.json"),
        (["--output", "json=data.parquet"], 2, "overwrite the input"),
        (["--output", "json=/dev/full"], 2, "No space left"),
        (["--delimiter", "ab"], 2, "one ASCII character"),
    ],
)
def test_a_fatal_error_is_one_json_line(ws, source, flags, code, message):
    run = ws.check(source, SUITE, *flags)
    assert message in run.error
    assert json.loads(run.err) == {"error": run.error, "code": code, "retryable": False}
    assert run.code == code


def test_missing_files_are_named(ws, source):
    run = ws.check("absent.parquet", SUITE, format="table")
    assert (run.code, run.out) == (2, "")
    assert run.err == "fireline: cannot read absent.parquet: there is no such file or folder\n"
    run = ws.run("check", source, "--suite", "absent.yaml")
    assert run.err == "fireline: cannot read the suite absent.yaml: No such file or directory\n"


@pytest.mark.parametrize("command", [[], ["check"]])
def test_help_has_examples(ws, command):
    run = ws.run(*command, "--help")
    assert run.code == 0
    assert "Examples:\n  fireline check orders.parquet" in run.out


@pytest.mark.parametrize("engine", ["sc://127.0.0.1:1", "trino://u@127.0.0.1:1/c"])
@pytest.mark.parametrize(
    "rule",
    [
        {"custom_sql": "WITH x AS (SELECT 1) INSERT INTO t SELECT * FROM x"},
        {"satisfies": "java_method('java.lang.System', 'exit', 1) = ''"},
        {"size": None, "where": "reflect('a', 'b') = ''"},
    ],
)
def test_a_suites_sql_is_guarded_before_connecting(ws, engine, rule):
    assert ws.check("t", {"table": [rule]}, "--engine", engine).code == 3


def test_a_signal_ends_a_check_whose_reader_has_stalled(ws):
    source = ws.parquet({"k": range(3000)})
    suite = ws.write("suite.yaml", "table: [{size: {min: 1}, by: k}]")
    command = [PROGRAM, "check", source, "--suite", suite, "--format", "json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        assert os.read(process.stdout.fileno(), 1) == b"{"
        process.terminate()
        assert process.wait(10) == -signal.SIGTERM


@pytest.mark.parametrize(
    ("source", "output"),
    [("lake", "lake/a.csv"), ("lake/*.csv", "lake/a.csv"), ("lake", "known.csv"), ("lake", "link")],
)
def test_a_report_replaces_no_data(ws, source, output):
    files = [ws.write(name, "n\n1\n") for name in ("lake/a.csv", "known.csv")]
    (ws.folder / "link").symlink_to("known.csv")
    suite = "columns: {n: [references: {source: known.csv, column: n}]}"
    assert "would overwrite" in ws.check(source, suite, "--output", f"json={output}").error
    assert [file.read_text() for file in files] == ["n\n1\n"] * 2
    for _ in range(2):
        assert ws.check(source, suite, "--output", "html=lake/report.html").code == 0


def test_a_report_replaces_no_other_file_that_is_named(ws, source):
    kept = ws.write("kept.csv", "n\n1\n")
    run = ws.check(source, SUITE, "--reference", "spare=kept.csv", "--output", "json=kept.csv")
    assert ("would overwrite" in run.error, kept.read_text()) == (True, "n\n1\n")


def test_a_report_keeps_a_link_and_what_a_log_holds(ws, source):
    log, target = ws.write("log", "earlier\n"), ws.folder / "target"
    (ws.folder / "middle").symlink_to(target)
    (ws.folder / "link").symlink_to("middle")
    command = [PROGRAM, "check", source, "--suite", ws.write("suite.yaml", "table: [size]")]
    command += ["--output", "json=link", "--output", "json=/dev/stderr"]
    with log.open("a") as appended:
        subprocess.run(command, cwd=ws.folder, stderr=appended, check=True)
    assert "rows" in json.loads(target.read_text())
    assert log.read_text() == "earlier\n" + target.read_text()


@pytest.mark.parametrize("test", ["'a' RLIKE s", "to_date('1', s) IS NULL", "'a' LIKE s"])
def test_no_examples_means_no_cell_that_is_a_bad_pattern(ws, test):
    source, suite = ws.parquet({"s": ["Cell(\\x"]}), {"table": [{"satisfies": test}]}
    assert "Cell" in ws.check(source, suite).out
    run = ws.check(source, suite, "--examples", 0)
    assert (run.code, "Cell" in run.out) == (1, False)


def test_a_private_report_stays_private_when_it_is_replaced(ws, source):
    report = ws.write("report.json", "")
    report.chmod(0o600)
    run = ws.check(source, SUITE, "--output", "json=report.json")
    assert (report.read_text(), report.stat().st_mode & 0o777) == (run.out, 0o600)


def test_a_misspelt_filter_is_found_before_any_row_is_read(ws):
    source = ws.parquet({"n": range(1000)})
    content = source.read_bytes()
    source.write_bytes(content[:4] + b"\xff" * 56 + content[60:])
    suite = {"columns": {"n": ["unique"]}}
    assert "corrupt" in ws.check(source, suite).error
    assert ws.check(source, suite, "--where", "m = 1").error.startswith("--where: ")
