"""Cases on both sides of each new threshold, and one for each new row."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence

from attrs import evolve

from rulec import ir, runtime
from rulec.engine import unparse
from rulec.engine.moments import Moment, Probe
from rulec.engine.tracer import Place
from rulec.runtime import Value
from rulec.telling import stories
from rulec.telling.edits import RowEdit
from rulec.telling.expressions import Teller
from rulec.telling.phrasebook import Phrasebook
from rulec.workflow.examining.targets import Threshold
from rulec.workflow.examining.watching import Watches
from rulec.workflow.review.cases import ChangedCase, case_of
from rulec.workflow.review.happenings import Happenings

_MOST_TRIED = 60


class Boundaries:
    """A case is a moment of a made-up game, with one number moved as little as it takes."""

    def __init__(
        self, old: Probe, new: Probe, thresholds: Sequence[Threshold], clause: str
    ) -> None:
        self._old, self._new, self._clause = old, new, clause
        self._happenings, self._book = Happenings(old, new, clause), Phrasebook(new.ruleset)
        self._operands: dict[Threshold, list[int]] = {each: [] for each in thresholds}
        watches = Watches(new.tracer.rules)
        for threshold, values in self._operands.items():
            watches.value(threshold.operand, values.append)
        self._watched = Probe(watches.rules()) if thresholds else new
        if thresholds:
            self._watched.tracer.dealer = lambda question: watches.answer(question, _no_dealer)

    def cases(self, threshold: Threshold) -> list[ChangedCase]:
        """Prefers two moments that differ only in the number, and come out differently."""
        sides, best = threshold.comparison.sides, None
        values = sorted(threshold.moments, key=lambda each: abs(2 * each - sum(sides)))
        for moment in [x for value in values for x in threshold.moments[value]][:_MOST_TRIED]:
            below, above = (self._moved(threshold, moment, each) for each in sides)
            if below and above and (results := [self._result(x) for x in (below, above)]):
                best = best or (below, above)
                if None not in results and results[0] != results[1]:
                    best = below, above
                    break
        exact = [x for each in sides for x in threshold.moments.get(each, [])[:1]]
        pair = best or exact
        return [
            x
            for each in pair
            if (x := self._case(threshold, each, [y for y in pair if y is not each]))
        ]

    def _operand(self, threshold: Threshold, moment: Moment) -> int | None:
        (found := self._operands[threshold]).clear()
        if isinstance(threshold.owner, ir.Definition):
            self._watched.outcome(moment)
        else:
            self._watched.aftermath(moment)
        return found[0] if found else None

    def _result(self, moment: Moment) -> object:
        """A step's result is which places it changes, since their values follow the number."""
        if moment.rule in self._new.ruleset.definition:
            outcome = self._new.outcome(moment)
            return None if outcome.fault or outcome.question else [outcome.value, outcome.origin]
        return [*self._happenings.shifts(moment)] if self._new.aftermath(moment) else None

    def _moved(self, threshold: Threshold, moment: Moment, wanted: int) -> Moment | None:
        if (now := self._operand(threshold, moment)) is None or now == wanted:
            return None if now is None else moment
        trials = (x for by in (wanted - now, now - wanted) for x in self._nudged(moment, by))
        return next((x for x in trials if self._operand(threshold, x) == wanted), None)

    def _nudged(self, moment: Moment, by: int) -> Iterator[Moment]:
        """Moves each number in turn, but never from 0 or more to below it."""

        def moved(value: Value) -> list[int]:
            return [value + by] if type(value) is int and (value + by >= 0 or value < 0) else []

        def variants(value: Value) -> Iterator[Value]:
            yield from moved(value)
            if isinstance(value, tuple) and (names := getattr(value, "_fields", ())):
                for n in (n for n, name in enumerate(names) if name != "entry_id"):
                    parts = ((*value[:n], each, *value[n + 1 :]) for each in moved(value[n]))
                    yield from (tuple.__new__(type(value), each) for each in parts)

        subject, read = moment.subject, set[Place]()
        for n, value in enumerate(subject):
            yield from (
                moment._replace(subject=(*subject[:n], x, *subject[n + 1 :]))
                for x in variants(value)
            )
        if moment.rule in self._new.ruleset.definition:
            read.update(self._new.outcome(moment).reads)
        elif aftermath := self._new.aftermath(moment):
            read.update(aftermath.touched)
        for key, value in self._new.state_in(moment, sorted(read, key=repr)).items():
            yield from (moment._replace(state={**moment.state, key: x}) for x in moved(value))

    def _case(
        self, threshold: Threshold, moment: Moment, others: list[Moment]
    ) -> ChangedCase | None:
        operand, result = self._operand(threshold, moment), self._result(moment)

        def holds(less: Moment) -> bool:
            return (self._operand(threshold, less), self._result(less)) == (operand, result)

        if result is None or operand is None:
            return None
        if isinstance(threshold.owner, ir.Definition):
            case: ChangedCase | None = self._of_definition(threshold, moment, holds)
        else:
            places = [x for each in others for x in self._happenings.shifts(each)][:1]
            case = self._happenings.case(self._happenings.least(moment, holds), places)
        return case and self._with_operand(case, threshold, operand)

    def _of_definition(
        self, threshold: Threshold, moment: Moment, holds: Callable[[Moment], bool]
    ) -> ChangedCase:
        now, is_old = self._new.outcome(moment), moment.rule in self._old.ruleset.definition
        was = self._old.outcome(moment) if is_old else None

        def is_same(less: Moment) -> bool:
            return holds(less) and (was is None or self._old.outcome(less).result == was.result)

        least = self._new.as_a_story(
            moment._replace(state={**(was.reads if was else {}), **now.reads}), is_same
        )
        operand = self._operand(threshold, least) or 0
        for place in reversed([*least.state]):
            # A difference of two numbers reads best with one of them at its start.
            less = least._replace(state={x: y for x, y in least.state.items() if x != place})
            if (
                (moved := self._moved(threshold, less, operand))
                and is_same(moved)
                and place not in moved.state
            ):
                least = self._new.as_a_story(moved, is_same)
        return case_of(
            self._new.ruleset,
            self._happenings.plainest(least, is_same),
            was,
            now.value,
            self._clause,
        )

    def _with_operand(self, case: ChangedCase, threshold: Threshold, operand: int) -> ChangedCase:
        """Says what the number comes to, unless the story has it already."""
        teller, subject = Teller(self._book), ir.as_written(threshold.operand)
        if isinstance(subject, ir.Local | ir.Field | ir.Read) and operand:
            return case
        claim = teller.clause(ir.apply(ir.Op.IS, subject, ir.Literal(ir.NUMBER, operand)))
        is_told = any(x.name == ir.EACH for x in ir.free_variables(subject))
        given = [
            *case.story.given[:-1],
            *(f"{x}, so that {claim}" for x in case.story.given[-1:]),
        ] or [claim]
        return case if is_told else evolve(case, story=case.story._replace(given=given))


