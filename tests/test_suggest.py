"""`suggest`: its suites pass today, go on passing, and catch faults."""

import datetime as dt
import random
import uuid
from collections import Counter

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv
import pytest
from harness import Workspace


def suggest(ws, source, *flags):
    run = ws.run("suggest", source, *flags)
    assert (run.code, run.err) == (0, "")
    return run.out


def rules(run, status="pass"):
    return {(r.get("column"), r["rule"]) for r in run.results if r["status"] == status}


def passing_rules(ws, source, *flags):
    run = ws.check(source, suggest(ws, source, *flags))
    assert (run.code, run.report["status"]) == (0, "pass"), (source, run.out)
    return rules(run)


def test_a_suite_passes_on_its_own_data(ws, cases):
    data = cases / "data"
    for path in [*sorted((data / "parquet").iterdir()), *sorted(data.glob("*.csv*"))]:
        assert (None, "schema") in passing_rules(ws, path), path


@pytest.fixture(scope="module")
def flights(cases):
    options = pyarrow.csv.ConvertOptions(null_values=["NA"], strings_can_be_null=True)
    return pyarrow.csv.read_csv(cases / "data/flights.csv.gz", convert_options=options)


def month(flights, number):
    return flights.filter(pc.field("month") == number)


@pytest.fixture(scope="module")
def januarys_suite(flights, tmp_path_factory):
    ws = Workspace(tmp_path_factory.mktemp("january"))
    return suggest(ws, ws.parquet(month(flights, 1)))


def test_false_alarms_on_a_clean_february(ws, flights, januarys_suite):
    run = ws.check(ws.parquet(month(flights, 2)), januarys_suite)
    assert (rules(run, "fail"), run.code) == (set(), 0)


def test_false_alarms_in_the_rest_of_the_year(ws, flights, januarys_suite):
    runs = [ws.check(ws.parquet(month(flights, n)), januarys_suite) for n in range(3, 13)]
    alarms = Counter(alarm for run in runs for alarm in rules(run, "fail"))
    assert alarms == {("dest", "in"): 10, ("arr_delay", "approx_quantile"): 1}


def every(step, change):
    return lambda values: [
        change(value) if i % step == 0 and value is not None else value
        for i, value in enumerate(values)
    ]


def scaled(factor, step=1):
    return every(step, lambda value: round(value * factor))


@pytest.mark.parametrize(
    ("column", "fault", "rule"),
    [
        ("carrier", every(100_000, lambda _: None), "not_null"),
        ("distance", every(1000, lambda _: None), "not_null"),
        ("tailnum", every(50, lambda _: None), "not_null"),
        ("dep_time", every(50, lambda _: None), "not_null"),
        ("arr_delay", every(20, lambda _: None), "not_null"),
        ("origin", every(100_000, lambda _: "SWF"), "in"),
        ("carrier", every(100_000, lambda _: "NK"), "in"),
        ("dest", every(100_000, lambda _: "LHR"), "in"),
        ("tailnum", every(100, str.lower), "matches"),
        ("air_time", scaled(60), "approx_quantile"),
        ("air_time", scaled(1 / 60), "approx_quantile"),
        ("air_time", scaled(60, step=20), "approx_quantile"),
        ("dep_delay", scaled(60), "approx_quantile"),
        ("dep_delay", scaled(1 / 60), "approx_quantile"),
        ("arr_delay", scaled(60), "approx_quantile"),
        ("distance", scaled(1.609), "approx_quantile"),
        ("distance", scaled(1 / 1.609), "approx_quantile"),
        ("minute", scaled(60), "between"),
    ],
)
def test_a_fault_in_february_is_caught(ws, flights, januarys_suite, column, fault, rule):
    table = month(flights, 2)
    spoilt = pa.array(fault(table[column].to_pylist()), table[column].type)
    table = table.set_column(table.column_names.index(column), column, spoilt)
    run = ws.check(ws.parquet(table), januarys_suite)
    assert (rules(run, "fail"), run.code) == ({(column, rule)}, 5)


