"""`check --incremental` must report what a full scan reports, and read only what changed."""

import csv
import ctypes
import io
import json
import os
import random
import re
import shutil
import sqlite3
import subprocess
import time

import pyarrow as pa
import pytest
from harness import PROGRAM

SUITE = """
table:
  - size: {min: 1}
  - uniqueness: {columns: [id]}
  - uniqueness: {columns: [code, id]}
  - correlation: {columns: [id, x]}
  - satisfies: "x < 90 OR x IS NULL"
each:
  - columns: ["*"]
    rules: [not_null]
columns:
  id: [unique, {sum: {}}, {approx_count_distinct: {}}]
  code: [{in: [a, b, c]}, {histogram: {}}, {entropy: {}}, {max_length: {}}]
  x:
    - {mean: {max: 50}, by: code}
    - standard_deviation: {}
    - skewness: {}
    - minimum: {}
    - exact_quantile: {quantile: 0.5}
    - approx_quantile: {quantile: 0.9}
    - histogram_binned: {bin_count: 4}
"""
SMALL = "table: [{size: {}}, {uniqueness: {columns: [id]}}, {sum: {column: id}}]"
INCREMENTAL = ("--incremental", "--store", "store.db")
IN_OPEN = 0x20


def approximately(expected):
    if isinstance(expected, dict):
        return {key: approximately(value) for key, value in expected.items()}
    if isinstance(expected, list):
        return [approximately(item) for item in expected]
    return pytest.approx(expected, rel=1e-9) if isinstance(expected, float) else expected


def files_read(ws, suite, *flags, source="data"):
    """Checks both ways, requires one report, and gives the files read and their total."""
    time.sleep(0.02)  # A file that has only just changed is not trusted to stay as it is.
    full = ws.check(source, suite, *flags)
    run = ws.check(source, suite, *flags, *INCREMENTAL)
    assert (run.code, run.err) == (full.code, full.err)
    own = [note for note in run.report["notes"] if note.startswith("incremental: ")]
    others = [note for note in run.report["notes"] if note not in own]
    assert run.report | {"notes": others} == approximately(full.report)
    read, total = re.fullmatch(r"incremental: read (\d+) of (\d+) files?", own[0]).groups()
    return int(read), int(total)


def write_ids(ws, name, ids):
    return ws.parquet({"id": list(ids)}, f"data/{name}.parquet")


def state_files(ws):
    return sorted((ws.folder / "store.db.states").iterdir())


def random_file(ws, rng, name, format):
    rows = rng.randrange(1, 40)
    columns = {
        "id": [rng.randrange(400) for _ in range(rows)],
        "code": [rng.choice(["a", "b", "c", "dd", None]) for _ in range(rows)],
        "x": [rng.choice([None, *[rng.uniform(0, 100)] * 5]) for _ in range(rows - 1)] + [0.5],
    }
    if rng.random() < 0.25:
        columns[rng.choice(["extra", "more"])] = [rng.randrange(9) for _ in range(rows)]
    if format == "parquet":
        types = {"id": rng.choice([pa.int32(), pa.int64()]), "code": pa.string()}
        arrays = {key: pa.array(cells, types.get(key)) for key, cells in columns.items()}
        return ws.parquet(arrays, name, row_group_size=16)
    if rng.random() < 0.2:
        columns["x"][0] = "oops"
    records = list(zip(*columns.values(), strict=True))
    if format == "jsonl":
        lines = [json.dumps(dict(zip(columns, record, strict=True))) for record in records]
        return ws.write(name, "\n".join(lines + ["{broken"] * rng.randrange(2)) + "\n")
    text = io.StringIO()
    faults = rng.choice([[], [(7, "NA", 1.5)], [(8,)], [()]])
    csv.writer(text, delimiter=rng.choice(",,,|")).writerows([columns, *records, *faults])
    return ws.write(name, text.getvalue())


@pytest.mark.parametrize("format", ["parquet", "csv", "jsonl"])
@pytest.mark.parametrize("seed", range(2))
def test_equals_a_full_scan_as_files_come_change_and_go(ws, format, seed):
    rng = random.Random(f"{format}{seed}")
    flags = ["--examples", 3 * seed]
    files = {}
    for step in range(9):
        action = rng.choice(["add", "add", "change", "remove"]) if len(files) > 2 else "add"
        if action == "remove":
            files.pop(rng.choice(sorted(files))).unlink()
        else:
            new = f"data/day={rng.randrange(4)}/{step}.{format}"
            name = new if action == "add" else rng.choice(sorted(files))
            files[name] = random_file(ws, rng, name, format)
        assert files_read(ws, SUITE, *flags)[1] == len(files)
    assert files_read(ws, SUITE, *flags) == (0, len(files))
    files_read(ws, SUITE, *flags, "--where", "day < 2 AND id > 50")


