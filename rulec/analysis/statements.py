"""Statements to typed IR."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Literal

from attrs import frozen

from rulec import ir
from rulec.analysis.expectations import EXPECTATIONS, TELLINGS, expectation, telling
from rulec.analysis.expressions.attributes import parameter_hints
from rulec.analysis.expressions.coercion import coerce, mismatch, present
from rulec.analysis.expressions.inference import check, infer, loop, text
from rulec.analysis.index import Symbol
from rulec.analysis.inputs import default_in
from rulec.analysis.symbols import EventSignature, ProcedureSignature, Scope
from rulec.diagnostics import RulesError, did_you_mean, mistake
from rulec.english import counted, listed
from rulec.ir import ids
from rulec.syntax import Node, ast, fold

_CHANGES = ("set", "add_to", "subtract_from", "remove_from", "mark_as", "unmark", "reset")
_ACTS = (*_CHANGES, "announce", "go_to", "end_game", "then", "call", "refuse")
_CHECKS = (*EXPECTATIONS, "expect_refusal")
_VERBS: dict[str, Literal["announce", "refuse", "notice"]] = {
    "announce": "announce",
    "refuse": "refuse",
    "notice": "notice",
}


@frozen
class Setting:
    """Where statements stand, which decides what they may do."""

    described: str
    allows: tuple[str, ...]
    advised: EventSignature | None = None


HANDLER = Setting("a `when` rule", _ACTS)
PROCEDURE = Setting("a procedure", _ACTS + _CHECKS)
EXAMPLE = Setting("an example", _ACTS + _CHECKS + TELLINGS)
SHEET = Setting("a sheet", ("then", "refuse", "notice"))


def block(
    scope: Scope, nodes: Sequence[ast.Statement], setting: Setting
) -> tuple[ir.Statement, ...]:
    """Goes on after a faulty statement, unless later ones may lean on its name."""
    statements: list[ir.Statement] = []
    for node in nodes:
        if isinstance(node, ast.Let):
            value = infer(scope, node.value)
            statements.append(ir.Let(scope.origin(node), node.name, value))
            scope = scope.binding(ir.Variable(node.name, value.type, span=node.named.span))
        else:
            with scope.symbols.reporting():
                statements += _statements(scope, node, setting)
    return tuple(statements)


def _statements(scope: Scope, node: ast.Statement, setting: Setting) -> tuple[ir.Statement, ...]:
    if isinstance(node, ast.Choose) and setting.advised:
        return _choice(scope, node, setting.advised)
    return (_statement(scope, node, setting),)


def _statement(scope: Scope, node: ast.Statement, setting: Setting) -> ir.Statement:
    origin = scope.origin(node)
    match node:
        case ast.If():
            condition = check(scope, node.condition, ir.TRUTH)
            then = block(scope, node.body, setting)
            otherwise = block(scope, node.otherwise.body if node.otherwise else (), setting)
            return ir.If(origin, condition, then, otherwise)
        case ast.Guarded():
            action = _statements(scope, node.action, setting)
            return ir.If(origin, check(scope, node.condition, ir.TRUTH), action)
        case ast.ForEach():
            variable, source = loop(scope, node.loop)
            body = block(scope.binding(variable), node.body, setting)
            return ir.ForEach(origin, variable.name, source, body)
        case ast.Repeat():
            most, lasting = node.repetition.most, node.repetition.condition
            turns = ir.apply(ir.Op.THROUGH, ir.Literal(ir.NUMBER, 1), check(scope, most, ir.NUMBER))
            condition = check(scope, lasting, ir.TRUTH) if lasting else ir.YES
            turn = ir.If(origin, condition, block(scope, node.body, setting))
            return ir.ForEach(origin, ids.synthetic("repetition"), turns, (turn,))
        case ast.Let() | ast.Choose():  # Their callers take those that are in place.
            raise _out_of_place(node, setting)
        case _ if node.kind not in setting.allows:
            raise _out_of_place(node, setting)
        case ast.Say():
            listener = _listener(scope, node.listener) if node.listener else None
            return ir.Say(origin, _VERBS[node.kind], text(scope, node.quoted), listener)
        case ast.GoTo():
            return ir.GoTo(origin, scope.symbols.phase(node.phase))
        case ast.EndGame():
            return ir.GoTo(origin, ir.GAME_OVER)
        case ast.Then():
            return _then(scope, node, setting)
        case ast.Call():
            return _call(scope, node)
        case ast.Set() | ast.Update() | ast.Mark() | ast.Reset():
            return _change(scope, node)
        case ast.Narration() | ast.Picture():
            return telling(scope, node)
        case _:
            return expectation(scope, node)


def _listener(scope: Scope, node: ast.Expr) -> ir.Expr:
    if (side := present(infer(scope, node), node)).type.form != "kind":
        raise mismatch(node, side.type, "a side", "Name one of those who make choices.")
    return side


def _out_of_place(node: Node, setting: Setting) -> RulesError:
    homes = {"choose": "a strategy or a generator", "notice": "a sheet", "picture": "an example"}
    if node.kind == "narration":
        hint = "Prose goes between a clause's rules. Inside a rule, start a note with `#`."
        return mistake(node.span, "I did not expect prose here.", hint)
    home = homes.get(node.kind, "an example" if node.kind in _CHECKS else "a `when` rule")
    return mistake(
        node.span, f"This cannot be done in {setting.described}.", f"It belongs in {home}."
    )


def _change(scope: Scope, node: ast.Change) -> ir.Change:
    origin = scope.origin(node)
    if isinstance(node, ast.Mark):
        flag = _flag(scope, node)
        return ir.Change(
            origin, "set", flag.state, flag.key, ir.YES if node.kind == "mark_as" else ir.NO
        )
    if isinstance(node, ast.Reset):
        if whole := _whole_state(scope, node.target):
            return ir.Change(origin, "reset", whole, None, None)
        target = _target(scope, node.target)
        return ir.Change(origin, "reset", target.state, target.key, None)
    place, given = node.target, node.value
    target = _target(scope, place)
    type = target.type
    operation: Literal["set", "add", "subtract", "append", "extend", "remove"]
    value = infer(scope, given, [type])
    if node.kind == "set":
        operation = "set"
    elif type == ir.NUMBER and node.kind != "remove_from":
        operation = "add" if node.kind == "add_to" else "subtract"
    elif type.form != "list" or node.kind == "subtract_from":
        wanted = {"add_to": "a number or a list", "subtract_from": "a number"}
        hint = "Use `subtract` for a number, `remove` for a list and `set` for anything."
        raise mismatch(place, type, wanted.get(node.kind, "a list"), hint)
    elif node.kind == "add_to" and value.type.present.form == "list":
        operation = "extend"
    else:
        operation, type = "append" if node.kind == "add_to" else "remove", type.item
    return ir.Change(origin, operation, target.state, target.key, coerce(value, type, given))


def _target(scope: Scope, node: ast.Expr) -> ir.Read:
    match node:
        case ast.Attribute(owners=[owner]) if keyed := _keyed_state(scope, node.attribute, owner):
            return keyed
    target = infer(scope, node)
    if not isinstance(target, ir.Read):
        hint = "Only what is declared with `state` changes during a game, one value at a time."
        raise mistake(node.span, f"`{node.words}` cannot be changed.", hint)
    return target


def _keyed_state(scope: Scope, name: Node, owner: ast.Expr) -> ir.Read | None:
    key = infer(scope, owner, parameter_hints(scope.symbols, name.text, 0, 1))
    for attribute in scope.symbols.attributes.get(fold(name.text), ()):
        if attribute.parameters == (key.type.present,):
            read = scope.symbols.use(attribute, name, [present(key, owner)])
            return read if isinstance(read, ir.Read) else None
    return None


def _whole_state(scope: Scope, node: Node) -> str | None:
    states = scope.symbols.states.values() if node.kind == "reference" else ()
    named = [state for state in states if fold(state.name) == fold(node.name)]
    return _noted(scope, named[0], node.named) if len(named) == 1 else None


def _noted(scope: Scope, state: ir.State, name: Node) -> str:
    declared = scope.symbols.nodes[state.origin].named
    scope.symbols.index.note(name.span, Symbol("state", state.name, declared.span), state.type)
    return state.id


def _flag(scope: Scope, node: ast.Mark) -> ir.Read:
    subject, name = node.subject, node.named
    flags = [state for state in scope.symbols.states.values() if state.type == ir.TRUTH]
    for state in flags:
        if subject.kind == "reference" and fold(state.id) == fold(
            ids.predicate(subject.name, name.text)
        ):
            return ir.Read(ir.TRUTH, _noted(scope, state, name), None)
    known = [state.predicate.word if state.predicate else state.name for state in flags]
    if fold(name.text) in map(fold, known):
        keyed = _keyed_state(scope, name, subject)
        if keyed and keyed.type == ir.TRUTH:
            return keyed
    hint = did_you_mean(
        name.text, known, f"Declare it, as in `state each team may be {name.text}`."
    )
    raise scope.symbols.unknown(name, f"`{subject.words}` cannot be marked as `{name.text}`.", hint)


def _arguments(
    scope: Scope, node: Node, given: Sequence[ast.Expr], signature: EventSignature
) -> tuple[ir.Expr, ...]:
    """The last values can be left out, as far as the input lets them."""
    parameters, lines = signature.parameters, signature.node.takes
    needed = [p for p, each in enumerate(lines, 1) if not each.find("optional", "default", "guard")]
    if not max(needed, default=0) <= len(given) <= len(parameters):
        wanted = listed((each.type.described for each in parameters), "and") or "nothing"
        message = f"This gives {counted(len(given), 'value')}, but it takes {wanted}."
        hint = "Give them in that order, with commas between. One `by default` can be left out."
        raise mistake(node.span, message, hint)
    values = [check(scope, each, p.type) for each, p in zip(given, parameters, strict=False)]
    omitted = zip(parameters[len(given) :], lines[len(given) :], strict=True)
    return (*values, *(default_in(scope, line, each.type) or ir.NO_VALUE for each, line in omitted))


def _choice(scope: Scope, node: ast.Choose, signature: EventSignature) -> tuple[ir.Statement, ...]:
    """A default that is left out stands only where the input asks for that value."""
    origin, values = scope.origin(node), _arguments(scope, node, node.values, signature)
    input = scope.symbols.inputs.get(signature.name)
    parameters, count = input.event.parameters if input else (), len(node.values)
    if not any(each.condition and each.default for each in parameters[count:]):
        return (ir.Give(origin, "choice", values),)
    held = {each.name: ir.Local(each.type, ids.synthetic(each.name)) for each in parameters}
    renamed = ir.bottom_up(lambda x: held.get(x.name, x) if isinstance(x, ir.Local) else x)
    lets = []
    for place, (each, value) in enumerate(zip(parameters, values, strict=True)):
        if each.condition and place >= count:
            value = ir.Conditional(each.type, renamed(each.condition), value, ir.NO_VALUE)
        lets.append(ir.Let(origin, held[each.name].name, value))
    return *lets, ir.Give(origin, "choice", tuple(held.values()))


def _then(scope: Scope, node: ast.Then, setting: Setting) -> ir.Call:
    signature = scope.symbols.event_signature(node.named)
    arguments = _arguments(scope, node, node.arguments, signature)
    if signature.is_input and setting is HANDLER:
        hint = "Only the dealer and the players make entries. Declare an `event` for this."
        raise mistake(
            node.named.span, f"`{signature.name}` is an input, which no rule can make.", hint
        )
    if not signature.is_input and (setting is SHEET or node.kind == "expect_refusal"):
        raise mistake(
            node.named.span, f"`{signature.name}` is not an input.", "Name an input here."
        )
    origin = scope.origin(node)
    if node.kind == "expect_refusal":
        return ir.Call(origin, "refused input", signature.name, arguments)
    return ir.Call(origin, "input" if signature.is_input else "event", signature.name, arguments)


def _call(scope: Scope, node: ast.Call) -> ir.Call:
    verb, slots = node.verb, node.slots
    signatures = scope.symbols.procedures.get(fold(verb.text), [])
    candidates = [each for each in signatures if _is_worded_like(each, slots)]
    # Fixed words outrank values, so `deal an autograph` is not read as dealing a name.
    candidates.sort(key=lambda each: (-sum(isinstance(s, str) for _, s in each.slots), each.id))
    failure = None
    for signature in candidates:
        try:
            arguments = tuple(
                check(scope, given, slot.type)
                for (_, slot), (_, given) in zip(signature.slots, slots, strict=True)
                if isinstance(slot, ir.Variable)
            )
        except RulesError as error:
            failure = failure or error
        else:
            scope.symbols.index.note(verb.span, signature.symbol)
            return ir.Call(scope.origin(node), "procedure", signature.id, arguments)
    if failure:
        raise failure
    if signatures:
        hint = f"There is {listed((f'`to {each.id}`' for each in signatures), 'and')}."
        raise mistake(node.span, f"No way to `{verb.text}` is worded like this.", hint)
    verbs = [*scope.symbols.procedures, "let", "set", "add", "subtract", "remove", "mark", "reset"]
    verbs += ["announce", "then", "refuse", "choose", "expect", "otherwise"]
    hint = did_you_mean(verb.text, verbs, f"Say how, in a procedure that starts `to {verb.text}`.")
    raise scope.symbols.unknown(verb, f"I do not know how to `{verb.text}`.", hint)


def _is_worded_like(signature: ProcedureSignature, slots: Sequence[tuple[str, Node]]) -> bool:
    if [word for word, _ in signature.slots] != [word for word, _ in slots]:
        return False
    return all(
        isinstance(given, ast.Reference) and fold(given.name) == slot
        for (_, slot), (_, given) in zip(signature.slots, slots, strict=True)
        if isinstance(slot, str)
    )
