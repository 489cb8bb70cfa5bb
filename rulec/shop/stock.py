"""What earlier games mean for a new set-up: prizes that are gone, and known screen names."""

from __future__ import annotations

from collections.abc import Sequence

from rulec import ir
from rulec.engine.facts import Fact
from rulec.english import joined
from rulec.entries.setup_tables import buyer_in, with_screen_name
from rulec.runtime import plain
from rulec.serialise import short_digest, texts_of
from rulec.shop.labels import label_in
from rulec.shop.shop import Shop


def in_stock(shop: Shop, rows: Sequence[Fact]) -> tuple[list[Fact], list[str]]:
    """Leaves out the rows that were won, and tells of them and of any others with their words."""
    won = {prize.row: (game, prize) for game, prize in shop.won()}
    by_words = {plain(prize.words): f"{prize.words} ({game.name})" for game, prize in won.values()}
    left = [each for each in rows if short_digest(each.content) not in won]
    found = filter(None, (won.get(short_digest(each.content)) for each in rows))
    gone = {f"{prize.words} ({game.name})": prize.words for game, prize in found}
    texts = {plain(x) for each in left for x in texts_of(dict(each.arguments))}
    alike = [by_words[x] for x in sorted(texts - {*map(plain, gone.values())}) if x in by_words]
    remarks = []
    if gone:
        remarks.append(
            f"Left out, as won before: {joined(gone)}. Stock, under Buyers, puts one back."
        )
    if alike:
        remarks.append(f"Check that you still have these, since the like was won: {joined(alike)}.")
    return left, remarks


def with_screen_names(shop: Shop, ruleset: ir.Ruleset, rows: Sequence[Fact]) -> list[Fact]:
    """A known buyer has one screen name, so the overlay and the record show that one."""

    def named(row: Fact) -> Fact:
        buyer = shop.buyers.of(label_in(sale).key) if (sale := buyer_in(ruleset, row)) else None
        if buyer and (buyer.has_chosen or (buyer.screen_name and not sale["screen name"])):
            return with_screen_name(ruleset, row, buyer.screen_name)
        return row

    return [*map(named, rows)]
