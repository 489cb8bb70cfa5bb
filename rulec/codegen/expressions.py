"""IR expressions as Python."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from attrs import evolve, frozen

from rulec import ir
from rulec.codegen.names import snake, string, tuple_of
from rulec.codegen.unit import Unit, is_literal, literal

# Python's precedence, loosest first.
CONDITIONAL, OR, AND, NOT, COMPARISON, SUM, PRODUCT, ATOM = range(8)

_INFIX = {
    "or": ("or", OR),
    "and": ("and", AND),
    ">=": (">=", COMPARISON),
    "<=": ("<=", COMPARISON),
    ">": (">", COMPARISON),
    "<": ("<", COMPARISON),
    "plus": ("+", SUM),
    "minus": ("-", SUM),
}
_CALLS = {
    "count": "len({0})",
    "sum": "sum({0})",
    "highest": "max({0}, default=None)",
    "lowest": "min({0}, default=None)",
    "at least": "max({0}, {1})",
    "at most": "min({0}, {1})",
    "first": "rt.first({0})",
    "last": "rt.last({0})",
    "item": "rt.item({0}, {1})",
    "place": "rt.place_of({0}, {1})",
    "distinct": "rt.distinct({0})",
    "without": "rt.without({0}, {1})",
    "through": "rt.through({0}, {1})",
    "choice": 'rt.show({0}, "or")',
    "ending": "rt.ending({0})",
    "plain": "rt.plain({0})",
    "weekday": "rt.weekday({0})",
    "days after": "rt.days_after({0}, {1})",
    "days before": "rt.days_after({0}, -({1}))",
    "holiday": "self.desk.holiday({0}, {1})",
    "phase": "self.phase",
}
_SIMPLE = re.compile(r"(self\.)?\w+")
_FITS_IN_BRACES = re.compile(r"[\w.()\[\], +-]+")


class Code(NamedTuple):
    text: str
    binding: int = ATOM

    def within(self, binding: int) -> str:
        return self.text if self.binding >= binding else f"({self.text})"


@frozen
class Expressions:
    """Spells expressions where `locals` are bound."""

    unit: Unit
    locals: Mapping[str, Code]
    in_loop: bool = False
    in_sight: frozenset[str] = frozenset()
    """The Python names of `locals`, and of those that they hide until the block ends."""

    def __call__(self, node: ir.Expr) -> str:
        return self.code(node).text

    def binding(self, name: str, code: Code) -> Expressions:
        in_sight = self.in_sight.union(re.findall(r"\w+", code.text))
        return evolve(self, locals={**self.locals, name: code}, in_sight=in_sight)

    def variable(
        self, name: str, type: ir.Type, types: Mapping[str, ir.Type] = {}
    ) -> tuple[str, Expressions]:
        """A Python name for a new variable that hides none in sight, nor changes `types`."""
        wanted = snake(str(type.core) if name.startswith("the ") else name)
        chosen, count = wanted, 1
        taken = self.unit.globals.taken
        while chosen in self.in_sight or chosen in taken or types.get(chosen, type) != type:
            count += 1
            chosen = f"{wanted}_{count}"
        return chosen, self.binding(name, Code(chosen))

    def code(self, node: ir.Expr) -> Code:
        unit = self.unit
        match node:
            case ir.Literal():
                return Code(text := literal(node), PRODUCT if text[0] == "-" else ATOM)
            case ir.Local():
                return self.locals[node.name]
            case ir.Read():
                return Code(self.read(node.state, node.key))
            case ir.Use():
                return Code(self._use(unit.ruleset.definition[node.definition], node.arguments))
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
            case ir.Apply(operation="plus" | "minus" | "sum") if unit.is_tracing:
                # Sums are too common for a simulation to check, and grow too slowly to hang it.
                return Code(f"rt.bounded({self._apply(node).text})")
            case ir.Apply():
                return self._apply(node)

    def read(self, id: str, key: ir.Expr | None) -> str:
        state = self.unit.ruleset.state[id]
        attribute = f"self.{self.unit.members['state', id]}"
        if key is None:
            return attribute
        if key.type.form == "kind":
            return f"{attribute}[{self(key)}]"
        start = self(state.start)
        return f"{attribute}.get({self(key)}{'' if start == 'None' else f', {start}'})"

    def items(self, source: ir.Expr) -> str:
        """What to loop over. A traced loop counts toward the limit on work."""
        return (
            f"self.desk.each({self(source)})"
            if self.unit.is_tracing
            else self.code(source).within(OR)
        )

    def turns(self, loop: ir.Query | ir.ForEach) -> str:
        items = self.items(loop.source)
        return f"rt.paced({items})" if self.unit.workloads.may_run_long(loop) else items

    def pick(self, source: ir.Expr) -> str:
        if count := self._known_length(source):
            return f"{self.code(source).within(ATOM)}[floor(random() * {count})]"
        return f"rt.pick(random, {self(source)})"

    def _known_length(self, source: ir.Expr) -> int:
        match source:
            case ir.Keys():
                return len({row.cells[0] for row in self.unit.ruleset.table[source.table].rows})
            case ir.Use() if value := self.unit.constant(
                self.unit.ruleset.definition[source.definition]
            ):
                return self._known_length(value)
            case ir.Apply(operation="list"):
                return len(source.operands)
            case ir.Apply(
                operation="through",
                operands=(ir.Literal(value=int(low)), ir.Literal(value=int(high))),
            ):
                return max(0, high - low + 1)
        return 0

    def _use(self, definition: ir.Definition, arguments: Sequence[ir.Expr]) -> str:
        thing = "definition", definition.id
        if self.unit.constant(definition):
            return self.unit.globals[thing]
        texts = [self(each) for each in arguments]
        if self.unit.footprints.of_callee(definition).is_random:
            texts.insert(0, "random")
        name = (
            self.unit.globals[thing]
            if thing in self.unit.globals
            else f"self.{self.unit.members[thing]}"
        )
        return f"{name}({', '.join(texts)})"

    def _lookup(self, node: ir.Lookup) -> str:
        table = self.unit.ruleset.table[node.table]
        keys = [f"rt.plain({self(key)})" if key.type == ir.TEXT else self(key) for key in node.keys]
        key = keys[0] if len(keys) == 1 else tuple_of(keys)
        if self.unit.is_tracing and not self.in_loop:
            key = f"self.desk.row({string(table.name)}, {string(node.column)}, {key})"
        column = self.unit.column(table, node.column)
        is_total = all(key.type.form == "kind" for key in table.keys)
        return f"{column}[{key}]" if is_total else f"{column}.get({key})"

    def _maybe(self, node: ir.Query) -> Code:
        source = self.code(node.source)
        if _SIMPLE.fullmatch(source.text):
            body = self.binding(node.variable, source).code(node.body)
            if node.type == ir.TRUTH:
                return Code(f"{source.text} is not None and {body.within(AND)}", AND)
            return Code(f"None if {source.text} is None else {body.text}", CONDITIONAL)
        name, inner = self.variable(node.variable, node.source.type)
        text = f"rt.maybe({source.text}, {_function(name, inner(node.body))})"
        return Code(f"bool({text})" if node.type == ir.TRUTH else text)

    def _query(self, node: ir.Query) -> str:
        if node.operation in ("sort", "pick", "most", "fewest"):
            return self._measured(node)
        name, body = self._turn(node)
        loop = f"for {name} in {self.turns(node)}"
        match node.operation:
            case "filter":
                return f"tuple([{name} {loop} if {body.within(OR)}])"
            case "map":
                return f"tuple([{body.text} {loop}])"
        return f"{'any' if node.operation == 'some' else 'all'}({body.text} {loop})"

    def _turn(self, node: ir.Query) -> tuple[str, Code]:
        name, inner = self.variable(node.variable, node.source.type)
        return name, evolve(inner, in_loop=True).code(node.body)

    def _measured(self, node: ir.Query, only_first: bool = False) -> str:
        """A query that ranks or weighs its items."""
        if node.operation == "pick" and (weights := self._cached_weights(node)):
            return f"rt.pick_weighted(random, {self(node.source)}, {weights})"
        name, body = self._turn(node)
        value = f"rt.plain({body.text})" if node.body.type == ir.TEXT else body.text
        items, measure = self.items(node.source), _function(name, value)
        if self.unit.workloads.may_run_long(node):
            measure = f"rt.paced_calls({measure})"
        match node.operation:
            case "sort":
                return f"tuple(sorted({items}, key={measure}))"
            case "most" if only_first:
                return f"rt.first_with_most({items}, {measure})"
            case "pick":
                return f"rt.pick_by(random, {items}, {measure})"
        return f"rt.with_best({'max' if node.operation == 'most' else 'min'}, {items}, {measure})"

    def _cached_weights(self, node: ir.Query) -> str | None:
        """Weights that read no state are summed once for each set of values that they use."""
        unit = self.unit
        if not self._known_length(node.source) or not unit.is_pure((node.source, node.body)):
            return None
        used = [each for each in ir.walk((node.source, node.body)) if isinstance(each, ir.Local)]
        free = {each.name: each for each in used if each.name in self.locals}
        outer, parameters = type(self)(unit, {}), []
        for each in free.values():
            spelled, outer = outer.variable(each.name, each.type)
            parameters.append(f"{spelled}: {unit.annotation(each.type)}")
        variable, inner = outer.variable(node.variable, node.source.type)
        weights = f"rt.running_weights({inner(node.body)} for {variable} in {outer.turns(node)})"
        function = unit.globals.fresh(f"_{variable}_weights")
        unit.hoisted += ["", "", "@functools.lru_cache(maxsize=4096)"]
        unit.hoisted += [
            f"def {function}({', '.join(parameters)}) -> tuple[float, ...]:",
            f"    return {weights}",
            "",
            "",
        ]
        arguments = [self.locals[name].text for name in free]
        if unit.is_fast and unit.is_few_valued(free.values()):
            return unit.remembered(function, node, [*zip(free.values(), arguments, strict=True)])
        return f"{function}({', '.join(arguments)})"

    def _apply(self, node: ir.Apply) -> Code:
        operation, operands = node.operation, node.operands
        if operation == "through" and is_literal(node):
            name = f"from {self(operands[0])} through {self(operands[1])}"
            return Code(self.unit.hoist(node, name, "tuple[int, ...]", literal(node)))
        if operation in _CALLS:
            return Code(_CALLS[operation].format(*map(self, operands)))
        if operation in _INFIX:
            return _infix(*_INFIX[operation], *map(self.code, operands))
        match operation:
            case "not":
                return self._claim(operands[0], is_negated=True)
            case "is" | "in" | "empty":
                return self._claim(node, is_negated=False)
            case "list":
                return Code(tuple_of(map(self, operands)))
            case "text":
                return Code(self._text(operands))
            case "name":
                return self.code(operands[0])
            case "need":
                return self._need(operands[0], self(operands[1]))
            case "or else":
                value, fallback = (self.code(each) for each in operands)
                if _SIMPLE.fullmatch(value.text):
                    return Code(
                        f"{value.text} if {value.text} is not None else {fallback.text}",
                        CONDITIONAL,
                    )
                return Code(f"rt.or_else({value.text}, lambda: {fallback.text})")
            case "read as":
                spellings = self.unit.spellings(self.unit.ruleset.table[node.type.item.name])
                return Code(f"{spellings}.get(rt.plain({self(operands[0])}))")
            case "join":
                return Code(
                    f"rt.short({' + '.join(self.code(each).within(PRODUCT) for each in operands)})"
                )
            case "pick":
                return Code(self.pick(operands[0]))
            case "odds":
                return Code(f"random() * {self(operands[1])} < {self(operands[0])}", COMPARISON)
        return self._product(node)

    def _product(self, node: ir.Apply) -> Code:
        left, right = self.code(node.operands[0]), self.code(node.operands[1])
        if node.operation == "times":
            return Code(f"rt.bounded({left.within(PRODUCT)} * {right.within(ATOM)})")
        if not (isinstance(node.operands[1], ir.Literal) and node.operands[1].value):
            right = Code(f"rt.divisor({right.text})")
        match node.operation:
            case "remainder":
                return Code(f"{left.within(PRODUCT)} % {right.within(ATOM)}", PRODUCT)
            case "rounded down":
                return Code(f"{left.within(PRODUCT)} // {right.within(ATOM)}", PRODUCT)
            case "rounded up":
                return Code(f"-(-{left.within(ATOM)} // {right.within(ATOM)})", PRODUCT)
        assert node.operation == "rounded toward zero", node.operation
        return Code(f"rt.toward_zero({left.text}, {right.text})")

    def _claim(self, node: ir.Expr, is_negated: bool) -> Code:
        if not isinstance(node, ir.Apply) or node.operation not in ("is", "in", "empty"):
            return Code(f"not {self.code(node).within(NOT)}", NOT)
        left, *others = (self.code(each).within(SUM) for each in node.operands)
        if node.operation == "empty":
            return Code(f"bool({left})") if is_negated else Code(f"not {left}", NOT)
        right, items = others[0], node.operands[1]
        if node.operation == "in":
            if isinstance(items, ir.Keys) and items.type.item == ir.TEXT:
                is_certain = node.operands[0].type == ir.TEXT
                left = f"rt.plain({left})" if is_certain else f"rt.maybe({left}, rt.plain)"
                right = self.unit.spellings(self.unit.ruleset.table[items.table])
            sign = "not in" if is_negated else "in"
        elif right == "None":
            left = f"rt.first(({left},))" if is_literal(node.operands[0]) else left
            sign = "is not" if is_negated else "is"
        elif right in ("True", "False"):
            sign = "is not" if is_negated else "is"
        else:
            sign = "!=" if is_negated else "=="
        return Code(f"{left} {sign} {right}", COMPARISON)

    def _need(self, value: ir.Expr, words: str) -> Code:
        """Asks for the owner rather than for its attribute, which reads better and is no slower."""
        if isinstance(value, ir.Query) and value.operation == "maybe":
            inner = self.binding(value.variable, self._need(value.source, words))
            is_optional = value.body.type.form == "optional"
            return inner._need(value.body, words) if is_optional else inner.code(value.body)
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
            return f'rt.short(f"{template}")'
        return f'rt.short("".join({tuple_of(pieces)}))'


def _function(parameter: str, body: str) -> str:
    callee = re.fullmatch(rf"([\w.]+)\({parameter}\)", body)
    return callee[1] if callee else f"lambda {parameter}: {body}"


def _infix(sign: str, binding: int, *sides: Code) -> Code:
    left, right = sides
    if binding == OR:
        # An `and` inside an `or` is bracketed for the reader's sake.
        return Code(
            " or ".join(each.text if each.binding == OR else each.within(NOT) for each in sides), OR
        )
    texts = left.within(binding + (binding == COMPARISON)), right.within(binding + (binding > AND))
    return Code(f" {sign} ".join(texts), binding)
