"""`rulec prove`."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

import click

from rulec.cli.terminal import console
from rulec.compiler import CompiledRules, load
from rulec.diagnostics import problem
from rulec.english import counted, listed
from rulec.proof import wording
from rulec.proof.claims import VERDICTS, Claim
from rulec.serialise import to_json

_KINDS = {
    "gap": "A gap is never reached",
    "clash": "Two exceptions never disagree",
    "fault": "A definition never breaks down",
    "dead": "A case never applies",
    "same": "A definition is the same",
}


@click.command()
@click.argument("ruleset")
@click.argument("other", required=False)
@click.option("--all", "in_full", is_flag=True, help="List every claim, and not only the findings.")
@console.json_option
@click.pass_context
def prove(
    context: click.Context, ruleset: str, other: str | None, in_full: bool, as_json: bool
) -> None:
    """Prove or refute claims about a version's definitions, or that OTHER's are the same."""
    from rulec.proof.one_version import claims_of
    from rulec.proof.sightings import with_sightings
    from rulec.proof.two_versions import claims_between

    versions = [load(each) for each in (ruleset, other) if each]
    claims = claims_between(versions[0], versions[1]) if other else claims_of(versions[0])
    if other and not claims and any(each.ruleset.definitions for each in versions):
        message = f"{ruleset} and {other} have no definition in common."
        raise problem(message, hint="Name two versions of one ruleset.")
    claims = with_sightings(versions, claims)
    beyond = _beyond(*versions) if other else {}
    if as_json:
        stamps = [x.to_json() for x in versions]
        console.result_json({"versions": stamps, "claims": [*map(to_json, claims)], **beyond})
    else:
        console.result(" against ".join(map(str, versions)))
        _print(claims, in_full)
        _print_beyond(beyond)
    context.exit(console.FAILED if any(each.is_mistake for each in claims) else console.DONE)


def _beyond(one: CompiledRules, other: CompiledRules) -> dict[str, list[str]]:
    """What differs, and is no claim's subject."""
    from rulec.engine.unparse import matter
    from rulec.proof.content import other_changes
    from rulec.proof.one_version import written

    def own(rules: CompiledRules, theirs: CompiledRules) -> list[str]:
        return [matter(x) for x in written(rules.ruleset) if x.id not in theirs.ruleset.definition]

    unexamined = other_changes(one.ruleset, other.ruleset)
    return {"removed": own(one, other), "added": own(other, one), "not_examined": unexamined}


def _print(claims: Sequence[Claim], in_full: bool) -> None:
    from rulec.cli.terminal.findings import print_table

    kinds = list(_KINDS)
    for claim in sorted(claims, key=lambda each: kinds.index(each.kind)):
        if in_full or _is_finding(claim):
            console.result(f"\n{claim.clause:<6} {wording.headline(claim)}")
            for line in wording.details(claim):
                console.result(f"       {line}")
    counts = Counter[tuple[str, str]]((each.kind, each.verdict) for each in claims)
    print_table(
        ["Claims", *VERDICTS],
        (
            [title, *(f"{counts[kind, each]:,}" for each in VERDICTS)]
            for kind, title in _KINDS.items()
            if any(counts[kind, each] for each in VERDICTS)
        ),
    )
    if not claims:
        console.result("These rules have no definition, so there is nothing to prove.")
    if unlisted := sum(bool(x.assumptions) and not (in_full or _is_finding(x)) for x in claims):
        console.result(
            f"\n`--all` lists every claim, with what {counted(unlisted, 'more proof')} assumed."
        )


def _is_finding(claim: Claim) -> bool:
    expected = "counterexample" if claim.kind == "dead" else "proved"
    return claim.kind in ("gap", "clash") or claim.is_rewritten or claim.verdict != expected


def _print_beyond(beyond: dict[str, list[str]]) -> None:
    for key, opening in (
        ("removed", "Only the first version defines"),
        ("added", "Only the second version defines"),
        (
            "not_examined",
            "A proof covers definitions alone. `rulec compare` tries the other changes, in clause",
        ),
    ):
        if found := beyond.get(key):
            console.result(f"\n{opening} {listed(found, 'and')}.")
