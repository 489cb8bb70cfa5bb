"""Worlds that one side cannot tell from the real one, made from what it has seen and nothing else.

It is a particle filter. Each world has a guess at every hidden step. One that the next step
contradicts is mended by local search: it swaps two of its guesses, and plays the game again.
"""

from __future__ import annotations

import contextlib
import enum
import functools
import random
import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import accumulate
from typing import Any, NamedTuple

from rulec import ir, runtime
from rulec.agents import options
from rulec.agents.positions import Listener, Observation, Position
from rulec.compiler import CompiledRules
from rulec.runtime import Machine, Value

_STEPS_A_WORLD, _MOST_STEPS = 120, 6_000
"""How many may be played again after each real step: as a rule, and while no world fits."""
_DIRECTED = 0.8
"""The share of swaps that aim at the contradiction."""
_STOPS = runtime.Fault, runtime.Refusal, runtime.NeedsRuling

Shown = Mapping[str, Any]
"""What a side sees of the state, by id. Of another's secret list it sees the length."""


class Leniency(enum.Enum):
    """How much of a step a world need not explain. Each is tried if none fits the one before."""

    NONE = enum.auto()
    LEGALITY = enum.auto()
    ALL = enum.auto()


class _Clue(NamedTuple):
    seen: Observation
    shown: Shown | None


class _World(NamedTuple):
    """By hidden step, it has the values that it picks and the machine before that step."""

    machine: Machine
    guesses: Mapping[int, Sequence[Value]]
    befores: Mapping[int, Machine]
    steps: int
    """How many it has played. If that is not all, the next contradicts it."""
    wanted: Sequence[Value] = ()
    unwanted: Sequence[Value] = ()


class _Stage(NamedTuple):
    """The worlds after one more clue."""

    clue: _Clue
    worlds: Sequence[_World]
    leniency: Leniency


class _Akin(tuple[Value, ...]):
    """A guess of any record that has one of these among its fields."""


def worlds_of(
    position: Position, side: str, count: int, seed: str, deadline: float | None = None
) -> list[Machine]:
    """After the `deadline`, no more worlds are mended."""
    return _believer(position.rules, side, count, seed, deadline is None).worlds(position, deadline)


class _Believer:
    """The stages that it keeps only save time: they depend on nothing but the clues."""

    def __init__(self, rules: CompiledRules, side: str, count: int, seed: str) -> None:
        self.ruleset, self.side, self.count, self._seed = rules.ruleset, side, count, seed
        self._stages: Sequence[_Stage] = ()
        self._owners: dict[tuple[str, Value], bool] = {}

    def worlds(self, position: Position, deadline: float | None) -> list[Machine]:
        has_secrets = any(each.is_secret for each in self.ruleset.states)
        known = 0 if has_secrets else position.turned_up(self.side)
        if not (observations := [*position.observations(self.side, known)]):
            return [position.machine]
        origin = observations[0][0].earlier
        assert origin
        kept, stages = iter(self._stages if has_secrets else ()), list[_Stage]()
        worlds: Sequence[_World] = [_World(origin.machine, {}, {}, 0)]
        for each, seen in observations:
            shown = None if seen.is_face_down else self.shown(each.machine)
            clue = _Clue(seen, shown)
            if not (stage := next(kept, None)) or stage.clue != clue:
                kept, stream = iter(()), random.Random(f"{self._seed} {each.length}").random
                stage = _Filter(self, stages, clue, stream).advanced(worlds, deadline)
            stages.append(stage)
            worlds = stage.worlds
        self._stages = stages
        return [each.machine for each in worlds]

    def shown(self, machine: Machine) -> Shown:
        shown: dict[str, Any] = {ir.PHASE: machine.phase}
        for state in self.ruleset.states:
            value = getattr(machine, machine.STATE[state.id])
            if not state.is_secret:
                shown[state.id] = value
            elif state.key:
                seen = ((x, y if self.is_own(state, x) else _size(y)) for x, y in value.items())
                shown[state.id] = {x: y for x, y in seen if y or self.is_own(state, x)}
            else:
                shown[state.id] = _size(value)
        return shown

    def named_in(self, texts: Sequence[str]) -> list[Value]:
        values = (x for each in self.ruleset.tables if each.is_kind for x in each.values)
        return [each for each in values if any(str(each) in text for text in texts)]

    def is_own(self, state: ir.State, key: Value) -> bool:
        if (state.id, key) not in self._owners:
            self._owners[state.id, key] = self.ruleset.is_seen(state, (key,), self.side)
        return self._owners[state.id, key]

    def force(self, machine: Machine, shown: Shown) -> None:
        """Makes all that the side sees as it really is."""
        states = self.ruleset.states
        machine.restore(shown[ir.PHASE], {x.id: shown[x.id] for x in states if not x.is_secret})
        for state in (each for each in states if each.is_secret and each.key):
            for key, value in shown[state.id].items():
                if self.is_own(state, key):
                    machine.write_state(state.id, (key,), value)


