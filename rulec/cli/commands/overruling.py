"""`rulec why` and `rulec rule`."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import NoReturn

import click

from rulec.cli.commands.editing import change, game_argument, preview_option
from rulec.cli.terminal import console, options
from rulec.cli.terminal.outcome import finish, waiting_text
from rulec.diagnostics import problem
from rulec.engine import rulings
from rulec.engine.facts import Ruling
from rulec.engine.rulings import ruling_text
from rulec.engine.status import AwaitedRuling
from rulec.explain import overridable, query
from rulec.files import command_line
from rulec.games import corrections
from rulec.games.game import RecordedGame
from rulec.storage.actions import MakeRuling

_MOST_USES = 12


@click.command()
@game_argument
@click.argument("words", nargs=-1)
@options.viewer
@console.json_option
def why(file: Path, words: Sequence[str], viewer: str | None, as_json: bool) -> None:
    """Give the clauses, rulings and entries behind a result.

    WORDS name a team, a player, "entry 12", "row 12" of the sheet, "play 14" of a report, a
    clause or "ruling 1", and may add what about it: "Ravens points".
    """

    game = RecordedGame.open(file)
    console.messages(game.remarks)
    explanation = query.why(options.seen_as(game, viewer), words)
    if as_json:
        console.result_json(explanation.to_json())
    else:
        console.result(explanation)


# An answer may be a negative number, which would otherwise be taken for an option.
@click.command(context_settings={"ignore_unknown_options": True})
@game_argument
@click.argument("answer", nargs=-1)
@click.option("--because", metavar="TEXT", help="The reason. It goes into the amendment.")
@click.option("--by", metavar="NAME", default="", help="Who ruled.")
@click.option("--override", metavar="WHAT", help="Overrule this definition, such as owner.")
@click.option(
    "--for",
    "subject",
    metavar="SUBJECT",
    help='Whose: a name, "entry 12", "play 14". On its own, lists what can be overruled.',
)
@click.option("--withdraw", type=int, metavar="N", help="Take back ruling N.")
@preview_option
@console.json_option
def rule(
    file: Path,
    answer: Sequence[str],
    because: str | None,
    by: str,
    override: str | None,
    subject: str | None,
    withdraw: int | None,
    preview: bool,
    as_json: bool,
) -> None:
    """Record a ruling: answer the open question, or override a value.

    With no ANSWER, show the open question and the rulings so far.
    """

    for word in answer:
        if word.startswith("-") and not word[1:].isdigit():
            raise click.NoSuchOption(word, possibilities=["--because", "--override", "--for"])
    if withdraw is not None:
        if answer or override or subject:
            raise click.UsageError("--withdraw takes no answer. Rule again afterwards.")
        change(file, lambda game: corrections.withdrawing(game, withdraw), preview, as_json)
    if not answer:
        if override or (because and not subject):
            waiting = RecordedGame.open(file).waiting
            is_asked = isinstance(waiting, AwaitedRuling) and not override
            hint = f"The question is: {waiting.question}" if waiting and is_asked else ""
            raise problem("The answer is missing. Give it after the game's file.", hint=hint)
        _show(RecordedGame.open(file), subject, as_json)
    if subject and not override:
        hint = "Leave the answer out to see what can be overruled."
        raise problem("`--for` needs `--override` and what is overruled.", hint=hint)

    def ruling(game: RecordedGame) -> Ruling:
        text = " ".join(answer)
        if override:
            return overridable.overruling(game, override, subject or "", text)
        return rulings.answering(game.run, text)

    if preview:
        change(file, lambda g: [MakeRuling(g.signed(ruling(g), because or "-", by))], True, as_json)
    with RecordedGame.open(file, write=True) as game:
        _record(game, game.signed(ruling(game), because or "", by), as_json)


def _record(game: RecordedGame, ruling: Ruling, as_json: bool) -> NoReturn:

    found = corrections.apply(game, corrections.overruling(game, ruling))
    console.message(ruling_text(ruling))
    console.messages(f"  {each}" for each in (found.parties if ruling.is_override else ()))
    command = command_line("rulec", "amend", game.rules.name, "--from", game.path)
    console.message(f"After the game, write it into the rules with `{command}`.")
    finish(game, as_json)


def _show(game: RecordedGame, subject: str | None, as_json: bool) -> NoReturn:

    context = click.get_current_context()
    if subject:
        uses = overridable.overridable_for(game, subject)
        if as_json:
            console.result_json([each.to_json() for each in uses])
        for use in () if as_json else uses[:_MOST_USES]:
            console.result(f'{use}\n    --override "{use.definition.name}" --for "{use.whose}"')
        if len(uses) > _MOST_USES and not as_json:
            console.message(f"`--json` lists all {len(uses)}.")
        context.exit(console.DONE)
    if as_json:
        finish(game, as_json)
    console.messages(game.notices)
    for ruling in game.ledger.rulings:
        console.result(ruling_text(ruling))
    waiting = game.waiting
    console.result(
        waiting_text(game, waiting) if waiting else "The game is over, with no question open."
    )
    context.exit(console.WAITING if waiting else console.DONE)
