"""Claims in the dealer's words, the same in the terminal, at the desk and in a warning."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from rulec import diagnostics
from rulec.diagnostics import Diagnostic
from rulec.english import capitalised, counted, listed
from rulec.proof.claims import VERDICTS, Claim

# What is said if the claim is proved, if it has a counterexample, and if neither is known.
_HEADLINES = {
    "gap": (
        "{it} is never left to the dealer",
        "{it} can be left to the dealer",
        "{it} may be left to the dealer",
    ),
    "clash": (
        "two exceptions to {it} never disagree",
        "two exceptions to {it} can disagree",
        "two exceptions to {it} may disagree",
    ),
    "fault": ("{it} never breaks down", "{it} can break down", "{it} may break down"),
    "dead": (
        "a case of {it} never applies",
        "a case of {it} can apply",
        "a case of {it} may never apply",
    ),
    "same": ("{it} is the same", "{it} differs", "{it} may differ"),
}


def headline(claim: Claim) -> str:
    place = VERDICTS.index(claim.verdict)
    words = capitalised(_HEADLINES[claim.kind][place].format(it=claim.definition))
    if claim.region == "always":
        return f"{words} in every case."
    always = ", and always there" if claim.is_region_exact else ""
    return f"{words} {claim.region}{always}." if claim.region else f"{words}."


def details(claim: Claim) -> Iterator[str]:
    if claim.kind in ("clash", "dead"):
        yield from (f"“{each}”" for each in claim.rules)
    if claim.why_unknown:
        yield f"This is not settled: {claim.why_unknown}."
    if claim.assumptions:
        yield f"Proved, assuming that {'; '.join(claim.assumptions)}."
    if claim.example:
        yield f"Smallest case: {claim.example}."
        yield claim.outcome or ""
    if claim.game:
        yield f"A game reaches this: {claim.game}."
    elif claim.games_searched:
        games = counted(claim.games_searched, "made-up game")
        yield f"No game was found that reaches this, in {games}."
    elif claim.games_searched == 0:
        yield "These rules make up no games, so none was looked for that reaches this."


def warning(claim: Claim) -> Diagnostic:
    return diagnostics.warning(headline(claim), place=claim.place, hint=" ".join(details(claim)))


def sameness(claims: Sequence[Claim]) -> Iterator[str]:
    """What is proved unchanged, in brief."""
    same = [each for each in claims if each.verdict == "proved"]
    is_assumed = any(each.assumptions for each in same)
    assuming = ", on the assumptions that `rulec prove` states" if is_assumed else ""
    yield f"Proved unchanged{assuming}: {len(same):,} of {counted(len(claims), 'definition')}."
    for opening, found in (
        ("Rewritten, but the same", [each for each in same if each.is_rewritten]),
        ("Not proved the same", [each for each in claims if each.verdict != "proved"]),
    ):
        if found:
            yield f"{opening}: {listed((each.definition for each in found), 'and')}."
