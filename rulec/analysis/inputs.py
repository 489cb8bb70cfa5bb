"""An input's own lines: when it is taken, what it takes, who makes it and how it is asked."""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Sequence

from attrs import evolve

from rulec import ir
from rulec.analysis.expressions.coercion import default_of
from rulec.analysis.expressions.inference import check, infer, text
from rulec.analysis.ranges import LIMITS, range_of
from rulec.analysis.symbols import EventSignature, Scope, Symbols, check_distinct
from rulec.diagnostics import Label, did_you_mean, mistake
from rulec.ir import Op, ids
from rulec.syntax import Node, ast, declared_language, fold, needs_language

_MANNERS: dict[str, ir.Manner] = {
    "chooser": "chosen",
    "chance": "chance",
    "automatic": "automatic",
    "by_default": "default",
}
_WHEN = ("during", "any_time", "precedes")
_ONCE = ("only_if", "typed", "shortcut", "question", "help", "title", "doubt")


def parameters_of(scope: Scope, signature: EventSignature) -> tuple[ir.Parameter, ...]:
    parameters = [*_as_written(scope, signature)]
    if signature.node.find("chooser") and scope.origin(signature.node).language >= 3:
        for place in reversed(range(len(parameters))):
            _drop_dead_ends(parameters, place)
    return tuple(parameters)


def _drop_dead_ends(parameters: list[ir.Parameter], place: int) -> None:
    """An earlier value that leaves this one no option is no option either."""
    later = parameters[place]
    if later.options is None or later.several or later.default:
        return
    is_open: ir.Expr = ir.apply(Op.NOT, ir.apply(Op.EMPTY, later.options))
    if later.condition:
        is_open = ir.apply(Op.OR, ir.apply(Op.NOT, later.condition), is_open)
    used = {each.name for each in ir.free_variables(is_open)}
    needed = [n for n in range(place) if parameters[n].name in used]
    if needed and ir.free_variables(later.options):
        earlier = parameters[needed[-1]]
        if (domain := earlier.domain) and not (earlier.several or earlier.condition):
            options = ir.Query(domain.type, "filter", earlier.name, domain, is_open)
            parameters[needed[-1]] = evolve(earlier, options=options)


def _as_written(scope: Scope, signature: EventSignature) -> Iterator[ir.Parameter]:
    for variable, takes in zip(signature.parameters, signature.node.takes, strict=True):
        for kinds in (
            ("optional", "default"),
            ("question",),
            ("headers",),
            ("exactly",),
            ("weight",),
        ):
            _check_once(takes.all(*kinds))
        options, guard = takes.options, takes.condition
        several, type = _several(scope, takes, variable.type), variable.type.present
        parameter = ir.Parameter(
            variable.name,
            variable.type,
            check(scope, options, type if several else ir.list_of(type)) if options else None,
            check(scope, guard, ir.TRUTH) if guard else None,
            default := default_in(scope, takes, variable.type),
            None if several else range_of(takes, variable.type),
            _words(scope, takes, "question"),
            tuple(each.text for each in takes.headers),
            default if takes.default else None,
            several,
        )
        yield (
            _weighted(scope, signature.node, takes.weight, parameter) if takes.weight else parameter
        )
        scope = scope.binding(variable)


def _weighted(scope: Scope, event: Node, node: ast.Expr, parameter: ir.Parameter) -> ir.Parameter:
    """What has no weight is no option, so nobody can enter it either."""
    if not event.find("chance") or parameter.several or not (domain := parameter.domain):
        hint = "Weigh one value at a time, with a `from`, in an input that is `left to chance`."
        raise mistake(node.span, "Only what chance picks from a list has a weight.", hint)
    item = ir.Variable(parameter.name, parameter.type.present)
    weight = check(scope.binding(item), node, ir.NUMBER)
    is_possible = ir.apply(Op.GT, weight, ir.Literal(ir.NUMBER, 0))
    options = ir.Query(domain.type, "filter", item.name, domain, is_possible)
    weights = ir.Query(ir.list_of(ir.NUMBER), "map", item.name, options, weight)
    return evolve(parameter, options=options, weights=weights)


def _several(scope: Scope, takes: ast.Takes, type: ir.Type) -> ir.Several | None:
    """`from` and `exactly` are dice, which may repeat. `out of` takes each item at most once."""
    pool, exactly, limits = takes.find("pool"), takes.exactly, takes.all(*LIMITS)
    if not (asked := pool or exactly):
        return None
    if type.present.form != "list":
        hint = f"Write `takes a list of {ir.plural(str(type.present))} called` and a name."
        raise mistake(asked.span, "This takes several values, so it must take a list.", hint)
    if exactly and not (pool or takes.find("options")):
        hint = "Add `from` and a list if they may repeat, or `out of` if they may not."
        raise mistake(exactly.span, "This does not say what to take them from.", hint)
    if exactly and limits:
        raise mistake(limits[0].span, "This already says `exactly` how many.", "Keep one of them.")
    if exactly:
        count = check(scope, exactly.value, ir.NUMBER)
        return ir.Several(count, count, may_repeat=not pool)
    sizes = range_of(takes, ir.NUMBER) or ir.Range(None, None)
    most = None if sizes.high is None else ir.Literal(ir.NUMBER, sizes.high)
    return ir.Several(ir.Literal(ir.NUMBER, max(0, sizes.low or 0)), most, may_repeat=False)


