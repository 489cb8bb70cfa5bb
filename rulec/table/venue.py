"""The one game that a server has open, and the dealer's other games."""

from __future__ import annotations

import glob
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from rulec.cache import per_file
from rulec.compiler import load
from rulec.diagnostics import RulecError, problem
from rulec.entries.completion import RowCompleter
from rulec.files import remove
from rulec.games.game import RecordedGame
from rulec.games.replay import game_paths
from rulec.live.board import result_of
from rulec.serialise import short_digest
from rulec.shop.shelf import read_shelf
from rulec.shop.shop import Shop
from rulec.storage.game_file import GameFile, is_game_file, read_game_file
from rulec.storage.journal import Journal
from rulec.table.game_files import GAMES, TableGame, id_of, new_game, open_game
from rulec.versions.folders import ruleset_names

_MOST_REPLAYED = 8
_SETUP_INPUTS: dict[str, set[str]] = {}


class Standing(NamedTuple):
    is_finished: bool
    result: str = ""


class Saved(NamedTuple):
    """A saved game. If it has no `id`, it cannot be read.

    `entries` counts those of play, and not the set-up.
    """

    id: str
    path: Path
    ruleset: str
    version: str
    started: str
    entries: int
    rulings: int

    @property
    def standing(self) -> Standing:
        """Slow the first time, since it replays the game."""
        with suppress(RulecError):
            return _standing(self.path)
        return Standing(False)


class Venue:
    """Only a person opens another game: a page that shows one never follows."""

    def __init__(self, live: TableGame | None, completer: RowCompleter | None = None) -> None:
        self.live = live
        self.completer = completer or (live.completer if live else None)
        self.unfinished: Saved | None = None
        """A game to offer in place of the open one, for as long as that is untouched."""
        self._given = [live.ruleset_name] if live and live.folder else []
        self._folders = [Path(), GAMES, *([live.path.parent] if live else [])]

    @property
    def folders(self) -> list[Path]:
        return list({x.resolve(): x for x in reversed(self._folders) if x.is_dir()}.values())[::-1]

    @property
    def rulesets(self) -> list[str]:
        """The one that was played last comes first. A request can name only these."""
        found = sorted(ruleset_names(), key=self._last_played)
        latest = [self.live.ruleset_name] if self.live else []
        return list(dict.fromkeys([*latest, *self._given, *found[::-1]]))

    def saved(self) -> list[Saved]:
        """The latest first."""
        files = [(x.stat().st_mtime_ns, x) for x in self._files()]
        return [_saved(path) for _, path in sorted(files, reverse=True)]

    @property
    def game_paths(self) -> list[Path]:
        return game_paths(self.folders)

    def shop(self) -> Shop:
        return Shop(read_shelf(self.game_paths))

    def standings(self) -> Iterator[tuple[Saved, Standing | None]]:
        """Yields each saved game and how it stands, which is not worked out for the older ones."""
        for place, each in enumerate(self.saved()):
            yield each, each.standing if place < _MOST_REPLAYED else None

    def look_for_unfinished(self) -> None:
        """Notes, as a game is started, whether the last one of its rules is still going."""
        assert self.live
        others = (x for x in self.saved() if x.ruleset == self.live.ruleset.name and x.entries)
        last = next(others, None)
        self.unfinished = last if last and not last.standing.is_finished else None

    def open(self, id: str) -> None:
        if not (self.live and self.live.id == id):
            self._seat(open_game(str(self._path_of(id)), None, None))

    def game(self, id: str) -> TableGame:
        """The open one if `id` is its own or empty, and otherwise a saved one, only to be read."""
        if self.live and id in ("", self.live.id):
            return self.live
        if not id:
            raise problem("The table has no game open.")
        return TableGame(RecordedGame.open(self._path_of(id)), self.completer)

    def start(self, ruleset: str) -> TableGame:
        """Rules that only the open game carries can be played again too."""
        if ruleset not in self.rulesets:
            raise problem(f"There is no ruleset `{ruleset}`.")
        is_carried = self.live and self.live.ruleset_name == ruleset and self.live.folder is None
        return self._seat(
            new_game(self.live.game.rules if self.live and is_carried else load(ruleset))
        )

    def close(self) -> None:
        if self.live:
            self.live.game.close()

    def _path_of(self, id: str) -> Path:
        if (found := next((each for each in self.saved() if each.id == id), None)) is None:
            raise problem("That game's file is not in this folder any more.")
        return found.path

    def _seat(self, game: RecordedGame) -> TableGame:
        old, self.live = self.live, TableGame(game, self.completer)
        if old:
            old.game.close()
            # Nobody asked for the game that stood in for an unfinished one.
            if self.unfinished and old.is_untouched:
                remove(old.path)
        self.unfinished = None
        return self.live

    def _files(self) -> Iterator[Path]:
        for folder in self.folders:
            own = self.live.path.name if self.live else ""
            for each in folder.iterdir():
                if (each.suffix == ".game" or each.name == own) and is_game_file(each):
                    yield each

    def _last_played(self, name: str) -> tuple[float, int, str]:
        games = (x for folder in self.folders for x in folder.glob(f"{glob.escape(name)}*.game"))
        return max((each.stat().st_mtime for each in games), default=0), -len(name), name


def _saved(path: Path) -> Saved:
    with suppress(RulecError):
        return _read(path)
    return Saved("", path, "", "", "", 0, 0)


@per_file(20_000)
def _read(path: Path) -> Saved:
    file = read_game_file(journal := Journal.open(path))
    about, ledger, setup = file.header.game, file.ledger, _setup_inputs(file)
    counts = sum(each.input not in setup for each in ledger.facts), len(ledger.rulings)
    return Saved(id_of(journal), path, about.ruleset, about.version, file.header.started, *counts)


def _setup_inputs(file: GameFile) -> set[str]:
    """Games under one version share their rules, which are then compiled once."""
    if (key := short_digest(*file.header.texts)) not in _SETUP_INPUTS:
        _SETUP_INPUTS[key] = {x.name for x in file.compiled().ruleset.inputs if x.is_setup}
    return _SETUP_INPUTS[key]


@per_file(256)
def _standing(path: Path) -> Standing:
    game = RecordedGame.open(path)
    return Standing(game.finished, result_of(game.run) if game.finished else "")
