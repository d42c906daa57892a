"""CSV and TSV files through the program. Python's csv module writes them and gives the answers."""

import bz2
import csv
import gzip
import io
import lzma
import random
import statistics
import zipfile

import pyarrow as pa
import pytest

SIZE = {"table": ["size"]}
SUM = {"columns": {"n": ["sum"]}}


def to_csv(rows, **dialect):
    out = io.StringIO()
    csv.writer(out, **dialect).writerows(rows)
    return out.getvalue()


def numbers(count):
    return "n,label\n" + "".join(f"{n},row\n" for n in range(count))


@pytest.mark.parametrize(
    "dialect",
    [
        {},
        {"delimiter": ";", "lineterminator": "\n"},
        {"delimiter": "\t", "quoting": csv.QUOTE_ALL},
        {"delimiter": "|", "quoting": csv.QUOTE_NONNUMERIC},
        {"doublequote": False, "escapechar": "\\", "quoting": csv.QUOTE_NONNUMERIC},
    ],
)
def test_a_file_of_many_chunks_gives_pythons_answers(ws, dialect):
    rng = random.Random(1)
    pieces = ["a", "é", "表", ",", ";", '"', "\n", "|", "some words"]
    texts = ["<" + "".join(rng.choices(pieces, k=12)) + ">" for _ in range(50_000)]
    amounts = [round(rng.uniform(-1e4, 1e4), 2) for _ in texts]
    rows = [("text", "amount"), *zip(texts, amounts, strict=True)]
    source = ws.write("data.csv", to_csv(rows, **dialect))
    suite = {"columns": {"text": ["max_length", "count_distinct"], "amount": ["mean", "minimum"]}}

    run = ws.check(source, suite)

    assert (run.code, run.report["rows"]) == (0, len(texts))
    assert run.values == pytest.approx(
        [max(map(len, texts)), len(set(texts)), statistics.fmean(amounts), min(amounts)]
    )


def test_flights_reads_with_no_flags(ws, cases):
    types = {"time_hour": "timestamp", "tailnum": "string", "dep_delay": "bigint"}
    suite = {
        "table": [{"schema": {"columns": types, "extra": "allow"}}],
        "columns": {"tailnum": ["completeness"], "distance": ["sum"]},
    }
    run = ws.check(cases / "data/flights.csv.gz", suite)
    assert (run.code, run.report["rows"]) == (0, 336776)
    assert run.values[1:] == [0.99254103617835, 350217607]
    assert any("tailnum" in note and "NA" in note for note in run.report["notes"])


def test_airports_reads_with_no_flags(ws, cases):
    with open(cases / "data/airports.csv", newline="") as file:
        rows = list(csv.DictReader(file))
    run = ws.check(
        cases / "data/airports.csv", {"columns": {"faa": ["count_distinct"], "lat": ["maximum"]}}
    )
    assert run.values == [len({row["faa"] for row in rows}), max(float(row["lat"]) for row in rows)]


@pytest.mark.parametrize(
    ("name", "compress"),
    [("data.csv.gz", gzip.compress), ("data.csv.zst", lambda b: pa.compress(b, "zstd", True))],
)
def test_compressed_members_are_joined_and_a_cut_file_is_refused(ws, name, compress):
    whole = compress(b"n\n1\n2") + compress(b"0\n300\n")
    assert ws.check(ws.write(name, whole), SUM).values == [321]

    cut = ws.check(ws.write(name, whole[:-6]), SUM)
    assert cut.code == 2
    assert name in cut.error
    assert "cut short" in cut.error


