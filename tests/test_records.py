"""`fireline records`, on the example job's output and on records that pyarrow wrote."""

import json
import subprocess
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from harness import PROGRAM, ROOT

FRAME = pa.struct(
    [
        ("className", pa.string()),
        ("methodName", pa.string()),
        ("fileName", pa.string()),
        ("lineNumber", pa.int32()),
    ]
)
CAUSE = pa.struct([("message", pa.string()), ("stack", pa.list_(FRAME))])
ISSUE = pa.struct(
    [
        ("category", pa.int32()),
        ("message", pa.string()),
        ("causes", pa.list_(CAUSE)),
        ("id", pa.int32()),
        ("details", pa.string()),
    ]
)
SCHEMA = pa.schema(
    [
        ("features", pa.int32()),
        ("data", pa.struct([("n", pa.int64())])),
        ("source", pa.string()),
        ("flight", pa.string()),
        ("issues", pa.list_(ISSUE)),
        ("shop", pa.string()),
    ]
)
WORKED_COUNTERS = """\
input.count: 106
issue.category.1: 6
issue.category.2: 2
issue.count: 8
issue.id.1-1001: 5
issue.id.2-1024: 2
record.count: 105
record.data.count: 99
record.empty.count: 1
record.error.count: 6
record.features.0: 97
record.features.1: 6
record.features.2: 2
record.skipped.count: 1
"""
WORKED_VERDICT = "Too many errors. (inputs: 106, skipped: 1, errors: 6, withData: 99)"
LIMITS = ("--min-inputs", 10, "--max-error-rate", 0.01, "--max-skipped-rate", 0.001)


def frame(class_name, line):
    return {
        "className": class_name,
        "methodName": "run",
        "fileName": "Job.scala",
        "lineNumber": line,
    }


def issue(category, message, id=None, *stacks, details=None):
    causes = [{"message": f"cause {details}", "stack": stack} for stack in stacks] or None
    return {
        "category": category,
        "message": message,
        "causes": causes,
        "id": id,
        "details": details,
    }


def record(features, n, source, *issues, shop="a"):
    data = None if n is None else {"n": n}
    listed = list(issues) or None
    return {
        "features": features,
        "data": data,
        "source": source,
        "flight": "f",
        "issues": listed,
        "shop": shop,
    }


PARSE, JOB, LOAD = frame("java.lang.Long", 9), frame("com.acme.Job", 21), frame("com.acme.Load", 40)
RARE = issue(2, "W01024: rare", 1024)
RECORDS = [
    record(0, 1, None),
    record(2, 2, None, RARE, RARE, shop="b"),
    record(3, None, "x", RARE, issue(1, "NumberFormatException: x", None, [PARSE, JOB])),
    record(1, None, "y", issue(1, "NumberFormatException: y", None, [PARSE], [LOAD]), shop="b"),
    record(1, 5, "-5", issue(1, "E01001: negative", 1001, [JOB], details="-5")),
    record(1, None, "-6", issue(1, "E01001: negative", 1001, [JOB], details="-6")),
    record(1, None, "-7", issue(1, "E01001: negative", 1001, [JOB], details="-7"), shop="b"),
    record(5, None, None, issue(4, "I00000: seen"), issue(1, "E00002: no stack", 2)),
]
TABLE = pa.Table.from_pylist(RECORDS, SCHEMA)


def run_job(ws):
    job = [Path(PROGRAM).with_name("records_job"), "job"]
    return subprocess.run(job, cwd=ws.folder, capture_output=True, text=True, check=False)


def ask(ws, verb, source, *flags):
    run = ws.run("records", verb, source, "--format", "jsoneachrow", *flags)
    assert run.code == 0, run.err
    return [json.loads(line) for line in run.out.splitlines()]


def cells(rows, *names):
    return [tuple(row[name] for name in names) for row in rows]


