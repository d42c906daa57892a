"""One table and one suite, saved as people, Windows and spreadsheets save them.

Each form gives the answers that Python gives on the table, or a message that names the cause.
"""

import csv
import gzip
import io
import json
from datetime import date

import pytest

NAMES = ["id", "city", "amount", "day", "paid"]
ROWS = [
    (1, "Oslo", 1234.5, date(2024, 1, 31), True),
    (2, "Köln", -0.25, date(2024, 2, 1), False),
    (3, "Paris, TX; US", 17.75, date(2024, 3, 15), True),
    (4, 'São "Sampa" Paulo', None, date(2024, 12, 25), False),
    (5, "O'Fallon", 25000.5, date(2024, 7, 4), True),
]
IDS, CITIES, AMOUNTS, DAYS, PAID = map(list, zip(*ROWS, strict=True))
KNOWN = [amount for amount in AMOUNTS if amount is not None]

SUITE = {
    "table": ["size", {"satisfies": "paid", "mostly": 0.5}],
    "columns": {
        "id": ["sum"],
        "city": [{"in": CITIES}],
        "amount": ["sum", "completeness"],
        "day": [{"in": [day.isoformat() for day in DAYS]}],
    },
}
ANSWERS = [len(ROWS), sum(PAID) / len(ROWS), sum(IDS), 1, sum(KNOWN), len(KNOWN) / len(ROWS), 1]


def table(names=NAMES, number=str, day=str, flag=str, null="", **dialect):
    out = io.StringIO()
    writer = csv.writer(out, **{"lineterminator": "\n"} | dialect)
    writer.writerow(names)
    for key, city, amount, when, paid in ROWS:
        writer.writerow(
            [key, city, null if amount is None else number(amount), day(when), flag(paid)]
        )
    return out.getvalue()


def grouped(thousands, decimal):
    return lambda n: f"{n:,.2f}".translate({ord(","): thousands, ord("."): decimal})


def dated(pattern):
    return lambda day: day.strftime(pattern)


def records(**options):
    options = {"ensure_ascii": False, "default": str} | options
    return [json.dumps(dict(zip(NAMES, row, strict=True)), **options) for row in ROWS]


def each(forms):
    return pytest.mark.parametrize("form", forms.values(), ids=forms)


def assert_clean(run):
    assert (run.code, run.values) == (0, ANSWERS)


CSV, TSV, JSONL = table(), table(delimiter="\t"), "\n".join(records()) + "\n"
FILES = {"data.csv": CSV, "data.tsv": TSV, "data.jsonl": JSONL}

EDITORS = {
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "CR": lambda text: text.replace("\n", "\r"),
    "CRLF translated twice": lambda text: text.replace("\n", "\r\r\n"),
    "mixed line ends": lambda text: text.replace("\n", "\r\n", 2),
    "byte-order mark": lambda text: "\ufeff" + text,
    "no last line end": lambda text: text.rstrip("\n"),
    "blank lines": lambda text: "\n" + text.replace("\n", "\n\n"),
    "trailing spaces": lambda text: text.replace("\n", "  \n"),
    "a last line of spaces": lambda text: text + "   \n",
}


@each(EDITORS)
@pytest.mark.parametrize("name", ["data.csv", "data.jsonl"])
def test_data_as_editors_save_it(ws, name, form):
    assert_clean(ws.check(ws.write(name, form(FILES[name])), SUITE))


