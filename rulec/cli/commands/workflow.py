"""`rulec init`, `adopt`, `log` and `diff`."""

from __future__ import annotations

import textwrap
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from rulec.cli.terminal import console, options
from rulec.diagnostics import Diagnostic

if TYPE_CHECKING:
    from rulec.versions.diff import ClauseChange
    from rulec.workflow.adopting import Review
    from rulec.workflow.preview.cases import Case
    from rulec.workflow.preview.dated_text import Passage

_WIDTH = 100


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
@click.option("--preview", is_flag=True, help="Test it and show the effect; adopt nothing.")
@console.seed_option
@console.json_option
@click.pass_context
def adopt(
    context: click.Context,
    ruleset: str,
    draft: str | None,
    games: Sequence[Path],
    preview: bool,
    seed: int | None,
    as_json: bool,
) -> None:
    """Test the draft and make it the next version."""
    from rulec.workflow import adopting

    console.message("Checking and testing…")
    review = adopting.review(ruleset, draft, games, seed=seed)
    console.messages(review.notices)
    cases, passages = _consequences(review)
    if not as_json:
        _print_review(review)
        _print_consequences(cases, passages)
    is_adopted = review.passed and not preview
    written = adopting.adopt(review) if is_adopted else []
    if as_json:
        found = {"cases": [x.to_json() for x in cases], "dated": [x.to_json() for x in passages]}
        console.result_json(
            review.to_json() | found | {"adopted": is_adopted, "written": _names(written)}
        )
    if not review.passed:
        console.messages([*review.failures, "Nothing was adopted."])
        context.exit(console.FAILED)
    if review.rules and not as_json:
        version = f"{review.rules.name} {review.rules.version}"
        if preview:
            console.result(f"This would be {version}. Nothing was adopted.")
        else:
            done = f"{'Adopted' if review.draft else 'Locked'} {version}."
            if not review.draft and review.folder.is_locked:
                done = f"There is no draft to adopt, so the rules stay at {version}."
            console.result(f"{done} Its fingerprint is {review.rules.ruleset.fingerprint}.")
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
        _print_wrapped(amendment.reasons, "     ")
        for change in changes:
            _print_wrapped(change.lines() if full else [f"· {change.summary}"], "     ")
    if drafts:
        console.result("\n".join(["\nDrafts:", *(f"  {each}" for each in drafts)]))
    if pending:
        console.result("\nRulings not yet in the rules:")
        _print_wrapped((f"{game}: {ruling_text(each)}" for game, each in pending), "  ")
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
        _print_changes(changes)
    else:
        console.result(f"{names[0]} and {names[1]} say the same.")


def _consequences(review: Review) -> tuple[list[Case], list[Passage]]:
    from rulec.compiler import CompiledRules
    from rulec.versions import assemble
    from rulec.workflow.drafting.notes import read_notes
    from rulec.workflow.preview.dated_text import dated_passages
    from rulec.workflow.preview.effects import new_cases

    if not (review.draft and review.tests):
        return [], []
    before, after = CompiledRules.of(review.folder), review.tests.rules
    overturned = [each.example for each in review.tests.failed if each.example]
    cases = [] if overturned else new_cases(before, after, ())
    upheld = read_notes(Path(review.draft.path)).upheld
    passages = [x for x in dated_passages(before, after, overturned) if x.key not in upheld]
    return [each for each in cases if not each.is_kept_in(assemble(after.texts))], passages


def _print_consequences(cases: Sequence[Case], passages: Sequence[Passage]) -> None:
    if cases:
        console.result("\nCases that change. To keep one as an example, add its lines to a draft:")
    for case in cases:
        odd = f" (an odd case: {case.oddity})" if case.oddity else ""
        told = [
            *(f"{x.what}: {x.now}, and was {x.was}" for x in case.shifts),
            *(f"given: {x}" for x in case.story),
        ]
        _print_wrapped([f"· {case.name}{odd}"], "  ")
        _print_wrapped(told, "    ")
        console.result(textwrap.indent(case.changes, "      | "))
    if passages:
        console.result("\nThese may now be untrue. Reword them, or make sure that they still hold:")
        _print_wrapped((f"· {x.clause}: “{x.shown}” {x.why}" for x in passages), "  ")
        console.result()


def _print_review(review: Review) -> None:
    _print_changes(review.changes)
    for name, found in review.games.items():
        console.result(
            f"It would have done this to {name}:" if found else f"{name} would be the same."
        )
        _print_wrapped([*found.remarks, *map(str, found.parties)], "  ")
    if review.tests and review.passed:
        tests = review.tests
        examples, games, seed = len(tests.rules.ruleset.examples), tests.games, tests.seed
        console.result(f"{examples} examples pass, and so do {games} made-up games (seed {seed}).")


def _print_changes(changes: Iterable[ClauseChange]) -> None:
    for change in changes:
        _print_wrapped(change.lines(), "")
        console.result()


def _print_wrapped(lines: Iterable[str], margin: str) -> None:
    """A paragraph goes on under its sign. A line of logic is never broken."""
    for line in lines:
        is_logic = line.startswith("  ") and line[4:5] != ">"
        hanging = margin + (line[:6] if line.startswith("  ") else "  " if margin == "  " else "")
        wrapped = textwrap.fill(
            line, _WIDTH, initial_indent=margin, subsequent_indent=hanging, break_on_hyphens=False
        )
        console.result(margin + line if is_logic else wrapped)


def _aside(*remarks: str | None) -> str:
    return f"  ({', '.join(filter(None, remarks))})" if any(remarks) else ""


def _names(paths: Iterable[Path]) -> list[str]:
    return [each.as_posix() for each in paths]
