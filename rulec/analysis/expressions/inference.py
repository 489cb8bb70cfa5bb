"""Expressions to typed IR."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from attrs import evolve

from rulec import ir
from rulec.analysis.expressions import names
from rulec.analysis.expressions.attributes import (
    OF_LISTS,
    attribute_of,
    attribute_of_several,
    find_attribute,
    parameter_hints,
)
from rulec.analysis.expressions.coercion import (
    all_present,
    as_list,
    coerce,
    common_type,
    default_of,
    fits,
    located,
    mismatch,
    present,
    unify,
)
from rulec.analysis.expressions.names import AmbiguousError, Hints
from rulec.analysis.index import Wanted
from rulec.analysis.objections.ambiguity import check_connectives, check_fallback, check_reach
from rulec.analysis.symbols import Scope, check_distinct
from rulec.diagnostics import RulesError, did_you_mean, mistake
from rulec.english import listed
from rulec.ir import Op
from rulec.syntax import Node, fold, split_holes

_ORDERINGS = {"at least": Op.GE, "at most": Op.LE, "more than": Op.GT, "less than": Op.LT}
_OPERATORS = {
    "and": Op.AND,
    "or": Op.OR,
    "not": Op.NOT,
    "plus": Op.PLUS,
    "minus": Op.MINUS,
    "times": Op.TIMES,
    "through": Op.THROUGH,
    "at_least": Op.MAX,
    "at_most": Op.MIN,
    "rounded down": Op.FLOOR_DIVIDE,
    "rounded up": Op.CEILING_DIVIDE,
    "rounded toward zero": Op.TRUNCATING_DIVIDE,
}
_NARROWING = ("filter", "that", "whose", "most", "fewest", "sorted", "without")
_REFERENCES = ("reference", "indefinite")


def check(scope: Scope, node: Node, expected: ir.Type) -> ir.Expr:
    return located(coerce(infer(scope, node, [expected]), expected, node), node)


def infer(scope: Scope, node: Node, hints: Hints = ()) -> ir.Expr:
    value = located(_infer(scope, node, hints), node)
    if node.kind != "brackets":
        return value
    if value.span in scope.symbols.certainties:
        scope.symbols.certainties.add(node.span)
    return evolve(value, span=node.span)


def _infer(scope: Scope, node: Node, hints: Hints) -> ir.Expr:
    match node.kind:
        case "reference" | "indefinite":
            return names.resolve(scope, node, hints)
        case "number" | "text":
            return _literal(scope, node[0], hints)
        case "date":
            return names.date(node[0].text, node)
        case "yes" | "no" | "nothing":
            return {"yes": ir.YES, "no": ir.NO, "nothing": ir.NO_VALUE}[node.kind]
        case "brackets":
            return infer(scope, node[0], hints)
        case "list":
            items, type = infer_alike(scope, node.children, hints, "items")
            return ir.Apply(ir.list_of(type), Op.LIST, tuple(items))
        case "make":
            return _record(scope, node, hints)
        case "of":
            return _attribute(scope, node[0][0], node.children[1:], hints)
        case "owned":
            return _attribute(scope, node[1], node.children[:1], hints)
        case "item":
            source = infer_list(scope, node[1], hints)
            return ir.Apply(source.type.item, Op.ITEM, (check(scope, node[0], ir.NUMBER), source))
        case "and" | "or" | "not":
            check_connectives(scope, node)
            operands = tuple(check(scope, each, ir.TRUTH) for each in node.children)
            return ir.apply(_OPERATORS[node.kind], *operands)
        case "conditional":
            (then, otherwise), type = infer_alike(scope, (node[0], node[2]), hints, "branch")
            return ir.Conditional(type, check(scope, node[1], ir.TRUTH), then, otherwise)
        case "or_else":
            return _or_else(scope, node, hints)
        case "test":
            try:
                return _test(scope, node)
            except AmbiguousError as error:
                # No hint reaches inside a test, so nobody should try it again.
                raise RulesError(*error.diagnostics) from None
        case "every" | "some" | "none":
            return _quantifier(scope, node)
        case "filter_named" | "map" | "random":
            return _comprehension(scope, node, hints)
        case "read_as":
            kind = scope.symbols.type_of(node[1])
            if kind.form != "kind":
                raise mistake(
                    node[1].span, "Only a kind's values can be read from a text.", "Name a kind."
                )
            return ir.Apply(ir.optional(kind), Op.READ_AS, (check(scope, node[0], ir.TEXT),))
        case "certain":
            return _certain(scope, node, hints)
        case "face_up":
            value = infer(scope, node[0], hints)
            return ir.Apply(value.type, Op.FACE_UP, (value,))
        case "odds":
            odds = tuple(names.number(each.text, each) for each in node.children)
            return ir.Apply(ir.TRUTH, Op.ODDS, odds)
        case kind if kind in _NARROWING:
            return _narrowed(scope, node, hints)
    return _arithmetic(scope, node, hints)


def infer_list(scope: Scope, node: Node, hints: Hints = ()) -> ir.Expr:
    return as_list(infer(scope, node, hints), node)


def infer_alike(
    scope: Scope, nodes: Sequence[Node], hints: Hints, what: str
) -> tuple[list[ir.Expr], ir.Type]:
    """Values that must share a type. Those that are plain settle the kind of the others."""
    values: dict[int, ir.Expr] = {}
    wider = dict.fromkeys(hints)
    unsettled: list[tuple[int, int, AmbiguousError]] = []
    for place, node in enumerate(nodes):
        try:
            values[place] = infer(scope, node, list(wider))
            wider[values[place].type] = None
        except AmbiguousError as error:
            unsettled.append((place, _kinds_in(wider), error))
    for place, kinds, doubt in unsettled:
        # Trying again with nothing new would double the work at each level of nesting.
        if kinds == _kinds_in(wider):
            raise doubt
        values[place] = infer(scope, nodes[place], list(wider))
    typed = [values[place] for place in range(len(nodes))]
    return typed, common_type(zip((each.type for each in typed), nodes, strict=True), what)


def _kinds_in(types: Iterable[ir.Type]) -> int:
    return len({type.core for type in types if type.core.form == "kind"})


def text(scope: Scope, node: Node) -> ir.Expr:
    """A text with its holes filled. After a number, `(s)` is the plural's ending or nothing."""
    parts: list[ir.Expr] = []
    count: ir.Expr | None = None
    for part in split_holes(node):
        if isinstance(part, Node):
            value = infer(scope, part)
            count = value if value.type.present == ir.NUMBER else count
            parts.append(value)
            continue
        for place, stretch in enumerate(part.split("(s)") if count else [part]):
            if place and count:
                parts.append(ir.Apply(ir.TEXT, Op.ENDING, (count,)))
            parts.append(ir.Literal(ir.TEXT, stretch))
    if (
        all(isinstance(part, ir.Literal) and part.type == ir.TEXT for part in parts)
        and len(parts) < 2
    ):
        return located(parts[0] if parts else ir.Literal(ir.TEXT, ""), node)
    return located(ir.apply(Op.TEXT_OF, *parts), node)


