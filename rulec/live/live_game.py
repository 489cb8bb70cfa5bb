"""One game at the table: who plays, what can be entered now, and the dealer's three verbs."""

from __future__ import annotations

import hashlib
from collections.abc import Callable, Mapping
from pathlib import Path

from attrs import asdict, evolve, frozen

from rulec import ir
from rulec.cards import Catalogue
from rulec.diagnostics import Diagnostic, RulecError, problem
from rulec.engine.autoplay import Autoplayer, Lineup, sides_of
from rulec.engine.codec import LONGEST_TEXT, BadValue
from rulec.engine.facts import Fact
from rulec.engine.run import Run
from rulec.entries import prefixes
from rulec.entries.arguments import Reading, Unclear, read_arguments
from rulec.entries.records import RecordReader
from rulec.entries.slots import record_of
from rulec.games.game import Game
from rulec.live.board import pile_labels
from rulec.storage.journal import Journal
from rulec.storage.ledger import Line, fact_line
from rulec.workflow.adopting import Review

BY_THE_APP = "made by the app"
"""The note on a fact that nobody typed."""

_SEATS = "seats"


class Unfinished(RulecError):
    """The line is right so far."""


@frozen
class Seats:
    """`coached` gives the strategy of each side that the app plays. The usual one is ""."""

    coached: Mapping[str, str]
    own_dice: bool = False


