"""What is known at one point of a rule: which values are present, and which lists are filled.

It follows a definition into its cases, but not a state into the rules that set it.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Mapping
from typing import Literal, NamedTuple

from attrs import Factory, evolve, frozen

from rulec import ir
from rulec.ir import Op

_DEEPEST = 4
"""Definitions are followed only so far, which keeps the work linear in the rules."""
_ONE_OF = Op.FIRST, Op.LAST, Op.HIGHEST, Op.LOWEST
_REORDERINGS = "most", "fewest", "sort"

_Term = Hashable
"""An expression's structure, with its variables resolved and its optional wrappers left out."""
_Fact = tuple[Literal["true", "present", "filled"], _Term] | tuple[Literal["in"], _Term, _Term]


class _Alias(NamedTuple):
    value: ir.Expr
    names: _Names


class _Unknown(NamedTuple):
    """A variable whose value only a game shows. It is present wherever `given_if` holds."""

    id: int
    given_if: _Alias | None = None


_Names = Mapping[str, _Alias | _Unknown]


@frozen
class Knowledge:
    """Each fact has the state that it rests on, a change to which ends it."""

    footprints: ir.Footprints
    ruleset: ir.Ruleset
    ids: Iterator[int]
    names: _Names = Factory(dict)
    facts: Mapping[_Fact, frozenset[str]] = Factory(dict)
    depth: int = 0

    def term(self, value: ir.Expr) -> _Term:
        value, inner = self.resolved(value)
        match value:
            case ir.Local(name=name):
                return known.id if isinstance(known := inner.names.get(name), _Unknown) else name
            case ir.Query(operation="maybe"):
                return inner.aliasing(value.variable, value.source).term(value.body)
            case ir.Query():
                bound = evolve(inner, names={**inner.names, value.variable: _Unknown(-1)})
                return value.operation, inner.term(value.source), bound.term(value.body)
        parts = (
            x for each in ir.children(value) for x in (each if type(each) is tuple else [each])
        )
        operands = tuple(inner.term(each) for each in parts if isinstance(each, ir.Expr))
        labels = ("operation", "value", "state", "definition", "table", "column", "name")
        return type(value).__name__, tuple(getattr(value, each, None) for each in labels), operands

    def aliasing(self, name: str, value: ir.Expr) -> Knowledge:
        return evolve(self, names={**self.names, name: _Alias(value, self.names)})

    def binding(self, name: str, given_if: ir.Expr | None = None) -> Knowledge:
        variable = _Unknown(next(self.ids), _Alias(given_if, self.names) if given_if else None)
        return evolve(self, names={**self.names, name: variable})

    def letting(self, name: str, value: ir.Expr) -> Knowledge:
        inner = self.binding(name)
        return inner.like(ir.Local(value.type, name), self, value)

    def like(self, place: ir.Expr, before: Knowledge, value: ir.Expr) -> Knowledge:
        """`place` now holds what `value` was."""
        known = self.knowing("present", place) if before.is_present(value) else self
        is_filled = value.type.present.form == "list" and before.is_filled(value)
        return known.knowing("filled", place) if is_filled else known

    def each(self, name: str, items: ir.Expr) -> Knowledge:
        """Binds `name` to any one of the items."""
        item = ir.Local(items.type.present.item, name)
        inner = self.knowing("filled", items).binding(name)
        return inner.among(_Alias(item, inner.names), items, self.names)

    def knowing(self, sort: Literal["true", "present", "filled"], value: ir.Expr) -> Knowledge:
        known = self.with_fact((sort, self.term(value)), value)
        value, inner = known.resolved(value)
        match sort, value:
            case "present", ir.Query(operation="maybe"):
                inner = inner.knowing("present", value.source)
                inner = inner.aliasing(value.variable, value.source).knowing(sort, value.body)
            case "present", ir.Apply(operands=(items,)) if value.operation in _ONE_OF:
                inner = inner.knowing("filled", items)
            case "filled", ir.Query() if value.operation != "maybe":
                inner = inner.knowing(sort, value.source)
        return evolve(known, facts=inner.facts)

    def assuming(self, condition: ir.Expr | None, holds: bool = True) -> Knowledge:
        if condition is None:
            return self
        value, inner = (self.knowing("true", condition) if holds else self).resolved(condition)
        match value:
            case ir.Apply(operation=Op.NOT):
                inner = inner.assuming(value.operands[0], not holds)
            case ir.Apply(operation=Op.AND | Op.OR) if holds == (value.operation is Op.AND):
                inner = inner.assuming(value.operands[0], holds).assuming(value.operands[1], holds)
            case ir.Apply(operands=(left, right)):
                inner = inner.comparing(value.operation, left, right, holds)
            case ir.Apply(operation=Op.EMPTY) if not holds:
                inner = inner.knowing("filled", value.operands[0])
            case ir.Query(operation="maybe"):
                inner = inner.knowing("present", value.source) if holds else inner
                inner = inner.aliasing(value.variable, value.source).assuming(value.body, holds)
            case ir.Query(operation="some" | "every") if holds == (value.operation == "some"):
                inner = inner.knowing("filled", value.source)
            case ir.Use() if len(results := inner.results_of(value)) == 1:
                inner = results[0][1].assuming(results[0][0], holds)
        return evolve(self, facts=inner.facts)

    def after(self, logic: object) -> Knowledge:
        """Once `logic` may have run."""
        writes = self.footprints.of(logic).writes
        return evolve(self, facts={f: on for f, on in self.facts.items() if writes.isdisjoint(on)})

    def holds(self, condition: ir.Expr) -> bool:
        if isinstance(condition, ir.Apply) and condition.operation in (Op.AND, Op.OR):
            return (all if condition.operation is Op.AND else any)(
                map(self.holds, condition.operands)
            )
        return ("true", self.term(condition)) in self.facts

    def is_present(self, value: ir.Expr | None) -> bool:
        if value is None or value.type.form not in ("optional", "nothing"):
            return True
        if ("present", self.term(value)) in self.facts:
            return True
        value, inner = self.resolved(value, keeps_needs=True)
        match value:
            case ir.Local(name=name) if isinstance(known := inner.names.get(name), _Unknown):
                given = known.given_if
                return given is not None and evolve(inner, names=given.names).holds(given.value)
            case ir.Query(operation="maybe"):
                body = inner.knowing("present", value.source).aliasing(value.variable, value.source)
                return inner.is_present(value.source) and body.is_present(value.body)
            case ir.Apply(operation=Op.OR_ELSE):
                return any(map(inner.is_present, value.operands))
            case ir.Apply(operands=(items,)) if value.operation in _ONE_OF:
                return inner.is_filled(items) and inner.has_no_gaps(items)
            case ir.Apply(operation=Op.PLACE, operands=(item, items)):
                is_kind = isinstance(items, ir.Keys) and items.type.item.form == "kind"
                return is_kind or ("in", inner.term(item), inner.term(items)) in inner.facts
            case ir.Lookup():
                return inner.has_cell(value)
            case ir.Conditional() | ir.Use():
                results = inner.results_of(value)
                return bool(results) and all(context.is_present(x) for x, context in results)
        return value.type.form not in ("optional", "nothing")

    def is_filled(self, items: ir.Expr | None) -> bool:
        if items is None:
            return False
        if ("filled", self.term(items)) in self.facts:
            return True
        items, inner = self.resolved(items)
        match items:
            case ir.Keys():
                return bool(self.ruleset.table[items.table].rows)
            case ir.Apply(operation=Op.LIST):
                return bool(items.operands)
            case ir.Apply(operation=Op.JOIN | Op.DISTINCT):
                return any(map(inner.is_filled, items.operands))
            case ir.Apply(
                operation=Op.THROUGH,
                operands=(ir.Literal(value=int(low)), ir.Literal(value=int(high))),
            ):
                return low <= high
            case ir.Query(operation="maybe"):
                return inner.aliasing(items.variable, items.source).is_filled(items.body)
            case ir.Query() if items.operation in ("map", *_REORDERINGS):
                return inner.is_filled(items.source)
            case ir.Lookup():
                return all(map(ir.plain_value, self.ruleset.table[items.table].cells(items.column)))
            case ir.Conditional() | ir.Use():
                results = inner.results_of(items)
                return bool(results) and all(context.is_filled(x) for x, context in results)
        return False

    def has_no_gaps(self, items: ir.Expr) -> bool:
        """Whether no item of the list is nothing."""
        if items.type.present.item.form != "optional":
            return True
        inner = self.each(ir.EACH, items)
        return inner.is_present(ir.Local(items.type.present.item, ir.EACH))

    def among(self, item: _Alias, items: ir.Expr, names: _Names) -> Knowledge:
        """What is known of an item, from the way that its list is made."""

        def at(context: Knowledge, names: _Names) -> Knowledge:
            return evolve(context, names=names, depth=max(self.depth, context.depth))

        terms = at(self, item.names).term(item.value), at(self, names).term(items)
        known = at(self, names).with_fact(("in", *terms), items)
        items, inner = known.resolved(items)
        is_present = False
        match items:
            case ir.Query() if items.operation in ("filter", *_REORDERINGS):
                inner = at(inner.among(item, items.source, inner.names), inner.names)
                if items.operation == "filter":
                    inner = at(inner, {**inner.names, items.variable: item}).assuming(items.body)
            case ir.Query(operation="map"):
                is_present = inner.each(items.variable, items.source).is_present(items.body)
            case ir.Apply(operation=Op.LIST):
                is_present = all(map(inner.is_present, items.operands))
            case ir.Apply(operation=Op.DISTINCT | Op.WITHOUT, operands=(source, *unwanted)):
                is_present = any(
                    isinstance(x, ir.Apply) and ir.NO_VALUE in x.operands for x in unwanted
                )
                inner = inner.among(item, source, inner.names)
            case ir.Use() if len(results := inner.results_of(items)) == 1 and results[0][0]:
                inner = results[0][1].among(item, results[0][0], results[0][1].names)
        if is_present or items.type.present.item.form not in ("optional", "nothing"):
            inner = at(inner, item.names).knowing("present", item.value)
        return evolve(self, facts=inner.facts)

    def comparing(self, operation: Op, left: ir.Expr, right: ir.Expr, holds: bool) -> Knowledge:
        if isinstance(left, ir.Apply) and left.operation is Op.NEED:
            return self.knowing("present", left).comparing(
                operation, left.operands[0], right, holds
            )
        if operation in (Op.IN, Op.HAS_ROW):
            known = self.knowing("filled", right)
            return known.among(_Alias(left, self.names), right, self.names) if holds else self
        if operation is Op.IS and right == ir.NO_VALUE:
            return self if holds else self.knowing("present", left)
        counted, inner = self.resolved(left)
        limit = self._number(right)
        if isinstance(counted, ir.Apply) and counted.operation is Op.COUNT and limit is not None:
            of_none = {Op.IS: limit == 0, Op.GT: limit < 0, Op.GE: limit <= 0, Op.LT: limit > 0}
            if of_none.get(operation, limit >= 0) != holds:
                return evolve(self, facts=inner.knowing("filled", counted.operands[0]).facts)
        if operation is not Op.IS:
            return self
        if not holds:
            is_empty = (
                isinstance(right, ir.Apply) and right.operation is Op.LIST and not right.operands
            )
            return self.knowing("filled", left) if is_empty else self
        return self.like(left, self, right).like(right, self, left)

    def _number(self, value: ir.Expr) -> int | None:
        results = self.results_of(value) if isinstance(value, ir.Use) else []
        found = results[0][0] if len(results) == 1 else value
        return found.value if isinstance(found, ir.Literal) and type(found.value) is int else None

    def has_cell(self, lookup: ir.Lookup) -> bool:
        table = self.ruleset.table[lookup.table]
        rows = self.term(ir.Keys(ir.list_of(table.keys[0].type), table.name))
        key, _ = self.resolved(lookup.keys[0])
        has_row = table.is_total or (
            len(lookup.keys) == 1
            and (
                ("in", self.term(key if isinstance(key, ir.Literal) else lookup.keys[0]), rows)
                in self.facts
                or (isinstance(key, ir.Literal) and key.value in table.values)
            )
        )
        return has_row and ir.NO_VALUE not in table.cells(lookup.column)

    def results_of(self, value: ir.Conditional | ir.Use) -> list[tuple[ir.Expr | None, Knowledge]]:
        """Lists each value that an expression can come to, with what holds there.

        None is a dealer's answer.
        """
        if isinstance(value, ir.Conditional):
            branches = (value.then, True), (value.otherwise, False)
            return [(each, self.assuming(value.condition, holds)) for each, holds in branches]
        definition = self.ruleset.definition[value.definition]
        if self.depth >= _DEEPEST or definition.stages:
            return []
        pairs = zip(definition.parameters, value.arguments, strict=True)
        names = {each.name: _Alias(argument, self.names) for each, argument in pairs}
        inner = evolve(self, names=names, depth=self.depth + 1)
        return [
            (
                None if isinstance(case.result, ir.Ask) else case.result,
                context.assuming(case.condition),
            )
            for case, context in cases_of(definition, inner)
        ]

    def resolved(self, value: ir.Expr, keeps_needs: bool = False) -> tuple[ir.Expr, Knowledge]:
        inner = self
        while True:
            if isinstance(value, ir.Local) and isinstance(
                alias := inner.names.get(value.name), _Alias
            ):
                value, inner = alias.value, evolve(inner, names=alias.names)
            elif isinstance(value, ir.Apply) and value.operation is Op.NEED and not keeps_needs:
                value = value.operands[0]
            else:
                return value, inner

    def with_fact(self, fact: _Fact, value: ir.Expr) -> Knowledge:
        return evolve(self, facts={**self.facts, fact: self.reads(value)})

    def reads(self, value: ir.Expr) -> frozenset[str]:
        aliases = (self.names.get(each.name) for each in ir.find(value, ir.Local))
        further = (
            evolve(self, names=x.names).reads(x.value) for x in aliases if isinstance(x, _Alias)
        )
        return frozenset(self.footprints.of(value).reads).union(*further)


def cases_of(definition: ir.Definition, context: Knowledge) -> Iterator[tuple[ir.Case, Knowledge]]:
    """Yields each case, with what holds when its condition is tested."""
    yield from ((each, context) for each in definition.exceptions)
    for case in definition.cases:
        yield case, context
        if isinstance(case.result, ir.Ask):
            yield from ((each, context.assuming(case.condition)) for each in definition.settlements)
        context = context.assuming(case.condition, False)
