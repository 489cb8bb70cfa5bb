"""The unknowns of a proof: any subject, in any state, with any answers from the dealer.

Each part of an unknown value is an uninterpreted function, named by its path from the subject or
the state. Versions that are compared share one space, and so get the same subject and state.
"""

from __future__ import annotations

from collections.abc import Collection, Sequence
from typing import NamedTuple, cast

from rulec import ir
from rulec.ir import Op
from rulec.proof.symbolic.ranges import STATE, Field
from rulec.proof.symbolic.terms import Inexpressible, OpenTerm, Sort, Term
from rulec.proof.symbolic.texts import TextCodes
from rulec.proof.symbolic.values import List, Maybe, Symbolic, SymbolicRecord, Values, word_of
from rulec.runtime import LAST_DAY

Path = tuple[str, ...]

LENGTH = "#"
"""The part of a list's address that holds its length."""


class Address(NamedTuple):
    """One function, at these arguments. In a model they are constants."""

    path: Path
    arguments: tuple[Term, ...] = ()

    def part(self, name: str, *more: Term) -> Address:
        return Address((*self.path, name), (*self.arguments, *more))


class Unknown(NamedTuple):
    """`label` is how a rule would name it, if one could."""

    address: Address
    type: ir.Type
    label: ir.Expr | None
    range: ir.Range | None = None

    @property
    def is_length(self) -> bool:
        return self.type == ir.NUMBER and self.address.path[-1] == LENGTH


