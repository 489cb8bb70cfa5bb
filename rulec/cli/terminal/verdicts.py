"""Prints what `rulec prove` finds."""

from __future__ import annotations

import itertools
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from attrs import evolve

from rulec import ir
from rulec.checking.transcript import save_failure
from rulec.cli.terminal import console
from rulec.cli.terminal.findings import print_table
from rulec.compiler import CompiledRules
from rulec.diagnostics import RulecError
from rulec.engine.unparse import matter
from rulec.english import counted, listed
from rulec.files import command_line
from rulec.proof import wording
from rulec.proof.claims import Claim, Judged
from rulec.proof.subjects import written
from rulec.proof.symbolic.content import other_changes

_KINDS = {
    "fault": "Nothing breaks down",
    "clash": "Two exceptions never disagree",
    "always": "An `always` holds",
    "gap": "The dealer is never asked",
    "dead": "A case never applies",
    "same": "A definition or a rule is the same",
}
_COLUMNS = "proved", "a game shows otherwise", "no game found"


def with_games_saved(rules: CompiledRules, judged: Sequence[Judged], folder: Path) -> list[Claim]:
    """Claims that one game breaks share its file, and those with a file come first."""
    claims, paths = [], dict[str, str]()
    try:
        # A game that stops in a rule shows its fault at once when it is played.
        for each in sorted(judged, key=lambda each: not each.site.id.startswith("when ")):
            if each.steps is not None and (game := repr(each.steps)) not in paths:
                paths[game] = str(save_failure(rules, each.steps, each.claim.kind, folder))
    except (OSError, RulecError):
        console.message(console.cannot_save_to(folder))
    for each in judged:
        claims.append(evolve(each.claim, saved=paths.get(repr(each.steps))))
    return sorted(claims, key=lambda each: (each.saved is None, each.saved or ""))


def beyond(one: ir.Ruleset, other: ir.Ruleset) -> dict[str, list[str]]:
    """Gives what differs, and is no claim's subject."""

    def own(ruleset: ir.Ruleset, theirs: ir.Ruleset) -> list[str]:
        return [matter(each) for each in written(ruleset) if each.id not in theirs.definition]

    unexamined = other_changes(one, other)
    return {"removed": own(one, other), "added": own(other, one), "not_examined": unexamined}


def print_claims(claims: Sequence[Claim], in_full: bool, ruleset: str) -> None:
    kinds = list(_KINDS)
    shown = [each for each in claims if in_full or _is_finding(each)]
    shown.sort(key=lambda each: kinds.index(each.kind))
    shown.sort(
        key=lambda x: (
            not x.is_mistake,
            _is_knock_on(x),
            not (x.reached or x.kind != "same"),
            x.saved or "",
        )
    )
    for _, group in itertools.groupby(shown, lambda x: _sharing(x) if not in_full else id(x)):
        _print_group([*group], ruleset, in_full)
    counts = Counter[tuple[str, str]]((each.kind, _column(each)) for each in claims)
    print_table(
        ["Claims", *_COLUMNS],
        (
            [title, *(f"{counts[kind, each]:,}" for each in _COLUMNS)]
            for kind, title in _KINDS.items()
            if any(counts[kind, each] for each in _COLUMNS)
        ),
    )
    if not claims:
        console.result("These rules have no definition and no rule, so there is nothing to prove.")
    if unlisted := sum(bool(x.assumptions) and x not in shown for x in claims):
        proofs = counted(unlisted, "more proof")
        console.result(f"\n`--all` lists every claim, with what {proofs} assumed.")


def _sharing(claim: Claim) -> object:
    """Claims that one game breaks are told together, as are those that differ only by a callee."""
    return claim.saved or (claim.reached if _is_knock_on(claim) else id(claim))


def _is_knock_on(claim: Claim) -> bool:
    return claim.kind == "same" and not claim.is_rewritten


def _print_group(claims: Sequence[Claim], ruleset: str, in_full: bool) -> None:
    first, *others = claims
    if _is_knock_on(first) and not in_full:
        how = "differs too" if first.reached else "may differ too, though no game showed it"
        topics = "".join(f"\n       {each.clause:<6} {each.topic}" for each in claims)
        return console.result(f"\nWhat uses a changed rule {how}:{topics}")
    console.result(f"\n{first.clause:<6} {wording.headline(first)}")
    lines = [*wording.details(first)]
    if others:
        lines.append(f"It also stops {listed((each.topic for each in others), 'and')}.")
    if first.saved:
        lines.append(f"To play it: {command_line('rulec', 'play', ruleset, first.saved)}")
    return console.result("\n".join(f"       {each}" for each in lines)) if lines else None


def _column(claim: Claim) -> str:
    return _COLUMNS[0 if claim.verdict == "proved" else 1 if claim.reached else 2]


def _is_finding(claim: Claim) -> bool:
    if claim.kind == "dead":
        return claim.verdict == "proved"
    return claim.verdict != "proved" or claim.is_rewritten or claim.kind == "gap"


def print_beyond(beyond: dict[str, list[str]]) -> None:
    for key, opening in (
        ("removed", "Only the first version defines"),
        ("added", "Only the second version defines"),
        (
            "not_examined",
            "No proof compares what is entered, kept or shown. That has changed, and"
            " `rulec compare` tries it, in clause",
        ),
    ):
        if found := beyond.get(key):
            console.result(f"\n{opening} {listed(found, 'and')}.")