def orders(day, rows=2000):
    rng = random.Random(day)
    date = dt.date(2031, 12, 31) + dt.timedelta(day)
    serials = range(day * rows, (day + 1) * rows)
    midnight = dt.datetime.combine(date, dt.time(), dt.UTC)
    times = [midnight + dt.timedelta(seconds=rng.randrange(86_400)) for _ in serials]
    return {
        "orderId": serials,
        "invoice": [9000 + n for n in serials],
        "ticket": [f"T-{n}" for n in serials],
        "token": [str(uuid.UUID(int=rng.getrandbits(128))) for _ in serials],
        "email": [f"u{n}@example.org" if n % 100 else "none" for n in serials],
        "status": [rng.choice(["open", "paid"]) for _ in serials],
        "stars": [rng.randint(1, 5) for _ in serials],
        "amount": [rng.lognormvariate(3, 1) for _ in serials],
        "batch": [f"b{day}"] * rows,
        "year": [date.year] * rows,
        "loaded": [str(date)] * rows,
        "label": [f"{date:%b}"] * rows,
        "stamp": [int(f"{date:%Y%m%d}")] * rows,
        "created": [int(time.timestamp()) for time in times],
        "at": times,
    }


def test_what_moves_with_time_is_left_free(ws):
    suite = suggest(ws, ws.parquet(orders(0)))
    for day in (1, 400):
        run = ws.check(ws.parquet(orders(day)), suite)
        assert (rules(run, "fail"), run.code) == (set(), 0)
    assert rules(run) >= {
        *(("orderId", "unique"), ("invoice", "unique"), ("token", "unique")),
        *(("token", "matches"), ("email", "matches"), ("status", "in"), ("stars", "in")),
        *(("amount", "between"), ("amount", "approx_quantile")),
    }
    assert ("amount", "unique") not in rules(run)


def test_a_key_is_counted_exactly(ws):
    ids = list(range(20_000))
    found = passing_rules(ws, ws.parquet({"id": ids, "other_id": [*ids[1:], 7]}))
    assert {column for column, rule in found if rule == "unique"} == {"id"}


