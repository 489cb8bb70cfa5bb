"""Shows a live game in the terminal, and passes on what is typed."""

from __future__ import annotations

import getpass
import io
import re
import sys
from collections import defaultdict, deque
from collections.abc import Sequence
from typing import cast

import click
from rich.columns import Columns
from rich.console import Console
from rich.text import Text

from rulec import ir
from rulec.cli.terminal import board
from rulec.diagnostics import RulecError, printable, problem
from rulec.engine.autoplay import Lineup, side_named, sides_of
from rulec.engine.descriptions import Description, descriptions
from rulec.engine.status import AwaitedRuling
from rulec.english import capitalised, listed
from rulec.entries.line import Choice, Reading
from rulec.entries.prefixes import Vocabulary
from rulec.entries.slots import record_of, slots_of
from rulec.explain.adjustments import adjustment_lines
from rulec.games import corrections
from rulec.games.game import RecordedGame
from rulec.ir import ON_THE_TABLE
from rulec.live.live_game import LiveGame, Misplaced
from rulec.runtime import plain
from rulec.storage.actions import Seats

_HELP = "At any prompt: undo, why, why WORDS, board, help, help CARD, quit."
_WIPE = "\x1b[H\x1b[2J\x1b[3J"
"""Clears the screen, and what has scrolled off it."""


class _Leave(Exception):
    """The person has quit, or the keyboard's input has run out."""


class _Restart(Exception):
    """The game has changed under the question being asked."""


def take_seats(live: LiveGame, human: str | None, own_dice: bool, lineup: Lineup) -> None:
    """What the options leave unsaid stays as the game has it."""
    sides, seats = sides_of(live.ruleset), live.seats
    coached = [*seats.coached]
    if human is not None and human.casefold() in ("both", "all") and sides:
        coached = []
    elif human is not None:
        own = side_named(live.ruleset, human, "both")
        coached = [side for side in sides if side != own]
    named = lineup.strategies
    strategies = {x: named.get(x) or named.get("") or seats.coached.get(x, "") for x in coached}
    if (wanted := Seats(strategies, own_dice or seats.own_dice)) != seats:
        live.seat(wanted)


