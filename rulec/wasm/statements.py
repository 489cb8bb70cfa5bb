"""IR statements, and the made-up dealer who answers a definition's questions."""

from __future__ import annotations

from collections.abc import Sequence
from typing import assert_never

from attrs import evolve

from rulec import ir
from rulec.lowering import playing
from rulec.wasm import calls, layout, lists, loops, randomness, shapes
from rulec.wasm import wat as w
from rulec.wasm.scope import WasmScope
from rulec.wasm.storage import Storage, map_for_a_game
from rulec.wasm.task import Figure
from rulec.wasm.wat import call, const, i32, op


def block(scope: WasmScope, body: Sequence[ir.Statement]) -> str:
    lines = []
    for node in body:
        if isinstance(node, ir.Let):
            local = scope.function.local()
            lines.append(local.set(scope.value(node.value)))
            scope = scope.binding(node.name, local)
        else:
            lines.append(_statement(scope, node))
    return "\n".join(filter(None, lines))


def _statement(scope: WasmScope, node: ir.Statement) -> str:
    match node:
        case ir.If():
            return scope.branch(node.condition, scope.block(node.then), scope.block(node.otherwise))
        case ir.Block():
            return scope.block(node.body)
        case ir.ForEach():
            return _loop(scope, node)
        case ir.Change():
            return _change(scope, node)
        case ir.Say(verb="announce"):
            return "".join(map(scope.unread, filter(None, (node.text, node.listener))))
        case ir.Say(verb="refuse"):
            return w.GIVE_UP
        case ir.GoTo():
            return w.PHASE.set(scope.unit.text(node.phase))
        case ir.Call():
            return calls.run(scope, node)
        case ir.Give():
            assert scope.give
            setup, values = scope.function.hold_all([*map(scope.value, node.values)])
            return setup + scope.give(values)
        case ir.Assign():
            return w.Variable(scope.names[node.name]).set(scope.value(node.value))
        case ir.Note():
            return "".join(map(scope.unread, scope.unit.footprints.observable(node.label)))
        case ir.Return(value=value):
            if isinstance(value, ir.Ask):
                return _returned(scope, _answer(scope, node.origin, value))
            if scope.is_read:
                return _returned(scope, scope.value(value))
            return scope.unread(value) + f"(br {scope.exit})"
        case ir.Arbitrate():
            return _arbitration(scope, node)
        case (
            ir.Let()
            | ir.Say()
            | ir.Evaluate()
            | ir.Expect()
            | ir.ExpectQuestion()
            | ir.ExpectOutput()
            | ir.Tell()
            | ir.Answer()
        ):
            raise AssertionError(f"no game runs {node}")
        case _:
            assert_never(node)


def _loop(scope: WasmScope, node: ir.ForEach) -> str:
    turns, done = loops.settled(scope, node.source, node.body), scope.function.label()

    def turn(item: str) -> str:
        inner = scope.binding(node.variable, item)
        match node.body:
            # A turn that does nothing changes nothing, so every later one would do nothing too.
            case (ir.If(condition=test, otherwise=()) as only,) if _is_steady(scope, node, test):
                return inner.jump(test, done, False) + inner.block(only.then)
        return inner.block(node.body)

    return turns.setup + op(f"block {done}", turns.run(turn))


def _is_steady(scope: WasmScope, loop: ir.ForEach, test: ir.Expr) -> bool:
    footprint = scope.unit.footprints.of(test)
    is_own = any(each.name == loop.variable for each in ir.free_variables(test))
    return not (is_own or footprint.is_random or "meter" in footprint.effects)


def _returned(scope: WasmScope, value: str) -> str:
    return op(f"br {scope.exit}", value if scope.is_read else op("drop", value))


def _change(scope: WasmScope, node: ir.Change) -> str:
    unit, function = scope.unit, scope.function
    storage, type = Storage.of(unit, node.state), unit.ruleset.state[node.state].type
    if node.value is None and node.key is None:
        return storage.reset(scope)

    def changed(old: str, amount: str) -> str:
        match node.operation:
            case "add" | "subtract":
                return scope.checked(op(f"i64.{node.operation[:3]}", old, amount))
            case "append":
                return lists.appended(function, old, amount)
            case "extend":
                return call("extend", old, amount)
            case "remove":
                place = lists.place(scope, type.present.item, amount, loops.over(function, old))
                return call("removed", old, place)
        return amount

    def metered(old: str, amount: str) -> str:
        return function.using(changed(old, amount), lambda x: loops.meter(w.length(x), w.ONE) + x)

    amount = scope.value(node.value) if node.value else storage.variable
    return storage.change(scope, node.key, amount, metered if node.is_metered else changed)


def _arbitration(scope: WasmScope, node: ir.Arbitrate) -> str:
    """Exceptions that disagree are a mistake in the rules, which the plain machine words."""
    assert scope.callee
    agreed, own, type = scope.function.local(), scope.function.local(), scope.callee.type
    has_claim = op("i64.ne", agreed, const(layout.UNSET))
    clash = w.when(op("i32.eqz", shapes.equal(scope.unit, type, agreed, own)), w.GIVE_UP)
    lines = [agreed.set(const(layout.UNSET))]
    for claim in node.claims:
        made = own.set(scope.value(claim.value)) + w.when(has_claim, clash) + agreed.set(own)
        lines.append(scope.branch(claim.condition, made, ""))
    return "".join(lines) + w.when(has_claim, _returned(scope, agreed))


def _answer(scope: WasmScope, origin: ir.Origin, ask: ir.Ask) -> str:
    """Like a ruling, an answer stands for as long as what the question rested on does."""
    unit, function, callee = scope.unit, scope.function, scope.callee
    assert callee
    subject = ir.locals_of(callee.parameters)
    grounds = [ask.options or ir.NO_VALUE, *subject, *(each.value for each in ask.seen)]
    code = scope.unread(ask.question)
    setup, held = function.hold_all([*map(scope.value, grounds)])
    more, key = function.hold(function.allocated(held))
    type = unit.tuple_type(
        [ir.optional(ir.list_of(callee.type)), *(each.type for each in grounds[1:])]
    )
    known = map_for_a_game(
        unit, ("answers", callee.matter, *(each.words for each in ask.seen), type)
    )
    stream, at = i32(randomness.stream(unit, playing.DEALER)), function.local("i32")
    if ask.options:
        answer = lists.pick(evolve(scope, stream=stream, decide=None), callee.type, held[0])
    elif callee.type.present == ir.NUMBER:
        answer = lists.below(function, const(playing.MADE_UP_NUMBERS), stream)
    elif given := playing.MADE_UP_ANSWERS.get(callee.type.present.form):
        answer = const(unit.word(callee.type, given))
    else:
        answer = w.GIVE_UP
    gap = const(unit.figure(Figure("gap", callee.matter, origin.clause)))
    slot = call("slot", i32(known), shapes.as_key(unit, function, type, key), const(layout.UNSET))
    is_new = op("i64.eq", op("i64.load", at), const(layout.UNSET))
    asked = w.when(is_new, op("i64.store", at, answer), call("figure", gap, w.ONE))
    return code + setup + more + at.set(slot) + asked + op("i64.load", at)
