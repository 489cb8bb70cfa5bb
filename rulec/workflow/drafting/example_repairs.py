"""Repairs a story that is now a step short or a step long, so that it ends as it always did."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from rulec import ir
from rulec.compiler import CompiledRules
from rulec.diagnostics import RulesError
from rulec.engine.examples.lenient import surprises_in
from rulec.syntax import Node, ast, indented
from rulec.versions import members_of
from rulec.versions.assembly import as_amendment
from rulec.versions.members import composed

_MOST_TRIED = 14
"""Lines of one story, from its end."""


def repairs(
    rules: CompiledRules, stories: Mapping[str, Node]
) -> dict[str, tuple[CompiledRules, ir.Example]]:
    """Finds each story's variant with one step repeated or left out, in rules made for the trial.

    It may expect a wrong number, if no variant is right throughout.
    """
    trials = [(name, node, lines) for name, node in stories.items() for lines in _variants(node)]
    examples = (
        f'example "trial {number}"{"".join(x.words for x in node.all("mark"))}\n{indented(lines)}'
        for number, (_, node, lines) in enumerate(trials)
    )
    clause = 'add clause trial-0 "Trials", machinery\n' + indented(
        "\n".join(["> Trials.", *examples])
    )
    best: dict[str, tuple[int, ir.Example]] = {}
    try:
        tried = rules.plus(as_amendment(clause, path="the trials")) if trials else rules
    except RulesError:
        return {}
    scripts = {each.name: each for each in tried.ruleset.scripts}
    for number, (name, _, _) in enumerate(trials):
        surprises, _ = surprises_in(tried, trial := scripts[f"trial {number}"])
        if all(x.sort == "value" and type(x.actual) is int for x in surprises):
            best[name] = min(
                best.get(name, (len(surprises), trial)), (len(surprises), trial), key=lambda x: x[0]
            )
    return {name: (tried, trial) for name, (_, trial) in best.items()}


def _variants(example: Node) -> Iterator[str]:
    nodes = members_of(example)
    lines = [composed(each) for each in nodes]
    steps = [n for n, each in enumerate(nodes) if isinstance(each, ast.Call) or each.kind == "then"]
    for place in reversed(steps[-_MOST_TRIED:]):
        yield "\n".join([*lines[: place + 1], *lines[place:]])
        yield "\n".join([*lines[:place], *lines[place + 1 :]])
