"""The files that an editor has open, each seen within the version that it belongs to."""

from __future__ import annotations

from pathlib import Path

from attrs import evolve

from rulec.diagnostics import Diagnostic, Label, RulecError, Source
from rulec.ide.view import EditorView, Memory
from rulec.versions import Texts
from rulec.versions.common import COMMON
from rulec.versions.folders import folder_of, read_unchecked


class Workspace:
    def __init__(self) -> None:
        self._unsaved: dict[Path, str] = {}
        self._memory = Memory()
        self._views: dict[Path, list[EditorView]] = {}

    def edit(self, path: Path, text: str) -> None:
        self._unsaved[path] = text

    def close(self, path: Path) -> None:
        self._unsaved.pop(path, None)
        self._views.pop(path, None)

    def neighbours(self, path: Path) -> list[Path]:
        """The open files of the same ruleset, this one first."""
        found = [each for each in self._unsaved if folder_of(each) == folder_of(path)]
        return sorted(found, key=lambda each: each != path)

    def views(self, path: Path) -> list[EditorView]:
        """A draft is seen on the latest version.

        An adopted file is seen in the latest and then in its own, where nothing is replaced yet.
        """
        return self._seen(path)[0]

    def diagnostics(self, path: Path, is_quick: bool = False) -> list[Diagnostic]:
        views, faults = self._seen(path)
        source = views[0].source
        if not views[0].texts.base:
            hint = "Put it in the `amendments` folder of its ruleset."
            faults = faults or [Diagnostic("Only the wording of this file is checked.", hint=hint)]
            found = list(views[0].tree.mistakes)
        else:
            found = [x for each in views for x in (each.quick if is_quick else each).diagnostics()]
        start = (Label(source.span.within(0, 0)),)
        found += (evolve(each, labels=start, severity="warning") for each in faults)
        return list({(each.message, each.labels[0].span): each for each in found}.values())

    def _seen(self, path: Path) -> tuple[list[EditorView], list[Diagnostic]]:
        source = Source(path.as_posix(), self._unsaved[path])
        try:
            folder, faults = read_unchecked(folder_of(path), self._unsaved)
        except RulecError as error:
            return [EditorView(Texts((), (), (source,)), source, self._memory)], list(
                error.diagnostics
            )
        latest = folder.texts()
        if path.parent.name == COMMON and source not in latest.common:
            return [EditorView(Texts((), (), (source,)), source, self._memory)], [
                Diagnostic("No ruleset uses this part, so only its wording is checked.")
            ]
        if source in folder.drafts:
            versions = [latest.plus(source)]
        else:
            count = latest.amendments.index(source) + 1 if source in latest.amendments else 0
            versions = [latest, evolve(latest, amendments=latest.amendments[:count])]
        known = {each.texts: each for each in self._views.get(path, ())}
        self._views[path] = [
            known.get(each) or EditorView(each, source, self._memory)
            for each in dict.fromkeys(versions)
        ]
        return self._views[path], [each for each in faults if each.place == source.path]
