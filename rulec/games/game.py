"""A game's rules, its ledger, the run that they give and, if it is saved, its file."""

from __future__ import annotations

import copy
import datetime
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Self

from attrs import evolve

from rulec import ir
from rulec.compiler import CompiledRules
from rulec.dates import now
from rulec.diagnostics import (
    CommandHint,
    Diagnostic,
    RulecError,
    did_you_mean,
    printable,
    problem,
    warning,
)
from rulec.engine import views
from rulec.engine.conflicts import conflicts_of
from rulec.engine.facts import Fact, Ruling
from rulec.engine.run import Asked, Refused, Run, fold, not_taken
from rulec.engine.status import Waiting, notices_of, waiting_of
from rulec.english import listed
from rulec.serialise import JsonObject, to_json
from rulec.storage.actions import (
    Action,
    Correct,
    Enter,
    MakeRuling,
    Reveal,
    Seats,
    StreamStart,
    Undo,
    follows,
)
from rulec.storage.game_file import REQUEST, create_game_file, read_game_file, records_of
from rulec.storage.journal import Journal
from rulec.storage.ledger import Ledger

_LONGEST_REASON = 10_000


class RefusalError(RulecError):
    """The rules themselves turn an entry down."""


class RecordedGame:
    """A method that raises `RulecError` leaves the game, and its file, as they were.

    `remarks` holds what came up while its file and its sheets were read. `withheld` holds the
    numbers of the entries that `turned_up` left out.
    """

    def __init__(
        self, rules: CompiledRules, seed: int | None = None, ledger: Ledger | None = None
    ) -> None:
        self.rules, self.ruleset = rules, rules.ruleset
        self.seed = seed
        self.ledger = ledger or Ledger()
        self.run = self.replayed(self.ledger)
        self.journal: Journal | None = None
        self.withheld = frozenset[int]()
        self.remarks: list[Diagnostic] = []
        self._unwritten: list[Action] | None = None

    @classmethod
    def open(cls, path: Path, *, write: bool = False) -> Self:
        """A saved game, under the rules that it carries. Close it if it was opened to `write`."""
        journal = Journal.open(path, write)
        try:
            file = read_game_file(journal)
            game = cls(file.compiled(), file.header.game.seed, file.ledger)
        except BaseException:
            journal.close()
            raise
        game.journal, game.remarks = journal, [*journal.notices]
        if file.digest not in (None, game.run.digest()):
            message = "This game now replays to another result than the one that was saved."
            hint = f"Compare it with your records. {file.advice}"
            game.remarks.append(warning(message, hint=hint, place=str(path)))
        return game

    def save(self, path: Path) -> None:
        """Starts a game file, never over another. From then on every change is written to it."""
        if self.journal:
            raise problem("This game already has a file.", place=str(self.journal.path))
        actions = [*self.ledger.notes, *self.ledger.changes]
        records = records_of(actions, self.run.digest())
        self.journal = create_game_file(path, self.rules, self.seed, records)

    def close(self) -> None:
        if self.journal:
            self.journal.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def path(self) -> Path | None:
        return self.journal.path if self.journal else None

    @property
    def finished(self) -> bool:
        return self.run.is_over and not isinstance(self.run.stop, Asked)

    @property
    def is_settled(self) -> bool:
        """Whether nothing is left to draw."""
        return _is_settled(self.run)

    @property
    def is_seeded(self) -> bool:
        """Whether a seed decides its chance, or has done. A seed beside a secret is the coach's."""
        return bool(self.ledger.seeded) or (self.seed is not None and not self.ledger.secret)

    @property
    def has_begun(self) -> bool:
        return not all(map(self.run.is_setup, self.ledger.facts))

    @property
    def waiting(self) -> Waiting | None:
        return waiting_of(self.run)

    @property
    def next_hint(self) -> str:
        return waiting.question if (waiting := self.waiting) else "The game is over."

    @property
    def notices(self) -> list[Diagnostic]:
        """What the dealer should know: what was looked up, set aside or left unused."""
        return [*self.remarks, *notices_of(self.run)]

    def seen_by(self, side: str | None) -> RecordedGame:
        """Gives the game for the dealer's own screen, without the secrets of other sides."""
        return self._through(views.seen_by(self.run, side))

    def published(self, side: str | None = None) -> RecordedGame:
        """Gives the game as anyone else may read it: a player, or with no side an onlooker."""
        return self._through(views.published(self.run, side, self.ledger.history))

    def _through(self, view: Run) -> RecordedGame:
        if not isinstance(view, views.View):
            return self
        seen = copy.copy(self)
        seen.run, seen.seed = view, None
        seen.remarks = [] if isinstance(view, views.PublicView) else self.remarks
        standing = {each.id for each in self.ledger.facts}
        seen.ledger = evolve(
            self.ledger,
            facts=[*map(view.shown, self.ledger.facts)],
            rulings=[*map(view.shown_ruling, self.ledger.rulings)],
            changes=[],
            notes=[each for each in self.ledger.notes if isinstance(each, Seats | StreamStart)],
            history=[
                view.shown(x)
                for x in self.ledger.history
                if x.id in standing or not view.conceals(x.input)
            ],
        )
        return seen

    def turned_up(self, side: str | None) -> RecordedGame:
        """Gives the game as it stood before the choices that are still face down to that side."""
        down = [each for each in views.face_down(self.run) if each.secret_of != side]
        if not down:
            return self
        earlier = copy.copy(self)
        earlier.run = self.run.rewound(
            next(n for n, x in enumerate(self.run.steps) if x is down[0])
        )
        played = earlier.run.played
        facts = [each for each in self.ledger.facts if each.id in played]
        earlier.ledger = evolve(self.ledger, facts=facts, changes=[])
        earlier.withheld = frozenset(each.id for each in self.ledger.facts) - played
        return earlier

    def to_json(self) -> JsonObject:
        return {
            **self.rules.to_json(),
            **({} if self.seed is None else {"seed": self.seed}),
            "finished": self.finished,
            "waiting": to_json(waiting) if (waiting := self.waiting) else None,
            "reports": {each.name: self.run.report(each.name) for each in self.run.reports},
        }

    def enter(self, fact: Fact) -> Fact:
        """Numbers the fact. It goes before any that the game has not been able to play."""
        run = self.run
        self._check_names(fact)
        if fact.input not in (input.name for input in run.accepted()):
            raise problem(not_taken(fact.input), hint=self.next_hint)
        (fact,) = self.ledger.numbered([fact if fact.is_by_app else evolve(fact, time=now())])
        if run.is_held_up:
            # The run has gone past the place where a replay meets this fact.
            self.apply([Enter(fact, run.unplayed[0].id if run.unplayed else None)])
            return fact
        with self.playing_ahead():
            if not (refused := run.offer(fact)):
                self.commit([Enter(fact)], run)
        if refused:
            raise RefusalError(Diagnostic(refused.reason, place=fact.place))
        return fact

    def extend(self, facts: Sequence[Fact]) -> None:
        """Adds a sheet's facts, all or none. They may run ahead of an open question."""
        facts = self.ledger.numbered(facts)
        actions = [Enter(fact) for fact in facts]
        ledger = self._ledger_after(actions)
        with self.playing_ahead():
            run = self.run
            if run.is_held_up:
                run = self.replayed(ledger)
            else:
                run.play(facts)
            if isinstance(run.stop, Refused) and run.stop.fact in facts:
                raise problem(run.stop.reason, place=run.stop.fact.where)
            for fact in (x for x in run.parked[:] if x.id > self.ledger.last_fact):
                if run.is_setup(fact) and run.accepts(fact.input) and (why := run.refusal_of(fact)):
                    raise problem(why, place=fact.where)
            late = [each for each in run.unused if each.id > self.ledger.last_fact]
            if late and run.is_over and (run.late or not isinstance(run.stop, Asked)):
                hint = "Remove this row and those after it, or check the rows before it."
                raise problem("The game is over before this row.", place=late[0].where, hint=hint)
            self.commit(actions, run)

    def set_up(self, facts: Sequence[Fact]) -> None:
        """Where nobody can be asked: rows that contradict each other are refused."""
        with self.transaction():
            first = self.ledger.last_fact + 1
            self.extend(self.not_yet_entered(facts))
            if found := [each for each in conflicts_of(self.run) if each.rows[-1].id >= first]:
                raise RulecError(*(each.diagnostic(self.run) for each in found))

    def not_yet_entered(self, facts: Sequence[Fact]) -> list[Fact]:
        """Rows of the set-up, less one for each that the game already has."""
        known, new = Counter(each.content for each in self.ledger.facts), []
        for fact in facts:
            known[fact.content] -= 1
            if known[fact.content] < 0:
                new.append(fact)
        return new

    def rule(self, ruling: Ruling, because: str, by: str = "") -> Ruling:
        ruling = self.signed(ruling, because, by)
        self.apply([MakeRuling(ruling)])
        return ruling

    def signed(self, ruling: Ruling, because: str, by: str) -> Ruling:
        if not because.strip():
            hint = CommandHint.of(
                "Say in a sentence why you ruled so, with `--because`.",
                "Say in a sentence why you ruled so.",
            )
            raise problem("A ruling needs its reason.", hint=hint)
        if len(because) + len(by) > _LONGEST_REASON:
            raise problem(f"A ruling's reason is limited to {_LONGEST_REASON:,} characters.")
        because, by = printable(because.strip()), printable(by.strip())
        today, number = datetime.date.today().isoformat(), self.ledger.last_ruling + 1
        return evolve(ruling, because=because, by=by, date=today, id=number)

    def undoing(self, count: int = 1) -> list[Action]:
        if not 0 < count <= len(self.ledger.changes):
            raise problem("There is nothing to undo.")
        for change in self.ledger.changes[-count:0:-1]:
            if not follows(change):
                break
            count += 1
        return [Undo()] * count

    def preview(self, actions: Sequence[Action]) -> Run:
        """The game as it would be after `actions`. Raises if the rules refuse a fact in them."""
        run = self.replayed(self._ledger_after(actions))
        for fact in (each.fact for each in actions if isinstance(each, Enter | Correct)):
            self._check_names(fact)
            if reason := run.refusal_of(fact):
                raise problem(reason, place=f"entry {fact.id}")
        return run

    def apply(self, actions: Sequence[Action]) -> None:
        """Makes a change that reaches back into the game, which is then replayed."""
        is_undo = bool(actions) and all(isinstance(each, Undo) for each in actions)
        undone = self.ledger.changes[-len(actions) :] if is_undo else []
        last = [each.fact for each in undone if isinstance(each, Enter) and each.before is None]
        with self.playing_ahead():
            if len(last) == len(actions) and self.run.take_back(last):
                self.commit(actions, self.run)
                return
        self.commit(actions, self.preview(actions))

    def commit(self, actions: Sequence[Action], run: Run) -> None:
        """Records `actions`, of which `run` is the result."""
        ledger = self._ledger_after(actions)
        if run.is_over and ledger.secret and not ledger.is_revealed and _is_settled(run):
            actions, ledger = [*actions, Reveal()], ledger.after([Reveal()])
        if self._unwritten is not None:
            self._unwritten += actions
        elif self.journal and actions:
            self.journal.append(*records_of(actions, run.digest()))
        self.ledger, self.run = ledger, run

    def replayed(self, ledger: Ledger) -> Run:
        return fold(self.rules, ledger.facts, ledger.rulings)

    @contextmanager
    def transaction(self, request: str = "") -> Iterator[None]:
        """The changes made inside it reach the file together with `request`, or not at all."""
        ledger, outer, self._unwritten = self.ledger, self._unwritten, []
        try:
            yield
            if outer is not None:
                outer += self._unwritten
            elif self.journal and self._unwritten:
                self.journal.append(*records_of(self._unwritten, self.run.digest(), request))
        except BaseException:
            if self.ledger is not ledger:
                self.ledger, self.run = ledger, self.replayed(ledger)
            raise
        finally:
            self._unwritten = outer

    def has_taken(self, request: str) -> bool:
        records = self.journal.records if self.journal and request else ()
        return any(each.get(REQUEST) == request for each in records)

    @contextmanager
    def playing_ahead(self) -> Iterator[None]:
        """The run goes ahead of the ledger inside it, and is put back if anything fails."""
        try:
            yield
        except BaseException:
            self.run = self.replayed(self.ledger)
            raise

    def _ledger_after(self, actions: Sequence[Action]) -> Ledger:
        try:
            return self.ledger.after(actions)
        except ValueError as error:
            raise problem(f"This cannot be recorded: {error}.") from None

    def _check_names(self, fact: Fact) -> None:
        """A misspelt name must not pass for a value left out."""
        ruleset = self.ruleset

        def check(given: Iterable[str], known: Sequence[str], what: str) -> None:
            for name in given:
                if name not in known and name != ir.IDENTITY:
                    hint = did_you_mean(
                        str(name), known, f"There is {listed(known, 'and')}." if known else ""
                    )
                    raise problem(f"There is no {what} `{name}`.", hint=hint)

        check([fact.input], list(ruleset.input), "input")
        parameters = ruleset.input[fact.input].event.parameters
        check(fact.arguments, [each.name for each in parameters], "argument")
        for parameter in parameters:
            given = fact.arguments.get(parameter.name)
            if isinstance(given, dict) and (
                record := ruleset.record.get(parameter.type.present.name)
            ):
                check(given, [field.name for field in record.fields], "field")


def _is_settled(run: Run) -> bool:
    is_done = run.is_over and not isinstance(run.stop, Asked)
    return is_done and all(each.manner != "chance" for each in run.accepted())
