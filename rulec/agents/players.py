"""An autoplayer that also seats the search, and players that are Python functions."""

from __future__ import annotations

import random
import re
import time
from collections.abc import Callable, Iterable, Sequence

from attrs import evolve

from rulec import ir, runtime
from rulec.agents import beliefs, search, tree
from rulec.agents.options import is_enumerable
from rulec.agents.positions import Position
from rulec.agents.tree import Entry
from rulec.compiler import CompiledRules
from rulec.diagnostics import problem
from rulec.engine.autoplay import Autoplayer, Lineup, Move, sides_of
from rulec.engine.facts import Fact
from rulec.engine.run import Run
from rulec.engine.views import secrets_of
from rulec.runtime import Machine, Values
from rulec.wasm.searching import MOST_PLAYOUTS

SEARCH = "search"
USUAL_PLAYOUTS = 1_000
STRENGTHS = {f"{SEARCH}:20": "a little", SEARCH: "ahead", f"{SEARCH}:10000": "hard"}
"""What a table offers, with how the app then thinks."""
_FEWEST_WORLDS, _MOST_WORLDS, _PLAYOUTS_A_WORLD = 4, 32, 30


def playouts_of(ruleset: ir.Ruleset, strategy: str) -> int | None:
    """Reads `search` or `search:N`. A ruleset's own strategy of that name comes first."""
    found = re.fullmatch(rf"{SEARCH}(?:\s*:\s*(.*))?", strategy, re.IGNORECASE)
    if not found or any(each.name == strategy for each in ruleset.strategies):
        return None
    typed = re.sub(r"[,_]", "", str(USUAL_PLAYOUTS) if found[1] is None else found[1])
    if not re.fullmatch(r"[0-9]{1,9}", typed) or not 1 <= int(typed) <= MOST_PLAYOUTS:
        hint = f"Give from 1 to {MOST_PLAYOUTS:,} playouts a move, as in `search:500`."
        raise problem(f"`{strategy}` is no strength of search.", hint=hint)
    return int(typed)


def usual_opponent(ruleset: ir.Ruleset) -> str:
    """At a table, the search stands in where the rules have an outcome and no strategy."""
    is_advised = any(not x.name and ruleset.input[x.input].chooser for x in ruleset.strategies)
    return SEARCH if can_search(ruleset) and not is_advised else ""


def can_search(ruleset: ir.Ruleset) -> bool:
    return ruleset.outcome is not None and playouts_of(ruleset, SEARCH) is not None


def needs_python(ruleset: ir.Ruleset, lineup: Lineup) -> bool:
    """Whether a side is played by something that is no part of the rules."""
    return bool(lineup.agents) or any(playouts_of(ruleset, x) for x in lineup.strategies.values())


def seated(
    rules: CompiledRules,
    machine: type[Machine],
    lineup: Lineup | None,
    seconds: float | None = None,
) -> Autoplayer:
    """`seconds` limits a search by the clock, so that its moves may differ between machines."""
    if lineup and needs_python(rules.ruleset, lineup):
        return _Players(rules, machine, lineup, seconds)
    return Autoplayer(rules.ruleset, machine, lineup, [SEARCH] * can_search(rules.ruleset))


