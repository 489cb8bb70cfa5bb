"""The order of play: phases, inputs, events, their rules, procedures and strategies."""

from __future__ import annotations

from typing import Literal

from attrs import evolve

from rulec import ir
from rulec.analysis.inputs import check_input, parameters_of, with_precedence
from rulec.analysis.statements import HANDLER, PROCEDURE, Setting, block
from rulec.analysis.symbols import (
    EventSignature,
    ProcedureSignature,
    Scope,
    Symbols,
    check_distinct,
    duplicate,
)
from rulec.diagnostics import did_you_mean, mistake
from rulec.english import listed
from rulec.ir import ids
from rulec.syntax import ast, fold

_STAGES = {"before_stage": "before", "at_stage": "at", "after_stage": "after"}


def declare_play(symbols: Symbols) -> None:
    for _, phase in symbols.rules(ast.Phase):
        with symbols.reporting():
            name = phase.named
            if first := symbols.phases.get(fold(name.text)):
                raise duplicate(f"The phase `{name.text}`", name, first)
            symbols.phases[fold(name.text)] = name
            symbols.phase(name)
    for _, event in symbols.rules(ast.Event):
        with symbols.reporting(event.name):
            _declare_event(symbols, event)
            symbols.event_signature(event.named)
    for _, procedure in symbols.rules(ast.Procedure):
        with symbols.reporting(procedure.verb.text):
            _declare_procedure(symbols, procedure)


def opening_phase(symbols: Symbols) -> str:
    openings = [node for _, node in symbols.rules(ast.Opening)]
    if not openings:
        hint = "Declare a `phase`, and write `the game starts in` before its name."
        raise mistake(symbols.version.header.named.span, "The game has nowhere to start.", hint)
    if len(openings) > 1:
        raise duplicate("The start of the game", openings[1], openings[0], "Keep one.")
    return symbols.phase(openings[0].named)


def check_procedures(symbols: Symbols) -> tuple[ir.Procedure, ...]:
    signatures = {id(s.node): s for each in symbols.procedures.values() for s in each}
    procedures = []
    for rule, node in symbols.to_check(ast.Procedure):
        if signature := signatures.get(id(node)):
            with symbols.reporting():
                parameters = [slot for _, slot in signature.slots if isinstance(slot, ir.Variable)]
                scope = Scope.of(symbols, rule).binding(*parameters)
                body, origin = block(scope, node.body, PROCEDURE), scope.origin(node)
                procedures.append(ir.Procedure(origin, signature.id, tuple(parameters), body))
    return tuple(procedures)


def check_events(symbols: Symbols) -> tuple[tuple[ir.Event, ...], tuple[ir.Input, ...]]:
    handlers: dict[str, list[tuple[tuple[int, int], ir.Handler]]] = {}
    for rule, when in symbols.to_check(ast.When):
        with symbols.reporting():
            signature = symbols.event_signature(when.named)
            handlers.setdefault(signature.name, []).append(
                _handler(Scope.of(symbols, rule), when, signature)
            )
    events, inputs = [], []
    for rule, node in symbols.to_check(ast.Event):
        declared = symbols.signatures.get(fold(node.name))
        if declared is None or declared.node is not node:
            continue
        ranked = sorted(handlers.get(declared.name, []), key=lambda p: (p[0], p[1].origin.clause))
        with symbols.reporting():
            scope = Scope.of(symbols, rule)
            parameters = parameters_of(scope, declared)
            event = ir.Event(
                scope.origin(node), declared.name, parameters, tuple(h for _, h in ranked)
            )
            if declared.is_input:
                inputs.append(check_input(scope, node, event))
            else:
                events.append(event)
    symbols.inputs = {each.name: each for each in with_precedence(symbols, inputs)}
    return tuple(events), tuple(symbols.inputs.values())


def check_strategies(symbols: Symbols) -> tuple[ir.Strategy, ...]:
    strategies: dict[tuple[str, str], ir.Strategy] = {}
    for rule, node in symbols.to_check(ast.Strategy):
        with symbols.reporting():
            scope = Scope.of(symbols, rule)
            signature = symbols.event_signature(node.named)
            if not signature.is_input:
                message = f"`{signature.name}` is an event, so nobody chooses or sees it."
                raise mistake(node.named.span, message, "Name an input here.")
            name = title.text if (title := node.find("STRING")) else ""
            if first := strategies.get((signature.name, name)):
                raise duplicate(f"This {node.kind}", node, symbols.nodes[first.origin])
            setting = Setting(f"a {node.kind}", ("choose",), signature)
            body = block(scope, node.body, setting)
            sort: Literal["generator", "strategy"] = (
                "generator" if node.kind == "generator" else "strategy"
            )
            strategy = ir.Strategy(scope.origin(node), name, signature.name, sort, body)
            strategies[signature.name, name] = strategy
    return tuple(strategies.values())


