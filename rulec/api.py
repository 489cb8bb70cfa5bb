"""The public API: thin, documented facades over the internal classes. See docs/api.md."""

from __future__ import annotations

import datetime
import json
import os
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, TypeVar

from attrs import frozen

from rulec import compiler
from rulec.agents.tree import TreeNode
from rulec.diagnostics import problem
from rulec.draws import drawing
from rulec.engine import rulings
from rulec.engine.autoplay import Lineup, seed_or_new, side_named
from rulec.engine.facts import Fact
from rulec.english import counted
from rulec.entries.completion import Sources
from rulec.games import starting
from rulec.games.game import RecordedGame
from rulec.serialise import Json, JsonObject, to_json

if TYPE_CHECKING:
    from concurrent.futures import Executor

    from hypothesis.strategies import SearchStrategy

G = TypeVar("G", bound="Game")
StrPath = str | os.PathLike[str]
Strategies = Mapping[str, "str | Callable[[State], str]"]


class Rules:
    """One version of a ruleset, checked and ready to play. Get one from `rulec.load`."""

    def __init__(self, compiled: compiler.CompiledRules) -> None:
        self._compiled = compiled

    @property
    def name(self) -> str:
        return self._compiled.name

    @property
    def title(self) -> str:
        return self._compiled.ruleset.title

    @property
    def version(self) -> str:
        """Such as `1.4`, or `draft`."""
        return self._compiled.version

    @property
    def fingerprint(self) -> str:
        """Eight digits that differ between two texts of one version. Layout has no part in it."""
        return self._compiled.ruleset.fingerprint

    def __repr__(self) -> str:
        return f"<Rules {self.name}@{self.version}>"


class Game:
    """A method that raises `RulecError` leaves the game, and its file, as they were."""

    def __init__(self, rules: Rules) -> None:
        self._rules = rules
        self._game = RecordedGame(unwrapped(rules))

    @classmethod
    def open(cls, path: StrPath, *, write: bool = False) -> Self:
        """A saved game, under the rules that it carries. Close it if it was opened to `write`."""
        game = RecordedGame.open(Path(path), write=write)
        return _around(game, cls(Rules(game.rules)))

    def save(self, path: StrPath) -> None:
        """Starts a game file, never over another. From then on every change is written to it."""
        self._game.save(Path(path))

    def close(self) -> None:
        self._game.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def rules(self) -> Rules:
        return self._rules

    @property
    def finished(self) -> bool:
        return self._game.finished

    @property
    def waiting(self) -> dict[str, Any] | None:
        """The open question or the entry that is missing, as `--json` prints it."""
        return to_json(waiting) if (waiting := self._game.waiting) else None

    @property
    def notices(self) -> list[str]:
        """What the dealer should know: what was looked up, set aside or left unused."""
        return [str(each) for each in self._game.notices]

    def report(self, name: str) -> list[dict[str, Any]]:
        return self._game.run.report(name)

    def to_json(self) -> dict[str, Any]:
        """What `rulec play --json` prints."""
        return self._game.to_json()

    def enter(self, input: str, arguments: Mapping[str, Any] | None = None) -> int:
        """Makes one entry, with its arguments by name, and gives its number."""
        return self._game.enter(Fact(input, _as_stored(arguments or {}))).id

    def rule(self, answer: str | int | bool, *, because: str, by: str = "") -> None:
        """Answers the open question."""
        self._game.rule(rulings.answering(self._game.run, answer), because, by)

    def draw(self, words: str) -> None:
        """Makes every draw that is due, from the game's secret and these words from outside."""
        with self._game.transaction():
            drawing.draw_all_due(self._game, words)

    def undo(self) -> None:
        """Takes back the latest entry, correction or ruling. The file keeps it, marked undone."""
        self._game.apply(self._game.undoing())


class State:
    """A game as a tree, for notebooks and agents. A state never changes, and can be pickled."""

    def __init__(self, rules: Rules) -> None:
        self._node = TreeNode.start(unwrapped(rules))

    @property
    def to_move(self) -> str | None:
        """A side's name, `"chance"`, or None at the end."""
        return self._node.to_move

    def moves(self) -> list[str]:
        """The legal moves, such as `a disc is dropped: 4`."""
        return [*self._node.moves]

    def chances(self) -> list[tuple[str, float]]:
        """Each of chance's moves with its probability. On a side's turn there are none."""
        return self._node.chances()

    def after(self, move: str) -> State:
        return _state_at(self._node.after(move))

    def view(self, side: str) -> str:
        """All that the side has seen so far, and nothing else."""
        return self._node.view(side_named(self._node.position.rules.ruleset, side))

    @property
    def payoffs(self) -> dict[str, int]:
        """Each side's outcome, once the game is over."""
        return self._node.payoffs

    def __repr__(self) -> str:
        position, side = self._node.position, self.to_move
        turn = f"{side} to move" if side else "over"
        return f"<State of {position.rules} after {counted(position.length, 'step')}: {turn}>"


@frozen
class _Agent:
    """It pickles if its function does."""

    function: Callable[[State], str]

    def __call__(self, node: TreeNode) -> str:
        return self.function(_state_at(node))


def load(ruleset: StrPath) -> Rules:
    """Compiles `league`, `league@1.0`, `league@draft` or a folder. Raises `RulecError`."""
    return Rules(compiler.load(ruleset))


