"""An event's stages as calls, and the ways to make up an input's arguments as strategies."""

from __future__ import annotations

from typing import Literal

from attrs import evolve, frozen

from rulec import ir
from rulec.ir import Op, ids

RANDOM_ADVICE = "random"
"""Every choice can be left to this strategy, which takes any legal option."""

_IS_TAKEN = ir.Local(ir.TRUTH, ids.synthetic("is taken"))
_POOL = ids.synthetic("options")
_BEGAN_IN = ir.Local(ir.TEXT, ids.synthetic("opening phase"))


@frozen
class Dispatch:
    """`main` calls the `handlers` by their ids. With none, it is the event's only rule itself."""

    main: ir.Procedure
    handlers: tuple[ir.Procedure, ...] = ()


def dispatch_of(event: ir.Event) -> Dispatch:
    parameters = tuple(ir.Variable(each.name, each.type) for each in event.parameters)
    if len(event.handlers) == 1 and not (only := event.handlers[0]).phases:
        return Dispatch(ir.Procedure(only.origin, event.name, parameters, only.body))
    body: list[ir.Statement] = []
    if any(each.phases for each in event.handlers):
        body.append(ir.Let(event.origin, _BEGAN_IN.name, ir.apply(Op.PHASE)))
    handlers: dict[str, ir.Procedure] = {}
    for place, handler in enumerate(event.handlers, 1):
        id = f"{event.name}: {handler.stage.replace(' stage ', ' ')}"
        id = f"{id} ({place})" if id in handlers else id
        handlers[id] = ir.Procedure(handler.origin, id, parameters, handler.body)
        call = ir.Call(handler.origin, "handler", id, ir.locals_of(event.parameters))
        is_due = ir.phase_test(_BEGAN_IN, handler.phases)
        body.append(ir.If(handler.origin, is_due, (call,)) if handler.phases else call)
    main = ir.Procedure(event.origin, event.name, parameters, tuple(body))
    return Dispatch(main, tuple(handlers.values()))


def advice_for(ruleset: ir.Ruleset, input: ir.Input) -> tuple[ir.Strategy, ...]:
    """What the ruleset writes takes the place of a built-in strategy of the same name."""
    built_in = []
    is_drawable = all(each.domain for each in input.event.parameters)
    if input.manner in ("default", "automatic"):
        built_in = [drawing(input.event, "default")]
    elif input.manner == "chance":
        built_in = [drawing(input.event, "draw")]
    elif input.manner == "chosen" and is_drawable:
        built_in = [draw := drawing(input.event, "draw"), evolve(draw, name=RANDOM_ADVICE)]
    built_in += filter(None, [default_for(input)])
    written = [each for each in ruleset.strategies if each.input == input.name]
    advice = {each.name: each for each in (*built_in, *written)}
    return tuple(advice.values())


def default_for(input: ir.Input) -> ir.Strategy | None:
    """Makes the strategy that takes a choice's defaults.

    An input that is only `taken by default` has its usual advice for that.
    """
    is_choice = input.has_default and input.manner in ("chosen", "observed")
    return drawing(input.event, "default") if is_choice else None


def drawing(event: ir.Event, sort: Literal["draw", "default"]) -> ir.Strategy:
    body: list[ir.Statement] = []
    for parameter in event.parameters:
        type, options, condition = parameter.type.present, parameter.domain, parameter.condition
        if sort == "default" and parameter.stated_default:
            value = parameter.stated_default
        elif options is None:
            value = parameter.default or ir.NO_VALUE
        elif parameter.several:
            # The options are worked out once, even where none is taken.
            pool, none = ir.Local(options.type, _POOL), ir.Apply(options.type, Op.LIST, ())
            if condition:
                # It is tested twice, and must not ask the dealer twice.
                body.append(ir.Let(event.origin, _IS_TAKEN.name, condition))
                condition = _IS_TAKEN
                options = ir.Conditional(options.type, condition, options, none)
            body.append(ir.Let(event.origin, _POOL, options))
            value = _several(parameter.several, pool, sort)
        elif sort == "default":
            value = ir.Apply(type, Op.ITEM, (ir.Literal(ir.NUMBER, 1), options))
        elif parameter.weights:
            value = evolve(parameter.weights, type=type, operation="pick")
        else:
            value = ir.Apply(type, Op.PICK, (options,))
        if condition:
            value = ir.Conditional(parameter.type, condition, value, ir.NO_VALUE)
        body.append(ir.Let(event.origin, parameter.name, value))
    body.append(ir.Give(event.origin, "choice", ir.locals_of(event.parameters)))
    return ir.Strategy(event.origin, "", event.name, sort, tuple(body))


def _several(several: ir.Several, options: ir.Expr, sort: Literal["draw", "default"]) -> ir.Expr:
    """A draw picks how many, and then which. A default takes the fewest, from the front."""
    one, item, count = ir.Literal(ir.NUMBER, 1), options.type.item, several.fewest
    if sort == "draw" and several.most != count:
        most = ir.apply(Op.COUNT, options)
        most = ir.apply(Op.MIN, several.most, most) if several.most else most
        count = ir.Apply(ir.NUMBER, Op.PICK, (ir.apply(Op.THROUGH, count, most),))
    if sort == "draw" and not several.may_repeat:
        return ir.Apply(options.type, Op.DRAW, (count, options))
    place = ir.Local(ir.NUMBER, ids.synthetic("place"))
    taken = ir.Apply(item, Op.ITEM, (one if several.may_repeat else place, options))
    each = ir.Apply(item, Op.PICK, (options,)) if sort == "draw" else taken
    return ir.Query(options.type, "map", place.name, ir.apply(Op.THROUGH, one, count), each)
