"""The uses of a definition that a draft changes: those that come up, and odd ones like them."""

from __future__ import annotations

import contextlib
import itertools
import random
from collections.abc import Iterator, Mapping, Sequence

from attrs import evolve

from rulec import ir, runtime
from rulec.checking.variety import NAMES
from rulec.engine.codec import BadValue
from rulec.engine.examples.running import run_example
from rulec.engine.moments import Moment, Outcome, Probe, watching
from rulec.runtime import Value
from rulec.telling.phrasebook import Phrasebook
from rulec.workflow.review.cases import ChangedCase, Oddity, case_of, is_tie, value_case

_MOST_MOMENTS, _VARIATIONS, _MOST_CASES = 20, 300, 4


def from_definitions(
    old: Probe,
    new: Probe,
    definitions: Sequence[ir.Definition],
    in_games: Mapping[str, Sequence[Moment]],
    clause: str,
) -> list[ChangedCase]:
    """Starts from the uses of each definition in examples and in made-up games."""
    met: dict[str, list[Moment]] = {each.id: [*in_games.get(each.id, ())] for each in definitions}
    attach = watching(met, lambda each: met[each.rule].append(each), _MOST_MOMENTS)
    for example in new.ruleset.examples if definitions else ():
        run_example(new.tracer.rules, example, attach)
    varied = (_Variations(old, new, each, met[each.id]) for each in definitions)
    cases = (case for each in varied for case in each.cases(clause))
    return list(itertools.islice(cases, _MOST_CASES))


