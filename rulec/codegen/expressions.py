"""IR expressions as Python."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple, Self, assert_never

from attrs import evolve, frozen

from rulec import ir
from rulec.codegen.names import snake, tuple_of
from rulec.codegen.unit import PythonUnit, is_literal, literal
from rulec.ir import Op

# Python's precedence, loosest first.
CONDITIONAL, OR, AND, NOT, COMPARISON, SUM, PRODUCT, ATOM = range(8)

_INFIX = {
    Op.OR: ("or", OR),
    Op.AND: ("and", AND),
    Op.GE: (">=", COMPARISON),
    Op.LE: ("<=", COMPARISON),
    Op.GT: (">", COMPARISON),
    Op.LT: ("<", COMPARISON),
    Op.PLUS: ("+", SUM),
    Op.MINUS: ("-", SUM),
    Op.UNCHECKED_PLUS: ("+", SUM),
    Op.UNCHECKED_MINUS: ("-", SUM),
    Op.TIMES: ("*", PRODUCT),
}
_CALLS = {
    Op.COUNT: "len({0})",
    Op.SUM: "rt.bounded(sum({0}))",
    Op.HIGHEST: "max({0}, default=None)",
    Op.LOWEST: "min({0}, default=None)",
    Op.MAX: "max({0}, {1})",
    Op.MIN: "min({0}, {1})",
    Op.FIRST: "rt.first({0})",
    Op.LAST: "rt.last({0})",
    Op.ITEM: "rt.item({0}, {1})",
    Op.PLACE: "rt.place_of({0}, {1})",
    Op.DISTINCT: "rt.distinct({0})",
    Op.WITHOUT: "rt.without({0}, {1})",
    Op.DRAW: "rt.draw(random, {0}, {1})",
    Op.THROUGH: "rt.through({0}, {1})",
    Op.WITHIN: "rt.within({0}, {1}, {2}, {3})",
    Op.CHOICE: 'rt.show({0}, "or")',
    Op.ENDING: "rt.ending({0})",
    Op.ADDRESS_PART: "rt.address_part({0}, {1})",
    Op.PLAIN: "rt.plain({0})",
    Op.WEEKDAY: "rt.weekday({0})",
    Op.DAYS_AFTER: "rt.days_after({0}, {1})",
    Op.DAYS_BEFORE: "rt.days_after({0}, -({1}))",
    Op.HOLIDAY: "self.desk.holiday({0}, {1})",
    Op.METERED: "self.metered({0}, {1})",
}
_TESTS = Op.IS, Op.IN, Op.HAS_ROW, Op.EMPTY
# What Python 3.11 allows inside the braces of an f-string.
_FITS_IN_BRACES = re.compile(r"[\w.()\[\], +-]+")


class Code(NamedTuple):
    """Code that `is_name` may be written twice."""

    text: str
    binding: int = ATOM
    is_name: bool = False

    def within(self, binding: int) -> str:
        return self.text if self.binding >= binding else f"({self.text})"


@frozen
class Expressions:
    """Spells expressions where `locals` are bound."""

    unit: PythonUnit
    locals: Mapping[str, Code]
    in_sight: frozenset[str] = frozenset()
    """The Python names of `locals`, and of those that they hide until the block ends."""

    def __call__(self, node: ir.Expr) -> str:
        return self.code(node).text

    def binding(self, name: str, code: Code) -> Self:
        in_sight = self.in_sight | {code.text}
        return evolve(self, locals={**self.locals, name: code}, in_sight=in_sight)

    def variable(
        self, name: str, type: ir.Type, types: Mapping[str, ir.Type] = {}
    ) -> tuple[str, Self]:
        """A Python name for a new variable that hides none in sight, nor changes `types`."""
        wanted = snake(str(type.core) if name == ir.EACH else name)
        chosen, count = wanted, 1
        taken = self.unit.globals.taken
        while chosen in self.in_sight or chosen in taken or types.get(chosen, type) != type:
            count += 1
            chosen = f"{wanted}_{count}"
        return chosen, self.binding(name, Code(chosen, is_name=True))

    def code(self, node: ir.Expr) -> Code:
        unit = self.unit
        match node:
            case ir.Literal():
                return Code(text := literal(node), PRODUCT if text[0] == "-" else ATOM)
            case ir.Local():
                return self.locals[node.name]
            case ir.Read():
                return self.read(node.state, node.key)
            case ir.Use():
                return Code(self._use(node.definition, node.arguments))
            case ir.Lookup():
                return Code(self._lookup(node))
            case ir.Keys():
                return Code(unit.globals["keys", node.table])
            case ir.Field():
                field = unit.fields[node.record.type.name, node.name]
                return Code(f"{self.code(node.record).within(ATOM)}.{field}")
            case ir.Make():
                return Code(f"{unit.annotation(node.type)}({', '.join(map(self, node.values))})")
            case ir.Conditional():
                then, condition = (
                    self.code(each).within(OR) for each in (node.then, node.condition)
                )
                return Code(f"{then} if {condition} else {self(node.otherwise)}", CONDITIONAL)
            case ir.Query():
                return self._maybe(node) if node.operation == "maybe" else Code(self._query(node))
            case ir.Apply():
                return self._apply(node)
            case _:
                assert_never(node)

    def read(self, id: str, key: ir.Expr | None) -> Code:
        """`id` may be `ir.PHASE`."""
        if id == ir.PHASE:
            return Code("self.phase", is_name=True)
        attribute = f"self.{self.unit.members['state', id]}"
        if key is None:
            return Code(attribute, is_name=True)
        if key.type.form == "kind":
            return Code(f"{attribute}[{self(key)}]")
        start = self.unit.ruleset.state[id].start
        default = "" if start == ir.NO_VALUE else f", {self(start)}"
        return Code(f"{attribute}.get({self.key(key)}{default})")

    def key(self, key: ir.Expr) -> str:
        return self(key)

    def items(self, source: ir.Expr) -> str:
        """What to loop over."""
        return self.code(source).within(OR)

    def pick(self, source: ir.Expr) -> str:
        if count := self._known_length(source):
            floor = self.unit.imported("floor")
            return f"{self.code(source).within(ATOM)}[{floor}(random() * {count})]"
        return f"rt.pick(random, {self(source)})"

    def _known_length(self, source: ir.Expr) -> int:
        """0 unless the list is a constant."""
        match source:
            case ir.Keys():
                return len(self.unit.ruleset.table[source.table].values)
            case ir.Use() if value := self.unit.constant(source.definition):
                return self._known_length(value)
            case ir.Apply(operation=Op.LIST | Op.THROUGH):
                return self.unit.workloads.length(source) or 0
        return 0

    def _use(self, definition: str, arguments: Sequence[ir.Expr]) -> str:
        if self.unit.constant(definition):
            return self._callee(definition)
        texts = ["random"] if self.unit.is_random(definition) else []
        return f"{self._callee(definition)}({', '.join([*texts, *map(self, arguments)])})"

    def _callee(self, definition: str) -> str:
        unit, thing = self.unit, ("definition", definition)
        return unit.globals[thing] if thing in unit.globals else f"self.{unit.members[thing]}"

    def _function(self, query: ir.Query, pattern: str = "{}") -> str:
        """The body of `query` as a function of its variable."""
        name, body = self.turn(query)
        match query.body:
            case ir.Use(definition=definition, arguments=(ir.Local(name=query.variable),)) if (
                pattern == "{}"
            ):
                if not self.unit.is_tracing and not self.unit.is_random(definition):
                    return self._callee(definition)
        return f"lambda {name}: {pattern.format(body.text)}"

    def _lookup(self, node: ir.Lookup) -> str:
        table = self.unit.ruleset.table[node.table]
        column, key = self.unit.column(table, node.column), self._row_key(node)
        return f"{column}[{key}]" if table.is_total else f"{column}.get({key})"

    def _row_key(self, node: ir.Lookup) -> str:
        keys = [f"rt.plain({self(key)})" if key.type == ir.TEXT else self(key) for key in node.keys]
        return keys[0] if len(keys) == 1 else tuple_of(keys)

    def _maybe(self, node: ir.Query) -> Code:
        source = self.code(node.source)
        if source.is_name:
            body = self.binding(node.variable, source).code(node.body)
            if node.type == ir.TRUTH:
                return Code(f"{source.text} is not None and {body.within(AND)}", AND)
            return Code(f"None if {source.text} is None else {body.text}", CONDITIONAL)
        text = f"rt.maybe({source.text}, {self._function(node)})"
        return Code(f"bool({text})" if node.type == ir.TRUTH else text)

    def _query(self, node: ir.Query) -> str:
        if node.operation in ("sort", "pick", "most", "fewest"):
            return self._measured(node)
        name, body = self.turn(node)
        loop = f"for {name} in {self.items(node.source)}"
        match node.operation:
            case "filter":
                return f"tuple([{name} {loop} if {body.within(OR)}])"
            case "map" if body.text == name:
                return f"tuple({self.items(node.source)})"
            case "map":
                return f"tuple([{body.text} {loop}])"
        return f"{'any' if node.operation == 'some' else 'all'}({body.text} {loop})"

    def turn(self, node: ir.Query) -> tuple[str, Code]:
        name, inner = self.variable(node.variable, node.source.type)
        return name, inner.code(node.body)

    def _measured(self, node: ir.Query) -> str:
        """A query that ranks or weighs its items."""
        if node.operation == "pick" and (weights := self._cached_weights(node)):
            return f"rt.pick_weighted(random, {self(node.source)}, {weights})"
        items = self.items(node.source)
        measure = self._function(node, "rt.plain({})" if node.body.type == ir.TEXT else "{}")
        match node.operation:
            case "sort":
                return f"tuple(sorted({items}, key={measure}))"
            case "pick":
                return f"rt.pick_by(random, {items}, {measure})"
        return f"rt.with_best({'max' if node.operation == 'most' else 'min'}, {items}, {measure})"

    def _cached_weights(self, node: ir.Query) -> str | None:
        """Weights that read no state are summed once for each set of values that they use."""
        unit = self.unit
        is_pure = not unit.is_tracing and unit.footprints.of((node.source, node.body)).is_pure
        if not self._known_length(node.source) or not is_pure:
            return None
        used = ir.find((node.source, node.body), ir.Local)
        free = {each.name: each for each in used if each.name in self.locals}
        outer, parameters = type(self)(unit, {}), []
        for each in free.values():
            spelled, outer = outer.variable(each.name, each.type)
            parameters.append(f"{spelled}: {unit.annotation(each.type)}")
        variable, inner = outer.variable(node.variable, node.source.type)
        weights = (
            f"rt.running_weights({inner(node.body)} for {variable} in {outer.items(node.source)})"
        )
        function = unit.globals.fresh(f"_{variable}_weights")
        unit.hoisted += ["", "", f"@{unit.imported('functools')}.lru_cache(maxsize=4096)"]
        unit.hoisted += [
            f"def {function}({', '.join(parameters)}) -> tuple[float, ...]:",
            f"    return {weights}",
            "",
            "",
        ]
        arguments = [self.locals[name].text for name in free]
        return f"{function}({', '.join(arguments)})"

    def _apply(self, node: ir.Apply) -> Code:
        operation, operands = node.operation, node.operands
        if operation is Op.THROUGH and is_literal(node):
            name = f"from {self(operands[0])} through {self(operands[1])}"
            return Code(self.unit.hoist(node, name, "tuple[int, ...]", literal(node)))
        if operation in _CALLS:
            return Code(_CALLS[operation].format(*map(self, operands)))
        if operation in _INFIX:
            code = _infix(*_INFIX[operation], *map(self.code, operands))
            return _checked(code) if self.unit.footprints.bounds.may_fault(node) else code
        if operation in _TESTS:
            return self._claim(node, is_negated=False)
        match operation:
            case Op.PHASE:
                return self.read(ir.PHASE, None)
            case Op.CHECKED:
                return _checked(self.code(operands[0]))
            case Op.NOT:
                return self._claim(operands[0], is_negated=True)
            case Op.LIST if len(operands) > 1 and all(map(_is_literal_record, operands)):
                name, type = ir.plural(node.type.item.name), self.unit.annotation(node.type)
                items = tuple_of(map(Expressions(self.unit, {}), operands))
                return Code(self.unit.hoist(node, name, type, items))
            case Op.LIST:
                return Code(tuple_of(map(self, operands)))
            case Op.TEXT_OF:
                text = self._text(operands)
                return Code(
                    f"rt.short({text})" if self.unit.footprints.bounds.may_fault(node) else text
                )
            case Op.NAME:
                return self.code(operands[0])
            case Op.NEED:
                return self.need(operands[0], self(operands[1]))
            case Op.OR_ELSE:
                value, fallback = (self.code(each) for each in operands)
                if value.is_name:
                    return Code(
                        f"{value.text} if {value.text} is not None else {fallback.text}",
                        CONDITIONAL,
                    )
                return Code(f"rt.or_else({value.text}, lambda: {fallback.text})")
            case Op.READ_AS:
                spellings = self.unit.spellings(self.unit.ruleset.table[node.type.item.name])
                return Code(f"{spellings}.get(rt.plain({self(operands[0])}))")
            case Op.JOIN:
                return Code(
                    f"rt.short({' + '.join(self.code(each).within(PRODUCT) for each in operands)})"
                )
            case Op.PICK:
                return Code(self.pick(operands[0]))
            case Op.ODDS:
                return Code(f"random() * {self(operands[1])} < {self(operands[0])}", COMPARISON)
        return self._division(node)

    def _division(self, node: ir.Apply) -> Code:
        left, right = self.code(node.operands[0]), self.code(node.operands[1])
        if self.unit.footprints.bounds.may_fault(node):
            right = Code(f"rt.divisor({right.text})")
        match node.operation:
            case Op.REMAINDER:
                return Code(f"{left.within(PRODUCT)} % {right.within(ATOM)}", PRODUCT)
            case Op.FLOOR_DIVIDE:
                return Code(f"{left.within(PRODUCT)} // {right.within(ATOM)}", PRODUCT)
            case Op.CEILING_DIVIDE:
                return Code(f"-(-{left.within(ATOM)} // {right.within(ATOM)})", PRODUCT)
        assert node.operation is Op.TRUNCATING_DIVIDE, node.operation
        return Code(f"rt.toward_zero({left.text}, {right.text})")

    def _claim(self, node: ir.Expr, is_negated: bool) -> Code:
        if not isinstance(node, ir.Apply) or node.operation not in _TESTS:
            return Code(f"not {self.code(node).within(NOT)}", NOT)
        left, *others = (self.code(each).within(SUM) for each in node.operands)
        if node.operation is Op.EMPTY:
            return Code(f"bool({left})") if is_negated else Code(f"not {left}", NOT)
        right, (value, other) = others[0], node.operands
        if node.operation is Op.HAS_ROW:
            assert isinstance(other, ir.Keys)
            left = f"rt.plain({left})" if value.type == ir.TEXT else f"rt.maybe({left}, rt.plain)"
            right = self.unit.spellings(self.unit.ruleset.table[other.table])
        if node.operation is not Op.IS:
            sign = "not in" if is_negated else "in"
        elif other in (ir.YES, ir.NO) or (isinstance(other, ir.Literal) and other.value is None):
            # Python warns of `is` after a literal.
            left = f"rt.first(({left},))" if is_literal(value) else left
            sign = "is not" if is_negated else "is"
        else:
            sign = "!=" if is_negated else "=="
        return Code(f"{left} {sign} {right}", COMPARISON)

    def need(self, value: ir.Expr, words: str) -> Code:
        """Asks for the owner rather than for its attribute, which reads better and is no slower."""
        if isinstance(value, ir.Query) and value.operation == "maybe":
            inner = self.binding(value.variable, self.need(value.source, words))
            is_optional = value.body.type.form == "optional"
            return inner.need(value.body, words) if is_optional else inner.code(value.body)
        return Code(f"rt.need({self(value)}, {words})")

    def _text(self, parts: Sequence[ir.Expr]) -> str:
        pieces, template = [], ""
        for part in parts:
            if isinstance(part, ir.Literal) and part.type == ir.TEXT:
                pieces.append(quoted := literal(part))
                template += quoted[1:-1].replace("{", "{{").replace("}", "}}")
                continue
            code = self(part)
            is_text = part.type.form in ("text", "kind")
            pieces.append(code if is_text else f"rt.show({code})")
            template += f"{{{code if part.type == ir.NUMBER else pieces[-1]}}}"
        holes = [
            piece
            for piece, part in zip(pieces, parts, strict=True)
            if not (isinstance(part, ir.Literal) and part.type == ir.TEXT)
        ]
        if holes and all(map(_FITS_IN_BRACES.fullmatch, holes)):
            return f'f"{template}"'
        return f'"".join({tuple_of(pieces)})'


def _checked(number: Code) -> Code:
    return Code(f"rt.bounded({number.text})")


def _infix(sign: str, binding: int, *sides: Code) -> Code:
    left, right = sides
    if binding == OR:
        # An `and` inside an `or` is bracketed for the reader's sake.
        return Code(
            " or ".join(each.text if each.binding == OR else each.within(NOT) for each in sides), OR
        )
    texts = left.within(binding + (binding == COMPARISON)), right.within(binding + (binding > AND))
    return Code(f" {sign} ".join(texts), binding)


def _is_literal_record(value: ir.Expr) -> bool:
    return isinstance(value, ir.Make) and all(isinstance(x, ir.Literal) for x in value.values)
