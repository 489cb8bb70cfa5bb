"""The desk itself, and the ruleset and draft that one request is about."""

from __future__ import annotations

import functools
import itertools
import re
import threading
from pathlib import Path
from urllib.parse import urlencode

from rulec.compiler import CompiledRules
from rulec.diagnostics import RulecError, did_you_mean, problem
from rulec.ide.view import Memory
from rulec.table.desk.background import BackgroundReader
from rulec.table.desk.jobs import Jobs
from rulec.table.forms import Form
from rulec.table.venue import Venue
from rulec.versions import Clause, locate, read_folder
from rulec.versions.consolidating import clause_called
from rulec.versions.editions import own_drafts
from rulec.versions.folders import SUFFIX, normalised
from rulec.workflow import folders
from rulec.workflow.drafting.working_draft import WorkingDraft


class RulesDesk:
    """All that must last is on disk. One request at a time holds the `lock`."""

    def __init__(self, venue: Venue, test_games: int | None = None) -> None:
        self.venue, self.test_games = venue, test_games
        self.lock = threading.Lock()
        self.jobs, self.memory, self.reader = Jobs(), Memory(), BackgroundReader()


class Visit:
    def __init__(self, desk: RulesDesk, form: Form) -> None:
        self.desk, self.form = desk, form
        known = desk.venue.rulesets
        self.ruleset = form.get("ruleset") or known[0]
        if self.ruleset not in known:
            raise problem(
                f"There is no ruleset `{self.ruleset}`.", hint=did_you_mean(self.ruleset, known)
            )
        self.folder = read_folder(locate(self.ruleset)[0])
        self.next_page = ""
        self.next_dialog: dict[str, str] | None = None
        """Where an action sends the dealer, if not back to the same page."""

    def __getitem__(self, field: str) -> str:
        return normalised(self.form.get(field, "").encode(errors="replace").decode())

    @functools.cached_property
    def adopted(self) -> CompiledRules:
        return CompiledRules.of(self.folder)

    @functools.cached_property
    def draft(self) -> WorkingDraft:
        """The draft that is named, or the dealer's latest, or else a new one."""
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
        taken = {each.stem for each in self.folder.path.glob(f"amendments/*{SUFFIX}")}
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
