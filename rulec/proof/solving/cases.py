"""A solver's model as a subject, a state and rulings that the real machine can be given."""

from __future__ import annotations

import contextlib
import datetime
import functools
import random
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple, cast

from rulec import ir, runtime
from rulec.codegen import Build
from rulec.compiler import CompiledRules
from rulec.engine.moments import Moment, Outcome
from rulec.engine.tracer import Place
from rulec.proof.claims import Kind
from rulec.proof.solving.rehearsal import Rehearser
from rulec.proof.solving.roots import Root
from rulec.proof.symbolic.execution import Site
from rulec.proof.symbolic.ranges import STATE
from rulec.proof.symbolic.solver import Model
from rulec.proof.symbolic.space import LENGTH, Address, Space, Unknown
from rulec.runtime import LAST_DAY, Value, Values

LONGEST_LIST = 5_000
_MOST_TRIES, _MOST_SHRUNK = 80, 8
_THROWS = 400

Facts = Mapping[Address, bool | int]
"""The value of each unknown. One that is not listed is as plain as its type allows."""


class ProofCase(NamedTuple):
    """`outcomes` is by version. `rulings` has each question that they asked, with its answer.

    The value of a step or an event is its `Aftermath`. The rest is of the last version alone.
    """

    moment: Moment
    outcomes: Sequence[Outcome]
    rulings: Sequence[Sequence[tuple[runtime.Question, Value]]]
    fired: frozenset[ir.Origin]
    sighted: Mapping[Site, str]


class Bench:
    """Tries cases on the machine of each version."""

    def __init__(self, versions: Sequence[CompiledRules]) -> None:
        self._rehearsers = functools.cache(
            lambda build: [Rehearser(each, build) for each in versions]
        )
        self._alone = functools.cache(lambda side: Bench([versions[side]]))

    def of(self, sides: Sequence[int]) -> Bench:
        """Gives the bench of one of the versions, or else this one."""
        return self._alone(sides[0]) if len(sides) == 1 else self

    def confirmed(
        self,
        space: Space,
        model: Model,
        root: Root,
        holds: Callable[[ProofCase], bool],
        kind: Kind,
    ) -> ProofCase | None:
        """The model's case, if it really `holds`. A definition's is cut down to what it needs."""
        facts = {
            Address(each.address.path, tuple(map(model, each.address.arguments))): model(symbol)
            for symbol, each in space.unknowns.items()
        }
        spellings = {model(x): model(y) for x, y in space.texts.spellings.items()}
        text = functools.partial(space.texts.made_up, spellings=spellings)

        # Only a probing machine tells what it reads, and only a checking one has the properties.
        build = Build.CHECKING if kind == "always" or root.sort == "check" else Build.PROBING
        throws = _THROWS if space.has_chance else 1

        def tried(facts: Facts) -> ProofCase | None:
            cases = (self._run(root, build, facts, text, seed) for seed in range(throws))
            with contextlib.suppress(_TooLong):
                return next(filter(holds, cases), None)
            return None

        if (case := tried(facts)) is None:
            return None
        if kind == "dead" or root.is_in_play:
            return case
        # Entered records keep their tokens and lists their lengths, since their parts go by them.
        spare = [each for each in facts if each.path[-1] not in (ir.IDENTITY, LENGTH)]
        size, tries = len(facts), _MOST_TRIES
        while spare and size and tries > 0:
            for chunk in [set(spare[n : n + size]) for n in range(0, len(spare), size)][:tries]:
                fewer = {address: x for address, x in facts.items() if address not in chunk}
                tries -= 1
                if smaller := tried(fewer):
                    facts, case, spare = fewer, smaller, [x for x in spare if x not in chunk]
            size //= 2
        # Where the solver ran out of effort, a value may still be odder than it need be.
        unknowns = {each.address.path: each for each in space.unknowns.values()}
        for address in spare[:_MOST_SHRUNK]:
            for word in _plainer(space, unknowns[address.path], facts[address], text):
                if smaller := tried(fewer := {**facts, address: word}):
                    facts, case = fewer, smaller
                    break
        return case

    def _run(
        self, root: Root, build: Build, facts: Facts, text: Callable[[int], str], seed: int
    ) -> ProofCase:
        rehearsers = self._rehearsers(build)
        results = [_Reader(each, facts, text).run(root, seed) for each in rehearsers]
        moment, probe = results[-1][0], rehearsers[-1].probe
        read = {x for _, outcome, _ in results for x in outcome.reads}
        state = {
            place: value
            for each, _, _ in results
            for place, value in each.state.items()
            if (
                build is Build.CHECKING
                or place in read
                or (root.is_in_play and place[0] == ir.PHASE)
            )
            and not probe.is_start(place, value)
        }
        return ProofCase(
            moment._replace(state=state),
            [outcome for _, outcome, _ in results],
            [rulings for _, _, rulings in results],
            frozenset(probe.tracer.origins[each] for each in probe.tracer.fired),
            dict(rehearsers[-1].spotter.sighted),
        )


def _plainer(space: Space, unknown: Unknown, word: int, text: Callable[[int], str]) -> list[int]:
    if unknown.type == ir.TEXT:
        alike = (x for x in space.texts.known if x != runtime.plain(x) == runtime.plain(text(word)))
        return [*map(space.texts.of, alike)][:1]
    limits = unknown.range or ir.Range(None, None)
    small = (1, -1, 2, 3) if unknown.type == ir.NUMBER else ()
    return [x for x in small if x in limits and (abs(x), -x) < (abs(word), -word)]


