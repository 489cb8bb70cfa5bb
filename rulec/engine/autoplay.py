"""Plays a game by the ruleset's own strategies, generators and dice."""

from __future__ import annotations

import functools
import itertools
import random
import secrets
from collections.abc import Callable, Collection, Mapping, Sequence
from typing import NamedTuple

from attrs import Factory, evolve, frozen

from rulec import ir, runtime
from rulec.codegen import Build
from rulec.compiler import CompiledRules
from rulec.diagnostics import Diagnostic, did_you_mean, problem
from rulec.engine.codec import BadValue, Codec
from rulec.engine.facts import MOST_FACTS, Fact
from rulec.engine.run import Refused, RulesFault, Run
from rulec.english import listed
from rulec.lowering import playing
from rulec.runtime import Advice, Value, Values


class DeadEnd(runtime.Fault):
    """No input can be made, or the game does not come to an end."""


@frozen
class Lineup:
    """Who plays and how. A side of "" stands for every side, and for the dealer.

    `strategies` names a strategy by side. `choices` gives, by side and parameter, the values to
    take in turn whenever they are allowed. `generator` falls back on the usual one.
    `agents` are functions that play a side, which only `agents.players` can seat.
    """

    strategies: Mapping[str, str] = Factory(dict)
    choices: Mapping[tuple[str, str], Sequence[str]] = Factory(dict)
    generator: str = ""
    agents: Mapping[str, Callable[..., object]] = Factory(dict)

    def advice_for(self, input: ir.Input, side: str, known: Collection[str]) -> str | None:
        """The name of the advice that makes up this input, if any does."""
        usual = "" if input.manner == "chosen" else self.generator
        own = self.strategies.get(side) or self.strategies.get("", "") if input.chooser else usual
        if "" not in known and usual not in known:
            return None
        return next(each for each in (own, usual, "") if each in known)


class Move(NamedTuple):
    name: str
    guard: Callable[..., bool] | None
    advise: Advice
    apply: Callable[..., None]
    stream: runtime.Random
    entered_records: tuple[int, ...]


