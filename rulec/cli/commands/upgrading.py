"""`rulec upgrade`."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from rulec.cli.terminal import console, options
from rulec.cli.terminal.progress import progress_shown
from rulec.diagnostics import RulecError, problem
from rulec.english import counted, listed
from rulec.parallel import pool
from rulec.serialise import JsonObject
from rulec.versions import bundled_rulesets, rulesets_in
from rulec.versions.folders import PENDING_UPGRADE

if TYPE_CHECKING:
    from rulec.workflow.upgrading import Upgrade


@click.command()
@click.argument("ruleset", required=False)
@options.games
@click.option("--preview", is_flag=True, help="Test it and say what would change; change nothing.")
@console.json_option
@click.pass_context
def upgrade(
    context: click.Context, ruleset: str | None, games: Sequence[Path], preview: bool, as_json: bool
) -> None:
    """Bring your copy of the bundled rules up to date, keeping your amendments.

    With no RULESET, every copy in ./rulesets is upgraded.
    """
    bundled = {each.name for each in rulesets_in(bundled_rulesets())}
    copies = [str(each) for each in rulesets_in(Path("rulesets")) if each.name in bundled]
    if not ruleset and not copies:
        hint = "Run this in the folder that holds `rulesets`. `rulec init` makes a copy."
        raise problem("There is no copy of the bundled rules here.", hint=hint)
    results = []
    for each in [ruleset] if ruleset else copies:
        try:
            results.append(_upgrade(each, games, preview, as_json))
        except RulecError as error:
            if ruleset:
                raise
            console.message(error)
            results.append({"ruleset": Path(each).name, "passed": False, "failures": [str(error)]})
    if as_json:
        console.result_json(results[0] if ruleset else results)
    context.exit(console.DONE if all(each["passed"] for each in results) else console.FAILED)


def _upgrade(ruleset: str, games: Sequence[Path], preview: bool, as_json: bool) -> JsonObject:
    from rulec.workflow import folders, upgrading

    path = folders.own_folder(ruleset)
    if (path / PENDING_UPGRADE).is_dir() and not preview:
        upgrading.finish(path)
        console.message(f"Finished the upgrade of {path} that was cut short.")
    with pool(None) as executor, progress_shown() as progress:
        found = upgrading.review(ruleset, games, executor, progress)
    console.messages([*found.notices, *found.failures])
    is_due = bool(found.files) and not found.failures and not preview
    written = upgrading.upgrade(found) if is_due else []
    if not (found.files or preview):
        written = upgrading.rebuild(found.old)
    if not as_json:
        _print(found, written)
    return {**found.to_json(), "upgraded": is_due, "written": [x.as_posix() for x in written]}


def _print(found: Upgrade, written: Sequence[Path]) -> None:
    name, rules = found.old.path.name, found.rules
    if found.failures or rules is None:
        console.message(f"{name} cannot be upgraded. Nothing was changed, and it plays as before.")
        return
    edition, stamp = rules.ruleset.edition, rules.ruleset.stamp
    if not found.files:
        console.result(f"{name} {stamp} is up to date, at edition {edition}.")
        for path in written:
            console.result(f"  Wrote {path}, which was stale.")
        return
    versions, games = found.old.versions, counted(len(found.games), "saved game")
    span = " to ".join(dict.fromkeys((versions[0], versions[-1])))
    verb = "is" if written else "would be"
    console.result(f"{name} {stamp} {verb} upgraded to edition {edition}.")
    console.result(f"  Tested {span}, and replayed {games}. No result changes.")
    if found.kept:
        console.result(f"  Your own amendments stay as they are: {listed(found.kept, 'and', 50)}.")
    for each in found.arrived:
        how = "a draft, to adopt or delete" if each in found.new.drafts else "a new version"
        console.result(f"  {each.path} comes with rulec, and arrives as {how}.")
    console.result(
        f"  Wrote {counted(len(written), 'file')}." if written else "  Nothing was changed."
    )
