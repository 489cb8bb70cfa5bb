"""The desk itself, and the ruleset and draft that one request is about."""

from __future__ import annotations

import functools
import glob
import itertools
import re
import threading
from pathlib import Path
from urllib.parse import urlencode

from rulec.compiler import CompiledRules
from rulec.diagnostics import RulecError, did_you_mean, problem
from rulec.ide.view import Memory
from rulec.table.desk.jobs import Jobs
from rulec.table.desk.reading import Reader
from rulec.table.forms import Form
from rulec.table.game_files import TableGame
from rulec.versions import Clause, bundled_rulesets, locate, read_folder, rulesets_in
from rulec.versions.consolidating import clause_called
from rulec.versions.editions import own_drafts
from rulec.versions.folders import SUFFIX, normalised
from rulec.workflow import folders
from rulec.workflow.drafting.working_draft import WorkingDraft


class Desk:
    """All that must last is on disk. One request at a time holds the `lock`."""

    def __init__(self, live: TableGame | None, test_games: int | None = None) -> None:
        self.live, self.test_games = live, test_games
        self.lock = threading.Lock()
        self.jobs, self.memory, self.reader = Jobs(), Memory(), Reader()

    @property
    def rulesets(self) -> list[str]:
        """A request can name only these, never a path of its own."""
        found = [
            each.name
            for home in (Path("rulesets"), bundled_rulesets())
            for each in rulesets_in(home)
        ]
        own = [self.live.ruleset_name] if self.live else []
        # The one that was played last is the likeliest to be amended.
        return list(dict.fromkeys([*own, *sorted(found, key=self._last_played, reverse=True)]))

    @property
    def game_folders(self) -> list[Path]:
        places = [Path(), Path("games"), *([self.live.path.parent] if self.live else [])]
        return list({x.resolve(): x for x in reversed(places) if x.is_dir()}.values())[::-1]

    def _last_played(self, name: str) -> tuple[float, str]:
        games = (
            each
            for folder in self.game_folders
            for each in folder.glob(f"{glob.escape(name)}*.game")
        )
        return max((each.stat().st_mtime for each in games), default=0), name


class Visit:
    def __init__(self, desk: Desk, form: Form) -> None:
        self.desk, self.form = desk, form
        known = desk.rulesets
        self.ruleset = form.get("ruleset") or known[0]
        if self.ruleset not in known:
            raise problem(
                f"There is no ruleset `{self.ruleset}`.", hint=did_you_mean(self.ruleset, known)
            )
        self.folder = read_folder(locate(self.ruleset)[0])
        self.next_page = ""
        """Where an action sends the dealer, if not back to the same page."""

    def __getitem__(self, field: str) -> str:
        return normalised(self.form.get(field, "").encode(errors="replace").decode())

    @functools.cached_property
    def adopted(self) -> CompiledRules:
        return CompiledRules(self.folder.texts(), self.folder.path)

    @functools.cached_property
    def draft(self) -> WorkingDraft:
        """By default the dealer's latest, or else a new one."""
        own = [Path(each.path) for each in own_drafts(self.folder)]
        name = self.form.get("draft", "")
        if not name and own:
            name = max(own, key=lambda each: each.stat().st_mtime_ns).stem
        if name not in [Path(each.path).stem for each in self.folder.drafts]:
            name = name if re.fullmatch(r"draft-[0-9]{1,6}", name) else self.new_name
        return WorkingDraft(self.folder, self.folder.path / "amendments" / f"{name}{SUFFIX}")

    @property
    def other_drafts(self) -> list[WorkingDraft]:
        paths = (Path(each.path) for each in self.folder.drafts)
        return [WorkingDraft(self.folder, each) for each in paths if each != self.draft.path]

    @property
    def new_name(self) -> str:
        taken = {Path(each.path).stem for each in self.folder.texts("draft").sources}
        return next(x for number in itertools.count(1) if (x := f"draft-{number}") not in taken)

    @property
    def clause(self) -> Clause:
        return clause_called(self.draft.version, self.form.get("clause", ""))

    @property
    def is_own(self) -> bool:
        try:
            return bool(folders.own_folder(self.ruleset))
        except RulecError:
            return False

    def link(self, screen: str = "", **fields: str) -> str:
        query = {"ruleset": self.ruleset, "draft": self.draft.path.stem} | fields
        given = {name: value for name, value in query.items() if value}
        return f"/rules{'/' if screen else ''}{screen}?{urlencode(given)}"