def _declare_event(symbols: Symbols, node: ast.Event) -> None:
    for line in node.lines if node.kind == "event" else ():
        if line.kind not in ("takes", "stages"):
            raise mistake(
                line.span, "Only an input can say this.", "An event has only `takes` and stages."
            )
    if first := symbols.signatures.get(fold(node.name)):
        raise duplicate(f"`{node.name}`", node.named, first.node.named)
    parameters = []
    brings_a_record = False
    for takes in node.takes:
        parameter = symbols.parameter(takes.parameter)
        if node.kind == "event" and takes.terms:
            hint = "An event takes its values from the `then` that sets it off."
            raise mistake(takes.terms[0].span, "Only an input can say this.", hint)
        if takes.condition:
            parameter = evolve(parameter, type=ir.optional(parameter.type))
        record = symbols.records.get(parameter.type.present.name)
        if record and node.kind == "input" and not takes.find("options"):
            if brings_a_record:
                hint = "Rulings tell records apart by their entry. Give each an input of its own."
                raise mistake(takes.span, "An input brings at most one new record.", hint)
            brings_a_record = True
            symbols.records[record.name] = evolve(record, has_identity=True)
        parameters.append(parameter)
    check_distinct([(p.name, n) for p, n in zip(parameters, node.takes, strict=True)], "name")
    stages = node.stages
    check_distinct([(stage.text, stage) for stage in stages], "stage")
    names = tuple(fold(stage.text) for stage in stages) or ("main",)
    signature = EventSignature(node.name, node.kind == "input", tuple(parameters), names, node)
    symbols.signatures[fold(node.name)] = signature


def _declare_procedure(symbols: Symbols, node: ast.Procedure) -> None:
    slots: list[tuple[str, ir.Variable | str]] = []
    words = [fold(node.verb.text)]
    for preposition, slot in node.slots:
        if isinstance(slot, ast.Reference) or _is_a_fixed_word(symbols, slot):
            word = slot if isinstance(slot, ast.Reference) else slot.type
            slots.append((preposition, fold(word.name)))
            words += [preposition, slot.words]
        else:
            slots.append((preposition, parameter := symbols.parameter(slot)))
            words += [preposition, ids.typed(str(parameter.type))]
    named = zip(slots, node.slots, strict=True)
    check_distinct([(s.name, n) for (_, s), (_, n) in named if isinstance(s, ir.Variable)], "name")
    signature = ProcedureSignature(" ".join(filter(None, words)), tuple(slots), node)
    others = symbols.procedures.setdefault(words[0], [])
    for other in others:
        if fold(other.id) == fold(signature.id):
            raise duplicate(f"`to {signature.id}`", node.verb, other.node.verb)
    others.append(signature)
    symbols.index.declare(signature.symbol)


def _is_a_fixed_word(symbols: Symbols, slot: ast.Parameter) -> bool:
    """In `to deal an autograph`, no type is called `autograph`."""
    is_plain = slot.type.kind == "named_type" and not slot.called
    return is_plain and not symbols.named_type(slot.type.name)


def _handler(
    scope: Scope, node: ast.When, signature: EventSignature
) -> tuple[tuple[int, int], ir.Handler]:
    symbols, stages, written = scope.symbols, signature.stages, node.stage
    # A stage that an amendment adds leaves the older rules at the one stage that there was.
    declared = signature.node.stages
    own = [fold(x.text) for x in declared if x.span.source == signature.node.span.source] or stages
    stage = fold(written.name) if written else own[0]
    choices = f"Its stages are {listed(stages, 'and')}."
    if written is None and len(own) > 1:
        hint = f"Add `at stage`, `before stage` or `after stage` and a name. {choices}"
        raise mistake(node.named.span, "This rule does not say at which stage it applies.", hint)
    if written and stage not in stages:
        hint = did_you_mean(stage, stages, choices)
        raise mistake(
            written.named.span, f"`{signature.name}` has no stage `{written.name}`.", hint
        )
    side = _STAGES[written.kind] if written else "at"
    scope = scope.binding(*signature.parameters)
    body = block(scope, node.body, HANDLER)
    handler = ir.Handler(scope.origin(node), f"{side} stage {stage}", symbols.phases_of(node), body)
    return (stages.index(stage), list(_STAGES.values()).index(side)), handler
