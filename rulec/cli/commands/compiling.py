"""`rulec check` and `rulec build`."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

from rulec import ir
from rulec.cli.terminal import console
from rulec.codegen import Build
from rulec.compiler import Rules, load
from rulec.diagnostics import Diagnostic, RulesError
from rulec.engine.examples import prose_of
from rulec.generated_folder import build_folder, default_rulesets, stale_files


@click.command()
@click.argument("ruleset", required=False)
@click.option(
    "--ir", "as_ir", is_flag=True, help="Print the checked rules as JSON (not a stable format)."
)
@console.json_option
@click.pass_context
def check(context: click.Context, ruleset: str | None, as_ir: bool, as_json: bool) -> None:
    """Check rule files, and list the gaps that ask the dealer."""
    results = []
    for spec in [ruleset] if ruleset else map(str, default_rulesets()):
        try:
            rules = load(spec)
            prose_of(rules)
            rules._program(Build.PLAIN)
        except RulesError as error:
            console.message(error)
            results.append({"ruleset": spec, "ok": False, "errors": _as_json(error.diagnostics)})
            continue
        console.messages(rules._warnings)
        results.append(_summary(rules))
        if as_ir:
            from rulec.ir.serial import to_json

            click.echo(to_json(rules._ir))
        elif not as_json:
            _print_summary(rules)
    if as_json:
        console.result_json(results[0] if ruleset else results)
    context.exit(console.DONE if all(each["ok"] for each in results) else console.FAILED)


@click.command()
@click.option(
    "--check", "only_check", is_flag=True, help="Write nothing; fail if it is out of date."
)
@console.json_option
@click.pass_context
def build(context: click.Context, only_check: bool, as_json: bool) -> None:
    """Write each ruleset's latest version to generated/ as Python."""
    rulesets, folder = [load(path) for path in default_rulesets()], Path("generated")
    paths = stale_files(rulesets, folder) if only_check else build_folder(rulesets, folder)
    if as_json:
        console.result_json(
            {"stale" if only_check else "written": [each.as_posix() for each in paths]}
        )
    elif not paths:
        console.result("generated/ is up to date.")
    elif not only_check:
        console.result("\n".join(f"Wrote {path}" for path in paths))
    if only_check and paths:
        hint = "Run `rulec build`."
        console.messages(
            Diagnostic("This file is out of date.", hint=hint, place=str(p)) for p in paths
        )
        context.exit(console.FAILED)


def _gaps(ruleset: ir.Ruleset) -> list[dict[str, str]]:
    return [
        {"clause": case.origin.clause, "definition": definition.id, "rule": case.origin.words}
        for definition, case, _ in ruleset.gaps
    ]


def _summary(rules: Rules) -> dict[str, Any]:
    return {
        "ruleset": rules.name,
        "version": rules.version,
        "ok": True,
        "warnings": _as_json(rules._warnings),
        "gaps": _gaps(rules._ir),
    }


def _print_summary(rules: Rules) -> None:
    ruleset, gaps = rules._ir, _gaps(rules._ir)
    counts = f"{len(ruleset.clauses)} clauses, {len(ruleset.examples)} examples"
    console.result(f"{rules.name}@{rules.version} is sound: {counts}.")
    for draft in rules._texts.drafts:
        console.result(f"It includes the draft {draft.path}.")
    console.result("It may ask the dealer:" if gaps else "It never asks the dealer.")
    for gap in gaps:
        question = gap["rule"].partition('"')[2].removesuffix('"') or gap["rule"]
        console.result(f"  {gap['clause']:<6} the {gap['definition']}: {question}")


def _as_json(diagnostics: Sequence[Diagnostic]) -> list[dict[str, Any]]:
    return [
        {
            "message": each.message,
            "file": each.labels[0].span.source.path if each.labels else each.place,
            "line": each.labels[0].span.line if each.labels else None,
            "hint": each.hint,
        }
        for each in diagnostics
    ]
