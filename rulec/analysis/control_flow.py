"""The order of play: phases, inputs, events, their rules, procedures and strategies."""

from __future__ import annotations

from typing import Literal

from attrs import evolve

from rulec import ir
from rulec.analysis.inputs import check_input, parameters_of, with_precedence
from rulec.analysis.statements import HANDLER, PROCEDURE, Setting, block, slots_of
from rulec.analysis.symbols import (
    EventSignature,
    Scope,
    Signature,
    Symbols,
    check_distinct,
    duplicate,
)
from rulec.diagnostics import did_you_mean, mistake
from rulec.english import listed
from rulec.ir import ids
from rulec.syntax import Node, fold
from rulec.versions import Rule

_STAGES = {"before_stage": "before", "at_stage": "at", "after_stage": "after"}
_HEADING = ("phrase", "STRING", "during", *_STAGES)


def declare_play(symbols: Symbols) -> None:
    for rule in symbols.rules("phase"):
        with symbols.reporting():
            name = rule.node[0]
            if first := symbols.phases.get(fold(name.text)):
                raise duplicate(f"The phase `{name.text}`", name, first)
            symbols.phases[fold(name.text)] = name
            symbols.phase(name)
    for rule in symbols.rules("input", "event"):
        with symbols.reporting(rule.node.name):
            _declare_event(symbols, rule.node)
            symbols.event_signature(rule.node[0])
    for rule in symbols.rules("procedure"):
        with symbols.reporting(rule.node[0].text):
            _declare_procedure(symbols, rule.node)


def opening_phase(symbols: Symbols) -> str:
    openings = [rule.node for rule in symbols.rules("opening")]
    if not openings:
        hint = "Declare a `phase`, and write `the game starts in` before its name."
        raise mistake(symbols.version.header[0].span, "The game has nowhere to start.", hint)
    if len(openings) > 1:
        raise duplicate("The start of the game", openings[1], openings[0], "Keep one.")
    return symbols.phase(openings[0][0])


def check_procedures(symbols: Symbols) -> tuple[ir.Procedure, ...]:
    signatures = {id(s.node): s for each in symbols.procedures.values() for s in each}
    procedures = []
    for rule in symbols.to_check("procedure"):
        if signature := signatures.get(id(rule.node)):
            with symbols.reporting():
                parameters = [slot for _, slot in signature.slots if isinstance(slot, ir.Variable)]
                scope = Scope.of(symbols, rule).binding(*parameters)
                heading = 1 + sum(1 + bool(word) for word, _ in signature.slots)
                body = block(scope, rule.node.children[heading:], PROCEDURE)
                origin = scope.origin(rule.node)
                procedures.append(ir.Procedure(origin, signature.id, tuple(parameters), body))
    return tuple(procedures)


def check_events(symbols: Symbols) -> tuple[tuple[ir.Event, ...], tuple[ir.Input, ...]]:
    handlers: dict[str, list[tuple[tuple[int, int], ir.Handler]]] = {}
    for rule in symbols.to_check("when"):
        with symbols.reporting():
            signature = symbols.event_signature(rule.node[0])
            handlers.setdefault(signature.name, []).append(_handler(symbols, rule, signature))
    events, inputs = [], []
    for rule in symbols.to_check("input", "event"):
        declared = symbols.signatures.get(fold(rule.node.name))
        if declared is None or declared.node is not rule.node:
            continue
        ranked = sorted(handlers.get(declared.name, []), key=lambda p: (p[0], p[1].origin.clause))
        with symbols.reporting():
            scope = Scope.of(symbols, rule)
            parameters = tuple(parameters_of(scope, declared))
            event = ir.Event(
                scope.origin(rule.node), declared.name, parameters, tuple(h for _, h in ranked)
            )
            if declared.is_input:
                inputs.append(check_input(scope, rule.node, event))
            else:
                events.append(event)
    symbols.inputs = {each.name: each for each in with_precedence(symbols, inputs)}
    return tuple(events), tuple(symbols.inputs.values())


def check_strategies(symbols: Symbols) -> tuple[ir.Strategy, ...]:
    strategies: dict[tuple[str, str], ir.Strategy] = {}
    for rule in symbols.to_check("strategy", "generator"):
        with symbols.reporting():
            node, scope = rule.node, Scope.of(symbols, rule)
            signature = symbols.event_signature(node.one("phrase"))
            if not signature.is_input:
                message = f"`{signature.name}` is an event, so nobody chooses or sees it."
                raise mistake(node.one("phrase").span, message, "Name an input here.")
            name = title.text if (title := node.find("STRING")) else ""
            if first := strategies.get((signature.name, name)):
                raise duplicate(f"This {node.kind}", node, symbols.nodes[first.origin])
            setting = Setting(f"a {node.kind}", ("choose",), signature)
            body = block(scope, _body(node), setting)
            sort: Literal["generator", "strategy"] = (
                "generator" if node.kind == "generator" else "strategy"
            )
            strategy = ir.Strategy(scope.origin(node), name, signature.name, sort, body)
            strategies[signature.name, name] = strategy
    return tuple(strategies.values())


