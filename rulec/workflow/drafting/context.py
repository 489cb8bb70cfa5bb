"""The moment at which a ruling was needed, cut down to the state that mattered."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from attrs import evolve, frozen

from rulec import ir, runtime
from rulec.compiler import Rules
from rulec.engine.autoplay import Autoplayer
from rulec.engine.facts import Ruling
from rulec.engine.run import Run
from rulec.engine.trace import Evaluation, Step
from rulec.engine.tracer import Tracer
from rulec.games.game import Game

Place = tuple[str, tuple[Any, ...]]
"""A state's id, or `ir.PHASE`, and its key if it has one."""


@frozen
class Situation:
    """`question` is None for an override. `state` is all that the definition read just then."""

    ruling: Ruling
    definition: ir.Definition
    subject: tuple[Any, ...]
    answer: Any
    question: runtime.Question | None
    state: Mapping[Place, Any]
    others: tuple[Ruling, ...] = ()
    """The rulings that the definition leant on."""

    @property
    def is_asked(self) -> bool:
        """Whether a gap in the rules said which values its answer rests on."""
        return self.question is not None and bool(self.question.seen)


def situations_of(game: Game, rules: Rules) -> list[Situation]:
    """One for each of the game's rulings that `rules` still need."""
    if not game._ledger.rulings:
        return []
    witness = _RulingTracer(rules)
    witness.add_rulings(game._ledger.rulings)
    # A stand-in answers any new question, only so that the later rulings are reached.
    witness.dealer = Autoplayer(rules._ir, witness.program.machine).answer
    Run(witness).play(game._ledger.facts)
    return [_with_reads(rules, *witness.moments[id]) for id in sorted(witness.moments)]


def least_state(rules: Rules, situation: Situation) -> dict[Place, Any]:
    """As little of the situation's state as brings the same question, or the same answer."""
    bench = Tracer(rules)
    bench.add_rulings(situation.others)
    wanted = _outcome(bench, situation, situation.state)
    state = dict(situation.state)
    fresh = bench.program.machine(bench)
    for place in reversed(list(state)):
        less = {each: value for each, value in state.items() if each != place}
        is_start = _value_at(fresh, place, rules._ir) == state[place]
        if is_start or (situation.is_asked and _outcome(bench, situation, less) == wanted):
            state = less
    return state


class _RulingTracer(Tracer):
    """Keeps a copy of the machine from the first use of each ruling."""

    def __init__(self, rules: Rules) -> None:
        super().__init__(rules)
        self.moments: dict[int, tuple[Situation, runtime.Machine, int]] = {}
        self._question: runtime.Question | None = None

    def ask(self, question: runtime.Question) -> Any:
        self._question = question
        return super().ask(question)

    def _use(self, ruling: Ruling, evaluation: Evaluation) -> None:
        if evaluation.ruling:
            # The dealer has overruled an answer of their own, which is then no longer the ruling.
            self.moments.pop(evaluation.ruling.id, None)
        super()._use(ruling, evaluation)
        if ruling.id not in self.moments:
            definition = self.ruleset.definition[ruling.definition]
            situation = Situation(
                ruling,
                definition,
                evaluation.subject,
                self.codec.decode(definition.type, ruling.answer),
                None if ruling.is_override else self._question,
                {},
                tuple(each for each in self.rulings if each is not ruling),
            )
            self.moments[ruling.id] = situation, self.machine.copy(self), self.step.after


def _with_reads(rules: Rules, situation: Situation, then: runtime.Machine, after: int) -> Situation:
    """Works the definition out again, on a machine that notes what it reads."""
    desk = Tracer(rules)
    desk.add_rulings(situation.others)
    desk.open(Step("", after=after))
    ids = {name: id for id, name in then.STATE.items()} | {"phase": ir.PHASE}
    read: dict[Place, Any] = {}

    class Keyed(dict[Any, Any]):
        id = ""

        def __getitem__(self, key: Any) -> Any:
            return read.setdefault((self.id, (key,)), super().__getitem__(key))

        def get(self, key: Any, default: Any = None, /) -> Any:
            return read.setdefault((self.id, (key,)), super().get(key, default))

    def look(machine: Any, name: str) -> Any:
        if name not in ids:
            return object.__getattribute__(machine, name)
        if type(value := getattr(then, name)) is not dict:
            return read.setdefault((ids[name], ()), value)
        keyed = Keyed(value)
        keyed.id = ids[name]
        return keyed

    spy = type("Spy", (type(then),), {"__getattribute__": look})(desk)
    _attempt(spy, situation)
    used = tuple(each for each in situation.others if each.id in desk.used_rulings)
    return evolve(situation, state=read, others=used)


def _outcome(bench: Tracer, situation: Situation, state: Mapping[Place, Any]) -> object:
    machine = bench.program.machine(bench)
    for (id, key), value in state.items():
        name = "phase" if id == ir.PHASE else machine.STATE[id]
        if key:
            getattr(machine, name)[key[0]] = value
        else:
            setattr(machine, name, value)
    bench.open(Step("", after=situation.ruling.entry or 0))
    return _attempt(machine, situation)


def _attempt(machine: runtime.Machine, situation: Situation) -> object:
    try:
        return machine.DEFINITIONS[situation.definition.id](machine, *situation.subject)
    except runtime.NeedsRuling as stop:
        return stop.question
    except runtime.Fault as fault:
        return fault


def _value_at(machine: runtime.Machine, place: Place, ruleset: ir.Ruleset) -> Any:
    id, key = place
    if id == ir.PHASE:
        return machine.phase
    whole = getattr(machine, machine.STATE[id])
    if not key or key[0] in whole:
        return whole[key[0]] if key else whole
    start = ruleset.state[id].start
    return ir.plain_value(start) if isinstance(start, ir.Literal) else ()
