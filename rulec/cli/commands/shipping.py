"""`rulec parcels`, `rulec buyers` and `rulec publish`."""

from __future__ import annotations

import functools
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import click
from attrs import asdict

from rulec.cli.terminal import console
from rulec.cli.terminal.progress import progress_shown
from rulec.diagnostics import RulecError, notice, problem
from rulec.english import counted, joined
from rulec.games.replay import game_paths
from rulec.serialise import JsonObject
from rulec.shop import deeds, packing
from rulec.shop.buyers import Buyer
from rulec.shop.label_exports import read_export, ship_exported
from rulec.shop.labels import label_in
from rulec.shop.notes import Deed
from rulec.shop.parcels import Parcel
from rulec.shop.shelf import Shelf, read_shelf
from rulec.shop.shop import Shop, carry_out
from rulec.tabular.tables import read_grids


@click.command()
@click.argument("games", type=console.FILE, nargs=-1, required=True, metavar="GAME...")
@click.option(
    "--report",
    type=click.Choice(list(packing.REPORTS), case_sensitive=False),
    help="Print the labels, or every card, as CSV.",
)
@click.option(
    "--shipped",
    type=console.FILE,
    metavar="FILE",
    help="Mark parcels as shipped, from a label service's export.",
)
@console.json_option
@click.pass_context
def parcels(
    context: click.Context,
    games: Sequence[Path],
    report: str | None,
    shipped: Path | None,
    as_json: bool,
) -> None:
    """Make one parcel for each buyer, of their unshipped cards in these games or folders."""
    shelf = _shelf(games)
    if faults := [each for each in shelf.notices if each.severity != "notice"]:
        raise RulecError(*faults)
    if shipped:
        table = read_export(functools.partial(read_grids, shipped))
        deed = functools.partial(ship_exported, table=table, as_printed=False)
        console.message(carry_out(shelf, deed, ships_unfinished=True))
    shop = Shop(shelf, ships_unfinished=True)
    found = [each for each in shop.parcels if each.buyer.purchases]
    unfinished = [
        notice(f"Do not ship yet. {' '.join(each.loose_ends)}", place=str(each.path))
        for each in shop.games
        if each.loose_ends
    ]
    console.messages([*shop.notices, *unfinished, *packing.notices_of(shop, found)])
    if report and as_json:
        console.result_json(packing.REPORTS[report](shop, found))
    elif report:
        click.echo(packing.csv_of(report, shop, found), nl=False)
    elif as_json:
        console.result_json({"parcels": [_parcel_json(each) for each in found]})
    else:
        console.result(
            "\n".join(x for each in found for x in _told(each)) or "Nothing waits to be shipped."
        )
    context.exit(console.WAITING if unfinished else console.DONE)


