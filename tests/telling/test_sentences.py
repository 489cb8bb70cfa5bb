"""What a dealer reads of a change, in the bundled games and in games with no phrases."""

import random
import re
import textwrap

import pytest
from attrs import evolve

from rulec import ir
from rulec.diagnostics import Source
from rulec.telling import rules
from rulec.telling.changes import ChangeTeller, summary
from rulec.telling.edits import steps_of
from rulec.telling.expressions import Teller
from rulec.telling.phrasebook import Phrasebook
from tests.reference.generating import Writer, made_up

RULE_TEXT = re.compile(r"[\[\]{}→`]|\bNone\b|the item\b")


def drafted(base, changes):
    body = textwrap.indent(textwrap.dedent(changes).strip("\n"), "    ")
    return base.plus(Source("draft.rules", f'language 3\ndraft amendment "A change"\n{body}\n'))


def told(base, changes):
    return summary(base.ruleset, drafted(base, changes).ruleset)


ROOKIES = """
    amend clause I-J
        add: rookie: yes or no
    amend clause II-I
        rookie points is 2
        except that the value of a card is rookie points if the card is rookie
"""


@pytest.mark.parametrize(
    ("changes", "sentence"),
    [
        (
            "amend clause III-B\n    except that a team is not revivable if the round is wildcard",
            "No team can be revived in the Wildcard round.",
        ),
        (ROOKIES, "The dealer notes whether a card is a rookie card."),
        (ROOKIES, "A rookie card scores 2 points."),
        (
            ROOKIES.rstrip() + ", despite amendment 1.2",
            "A rookie card scores 2 points, even if it has three or more autographs.",
        ),
        (
            "amend clause II-I\n    replace: single points is 10",
            "A card with one autograph scores 10 points, not 7.",
        ),
        (
            "amend clause I-K\n    replace rows of former teams\n"
            "        | former team | successor |\n        | Dallas Texans | Cowboys |",
            "A Dallas Texans card goes to the Cowboys, not the Chiefs.",
        ),
        (
            "amend clause III-A\n    replace rows of round\n"
            "        | round | packs |\n        | divisional | 1 |",
            "The Divisional round has 1 pack, not 2.",
        ),
        (
            "amend clause III-A\n    except that the value of a card is 3\n"
            "        if the card's autographs is 0 and the round's packs is at most 2",
            "A card with no autographs scores 3 points"
            " in the Wildcard round or the Divisional round.",
        ),
        (
            "amend clause II-I\n    when a card is placed after stage twins\n"
            "        grant 0 minus 1 to the team if the card's listing is QB",
            "When a card is placed on the oval of a team, if the card shows a QB,"
            " then the team's score goes down by 1 point.",
        ),
        (
            "amend clause M-6\n    replace: the luck is a random number in 1 through 999",
            "No rule that players see changes: only the records, or the order of the rules.",
        ),
    ],
)
def test_a_change_to_the_league_is_told_in_its_english(league, changes, sentence):
    assert sentence in told(league, changes)


def test_a_rule_says_which_exception_outranks_it(league):
    base = drafted(league, ROOKIES)
    relics = """
        amend clause I-J
            add: relic: yes or no
        amend clause II-I
            except that the value of a card is 3 if the card is relic, despite "the card is rookie"
    """
    ruleset = drafted(base, relics).ruleset
    sentences = summary(league.ruleset, ruleset)
    assert "A rookie card scores 2 points, unless it is relic." in sentences
    assert "A relic card scores 3 points, even if it is rookie." in sentences


def test_words_for_the_book_keep_each_named_figure_as_a_hole(league):
    teller = ChangeTeller(league.ruleset, drafted(league, ROOKIES).ruleset, for_the_book=True)
    assert teller.changes()[-1].text == "A rookie card scores {rookie points} point(s)."


def test_a_game_with_no_phrases_gets_plain_defaults(example):
    changes = """
        add clause 90 "A bonus"
            > Ones count.
            state the tally of each player: number
            when the die is rolled after stage main
                add 2 to the tally of the roller if the pot is at least 10
    """
    pig = example("pig")
    (sentence,) = told(pig, changes)
    assert sentence == (
        "When the die is rolled, if the pot is 10 or more, then the roller's tally goes up by 2."
    )


def test_a_phrase_for_what_a_later_amendment_repeals_lapses(league):
    without = drafted(league, 'amend clause II-P\n    repeal "the all-kicker position"\n'
        "    replace in the common position of a list of teams called group,"
        ' at "the all-kicker": the position DEF if every team in the group is wild\n'
        '    replace text "A kicker or a punter"\n        > A kicker is wild.')  # fmt: skip
    names = [{each.name.id for each in x.ruleset.phrases} for x in (league, without)]
    assert names[0] - names[1] == {"all-kicker position"}


def test_a_question_is_told_for_no_one_game(league):
    definition = league.ruleset.definition["top qualifier of a division"]
    question = rules.question(Teller(Phrasebook(league.ruleset)), definition, definition.asks[0])
    assert question == "Two or more teams tie for the most points in a division. Who qualifies?"


def every_sentence(ruleset):
    teller = Teller(Phrasebook(ruleset))
    for definition in ruleset.definitions:
        if not ruleset.is_machinery(definition.origin):
            for case in (*definition.cases, *definition.modifiers):
                yield rules.case(teller, definition, case) + rules.precedence(
                    teller, definition, case
                )
            yield from (rules.adjustment(teller, definition, x) for x in definition.adjustments)
    for step in steps_of(ruleset, ir.Footprints(ruleset).of(ruleset.all_events).procedures):
        yield str(rules.step(teller, step))


@pytest.mark.parametrize("has_phrases", [True, False])
@pytest.mark.parametrize("name", ["league", "footee", "pig", "yahtzee", "go-fish", "connect-four"])
def test_every_rule_of_every_game_can_be_told_without_rule_text(
    name, has_phrases, request, example
):
    ruleset = (
        request.getfixturevalue(name) if name in ("league", "footee") else example(name)
    ).ruleset
    sentences = [*every_sentence(ruleset if has_phrases else evolve(ruleset, phrases=()))]
    assert len(sentences) > 8
    assert [each for each in sentences if RULE_TEXT.search(each)] == []


def test_every_form_of_the_language_can_be_told():
    for seed in range(8):
        ruleset = made_up(Writer(random.Random(seed)).texts()).ruleset
        assert all(each.strip() for each in every_sentence(ruleset))
