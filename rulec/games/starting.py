"""Starts a game from a sheet, another game's file, the ruleset's sample or a seed."""

from __future__ import annotations

from pathlib import Path

from rulec.agents.players import seated
from rulec.compiler import CompiledRules
from rulec.diagnostics import RulecError, notice, problem
from rulec.engine.autoplay import Lineup, generate, seed_or_new
from rulec.entries.completion import Sources
from rulec.entries.resuming import still_to_come
from rulec.entries.setup_tables import read_setup
from rulec.entries.sheets import read_sheet
from rulec.games.game import RecordedGame
from rulec.games.replay import check_same_game
from rulec.storage.actions import Action, Enter, MakeRuling, Seeded
from rulec.storage.game_file import GameFile, is_game_file


def start(
    game: RecordedGame,
    sheet: Path | None,
    seed: int | None,
    sources: Sources,
    lineup: Lineup | None = None,
) -> None:
    if sheet is None and seed is None and (sample := sample_of(game.rules)):
        sheet, setup = sample, sample.with_name("setup")
        if setup.is_dir() and not game.ledger.facts:
            add_setup(game, setup)
    if sheet is None:
        autoplay(game, seed_or_new(seed), lineup)
    elif is_game_file(sheet):
        _copy_entries(sheet, game)
    else:
        add_sheet(game, sheet, sources)


def sample_of(rules: CompiledRules) -> Path | None:
    sample = rules.folder / "samples" / "game.csv" if rules.folder else None
    return sample if sample and sample.is_file() else None


def add_setup(game: RecordedGame, *paths: Path) -> None:
    for path in paths:
        facts, notices = read_setup(game.run, path)
        game.set_up(facts)
        game.remarks += notices


def add_sheet(game: RecordedGame, sheet: Path, sources: Sources) -> None:
    """The sheet may hold only the rows to come, or begin with those that the game already has."""
    facts, notices = read_sheet(game.rules, sheet, sources)
    new = still_to_come(game.ledger.facts, facts)
    try:
        game.extend(new)
    except RulecError as error:
        # A column that was passed over may be the cause.
        raise type(error)(*error.diagnostics, *notices) from None
    game.remarks += notices
    if known := len(facts) - len(new):
        message = f"The game already has this sheet as far as {facts[known - 1].where}."
        game.remarks.append(notice(message, place=str(sheet)))


def autoplay(game: RecordedGame, seed: int, lineup: Lineup | None = None) -> None:
    """Plays on until the game ends or asks the dealer. No ruling is ever made up."""
    run = game.run
    player = seated(game.rules, type(run.machine), lineup)
    player.start(seed, len(game.ledger.facts) + 1 if game.has_begun else 1)
    if game.seed is None:
        game.seed = seed
    with game.playing_ahead():
        facts = generate(run, player, game.ledger.last_fact)
        notes = [Seeded(facts[0].id, facts[-1].id)] if facts and run.ruleset.has_chance else []
        game.commit([*notes, *map(Enter, facts)], run)


def _copy_entries(path: Path, game: RecordedGame) -> None:
    source = GameFile.at(path)
    check_same_game(source.header.game.ruleset, game.rules, path)
    if game.ledger.facts:
        raise problem("A game file brings its own set-up.", hint="Leave `--setup` out.")
    actions: list[Action] = [
        *map(Enter, source.ledger.facts),
        *map(MakeRuling, source.ledger.rulings),
    ]
    game.commit(actions, game.replayed(source.ledger))