@pytest.mark.parametrize("format", ["parquet", "csv", "jsonl"])
def test_reads_only_new_and_changed_files(ws, format):
    def write(day, **columns):
        name = f"data/day={day}/part.{format}"
        if format == "parquet":
            return ws.parquet({key: [cell] for key, cell in columns.items()}, name)
        if format == "jsonl":
            return ws.write(name, json.dumps(columns))
        return ws.write(name, f"{','.join(columns)}\n{','.join(map(str, columns.values()))}\n")

    suite = SMALL + "\ncolumns: {day: [{maximum: {}}]}"
    paths = [write(day, id=day) for day in (1, 2, 4)]
    assert files_read(ws, suite) == (3, 3)
    assert files_read(ws, suite) == (0, 3)
    write(0, id=1, added=7)
    assert files_read(ws, suite) == (1, 4)
    write(3, id=3)
    write(2, id=9)
    assert files_read(ws, suite) == (2, 5)
    paths[0].unlink()
    assert files_read(ws, suite) == (0, 4)


@pytest.mark.parametrize("format", ["parquet", "csv"])
def test_an_unchanged_file_is_not_opened(ws, format):
    def write(n):
        name = f"data/{n}.{format}"
        return ws.write(name, f"id\n{n}\n") if format == "csv" else ws.parquet({"id": [n]}, name)

    write(1)
    files_read(ws, SMALL)
    write(2)
    libc = ctypes.CDLL(None)
    with open(libc.inotify_init1(os.O_NONBLOCK), "rb", buffering=0) as events:
        libc.inotify_add_watch(events.fileno(), bytes(ws.folder / "data"), IN_OPEN)
        assert ws.check("data", SMALL, *INCREMENTAL).values == [2, 1, 3]
        opened = events.read(65_536)
    assert f"2.{format}".encode() in opened
    assert f"1.{format}".encode() not in opened


def test_notices_a_rewrite_of_the_same_size_and_time(ws):
    path = ws.write("data/a.csv", "id\n1\n2\n")
    files_read(ws, SMALL)
    before = path.stat()
    path.write_text("id\n3\n3\n")
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert files_read(ws, SMALL) == (1, 1)


def test_other_filters_options_and_types_have_their_own_states(ws):
    ws.write("data/a.csv", "id\n1\n2\n2\n")
    assert files_read(ws, SMALL) == (1, 1)
    for flags in (["--where", "id > 1"], ["--nulls", "2"], ["--types", "id=double"]):
        assert files_read(ws, SMALL, *flags) == (1, 1)
    assert files_read(ws, SMALL) == (0, 1)
    ws.write("data/b.csv", "id\n2.0\n2.5\n")
    assert files_read(ws, SMALL) == (2, 2)


def test_a_new_file_can_settle_how_the_old_ones_spell_dates(ws):
    suite = "columns: {d: [{maximum: {}}]}"
    ws.write("data/a.csv", "d,n\n01/02/2031,1\n13/01/2031,1\n")
    files_read(ws, suite, "--examples", 0)
    ws.write("data/b.csv", "d,n\n01/14/2031,1\n01/15/2031,1\n")
    files_read(ws, suite, "--examples", 0)
    assert files_read(ws, suite, "--examples", 0) == (0, 2)


def test_pruned_partitions_are_not_forgotten(ws):
    for day in (1, 2):
        write_ids(ws, f"day={day}/part", [day])
    assert files_read(ws, SMALL) == (2, 2)
    assert files_read(ws, SMALL, "--where", "day = 2") == (1, 1)
    assert files_read(ws, SMALL) == (0, 2)


def test_the_note_on_nanoseconds_is_remembered(ws):
    ws.parquet({"t": pa.array([1001, 2002], pa.timestamp("ns"))}, "data/a.parquet")
    suite = "table: [{uniqueness: {columns: [t]}}]"
    assert "nanoseconds" in ws.check("data", suite).report["notes"][0]
    assert [files_read(ws, suite) for _ in range(2)] == [(1, 1), (0, 1)]


@pytest.mark.parametrize(
    "rule",
    [
        {"satisfies": "id < year(current_date())"},
        {"custom_sql": {"sql": "SELECT max(id) FROM primary"}},
        {"references": {"source": "known.csv", "column": "id"}},
    ],
    ids=lambda rule: next(iter(rule)),
)
def test_rules_that_depend_on_more_than_the_file_read_again(ws, rule):
    write_ids(ws, "a", [2030, 2032])
    suite = {"columns": {"id": [rule]}} if "references" in rule else {"table": [rule]}
    for year in (2031, 2031, 2033):
        ws.write("known.csv", f"id\n2030\n{year - 1}\n")
        assert files_read(ws, suite, "--now", f"{year}-01-01T00:00:00Z") == (1, 1)


