"""What `check` does on a server that it does not do on files."""

from decimal import Decimal

import pyarrow as pa
import pyarrow.csv
import pyarrow.parquet as pq
import pytest
from parity import assert_same_report
from spark_ui import records_read, settled_plans
from test_convert_expectations import expect, suite_of
from test_flights import KNOWN_ANSWERS, assert_known_answers

ORDERS = pa.table(
    {
        "id": [1, 2, 2, 4, 5, 6],
        "qty": [5, -1, 7, None, 2, 9],
        "shop": ["a", "b", "zz", "zz", None, "a"],
        "day": ["mon", "mon", "mon", "mon", "tue", "tue"],
    }
)


@pytest.fixture(scope="module")
def orders(server):
    server.load("check_shops", pa.table({"code": ["a", "b", "b"]}))
    return server.load("check_orders", ORDERS, partition_by="day")


@pytest.fixture(scope="module")
def flights(cases):
    options = pyarrow.csv.ConvertOptions(null_values=["NA"], strings_can_be_null=True)
    return pyarrow.csv.read_csv(cases / "data/flights.csv.gz", convert_options=options)


def test_flights(ws, server, flights):
    table = server.load("check_flights", flights)
    run = ws.check(table, KNOWN_ANSWERS, "--engine", server.url)
    assert_known_answers(run)
    assert run.report["engine"] == server.name


def test_flights_as_a_path_on_spark_35(ws, spark35, cases):
    source = cases / "data/flights.csv.gz"
    assert_known_answers(ws.check(source, KNOWN_ANSWERS, "--engine", spark35.url))


def test_thirty_rules_read_the_table_once_and_a_filter_one_partition(ws, spark):
    table = spark.load("check_once", ORDERS, partition_by="day")
    rules = [{"between": [-n, 9]} for n in range(1, 22)] + ["not_null", "mean", "sum", "minimum"]
    rules += ["maximum", "kurtosis", "approx_count_distinct", {"approx_quantile": 0.5}, "range"]

    def check(*flags):
        run = ws.check(table, {"columns": {"qty": rules}}, "--engine", spark.url, *flags)
        assert (len(run.results), run.statuses.count("error")) == (30, 0)

    assert records_read(spark, check) == [6]
    assert records_read(spark, lambda: check("--where", "day = 'tue'")) == [2]


def test_repeated_keys_need_no_further_scan_for_their_examples(ws, spark):
    table = spark.load("check_repeats", ORDERS)

    def check():
        run = ws.check(table, {"columns": {"shop": ["unique"]}}, "--engine", spark.url)
        assert run.result["examples"] == ["a", "zz"]

    # One counts the rows, and one groups them.
    assert records_read(spark, check) == [6, 6]


def test_failed_row_rules_carry_a_query_for_their_rows(ws, server, orders):
    ws.write("shops.csv", "code\na\nb\n")
    references = [{"table": "check_shops"}, {"source": "shops.csv"}]
    suite = {
        "columns": {
            "id": ["not_null", "unique"],
            "qty": ["not_null", {"between": [0, 6]}],
            "shop": [{"references": other | {"column": "code"}} for other in references],
        }
    }
    passed, *failed = ws.check(orders, suite, "--engine", server.url, "--where", "id < 6").results
    assert "failing_query" not in passed
    rows = [sorted(row[0] for row in server.sql(result["failing_query"])) for result in failed]
    assert rows == [[2, 2], [4], [2, 2], [2, 4], [2, 4]]
    assert [result["examples"] for result in failed] == [[2], [], [-1, 7], ["zz"], ["zz"]]


def test_a_query_in_place_of_a_table(ws, server, orders):
    query = f"SELECT qty * 2 AS twice FROM {orders} WHERE shop = ${{shop}}; -- doubled"
    suite = ws.write("suite.yaml", "columns: {twice: [sum]}")
    flags = ("--engine", server.url, "--format", "json", "--param", "shop=a")
    assert ws.run("check", "--query", query, "--suite", suite, *flags).values == [28]


def test_a_querys_columns_may_lack_names_but_not_repeat_them(ws, server):
    suite = {"each": [{"rules": ["sum"]}]}
    assert ws.check("--query=SELECT 1 + 1, 3", suite, "--engine", server.url).values == [2, 3]
    run = ws.check("--query=SELECT 1 AS a, 2 AS a", suite, "--engine", server.url)
    assert "two columns named 'a'" in run.error