@pytest.fixture(params=["parquet", "jsonl"])
def source(ws, request):
    """JSON is written as Spark writes it, without its nulls."""

    def sparse(value):
        if isinstance(value, dict):
            return {key: sparse(item) for key, item in sorted(value.items()) if item is not None}
        return list(map(sparse, value)) if isinstance(value, list) else value

    ws.parquet(TABLE)
    ws.write("data.jsonl", "".join(json.dumps(sparse(row)) + "\n" for row in RECORDS))
    return f"data.{request.param}"


def test_the_worked_example(ws):
    job = run_job(ws)
    assert (job.returncode, job.stdout, job.stderr) == (
        5,
        WORKED_COUNTERS,
        f"E00004: {WORKED_VERDICT}\n",
    )
    assert pq.read_table(ws.folder / "job").schema.field("issues").type == pa.list_(ISSUE)
    sizes = [len(ask(ws, verb, "job")) for verb in ("allIssues", "errorIssues", "recordData")]
    assert sizes == [8, 6, 99]
    assert ws.run("records", "counters", "job", "--inputs", 106).out == WORKED_COUNTERS
    run = ws.run("records", "check", "job", "--inputs", 106, *LIMITS)
    assert (run.code, run.out) == (5, f"FAIL  {WORKED_VERDICT}\n")
    warned = [row for row in ask(ws, "issues", "job") if row["category_type"] == "W"]
    assert [row["data"]["value"] for row in warned] == [6, 28]
    assert warned[0]["issue"] == issue(2, "W01024: rare number", 1024, details="perfect, really?")
    assert [row["source"] for row in ask(ws, "inputs", "job")] == [-5, -4, -3, -2, -1, 100]


def test_with_no_verb_it_prints_the_top_problems_with_their_lines(ws):
    run_job(ws)
    lines = (ROOT / "examples/cpp/records_job.cc").read_text().splitlines()
    raised, unexpected = (
        next(n for n, line in enumerate(lines, 1) if text in line)
        for text in ("ThrowError(", "Traced(")
    )
    told = [
        " ".join(line.split()) for line in ws.run("records", "job", "--limit", 2).out.splitlines()
    ]
    assert told[:7] == [
        "job 105 records: 99 with data, 6 errors",
        "",
        "ERROR 5 E01001: negative number",
        f"at example::NumberBuilder.BuildData(records_job.cc:{raised})",
        "details -5",
        "source -5",
        "",
    ]
    assert told[7].startswith("ERROR 1 std::out_of_range: ")
    assert told[8:] == [
        f"at example::NumberBuilder.BuildData(records_job.cc:{unexpected})",
        "source 100",
        "",
        "1 other problem; --limit shows more.",
    ]


def test_problems_without_an_id_go_by_their_location(ws, source):
    assert cells(ask(ws, "problems", source), "category_type", "cnt", "id", "location") == [
        ("E", 3, 1001, JOB),
        ("E", 2, None, PARSE),
        ("E", 1, 2, None),
        ("W", 3, 1024, None),
    ]


def test_issues_are_exploded_and_fold_back(ws, source):
    issues = ask(ws, "issues", source, "--id-message", "W1024=odd")
    assert cells(issues, "issue_pos", "category_type", "id_message")[:4] == [
        (0, "W", "odd"),
        (1, "W", "odd"),
        (0, "W", "odd"),
        (1, "E", None),
    ]
    assert (len(issues), len({row["record_row_id"] for row in issues})) == (10, 7)
    assert len(ask(ws, "error-issues", source)) == 8
    shuffled = [{k: v for k, v in row.items() if k != "issues"} for row in reversed(issues)]
    ws.write("issues.jsonl", "".join(json.dumps(row) + "\n" for row in shuffled))
    assert ask(ws, "records", "issues.jsonl") == ask(ws, "records", source)[1:]
    for verb in ("issue-counts", "error-message-counts"):
        assert ask(ws, verb, "issues.jsonl") == ask(ws, verb, source)


