"""`rulec table`."""

from __future__ import annotations

from pathlib import Path

import click

from rulec.cli.terminal import console, options
from rulec.entries.completion import Sources
from rulec.files import command_line


@click.command()
@click.argument("target", metavar="RULESET|GAME")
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
@options.sources
@console.seed_option
def table(
    target: str,
    port: int | None,
    host: str,
    no_browser: bool,
    save: Path | None,
    sources: Sources,
    seed: int | None,
) -> None:
    """Run a new or a saved game in the browser, with a stream overlay at /overlay."""
    import threading
    import webbrowser

    from rulec.cards.catalogue import Catalogue
    from rulec.table import game_files, server

    catalogue = Catalogue.load(*sources)
    address = server.listen(host, port)
    with address.socket:
        game = game_files.open_game(target, save, seed)
        live = game_files.TableGame(game, catalogue)
        console.messages([*live.game.notices, f"Seed {live.game.seed}"])
        console.result(f"Game:    {live.path}")
        console.result(f"Table:   {address.table}")
        console.result(f"Overlay: {address.base}/overlay")
        again = command_line("rulec", "table", live.path)
        console.message(f"Every entry is saved at once. Ctrl+C stops; `{again}` goes on.")
        if not no_browser:
            threading.Thread(target=webbrowser.open, args=[address.table], daemon=True).start()
        try:
            server.serve(live, address)
        finally:
            live.game.close()