def test_without_examples_no_query_shows_a_files_keys(ws, server, orders):
    ws.write("shops.csv", "shop\nsecret\n")
    suite = {"columns": {"shop": [{"references": {"source": "shops.csv"}}]}}
    for flags in ([], ["--show-sql"]):
        run = ws.check(orders, suite, "--engine", server.url, "--examples", 0, *flags)
        assert "shop" in run.out
        assert "secret" not in run.out


def test_a_rule_that_fails_on_the_server_spoils_no_other(ws, server, orders):
    raises = "element_at(array(1), cast(id - id as int)) = 1"
    rules = [{"sum": "id"}, {"satisfies": raises}, {"satisfies": "no_such(id)"}, {"mean": "qty"}]
    rules += [{"references": {"table": "check_absent", "columns": "id"}}]
    run = ws.check(orders, {"table": rules}, "--engine", server.url)
    assert (run.code, run.statuses) == (1, ["pass", "error", "error", "pass", "error"])
    assert (run.values[0], run.values[3]) == (20, 4.4)


def test_spark_may_know_a_function_that_we_do_not(ws, spark):
    table = spark.load("check_hex", pa.table({"n": [10, 11]}))
    run = ws.check(table, {"table": [{"satisfies": "hex(n) = 'A'"}]}, "--engine", spark.url)
    assert run.result["examples"] == [11]


def test_a_callers_session_keeps_ansi_on_and_gives_the_same_verdicts(ws, spark):
    table = spark.load("check_ansi", pa.table({"n": [0, 2], "s": ["x", "1.5"]}))
    session = f"{spark.url}/;session_id={spark.session.session_id}"
    rules = [{"satisfies": "4 / n = 2"}, {"satisfies": "cast(s as int) = 1"}]
    assert ws.check(table, {"table": rules}, "--engine", session).values == [0.5, 0.5]
    assert spark.session.conf.get("spark.sql.ansi.enabled") == "true"


def test_a_callers_zone_and_ansi_mode_change_no_cells_text(ws, spark):
    cells = "TIMESTAMP '2031-11-02 06:30:00.25Z' AS t, DATE '1931-06-10' AS d, "
    cells += "CAST(1E-8 AS DECIMAL(38, 9)) AS x, CAST(NULL AS DECIMAL(38, 9)) AS y"
    tests = ["string(t) = '2031-11-02 06:30:00.25'", "timestamp(d) = '1931-06-10 00:00:00Z'"]
    tests += ["string(x) = '1.0E-8'", "string(y) IS NULL", "t IS NULL OR x IS NULL"]
    suite = {"table": [{"satisfies": test} for test in tests]}
    flags = ("--query", f"SELECT {cells}", "--quarantine", ws.folder / "bad", "--overwrite")
    spark.session.conf.set("spark.sql.session.timeZone", "America/New_York")
    try:
        for url in (spark.url, f"{spark.url}/;session_id={spark.session.session_id}"):
            assert ws.check("", suite, "--engine", url, *flags).values == [1, 1, 1, 1, 0]
    finally:
        spark.session.conf.set("spark.sql.session.timeZone", "UTC")


def test_a_wide_suite_is_split(ws, server):
    table = server.load("check_wide", pa.table({"n": range(1000)}))
    rules = [{"size": None, "where": f"n < {n}"} for n in range(1000)]
    assert ws.check(table, {"table": rules}, "--engine", server.url).values == list(range(1000))


def test_many_aggregates_are_compiled_and_only_in_a_session_of_our_own(ws, spark):
    columns = {f"wide{n}": [n, n] for n in range(150)}
    table = spark.load("check_compiled", pa.table(columns))
    every = {"custom_sql": f"SELECT max(hash({', '.join(columns)})) FROM primary"}
    suite = {"table": [every], "columns": {name: ["sum"] for name in columns}}

    def compiled(url):
        """A star marks the steps that Spark has compiled into one loop."""
        assert ws.check(table, suite, "--engine", url).values[1:] == list(range(0, 300, 2))
        *_, sums, later, _mark = settled_plans(spark)
        return "* HashAggregate" in sums, "* ColumnarToRow" in later

    assert compiled(spark.url) == (True, False)
    assert compiled(f"{spark.url}/;session_id={spark.session.session_id}") == (False, False)


