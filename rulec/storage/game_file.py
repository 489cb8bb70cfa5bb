"""A game file's contents: a header with the rules' text, then one action a record."""

from __future__ import annotations

import datetime
import secrets
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from attrs import Factory, fields_dict, frozen

from rulec.compiler import CompiledRules
from rulec.diagnostics import Diagnostic, RulecError, RulesError, Source, problem
from rulec.serialise import JsonObject, to_json
from rulec.storage.actions import Action, action_of, record_of, structured
from rulec.storage.journal import Journal
from rulec.storage.ledger import Ledger
from rulec.versions import Texts
from rulec.versions.common import COMMON
from rulec.versions.folders import LARGEST_RULE_FILE

REQUEST = "request"
"""Beside a record's verb: the id of the page's request that wrote it."""


@frozen
class About:
    ruleset: str
    version: str
    seed: int | None


@frozen
class Header:
    """`rulec` is the release that started the game. Each text is under its file's name.

    `id` is random, and tells a copy of a game from another that went the same way.
    """

    game: About
    rulec: str
    started: str
    base: Mapping[str, str]
    amendments: Mapping[str, str]
    drafts: Mapping[str, str]
    common: Mapping[str, str] = Factory(dict)
    id: str = ""

    @property
    def groups(self) -> tuple[Mapping[str, str], ...]:
        return self.base, self.amendments, self.drafts, self.common

    @property
    def texts(self) -> list[str]:
        return [text for group in self.groups for text in group.values()]


@frozen
class GameFile:
    """Read, but neither compiled nor played. `digest` is that of the game at the last write."""

    path: Path
    header: Header
    ledger: Ledger
    digest: str | None

    @classmethod
    def at(cls, path: Path) -> GameFile:
        return read_game_file(Journal.open(path))

    @property
    def advice(self) -> str:
        return f"It was started with rulec {self.header.rulec[:40]}, which shows it as played."

    def compiled(self) -> CompiledRules:
        groups = (tuple(map(Source, each, each.values())) for each in self.header.groups)
        base, amendments, drafts, common = groups
        try:
            return CompiledRules(Texts(base, amendments, drafts, bool(drafts), common))
        except RulesError as error:
            message = "The rules that this game carries do not compile."
            about = Diagnostic(message, place=str(self.path), hint=self.advice)
            raise RulecError(about, error.diagnostics[0]) from None


def is_game_file(path: Path) -> bool:
    try:
        # What is read from a pipe is gone for whoever reads next.
        if not path.is_file():
            return False
        with path.open("rb") as file:
            return b'{"journal":' in file.read(40)
    except OSError:
        return False


def game_files_in(folder: Path) -> list[Path]:
    """Lists the game files by name. A hidden file is one that is still being written."""
    return [*filter(is_game_file, sorted(folder.glob("[!.]*")))]


def read_game_file(journal: Journal) -> GameFile:
    try:
        if not journal.records:
            raise ValueError("it holds no rules")
        first, *records = journal.records
        header = structured({x: first[x] for x in fields_dict(Header) if x in first}, Header)
        if not header.base or max(map(len, header.texts)) > LARGEST_RULE_FILE:
            raise ValueError("it holds no rules, or too large a rule file")
        ledger = Ledger().after(filter(None, map(action_of, records)))
    except ValueError as error:
        message = f"This is not a game file that rulec wrote ({error})."
        raise problem(message, place=str(journal.path), hint="Restore it from a copy.") from None
    digest = records[-1].get("digest") if records else None
    return GameFile(journal.path, header, ledger, None if digest is None else str(digest))


def create_game_file(
    path: Path, rules: CompiledRules, seed: int | None, records: Iterable[JsonObject]
) -> Journal:
    def files(sources: Sequence[Source], folder: str) -> dict[str, str]:
        """A path of the dealer's machine has no place in a file that others may see."""
        return {f"{rules.name}/{folder}{Path(each.path).name}": each.text for each in sources}

    header = Header(
        About(rules.name, rules.version, seed),
        _own_version(),
        datetime.date.today().isoformat(),
        files(rules.texts.base, ""),
        files(rules.texts.amendments, "amendments/"),
        files(rules.texts.drafts, "amendments/"),
        files(rules.texts.common, f"{COMMON}/"),
        secrets.token_hex(8),
    )
    return Journal.create(path, [to_json(header), *records])


def records_of(
    actions: Iterable[Action], digest: str | None = None, request: str = ""
) -> list[JsonObject]:
    """The last record of each write carries the digest of the game as it then stands."""
    records = [record_of(each) for each in actions]
    if records and digest:
        records[-1]["digest"] = digest
    if records and request:
        records[-1][REQUEST] = request
    return records


def _own_version() -> str:
    from importlib import metadata

    try:
        return metadata.version("rulec")
    except metadata.PackageNotFoundError:
        return "(not installed)"
