"""What buyers have won across games: each season's table, and each buyer's hits."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from rulec.live.slips import SlipLine
from rulec.shop.buyers import Buyer
from rulec.shop.shop import Shop
from rulec.shop.summary import GameSummary


class Season(NamedTuple):
    """One ruleset's games of one year. Its rows are ranked by the first column, then the next."""

    title: str
    columns: Sequence[str]
    rows: Sequence[tuple[Buyer, Sequence[int]]]


def seasons_of(shop: Shop) -> Iterator[Season]:
    """The latest first."""
    games: dict[tuple[str, str], list[GameSummary]] = {}
    for game in reversed(shop.games):
        games.setdefault((game.day[:4], game.ruleset), []).append(game)
    for (year, _), own in games.items():
        sums: dict[Buyer, Counter[str]] = {}
        played: dict[Buyer, set[str]] = {}
        columns: dict[str, None] = {}
        for game in own:
            for portion in game.portions:
                buyer, figures = shop.buyer_in(game, portion.owner), game.details.figures
                sums.setdefault(buyer, Counter()).update(figures.get(portion.owner, {}))
                played.setdefault(buyer, set()).add(game.id)
                columns |= dict.fromkeys(figures.get(portion.owner, ()))
        rows = [(x, [*(sums[x][name] for name in columns), len(played[x])]) for x in sums]
        rows.sort(key=lambda row: ([-each for each in row[1]], row[0].public_name.casefold()))
        if rows:
            yield Season(f"{own[0].title}, {year}", [*columns, "games"], rows)


def hits_of(shop: Shop) -> dict[Buyer, list[tuple[GameSummary, Sequence[SlipLine]]]]:
    """The latest game first."""
    found: dict[Buyer, list[tuple[GameSummary, Sequence[SlipLine]]]] = {}
    for game in reversed(shop.games):
        for portion in game.portions:
            hits = game.details.hits.get(portion.owner, [])
            found.setdefault(shop.buyer_in(game, portion.owner), []).append((game, hits))
    return found
