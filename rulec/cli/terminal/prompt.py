"""Plays any ruleset in the terminal, asking people for the inputs that are theirs."""

from __future__ import annotations

import getpass
import io
import sys
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import click
from rich.columns import Columns
from rich.console import Console
from rich.text import Text

from rulec import ir
from rulec.cli.terminal import board
from rulec.diagnostics import RulecError, listed, printable, problem
from rulec.engine.autoplay import Autoplayer, Lineup, sides_of
from rulec.engine.codec import BadValue, describe, json_words
from rulec.engine.facts import Fact
from rulec.entries.slots import read_entry, read_value, read_values, record_of, slots_of
from rulec.explain.adjustments import adjustment_lines
from rulec.explain.query import why
from rulec.games.game import Game
from rulec.runtime import plain

if TYPE_CHECKING:
    from rulec.cards import Catalogue

_HELP = "At any prompt: undo, why, why WORDS, board, help, quit."


class _Leave(Exception):
    """The person has quit, or the keyboard's input has run out."""


class _Restart(Exception):
    """The game has changed under the question being asked."""


class Prompt:
    def __init__(
        self,
        game: Game,
        lineup: Lineup | None,
        human: str | None,
        own_dice: bool,
        explain: bool,
        catalogue: Catalogue | None,
    ) -> None:
        self._game = game
        self._ruleset = game.rules._ir
        self._humans = _humans(sides_of(self._ruleset), human)
        self._own_dice = own_dice
        self._explain = explain
        self._catalogue = catalogue
        self._terminal = Console(highlight=False, stderr=True)
        self._player = Autoplayer(self._ruleset, type(game._run.machine), lineup)
        self._player.start(game._seed or 0, len(game._ledger.facts) + 1)
        self._told = max(0, len(game._run.steps) - 3)
        self._own_entries: list[int] = []
        """How long the ledger was before each thing that a person entered."""

    def run(self) -> None:
        if isinstance(sys.stdin, io.TextIOWrapper):
            sys.stdin.reconfigure(errors="replace")
        self._say(_HELP, "dim")
        if self._humans:
            self._say(f"You play {listed(self._humans, 'and')}.", "dim")
        while True:
            self._narrate()
            if self._game.finished:
                return
            if not self._computer_moves():
                try:
                    self._person_moves()
                except _Leave:
                    return
                except _Restart:
                    continue
                except RulecError as error:
                    self._say(str(error), "red")

    def _computer_moves(self) -> bool:
        run = self._game._run
        if run.stop:
            return False
        move = run.consult(lambda: self._player.next_move(run.machine, self._is_a_persons))
        if move:
            self._game._enter(run.fact_of(*move))
        return move is not None

    def _is_a_persons(self, name: str) -> bool:
        input = self._ruleset.input[name]
        if input.manner == "chosen":
            return self._chooser(input) in self._humans
        return input.manner != "chance" or input.can_wait or self._own_dice

    def _chooser(self, input: ir.Input) -> str:
        machine = self._game._run.machine
        chooser = machine.INPUTS[input.name].chooser
        return str(chooser(machine)) if chooser else ""

    def _person_moves(self) -> None:
        game, waiting = self._game, self._game.waiting
        assert waiting
        before = len(game._ledger.actions)
        if waiting["kind"] == "ruling":
            self._say(f"{waiting['clause']}: {waiting['question']}", "bold yellow")
            self._say(listed(map(json_words, waiting["options"]), most=40))
            answer = self._read("ruling")
            game.rule(answer, because=_line("because"))
        else:
            inputs = [each for each in game._run.accepted() if not each.is_setup]
            due = [each for each in inputs if not each.can_wait]
            if len(due) == 1 and due[0].manner in ("chosen", "chance"):
                fact = self._ask_in_turn(due[0])
            else:
                fact = self._ask_for_a_line(inputs)
            if note := game._enter(fact).note:
                self._say(note, "yellow")
        self._own_entries.append(before)

    def _ask_in_turn(self, input: ir.Input) -> Fact:
        run, side = self._game._run, self._chooser(input)
        if side:
            self._board()
        self._say(f"{side + ': ' if side else ''}{input.name}", "bold")
        # Against the computer there is nobody to hide a call from.
        is_hidden = input.is_secret and len(self._humans) > 1
        arguments: list[Any] = []
        for parameter in input.event.parameters:
            options = run.options(input.name, arguments)
            if options is not None and len(options) == 1:
                arguments.append(options[0])
            else:
                arguments.append(self._ask_for(parameter, options, is_hidden))
        return run.fact_of(input.name, arguments)

    def _ask_for(
        self, parameter: ir.Parameter, options: Sequence[Any] | None, is_hidden: bool
    ) -> Any:
        run, type = self._game._run, parameter.type.present
        label = parameter.name
        is_menu = options is not None and type not in (ir.NUMBER, ir.TRUTH)
        if options is not None and is_menu:
            lines = (f"{place:>2} {describe(each)}" for place, each in enumerate(options, 1))
            self._terminal.print(
                Columns([Text(printable(each)) for each in lines], equal=True, column_first=True)
            )
        elif options is not None:
            label += f" ({run.tracer.codec.listed(options)})"
        while True:
            text = self._read(label, is_hidden)
            try:
                if options is not None and is_menu:
                    return _from_menu(text, options)
                json = read_value(run, type, text) if text else None
                values = run.tracer.codec
                return (
                    values.decode(type, json)
                    if options is None
                    else values.choose(type, json, options)
                )
            except BadValue as error:
                self._say(
                    "That is not one of the choices." if is_hidden or not text else str(error),
                    "red",
                )

    def _ask_for_a_line(self, inputs: Sequence[ir.Input]) -> Fact:
        """A dealer types a card, a shortcut, a choice or any input in full, all at one prompt."""
        run = self._game._run
        self._board()
        main = next((each for each in inputs if record_of(self._ruleset, each)), None)
        for input in inputs:
            slots = slots_of(self._ruleset, input)[: len(input.typed_as) or None]
            form = ", ".join(slot.name for slot in slots)
            shown = (
                form
                if input is main
                else input.shortcut or input.name + (f": {form}" if form else "")
            )
            self._say(
                f"  {shown}" + (f"   ({input.name})" if input is main or input.shortcut else ""),
                "dim",
            )
        text = self._read("")
        for input in inputs:
            if text == input.shortcut:
                return Fact(input.name)
            if len(input.event.parameters) == 1 and input is not main:
                for option in run.options(input.name, ()) or ():
                    if plain(describe(option)) == plain(text):
                        return run.fact_of(input.name, [option])
        is_named = text.partition(":")[0].strip().casefold() in map(
            str.casefold, self._ruleset.input
        )
        if not text:
            raise _Restart
        if is_named or main is None:
            return read_entry(run, text, self._catalogue)
        return read_values(run, main, text, catalogue=self._catalogue)

    def _read(self, label: str, is_hidden: bool = False) -> str:
        """The next answer. The prompt's own commands are carried out on the way."""
        while True:
            line = _line(label, is_hidden)
            match line.casefold().split():
                case ["quit"]:
                    raise _Leave
                case ["undo"]:
                    self._undo()
                case ["why", *words]:
                    self._why(words)
                case ["board"]:
                    board.print_board(self._terminal, self._game._run, "on the table")
                case ["help" | "?"]:
                    self._say(_HELP, "dim")
                case _:
                    return line

    def _undo(self) -> None:
        """Goes back to before the last thing that a person entered."""
        game = self._game
        length = self._own_entries.pop() if self._own_entries else len(game._ledger.actions) - 1
        game._rewrite(game._undoing(len(game._ledger.actions) - length))
        self._told = len(game._run.steps)
        self._say("Undone.", "yellow")
        raise _Restart

    def _why(self, words: Sequence[str]) -> None:
        if words:
            # The whole game's trace would show a call that is still hidden.
            if self._has_hidden_call():
                raise problem("Ask again once both calls are shown.")
            lines = why(self._game, words).lines
        else:
            workings = map(adjustment_lines, reversed(self._game._run.steps))
            lines = next(
                filter(None, workings), ["Nothing has been worked out yet. Try `why` and a name."]
            )
        self._say("\n".join(lines))

    def _has_hidden_call(self) -> bool:
        run = self._game._run
        follows_secret = bool(run.steps) and self._ruleset.input[run.steps[-1].input].is_secret
        return follows_secret and any(each.is_secret for each in run.accepted())

    def _narrate(self) -> None:
        entries = self._game._run.steps
        board.print_narration(self._terminal, entries[self._told :], self._explain)
        self._told = len(entries)

    def _board(self) -> None:
        board.print_board(self._terminal, self._game._run, "on the table", in_brief=True)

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


def _humans(sides: Sequence[str], human: str | None) -> Sequence[str]:
    if human is None:
        return sides[:1]
    chosen = (
        sides
        if human.casefold() in ("both", "all")
        else [s for s in sides if plain(s) == plain(human)]
    )
    if not chosen:
        hint = f"Name {listed([*sides, 'both'])}." if sides else "This game has only a dealer."
        raise problem(f"There is no side `{human}`.", hint=hint)
    return chosen


def _from_menu(text: str, options: Sequence[Any]) -> Any:
    """By its name, its number in the menu, or a start that only it has."""
    names, typed = [plain(describe(each)) for each in options], plain(text)
    if typed in names:
        return options[names.index(typed)]
    if typed.isdecimal() and 1 <= int(typed[:6]) <= len(options):
        return options[int(typed[:6]) - 1]
    matches = [
        each for each, name in zip(options, names, strict=True) if typed and name.startswith(typed)
    ]
    if len(matches) == 1:
        return matches[0]
    raise BadValue(
        f"`{text}` could be {listed(map(describe, matches))}."
        if matches
        else f"`{text}` is not one of the choices."
    )
