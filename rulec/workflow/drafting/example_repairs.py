"""Repairs a story that is now a step short or a step long, so that it ends as it always did."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import suppress

from rulec.compiler import CompiledRules
from rulec.diagnostics import RulesError
from rulec.engine.examples.running import run_example
from rulec.syntax import Node, ast, indented, title
from rulec.versions import members_of
from rulec.versions.assembly import as_amendment
from rulec.versions.members import composed

_MOST_TRIED = 14
"""Lines of one story, from its end."""


def repairs(rules: CompiledRules, stories: Mapping[str, Node]) -> dict[str, str]:
    """Gives the text of each story that holds again with one step repeated or left out."""
    trials = [(name, lines) for name, node in stories.items() for lines in _variants(node)]
    if not trials:
        return {}
    examples = (f'example "{n}"\n{indented(lines)}' for n, (_, lines) in enumerate(trials))
    changes = 'add clause trial-0 "Trials", machinery\n' + indented(
        "\n".join(["> Trials.", *examples])
    )
    found: dict[str, str] = {}
    with suppress(RulesError):
        tried = rules.plus(as_amendment(changes, path="the trials"))
        scripts = {each.name: each for each in tried.ruleset.scripts}
        for number, (name, lines) in enumerate(trials):
            if name not in found and not run_example(tried, scripts[str(number)]).failure:
                marks = "".join(each.words for each in stories[name].all("mark"))
                found[name] = f"example {title(name)}{marks}\n{indented(lines)}"
    return found


def _variants(example: Node) -> Iterator[str]:
    nodes = members_of(example)
    lines = [composed(each) for each in nodes]
    steps = [n for n, each in enumerate(nodes) if isinstance(each, ast.Call) or each.kind == "then"]
    for place in reversed(steps[-_MOST_TRIED:]):
        yield "\n".join([*lines[: place + 1], *lines[place:]])
        yield "\n".join([*lines[:place], *lines[place + 1 :]])