class _TooLong(Exception):
    pass


class _Reader:
    """Reads the facts as one version's values. It mirrors `Space.value`."""

    def __init__(self, rehearser: Rehearser, facts: Facts, text: Callable[[int], str]) -> None:
        self._rehearser, self._facts, self._text = rehearser, facts, text
        self._ruleset = rehearser.probe.ruleset

    def run(
        self, root: Root, seed: int
    ) -> tuple[Moment, Outcome, list[tuple[runtime.Question, Value]]]:
        parameters = enumerate(root.parameters)
        subject = tuple(self._value(Address(("subject", str(n))), x.type) for n, x in parameters)
        rule = root.name if root.sort in ("definition", "event", "step") else root.id
        moment, rulings = Moment(rule, subject, dict(self._state())), []

        def dealer(question: runtime.Question) -> Value:
            rulings.append((question, self._answer(question)))
            return rulings[-1][1]

        return (
            moment,
            self._rehearser.run(root, moment, dealer, random.Random(seed).random),
            rulings,
        )

    def _state(self) -> Iterator[tuple[Place, Value]]:
        for address in self._facts:
            if address.path[:2] == (STATE, ir.PHASE):
                yield (ir.PHASE, ()), self._text(self._facts[address])
            elif address.path[0] == STATE and (state := self._ruleset.state.get(address.path[1])):
                types = [state.key] if state.key else []
                keys = self._ruleset.values_of(state.key) if state.key else ()
                # Code that does not run may read at a key that is none.
                if (keyed := self._keyed(address, types)) and (not keys or keyed[0][0] in keys):
                    key, root = keyed
                    yield (state.id, key), self._value(root, state.type, state.range)

    def _answer(self, question: runtime.Question) -> Value:
        definition = self._ruleset.definition[question.definition]
        path = "answer", question.definition
        types = [each.type for each in definition.parameters]
        found = (self._keyed(each, types) for each in self._facts if each.path[:2] == path)
        root = next((x[1] for x in found if x and x[0] == question.subject), Address(path))
        answer, options = self._value(root, definition.type.present), question.options
        return answer if options is None or answer in options else options[0]

    def _keyed(self, address: Address, types: Sequence[ir.Type]) -> tuple[Values, Address] | None:
        """The values that an address's arguments start with, and the address of those alone."""
        terms = list(cast(Sequence[int], address.arguments))
        try:
            key = tuple(self._from_signature(each, terms) for each in types)
        except (IndexError, _TooLong):
            return None
        used = len(address.arguments) - len(terms)
        if len(terms) != address.path.count("item"):
            return None
        return key, Address(address.path[:2], address.arguments[:used])

    def _from_signature(self, type: ir.Type, terms: list[int]) -> Value:
        if type.form == "optional":
            is_nothing, value = terms.pop(0), self._from_signature(type.item, terms)
            return None if is_nothing else value
        if type.form == "list":
            raise _TooLong
        if type.form != "record":
            return self._scalar(type, terms.pop(0))
        record = self._ruleset.record[type.name]
        if record.has_identity:
            return self._entered(record, terms.pop(0))
        return self._made(record, [self._from_signature(x.type, terms) for x in record.fields])

    def _value(self, address: Address, type: ir.Type, range_: ir.Range | None = None) -> Value:
        facts = self._facts
        match type.form:
            case "optional":
                return (
                    self._value(address, type.item, range_)
                    if facts.get(address.part("?"))
                    else None
                )
            case "list":
                if (length := facts.get(address.part(LENGTH), 0)) > LONGEST_LIST:
                    raise _TooLong
                return tuple(self._value(address.part("item", n), type.item) for n in range(length))
            case "record":
                if (record := self._ruleset.record[type.name]).has_identity:
                    return self._entered(record, facts.get(address.part(ir.IDENTITY), 1))
                return self._made(record, self._fields(address, record))
        if address in facts:
            return self._scalar(type, facts[address])
        if type == ir.NUMBER:
            return range_.clamped(0) if range_ else 0
        plainest: dict[ir.Type, Value] = {
            ir.TEXT: "Anything" if address.path[0] == "subject" and len(address.path) == 2 else "",
            ir.DATE: datetime.date(2026, 1, 1),
        }
        return next(iter(self._ruleset.values_of(type)), plainest.get(type))

    def _entered(self, record: ir.Record, token: int) -> Value:
        fields = self._fields(Address(("record", record.name), (token,)), record)
        return self._made(record, [*fields, max(token, 0)])

    def _fields(self, address: Address, record: ir.Record) -> list[Value]:
        return [
            x.default
            if x.default and address.part(x.name) not in self._facts
            else self._value(address.part(x.name), x.type, x.range)
            for x in record.fields
        ]

    def _made(self, record: ir.Record, values: Sequence[Value]) -> Value:
        return self._rehearser.probe.tracer.machine.RECORDS[record.name](*values)

    def _scalar(self, type: ir.Type, word: int) -> Value:
        if type.form in ("kind", "text"):
            return self._text(word)
        return datetime.date.fromordinal(min(max(word, 1), LAST_DAY)) if type == ir.DATE else word