def test_without_examples_none_is_stored(ws):
    ws.write("data/a.csv", "id,code\n1,SECRETCODE\n2,b\n3,b\nSECRETCELL,b\n")
    suite = "columns: {id: [{mean: {}}], code: [{in: [b]}, unique]}"
    flags = ("--examples", 0, "--dataset", "d")
    files_read(ws, suite, *flags[:2])
    assert files_read(ws, suite, *flags[:2]) == (0, 1)
    assert ws.check("data", suite, *flags, *INCREMENTAL, "--save-states", "p").code == 5
    for path in [ws.folder / "store.db", *state_files(ws)]:
        assert b"SECRET" not in path.read_bytes()


def test_key_counts_are_files_that_go_when_they_are_forgotten(ws):
    paths = [write_ids(ws, n, [n, 9]) for n in range(3)]
    files_read(ws, SMALL)
    assert [path.read_bytes()[:6] for path in state_files(ws)] == [b"FLST\1\0"] * 3
    ws.write("store.db.states/killed.state-unfinished", "half")
    paths[0].unlink()
    write_ids(ws, 1, [5])
    files_read(ws, SMALL)
    assert len(state_files(ws)) == 2
    for floor in range(12):
        files_read(ws, SMALL, "--where", f"id > -{floor}")
    assert len(state_files(ws)) <= 2 * 4


def test_damaged_states_are_read_again(ws):
    for n in range(5):
        write_ids(ws, n, [n, n + 1, 20])
    files_read(ws, SMALL)
    flipped, cut, gone, swapped, other = state_files(ws)
    content = bytearray(flipped.read_bytes())
    content[-20] ^= 1
    flipped.write_bytes(content)
    cut.write_bytes(cut.read_bytes()[:30])
    gone.unlink()
    shutil.copy(other, swapped)
    assert files_read(ws, SMALL) == (4, 5)
    with sqlite3.connect(ws.folder / "store.db") as store:
        store.execute("UPDATE states SET content = substr(content, 1, 60)")
    store.close()
    assert files_read(ws, SMALL) == (5, 5)
    assert files_read(ws, SMALL) == (0, 5)


def test_concurrent_and_killed_runs_do_no_harm(ws):
    rng = random.Random(1)
    for n in range(8):
        write_ids(ws, n, range(n * 900, n * 900 + 1000))
    started = time.monotonic()
    files_read(ws, SMALL)
    span = (time.monotonic() - started) / 2
    command = [PROGRAM, "check", "data", "--suite", "suite.yaml", "--format=json", *INCREMENTAL]
    for step in range(6):
        write_ids(ws, rng.randrange(8), range(step, 2000))
        expected = ws.check("data", SMALL).values
        victim, *others = (
            subprocess.Popen(command, cwd=ws.folder, stdout=subprocess.PIPE) for _ in range(3)
        )
        time.sleep(rng.uniform(0, 2 * span))
        victim.kill()
        victim.communicate()
        for process in others:
            results = json.loads(process.communicate()[0])["results"]
            assert [result["value"] for result in results] == expected
    assert files_read(ws, SMALL) == (0, 8)
    assert len(state_files(ws)) == 8


def save(ws, source, suite, name, *flags):
    store = ("--store", "store.db", "--dataset", "d")
    run = ws.check(source, suite, *store, "--save-states", name, *flags)
    assert f"saved the states of partition '{name}'" in run.report["notes"]
    return run


def merge(ws, suite, *names):
    ws.write("suite.yaml", suite)
    flags = ("--suite", "suite.yaml", "--store", "store.db", "--dataset", "d", "--format", "json")
    return ws.run("check", *flags, "--from-states", *names)


def test_saved_partitions_merge_without_their_rows(ws):
    rng = random.Random(3)
    suite = SUITE.replace("    - histogram_binned: {bin_count: 4}\n", "").replace("unique, ", "")
    for day in ("06-01", "06-02", "07-01"):
        columns = {
            "id": [rng.randrange(99) for _ in range(50)],
            "code": [rng.choice("abcde") for _ in range(50)],
            "x": [rng.uniform(0, 100) for _ in range(50)],
        }
        save(ws, ws.parquet({"id": [1]}, "first-try.parquet"), SMALL, day)
        save(ws, ws.parquet(columns, f"data/{day}.parquet"), suite, day)
    june, everything = (ws.check(source, suite).report for source in ("data/06-*", "data"))
    shutil.rmtree(ws.folder / "data")
    for names, full in ((["06-*"], june), (["07-01", "06-0?", "06-01"], everything)):
        merged = merge(ws, suite, *names).report
        for field in ("status", "rows", "results", "metrics"):
            assert merged[field] == approximately(full[field])
    assert merged["notes"] == ["merged the saved states of 3 partitions"]


