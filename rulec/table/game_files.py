"""The game files that a table starts, reopens and looks back on."""

from __future__ import annotations

import datetime
import itertools
import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from rulec.compiler import Rules, load
from rulec.diagnostics import RulecError, problem
from rulec.engine.facts import Fact
from rulec.games.game import Game
from rulec.games.starting import new_seed
from rulec.storage.header import is_game_file
from rulec.storage.journal import Journal
from rulec.storage.ledger import Ledger
from rulec.versions import locate, read_folder
from rulec.versions.folders import Folder
from rulec.versions.model import DRAFT

_GAMES = Path("games")


def open_game(target: str, save: Path | None, seed: int | None) -> Game:
    """Reopens a game file, or starts a game of a ruleset in a new one."""
    if Path(target).is_file():
        if save or seed is not None:
            raise problem("A saved game has its file and its seed.", hint="Leave the option out.")
        game = Game.open(target, write=True)
        if game._seed is None:
            game._seed = new_seed()
        return game
    if Path(target).suffix == ".game":
        raise problem("There is no such game file.", place=target)
    game = Game(load(target))
    game._seed = new_seed() if seed is None else seed
    if save is None:
        _GAMES.mkdir(exist_ok=True)
    game.save(save or _unused_name(game.rules))
    return game


def folder_of(rules: Rules) -> Folder | None:
    """A saved game carries its rules but not their folder, which is then found by name."""
    try:
        return read_folder(rules._folder or locate(rules.name)[0])
    except RulecError:
        return None


def versions_of(rules: Rules) -> list[str]:
    folder = folder_of(rules)
    return [*folder.versions, *[DRAFT] * bool(folder.drafts)] if folder else []


def under_version(game: Game, version: str) -> Game:
    """The same entries under another version, in the same file. `game` is closed if it works."""
    assert game._journal
    if (folder := folder_of(game.rules)) is None:
        raise problem(f"The folder of {game.rules.name} cannot be read.")
    other = Game(Rules(folder.texts(version), folder.path))
    other._seed = game._seed
    other._extend(game._ledger.facts)
    path = game._journal.path
    draft = path.with_name(f".{path.name}.{os.urandom(4).hex()}")
    with other:
        other.save(draft)
    game.close()
    draft.replace(path)
    reopened = Game.open(path, write=True)
    reopened.rules._folder = folder.path
    return reopened


def earlier_games(path: Path, ruleset: str) -> Iterator[tuple[Path, list[Fact]]]:
    """The ruleset's other games in the folder, latest first. Their rules are not compiled."""
    others = [each for each in path.parent.iterdir() if each.name != path.name and each.is_file()]
    for other in sorted(filter(is_game_file, others), key=lambda each: -each.stat().st_mtime_ns):
        with suppress(RulecError, ValueError, TypeError, KeyError, AttributeError):
            heading, *lines = Journal.open(other).records
            if heading["game"]["ruleset"] == ruleset:
                yield other, Ledger(lines).facts


def _unused_name(rules: Rules) -> Path:
    stem = f"{'-'.join(rules.name.split())}-{datetime.date.today()}"
    names = (f"{stem}{f'-{count}' * (count > 1)}.game" for count in itertools.count(1))
    return next(_GAMES / name for name in names if not (_GAMES / name).exists())
