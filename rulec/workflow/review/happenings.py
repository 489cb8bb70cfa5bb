"""Cases for steps: one event of a made-up game, set off under both versions from the same state."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress

from rulec import ir
from rulec.engine import unparse
from rulec.engine.codec import BadValue
from rulec.engine.examples.script import without_identity
from rulec.engine.moments import Aftermath, Moment, Probe
from rulec.engine.tracer import Place
from rulec.runtime import Value
from rulec.telling import stories
from rulec.telling.phrasebook import Phrasebook
from rulec.workflow.review.cases import ChangedCase

Shifts = dict[Place, tuple[Value, Value]]
"""What a place holds afterwards, under the adopted rules and under the draft."""

_MOST_TRIED, _MOST_RESULTS, _LONGEST_LIST = 6, 3, 30


def _is_synthetic(place: Place) -> bool:
    return place[0] != ir.PHASE and place[0].startswith("the ")


class Happenings:
    def __init__(self, old: Probe, new: Probe, clause: str) -> None:
        self._old, self._new, self._clause = old, new, clause
        self._ruleset, self._book = new.ruleset, Phrasebook(new.ruleset)
        self._events = {each.name: each for each in new.ruleset.all_events}
        self._older = {each.name for each in old.ruleset.all_events}

    def shortest_case(self, moments: Sequence[Moment]) -> ChangedCase | None:
        """Makes a case of the moment that takes the fewest words, among the first that differ."""
        differing = (each for each in moments if self.shifts(each))
        cases = [
            self.case(self._shrunk(each))
            for each, _ in zip(differing, range(_MOST_TRIED), strict=False)
        ]
        return min(filter(None, cases), key=lambda each: len(each.text), default=None)

    def shifts(self, moment: Moment) -> Shifts:
        """Lists what players would see to differ. For a new event, that is all that it does."""
        now, was = self._aftermaths(moment)
        if now is None or was is None:
            return {}
        places = [each for each in {**now.written, **was.written} if self._is_seen(each)]
        start = self._new.state_in(moment, places)
        pairs = {x: (was.written.get(x, start[x]), now.written.get(x, start[x])) for x in places}
        return {x: y for x, y in pairs.items() if without_identity(y[0]) != without_identity(y[1])}

    def least(self, moment: Moment, holds: Callable[[Moment], bool]) -> Moment:
        """Shrinks the state, and then each record among the arguments."""
        touched = {x for each in self._aftermaths(moment) if each for x in each.touched}
        known = sorted(
            (x for x in touched if x[0] in self._ruleset.state),
            key=lambda x: (self._order(x[0]), repr(x[1])),
        )
        state = self._new.state_in(moment, [(ir.PHASE, ()), *known])
        flat = {
            place: value
            for (id, key), whole in state.items()
            for place, value in (
                [((id, (x,)), y) for x, y in whole.items()]
                if isinstance(whole, dict)
                else [((id, key), whole)]
            )
        }
        if holds(smaller := moment._replace(state=flat)):
            moment = self._new.as_a_story(smaller, holds)
        return self.plainest(moment, holds)

    def case(self, moment: Moment, places: Sequence[Place] = ()) -> ChangedCase | None:
        """Tells what differs, or else what these places hold."""
        now, was = self._aftermaths(moment)
        if now is None or was is None or any(isinstance(x, dict) for x in moment.state.values()):
            return None
        shifts = dict([*self.shifts(moment).items()][:_MOST_RESULTS])
        start = self._new.state_in(moment, places)
        shifts = shifts or {x: (now.written.get(x, start[x]),) * 2 for x in places}
        results = [stories.of_state(self._book, x, *y) for x, y in shifts.items()]
        if moment.rule not in self._older:
            results = [each._replace(contrast=each.claim) for each in results]
        if not results:
            return None
        ruleset, event = self._ruleset, self._events[moment.rule]
        values = ", ".join(
            unparse.literal(ruleset, x.type, y)
            for x, y in zip(event.parameters, moment.subject, strict=True)
        )
        lines = (
            *(
                unparse.setting(ruleset, *each)
                for each in moment.state.items()
                if not _is_synthetic(each[0])
            ),
            f"then {event.name}" + (f": {values}" if values else ""),
            *(unparse.expectation(ruleset, x, value) for x, (_, value) in shifts.items()),
        )
        return ChangedCase.of(stories.story(self._book, moment, results), self._clause, [lines])

    def _shrunk(self, moment: Moment) -> Moment:
        """Keeps one shift of each state as it was in the game, since a loop may make many alike."""
        shifts = self.shifts(moment)
        wanted = {x: shifts[x] for x in {id: (id, key) for id, key in reversed(shifts)}.values()}
        return self.least(moment, lambda less: wanted.items() <= self.shifts(less).items())

    def _aftermaths(self, moment: Moment) -> tuple[Aftermath | None, Aftermath | None]:
        if moment.rule not in self._older:
            return self._new.aftermath(moment), Aftermath({}, (), ())
        return self._new.aftermath(moment), self._old.aftermath(moment)

    def plainest(self, moment: Moment, holds: Callable[[Moment], bool]) -> Moment:
        for trial in self._plainer(moment):
            if holds(trial):
                return self.plainest(trial, holds)
        return moment

    def _plainer(self, moment: Moment) -> Iterator[Moment]:
        codec = self._new.tracer.codec
        for key, items in moment.state.items():
            if type(items) is tuple and len(items) <= _LONGEST_LIST:
                shorter = (items[:n] + items[n + 1 :] for n in range(len(items)))
                yield from (moment._replace(state={**moment.state, key: x}) for x in shorter)

        owner = self._ruleset.definition.get(moment.rule) or self._events[moment.rule]
        for place, type_ in enumerate(x.type for x in ir.locals_of(owner.parameters)):
            fields = codec.encode(type_, moment.subject[place])
            for name in fields if isinstance(fields, dict) else ():
                with suppress(BadValue):
                    assert isinstance(fields, dict)
                    less = codec.decode(
                        type_,
                        {x: y for x, y in fields.items() if x not in (name, ir.IDENTITY)},
                    )
                    if less != moment.subject[place]:
                        yield moment._replace(
                            subject=(*moment.subject[:place], less, *moment.subject[place + 1 :])
                        )

    def _order(self, id: str) -> int:
        return [*self._ruleset.state].index(id)

    def _is_seen(self, place: Place) -> bool:
        """Records are too long to tell, and machinery is not for players."""
        if place[0] == ir.PHASE:
            return True
        state = self._ruleset.state.get(place[0])
        if state is None or _is_synthetic(place) or (state.key and not place[1]):
            return False
        has_records = any(
            x.core.form == "record" for x in (state.type, *self._ruleset.key_types(state))
        )
        return not (has_records or self._book.is_hidden(self._book.of_state(state)))