def test_show_sql_prints_runnable_queries(ws, server, orders):
    suite = {"columns": {"id": ["entropy", "mean"], "qty": ["mean", {"between": [0, 6]}]}}
    run = ws.check(orders, suite, "--engine", server.url, "--show-sql")
    scan, keys, examples = run.out.removesuffix(";\n").split(";\n\n")
    assert server.sql(scan)[0][0] == 6
    assert sorted(map(tuple, server.sql(keys))) == [(1, 4), (2, 1)]
    assert len(server.sql(examples)) == 3


def test_a_missing_table_is_bad_input(ws, server):
    run = ws.check("check_absent", {"table": ["size"]}, "--engine", server.url)
    assert (run.code, "cannot read check_absent" in run.error) == (2, True)


def test_paths_on_spark_read_as_they_do_locally(ws, spark):
    ws.parquet({"n": [1]}, "lake/day=1/a.parquet")
    ws.parquet({"n": [2], "zip": ["x"]}, "lake/day=2/a.parquet")
    ws.write("t.csv", 'n,"zip",day,m\r\n1,007,2024-01-31,1\r\n\r\n2.5,NA,2024-02-01,x\r\n3,12\r\n')
    ws.write("t.jsonl", '{"n": 1, "day": 2}\n{"n": 2, "zip": "a"}\n')
    suite = {"columns": {"n": ["sum"], "zip": ["not_null", {"in": ["12"]}], "day": ["maximum"]}}
    for source, more in [("./lake", {}), ("t*.jsonl", {}), ("t.csv", {"m": ["mean"]})]:
        suite["columns"] |= more
        assert_same_report(ws.check(source, suite, "--engine", spark.url), ws.check(source, suite))


@pytest.mark.parametrize("copies", [1, 1000])
def test_thirty_columns_that_fail_do_not_swamp_sparks_planner(ws, spark, copies):
    columns = {f"c{n}": [1, 100 + n, None] * copies for n in range(30)}
    entries = [expect("column_values_to_be_between", name, max_value=5) for name in columns]
    entries.append(expect("multicolumn_sum_to_equal", column_list=list(columns), sum_total=0))
    flags = ("--engine", spark.url, "--timeout", "2m")
    run = ws.check(ws.parquet(columns), suite_of(*entries), *flags, format="gx")
    *ranges, total = (each["result"]["partial_unexpected_list"] for each in run.results)
    assert ([listed[0] for listed in ranges], bool(total)) == (list(range(100, 130)), True)


def test_spark_takes_the_spellings_that_programs_write(ws, spark):
    lines = ["x,at,n", '1.5,2024-1-5," 1"', ",,", "inf,2024-01-05 00:00:00 UTC,1", "1.50,,2"]
    ws.write("t.csv", "\n".join(lines))
    suite = {"table": ["size"], "columns": {c: ["count_distinct"] for c in ("x", "at", "n")}}
    for engine in ("local", spark.url):
        assert ws.check("t.csv", suite, "--engine", engine).values == [3, 2, 1, 2]


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"a.csv": b"n\n1\n", "old/2031/b.csv": b"n\n2\n"}, "that are not key=value"),
        ({"a.csv": b"n\n1\n", "day=1/b.csv": b"n\n2\n"}, "beside its key=value folders"),
        ({"a.csv": b"n\n1\n", "old/b.csv.gz": b""}, "that are not key=value"),
        ({"a.csv": b"n\ncaf\xe9\n\xef\xbf\xbd\n"}, "must be UTF-8, unlike 1 line"),
        ({"a.csv": b"n,n\n1,2\n", "_old/b.csv": b"", "d/c.csv.md": b""}, "repeat the name 'n'"),
    ],
)
def test_spark_refuses_files_that_it_would_skip_or_garble(ws, spark, files, message):
    for name, content in files.items():
        ws.write(f"lake/{name}", "").write_bytes(content)
    run = ws.check("./lake", {"table": ["size"]}, "--engine", spark.url, "--source-format", "csv")
    assert (run.code, message in run.error) == (2, True)


