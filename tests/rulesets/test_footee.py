"""Footee's rule files against an outside audit, real downs and the published cards."""

import csv
import io
import itertools
import random
from collections import Counter

import pytest

from generated.footee import Footee
from rulec import compiler
from rulec.codegen import Build
from rulec.engine.autoplay import Lineup
from rulec.runtime import Desk
from rulec.simulation.seeded_games import Series
from rulec.simulation.simple_strategies import against_the_usual, lead_of, simple_entrants
from rulec.simulation.simulate import statistics_of
from rulec.simulation.tournament import tournament_of
from rulec.versions.assembly import as_amendment
from tests import facades
from tests.rulesets.footee_audit import COVER_CARDS, PLAY_CARDS, TRAITS, Audit
from tests.rulesets.footee_yardage import EVENTS, PLAYS, Down, work_out

PIPS = range(1, 7)
DICE = ("WR", "TE", "RB", "QB")


def rows_of(result):
    assert result.exit_code == 0
    return list(csv.DictReader(io.StringIO(result.stdout)))


@pytest.mark.parametrize("options", [(), ("--strategy", "random")])
def test_simulated_games_pass_the_audit(options, cli):
    arguments = "--games", 100, "--seed", 1, "--jobs", 1, "--report", "plays"
    rows = rows_of(cli("simulate", "footee", *arguments, *options))
    games = itertools.groupby(rows, lambda row: row["game"])
    seen = sum((Audit().check(plays) for _, plays in games), Counter())
    rare = {"safety", "touchback", "two-point", "field goal missed", "overtime possession"}
    assert set(seen) >= rare


@pytest.mark.parametrize("seed", range(4))
def test_a_played_game_passes_the_audit_with_its_traits_known(seed, footee, cli):
    rows = rows_of(cli("play", "footee", "--seed", seed, "--report", "plays"))
    game = facades.play(footee, seed=seed)
    home, away = (row["traits"] for row in game.report("traits"))
    audit = Audit({"home": home, "away": away})
    audit.check(rows)
    (result,) = game.report("result")
    assert audit.score == {"home": result["home"], "away": result["away"]}


@pytest.mark.parametrize("column", ["spot", "down", "to_go", "yards", "home", "quarter"])
def test_the_audit_notices_a_wrong_cell(column, footee):
    rows = facades.play(footee, seed=1).report("plays")
    row = next(row for row in rows if row["result"] == "played")
    row[column] += 1
    with pytest.raises(AssertionError):
        Audit().check(rows)


def random_downs(count):
    chance = random.Random(1)
    traits = [trait for trait in TRAITS if trait != "Elite QB"]  # A reroll only changes a pip.
    for _ in range(count):
        play = chance.choice(PLAY_CARDS)
        rolls = {die: chance.choice(PIPS) for die in [*PLAYS[play][0].split(), "Cover"]}
        if 1 in (rolls["Cover"], rolls.get("RB")):
            rolls["confirming"] = chance.choice(PIPS)
        cards = play, chance.choice(COVER_CARDS), chance.choice([*EVENTS, None])
        teams = (tuple(chance.sample(traits, 8)) for _ in range(2))
        yield Down(*cards, chance.randint(1, 4), chance.randint(1, 99), *teams, rolls)


def downs_unlike_the_book(machine, count):
    for down in random_downs(count):
        game = machine(Desk())
        game.play, game.cover, game.down, game.spot = down.play, down.cover, down.down, down.spot
        game.event, game.tempo_is_on = down.event or "Snow", down.event is None
        game.traits_of = {"home": down.offense, "away": down.defense}
        game.dice_are_rolled(*map(down.rolls.get, (*DICE, "Cover", "confirming")))
        if (game.snaps[0].result, game.snaps[0].yards) != work_out(down):
            yield down


def test_every_play_gains_what_the_book_says():
    assert list(downs_unlike_the_book(Footee, 30_000)) == []


def test_version_2_1_keeps_its_two_slips_and_has_no_other(footee):
    machine = compiler.load(f"{footee.folder}@2.1").loaded(Build.PLAIN).machine
    unlike = downs_unlike_the_book(machine, 30_000)
    slips = {down.play if down.play == "QB Sneak" else down.cover for down in unlike}
    assert slips == {"QB Sneak", "Prevent"}


def new_machine():
    return Footee(Desk())


def test_the_chains_give_the_real_next_snap(shared):
    with (shared / "data" / "downs.csv").open(newline="") as file:
        rows = [row for row in csv.DictReader(file) if row["irregular"] == "no"]
    assert len(rows) == 7571
    for row in rows:
        game = new_machine()
        game.down, game.distance, game.spot = (int(row[c]) for c in ("down", "to_go", "spot"))
        game.move_chains_for_number(int(row["yards"]))
        real = [int(row[f"next_{column}"]) for column in ("down", "to_go", "spot")]
        assert [game.down, game.distance, game.spot] == real, row
        assert (game.offense == "away") == (row["possession_changed"] == "yes"), row


