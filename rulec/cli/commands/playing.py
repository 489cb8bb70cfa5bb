"""`rulec play`, `show` and `resume`."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from rulec.cli.terminal import console, lineups
from rulec.cli.terminal.outcome import finish, narration_options
from rulec.compiler import load
from rulec.diagnostics import problem
from rulec.entries.setup_tables import read_setup
from rulec.entries.slots import read_entry
from rulec.games import starting
from rulec.games.game import Game

if TYPE_CHECKING:
    from rulec.cards import Catalogue

_setup_option = click.option(
    "--setup",
    "setups",
    type=console.FILE,
    multiple=True,
    help="A set-up table, or a folder of them.",
)
_enter_option = click.option(
    "--enter", "entries", multiple=True, metavar='"INPUT: VALUE, …"', help="Make one entry."
)
_interactive_option = click.option(
    "--interactive", "-i", is_flag=True, help="Play in the terminal."
)
_human_option = click.option(
    "--human",
    metavar="SIDE",
    help="With --interactive: the side you play, or `both`. The first by default.",
)
_own_dice_option = click.option(
    "--own-dice", is_flag=True, help="With --interactive: type in your rolls."
)


@click.command()
@click.argument("ruleset")
@click.argument("sheet", type=console.FILE, required=False)
@click.option("--save", type=console.FILE, metavar="GAME", help="Keep the game in a new file.")
@_setup_option
@_enter_option
@console.players_option
@console.checklist_option
@console.seed_option
@lineups.strategy_option
@lineups.choose_option
@lineups.generator_option
@_interactive_option
@_human_option
@_own_dice_option
@narration_options
@console.report_option
@console.json_option
def play(
    ruleset: str,
    sheet: Path | None,
    save: Path | None,
    setups: Sequence[Path],
    entries: Sequence[str],
    players: Path | None,
    checklist: Path | None,
    seed: int | None,
    strategies: Sequence[str],
    choices: Sequence[str],
    generator: str,
    interactive: bool,
    human: str | None,
    own_dice: bool,
    narrate: bool | None,
    explain: bool,
    report: str | None,
    as_json: bool,
) -> None:
    """Play a sheet, a game made up from a seed, or the ruleset's sample."""
    if save and save.exists():
        hint = "A game is never overwritten. Choose another name, or go on with `rulec resume`."
        raise problem("This file already exists.", place=str(save), hint=hint)
    lineup = lineups.lineup_of(strategies, choices, generator)
    with Game(load(ruleset)) as game:
        if report:
            game.report(report)
        catalogue = _catalogue(players, checklist) if entries or interactive else None
        _add_by_hand(game, setups, entries, catalogue)
        if seed is None and (interactive or (not sheet and (strategies or choices or generator))):
            seed = starting.new_seed()
        if interactive:
            game._seed = seed
        if sheet or not interactive:
            starting.start(game, sheet, seed, players, checklist, lineup)
        prompt = None
        if interactive:
            from rulec.cli.terminal.prompt import Prompt

            # It checks its options, so it comes before the file is made.
            prompt = Prompt(game, lineup, human, own_dice, explain, catalogue)
        if save:
            game.save(save)
        if game._seed is not None:
            console.message(f"Seed {game._seed}")
        if prompt:
            prompt.run()
        finish(
            game,
            as_json,
            report,
            narrate=False if interactive else narrate,
            explain=explain and not interactive,
        )


@click.command()
@click.argument("file", type=console.FILE, metavar="GAME")
@narration_options
@console.report_option
@console.json_option
def show(
    file: Path, narrate: bool | None, explain: bool, report: str | None, as_json: bool
) -> None:
    """Show the state and reports of a saved game."""
    finish(Game.open(file), as_json, report, narrate=bool(narrate), explain=explain)


@click.command()
@click.argument("file", type=console.FILE, metavar="GAME")
@click.argument("sheet", type=console.FILE, required=False)
@_setup_option
@_enter_option
@console.players_option
@console.checklist_option
@click.option("--seed", type=int, help="Let the computer play on, from this seed.")
@_interactive_option
@_human_option
@_own_dice_option
@console.report_option
@console.json_option
def resume(
    file: Path,
    sheet: Path | None,
    setups: Sequence[Path],
    entries: Sequence[str],
    players: Path | None,
    checklist: Path | None,
    seed: int | None,
    interactive: bool,
    human: str | None,
    own_dice: bool,
    report: str | None,
    as_json: bool,
) -> None:
    """Go on with a saved game.

    SHEET may hold the rows still to come, or the whole game.
    """
    with Game.open(file, write=True) as game:
        if report:
            game.report(report)
        catalogue = _catalogue(players, checklist) if entries or interactive else None
        # Whoever mends a mistake runs the whole command again.
        with game._all_or_none():
            _add_by_hand(game, setups, entries, catalogue)
            if sheet:
                starting.add_sheet(game, sheet, players, checklist)
        if interactive:
            from rulec.cli.terminal.prompt import Prompt

            game._seed = next(
                each for each in (seed, game._seed, starting.new_seed()) if each is not None
            )
            console.message(f"Seed {game._seed}")
            Prompt(game, None, human, own_dice, False, catalogue).run()
        elif seed is not None:
            console.message(f"Seed {seed}")
            starting.autoplay(game, seed)
        finish(game, as_json, report)


def _catalogue(players: Path | None, checklist: Path | None) -> Catalogue | None:
    if not (players or checklist):
        return None
    from rulec.cards import Catalogue

    return Catalogue.load(players, checklist)


def _add_by_hand(
    game: Game, setups: Sequence[Path], entries: Sequence[str], catalogue: Catalogue | None
) -> None:
    for path in setups:
        game._extend(read_setup(game._run, path))
    for text in entries:
        game._enter(read_entry(game._run, text, catalogue))
