"""The sentences that take options away from a player's choice."""

from __future__ import annotations

import functools
from collections.abc import Iterator
from typing import Any, NamedTuple

from rulec import ir
from rulec.engine import unparse
from rulec.syntax import Node, ast, escape_braces
from rulec.telling.expressions import Teller
from rulec.workflow.building.conditions import conditions
from rulec.workflow.building.cues import Cue
from rulec.workflow.building.lexicon import Focus, Lexicon, TermScope, hints_of
from rulec.workflow.building.parts import Ration, Workbench, ration
from rulec.workflow.building.patch import Patch, guarded
from rulec.workflow.building.sentence import Option
from rulec.workflow.drafting.vocabulary import Term

_ANY = Option(None, "any", "any one", words="")


class _Decision(NamedTuple):
    input: ir.Input
    parameter: ir.Parameter
    chooser: Term
    opening: str
    scope: TermScope


def barring_sentence(bench: Workbench) -> None:
    """Such as: the offense may not choose Trick Play on first down."""
    _narrowing(bench, is_required=False)


def requiring_sentence(bench: Workbench) -> None:
    """Such as: the offense must choose two in overtime. It bars the others, where that is open."""
    _narrowing(bench, is_required=True)


def _narrowing(bench: Workbench, is_required: bool) -> None:
    sentence, patch, lexicon = bench
    input, parameter, chooser, opening, scope = sentence.require(
        "of", "which choice", _decisions(lexicon, "must" if is_required else "may not")
    ).thing
    kind, free = parameter.type.present, lexicon.vocabulary.free_name
    if is_required:
        which: Option[Any] = sentence.require(
            "which", kind.described, lexicon.values(kind), about="of"
        )
    else:
        which = sentence.require(
            "which", "", [_ANY, *lexicon.values(kind)], default="any", about="of"
        )
    uses = Ration([], [], "")
    if not is_required and which is not _ANY:
        uses = ration(bench, which.label.removeprefix("the "), chooser, "more than", "which")
    provided = conditions(bench, scope, is_needed=which is _ANY)
    sign = "is not" if is_required else "is"
    tests = [f"the {kind} {sign} {which.value}"] * (which is not _ANY) + provided.tests
    tests += map(unparse.denied, uses.is_left)
    patch.clause, barred = input.event.origin.clause, free("barred").replace(" ", "-")
    what = kind.described if which is _ANY else which.label
    patch.prose = f"{escape_braces(f'{opening} {what}')}{uses.prose}{provided.prose}."
    if not sentence.is_whole or sentence.is_sketch:
        return
    offered, left = _narrow(patch, input, parameter, f"that are not {barred}")
    if parameter.options:  # A choice is never left with nothing to choose.
        has_others = f"the number of {offered} is more than 1"
        tests.append(f"{which.value} is in {offered}" if is_required else has_others)
    if uses.spend:
        is_used = f"the {parameter.name} is {which.value}"
        patch.handle(
            f"when {input.name} before stage {unparse.stages_of(input.event)[0]}",
            guarded(uses.spend, [is_used]),
        )
    substitute = free(f"{barred} substitute")
    patch.add(f"{kind.described} is {barred} if {' and '.join(tests)}")
    said = f'as "{{{kind}}} may not be chosen", denied as "{{{kind}}} may be chosen"'
    patch.add(f"say {kind.described} is {barred} {said}")
    if _advise(patch, input, parameter, substitute):
        # The computer takes the first that is left, where it would have taken one that is barred.
        cases = (
            f"the first of ({left}) for certain if the {kind} is {barred}",
            f"otherwise the {kind}",
        )
        rule = "\n    ".join([f"the {substitute} of {kind.described} is", *cases])
        patch.add(rule, clause=lexicon.machinery)


def _narrow(patch: Patch, input: ir.Input, parameter: ir.Parameter, test: str) -> tuple[str, str]:
    """Narrows what is offered. Gives the words for what was, and for what is left."""
    path = patch.path_to(input.event.origin)
    lines = [each for each in path[-1].walk() if isinstance(each, ast.Takes)]
    line = lines[input.event.parameters.index(parameter)]
    everything = f"the {ir.plural(str(parameter.type.present))}"
    offered = unparse.operand(line.options.words) if line.options else everything
    left = f"{offered} {test}"
    if line.options:
        patch.replace([*path, line.options], [left])
    else:
        patch.replace([*path, line.parameter], [f"{line.parameter.words} from {left}"])
    return offered, left


def _advise(patch: Patch, input: ir.Input, parameter: ir.Parameter, substitute: str) -> bool:
    """Makes each strategy keep to the rule, and tells whether there is any."""
    place, ruleset = input.event.parameters.index(parameter), patch.vocabulary.ruleset
    advice = (x for x in ruleset.strategies if x.input == input.name and x.origin.span)
    paths = [patch.path_to(x.origin) for x in advice if x.sort in ("strategy", "generator")]
    for path in paths:
        for value in _chosen_in(path[-1], place):
            patch.replace([*path, value], [f"the {substitute} of ({value.words})"])
    return bool(paths)


def _chosen_in(strategy: Node, place: int) -> list[Node]:
    """Finds where a strategy settles one argument. What it goes on to choose may hang on that."""
    nodes = [*strategy.walk()]
    values = [y for x in nodes if isinstance(x, ast.Choose) for y in x.values[place : place + 1]]
    named = {each.words.removeprefix("the ") for each in values}
    bound: list[Node] = [x.value for x in nodes if isinstance(x, ast.Let) and x.name in named]
    return bound or [*values]


@functools.lru_cache(maxsize=4)
def _decisions(lexicon: Lexicon, verb: str) -> list[Option[_Decision]]:
    return [
        each for input in lexicon.ruleset.inputs for each in _decisions_in(lexicon, input, verb)
    ]


def _decisions_in(lexicon: Lexicon, input: ir.Input, verb: str) -> Iterator[Option[_Decision]]:
    """One whose options depend on an earlier answer is left out."""
    for each in input.event.parameters:
        kind = each.type.present
        if input.chooser and kind.form == "kind" and not ir.free_variables(each.options):
            assert input.chooser.span
            noun = Teller(lexicon.book).noun(ir.as_written(input.chooser))
            chooser, who = Term(input.chooser.span.text, input.chooser.type, noun), noun.text
            focus = Focus(input.event.origin.clause, phases=frozenset(input.phases))
            scope = lexicon.scope((Term.of_local(str(kind), kind),), focus)
            cue = Cue.of(each.name, input.name, "choose", "use", "call").leading_to(
                hints_of(lexicon.values(kind))
            )
            opening, key = f"{who} {verb} choose", f"{input.name}: {each.name}"
            label = f"{opening}, for its {each.name},"
            yield Option(
                _Decision(input, each, chooser, opening, scope), key, label, cue, 0, focus.clause
            )
