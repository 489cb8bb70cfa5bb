"""Prints a game as JSON, as one report or for people, and exits with its status."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NoReturn, TypeVar

import click

from rulec.cli.terminal import console
from rulec.engine.codec import json_words
from rulec.games.game import Game
from rulec.tabular import write_csv

F = TypeVar("F", bound=Callable[..., Any])


def narration_options(command: F) -> F:
    narrate = click.option(
        "--narrate/--no-narrate",
        default=None,
        help="Tell the game step by step. A game between players is told by default.",
    )
    explain = click.option("--explain", is_flag=True, help="Show how each result was worked out.")
    return narrate(explain(command))


def finish(
    game: Game,
    as_json: bool,
    report: str | None = None,
    *,
    narrate: bool | None = False,
    explain: bool = False,
) -> NoReturn:
    console.messages(game.notices)
    waiting = game.waiting
    if report and as_json:
        console.result_json(game.report(report))
    elif report:
        rows = game.report(report)
        columns = [column.name for column in game.rules._ir.report[report].columns]
        click.echo(
            write_csv(columns, ([flat(cell) for cell in row.values()] for row in rows)), nl=False
        )
    elif as_json:
        console.result_json(game.to_json())
    else:
        from rulec.cli.terminal import board

        has_players = any(input.chooser for input in game.rules._ir.inputs)
        board.print_game(
            game._run, explain or (has_players if narrate is None else narrate), explain
        )
    if waiting and (report or not as_json):
        (console.message if report else console.result)(waiting_text(game, waiting))
    click.get_current_context().exit(console.WAITING if waiting else console.DONE)


def flat(cell: object) -> object:
    """A report's cell as one value of a CSV file."""
    return " / ".join(map(str, cell)) if isinstance(cell, list) else cell


def waiting_text(game: Game, waiting: dict[str, Any]) -> str:
    file = str(game._journal.path) if game._journal else None
    if waiting["kind"] == "entry":
        advice = (
            f"\nGo on with `rulec resume {file} SHEET`, `--enter` or `--interactive`."
            if file
            else ""
        )
        return f"The game is not finished. {waiting['question']}{advice}"
    at = f" at {waiting['at']}" if waiting["at"] else ""
    lines = [
        f"The game waits for the dealer's ruling under {waiting['clause']}{at}.",
        f"  {waiting['question']}",
    ]
    options = ", ".join(map(json_words, waiting["options"]))
    lines.append(f"  Options: {options}" if options else f"  Answer with: {waiting['answer']}")
    command = f'`rulec rule {file or "GAME"} ANSWER --because "…"`'
    lines.append(
        f"Record it with {command}." if file else f"Play again with `--save GAME`, then {command}."
    )
    return "\n".join(lines)