class Prompt:
    def __init__(self, live: LiveGame, explain: bool) -> None:
        self._live = live
        self._explain = explain
        self._terminal = Console(highlight=False, stderr=True)
        self._choices: Sequence[Choice] = ()
        self._typed_ahead: deque[str] = deque()
        self._misplaced: Misplaced | None = None
        start = max(0, len(live.run.steps) - 3)
        self._told: dict[str | None, int] = defaultdict(lambda: start)
        """By viewer: how many steps have been told."""

    def run(self) -> RecordedGame:
        """Gives the game as it may be shown to all who are at the screen."""
        self._play()
        if self._typed_ahead:
            self._say(
                f"Not entered: {listed(self._typed_ahead, 'and', len(self._typed_ahead))}.", "red"
            )
        self._live.at_the_screen = None
        return self._live.seen

    def _play(self) -> None:
        live = self._live
        if isinstance(sys.stdin, io.TextIOWrapper):
            sys.stdin.reconfigure(errors="replace")
        self._say(_HELP, "dim")
        if live.people:
            self._say(f"You play {listed(live.people, 'and')}.", "dim")
        while True:
            live.let_the_app_play()
            self._narrate()
            if live.game.finished:
                return
            try:
                self._hand_over()
                self._take_turn()
            except _Leave:
                return
            except _Restart:
                continue
            except Misplaced as error:
                self._misplaced = error
                self._say(f"{error}\n  To put it there, type `insert`.", "red")
            except RulecError as error:
                self._say(str(error), "red")

    def _narrate(self) -> None:
        live, first = self._live, self._told[self._live.viewer]
        board.print_narration(self._terminal, live.seen.run, first, self._explain)
        self._told[live.viewer] = len(live.run.steps)

    def _hand_over(self) -> None:
        """People who share a screen take turns to look at it."""
        live = self._live
        waits = [live.waits_for(each) for each in live.offered() if not each.can_wait]
        if not (waits and all(waits) and waits[0] in live.people):
            return
        is_watched = sys.stdin.isatty()
        if is_watched and live.viewer:
            _line(f"{live.viewer}, press Enter to hide your view")
        live.at_the_screen = None
        if is_watched:
            click.echo(_WIPE, nl=False, err=True)
            _line(f"{waits[0]}, press Enter when only you can see")
        live.at_the_screen = waits[0]
        self._terminal.rule(Text(printable(f"{waits[0]}'s view")), align="left", style="dim")
        self._narrate()

    def _take_turn(self) -> None:
        live = self._live
        if isinstance(waiting := live.game.waiting, AwaitedRuling):
            self._take_ruling(waiting)
            return
        offered = [each for each in live.offered() if not live.waits_for(each)]
        due = [each for each in offered if not each.can_wait]
        if due and all(each.manner == "chosen" for each in due):
            self._show_board()
            input, line = self._pick_among(due) if len(due) > 1 else (due[0], "")
            is_whole = line or (len(due) > 1 and not input.event.parameters)
            line = line if is_whole else self._ask_in_turn(input)
        elif len(due) == 1 and due[0].manner == "chance" and not live.needs_words(due[0]):
            input, line = due[0], self._ask_in_turn(due[0])
        else:
            line = self._ask_for_a_line(offered)
            input = self._meant(offered, line)
        if (fact := live.enter(input.name, line)) and fact.note:
            self._say(fact.note, "yellow")

    def _take_ruling(self, waiting: AwaitedRuling) -> None:
        """The dealer may be looking at the cards, so what could be an entry waits its turn."""
        live = self._live
        self._say(f"{waiting.clause}: {waiting.question}", "bold yellow")
        self._menu(live.reader.read_answer("").choices)
        line = self._read("ruling", is_fresh=True)
        answer = re.sub(r"^rule +", "", line, flags=re.IGNORECASE)
        is_doubtful = answer == line and live.could_be_an_entry(line)
        if question := live.reader.read_answer(answer).question:
            if not is_doubtful:
                raise problem(question)
            self._say(question, "red")
            self._put_aside(line)
        elif is_doubtful and live.could_be_an_entry(because := _line("because")):
            self._put_aside(line, because)
        else:
            live.rule(answer, because if is_doubtful else _line("because"))

    def _put_aside(self, *lines: str) -> None:
        self._typed_ahead += lines
        waiting = listed((f"“{each}”" for each in self._typed_ahead), "and")
        advice = "To rule, begin with the word `rule`. `drop` forgets what waits."
        self._say(f"Waiting to be entered after the ruling: {waiting}. {advice}", "yellow")

    def _insert(self, misplaced: Misplaced) -> None:
        game, self._misplaced = self._live.game, None
        actions = corrections.inserting(game, misplaced.before.id, misplaced.fact)
        words = corrections.described(game, actions)
        self._say(
            "\n  ".join([f"Done: {words}", *corrections.apply(game, actions).lines]), "yellow"
        )
        self._told.update(dict.fromkeys(self._told, len(game.run.steps)))

    def _show_board(self, in_brief: bool = True) -> None:
        board.print_board(self._terminal, self._live.seen.run, ON_THE_TABLE, in_brief)

    def _pick_among(self, due: Sequence[ir.Input]) -> tuple[ir.Input, str]:
        """Asks which open choice is meant. Its line comes too, if that was typed at once."""
        live, sides = self._live, [self._live.run.chooser(each) for each in due]
        is_hidden = any(map(live.is_shielded, due))
        names = [live.run.question(each) or capitalised(each.name) for each in due]
        if len(set(sides)) > 1:
            names = [f"{side}: {name}" for side, name in zip(sides, names, strict=True)]
        self._say("Who moves?" if len(set(sides)) > 1 else f"{sides[0]}: what do you do?", "bold")
        self._menu([Choice(name, "", str(place)) for place, name in enumerate(names, 1)])
        known = Vocabulary(
            {x.name: x.name for x in due}, {y: x.name for x, y in zip(due, names, strict=True)}
        )
        while True:
            line = self._read("choice", is_hidden)
            if line in map(str, range(1, len(due) + 1)):
                return due[int(line) - 1], ""
            named, rest = live.reader.addressed(line)
            if named in due:
                return cast(ir.Input, named), rest
            if line and len(fitting := [x for x in due if live.read(x, line).fact]) == 1:
                return fitting[0], line
            if len(meant := known.meanings(line)) == 1:
                return live.ruleset.input[meant[0]], ""
            self._say(f"Type {listed(map(str, range(1, len(due) + 1)))}.", "red")

    def _ask_in_turn(self, input: ir.Input) -> str:
        """Asks value by value, until the line that they add up to is whole."""
        live, line, is_hidden = self._live, "", self._live.is_shielded(input)
        side, asked = live.run.chooser(input), live.run.question(input) or input.name
        self._say(f"{side}: {asked}" if side else asked, "bold")
        self._offer(input, reading := live.read(input, line))
        while True:
            label = reading.pending or reading.defaulted or "Enter"
            typed = self._read(label, is_hidden, is_begun=bool(line))
            longer = ", ".join(filter(None, (line, typed)))
            if (then := live.read(input, longer)).picking and typed:
                then = live.read(input, f"{longer},")
            has_more = bool(typed and (then.pending or then.defaulted))
            if (then.fact and not has_more) or (not longer and live.may_leave_to_app(input)):
                return longer
            if has_more:
                line, reading = longer, then
                self._offer(input, reading)
            elif is_hidden or not typed:
                self._say("That is not one of the choices.", "red")
            else:
                self._say(then.question, "red")
                if len(then.choices) < len(reading.choices):
                    self._menu(then.choices)

    def _offer(self, input: ir.Input, reading: Reading) -> None:
        """The prompt's label already names the value, so only more than that is said."""
        own = [each.name for each in input.event.parameters if each.question]
        if reading.pending in own or (reading.defaulted and not reading.pending):
            self._say(reading.question)
        if picking := reading.picking:
            keys = (("" if x.word == x.label else x.word, x.label) for x in picking.items)
            self._menu([Choice(label, "", key) for key, label in keys])
            others = "`all` or `none`" if picking.may_be_empty else "`all`"
            self._say(f"Type them with spaces between, or {others}.", "dim")
        else:
            self._menu(reading.choices)

    def _ask_for_a_line(self, offered: Sequence[ir.Input]) -> str:
        self._show_board()
        for input in offered:
            if asked := self._live.run.question(input):
                self._say(asked)
            slots = slots_of(self._live.ruleset, input)[: len(input.typed_as) or None]
            form = ", ".join(slot.name for slot in slots)
            if records := self._live.reader.records(input):
                form += "".join(f"[{key}]" for key, meaning in records.marks() if not meaning)
            if input.shortcut or record_of(self._live.ruleset, input):
                self._say(f"  {input.shortcut or form}   ({input.name})", "dim")
            else:
                self._say(f"  {input.name}: {form}" if form else f"  {input.name}", "dim")
        if any(map(self._live.needs_words, offered)):
            self._say("  draw WORDS   (the app draws, with those words from outside)", "dim")
        if not (line := self._read("")) and not (
            offered and self._live.may_leave_to_app(offered[0])
        ):
            raise _Restart
        return line

    def _meant(self, offered: Sequence[ir.Input], line: str) -> ir.Input:
        """The first input, which the table also starts on, unless the line fits only another.

        One that can wait is meant only if the line spells its one value in full.
        """
        live = self._live
        if not offered:
            raise problem(live.game.next_hint)
        if live.words_in(line) is not None:
            return offered[0]
        if (owed := live.meant(offered[0], line)) is not offered[0]:
            return owed
        for input in offered:
            reading = live.read(input, line)
            is_spelled = [plain(text) for _, text in reading.parts] == [plain(line)]
            if reading.fact and (input is offered[0] or is_spelled or not input.can_wait):
                return input
        return next((each for each in offered if record_of(live.ruleset, each)), offered[0])

    def _menu(self, choices: Sequence[Choice]) -> None:
        self._choices = choices
        lines = [Text(printable(f"{each.key:>2} {each.label}")) for each in choices]
        if lines:
            self._terminal.print(Columns(lines, equal=True, column_first=True))

    def _read(
        self, label: str, is_hidden: bool = False, is_begun: bool = False, is_fresh: bool = False
    ) -> str:
        """The next answer. The prompt's own commands are carried out on the way.

        Lines that were put aside come first, unless the answer `is_fresh`.
        """
        while True:
            if self._typed_ahead and not is_fresh:
                self._say(f"{label}> {(line := self._typed_ahead.popleft())}")
            else:
                line = _line(label, is_hidden)
            match line.casefold().split():
                case ["drop"] if self._typed_ahead:
                    self._typed_ahead.clear()
                case ["insert"] if self._misplaced:
                    self._insert(self._misplaced)
                    raise _Restart
                case ["quit"]:
                    raise _Leave
                case ["undo" | "-"] if is_begun:
                    self._say("That call is taken back.", "yellow")
                    raise _Restart
                case ["undo" | "-"]:
                    self._live.undo()
                    left = len(self._live.run.steps)
                    self._told.update({x: min(y, left) for x, y in self._told.items()})
                    self._say("Undone.", "yellow")
                    raise _Restart
                case ["why"]:
                    run = self._live.seen.run
                    sums = filter(None, (adjustment_lines(run.ruleset, x) for x in run.steps[::-1]))
                    nothing = ["Nothing has been worked out yet. Try `why` and a name."]
                    self._say("\n".join(next(sums, nothing)))
                case ["why", *words]:
                    self._say(str(self._live.why(words)))
                case ["board"]:
                    self._show_board(in_brief=False)
                case ["help" | "?"]:
                    for input in self._live.offered():
                        if not self._live.waits_for(input) and (help := self._live.run.help(input)):
                            self._say(help)
                    for each in (x for x in self._choices if x.detail):
                        self._describe(each.label, each.detail, each.clause)
                    self._say(_HELP, "dim")
                case ["help" | "?", *words] if not is_hidden and (card := self._card(words)):
                    self._describe(card.title, card.text, ", ".join(card.clauses))
                case _:
                    return line

    def _card(self, words: Sequence[str]) -> Description | None:
        rules, wanted = self._live.game.rules, plain(" ".join(words))
        cards = (x for kind in rules.ruleset.table for x in descriptions(rules, kind).values())
        return next((each for each in cards if plain(each.title) == wanted), None)

    def _describe(self, name: str, text: str, clauses: str) -> None:
        self._say(f"{name}: {text}{f' ({clauses})' if clauses else ''}")

    def _say(self, text: str, style: str = "") -> None:
        self._terminal.print(Text(printable(text), style), soft_wrap=True)


def _line(label: str, is_hidden: bool = False) -> str:
    prompt = printable(f"{label} (hidden)> " if is_hidden else f"{label}> ")
    try:
        if is_hidden and sys.stdin.isatty():
            return getpass.getpass(prompt).strip()
        click.echo(prompt, nl=False, err=True)
        if line := sys.stdin.readline():
            return line.strip()
    except (EOFError, KeyboardInterrupt):
        pass
    click.echo(err=True)
    raise _Leave
