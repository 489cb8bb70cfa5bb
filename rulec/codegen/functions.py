"""Statements and definitions as the bodies of Python functions."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from typing import TypeGuard

from rulec import ir
from rulec.codegen.expressions import AND, NOT, PRODUCT, Code, Expressions
from rulec.codegen.fast_expressions import FastExpressions
from rulec.codegen.names import comment, string, tuple_of
from rulec.codegen.unit import Unit

Lines = Iterator[str]


def indented(lines: Iterable[str]) -> Lines:
    return (f"    {line}" if line else "" for line in lines)


def cited(origin: ir.Origin) -> str:
    return comment(f"{origin.citation}: {origin.words}")


def empty_scope(unit: Unit) -> Expressions:
    return (FastExpressions if unit.is_fast else Expressions)(unit, {})


def parameters_of(
    unit: Unit, variables: Sequence[ir.Variable | ir.Parameter]
) -> tuple[list[str], Expressions]:
    """Each parameter with its annotation, and the scope in which they are bound."""
    spell, written = empty_scope(unit), []
    for variable in variables:
        name, spell = spell.variable(variable.name, variable.type)
        written.append(f"{name}: {unit.annotation(variable.type)}")
    return written, spell


class Body:
    """Writes one function's statements. Only what changes a game is `traced`."""

    def __init__(self, unit: Unit, traced: bool) -> None:
        self._unit = unit
        self._traced = traced and unit.is_tracing
        self._types: dict[str, ir.Type] = {}

    def block(self, spell: Expressions, statements: Sequence[ir.Statement]) -> Lines:
        if not statements or (self._unit.is_fast and all(map(_is_alias, statements))):
            yield "pass"
        for statement in statements:
            if self._unit.is_fast and _is_alias(statement):
                spell = spell.binding(statement.name, spell.code(statement.value))
            elif isinstance(statement, ir.Let):
                value, type = spell(statement.value), statement.value.type
                is_new, name, spell = self._variable(spell, statement.name, type)
                needs_type = is_new and type.form in ("list", "optional", "nothing")
                yield f"{name}{f': {self._unit.annotation(type)}' if needs_type else ''} = {value}"
            elif self._traced:
                yield f"self.desk.begin({self._unit.site(statement.origin)})"
                yield from self._statement(spell, statement)
                yield "self.desk.end()"
            else:
                yield from self._statement(spell, statement)

    def _variable(
        self, spell: Expressions, name: str, type: ir.Type
    ) -> tuple[bool, str, Expressions]:
        """Python's variables outlive their block, so one name keeps one type."""
        chosen, inner = spell.variable(name, type, self._types)
        is_new = chosen not in self._types
        self._types[chosen] = type
        return is_new, chosen, inner

    def _statement(self, spell: Expressions, node: ir.Statement) -> Lines:
        clause = string(node.origin.clause)
        match node:
            case ir.If():
                yield f"if {spell(node.condition)}:"
                yield from indented(self.block(spell, node.then))
                otherwise = list(self.block(spell, node.otherwise)) if node.otherwise else []
                if (
                    len(node.otherwise) == 1
                    and isinstance(node.otherwise[0], ir.If)
                    and not self._traced
                ):
                    yield from (f"el{otherwise[0]}", *otherwise[1:])
                elif otherwise:
                    yield from ("else:", *indented(otherwise))
            case ir.ForEach():
                _, name, inner = self._variable(spell, node.variable, node.source.type.item)
                yield f"for {name} in {spell.turns(node)}:"
                yield from indented(self.block(inner, node.body))
            case ir.Change():
                yield from self._change(spell, node)
            case ir.Say(verb="announce"):
                yield "if self.desk.narrating:"
                yield f"    self.desk.announce({clause}, {spell(node.text)})"
            case ir.Say(verb="refuse"):
                yield f"raise rt.Refusal({clause}, {spell(node.text)})"
            case ir.Say():
                yield f"self.desk.notice({spell(node.text)})"
            case ir.GoTo():
                phase = "rt.GAME_OVER" if node.phase == ir.GAME_OVER else string(node.phase)
                if self._traced:
                    yield f"self.desk.going_to({phase})"
                yield f"self.phase = {phase}"
            case ir.Call(sort="procedure" | "event"):
                method = self._unit.members[node.sort, node.name]
                yield f"self.{method}({', '.join(map(spell, node.arguments))})"
            case ir.Give():
                verb = "return" if node.sort == "choice" else "yield"
                yield f"{verb} {tuple_of(map(spell, node.values))}"
            case _:
                yield self._script(spell, node)

    def _script(self, spell: Expressions, node: ir.Statement) -> str:
        """The desk evaluates these itself, once the game has taken its automatic steps."""
        site = self._unit.site(node.origin)
        match node:
            case ir.Call():
                verb = "enter" if node.sort == "input" else "expect_refusal"
                arguments = tuple_of(map(spell, node.arguments))
                return f"self.desk.{verb}({site}, {string(node.name)}, lambda: {arguments})"
            case ir.Expect():
                sides = tuple_of((spell(node.actual), spell(node.expected)))
                return f"self.desk.expect({site}, lambda: {sides})"
            case ir.ExpectQuestion():
                about = f"lambda: {spell(node.about)}" if node.about else "None"
                return f"self.desk.expect_question({site}, {string(node.clause)}, {about})"
        assert isinstance(node, ir.Answer)
        return f"self.desk.answer({site}, {spell(node.value)})"

    def _change(self, spell: Expressions, node: ir.Change) -> Lines:
        state = self._unit.ruleset.state[node.state]
        key, value = node.key, node.value
        is_sparse = state.key is not None and state.key.form != "kind"
        if key and (self._traced or self._takes_key_first(node, is_sparse)):
            yield (
                f"key = {spell(key)}" if self._traced else f"{self._key_name(state)} = {spell(key)}"
            )
            spell = spell.binding("the key", Code("key" if self._traced else self._key_name(state)))
            key = ir.Local(key.type, "the key")
        if value and self._traced:
            yield f"value = {spell(value)}"
            spell, value = (
                spell.binding("the value", Code("value")),
                ir.Local(value.type, "the value"),
            )
        if self._traced:
            yield f"self.desk.before({string(state.id)}, {'(key,)' if key else '()'})"
        place = f"self.{self._unit.members['state', state.id]}" + (f"[{spell(key)}]" if key else "")
        if value is None:
            yield f"{place} = {spell(state.start) if key else start_of(spell, state)}"
        elif node.operation == "set":
            yield f"{place} = {spell(value)}"
        elif node.operation == "remove":
            yield f"{place} = rt.removed({spell.read(state.id, key)}, {spell(value)})"
        else:
            sign = "-" if node.operation == "subtract" else "+"
            amount = Code(f"({spell(value)},)") if node.operation == "append" else spell.code(value)
            if node.operation == "extend":
                yield f"{place} = rt.short({spell.read(state.id, key)} + {amount.within(PRODUCT)})"
            elif is_sparse:
                yield f"{place} = {spell.read(state.id, key)} {sign} {amount.within(PRODUCT)}"
            else:
                yield f"{place} {sign}= {amount.text}"
        if self._traced:
            yield f"self.desk.after({string(node.operation)}, {'value' if value else 'None'})"

    def _takes_key_first(self, node: ir.Change, is_sparse: bool) -> bool:
        """So that it is worked out once, and before the value if the dealer could tell."""
        if isinstance(node.key, ir.Local | ir.Literal):
            return False
        if node.operation == "set":
            return self._unit.footprints.of((node.key, node.value)).needs_dealer
        return is_sparse or node.operation in ("extend", "remove")

    def _key_name(self, state: ir.State) -> str:
        return f"_{self._unit.members['state', state.id]}_key"


