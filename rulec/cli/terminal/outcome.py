"""Prints a game as JSON, as one report or for people, and exits with its status."""

from __future__ import annotations

from collections.abc import Callable
from typing import NoReturn, TypeVar

import click

from rulec.cli.terminal import console
from rulec.draws.account import NOT_FAIR
from rulec.draws.drawing import commitment_of
from rulec.draws.urns import is_drawn
from rulec.engine.display import compact
from rulec.engine.status import AwaitedRuling, Waiting
from rulec.files import command_line
from rulec.games.game import RecordedGame
from rulec.live.board import import_notices, report_csv

F = TypeVar("F", bound=Callable[..., object])


def narration_options(command: F) -> F:
    narrate = click.option(
        "--narrate/--no-narrate",
        default=None,
        help="Tell the game step by step. A game between players is told by default.",
    )
    explain = click.option("--explain", is_flag=True, help="Show how each result was worked out.")
    return narrate(explain(command))


def chance_lines(game: RecordedGame) -> list[str]:
    """Where a game's chance comes from."""
    seed = [] if game.seed is None else [f"Seed {game.seed}"]
    if (commitment := commitment_of(game)) is None:
        return seed
    return [*seed, NOT_FAIR] if game.is_seeded else [f"Commitment {commitment}"]


def finish(
    game: RecordedGame,
    as_json: bool,
    report: str | None = None,
    *,
    narrate: bool | None = False,
    explain: bool = False,
) -> NoReturn:
    console.messages(game.notices)
    waiting = game.waiting
    if report and as_json:
        console.result_json(game.run.report(report))
    elif report:
        console.messages(import_notices(game.run, report))
        click.echo(report_csv(game.run, report), nl=False)
    elif as_json:
        console.result_json(game.to_json())
    else:
        from rulec.cli.terminal import board

        has_players = any(input.chooser for input in game.rules.ruleset.inputs)
        board.print_game(
            game.run, explain or (has_players if narrate is None else narrate), explain
        )
    if waiting and (report or not as_json):
        (console.message if report else console.result)(waiting_text(game, waiting))
    click.get_current_context().exit(console.WAITING if waiting else console.DONE)


def waiting_text(game: RecordedGame, waiting: Waiting) -> str:
    if not isinstance(waiting, AwaitedRuling):
        resume = command_line("rulec", "resume", game.path, "SHEET")
        advice = f"\nGo on with `{resume}`, `--enter` or `--interactive`." if game.path else ""
        if all(is_drawn(game.ruleset, game.ruleset.input[x]) for x in waiting.options):
            draw = (
                f"Go on with `{command_line('rulec', 'resume', game.path)}`"
                if game.path
                else "Play again"
            )
            advice = f'\n{draw} and `--draw "WORDS FROM OUTSIDE"`.' if waiting.options else advice
        return f"The game is not finished. {waiting.question}{advice}"
    at = f" at {waiting.at}" if waiting.at else ""
    options = ", ".join(map(compact, waiting.options))
    command = f'`{command_line("rulec", "rule", game.path or "GAME")} ANSWER --because "…"`'
    lines = [
        f"The game waits for the dealer's ruling under {waiting.clause}{at}.",
        f"  {waiting.question}",
        f"  Options: {options}" if options else f"  Answer with: {waiting.answer}",
        f"Record it with {command}."
        if game.path
        else f"Play again with `--save GAME`, then {command}.",
    ]
    return "\n".join(lines)
