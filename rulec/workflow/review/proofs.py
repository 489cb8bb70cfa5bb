"""The clashes and faults that a draft brings in, as the prover finds them."""

from __future__ import annotations

from rulec.compiler import CompiledRules
from rulec.proof.claims import Claim
from rulec.proof.content import changed_definitions
from rulec.proof.one_version import claims_of
from rulec.proof.sightings import with_sightings


def new_mistakes(before: CompiledRules | None, after: CompiledRules) -> list[Claim]:
    """Confirmed clashes and faults in what has changed, but none that it had already."""
    ids = changed_definitions(before.ruleset, after.ruleset) if before else None
    found = [each for each in claims_of(after, ids, only_mistakes=True) if each.is_mistake]
    older = claims_of(before, {each.id for each in found}, only_mistakes=True) if before else []
    known = {(each.kind, each.id, each.rules) for each in older if each.is_mistake}
    return with_sightings([after], [x for x in found if (x.kind, x.id, x.rules) not in known])
