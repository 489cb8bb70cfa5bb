"""Spells expressions as Python runs them fastest: in line, where the plain machine makes a call."""

from __future__ import annotations

from collections.abc import Sequence

from attrs import evolve, frozen

from rulec import ir
from rulec.codegen.expressions import AND, CONDITIONAL, OR, Code, Expressions
from rulec.codegen.names import tuple_of
from rulec.ir import Op
from rulec.optimise.rewriting import may_be_reordered

_DEEPEST_FUSION = 8
_SMALL = 10**9


@frozen
class FastExpressions(Expressions):
    may_hold: bool = True
    """Python allows no `:=` in what a comprehension loops over."""

    def code(self, node: ir.Expr) -> Code:
        match node:
            case ir.Make():
                identity = ["0"] if self.unit.ruleset.record[node.type.name].has_identity else []
                fields = tuple_of([*map(self, node.values), *identity])
                new = self.unit.hoist("new", "new record", "object", "tuple.__new__")
                return Code(f"{new}({self.unit.annotation(node.type)}, {fields})")
            case ir.Query(operation="filter" | "map") if self._may_fuse(node):
                return Code(f"tuple({self._comprehension(node)})")
            case ir.Apply(operation=Op.FIRST, operands=(ir.Query(operation="most") as query,)):
                return Code(self._measured(query, only_first=True))
        return (self.may_hold and self._in_line(node)) or super().code(node)

    def items(self, source: ir.Expr) -> str:
        return evolve(self, may_hold=False).code(source).within(OR)

    def pick(self, source: ir.Expr) -> str:
        if count := self._known_length(source):
            # Python has a quick path for two floats, and the product is the same.
            return f"({self(source)})[{self.unit.imported('floor')}(random() * {count}.0)]"
        return super().pick(source)

    def checked(self, number: Code) -> Code:
        if not self.may_hold:
            return super().checked(number)
        first, again = self._held(number)
        # Python compares small numbers sooner than it calls a function, or compares large ones.
        is_small = f"-{_SMALL} < {first} < {_SMALL}"
        return Code(f"{again} if {is_small} else rt.bounded({again})", CONDITIONAL)

    def _held(self, value: ir.Expr | Code) -> tuple[str, str]:
        """Code that evaluates a value, and code that has it again afterwards."""
        code = value if isinstance(value, Code) else self.code(value)
        if code.is_name or (isinstance(value, ir.Literal) and value.type == ir.NUMBER):
            return code.text, code.text
        name = self.unit.globals.fresh("_held")
        return f"({name} := {code.text})", name

    def _in_line(self, node: ir.Expr) -> Code | None:
        match node:
            case ir.Apply(operation=Op.NEED, operands=(value, words)):
                return self._unless_nothing(value, f"rt.need(None, {self(words)})")
            case ir.Apply(operation=Op.OR_ELSE, operands=(value, fallback)):
                return self._unless_nothing(value, self(fallback))
            case ir.Apply(operation=Op.MAX | Op.MIN, operands=(value, limit)):
                (one, one_again), (other, other_again) = self._held(value), self._held(limit)
                beyond = f"{one} {'<' if node.operation is Op.MAX else '>'} {other}"
                return Code(f"{other_again} if {beyond} else {one_again}", CONDITIONAL)
            case ir.Query(operation="maybe"):
                source, again = self._held(node.source)
                body = self.binding(node.variable, Code(again, is_name=True)).code(node.body)
                if node.type == ir.TRUTH:
                    return Code(f"{source} is not None and {body.within(AND)}", AND)
                return Code(f"None if {source} is None else {body.text}", CONDITIONAL)
            case ir.Query(operation="pick") if cached := self._cached_weights(node):
                weights, again = self._held(Code(cached))
                search = self.unit.hoist("search", "search", "object", "rt.bisect_right")
                return Code(f"({self(node.source)})[{search}({weights}, random() * {again}[-1])]")
        return None

    def _unless_nothing(self, value: ir.Expr, otherwise: str) -> Code:
        first, again = self._held(value)
        return Code(f"{again} if {first} is not None else {otherwise}", CONDITIONAL)

    def _use(self, definition: str, arguments: Sequence[ir.Expr]) -> str:
        thing = "definition", definition
        if thing in self.unit.globals and self.unit.is_few_valued(arguments):
            keys = [(each, self(each)) for each in arguments]
            return self.unit.remembered(
                self.unit.globals[thing], self.unit.ruleset.definition[definition], keys
            )
        return super()._use(definition, arguments)

    def _may_fuse(self, query: ir.Query) -> bool:
        """Whether its turns may alternate with those of the query that feeds it."""
        unit, source = self.unit, query.source
        return (
            isinstance(source, ir.Query)
            and source.operation in ("filter", "map")
            and may_be_reordered(unit.footprints.of((query.body, source.body)))
        )

    def _comprehension(self, query: ir.Query) -> str:
        """A chain of filters and maps as one loop, with no lists in between."""
        chain = [query]
        while len(chain) < _DEEPEST_FUSION and self._may_fuse(chain[0]):
            assert isinstance(chain[0].source, ir.Query)
            chain.insert(0, chain[0].source)
        item = self.unit.globals.fresh("_item")
        clauses = [f"for {item} in {self.items(chain[0].source)}"]
        for link in chain:
            inner = self.binding(link.variable, Code(item, is_name=True))
            if link.operation == "filter":
                clauses.append(f"if {inner.code(link.body).within(OR)}")
            elif link is query:
                item = inner(link.body)
            else:
                item = self.unit.globals.fresh("_item")
                clauses.append(f"for {item} in [{inner.items(link.body)}]")
        return f"[{item} {' '.join(clauses)}]"