@pytest.mark.parametrize(
    ("name", "content", "flags", "rule", "statuses"),
    [
        ("a.csv", 'n,c\n1,"a,""b"" c" \n2,5" nail', [], "size", "pass"),
        ("a.csv", 'n,c\n1,"x" y', [], "size", "pass fail"),
        ("a.csv", 'n,c\n1,"x', [], "size", "pass fail"),
        ("a.csv", "c\n1234567890123456789", [], "schema: {columns: {c: bigint}}", "pass"),
        ("a.csv", "c\n2031-06-10 12:00+02:00", [], "satisfies: hour(c) = 10", "pass"),
        ("a[1].csv", "c\n1", [], "size: {equals: 1}", "pass"),
        ("k=a/a.csv", "k,c\nb,1", [], "satisfies: k = 'a' AND c = 1", "pass"),
        ("k=a/a.jsonl", '{"k": "b", "z": 1}\n?', [], "sum: {column: z, equals: 1}", "pass fail"),
        ("a.jsonl", "{\"c\": 1}\n{'c': 1}", [], "size", "pass fail"),
        ("a.jsonl", '{"c": 1}\n\t\n{"c": 1}', [], "size: {equals: 2}", "pass"),
        ("a.jsonl", '{"c": "NA"}', ["--nulls", "NA"], "satisfies: c IS NULL", "pass"),
        (
            "a.jsonl",
            '{"c": 25000000.0}\n{"c": 12}',
            ["--types", "c=int"],
            "satisfies: c > 1",
            "pass",
        ),
        ("a.jsonl", '{"c": {"b": 1}}', ["--types", "c=string"], "satisfies: c LIKE '{%'", "pass"),
        ("a.jsonl", "", ["--types", "c=int"], "size: {equals: 0}", "pass"),
        ("a.jsonl", '{"c": "12.5"}', ["--types", "c=double"], "maximum: {column: c}", "pass"),
    ],
)
def test_spark_judges_a_text_file_as_the_local_engine_does(
    ws, spark, name, content, flags, rule, statuses
):
    path = ws.write(f"lake/{name}", content)
    source = "./lake" if "=" in name else path
    for engine in ("local", spark.url):
        more = ("--engine", engine, "--source-format", path.suffix[1:])
        run = ws.check(source, f"table:\n- {rule}", *flags, *more)
        assert run.statuses == statuses.split(), (engine, run.out)


def test_spark_skips_no_depth_in_silence(ws, spark):
    for name in ("a.parquet", "old/000000_0"):
        ws.parquet({"n": [1]}, f"lake[1]/{name}")
    for source, words in [("./**/*", "reads ** as *"), ("./lake[1]", "would pass over")]:
        assert words in ws.check(source, "table: [size]", "--engine", spark.url).error


def test_spark_writes_json_cells_as_they_were_read(ws, spark):
    source = ws.write("a.jsonl", '{"n": 1, "s": "NA", "x": 1234567.89}')
    suite = {"read": {"nulls": ["NA"], "types": {"n": "string", "x": "decimal(20,2)"}}}
    ws.check(
        source, suite | {"table": ["size"]}, "--engine", spark.url, "--clean", ws.folder / "ok"
    )
    assert pq.read_table(ws.folder / "ok").to_pylist() == [
        {"n": "1", "s": None, "x": Decimal("1234567.89")}
    ]


def test_spark_reads_a_key_called_value_and_a_header_without_names(ws, spark):
    ws.parquet({"n": [1, 2]}, "lake/value=1/a.parquet")
    ws.write("t.csv", ",\n1,2\n3,4\n")
    for source in ("./lake", "t.csv"):
        assert ws.check(source, {"table": ["size"]}, "--engine", spark.url).values == [2]


def test_spark_reads_pinned_integers_and_bytes(ws, spark):
    ws.write("t.csv", "n,b\n12.0,xy\n3,zz\n-100.00,ab\n")
    suite = {
        "read": {"types": {"n": "int", "b": "binary"}},
        "table": [{"satisfies": "length(b) = 2"}],
        "columns": {"n": [{"sum": {"min": -85, "max": -85}}]},
    }
    assert ws.check("t.csv", suite, "--engine", spark.url).code == 0


@pytest.mark.parametrize("marker", ["_delta_log/0.json", "metadata/v1.metadata.json"])
def test_spark_never_reads_a_table_format_as_loose_files(ws, spark, marker):
    ws.parquet({"n": [1]}, "lake/a.parquet")
    ws.write(f"lake/{marker}", "{}")
    run = ws.check("./lake", {"table": ["size"]}, "--engine", spark.url)
    assert (run.code, " table" in run.error) == (2, True)