def test_what_cannot_be_merged_spoils_only_its_rule(ws):
    suite = """table:
      - sum: {column: id}
      - custom_sql: {sql: SELECT max(id) FROM primary}
      - mean: {column: x}
    """
    save(ws, ws.write("a.csv", "id,x\n1,1\n2,2\n"), suite, "a")
    save(ws, ws.write("b.csv", "id,x\n3,0.5\n4\n"), suite, "b")
    assert merge(ws, suite, "a").values == [3, 2, 1.5]
    run = merge(ws, suite + "  - maximum: {column: id}", "*")
    assert (run.code, run.values[0], run.results[-1]["rule"]) == (1, 10, "well_formed")
    final, retyped, unsaved = (result["message"] for result in run.results[1:4])
    assert "a final value for this rule, which cannot be merged" in final
    assert "column 'x' is bigint in partition 'a' but double in another" in retyped
    assert "partition 'a' has no state for this rule" in unsaved


@pytest.mark.parametrize("cells", [("1", "abc"), ("abc", "1"), ("1", "7.5")])
def test_rules_on_the_schema_see_every_partition(ws, cells):
    suite = "table: [schema: {columns: {x: bigint}}]\neach: [{type: numeric, rules: [not_null]}]"
    for name, cell in zip("ab", cells, strict=True):
        save(ws, ws.write(f"t/{name}.csv", f"id,x\n1,{cell}\n"), suite, name)
    run = merge(ws, suite, "*")
    assert [(each["rule"], each.get("column")) for each in run.results] == [
        *[("schema", None), ("not_null", "id"), ("not_null", "x")]
    ]
    assert (run.statuses[0], "differ in the type of 'x'" in run.report["notes"][1]) == (
        "fail",
        True,
    )


def test_a_missing_or_damaged_partition_is_an_error(ws):
    save(ws, write_ids(ws, "a", [1, 2]), SMALL, "a")
    assert "no saved partition matches 'b*'" in merge(ws, SMALL, "a", "b*").error
    (keys,) = state_files(ws)
    keys.write_bytes(keys.read_bytes()[:-1])
    run = merge(ws, SMALL, "a")
    assert run.code == 2
    assert run.error == "cannot read the states of partition 'a': the stored bytes are damaged"


@pytest.mark.parametrize(
    ("flags", "complaint"),
    [
        ("--incremental", "--incremental needs --store"),
        ("--store s.db --save-states a", "--save-states needs --dataset"),
        ("--store s.db --dataset d --from-states a", "takes no SOURCE"),
        ("--store s.db --incremental --show-sql", "--show-sql runs nothing"),
    ],
)
def test_flags_that_do_not_go_together(ws, flags, complaint):
    run = ws.check(write_ids(ws, "a", [1]), SMALL, *flags.split())
    assert (run.code, complaint in run.error) == (2, True)
    assert not (ws.folder / "s.db").exists()


def test_a_partition_without_rows_adds_nothing(ws):
    suite = "columns: {id: [sum, not_null]}"
    save(ws, ws.write("a.csv", "id\n1\n2\n"), suite, "a")
    save(ws, ws.write("b.csv", "id\n"), suite, "b")
    assert merge(ws, suite, "a", "b").values == [3, 1]


@pytest.mark.parametrize("examples", [0, 5])
def test_an_arrow_file_that_is_opened_late_fails_as_in_a_full_scan(ws, examples):
    offsets, not_utf8 = pa.array([0, 1], pa.int32()).buffers()[1], pa.py_buffer(b"\xff")
    table = pa.table({"id": [1], "name": pa.StringArray.from_buffers(1, offsets, not_utf8)})
    (ws.folder / "data").mkdir()
    with pa.ipc.new_file(ws.folder / "data/a.arrow", table.schema) as writer:
        writer.write_table(table)
    flags = ("--examples", examples)
    assert files_read(ws, SMALL, *flags) == (1, 1)
    suite = {"columns": {"name": [{"max_length": {}}]}}
    error = ws.check("data", suite, *flags, *INCREMENTAL).error
    assert error == ws.check("data", suite, *flags).error
    assert error.endswith("is corrupt") == (examples == 0)
