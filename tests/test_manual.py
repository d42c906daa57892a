"""The README and the docs say what is so."""

import re

import pytest
from harness import ROOT
from manual import follow

PAGES = [ROOT / "README.md", *ROOT.glob("docs/*.md"), *ROOT.glob("examples/*.md")]


@pytest.mark.parametrize(("page", "commands"), [("README.md", 2), ("docs/tutorial.md", 9)])
def test_the_commands_and_code_run_as_shown(ws, page, commands):
    assert len(follow(ws, page)) == commands
    assert (ws.folder / "report.html").exists()


def anchors_of(page):
    titles = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}


def test_every_link_leads_somewhere_and_the_readme_has_every_page():
    broken = []
    for page in PAGES:
        for file, anchor in re.findall(r"\]\((?!https?:)([\w./-]*)#?([\w-]*)\)", page.read_text()):
            target = page.parent / file if file else page
            if not target.exists() or (anchor and anchor not in anchors_of(target)):
                broken.append((page.name, file, anchor))
    assert broken == []
    readme = PAGES[0].read_text()
    assert [page.name for page in ROOT.glob("docs/*.md") if f"docs/{page.name}" not in readme] == []