def loop(scope: Scope, node: Node) -> tuple[ir.Variable, ir.Expr]:
    """The variable and the items of `each NAME in … where …`. With no `in`, NAME is a kind."""
    name = node.one("name")
    if among := node.find("among", "among_sum"):
        named = scope.symbols.named_type(name.text)
        source = infer_list(scope, among[0], [named] if named else [])
    elif (kind := scope.symbols.named_type(name.text)) and kind.form == "kind":
        source = ir.Keys(ir.list_of(kind), kind.name)
    elif kind and (every := names.all_of(scope.symbols, kind, name)):
        source = every
    else:
        kinds = (type.name for type, _ in scope.symbols.types.values() if type.form == "kind")
        hint = did_you_mean(name.text, kinds, f"Say where to find each: `{name.text} in …`.")
        raise scope.symbols.unknown(name, f"`{name.text}` is not a kind.", hint)
    variable = scope.variable(name.text, source.type.item, name.span)
    if where := node.find("where"):
        condition = check(scope.binding(variable), where[0], ir.TRUTH)
        source = ir.Query(source.type, "filter", variable.name, source, condition)
    return variable, located(source, node)


def _literal(scope: Scope, token: Node, hints: Hints) -> ir.Expr:
    """`"Cover 3"` and `00` are values of a kind where only that kind will do."""
    own = ir.TEXT if token.kind == "STRING" else ir.NUMBER
    if hints and all(hint.core != own for hint in hints):
        if value := names.hinted_value(scope.symbols, token.text, hints):
            scope.symbols.index.note_value(token.span, value)
            return value
        if own == ir.TEXT and all(hint.core.form == "kind" for hint in hints):
            raise names.not_a_value(scope.symbols, token.text, hints[0].core, token)
    return text(scope, token) if own == ir.TEXT else names.number(token.text, token)


