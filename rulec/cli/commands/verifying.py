"""`rulec verify`."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path

import click
from attrs import asdict

from rulec.cli.terminal import console
from rulec.draws.account import MAKERS, Account, account_of
from rulec.draws.record_page import account_in
from rulec.english import counted, listed
from rulec.games.game import RecordedGame
from rulec.storage.game_file import is_game_file


@click.command()
@click.argument("file", type=console.FILE, metavar="GAME|RECORD")
@console.json_option
@click.pass_context
def verify(context: click.Context, file: Path, as_json: bool) -> None:
    """Check the draws of a saved game, or of its record."""
    is_game = is_game_file(file) or file.suffix == ".game"
    account = account_of(RecordedGame.open(file)) if is_game else account_in(file)
    if as_json:
        console.result_json(
            {
                "commitment": account.commitment,
                "secret": account.secret,
                "draws": [asdict(each) for each in account.draws],
                "seeded": account.is_seeded,
                "holds": not account.faults,
                "faults": list(account.faults),
            }
        )
    else:
        console.result("\n".join(_told(account)))
    context.exit(console.FAILED if account.faults else console.DONE)


def _told(account: Account) -> Iterator[str]:
    yield f"Commitment: {account.commitment or 'none'}"
    if account.commitment:
        yield f"Secret:     {account.secret or 'not revealed until nothing is left to draw'}"
    for draw in account.draws:
        how = f"words “{draw.words}”" if draw.words else MAKERS[draw.by]
        picks = listed(draw.picked, "and", len(draw.picked)) or "face down"
        yield f"  {draw.label} ({how}): {picks}{'' if draw.stands else '. Taken back'}."
        yield from (f"    {each}" for each in draw.cautions)
    yield from account.faults
    if not account.faults:
        count = sum(each.words is not None for each in account.draws)
        yield f"All holds: {counted(count, 'draw follows', 'draws follow')} from the secret."
        if others := len(account.draws) - count:
            yield f"{counted(others, 'other is', 'others are')} listed, and cannot be checked."