class LiveGame:
    """Its game has a file, so every change is on disk before it is shown."""

    def __init__(self, game: Game, catalogue: Catalogue) -> None:
        self.catalogue = catalogue
        self.review: Review | None = None
        """The draft amendment that was last tested here."""
        self.take_up(game)

    def take_up(self, game: Game) -> None:
        self.game = game
        self.ruleset = game.rules._ir
        self._texts = prefixes.of_texts(self.ruleset, game._run.tracer.codec)
        self.seats = self._saved_seats()

    @property
    def run(self) -> Run:
        return self.game._run

    @property
    def facts(self) -> list[Fact]:
        return self.game._ledger.facts

    @property
    def path(self) -> Path:
        return self._journal.path

    @property
    def revision(self) -> str:
        """Differs after every change, even an undo, and is the same after a restart."""
        stamp = self.path.name, self.ruleset.version, self.game._seed, len(self._journal.records)
        return hashlib.sha256(ascii(stamp).encode()).hexdigest()[:16]

    def seat(self, seats: Seats) -> None:
        self._autoplayer(seats)
        self.game._write([{_SEATS: asdict(seats)}], self.run)
        self.seats = seats

    def offered(self) -> list[ir.Input]:
        """What can be entered now, the likeliest first."""

        def rank(input: ir.Input) -> tuple[bool, ...]:
            is_bare = not input.event.parameters
            return input.can_wait, self.is_apps(input), is_bare, input.manner != "default"

        return sorted((each for each in self.run.accepted() if not each.is_setup), key=rank)

    def chooser(self, input: ir.Input) -> str | None:
        side = self.run.machine.INPUTS[input.name].chooser
        return str(self.run.consult(lambda: side(self.run.machine))) if side else None

    def is_apps(self, input: ir.Input) -> bool:
        """Whether the app makes this entry unasked."""
        if input.manner == "chance":
            return not input.can_wait and not self.seats.own_dice
        return input.manner == "chosen" and self.chooser(input) in self.seats.coached

    def is_setup(self, fact: Fact) -> bool:
        return fact.input in self.ruleset.input and self.ruleset.input[fact.input].is_setup

    def reader(self, input: ir.Input) -> RecordReader | None:
        if record_of(self.ruleset, input) is None:
            return None
        piles = pile_labels(self.run)
        return RecordReader(self.run, input, self._texts, self.catalogue, piles, self.facts)

    def read(self, input: ir.Input, line: str) -> Reading:
        """Changes nothing, and turns whatever is wrong with `line` into a question."""
        reading, line = Reading(), " ".join(line.split())
        try:
            if len(line) > LONGEST_TEXT:
                raise BadValue(f"A line is over the limit of {LONGEST_TEXT:,} characters.")
            if reader := self.reader(input):
                reader.read(line, reading)
            else:
                read_arguments(self.run, input, line, reading)
        except Unclear as unclear:
            reading.question = unclear.question
            reading.choices = reading.choices or unclear.choices
        except BadValue as error:
            reading.question = str(error)
        except RulecError as error:
            reading.question = f"{error.diagnostics[0].message} {error.diagnostics[0].hint}"
        return reading

    def enter(self, name: str, line: str) -> None:
        """A shortcut stands for its own input. An empty line leaves a spin or a roll to the app."""
        offered, line = self.offered(), line.strip()
        input = next((each for each in offered if each.shortcut == line), None)
        if input:
            line = ""
        elif line in (each.shortcut for each in self.ruleset.inputs):
            raise problem(f"“{line}” does nothing now.", hint=self.game._next_hint())
        elif (input := next((each for each in offered if each.name == name), None)) is None:
            raise problem("The game does not take this now.", hint=self.game._next_hint())
        if not line and (input.manner == "chance" or self.is_apps(input)):
            self._app_move(lambda each: each is input)
        else:
            self._enter_reading(self.read(input, line))
        self.let_the_app_play()

    def let_the_app_play(self) -> None:
        """Until it is a person's turn. No die is rolled over a choice that a person still has."""
        while not self.run.unplayed:
            due = [each for each in self.offered() if not each.can_wait]
            apps = [each for each in due if self.is_apps(each)]
            if len(apps) < len(due):
                apps = [each for each in apps if each.manner == "chosen"]
            if not apps or not self._app_move(apps.__contains__):
                return

    def undo(self) -> Line:
        """Takes back a person's last action with the app's replies to it, and gives the action."""
        actions = self.game._ledger.actions
        count = next(
            (n for n, line in enumerate(reversed(actions), 1) if not self._is_reply(line)),
            len(actions),
        )
        if not count:
            raise problem("There is nothing to undo.")
        line = actions[-count]
        if self._changes_setup(line):
            hint = "Change it under Set-up, or mend an earlier entry under Entries."
            raise problem("The last change was to the set-up, which undo leaves alone.", hint=hint)
        self.game._rewrite([{"undo": True}] * count)
        return line

    @property
    def _journal(self) -> Journal:
        assert self.game._journal
        return self.game._journal

    def _enter_reading(self, reading: Reading) -> None:
        if reading.is_unfinished:
            raise Unfinished(Diagnostic(reading.question))
        if reading.fact is None:
            raise problem(reading.question or "Type the entry first.")
        if reading.correction:
            (fact,) = self.game._ledger.numbered([reading.fact])
            self.game._rewrite([fact_line("correct", reading.correction), fact_line("enter", fact)])
        else:
            self.game._enter(reading.fact)

    def _app_move(self, is_wanted: Callable[[ir.Input], bool]) -> bool:
        """The draw depends on the seed and the place in the game, so an undo rolls nothing anew."""
        run, player = self.run, self._autoplayer(self.seats)
        player.start(self.game._seed or 0, sum(not self.is_setup(each) for each in self.facts) + 1)
        move = run.consult(
            lambda: player.next_move(run.machine, lambda n: not is_wanted(self.ruleset.input[n]))
        )
        if move:
            self.game._enter(evolve(run.fact_of(*move), note=BY_THE_APP))
        return move is not None

    def _autoplayer(self, seats: Seats) -> Autoplayer:
        return Autoplayer(self.ruleset, type(self.run.machine), Lineup(seats.coached))

    def _is_reply(self, line: Line) -> bool:
        """A spin or a roll that the dealer asked the app for is the dealer's own action."""
        fact = line.get("enter", {})
        input = self.ruleset.input.get(fact.get("input"))
        if input is None or fact.get("note") != BY_THE_APP:
            return False
        return input.manner != "chance" or self.is_apps(input)

    def _changes_setup(self, line: Line) -> bool:
        id = line.get("remove") or line.get("enter", {}).get("id")
        entered = (each["enter"] for each in self.game._ledger.actions if "enter" in each)
        return any(each.get("id") == id and self.is_setup(Fact(**each)) for each in entered)

    def _saved_seats(self) -> Seats:
        """They are a line of the game file that is no part of the game."""
        sides = sides_of(self.ruleset)
        for record in reversed(self._journal.records):
            match record.get(_SEATS):
                case {"coached": dict(coached), "own_dice": bool(own_dice)}:
                    return Seats({s: str(coached[s]) for s in sides if s in coached}, own_dice)
        return Seats(dict.fromkeys(sides[1:], ""))
