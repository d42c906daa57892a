"""Folders, globs and partitions."""

import random

import pyarrow as pa
import pytest

SUM = {"columns": {"n": ["sum"]}}


@pytest.fixture
def lake(ws):
    ws.parquet({"n": [1, 2]}, "lake/day=2031-06-10/shop=a%2Fb/part.parquet")
    ws.parquet({"n": [4], "added": ["x"]}, "lake/day=2031-06-11/shop=c/part.parquet")
    ws.parquet({"n": [8]}, "lake/day=2031-06-11/shop=__HIVE_DEFAULT_PARTITION__/000000_0")
    ws.write("lake/_SUCCESS", "")
    ws.write("lake/day=2031-06-10/.part.parquet.crc", "junk")
    ws.parquet({"n": [100]}, "lake/_temporary/part.parquet")
    return "lake"


def test_partition_folders_become_typed_columns(ws, lake):
    columns = {"n": ["sum"], "day": ["maximum"], "shop": [{"in": ["c"]}], "added": ["completeness"]}
    run = ws.check(lake, {"columns": columns})
    assert run.values == [15, "2031-06-11", 1 / 3, 0.25]
    assert run.results[2]["examples"] == ["a/b"]


@pytest.mark.parametrize(
    ("glob", "total"),
    [("lake/day=*-11", 12), ("lake/*/*/*.parquet", 7), ("**/part.parquet", 7), ("lake/", 15)],
)
def test_globs(ws, lake, glob, total):
    assert ws.check(glob, SUM).values == [total]


@pytest.mark.parametrize(
    ("where", "total"),
    [("day = '2031-06-10' and n > 1", 2), ("shop is null", 8), ("day < '2000-01-01'", None)],
)
def test_where_never_opens_other_partitions(ws, lake, where, total):
    ws.write(
        "lake/day=2031-06-10/shop=a%2Fb/part.parquet"
        if total != 2
        else "lake/day=2040-01-01/p.parquet",
        "junk",
    )
    run = ws.check(lake, SUM, "--where", where)
    assert (run.values, run.report["source"]) == ([total], "lake")


def test_a_misfit_in_a_folder_names_its_file(ws):
    ws.write("t/k=1/a.csv", "n\n1\n")
    ws.write("t/k=2/b.csv", "n\n2\noops\n")
    assert "on line 3 of k=2/b.csv, 'oops'" in ws.check("t", SUM).result["message"]


@pytest.mark.parametrize("marker", ["_delta_log/0.json", "metadata/v1.metadata.json"])
@pytest.mark.parametrize("source", ["lake", "lake/*/*/*.parquet", "lake/day=2031-06-10", "."])
def test_table_formats_are_never_read_as_loose_files(ws, lake, marker, source):
    ws.write(f"lake/{marker}", "{}")
    run = ws.check(source, SUM)
    assert run.code == 2
    assert "Spark engine" in run.error


def test_mixed_formats_need_a_choice(ws):
    ws.parquet({"n": [1]}, "t/a.parquet")
    ws.write("t/b.csv", "n\n2\n")
    assert "two formats" in ws.check("t", SUM).error
    assert ws.check("t", SUM, "--source-format", "csv").values == [2]


def test_files_left_out_are_noted(ws):
    ws.parquet({"n": [1]}, "t/a.parquet")
    ws.write("t/README.md", "# Data\n")
    run = ws.check("t", SUM)
    assert run.values == [1]
    assert "README.md" in run.report["notes"][0]


def test_footers_prove_only_what_a_scan_finds(ws):
    rng = random.Random(3)

    def predicate(depth):
        if depth == 0:
            test = rng.choice(
                [
                    "is null",
                    "is not null",
                    *(f"{op} {rng.randint(0, 6)}" for op in ("=", "<", "<=", ">", ">=")),
                ]
            )
            return f"{rng.choice('abx')} {test}"
        left, right = predicate(depth - 1), predicate(rng.randrange(depth))
        return rng.choice(
            [
                f"({left} and {right})",
                f"({left} or {right})",
                f"not ({left})",
                f"(({left}) is not true)",
            ]
        )

    def cells(odd):
        return [rng.choice([None, odd, i // 10, i // 10, i // 10]) for i in range(60)]

    columns = {"a": pa.array(cells(None), pa.int32()), "b": cells(3), "x": cells(float("nan"))}
    source = ws.parquet(columns, row_group_size=2)
    rules = [
        rule | {"where": predicate(rng.randrange(4))}
        for _ in range(150)
        for rule in ({"size": None}, {"minimum": "b"})
    ]
    proven, scanned = (
        ws.check(source, {"table": rules}, *flags) for flags in ([], ["--no-footers"])
    )
    assert len(set(scanned.values)) > 20
    assert proven.values == scanned.values


def test_a_column_of_a_ruled_out_partition_is_null(ws, lake):
    where = "day = '2031-06-10' and added is null"
    run = ws.check(lake, {"columns": {"added": ["completeness"], "n": ["sum"]}}, "--where", where)
    assert run.values == [0, 3]


@pytest.mark.parametrize(
    ("name", "start", "sparse", "last"),
    [("t.csv", "a,b\n", "1,\n", "1,-5\n"), ("t.jsonl", "", '{"a":1,"b":null}\n', '{"b":-5}\n')],
)
@pytest.mark.parametrize(
    "suite",
    [
        {"columns": {"b": [{"between": [0, None]}]}},
        {"table": [{"satisfies": "b is null"}]},
        {"table": [{"schema": {"columns": {"b": "date"}}}]},
        {"each": [{"type": "numeric", "rules": [{"minimum": {"min": 0}}]}]},
        {"table": [{"custom_sql": {"sql": "select count(b) from primary", "max": 0}}]},
    ],
)
def test_the_one_late_value_of_a_sparse_column_is_seen(ws, name, start, sparse, last, suite):
    assert ws.check(ws.write(name, start + sparse * 70_000 + last), suite).code == 5


def test_a_rule_that_misfits_the_sample_is_tried_on_the_whole_column(ws):
    run = ws.check(ws.write("t.csv", "n\n" + "x\n" * 70_000 + "1\n" * 9), SUM)
    assert (run.code, "line 2" in run.result["message"]) == (5, True)


@pytest.mark.parametrize(("name", "content"), [("t.jsonl", ""), ("t.csv", ""), ("t.csv", "n,m\n")])
def test_a_source_with_no_rows_passes_its_row_rules(ws, name, content):
    suite = {
        "table": [{"size": {"min": 1}}, {"satisfies": "n > 0", "where": "m = 'x'"}],
        "each": [{"type": "numeric", "columns": "n", "rules": ["not_null"]}],
    }
    run = ws.check(ws.write(name, content), suite)
    assert (run.code, run.statuses) == (5, ["fail", "pass", "pass"])


@pytest.mark.parametrize("ending", ["csv", "parquet"])
def test_a_partition_key_can_be_kept_as_text(ws, ending):
    for version in ("1.1", "1.10"):
        name = f"t/version={version}/a.{ending}"
        ws.write(name, "n\n1\n") if ending == "csv" else ws.parquet({"n": [1]}, name)
    suite = "columns: {version: [unique]}"
    assert ws.check("t", suite).code == 5
    assert ws.check("t", suite, "--types", "version=string").code == 0


def test_a_filter_on_a_column_named_like_the_clock(ws):
    source = ws.parquet({"current_date": ["a", "b"]})
    assert ws.check(source, "table: [size]", "--where", "current_date = 'b'").values == [1]
