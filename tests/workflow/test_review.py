"""The review examines a draft's new rules in made-up games, and says what stops it."""

import json
import re
import shutil
import textwrap
from pathlib import Path

import pytest

from rulec import compiler
from rulec.book import compose
from rulec.book.formats.text import as_text
from rulec.engine.examples.running import untrue_illustrations
from rulec.workflow.review.effects import Effort
from rulec.workflow.review.verdict import reviewing
from tests.conftest import ROOT
from tests.workflow.test_cookbook import RECIPES, drafted

RULE_TEXT = re.compile(r"[\[\]{}→`]")


@pytest.fixture(autouse=True)
def _few_games_of_properties(monkeypatch):
    """These tests are of the examination, which keeps its whole budget."""
    monkeypatch.setattr("rulec.checking.suite._USUAL_GAMES", 2)


def write(ruleset, changes):
    if not (folder := Path("rulesets", ruleset)).exists():
        shutil.copytree(
            ROOT / "rulesets" / ruleset, folder, ignore=shutil.ignore_patterns("draft-*")
        )
    body = textwrap.indent(textwrap.dedent(changes).strip("\n"), "    ")
    (folder / "amendments").mkdir(exist_ok=True)
    (folder / "amendments/draft-a.rules").write_text(f'language 3\ndraft amendment "A"\n{body}\n')


def review_of(ruleset, changes=None, games=40):
    if changes:
        write(ruleset, changes)
    *_, review = reviewing(ruleset, None, Effort(test_games=games, measures=False))
    return review


def stops(review):
    return [each.kind for each in review.obstacles]


def bonus(test, amount="2", words="Some fish earn more."):
    return f"""
        amend clause 2
            > {words}
            when a fish is landed after stage main
                add {amount} to the score of the fish's angler if {test}
    """


def test_a_sound_rule_is_told_with_a_case_and_its_range(derby):
    review = review_of("derby", bonus("the fish's angler is Cy", "50"))
    assert review.may_be_adopted
    assert review.reading.summary[0].endswith("then the score of the fish's angler goes up by 50.")
    assert re.search(r"Then the score of Cy is (\d+), not (?!\1)", review.cases[0].text)
    assert any(
        x.kind == "range" and "score of an angler ran from" in x.text for x in review.remarks
    )


@pytest.mark.parametrize(
    ("test", "why"),
    [
        ("the winner exists", "it was never so at that point that there is a winner"),
        ("the fish is legal and the fish's pounds is 0", "It cannot be that the fish is legal and"),
    ],
)
def test_a_rule_that_never_applies_is_stopped_with_what_stands_in_its_way(derby, test, why):
    (finding,) = review_of("derby", bonus(test)).obstacles
    assert finding.kind == "never applies" and why in finding.text


@pytest.mark.parametrize(
    "test",
    [
        "the sponsor of the fish's angler exists",
        "the fish is tagged",
        "the fish's species is \"Perch\" and the fish's angler is Cy",
        "the fish's pounds is 41",
    ],
)
def test_made_up_games_hold_set_ups_new_facts_and_named_values(derby, test):
    review = review_of("derby", bonus(test) + "    add to record fish: tagged: yes or no")
    assert stops(review) == [] and review.cases


def test_a_rule_for_a_card_that_is_never_dealt_is_shown_and_not_stopped(cli):
    review = review_of("league", """
        amend clause II-I
            > A plain card of several teams scores 3.
            except that the value of a card is 3
                if the number of the card's teams is more than 1 and the card is not signed
    """, games=4)  # fmt: skip
    assert review.cases and not {"never applies", "no effect"} & {*stops(review)}


def test_each_side_of_a_threshold_has_a_case(derby):
    texts = [x.text for x in review_of("derby", bonus("the fish's pounds is more than 12")).cases]
    assert any("12" in each and "as before" in each for each in texts)
    assert any("13" in each and ", not " in each for each in texts)