def _record(scope: Scope, node: Node, hints: Hints) -> ir.Expr:
    symbols = scope.symbols
    if named := node.find(*_REFERENCES):
        type = symbols.type_of(named[0])
    else:
        type = next((hint.core for hint in hints if hint.core.form == "record"), ir.NOTHING)
    if type.form != "record":
        hint = "Name a record before the brackets, as in `a card with (…)`."
        raise mistake((named or node).span, "I cannot tell which record this is.", hint)
    if type.name not in symbols.records:
        raise RulesError()  # Its declaration was at fault, and has been reported.
    fields = {fold(field.name): field for field in symbols.records[type.name].fields}
    settings = node.all("setting")
    check_distinct([(setting.name, setting[0]) for setting in settings], "field")
    given = {}
    for setting in settings:
        if fold(setting.name) not in fields:
            hint = did_you_mean(setting.name, fields, f"Its fields are {listed(fields, 'and')}.")
            raise mistake(setting[0].span, f"The record `{type}` has no `{setting.name}`.", hint)
        attribute_of(symbols, setting[0], ir.Local(type, ir.EACH), node)  # For the index.
        given[fold(setting.name)] = check(scope, setting[1], fields[fold(setting.name)].type)
    values = []
    for key, field in fields.items():
        cell = scope.columns.get(key) if symbols.records[type.name].has_identity else None
        if cell and key not in given:
            given[key] = _from_column(cell, field, node)
        if (value := given.get(key) or _blank(field)) is None:
            hint = f"Add `{field.name}: …` inside the brackets, or give the field `, … by default`."
            raise mistake(node.span, f"This {type} needs its `{field.name}`.", hint)
        values.append(value)
    return ir.Make(type, tuple(values))


def _blank(field: ir.Variable) -> ir.Expr | None:
    return ir.Literal(field.type, field.default) if field.default else default_of(field.type)


def _from_column(cell: ir.Expr, field: ir.Variable, node: Node) -> ir.Expr:
    if fits(cell.type, field.type):
        return cell
    if fits(cell.type.present, field.type) and (blank := _blank(field)):
        return ir.Apply(field.type, Op.OR_ELSE, (cell, blank))
    types = f"{cell.type.described}, and the field {field.type.described}"
    message = f"The column `{field.name}` holds {types}."
    raise mistake(node.span, message, "Give both one type.")


def _certain(scope: Scope, node: Node, hints: Hints) -> ir.Expr:
    """An amendment may make the value one that is never nothing, so that is no mistake."""
    scope.symbols.certainties.add(node.span)
    value = present(infer(scope, node[0], hints), node[0])
    return all_present(value, node[0]) if value.type.form == "list" else value


def _attribute(scope: Scope, name: Node, owners: Sequence[Node], hints: Hints) -> ir.Expr:
    symbols = scope.symbols
    passed_on = hints if fold(name.text) in ("first", "last", "distinct values") else ()
    values = [
        infer(scope, owner, [*parameter_hints(symbols, name.text, place, len(owners)), *passed_on])
        for place, owner in enumerate(owners)
    ]
    if len(owners) == 1:
        return attribute_of(symbols, name, values[0], owners[0])
    return attribute_of_several(symbols, name, values, owners)


def _or_else(scope: Scope, node: Node, hints: Hints) -> ir.Expr:
    value = infer(scope, node[0], hints)
    if value.type.form != "optional":
        raise mistake(node[0].span, f"`{node[0].words}` is never nothing.", "Remove the `or else`.")
    check_fallback(scope, node)
    fallback = infer(scope, node[1], [value.type])
    type = common_type([(value.type.item, node[0]), (fallback.type, node[1])], "side of `or else`")
    return ir.Apply(type, Op.OR_ELSE, (value, fallback))


def _arithmetic(scope: Scope, node: Node, hints: Hints) -> ir.Expr:
    value = _operation(scope, node, hints)
    check_reach(scope, node, value)
    return value


def _operation(scope: Scope, node: Node, hints: Hints) -> ir.Expr:
    if node.kind in ("plus", "minus"):
        left = present(
            infer(scope, node[0], [h for h in hints if h.present.form == "list"]), node[0]
        )
        if left.type.form == "list" and node.kind == "plus":
            right = infer(scope, node[1], [left.type])
            if right.type == ir.NUMBER != left.type.item:
                coerce(left, ir.NUMBER, node[0])
            right = as_list(right, node[1])
            type = common_type([(left.type, node[0]), (right.type, node[1])], "list")
            return ir.Apply(type, Op.JOIN, (left, right))
        if left.type == ir.DATE:
            operation = Op.DAYS_AFTER if node.kind == "plus" else Op.DAYS_BEFORE
            return ir.apply(operation, left, check(scope, node[1], ir.NUMBER))
        left = coerce(left, ir.NUMBER, node[0])
    else:
        left = check(scope, node[0], ir.NUMBER)
    operands = left, check(scope, node[1], ir.NUMBER)
    if node.kind == "divided":
        if operands[1] == ir.Literal(ir.NUMBER, 0):
            raise mistake(node[1].span, "Nothing can be divided by 0.", "Use another number.")
        return ir.apply(_OPERATORS[node[2].text], *operands)
    return ir.apply(_OPERATORS[node.kind], *operands)


