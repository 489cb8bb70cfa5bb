"""A game in play: its rules, its ledger, the state they give and, if it is saved, its file."""

from __future__ import annotations

import datetime
import json
import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Self

from attrs import evolve

from rulec.compiler import Rules
from rulec.diagnostics import Diagnostic, did_you_mean, listed, printable, problem
from rulec.engine import rulings
from rulec.engine.codec import IDENTITY, Json
from rulec.engine.facts import Fact, Ruling
from rulec.engine.run import Asked, Refused, Run, reports_of
from rulec.engine.status import notices_of, waiting_of
from rulec.engine.tracer import Tracer
from rulec.storage import header
from rulec.storage.journal import Journal
from rulec.storage.ledger import Ledger, Line, fact_line, ruling_line


def fold(rules: Rules, facts: Iterable[Fact], rulings: Iterable[Ruling] = ()) -> Run:
    tracer = Tracer(rules)
    tracer.add_rulings(rulings)
    run = Run(tracer)
    run.play(facts)
    return run


class Game:
    """A method that raises `RulecError` leaves the game, and its file, as they were."""

    def __init__(self, rules: Rules) -> None:
        self._rules = rules
        self._ledger = Ledger()
        self._run = fold(rules, ())
        self._journal: Journal | None = None
        self._seed: int | None = None
        self._notices: list[Diagnostic] = []

    @classmethod
    def open(cls, path: str | os.PathLike[str], *, write: bool = False) -> Self:
        """A saved game, under the rules that it carries. Close it if it was opened to `write`."""
        journal = Journal.open(Path(path), write)
        try:
            contents = header.read_contents(journal)
            game = cls(contents.rules)
            game._ledger, game._seed, game._journal = contents.ledger, contents.seed, journal
            game._run = game._replayed(contents.ledger)
        except BaseException:
            journal.close()
            raise
        game._notices += journal.notices
        if contents.digest not in (None, game._run.digest()):
            message = "This game now replays to another result than the one that was saved."
            hint = f"Compare it with your records. {contents.advice}"
            game._notices.append(
                Diagnostic(message, hint=hint, place=str(path), severity="warning")
            )
        return game

    def save(self, path: str | os.PathLike[str]) -> None:
        """Starts a game file, never over another. From then on every change is written to it."""
        if self._journal:
            raise problem("This game already has a file.", place=str(self._journal.path))
        lines = _with_digest(self._ledger.actions, self._run)
        self._journal = Journal.create(
            Path(path), [header.heading(self._rules, self._seed), *lines]
        )

    def close(self) -> None:
        if self._journal:
            self._journal.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def rules(self) -> Rules:
        return self._rules

    @property
    def finished(self) -> bool:
        return self._run.is_over and not isinstance(self._run.stop, Asked)

    @property
    def waiting(self) -> dict[str, Any] | None:
        """The open question or the entry that is missing, as `--json` prints it."""
        return waiting_of(self._run)

    @property
    def notices(self) -> list[str]:
        """What the dealer should know: what was looked up, set aside or left unused."""
        return [
            str(each) for each in (*self._notices, *notices_of(self._run, self._ledger.rulings))
        ]

    def report(self, name: str) -> list[dict[str, Any]]:
        return self._run.report(name)

    def to_json(self) -> dict[str, Any]:
        """What `rulec play --json` prints."""
        seed = {} if self._seed is None else {"seed": self._seed}
        return {
            "ruleset": self._rules.name,
            "version": self._rules.version,
            **seed,
            "finished": self.finished,
            "waiting": self.waiting,
            "reports": reports_of(self._run),
        }

    def enter(self, input: str, arguments: Mapping[str, Any] | None = None) -> int:
        """Makes one entry, with its arguments by name, and gives its number."""
        return self._enter(Fact(input, _as_stored(arguments or {}))).id

    def rule(self, answer: str | int | bool, *, because: str, by: str = "") -> None:
        """Answers the open question."""
        self._record(rulings.answering(self._run, answer), because, by)

    def undo(self) -> None:
        """Takes back the latest entry, correction or ruling. The file keeps it, marked undone."""
        self._rewrite(self._undoing())

    def _undoing(self, count: int = 1) -> list[Line]:
        if not 0 < count <= len(self._ledger.actions):
            raise problem("There is nothing to undo.")
        return [{"undo": True}] * count

    @contextmanager
    def _all_or_none(self) -> Iterator[None]:
        """The entries made inside it reach the file together, or not at all. None may undo."""
        journal, ledger, self._journal = self._journal, self._ledger, None
        try:
            yield
            if journal and (lines := self._ledger.actions[len(ledger.actions) :]):
                journal.append(*_with_digest(lines, self._run))
        except BaseException:
            self._ledger, self._run = ledger, self._replayed(ledger)
            raise
        finally:
            self._journal = journal

    @contextmanager
    def _playing_on(self) -> Iterator[None]:
        """The run goes ahead of the ledger inside it, and is put back if anything fails."""
        try:
            yield
        except BaseException:
            self._run = self._replayed(self._ledger)
            raise

    def _enter(self, fact: Fact) -> Fact:
        """Goes before any facts that the game has not been able to play."""
        run = self._run
        self._check_names(fact)
        if fact.input not in (input.name for input in run.accepted()):
            raise problem(f"The game does not take `{fact.input}` now.", hint=self._next_hint())
        (fact,) = self._ledger.numbered([fact])
        if run.is_held_up:
            # The run has gone past the place where a replay meets this fact.
            self._rewrite([fact_line("enter", fact, run.unplayed[0].id if run.unplayed else None)])
            return fact
        with self._playing_on():
            run.play([fact])
            if reason := self._refusal_of(run, fact):
                # A refused entry has changed nothing, so there is no need to replay.
                (run.parked if fact in run.parked else run.unplayed).remove(fact)
                run.play()
            else:
                self._write([fact_line("enter", fact)], run)
        if reason:
            raise problem(reason, place=fact.place)
        return fact

    def _extend(self, facts: Sequence[Fact]) -> None:
        """Adds a sheet's facts, all or none. They may run ahead of an open question."""
        facts = self._ledger.numbered(facts)
        with self._playing_on():
            run = self._run
            if run.is_held_up:
                run = fold(self._rules, [*self._ledger.facts, *facts], self._ledger.rulings)
            else:
                run.play(facts)
            if isinstance(run.stop, Refused) and run.stop.fact in facts:
                raise problem(run.stop.reason, place=run.stop.fact.where)
            late = [each for each in run.unplayed if each.id > self._ledger.last_fact]
            if late and run.is_over and not isinstance(run.stop, Asked):
                hint = "Remove this row and those after it, or check the packs before it."
                raise problem("The game is over before this row.", place=late[0].where, hint=hint)
            self._write([fact_line("enter", fact) for fact in facts], run)

    def _record(self, ruling: Ruling, because: str, by: str) -> Ruling:
        ruling = self._signed(ruling, because, by)
        self._rewrite([ruling_line(ruling)])
        return ruling

    def _signed(self, ruling: Ruling, because: str, by: str) -> Ruling:
        if not because.strip():
            hint = "Say in a sentence why you ruled so, with `--because`."
            raise problem("A ruling needs its reason.", hint=hint)
        because, by = printable(because.strip()), printable(by.strip())
        today, number = datetime.date.today().isoformat(), self._ledger.last_ruling + 1
        return evolve(ruling, because=because, by=by, date=today, id=number)

    def _preview(self, lines: Sequence[Line]) -> Run:
        """The game as it would be with `lines`. Raises if the rules refuse a fact in them."""
        ledger = self._ledger_with(lines)
        run = self._replayed(ledger)
        changed = {
            line[verb]["id"] for line in lines for verb in ("enter", "correct") if verb in line
        }
        for fact in ledger.facts:
            if fact.id in changed:
                self._check_names(fact)
                if reason := self._refusal_of(run, fact):
                    raise problem(reason, place=f"entry {fact.id}")
        return run

    def _rewrite(self, lines: Sequence[Line]) -> None:
        """Makes a change that reaches back into the game."""
        self._write(lines, self._preview(lines))

    def _write(self, lines: Sequence[Line], run: Run) -> None:
        ledger = self._ledger_with(lines)
        if self._journal and lines:
            self._journal.append(*_with_digest(lines, run))
        self._ledger, self._run = ledger, run

    def _ledger_with(self, lines: Sequence[Line]) -> Ledger:
        ledger = self._ledger.copy()
        try:
            ledger.add(lines)
        except ValueError as error:
            raise problem(f"This cannot be recorded: {error}.") from None
        return ledger

    def _replayed(self, ledger: Ledger) -> Run:
        return fold(self._rules, ledger.facts, ledger.rulings)

    def _refusal_of(self, run: Run, fact: Fact) -> str:
        if isinstance(run.stop, Refused) and run.stop.fact.id == fact.id:
            return run.stop.reason
        return run.why_parked(fact) if fact in run.parked else ""

    def _check_names(self, fact: Fact) -> None:
        """A misspelt name must not pass for a value left out."""
        ruleset = self._run.ruleset

        def check(given: Iterable[str], known: Sequence[str], what: str) -> None:
            for name in given:
                if name not in known and name != IDENTITY:
                    hint = did_you_mean(
                        str(name), known, f"There is {listed(known, 'and')}." if known else ""
                    )
                    raise problem(f"There is no {what} `{name}`.", hint=hint)

        check([fact.input], list(ruleset.input), "input")
        parameters = ruleset.input[fact.input].event.parameters
        check(fact.arguments, [each.name for each in parameters], "argument")
        for parameter in parameters:
            given: Json = fact.arguments.get(parameter.name)
            if isinstance(given, dict) and (
                record := ruleset.record.get(parameter.type.present.name)
            ):
                check(given, [field.name for field in record.fields], "field")

    def _next_hint(self) -> str:
        waiting = self.waiting
        return waiting["question"] if waiting else "The game is over."


def _as_stored(arguments: Mapping[str, Any]) -> dict[str, Json]:
    """A copy, as a game file would give it back."""

    def plain(value: Any) -> Json:
        if isinstance(value, datetime.date):
            return datetime.date.isoformat(value)
        if isinstance(value, Mapping):
            return dict(value)
        raise TypeError(f"no rule takes a value of the type {type(value).__name__}")

    try:
        return dict(json.loads(json.dumps(arguments, default=plain, allow_nan=False)))
    except (TypeError, ValueError, RecursionError) as error:
        raise problem(f"This cannot be entered: {error}.") from None


def _with_digest(lines: Sequence[Line], run: Run) -> list[Line]:
    """The last line of each write carries the digest of the game as it then stands."""
    earlier = [{key: value for key, value in line.items() if key != "digest"} for line in lines]
    return [*earlier[:-1], {**earlier[-1], "digest": run.digest()}] if lines else []
