"""Starts a game from a sheet, another game's file, the ruleset's sample or a seed."""

from __future__ import annotations

import os
import secrets
from pathlib import Path

from attrs import evolve

from rulec import runtime
from rulec.compiler import Rules
from rulec.diagnostics import Diagnostic, problem
from rulec.engine.autoplay import Autoplayer, Lineup, dead_end, endless
from rulec.engine.facts import Fact
from rulec.engine.run import Asked, Refused, RulesFault, Run
from rulec.entries.resuming import still_to_come
from rulec.entries.setup_tables import read_setup
from rulec.entries.sheets import read_sheet
from rulec.games.game import Game
from rulec.games.replay import check_same_game
from rulec.storage.header import is_game_file
from rulec.storage.ledger import MOST_FACTS, fact_line, ruling_line

StrPath = str | os.PathLike[str]


def play(
    rules: Rules,
    sheet: StrPath | None = None,
    *,
    seed: int | None = None,
    players: StrPath | None = None,
    checklist: StrPath | None = None,
) -> Game:
    """Plays a sheet; or the game that a `seed` makes up; or, with neither, the ruleset's sample."""
    game = Game(rules)
    start(game, _path(sheet), seed, _path(players), _path(checklist))
    return game


def start(
    game: Game,
    sheet: Path | None,
    seed: int | None = None,
    players: Path | None = None,
    checklist: Path | None = None,
    lineup: Lineup | None = None,
) -> None:
    samples = game.rules._folder / "samples" if game.rules._folder else None
    if sheet is None and seed is None and samples and (samples / "game.csv").is_file():
        sheet = samples / "game.csv"
        if (samples / "setup").is_dir() and not game._ledger.facts:
            game._extend(read_setup(game._run, samples / "setup"))
    if sheet is None:
        autoplay(game, new_seed() if seed is None else seed, lineup)
    elif is_game_file(sheet):
        _copy_entries(Game.open(sheet), game)
    else:
        add_sheet(game, sheet, players, checklist)


def new_seed() -> int:
    return secrets.randbelow(1_000_000)


def add_sheet(
    game: Game, sheet: Path, players: Path | None = None, checklist: Path | None = None
) -> None:
    """The sheet may hold only the rows to come, or begin with those that the game already has."""
    facts, notices = read_sheet(game.rules, sheet, players, checklist)
    new = still_to_come(game._ledger.facts, facts)
    game._extend(new)
    game._notices += notices
    if known := len(facts) - len(new):
        message = f"The game already has this sheet as far as {facts[known - 1].where}."
        game._notices.append(Diagnostic(message, place=str(sheet), severity="notice"))


def autoplay(game: Game, seed: int, lineup: Lineup | None = None) -> None:
    """Plays on until the game ends or asks the dealer. No ruling is ever made up."""
    run = game._run
    player = Autoplayer(run.ruleset, type(run.machine), lineup)
    has_begun = not all(map(run.is_setup, game._ledger.facts))
    player.start(seed, len(game._ledger.facts) + 1 if has_begun else 1)
    if game._seed is None:
        game._seed = seed
    with game._playing_on():
        facts = generate(run, player, game._ledger.last_fact)
        game._write([fact_line("enter", fact) for fact in facts], run)


def generate(run: Run, player: Autoplayer, last_id: int = 0) -> list[Fact]:
    """Plays made-up facts on `run`, checking each."""
    facts: list[Fact] = []
    while not run.is_over and not isinstance(run.stop, Asked) and not run.unplayed:
        move = run.consult(lambda: player.next_move(run.machine))
        if move is None or len(facts) >= MOST_FACTS - last_id:
            raise _stuck(dead_end(run.machine.phase) if move is None else endless(MOST_FACTS))
        facts.append(fact := evolve(run.fact_of(*move), id=last_id + len(facts) + 1))
        run.play([fact])
        if isinstance(run.stop, Refused) or fact in run.parked:
            reason = run.stop.reason if isinstance(run.stop, Refused) else run.why_parked(fact)
            raise _stuck(
                runtime.Fault(f"The rules refuse their own advice for `{fact.input}`: {reason}")
            )
    return facts


def _stuck(fault: runtime.Fault) -> RulesFault:
    return RulesFault(Diagnostic(str(fault), hint="This is a mistake in the rules."))


def _copy_entries(source: Game, game: Game) -> None:
    check_same_game(source, game.rules)
    if game._ledger.facts:
        raise problem("A game file brings its own set-up.", hint="Leave `--setup` out.")
    facts = [fact_line("enter", fact) for fact in source._ledger.facts]
    lines = [*facts, *map(ruling_line, source._ledger.rulings)]
    game._write(lines, game._replayed(game._ledger_with(lines)))


def _path(path: StrPath | None) -> Path | None:
    return None if path is None else Path(path)
