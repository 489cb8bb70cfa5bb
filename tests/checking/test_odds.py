"""What the speed of simulation is spent on: rare failures, tight odds and whom a change favours."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from rulec.checking.suite import check_rules
from rulec.comparison.paired_statistics import shift_between
from rulec.simulation.seeded_games import Series
from tests.reference.writing import compiled

RAFFLE = """\
ruleset raffle "Raffle" version 1.0
clause 1 "The draw"
    > One ticket is drawn.
    kind team: Ants, Bees, Cats, Dogs, Eels, Foxes, Gnus, Hens, Imps, Jays
    phase the draw
    the game starts in the draw
    state the winner: team or nothing
    state the stub: number
    input a ticket is drawn
        during the draw
        takes a team
        takes a number called luck from 1 through 1000
        left to chance
    the taker of (a team, a number called luck) is the team
    when a ticket is drawn
        set the winner to the taker of (the team, the luck)
        set the stub to the luck
        end the game
    statistic "wins" for each team: the winner is the team
    report stubs "Stubs"
        stub: the stub
"""


def shift(changed, games=None, executor=None, seed=1):
    both = [Series(compiled(each), seed) for each in (RAFFLE, changed)]
    return shift_between(both, games, executor, lambda *_: None).summary(both)


def test_a_claim_that_fails_once_in_a_thousand_games_is_found(monkeypatch):
    monkeypatch.setattr("rulec.checking.suite._USUAL_GAMES", 40)
    rules = compiled(RAFFLE + '    always "no 617" at the end: the stub is not 617\n')
    assert check_rules(rules, 40, 1).passed
    (failure,) = check_rules(rules, None, 1).failed
    assert failure.check == "always" and "617" in " ".join(failure.story)


def test_pairs_are_played_until_the_odds_are_tight_and_the_favoured_are_named():
    rigged = RAFFLE.replace(
        "is the team\n    when",
        "is Ants if the team is Bees and the luck is at most 100 otherwise the team\n    when",
    )
    found = shift(rigged)
    assert found.games < found.budget
    rows = found.statistics[0].rows
    assert all(x.reach <= 0.002 and x.a_interval[1] - x.a_interval[0] <= 0.0085 for x in rows)
    assert {row.group for row in rows if row.is_clear} == {"Ants", "Bees"}
    assert found.verdict.startswith("Allowing for the 10 teams looked at, the change favours Ants")
    assert "and sets back Bees (by " in found.verdict
    assert rows[[x.group for x in rows].index("Ants")].shift == pytest.approx(0.01, abs=0.002)
    with ThreadPoolExecutor(2) as executor:
        assert shift(rigged, executor=executor) == found


def test_a_fair_reshuffle_seldom_seems_to_favour_anyone():
    turned = "item (1 plus the remainder of (the luck, 10)) of the teams"
    fair = RAFFLE.replace("is the team\n    when", f"is {turned}\n    when")
    found = [shift(fair, 1_000, seed=seed) for seed in range(30)]
    naive = sum(any(abs(x.shift) > x.reach for x in each.statistics[0].rows) for each in found)
    quiet = sum("favours no team in any statistic: none moves" in each.verdict for each in found)
    assert naive >= 7 and quiet >= 27


def test_a_game_changes_if_a_report_does_and_not_if_only_its_state_does():
    coarse = RAFFLE.replace("stub: the stub", "stub: the stub is more than 500")
    both = [
        Series(compiled(x), 1)
        for x in (coarse, coarse.replace("to the luck", "to the luck plus 50"))
    ]
    assert 25 < shift_between(both, 1_000, None, lambda *_: None).changed < 75


PRIZES = (
    RAFFLE
    + """\
    the prize of a team is 100 if the winner is the team otherwise 0
    statistic "winnings" for each team: the prize of the team
"""
)


def verdict(old, new, more=""):
    assert PRIZES.count(old) == 1
    both = [Series(compiled(each + more), 1) for each in (PRIZES, PRIZES.replace(old, new))]
    return shift_between(both, 2_000, None, lambda *_: None).summary(both).verdict


def test_a_number_that_moves_is_told_though_nobodys_chances_do():
    told = verdict("is 100 if", "is 10 if the team is Eels and the winner is Eels otherwise 100 if")
    assert "the change lowers “winnings” for Eels (by " in told
    assert "favours" not in told


@pytest.mark.parametrize(
    ("old", "new", "told"),
    [
        ("otherwise 0", "otherwise 1", "raises “winnings” for every team."),
        (": the winner is the team", ": no", "lowers “wins” for every team."),
    ],
)
def test_a_move_for_all_alike_is_told(old, new, told):
    assert verdict(old, new) == f"Allowing for the 10 teams looked at, the change {told}"


def test_a_move_in_the_game_as_a_whole_is_told():
    told = verdict("stub to the luck", "stub to 1", '    statistic "luck": the stub\n')
    assert told.endswith(
        "favours no team in any statistic. In the game as a whole, it moves “luck”."
    )
