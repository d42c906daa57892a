"""The HTML reports and the server's pages, in headless Chromium.

With FIRELINE_SCREENSHOTS set to a folder, each page is also pictured there.
"""

import os
import random
import shutil
from pathlib import Path

import pytest
from harness import ROOT
from playwright.sync_api import expect
from serving import COUNTING, TOKEN, Served, expectation, suite_of
from spools import spool, write

import fireline
from tools.servers.browser import start_chromium

pytestmark = pytest.mark.xdist_group("browser")

FLIGHTS = ROOT / "examples/flights.csv"
SCRIPT = "<script>document.title='ran'</script>\"'&<img src=x>"
STORE = ("--store", "served.db")
ORDERS = """
name: orders
table:
  - size: {anomaly: {online_normal: {lower_deviation_factor: 4, upper_deviation_factor: 4}}}
columns:
  id: [not_null, unique]
  country: [histogram, {in: [NO, SE, DK]}]
  total:
    - between: [0, 500]
    - mean: {anomaly: {batch_normal: {lower_deviation_factor: 5, upper_deviation_factor: 5}}}
      by: country
    - approx_quantiles: [0.5, 0.9]
    - histogram_binned
    - kll_sketch: {number_of_buckets: 30}
"""


@pytest.fixture(scope="module")
def browser():
    if not shutil.which("apt-get"):
        pytest.skip("the browser is Debian's, and there is no apt-get to fetch it")
    with start_chromium() as started:
        yield started


@pytest.fixture
def page(browser):
    """It fails a test for any message on the console, and any request but for a page."""
    context = browser.new_context(http_credentials={"username": "any", "password": TOKEN})
    page, faults = context.new_page(), []
    page.on("console", lambda message: faults.append(message.text))
    page.on("pageerror", lambda error: faults.append(error.message))
    page.on("request", lambda each: each.resource_type == "document" or faults.append(each.url))
    yield page
    context.close()
    assert faults == []


def look(page, name):
    """Nothing but a table or the graph may be wider than a phone."""
    for scheme, width in [("dark", 1100), ("light", 375), ("light", 1100)]:
        page.emulate_media(color_scheme=scheme)
        page.set_viewport_size({"width": width, "height": 800})
        assert page.evaluate("document.documentElement.scrollWidth") <= width
        if folder := os.environ.get("FIRELINE_SCREENSHOTS"):
            page.set_viewport_size({"width": width, "height": 2000})
            page.screenshot(path=Path(folder, f"{name}-{scheme}-{width}.png"))


def show(page, ws, run):
    assert run.out.startswith("<!doctype html>"), run.err
    page.goto(ws.write("report.html", run.out).as_uri())


def check_days(ws, *last_flags):
    """Twenty ordinary days, and one on which most rows are missing and Denmark's are wrong."""
    draw = random.Random(1)
    for day in range(1, 22):
        rows = 300 if day == 21 else draw.randrange(950, 1050)
        countries = draw.choices(["NO", "SE", "DK"], [5, 3, 2], k=rows)
        totals = [
            round(draw.triangular(0, 400, 60) * (7 if (day, each) == (21, "DK") else 1), 2)
            for each in countries
        ]
        ws.parquet({"id": range(rows), "country": countries, "total": totals}, "orders/a.parquet")
        flags = ["--at", f"2031-06-{day}", *STORE, *(last_flags if day == 21 else [])]
        run = ws.check("orders", ORDERS, *flags, format="html")
    return run


def test_the_verdict_comes_first_and_failures_show_their_rows(page, ws):
    suite = ROOT / "examples/flights.yaml"
    show(page, ws, ws.run("check", FLIGHTS, "--suite", suite, "--explain", "--format", "html"))
    assert page.inner_text("body").startswith("WARN\nflights")
    midnight = page.locator("details", has_text="dep_time is between 1 and")
    expect(midnight.locator("td.tested")).to_have_text(["2400", "2400"])
    expect(midnight).to_contain_text("midnight is written as 2400")
    look(page, "flights")
    page.get_by_role("button", name="pass 11").click()
    expect(midnight).to_be_hidden()
    page.get_by_role("searchbox").fill("MEAN delay")
    page.locator("summary:visible").click()
    expect(page.locator("tbody tr:visible")).to_contain_text(["'EWR'", "'JFK'", "'LGA'"])


def test_history_bands_slices_and_histograms(page, ws):
    run = check_days(ws, "--explain")
    show(page, ws, run)
    size = page.locator("details", has_text="row count")
    expect(size.locator("circle")).to_have_count(21)
    expect(size.locator("circle.fail title")).to_contain_text(["2031-06-21: 300, expected"])
    assert size.locator(".trend .band").get_attribute("d").count("M") == 21 - 5
    expect(page.locator(".slice").first).to_contain_text("country = 'DK'")
    expect(page.locator("article", has_text="Histogram of country")).to_contain_text("NO")
    expect(page.locator("article", has_text="KLL of total").locator("i")).to_have_count(30)
    expect(page.locator("article", has_text="ApproxQuantiles-0.9")).to_be_visible()
    look(page, "history")


def test_a_profile(page, ws):
    show(page, ws, ws.run("profile", FLIGHTS, "--format", "html"))
    expect(page.locator("article")).to_have_count(19)
    look(page, "profile")
    page.get_by_role("searchbox").fill("origin")
    expect(page.locator("article:visible")).to_contain_text(["JFK"])


