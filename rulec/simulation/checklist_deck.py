"""Deals a real product's cards in place of those that the ruleset's generator makes up."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping, Sequence

from attrs import evolve, frozen

from rulec import ir, runtime
from rulec.compiler import CompiledRules
from rulec.diagnostics import Diagnostic, notice, problem
from rulec.engine.autoplay import Autoplayer, Move
from rulec.engine.codec import Codec
from rulec.entries.completion import Sources
from rulec.entries.sheets import SheetReader, completer_of, key_of, sheet_of
from rulec.lowering.playing import marks_of
from rulec.runtime import Advice, Value, Values
from rulec.serialise import Json

Sort = tuple[bool, ...]


@frozen
class Deck:
    """`cards` holds the JSON of values of the record `type`."""

    name: str
    type: ir.Type
    cards: Sequence[Json]
    notices: Sequence[Diagnostic]


def read_deck(rules: CompiledRules, sources: Sources) -> Deck:
    """The ruleset's own `sheet` rule makes a card of each line of the checklist."""
    sheet, table = sheet_of(rules), completer_of(rules, sources).deck()
    # The rule needs cells that no checklist has. They do not go into the card, so any will do.
    filler = {
        key_of(column): str(next(iter(rules.ruleset.values_of(column.type)), 1))
        for column in sheet.columns
        if key_of(column) not in table.columns and column.is_required
    }
    rows = tuple(evolve(row, cells={**filler, **row.cells}) for row in table.rows)
    facts, _ = SheetReader(rules).facts_of(
        evolve(table, columns=(*table.columns, *filler), rows=rows)
    )
    cards = [
        (parameter.type, fact.arguments[parameter.name])
        for fact in facts
        for parameter in rules.ruleset.input[fact.input].event.parameters
        if parameter.type.form == "record" and not parameter.options
    ]
    if not cards:
        raise problem(f"The sheet of {rules.name} makes no card of these rows.", place=table.path)
    message = f"Dealing from {len(cards):,} cards."
    hint = "A checklist gives no odds, so autographs and junk come at the generator's rates."
    notices = (*table.notices, notice(message, place=table.path, hint=hint))
    return Deck(table.path, cards[0][0], [json for _, json in cards], notices)


def piles_of(deck: Deck, ruleset: ir.Ruleset, values: Codec) -> dict[Sort, list[Value]]:
    marks, piles = marks_of(ruleset.record[deck.type.name]), defaultdict(list)
    for json in deck.cards:
        card = values.decode(deck.type, json)
        piles[_sort_of(card, marks)].append(card)
    return piles


def plainest(piles: Mapping[Sort, object]) -> Sort:
    """It stands in for a sort that the deck lacks."""
    return min(piles, key=sum)


def deal_from(deck: Deck, player: Autoplayer, ruleset: ir.Ruleset, values: Codec) -> None:
    """The generator still says how many cards come, and of which sort; the deck says which.

    A card's sort is which of its numbers are above 0 and which of its yes-or-no fields hold.
    """
    marks, piles = marks_of(ruleset.record[deck.type.name]), piles_of(deck, ruleset, values)

    def dealt(move: Move) -> Move:
        for place, each in enumerate(ruleset.input[move.name].event.parameters):
            if each.type == deck.type and not each.options:
                move = move._replace(advise=_dealing(move.advise, place, marks, piles))
        return move

    player.rewire(dealt)


def _dealing(
    made_up: Advice, place: int, marks: Sequence[int], piles: Mapping[Sort, Sequence[Value]]
) -> Advice:
    spare = piles[plainest(piles)]

    def advise(machine: runtime.Machine, stream: runtime.Random) -> Values | None:
        if (arguments := made_up(machine, stream)) is None:
            return None
        pile = piles.get(_sort_of(arguments[place], marks), spare)
        return (*arguments[:place], runtime.pick(stream, pile), *arguments[place + 1 :])

    return advise


def _sort_of(card: Value, marks: Sequence[int]) -> Sort:
    assert isinstance(card, tuple)
    return tuple([bool(card[place]) for place in marks])
