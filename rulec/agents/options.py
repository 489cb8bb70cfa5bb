"""The arguments that an input can take on a machine: all of them, or one pick at a time."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from rulec import ir, runtime
from rulec.runtime import Value, Values


class Pick(NamedTuple):
    """One value of `options`, or if it `is_count` the length of a list."""

    options: Sequence[Value]
    weights: Sequence[int] | None = None
    is_count: bool = False


def picked_arguments(
    machine: runtime.Machine, input: ir.Input, choose: Callable[[Pick], int]
) -> Values:
    """Makes the picks that the built-in draw would. `choose` gives a place among the options."""
    arguments: list[Value] = []

    def taken(pick: Pick) -> int:
        if not pick.options:
            raise runtime.Fault(f"There is nothing to pick from for `{input.name}`.")
        return choose(pick)

    for parameter, terms in zip(
        input.event.parameters, machine.INPUTS[input.name].parameters, strict=True
    ):
        if (options := _options(machine, terms, arguments)) is None:
            arguments.append(None)
        elif not parameter.several:
            weights = terms.weights(machine, *arguments) if terms.weights else None
            arguments.append(options[taken(Pick(options, weights))])
        else:
            counts = _counts(machine, parameter.several, terms, arguments, len(options))
            is_exact = parameter.several.most == parameter.several.fewest
            count = counts[0 if is_exact and counts else taken(Pick(counts, is_count=True))]
            rest = [*options]
            take = rest.__getitem__ if parameter.several.may_repeat else rest.pop
            arguments.append(tuple([take(taken(Pick(rest))) for _ in range(count)]))
    return tuple(arguments)


def all_arguments(
    machine: runtime.Machine, input: ir.Input, earlier: Values = ()
) -> Iterator[Values]:
    """A list is given once, in the order of its options."""
    if len(earlier) == len(input.event.parameters):
        yield earlier
        return
    several = input.event.parameters[len(earlier)].several
    terms = machine.INPUTS[input.name].parameters[len(earlier)]
    options = _options(machine, terms, earlier)
    values = iter([None] if options is None else options)
    if several and options is not None:
        choose = (
            itertools.combinations_with_replacement
            if several.may_repeat
            else itertools.combinations
        )
        counts = _counts(machine, several, terms, earlier, len(options))
        values = (each for count in counts for each in choose(options, count))
    for each in values:
        yield from all_arguments(machine, input, (*earlier, each))


def lacking(machine: runtime.Machine, input: ir.Input, arguments: Values) -> Pick | None:
    """The options of the first argument that is not among them, if there is one."""
    parameters = zip(input.event.parameters, machine.INPUTS[input.name].parameters, strict=True)
    for place, (parameter, terms) in enumerate(parameters):
        if terms.options and (options := _options(machine, terms, arguments[:place])) is not None:
            value = arguments[place]
            values = value if parameter.several and isinstance(value, tuple) else (value,)
            if not all(each in options for each in values):
                return Pick(options)
    return None


def is_enumerable(input: ir.Input) -> bool:
    return all(each.domain for each in input.event.parameters)


def _options(
    machine: runtime.Machine, terms: runtime.Parameter, earlier: Sequence[Value]
) -> Values | None:
    """None if the parameter is not taken."""
    is_taken = terms.condition is None or terms.condition(machine, *earlier)
    return terms.options(machine, *earlier) if is_taken and terms.options else None


def _counts(
    machine: runtime.Machine,
    several: ir.Several,
    terms: runtime.Parameter,
    earlier: Sequence[Value],
    options: int,
) -> range:
    assert terms.fewest
    fewest = max(0, terms.fewest(machine, *earlier))
    most = terms.most(machine, *earlier) if terms.most else options
    return range(fewest, 1 + (max(0, most) if several.may_repeat else min(most, options)))