class Space(Values):
    def __init__(
        self,
        rulesets: Sequence[ir.Ruleset],
        bound: int | None,
        unchecked: Collection[Field] = (),
        is_shallow: bool = False,
    ) -> None:
        super().__init__(bound, is_shallow)
        self.rulesets, self._unchecked = rulesets, unchecked
        self.texts = TextCodes(self)
        self.unknowns: dict[OpenTerm, Unknown] = {}
        self.ranges: dict[str, ir.Range] = {}
        """Those that are assumed, by what they are of."""
        self.is_narrowed = False
        """Whether an unknown is kept from a value of a kind that only one version has."""
        self.is_guessed: Term = False
        """Whether some test of a list rests on items that no loop has taken."""
        self.is_everyday = self.ignores_overflow = False
        """Whether to leave out an overflow that no `SMALL` numbers cause, and whether one was."""
        self.has_chance = False
        self.loops: set[ir.Query] = set()
        self.labels: dict[Term, ir.Expr] = {}
        self._values: dict[tuple[object, ...], Symbolic] = {}

    def subject(self, parameters: Sequence[ir.Variable]) -> list[Symbolic]:
        return [
            self.value(Address(("subject", str(place))), each.type, ir.Local(each.type, each.name))
            for place, each in enumerate(parameters)
        ]

    def state(self, ruleset: ir.Ruleset, id: str, key: Symbolic, epoch: str = STATE) -> Symbolic:
        """Gives a state's unknown value. Another `epoch` has values of its own."""
        state = ruleset.state[id]
        twins = [each.state[id] for each in self.rulesets if id in each.state]
        if any((each.type, each.key) != (state.type, state.key) for each in twins):
            raise Inexpressible(f"the type of `{state.name}` has changed")
        arguments = self.key(ruleset, state.key, key) if state.key else ()
        whose = self._named(state.key, arguments) if state.key else None
        is_named = epoch == STATE and (whose or not state.key)
        if epoch == STATE and state.key:
            self.instances.note((STATE, id), self.identity(key), key)
        ranges = [None] if (STATE, id) in self._unchecked else [each.range for each in twins]
        label = ir.Read(state.type, id, whose) if is_named else None
        address = Address((epoch, id), arguments)
        return self.value(address, state.type, label, self._hull(state.name, ranges))

    def _named(self, type: ir.Type, arguments: Sequence[Term]) -> ir.Expr | None:
        if len(arguments) != 1:
            return None
        text = self.texts.text(arguments[0]) if type.form == "kind" else None
        return ir.Literal(type, text) if text else self.labels.get(arguments[0])

    def key(self, ruleset: ir.Ruleset, type: ir.Type, value: Symbolic) -> tuple[Term, ...]:
        records = [x.record[type.name] for x in self.rulesets if type.name in x.record]
        shapes = {
            tuple((x.name, x.type) for x in each.fields)
            for each in records
            if not each.has_identity
        }
        if len(shapes) > 1:
            raise Inexpressible(f"the fields of {type.described} have changed")
        return tuple(self.signature(ruleset, type, value))

    def phase(self, epoch: str = STATE) -> Term:
        label = ir.apply(Op.PHASE) if epoch == STATE else None
        symbol = self._scalar(Address((epoch, ir.PHASE)), ir.TEXT, label)
        self._among(symbol, [[*each.phases, ir.GAME_OVER] for each in self.rulesets])
        return symbol

    def value(
        self,
        address: Address,
        type: ir.Type,
        label: ir.Expr | None = None,
        range: ir.Range | None = None,
    ) -> Symbolic:
        key = address.path, repr(address.arguments), type
        if key not in self._values:
            self._values[key] = self._new(address, type, label, range)
        return self._values[key]

    def _new(
        self, address: Address, type: ir.Type, label: ir.Expr | None, range: ir.Range | None
    ) -> Symbolic:
        match type.form:
            case "nothing":
                return None
            case "optional":
                exists = label and ir.negated(ir.apply(Op.IS, label, ir.NO_VALUE))
                is_there = self._scalar(address.part("?"), ir.TRUTH, exists)
                return Maybe(self.negation(is_there), self.value(address, type.item, label, range))
            case "list":
                return self._list(address, type, label)
            case "record":
                return self._record(address, type, label)
        return self._scalar(address, type, label, range)

    def _list(self, address: Address, type: ir.Type, label: ir.Expr | None) -> List:
        counted = label and ir.apply(Op.COUNT, label)
        length = self._scalar(address.part(LENGTH), ir.NUMBER, counted, ir.Range(0, None))
        self.counted(length)
        length.has_input = False

        def of_word(name: str, sort: Sort, word: Term) -> Term:
            return self.unknown((name, address.path), sort, (*address.arguments, word))

        def item(place: Term) -> Symbolic:
            value = self.value(address.part("item", place), type.item)
            if self.bound is None and (word := word_of(value)) is not None:
                self.assume(
                    self.implies(self.is_place(place, length), of_word("holds", "Bool", word))
                )
            return value

        def holds(word: Term, _: Symbolic) -> Term:
            is_held, place = of_word("holds", "Bool", word), of_word("place", "Int", word)
            if self.is_deep():
                is_there = self.equal(cast(Term, word_of(items.at(place))), word)
                self.assume(self.implies(is_held, self.all(self.is_place(place, length), is_there)))
            return is_held

        records = (x.record.get(type.item.name) for x in self.rulesets)
        is_entered = type.item.form == "record" and any(x and x.has_identity for x in records)
        has_words = is_entered or type.item.form not in ("record", "list", "optional", "nothing")
        items = self.indexed(address.path, length.name, length, item, holds if has_words else None)
        return items

    def _record(self, address: Address, type: ir.Type, label: ir.Expr | None) -> SymbolicRecord:
        """An entered record is known by a token, which is its entry's id or else at most 0."""
        records = [each.record[type.name] for each in self.rulesets if type.name in each.record]
        token = None
        if any(each.has_identity for each in records):
            token = self._scalar(address.part(ir.IDENTITY), type, None)
            address = Address(("record", type.name), (token,))
            if label:
                self.labels[token] = label

        def field(name: str) -> Symbolic:
            if name == ir.IDENTITY and token is not None:
                return self.choice(self.compare("<", 0, token), token, 0)
            twins = [x for each in records for x in each.fields if x.name == name]
            if len({each.type for each in twins}) > 1:
                raise Inexpressible(f"the type of `{name}` has changed")
            ranges = [None] if (type.name, name) in self._unchecked else [x.range for x in twins]
            range = self._hull(f"{name} of {type.described}", ranges)
            return self.value(
                address.part(name),
                twins[0].type,
                label and ir.Field(twins[0].type, label, name),
                range,
            )

        return SymbolicRecord(field, token)

    def _scalar(
        self,
        address: Address,
        type: ir.Type,
        label: ir.Expr | None,
        range: ir.Range | None = None,
    ) -> OpenTerm:
        symbol = self.unknown(
            address.path, "Bool" if type == ir.TRUTH else "Int", address.arguments
        )
        if symbol in self.unknowns:
            return symbol
        self.unknowns[symbol] = Unknown(address, type, label, range)
        if label and type.form == "kind":
            self.labels[symbol] = label
        if type.form == "kind":
            tables = (each.table[type.name] for each in self.rulesets if type.name in each.table)
            self._among(symbol, [[*map(str, each.values)] for each in tables])
        elif type == ir.DATE:
            self.assume(self.within(symbol, 1, LAST_DAY))
        elif range:
            self.assume(self.within(symbol, range.low, range.high))
        return symbol

    def _among(self, symbol: OpenTerm, versions: Sequence[Sequence[str]]) -> None:
        shared = [x for x in versions[0] if all(x in each for each in versions)]
        if not shared:
            raise Inexpressible("a kind has no value that both versions share")
        self.is_narrowed |= any(len(each) > len(shared) for each in versions)
        numbers = sorted(map(self.texts.of, shared))
        if numbers[-1] - numbers[0] == len(numbers) - 1:
            self.assume(self.within(symbol, numbers[0], numbers[-1]))
        else:
            self.assume(self.any(*(self.equal(symbol, each) for each in numbers)))

    def _hull(self, name: str, ranges: Sequence[ir.Range | None]) -> ir.Range | None:
        """What any version allows."""
        if None in ranges:
            return None
        lows, highs = ([getattr(x, end) for x in ranges] for end in ("low", "high"))
        hull = ir.Range(None if None in lows else min(lows), None if None in highs else max(highs))
        if hull != ir.Range(None, None):
            self.ranges[name] = hull
        return hull

    def is_beyond(self, value: Term, limit: int) -> Term:
        if self.is_everyday and isinstance(value, OpenTerm) and value.size <= limit:
            self.ignores_overflow = True
            return False
        return self.negation(self.within(value, -limit, limit))

    def numbers(self) -> list[OpenTerm]:
        return [symbol for symbol, each in self.unknowns.items() if each.type == ir.NUMBER]