class _Variations:
    """Only what is entered freely is varied, since any other state might be one no game has."""

    def __init__(
        self, old: Probe, new: Probe, definition: ir.Definition, met: list[Moment]
    ) -> None:
        self._old, self._new, self._definition, self._met = old, new, definition, met
        self._random = random.Random(0).random
        ruleset, footprints = new.ruleset, ir.Footprints(new.ruleset)
        self._ruleset, self._codec = ruleset, new.tracer.codec
        self._setup = {
            id: x for x in ruleset.inputs if x.is_setup for id in footprints.of(x.event).writes
        }
        used = [
            definition,
            *(ruleset.definition[x] for x in sorted(footprints.of(definition).definitions)),
        ]
        self._fields = {each.name for each in ir.find(tuple(used), ir.Field)}

        older = {row for each in old.ruleset.tables for row in each.rows}
        rows = tuple(row for each in ruleset.tables for row in each.rows if row not in older)
        self._pool: dict[ir.Type | str, dict[Value, None]] = {ir.NUMBER: {0: None, 1: None}}
        tests = (ir.comparison_in(ruleset, each) for each in ir.find(tuple(used), ir.Apply))
        keys = (ir.plain_value(row.cells[0]) for row in rows)
        limits = (*(each.number for each in tests if each), *keys)
        self._limits = [each for each in limits if type(each) is int and each > 1]
        self._reads_play = bool(footprints.of(definition).reads - self._setup.keys())
        for limit in self._limits:
            self._pool[ir.NUMBER] |= dict.fromkeys((limit, limit + 1, limit - 1))
        for row in rows:
            self._note(row.cells[0].type, ir.plain_value(row.cells[0]))
        for moment in met[:_MOST_MOMENTS]:
            for parameter, value in zip(definition.parameters, moment.subject, strict=True):
                self._note(parameter.type, value)

    def cases(self, clause: str) -> Iterator[ChangedCase]:
        """The smallest for each pair of deciding lines, and for each way of being odd."""
        best: dict[object, tuple[int, Moment]] = {}
        for moment in (*self._met, *(self._varied() for _ in range(_VARIATIONS))):
            if moment and (sort := self._sort(moment)):
                size = len(repr(moment.subject)) + len(repr(self._new.outcome(moment).reads))
                best[sort] = min(best.get(sort, (size, moment)), (size, moment), key=lambda x: x[0])
        is_late_told = False
        for sort, (_, moment) in sorted(best.items(), key=lambda each: each[1][0]):
            moment = self._plainest(moment, sort)
            oddity = self._oddity(moment, self._old.outcome(moment), self._new.outcome(moment))
            if case := value_case(self._old, self._new, moment, clause, oddity):
                missing = self._missing(self._old.outcome(moment), self._new.outcome(moment))
                yield evolve(case, story=case.story._replace(given=[*case.story.given, *missing]))
            if not is_late_told and (late := self._entered_late(moment, clause)):
                is_late_told = True
                yield late

    def _sort(self, moment: Moment) -> object:
        """What kind of difference this is, if any."""
        was, now = self._old.outcome(moment), self._new.outcome(moment)
        if was.result == now.result or was.fault or now.fault or now.question:
            return None
        return was.origin, now.origin, self._oddity(moment, was, now)

    def _oddity(self, moment: Moment, was: Outcome, now: Outcome) -> Oddity:
        if self._missing(was, now):
            return "set-up missing"
        is_tied = (
            isinstance(was.value, tuple)
            and len(was.value) > 1
            and self._definition.type.form == "list"
        )
        if (is_tied or was.question) and is_tie(self._ruleset, self._definition):
            return "a tie"
        return "nothing" if None in (*moment.subject, now.value) or now.value == () else ""

    def _missing(self, was: Outcome, now: Outcome) -> list[str]:
        """The set-up that only the new rules look at, and that is blank."""
        reads = (x for x in now.reads.items() if x[0][0] in self._setup and x[0] not in was.reads)
        blanks = (place for place, value in reads if self._new.is_start(place, value))
        book, ruleset = Phrasebook(self._ruleset), self._ruleset
        return [
            book.noun(
                book.of_state(state), [book.value(*x) for x in ruleset.keys_of(state, key)]
            ).doing("is not entered")
            for id, key in blanks
            for state in [ruleset.state[id]]
        ]

    def _entered_late(self, moment: Moment, clause: str) -> ChangedCase | None:
        """The same subject while the set-up, which the old rules did not need, is still to come."""
        was, now = self._old.outcome(moment), self._new.outcome(moment)
        ids = {id for id, _ in now.reads if id in self._setup} - {id for id, _ in was.reads}
        early = moment._replace(state={x: y for x, y in moment.state.items() if x[0] not in ids})
        found = self._new.outcome(early)
        if not ids or found.result == now.result or found.fault or found.question:
            return None
        least = self._new.least(
            early._replace(state=found.reads), lambda x: self._new.outcome(x).result == found.result
        )
        case = case_of(self._ruleset, least, None, found.value, clause, "set-up late")
        input = self._setup[min(ids)]
        late = f"“{input.title or input.name}” is entered only afterwards"
        story = case.story._replace(given=[*case.story.given, late])
        return evolve(case, name=f"{case.name}, if the set-up comes later", story=story)

    def _varied(self) -> Moment | None:
        start = runtime.pick(self._random, self._met or [Moment(self._definition.id, (), {})])
        given = start.subject or (None,) * len(self._definition.parameters)
        try:
            subject = tuple(
                self._like(x.type, y)
                if x.type.form == "record" or y is None or not self._reads_play
                else y
                for x, y in zip(self._definition.parameters, given, strict=True)
            )
        except (BadValue, runtime.Fault):
            return None
        moment = start._replace(subject=subject)
        for place in self._new.outcome(moment).reads:
            if place[0] in self._setup and self._random() < 0.6:
                with contextlib.suppress(BadValue, runtime.Fault):
                    type = self._ruleset.state[place[0]].type.present
                    value = (
                        runtime.pick(self._random, NAMES) if type == ir.TEXT else self._any(type)
                    )
                    moment = moment._replace(state={**moment.state, place: value})
        return moment

    def _like(self, type: ir.Type, value: Value) -> Value:
        if type.form != "record":
            return self._any(type) if value is None or self._random() < 0.5 else value
        record = self._ruleset.record[type.name]
        fields = self._codec.encode(type, value) if value else {}
        assert isinstance(fields, dict)
        for field in record.fields:
            is_needed = field.type.form == "kind" and field.name not in fields
            if is_needed or (field.name in self._fields and self._random() < 0.4):
                fields[field.name] = self._codec.encode(
                    field.type, self._any(field.type, field.name)
                )
        return self._codec.decode(type, fields)

    def _any(self, type: ir.Type, field: str = "") -> Value:
        if type.form == "optional":
            return None if self._random() < 0.25 else self._any(type.item, field)
        if type.form == "list":
            length = runtime.pick(self._random, range(5))
            return tuple(dict.fromkeys(self._any(type.item, field) for _ in range(length)))
        if type.form == "record":
            return self._like(type, None)
        own = self._pool.get(field) if type == ir.TEXT else None
        known = [*self._ruleset.values_of(type), *(own or self._pool.get(type, {}))]
        return runtime.pick(self._random, known)

    def _note(self, type: ir.Type, value: Value, field: str = "") -> None:
        """Texts are kept by field too, since a player's name will not do for a team's."""
        if isinstance(value, tuple) and type.present.form == "list":
            for each in value:
                self._note(type.present.item, each, field)
        elif isinstance(value, tuple):
            for part, each in zip(
                self._ruleset.record[type.present.name].fields, value, strict=False
            ):
                self._note(part.type, each, part.name)
        elif value is not None:
            for key in (type.present, field) if field else (type.present,):
                self._pool.setdefault(key, {})[value] = None

    def _plainest(self, moment: Moment, sort: object) -> Moment:
        """Each field of its subject is left blank, or else put at a rule's limit, if it can be."""
        for place, parameter in enumerate(self._definition.parameters):
            fields = self._codec.encode(parameter.type, moment.subject[place])
            for name in list(fields) if isinstance(fields, dict) else ():
                assert isinstance(fields, dict)
                fewer = {key: each for key, each in fields.items() if key != name}
                items = held if isinstance(held := fields.get(name), list) and held[1:] else []
                for trial in (
                    fewer,
                    *(fewer | {name: [each]} for each in items),
                    *(fewer | {name: each} for each in sorted(self._limits)[::-1]),
                ):
                    with contextlib.suppress(BadValue):
                        subject = list(moment.subject)
                        subject[place] = self._codec.decode(parameter.type, trial)
                        if self._sort(plainer := moment._replace(subject=tuple(subject))) == sort:
                            moment, fields = plainer, trial
                            break
        return moment
