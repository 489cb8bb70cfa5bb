import random
import re

import pytest

import rulec
from rulec.explain.query import why, why_cell
from tests import facades
from tests.facades import inside
from tests.reference.writing import small_game

CARDS = [
    ("Jim Kelly", "Bills", "QB", 3),
    ("Joe Namath", "New York Jets", "QB", 0),
    ("Dan Marino", "Dolphins", "QB", 0),
    ("Steve Grogan", "Boston Patriots", "QB", 0),
    ("Josh Allen", "Bills", "QB", 0),
    ("Josh Allen", "Bills", "QB", 0),
]


@pytest.fixture(scope="module")
def division(league):
    game = facades.new_game(league)
    for player, team, position, autographs in CARDS:
        card = {
            "players": [player],
            "teams": [team],
            "positions": [position],
            "autographs": autographs,
        }
        game.enter("a card is stacked", {"card": card})
    game.enter("a team is sold", {"team": "Bills", "owner": "Pat", "address": "1 Elm Street"})
    game.enter("a division is opened", {"division": "AFC East"})
    game.enter("the division is closed")
    facades.override(game, "owner", "entry 6", "Dolphins", "A misprint.", "Sam")
    return game


@pytest.fixture(scope="module")
def tied(league):
    game = facades.play(league, league.folder / "samples" / "tied.csv")
    game.rule("Titans", because="A coin was tossed.")
    return game


def test_a_score_is_traced_to_its_entries_clauses_and_amendments(division):
    assert why(inside(division), ["Bills", "points"]).lines == [
        "Bills: points 22",
        "  +21, value (II-I, as amended in 1.2): entry 1 (Jim Kelly, Bills, QB, autographs 3)",
        "  +1, value (II-I): entry 5 (Josh Allen, Bills, QB, autographs 0)",
    ]


@pytest.mark.parametrize(
    "words", ["points of the Bills", "Buffalo Bills points", "BUF's points?", "bills point"]
)
def test_the_same_question_in_other_words(division, words):
    assert why(inside(division), words.split()) == why(inside(division), ["Bills", "points"])


@pytest.mark.parametrize(
    ("words", "clauses", "entries", "said"),
    [
        ("Steve Grogan", {"I-J", "I-K", "II-K"}, [4], "is Patriots (I-K, as amended in 1.3)"),
        ("grogan owner", {"I-J", "I-K"}, [4], "the owner of entry 4 is Patriots"),
        ("Josh Allen", {"I-J", "II-I"}, [5, 6], "Ruling 1 by Sam"),
        ("6", {"I-J"}, [6], "the owner of entry 6 is Dolphins (I-J, by ruling 1)"),
        ("card 2", {"II-I"}, [2], "+1 to the score of Jets"),
        ("Patriots prizes", {"II-K"}, [4], "Four in a row at QB!"),
        ("Dolphins", {"II-H"}, [3, 6, 9], "the bottom qualifier of AFC East is Jets"),
        ("Jets card count", {"I-J"}, [2], "Jets: card count 1"),
        ("top qualifier of AFC East", {"II-H"}, [], "is Bills"),
        ("ii-k", {"II-K"}, None, "and its 10 points"),
        ("Champions Card", {"III-H"}, [], "It was not applied in this game."),
        ("ruling 1", set(), [], "in force"),
        ("Bills eliminated", {"II-I"}, None, "Nothing is called `eliminated`"),
    ],
)
def test_what_can_be_asked(division, words, clauses, entries, said):
    told = why(inside(division), words.split())
    assert said in str(told)
    assert clauses <= set(told.clauses)
    assert entries in (None, sorted(told.entries))


def test_a_team_is_told_of_a_ruling_against_it_and_no_address_is_given_away(division):
    told = str(why(inside(division), ["Bills"]))
    assert "Reason: A misprint." in told
    assert "Elm" not in told


@pytest.mark.parametrize(
    ("words", "said"),
    [("Bils", "Did you mean `Bills`"), ("entry 99", "no entry 99"), ("card 0", "has 6 rows")],
)
def test_what_cannot(division, words, said):
    with pytest.raises(rulec.RulecError, match=said):
        why(inside(division), words.split())


def test_every_score_adds_up_to_what_is_told(tied):
    for report in ("standings", "matchups"):
        for place, row in enumerate(tied.report(report)):
            told = "\n".join(why_cell(inside(tied), report, place, "points").lines[1:])
            added = re.findall(r"^  \+(\d+)(?: × (\d+))?", told, re.M)
            revived = re.findall(r"round score of \w+ is (\d+)", told)
            total = sum(int(points) * int(times or 1) for points, times in added)
            assert total + sum(map(int, revived)) == row["points"], told


def test_every_team_fits_a_chat_and_its_elimination_is_told(tied):
    out = {row["team"] for row in tied.report("matchups") if row["out"]}
    for row in tied.report("standings"):
        told = str(why(inside(tied), [row["team"]]))
        assert len(told) < 2000
        assert (f"{row['team']}: not alive" in told) == (row["team"] in out)


def test_any_cell_and_any_words_get_an_answer_or_a_message(tied, footee):
    chance = random.Random(1)
    for game in (tied, facades.play(footee, seed=3), facades.new_game(footee)):
        ruleset, words = inside(game).ruleset, ["", "row", "3", "#", "the", "'s", "9" * 30, "entry"]
        for report in ruleset.reports:
            for place in range(len(game.report(report.name)))[-1:]:
                column = chance.choice(report.columns).name
                assert len(why_cell(inside(game), report.name, place, column).lines) > 1
                words += [report.name, column, str(game.report(report.name)[place][column])]
        words += [each.name for each in chance.sample(ruleset.states + ruleset.definitions, 20)]
        for _ in range(12):
            try:
                assert why(inside(game), chance.sample(words, chance.randint(1, 2))).lines
            except rulec.RulecError as error:
                assert error.diagnostics[0].message


def test_a_play_shows_its_calls_its_dice_and_its_sum(footee):
    game = facades.play(footee, seed=3)
    plays = enumerate(game.report("plays"), 1)
    number, row = next((n, row) for n, row in plays if row["play"] == "Smash" and row["yards"] > 0)
    told = str(why(inside(game), ["play", str(number)]))
    assert f"the defense calls: {row['cover']}" in told
    assert re.search(rf"the gain: .* = {row['yards']}\n", told)


@pytest.mark.parametrize(("amount", "is_cause"), [("5", False), ("the usual tip", True)])
def test_a_number_that_only_happens_to_be_equal_is_no_cause(amount, is_cause):
    rules = small_game(f"""
        the usual tip is 5
        when a chip is drawn
            if the chip's pips is less than the usual tip
                add {amount} to the score of the chip's suit
        report scores "Scores"
            for each suit
            suit: the suit
            points: the suit's score
    """)
    game = facades.new_game(rules)
    game.enter("a chip is drawn", {"chip": {"suit": "clubs", "pips": 1}})
    told = str(why(inside(game), ["clubs", "points"]))
    assert "+5" in told
    assert ("usual tip" in told) == is_cause
