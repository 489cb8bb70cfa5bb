"""Steers a made-up game toward one moment, such as a solver's counterexample.

It is greedy: each entry is the one, of a few legal ones, that leaves the state nearest the goal's.
"""

from __future__ import annotations

import contextlib
import math
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar, cast

from attrs import evolve

from rulec import ir, runtime
from rulec.codegen import Build
from rulec.compiler import CompiledRules
from rulec.engine.autoplay import Autoplayer
from rulec.engine.codec import BadValue
from rulec.engine.facts import Fact
from rulec.engine.moments import FOREIGN_VALUE, Moment
from rulec.engine.run import RulesFault, Run
from rulec.runtime import Value, Values
from rulec.simulation.seeded_games import MadeUpDealer

T = TypeVar("T")

_RANDOM_TRIES, _BORROWING_TRIES = 4, 3
_SHARE_BORROWED = 0.15
"""Where nothing brings the goal nearer, so many entries take one of its values all the same."""
_SHARE_ADVISED = 0.1
"""So many entries follow the advice, whatever it does, so that no game stands still."""
_SHARE_OVERSHOT = 0.3
"""So many games aim past the goal's numbers, since a solver's case lies at the very edge."""
_MOST_AUTOMATIC, _MOST_OPTIONS = 4, 8
_BREAKS, _TOO_SOON = -1.0, 1e9