def _is_alias(statement: ir.Statement) -> TypeGuard[ir.Let]:
    return isinstance(statement, ir.Let) and isinstance(statement.value, ir.Local)


def start_of(spell: Expressions, state: ir.State) -> str:
    if state.key is None:
        return spell(state.start)
    if state.key.form != "kind":
        return "{}"
    return f"dict.fromkeys({spell.unit.globals['keys', state.key.name]}, {spell(state.start)})"


def definition_body(spell: Expressions, definition: ir.Definition) -> Lines:
    subject = tuple_of(spell.locals[parameter.name].text for parameter in definition.parameters)
    yield from _exceptions(spell, definition, definition.exceptions, subject)
    for case in definition.cases:
        if isinstance(case.result, ir.Ask):
            lines = list(_asking(spell, definition, case, case.result, subject))
        elif definition.stages:
            lines = list(_adjusting(spell, definition, case.result))
        else:
            lines = [*_hit(spell, case.origin), f"return {spell(case.result)}"]
        yield from _guarded(spell, case.condition, lines)


def _hit(spell: Expressions, origin: ir.Origin) -> list[str]:
    return [f"self.desk.case({spell.unit.site(origin)})"] if spell.unit.is_tracing else []


def _guarded(spell: Expressions, condition: ir.Expr | None, lines: Iterable[str]) -> Iterable[str]:
    return lines if condition is None else (f"if {spell(condition)}:", *indented(lines))