def test_a_key_of_two_columns(ws):
    lines = {"order_id": [n // 3 for n in range(900)], "line_no": [n % 3 for n in range(900)]}
    assert "- unique: [order_id, line_no]" in suggest(ws, ws.parquet(lines))


def test_a_set_with_a_tail_of_rare_values_lists_the_common_ones(ws):
    suite = suggest(ws, ws.parquet({"kind": ["a"] * 600 + ["b"] * 390 + ["c"] * 9 + ["d"]}))
    assert "- in: [a, b]\n      mostly: 0.97\n" in suite


ODD = [
    *("net.kg", "unit price", 'odd`"name', "Luigi's", "'x'", "a\\b", "${x}", "$${x}", "${", "null"),
    *(
        "NULL",
        "~",
        "no",
        "On",
        "007",
        "1e3",
        "a\nb: c",
        "a\r\n",
        "\t",
        " pad ",
        "# c",
        "- x",
        "a, b",
    ),
    *("[x]", "{x}", "*a", "<<", "é\u2028\x85\xa0", "\ufeff", "\0\x1b", "“q”", "`t`", "", "🙂"),
]


def test_odd_names_and_values_stay_text(ws):
    names = [*ODD, "long" * 300]
    path = ws.parquet(dict.fromkeys(names, ODD * 2))
    suite = suggest(ws, path)
    assert all(line.isprintable() for line in suite.split("\n"))
    run = ws.check(path, suite, "--param", "x=1")
    assert run.code == 0
    assert len(run.results) == 2 + 2 * len(names)
    assert rules(run) >= {(name, "in") for name in names if name}
    strangers = ["Luigis", "x", "1", "$1", "7", "false", "pad", "a b: c"]
    run = ws.check(ws.parquet(dict.fromkeys(names, strangers)), suite, "--param", "x=1")
    assert {r["failing_rows"] for r in run.results if r["rule"] == "in"} == {len(strangers)}


def test_flags_for_text_carry_over(ws):
    path = ws.write("a.txt", "title\nzip|fee\n1234|1,5\n5678|?\n".encode("utf-16"))
    flags = ["--source-format", "csv", "--delimiter", "|", "--skip", 1, "--decimal", ","]
    flags += ["--encoding", "utf-16", "--nulls", "?,null", "--types", "zip=string"]
    run = ws.check(path, suggest(ws, path, *flags, "--quote", "none"))
    assert run.code == 0
    assert ("fee", "between") in rules(run)
    assert run.report["read"]["nulls"] == ["?", "null"]
    assert run.report["read"]["types"] == {"zip": "string"}


@pytest.mark.parametrize("cells", ["2.10.11 2.10.12", "01/02/2024 02/02/2024", '"1,500" "2,250"'])
def test_a_column_in_doubt_gets_rules_for_text(ws, cells):
    source = ws.write("a.csv", "n,c\n" + "".join(f"1,{cell}\n" for cell in cells.split()))
    assert {("c", "not_null"), ("c", "type")} & passing_rules(ws, source) == {("c", "not_null")}


def test_the_order_of_day_and_month_carries_over_if_the_columns_agree(ws):
    suite = suggest(ws, ws.write("a.csv", "d,at\n25/01/2024,2024-01-25 10:00:00\n"))
    run = ws.check(ws.write("b.csv", "d,at\n01/02/2024,2024-02-01 10:00:00\n"), suite)
    assert {("d", "type"), ("at", "type")} <= rules(run)
    assert "date_format" not in suggest(ws, ws.write("c.csv", "d,e\n25/01/2024,01/25/2024\n"))


def test_a_stray_word_does_not_make_a_quantity_a_set(ws):
    cells = [*(n % 50 for n in range(300)), "unknown"]
    source = ws.write("a.csv", "qty\n" + "".join(f"{cell}\n" for cell in cells))
    assert {("qty", "in"), ("qty", "type")} & passing_rules(ws, source) == {("qty", "type")}


def test_a_text_files_cells_keep_their_types(ws):
    suite = suggest(ws, ws.write("a.csv", "n,at\n1,2031-01-01\n2,2031-01-02\n"))
    run = ws.check(ws.write("b.csv", "n,at\n1.5,soon\n2,2031-02-02\n"), suite)
    assert rules(run, "fail") == {("n", "type"), ("at", "type")}


@pytest.mark.parametrize("content", ["", "a,b\n"])
def test_no_rows(ws, content):
    assert (None, "size") in passing_rules(ws, ws.write("a.csv", content))


def test_deequs_json(ws):
    columns = {"id": [1, 2, 3, 4], "shop": ["Luigi's", 'a"\\b'] * 2}
    report = ws.run("suggest", ws.parquet(columns), "--format", "deequ").report
    assert [
        (s["column_name"], s["code_for_constraint"]) for s in report["constraint_suggestions"]
    ] == [
        ("id", '.isComplete("id")'),
        ("id", '.isUnique("id")'),
        ("id", '.isNonNegative("id")'),
        ("shop", '.isComplete("shop")'),
        ("shop", """.isContainedIn("shop", Array("Luigi's", "a\\"\\\\b"))"""),
    ]
    assert set(report["constraint_suggestions"][0]) == {
        *("constraint_name", "column_name", "current_value", "description"),
        *("suggesting_rule", "rule_description", "code_for_constraint"),
    }


@pytest.mark.parametrize("sign", [1, -1])
def test_a_bound_beyond_every_double_is_left_out(ws, sign):
    source = ws.parquet({"x": [sign * (1.6e308 + i * 1e304) for i in range(200)]})
    assert ("x", "approx_quantile") not in passing_rules(ws, source)
