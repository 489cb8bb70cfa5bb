"""A draft that rulec keeps as the smallest amendment while the dealer edits the rules."""

from __future__ import annotations

import copy
import functools
import re
import textwrap
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from attrs import evolve

from rulec.analysis import examine
from rulec.analysis.symbols import Symbols
from rulec.cards.columns import SCHEMA
from rulec.compiler import CompiledRules
from rulec.diagnostics import Diagnostic, RulesError, Source, problem
from rulec.engine import unparse
from rulec.english import counted
from rulec.files import remove, replace_files
from rulec.syntax import (
    PARAGRAPHS,
    Node,
    formatted,
    indented,
    parse,
    read_tree,
    spliced,
    title,
    unescape_braces,
)
from rulec.telling.changes import ChangeTeller
from rulec.telling.edits import FieldEdit
from rulec.versions import Folder, Texts, Version, assemble, read_folder
from rulec.versions.assembly import amendment_in, as_amendment
from rulec.versions.consolidating import overlaid
from rulec.versions.diff import clause_changes
from rulec.versions.folders import LARGEST_RULE_FILE, normalised
from rulec.versions.members import written
from rulec.workflow.drafting.deriving import changes_to
from rulec.workflow.drafting.notes import Notes, Precedent, Snapshot, notes_file, read_notes
from rulec.workflow.folders import free_path, lock

_MOST_UNDOS = 100
_LONGEST_TITLE = 120


class WorkingDraft:
    """One draft on a folder's latest version. It need not have a file yet.

    Each change is on disk when its method returns. Until then it has no effect. One that rests on
    what another process has since changed is refused.
    """

    def __init__(self, folder: Folder, path: Path) -> None:
        self.folder, self.path = folder, path
        self.source = next((x for x in folder.drafts if Path(x.path) == path), None)
        self.notes = read_notes(path)
        self._stored_notes = copy.deepcopy(self.notes)

    @classmethod
    def new(cls, folder: Folder, name: str) -> WorkingDraft:
        draft = cls(folder, free_path(folder.path, "draft", name))
        draft.notes = Notes()
        return draft

    @property
    def texts(self) -> Texts:
        return evolve(self.folder.texts(), drafts=(self.source,) if self.source else ())

    @property
    def version(self) -> Version:
        return _assembled(self.texts)

    @property
    def heading(self) -> Node | None:
        sections = read_tree(self.source).sections if self.source else ()
        return next((each for each in sections if each.kind == "amendment"), None)

    @property
    def title(self) -> str:
        return node.title if (node := self.heading) else ""

    @property
    def reasons(self) -> list[str]:
        nodes = node.all(*PARAGRAPHS) if (node := self.heading) else ()
        return [unescape_braces(each.text) for each in nodes]

    def compiled(self) -> CompiledRules:
        return CompiledRules(self.texts, self.folder.path)

    def amended(self, *changes: str) -> Version:
        """The draft's version after some further amendments, each given by its lines."""
        _check_size("".join(changes))
        further = (
            as_amendment(x, path=f"this change{' again' * n}") for n, x in enumerate(changes)
        )
        return assemble(functools.reduce(Texts.plus, further, self.texts), may_change_nothing=True)

    @staticmethod
    def mistakes_in(version: Version) -> Sequence[Diagnostic]:
        return examine(Symbols(evolve(version, objections=()), [SCHEMA])).mistakes

    def edited(self, clauses: Source) -> Version:
        return overlaid(self.version, parse(clauses))

    def text_for(self, wanted: Version, name: str, reason: str = "") -> str:
        """Writes the draft's text, which is empty if nothing is left to change.

        A draft that has a title and reasons keeps them.
        """
        _check_size(reason)
        adopted = _assembled(self.folder.texts())
        if not (changes := changes_to(adopted, wanted)) or _is_only_examples(adopted, wanted):
            return ""
        node = self.heading
        opening = _opening(node) if node else heading_for(self.version, name)
        reasons = [written(each) for each in node.all(*PARAGRAPHS)] if node else []
        body = "\n>\n".join(filter(None, [*reasons, unparse.prose(reason)]))
        comments = read_tree(self.source).comments if self.source else ()
        lost = (each.text for each in comments if each.text not in changes)
        return formatted(as_amendment("\n\n".join([body, changes, "\n".join(lost)]), opening))

    def check(self, text: str) -> CompiledRules:
        """Raises `RulesError` if the draft would not compile with this text."""
        drafts = (Source(self.path.as_posix(), text),) if text else ()
        return CompiledRules(evolve(self.texts, drafts=drafts), self.folder.path)

    def change(
        self,
        changes: str | Sequence[str],
        name: str,
        is_checked: bool = True,
        retitles: bool = False,
        reason: str = "",
    ) -> None:
        """`name` says what the change is, and is the title of a new draft.

        If it `retitles` the draft, that is named for what it now does to the rules.
        """
        steps = [changes] if isinstance(changes, str) else changes
        text = self.text_for(self.amended(*steps), name, reason)
        if is_checked and self.compiles():
            rules = self.check(text)
            if retitles and text and (told := _title_for(CompiledRules.of(self.folder), rules)):
                old = amendment_in(Source("", text)).quoted.span
                text = text[: old.start] + title(told) + text[old.end :]
        self.save(text, name)

    def compiles(self) -> bool:
        try:
            self.compiled()
        except RulesError:
            return False
        return True

    def describe(self, name: str, reason: str) -> None:
        if (node := self.heading) is None or self.source is None:
            raise problem("There is no draft to name yet.", hint="Change something first.")
        if not (name := unparse.one_line(name)):
            raise problem("An amendment needs a title.")
        _check_size(name + reason)
        text = formatted(self.source)
        node = amendment_in(Source("", text))
        edits = [(node.one("STRING").span, title(name))]
        edits += [(each.span, "") for each in node.all(*PARAGRAPHS)]
        heading, _, rest = spliced(node.span, edits).partition("\n")
        body = f"{heading}\n{indented(unparse.prose(reason))}\n\n{rest}"
        text = text[: node.span.start] + body + text[node.span.end :]
        self.save(formatted(Source(self.source.path, text)), "The title and reason")

    def save(self, text: str, change: str, precedents: Iterable[Precedent] = ()) -> None:
        old, notes = self.source.text if self.source else "", self.notes
        if text != old:
            notes.history = [*notes.history, Snapshot(old, change, (*notes.precedents,))][
                -_MOST_UNDOS:
            ]
        notes.precedents = list(dict.fromkeys([*notes.precedents, *precedents])) if text else []
        if not text:
            notes.upheld, notes.takes_back = [], ""
        self._store(text)

    def undo(self) -> str:
        """Says what was undone."""
        if not self.notes.history:
            raise problem("There is nothing to undo.")
        last = self.notes.history.pop()
        self.notes.precedents = list(last.precedents)
        self._store(last.text)
        return last.change

    def save_notes(self) -> None:
        with self._locked():
            replace_files(notes_file(self.path, self.notes))

    def _store(self, text: str) -> None:
        """The text and the notes change together or, on a full disk, not at all."""
        _check_size(text)
        contents = text.encode("utf-8", "replace")
        with self._locked():
            replace_files(
                notes_file(self.path, self.notes) | ({self.path: contents} if text else {})
            )
            if not text:
                remove(self.path)
        self.source = Source(self.path.as_posix(), normalised(contents.decode())) if text else None

    @contextmanager
    def _locked(self) -> Iterator[None]:
        with lock(self.folder):
            now = WorkingDraft(read_folder(self.folder.path), self.path)
            if (now.texts, now.notes) != (self.texts, self._stored_notes):
                message = "Another rulec changed these rules just now, so this was not saved."
                hint = "Look at the draft as it stands, and make the change again."
                raise problem(message, place=str(self.path), hint=hint)
            yield
        self._stored_notes = copy.deepcopy(self.notes)