def test_counts_by_id_and_by_message(ws, source):
    exceptions = ["NumberFormatException: x", "NumberFormatException: y"]
    assert [tuple(row.values()) for row in ask(ws, "issueCounts", source)] == [
        (1001, "E", None, 3, ["E01001: negative"]),
        (None, "E", None, 2, exceptions),
        (2, "E", "unsupported schema", 1, ["E00002: no stack"]),
        (1024, "W", None, 3, ["W01024: rare"]),
        (None, "I", None, 1, ["I00000: seen"]),
    ]
    assert cells(ask(ws, "error-issue-counts", source), "id", "cnt")[3] == (1024, 1)
    first, second, *_ = ask(
        ws, "message-counts", source, "--id-message", "E1001=below 0", "--samples"
    )
    assert first.pop("sample_record")["source"] == "-5"
    assert first == {
        "message": "E01001: negative",
        "category_type": "E",
        "cnt": 3,
        "ids": [1001],
        "id_messages": ["below 0"],
        "unknown": False,
    }
    assert (second["message"], second["id_messages"], second["unknown"]) == (
        "W01024: rare",
        [],
        True,
    )


@pytest.mark.parametrize(
    ("flags", "locations"),
    [
        ([], [PARSE, PARSE, JOB, JOB, JOB]),
        (["--class", "acme"], [JOB, LOAD, JOB, JOB, JOB]),
        (["--filter", "cause_pos = 1"], [LOAD]),
        (["--filter", "stack_element_pos > 0 OR cause.message LIKE '%-6'"], [JOB, JOB]),
        (["--filter", "stack_element.lineNumber BETWEEN 30 AND 50", "--class", "acme"], [LOAD]),
        (["--group-by", "shop,id"], [PARSE, PARSE, JOB, JOB]),
    ],
)
def test_an_errors_location_is_its_first_frame_that_passes(ws, source, flags, locations):
    assert [row["location"] for row in ask(ws, "error-details", source, *flags)] == locations


def test_errors_are_counted_by_location(ws, source):
    counts = ask(ws, "errorDetailCounts", source, "--class", "acme")
    assert list(counts[0]) == ["location", "cnt", "messages", "id_messages", "ids", "sample_record"]
    assert cells(counts, "location", "cnt", "ids") == [(JOB, 4, [1001]), (LOAD, 1, [])]
    assert counts[0]["messages"] == ["E01001: negative", "NumberFormatException: x"]
    assert cells(ask(ws, "unknown-error-detail-counts", source), "location", "cnt") == [(PARSE, 2)]
    for verb, column in [("details", "id_message"), ("detail-counts", "id_messages")]:
        assert column in ask(ws, f"unknown-error-{verb}", source)[0]
        assert column not in ask(ws, f"unknown-error-{verb}", source, "--class", "acme")[0]


def test_the_views(ws, source):
    assert ask(ws, "data", source, "--with", "shop") == [
        {"n": 1, "shop": "a"},
        {"n": 2, "shop": "b"},
    ]
    assert len(ask(ws, "error-records", source)) == 6
    assert len(ask(ws, "error-records", source, "--where", "shop = 'b'", "--limit", 1)) == 1
    assert ws.run("records", "inputs", source, "--format", "text").out == "x\ny\n-5\n-6\n-7\n"
    assert ws.run("records", "data", source, "--to", "out").out == "Wrote 2 rows to out\n"
    assert pq.read_table(ws.folder / "out").to_pydict() == {"n": [1, 2]}
    assert "already holds data" in ws.run("records", "data", source, "--to", "out").err


def write_partitions(ws, column="par_cat"):
    """The first error is filed as data, and one record has no partition."""
    parts = {"good": [0, 2], "__HIVE_DEFAULT_PARTITION__": [1], "bad": [3, 4, 5, 6, 7]}
    for name, rows in parts.items():
        ws.parquet(TABLE.take(rows), f"{column}/par_ts=203106101200/{column}={name}/a.parquet")
    return column