class _Players(Autoplayer):
    def __init__(
        self, rules: CompiledRules, machine: type[Machine], lineup: Lineup, seconds: float | None
    ) -> None:
        ruleset, named = rules.ruleset, lineup.strategies
        rest = {x: "" if playouts_of(ruleset, y) else y for x, y in named.items()}
        rest |= dict.fromkeys(lineup.agents, "")
        super().__init__(ruleset, machine, evolve(lineup, strategies=rest, agents={}))
        self._rules, self._seconds = rules, seconds
        self._playouts, self._agents = dict[str, int](), dict[str, Callable[..., object]]()
        for side in sides_of(ruleset):
            if agent := lineup.agents.get(side) or (side not in named and lineup.agents.get("")):
                self._agents[side] = agent
            elif playouts := playouts_of(ruleset, named.get(side) or named.get("", "")):
                self._playouts[side] = playouts
        if any(playouts_of(ruleset, each) for each in named.values()):
            tree.need_outcome(ruleset)
        chosen = {x.name for each in ruleset.inputs if each.chooser for x in each.event.parameters}
        for side, name in lineup.choices:
            if name in chosen and any(side in ("", x) for x in (*self._playouts, *self._agents)):
                hint = "Fix it for another side alone, as in `SIDE:WHAT=VALUE`."
                raise problem(
                    f"A side that thinks for itself cannot have its `{name}` fixed.", hint=hint
                )
        has_secret_choices = any(each.is_secret for each in ruleset.inputs)
        self._needs_history = bool(self._agents) or has_secret_choices or secrets_of(rules).are_kept
        self._position = Position.start(rules)
        self._searcher: search.Searcher | None = None
        self._run: Run | None = None
        self._skip: Callable[[str], bool] = lambda input: False
        self._decided: Entry | None = None
        self.rewire(self._rewired)
        self.start(0)

    def start(self, seed: int, game: int = 1) -> None:
        super().start(seed, game)
        self._seed, self._game, self._searcher = seed, game, None
        self._random = random.Random(f"{seed} {game}").random

    def next_move(
        self,
        machine: Machine,
        skip: Callable[[str], bool] = lambda input: False,
        after_the_end: Sequence[Move] = (),
    ) -> tuple[str, Values] | None:
        self._skip, self._decided = skip, None
        return super().next_move(machine, skip, after_the_end)

    def next_fact(self, run: Run, skip: Callable[[str], bool] = lambda input: False) -> Fact | None:
        self._run = run
        return super().next_fact(run, skip)

    def asked_fact(self, run: Run, is_wanted: Callable[[str], bool]) -> Fact | None:
        # A table starts anew for each move. With the same key, the worlds carry over.
        self._run, self._game = run, 0
        return super().asked_fact(run, is_wanted)

    def play_out(self, machine: Machine) -> int:
        self._run, self._position = None, Position.start(self._rules, machine.desk.ask)
        return super().play_out(machine)

    def _rewired(self, move: Move) -> Move:
        input = self._ruleset.input[move.name]

        def apply(machine: Machine, *arguments: runtime.Value) -> None:
            move.apply(machine, *arguments)
            self._decided = None
            if self._needs_history:
                self._position = self._position.after(move.name, arguments)

        def advise(machine: Machine, stream: runtime.Random) -> Values | None:
            """A side decides once among all its inputs, and passes on the others."""
            side = self._chooser(machine, input)
            if side not in self._playouts and side not in self._agents:
                return move.advise(machine, stream)
            self._decided = self._decided or self._decide(machine, side)
            decided = self._decided
            return decided.arguments if decided and decided.input == move.name else None

        is_choice = input.chooser is not None and is_enumerable(input)
        return move._replace(apply=apply, advise=advise if is_choice else move.advise)

    def _chooser(self, machine: Machine, input: ir.Input) -> str:
        chooser = machine.INPUTS[input.name].chooser
        return chooser(machine) if chooser else ""

    def _decide(self, machine: Machine, side: str) -> Entry | None:
        position = self._caught_up(machine)
        inputs = [*self._open_inputs(machine, side)]
        if all(each.can_wait for each in inputs):
            return None
        if side in self._agents:
            node = tree.TreeNode(position, [each.name for each in inputs])
            move = node.move_named(self._agents[side](node)) if node.moves else None
            return move if isinstance(move, Entry) else None
        entry = self._searched(position, side, [each.name for each in inputs])
        if entry and not tree.is_refused(position, entry):
            return entry
        moves = [*tree.moves_of(position, side, inputs).values()]
        return runtime.pick(self._random, moves) if moves else None

    def _searched(self, position: Position, side: str, inputs: Sequence[str]) -> Entry | None:
        rulings = self._run.tracer.rulings if self._run else ()
        has_overrides = any(each.is_override for each in rulings)
        self._searcher = self._searcher or search.Searcher(self._rules, has_overrides)
        halfway = deadline = None
        if self._seconds is not None:
            halfway, deadline = (time.monotonic() + self._seconds * each for each in (0.5, 1))
        playouts = self._playouts[side]
        count = max(_FEWEST_WORLDS, min(_MOST_WORLDS, playouts // _PLAYOUTS_A_WORLD))
        worlds = beliefs.worlds_of(position, side, count, f"{self._seed} {self._game}", halfway)
        seed = int(self._random() * 2**53)
        best = self._searcher.best_move(worlds, inputs, playouts, seed, deadline)
        if best is None or best[0].name not in inputs:
            return None
        return Entry(best[0].name, search.arguments_of(position.machine, *best))

    def _open_inputs(self, machine: Machine, side: str) -> Iterable[ir.Input]:
        for input in (self._ruleset.input[each.name] for each in self.moves[machine.phase]):
            is_open = not self._skip(input.name) and machine.accepts(input.name)
            if is_open and is_enumerable(input) and self._chooser(machine, input) == side:
                yield input

    def _caught_up(self, machine: Machine) -> Position:
        if not self._needs_history:
            twin = self._position.machine.copy(self._position.machine.desk)
            twin.restore(machine.phase, machine.state())
            self._position = Position(self._rules, twin)
        elif (run := self._run) and run.tracer.rulings:
            self._position = Position.of(run)
        elif run:
            if not self._position.length:
                self._position = Position.start(self._rules, run.tracer.dealer)
            for step in run.steps[self._position.length :]:
                self._position = self._position.after(step.input, step.arguments)
        return self._position
