"""`rulec check` and `rulec build`."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

import click

from rulec.analysis import OBJECTION
from rulec.cli.terminal import console
from rulec.codegen import Build
from rulec.compiler import CompiledRules, load
from rulec.diagnostics import Diagnostic, RulesError
from rulec.engine.prose import prose_of
from rulec.english import counted
from rulec.generated_folder import build_folder, default_rulesets, stale_files
from rulec.proof.definitions import open_gaps
from rulec.serialise import JsonObject
from rulec.versions import read_folder
from rulec.workflow.folders import condensed


@click.command()
@click.argument("ruleset", required=False)
@click.option(
    "--ir", "as_ir", is_flag=True, help="Print the checked rules as JSON (not a stable format)."
)
@console.json_option
@click.pass_context
def check(context: click.Context, ruleset: str | None, as_ir: bool, as_json: bool) -> None:
    """Check rule files, and list the gaps that ask the dealer."""
    results: list[JsonObject] = []
    for spec in [ruleset] if ruleset else map(str, default_rulesets()):
        try:
            rules = load(spec)
            prose_of(rules)
            rules.loaded(Build.PLAIN)
        except RulesError as error:
            console.message(error)
            results.append({"ruleset": spec, "ok": False, "errors": _as_json(error.diagnostics)})
            continue
        assert rules.folder
        console.messages(condensed(rules.warnings, read_folder(rules.folder)))
        results.append(_summary(rules))
        if as_ir:
            from rulec.ir.serial import to_json

            click.echo(to_json(rules.ruleset))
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


def _gaps(rules: CompiledRules) -> list[JsonObject]:
    return [
        {"clause": case.origin.clause, "definition": definition.id, "rule": case.origin.words}
        for definition, case, _ in open_gaps(rules)
    ]


def _summary(rules: CompiledRules) -> JsonObject:
    return {
        **rules.to_json(),
        "ok": True,
        "warnings": _as_json(rules.warnings),
        "gaps": _gaps(rules),
    }


def _print_summary(rules: CompiledRules) -> None:
    ruleset, gaps = rules.ruleset, open_gaps(rules)
    counts = (
        f"{counted(len(ruleset.clauses), 'clause')}, {counted(len(ruleset.examples), 'example')}"
    )
    drafts = {each.path for each in rules.texts.drafts}
    objected = {
        each.labels[0].span.source.path for each in rules.warnings if each.code == OBJECTION
    }
    verdict = "compiles, but mend what is warned of" if drafts & objected else "is sound"
    console.result(f"{rules} {verdict}: {counts}. Fingerprint {ruleset.fingerprint}.")
    for draft in rules.texts.drafts:
        console.result(f"It includes the draft {draft.path}.")
    console.result("It may ask the dealer:" if gaps else "It never asks the dealer.")
    for definition, case, ask in gaps:
        question = ask.question.span.text[1:-1] if ask.question.span else case.origin.words
        console.result(f"  {case.origin.clause:<6} the {definition.id}: {question}")


def _as_json(diagnostics: Sequence[Diagnostic]) -> list[JsonObject]:
    return [
        {
            "message": each.message,
            "file": each.labels[0].span.source.path if each.labels else each.place,
            "line": each.labels[0].span.line if each.labels else None,
            "hint": each.hint,
        }
        for each in diagnostics
    ]
