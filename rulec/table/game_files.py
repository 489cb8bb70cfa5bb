"""The game at a table, and the files that it is started in, reopened from and looks back on."""

from __future__ import annotations

import datetime
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from urllib.parse import urlencode

from rulec.compiler import CompiledRules, load
from rulec.diagnostics import RulecError, problem
from rulec.draws import drawing
from rulec.engine.autoplay import seed_or_new
from rulec.entries.completion import RowCompleter, terms_of
from rulec.files import commit, failed, remove, scratch_path, unused_path
from rulec.games.game import RecordedGame
from rulec.games.replay import game_paths
from rulec.live.live_game import LiveGame
from rulec.serialise import short_digest
from rulec.storage.actions import Drawn
from rulec.storage.game_file import GameFile, game_files_in, read_game_file
from rulec.storage.journal import Journal
from rulec.versions import DRAFT, Folder, bundled_rulesets, locate, read_folder
from rulec.versions.editions import texts_of

GAMES = Path("games")


class TableGame(LiveGame):
    """Its game has a file, so every change is on disk before it is shown."""

    def __init__(self, game: RecordedGame, completer: RowCompleter | None) -> None:
        super().__init__(game, completer and completer.under(terms_of(game.rules)))
        assert game.path
        self.path = game.path
        self.is_on_a_network = False

    @property
    def revision(self) -> str:
        """Differs after every change, even an undo, and is the same after a restart."""
        assert self.game.journal
        return short_digest(self.id, self.ruleset.version, len(self.game.journal.records))

    @property
    def id(self) -> str:
        assert self.game.journal
        return id_of(self.game.journal)

    @property
    def is_untouched(self) -> bool:
        """Whether no person has done anything in it."""
        return all(x.is_by_app for x in self.game.ledger.history) and not self.game.ledger.seats

    @property
    def folder(self) -> Folder | None:
        """A saved game carries its rules but not their folder, which is then found by name."""
        with suppress(RulecError):
            return read_folder(self.game.rules.folder or locate(self.ruleset.name)[0])
        return None

    @property
    def ruleset_name(self) -> str:
        """Its name, so that the dealer's copy comes first, unless only its path leads to it."""
        folder = self.game.rules.folder
        homes = bundled_rulesets().resolve(), Path("rulesets").resolve()
        if folder is None:
            return self.ruleset.name
        return folder.name if folder.resolve().parent in homes else str(folder)

    def link(self, path: str) -> str:
        """An address on this game, which stays its own when another is opened."""
        return f"{path}?{urlencode({'game': self.id})}"

    @property
    def versions(self) -> list[str]:
        if (folder := self.folder) is None:
            return []
        return [*folder.versions, DRAFT] if folder.drafts else folder.versions

    def change_version(self, version: str) -> None:
        """The same set-up and seats under another version, in the same file."""
        if (folder := self.folder) is None:
            raise problem(f"The folder of {self.ruleset.name} cannot be read.")
        assert self.game.journal
        seed = read_game_file(self.game.journal).header.game.seed
        other = RecordedGame(CompiledRules(texts_of(folder, version), folder.path), seed)
        other.extend([each for each in self.facts if self.run.is_setup(each)])
        other.ledger.notes = [x for x in self.game.ledger.notes if not isinstance(x, Drawn)]
        with other:
            other.save(hidden := scratch_path(self.path.parent))
        # Windows replaces no file that is open.
        self.game.close()
        try:
            commit(hidden, self.path)
            other.seed, self.game = self.game.seed, other
        except OSError as error:
            remove(hidden)
            raise failed("The version was not changed", error, self.path) from None
        finally:
            self.game.journal = Journal.open(self.path, write=True)

    @property
    def other_paths(self) -> list[Path]:
        """The dealer's other games, and those that lie beside this one."""
        found = {x.resolve(): x for x in (*game_paths([self.path.parent]), *game_paths(()))}
        return [path for real, path in found.items() if real != self.path.resolve()]

    def earlier_games(self) -> Iterator[GameFile]:
        """The ruleset's other games in the folder, latest first."""
        others = (each for each in game_files_in(self.path.parent) if each.name != self.path.name)
        for other in sorted(others, key=lambda x: -x.stat().st_mtime_ns):
            with suppress(RulecError):
                file = GameFile.at(other)
                if file.header.game.ruleset == self.ruleset.name:
                    yield file


def id_of(journal: Journal) -> str:
    """It outlasts a change of version, and tells a game from a later one in a file of its name."""
    about = journal.records[0].get("game")
    return short_digest(
        str(journal.path.resolve()), about.get("seed") if isinstance(about, dict) else None
    )


def open_game(target: str, save: Path | None, seed: int | None) -> RecordedGame:
    """Reopens a game file, or starts a game of a ruleset in a new one."""
    if Path(target).is_file():
        if save or seed is not None:
            raise problem("A saved game has its file and its seed.", hint="Leave the option out.")
        game = RecordedGame.open(Path(target), write=True)
        if not (game.is_seeded or game.is_settled):
            drawing.commit(game)
        if game.ruleset.side_kinds:
            game.seed = seed_or_new(game.seed)
        return game
    if Path(target).suffix == ".game":
        raise problem("There is no such game file.", place=target)
    return new_game(load(target), save, seed)


def new_game(
    rules: CompiledRules, save: Path | None = None, seed: int | None = None
) -> RecordedGame:
    game = RecordedGame(rules, seed_or_new(seed))
    if seed is None:
        drawing.commit(game)
    stem = f"{'-'.join(game.rules.name.split())}-{datetime.date.today()}"
    game.save(save or unused_path(GAMES, stem, ".game"))
    return game