class Steering:
    """`work` counts the entries that it has tried out."""

    def __init__(self, rules: CompiledRules, goal: Moment, luck: runtime.Random) -> None:
        self._ruleset = ruleset = rules.ruleset
        self._goal, self._luck, self.work = goal, luck, 0
        self._whim = luck() < 0.5
        """Without any, every entry is the best that was tried, as a long chain of them needs."""
        self._goes_by_sums = luck() < 0.5
        """Whether a list of numbers is also the nearer for having the goal's total."""
        machine = rules.loaded(Build.PLAIN).machine
        player = Autoplayer(ruleset, machine)
        player.start(0)
        self._machine = machine(MadeUpDealer(player))
        self._automatic = sorted(x.name for x in ruleset.inputs if x.manner == "automatic")
        states = ((ruleset.state.get(id), key, x) for (id, key), x in goal.state.items())
        self._facts = [(state, key, value) for state, key, value in states if state]
        if luck() < _SHARE_OVERSHOT:
            self._facts = [(x, key, self._overshot(x, key, y)) for x, key, y in self._facts]
        self._values = defaultdict[ir.Type, list[Value]](list)
        event = next((x for x in ruleset.all_events if x.name == goal.rule), None)
        owner = event or ruleset.definition.get(goal.rule)
        parameters: Sequence[ir.Variable | ir.Parameter] = owner.parameters if owner else ()
        for parameter, value in zip(parameters, goal.subject, strict=False):
            self._collect(parameter.type, value)
        for state, key, value in self._facts:
            self._collect(state.type, value)
            for each in key if state.key else ():
                self._collect(cast(ir.Type, state.key), each)
        wanted, footprints = {x.id for x, _, _ in self._facts}, ir.Footprints(ruleset)
        self._useful = {
            each.name
            for each in ruleset.inputs
            if not each.can_wait
            or each.name == goal.rule
            or footprints.of(each.event).writes & wanted
        }

    def choose(
        self, run: Run, advice: Fact | None, any_fact: Callable[[Run, ir.Input], Fact]
    ) -> Fact | None:
        """`any_fact` makes up a random entry. Gives nothing if no entry that it tried is legal."""
        inputs = [each for each in run.accepted() if each.name in self._useful]
        if not inputs or (advice and self._luck() < _SHARE_ADVISED * self._whim):
            return advice
        own = [*self._own(run, inputs)]
        if own and not self._distance(run.machine):
            return own[0]
        others = [any_fact(run, self._pick(inputs)) for _ in range(_RANDOM_TRIES)]
        starts = [advice or self._pick(others) for _ in range(_BORROWING_TRIES - 1)]
        borrowed = [*own, *(x for y in (*starts, others[0]) for x in self._borrowing(run, y))]
        usual = [advice] if advice else []
        is_bold = self._luck() < _SHARE_BORROWED * self._whim
        tries = [*borrowed, *usual, *others] if is_bold else [*usual, *borrowed, *others]
        distinct = {each.words: each for each in tries}.values()
        rated = [(x, each) for each in distinct if (x := self._rating(run, each)) is not None]
        if is_bold and (bold := [each for each in rated if each[1] in borrowed]):
            rated = [each for each in rated if each[0] == _BREAKS] or bold
        if not rated:
            return None
        best = min(rated, key=lambda each: each[0])
        if len({rating for rating, _ in rated}) == 1:
            return best[1]
        # This entry matters, so its other options are worth trying.
        others = [*self._neighbours(run, best[1])]
        rated = [(x, each) for each in others if (x := self._rating(run, each)) is not None]
        return min([best, *rated], key=lambda each: each[0])[1]

    def _neighbours(self, run: Run, fact: Fact) -> Iterator[Fact]:
        """Yields an entry with one argument changed to each of a few of its options."""
        with contextlib.suppress(BadValue, RulesFault, *FOREIGN_VALUE):
            if arguments := list(run.arguments_of(fact)):
                place = self._pick(range(len(arguments)))
                if self._ruleset.input[fact.input].event.parameters[place].several:
                    return
                options = run.options(fact.input, arguments[:place]) or ()
                for each in runtime.draw(self._luck, min(len(options), _MOST_OPTIONS), options):
                    yield run.fact_of(
                        fact.input, [*arguments[:place], each, *arguments[place + 1 :]]
                    )

    def _overshot(self, state: ir.State, key: Values, wanted: Value) -> Value:
        start = self._read(self._machine, state, key)
        if type(wanted) is not int or type(start) is not int:
            return wanted
        return wanted + (wanted - start) // 4

    def _own(self, run: Run, inputs: Sequence[ir.Input]) -> Iterator[Fact]:
        """Yields the goal's own entry, if it can be made now."""
        if self._goal.rule in (each.name for each in inputs):
            with contextlib.suppress(BadValue, ValueError, *FOREIGN_VALUE):
                run.arguments_of(fact := run.fact_of(self._goal.rule, self._goal.subject))
                yield fact

    def _borrowing(self, run: Run, fact: Fact) -> Iterator[Fact]:
        """Yields an entry with one argument changed to a value that the goal has."""
        parameters = self._ruleset.input[fact.input].event.parameters
        with contextlib.suppress(BadValue, RulesFault, *FOREIGN_VALUE):
            if arguments := list(run.arguments_of(fact)):
                place = self._pick(range(len(arguments)))
                arguments[place] = self._borrowed(parameters[place].type, arguments[place], run)
                yield run.fact_of(fact.input, arguments)

    def _borrowed(self, type: ir.Type, value: Value, run: Run) -> Value:
        type, values = type.present, [*self._values[type.present]]
        if type == ir.NUMBER:
            now = ((self._read(run.machine, x, y), z) for x, y, z in self._facts)
            values += (y - x for x, y in now if isinstance(x, int) and isinstance(y, int))
        elif type.form == "list":
            values += ((each,) for each in self._values[type.item])
        elif type.form == "record" and isinstance(value, tuple):
            fields, own = self._ruleset.record[type.name].fields, list(value)
            if values and self._luck() < 0.75:
                # A realistic record with the goal's marks gets further than the goal's bare one.
                wanted = cast(Values, self._pick(values))[: len(fields)]
                own[: len(wanted)] = (y or x for x, y in zip(own, wanted, strict=False))
                return self._pick([tuple(own), tuple(own), (*wanted, *own[len(wanted) :])])
            if places := [n for n, x in enumerate(fields) if self._values[x.type.core]]:
                place = self._pick(places)
                own[place] = self._borrowed(fields[place].type, own[place], run)
            return tuple(own)
        return self._pick(values) if values else value

    def _collect(self, type: ir.Type, value: Value) -> None:
        type = type.present
        if value is None or (type.form == "record" and type.name not in self._ruleset.record):
            return
        if value not in self._values[type]:
            self._values[type].append(value)
        if isinstance(value, tuple):
            for part, each in zip(self._parts(type, value), value, strict=False):
                if each:
                    self._collect(part, each)

    def _parts(self, type: ir.Type, value: Values) -> list[ir.Type]:
        if type.form == "list":
            return [type.item] * len(value)
        return [each.type for each in self._ruleset.record[type.name].fields]

    def _rating(self, run: Run, fact: Fact) -> float | None:
        """Gives the distance after an entry, or nothing if the rules do not take it."""
        machine, self.work = self._machine, self.work + 1
        try:
            arguments = run.arguments_of(evolve(fact, id=len(run.steps) + 1))
        except BadValue:
            return None
        except RulesFault:
            return _BREAKS
        machine.restore(run.machine.phase, run.machine.state())
        machine.work_done = 0
        try:
            machine.INPUTS[fact.input].apply(machine, *arguments)
            distances = [self._distance(machine)]
            while len(distances) <= _MOST_AUTOMATIC and self._takes_a_step(machine):
                distances.append(self._distance(machine))
        except runtime.Refusal:
            return None
        except runtime.Fault:
            return _BREAKS
        is_too_soon = machine.phase == ir.GAME_OVER and min(distances)
        return min(distances) + (_TOO_SOON if is_too_soon else 0)

    def _takes_a_step(self, machine: runtime.Machine) -> bool:
        for name in filter(machine.accepts, self._automatic):
            terms = machine.INPUTS[name]
            if (arguments := terms.advice[""](machine, lambda: 0.0)) is not None:
                terms.apply(machine, *arguments)
                return True
        return False

    def _distance(self, machine: runtime.Machine) -> float:
        """The phase counts for least, since the rest may have to come about in other phases."""
        apart = (self._apart(x.type, self._read(machine, x, y), z) for x, y, z in self._facts)
        phase = self._goal.state.get((ir.PHASE, ()), self._ruleset.opening)
        return (far := sum(apart)) + (0.1 if far or machine.phase != phase else 0)

    def _read(self, machine: runtime.Machine, state: ir.State, key: Values) -> Value:
        return machine.read_state(state.id, key, state.usual)

    def _apart(self, type: ir.Type, value: Value, wanted: Value) -> float:
        if value == wanted:
            return 0
        if type.present == ir.NUMBER and isinstance(value, int) and isinstance(wanted, int):
            return math.log2(1 + abs(value - wanted))
        if not (isinstance(value, tuple) and isinstance(wanted, tuple)):
            return 1
        triples = [*zip(self._parts(type.present, wanted), value, wanted, strict=False)]
        if type.present.form == "record":
            return sum(self._apart(*each) for each in triples if each[2])
        # A wrong item is nearer than none, and a list that is too long may yet do.
        items = sum(1 - 1 / (1 + self._apart(*each)) for each in triples)
        if type.present.item == ir.NUMBER and self._goes_by_sums:
            items += self._apart(ir.NUMBER, *(sum(cast(Sequence[int], x)) for x in (value, wanted)))
        return items + max(len(wanted) - len(value), 0)

    def _pick(self, items: Sequence[T]) -> T:
        return runtime.pick(self._luck, items)
