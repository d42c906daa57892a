"""The limits on suites, text files and rules, a closed pipe and a full disk.

Every run has a cap on its memory and its processor time, so a refusal that came only after much
work would be a crash here. A sanitizer reserves terabytes, so its builds have no cap on memory.
"""

import gzip
import json
import os
import resource
import signal
import subprocess

import pytest
from harness import PROGRAM, SANITIZED, Run

MIB = 1 << 20
MEMORY = 1024 * MIB
SECONDS = 200 if SANITIZED else 10
SIZE = {"table": ["size"]}


def capped(ws, source, suite, *flags, stdout=subprocess.PIPE, disk=None, format="json"):
    def set_caps():
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_CPU, (SECONDS, SECONDS))
        if not SANITIZED:
            resource.setrlimit(resource.RLIMIT_DATA, (MEMORY, MEMORY))
        if disk is not None:
            signal.signal(signal.SIGXFSZ, signal.SIG_IGN)  # A full disk sends no signal.
            resource.setrlimit(resource.RLIMIT_FSIZE, (disk, disk))

    ws.write("suite.yaml", suite if isinstance(suite, str) else json.dumps(suite))
    # Each thread's stack counts against the cap.
    options = ["--suite", "suite.yaml", "--format", format, "--threads", "2", *flags]
    done = subprocess.run(
        [PROGRAM, "check", source, *options],
        cwd=ws.folder,
        stdout=stdout,
        stderr=subprocess.PIPE,
        preexec_fn=set_caps,
        text=True,
        timeout=300,
        check=False,
    )
    return Run(done.returncode, done.stdout, done.stderr)


def assert_passes(run, *values):
    assert run.code == 0, run.err or run.out[:2000]
    assert run.values == list(values)


def assert_refused(run, message):
    assert run.code == 2, run.err
    assert message in run.error


def assert_rule_error(run, message):
    assert run.code == 1, run.err
    assert message in run.result["message"]


@pytest.fixture
def source(ws):
    return ws.write("data.csv", "n,s\n1,a\n")


def test_the_size_of_a_suite(ws, source):
    suite = "table: [size]\n#".ljust(16 * MIB, "x")
    assert_passes(capped(ws, source, suite), 1)
    assert_refused(capped(ws, source, suite + "x"), "over 16 MiB")


def test_a_huge_file_given_as_a_suite_is_not_read_whole(ws, source):
    os.truncate(ws.write("huge.yaml", ""), 4 * MEMORY)
    assert_refused(capped(ws, source, "include: huge.yaml"), "over 16 MiB")


def test_a_suite_of_thousands_of_rules(ws, source):
    rules = [{"between": [0, high]} for high in range(1, 2001)]
    assert_passes(capped(ws, source, {"columns": {"n": rules}}), *[1] * len(rules))


def test_the_nesting_of_a_suite(ws, source):
    def suite(depth):
        return "table: " + "[" * (depth - 1) + "size" + "]" * (depth - 1)

    assert_passes(capped(ws, source, suite(32)), 1)
    for depth in (33, 100_000):
        assert_refused(capped(ws, source, suite(depth)), "nested more than 32 deep")


def test_aliases_that_stand_for_billions(ws, source):
    levels = [f"x-{i}: &a{i} [{', '.join([f'*a{i - 1}'] * 9)}]" for i in range(1, 12)]
    suite = "\n".join(["x-0: &a0 [size]", *levels])
    assert_refused(capped(ws, source, suite), "too large once its aliases are expanded")


def test_the_depth_of_includes(ws, source):
    ws.write("1.yaml", "table: [size]")
    for depth in range(2, 18):
        ws.write(f"{depth}.yaml", f"include: {depth - 1}.yaml")
    assert_passes(capped(ws, source, "include: 16.yaml"), 1)
    assert_refused(capped(ws, source, "include: 17.yaml"), "includes may go 16 deep")


def test_the_number_of_includes(ws, source):
    names = [ws.write(f"{n}.yaml", "table: [size]").name for n in range(1001)]
    assert_passes(capped(ws, source, {"include": names[:1000]}), *[1] * 1000)
    assert_refused(capped(ws, source, {"include": names}), "number 1,000")


def wide_csv(count):
    return ",".join(f"c{n}" for n in range(count)) + "\n" + ",".join(map(str, range(count))) + "\n"


def wide_json(count):
    return json.dumps({f"c{n}": n for n in range(count)})


def test_the_columns_of_a_row_schema(ws):
    def suite(count):
        return {"table": [{"row_schema": {"columns": {f"c{n}": "int" for n in range(count)}}}]}

    source = ws.write("data.csv", wide_csv(1001))
    assert_passes(capped(ws, source, suite(1000)), 1)
    assert_refused(capped(ws, source, suite(1001)), "at most 1,000 columns")


