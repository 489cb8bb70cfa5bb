"""A draft's words are held against its logic, and only what is tied to a change is put right."""

import pytest

from rulec.compiler import CompiledRules
from rulec.diagnostics import Source
from rulec.versions import Texts
from rulec.workflow.passages.drafted_book import DraftedBook
from rulec.workflow.passages.retyping import retyped
from rulec.workflow.review.words import findings_on_figures, findings_on_words
from tests.reference.writing import SMALL_GAME, clause, compiled
from tests.telling.test_sentences import ROOKIES, drafted


def findings(base, changes):
    book = DraftedBook(base, drafted(base, changes))
    return [each for each in (*findings_on_words(book), *findings_on_figures(book)) if each.stops]


def kinds(base, changes):
    return [(each.kind, each.clause) for each in findings(base, changes)]


def test_only_the_passages_that_describe_the_rule_where_it_changes_are_outdated(league):
    def proposals(round):
        rule = f"> No revival.\n    except that a team is not revivable if the round is {round}"
        return [(x.clause, x.proposal) for x in findings(league, f"amend clause III-B\n    {rule}")]

    bracket, revival, reading = proposals("wildcard")
    assert bracket[0] == "III-A" and bracket[1].endswith("has the points of its one card.")
    assert "missed the playoffs, except in the Wildcard round. The team joins" in revival[1]
    assert reading == ("III-B", "")
    assert [clause for clause, _ in proposals("conference")] == ["III-B"]


def test_a_new_rule_replaces_the_sentence_that_it_overrides(league):
    (found,) = findings(league, """
        amend clause II-I
            > A card with three or more autographs scores {big points}.
            big points is 25
            except that the value of a card is big points if the card's autographs is more than 2,
                despite amendment 1.2
    """)  # fmt: skip
    assert found.kind == "stale passage" and "7 for each" in found.text and found.proposal == ""


def test_a_passage_about_an_exception_outlasts_a_change_to_the_rule_under_it(footee):
    found = findings(
        footee, "amend clause G-7\n    > Any down.\n    replace: the punt is allowed if yes"
    )
    assert [each.clause for each in found] == ["G-7"]


def test_a_tie_break_outdates_nothing_that_it_builds_on(league):
    assert not kinds(league, """
        amend clause II-H
            > A tie goes to the team with the most cards.
            except that the leaders of a division are the leaders of the division
                with the most card count
                if the number of the leaders of the division is more than 1
    """)  # fmt: skip


@pytest.mark.parametrize(
    ("words", "why"),
    [
        ("A rookie card scores 3.", "The words say 3, but the logic has 2."),
        ("A rookie card scores five points.", "The words say 5"),
        ("A rookie card scores 2.", None),
        ("A rookie card scores {rookie points}, not the 7 of an autograph.", None),
        (
            "From 2027, a rookie card pulled from Spin 3 scores two points. Ask within 48 hours.",
            None,
        ),
    ],
)
def test_a_number_in_new_words_must_be_the_logics(league, words, why):
    logic = ROOKIES.replace(
        "if the card is rookie", "if the card is rookie and the card is not signed"
    )
    found = findings(
        league, logic.replace("rookie points is 2", f"> {words}\n        rookie points is 2")
    )
    assert [(x.kind, why in x.text) for x in found if why] == [("words differ", True)] * bool(why)
    assert why or not found


@pytest.mark.parametrize(
    ("words", "test", "is_stopped"),
    [
        ("{cap} cards or more", "more than", True),
        ("{cap} cards or more", "at least", False),
        ("more than {cap} cards", "at least", True),
        ("fewer than {cap} cards", "at least", False),
        ("9 or fewer cards", "less than", True),
    ],
)
def test_a_bound_in_words_must_fall_where_the_logics_does(league, words, test, is_stopped):
    found = kinds(league, f"""
        amend clause III-B
            > A team with {words} is treated apart.
            cap is 9
            when a card is placed after stage twins
                grant 1 to the team if the team's card count is {test} cap
    """)  # fmt: skip
    assert found == [("words differ", "III-B")] * is_stopped


