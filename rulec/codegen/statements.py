"""Statements as the bodies of Python functions."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from typing import assert_never

from rulec import ir
from rulec.codegen.expressions import PRODUCT, Code, Expressions
from rulec.codegen.names import comment, string, tuple_of
from rulec.codegen.unit import PythonUnit
from rulec.ir import Op, ids
from rulec.lowering import Function

Lines = Iterator[str]

_IN_PLACE = {Op.UNCHECKED_PLUS: "+=", Op.UNCHECKED_MINUS: "-="}


def indented(lines: Iterable[str]) -> Lines:
    return (f"    {line}" if line else "" for line in lines)


def cited(origin: ir.Origin) -> str:
    return comment(f"{origin.citation}: {origin.words}")


def start_of(spell: Expressions, state: ir.State) -> str:
    if state.key is None:
        return spell(state.start)
    if state.key.form != "kind":
        return "{}"
    return f"dict.fromkeys({spell.unit.globals['keys', state.key.name]}, {spell(state.start)})"


def held(spell: Expressions, name: str, value: ir.Expr) -> tuple[Expressions, ir.Local]:
    """Refers to `value`, which has just been put in the Python variable `name`."""
    local = ir.Local(value.type, ids.synthetic(name))
    return spell.binding(local.name, Code(name, is_name=True)), local


class Body:
    """Writes the statements of one Python function, which may be that of a lowered `function`."""

    def __init__(self, unit: PythonUnit, function: Function | None = None) -> None:
        self._unit = unit
        self._function = function
        self._types: dict[str, ir.Type] = {}

    def block(self, spell: Expressions, statements: Sequence[ir.Statement]) -> list[str]:
        return list(self._sequence(spell, statements)) or ["pass"]

    def _sequence(self, spell: Expressions, statements: Sequence[ir.Statement]) -> Lines:
        for node in statements:
            if not isinstance(node, ir.Let):
                yield from self._statement(spell, node)
            else:
                line, spell = self._let(spell, node, spell(node.value))
                yield line

    def _let(self, spell: Expressions, node: ir.Let, value: str) -> tuple[str, Expressions]:
        """Python's variables outlive their block, so one name keeps one type."""
        type = node.value.type
        name, inner = spell.variable(node.name, type, self._types)
        needs_type = name not in self._types and type.form in ("list", "optional", "nothing")
        self._types[name] = type
        return f"{name}{f': {self._unit.annotation(type)}' if needs_type else ''} = {value}", inner

    def _statement(self, spell: Expressions, node: ir.Statement) -> Lines:
        clause = string(node.origin.clause)
        match node:
            case ir.If():
                yield from self._if(spell, node)
            case ir.Block():
                if lines := list(self._sequence(spell, node.body)):
                    yield from (cited(node.origin), *lines)
            case ir.ForEach():
                name, inner = spell.variable(node.variable, node.source.type.item, self._types)
                self._types[name] = node.source.type.item
                yield f"for {name} in {spell.items(node.source)}:"
                yield from indented(self.block(inner, node.body))
            case ir.Change():
                yield from self._change(spell, node)
            case ir.Say(verb="announce"):
                said = ", ".join(map(spell, filter(None, (node.text, node.listener))))
                yield f"self.desk.{'confide' if node.listener else 'announce'}({clause}, {said})"
            case ir.Say(verb="refuse"):
                yield f"raise rt.Refusal({clause}, {spell(node.text)})"
            case ir.Say():
                yield f"self.desk.notice({spell(node.text)})"
            case ir.GoTo():
                yield f"self.phase = {self._phase(node)}"
            case ir.Call(sort="procedure" | "event" | "handler"):
                method = self._unit.members[node.sort, node.name]
                yield f"self.{method}({', '.join(self._arguments(spell, node))})"
            case ir.Give():
                verb = "return" if node.sort == "choice" else "yield"
                yield f"{verb} {tuple_of(map(spell, node.values))}"
            case ir.Assign():
                yield self._assignment(spell, node)
            case ir.Evaluate():
                yield f"_ = {spell(node.value)}"
            case ir.Note():
                parts = self._unit.footprints.observable(node.label)
                yield from self._sequence(spell, [ir.Evaluate(node.origin, x) for x in parts])
            case ir.Return():
                yield from self._deciding(node.origin)
                yield from self._return(spell, node)
            case ir.Arbitrate():
                yield from self._arbitration(spell, node)
            case (
                ir.Call()
                | ir.Expect()
                | ir.ExpectQuestion()
                | ir.ExpectOutput()
                | ir.Answer()
                | ir.Tell()
            ):
                yield self._script(spell, node)
            case ir.Let():
                raise AssertionError("a block binds its own variables")
            case _:
                assert_never(node)

    def _if(self, spell: Expressions, node: ir.If, keyword: str = "if") -> Lines:
        yield f"{keyword} {spell(node.condition)}:"
        yield from indented(self.block(spell, node.then))
        match node.otherwise:
            case (ir.If() as only,) if not self._unit.is_tracing:
                yield from self._if(spell, only, "elif")
            case (_, *_):
                yield from ("else:", *indented(self.block(spell, node.otherwise)))

    def _phase(self, node: ir.GoTo) -> str:
        return "rt.GAME_OVER" if node.phase == ir.GAME_OVER else string(node.phase)

    def _arguments(self, spell: Expressions, call: ir.Call) -> Iterable[str]:
        return map(spell, call.arguments)

    def _assignment(self, spell: Expressions, node: ir.Assign) -> str:
        name = spell.locals[node.name].text
        match node.value:
            case ir.Apply(operation=operation, operands=(ir.Local(name=node.name), amount)):
                if operation in _IN_PLACE:
                    return f"{name} {_IN_PLACE[operation]} {spell(amount)}"
        return f"{name} = {spell(node.value)}"

    def _trying(self, origin: ir.Origin) -> Lines:
        """What goes before the test of one of a function's cases."""
        yield from ()

    def _deciding(self, origin: ir.Origin) -> Lines:
        """What goes before the value of the case that decides a function."""
        yield from ()

    def _result(self, spell: Expressions, value: ir.Expr) -> str:
        return spell(value)

    def _matter(self, spell: Expressions) -> str:
        """The id and the arguments of the function, which identify a ruling."""
        assert self._function
        subject = (spell.locals[each.name].text for each in self._function.parameters)
        return f"{string(self._function.matter)}, {tuple_of(subject)}"

    def _return(self, spell: Expressions, node: ir.Return) -> Lines:
        if not isinstance(ask := node.value, ir.Ask):
            yield f"return {self._result(spell, ask)}"
            return
        seen = tuple_of(f"({string(each.words)}, {spell(each.value)})" for each in ask.seen)
        options = self._result(spell, ask.options) if ask.options else "None"
        parts = self._matter(spell), string(node.origin.clause), spell(ask.question), options, seen
        yield f"_question = rt.Question({', '.join(parts)})"
        type = string(self._unit.annotation(ask.type))
        yield f"return {self._unit.imported('cast')}({type}, self.ruling(_question))"

    def _arbitration(self, spell: Expressions, node: ir.Arbitrate) -> Lines:
        assert self._function
        type = f": list[tuple[str, {self._unit.annotation(self._function.type)}]]"
        yield f"claims{'' if 'claims' in self._types else type} = []"
        self._types["claims"] = self._function.type
        for claim in node.claims:
            made = f"({string(claim.origin.citation)}, {self._result(spell, claim.value)})"
            yield from (cited(claim.origin), *self._trying(claim.origin))
            yield f"if {spell(claim.condition)}:"
            yield from indented([*self._deciding(claim.origin), f"claims.append({made})"])
        origins = (each.origin for each in node.claims if each.origin.amendment)
        clauses = ", ".join({f"{string(x.citation)}: {string(x.clause)}": 0 for x in origins})
        yield "if claims:"
        yield f"    return self.agreed({self._matter(spell)}, claims, {{{clauses}}})"

    def _script(self, spell: Expressions, node: ir.Call | ir.Script) -> str:
        """The desk evaluates these itself, once the game has taken its automatic steps."""
        site = 0 if isinstance(node, ir.Tell) else self._unit.site(node.origin)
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
            case ir.ExpectOutput():
                what = string(node.sort), string(node.source), repr(node.places), str(node.is_there)
                values = tuple_of(map(spell, (node.given or ir.NO_VALUE, *node.values)))
                return f"self.desk.expect_output({site}, {', '.join(what)}, lambda: {values})"
            case ir.Answer():
                return f"self.desk.answer({site}, {spell(node.value)})"
            case ir.Tell():
                shown = (tuple_of(map(string, each)) for each in (node.reports, node.sums))
                return f"self.desk.tell(lambda: {spell(node.text)}, {', '.join(shown)})"
            case _:
                assert_never(node)

    def _change(self, spell: Expressions, node: ir.Change) -> Lines:
        state, key, value = self._unit.ruleset.state[node.state], node.key, node.value
        attribute = self._unit.members["state", state.id]
        is_sparse = state.key is not None and state.key.form != "kind"
        if key and self._takes_key_first(node, is_sparse):
            yield f"_{attribute}_key = {spell(key)}"
            spell, key = held(spell, f"_{attribute}_key", key)
        place = f"self.{attribute}[{spell(key)}]" if key else f"self.{attribute}"
        old = spell.read(state.id, key).text
        if value is None:
            yield f"{place} = {spell(state.start) if key else start_of(spell, state)}"
        elif node.operation == "set":
            yield f"{place} = {spell(value)}"
        elif node.operation == "remove":
            yield f"{place} = rt.removed({old}, {spell(value)})"
        else:
            sign = "-" if node.operation == "subtract" else "+"
            amount = Code(f"({spell(value)},)") if node.operation == "append" else spell.code(value)
            if node.operation == "extend":
                yield f"{place} = rt.short({old} + {amount.within(PRODUCT)})"
            elif is_sparse:
                yield f"{place} = {old} {sign} {amount.within(PRODUCT)}"
            else:
                yield f"{place} {sign}= {amount.text}"
        if node.is_metered:
            yield f"self.metered({place}, 1)"

    def _takes_key_first(self, node: ir.Change, is_sparse: bool) -> bool:
        """So that it is evaluated once, and before the value if the dealer could tell."""
        if isinstance(node.key, ir.Local | ir.Literal):
            return False
        if node.operation == "set":
            return self._unit.footprints.of((node.key, node.value)).needs_dealer
        return is_sparse or node.is_metered or node.operation in ("extend", "remove")
