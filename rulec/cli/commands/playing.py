"""`rulec play`, `show` and `resume`."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

import click

from rulec.cli.terminal import console, options
from rulec.cli.terminal.outcome import finish, narration_options
from rulec.compiler import load
from rulec.engine.autoplay import Autoplayer, Lineup, seed_or_new
from rulec.engine.run import report_named
from rulec.entries.completion import Sources
from rulec.entries.reader import EntryReader
from rulec.games import starting
from rulec.games.game import RecordedGame
from rulec.storage.journal import already_there
from rulec.tabular.completing import Reply

if TYPE_CHECKING:
    from rulec.cli.terminal.prompt import Prompt


@click.command()
@click.argument("ruleset")
@click.argument("sheet", type=console.FILE, required=False)
@click.option("--save", type=console.FILE, metavar="GAME", help="Keep the game in a new file.")
@options.by_hand
@options.sources
@options.reply
@console.seed_option
@options.lineup
@options.seating
@narration_options
@console.report_option
@console.json_option
def play(
    ruleset: str,
    sheet: Path | None,
    save: Path | None,
    by_hand: options.ByHand,
    sources: Sources,
    reply: Reply,
    seed: int | None,
    lineup: Lineup,
    seating: options.Seating,
    narrate: bool | None,
    explain: bool,
    report: str | None,
    as_json: bool,
) -> None:
    """Play a sheet, a game made up from a seed, or the ruleset's sample."""
    if save and save.exists():
        raise already_there(save)
    interactive = seating.interactive
    if seed is None and (interactive or (not sheet and lineup != Lineup())):
        seed = seed_or_new()
    with RecordedGame(load(ruleset), seed if interactive else None) as game:
        if report:
            report_named(game.ruleset, report)
        _add_by_hand(game, by_hand, sources)
        if sheet or not interactive:
            starting.start(game, sheet, seed, sources._replace(reply=reply), lineup)
        # It checks its options, so it comes before the file is made.
        prompt = _prompt(game, sources, lineup, seating, explain) if interactive else None
        if save:
            game.save(save)
        if game.seed is not None:
            console.message(f"Seed {game.seed}")
        finish(
            prompt.run() if prompt else game,
            as_json,
            report,
            narrate=False if interactive else narrate,
            explain=explain and not interactive,
        )


@click.command()
@click.argument("file", type=console.FILE, metavar="GAME")
@options.viewer
@narration_options
@console.report_option
@console.json_option
def show(
    file: Path,
    viewer: str | None,
    narrate: bool | None,
    explain: bool,
    report: str | None,
    as_json: bool,
) -> None:
    """Show the state and reports of a saved game."""
    game = options.seen_as(RecordedGame.open(file), viewer)
    finish(game, as_json, report, narrate=bool(narrate), explain=explain)


@click.command()
@click.argument("file", type=console.FILE, metavar="GAME")
@click.argument("sheet", type=console.FILE, required=False)
@options.by_hand
@options.sources
@options.reply
@click.option("--seed", type=int, help="Let the computer play on, from this seed.")
@options.seating
@console.report_option
@console.json_option
def resume(
    file: Path,
    sheet: Path | None,
    by_hand: options.ByHand,
    sources: Sources,
    reply: Reply,
    seed: int | None,
    seating: options.Seating,
    report: str | None,
    as_json: bool,
) -> None:
    """Go on with a saved game.

    SHEET may hold the rows still to come, or the whole game.
    """
    with RecordedGame.open(file, write=True) as game:
        if report:
            report_named(game.ruleset, report)
        # Whoever mends a mistake runs the whole command again.
        with game.transaction():
            _add_by_hand(game, by_hand, sources)
            if sheet:
                starting.add_sheet(game, sheet, sources._replace(reply=reply))
        if seating.interactive:
            game.seed = seed_or_new(game.seed if seed is None else seed)
            console.message(f"Seed {game.seed}")
            finish(_prompt(game, sources, Lineup(), seating, explain=False).run(), as_json, report)
        if seed is not None:
            console.message(f"Seed {seed}")
            starting.autoplay(game, seed)
        finish(game, as_json, report)


def _add_by_hand(game: RecordedGame, by_hand: options.ByHand, sources: Sources) -> None:
    starting.add_setup(game, *by_hand.setups)
    completer = sources.completer(game.ruleset) if by_hand.entries else None
    for text in by_hand.entries:
        game.enter(EntryReader(game.run, completer).from_option(text))


def _prompt(
    game: RecordedGame,
    sources: Sources,
    lineup: Lineup,
    seating: options.Seating,
    explain: bool,
) -> Prompt:
    from rulec.cli.terminal.prompt import Prompt, take_seats
    from rulec.live.live_game import LiveGame

    Autoplayer(game.ruleset, type(game.run.machine), lineup)  # It refuses a wrong lineup.
    live = LiveGame(game, sources.completer(game.ruleset), lineup)
    take_seats(live, seating.human, seating.own_dice, lineup)
    return Prompt(live, explain)
