"""Chooses what to tell about a value, a report's row or cell, an entry, a state or a definition."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence

from rulec import ir
from rulec.engine.display import FACE_DOWN, entry_of, words
from rulec.engine.facts import Fact, Ruling
from rulec.engine.trace import Step
from rulec.engine.views import View
from rulec.english import listed
from rulec.explain import lookup
from rulec.explain.provenance import Provenance, ReportRow, mentions, number_of
from rulec.explain.render import Renderer
from rulec.games.game import RecordedGame
from rulec.runtime import Value, Values, plain
from rulec.serialise import texts_of

_MOST_IN_FULL = 4
_MOST_ROWS = 8


class Selector:
    """Picks the causes that answer a question, and passes them to the renderer.

    The `of_` methods that return a bool return False if there is nothing to explain.
    """

    def __init__(self, game: RecordedGame) -> None:
        self.game = game
        self.provenance = Provenance(game.run)
        self.renderer = Renderer(self.provenance)
        self._ruleset = ruleset = game.ruleset
        shown = dict.fromkeys(w.report for w in ruleset.widgets if ir.IN_THE_SUMMARY in w.places)
        public = [each for each in ruleset.reports if not each.is_private]
        self.summary = [ruleset.report[name] for name in shown] or public

    def has_results(self, value: str) -> bool:
        return any(self._rows_of(report, value) for report in self.summary)

    def of_outcome(self) -> None:
        waiting = self.game.waiting
        self.renderer.say(
            f"The game waits. {waiting.question} ({waiting.clause})"
            if waiting
            else "The game is over."
        )
        reports = [
            each for each in self.summary if 0 < len(self.provenance.rows(each)) <= _MOST_IN_FULL
        ]
        for report in reports[-1:]:
            self.of_report(report, None)
        self._rulings_on(None)

    def of_value(self, value: str) -> bool:
        """Selects a value's own row in full, and in brief the other rows that name it."""
        tables = [self._rows_of(report, value) for report in self.summary]
        if not any(tables):
            states = [each for each in self._ruleset.states if each.type.present.form != "list"]
            changed = [
                each for each in states if each.key and self.provenance.history(each.id, [value])
            ]
            facts = lookup.facts_holding(self.game.ledger.facts, value)
            told = [each for each in changed if self.of_state(each, value)]
            return bool(told) or self.of_facts(facts)
        self.renderer.say(f"{value}, under {self._ruleset.name} {self._ruleset.version}")
        for rows in tables:
            if len(rows) == 1 and value in rows[0].items:
                self._cells(rows[0], 0)
            elif len(rows) <= 2 * _MOST_ROWS:
                self._rows_in_brief(rows, value, in_full=rows[-1:])
        self._rulings_on(value)
        return True

    def of_report(self, report: ir.Report, value: str | None) -> bool:
        rows = self._rows_of(report, value)
        if len(rows) == 1:
            self.of_row(rows[0])
        else:
            self._rows_in_brief(rows, value, rows if len(rows) <= _MOST_IN_FULL else [])
        return bool(rows)

    def of_columns(
        self, reports: Sequence[ir.Report], names: Collection[str], value: str | None
    ) -> bool:
        cells = [
            (row, column)
            for report in reports
            for column, variable in enumerate(report.columns)
            if plain(variable.name) in names
            for rows in [self._rows_of(report, value)]
            if value or len(rows) == 1
            for row in rows
        ]
        for row, column in cells[:_MOST_ROWS]:
            self.of_cell(row, column)
        self._more(len(cells), "Ask for one row of a report by its number.")
        return bool(cells)

    def of_cell(self, row: ReportRow, column: int) -> None:
        name, cell = row.report.columns[column].name, _cell(row.cells[column])
        self.renderer.say(f"{self._label(row, column)}: {name} {cell}")
        if row.cells[column] is FACE_DOWN:
            return
        causes = self.provenance.causes_of_cell(row, column)
        if number := row.entry:
            self.of_facts([self.game.ledger.fact(number)])
        elif row.addition and (not causes or len(self.provenance.steps_behind(row)) > 1):
            self._steps_behind(row)
        elif causes:
            self.renderer.causes(causes, 1)
        else:
            self._unchanged(row, column, 1)

    def of_row(self, row: ReportRow) -> None:
        if number := row.entry:
            self.of_facts([self.game.ledger.fact(number)])
            return
        self.renderer.say(_row_words(row))
        self._steps_behind(row)
        if len(self.provenance.steps_behind(row)) < 2:
            self._cells(row, 1)

    def of_facts(self, facts: Sequence[Fact]) -> bool:
        """One entry is told in full, and several in brief."""
        facts = [e for e in facts if not self._ruleset.input[e.input].is_setup] or facts
        shown = ir.Footprints(self._ruleset).of(self._ruleset.reports).reads
        # What a report shows for each subject says who got what.
        states = [
            each.id
            for each in self._ruleset.states
            if each.id in shown and each.key and each.type.core.form != "record"
        ]
        for fact in facts[:_MOST_ROWS]:
            self.renderer.say(self.renderer.heading(fact))
            if fact.note:
                self.renderer.say(f"looked up: {fact.note}", 1)
            steps = self.provenance.steps_of(fact.id)
            if len(facts) > 1:
                self.renderer.steps_in_brief(steps, states)
            for step in steps[:_MOST_IN_FULL] if len(facts) == 1 else ():
                self.renderer.step(step, 1, states)
            self._later_effects(fact.id, steps)
            if not steps:
                self.renderer.say("It has not been played.", 1)
        rest = listed((str(each.id) for each in facts[_MOST_ROWS:]), "and")
        self._more(len(facts), f"See entry {rest}.")
        return bool(facts)

    def _of_pairs(self, state: ir.State, now: Mapping[Values, Value], value: str | None) -> bool:
        """Whether a value of a state with several keys has been set, and the reader may see it."""
        if len(self.game.run.ruleset.key_types(state)) == 1:
            return False
        keys = [x for x in now if value in (None, *x) and self.game.run.sees(state, (x,))]
        for key in keys[:_MOST_ROWS]:
            cited = self.renderer.cite(state.origin)
            self.renderer.say(f"{words(key)}: {state.name} {_cell(now[key])} ({cited})")
            causes = self.provenance.history(state.id, [key])
            self.renderer.causes([each for each in causes if each.effect.key == (key,)], 1)
        if not keys:
            self.renderer.say(f"There is nothing to tell of the {state.name} so far.")
        self._more(len(keys), "Name one of its keys as well.")
        return True

    def of_state(self, state: ir.State, value: str | None) -> bool:
        now = self.game.run.machine.state()[state.id]
        if state.key and state.key.form == "record":
            return self._of_pairs(state, now, value)
        if (value not in now) if state.key else (value is not None):
            return False
        if not self.game.run.sees(state, (value,) if state.key else ()):
            self.renderer.say(f"{f'{value}: ' if value else ''}{state.name} {FACE_DOWN}")
            return True
        causes = self.provenance.history(state.id, [value] if state.key else ())
        whose, cell = (f"{value}: ", now[value]) if state.key else ("", now)
        self.renderer.say(f"{whose}{state.name} {_cell(cell)} ({self.renderer.cite(state.origin)})")
        self.renderer.causes([e for e in causes if not state.key or e.effect.key == (value,)], 1)
        return True

    def of_definitions(self, definitions: Sequence[ir.Definition], value: str | None) -> bool:
        ids = {each.id for each in definitions}
        uses = {
            (evaluation.name, evaluation.subject): (step, evaluation)
            for step in (self.game.run.steps if ids else ())
            for evaluation in step.all_evaluations()
            if evaluation.name in ids
            and (not value or mentions((evaluation.subject, evaluation.value), value))
        }
        # Of a claim about many subjects, those that it is true of are the news.
        told = [each for each in uses.values() if each[1].value is not False] or [*uses.values()]
        for step, evaluation in told[-_MOST_ROWS:]:
            at = "" if any(map(entry_of, evaluation.subject)) else f": at entry {number_of(step)}"
            self.renderer.say(f"{self.renderer.evaluation(evaluation)}{at}")
        self._more(len(told), "Name its subject too.")
        return bool(uses)

    def of_ruling(self, ruling: Ruling) -> None:
        self.renderer.note_ruling(ruling)
        is_used = ruling.id in self.game.run.tracer.used_rulings
        self.renderer.say("This ruling is in force." if is_used else "This ruling is not used.")

    def _rulings_on(self, value: str | None) -> None:
        """The rulings in force that name `value`, for or against it. With no value, all."""
        for ruling in self.game.ledger.rulings:
            is_about = not value or value in texts_of([ruling.answer, ruling.subject, ruling.seen])
            if is_about and ruling.id in self.game.run.tracer.used_rulings:
                self.renderer.note_ruling(ruling)

    def _later_effects(self, number: int, told: Sequence[Step]) -> None:
        """Effects on an entry's record in steps other than those already `told`."""
        for state in self._ruleset.states:
            causes = [
                cause
                for cause in (self.provenance.history(state.id, ()) if state.key else ())
                if entry_of(cause.effect.key[0]) == number
                and not any(cause.step is each for each in told)
            ]
            self.renderer.causes(causes, 1)

    def _cells(self, row: ReportRow, depth: int) -> None:
        """Columns that rest on the same effects are told together."""
        columns: dict[object, list[int]] = {}
        for column, cell in enumerate(row.cells):
            causes = self.provenance.causes_of_cell(row, column)
            if causes or (type(cell) in (int, bool) and not row.addition):
                columns.setdefault(tuple(e.order for e in causes) or column, []).append(column)
        for places in columns.values():
            names = (f"{row.report.columns[p].name}: {_cell(row.cells[p])}" for p in places)
            self.renderer.say(", ".join(names), depth)
            if causes := self.provenance.causes_of_cell(row, places[0]):
                self.renderer.causes(causes, depth + 1)
            else:
                self._unchanged(row, places[0], depth + 1)

    def _unchanged(self, row: ReportRow, column: int, depth: int) -> None:
        if rivals := self.provenance.passed_over(row, column):
            self.renderer.causes(rivals, depth)
        else:
            cited = self.renderer.cite(*self.provenance.declarations(row, column))
            seen = " that you may see" if isinstance(self.game.run, View) else ""
            self.renderer.say(f"No entry{seen} changed this ({cited}).", depth)

    def _rows_in_brief(
        self, rows: Sequence[ReportRow], value: str | None, in_full: Sequence[ReportRow]
    ) -> None:
        for row in rows[:_MOST_ROWS]:
            text = _row_words(row, value if row.items else None)
            if row.addition:
                cited = self.renderer.cite(row.addition.effect.origin)
                number = row.entry
                at = f"entry {number}" if number else self.renderer.entries([row.addition])
                text += f" ({cited}): {at}"
            self.renderer.say(text)
            if any(row is each for each in in_full):
                self._turning_point(row, value)
        if rest := rows[_MOST_ROWS:]:
            self._more(len(rows), f"The next is `{rest[0].report.name} {rest[0].place + 1}`.")

    def _turning_point(self, row: ReportRow, value: str | None) -> None:
        """The last effect behind what a row claims of its subject, such as that it is out."""
        claims = [
            p for p, e in enumerate(row.cells) if e is True or (e == value and not row.addition)
        ]
        causes = [cause for place in claims for cause in self.provenance.causes_of_cell(row, place)]
        self.renderer.causes(sorted(causes, key=lambda cause: cause.order)[-1:], 1)

    def _steps_behind(self, row: ReportRow) -> None:
        for step in self.provenance.steps_behind(row):
            if row.addition and step is row.addition.step and not step.fact:
                cited = self.renderer.cite(row.addition.effect.origin)
                self.renderer.say(f"Under {cited}: {self.renderer.entries([row.addition])}", 1)
            if step.fact:
                self.renderer.say(self.renderer.heading(step.fact), 1)
            self.renderer.step(step, 2 if step.fact else 1)

    def _label(self, row: ReportRow, column: int) -> str:
        if row.items and isinstance(row.items[-1], str):
            return row.items[-1]
        names = [e for p, e in enumerate(row.cells) if p != column and e and isinstance(e, str)]
        is_short = row.items and len(names) <= _MOST_IN_FULL - 1
        place = names if is_short else [f"row {row.place + 1}"] if row.items else []
        return ", ".join([row.report.title, *place])

    def _rows_of(self, report: ir.Report, value: str | None) -> list[ReportRow]:
        return [row for row in self.provenance.rows(report) if value is None or value in row.cells]

    def _more(self, count: int, advice: str) -> None:
        if (more := count - _MOST_ROWS) > 0:
            self.renderer.say(f"There {'is' if more == 1 else 'are'} {more} more. {advice}")


def _row_words(row: ReportRow, without: str | None = None) -> str:
    text = [
        column.name if cell is True else f"{column.name} {_cell(cell)}"
        for column, cell in zip(row.report.columns, row.cells, strict=True)
        if cell is not False and cell not in (None, "", (), without)
    ]
    return f"{row.report.title}: {', '.join(text)}"


def _cell(value: Value) -> str:
    if type(value) is tuple and len(value) > _MOST_IN_FULL:
        return f"{len(value)} in all"
    return words(value)
