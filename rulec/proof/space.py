"""The unknowns of a proof: any subject, in any state, with any answers from the dealer.

Each part of an unknown value is an uninterpreted function, named by its path from the subject or
the state. Versions that are compared share one space, and so get the same subject and state.
"""

from __future__ import annotations

from collections.abc import Collection, Sequence
from typing import NamedTuple

from rulec import ir
from rulec.proof.ranges import Field
from rulec.proof.terms import Inexpressible, OpenTerm, Term
from rulec.proof.texts import TextCodes
from rulec.proof.values import Maybe, Symbolic, SymbolicRecord, Values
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


class UnknownLabel(NamedTuple):
    """How a rule would name an unknown. `field` is of the subject `owner`, if that is not ""."""

    words: str
    owner: str = ""
    field: str = ""

    def of(self, field: str) -> UnknownLabel:
        return UnknownLabel(f"the {field} of {self.words}", "" if self.field else self.owner, field)


class Unknown(NamedTuple):
    address: Address
    type: ir.Type
    label: UnknownLabel | None
    range: ir.Range | None = None

    @property
    def is_length(self) -> bool:
        return self.type == ir.NUMBER and self.address.path[-1] == LENGTH


class Space(Values):
    def __init__(
        self, rulesets: Sequence[ir.Ruleset], bound: int, unchecked: Collection[Field] = ()
    ) -> None:
        super().__init__(bound)
        self.rulesets, self._unchecked = rulesets, unchecked
        self.texts = TextCodes(self)
        self.unknowns: dict[OpenTerm, Unknown] = {}
        self.ranges: dict[str, ir.Range] = {}
        """Those that are assumed, by what they are of."""
        self.is_narrowed = False
        """Whether an unknown is kept from a value of a kind that only one version has."""
        self.is_guessed: Term = False
        """Whether some test of a list rests on items that no loop has taken."""
        self.loops: set[ir.Query] = set()
        self.labels: dict[Term, str] = {}
        self._values: dict[tuple[object, ...], Symbolic] = {}

    def subject(self, parameters: Sequence[ir.Variable]) -> list[Symbolic]:
        labels = (
            UnknownLabel(f"the {x.name}", x.type.described if x.type.form == "record" else "")
            for x in parameters
        )
        return [
            self.value(Address(("subject", str(place))), each.type, label)
            for place, (each, label) in enumerate(zip(parameters, labels, strict=True))
        ]

    def state(self, ruleset: ir.Ruleset, id: str, key: Symbolic) -> Symbolic:
        state = ruleset.state[id]
        twins = [each.state[id] for each in self.rulesets if id in each.state]
        if any((each.type, each.key) != (state.type, state.key) for each in twins):
            raise Inexpressible(f"the type of `{state.name}` has changed")
        arguments = self.key(ruleset, state.key, key) if state.key else ()
        words = f"the {state.name}" if state.predicate is None or not state.key else ""
        if state.key:
            whose = [
                self.labels.get(x) or (state.key.form == "kind" and self.texts.text(x))
                for x in arguments
            ]
            words = f"{words} of {whose[0]}" if len(whose) == 1 and whose[0] and words else ""
            if state.predicate and len(whose) == 1 and whose[0]:
                words = f"{whose[0]} is {state.predicate.word}"
        range = self._hull(state.name, [each.range for each in twins])
        return self.value(
            Address(("state", id), arguments),
            state.type,
            UnknownLabel(words) if words else None,
            range,
        )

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

    def phase(self) -> Term:
        symbol = self._scalar(Address(("state", ir.PHASE)), ir.TEXT, UnknownLabel("the phase"))
        self._among(symbol, [[*each.phases, ir.GAME_OVER] for each in self.rulesets])
        return symbol

    def value(
        self,
        address: Address,
        type: ir.Type,
        label: UnknownLabel | None = None,
        range: ir.Range | None = None,
    ) -> Symbolic:
        key = address.path, repr(address.arguments), type
        if key not in self._values:
            self._values[key] = self._new(address, type, label, range)
        return self._values[key]

    def _new(
        self, address: Address, type: ir.Type, label: UnknownLabel | None, range: ir.Range | None
    ) -> Symbolic:
        match type.form:
            case "nothing":
                return None
            case "optional":
                exists = label and UnknownLabel(f"{label.words} exists")
                is_there = self._scalar(address.part("?"), ir.TRUTH, exists)
                return Maybe(self.negation(is_there), self.value(address, type.item, label, range))
            case "list":
                counted = label and label._replace(words=f"the number of {label.words}")
                length = self._scalar(address.part(LENGTH), ir.NUMBER, counted, ir.Range(0, None))
                self.counted(length)
                length.has_input = False
                return self.indexed(
                    length, lambda x: self.value(address.part("item", x), type.item)
                )
            case "record":
                return self._record(address, type, label)
        return self._scalar(address, type, label, range)

    def _record(
        self, address: Address, type: ir.Type, label: UnknownLabel | None
    ) -> SymbolicRecord:
        """An entered record is known by a token, which is its entry's id or else at most 0."""
        records = [each.record[type.name] for each in self.rulesets if type.name in each.record]
        token = None
        if any(each.has_identity for each in records):
            token = self._scalar(address.part(ir.IDENTITY), type, None)
            address = Address(("record", type.name), (token,))
            if label:
                self.labels[token] = label.words

        def field(name: str) -> Symbolic:
            if name == ir.IDENTITY and token is not None:
                return self.choice(self.compare("<", 0, token), token, 0)
            twins = [x for each in records for x in each.fields if x.name == name]
            if len({each.type for each in twins}) > 1:
                raise Inexpressible(f"the type of `{name}` has changed")
            ranges = [None] if (type.name, name) in self._unchecked else [x.range for x in twins]
            range = self._hull(f"{name} of {type.described}", ranges)
            return self.value(address.part(name), twins[0].type, label and label.of(name), range)

        return SymbolicRecord(field, token)

    def _scalar(
        self,
        address: Address,
        type: ir.Type,
        label: UnknownLabel | None,
        range: ir.Range | None = None,
    ) -> OpenTerm:
        symbol = self.unknown(
            address.path, "Bool" if type == ir.TRUTH else "Int", address.arguments
        )
        if symbol in self.unknowns:
            return symbol
        self.unknowns[symbol] = Unknown(address, type, label, range)
        if label and type.form == "kind":
            self.labels[symbol] = label.words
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

    def numbers(self) -> list[OpenTerm]:
        return [symbol for symbol, each in self.unknowns.items() if each.type == ir.NUMBER]
