"""What makes a book one to learn from: the primer, pictured examples, cards and the index."""

import re
from pathlib import Path

import pytest

from rulec import compiler
from rulec.book import compose
from rulec.book.formats.pdf import as_pdf
from rulec.engine.descriptions import descriptions
from rulec.engine.examples.running import untrue_illustrations
from rulec.proof.definitions import open_gaps

PICTURED = """\
language 2
clause R-6 "A race"
    report course "The course"
        spot: the spot
        length: track length
    show course as track
        position: spot
        length: length
    example "A good start"
        then the flag drops
        feed [Lettuce]
        expect the spot is more than 0
        > One lettuce takes the snail to inch {the spot}.
        show a picture of course
"""


@pytest.fixture
def pictured(race):
    (race / "z.rules").write_text(PICTURED)
    return race


def test_an_illustration_is_words_in_text_and_a_figure_on_the_site(pictured, book):
    assert "One lettuce takes the snail to inch 5." in book("race")
    book("race", "--out", "site")
    figure = "<figure.*?<svg.*?<figcaption[^>]*>One lettuce takes the snail to inch 5."
    assert re.search(figure, Path("site/index.html").read_text("utf-8"), re.S)


def test_an_amendment_redraws_it(pictured, cli):
    def drawn(name):
        clause = next(x for x in compose.rulebook(compiler.load(name)).walk() if x.number == "R-6")
        return clause.blocks[-1].scenes[0]

    cli("amend", "race", "--set", "track length=40", "--because", "Too short.")
    assert drawn("race").text == drawn("race@draft").text
    assert drawn("race").pictures[0].svg != drawn("race@draft").pictures[0].svg


def test_one_that_an_amendment_makes_untrue_is_left_out_with_a_warning(pictured, draft, cli):
    stuck = "except that the crawl length of (a snack, a number called slope) is 0 if yes"
    draft(f"    amend clause R-2\n        {stuck}")
    result = cli("book", "race@draft")
    assert result.exit_code == 0
    assert "One lettuce" not in result.stdout and "A good start" in result.stderr


def test_one_that_was_never_true_fails_the_tests(pictured, cli):
    (pictured / "z.rules").write_text(PICTURED.replace("more than 0", "more than 9"))
    result = cli("test", "race@1.0", "--games", 1)
    assert result.exit_code != 0 and "A good start" in result.output


def test_rules_with_a_board_and_no_illustration_get_a_sampled_one(pictured, book):
    assert "A moment of a made-up game" not in book("race")
    assert "A moment of a made-up game" in book(
        Path(__file__).parents[1] / "released/fixtures/rulesets/pig"
    )


@pytest.mark.parametrize("name", ["league", "footee"])
def test_a_bundled_book_opens_with_two_pages_of_how_to_play(name, request, read_pdf):
    rules = request.getfixturevalue(name)
    assert untrue_illustrations(rules) == {}
    pages = read_pdf(as_pdf(compose.rulebook(rules)).contents)
    first, last = (max(n for n, x in enumerate(pages[:6]) if y in x) for y in ("HOW-1 ", "HOW-4 "))
    assert last - first <= 1
    text = " ".join(pages[last:])
    assert re.search("Glossary.*Index.*Record of rulings", text)
    assert "spun slot" not in text and "The appeal of" not in text


def test_a_card_says_what_it_does_and_names_every_clause_that_touches_it(footee):
    card = descriptions(footee, "play card")["Draw Play"]
    assert "the play gains 2 more yards" in card.text and "House rule: " in card.text
    assert card.clauses[:2] == ("P-6", "P-1")
    assert "P-6" in descriptions(footee, "cover card")["Fire Zone"].clauses
    for kind in ("play card", "cover card", "event card", "trait", "franchise"):
        assert all(each.text for each in descriptions(footee, kind).values()), kind


def test_a_description_that_reads_the_game_is_not_used(race, draft):
    draft('    amend clause R-2\n        the description of a snack is "At {the spot}."')
    assert descriptions(compiler.load("race@draft"), "snack")["Lettuce"].text == "Crisp and cold."


@pytest.mark.parametrize(("version", "is_open"), [("1.1", True), ("1.2", False)])
def test_a_gap_that_an_amendment_closed_is_not_listed(version, is_open):
    gaps = open_gaps(compiler.load(f"league@{version}"))
    assert any(case.origin.clause == "II-I" for _, case, _ in gaps) == is_open