def test_a_figure_that_the_words_show_must_be_used(league):
    logic = ROOKIES.replace("is rookie points if", "is 3 if").replace(
        "rookie points is 2", "> Rookies score {rookie points}.\n        rookie points is 5"
    )
    (found,) = findings(league, logic)
    assert "no rule uses that figure" in found.text and found.proposal == "Rookies score 3."


def test_words_that_name_one_round_may_not_stand_for_three(league):
    def rule(test):
        return f"""
            amend clause III-A
                > In the Divisional round a plain card scores 4.
                except that the value of a card is 4 if the card is not signed and {test}
        """

    assert kinds(
        league, rule("the round's packs is at least 2 and the round is in [divisional, conference]")
    )
    assert not kinds(league, rule("the round's packs is 2"))


def test_new_logic_with_no_words_is_given_some(league):
    (found,) = findings(league, ROOKIES)
    assert (found.kind, found.proposal) == ("no words", "A rookie card scores 2 points.")
    assert found.passage.proposed == "A rookie card scores {rookie points} point(s)."


@pytest.mark.parametrize(
    "changes",
    [
        "amend clause III-C\n    replace: revival points is -1",
        "amend clause III-A\n    replace rows of round\n"
        "        | round | packs |\n        | throne | |",
    ],
)
def test_a_figure_out_of_its_range_stops_the_draft(league, changes):
    assert [kind for kind, _ in kinds(league, changes)] == ["range"]


def test_an_old_figure_that_is_spelt_out_becomes_a_hole():
    rules = compiled(SMALL_GAME, clause("""
        > A chip costs 3 coins. There are 3 suits in some packs.
        entry coins is 3
        when a chip is drawn
            add entry coins to the pot
    """), clause("> The table seats 3.", "3"))  # fmt: skip
    (found,) = findings(rules, "amend clause 2\n    replace: entry coins is 4")
    assert (found.kind, found.clause) == ("stale passage", "2")
    assert found.passage.proposed.startswith("A chip costs {entry coins} coins.")


def test_an_unmarked_clause_is_tied_to_its_own_logic():
    rules = compiled(SMALL_GAME, clause("""
        > Each chip adds its pips to the pot.
        when a chip is drawn
            add the chip's pips to the pot
    """), clause("> The pot is paid out.", "3"))  # fmt: skip
    changes = """
        amend clause 3
            > It is counted first.
        replace in "when a chip is drawn", at "add": subtract the chip's pips from the pot
    """
    assert kinds(rules, changes) == [("stale passage", "2")]


@pytest.mark.parametrize("name", ["league", "footee"])
def test_no_bundled_amendment_is_stopped_by_its_words(name, request):
    texts = request.getfixturevalue(name).texts
    assert len(texts.amendments) > 1
    for place, source in enumerate(texts.amendments):
        before = CompiledRules(Texts(texts.base, texts.amendments[:place], common=texts.common))
        heading = source.text.index("amendment ")
        rest = source.text[source.text.index('"', heading) :]
        book = DraftedBook(
            before, before.plus(Source("d", f"{source.text[:heading]}draft amendment {rest}"))
        )
        assert [
            x.text for x in (*findings_on_words(book), *findings_on_figures(book)) if x.stops
        ] == []


FIGURES = {"{low}": "7", "{high}": "14", "{the sides}": "home and away"}
WRITTEN = "One scores {low} point(s), and two {high}, for {the sides}."


@pytest.mark.parametrize(
    ("typed", "written", "numbers"),
    [
        ("One scores 7 points, and two 14, for home and away.", WRITTEN, {}),
        ("One scores 10 points, and two 14, for home and away.", WRITTEN, {"{low}": 10}),
        (
            "One gets 1,000 points, and two 14, for home and away.",
            WRITTEN.replace("scores", "gets"),
            {"{low}": 1000},
        ),
        ("Two score 14, for home.", "Two score {high}, for home.", {}),
        ("Nothing scores.", "Nothing scores.", {}),
    ],
)
def test_words_typed_over_a_paragraph_keep_its_holes(typed, written, numbers):
    assert retyped(WRITTEN, FIGURES, typed) == (written, numbers)
