"""`rulec table`."""

from __future__ import annotations

import contextlib
from pathlib import Path

import click

from rulec.cli.terminal import console, options
from rulec.entries.completion import Sources
from rulec.files import command_line


@click.command()
@click.argument("target", metavar="[RULESET|GAME]", required=False)
@click.option(
    "--port", type=click.IntRange(0, 65535), help="Listen on this port; 0 is any free one."
)
@click.option(
    "--host",
    default="127.0.0.1",
    help="Listen here, such as 0.0.0.0 for your network. All but the overlay then needs a token.",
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

    The rules desk is at /rules, and needs no game.
    """
    import threading
    import webbrowser

    from rulec.cards.catalogue import Catalogue
    from rulec.table import game_files, server

    if target is None and (save or seed is not None):
        raise click.UsageError("--save and --seed need a ruleset to play.")
    catalogue = Catalogue.load(*sources)
    address = server.listen(host, port)
    with address.socket, contextlib.ExitStack() as stack:
        live = None
        if target is None:
            console.result(f"Rules:   {address.table}")
            console.message("Every change is saved at once. Ctrl+C stops.")
        else:
            live = seated = game_files.TableGame(
                game_files.open_game(target, save, seed), catalogue
            )
            stack.callback(lambda: seated.game.close())
            console.messages([*live.game.notices, f"Seed {live.game.seed}"])
            console.result(f"Game:    {live.path}")
            console.result(f"Table:   {address.table}")
            console.result(f"Overlay: {address.base}/overlay")
            again = command_line("rulec", "table", live.path)
            console.message(f"Every entry is saved at once. Ctrl+C stops; `{again}` goes on.")
        if not no_browser:
            threading.Thread(target=webbrowser.open, args=[address.table], daemon=True).start()
        server.serve(live, address, test_games)
