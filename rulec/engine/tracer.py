"""The desk of a tracing machine: it records each step, applies rulings and bounds the trace."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from typing import TypeVar, cast

from rulec import ir, runtime
from rulec.codegen import Build
from rulec.compiler import CompiledRules
from rulec.diagnostics import problem
from rulec.engine.codec import BadValue, Codec, identity_only
from rulec.engine.facts import Ruling
from rulec.engine.holidays import HolidayDesk
from rulec.engine.trace import Adjusted, Announcement, Effect, Evaluation, Step
from rulec.runtime import Value, Values, desks
from rulec.serialise import Json

T = TypeVar("T")
Place = tuple[str, Values]
"""A state's id, or `ir.PHASE`, and its key if it has one."""
UndoLog = list[tuple[Place, Value]]

MOST_STEPS = 2_000_000
"""Statements, definitions and loop turns in one entry or report. A league card takes about 60."""

_ABSENT = cast(Value, object())


class Tracer(HolidayDesk, desks.TracingDesk):
    """`dealer`, if set, answers what no ruling does."""

    def __init__(
        self, rules: CompiledRules, build: Build = Build.TRACING, rulings: Iterable[Ruling] = ()
    ) -> None:
        self.rules = rules
        self.ruleset = rules.ruleset
        self.machine_class, self.origins = rules.loaded(build)
        self.codec = Codec(self.ruleset, self.machine_class)
        self.dealer: Callable[[runtime.Question], Value] | None = None
        self.observer: Callable[[str, Values], None] | None = None
        """Is told of each definition, with its subject, before it is evaluated."""
        self.fired: set[int] = set()
        """The places in `origins` of the cases and statements that have run."""
        self.rulings: list[Ruling] = []
        self.used_rulings: set[int] = set()
        self._rulings: dict[tuple[str, str], list[Ruling]] = {}
        self._secret_lists = {
            x.id: x for x in self.ruleset.states if x.is_secret and x.type.form == "list"
        }
        self._overridden: set[str] = set()
        # By slot: the evaluation that supplied a variable, and all that a `let` depended on.
        self._sources: dict[int, Evaluation | None] = {}
        self._dependencies: dict[int, list[Evaluation]] = {}
        self.row_items: Values = ()
        """The loop variables of the latest row that a report has given."""
        self._clear(Step(""))
        try:
            self.machine = self.machine_class(self)
        except (runtime.Fault, runtime.NeedsRuling) as stop:
            hint = "Mend the `starting at` of a state."
            raise problem(f"The game cannot start. {stop}", place=rules.name, hint=hint) from None
        self.add_rulings(rulings)

    def add_rulings(self, rulings: Iterable[Ruling]) -> None:
        for ruling in rulings:
            self.rulings.append(ruling)
            self._rulings.setdefault(matter(ruling.definition, ruling.subject), []).insert(
                0, ruling
            )
            if ruling.is_override:
                self._overridden.add(ruling.definition)

    def open(self, step: Step) -> None:
        """Starts recording into `step`."""
        self._clear(step)
        self.machine.work_done = 0

    def roll_back(self, phase: str, undo_log: UndoLog) -> None:
        """Undoes the changes of the latest step."""
        for (state, key), old in reversed(undo_log):
            if key and old is _ABSENT:
                getattr(self.machine, self.machine.STATE[state]).pop(key[0], None)
            else:
                self.machine.write_state(state, key, old)
        self.machine.phase = phase

    @property
    def origin(self) -> ir.Origin | None:
        """The innermost rule that is running, or that was when it stopped."""
        for evaluation in reversed(self._evaluating):
            return (
                evaluation.tried
                or evaluation.origin
                or self.ruleset.definition[evaluation.name].origin
            )
        return self.origins[self._statements[-1][0]] if self._statements else None

    @property
    def evaluating(self) -> list[str]:
        """The definitions that are being evaluated, or that were when it stopped."""
        return [each.name for each in self._evaluating]

    @property
    def running(self) -> list[ir.Origin]:
        """The statements that are running, or that were when it stopped."""
        return [self.origins[site] for site, _ in self._statements]

    def encode_subject(self, definition: str, subject: Values) -> list[Json]:
        parameters = self.ruleset.definition[definition].parameters
        return [
            self.codec.encode(p.type, each) for p, each in zip(parameters, subject, strict=True)
        ]

    def grounds(self, question: runtime.Question) -> list[Json]:
        """What a ruling on `question` rests on."""
        values = [question.options] if question.clash else [each for _, each in question.seen]
        return [self.codec.canonical(value, with_identity=False) for value in values]

    def answer_from(self, ruling: Ruling, question: runtime.Question) -> Value:
        """Raises `BadValue` if the ruling's answer is not one that the question allows."""
        type = self.ruleset.definition[question.definition].type
        return self.codec.choose(type, ruling.answer, question.options)

    def used(
        self, ruling: Ruling, evaluation: Evaluation, question: runtime.Question | None
    ) -> None:
        """A ruling takes effect. An override has no `question`."""
        evaluation.ruling = ruling
        self.used_rulings.add(ruling.id)

    def begin(self, site: int, uses: Sequence[int]) -> None:
        self._spend(1)
        self.fired.add(site)
        self._statements.append((site, len(self._in_scope)))
        for slot in uses:
            for evaluation in self._dependencies.get(slot, ()):
                self._in_scope[evaluation] = None

    def end(self) -> None:
        length = self._statements.pop()[1]
        while len(self._in_scope) > length:
            self._in_scope.popitem()

    def mark(self, site: int) -> int:
        self.fired.add(site)
        self._statements.append((site, len(self._in_scope)))
        return len(self._in_scope)

    def bind(self, slot: int, uses: Sequence[int], mark: int, value: T) -> T:
        self._statements.pop()
        own = [self._in_scope.popitem()[0] for _ in range(len(self._in_scope) - mark)]
        inherited = (each for used in uses for each in self._dependencies.get(used, ()))
        self._dependencies[slot] = [*dict.fromkeys(inherited), *reversed(own)]
        return value

    def flow(self, target: int, source: int, value: T) -> T:
        if target != desks.RESULT:
            self._sources[target] = self._sources.get(source)
        elif self._evaluating:
            self._evaluating[-1].source = self._sources.get(source)
        return value

    def each(self, items: Sequence[T]) -> Sequence[T]:
        self._spend(len(items))
        return items

    def before(self, state: str, key: Values) -> None:
        self.undo_log.append(((state, key), self.machine.read_state(state, key, _ABSENT)))

    def after(self, operation: str, value: Value) -> None:
        sources = (
            self._sources.pop(slot, None) for slot in (desks.CHANGED_VALUE, desks.CHANGED_KEY)
        )
        (state, key), old = self.undo_log[-1]
        self._effect(operation, state, key, value, tuple(filter(None, sources)))
        if secret := self._secret_lists.get(state):
            lists = (
                secret.usual if old is _ABSENT else old,
                self.machine.read_state(state, key, secret.usual),
            )
            before, after = (len(each) if isinstance(each, tuple) else 0 for each in lists)
            self.step.effects[-1] = self.step.effects[-1]._replace(growth=after - before)

    def going_to(self, phase: str) -> None:
        self._effect("set", ir.PHASE, (), phase, ())

    def announce(self, clause: str, text: str) -> None:
        self._spend(len(text) // 16)
        step = self.step
        step.announcements.append(Announcement(clause, text, (*self._in_scope,), len(step.effects)))

    def confide(self, clause: str, text: str, side: str) -> None:
        self.announce(clause, text)
        self.step.announcements[-1] = self.step.announcements[-1]._replace(listener=side)

    def evaluate(self, definition: str, compute: Callable[..., Value], *subject: Value) -> Value:
        self._spend(1)
        if self.observer:
            self.observer(definition, subject)
        evaluation = Evaluation(definition, subject)
        self._evaluating.append(evaluation)
        evaluation.value = evaluation.rules_value = compute(*subject)
        if definition in self._overridden:
            self._override(evaluation)
        self._evaluating.pop()
        self._note(evaluation)
        return evaluation.value

    def trying(self, site: int) -> None:
        if self._evaluating:
            self._evaluating[-1].tried = self.origins[site]

    def case(self, site: int) -> None:
        self.fired.add(site)
        if self._evaluating:
            self._evaluating[-1].origin = self.origins[site]

    def adjusted(self, site: int, label: str | None, total: int) -> None:
        self.fired.add(site)
        if self._evaluating:
            self._evaluating[-1].adjustments += (Adjusted(self.origins[site], label, total),)

    def row(self, table: str, column: str, key: Value) -> Value:
        self._sources[desks.LATEST_EVALUATION] = None
        if found := self.ruleset.table[table].row_of.get(key):
            origin, subject, cells = found
            self._note(Evaluation(column, subject, cells[column], origin, is_cell=True))
        return key

    def report_row(self, items: Values) -> None:
        self.row_items = items

    def read(self, state: str, key: Values, default: Value = None) -> Value:
        self.reads.setdefault((state, key), value := self.machine.read_state(state, key, default))
        return value

    def ask(self, question: runtime.Question) -> Value:
        for ruling in self._rulings_on(question.definition, question.subject):
            if not ruling.is_override and ruling.seen == self.grounds(question):
                with suppress(BadValue):
                    answer = self.answer_from(ruling, question)
                    self.used(ruling, self._evaluating[-1], question)
                    return answer
        if self.dealer is None:
            raise runtime.NeedsRuling(question)
        return self.dealer(question)

    def _clear(self, step: Step) -> None:
        self.step = step
        self.reads: dict[Place, Value] = {}
        """The state that a probing machine has read in this step, as it first found it."""
        self._steps_left = MOST_STEPS
        self.undo_log: UndoLog = []
        self._statements: list[tuple[int, int]] = []
        self._in_scope: dict[Evaluation, None] = {}
        self._evaluating: list[Evaluation] = []

    def _override(self, evaluation: Evaluation) -> None:
        type = self.ruleset.definition[evaluation.name].type
        for ruling in self._rulings_on(evaluation.name, evaluation.subject):
            applies = ruling.is_override and ruling.entry in (None, self.step.after)
            if applies and ruling.seen == [self.codec.encode(type, evaluation.rules_value)]:
                with suppress(BadValue):
                    evaluation.value, evaluation.source = (
                        self.codec.decode(type, ruling.answer),
                        None,
                    )
                    self.used(ruling, evaluation, None)
                    return

    def _rulings_on(self, definition: str, subject: Values) -> list[Ruling]:
        """The latest first."""
        return self._rulings.get(matter(definition, self.encode_subject(definition, subject)), [])

    def _note(self, evaluation: Evaluation) -> None:
        self._sources[desks.LATEST_EVALUATION] = evaluation
        if self._evaluating:
            self._evaluating[-1].because.append(evaluation)
        else:
            self._in_scope[evaluation] = None
            self.step.evaluations.append(evaluation)

    def _effect(
        self, operation: str, state: str, key: Values, value: Value, sources: tuple[Evaluation, ...]
    ) -> None:
        origin, because = self.origins[self._statements[-1][0]], tuple(self._in_scope)
        self._spend(len(because))
        self.step.effects.append(Effect(origin, operation, state, key, value, because, sources))

    def _spend(self, steps: int) -> None:
        self._steps_left -= steps
        if self._steps_left < 0:
            raise runtime.Fault(
                f"The rules take over {MOST_STEPS:,} steps here, which is the limit."
            )


def matter(definition: str, subject: list[Json]) -> tuple[str, str]:
    """What a ruling is about. A correction to an entered record leaves it the same matter."""
    return definition, json.dumps(identity_only(subject), sort_keys=True)