def _test(scope: Scope, node: Node) -> ir.Expr:
    subject, tail = node[0], node.children[1:]
    if subject.kind in _REFERENCES and tail[0].kind == "relation" and tail[1].kind in _REFERENCES:
        is_negated, relation = _relation(tail[0])
        if claim := _named_claim(scope, subject.name, relation, tail[1]):
            return _negated(claim, is_negated)
    try:
        value = infer(scope, subject)
    except AmbiguousError:
        value = infer(scope, subject, [infer(scope, each).type for each in tail[1:]])
    return _apply_test(scope, value, subject, tail)


def _named_claim(scope: Scope, subject: str, relation: str, other: Node) -> ir.Expr | None:
    """`the pack is short` may be one name, and `the game is …` speaks of the phase."""
    if relation == "":
        for attribute in scope.symbols.attributes.get(fold(f"{subject} is {other.name}"), ()):
            return scope.symbols.use(attribute, other[0], ())
    is_of_phase = relation == "in" or (relation, fold(other.name)) == ("", "over")
    if fold(subject) != "game" or not is_of_phase:
        return None
    phase = scope.symbols.phase(other) if relation else ir.GAME_OVER
    return ir.Apply(ir.TRUTH, Op.IS, (ir.Apply(ir.TEXT, Op.PHASE, ()), ir.Literal(ir.TEXT, phase)))


def _relation(node: Node) -> tuple[bool, str]:
    words = node.text.split()
    rest = [word for word in words if word not in ("is", "are", "do", "does", "not")]
    return "not" in words, " ".join(rest).replace("includes", "include")


def _negated(claim: ir.Expr, is_negated: bool) -> ir.Expr:
    return ir.apply(Op.NOT, claim) if is_negated else claim


def _apply_test(scope: Scope, value: ir.Expr, subject: Node, tail: Sequence[Node]) -> ir.Expr:
    if tail[0].kind == "existence":
        if value.type.form != "optional":
            hint = "Remove this test, or ask whether it `is empty` if it is a list."
            raise mistake(subject.span, f"`{subject.words}` always exists.", hint)
        return _negated(ir.Apply(ir.TRUTH, Op.IS, (value, ir.NO_VALUE)), True)
    is_negated, relation = _relation(tail[0])
    other = tail[1]
    if relation == "":
        claim = _predicate(scope, value, subject, other) or equality(scope, value, subject, other)
    elif relation == "in":
        claim = _membership(value, subject, infer_list(scope, other, [value.type]))
    elif relation == "include":
        items = as_list(value, subject)
        claim = _membership(infer(scope, other, [items.type]), other, items)
    else:
        type = ir.DATE if value.type.present == ir.DATE else ir.NUMBER
        operands = coerce(value, type, subject), check(scope, other, type)
        claim = ir.Apply(ir.TRUTH, _ORDERINGS[relation], operands)
    return _negated(claim, is_negated)


def _predicate(scope: Scope, value: ir.Expr, subject: Node, other: Node) -> ir.Expr | None:
    if other.kind not in _REFERENCES or names.hinted_value(scope.symbols, other.name, [value.type]):
        return None
    key = fold(other.name)
    if key in scope.locals and unify(scope.locals[key].type, value.type):
        return None
    claim = find_attribute(scope.symbols, other[0], value, subject)
    if claim and claim.type == ir.TRUTH:
        return claim
    attributes = scope.symbols.attributes.get(key, ())
    is_known = key in scope.locals or key in scope.symbols.values or scope.symbols.plural_type(key)
    is_bare = other.span.start == other[0].span.start
    if is_bare and not is_known and all(each.parameters for each in attributes):
        wanted = Wanted(scope.locals, [value.type], value.type)
        scope.symbols.index.unresolved[other[0].span] = wanted
        if claim:
            hint = f"Compare it: `the {other.name} of … is …`."
            raise mismatch(other, claim.type, "yes or no", hint)
        if value.type.core.form == "record" or attributes:
            attribute_of(scope.symbols, other[0], value, subject)
    return None