@pytest.mark.parametrize("quoting", [csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
@pytest.mark.parametrize("label", ["plain", "two\nlines"])
def test_joined_files_each_start_with_a_byte_order_mark(ws, label, quoting):
    text = "".join("\ufeff" + to_csv([[label, n]], quoting=quoting) for n in range(200_000))
    suite = {"read": {"header": False}, "columns": {"_c0": [{"in": [label]}], "_c1": ["sum"]}}
    run = ws.check(ws.write("data.csv", text), suite)
    assert (run.code, run.values) == (0, [1, sum(range(200_000))])


def test_a_late_fraction_widens_the_column(ws):
    source = ws.write("data.csv", numbers(200_000) + "1.5,row\n")
    assert ws.check(source, SUM).values == [sum(range(200_000)) + 1.5]


def test_a_late_word_fails_only_the_rules_that_need_numbers(ws):
    source = ws.write("data.csv", numbers(200_000) + "abc,row\n")
    run = ws.check(source, {"columns": {"n": ["not_null", {"mean": {"min": 0}}]}})
    assert (run.code, run.statuses) == (5, ["pass", "fail"])
    assert "abc" in run.results[1]["message"]
    assert "200002" in run.results[1]["message"].replace(",", "")


def test_codes_keep_their_leading_zeros(ws):
    source = ws.write("data.csv", "zip\n123\n00123\n")
    run = ws.check(source, {"columns": {"zip": ["unique", "max_length"]}})
    assert (run.code, run.values) == (0, [1, 5])


def test_malformed_rows_are_kept_and_fail_well_formed(ws):
    run = ws.check(ws.write("data.csv", 'n,b\n1,x\n2\n3,"y\n4,z,z\n'), SUM)
    total, form = run.results
    assert (run.code, total["value"]) == (5, 10)
    assert (form["rule"], form["status"], form["failing_rows"]) == ("well_formed", "fail", 3)
    assert all(f"line {line}" in form["message"] for line in (3, 4, 5))


def test_a_european_export_gives_the_clean_result_and_says_how_it_was_read(ws):
    text = "Umsatz;\r\n;\r\nday;n\r\n31.01.2024;1.234,5\r\n01.02.2024;-0,25\r\n;\r\n"
    suite = {"columns": {"n": ["sum"], "day": ["maximum"]}}
    run = ws.check(ws.write("data.csv", "\ufeff" + text), suite)
    assert (run.code, run.values) == (0, [1234.25, "2024-02-01"])
    used = {"delimiter": ";", "skip": 2, "decimal": ",", "date_format": "d.M.yyyy"}
    assert used.items() <= run.report["read"].items()


def test_an_ambiguous_date_stops_only_the_checks_that_need_it(ws):
    source = ws.write("data.csv", "day\n01/02/2024\n")
    latest = {"columns": {"day": [{"freshness": {"max": "2d"}}]}}
    now = ("--now", "2024-02-02T00:00:00Z")

    run = ws.check(source, latest, *now)
    assert run.code == 2
    assert all(part in run.error for part in ("line 2", "01/02/2024", "--date-format"))
    assert "01/02" not in ws.check(source, latest, *now, "--examples", "0").error
    assert ws.check(source, latest, *now, "--date-format", "dd/MM/yyyy").code == 0
    assert ws.check(source, latest, *now, "--date-format", "MM/dd/yyyy").code == 5
    assert ws.check(source, {"columns": {"day": ["not_null", "unique"]}}).code == 0


@pytest.mark.parametrize("encoding", ["UTF-16", "UTF-16LE", "GB18030"])
def test_another_encoding_must_be_named(ws, encoding):
    source = ws.write("data.csv", ("city\n" + "東京\n" * 100_000).encode(encoding))
    suite = {"columns": {"city": [{"in": ["東京"]}]}}
    assert "--encoding" in ws.check(source, suite).error

    run = ws.check(source, suite, "--encoding", encoding)
    assert (run.code, run.report["rows"]) == (0, 100_000)


def test_a_folder_of_files_is_one_table(ws):
    ws.write("data/a.csv", "n,label\n1,x\n")
    ws.write("data/b.csv", "extra,n\n5,2\n")
    run = ws.check("data", {"columns": {"n": ["sum"], "extra": ["completeness"]}})
    assert run.values == [3, 0.5]


def test_a_workbook_is_refused(ws):
    with zipfile.ZipFile(ws.folder / "data.csv", "w") as workbook:
        workbook.writestr("xl/workbook.xml", "<workbook/>")
    run = ws.check("data.csv", SIZE)
    assert run.code == 2
    assert "workbook" in run.error


@pytest.mark.parametrize(("name", "codec"), [("bzip2", bz2), ("xz", lzma)])
def test_another_compression_is_named(ws, name, codec):
    run = ws.check(ws.write("data.csv", codec.compress(b"n\n1\n")), SIZE)
    assert (run.code, f"compressed with {name}" in run.error) == (2, True)


def test_stray_quotes_that_join_rows_are_noted_and_a_cell_of_several_lines_is_not(ws):
    titles = ["a", '"Best of', "b", 'vinyl 12"', '"two\nlines"', "c"]
    source = ws.write("t.tsv", "id\ttitle\tn\n" + "".join(f"1\t{each}\t2\n" for each in titles))
    (note,) = ws.check(source, SIZE).report["notes"]
    assert "1 row has lines within quotes that look like rows (line 3)" in note


def test_semicolons_part_the_cells_though_each_line_has_a_comma_too(ws):
    source = ws.write("t.csv", "Name;Preis, netto\nApfel;1,5\nBirne;2,25\n")
    assert ws.check(source, {"columns": {"Preis, netto": ["sum"]}}).values == [3.75]


def test_commas_part_the_cells_though_each_line_has_a_list_of_words(ws):
    source = ws.write("t.csv", "user,roles;groups\nann,a;b\nann,c;d\n")
    assert ws.check(source, {"columns": {"user": ["count_distinct"]}}).values == [1]


def test_a_line_past_the_limit_is_refused(ws):
    source = ws.write("data.csv.gz", gzip.compress(b"n\n1\n" + b"x" * (65 << 20), 1))
    run = ws.check(source, SIZE)
    assert run.code == 2
    assert "line 3" in run.error
    assert "64 MiB" in run.error


def test_ids_that_a_stray_fraction_rounds_are_noted(ws):
    source = ws.write("t.csv", "id\n1234567890123456781\n1.23457E+18\n")
    (note,) = ws.check(source, {"columns": {"id": ["unique"]}}).report["notes"]
    assert "may round '1234567890123456781' on line 2" in note
