"""`rulec prove`."""

from __future__ import annotations

from pathlib import Path

import click

from rulec.cli.terminal import console
from rulec.cli.terminal.progress import jobs_option, progress_shown
from rulec.compiler import load
from rulec.diagnostics import problem
from rulec.serialise import to_json


@click.command()
@click.argument("ruleset")
@click.argument("other", required=False)
@click.option("--all", "in_full", is_flag=True, help="List every claim, and not only the findings.")
@console.save_to_option
@jobs_option
@console.json_option
@click.pass_context
def prove(
    context: click.Context,
    ruleset: str,
    other: str | None,
    in_full: bool,
    save_to: Path,
    jobs: int | None,
    as_json: bool,
) -> None:
    """Prove that a version never breaks down, or where OTHER differs from it."""
    from rulec.cli.terminal import verdicts
    from rulec.parallel import cores, pool
    from rulec.proof import proving

    versions = [load(each) for each in (ruleset, other) if each]
    one, last = versions[0].ruleset, versions[-1].ruleset
    if other and not (one.definition.keys() & last.definition or one.input.keys() & last.input):
        message = f"{ruleset} and {other} have no definition in common."
        raise problem(message, hint="Name two versions of one ruleset.")
    with pool(jobs or min(2, cores())) as executor, progress_shown() as progress:
        if other:
            judged = proving.judge_two(versions[0], versions[1], executor, progress)
        else:
            judged = proving.judge_one(versions[0], executor, progress)
    claims = verdicts.with_games_saved(versions[0], judged, save_to)
    beyond = verdicts.beyond(one, last) if other else {}
    if as_json:
        stamps = [each.to_json() for each in versions]
        console.result_json({"versions": stamps, "claims": [*map(to_json, claims)], **beyond})
    else:
        console.result(" against ".join(map(str, versions)))
        verdicts.print_claims(claims, in_full, ruleset)
        verdicts.print_beyond(beyond)
    context.exit(console.FAILED if any(each.is_mistake for each in claims) else console.DONE)