class Autoplayer:
    """Each input draws on a stream of its own, so two versions see the same cards and dice."""

    def __init__(
        self,
        ruleset: ir.Ruleset,
        machine: type[runtime.Machine],
        lineup: Lineup | None = None,
        others: Sequence[str] = (),
    ) -> None:
        """`others` are the further strategies that the caller could seat, for a hint."""
        self._ruleset = ruleset
        self._inputs = machine.INPUTS
        self._codec = Codec(ruleset, machine)
        self._lineup = lineup or Lineup()
        self._streams: list[tuple[int, random.Random]] = []
        self.turns: dict[tuple[str, str], int] = {}
        """How far each side has come through the values of each fixed choice."""
        self._dealer = self._stream(playing.DEALER)
        self._check_lineup(machine, others)
        inputs = playing.in_playing_order(ruleset)
        moves = [
            (each, move) for each in inputs if (move := self._move(each, machine.INPUTS[each.name]))
        ]
        self.moves = {
            phase: [move for each, move in moves if not each.phases or phase in each.phases]
            for phase in ruleset.phases
        }
        """What can be played in each phase, in the order in which it is tried."""
        self._owed = [move for each, move in moves if each.can_wait and not each.phases]

    def rewire(self, change: Callable[[Move], Move]) -> None:
        """Replaces each move, to alter its advice."""
        self.moves = {phase: [*map(change, moves)] for phase, moves in self.moves.items()}

    def start(self, seed: int, game: int = 1) -> None:
        """Sets the streams for one game of a seed's series."""
        base = series_key(seed) << 96 | game << 64
        for salt, stream in self._streams:
            stream.seed(base | salt)
        self.turns.clear()

    def next_move(
        self,
        machine: runtime.Machine,
        skip: Callable[[str], bool] = lambda input: False,
        after_the_end: Sequence[Move] = (),
    ) -> tuple[str, Values] | None:
        """The next input and its arguments. None if the game is over or nothing can be made up."""
        for move in self.moves.get(machine.phase, after_the_end):
            if (move.guard is None or move.guard(machine)) and not skip(move.name):
                try:
                    arguments = move.advise(machine, move.stream)
                except runtime.Fault as fault:
                    raise type(fault)(
                        f"{fault} The computer was making up `{move.name}`."
                    ) from None
                if arguments is not None:
                    return move.name, arguments
        return None

    def next_fact(self, run: Run, skip: Callable[[str], bool] = lambda input: False) -> Fact | None:
        """Gives `next_move` in a traced run, as a fact with no id yet."""
        move = run.consult(lambda: self.next_move(run.machine, skip))
        return run.fact_of(*move) if move else None

    def asked_fact(self, run: Run, is_wanted: Callable[[str], bool]) -> Fact | None:
        """Makes an entry that a person leaves to the app, such as a spin owed after the end."""
        move = run.consult(
            lambda: self.next_move(run.machine, lambda x: not is_wanted(x), self._owed)
        )
        return run.fact_of(*move) if move else None

    def play_out(self, machine: runtime.Machine) -> int:
        """`next_move` to the end of the game, unchecked and unrecorded. Gives its length."""
        for entry_id in range(1, playing.MOST_ENTRIES + 1):
            machine.work_done = 0
            if (phase := machine.phase) == ir.GAME_OVER:
                return entry_id
            for _, guard, advise, apply, stream, entered_records in self.moves[phase]:
                if (guard is None or guard(machine)) and (
                    arguments := advise(machine, stream)
                ) is not None:
                    if entered_records:
                        arguments = _stamped(arguments, entered_records, entry_id)
                    machine.work_done = 0
                    apply(machine, *arguments)
                    break
            else:
                raise dead_end(phase)
        if machine.phase != ir.GAME_OVER:
            raise endless(playing.MOST_ENTRIES)
        return playing.MOST_ENTRIES + 1

    def answer(self, question: runtime.Question) -> Value:
        """What a dealer who knows no better would rule."""
        if question.options is not None:
            return runtime.pick(self._dealer, question.options)
        type = self._ruleset.definition[question.definition].type.present
        if type == ir.NUMBER:
            return int(self._dealer() * playing.MADE_UP_NUMBERS)
        return self._codec.decode(
            type, playing.MADE_UP_ANSWERS["date" if type == ir.DATE else "text"]
        )

    def _stream(self, name: str) -> runtime.Random:
        self._streams.append((salt_of(name), stream := random.Random()))
        return stream.random

    def _move(self, input: ir.Input, terms: runtime.Input) -> Move | None:
        lineup = self._lineup
        if (usual := lineup.advice_for(input, "", terms.advice)) is None:
            return None
        advise = (
            self._by_side(input) if terms.chooser and lineup.strategies else terms.advice[usual]
        )
        if any(each.name == name for each in input.event.parameters for _, name in lineup.choices):
            advise = self._with_choices(input, terms, advise)
        entered = playing.entered_records(self._ruleset, input)
        return Move(input.name, terms.guard, advise, terms.apply, self._stream(input.name), entered)

    def _by_side(self, input: ir.Input) -> Advice:
        advice, chooser = self._inputs[input.name].advice, self._inputs[input.name].chooser
        assert chooser

        def advise(machine: runtime.Machine, stream: runtime.Random) -> Values | None:
            name = self._lineup.advice_for(input, str(chooser(machine)), advice)
            return advice[name or ""](machine, stream)

        return advise

    def fixed_values(self, input: ir.Input) -> dict[tuple[str, int], list[Value]]:
        """Gives what the lineup's choices put in place of the advice, by side and place."""
        return {
            (side, place): [self._read(each, text) for text in texts]
            for place, each in enumerate(input.event.parameters)
            for (side, name), texts in self._lineup.choices.items()
            if name == each.name
        }

    def _with_choices(self, input: ir.Input, terms: runtime.Input, advised: Advice) -> Advice:
        parameters, fixed = input.event.parameters, self.fixed_values(input)

        def advise(machine: runtime.Machine, stream: runtime.Random) -> Values | None:
            if (advice := advised(machine, stream)) is None:
                return None
            arguments, chooser = list(advice), str(terms.chooser(machine)) if terms.chooser else ""
            for (side, place), values in fixed.items():
                if side in ("", chooser) and arguments[place] is not None:
                    key = chooser, parameters[place].name
                    turn = self.turns[key] = self.turns.get(key, -1) + 1
                    options = terms.parameters[place].options
                    if options is None or values[turn % len(values)] in options(
                        machine, *arguments[:place]
                    ):
                        arguments[place] = values[turn % len(values)]
            return tuple(arguments)

        return advise

    def _read(self, parameter: ir.Parameter, text: str) -> Value:
        if parameter.several:
            raise problem(f"`{parameter.name}` is a list, which cannot be fixed.")
        try:
            return self._codec.decode(parameter.type, self._codec.read(parameter.type, text))
        except BadValue as error:
            raise problem(str(error)) from None

    def _check_lineup(self, machine: type[runtime.Machine], others: Sequence[str]) -> None:
        ruleset, lineup = self._ruleset, self._lineup
        sides, strategies = sides_of(ruleset), [*strategies_of(ruleset, machine), *others]
        parameters = [
            p.name
            for each in ruleset.inputs
            if machine.INPUTS[each.name].advice
            for p in each.event.parameters
        ]
        for what, given, known in (
            (
                "side",
                itertools.chain(lineup.strategies, (side for side, _ in lineup.choices)),
                sides,
            ),
            ("strategy", lineup.strategies.values(), strategies),
            ("choice", (name for _, name in lineup.choices), parameters),
            ("generator", [lineup.generator], generators_of(ruleset)),
        ):
            names = [name for name in dict.fromkeys(known) if name]
            for name in given:
                if name and name not in names:
                    there_is = f"There is {listed(names, 'and', 30)}." if names else "It has none."
                    raise problem(
                        f"{ruleset.name} has no {what} `{name}`.",
                        hint=did_you_mean(name, names, there_is),
                    )


