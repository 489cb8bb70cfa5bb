"""What a game file holds: a heading with the rules' text, then the ledger's lines."""

from __future__ import annotations

import datetime
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from rulec.compiler import Rules
from rulec.diagnostics import Source, problem
from rulec.games.journal import Journal
from rulec.games.ledger import Ledger
from rulec.versions import Texts
from rulec.versions.folders import LARGEST_RULE_FILE


class Contents(NamedTuple):
    """`digest` is that of the game's effects when the last line was written."""

    rules: Rules
    ledger: Ledger
    seed: int | None
    digest: str | None


def heading(rules: Rules, seed: int | None) -> dict[str, Any]:
    def files(sources: Sequence[Source], folder: str) -> dict[str, str]:
        """A path of the dealer's machine has no place in a file that others may see."""
        return {f"{rules.name}/{folder}{Path(each.path).name}": each.text for each in sources}

    texts = rules._texts
    return {
        "game": {"ruleset": rules.name, "version": rules.version, "seed": seed},
        "started": datetime.date.today().isoformat(),
        "base": files(texts.base, ""),
        "amendments": files(texts.amendments, "amendments/"),
        "drafts": files(texts.drafts, "amendments/"),
    }


def read_contents(journal: Journal) -> Contents:
    try:
        first, *lines = journal.records
        texts = Texts(*(_sources(first[group]) for group in ("base", "amendments", "drafts")))
        ledger = Ledger(lines)
        seed = first["game"]["seed"]
        if not isinstance(seed, int | None):
            raise TypeError("the seed is not a number")
    except (ValueError, TypeError, KeyError, AttributeError) as error:
        message = f"This is not a game file that rulec wrote ({error})."
        raise problem(message, place=str(journal.path), hint="Restore it from a copy.") from None
    return Contents(Rules(texts), ledger, seed, lines[-1].get("digest") if lines else None)


def _sources(files: dict[str, str]) -> tuple[Source, ...]:
    if not all(isinstance(text, str) and len(text) <= LARGEST_RULE_FILE for text in files.values()):
        raise ValueError("a rule file in it is not text, or is too large")
    return tuple(Source(path, text) for path, text in files.items())
