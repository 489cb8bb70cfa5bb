"""Large changes that need an amendment and nothing else."""

from pathlib import Path

from attrs import evolve

from rulec.compiler import CompiledRules
from rulec.diagnostics import Source
from rulec.engine.examples.running import run_example, run_examples
from rulec.games.outcome_diff import differences
from rulec.games.replay import replayed
from tests import facades

HERE = Path(__file__).parent / "amendments"


def amended(rules, name):
    path = HERE / f"{rules.name}-{name}.rules"
    rules = CompiledRules(evolve(rules.texts, drafts=(Source(path.name, path.read_text()),)))
    assert [str(each.failure) for each in run_examples(rules) if each.failure] == []
    return rules


def test_the_wheel_breaks_ties(league):
    game = facades.play(amended(league, "wheel"), league.folder / "samples" / "tied.csv")
    saved = facades.play(league, league.folder / "samples" / "tied.csv")
    saved.rule("Titans", because="A coin was tossed.")
    stopped = differences(facades.inside(saved).run, facades.inside(game).run)
    assert (stopped.is_partial, stopped.parties) == (True, ())
    spins = 0
    while game.waiting and game.waiting["options"] == ["the wheel is spun for a tie"]:
        division = facades.inside(game).run.machine.state()["open division"]
        game.enter("the wheel is spun for a tie", {"division": division, "pocket": "00"})
        spins += 1
    qualified = [row["team"] for row in game.report("standings") if row["qualified"]]
    assert spins > 0
    assert len(qualified) == 16
    assert "Titans" in qualified


def test_overtime_starts_from_zero(league):
    rules = amended(league, "overtime")
    name = "Only the teams tied for the lead play overtime"
    (level,) = [each for each in league.ruleset.examples if each.name == name]
    kept = rules.texts.drafts[0].text.partition("    replace example")[0]
    unreplaced = CompiledRules(evolve(rules.texts, drafts=(Source("draft", kept),)))
    assert "It is 0 and 0, not 2 and 2" in run_example(unreplaced, level).failure.message


def test_a_seventh_position_wins_a_prize(league):
    game = facades.new_game(amended(league, "returner"))
    game.enter("a division is opened", {"division": "AFC East"})
    for team in ("Bills", "Jets", "Dolphins", "Patriots"):
        game.enter("a card is stacked", {"card": {"teams": [team], "positions": ["KR"]}})
    assert [(row["position"], row["team"]) for row in game.report("prizes")] == [
        ("RET", "Patriots")
    ]


def test_twin_up_is_repealed_and_its_old_entries_are_left_unused(league):
    game = facades.new_game(league)
    game.enter("an envelope is filled", {"envelope": 1, "contents": "A rookie card"})
    game.enter("a division is opened", {"division": "AFC East"})
    for _ in range(2):
        card = {"players": ["Jim Kelly"], "teams": ["Bills"], "positions": ["QB"]}
        game.enter("a card is stacked", {"card": card})
    assert differences(
        facades.inside(game).run, replayed(facades.inside(game), amended(league, "no-twins"))
    ).lines == [
        "Bills: envelopes 1 → 0 (-1)",
        "1 entry is left unused: entry 1. These rules have no `an envelope is filled`.",
    ]


def test_the_coach_calls_a_new_play_card(footee):
    rules = amended(footee, "flea-flicker")
    plays = (
        row["play"] for seed in range(5) for row in facades.play(rules, seed=seed).report("plays")
    )
    assert "Flea Flicker" in plays
