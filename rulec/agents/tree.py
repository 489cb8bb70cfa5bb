"""A game in extensive form: whose move it is, the moves by name, and what each side has seen."""

from __future__ import annotations

import contextlib
import functools
import itertools
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple

from rulec import ir, runtime
from rulec.agents import options
from rulec.agents.positions import Position, entry_words
from rulec.compiler import CompiledRules
from rulec.diagnostics import did_you_mean, problem
from rulec.engine import display
from rulec.engine.autoplay import dead_end, endless
from rulec.engine.run import Asked
from rulec.engine.trace import Step
from rulec.english import listed
from rulec.lowering import playing
from rulec.runtime import Values

CHANCE = "chance"
MOST_MOVES = 10_000


class Entry(NamedTuple):
    input: str
    arguments: Values


class _Roll(NamedTuple):
    """One more pick of a chance input, by its place among the options."""

    input: str
    place: int
    probability: float


class _Unpicked(Exception):
    def __init__(self, pick: options.Pick) -> None:
        self.pick = pick


class TreeNode:
    """A position at which someone moves. Chance makes one pick a move, and has made `picks`."""

    def __init__(
        self, position: Position, inputs: Sequence[str] = (), picks: tuple[int, ...] = ()
    ) -> None:
        """`inputs` are those of whoever is to move, if that is known."""
        self.position, self._inputs, self._picks = position, inputs, picks
        self.to_move: str | None = None
        self.moves: Mapping[str, Entry | _Roll] = {}
        given = [position.rules.ruleset.input[each] for each in inputs]
        with _explained(position):
            if not given:
                self._settle()
            elif chooser := position.machine.INPUTS[inputs[0]].chooser:
                self.to_move = side = chooser(position.machine)
                self.moves = moves_of(position, side, given)
            else:
                self.to_move, self.moves = CHANCE, self._rolls(given[0])

    @classmethod
    def start(cls, rules: CompiledRules) -> TreeNode:
        return cls(Position.start(rules))

    def __deepcopy__(self, memo: object) -> TreeNode:
        return self

    def __reduce__(self) -> tuple[Callable[..., TreeNode], tuple[object, ...]]:
        """The classes of records do not pickle, so the other side plays the game again."""
        steps = [(x.step.input, _plain(x.step.arguments)) for x in self.position.line()]
        return _replayed, (self.position.rules, steps, self._inputs, self._picks)

    def chances(self) -> list[tuple[str, float]]:
        return [(x, y.probability) for x, y in self.moves.items() if isinstance(y, _Roll)]

    def after(self, name: str) -> TreeNode:
        if not isinstance(move := self.move_named(name), _Roll):
            return TreeNode(_after(self.position, move))
        input, picks = self.position.rules.ruleset.input[move.input], (*self._picks, move.place)
        try:
            with _explained(self.position):
                arguments = self._arguments(input, picks)
        except _Unpicked:
            return TreeNode(self.position, [input.name], picks)
        return TreeNode(_after(self.position, Entry(input.name, arguments)))

    def move_named(self, name: object) -> Entry | _Roll:
        if isinstance(name, str) and name in self.moves:
            return self.moves[name]
        if not self.moves:
            raise problem("The game is over, so there are no more moves.")
        known = [*self.moves]
        hint = did_you_mean(
            str(name), known, f"The moves are {listed(map(repr, known), 'and', 8)}."
        )
        raise problem(f"{name!r} is not one of the moves here.", hint=hint)

    @property
    def payoffs(self) -> dict[str, int]:
        position = self.position
        need_outcome(position.rules.ruleset)
        if not position.is_over:
            raise problem("The game is not over, so it has no payoffs yet.")
        with _explained(position):
            rows = position.machine.STATISTICS[ir.OUTCOME](position.machine)
            return {str(side): int(value) for side, value in rows}  # type: ignore[arg-type]

    def view(self, side: str) -> str:
        seen = (each.words for _, each in self.position.observations(side))
        return "\n".join([f"As {side} sees it", *seen])

    def history(self) -> str:
        """Every entry so far, with its secrets."""
        steps = (each.step for each in self.position.line())
        picks = [f"{self._inputs[0]}: picks {list(self._picks)}"] if self._picks else []
        return "\n".join([*(entry_words(x.input, x.arguments) for x in steps), *picks])

    def _settle(self) -> None:
        """Takes the steps that are nobody's move. The first open input decides whose move it is."""
        for _ in range(playing.MOST_ENTRIES):
            if self.position.is_over or (step := self._next_step()) is None:
                return
            self.position = _after(self.position, step)
        raise endless(playing.MOST_ENTRIES)

    def _next_step(self) -> Entry | None:
        machine = self.position.machine
        inputs = [x for x in _in_order(self.position.rules) if machine.accepts(x.name)]
        observed = next((x for x in inputs if x.manner == "observed" and not x.can_wait), None)
        for input in (each for each in inputs if each.manner != "default" or not observed):
            terms = machine.INPUTS[input.name]
            if input.manner in ("automatic", "default"):
                arguments = (terms.default or terms.advice[""])(machine, lambda: 0.0)
                if arguments is not None:
                    return Entry(input.name, arguments)
            elif input.manner == "chance" and (input.guard or not input.can_wait):
                self.to_move, self.moves = CHANCE, self._rolls(input)
                return None
            elif terms.chooser and not input.can_wait:
                side = terms.chooser(machine)
                if moves := moves_of(self.position, side, inputs):
                    self.to_move, self.moves = side, moves
                    return None
        if observed:
            hint = "A `State` needs each input to be `chosen by` a side, or `left to chance`."
            message = (
                f"`{observed.name}` is entered by the dealer, and the rules give no odds for it."
            )
            raise problem(message, place=observed.event.origin.place, hint=hint)
        raise dead_end(machine.phase)

    def _rolls(self, input: ir.Input) -> dict[str, _Roll]:
        """Options that are alike are one move."""
        try:
            self._arguments(input, self._picks)
        except _Unpicked as stop:
            pick = stop.pick
        else:
            return {input.name: _Roll(input.name, 0, 1.0)}
        weights: Counter[runtime.Value] = Counter()
        for option, weight in zip(pick.options, pick.weights or itertools.repeat(1), strict=False):
            weights[option] += weight
        places = {each: place for place, each in reversed([*enumerate(pick.options)])}
        total, counted = weights.total(), " in number" * pick.is_count
        names = _distinct(f"{input.name}: {display.compact(each)}{counted}" for each in weights)
        rolls = (_Roll(input.name, places[x], weight / total) for x, weight in weights.items())
        return dict(zip(names, rolls, strict=True))

    def _arguments(self, input: ir.Input, picks: Sequence[int]) -> Values:
        places = iter(picks)

        def choose(pick: options.Pick) -> int:
            if (place := next(places, None)) is None:
                raise _Unpicked(pick)
            return place

        return options.picked_arguments(self.position.machine, input, choose)


