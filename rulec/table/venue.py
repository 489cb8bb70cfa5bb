"""The one game that a server has open, and the dealer's other games."""

from __future__ import annotations

import functools
import glob
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from rulec.diagnostics import RulecError, problem
from rulec.entries.completion import RowCompleter
from rulec.games.game import RecordedGame
from rulec.storage.game_file import is_game_file, read_game_file
from rulec.storage.journal import Journal
from rulec.table.game_files import GAMES, TableGame, id_of, open_game
from rulec.versions import bundled_rulesets, rulesets_in

_MOST_REPLAYED = 8


class Saved(NamedTuple):
    """One with no `id` cannot be read."""

    id: str
    path: Path
    ruleset: str
    version: str
    started: str
    entries: int
    rulings: int

    @property
    def is_finished(self) -> bool:
        """Slow the first time, since it replays the game."""
        return _is_finished(self.path.absolute(), self.path.stat().st_mtime_ns)


class Venue:
    """Only a person opens another game: a page that shows one never follows."""

    def __init__(self, live: TableGame | None, completer: RowCompleter | None = None) -> None:
        self.live = live
        self.completer = completer or (live.completer if live else None)
        self.unfinished: Saved | None = None
        """A game to offer in place of the open one, for as long as that is untouched."""
        self._folders = [Path(), GAMES, *([live.path.parent] if live else [])]

    @property
    def folders(self) -> list[Path]:
        return list({x.resolve(): x for x in reversed(self._folders) if x.is_dir()}.values())[::-1]

    @property
    def rulesets(self) -> list[str]:
        """The one that was played last comes first. A request can name only these."""
        homes = Path("rulesets"), bundled_rulesets()
        found = sorted((x.name for home in homes for x in rulesets_in(home)), key=self._last_played)
        return list(dict.fromkeys([*([self.live.ruleset_name] if self.live else []), *found[::-1]]))

    def saved(self) -> list[Saved]:
        """The latest first."""
        files = [(x.stat().st_mtime_ns, x) for x in self._files()]
        found = (_saved(path, path.absolute(), time) for time, path in sorted(files, reverse=True))
        return [each for each in found if each]

    def standings(self) -> Iterator[tuple[Saved, bool | None]]:
        """Whether each is finished. Of the older ones that is not worked out."""
        for place, each in enumerate(self.saved()):
            yield each, each.is_finished if place < _MOST_REPLAYED else None

    def look_for_unfinished(self) -> None:
        """For a game that was just started: is the last one of its rules still going?"""
        assert self.live
        others = (x for x in self.saved() if x.ruleset == self.live.ruleset.name and x.entries)
        last = next(others, None)
        self.unfinished = last if last and not last.is_finished else None

    def open(self, id: str) -> None:
        if self.live and self.live.id == id:
            return
        if (found := next((each for each in self.saved() if each.id == id), None)) is None:
            raise problem("That game's file is not in this folder any more.")
        self._seat(open_game(str(found.path), None, None))

    def start(self, ruleset: str) -> None:
        if ruleset not in self.rulesets:
            raise problem(f"There is no ruleset `{ruleset}`.")
        self._seat(open_game(ruleset, None, None))

    def close(self) -> None:
        if self.live:
            self.live.game.close()

    def _seat(self, game: RecordedGame) -> None:
        old, self.live = self.live, TableGame(game, self.completer)
        if old:
            old.game.close()
            # Nobody asked for the game that stood in for an unfinished one.
            if self.unfinished and old.is_untouched:
                old.path.unlink()
        self.unfinished = None

    def _files(self) -> Iterator[Path]:
        for folder in self.folders:
            own = self.live.path.name if self.live else ""
            for each in folder.iterdir():
                if (each.suffix == ".game" or each.name == own) and is_game_file(each):
                    yield each

    def _last_played(self, name: str) -> tuple[float, str]:
        games = (x for folder in self.folders for x in folder.glob(f"{glob.escape(name)}*.game"))
        return max((each.stat().st_mtime for each in games), default=0), name


@functools.lru_cache(maxsize=4096)
def _saved(path: Path, where: Path, modified: int) -> Saved | None:
    with suppress(RulecError):
        file = read_game_file(journal := Journal.open(path))
        about, ledger = file.header.game, file.ledger
        counts = len(ledger.facts), len(ledger.rulings)
        return Saved(
            id_of(journal), path, about.ruleset, about.version, file.header.started, *counts
        )
    return Saved("", path, "", "", "", 0, 0)


@functools.lru_cache(maxsize=256)
def _is_finished(path: Path, modified: int) -> bool:
    with suppress(RulecError):
        return RecordedGame.open(path).finished
    return False