def sides_of(ruleset: ir.Ruleset) -> list[str]:
    """Everyone who makes choices."""
    return [str(side) for kind in ruleset.side_kinds for side in ruleset.table[kind].values]


def side_named(ruleset: ir.Ruleset, name: str, *others: str) -> str:
    """The side that a user typed. A refusal lists the sides and `others`, such as `both`."""
    sides = sides_of(ruleset)
    if side := next((x for x in sides if runtime.plain(x) == runtime.plain(name)), None):
        return side
    hint = f"Name {listed([*sides, *others])}." if sides else "This game has only a dealer."
    raise problem(f"There is no side `{name}`.", hint=hint)


def strategies_of(ruleset: ir.Ruleset, machine: type[runtime.Machine]) -> list[str]:
    """The usual strategy, named "", and then the others."""
    chosen = [machine.INPUTS[each.name] for each in ruleset.inputs if each.manner == "chosen"]
    return sorted({"", *(name for each in chosen for name in each.advice)})


def lacks_advice(input: ir.Input, machine: type[runtime.Machine]) -> bool:
    """Whether a game may wait for this input, and nothing in the rules makes it up."""
    return not input.can_wait and "" not in machine.INPUTS[input.name].advice


def can_make_up_games(rules: CompiledRules) -> bool:
    machine = rules.loaded(Build.PLAIN).machine
    return not any(lacks_advice(each, machine) for each in rules.ruleset.inputs if each.is_entered)


def generators_of(ruleset: ir.Ruleset) -> list[str]:
    """The usual generator, named "", and then the extreme ones."""
    return sorted({"", *(each.name for each in ruleset.strategies if each.sort == "generator")})


def dead_end(phase: str) -> DeadEnd:
    return DeadEnd(
        f"The game is stuck in the phase `{phase}`: no input can be made, or has a generator."
    )


def endless(entries: int) -> DeadEnd:
    return DeadEnd(f"The game has not ended after {entries:,} entries.")


def series_key(seed: int) -> int:
    return abs(seed) * 2 + (seed < 0)


@functools.cache
def salt_of(stream: str) -> int:
    return int(random.Random(stream).random() * 2**53)


def _stamped(arguments: Values, places: tuple[int, ...], entry_id: int) -> Values:
    """Gives each new record the id of its entry."""
    return tuple(
        tuple.__new__(type(each), (*each[:-1], entry_id))
        if place in places and isinstance(each, tuple)
        else each
        for place, each in enumerate(arguments)
    )


def seed_or_new(given: int | None = None) -> int:
    """The `given` seed, or else a random one that is short enough to type."""
    return secrets.randbelow(1_000_000) if given is None else given


def generate(run: Run, player: Autoplayer, last_id: int = 0, most: int = MOST_FACTS) -> list[Fact]:
    """Plays made-up facts on a traced run, until the game ends or asks the dealer.

    By default, `most` is as many as a game file holds.
    """
    facts: list[Fact] = []
    while not run.is_over and not run.is_held_up:
        fact = player.next_fact(run)
        if fact is None or len(facts) >= most - last_id:
            raise _stuck(dead_end(run.machine.phase) if fact is None else endless(most))
        facts.append(fact := evolve(fact, id=last_id + len(facts) + 1))
        if refused := run.offer(fact):
            raise _stuck(bad_advice(refused))
    return facts


def bad_advice(refused: Refused) -> str:
    return (
        f"The rules refuse their own advice for `{refused.fact.input}`: {refused.reason} The"
        " computer does not try again, so leave what is not allowed out of the input's `from`."
    )


def _stuck(cause: object) -> RulesFault:
    return RulesFault(Diagnostic(str(cause), hint="This is a mistake in the rules."))
