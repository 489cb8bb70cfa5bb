"""Splits a chance input into urns: the lists that its values are picked from, one after another."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

from rulec import ir
from rulec.diagnostics import printable, problem
from rulec.engine.display import compact, field_words, fields_of
from rulec.engine.privacy import privacy_of
from rulec.engine.run import Run
from rulec.engine.views import secrets_of
from rulec.english import capitalised
from rulec.runtime import Value, Values

_MOST_TICKETS = 10_000


class Urn(NamedTuple):
    """`size` of the `options` are picked for `slot`, which is a parameter or one die of one.

    `names` are the options as the public reads them, and `purpose` says what they are picked for.
    """

    slot: str
    purpose: str
    options: Sequence[Value]
    names: Sequence[str]
    size: int


Picker = Callable[[Urn, Sequence[Value] | None], Sequence[Value]]
"""Is given an urn, and what an entry that is already made holds for it. Gives the values picked."""


def is_drawn(ruleset: ir.Ruleset, input: ir.Input) -> bool:
    """A chance input with a generator of its own need not be uniform, so that makes it up."""
    advised = (each.input for each in ruleset.strategies if not each.name)
    return input.manner == "chance" and input.name not in advised


def is_concealed(run: Run, input: str) -> bool:
    return input in secrets_of(run.tracer.rules).blind


def arguments_by(run: Run, input: ir.Input, pick: Picker, made: Values | None = None) -> Values:
    """Works out an input's arguments in the run's present state, one urn at a time.

    A value with one option only says what the draw is for, as a pack's number does.
    """
    parameters, arguments, subjects = input.event.parameters, list[Value](), list[str]()
    for place, parameter in enumerate(parameters):
        options = run.options(input.name, arguments)
        if options is None:
            options = run.ruleset.values_of(parameter.type.present)
        if options == (None,):
            arguments.append(None)
            continue
        names = _names(run, parameter, options)
        if weights := run.weights(input, arguments):
            places = _tickets(input, weights)
            options, names = [options[x] for x in places], [names[x] for x in places]
        is_last, held = parameter is parameters[-1], None if made is None else made[place]
        purpose = capitalised(input.name) + (f": {', '.join(subjects)}" if subjects else "")
        if not is_last or len(subjects) < place:
            purpose += f" ({parameter.name})"
        urn = Urn(parameter.name, one_line(purpose), options, names, 1)
        if parameter.several:
            size = run.sizes(input, arguments).low or 0
            items = held if isinstance(held, tuple) else None
            arguments.append(_several(urn._replace(size=size), parameter.several, pick, items))
            continue
        is_given = len(options) == 1 and not is_last
        (value,) = options if is_given else pick(urn, None if made is None else [held])
        arguments.append(value)
        if (is_given or input.can_wait) and not is_concealed(run, input.name):
            name = names[options.index(value)]
            subjects.append(field_words(parameter.name, value) if type(value) is int else name)
    return tuple(arguments)


def one_line(text: str) -> str:
    """What is hashed must read back the same from a page."""
    return " ".join(printable(" ".join(text.split())).split())


def _tickets(input: ir.Input, weights: Sequence[int]) -> list[int]:
    """A likelier option is in the urn more often, so a checker needs to know of no weights."""
    unit = math.gcd(*weights)
    if sum(weights) > _MOST_TICKETS * unit:
        message = f"The weights of `{input.name}` add up to over {_MOST_TICKETS:,} in lowest terms."
        raise problem(message, place=input.event.origin.place, hint="Use smaller weights.")
    return [place for place, weight in enumerate(weights) for _ in range(weight // unit)]


def _several(urn: Urn, several: ir.Several, pick: Picker, held: Values | None) -> Values:
    if not several.may_repeat:
        return tuple(pick(urn, held)) if urn.size else ()
    dice = (
        urn._replace(slot=f"{urn.slot} {n}", purpose=f"{urn.purpose}, {n} of {urn.size}", size=1)
        for n in range(1, urn.size + 1)
    )
    return tuple(pick(die, held and held[n : n + 1])[0] for n, die in enumerate(dice))


def _names(run: Run, parameter: ir.Parameter, options: Sequence[Value]) -> list[str]:
    """Private texts, such as buyers' names, go by their places. No name has an entry's number."""
    is_worded = parameter.type.core.form in ("text", "record")
    if is_worded and privacy_of(run.tracer.rules).is_read_by(parameter.options):
        return [f"no. {place}" for place in range(1, len(options) + 1)]
    return [one_line(_name(each)) for each in options]


def _name(value: Value) -> str:
    fields = fields_of(value)
    return ", ".join(field_words(*each) for each in fields.items()) if fields else compact(value)
