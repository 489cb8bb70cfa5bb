"""`rulec replay`."""

from __future__ import annotations

import functools
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

import click

from rulec.cli.terminal import console
from rulec.compiler import load
from rulec.english import listed
from rulec.games.game import RecordedGame
from rulec.games.outcome_diff import by_holder, differences, gains, not_known
from rulec.games.replay import replayed
from rulec.shop import deeds
from rulec.shop.notes import Deed
from rulec.shop.shelf import read_shelf
from rulec.shop.shop import Shop, carry_out
from rulec.storage.game_file import GameFile


@click.command()
@click.argument("files", type=console.FILE, nargs=-1, required=True, metavar="GAME...")
@click.option(
    "--under", metavar="RULESET", help="The rules to play by. Each game's own by default."
)
@click.option("--without", type=int, multiple=True, metavar="RULING", help="Leave this ruling out.")
@click.option("--owe", metavar="REASON", help="Record what each owner gains as owed to them.")
@console.json_option
@click.pass_context
def replay(
    context: click.Context,
    files: Sequence[Path],
    under: str | None,
    without: Sequence[int],
    owe: str | None,
    as_json: bool,
) -> None:
    """Show who would gain or lose what under other rules, or without a ruling.

    The saved games do not change.
    """

    if not under and not without:
        raise click.UsageError("Say what differs: --under RULESET, --without RULING or both.")
    if without and len(files) > 1:
        raise click.UsageError("Each game numbers its own rulings, so --without takes one game.")
    rules = load(under) if under else None
    results = []
    for file in _each_once(files):
        game = RecordedGame.open(file)
        console.messages(game.remarks)
        results.append((file, game.ruleset, differences(game.run, replayed(game, rules, without))))
    totals = by_holder([party for _, _, found in results for party in found.parties])
    unknown = [*dict.fromkeys(x for _, _, found in results for x in found.not_known)]
    if as_json:
        games = [
            {
                "game": str(file),
                "ruleset": own.name,
                "version": own.version,
                "fingerprint": own.fingerprint,
                "under_fingerprint": (rules.ruleset if rules else own).fingerprint,
                "under": (rules or own).version,
                "without": list(without),
                **found.to_json(),
            }
            for file, own, found in results
        ]
        console.result_json(
            {"games": games, "owners": [each.to_json() for each in totals], "not_known": unknown}
        )
    else:
        for file, own, found in results:
            # Two texts of one number are told apart.
            is_twin = rules and rules.version == own.version and rules.ruleset.stamp != own.stamp
            how = [f"under {rules.ruleset.stamp if is_twin else rules.version}"] if rules else []
            if without:
                how.append(f"without ruling {listed(map(str, without), 'and')}")
            played = f"played under {own.name} {own.stamp if is_twin else own.version}"
            console.result(f"{file}, {played}, replayed {' '.join(how)}:")
            for line in found.lines or ["Nobody gains or loses anything."]:
                console.result(f"  {line}")
        if totals:
            console.result("\n".join(["In all, by owner:", *(f"  {each}" for each in totals)]))
        if unknown and totals:
            console.result(f"  {not_known(unknown)}")
    for file, _, found in results if owe is not None else ():
        _record_owed(file, gains(found.parties), owe or "")
    is_waiting = any(found.waiting_after for _, _, found in results)
    context.exit(console.WAITING if is_waiting else console.DONE)


def _record_owed(file: Path, lacking: Mapping[str, str], why: str) -> None:
    def owe(owner: str, shop: Shop) -> Deed:
        game, cards = shop.shelf.games[0], lacking[owner]
        return deeds.owe(shop, shop.buyer_in(game, owner), cards, "", why, f"{game.id} {cards}")

    for owner in lacking:
        console.message(carry_out(read_shelf([file]), functools.partial(owe, owner)))
    if not lacking:
        console.message(f"No owner gains a card or a prize in {file}, so nothing is owed.")


def _each_once(files: Sequence[Path]) -> Iterator[Path]:
    """A copy of a game would count its gains and losses twice."""
    seen: list[GameFile] = []
    for file in map(GameFile.at, files):
        same = (x for x in seen if (x.header, x.ledger) == (file.header, file.ledger))
        if original := next(same, None):
            console.message(f"{file.path} is the same game as {original.path}, so it counts once.")
        else:
            seen.append(file)
            yield file.path
