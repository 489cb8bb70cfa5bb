import re
from collections import Counter
from pathlib import Path
from urllib.parse import urldefrag

import pytest

from rulec import compiler
from rulec.book import compose
from rulec.book.formats import site
from rulec.parallel import pool
from tests.table.dealing import chromium


@pytest.fixture
def pages(race, book):
    book("race", "--out", "site")
    return {path.name: path.read_text("utf-8") for path in Path("site").glob("*.html")}


def test_a_reader_can_switch_versions_and_unfold_the_logic(pages):
    assert "The track is 10 inches" in pages["index.html"]
    assert "The track is 20 inches" in pages["1.0.html"]
    assert '<a href="1.0.html">1.0</a>' in pages["index.html"]
    assert '<a href="index.html">1.2</a>' in pages["1.0.html"]
    assert "<del>20</del> <ins>10</ins>" in pages["changes-1.1.html"]
    logic = re.search('<details class="logic">.*?</details>', pages["index.html"])[0]
    assert 'track length <span class="k">is</span> <span class="m">10</span>' in logic
    assert "Feeding is on the level" not in pages["index.html"]


def test_every_link_and_asset_is_in_the_folder(pages):
    del pages["404.html"]
    for name, page in pages.items():
        for address in re.findall(r'(?:href|src)="([^"]*)"', page):
            target, anchor = urldefrag(address)
            assert Path("site", target or name).is_file(), address
            assert not anchor or f'id="{anchor}"' in pages[target or name], address


def test_a_site_loads_nothing_from_the_network(pages):
    assert not any(re.search(r'<script>|src="(https?:)?//', page) for page in pages.values())
    assert not re.search(r"url\(|@import", Path("site/rulebook.css").read_text("utf-8"))


def test_tests_are_on_the_site_only_with_the_logic_option(book):
    for folder, options in {"plain": (), "full": ("--logic",)}.items():
        book("league@1.0", "--out", folder, *options)
    plain, full = (Path(each, "index.html").read_text("utf-8") for each in ("plain", "full"))
    assert "The product of the spun slot of 1" in full
    assert "The product of the spun slot of 1" not in plain
    assert plain.count("<figure") == plain.count("<figcaption") > 10


def test_a_page_has_the_menu_and_its_own_contents(pages):
    menu, contents = re.findall("<nav.*?</nav>", pages["changes-1.1.html"], re.S)
    assert '<a href="changes-1.1.html" aria-current="page">' in menu
    assert '<a href="index.html">Rulebook</a>' in menu
    assert "What has changed since 1.0" in contents


@pytest.mark.long
def test_a_phone_reaches_the_contents_without_losing_its_place(book):
    book("footee", "--out", "site")
    with chromium() as browser:
        page = browser.new_page(viewport={"width": 360, "height": 700})
        page.goto(Path("site/index.html").resolve().as_uri())
        page.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")
        assert page.evaluate("document.documentElement.scrollWidth") == 360

        contents = page.locator("nav.contents")
        page.evaluate("scrollTo(0, 3000)")
        page.click("header .contents")
        assert contents.is_visible()
        contents.get_by_text("Close").click()
        assert not contents.is_visible() and page.evaluate("scrollY") == 3000

        page.click("header .contents")
        contents.get_by_text("Punt").first.click()
        assert not contents.is_visible()
        assert 48 <= page.locator("h3:target").bounding_box()["y"] < 100

        page.set_viewport_size({"width": 1280, "height": 800})
        assert contents.is_visible() and page.locator("nav.menu").is_visible()


@pytest.mark.long
def test_search_works_from_a_folder_and_every_page_fits_a_phone(book):
    book("footee@2.2", "--out", "site")
    with chromium() as browser:
        page = browser.new_page(viewport={"width": 360, "height": 700})
        for path in Path("site").glob("[!4]*.html"):
            page.goto(path.resolve().as_uri())
            widths = "[document.documentElement, ...document.querySelectorAll('.grid')]"
            assert page.evaluate(f"{widths}.every(x => x.scrollWidth <= x.clientWidth + 1)"), path

        page.goto(Path("site/changes-2.2.html").resolve().as_uri())
        search, results = page.get_by_role("searchbox"), page.locator("[id='site.results']")
        search.fill("<b>zebra")
        assert results.inner_text() == "No clause has all of those words."
        search.fill("Draw Play blitz")
        results.get_by_text("P-6 Beating the blitz").click()
        page.wait_for_url("**/index.html#clause-P-6")

        search.fill("Nickel Blitz")
        search.press("Enter")
        row = page.locator("tr.found")
        assert "Pressure from the slot" in row.inner_text()
        row.get_by_role("link", name="P-6").click()
        assert page.locator("h3:target").inner_text().startswith("P-6")


def test_search_takes_words_as_people_type_them(pages):
    firsts = {
        "finished?": "R-1 The track",
        '"bad mistake"': "R-2 Crawling",
        "“SAUCERS”": "Saucer in R-3 Salt",
        "tráck": "R-1 The track",
        "what happens with the slime": "R-2 Crawling",
        "trackside": "R-1 The track",
        "uphill zebra": "Appendix B: Left to the dealer",
        "r-2": "R-2 Crawling",
        "salt": "Salt in R-2 Crawling",
    }
    with chromium() as browser:
        page = browser.new_page()
        page.goto(Path("site/changes-1.2.html").resolve().as_uri())
        search, results = page.get_by_role("searchbox"), page.locator("[id='site.results']")
        for typed, first in firsts.items():
            search.fill(typed)
            assert results.get_by_role("link").first.inner_text().split("\n")[0] == first, typed
            assert ("nearest" in results.inner_text()) == (typed in ("trackside", "uphill zebra"))

        search.press("Enter")
        assert "A bad mistake" in page.locator("tr.found").inner_text()


def test_a_long_history_costs_each_version_once_and_lengthens_no_menu(race, cli, monkeypatch):
    for minor in range(3, 20):
        (race / f"amendments/1.{minor}.rules").write_text(
            f'amendment 1.{minor} "Track {minor}"\n'
            f"    amend clause R-1\n        replace: track length is {100 + minor}\n"
        )
    written, told, sections = Counter(), [], compose._Writer.sections

    def counted(writer, detail):
        written[writer._rules.version] += detail == "logic"
        return sections(writer, detail)

    monkeypatch.setattr(compose._Writer, "sections", counted)
    rules = compiler.load("race")
    made = site.pages_of(rules, progress=lambda *stage: told.append(stage))
    # The last version of a worker's share is also the one before the next share.
    assert len(written) == 20 and written.total() == 20 + 20 // site._RUN
    files = site.build(made, "Race", lambda *stage: told.append(stage))
    assert ("Versions", 20, 20) in told and told[-1] == ("Pages", 41, 41)

    page = files["1.9.html"].decode()
    assert "The track is 109 inches" in page
    assert len({*re.findall(r'href="(1\.\d+|changes-1\.\d+)\.html"', page)}) == 8 + 9 + 1
    listed = {*re.findall(r'href="([^"#]+\.html)"', files["versions.html"].decode())}
    assert listed == {name for name in files if name.endswith(".html")} - {"404.html"}
    with pool(2) as executor:
        assert site.pages_of(rules, executor=executor) == made
