"""A game between two steps, with all that led to it, and what each side saw on the way."""

from __future__ import annotations

import functools
from collections.abc import Callable, Iterator

from attrs import frozen

from rulec import ir, runtime
from rulec.codegen import Build
from rulec.compiler import CompiledRules
from rulec.engine import display, views
from rulec.engine.display import FACE_DOWN
from rulec.engine.holidays import HolidayDesk
from rulec.engine.run import Run
from rulec.engine.trace import Announcement, Effect, Step
from rulec.engine.tracer import Tracer
from rulec.runtime import Value, Values

Dealer = Callable[[runtime.Question], Value]


@frozen
class Observation:
    """What one side knows of a step. `arguments` are None if they are hidden from it.

    While a choice in secret lies face down, nothing is known of what the steps since have done.
    """

    input: str
    arguments: Values | None
    heard: tuple[str, ...] = ()
    changes: tuple[str, ...] = ()
    is_face_down: bool = False

    @functools.cached_property
    def words(self) -> str:
        entry = entry_words(self.input, (FACE_DOWN,) if self.arguments is None else self.arguments)
        return "\n  ".join([entry, *self.changes, *(f"“{each}”" for each in self.heard)])


def entry_words(input: str, arguments: Values) -> str:
    values = ", ".join(display.compact(each) for each in arguments if each is not None)
    return f"{input}: {values}" if values else input


class Listener(HolidayDesk):
    def __init__(self, dealer: Dealer | None = None) -> None:
        self.said: list[Announcement] = []
        self.dealer = dealer

    def ask(self, question: runtime.Question) -> Value:
        return self.dealer(question) if self.dealer else super().ask(question)

    def announce(self, clause: str, text: str) -> None:
        self.said.append(Announcement(clause, text, (), 0))

    def confide(self, clause: str, text: str, side: str) -> None:
        self.said.append(Announcement(clause, text, (), 0, side))

    def heard_by(self, side: str) -> tuple[str, ...]:
        return tuple(each.text for each in self.said if each.listener in (None, side))


class Position:
    """It never changes. `step` led to it from `earlier`, and has no effects unless `is_traced`."""

    def __init__(
        self,
        rules: CompiledRules,
        machine: runtime.Machine,
        earlier: Position | None = None,
        step: Step | None = None,
        is_traced: bool = False,
    ) -> None:
        self.rules, self.machine, self.earlier = rules, machine, earlier
        self.step, self._is_traced = step or Step(""), is_traced
        self.length: int = earlier.length + 1 if earlier else 0
        self._observations: dict[str, Observation] = {}
        self._face_down: list[Step] = self._still_face_down()
        """The steps since the first choice in secret that is not yet turned up."""

    @classmethod
    def start(cls, rules: CompiledRules, dealer: Dealer | None = None) -> Position:
        return cls(rules, rules.loaded(Build.FAST).machine(Listener(dealer)))

    @classmethod
    def of(cls, run: Run) -> Position:
        """Only a traced machine heeds rulings, so this plays the whole game again on one."""
        position = start = cls.start(run.tracer.rules)
        for twin in run.retraced():
            if twin.steps:
                machine = start.machine.copy(Listener())
                machine.restore(twin.machine.phase, twin.machine.state())
                position = cls(position.rules, machine, position, twin.steps[-1], is_traced=True)
        return position

    @property
    def is_over(self) -> bool:
        return self.machine.phase == ir.GAME_OVER

    def after(self, input: str, arguments: Values) -> Position:
        """Checks nothing, and raises whatever stops the machine."""
        terms, listener = self.machine.INPUTS[input], Listener(self._dealer)
        step = Step(input, arguments, announcements=listener.said)
        if terms.chooser and self.rules.ruleset.input[input].is_secret:
            step.secret_of = terms.chooser(self.machine)
        terms.apply(machine := self.machine.copy(listener), *arguments)
        return Position(self.rules, machine, self, step)

    def as_run(self) -> Run:
        """A traced run that stands here, and knows no steps."""
        run = Run(Tracer(self.rules))
        run.tracer.dealer = self._dealer
        run.machine.restore(self.machine.phase, self.machine.state())
        return run

    def line(self, since: int = 0) -> list[Position]:
        """The positions that each step has led to, after the first `since` steps."""
        line, position = [], self
        while position.earlier and position.length > since:
            line.append(position)
            position = position.earlier
        return line[::-1]

    def turned_up(self, side: str) -> int:
        """How many steps come before another side's choice that still lies face down."""
        others = (n for n, x in enumerate(self._face_down) if x.secret_of not in (None, side))
        return self.length - len(self._face_down) + next(others, len(self._face_down))

    def observations(self, side: str, since: int = 0) -> Iterator[tuple[Position, Observation]]:
        turned_up = self.turned_up(side)
        for each in self.line(since):
            seen = each.observation(side)
            if each.length > turned_up:
                is_hidden = each.step.secret_of not in (None, side)
                seen = Observation(
                    seen.input, None if is_hidden else seen.arguments, is_face_down=True
                )
            yield each, seen

    def observation(self, side: str) -> Observation:
        """Of the latest step, once it is turned up."""
        if side not in self._observations:
            step, secrets = self.step, views.secrets_of(self.rules)
            heard = tuple(x.text for x in step.announcements if x.listener in (None, side))
            seen = Observation(step.input, step.arguments, heard)
            if step.input in secrets.touching or step.input in secrets.concealing:
                view = views.View(self._traced, side)
                is_shown = step.secret_of == side or view.sees_values(self._traced.steps[0])
                arguments = step.arguments if is_shown else None
                effects = (x for x in view.steps[0].effects if x.state != ir.PHASE)
                seen = Observation(
                    step.input, arguments, heard, (*(_told(view, x) for x in effects),)
                )
            self._observations[side] = seen
        return self._observations[side]

    @property
    def _dealer(self) -> Dealer | None:
        assert isinstance(self.machine.desk, Listener)
        return self.machine.desk.dealer

    @functools.cached_property
    def _traced(self) -> Run:
        assert self.earlier
        run = self.earlier.as_run()
        if self._is_traced:
            run.steps.append(self.step)
        else:
            run.apply(Step(self.step.input, self.step.arguments))
        # The end of a game turns everything up, but this is what was seen at the time.
        run.machine.phase = self.earlier.machine.phase
        return run

    def _still_face_down(self) -> list[Step]:
        earlier = self.earlier._face_down if self.earlier else []  # noqa: SLF001
        if not (earlier or self.step.secret_of):
            return []
        machine, steps = self.machine, [*earlier, self.step]
        inputs = (
            x.name for x in self.rules.ruleset.inputs if x.is_secret and machine.accepts(x.name)
        )
        choosers = filter(None, (machine.INPUTS[each].chooser for each in inputs))
        down = views.still_face_down(steps, [each(machine) for each in choosers])
        return next((steps[n:] for n, each in enumerate(steps) if down and each is down[0]), [])


def _told(view: views.View, effect: Effect) -> str:
    state = view.ruleset.state[effect.state]
    keys = [value for _, value in view.ruleset.keys_of(state, effect.key)] if effect.key else []
    name = display.owned(state.name, keys, display.compact)
    if not view.sees(state, effect.key):
        return f"{name}: {effect.value} {'more' if effect.operation == 'add' else 'fewer'}"
    value = "" if effect.operation == "reset" else f" {display.compact(effect.value)}"
    return f"{name}: {effect.operation}{value}"
