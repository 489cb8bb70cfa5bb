"""Why a game came out as it did: the clauses, amendments, rulings and entries behind a value."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import Any

from rulec import ir
from rulec.diagnostics import did_you_mean, listed, problem
from rulec.games import subjects
from rulec.games.facts import Fact
from rulec.games.game import Game
from rulec.games.telling import Explanation, Teller
from rulec.games.trail import Cause, Row, Trail, entry_of, mentions, number_of
from rulec.runtime import plain, show

_FILLER = {"the", "of", "for", "a", "an", "did", "does", "do", "is", "are", "was", "were"}
_FILLER |= {"has", "have", "get", "got", "why", "in"}
_MOST_WORDS = 16
_MOST_TOLD = 4
_MOST_ROWS = 8


def why(game: Game, words: Sequence[str]) -> Explanation:
    """`words` name a subject, something about it, or both, in either order."""
    inquiry = _Inquiry(game)
    phrase = " ".join(words).strip().rstrip("?")
    if not phrase:
        inquiry.about_outcome()
    elif not any(inquiry.answer(*reading) for reading in _readings(phrase)):
        ruleset = game.rules._ir
        columns = [column.name for report in ruleset.reports for column in report.columns]
        values = [str(ir.plain_value(r.cells[0])) for t in ruleset.tables for r in t.rows]
        advice = (
            "Name a value or a player, `entry 12`, `row 12`, a clause, a report"
            f" ({listed(ruleset.report, 'or', 4)}) or one of its columns."
        )
        hint = subjects.suggestion(game, phrase, [*values, *columns, *ruleset.report], advice)
        raise problem(f"Nothing in this game is called `{phrase[:80]}`.", hint=hint)
    return inquiry.teller.done()


def why_cell(game: Game, report: str, row_index: int, column: str) -> Explanation:
    """`row_index` counts the rows of `game.report(report)` from 0."""
    count = len(game.report(report))
    declared = game.rules._ir.report[report]
    names = [each.name for each in declared.columns]
    if column not in names:
        hint = did_you_mean(column, names, f"Its columns are {listed(names, 'and')}.")
        raise problem(f"The report `{report}` has no column `{column}`.", hint=hint)
    if not 0 <= row_index < count:
        raise problem(f"The report `{report}` has no such row: it has {count}.")
    inquiry = _Inquiry(game)
    inquiry.about_cell(inquiry.trail.rows(declared)[row_index], names.index(column))
    return inquiry.teller.done()


def _readings(phrase: str) -> Iterator[tuple[str, str]]:
    """Each way to cut `phrase` into a subject and an aspect of it."""
    yield phrase, ""
    yield "", phrase
    words = [re.sub(r"['’]s?$", "", word) for word in phrase.split()][:_MOST_WORDS]
    words = [word for word in words if word.casefold() not in _FILLER]
    for cut in range(len(words), -1, -1):
        first, second = " ".join(words[:cut]), " ".join(words[cut:])
        yield first, second
        yield second, first


class _Inquiry:
    """Each `about` method that gives a yes or no says whether it had anything to tell."""

    def __init__(self, game: Game) -> None:
        self.game, self.run, self.ruleset = game, game._run, game.rules._ir
        self.trail = Trail(game._run)
        self.teller = Teller(self.trail)
        shown = dict.fromkeys(
            w.report for w in self.ruleset.widgets if "in the summary" in w.places
        )
        public = [each for each in self.ruleset.reports if "private" not in each.marks]
        self.summary = [self.ruleset.report[name] for name in shown] or public
        self.reports = list(
            {each.name: each for each in (*self.summary, *self.ruleset.reports)}.values()
        )

    def answer(self, subject: str, aspect: str) -> bool:
        if not subject:
            return bool(aspect) and (self.about_citation(aspect) or self.about_aspect(aspect, None))
        if row := subjects.row_named(self.trail, subject):
            return self.about_row(row, aspect)
        is_number = subject.lstrip("#").isdigit()
        if not is_number and (value := subjects.value_named(self.run, subject)):
            return self.about_aspect(aspect, value) if aspect else self.about_value(value)
        if not aspect and (self.about_citation(subject) or self.about_aspect(subject, None)):
            return True
        if aspect and not self._is_aspect(aspect):
            return False
        facts = subjects.facts_named(self.game, subject)
        played = [each for each in facts if not self.ruleset.input[each.input].is_setup]
        return self.about_facts(played or facts)

    def about_outcome(self) -> None:
        if waiting := self.game.waiting:
            self.teller.say(f"The game waits. {waiting['question']} ({waiting['clause']})")
        for report in self.summary:
            if len(rows := self.trail.rows(report)) == 1 and not rows[0].items:
                self.about_row(rows[0])
        if not waiting:
            self.teller.say("The game is over.")

    def about_value(self, value: str) -> bool:
        rows = [row for report in self.summary for row in self._rows_of(report, value)]
        own = [row for row in rows if value in row.items]
        states = [each for each in self.ruleset.states if each.key and self._has(each.key, value)]
        if not rows and not any(self.trail.history(each.id, [value]) for each in states):
            return self.about_facts(subjects.facts_holding(self.game._ledger.facts, value))
        self.teller.say(f"{value}, under {self.ruleset.name} {self.ruleset.version}")
        for row in own[:1]:
            self._cells(row, 0)
        if not own:
            for state in states:
                self._state(state, value, only_if_changed=True)
        others = [row for row in rows if value not in row.items]
        for row in others[:_MOST_ROWS] if len(others) <= 2 * _MOST_ROWS else ():
            self._row_in_brief(row, value, is_last=row is others[-1])
        for ruling in self.game._ledger.rulings:
            if ruling.id in self.run.referee.used_rulings:
                if value == ruling.answer or value in ruling.question:
                    self.teller.note_ruling(ruling)
        return True

    def about_aspect(self, aspect: str, value: str | None) -> bool:
        wanted = {plain(aspect), plain(ir.plural(aspect))}
        named = subjects.report_named(self.ruleset, aspect)
        for report in sorted(self.reports, key=lambda each: each is not named):
            for column, variable in enumerate(report.columns):
                if plain(variable.name) in wanted:
                    rows = self._rows_of(report, value)
                    if value is None and len(rows) != 1:
                        continue
                    for row in rows[:_MOST_ROWS]:
                        self.about_cell(row, column)
                    if rows:
                        return True
            if report is named and (rows := self._rows_of(report, value)):
                for row in rows[:_MOST_ROWS]:
                    self._row_in_brief(row, value, is_last=len(rows) <= _MOST_TOLD)
                self._more(len(rows) - _MOST_ROWS, f"Ask for one, as in `{named.name} 9`.")
                return True
        for state in self.ruleset.states:
            if plain(state.name.rpartition(" is ")[2]) in wanted:
                if self._has(state.key, value) if state.key else value is None:
                    self._state(state, value)
                    return True
        if self._uses(aspect, value):
            return True
        # `Ravens eliminated`: the word is no name of the rules, but the subject is plain.
        return value is not None and len(aspect.split()) == 1 and self._only_subject(value, aspect)

    def about_cell(self, row: Row, column: int) -> None:
        whose = show(row.items[-1]) if row.items and isinstance(row.items[-1], str) else ""
        label = whose or (self._row_words(row) if row.items else row.report.title)
        self.teller.say(f"{label}: {row.report.columns[column].name} {_cell(row.cells[column])}")
        causes = self.trail.behind_cell(row, column)
        self._causes(causes, 1)
        if row.birth and (number := entry_of(row.items[-1])) and not causes:
            self.about_facts([subjects.fact_numbered(self.game, number)])
        elif row.birth and not causes:
            self._episode(row)
        elif not causes:
            self._untouched(row, column)

    def about_row(self, row: Row, aspect: str = "") -> bool:
        names = [plain(each.name) for each in row.report.columns]
        number = entry_of(row.items[-1]) if row.items else None
        if plain(aspect) in names:
            self.about_cell(row, names.index(plain(aspect)))
        elif aspect and not self._is_aspect(aspect):
            return False
        elif number:
            self.about_facts([subjects.fact_numbered(self.game, number)])
        else:
            self.teller.say(self._row_words(row))
            self._episode(row)
            if len(self.trail.episode(row)) < 2:
                self._cells(row, 1)
        return True

    def about_facts(self, facts: Sequence[Fact]) -> bool:
        reads = ir.Footprints(self.ruleset).of(tuple(self.ruleset.reports)).reads
        for fact in facts[:_MOST_TOLD]:
            self.teller.say(self.teller.heading(fact))
            if fact.note:
                self.teller.say(f"looked up: {fact.note}", 1)
            steps = self.trail.steps_of(fact.id)
            for step in steps[:_MOST_TOLD]:
                self.teller.step(step, 1, self._results(reads))
            self._later_effects(fact.id, steps)
            if not steps:
                self.teller.say("It has not been played.", 1)
        rest = [str(each.id) for each in facts[_MOST_TOLD:]]
        self._more(len(rest), f"They are entries {listed(rest, 'and')}.")
        return bool(facts)

    def about_citation(self, words: str) -> bool:
        """A ruling, or a clause and what it did in this game."""
        name, number = subjects.numbered(words) or ("", 0)
        if name == "ruling":
            self.teller.note_ruling(ruling := subjects.ruling_numbered(self.game, number))
            is_used = ruling.id in self.run.referee.used_rulings
            self.teller.say("This ruling is in force." if is_used else "This ruling is not used.")
            return True
        wanted = words.casefold().removeprefix("clause ")
        clause = next((each for each in self.ruleset.clauses if each.id.casefold() == wanted), None)
        if clause:
            self.teller.clause(clause)
        return clause is not None

    def _results(self, reads: set[str]) -> list[str]:
        """The state that says who got what: that which reports show for each subject."""
        return [
            state.id
            for state in self.ruleset.states
            if state.id in reads and state.key and state.type.core.form != "record"
        ]

    def _later_effects(self, number: int, told: Sequence[Any]) -> None:
        """Such as a card that is handed out with many others at the end."""
        for state in self.ruleset.states:
            if state.key and state.key.form == "record":
                causes = [
                    cause
                    for cause in self.trail.history(state.id, ())
                    if entry_of(cause.effect.key[0]) == number
                    and not any(cause.entry is each for each in told)
                ]
                self.teller.causes(causes, 1)

    def _cells(self, row: Row, depth: int) -> None:
        for column, variable in enumerate(row.report.columns):
            causes = self.trail.behind_cell(row, column)
            if causes or type(row.cells[column]) in (int, bool):
                self.teller.say(f"{variable.name}: {_cell(row.cells[column])}", depth)
                self._causes(causes, depth + 1)
                if not causes and not row.birth:
                    self._untouched(row, column, depth + 1)

    def _causes(self, causes: Sequence[Cause], depth: int) -> None:
        places = {(each.effect.state, each.effect.key) for each in causes}
        self.teller.causes(causes, depth, with_state=len(places) > 1)

    def _untouched(self, row: Row, column: int, depth: int = 1) -> None:
        cited = self.teller.cite(*self.trail.homes(row, column))
        self.teller.say(f"No entry changed this ({cited}).", depth)

    def _row_in_brief(self, row: Row, value: str | None, is_last: bool) -> None:
        if row.birth is None:
            self.teller.say(self._row_words(row, value))
        else:
            cited = self.teller.cite(row.birth.effect.origin)
            self.teller.say(
                f"{self._row_words(row, value)} ({cited}): {self.teller.entries([row.birth])}"
            )
        if is_last:
            columns = [p for p, cell in enumerate(row.cells) if cell is True or not row.items]
            causes = {c.order: c for p in columns for c in self.trail.behind_cell(row, p)}
            self.teller.causes(list(causes.values())[: 1 if row.items else None], 1)

    def _episode(self, row: Row) -> None:
        for step in self.trail.episode(row):
            if step.fact:
                self.teller.say(self.teller.heading(step.fact), 1)
            self.teller.step(step, 2 if step.fact else 1)

    def _state(self, state: ir.State, value: str | None, only_if_changed: bool = False) -> None:
        causes = self.trail.history(state.id, [value] if state.key else ())
        causes = [each for each in causes if not state.key or each.effect.key == (value,)]
        if causes or not only_if_changed:
            now = self.run.machine.state()[state.id]
            whose = f" of {value}" if state.key else ""
            cell = _cell(now.get(value) if state.key else now)
            self.teller.say(f"{state.name}{whose}: {cell} ({self.teller.cite(state.origin)})")
            self._causes(causes, 1)

    def _uses(self, aspect: str, value: str | None) -> bool:
        ids = {each.id for each in subjects.definitions_named(self.ruleset, aspect)}
        uses = {
            (reason.name, reason.subject): (entry, reason)
            for entry in (self.run.entries if ids else ())
            for reason in entry.all_reasons()
            if reason.name in ids
            and (value is None or mentions((reason.subject, reason.value), value))
        }
        for entry, reason in list(uses.values())[-_MOST_ROWS:]:
            self.teller.say(f"At entry {number_of(entry)}, {self.teller.reason(reason)}")
        self._more(len(uses) - _MOST_ROWS, "Name its subject too.")
        return bool(uses)

    def _only_subject(self, value: str, aspect: str) -> bool:
        if subjects.facts_holding(self.game._ledger.facts, f"{value} {aspect}"):
            return False
        if not any(self._rows_of(report, value) for report in self.summary):
            return False
        self.teller.say(f"The rules have no `{aspect}` for {value}. This is what they do have.")
        return self.about_value(value)

    def _is_aspect(self, words: str) -> bool:
        names = [column.name for report in self.reports for column in report.columns]
        names += [state.name for state in self.ruleset.states]
        is_named = plain(words) in map(plain, [*names, *self.ruleset.record])
        return is_named or bool(subjects.definitions_named(self.ruleset, words))

    def _rows_of(self, report: ir.Report, value: str | None) -> list[Row]:
        return [row for row in self.trail.rows(report) if value is None or value in row.cells]

    def _has(self, kind: ir.Type, value: str | None) -> bool:
        return kind.form == "kind" and value in self.run.referee.values.spellings(kind).values()

    def _row_words(self, row: Row, without: str | None = None) -> str:
        words = [
            column.name if cell is True else f"{column.name} {_cell(cell)}"
            for column, cell in zip(row.report.columns, row.cells, strict=True)
            if cell is not False and cell not in (None, "", (), without)
        ]
        return f"{row.report.title}: {', '.join(words)}"

    def _more(self, count: int, advice: str) -> None:
        if count > 0:
            self.teller.say(f"There {'is' if count == 1 else 'are'} {count} more. {advice}")


def _cell(value: Any) -> str:
    is_long = type(value) is tuple and len(value) > _MOST_TOLD
    return f"{len(value)} in all" if is_long else show(value)