def row_case(ruleset: ir.Ruleset, edit: RowEdit, clause: str) -> ChangedCase | None:
    """Shows a new row by its name, and by its first cell that is filled in."""
    book, table = Phrasebook(ruleset), edit.table
    keys = [(x.type, ir.plain_value(y)) for x, y in zip(table.keys, edit.keys, strict=True)]
    names, spelt = (
        [book.value(*each) for each in keys],
        [unparse.literal(ruleset, *x) for x in keys],
    )
    if edit.old or not edit.new or ruleset.is_machinery(table.origin):
        return None
    if column := next(
        (x for x in edit.columns if x.name != ir.ALIASES and x != table.wording), None
    ):
        value = ir.plain_value(edit.new[column.name])
        attribute = book.of_part(column, [each.name for each in table.keys])
        result = stories.result_of(book, attribute, names, value, value)
        whose = spelt[0] if len(spelt) == 1 else f"({', '.join(spelt)})"
        answer = unparse.literal(ruleset, column.type, value)
        line = f"expect the {column.name} of {whose} to be {answer}"
    else:
        group = ir.plural(table.name) if table.is_kind else table.name
        claim = f"the {group} include {names[0].text}"
        result, line = (
            stories.Result(f"whether {claim}", "no", "yes", claim, claim),
            f"expect {spelt[0]} is in the {group}",
        )
    result = result._replace(was="", contrast=result.claim)
    return ChangedCase.of(stories.Story((), (), "", [result]), clause, [(line,)])


def _no_dealer(question: runtime.Question) -> Value:
    raise runtime.NeedsRuling(question)