def check_input(scope: Scope, node: ast.Event, event: ir.Event) -> ir.Input:
    manner = _manner(node)
    for kinds in (_WHEN, *((each,) for each in _ONCE)):
        _check_once(node.all(*kinds))
    if not node.find(*_WHEN, "set_up"):
        hint = "Add a line `during` and its phases, or `at any time`."
        raise mistake(node.named.span, "This input does not say when it can be made.", hint)
    guard, chooser, by_default = node.condition, node.chooser, node.find("by_default")
    if drawn := by_default or (manner if manner is not chooser else None):
        _check_drawable(drawn, event.parameters)
    side = infer(scope, chooser.value) if chooser else None
    if chooser and side and side.type.form != "kind":
        hint = "Declare the players as a kind, such as `kind side: home, away`."
        raise mistake(
            chooser.value.span, f"{side.type.described.capitalize()} cannot choose.", hint
        )
    headers = [[(x.text, x) for x in each.headers] for each in node.takes]
    may_share = scope.origin(node).language > 2
    for each in headers if may_share else [[*itertools.chain(*headers)]]:
        check_distinct(each, "header")
    has_defaults = any(each.stated_default for each in event.parameters) and all(
        each.default or each.condition for each in event.parameters
    )
    shortcut, title = node.find("shortcut"), node.find("title")
    return ir.Input(
        event,
        scope.symbols.phases_of(node),
        check(scope, guard, ir.TRUTH) if guard else None,
        _MANNERS[manner.kind] if manner else "observed",
        side,
        is_secret=bool(chooser and chooser.find("secretly")),
        can_wait=bool(node.find("can_wait", "set_up")),
        is_setup=bool(node.find("set_up")),
        typed_as=_typed_as(scope.symbols, node, event.parameters),
        shortcut=shortcut.title if shortcut else None,
        has_default=bool(
            by_default or (has_defaults and (chooser or (node.find("precedes") and not manner)))
        ),
        question=_words(scope, node, "question"),
        help=_words(scope, node, "help"),
        title=title.title if title else "",
        query=_query(scope, node, event.parameters),
        stands_in_for=tuple(
            _stood_in_for(scope.symbols, x, node, event) for x in node.all("stand_in")
        ),
    )


def _query(scope: Scope, node: ast.Event, parameters: Sequence[ir.Parameter]) -> ir.Expr | None:
    if (line := node.doubt) is None:
        return None
    for each in parameters:
        scope = scope.binding(ir.Variable(each.name, each.type))
    condition = check(scope, line.condition, ir.TRUTH)
    return ir.Conditional(ir.TEXT, condition, text(scope, line.quoted), ir.Literal(ir.TEXT, ""))


def _stood_in_for(symbols: Symbols, line: Node, node: Node, event: ir.Event) -> str:
    other = symbols.event_signature(line.named)
    if not other.is_input or other.node.find("can_wait", "set_up"):
        hint = "Name an input that the game waits for, and takes no more once it is over."
        raise mistake(line.named.span, f"Nothing can stand in for `{other.name}`.", hint)
    if not (node.find("any_time") and node.find("can_wait")):
        hint = "Add the lines `at any time` and `can wait`."
        raise mistake(line.span, "A stand-in is made after the game is over.", hint)
    given = {(each.name, each.type) for each in other.parameters}
    for each in (x for x in event.parameters if (x.name, x.type) not in given):
        hint = "A stand-in takes some or all of the other input's values, under the same names."
        raise mistake(line.named.span, f"`{other.name}` takes no such `{each.name}`.", hint)
    return other.name


def with_precedence(symbols: Symbols, inputs: Sequence[ir.Input]) -> tuple[ir.Input, ...]:
    """Spells out each `before INPUT` as guards and rules on a flag that no rule can name."""
    found = {each.name: each for each in inputs}
    for input in inputs:
        if line := symbols.signatures[fold(input.name)].node.find("precedes"):
            with symbols.reporting():
                later = symbols.event_signature(line.named)
                if not later.is_input or later.node.find("precedes", "can_wait", "set_up"):
                    hint = "Name an input that the game waits for in a phase of its own."
                    raise mistake(line.named.span, f"Nothing can come before `{later.name}`.", hint)
                if input.can_wait:
                    hint = "Remove one of them."
                    raise mistake(line.span, "What `can wait` cannot come `before` another.", hint)
                if later.name in found:
                    origin = Scope(symbols, input.event.origin.clause).origin(line)
                    _precede(symbols, found, found[input.name], found[later.name], origin)
    return tuple(found.values())