def _body(node: Node) -> list[Node]:
    return [child for child in node.children if child.kind not in _HEADING]


def _declare_event(symbols: Symbols, node: Node) -> None:
    for line in node.children[1:] if node.kind == "event" else ():
        if line.kind not in ("takes", "stages"):
            raise mistake(
                line.span, "Only an input can say this.", "An event has only `takes` and stages."
            )
    if first := symbols.signatures.get(fold(node.name)):
        raise duplicate(f"`{node.name}`", node[0], first.node[0])
    parameters = []
    brings_a_record = False
    for takes in node.all("takes"):
        parameter = symbols.parameter(takes[0])
        if node.kind == "event" and len(takes.children) > 1:
            hint = "An event takes its values from the `then` that sets it off."
            raise mistake(takes[1].span, "Only an input can say this.", hint)
        if takes.find("guard"):
            parameter = evolve(parameter, type=ir.optional(parameter.type))
        record = symbols.records.get(parameter.type.present.name)
        if record and node.kind == "input" and not takes.find("options"):
            if brings_a_record:
                hint = "Rulings tell records apart by their entry. Give each an input of its own."
                raise mistake(takes.span, "An input brings at most one new record.", hint)
            brings_a_record = True
            symbols.records[record.name] = evolve(record, has_identity=True)
        parameters.append(parameter)
    check_distinct(
        [(p.name, n) for p, n in zip(parameters, node.all("takes"), strict=True)], "name"
    )
    stages = [stage for line in node.all("stages") for stage in line.children]
    check_distinct([(stage.text, stage) for stage in stages], "stage")
    names = tuple(fold(stage.text) for stage in stages) or ("main",)
    signature = EventSignature(node.name, node.kind == "input", tuple(parameters), names, node)
    symbols.signatures[fold(node.name)] = signature


def _declare_procedure(symbols: Symbols, node: Node) -> None:
    slots: list[tuple[str, ir.Variable | str]] = []
    words = [fold(node[0].text)]
    for preposition, slot in slots_of(node):
        is_untyped = slot[0].kind == "named_type" and not symbols.named_type(slot[0].name)
        if slot.kind == "reference" or (is_untyped and not slot.find("called")):
            slots.append((preposition, fold((slot if slot.kind == "reference" else slot[0]).name)))
            words += [preposition, slot.words]
        else:
            slots.append((preposition, parameter := symbols.parameter(slot)))
            words += [preposition, ids.typed(str(parameter.type))]
    named = zip(slots, slots_of(node), strict=True)
    check_distinct([(s.name, n) for (_, s), (_, n) in named if isinstance(s, ir.Variable)], "name")
    signature = Signature(" ".join(filter(None, words)), tuple(slots), node)
    others = symbols.procedures.setdefault(words[0], [])
    for other in others:
        if fold(other.id) == fold(signature.id):
            raise duplicate(f"`to {signature.id}`", node[0], other.node[0])
    others.append(signature)
    symbols.index.declare(signature.symbol)


def _handler(
    symbols: Symbols, rule: Rule, signature: EventSignature
) -> tuple[tuple[int, int], ir.Handler]:
    node, stages = rule.node, signature.stages
    written = node.find(*_STAGES)
    # A stage that an amendment adds leaves the older rules at the one stage that there was.
    declared = (each for line in signature.node.all("stages") for each in line.children)
    own = [fold(x.text) for x in declared if x.span.source == signature.node.span.source] or stages
    stage = fold(written.name) if written else own[0]
    choices = f"Its stages are {listed(stages, 'and')}."
    if written is None and len(own) > 1:
        hint = f"Add `at stage`, `before stage` or `after stage` and a name. {choices}"
        raise mistake(node[0].span, "This rule does not say at which stage it applies.", hint)
    if written and stage not in stages:
        hint = did_you_mean(stage, stages, choices)
        raise mistake(written[0].span, f"`{signature.name}` has no stage `{written.name}`.", hint)
    side = _STAGES[written.kind] if written else "at"
    scope = Scope.of(symbols, rule).binding(*signature.parameters)
    body = block(scope, _body(node), HANDLER)
    handler = ir.Handler(scope.origin(node), f"{side} stage {stage}", symbols.phases_of(node), body)
    return (stages.index(stage), list(_STAGES.values()).index(side)), handler