@pytest.fixture(scope="module")
def outcomes():
    """What one fixed series of downs comes to, with some of its circumstances set."""
    chance = random.Random(1)
    downs = [
        (chance.choice(PLAY_CARDS), chance.choice(COVER_CARDS), chance.choice([1, 4]), *rolls)
        for rolls in (chance.choices(PIPS, k=6) for _ in range(1000))
    ]

    def snap(circumstances, play, cover, down, *rolls):
        game = new_machine()
        game.play, game.cover, game.down = play, cover, down
        for name, value in circumstances.items():
            setattr(game, name, value)
        dice = [
            roll if terms.condition(game, *rolls[:place]) else None
            for place, (roll, terms) in enumerate(
                zip(rolls[: len(DICE)], game.INPUTS["the dice are rolled"].parameters, strict=False)
            )
        ]
        game.dice_are_rolled(*dice, *rolls[len(DICE) :])
        return (game.snaps[-1].result, game.snaps[-1].yards) if game.snaps else game.phase

    return lambda **circumstances: tuple(snap(circumstances, *each) for each in downs)


@pytest.mark.parametrize(("kind", "cards"), [("play", PLAY_CARDS), ("cover", COVER_CARDS)])
def test_no_two_cards_behave_alike(kind, cards, outcomes):
    assert len({outcomes(**{kind: card}) for card in cards}) == 20


def test_every_cover_card_changes_an_outcome(outcomes):
    """Each is compared with no cover at all: on any one down, what most of the covers give."""
    by_card = {card: outcomes(cover=card) for card in COVER_CARDS}
    usual = tuple(
        Counter(each).most_common(1)[0][0] for each in zip(*by_card.values(), strict=True)
    )
    assert [card for card in COVER_CARDS if by_card[card] == usual] == []


def test_every_event_card_but_the_blank_one_changes_an_outcome(outcomes):
    def effects(event):
        game = new_machine()
        game.event, game.spot = event, 70
        return outcomes(event=event), game.field_goal_chance()

    game = new_machine()
    game.teams_take_field("Skyhawks", "Oxen")
    blank = effects("Fair Weather")
    assert len(game.deck) == 24
    assert [event for event in game.deck if effects(event) == blank] == ["Fair Weather"]


@pytest.mark.parametrize("trait", TRAITS)
def test_every_trait_changes_an_outcome(trait, outcomes):
    def effects(traits):
        traits_of = {"home": traits, "away": traits}
        game = new_machine()
        game.traits_of, game.event = traits_of, "Mud"
        game.kick_is_returned(1, 1)
        returned = game.spot
        game.offense_calls("go", "RB Run", game.tempo_is_ready or None)
        game.defense_calls("Spy QB")
        game.dice_are_rolled(None, None, 5, None, 6, None)
        downs = outcomes(traits_of=traits_of, event="Mud")
        return returned, game.spot, game.extra_point_chance(), downs

    assert effects((trait,)) != effects(())


def test_a_call_stays_hidden_until_both_are_made(footee):
    game = facades.new_game(footee)
    game.enter("the teams take the field", {"home team": "Oxen", "away team": "Jackals"})
    game.enter("the coin is tossed", {"winner": "home"})
    game.enter("the kick is returned", {"first die": 1, "second die": 1})
    game.enter("an event is drawn", {"event card": "Mud"})
    for _ in range(5):  # Long enough for the coach to start reading the repeated call.
        views = []
        for card in PLAY_CARDS:
            game.enter("the offense calls", {"plan": "go", "play card": card})
            machine = facades.inside(game).run.machine
            advise = machine.INPUTS["the defense calls"].advice[""]
            covers = [advise(machine, random.Random(seed).random) for seed in range(20)]
            views.append((game.to_json(), facades.inside(game).run.steps[-1].announcements, covers))
            game.undo()
        assert all(view == views[0] for view in views)
        game.enter("the offense calls", {"plan": "go", "play card": "Jet Sweep"})
        game.enter("the defense calls", {"cover card": "Spy QB"})
        assert "Jet Sweep" in facades.inside(game).run.steps[-1].announcements[0].text
        game.enter("the dice are rolled", {"WR die": 4, "Cover Die": 6})
    assert len(set(covers)) == 1, "by now the coach has read the call"


@pytest.mark.parametrize(("version", "least", "most"), [("2.1", 0.6, 1), ("2.3", 0, 0.45)])
def test_the_coach_adapts_to_three_cards_in_turn(version, least, most, footee):
    rules = compiler.load(f"{footee.folder}@{version}")
    lineup = Lineup(choices={("home", "play card"): ("Bootleg", "Smash", "End Around")})
    statistics = statistics_of(Series(rules, 1, lineup), 200, None).statistics
    home, _ = next(each.rows for each in statistics if each.name == "wins a decided game")
    assert least < home.share < most


@pytest.mark.long
def test_no_simple_strategy_does_much_better_than_the_coach(footee):
    def best(rules):
        series = Series(rules, 1)
        pairings = against_the_usual(simple_entrants(series, 300))
        return max(map(lead_of, tournament_of(series, pairings, 1_000).matches))

    outcome = as_amendment("amend clause G-1\n    outcome for each side: the side is victorious")
    assert best(footee) < 0.57
    assert best(compiler.load(f"{footee.folder}@2.3").plus(outcome)) > 0.65
