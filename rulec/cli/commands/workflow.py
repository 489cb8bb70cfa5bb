"""`rulec init`, `adopt`, `log` and `diff`."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from pathlib import Path

import click

from rulec.cli.terminal import console, options
from rulec.cli.terminal.changes import print_changes, print_wrapped
from rulec.diagnostics import Diagnostic
from rulec.english import counted

_ODDS_GAMES = 2_000
"""The terminal waits for the odds, so it measures them less finely than the rules desk."""


@click.command()
@click.argument("directory", type=console.FILE, default=".", metavar="[DIR]")
@console.json_option
def init(directory: Path, as_json: bool) -> None:
    """Copy the bundled rulesets to DIR/rulesets, to own and amend."""
    from rulec.workflow import folders

    copied, kept = folders.init(directory)
    if as_json:
        console.result_json({"copied": _names(copied), "kept": _names(kept)})
        return
    for path in copied:
        console.result(f"Copied {path}")
    for path in kept:
        console.result(f"Kept {path} as it is: it was already there.")
    if copied:
        there = "" if directory == Path() else f"In {directory}, "
        console.message(f"{there}`rulec play {copied[-1].name} --save first.game` plays a sample.")


@click.command()
@click.argument("ruleset")
@click.option("--draft", metavar="NAME", help="Which draft, if there are several.")
@options.games
@click.option("--preview", is_flag=True, help="Review it and measure the odds; adopt nothing.")
@click.option(
    "--accept",
    "accepted",
    type=click.IntRange(1),
    multiple=True,
    metavar="N",
    help="Adopt it despite this finding.",
)
@console.seed_option
@console.json_option
@click.pass_context
def adopt(
    context: click.Context,
    ruleset: str,
    draft: str | None,
    games: Sequence[Path],
    preview: bool,
    accepted: Sequence[int],
    seed: int | None,
    as_json: bool,
) -> None:
    """Review the draft and make it the next version."""
    from rulec.cli.terminal.progress import progress_shown
    from rulec.cli.terminal.review import ReviewPrinter
    from rulec.workflow import adopting
    from rulec.workflow.review.effects import Effort
    from rulec.workflow.review.verdict import reviewing

    console.message("Checking and testing…")
    printer = ReviewPrinter([ruleset, *(["--draft", draft] if draft else [])])
    effort = Effort(games, seed=seed or 0, measures=preview, odds_games=_ODDS_GAMES)
    stages = reviewing(ruleset, draft, effort, lambda *step: progress(*step))
    while True:
        # The bar is taken down before each stage is printed.
        with progress_shown() as progress:
            review = next(stages)
        known = len(review.findings)
        review = review.accepting([x for x in accepted if review.is_current or x <= known])
        if not as_json:
            printer.print(review)
        if review.is_current:
            break
    stages.close()
    console.messages(review.notices)
    is_adopted = review.may_be_adopted and not preview
    written = adopting.adopt(review) if is_adopted else []
    if as_json:
        console.result_json({"adopted": is_adopted, **review.to_json(), "written": _names(written)})
    if not review.may_be_adopted:
        firm = [
            n for n, x in enumerate(review.findings, 1) if n in accepted and x in review.obstacles
        ]
        refusals = (
            f"Finding {each} is a failed test or a fault, so it cannot be accepted."
            for each in firm
        )
        stopping = counted(len(review.obstacles), "finding stops", "findings stop")
        console.messages(
            [*review.failures, *refusals, f"{stopping} the draft. Nothing was adopted."]
        )
        context.exit(console.FAILED)
    reading = review.reading
    if (rules := reading.after) and not as_json:
        version = f"{rules.name} {reading.version}"
        if preview:
            console.result(f"This would be {version}. Nothing was adopted.")
        else:
            done = f"{'Adopted' if reading.draft else 'Locked'} {version}."
            if not reading.draft and reading.folder.is_locked:
                done = f"There is no draft to adopt, so the rules stay at {version}."
            console.result(f"{done} Its fingerprint is {rules.ruleset.fingerprint}.")
            console.result("\n".join(f"  Wrote {path}" for path in written))


@click.command()
@click.argument("ruleset")
@click.option("--full", is_flag=True, help="Show each change line by line.")
@options.games
@console.json_option
def log(ruleset: str, full: bool, games: Sequence[Path], as_json: bool) -> None:
    """List the versions, the drafts, and the rulings not yet in the rules."""
    from rulec.cli.terminal.progress import progress_shown
    from rulec.compiler import load
    from rulec.engine.rulings import ruling_json, ruling_text
    from rulec.games.replay import saved_games
    from rulec.versions import read_folder
    from rulec.workflow.history import base_fingerprint, pending_rulings, revisions_of

    rules = load(ruleset)
    assert rules.folder
    folder, base = read_folder(rules.folder), rules.ruleset
    with progress_shown() as progress:
        revisions = revisions_of(rules, progress)
    original = base_fingerprint(rules)
    drafts = [each.path for each in folder.drafts]
    warnings: list[Diagnostic] = []
    pending = pending_rulings(rules, saved_games(rules, games, warnings))
    console.messages(warnings)
    if as_json:
        first = {"version": base.base_version, "title": base.title, "date": base.base_date}
        first["fingerprint"] = original
        console.result_json(
            {
                **rules.to_json(),
                "versions": [first, *(each.to_json() for each in revisions)],
                "drafts": drafts,
                "pending_rulings": [{"game": str(g), **ruling_json(each)} for g, each in pending],
            }
        )
        return
    console.result(f"{base.base_version}  {base.title}{_aside(base.base_date, original)}")
    for amendment, changes, fingerprint in revisions:
        under = amendment.under and f"under {amendment.under}"
        aside = _aside(amendment.date, under, *amendment.marks, fingerprint)
        console.result(f"\n{amendment.version}  {amendment.title}{aside}")
        print_wrapped(amendment.reasons, "     ")
        for change in changes:
            print_wrapped(change.lines() if full else [f"· {change.summary}"], "     ")
    if drafts:
        console.result("\n".join(["\nDrafts:", *(f"  {each}" for each in drafts)]))
    if pending:
        console.result("\nRulings not yet in the rules:")
        print_wrapped((f"{game}: {ruling_text(each)}" for game, each in pending), "  ")
        console.result(f"Draft them with `rulec amend {folder.path.name} --from GAME`.")


@click.command()
@click.argument("first", metavar="A")
@click.argument("second", metavar="B")
@console.json_option
def diff(first: str, second: str, as_json: bool) -> None:
    """Show what changed from one version to another, clause by clause."""
    from rulec.compiler import load
    from rulec.workflow.history import changes_between

    before, after = load(first), load(second)
    changes = changes_between(before, after)
    names = [str(before), str(after)]
    if as_json:
        clauses = [each.to_json() for each in changes]
        prints = [each.ruleset.fingerprint for each in (before, after)]
        console.result_json(
            {"from": names[0], "to": names[1], "fingerprints": prints, "clauses": clauses}
        )
    elif changes:
        console.result(f"From {names[0]} to {names[1]}:\n")
        print_changes(changes)
    else:
        console.result(f"{names[0]} and {names[1]} say the same.")


def _aside(*remarks: str | None) -> str:
    return f"  ({', '.join(filter(None, remarks))})" if any(remarks) else ""


def _names(paths: Iterable[Path]) -> list[str]:
    return [each.as_posix() for each in paths]