def test_a_number_that_newly_falls_below_0_stops_the_draft_until_it_is_accepted(derby, cli):
    promise = '    amend clause 6\n            repeal "no score is below nothing"'
    write("derby", bonus("the fish's angler is Cy", "0 minus 9") + promise)
    refused = cli("adopt", "derby", "--json")
    first, *_ = json.loads(refused.stdout)["findings"]
    assert (refused.exit_code, first["number"], first["kind"], first["stops"]) == (
        1,
        1,
        "range",
        True,
    )
    assert cli("adopt", "derby", "--preview").exit_code == 1
    assert "There is no finding 9" in cli("adopt", "derby", "--accept", 9).stderr
    assert cli("adopt", "derby", "--accept", 1).exit_code == 0
    (reason,) = compiler.load("derby").ruleset.amendments[-1].reasons
    assert reason == f"Adopted despite this finding: {first['text']}"


def test_a_fault_that_needs_a_new_fact_is_found_with_its_game_and_cannot_be_accepted(derby, cli):
    amount = "(6 divided by (the fish's hooks minus 2) rounded down but at least 0)"
    write("derby", bonus("the fish is legal", amount) + "    add to record fish: hooks: number")
    result = cli("adopt", "derby", "--accept", 1, "--json")
    first, *_ = json.loads(result.stdout)["findings"]
    assert (result.exit_code, first["kind"], first["accepted"]) == (1, "fault", False)
    assert "hooks 2" in " ".join(first["game"]) and "cannot be accepted" in result.stderr


def test_each_new_row_has_a_case_and_a_near_miss_is_pointed_out(derby):
    review = review_of("derby", """
        amend clause 3
            add rows to prices
                | species name | price |
                | Sturgeon     | 9     |
                | Eel          | 1     |
            repeal example "An eel has no price"
    """)  # fmt: skip
    assert [each.text for each in review.cases[:2]] == [
        "The price of Sturgeon is 9.",
        "The price of Eel is 1.",
    ]


@pytest.mark.long
def test_an_amendment_that_rulec_drafts_rewords_what_it_outdates(cli):
    cli("init")
    cli("play", "league", "rulesets/league/samples/tied.csv", "--save", "g.game")
    cli("rule", "g.game", "Titans", "--because", "A coin toss.")
    assert "II-H: A tied place" in cli("amend", "league", "--from", "g.game", "--pick", 1).stderr
    review = next(reviewing("league", None, Effort(test_games=1)))
    assert review.obstacles == []


def test_a_story_that_is_a_pack_short_is_given_another_and_keeps_its_picture(cli):
    write("league", """
        amend clause III-A
            replace rows of round
                | round      | packs |
                | conference | 4     |
    """)  # fmt: skip
    assert "A whole bracket" in untrue_illustrations(compiler.load("league@draft"))
    assert cli("amend", "league", "--examples").exit_code == 0
    assert untrue_illustrations(compiler.load("league@draft")) == {}


def test_the_book_says_which_exception_holds_and_lists_a_team_once(cli):
    write("league", """
        amend clause III-A
            > In the Throne round every card scores 5.
            except that the value of a card is 5 if the round is throne, despite amendment 1.2
        amend clause I-K
            add rows to former teams
                | former team  | successor |
                | Dayton Triangles | Colts |
    """)  # fmt: skip
    book = " ".join(as_text(compose.rulebook(compiler.load("league@draft"))).split())
    assert "For an exception about the value of a card, see clause III-A." in book
    assert (
        "a card scores 5 points in the Throne round holds over the rule that a card with three"
        in book
    )
    assert book.count("Dayton Triangles") == 1


@pytest.mark.deep
def test_points_that_decide_nothing_stop_the_draft(cli):
    review = review_of("league", """
        amend clause III-A
            > A Wildcard card from a quarterback scores 4 more.
            when a team hits during the playoffs before stage sudden death
                add 4 to the round score of the team
                    if the round is wildcard and the team is playing and the card's listing is QB
    """, games=None)  # fmt: skip
    assert stops(review) == ["no effect"]


def machinery_of(ruleset):
    said = {each.name.id for each in ruleset.phrases}
    named = (*ruleset.definitions, *ruleset.states)
    return [
        x.name
        for x in named
        if ruleset.is_machinery(x.origin) and " " in x.name and x.id not in said
    ]


