"""`rulec play`, `show` and `resume`."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

import click

from rulec.agents.players import seated
from rulec.cli.terminal import console, options
from rulec.cli.terminal.outcome import chance_lines, finish, narration_options
from rulec.draws import drawing
from rulec.engine.autoplay import Lineup, seed_or_new
from rulec.engine.run import report_named
from rulec.entries.completion import Sources
from rulec.entries.reader import EntryReader
from rulec.games import starting
from rulec.games.game import RecordedGame
from rulec.games.timing import set_stream_start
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
@options.settings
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
    settings: dict[str, str],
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
    interactive, rules, words, is_fair = (
        seating.interactive,
        options.rules_with(ruleset, settings),
        by_hand.words,
        seed is None,
    )
    has_players = bool(rules.ruleset.side_kinds)
    if seed is None and ((interactive and has_players) or (not sheet and lineup != Lineup())):
        seed = seed_or_new()
    with RecordedGame(rules, seed if interactive or words else None) as game:
        if report:
            report_named(game.ruleset, report)
        if words:
            drawing.commit(game, is_fair)
        _add_by_hand(game, by_hand, sources)
        if (
            words
            and not (sheet or interactive)
            and (seed is not None or not starting.sample_of(rules))
        ):
            drawing.autoplay(game, seed_or_new(seed), words, lineup)
        elif sheet or not interactive:
            starting.start(game, sheet, seed, sources._replace(reply=reply), lineup)
        if words:
            drawing.draw_all_due(game, words)
        elif (save or interactive) and is_fair and not (game.is_seeded or game.is_settled):
            drawing.commit(game)
        # It checks its options, so it comes before the file is made.
        prompt = _prompt(game, sources, lineup, seating, explain, words) if interactive else None
        if save:
            game.save(save)
        console.messages(chance_lines(game))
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
        words = by_hand.words
        # Whoever mends a mistake runs the whole command again.
        with game.transaction():
            if seed is not None and (words or game.ledger.secret):
                game.seed = seed
                drawing.commit(game, is_fair=False)
            _add_by_hand(game, by_hand, sources)
            if sheet:
                starting.add_sheet(game, sheet, sources._replace(reply=reply))
            if words:
                drawing.draw_all_due(game, words)
        if seating.interactive:
            if seed is None and not game.is_seeded and (words or not game.ruleset.side_kinds):
                drawing.commit(game)
            if seed is not None or game.ruleset.side_kinds:
                game.seed = seed_or_new(game.seed if seed is None else seed)
            console.messages(chance_lines(game))
            finish(_prompt(game, sources, Lineup(), seating, False, words).run(), as_json, report)
        if seed is not None:
            console.message(f"Seed {seed}")
            if words:
                drawing.autoplay(game, seed, words)
            else:
                starting.autoplay(game, seed)
        finish(game, as_json, report)


def _add_by_hand(game: RecordedGame, by_hand: options.ByHand, sources: Sources) -> None:
    starting.add_setup(game, *by_hand.setups)
    if by_hand.stream_start:
        set_stream_start(game, by_hand.stream_start)
    completer = sources.completer(game.rules) if by_hand.entries else None
    for text in by_hand.entries:
        input, _ = EntryReader(game.run, completer).addressed(text)
        if by_hand.words and input not in game.run.accepted():
            drawing.draw_all_due(game, by_hand.words)
        game.enter(EntryReader(game.run, completer).from_option(text))


def _prompt(
    game: RecordedGame,
    sources: Sources,
    lineup: Lineup,
    seating: options.Seating,
    explain: bool,
    words: str | None,
) -> Prompt:
    from rulec.cli.terminal.prompt import Prompt, take_seats
    from rulec.live.live_game import LiveGame

    seated(game.rules, type(game.run.machine), lineup)  # It refuses a wrong lineup.
    live = LiveGame(game, sources.completer(game.rules), lineup)
    live.words = words or ""
    take_seats(live, seating.human, seating.own_dice, lineup)
    return Prompt(live, explain)