def _title_for(before: CompiledRules, after: CompiledRules) -> str:
    """The first sentence about a rule, or else about a new fact. Words alone give none."""
    changes = [x for x in ChangeTeller(before.ruleset, after.ruleset).changes() if not x.explains]
    rules = [each for each in changes if not isinstance(each.edit, FieldEdit)] or changes
    if not rules:
        return ""
    first = re.split(r"(?<=\w)\. |, unless |, even if ", rules[0].text)[0].removesuffix(".")
    others = len({id(each.edit) for each in rules}) - 1
    more = f", and {counted(others, 'more change')}" if others else ""
    return textwrap.shorten(first, _LONGEST_TITLE - len(more), placeholder="…") + more


def _check_size(text: str) -> None:
    if len(text.encode("utf-8", "replace")) > LARGEST_RULE_FILE:
        message = f"This would take the draft over the limit of {LARGEST_RULE_FILE:,} bytes."
        raise problem(message, hint="Nothing was changed. Shorten it.")


def heading_for(version: Version, name: str) -> str:
    """It is made under the same clause as the amendment before it."""
    ids = {each.id for each in version.clauses}
    powers = [x.ref.text for each in version.amendments for x in each.node.all("under")]
    under = "".join([f" under {each}" for each in powers if each in ids][-1:])
    return f"draft amendment {title(unparse.one_line(name)[:_LONGEST_TITLE])}{under}"


@functools.lru_cache(maxsize=4)
def _assembled(texts: Texts) -> Version:
    return assemble(texts, may_change_nothing=True)


def _is_only_examples(before: Version, after: Version) -> bool:
    changes = clause_changes(before, after)
    is_said = any(x.status != "changed" or x.text_added or x.text_removed for x in changes)
    return not is_said and {rule.sort for x in changes for rule in x.logic} == {"example"}


def _opening(amendment: Node) -> str:
    last = amendment.all("STRING", "dated", "under", "mark")[-1]
    return amendment.span.within(0, last.span.end - amendment.span.start).text