def moves_of(position: Position, side: str, inputs: Sequence[ir.Input]) -> dict[str, Entry]:
    """All that a side can choose among these inputs, which are open."""
    machine, entries = position.machine, dict[Entry, None]()
    for input in inputs:
        if (chooser := machine.INPUTS[input.name].chooser) is None or chooser(machine) != side:
            continue
        found = [*itertools.islice(options.all_arguments(machine, input), MOST_MOVES + 1)]
        if len(found) > MOST_MOVES or not options.is_enumerable(input):
            hint = "Give each value that it takes a `from`, with few enough options."
            message = f"`{input.name}` has over {MOST_MOVES:,} moves here, which is the limit."
            raise problem(message, place=input.event.origin.place, hint=hint)
        entries |= dict.fromkeys(Entry(input.name, each) for each in found)
    refusing = _refusing(position.rules)
    legal = [x for x in entries if x.input not in refusing or not is_refused(position, x)]
    return dict(zip(_distinct(itertools.starmap(entry_words, legal)), legal, strict=True))


def is_refused(position: Position, entry: Entry) -> bool:
    try:
        position.after(*entry)
    except runtime.Refusal:
        return True
    except (runtime.Fault, runtime.NeedsRuling):
        pass  # Whoever makes the move is told.
    return False


def need_outcome(ruleset: ir.Ruleset) -> ir.Statistic:
    if ruleset.outcome is None:
        kind = next(iter(ruleset.side_kinds), "player")
        hint = f"In `language 3`, add a line such as `outcome for each {kind}: the {kind}'s score`."
        raise problem(f"The rules of {ruleset.name} do not say who wins.", hint=hint)
    return ruleset.outcome


def _after(position: Position, entry: Entry) -> Position:
    with _explained(position, entry):
        return position.after(*entry)


@contextlib.contextmanager
def _explained(position: Position, entry: Entry | None = None) -> Iterator[None]:
    """Only a traced machine knows in which clause it stopped."""
    try:
        yield
    except (runtime.Fault, runtime.Refusal, runtime.NeedsRuling) as stop:
        asked = position.as_run().apply(Step(*entry)) if entry else None
        if isinstance(asked, Asked):
            hint = "A `State` has no dealer. Settle the case by an amendment."
            message = f"Clause {asked.question.clause} asks the dealer: {asked.question.text}"
            raise problem(message, hint=hint) from None
        raise problem(str(stop), hint="This is a mistake in the rules.") from None


@functools.lru_cache(maxsize=8)
def _in_order(rules: CompiledRules) -> list[ir.Input]:
    return [each for each in playing.in_playing_order(rules.ruleset) if not each.stands_in_for]


@functools.lru_cache(maxsize=8)
def _refusing(rules: CompiledRules) -> set[str]:
    ruleset = rules.ruleset
    footprints = ir.Footprints(ruleset)

    def may_refuse(event: ir.Event) -> bool:
        logic = ir.with_callees(ruleset, event, footprints.of(event))
        return any(each.verb == "refuse" for each in ir.find(logic, ir.Say))

    return {each.name for each in ruleset.inputs if may_refuse(each.event)}


def _distinct(names: Iterator[str]) -> Iterator[str]:
    counts: Counter[str] = Counter()
    for name in names:
        counts[name] += 1
        yield name if counts[name] == 1 else f"{name} ({counts[name]})"


def _plain(value: runtime.Value) -> runtime.Value:
    return tuple(map(_plain, value)) if isinstance(value, tuple) else value


def _replayed(
    rules: CompiledRules,
    steps: Sequence[tuple[str, Values]],
    inputs: Sequence[str],
    picks: tuple[int, ...],
) -> TreeNode:
    position = Position.start(rules)

    def typed(type: ir.Type, value: runtime.Value) -> runtime.Value:
        if not isinstance(value, tuple):
            return value
        if (type := type.present).form == "list":
            return tuple(typed(type.item, each) for each in value)
        slots = (each.type for each in rules.ruleset.record[type.name].slots)
        return position.machine.RECORDS[type.name](*map(typed, slots, value))

    for name, values in steps:
        types = (each.type for each in rules.ruleset.input[name].event.parameters)
        position = position.after(name, tuple(map(typed, types, values)))
    return TreeNode(position, inputs, picks)
