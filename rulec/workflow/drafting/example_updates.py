"""Adds to a draft the older examples whose figures it changes, with the figures that hold now."""

from __future__ import annotations

import textwrap
from pathlib import Path
from typing import NamedTuple

from attrs import evolve

from rulec import ir
from rulec.compiler import CompiledRules
from rulec.diagnostics import Diagnostic, Source
from rulec.engine.examples import run_examples, unmet_expectations
from rulec.files import replace_file
from rulec.runtime import Value
from rulec.syntax import formatted, parse_rule, spliced
from rulec.versions import Folder
from rulec.workflow.drafting import unparse


class Refreshed(NamedTuple):
    """`changes` says what each replaced example now expects. `left` still fail."""

    changes: list[str]
    left: list[Diagnostic]


def refresh_examples(folder: Folder, draft: Source) -> Refreshed:
    """The draft's own examples say what the dealer means, so they are never rewritten."""

    def compiled(text: str) -> CompiledRules:
        return CompiledRules(
            evolve(folder.texts(), drafts=(evolve(draft, text=text),)), folder.path
        )

    rules, text = compiled(draft.text), draft.text
    changes: list[str] = []
    for outcome in run_examples(rules):
        example = outcome.example
        if outcome.failure and example.origin.path != draft.path:
            actual = unmet_expectations(rules, example)
            source, edits = _reworded(rules.ruleset, example, actual)
            if edits:
                text = f"{text.rstrip()}\n\n    replace {source.strip()}\n"
                changes += (f'"{example.name}": {each}' for each in edits)
    left = [each.failure for each in run_examples(compiled(text)) if each.failure]
    if changes:
        replace_file(Path(draft.path), formatted(evolve(draft, text=text)).encode())
    return Refreshed(changes, left)


def _reworded(
    ruleset: ir.Ruleset, example: ir.Example, actual: dict[ir.Origin, Value]
) -> tuple[str, list[str]]:
    """The example with each `expect … to be` that it does not meet set to what it gets."""
    whole = parse_rule(ruleset.written(example).source, example.origin.language)
    nodes = [each for each in whole.walk() if each.kind in ("expect", "expect_equal")]
    edits, changes = [], []
    for node, each in zip(nodes, ir.find(example.body, ir.Expect), strict=True):
        if each.origin in actual and node.kind == "expect_equal":
            new = unparse.literal(ruleset, each.actual.type, actual[each.origin])
            edits.append((node[1].span, new))
            changes.append(f"{node[0].words} is {new}, and was {node[1].words}")
    heading, _, body = spliced(whole.span, edits).expandtabs(4).partition("\n")
    return f"{heading}\n{textwrap.indent(textwrap.dedent(body), ' ' * 8)}", changes