@each(
    {
        "Excel in Germany": table(
            delimiter=";", number=grouped(".", ","), day=dated("%d.%m.%Y"), lineterminator="\r\n"
        ),
        "Excel in France": table(
            delimiter=";", number=grouped("\u202f", ","), day=dated("%d/%m/%Y")
        ),
        "Excel in Switzerland": table(delimiter=";", number=grouped("'", ".")),
        "Excel in the US": table(
            number=grouped(",", "."),
            day=lambda day: f"{day.month}/{day.day}/{day.year}",
            flag=lambda paid: str(paid).upper(),
        ),
        "Sheets in Germany": table(number=grouped("", ",")),
        "Excel's sep line": "\ufeffsep=;\r\n" + table(delimiter=";", lineterminator="\r\n"),
        "PowerShell": "#TYPE System.Management.Automation.PSCustomObject\r\n"
        + table(quoting=csv.QUOTE_ALL, lineterminator="\r\n"),
        "a mark before a quote": "\ufeff" + table(quoting=csv.QUOTE_ALL),
        "R": table(null="NA"),
        "MySQL": table(delimiter="\t", null="\\N"),
        "pandas with its index": "".join(
            f"{n - 1 if n else ''},{line}\n" for n, line in enumerate(CSV.splitlines())
        ),
        "tabs from Windows": "\ufeff" + table(delimiter="\t", lineterminator="\r\n"),
        "pipes": table(delimiter="|"),
        "spaces after delimiters": table(delimiter="|").replace("|", "| "),
        "names in capitals": table(names=[f" {name.upper()} " for name in NAMES]),
        "a padded title": "Orders 2024,,,,\n,,,,\n" + CSV,
        "a bare title": "Orders 2024\n" + CSV,
        "comments": "# exported today\n# by Ana, in Oslo\n" + CSV,
        "a delimiter ends each row": CSV.replace("\n", ",\n"),
        "empty columns": CSV.replace("\n", ",,,\n"),
        "empty rows": CSV + ",,,,\n" * 3,
        "exponents": table(number=lambda n: f"{n:.6E}"),
        "plus signs": table(number=lambda n: f"{n:+}"),
        "a true minus": table(number=lambda n: str(n).replace("-", "\u2212")),
        "short months": table(day=dated("%d-%b-%Y")),
        "long months": table(day=dated("%B %d, %Y")),
        "midnights": table(day=dated("%m/%d/%Y 12:00:00 AM")),
    }
)
def test_a_table_as_programs_export_it(ws, form):
    assert_clean(ws.check(ws.write("data.csv", form), SUITE))


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("DATA.CSV", CSV),
        ("data.txt", TSV),
        ("data.tsv", CSV),
        ("data.ndjson", JSONL),
        ("data.json", JSONL),
        ("DATA.JSONL", JSONL),
        ("Übersicht März (1).csv", CSV),
        ("orders [final].csv", CSV),
        ("data.tsv.gz", gzip.compress(TSV.encode())),
        ("data.csv", gzip.compress(CSV.encode())),
    ],
    ids=lambda value: value if len(value) < 30 else "",
)
def test_a_file_as_people_name_it(ws, name, content):
    assert_clean(ws.check(ws.write(name, content), SUITE))


@each(
    {
        "escapes": "\n".join(records(ensure_ascii=True)),
        "sorted keys": "\n".join(records(sort_keys=True)),
        "no spaces": "\n".join(records(separators=(",", ":"))),
        "nulls left out": JSONL.replace('"amount": null, ', ""),
        "pretty objects": "\n".join(records(indent=2)),
        "an array from Windows": ("\ufeff[\n" + ",\n".join(records(indent="\t")) + "\n]\n").replace(
            "\n", "\r\n"
        ),
    }
)
def test_json_as_programs_export_it(ws, form):
    assert_clean(ws.check(ws.write("data.jsonl", form), SUITE))


@pytest.mark.parametrize("encoding", ["windows-1252", "UTF-16"])
@pytest.mark.parametrize("name", FILES)
def test_another_encoding_is_refused_until_it_is_named(ws, name, encoding):
    source = ws.write(name, FILES[name].replace("\n", "\r\n").encode(encoding))
    refused = ws.check(source, SUITE)
    assert refused.code == 2
    assert "--encoding" in refused.error
    assert_clean(ws.check(source, SUITE, "--encoding", encoding))


@pytest.mark.parametrize("cell", ["(17.75)", "17.75-", "$17.75", "17.75%", "#DIV/0!", "１７"])
def test_a_cell_that_is_no_plain_number_is_named(ws, cell):
    source = ws.write("data.csv", CSV.replace("17.75", cell))
    run = ws.check(source, {"columns": {"amount": ["sum"]}})
    assert (run.code, run.values) == (5, [None])
    assert cell in run.result["message"]
    assert "line 4" in run.result["message"]


def test_years_of_two_digits_need_a_format(ws):
    source = ws.write("data.csv", table(day=dated("%d.%m.%y")))
    refused = ws.check(source, SUITE)
    assert refused.code == 2
    assert "--date-format" in refused.error
    assert_clean(ws.check(source, SUITE, "--date-format", "dd.MM.yy"))


@pytest.mark.parametrize(
    ("name", "content", "line"),
    [
        ("data.csv", CSV + "(5 rows)\n", 7),
        ("data.csv", CSV[: CSV.index(",25000")], 6),
        ("data.jsonl", JSONL[:-20], 5),
        ("data.jsonl", "// exported today\n" + JSONL, 1),
        ("data.jsonl", JSONL.replace("null", "None"), 4),
    ],
    ids=["a footer", "CSV cut short", "JSON cut short", "a comment", "Python's None"],
)
def test_a_line_that_is_no_row_fails_well_formed(ws, name, content, line):
    run = ws.check(ws.write(name, content), {"table": ["size"]})
    form = run.results[-1]
    assert (run.code, form["rule"], form["failing_rows"]) == (5, "well_formed", 1)
    assert f"line {line}" in form["message"]


