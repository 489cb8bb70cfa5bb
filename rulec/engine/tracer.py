"""The desk of a tracing machine: it records each step, applies rulings and limits the work."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterable, Sequence
from typing import Any, TypeVar

from rulec import ir, runtime
from rulec.codegen import Build
from rulec.compiler import Rules
from rulec.diagnostics import problem
from rulec.engine.codec import BadValue, Codec, Json, identity_only
from rulec.engine.facts import Ruling
from rulec.engine.holidays import HolidayDesk
from rulec.engine.trace import Adjusted, Announcement, Effect, Evaluation, Step

T = TypeVar("T")

MOST_STEPS = 2_000_000
"""Statements, definitions and loop turns in one entry or report. A league card takes about 60."""

_ABSENT = object()


class Tracer(HolidayDesk):
    """`dealer`, if set, answers what no ruling does. `watcher` sees each ruling as it is used."""

    narrating = True

    def __init__(self, rules: Rules, build: Build = Build.TRACING) -> None:
        self.rules = rules
        self.ruleset = rules._ir
        self.program = rules._program(build)
        self.codec = Codec(self.ruleset, self.program.machine)
        self.dealer: Callable[[runtime.Question], Any] | None = None
        self.watcher: Callable[[Ruling, tuple[Any, ...]], None] | None = None
        self.fired: set[int] = set()
        """The places in `program.origins` of the cases and statements that have run."""
        self.rulings: list[Ruling] = []
        self.used_rulings: set[int] = set()
        self._rulings: dict[tuple[str, str], list[Ruling]] = {}
        self._overridden: set[str] = set()
        self._before: list[tuple[str, tuple[Any, ...], Any]] = []
        self.open(Step(""))
        try:
            self.machine = self.program.machine(self)
        except (runtime.Fault, runtime.NeedsRuling) as stop:
            hint = "Mend the `starting at` of a state."
            raise problem(f"The game cannot start. {stop}", place=rules.name, hint=hint) from None

    def add_rulings(self, rulings: Iterable[Ruling]) -> None:
        for ruling in rulings:
            self.rulings.append(ruling)
            key = ruling.definition, _key(ruling.subject)
            self._rulings.setdefault(key, []).insert(0, ruling)
            if ruling.is_override:
                self._overridden.add(ruling.definition)

    def open(self, step: Step) -> None:
        """Starts recording into `step`."""
        self.step = step
        self._steps_left = MOST_STEPS
        self._before.clear()
        self._statements: list[tuple[int, int]] = []
        self._in_scope: list[Evaluation] = []
        self._evaluating: list[Evaluation] = []

    def roll_back(self, phase: str) -> None:
        """Undoes the changes of the open entry."""
        for name, key, old in reversed(self._before):
            if not key:
                setattr(self.machine, name, old)
            elif old is _ABSENT:
                getattr(self.machine, name).pop(key[0], None)
            else:
                getattr(self.machine, name)[key[0]] = old
        self.machine.phase = phase

    @property
    def origin(self) -> ir.Origin | None:
        """The innermost rule that is running, or that was when it stopped."""
        for evaluation in reversed(self._evaluating):
            return evaluation.origin or self.ruleset.definition[evaluation.name].origin
        return self.program.origins[self._statements[-1][0]] if self._statements else None

    def encode_subject(self, definition: str, subject: Sequence[Any]) -> list[Json]:
        parameters = self.ruleset.definition[definition].parameters
        return [
            self.codec.encode(p.type, each) for p, each in zip(parameters, subject, strict=True)
        ]

    def grounds(self, question: runtime.Question) -> list[Json]:
        """What a ruling on `question` rests on."""
        values = (
            [value for _, value in question.seen]
            if question.seen
            else [question.options] * bool(question.clash)
        )
        return [self.codec.canonical(value, with_identity=False) for value in values]

    # What traced code calls.

    def begin(self, site: int) -> None:
        self._spend(1)
        self.fired.add(site)
        self._statements.append((site, len(self._in_scope)))

    def end(self) -> None:
        del self._in_scope[self._statements.pop()[1] :]

    def each(self, items: Sequence[T]) -> Sequence[T]:
        self._spend(len(items))
        return items

    def before(self, state: str, key: tuple[Any, ...]) -> None:
        name = self.machine.STATE[state]
        whole = getattr(self.machine, name)
        self._before.append((name, key, whole.get(key[0], _ABSENT) if key else whole))
        self._changing = state, key

    def after(self, operation: str, value: Any) -> None:
        if operation in ("add", "subtract"):
            runtime.bounded(value)
        self._effect(operation, *self._changing, value)

    def going_to(self, phase: str) -> None:
        self._effect("set", ir.PHASE, (), phase)

    def announce(self, clause: str, text: str) -> None:
        self._spend(len(text) // 16)
        self.step.announcements.append(Announcement(clause, text))

    def evaluate(
        self, name: str, method: Callable[..., Any], machine: Any, subject: tuple[Any, ...]
    ) -> Any:
        self._spend(1)
        evaluation = Evaluation(name, subject)
        self._evaluating.append(evaluation)
        evaluation.value = evaluation.rules_value = method(machine, *subject)
        if name in self._overridden:
            self._override(evaluation)
        self._evaluating.pop()
        self._note(evaluation)
        return evaluation.value

    def case(self, site: int) -> None:
        self.fired.add(site)
        if self._evaluating:
            self._evaluating[-1].origin = self.program.origins[site]

    def adjusted(self, site: int, label: Callable[[], str] | None, total: int) -> None:
        self.fired.add(site)
        if self._evaluating:
            step = Adjusted(self.program.origins[site], label() if label else str(total), total)
            self._evaluating[-1].adjustments += (step,)

    def row(self, table: str, column: str, key: T) -> T:
        if found := self.ruleset.table[table].row_of.get(key):
            origin, subject, cells = found
            self._note(Evaluation(column, subject, cells[column], origin))
        return key

    def ask(self, question: runtime.Question) -> Any:
        type = self.ruleset.definition[question.definition].type
        for ruling in self._rulings_on(question.definition, question.subject):
            if ruling.is_override or ruling.seen != self.grounds(question):
                continue
            try:
                if question.options is None:
                    answer = self.codec.decode(type.present, ruling.answer)
                else:
                    answer = self.codec.choose(type, ruling.answer, question.options)
            except BadValue:
                continue
            self._use(ruling, self._evaluating[-1])
            return answer
        if self.dealer is None:
            raise runtime.NeedsRuling(question)
        return self.dealer(question)

    def _override(self, evaluation: Evaluation) -> None:
        type = self.ruleset.definition[evaluation.name].type
        for ruling in self._rulings_on(evaluation.name, evaluation.subject):
            applies = ruling.is_override and ruling.entry in (None, self.step.after)
            if applies and ruling.seen == [self.codec.encode(type, evaluation.rules_value)]:
                try:
                    evaluation.value = self.codec.decode(type, ruling.answer)
                except BadValue:
                    continue
                self._use(ruling, evaluation)
                return

    def _rulings_on(self, definition: str, subject: Sequence[Any]) -> list[Ruling]:
        """The latest first."""
        return self._rulings.get((definition, _key(self.encode_subject(definition, subject))), [])

    def _use(self, ruling: Ruling, evaluation: Evaluation) -> None:
        evaluation.ruling = ruling
        self.used_rulings.add(ruling.id)
        if self.watcher:
            self.watcher(ruling, evaluation.subject)

    def _note(self, evaluation: Evaluation) -> None:
        if self._evaluating:
            self._evaluating[-1].because.append(evaluation)
        else:
            self._in_scope.append(evaluation)
            self.step.evaluations.append(evaluation)

    def _effect(self, operation: str, state: str, key: tuple[Any, ...], value: Any) -> None:
        origin = self.program.origins[self._statements[-1][0]]
        self._spend(len(self._in_scope))
        self.step.effects.append(
            Effect(origin, operation, state, key, value, tuple(self._in_scope))
        )

    def _spend(self, steps: int) -> None:
        self._steps_left -= steps
        if self._steps_left < 0:
            raise runtime.Fault(
                f"The rules take over {MOST_STEPS:,} steps here, which is the limit."
            )


def _key(subject: list[Json]) -> str:
    return json.dumps(identity_only(subject), sort_keys=True)
