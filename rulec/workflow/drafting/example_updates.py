"""Adds to a draft the older examples whose figures it changes, with the figures that hold now."""

from __future__ import annotations

from pathlib import Path
from typing import Any, NamedTuple

from attrs import evolve

from rulec import ir
from rulec.compiler import Rules
from rulec.diagnostics import Diagnostic, Source
from rulec.engine.examples import run_examples, unmet_expectations
from rulec.syntax import parse_rule
from rulec.versions import Folder
from rulec.workflow.drafting import unparse
from rulec.workflow.folders import staged


class Refreshed(NamedTuple):
    """`changes` says what each replaced example now expects. `left` still fail."""

    changes: list[str]
    left: list[Diagnostic]


def refresh_examples(folder: Folder, draft: Source) -> Refreshed:
    """The draft's own examples say what the dealer means, so they are never rewritten."""

    def compiled(text: str) -> Rules:
        return Rules(evolve(folder.texts(), drafts=(evolve(draft, text=text),)), folder.path)

    rules, text = compiled(draft.text), draft.text
    changes: list[str] = []
    sources = {each.origin: each.source for clause in rules._ir.clauses for each in clause.logic}
    for outcome in run_examples(rules):
        example = outcome.example
        if outcome.failure and example.origin.path != draft.path:
            actual = unmet_expectations(rules, example)
            source, edits = _reworded(rules._ir, example, sources[example.origin], actual)
            if edits:
                text = f"{text.rstrip()}\n\n    replace {source.strip()}\n"
                changes += (f'"{example.name}": {each}' for each in edits)
    left = [each.failure for each in run_examples(compiled(text)) if each.failure]
    if changes:
        staged(Path(draft.path), text.encode()).replace(draft.path)
    return Refreshed(changes, left)


def _reworded(
    ruleset: ir.Ruleset, example: ir.Example, source: str, actual: dict[ir.Origin, Any]
) -> tuple[str, list[str]]:
    """The example with each `expect … to be` that it does not meet set to what it gets."""
    rule = parse_rule(source)
    text = rule.span.source.text
    written = [each for each in rule.walk() if each.kind in ("expect", "expect_equal")]
    checked = [each for each in ir.walk(example.body) if isinstance(each, ir.Expect)]
    edits: list[str] = []
    for node, expectation in reversed(list(zip(written, checked, strict=True))):
        if node.kind == "expect_equal" and expectation.origin in actual:
            about, old = node.children
            new = unparse.literal(ruleset, expectation.actual.type, actual[expectation.origin])
            text = text[: old.span.start] + new + text[old.span.end :]
            edits.insert(0, f"{about.words} is {new}, and was {old.words}")
    return text[rule.span.start :], edits