@pytest.mark.parametrize(("name", "wide"), [("data.csv", wide_csv), ("data.jsonl", wide_json)])
def test_the_columns_of_a_text_file(ws, name, wide):
    suite = {"columns": {"c19999": ["sum"]}}
    assert_passes(capped(ws, ws.write(name, wide(20_000)), suite), 19_999)
    for count in (20_001, 200_000):
        assert_refused(capped(ws, ws.write(name, wide(count)), suite), "20,000 columns")


@pytest.mark.parametrize(
    ("name", "before", "after"),
    [("data.csv.gz", b"n,s\n1,a\n2,", b"\n"), ("data.jsonl.gz", b'{"s": "a"}\n{"s": "', b'"}\n')],
    ids=["csv", "jsonl"],
)
def test_the_length_of_a_row(ws, name, before, after):
    def with_cell(mebibytes):
        cell = gzip.compress(b"x" * MIB) * mebibytes
        return ws.write(name, gzip.compress(before) + cell + gzip.compress(after))

    suite = {"columns": {"s": ["max_length"]}}
    assert_passes(capped(ws, with_cell(63), suite), 63 * MIB)
    for mebibytes in (65, 4096):
        assert_refused(capped(ws, with_cell(mebibytes), suite), "64 MiB")


def test_the_nesting_of_a_json_row(ws):
    def nested(depth):
        return ws.write(
            "data.jsonl", '{"n": 7, "a": ' + "[" * (depth - 1) + "]" * (depth - 1) + "}"
        )

    suite = {"columns": {"n": ["sum"]}}
    assert_passes(capped(ws, nested(64), suite), 7)
    for depth in (65, 1_000_000):
        run = capped(ws, nested(depth), SIZE)
        assert (run.code, run.results[-1]["rule"]) == (5, "well_formed")
        assert "nested" in run.results[-1]["message"]


@pytest.mark.parametrize(("keys", "kind"), [(1000, "struct"), (1001, "string")])
def test_an_object_of_too_many_keys_is_text(ws, keys, kind):
    source = ws.write("data.jsonl", f'{{"a": {wide_json(keys)}}}')
    assert_passes(capped(ws, source, {"table": [{"satisfies": f"typeof(a) like '{kind}%'"}]}), 1)


def test_title_rows(ws):
    def titled(rows):
        return ws.write("data.csv", "A title,,\n" * rows + "n,s,t\n" + "1,a,b\n" * 100)

    suite = {"columns": {"n": ["sum"]}}
    assert_passes(capped(ws, titled(11), suite), 100)
    assert_rule_error(capped(ws, titled(41), suite), "there is no column 'n'")
    assert_passes(capped(ws, titled(41), suite, "--skip", "41"), 100)


def test_the_groups_of_a_rule(ws):
    def keys(count):
        return ws.parquet({"n": list(range(count))})

    suite = {"table": [{"size": {"equals": 1}, "by": "n"}]}
    run = capped(ws, keys(100_000), suite, format="table")
    assert run.code == 0, run.err
    assert "100,000 groups" in run.out
    assert_rule_error(capped(ws, keys(100_001), suite), "more than 100,000 groups")


EXPRESSIONS = {
    "brackets": (lambda k: "(" * k + "n = 1" + ")" * k, 200, "more than 200 levels"),
    "calls": (lambda k: "abs(" * k + "n" + ")" * k + " = 1", 200, "more than 200 levels"),
    "not": (lambda k: "not " * k + "n = 1", 200, "more than 200 levels"),
    "chain": (lambda k: "n" + " * n" * (k - 1) + " = 1", 1000, "more than 1000 operators"),
    "repeat": (lambda k: f"length(repeat(s, {k})) = {k}", 100_000, "100,000"),
    "lpad": (lambda k: f"length(lpad(s, {k}, '-')) = {k}", 100_000, "100,000"),
    "groups": (lambda k: f"s rlike '{'(a?)' * k}'", 1000, "too many groups"),
    "nested groups": (lambda k: f"s rlike '{'(?:' * k}a{')' * k}'", 250, "too deeply nested"),
}


@pytest.mark.parametrize(("spell", "limit", "message"), EXPRESSIONS.values(), ids=EXPRESSIONS)
def test_the_limits_of_an_expression(ws, source, spell, limit, message):
    def run(size):
        return capped(ws, source, {"table": [{"satisfies": spell(size)}]})

    assert_passes(run(limit), 1)
    assert_rule_error(run(limit + 1), message)
    assert run(limit * 20).statuses == ["error"]