def test_a_partition_column_says_which_rows_are_errors(ws):
    def sizes(source, *flags):
        return [len(ask(ws, verb, source, *flags)) for verb in ("error-records", "data")]

    assert sizes(write_partitions(ws)) == [5, 2]
    assert sizes("par_cat", "--flat") == [6, 2]
    assert sizes(
        write_partitions(ws, "kind"), "--partition-column", "kind", "--error-value", "good"
    ) == [2, 5]
    assert ask(ws, "data", "par_cat", "--with", "par_ts")[0] == {"n": 1, "par_ts": 203106101200}


def test_counters_have_none_of_the_originals_defects(ws, source):
    counters = ws.run("records", "counters", source, "--format", "json").report
    names = (
        "input.count",
        "record.data.count",
        "record.error.count",
        "issue.count",
        "issue.id.2-1024",
    )
    assert [counters[name] for name in names] == [8, 2, 6, 10, 3]


@pytest.mark.parametrize(
    ("limits", "message"),
    [
        ((10, 3, 1), None),
        ((11, 3, 1), "Suspiciously few inputs."),
        ((10, 2.9, 0), "Too many errors."),
        ((10, 3, 0.9), "Suspiciously many skipped inputs."),
    ],
)
def test_the_check_passes_on_its_limits(ws, limits, message):
    flags = [word for pair in zip(LIMITS[::2], limits, strict=True) for word in pair]
    run = ws.run("records", "check", ws.parquet(TABLE), "--inputs", 10, "--format", "json", *flags)
    assert (run.code, run.report["status"]) == ((5, "fail") if message else (0, "pass"))
    assert run.report["message"].startswith(message or "Within")


def test_the_records_of_a_check_give_back_its_bad_lines(ws):
    ws.write("a.csv", "n,m\n1,1\n-1.50,2\n3\n")
    ws.check("a.csv", {"columns": {"n": [{"between": [0, None]}]}}, "--records", "records")
    assert ws.run("records", "inputs", "records", "--format", "text").out == "-1.50,2\n3\n"
    assert "n is below 0" in ws.run("records", "records").out


def test_records_without_issues(ws):
    ws.write("a.jsonl", '{"features": 0, "data": {"n": 1}}\n')
    assert "No errors or warnings" in ws.run("records", "a.jsonl").out
    assert ask(ws, "issue-counts", "a.jsonl") == []
    assert ws.run("records", "check", "a.jsonl", "--min-inputs", 1, *LIMITS[2:]).code == 0


@pytest.mark.parametrize(
    ("args", "complaint"),
    [
        ("issues plain.parquet", "is not in the envelope: it has no column 'features'"),
        ("isues data.parquet", "did you mean 'issues'?"),
        ("issues", "needs a SOURCE"),
        ("check data.parquet --min-inputs 1", "needs --min-inputs, --max-error-rate and"),
        ("data data.parquet --with flight", "no custom column 'flight'"),
        ("data data.parquet --class a", "'records data' takes no --class"),
        ("data data.parquet --partition-column shp", "did you mean 'shop'?"),
        ("data data.parquet --format text", "one column of text"),
        ("error-details data.parquet --filter line>1", "--filter: "),
        ("issues data.parquet --id-message X1=a", "takes E, W, I or D"),
    ],
)
def test_bad_usage_names_its_cause(ws, args, complaint):
    ws.parquet(TABLE)
    ws.parquet({"n": [1]}, "plain.parquet")
    run = ws.run("records", *args.split())
    assert (run.code, run.out) == (2, "")
    assert complaint in run.err


def test_what_other_writers_leave_out_or_add(ws):
    ws.write("healthy.jsonl", '{"features": 0, "data": {"n": 1}, "issue": "custom"}\n')
    run = ws.run("records", "inputs", "healthy.jsonl", "--format", "text")
    assert (run.code, run.out) == (0, "")
    gaps = record(1, None, "x", None, issue(1, "E00002: bad", 2, [None, JOB]))
    table = pa.Table.from_pylist([gaps], SCHEMA)
    source = ws.parquet(table.rename_columns([name.upper() for name in table.column_names]))
    assert cells(ask(ws, "problems", source), "cnt", "location") == [(1, JOB)]
    assert len(ask(ws, "issue-counts", source)) == 1
