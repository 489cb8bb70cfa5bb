"""A ruleset as a game of OpenSpiel, which is an optional extra."""

from __future__ import annotations

import itertools
import math
import random
import zlib
from collections.abc import Mapping, Sequence
from typing import Any

import numpy
import pyspiel

from rulec import ir, runtime
from rulec.agents.tree import CHANCE, MOST_MOVES, Entry, TreeNode, need_outcome
from rulec.compiler import CompiledRules
from rulec.engine.views import secrets_of
from rulec.lowering import optimised, playing
from rulec.lowering.extents import Extents
from rulec.lowering.intervals import Extent
from rulec.runtime import Value
from rulec.versions import Texts

_FEATURES = 1024
_SAMPLE_GAMES, _SAMPLE_MOVES = 200, 20_000


_games: dict[Texts, type[_SpielGame]] = {}


def game_of(rules: CompiledRules) -> Any:
    if rules.texts not in _games:
        description = _Description(rules)
        _games[rules.texts] = type("RulecGame", (_SpielGame,), {"description": description})
        # OpenSpiel pickles a game by its name.
        pyspiel.register_game(description.type, _games[rules.texts])
    return _games[rules.texts]()


class _Description:
    def __init__(self, rules: CompiledRules) -> None:
        ruleset, outcome = rules.ruleset, need_outcome(rules.ruleset)
        extents, self.root = optimised(ruleset).extents, TreeNode.start(rules)
        self.sides = [*map(str, ruleset.values_of(outcome.payoff[0].type))]
        self.numbers = _numbers(ruleset, extents)
        """Of every move that a side could make. With too many, a move's number is its place."""
        is_zero_sum = outcome.type == ir.NUMBER and _adds_up_to_zero(self.root)
        is_hidden = secrets_of(rules).are_kept or any(each.is_secret for each in ruleset.inputs)
        kind = pyspiel.GameType
        self.type = kind(
            short_name=f"rulec_{runtime.plain(ruleset.name)}_{ruleset.fingerprint}",
            long_name=ruleset.title,
            dynamics=kind.Dynamics.SEQUENTIAL,
            chance_mode=kind.ChanceMode.EXPLICIT_STOCHASTIC
            if ruleset.has_chance
            else kind.ChanceMode.DETERMINISTIC,
            information=kind.Information.IMPERFECT_INFORMATION
            if is_hidden
            else kind.Information.PERFECT_INFORMATION,
            utility=kind.Utility.ZERO_SUM if is_zero_sum else kind.Utility.GENERAL_SUM,
            reward_model=kind.RewardModel.TERMINAL,
            max_num_players=len(self.sides),
            min_num_players=len(self.sides),
            provides_information_state_string=True,
            provides_information_state_tensor=True,
            provides_observation_string=True,
            provides_observation_tensor=True,
        )
        low, high = (0, 1) if outcome.type == ir.TRUTH else extents.payoffs
        self.info = pyspiel.GameInfo(
            num_distinct_actions=len(self.numbers) or MOST_MOVES,
            max_chance_outcomes=runtime.LONGEST if ruleset.has_chance else 0,
            num_players=len(self.sides),
            min_utility=float(max(low, -runtime.LARGEST_NUMBER)),
            max_utility=float(min(high, runtime.LARGEST_NUMBER)),
            utility_sum=0.0 if is_zero_sum else None,
            max_game_length=playing.MOST_ENTRIES,
        )


class _SpielGame(pyspiel.Game):  # type: ignore[misc]
    description: _Description

    def __init__(self, params: Mapping[str, object] | None = None) -> None:
        super().__init__(self.description.type, self.description.info, params or {})

    def new_initial_state(self) -> _SpielState:
        return _SpielState(self, self.description.root)

    def make_py_observer(self, iig_obs_type: object = None, params: object = None) -> _Observer:
        return _Observer(self.description.sides)


class _SpielState(pyspiel.State):  # type: ignore[misc]
    def __init__(self, game: _SpielGame, node: TreeNode) -> None:
        super().__init__(game)
        self.node = node

    def current_player(self) -> int:
        if (side := self.node.to_move) is None:
            return int(pyspiel.PlayerId.TERMINAL)
        return int(pyspiel.PlayerId.CHANCE) if side == CHANCE else self._game.sides.index(side)

    def is_terminal(self) -> bool:
        return self.node.to_move is None

    def returns(self) -> list[float]:
        payoffs = self.node.payoffs if self.is_terminal() else {}
        return [float(payoffs.get(each, 0)) for each in self._game.sides]

    def chance_outcomes(self) -> list[tuple[int, float]]:
        return [(place, odds) for place, (_, odds) in enumerate(self.node.chances())]

    def _legal_actions(self, player: int) -> list[int]:
        return sorted(self._names())

    def _apply_action(self, action: int) -> None:
        self.node = self.node.after(self._names().get(action, str(action)))

    def _action_to_string(self, player: int, action: int) -> str:
        return self._names().get(action, f"move {action}")

    def __str__(self) -> str:
        return self.node.history()

    @property
    def _game(self) -> _Description:
        description: _Description = self.get_game().description
        return description

    def _names(self) -> dict[int, str]:
        numbers, moves = self._game.numbers, self.node.moves.items()
        return {
            numbers[move] if numbers and isinstance(move, Entry) else place: name
            for place, (name, move) in enumerate(moves)
        }


class _Observer:
    """The tensor hashes each line of a side's view, with its place, to one feature."""

    def __init__(self, sides: Sequence[str]) -> None:
        self._sides, self.tensor = sides, numpy.zeros(_FEATURES, numpy.float32)
        self.dict = {"view": self.tensor}

    def set_from(self, state: _SpielState, player: int) -> None:
        self.tensor.fill(0)
        for line in enumerate(self.string_from(state, player).splitlines()):
            self.tensor[zlib.crc32(repr(line).encode()) % _FEATURES] += 1

    def string_from(self, state: _SpielState, player: int) -> str:
        return state.node.view(self._sides[player])


def _numbers(ruleset: ir.Ruleset, extents: Extents) -> dict[Entry, int]:
    def values(type: ir.Type, extent: Extent) -> Sequence[Value] | None:
        if type.form == "optional":
            present = values(type.item, extent)
            return present and (*present, None)
        if type.form == "record" and not (record := ruleset.record[type.name]).has_identity:
            return product(
                [values(x.type, extents.fields[type.name, x.name]) for x in record.fields]
            )
        return extent.listed(MOST_MOVES) if type == ir.NUMBER else ruleset.values_of(type)

    def product(parts: Sequence[Sequence[Value] | None]) -> list[runtime.Values] | None:
        known = [each for each in parts if each]
        is_few = len(known) == len(parts) and math.prod(map(len, known)) <= MOST_MOVES
        return [*itertools.product(*known)] if is_few else None

    entries = []
    for input in (each for each in ruleset.inputs if each.chooser):
        types = (each.type for each in input.event.parameters)
        if (found := product([*map(values, types, extents.arguments[input.name])])) is None:
            return {}
        entries += [Entry(input.name, each) for each in found]
    return {each: number for number, each in enumerate(entries)}


def _adds_up_to_zero(root: TreeNode) -> bool:
    """Judges by a sample of random games."""
    stream, moves = random.Random(0).random, 0
    for _ in range(_SAMPLE_GAMES):
        node = root
        while node.moves:
            node, moves = node.after(runtime.pick(stream, [*node.moves])), moves + 1
        if sum(node.payoffs.values()) or moves > _SAMPLE_MOVES:
            return not sum(node.payoffs.values())
    return True