def test_long_lists_are_no_chains(ws, source):
    values = range(5000)
    rules = [
        {"satisfies": f"n in ({', '.join(map(str, values))})"},
        {"satisfies": " or ".join(f"n = {value}" for value in values)},
        {"in": list(values), "column": "n"},
    ]
    assert_passes(capped(ws, source, {"table": rules}), 1, 1, 1)


def test_an_expression_that_doubles_at_each_level(ws, source):
    def suite(levels):
        return {"table": [{"satisfies": "nullif(" * levels + "n" + ", 0)" * levels + " = 1"}]}

    assert_passes(capped(ws, source, suite(10)), 1)
    assert_rule_error(capped(ws, source, suite(60)), "2,000,000 terms")


def test_the_work_of_a_regular_expression(ws):
    def cells(length):
        return ws.write("data.csv", "s\n" + "".join(f"{'a' * length}!{n}\n" for n in range(2000)))

    suite = {"table": [{"satisfies": r"s not rlike r'^(a+)+\1$'"}]}
    assert_passes(capped(ws, cells(10), suite), 1)
    assert_rule_error(capped(ws, cells(60), suite), "backtracks too much")


def test_the_size_of_a_regular_expression(ws, source):
    def run(words):
        pattern = "|".join(["a", *(f"w{n:08}" for n in range(words))])
        return capped(ws, source, {"columns": {"s": [{"matches": pattern}]}})

    assert_passes(run(2_500), 1)
    assert "too large" in (run(4_000).out + run(4_000).err)


def test_a_regular_expression_on_a_long_cell(ws):
    source = ws.write("data.csv", "s\n" + "some words " * 100_000 + "end\n")
    assert_passes(capped(ws, source, {"columns": {"s": [{"matches": r"^(\w|\s)*$"}]}}), 1)


FORMATS = ["table", "json", "html"]


@pytest.mark.parametrize("format", FORMATS)
def test_a_closed_pipe_ends_it_quietly(ws, source, format):
    reader, writer = os.pipe()
    os.close(reader)
    run = capped(ws, source, SIZE, "--output", "json=report.json", stdout=writer, format=format)
    os.close(writer)
    assert (run.code, run.err) == (-signal.SIGPIPE, "")
    assert json.loads((ws.folder / "report.json").read_text())["rows"] == 1


@pytest.mark.parametrize("format", FORMATS)
def test_a_full_disk_under_standard_output(ws, source, format):
    with open("/dev/full", "w") as full:
        run = capped(ws, source, SIZE, stdout=full, format=format)
    (line,) = run.err.splitlines()
    assert run.code == 2
    assert "No space left" in line


@pytest.mark.parametrize("flags", [["--help"], ["--version"], ["check", "--help"]])
def test_a_full_disk_under_the_help(flags):
    with open("/dev/full", "w") as full:
        done = subprocess.run(
            [PROGRAM, *flags], stdout=full, stderr=subprocess.PIPE, text=True, check=False
        )
    assert done.returncode == 2
    assert "No space left" in done.stderr


def test_a_disk_that_fills_halfway_through_standard_output(ws, source):
    with open(ws.folder / "report.json", "w") as report:
        assert_refused(capped(ws, source, SIZE, stdout=report, disk=100), "File too large")


@pytest.mark.parametrize("format", FORMATS)
def test_a_full_disk_keeps_the_old_report(ws, source, format):
    report = ws.write("out/report", "old")
    run = capped(ws, source, SIZE, "--output", f"{format}=out/report", disk=10)
    assert_refused(run, "cannot write out/report")
    assert (os.listdir(report.parent), report.read_text()) == (["report"], "old")


@pytest.mark.parametrize(
    "items", ["[" * 16_000_000, "[" + "a," * 8_000_000 + "]"], ids=["deep", "long"]
)
def test_a_suite_of_millions_of_items(ws, source, items):
    assert_refused(capped(ws, source, "table: " + items), "more than 500,000 lines and list items")


def test_an_expression_of_millions_of_tokens(ws, source):
    suite = {"table": [{"satisfies": "n" + "+1" * 7_000_000, "name": "long"}]}
    assert_rule_error(capped(ws, source, suite), "4,000,000 tokens")


def test_a_timeout_stops_a_slow_pattern(ws):
    source = ws.write("data.csv", "s\n" + "".join("a" * 22 + f"!{n}\n" for n in range(2000)))
    run = capped(ws, source, {"columns": {"s": {"matches": r"^(a+)+\1$"}}}, "--timeout", "1s")
    assert (run.code, run.error) == (1, "timed out after 1s")