def _exceptions(
    spell: Expressions, definition: ir.Definition, cases: Sequence[ir.Case], subject: str
) -> Lines:
    claims = "claims" if cases is definition.exceptions else "_settled"
    if len(cases) > 1:
        yield f"{claims}: list[tuple[str, {spell.unit.annotation(definition.type)}]] = []"
    for case in cases:
        assert case.condition and not isinstance(case.result, ir.Ask)
        yield cited(case.origin)
        outranking = (
            spell.code(each).within(NOT) for p in case.yields_to if (each := cases[p].condition)
        )
        own = spell.code(case.condition)
        terms = own.within(AND) if case.yields_to else own.text, *outranking
        yield f"if {' and not '.join(terms)}:"
        yield from indented(_hit(spell, case.origin))
        if len(cases) > 1:
            yield f"    {claims}.append(({string(case.origin.citation)}, {spell(case.result)}))"
        else:
            yield f"    return {spell(case.result)}"
    if len(cases) > 1:
        yield f"if {claims}:"
        yield f"    return self.agreed({string(definition.id)}, {subject}, {claims})"


def _asking(
    spell: Expressions, definition: ir.Definition, case: ir.Case, ask: ir.Ask, subject: str
) -> Lines:
    yield from _exceptions(spell, definition, definition.settlements, subject)
    yield from _hit(spell, case.origin)
    options = spell(ask.options) if ask.options else "None"
    seen = tuple_of(f"({string(each.words)}, {spell(each.value)})" for each in ask.seen)
    parts = (
        string(definition.id),
        subject,
        string(case.origin.clause),
        spell(ask.question),
        options,
        seen,
    )
    yield f"_question = rt.Question({', '.join(parts)})"
    yield f"return cast({string(spell.unit.annotation(ask.type))}, self.ruling(_question))"


def _adjusting(spell: Expressions, definition: ir.Definition, start: ir.Expr) -> Lines:
    def noted(origin: ir.Origin, label: ir.Expr | None) -> list[str]:
        if not spell.unit.is_tracing:
            return []
        words = f"lambda: {spell(label)}" if label else "None"
        return [f"self.desk.adjusted({spell.unit.site(origin)}, {words}, total)"]

    yield f"total = {spell(start)}"
    yield from _hit(spell, definition.origin)
    yield from noted(definition.origin, definition.start_label)
    for adjustment in definition.adjustments:
        amount = spell(adjustment.amount) if adjustment.amount else ""
        step = {
            "add": f"total += {amount}",
            "subtract": f"total -= {amount}",
            "halve": "total = rt.toward_zero(total, 2)",
            "at least": f"total = max(total, {amount})",
            "at most": f"total = min(total, {amount})",
        }[adjustment.operation]
        if spell.unit.is_fast and adjustment.amount and adjustment.operation.startswith("at "):
            operands = ir.Local(ir.NUMBER, "the total"), adjustment.amount
            inner = spell.binding("the total", Code("total"))
            step = f"total = {inner(ir.Apply(ir.NUMBER, adjustment.operation, operands))}"
        yield cited(adjustment.origin)
        yield from _guarded(
            spell, adjustment.condition, [step, *noted(adjustment.origin, adjustment.label)]
        )
    yield "return rt.bounded(total)" if spell.unit.is_tracing else "return total"
