"""Claims in the dealer's words, the same in the terminal, at the desk and in a warning."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from rulec import diagnostics
from rulec.diagnostics import Diagnostic
from rulec.english import capitalised, counted, listed
from rulec.proof.claims import Claim, Kind
from rulec.proof.subjects import AT_THE_START
from rulec.telling.changes import sentence

_HEADLINES: dict[Kind, tuple[str, str]] = {
    "gap": ("{it} is never left to the dealer", "{it} can be left to the dealer"),
    "clash": ("two exceptions never disagree about {it}", "two exceptions can disagree about {it}"),
    "fault": ("{it} never breaks down", "{it} can break down"),
    "always": ("the check {it} always holds", "the check {it} can fail"),
    "dead": ("{it} never applies", "{it} can apply"),
    "same": ("{it} is the same", "{it} differs"),
}
"""What is said if a claim is proved, and if it is refuted."""


def headline(claim: Claim) -> str:
    """A mistake is only ever stated of a game that has it."""
    it = f"a case of {claim.topic}" if claim.kind == "dead" and claim.rules else claim.topic
    proved, refuted = (each.format(it=it) for each in _HEADLINES[claim.kind])
    if claim.verdict == "proved":
        return sentence(proved)
    if claim.verdict == "unknown" or (claim.is_of_a_mistake and not claim.reached):
        return sentence(f"not settled: whether {refuted}")
    if claim.region == "always":
        return sentence(f"{refuted} in every case")
    always = ", and always there" if claim.is_region_exact else ""
    return sentence(f"{refuted} {claim.region}{always}" if claim.region else refuted)


def details(claim: Claim) -> Iterator[str]:
    if claim.kind in ("clash", "dead"):
        yield from (f"“{each}”" for each in claim.rules)
    if claim.why_unknown:
        yield sentence(claim.why_unknown)
    if claim.assumptions or claim.is_by_induction:
        scope = " for every game, by induction" if claim.is_by_induction else ""
        assuming = f", assuming that {'; '.join(claim.assumptions)}" if claim.assumptions else ""
        yield f"Proved{scope}{assuming}."
    yield from _case(claim)
    if claim.game:
        yield f"A game comes to this: {claim.game}."
    elif claim.games_searched is not None and claim.kind != "dead":
        games = counted(claim.games_searched, "made-up game")
        steered = (
            f", {claim.games_steered:,} of them steered toward it" if claim.games_steered else ""
        )
        yield f"No game was found that comes to this, in {games}{steered}."


def _case(claim: Claim) -> Iterator[str]:
    is_supposed = claim.is_of_a_mistake and not claim.reached
    if is_supposed and claim.kind == "always" and claim.step:
        # Such a state is one that only lacks an invariant, and runs to dozens of facts.
        yield f"The proof could not show that it still holds after {claim.step}."
        return
    if claim.case and (claim.region, claim.case) != ("always", AT_THE_START):
        opening = "The proof could not rule this out" if is_supposed else "Smallest case"
        yield sentence(f"{opening}: {claim.case}")
    if claim.outcome:
        yield capitalised(claim.outcome)


def warning(claim: Claim) -> Diagnostic:
    return diagnostics.warning(headline(claim), place=claim.place, hint=" ".join(details(claim)))


def sameness(claims: Sequence[Claim]) -> Iterator[str]:
    """Tells in brief what is proved unchanged."""
    same = [each for each in claims if each.verdict == "proved"]
    is_assumed = any(each.assumptions for each in same)
    assuming = ", on the assumptions that `rulec prove` states" if is_assumed else ""
    share = f"{len(same):,} of {len(claims):,}"
    yield f"Proved unchanged{assuming}: {share} definitions and `when` rules."
    for opening, found in (
        ("Rewritten, but the same", [each for each in same if each.is_rewritten]),
        ("Not proved the same", [each for each in claims if each.verdict != "proved"]),
    ):
        if found:
            topics = (each.topic for each in sorted(found, key=lambda x: not x.is_rewritten))
            yield f"{opening}: {listed(topics, 'and', 6)}."