def equality(scope: Scope, value: ir.Expr, subject: Node, other: Node) -> ir.Apply:
    right = infer(scope, other, [value.type])
    if unify(value.type, right.type) is None:
        is_member = right.type.form == "list" and unify(value.type, right.type.item)
        hint = f"Compare it with {value.type.described}."
        if value.type.present.form == "record":
            hint = f"Compare something of it: `{subject.words}'s … is {other.words}`."
        raise mistake(
            other.span,
            f"`{subject.words}` is {value.type.described}, and cannot be {right.type.described}.",
            "Did you mean `is in`?" if is_member else hint,
        )
    return ir.apply(Op.IS, value, right)


def _membership(value: ir.Expr, node: Node, items: ir.Expr) -> ir.Expr:
    if unify(value.type, items.type.item) is None:
        hint = f"It is looked for in {items.type.described}."
        raise mismatch(node, value.type, items.type.item.described, hint)
    is_look_up = isinstance(items, ir.Keys) and items.type.item == ir.TEXT
    return ir.apply(Op.HAS_ROW if is_look_up else Op.IN, value, items)


def _quantifier(scope: Scope, node: Node) -> ir.Expr:
    variable, source = loop(scope, node)
    tail = node.children[2 if node.find("among_sum") else 1 :]
    claim = _apply_test(scope, ir.Local(variable.type, ir.EACH), node[0], tail)
    query = ir.Query(ir.TRUTH, "every" if node.kind == "every" else "some", ir.EACH, source, claim)
    return _negated(query, node.kind == "none")


def _comprehension(scope: Scope, node: Node, hints: Hints) -> ir.Expr:
    variable, source = loop(scope, node[1] if node.kind == "map" else node)
    inner = scope.binding(variable)
    if node.kind == "map":
        body = infer(inner, node[0], hints)
        return ir.Query(ir.list_of(body.type), "map", variable.name, source, body)
    if node.kind == "filter_named":
        return source
    if weight := node.find("weight"):
        body = check(inner, weight[0], ir.NUMBER)
        return ir.Query(variable.type, "pick", variable.name, source, body)
    return ir.Apply(variable.type, Op.PICK, (source,))


def _narrowed(scope: Scope, node: Node, hints: Hints) -> ir.Expr:
    if (hoisted := _hoist(node)) is not node:
        return infer(scope, hoisted, hints)
    source = infer_list(scope, node[0], hints)
    each = ir.Local(source.type.item, ir.EACH)
    match node.kind:
        case "without":
            unwanted = infer(scope, node[1], [source.type])
            if unify(unwanted.type, source.type.item):
                unwanted = ir.Apply(ir.list_of(unwanted.type), Op.LIST, (unwanted,))
            elif not unify(unwanted.type, source.type):
                unwanted = coerce(unwanted, source.type, node[1])
            return ir.Apply(source.type, Op.WITHOUT, (source, present(unwanted, node[1])))
        case "filter":
            variable = scope.variable(str(each.type.present), each.type)
            condition = check(scope.binding(variable), node[1][0], ir.TRUTH)
            return ir.Query(source.type, "filter", variable.name, source, condition)
        case "that":
            condition = _apply_test(scope, each, node[0], node.children[1:])
            return ir.Query(source.type, "filter", ir.EACH, source, condition)
    measure = attribute_of(scope.symbols, node[1], each, node[0])
    if node.kind == "whose":
        condition = _apply_test(scope, measure, node[1], node.children[2:])
        return ir.Query(source.type, "filter", ir.EACH, source, condition)
    if measure.type.present not in (ir.NUMBER, ir.TEXT, ir.DATE):
        hint = "Rank by a number, a text or a date. A kind's values can be ranked by `name`."
        raise mismatch(node[1], measure.type, "something to rank by", hint)
    operations: dict[str, ir.QueryOperation] = {
        "most": "most",
        "fewest": "fewest",
        "sorted": "sort",
    }
    return ir.Query(source.type, operations[node.kind], ir.EACH, source, present(measure, node[1]))


def _sums_up_a_list(node: Node) -> bool:
    is_attribute = node.kind == "of" and len(node.children) == 2
    return is_attribute and (fold(node[0].name) in OF_LISTS or _sums_up_a_list(node[1]))


def _hoist(node: Node) -> Node:
    """In `the number of the cards that are junk`, it is the cards that are narrowed."""
    if node.kind not in _NARROWING:
        return node
    inner = _hoist(node[0])
    if not _sums_up_a_list(inner):
        return node
    narrowed = evolve(
        node, children=(inner[1], *node.children[1:]), span=inner[1].span.to(node.span)
    )
    return evolve(inner, children=(inner[0], narrowed), span=node.span)
