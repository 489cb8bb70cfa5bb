"""The clashes and faults that a draft brings in, as the prover finds them."""

from __future__ import annotations

from rulec.compiler import CompiledRules
from rulec.proof.claims import Judged
from rulec.proof.one_version import likely_mistakes, unproved_alone
from rulec.proof.proving import sought_mistakes
from rulec.proof.solving.rehearsal import program_of
from rulec.proof.symbolic.content import changed_ids


def new_mistakes(before: CompiledRules | None, after: CompiledRules) -> list[Judged]:
    """Finds the clashes and faults in what has changed.

    One that rested on an invariant before is left to the made-up games, to keep the review quick.
    """
    ids = changed_ids(program_of(before), program_of(after)) if before else None
    found = unproved_alone(after, ids)
    older = unproved_alone(before, {each.site.id for each in found}) if before else []
    known = {(x.claim.kind, x.claim.id, x.claim.rules) for x in older}
    new = [x for x in found if (x.claim.kind, x.claim.id, x.claim.rules) not in known]
    # A rule that breaks down only where a definition does is the same mistake.
    distinct: dict[str, Judged] = {}
    for each in sought_mistakes(after, likely_mistakes(after, new)):
        distinct.setdefault(repr(each.steps or each.claim.outcome), each)
    return [*distinct.values()]
