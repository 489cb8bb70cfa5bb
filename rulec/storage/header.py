"""What a game file holds: a heading with the rules' text, then the ledger's lines."""

from __future__ import annotations

import datetime
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from rulec.compiler import Rules
from rulec.diagnostics import Diagnostic, RulecError, RulesError, Source, problem
from rulec.storage.journal import Journal
from rulec.storage.ledger import Ledger
from rulec.versions import Texts
from rulec.versions.folders import LARGEST_RULE_FILE


class Contents(NamedTuple):
    """`digest` is that of the game's effects when the last line was written.

    `advice` says how to see the game as it was played.
    """

    rules: Rules
    ledger: Ledger
    seed: int | None
    digest: str | None
    advice: str


def is_game_file(path: Path) -> bool:
    try:
        # What is read from a pipe is gone for whoever reads next.
        if not path.is_file():
            return False
        with path.open("rb") as file:
            return b'{"journal":' in file.read(40)
    except OSError:
        return False


def heading(rules: Rules, seed: int | None) -> dict[str, Any]:
    def files(sources: Sequence[Source], folder: str) -> dict[str, str]:
        """A path of the dealer's machine has no place in a file that others may see."""
        return {f"{rules.name}/{folder}{Path(each.path).name}": each.text for each in sources}

    texts = rules._texts
    return {
        "game": {"ruleset": rules.name, "version": rules.version, "seed": seed},
        "rulec": _own_version(),
        "started": datetime.date.today().isoformat(),
        "base": files(texts.base, ""),
        "amendments": files(texts.amendments, "amendments/"),
        "drafts": files(texts.drafts, "amendments/"),
    }


def read_contents(journal: Journal) -> Contents:
    try:
        first, *lines = journal.records
        texts = Texts(*(_sources(first[group]) for group in ("base", "amendments", "drafts")))
        if not texts.base:
            raise ValueError("it holds no rules")
        ledger = Ledger(lines)
        advice = f"It was started with rulec {str(first['rulec'])[:40]}, which shows it as played."
        seed = first["game"]["seed"]
        if not isinstance(seed, int | None):
            raise TypeError("the seed is not a number")
    except (ValueError, TypeError, KeyError, AttributeError) as error:
        message = f"This is not a game file that rulec wrote ({error})."
        raise problem(message, place=str(journal.path), hint="Restore it from a copy.") from None
    try:
        rules = Rules(texts)
    except RulesError as error:
        message = "The rules that this game carries do not compile."
        about = Diagnostic(message, place=str(journal.path), hint=advice)
        raise RulecError(about, error.diagnostics[0]) from None
    return Contents(rules, ledger, seed, lines[-1].get("digest") if lines else None, advice)


def _own_version() -> str:
    from importlib import metadata

    try:
        return metadata.version("rulec")
    except metadata.PackageNotFoundError:
        return "(not installed)"


def _sources(files: dict[str, str]) -> tuple[Source, ...]:
    if not all(isinstance(text, str) and len(text) <= LARGEST_RULE_FILE for text in files.values()):
        raise ValueError("a rule file in it is not text, or is too large")
    return tuple(Source(path, text) for path, text in files.items())