def play(
    rules: Rules,
    sheet: StrPath | None = None,
    *,
    seed: int | None = None,
    players: StrPath | None = None,
    checklist: StrPath | None = None,
    strategies: Strategies | None = None,
) -> Game:
    """Plays a sheet; or the game that a `seed` makes up; or, with neither, the ruleset's sample."""
    game = RecordedGame(unwrapped(rules))
    sources = Sources(_path(players), _path(checklist))
    seed = seed_or_new(seed) if strategies and not sheet else seed
    starting.start(game, _path(sheet), seed, sources, _lineup(strategies))
    return _around(game, Game(rules))


def python_source(rules: Rules) -> str:
    """The version as a Python module that needs only `rulec.runtime`."""
    return unwrapped(rules).python_source()


def simulate(
    rules: Rules,
    games: int,
    *,
    seed: int | None = None,
    strategies: Strategies | None = None,
    generator: str = "",
    executor: Executor | None = None,
) -> dict[str, Any]:
    """What `rulec simulate --json` prints. `strategies` has a name or a function for a side.

    The games run on any `executor`, or else in this thread, with the same result.
    """
    from rulec.simulation.seeded_games import Series
    from rulec.simulation.simulate import statistics_of

    series = Series(unwrapped(rules), seed_or_new(seed), _lineup(strategies, generator))
    return to_json(statistics_of(series, games, executor))


def tournament(
    rules: Rules,
    strategies: Strategies,
    games: int,
    *,
    seed: int | None = None,
    executor: Executor | None = None,
) -> dict[str, Any]:
    """What `rulec tournament --json` prints. `strategies` has a name or a function by any label."""
    from rulec.simulation.seeded_games import Series
    from rulec.simulation.tournament import Entrant, round_robin, tournament_of

    entrants = [
        Entrant(x, _Agent(y) if callable(y) else y) for x, y in _checked(strategies).items()
    ]
    series = Series(unwrapped(rules), seed_or_new(seed))
    return to_json(tournament_of(series, round_robin(entrants), games, executor))


def open_spiel_game(rules: Rules) -> Any:
    """A `pyspiel.Game`, for OpenSpiel's solvers and learners. It needs the `openspiel` extra."""
    try:
        from rulec.agents.open_spiel import game_of
    except ImportError:
        hint = 'Run `pip install "rulec[openspiel]"`.'
        raise problem("OpenSpiel is not installed.", hint=hint) from None
    return game_of(unwrapped(rules))


def assert_sound(rules: Rules, *, games: int | None = None, seed: int = 0) -> None:
    """Does what `rulec test` does, and raises `AssertionError` with each failure, shrunk."""
    from rulec.checking.suite import check_rules

    __tracebackhide__ = True
    report = check_rules(unwrapped(rules), games, seed)
    if not report.passed:
        heading = f"{rules.name}@{rules.version} fails its tests (seed {seed})."
        raise AssertionError("\n\n".join(map(str, (heading, *report.failures))))


def whole_games(rules: Rules, *, generator: str | None = None) -> SearchStrategy[Game]:
    """A Hypothesis strategy of finished games, with made-up rulings where the rules ask.

    They come from all of the ruleset's generators, or from the one named ("" is the usual one).
    """
    from hypothesis import strategies

    from rulec.checking.one_game import play_whole_game
    from rulec.checking.plans import series_of_plans
    from rulec.engine.autoplay import generators_of

    compiled = unwrapped(rules)
    names = generators_of(compiled.ruleset) if generator is None else [generator]
    plans = strategies.tuples(strategies.integers(0, 999_999), strategies.sampled_from(names))
    games = plans.map(lambda x: play_whole_game(compiled, next(series_of_plans(compiled, *x))))
    return games.filter(lambda game: game.finished).map(lambda game: _around(game, Game(rules)))


def unwrapped(rules: Rules) -> compiler.CompiledRules:
    if not isinstance(rules, Rules):
        raise problem(f"{rules!r} is not a `Rules`.", hint='Get one from `rulec.load("NAME")`.')
    return rules._compiled  # noqa: SLF001 (the facades are friends)


def _around(game: RecordedGame, facade: G) -> G:
    facade._game = game  # noqa: SLF001
    return facade


def _state_at(node: TreeNode) -> State:
    state = object.__new__(State)
    state._node = node
    return state


def _lineup(strategies: Strategies | None, generator: str = "") -> Lineup:
    given = _checked(strategies or {}).items()
    agents = {side: _Agent(each) for side, each in given if callable(each)}
    return Lineup({x: y for x, y in given if not callable(y)}, {}, generator, agents)


def _checked(strategies: Strategies) -> Strategies:
    is_whole = isinstance(strategies, Mapping) and all(
        isinstance(each, str) or callable(each) for each in strategies.values()
    )
    if not is_whole:
        hint = 'Write it like `{"Ann": "search", "Bob": my_function}`. The key "" is every side.'
        raise problem("`strategies` must be a dict of names and functions.", hint=hint)
    return strategies


def _path(path: StrPath | None) -> Path | None:
    return None if path is None else Path(path)


def _as_stored(arguments: Mapping[str, object]) -> JsonObject:
    """A copy, as a game file would give it back."""

    def plain(value: object) -> Json:
        if isinstance(value, datetime.date):
            return datetime.date.isoformat(value)
        if isinstance(value, Mapping):
            return dict(value)
        raise TypeError(f"no rule takes a value of the type {type(value).__name__}")

    try:
        return dict(json.loads(json.dumps(arguments, default=plain, allow_nan=False)))
    except (TypeError, ValueError, RecursionError) as error:
        raise problem(f"This cannot be entered: {error}.") from None
