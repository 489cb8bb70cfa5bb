"""No front end shows a side what it may not see, and `rulec test` finds rules that would."""

import json
from pathlib import Path

import pytest

from rulec.checking.suite import check_rules
from rulec.engine import views
from rulec.engine.facts import Fact
from rulec.engine.run import fold
from rulec.ir.secrecy import Secrecy
from tests.conftest import ROOT
from tests.reference.writing import compiled

GO_FISH = ROOT / "docs" / "games" / "go-fish"
MATCHING = """\
language 2
ruleset coins "Coins" version 1.0
clause 1 "Matching"
    > Both choose in secret.
    kind side: odd, even
    kind face: heads, tails
    phase the first
    phase the second
    the game starts in the first
    state the coin: face or nothing
    state the rounds: number
    input odd hides
        during the first
        takes a face
        chosen by odd in secret
    when odd hides
        set the coin to the face
        announce "Odd has chosen."
        go to the second
    input even guesses
        during the second
        takes a face
        chosen by even in secret
    when even guesses
        announce "{coin} against {face}."
        add 1 to the rounds
        go to the first
        end the game if the rounds is 3
"""


def test_a_choice_stays_face_down_until_the_other_side_has_chosen():
    rules = compiled(MATCHING)
    inputs = ["odd hides", "even guesses"] * 2
    facts = [Fact(x, {"face": "heads"}, id=n) for n, x in enumerate(inputs, 1)]
    down = [[x.fact.id for x in views.face_down(fold(rules, facts[:n]))] for n in range(5)]
    assert down == [[], [1], [], [3], []]
    report = check_rules(rules, 20, 1)
    assert report.passed and report.secrets_varied


@pytest.mark.parametrize(
    ("rules", "what"),
    [
        (MATCHING.replace("Odd has chosen.", "Odd hides {face}."), "What is announced"),
        (
            MATCHING + "    strategy for even guesses\n        choose the coin or else heads\n",
            "The strategy for `even guesses`",
        ),
        (
            MATCHING + '    report r "R"\n        coin: the coin\n    show r as table\n',
            "The report `r` on the table",
        ),
        (
            MATCHING.replace("by even in secret", 'by even in secret\n        help "Try {coin}."'),
            "What `even guesses` offers",
        ),
    ],
)
def test_rules_that_give_away_a_secret_choice_fail_their_test(rules, what):
    (failure,) = check_rules(compiled(rules), 20, 1).failed
    assert failure.check == "leak"
    assert failure.message.startswith(f"{what} changes with odd's secret choice in `odd hides`")


def test_secret_state_is_redealt_to_check_the_views(example, monkeypatch):
    report = check_rules(example("go-fish"), 1, 1)
    assert report.passed and report.secrets_varied
    monkeypatch.setattr(Secrecy, "audience_of", lambda *_: None)
    broken = compiled((GO_FISH / "go-fish.rules").read_text() + "# Not from the cache.\n")
    (failure,) = check_rules(broken, 1, 1).failed
    assert "`hands` on the table changes with a secret" in failure.message


def test_the_terminal_shows_a_side_its_view_and_the_dealer_all(cli):
    played = cli("play", GO_FISH, "-i", "--seed", 1, "--save", "g.game", input="1\nquit\n")
    assert "Ann: three of clubs" in played.stderr and "\nBob: " not in played.output

    def holders(*words):
        rows = json.loads(cli("show", "g.game", "--json", *words).stdout)["reports"]["hands"]
        return {row["group"] for row in rows}

    assert (holders(), holders("--as", "bob"), holders("--as", "nobody")) == (
        {"Ann", "Bob"},
        {"Bob"},
        set(),
    )
    assert "Name Ann, Bob or nobody" in cli("show", "g.game", "--as", "Cy").stderr


def test_people_at_one_prompt_take_turns_to_see(cli):
    played = cli("play", GO_FISH, "-i", "--human", "both", "--seed", 1, input="three\nquit\n")
    anns, bobs = played.stderr.partition("Ann's view")[2].split("Bob's view")
    assert "three of clubs" in anns and "six of hearts" not in anns
    assert "six of hearts" in bobs and "three of clubs" not in bobs


def test_why_tells_a_side_nothing_of_a_choice_that_is_face_down(cli):
    Path("coins").mkdir()
    Path("coins/coins.rules").write_text(MATCHING)
    cli("play", "coins", "-i", "--human", "both", "--save", "g.game", input="tails\nquit\n")
    told = {x: cli("why", "g.game", "coin", "--as", x).output for x in ("odd", "even", "nobody")}
    assert [side for side, words in told.items() if "tails" in words] == ["odd"]


def test_a_draw_that_is_told_to_the_wrong_side_fails_its_test():
    text, turn = (
        (GO_FISH / "go-fish.rules").read_text(),
        "        set the asker to the asker's rival\n",
    )
    told = '        announce "You draw {the catch}." to the asker\n'
    assert check_rules(compiled(text.replace(turn, told + turn)), 1, 1).passed
    (failure,) = check_rules(compiled(text.replace(turn, turn + told)), 1, 1).failed
    assert "is told changes with what" in failure.message
