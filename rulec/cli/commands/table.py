"""`rulec table` and `rulec record`."""

from __future__ import annotations

import contextlib
from pathlib import Path

import click

from rulec.cli.terminal import console, options
from rulec.cli.terminal.outcome import chance_lines
from rulec.diagnostics import RulecError
from rulec.engine.autoplay import sides_of
from rulec.entries.completion import Sources
from rulec.files import command_line, failed
from rulec.output_files import RECORD


@click.command()
@click.argument("target", metavar="[RULESET|GAME]", required=False)
@click.option(
    "--port", type=click.IntRange(0, 65535), help="Listen on this port; 0 is any free one."
)
@click.option(
    "--host",
    default="127.0.0.1",
    help="Listen here, such as 0.0.0.0 for your network. The dealer and each seat then get a link.",
)
@click.option("--no-browser", is_flag=True, help="Do not open the page.")
@click.option(
    "--save", type=console.FILE, metavar="GAME", help="The new file; by default in games/."
)
@click.option(
    "--test-games",
    type=click.IntRange(1),
    metavar="N",
    help="Made-up games for each draft at the rules desk.",
)
@options.sources
@console.seed_option
def table(
    target: str | None,
    port: int | None,
    host: str,
    no_browser: bool,
    save: Path | None,
    test_games: int | None,
    sources: Sources,
    seed: int | None,
) -> None:
    """Run a new or a saved game in the browser, with a stream overlay at /overlay.

    With no argument it opens your home page, which lists your games. The rules desk is at /rules.
    """
    import threading
    import webbrowser

    from rulec.cards.answers import gather_answers
    from rulec.cards.catalogue import Catalogue
    from rulec.table import game_files, server
    from rulec.table.guard import seat_link
    from rulec.table.venue import Venue

    if target is None and (save or seed is not None):
        raise click.UsageError("--save and --seed need a ruleset to play.")
    catalogue = Catalogue.load(sources.players, sources.checklist)
    try:
        gather_answers()
    except RulecError as error:
        console.message(f"Your checklist answers were not copied to this folder.\n{error}")
    address = server.listen(host, port)
    with address.socket, contextlib.ExitStack() as stack:
        live = (
            game_files.TableGame(game_files.open_game(target, save, seed), catalogue)
            if target
            else None
        )
        venue = stack.enter_context(contextlib.closing(Venue(live, catalogue)))
        if live is None:
            console.result(f"Home:    {address.table}")
            console.result(f"Overlay: {address.base}/overlay")
            console.message("Every change is saved at once. Ctrl+C stops.")
        else:
            console.messages([*live.game.notices, *chance_lines(live.game)])
            console.result(f"Game:    {live.path}")
            console.result(f"Table:   {address.table}")
            console.result(f"Overlay: {address.base}/overlay")
            for side in sides_of(live.ruleset) if address.token else ():
                console.result(
                    f"Seat:    {address.base}{seat_link(address.token or '', side)} ({side})"
                )
            again = command_line("rulec", "table", live.path)
            console.message(f"Every entry is saved at once. Ctrl+C stops; `{again}` goes on.")
            if not (save or Path(target or "").is_file()):
                venue.look_for_unfinished()
        if venue.unfinished:
            other = command_line("rulec", "table", venue.unfinished.path)
            console.message(
                f"Your last game is not finished. The page offers it, as does `{other}`."
            )
        if not no_browser:
            threading.Thread(target=webbrowser.open, args=[address.table], daemon=True).start()
        server.serve(venue, address, test_games)


@click.command()
@click.argument("game", type=console.FILE)
@click.option("--out", type=console.FILE, help="The page to write; by default beside the game.")
def record(game: Path, out: Path | None) -> None:
    """Write a game's record for its buyers: one web page, with no address on it."""
    from rulec.games.game import RecordedGame
    from rulec.table.record import record_page

    page, out = record_page(saved := RecordedGame.open(game)), out or game.with_suffix(".html")
    try:
        RECORD.write(out, page.encode())
    except OSError as error:
        raise failed("The record was not written", error, out) from None
    console.messages(saved.notices)
    console.result(str(out))