def _precede(
    symbols: Symbols,
    inputs: dict[str, ir.Input],
    first: ir.Input,
    later: ir.Input,
    origin: ir.Origin,
) -> None:
    """`first` is made once each time that `later` falls due, and after any that came earlier."""
    claim = ir.Predicate(f"step `{first.name}`", "taken")
    id = ids.synthetic(f"step {first.name}")
    symbols.states[id] = ir.State(
        origin, id, f"{claim.subject} is {claim.word}", None, ir.TRUTH, ir.NO, claim
    )
    is_taken = ir.Read(ir.TRUTH, id, None)
    is_owed = _both(ir.apply(Op.NOT, is_taken), first.guard)
    inputs[first.name] = evolve(first, phases=later.phases, guard=_both(later.guard, is_owed))
    is_free = ir.apply(Op.NOT, is_owed)
    inputs[later.name] = evolve(later, guard=_both(later.guard, is_free))
    has_left = ir.apply(Op.NOT, ir.phase_test(ir.apply(Op.PHASE), later.phases))

    def rule(when: str, condition: ir.Expr | None, value: ir.Expr) -> ir.Handler:
        change = ir.Change(origin, "set", id, None, value)
        body = ir.If(origin, condition, (change,)) if condition else change
        return ir.Handler(origin, f"{when} stage {id}", (), (body,))

    for input in list(inputs.values()):
        handlers = input.event.handlers
        if input.name == first.name:
            handlers = (rule("before", None, ir.YES), *handlers)
        if input.name == later.name:
            handlers = (rule("before", is_taken, ir.NO), *handlers)
        elif later.phases and set(input.phases or later.phases) & set(later.phases):
            handlers = (*handlers, rule("after", _both(is_taken, has_left), ir.NO))
        inputs[input.name] = evolve(input, event=evolve(input.event, handlers=handlers))


def _both(one: ir.Expr | None, other: ir.Expr | None) -> ir.Expr:
    return ir.apply(Op.AND, one, other) if one and other else one or other or ir.YES


def _manner(node: Node) -> Node | None:
    lines = node.all(*_MANNERS)
    if sorted(each.kind for each in lines) == ["by_default", "chooser"]:
        if all(declared_language(each.span.source) == 1 for each in lines):
            raise needs_language(2, lines[1].span)
        return node.one("chooser")
    if len({each.kind for each in lines}) > 1:
        one, other = ("chosen by" if each.kind == "chooser" else each.words for each in lines[:2])
        hint = (
            "Keep one. A choice that leads to a roll is two inputs: one chosen, one left to chance."
        )
        message = f"An input cannot be both `{one}` and `{other}`."
        raise mistake(lines[1].span, message, hint, Label(lines[0].span))
    _check_once(lines)
    return next(iter(lines), None)


def _check_once(lines: Sequence[Node]) -> None:
    if len(lines) > 1:
        hint = "Keep one of them, or join them in one line."
        raise mistake(lines[1].span, "An input says this only once.", hint, Label(lines[0].span))


def default_in(scope: Scope, takes: ast.Takes, type: ir.Type) -> ir.Expr | None:
    if written := takes.default:
        value = check(scope, written, type)
        nodes = list(ir.walk(value))
        if any(
            not isinstance(x, ir.Literal) and getattr(x, "operation", None) is not Op.LIST
            for x in nodes
        ):
            hint = "Write the value itself, such as `no`, `0` or one of a kind."
            raise mistake(written.span, "A default is the same in every game.", hint)
        return value
    if (optional := takes.find("optional")) and default_of(type) is None:
        hint = "Only a number, a text, a list or a yes or no can be left out."
        raise mistake(optional.span, f"There is no empty {type}.", hint)
    return default_of(type) if optional else None


def _words(scope: Scope, node: Node, kind: str) -> ir.Expr | None:
    return text(scope, line.quoted) if (line := node.find(kind)) else None


def _check_drawable(manner: Node, parameters: Sequence[ir.Parameter]) -> None:
    for parameter in parameters:
        if manner.kind == "automatic":
            hint = "Remove `takes`, or write `taken by default`."
            raise mistake(manner.span, "An automatic input takes nothing.", hint)
        if not (parameter.domain or (manner.kind == "by_default" and parameter.default)):
            hint = f"Add `from` and a list after `takes {parameter.type.present.described}`."
            raise mistake(manner.span, f"There is nothing to draw `{parameter.name}` from.", hint)
        if manner.kind == "chance" and (count := parameter.several) and count.fewest != count.most:
            hint = "Add `, exactly` and the number."
            raise mistake(manner.span, f"This does not say how many `{parameter.name}`.", hint)


def _typed_as(symbols: Symbols, node: Node, parameters: Sequence[ir.Parameter]) -> tuple[str, ...]:
    typed = node.find("typed")
    records = [symbols.records.get(parameter.type.name) for parameter in parameters]
    fields = {fold(field.name): field.name for each in records if each for field in each.fields}
    for name in typed.children if typed else ():
        if fold(name.text) not in fields:
            hint = did_you_mean(
                name.text, fields, "List fields of the record that this input takes."
            )
            raise mistake(name.span, f"There is no field `{name.text}` to type.", hint)
    return tuple(fields[fold(name.text)] for name in typed.children) if typed else ()