@functools.lru_cache(maxsize=16)
def _believer(rules: CompiledRules, side: str, count: int, seed: str, is_exact: bool) -> _Believer:
    """What was cut short by the clock is kept apart from what must be the same everywhere."""
    return _Believer(rules, side, count, seed)


class _Filter:
    """Takes the worlds one step further."""

    def __init__(
        self, believer: _Believer, stages: Sequence[_Stage], clue: _Clue, stream: runtime.Random
    ) -> None:
        self._believer, self._random = believer, stream
        self._clues = [*(each.clue for each in stages), clue]
        self._leniencies = [*(each.leniency for each in stages), Leniency.NONE]
        self._steps = 0

    def advanced(self, worlds: Sequence[_World], deadline: float | None) -> _Stage:
        count, clue = self._believer.count, self._clues[-1]
        if clue.seen.arguments is None:
            worlds = [worlds[n % len(worlds)] for n in range(count)]
        for leniency in Leniency:
            self._leniencies[-1] = leniency
            if good := self._mended([*map(self._played, worlds)], deadline):
                break
        # A copy of a survivor grows apart from it as they are mended in different ways.
        return _Stage(clue, [good[n % len(good)] for n in range(len(worlds))], leniency)

    def _mended(self, worlds: Sequence[_World], deadline: float | None) -> list[_World]:
        """The worlds take turns, since some cannot be mended at all."""
        good = [each for each in worlds if self._is_whole(each)]
        stuck = [each for each in worlds if not self._is_whole(each)]
        # Worlds that have once gone wrong seldom come right.
        lapses = 1 + self._leniencies.count(Leniency.ALL)
        usual = _STEPS_A_WORLD * self._believer.count
        self._steps = 0
        while len(stuck) > len(good) // 2 and self._steps * lapses < (
            usual if good else _MOST_STEPS
        ):
            if deadline is not None and time.monotonic() > deadline:
                break
            if swapped := self._swapped(world := stuck.pop(0)):
                other = self._played(swapped)
                better = other if other.steps >= world.steps else world
                (good if self._is_whole(better) else stuck).append(better)
        return good

    def _is_whole(self, world: _World) -> bool:
        return world.steps == len(self._clues)

    def _played(self, world: _World) -> _World:
        """Plays on until the last clue, or one that contradicts it."""
        machine, guesses, befores = (
            world.machine.copy(Listener()),
            {**world.guesses},
            {**world.befores},
        )
        for number in range(world.steps, len(self._clues)):
            self._steps += 1
            seen, shown = self._clues[number]
            if seen.arguments is None:
                befores[number] = machine.copy(Listener())
            machine.desk, machine.work_done = Listener(self._ruling), 0
            clash = self._clash(machine, number, guesses)
            if clash and self._leniencies[number] is not Leniency.ALL:
                return _World(machine, guesses, befores, number, *clash)
            if clash and shown:
                self._believer.force(machine, shown)
        return _World(machine, guesses, befores, len(self._clues))

    def _clash(
        self, machine: Machine, number: int, guesses: dict[int, Sequence[Value]]
    ) -> tuple[Sequence[Value], Sequence[Value]] | None:
        """Plays a step. If it goes otherwise, gives the values that are missed, and the others."""
        believer, (seen, shown) = self._believer, self._clues[number]
        input, arguments = believer.ruleset.input[seen.input], seen.arguments
        is_strict = self._leniencies[number] is Leniency.NONE
        with contextlib.suppress(*_STOPS):
            if is_strict and not machine.accepts(input.name):
                return (), ()
            if arguments is None:
                earlier, picked = iter(guesses.get(number, ())), list[Value]()
                guesses[number] = picked
                arguments = options.picked_arguments(machine, input, self._guesser(earlier, picked))
            elif is_strict and (pick := options.lacking(machine, input, arguments)):
                return [*_leaves(arguments)], pick.options
            machine.INPUTS[input.name].apply(machine, *arguments)
            if shown is None:
                return None
            assert isinstance(machine.desk, Listener)
            own = believer.shown(machine)
            if own == shown and machine.desk.heard_by(believer.side) == seen.heard:
                return None
            ids = [id for id in shown if own[id] != shown[id]]
            real, guessed = ([x for id in ids for x in _leaves(each[id])] for each in (shown, own))
            real += believer.named_in(seen.heard)
            guessed += believer.named_in(machine.desk.heard_by(believer.side))
            wanted = runtime.without(real, guessed) or [*_leaves(seen.arguments)]
            return wanted, runtime.without(guessed, real)
        return [*_leaves(arguments)], ()

    def _guesser(
        self, earlier: Iterator[Value], picked: list[Value]
    ) -> Callable[[options.Pick], int]:
        def choose(pick: options.Pick) -> int:
            guess: Value = next(earlier, None)
            if isinstance(guess, _Akin):
                akin = [each for each in pick.options if _has_one_of(each, guess)]
                guess = runtime.pick(self._random, akin) if akin else None
            if guess is not None and guess in pick.options:
                place = pick.options.index(guess)
            elif pick.weights:
                totals = [*accumulate(pick.weights)]
                place = runtime.pick_weighted(self._random, range(len(totals)), totals)
            else:
                place = int(self._random() * len(pick.options))
            picked.append(pick.options[place])
            return place

        return choose

    def _swapped(self, world: _World) -> _World | None:
        """Changes a guess, and takes the world back to before it. A guess of None is made anew."""
        guesses = {number: [*values] for number, values in world.guesses.items()}
        slots = [(x, y) for x in guesses if x <= world.steps for y in range(len(guesses[x]))]
        if not slots:
            return None
        # A value that has been seen since is likely to be where it belongs.
        seen = {x for each in self._clues[: world.steps] for x in _leaves(each.seen.arguments)}
        free = self._mostly([(x, y) for x, y in slots if guesses[x][y] not in seen], slots)
        blamed = [(x, y) for x, y in free if _has_one_of(guesses[x][y], world.unwanted)]
        step, place = runtime.pick(self._random, self._mostly(blamed, free))
        old = guesses[step][place]
        wanted = [x for x in world.wanted if _is_like(x, old) and x not in guesses[step]]
        wanted = wanted or [_Akin(world.wanted)] * bool(world.wanted)
        elsewhere = [guesses[x][y] for x, y in free if x != step and _is_like(guesses[x][y], old)]
        others = elsewhere if elsewhere and self._random() < 0.5 else [None]
        new = runtime.pick(self._random, self._mostly(wanted, others))
        holders = [(x, y) for x, y in slots if x != step and guesses[x][y] == new]
        guesses[step][place] = new
        for other, its_place in holders[-1:]:
            guesses[other][its_place], step = old, min(step, other)
        return _World(world.befores[step], guesses, world.befores, step)

    def _mostly(self, best: Sequence[Any], others: Sequence[Any]) -> Sequence[Any]:
        return best if best and self._random() < _DIRECTED else others

    def _ruling(self, question: runtime.Question) -> Value:
        if not question.options:
            raise runtime.NeedsRuling(question)
        return runtime.pick(self._random, question.options)


def _size(value: Value) -> int | None:
    return len(value) if type(value) is tuple else None


def _has_one_of(value: Value, values: Sequence[Value]) -> bool:
    return value in values or (isinstance(value, tuple) and any(x in values for x in value))


def _is_like(one: Value, other: Value) -> bool:
    return type(one).__name__ == type(other).__name__


def _leaves(value: object) -> Iterator[Value]:
    """The records and plain values in a list, or in a state that has keys."""
    if isinstance(value, dict) or type(value) is tuple:
        parts: Iterable[object] = value.values() if isinstance(value, dict) else value
        for each in parts:
            yield from _leaves(each)
    elif value is not None:
        yield value  # type: ignore[misc]