@pytest.mark.long
@pytest.mark.parametrize("name", RECIPES)
def test_a_recipe_is_not_stopped_and_its_review_and_book_are_in_english(name, cli):
    rules, ruleset = drafted(name), RECIPES[name][0]
    review = review_of(ruleset, games=6)
    assert [each.text for each in review.obstacles] == []
    assert review.cases
    found = [*review.reading.summary, *review.effects.reach, *(x.text for x in review.cases)]
    found += (words for each in review.findings for words in (each.text, each.mend))
    redline = re.sub(r"\[[-+]|[-+]\]", "", as_text(compose.changes(rules, compiler.load(ruleset))))
    book = redline + as_text(compose.rulebook(rules))
    assert [x for x in (*found, *book.splitlines()) if re.search(r"[\[\]{}`]", x)] == []
    assert [x for x in found if RULE_TEXT.search(x)] == []
    assert [x for x in machinery_of(rules.ruleset) if x in " ".join(found)] == []


SHARED = {
    "mistakes/league-never-fires": ("never applies", "never in the playoffs"),
    "amendments/league-head-start": ("no effect", "never changes who wins or gets what"),
    "mistakes/footee-words-and-logic-differ": ("words differ", "say 30, but the logic has 25"),
    "mistakes/footee-breaks-at-61-yards": ("fault", "A made-up game of"),
    "mistakes/league-goes-negative": ("range", "falls below 0"),
    "mistakes/footee-off-by-one": ("words differ", "lead is 28 points.*lead is 29 points"),
    "mistakes/league-reaches-too-far": (
        "words differ",
        "^[^.]*Conference[^.]*Championship Game[^.]*Throne",
    ),
    "mistakes/league-row-never-tried": (None, "A Frankfort Yellow Jackets card goes to the Eagles"),
}


@pytest.mark.deep
@pytest.mark.parametrize("name", SHARED)
def test_the_shared_mistakes_are_stopped_or_shown(name, shared, cli):
    ruleset, (kind, words) = name.split("/")[1].split("-")[0], SHARED[name]
    write(ruleset, "> To be replaced.")
    shutil.copy(shared / "cases" / f"{name}.rules", f"rulesets/{ruleset}/amendments/draft-a.rules")
    review = review_of(ruleset, games=None)
    assert kind in stops(review) if kind else review.may_be_adopted
    texts = *review.reading.summary, *(each.text for each in (*review.findings, *review.cases))
    assert re.search(words, " ".join(texts))


DUEL = """\
language 3
ruleset duel "Duel" version 1.0
clause 1 "Blows"
    > Each strikes {rounds} blows. A jab scores {jab points}. A swing scores a die's pips.
    kind player
        | player | rival: player |
        | Ann    | Bob           |
        | Bob    | Ann           |
    kind blow: jab, swing
    rounds is 5
    jab points is 3
    phase the choice
    phase the throw
    the game starts in the choice
    state the striker: player, starting at Ann
    state the blows: number
    state the score of each player: number
    input a blow is picked
        during the choice
        takes a blow
        chosen by the striker
    when a blow is picked
        go to the throw if the blow is swing
        land jab points if the blow is jab
    input the die is thrown
        during the throw
        takes a number called pips from 0 through 6
        left to chance
    when the die is thrown
        go to the choice
        land the pips
    to land a number called points
        add the points to the score of the striker
        set the striker to the striker's rival
        add 1 to the blows
        end the game if the blows is rounds times 2
    outcome for each player: the player's score
"""


@pytest.mark.parametrize(("change", "is_told"), [("jab points is 5", True), ("rounds is 6", False)])
def test_a_draft_that_lets_one_simple_strategy_dominate_is_told_and_not_stopped(
    cli, change, is_told
):
    Path("rulesets/duel").mkdir(parents=True)
    Path("rulesets/duel/duel.rules").write_text(DUEL)
    write("duel", f"amend clause 1\n    replace: {change}")
    *_, review = reviewing("duel", None, Effort(test_games=10, odds_games=50))
    told = [each.text for each in review.findings if each.kind == "dominant"]
    assert len(told) == is_told and stops(review) == []
    assert all("whose blow is always jab" in each and "Before, it did in" in each for each in told)


def test_a_draft_that_changes_who_wins_says_so_first(cli):
    Path("rulesets/duel").mkdir(parents=True)
    Path("rulesets/duel/duel.rules").write_text(DUEL)
    write(
        "duel", "amend clause 1\n    replace: outcome for each player: 0 minus the player's score"
    )
    first, *_ = json.loads(cli("adopt", "duel", "--preview", "--json").stdout)["changes"]
    assert re.match(r"This changes who wins\. .* scores minus .* Before: ", first)
