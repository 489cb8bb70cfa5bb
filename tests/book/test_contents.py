"""What a book says, read from its plain text."""

import json

import pytest

from rulec import compiler
from rulec.book import compose
from rulec.book.formats.text import as_text
from rulec.engine.prose import prose_of
from tests import facades


@pytest.mark.parametrize("name", ["league", "footee"])
def test_every_clause_for_players_is_in_the_book_with_its_text(name, request):
    rules = request.getfixturevalue(name)
    text, prose = as_text(compose.rulebook(rules)), prose_of(rules)
    for clause in rules.ruleset.clauses:
        is_printed = f"\n{clause.id} {clause.title}" in text
        assert is_printed == (clause.standing != "machinery"), clause.id
        assert all((prose[each] in text) == is_printed for each in clause.paragraphs), clause.id


def test_every_footee_card_and_trait_is_in_the_book(footee):
    book = compose.rulebook(footee)
    text, tables = as_text(book), footee.ruleset.table
    cut_out = {card.title for deck in book.decks for card in deck.cards}
    for kind, count in (("play card", 20), ("cover card", 20), ("event card", 24)):
        assert len(tables[kind].rows) >= count
        for card in tables[kind].row_of:
            assert f"\n- {card} | " in text and card in cut_out
    assert len(tables["trait"].rows) == 16
    assert set(tables["trait"].row_of) <= {each.title[0].text for each in book.walk()}


def test_the_league_book_has_each_published_clause(league):
    parts = {"I": "ABCDEFGHIJKLM", "II": "ABCDEFGHIJKLMNOPQS", "III": "ABCDEFGH", "IV": "ABCDEF"}
    published = [f"{part}-{letter}" for part, letters in parts.items() for letter in letters]
    primer = [f"HOW-{number}" for number in (1, 2, 3, 4)]
    numbers = [section.number for section in compose.rulebook(league).walk()]
    assert [number for number in numbers if "-" in number] == [*primer, *published]


@pytest.mark.parametrize(("version", "length", "snacks"), [("1.0", 20, 4), ("1.1", 10, 2)])
def test_an_amended_number_changes_the_sentence_and_the_game_alike(
    version, length, snacks, race, book
):
    assert f"The track is {length} inches long." in book(f"race@{version}")
    game = facades.new_game(compiler.load(f"race@{version}"))
    game.enter("the flag drops")
    for _ in range(snacks):
        assert not game.finished
        game.enter("a snack is eaten", {"snack": "Lettuce", "slope": 0})
    assert game.finished


def test_check_warns_when_prose_spells_out_a_named_number(draft, cli):
    assert "warning" not in cli("check", "race").output
    draft("    amend clause R-1\n        add text > A snail is timed over 10 inches.")
    result = cli("check", "race@draft")
    assert result.exit_code == 0
    assert "spells out a number" in result.stderr and "{track length}" in result.stderr


@pytest.mark.parametrize(
    "line",
    [
        "Version 1.2 · May 3, 2026",
        "The track is 10 inches long. R-2 says how a snail moves.",
        "Reading: A snail on the line has finished.",
        "House rule: Salt is served in a dish.",
        "Dishes (House rule), by dish:",
        "- Saucer | Depth: 1",
        "- Bowl | Depth: 4 | Changed by: Amendment 1.1 (proposal)",
        "Amendment 1.2 (correction): A gentle slope counts as level.",
        "(Changed by amendment 1.1 (proposal).)",
        "(A value in this clause follows amendment 1.1 (proposal).)",
        "Races ran past bedtime.",
        "Dated May 3, 2026. It adds clause R-5. It changes clause R-2. It repeals clause R-4.",
        "- R-2 (Crawling): How far does a snack go uphill? By amendment 1.2 (correction),"
        " this is not asked if the slope is 2 or less.",
        "- The start. When the flag drops: The crawl.",
    ],
)
def test_the_book_says_whose_words_it_prints(line, race, book):
    assert line in book("race").splitlines()


def test_an_earlier_version_knows_nothing_of_later_ones(race, book):
    text = book("race@1.0")
    assert "Version 1.0 · March 1, 2026" in text and "Nobody may cheer." in text
    assert "Version 1.0 has no amendments." in text and "mendment 1." not in text


def test_a_draft_is_never_shown_as_adopted(draft, book):
    draft("    amend clause R-1\n        house rule: No shortcuts.")
    lines = book("race@draft").splitlines()
    assert "Draft, not yet adopted, amending version 1.2" in lines
    assert "House rule, by draft amendment: No shortcuts." in lines


def test_logic_and_machinery_are_printed_only_on_request(race, book):
    plain, full = book("race"), book("race", "--logic")
    for words in ("    track length is 10", "Part M", "Machinery: Feeding is on the level."):
        assert words in full and words not in plain


def test_the_table_card_has_only_the_marked_clauses(race, book):
    card = book("race", "--card")
    assert "R-1 The track" in card and "A gentle slope" in card
    assert not any(words in card for words in ("R-3", "Example", "Crisp and cold", "Appendix"))


@pytest.mark.parametrize(
    ("clause", "prose", "links"),
    [
        ("R-9", "R-1, R-10, R-4, XR-2 and (R-9).", ["R-1", "R-9"]),
        ("7", "Score 7, as clause 7 says.", ["7"]),
    ],
)
def test_only_the_ids_of_printed_clauses_are_links(clause, prose, links, draft, book):
    draft(f'    add clause {clause} "Links", after R-3\n        > {prose}')
    part = json.loads(book("race@draft", "--json"))["sections"][1]
    spans = next(s for s in part["sections"] if s["number"] == clause)["blocks"][0]["text"]
    assert "".join(span["text"] for span in spans) == prose
    assert [span["text"] for span in spans if span["link"]] == links


def test_a_question_names_the_amendment_that_narrowed_it(league):
    narrowed = "Who qualifies? Amendment 1.1 (proposal) changed when this is asked"
    assert narrowed in as_text(compose.rulebook(league))
    assert "changed when" not in as_text(compose.rulebook(compose.earlier(league, "1.0")))
