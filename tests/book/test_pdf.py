import io
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from pypdf import PdfReader

from rulec import compiler
from rulec.book import compose
from rulec.book.formats.pdf import as_pdf
from tests.conftest import ROOT


@pytest.fixture(scope="module")
def league_pdf(league):
    return as_pdf(compose.rulebook(league))


def test_the_contents_give_each_clause_its_page(league, league_pdf, read_pdf):
    pages = read_pdf(league_pdf.contents)
    assert len(pages) == league_pdf.pages
    for clause in league.ruleset.clauses:
        if clause.standing != "machinery":
            heading = rf"(?<![\w-]){clause.id} ?{re.escape(clause.title)}"
            number = int(re.search(rf"{heading}[ .]*(\d+)", pages[1])[1])
            assert number > 2 and re.search(heading, pages[number - 1]), clause.id


def test_pages_have_running_heads_and_numbers(league_pdf, read_pdf):
    pages = read_pdf(league_pdf.contents)
    for number, page in enumerate(pages[1:], 2):
        assert page.startswith("The Break League")
        assert re.search(rf"Version 1\.\d+ · .* ?{number}$", page)
    assert any("Part II · The regular season" in page for page in pages)


def test_cross_references_are_links(league_pdf):
    reader = PdfReader(io.BytesIO(league_pdf.contents))
    links = [each.get_object() for page in reader.pages[2:] for each in page.get("/Annots", ())]
    assert "clause-IV-F" in {link["/Dest"] for link in links}


@pytest.mark.parametrize(("paper", "size"), [("letter", [612, 792]), ("a4", [595, 842])])
def test_paper(paper, size, race):
    pdf = as_pdf(compose.rulebook(compiler.load("race")), paper)
    for page in PdfReader(io.BytesIO(pdf.contents)).pages:
        assert [round(page.mediabox.width), round(page.mediabox.height)] == size


def test_the_same_rules_give_the_same_file(race):
    first, second = (as_pdf(compose.rulebook(compiler.load("race"))) for _ in range(2))
    assert first == second


def test_the_book_has_the_diagram_and_ends_with_its_cards(race, read_pdf):
    pages = read_pdf(as_pdf(compose.rulebook(compiler.load("race"))).contents)
    assert re.search("The start.*the flag drops.*The crawl", pages[1])
    assert re.search("Lettuce.*Crisp and cold.*Salt.*Slime ?3", pages[-1])
    assert "Appendix C" in pages[-2]


@pytest.mark.parametrize("paper", ["letter", "a4"])
@pytest.mark.parametrize("name", ["league", "footee"])
def test_a_table_card_fits_on_one_sheet(name, paper, request):
    assert as_pdf(compose.table_card(request.getfixturevalue(name)), paper).pages <= 2


BROKEN_TYPST = """
from starlette.testclient import TestClient
from rulec.table.app import make_app
from rulec.table.venue import Venue
client = TestClient(make_app(Venue(None)), base_url="http://127.0.0.1:8642")
assert client.get("/rules?ruleset=race").status_code == 200
refusal = client.get("/rules/book.pdf?ruleset=race")
print(refusal.status_code, refusal.headers["content-type"], refusal.text)
"""


def test_only_a_pdf_needs_typst(race):
    Path("typst.py").write_text('raise ImportError("DLL load failed")')

    def python(*arguments):
        home = {"PYTHONPATH": os.pathsep.join([".", str(ROOT)])}
        command = [sys.executable, *arguments]
        return subprocess.run(command, env=os.environ | home, capture_output=True, text=True)

    desk = python("-c", BROKEN_TYPST).stdout
    assert desk.startswith("422 text/html") and "does not load (DLL load failed)" in desk
    refused = python("-m", "rulec", "book", "race", "--out", "race.pdf")
    assert refused.returncode == 2 and "does not load (DLL load failed)" in refused.stderr
    assert python("-m", "rulec", "book", "race", "--out", "race.md").returncode == 0