def test_a_row_of_totals_is_noted(ws):
    run = ws.check(ws.write("data.csv", CSV + f"Total,,{sum(KNOWN)},,\n"), {"table": ["size"]})
    assert run.values == [len(ROWS) + 1]
    assert any("total" in note.lower() and "line 7" in note for note in run.report["notes"])


YAML = """\
table:
  - size
  - satisfies: paid
    mostly: 0.5
columns:
  id: [sum]
  city:
    - in:
        - Oslo
        - Köln
        - Paris, TX; US
        - São "Sampa" Paulo
        - O'Fallon
  amount: [sum, completeness]
  day:
    - in: [2024-01-31, 2024-02-01, 2024-03-15, 2024-12-25, 2024-07-04]
"""
JSON = json.dumps(SUITE, indent=2, ensure_ascii=False) + "\n"
SUITES = {"suite.yaml": YAML, "suite.json": JSON}


def check_with(ws, name, suite):
    source = ws.write("data.csv", CSV)
    return ws.run("check", source, "--suite", ws.write(name, suite), "--format", "json")


@each(EDITORS)
@pytest.mark.parametrize("name", SUITES)
def test_a_suite_as_editors_save_it(ws, name, form):
    assert_clean(check_with(ws, name, form(SUITES[name])))


@each(
    {
        "wide indents": YAML.replace("  ", "    ").replace("- ", "-   "),
        "all indented": "".join(f"  {line}\n" for line in YAML.splitlines()),
        "comments": YAML.replace("\n", "  # why\n"),
        "a directive": "%YAML 1.2\n---\n" + YAML,
        "a tab after a colon": YAML.replace(": ", ":\t"),
        "a folded expression": YAML.replace("satisfies: paid", "satisfies: >\n      paid"),
        "a line of a tab": YAML.replace("columns:", "\t\ncolumns:"),
        "JSON with an escaped emoji": json.dumps(SUITE | {"name": "😀 \\ud83d\\ude00"}),
        "JSON with no spaces": json.dumps(SUITE, separators=(",", ":")),
        "JSON with tabs": json.dumps(SUITE, indent="\t"),
        "JSON from PowerShell": json.dumps(SUITE, indent=4, separators=(",", ":  ")).replace(
            "'", "\\u0027"
        ),
        "JSON with a last comma": JSON.replace('"completeness"', '"completeness",'),
    }
)
def test_a_suite_as_people_and_programs_write_it(ws, form):
    assert_clean(check_with(ws, "suite.yaml", form))


@pytest.mark.parametrize("encoding", ["windows-1252", "UTF-16", "UTF-16LE"])
@pytest.mark.parametrize("name", SUITES)
def test_a_suite_in_another_encoding_is_refused(ws, name, encoding):
    run = check_with(ws, name, SUITES[name].encode(encoding))
    assert run.code == 2
    assert "save the suite as UTF-8" in run.error


@pytest.mark.parametrize("title", ["A title,,\n", "A title\n", "# c\n"])
def test_forty_title_rows(ws, title):
    source = ws.write("data.csv", title * 40 + "n,s,t\n" + "1,a,b\n" * 100)
    assert ws.check(source, "columns: {n: sum}").values == [100]


@pytest.mark.parametrize(
    ("name", "text", "rows", "note"),
    [
        ("a.csv", "a,b\nx,y\n\ufeffa,b\nz,w\n", 3, "repeats the header but was read as data"),
        ("a.json", '{"data": [{"a": 1}, {"a": 2}]}', 1, "was read as one row"),
        ("a.json", '{\n "a": {"0": 1, "1": 2}\n}\n', 1, "was read as one row"),
        ("a.csv", "a,b\n1,2\n\x1a", 1, ""),
    ],
)
def test_what_may_not_be_meant_is_noted(ws, name, text, rows, note):
    run = ws.check(ws.write(name, text), "table: [size]")
    assert run.values == [rows]
    assert [note in each for each in run.report["notes"]] == [True] * bool(note)


def test_a_no_break_space_after_a_colon_is_named(ws):
    run = check_with(ws, "suite.yaml", "table:\n  - size:\u00a01\n    name: x\n")
    assert "line 2: spaced or indented with a tab or a no-break space" in run.error
