"""Fills in the values in a ruleset's prose."""

from __future__ import annotations

from collections.abc import Sequence

from rulec import ir
from rulec.codegen import Build
from rulec.compiler import CompiledRules
from rulec.engine.run import Run
from rulec.engine.tracer import Tracer
from rulec.runtime import Value
from rulec.versions.model import Prose


def prose_of(rules: CompiledRules) -> dict[ir.Paragraph, str]:
    """Each paragraph's text, with its holes filled from the logic."""
    return {paragraph: "".join(texts) for paragraph, texts in pieces_of(rules).items()}


def prose_by_place(rules: CompiledRules) -> Prose:
    return {(each.origin.path, each.origin.line): text for each, text in prose_of(rules).items()}


def pieces_of(rules: CompiledRules) -> dict[ir.Paragraph, Sequence[str]]:
    """The text of each of a paragraph's `pieces`."""
    run = Run(Tracer(rules, Build.CHECKING))
    texts = run.consult(lambda: type(run.machine).PROSE(run.machine))
    return dict(zip(rules.ruleset.paragraphs, texts, strict=True))


def value_of(rules: CompiledRules, id: str, *subject: Value) -> Value:
    """Evaluates a definition that reads no state."""
    run = Run(Tracer(rules, Build.CHECKING))
    return run.consult(lambda: run.machine.DEFINITIONS[id](run.machine, *subject))