@click.command()
@click.argument("buyer", required=False)
@click.option("--same-as", metavar="BUYER", help="They are one, at that buyer's address.")
@click.option("--not", "not_", metavar="BUYER", help="They are two people.")
@click.option("--address", help="Their right address, on one line.")
@click.option("--screen-name", help="What the public site calls them.")
@click.option("--owe-cards", default="", metavar="CARDS", help="Record cards that they are owed.")
@click.option("--owe-amount", default="", metavar="AMOUNT", help="Record money that they are owed.")
@click.option("--because", default="", help="Why it is owed.")
@click.option("--made-good", type=int, metavar="DEBT", help="Close the debt of this number.")
@console.json_option
def buyers(
    buyer: str | None,
    same_as: str | None,
    not_: str | None,
    address: str | None,
    screen_name: str | None,
    owe_cards: str,
    owe_amount: str,
    because: str,
    made_good: int | None,
    as_json: bool,
) -> None:
    """List the buyers of this folder's games and what they are owed, or change one.

    BUYER is a name, a screen name or the number in the list.
    """

    def named(shop: Shop) -> Buyer:
        if buyer is None:
            raise click.UsageError("Name the BUYER first.")
        return shop.buyers.called(buyer)

    def corrected(shop: Shop) -> Deed:
        label = label_in({"name": named(shop).name, "street": address}) if address else None
        return deeds.correct(named(shop), label, screen_name)

    asked: list[tuple[object, Callable[[Shop], Deed]]] = [
        (same_as, lambda x: deeds.same_buyer(x.buyers.called(same_as or ""), named(x))),
        (not_, lambda x: deeds.two_buyers(named(x), x.buyers.called(not_ or ""))),
        (address or screen_name is not None, corrected),
        (
            owe_cards or owe_amount or because,
            lambda x: deeds.owe(x, named(x), owe_cards, owe_amount, because),
        ),
        (made_good is not None, lambda x: deeds.make_good(x, made_good or 0)),
    ]
    if len(wanted := [deed for is_asked, deed in asked if is_asked]) > 1:
        raise click.UsageError("Make one change at a time.")
    shelf = _shelf(())
    if wanted:
        console.message(carry_out(shelf, wanted[0]))
    shop = Shop(shelf)
    console.messages(shop.notices)
    shown = [
        shop.accounts[each] for each in ([named(shop)] if buyer and not wanted else shop.buyers)
    ]
    if as_json:
        console.result_json(
            {"buyers": [{"number": x.buyer.number, **_parcel_json(x)} for x in shown]}
        )
    elif not wanted:
        lines = [x for each in shown for x in _told(each, is_numbered=True)]
        for one, other, shared in shop.buyers.likenesses:
            lines.append(f"Are {one} and {other} one person? They have the same {shared}.")
            for joined_to, kept in ((one, other), (other, one)):
                command = f"rulec buyers {joined_to.number} --same-as {kept.number}"
                lines.append(f"  Yes, ship to {kept}: `{command}`")
            lines.append(f"  No: `rulec buyers {one.number} --not {other.number}`")
        console.result("\n".join(lines) or "No game in this folder has a buyer.")


@click.command()
@click.option("--out", type=console.FILE, required=True, metavar="DIR", help="The site's folder.")
def publish(out: Path) -> None:
    """Write the public site of this folder's games, with no real name or address on it."""
    from rulec.table.shop.public_site import public_site, write_public_site

    if out.is_file():
        raise problem("This is a file.", place=str(out), hint="Name a folder for the site.")
    shop = Shop(_shelf(()))
    with progress_shown() as progress:
        site = public_site(shop, progress)
    write_public_site(out, site.files)
    console.messages(site.notices)
    games = counted(site.games, "game")
    console.result(f"Wrote {out} ({games}). Open {out / 'index.html'} in a browser.")


def _shelf(named: Sequence[Path]) -> Shelf:
    with progress_shown() as progress:
        return read_shelf(game_paths(named), progress=progress)


def _told(parcel: Parcel, is_numbered: bool = False) -> Iterator[str]:
    buyer = parcel.buyer
    number = f"{buyer.number}. " if is_numbered else ""
    yield number + ", ".join(filter(None, (str(buyer), buyer.screen_name)))
    if parcel.lots:
        games = joined(each.name for each in parcel.games)
        by = f", by {parcel.ship_by}" if parcel.ship_by else ""
        yield f"   To ship{by}: {counted(parcel.count, 'card')} of {games}"
    for lot in (each for each in parcel.lots if each.is_owed):
        yield f"   Owed: {lot.words}. {lot.why}"
    for debt in parcel.debts:
        yield f"   Owed (debt {debt.number}): {debt.owed.words}. {debt.owed.why}"


def _parcel_json(parcel: Parcel) -> JsonObject:
    return {
        **asdict(parcel.buyer.label),
        "screen_name": parcel.buyer.screen_name or None,
        "games": [str(each.path) for each in parcel.games],
        "cards": parcel.count,
        "ship_by": parcel.ship_by or None,
        "owed": [
            *(
                {"debt": None, "cards": lot.words, "amount": "", "why": lot.why}
                for lot in parcel.lots
                if lot.is_owed
            ),
            *(
                {"debt": number, "cards": debt.cards, "amount": debt.amount, "why": debt.why}
                for number, _, debt in parcel.debts
            ),
        ],
    }
