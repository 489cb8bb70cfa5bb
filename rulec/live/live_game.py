"""Who plays, what can be entered now, the app's replies, undo and hidden choices."""

from __future__ import annotations

import contextlib
import re
from collections.abc import Callable, Iterator, Mapping, Sequence

from attrs import evolve

from rulec import ir
from rulec.agents.players import seated, usual_opponent
from rulec.diagnostics import Diagnostic, RulecError, problem
from rulec.draws import drawing
from rulec.draws.urns import is_drawn
from rulec.engine import rulings, views
from rulec.engine.autoplay import Autoplayer, Lineup, sides_of
from rulec.engine.facts import BY_THE_APP, Fact
from rulec.engine.run import RulesFault, Run
from rulec.entries.completion import RowCompleter
from rulec.entries.line import Reading
from rulec.entries.reader import EntryReader
from rulec.explain.query import why
from rulec.explain.render import Explanation
from rulec.games.corrections import place_for
from rulec.games.game import RecordedGame, RefusalError
from rulec.live.piles import pile_labels
from rulec.storage.actions import Change, Correct, Drawn, Enter, Remove, Seats

_SECONDS_TO_THINK = 0.7
_NOT_A_CHOICE = "That is not one of the choices."
_WORDS = "Add some words from outside, such as a roll of dice or a line of the chat."
_DRAW = re.compile(r"draw(?:[\s:]+(?P<words>.*))?", re.IGNORECASE)


class UnfinishedLine(RulecError):
    """The line is right so far."""


class Misplaced(RulecError):
    """The rules turn this line's entry down now, and would have taken it `before` another."""

    def __init__(self, reason: str, fact: Fact, before: Fact, line: str) -> None:
        hint = f"It can still go in before entry {before.id} ({before.words})."
        super().__init__(Diagnostic(reason, hint=hint))
        self.fact, self.before, self.line = fact, before, line