def test_markup_in_names_and_cells_is_text(page, ws):
    source = ws.parquet({SCRIPT: [SCRIPT, "x"], "n": [1, 2]}, "<b>.parquet")
    rules = [{"in": ["x"], "hint": SCRIPT}, "histogram", {"not_null": True, "by": SCRIPT}]
    suite = {"name": SCRIPT, "columns": {SCRIPT: rules}}

    def assert_is_text():
        assert SCRIPT in page.text_content("main")
        assert (page.locator("script").count(), page.locator("img, main b").count()) == (1, 0)

    show(page, ws, ws.check(source, suite, *STORE, "--dataset", SCRIPT, format="html"))
    assert_is_text()
    expect(page.locator("td.tested")).to_have_text(SCRIPT)
    show(page, ws, ws.run("profile", source, "--format", "html"))
    assert_is_text()
    with Served(ws.folder) as served:
        page.goto(served.url)
        for link in ["a.name", "td a", "nav a:text('Suites')"]:
            assert_is_text()
            page.click(link)
        assert_is_text()


def test_no_cell_is_shown_without_examples(ws):
    source = ws.parquet({"name": ["private"], "n": [-1]})
    suite = {"columns": {"n": [{"between": [0, 9]}], "name": ["histogram"]}}
    assert "private" in ws.check(source, suite, format="html").out
    assert "private" not in ws.check(source, suite, "--examples", 0, format="html").out


def test_two_thousand_rules_stay_usable(page, ws):
    source = ws.parquet({f"c{n}": [n % 7, 0] for n in range(1000)})
    suite = {"each": {"rules": ["not_null", {"between": [0, 5]}]}}
    for day in (1, 2, 3):
        run = ws.check(source, suite, *STORE, "--at", f"2031-06-0{day}", format="html")
    assert len(run.out) < 2_000_000
    show(page, ws, run)
    expect(page.locator("details")).to_have_count(2000)
    expect(page.locator("details[open]")).to_have_count(10)
    page.get_by_role("searchbox").fill("c993 between")
    expect(page.locator("output")).to_have_text("1 of 2000")
    page.locator("summary:visible").click()
    expect(page.locator("details:visible .values")).to_have_text("6")


def test_a_notebook_shows_the_report_in_a_frame(page):
    page.set_content(fireline.check(FLIGHTS, ROOT / "examples/flights.yaml")._repr_html_())
    expect(page.frame_locator("iframe").get_by_role("searchbox")).to_be_visible()


def test_clicking_through_the_server(page, ws):
    check_days(ws)
    ws.parquet({"id": [1, None]}, "customers/a.parquet")
    ws.check("customers", "columns: {id: {not_null: true, severity: warning}}", *STORE)
    ws.parquet({"id": [1]}, "revenue/a.parquet")
    ws.check("revenue", "columns: {id: unique}", *STORE)
    orders, customers, revenue = (
        f"file:{ws.folder}/{n}" for n in ("orders", "customers", "revenue")
    )
    links = [
        ("s3a://in/feed", orders),
        (orders, revenue),
        (customers, revenue),
        (revenue, "bi.chart"),
    ]
    jobs = [spool(write(*link, n="n"), name=f"job {i}") for i, link in enumerate(links)]
    ws.run("lineage", "emit", ws.write("spool", "".join(jobs)), *STORE)

    with Served(ws.folder, token=TOKEN) as served:
        assert served.send("GET", "/", headers={"Authorization": None}).status == 401
        assert served.send("GET", "/run?id=99").status == 404
        served.register(suite_of(expectation("column_values_to_be_unique", column="id")))
        served.register(COUNTING, name="count")
        page.goto(served.url)
        names = ["orders", "customers", "revenue", "lake.sales.orders"]
        expect(page.locator(".table .name")).to_have_text(names)
        expect(page.locator(".table .badge")).to_have_text(["FAIL", "WARN", "PASS", "NO RUN"])
        look(page, "tables")

        page.get_by_role("link", name="orders").click()
        expect(page.locator("tbody tr")).to_have_count(21)
        expect(page.locator("article", has_text="Size").locator(".band")).to_be_visible()
        look(page, "table")
        page.locator("tbody a").first.click()
        expect(page.locator("details[open]").first).to_contain_text("lower than expected")
        look(page, "run")

        page.get_by_role("link", name="Suites").click()
        page.locator("summary", has_text="daily").click()
        expect(page.get_by_text("expect_column_values_to_be_unique")).to_be_visible()
        look(page, "suites")

        page.get_by_role("link", name="Lineage").click()
        tones = page.locator(".graph g").evaluate_all(
            "boxes => boxes.map(g => [g.firstChild.textContent.split('/').pop(), g.classList[0]])"
        )
        expected = {"orders": "fail", "customers": "warn", "revenue": "pass"}
        assert dict(tones) == expected | {"feed": "none", "bi.chart": "none"}
        look(page, "lineage")
        page.click(".graph .warn")
        expect(page.locator("h1")).to_have_text("customers")


def test_an_empty_server_and_a_cycle_of_lineage(page, ws):
    with Served(ws.folder) as served:
        for path, title in [("", "No tables yet"), ("suites", "No suites"), ("lineage", "No lin")]:
            page.goto(f"{served.url}/{path}")
            expect(page.locator("h1")).to_contain_text(title)
        ring = spool(write("a.x", "a.y", n="n"), write("a.y", "a.x", n="n"))
        ws.run("lineage", "emit", ws.write("spool", ring), *STORE)
        page.reload()
        expect(page.locator(".graph g")).to_have_count(2)
