"""Deals a real product's cards in place of those that the ruleset's generator makes up."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from attrs import evolve, frozen

from rulec import ir, runtime
from rulec.compiler import Rules
from rulec.diagnostics import Diagnostic, problem
from rulec.engine.autoplay import Advice, Autoplayer, Move
from rulec.engine.codec import Codec, Json
from rulec.entries.sheets import facts_of, sheet_of

Sort = tuple[bool, ...]


@frozen
class Deck:
    """`cards` holds the JSON of values of the record `type`."""

    name: str
    type: ir.Type
    cards: Sequence[Json]
    notices: Sequence[Diagnostic]


def read_deck(rules: Rules, checklist: Path | None, players: Path | None) -> Deck:
    """The ruleset's own `sheet` rule makes a card of each line of the checklist."""
    from rulec.cards import Catalogue

    sheet = sheet_of(rules)
    if not sheet.contents:
        raise problem(f"The sheets of {rules.name} do not hold trading cards.")
    table = Catalogue.load(players, checklist).deck()
    # What a checklist cannot know, such as a card's pack, does not go into the card.
    filler = {
        column.headers[0]: str(ir.plain_value(kind.rows[0].cells[0])) if kind else "1"
        for column in sheet.columns
        for kind in [rules._ir.table.get(column.type.name)]
        if column.headers[0] not in table.columns and (column.is_required or kind)
    }
    rows = tuple(evolve(row, cells={**filler, **row.cells}) for row in table.rows)
    facts, _ = facts_of(rules, evolve(table, columns=(*table.columns, *filler), rows=rows))
    cards = [
        (parameter.type, fact.arguments[parameter.name])
        for fact in facts
        for parameter in rules._ir.input[fact.input].event.parameters
        if parameter.type.form == "record" and not parameter.options
    ]
    if not cards:
        raise problem(f"The sheet of {rules.name} makes no card of these rows.", place=table.path)
    message = f"Dealing from {len(cards):,} cards."
    hint = "A checklist gives no odds, so autographs and junk come at the generator's rates."
    notice = Diagnostic(message, hint=hint, place=table.path, severity="notice")
    return Deck(table.path, cards[0][0], [json for _, json in cards], (*table.notices, notice))


def deal_from(deck: Deck, player: Autoplayer, ruleset: ir.Ruleset, values: Codec) -> None:
    """The generator still says how many cards come, and of which sort; the deck says which.

    A card's sort is which of its numbers are above 0 and which of its yes-or-no fields hold.
    """
    fields = ruleset.record[deck.type.name].fields
    marks = [place for place, each in enumerate(fields) if each.type in (ir.NUMBER, ir.TRUTH)]
    piles: dict[Sort, list[Any]] = defaultdict(list)
    for json in deck.cards:
        card = values.decode(deck.type, json)
        piles[tuple(bool(card[place]) for place in marks)].append(card)

    def dealt(move: Move) -> Move:
        for place, each in enumerate(ruleset.input[move.name].event.parameters):
            if each.type == deck.type and not each.options:
                move = move._replace(advise=_dealing(move.advise, place, marks, piles))
        return move

    player.rewire(dealt)


def _dealing(
    made_up: Advice, place: int, marks: Sequence[int], piles: Mapping[Sort, Sequence[Any]]
) -> Advice:
    plainest = piles[min(piles, key=sum)]

    def advise(machine: runtime.Machine, stream: runtime.Random) -> tuple[Any, ...] | None:
        if (arguments := made_up(machine, stream)) is None:
            return None
        pile = piles.get(tuple([bool(arguments[place][mark]) for mark in marks]), plainest)
        return (*arguments[:place], runtime.pick(stream, pile), *arguments[place + 1 :])

    return advise