class LiveGame:
    """A front end only shows it and passes on what is typed.

    The seats name the app's strategies, and `lineup` may also fix some of its choices.
    """

    def __init__(
        self, game: RecordedGame, completer: RowCompleter | None, lineup: Lineup | None = None
    ) -> None:
        self.game = game
        self.completer = completer
        self._lineup = lineup or Lineup()
        self._turns_at: dict[int, Mapping[tuple[str, str], int]] = {}
        """By the number of entries made: how far the fixed choices had then come."""
        self.words = ""
        """The words from outside that go into each draw which the app makes unasked."""
        self.at_the_screen: str | None = None
        """The side that says it is looking, where several people play."""
        self.is_guest = False
        """Whether that side looks from a device of its own, and so is not the dealer."""

    @property
    def ruleset(self) -> ir.Ruleset:
        return self.game.ruleset

    @property
    def run(self) -> Run:
        return self.game.run

    @property
    def facts(self) -> list[Fact]:
        return self.game.ledger.facts

    @property
    def reader(self) -> EntryReader:
        seen = self.seen
        return EntryReader(seen.run, self.completer, pile_labels(seen.run), seen.ledger.facts)

    @property
    def seats(self) -> Seats:
        """Until they are taken, a person plays the first side and the app the others."""
        sides = sides_of(self.ruleset)
        seats = self.game.ledger.seats or Seats(dict.fromkeys(sides[1:], ""))
        return evolve(seats, coached={s: seats.coached[s] for s in sides if s in seats.coached})

    @property
    def people(self) -> list[str]:
        """The sides that the app does not play."""
        return [each for each in sides_of(self.ruleset) if each not in self.seats.coached]

    @property
    def has_secrets(self) -> bool:
        return views.has_secrets(self.run)

    @property
    def viewer(self) -> str | None:
        people = self.people
        if len(people) == 1 and not self.is_guest:
            return people[0]
        return self.at_the_screen if self.at_the_screen in people else None

    @property
    def seen(self) -> RecordedGame:
        """All that a front end may show."""
        return self._as_seen(self.game)

    def waits_for(self, input: ir.Input) -> str | None:
        """The side, other than the viewer's, whose own view this choice must be made in."""
        side = self.run.chooser(input) if self.has_secrets or self.is_guest else None
        if self.is_guest and side is None and input.manner != "chance":
            return "the dealer"
        return None if side == self.viewer else side

    def hidden(self) -> set[int]:
        """The entries whose values the viewer may not see."""
        run = self.seen.run
        return self.face_down() | (run.hidden if isinstance(run, views.View) else set())

    def is_concealed(self, input: ir.Input) -> bool:
        return input.is_secret or input.name in views.secrets_of(self.game.rules).concealing

    def seat(self, seats: Seats) -> None:
        self._autoplayer(seats)
        if self.is_dealt and self.seats.coached.keys() != seats.coached.keys():
            hint = "Start a new game to change who plays."
            raise problem("A change of seats now would show somebody's secrets.", hint=hint)
        if (
            seats.own_dice
            and not self.seats.own_dice
            and self.is_only_the_apps
            and not self.is_dealt
        ):
            self.game.apply([Remove(each.id) for each in self.facts if each.is_by_app])
        self.game.commit([seats], self.run)

    @property
    def is_dealt(self) -> bool:
        """Whether there are secrets to see. An undo takes back a deal, but not the sight of it."""
        return self.has_secrets and not all(map(self.run.is_setup, self.game.ledger.history))

    @property
    def is_only_the_apps(self) -> bool:
        """Whether no person has made an entry of play."""
        has_words = any(x.words for each in self.game.ledger.drawn for x in each.draws)
        return not has_words and all(x.is_by_app or self.run.is_setup(x) for x in self.facts)

    @property
    def is_checked(self) -> bool:
        """Whether the app's chance comes from the game's secret, and not from a seed."""
        has_secret = bool(self.game.ledger.secret) or not self.ruleset.side_kinds
        return bool(self.words) or (has_secret and not self.game.is_seeded)

    def needs_words(self, input: ir.Input) -> bool:
        """Where only a dealer plays, each draw waits for words of its own."""
        is_dealers = self.is_checked and not (self.ruleset.side_kinds or self.words)
        return is_dealers and is_drawn(self.ruleset, input)

    @property
    def opens_with_the_apps_draw(self) -> bool:
        """Whether nothing has been played yet, and it is for the app to deal or roll."""
        is_new = all(map(self.run.is_setup, self.game.ledger.history))
        due = self._due_from_the_app()
        return is_new and bool(due) and not any(map(self.may_be_picked, due))

    def may_be_picked(self, input: ir.Input) -> bool:
        """A person may make a choice for the app, or pick what it would draw by name, as a team."""
        is_by_name = any(each.type.form == "kind" for each in input.event.parameters)
        return input.manner != "chance" or (is_by_name and not self.is_concealed(input))

    def offered(self) -> list[ir.Input]:
        """What can be entered now, the likeliest first."""

        def rank(input: ir.Input) -> tuple[bool, ...]:
            is_bare = not input.event.parameters
            return (
                input.can_wait,
                not self.is_routine(input),
                self.is_apps(input),
                is_bare,
                input.manner != "default",
            )

        return sorted((each for each in self.run.accepted() if not each.is_setup), key=rank)

    def is_routine(self, input: ir.Input) -> bool:
        """What can wait is an exception, unless made-up games enter it as a matter of course."""
        return not input.can_wait or "" in self.run.machine.INPUTS[input.name].advice

    def is_apps(self, input: ir.Input) -> bool:
        """Whether the app makes this entry unasked."""
        if input.manner == "chance":
            return not (input.can_wait or self.seats.own_dice or self.needs_words(input))
        return input.manner == "chosen" and self.run.chooser(input) in self.seats.coached

    def may_leave_to_app(self, input: ir.Input) -> bool:
        return input.manner == "chance" or self.is_apps(input)

    def is_shielded(self, input: ir.Input) -> bool:
        """A secret choice is typed unseen unless the other side is the app, or has its own view."""
        if self.has_secrets:
            return input.name in views.secrets_of(self.game.rules).blind
        return input.is_secret and not (self.seats.coached or self.is_guest)

    def face_down(self) -> set[int]:
        return {each.fact.id for each in views.face_down(self.run) if each.fact}

    def why(self, words: Sequence[str]) -> Explanation:
        return why(self._as_seen(self.game.turned_up(None)), words)

    def read(self, input: ir.Input, line: str) -> Reading:
        """Changes nothing."""
        if (words := self.words_in(line)) is not None:
            return Reading(
                [("draw with", words)] if words else [], question="" if words else _WORDS
            )
        reader = self.reader
        named, line = reader.addressed(line)
        if side := self.waits_for(input := named or self.meant(input, line)):
            return Reading(question=f"That is for {side} to choose.")
        reading = reader.read(input, line)
        if self.has_secrets and self.is_shielded(input):
            asked = f"Type the {reading.pending}." if reading.pending else _NOT_A_CHOICE
            question = "" if reading.fact else asked
            return Reading(fact=reading.fact, question=question, pending=reading.pending)
        return reading

    def read_unseen(self, input: ir.Input, line: str) -> Reading:
        """Reads a line for a screen that the other side sees, and keeps only the question."""
        whole, words = self.read(input, line), line.split()
        if self.has_secrets:
            return whole
        starts = (" ".join(words[:count]) for count in range(len(words), -1, -1))
        readings = (self.read(input, each) for each in starts)
        asked = next((x for x in readings if x.pending or x.defaulted), Reading())
        return Reading(fact=whole.fact, question=asked.question, choices=asked.choices)

    def meant(self, input: ir.Input, line: str) -> ir.Input:
        """What is no entry of `input` may be a card or, if a number, the spin just called for."""
        if not line.strip() or input.can_wait:
            return input
        if not line.strip().isdecimal():
            others = () if self.reader.records(input) else self._typed_records()
            other = next((each for each in others if self.reader.read(each, line).fact), None)
            reading = self.reader.read(input, line) if other else Reading()
            return other if other and not (reading.fact or reading.pending) else input
        if self.reader.read(input, line).fact:
            return input
        owed = [each for each in self.offered() if each.can_wait and self.is_routine(each)]
        said = {each.clause for step in self.run.steps[-1:] for each in step.announcements}
        called_for = [each for each in owed if each.event.origin.clause in said]
        return called_for[0] if len(called_for) == 1 else input

    def enter(self, name: str, line: str) -> Fact | None:
        """A shortcut stands for its own input. An empty line leaves a spin or a roll to the app.

        Gives the fact, if it was typed.
        """
        offered = self.offered()
        if (words := self.words_in(line)) is not None:
            self.draw(name, words)
            return None
        input, line = self.reader.addressed(line.strip())
        if input is None and line in (each.shortcut for each in self.ruleset.inputs):
            if (input := next((each for each in offered if each.shortcut == line), None)) is None:
                raise problem(f"“{line}” does nothing now.", hint=self.seen.next_hint)
            line = ""
        if input is None and name in self.ruleset.input:
            input = self.meant(self.ruleset.input[name], line)
        if input is None or input not in self.run.accepted():
            raise problem("The game does not take this now.", hint=self.seen.next_hint)
        fact = None
        if not line and self.may_leave_to_app(input):
            self._app_move(lambda each: each is input)
        else:
            reading = self.read(input, f"{input.name}: {line}")
            if self.is_shielded(input) and not (reading.fact or reading.pending):
                raise problem(_NOT_A_CHOICE)
            with self._keeping_secrets(RulesFault):
                fact = self._enter_reading(reading, line)
        self.let_the_app_play()
        return fact

    def words_in(self, line: str) -> str | None:
        """The words of a line such as `draw 4 6 2`. Between players, `draw` may be a move."""
        found = _DRAW.fullmatch(line.strip()) if not self.ruleset.side_kinds else None
        return found["words"] or "" if found and drawing.open_draws(self.run) else None

    def draw(self, name: str, words: str) -> Drawn:
        """Draws for the input of that name, or else for the first that is open."""
        inputs = [each for each in self.offered() if each in drawing.open_draws(self.run)]
        if not inputs:
            raise problem("There is nothing to draw now.", hint=self.seen.next_hint)
        input = next((each for each in inputs if each.name == name), inputs[0])
        with self._keeping_secrets(RulesFault):
            drawn = drawing.draw(self.game, input, words.strip() or None)
        self.let_the_app_play()
        return drawn

    def could_be_an_entry(self, line: str) -> bool:
        """Whether someone who has not seen that the game asks a question may have typed it."""
        inputs = [x for x in self.ruleset.inputs if x.is_entered and not x.can_wait]
        records = [x for x in inputs if self.reader.records(x) and self.run.accepts(x.name)]
        readings = (self.reader.read(each, line) for each in records)
        is_card = any(each.fact or each.choices or each.slips for each in readings)
        is_a_sentence = re.match(r"[A-Z][a-z’']* .*\b(?<![’'])[a-z]{2}", line)
        return bool(records) and not is_a_sentence and (is_card or len(line.split()) == 1)

    def rule(self, line: str, because: str) -> str:
        """Answers the open question, and gives the answer in words."""
        reading = self.reader.read_answer(line)
        if not reading.parts:
            raise problem(reading.question or "The game has no open question.")
        self.game.rule(rulings.answering(self.run, answer := reading.parts[0][1]), because)
        self.let_the_app_play()
        return answer

    def let_the_app_play(self) -> None:
        """Until it is a person's turn. No die is rolled over a choice that a person still has."""
        if self.words and not self.ruleset.side_kinds:
            drawing.draw_all_due(self.game, self.words)
        while not self.run.unplayed and (due := self._due_from_the_app()):
            if not self._app_move(due.__contains__):
                return

    def undo(self) -> Change:
        """Takes back a person's last change with the app's replies to it, and gives the change."""
        changes = self.game.ledger.changes
        own = (n for n, change in enumerate(reversed(changes), 1) if not self._is_reply(change))
        undoing = self.game.undoing(next(own, len(changes)))
        if self._is_of_setup(change := changes[-len(undoing)]):
            hint = "Change it under Set-up, or mend an earlier entry under Entries."
            raise problem("The last change was to the set-up, which undo leaves alone.", hint=hint)
        self.game.apply(undoing)
        return change

    def _as_seen(self, game: RecordedGame) -> RecordedGame:
        return game.published(self.viewer) if self.is_guest else game.seen_by(self.viewer)

    def _typed_records(self) -> list[ir.Input]:
        return [x for x in self.offered() if not x.can_wait and self.reader.records(x)]

    def _due_from_the_app(self) -> list[ir.Input]:
        due = [each for each in self.offered() if not each.can_wait]
        apps = [each for each in due if self.is_apps(each)]
        return apps if len(apps) == len(due) else [x for x in apps if x.manner == "chosen"]

    def _enter_reading(self, reading: Reading, line: str) -> Fact:
        if reading.pending:
            raise UnfinishedLine(Diagnostic(reading.question))
        if reading.fact is None:
            raise problem(reading.question or "Type the entry first.")
        reading.remember()
        if reading.correction is None:
            try:
                return self.game.enter(reading.fact)
            except RefusalError as error:
                is_a_record = self.reader.records(self.ruleset.input[reading.fact.input])
                if (
                    is_a_record
                    and not self.has_secrets
                    and (before := place_for(self.game, reading.fact))
                ):
                    raise Misplaced(error.message, reading.fact, before, line) from None
                raise
        (fact,) = self.game.ledger.numbered([reading.fact])
        self.game.apply([Correct(reading.correction), Enter(fact)])
        return fact

    def _app_move(self, is_wanted: Callable[[ir.Input], bool]) -> bool:
        """The draw depends on the seed and the place in the game, so an undo rolls nothing anew."""
        run, player = self.run, self._autoplayer(self.seats)
        made = sum(not run.is_setup(each) for each in self.facts)
        player.start(self.game.seed or 0, made + 1)
        self._turns_at = {count: each for count, each in self._turns_at.items() if count <= made}
        player.turns.update(next(reversed(self._turns_at.values()), {}))
        with self._keeping_secrets(RulecError):
            fact = player.asked_fact(run, lambda name: is_wanted(self.ruleset.input[name]))
            if fact and self.is_checked and is_drawn(self.ruleset, self.ruleset.input[fact.input]):
                input = self.ruleset.input[fact.input]
                drawing.draw(self.game, input, None if self.needs_words(input) else self._words())
            elif fact:
                self.game.enter(evolve(fact, note=BY_THE_APP))
                self._turns_at[made + 1] = player.turns
        return fact is not None

    def _words(self) -> str:
        """After a restart, the words go on as they were."""
        earlier = (x.words for each in reversed(self.game.ledger.drawn) for x in each.draws)
        return self.words or next(earlier, "")

    @contextlib.contextmanager
    def _keeping_secrets(self, sort: type[RulecError]) -> Iterator[None]:
        try:
            yield
        except sort as error:
            # A file that cannot be written says nothing of the cards.
            if self.has_secrets and not isinstance(error.__context__, OSError):
                raise views.discreet(error) from None
            raise

    def _autoplayer(self, seats: Seats) -> Autoplayer:
        """Only a seed's game must be the same on a slow machine."""
        usual = usual_opponent(self.ruleset)
        lineup = evolve(self._lineup, strategies={x: y or usual for x, y in seats.coached.items()})
        seconds = None if self.game.is_seeded else _SECONDS_TO_THINK
        return seated(self.game.rules, type(self.run.machine), lineup, seconds)

    def _is_reply(self, change: Change) -> bool:
        """A spin or a roll that the dealer asked the app for is the dealer's own change."""
        if not isinstance(change, Enter) or not change.fact.is_by_app:
            return False
        input = self.ruleset.input.get(change.fact.input)
        return input is not None and (input.manner != "chance" or self.is_apps(input))

    def _is_of_setup(self, change: Change) -> bool:
        entered = (each.fact for each in self.game.ledger.changes if isinstance(each, Enter))
        if isinstance(change, Remove):
            return any(each.id == change.fact_id and self.run.is_setup(each) for each in entered)
        return isinstance(change, Enter | Correct) and self.run.is_setup(change.fact)
