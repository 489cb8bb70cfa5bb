"""The sentences that take options away from a player's choice."""

from __future__ import annotations

import functools
from collections.abc import Iterator
from typing import Any, NamedTuple

from rulec import ir
from rulec.engine import unparse
from rulec.syntax import ast, escape_braces
from rulec.telling.expressions import Teller
from rulec.workflow.building.cues import Cue
from rulec.workflow.building.lexicon import Focus, Lexicon, TermScope, hints_of
from rulec.workflow.building.parts import Workbench, conditions
from rulec.workflow.building.patch import Patch
from rulec.workflow.building.sentence import Option
from rulec.workflow.drafting.vocabulary import Term

_ANY = Option(None, "any", "any one", words="")


class _Decision(NamedTuple):
    input: ir.Input
    parameter: ir.Parameter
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
    input, parameter, opening, scope = sentence.require(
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
    provided = conditions(bench, scope, is_needed=which is _ANY)
    sign = "is not" if is_required else "is"
    tests = [f"the {kind} {sign} {which.value}"] * (which is not _ANY) + provided.tests
    patch.clause, barred = input.event.origin.clause, free("barred").replace(" ", "-")
    what = kind.described if which is _ANY else which.label
    patch.prose = f"{escape_braces(f'{opening} {what}')}{provided.prose}."
    if not sentence.is_whole or sentence.is_sketch:
        return
    offered, left = _narrow(patch, input, parameter, f"that are not {barred}")
    tests += [f"{which.value} is in {offered}"] * bool(is_required and parameter.options)
    substitute = free(f"{barred} substitute")
    patch.add(f"{kind.described} is {barred} if {' and '.join(tests)}")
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
    choices = [(path, x) for path in paths for x in path[-1].walk() if isinstance(x, ast.Choose)]
    for path, choice in choices:
        for value in choice.values[place : place + 1]:
            patch.replace([*path, value], [f"the {substitute} of ({value.words})"])
    return bool(choices)


@functools.lru_cache(maxsize=4)
def _decisions(lexicon: Lexicon, verb: str) -> list[Option[_Decision]]:
    return [
        each for input in lexicon.ruleset.inputs for each in _decisions_in(lexicon, input, verb)
    ]


def _decisions_in(lexicon: Lexicon, input: ir.Input, verb: str) -> Iterator[Option[_Decision]]:
    """One that other values depend on is left out, since a substitute would need them anew."""
    parameters = input.event.parameters
    deciding = {
        x.name for x in ir.free_variables(tuple((x.condition, x.options) for x in parameters))
    }
    for each in parameters if input.chooser else ():
        kind = each.type.present
        is_free = each.name not in deciding and not ir.free_variables(each.options)
        if input.chooser and kind.form == "kind" and is_free:
            who = Teller(lexicon.book).noun(ir.as_written(input.chooser)).text
            focus = Focus(input.event.origin.clause, phases=frozenset(input.phases))
            scope = lexicon.scope((Term.of_local(str(kind), kind),), focus)
            cue = Cue.of(each.name, input.name, "choose", "use", "call").leading_to(
                hints_of(lexicon.values(kind))
            )
            opening, key = f"{who} {verb} choose", f"{input.name}: {each.name}"
            label = f"{opening}, for its {each.name},"
            yield Option(_Decision(input, each, opening, scope), key, label, cue, 0, focus.clause)
