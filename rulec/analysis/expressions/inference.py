"""Expressions to typed IR."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TypeGuard, assert_never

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
from rulec.english import listed, singular
from rulec.ir import Op
from rulec.syntax import Node, ast, fold, split_holes

_ORDERINGS = {"at least": Op.GE, "at most": Op.LE, "more than": Op.GT, "less than": Op.LT}
_OPERATORS = {
    "and": Op.AND,
    "or": Op.OR,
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
_RANKINGS: dict[str, ir.QueryOperation] = {"most": "most", "fewest": "fewest", "sorted": "sort"}


def check(scope: Scope, node: ast.Expr, expected: ir.Type) -> ir.Expr:
    return located(coerce(infer(scope, node, [expected]), expected, node), node)


def infer(scope: Scope, node: ast.Expr, hints: Hints = ()) -> ir.Expr:
    value = located(_infer(scope, node, hints), node)
    if not isinstance(node, ast.Brackets):
        return value
    if value.span in scope.symbols.certainties:
        scope.symbols.certainties.add(node.span)
    return evolve(value, span=node.span)


def _infer(scope: Scope, node: ast.Expr, hints: Hints) -> ir.Expr:
    match node:
        case ast.Reference():
            return names.resolve(scope, node, hints)
        case ast.Literal(kind="date"):
            return names.date(node.token.text, node)
        case ast.Literal():
            return _literal(scope, node.token, hints)
        case ast.Constant():
            return {"yes": ir.YES, "no": ir.NO, "nothing": ir.NO_VALUE}[node.kind]
        case ast.Brackets():
            return infer(scope, node.inner, hints)
        case ast.List():
            items, type = infer_alike(scope, node.items, hints, "items")
            return ir.Apply(ir.list_of(type), Op.LIST, tuple(items))
        case ast.Make():
            return _record(scope, node, hints)
        case ast.Attribute():
            return _attribute(scope, node.attribute, node.owners, hints)
        case ast.Item():
            source = infer_list(scope, node.source, hints)
            place = check(scope, node.place, ir.NUMBER)
            return ir.Apply(source.type.item, Op.ITEM, (place, source))
        case ast.Different():
            source = infer_list(scope, node.source)
            name = evolve(node.named, text=singular(node.name))
            values = as_list(attribute_of(scope.symbols, name, source, node.source), node)
            return ir.Apply(values.type, Op.DISTINCT, (values,))
        case ast.Neighbour():
            return _neighbour(scope, node, hints)
        case ast.Not():
            return ir.apply(Op.NOT, check(scope, node.operand, ir.TRUTH))
        case ast.Connective():
            check_connectives(scope, node)
            operands = (check(scope, each, ir.TRUTH) for each in (node.left, node.right))
            return ir.apply(_OPERATORS[node.kind], *operands)
        case ast.Conditional():
            branches = node.then, node.otherwise
            (then, otherwise), type = infer_alike(scope, branches, hints, "branch")
            return ir.Conditional(type, check(scope, node.condition, ir.TRUTH), then, otherwise)
        case ast.OrElse():
            return _or_else(scope, node, hints)
        case ast.Arithmetic():
            return _arithmetic(scope, node, hints)
        case ast.Test():
            try:
                return _test(scope, node)
            except AmbiguousError as error:
                # No hint reaches inside a test, so nobody should try it again.
                raise RulesError(*error.diagnostics) from None
        case ast.Quantifier():
            return _quantifier(scope, node)
        case ast.NamedFilter() | ast.Map() | ast.Random():
            return _comprehension(scope, node, hints)
        case (
            ast.Filter() | ast.That() | ast.Whose() | ast.Ranking() | ast.Majority() | ast.Without()
        ):
            return _narrowed(scope, node, hints)
        case ast.ReadAs():
            kind = scope.symbols.type_of(node.named)
            if kind.form != "kind":
                message = "Only a kind's values can be read from a text."
                raise mistake(node.named.span, message, "Name a kind.")
            return ir.Apply(ir.optional(kind), Op.READ_AS, (check(scope, node.value, ir.TEXT),))
        case ast.Certain():
            return _certain(scope, node, hints)
        case ast.FaceUp():
            value = infer(scope, node.value, hints)
            return ir.Apply(value.type, Op.FACE_UP, (value,))
        case ast.Odds():
            odds = tuple(names.number(each.text, each) for each in node.numbers)
            return ir.Apply(ir.TRUTH, Op.ODDS, odds)
        case _:
            assert_never(node)


def infer_list(scope: Scope, node: ast.Expr, hints: Hints = ()) -> ir.Expr:
    return as_list(infer(scope, node, hints), node)


def infer_alike(
    scope: Scope, nodes: Sequence[ast.Expr], hints: Hints, what: str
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
        if not isinstance(part, str):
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


def loop(scope: Scope, node: ast.Binding) -> tuple[ir.Variable, ir.Expr]:
    """The variable and the items of `each NAME in … where …`. With no `in`, NAME is a kind."""
    name = node.named
    if node.source:
        named = scope.symbols.named_type(name.text)
        source = infer_list(scope, node.source, [named] if named else [])
    elif (kind := scope.symbols.named_type(name.text)) and kind.form == "kind":
        source = ir.Keys(ir.list_of(kind), kind.name)
    elif kind and (every := names.all_of(scope.symbols, kind, name)):
        source = every
    else:
        kinds = (type.name for type, _ in scope.symbols.types.values() if type.form == "kind")
        hint = did_you_mean(name.text, kinds, f"Say where to find each: `{name.text} in …`.")
        raise scope.symbols.unknown(name, f"`{name.text}` is not a kind.", hint)
    variable = scope.variable(name.text, source.type.item, name.span)
    if node.condition:
        condition = check(scope.binding(variable), node.condition, ir.TRUTH)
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


def _record(scope: Scope, node: ast.Make, hints: Hints) -> ir.Expr:
    symbols = scope.symbols
    if named := node.record:
        type = symbols.type_of(named.named)
    else:
        type = next((hint.core for hint in hints if hint.core.form == "record"), ir.NOTHING)
    if type.form != "record":
        hint = "Name a record before the brackets, as in `a card with (…)`."
        raise mistake((named or node).span, "I cannot tell which record this is.", hint)
    if type.name not in symbols.records:
        raise RulesError()  # Its declaration was at fault, and has been reported.
    fields = {fold(field.name): field for field in symbols.records[type.name].fields}
    settings = node.settings
    check_distinct([(setting.name, setting.named) for setting in settings], "field")
    given = {}
    for setting in settings:
        if fold(setting.name) not in fields:
            hint = did_you_mean(setting.name, fields, f"Its fields are {listed(fields, 'and')}.")
            raise mistake(setting.named.span, f"The record `{type}` has no `{setting.name}`.", hint)
        attribute_of(symbols, setting.named, ir.Local(type, ir.EACH), node)  # For the index.
        given[fold(setting.name)] = check(scope, setting.value, fields[fold(setting.name)].type)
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


def _certain(scope: Scope, node: ast.Certain, hints: Hints) -> ir.Expr:
    """An amendment may make the value one that is never nothing, so that is no mistake."""
    scope.symbols.certainties.add(node.span)
    value = present(infer(scope, node.value, hints), node.value)
    return all_present(value, node.value) if value.type.form == "list" else value


def _attribute(scope: Scope, name: Node, owners: Sequence[ast.Expr], hints: Hints) -> ir.Expr:
    symbols = scope.symbols
    passed_on = hints if fold(name.text) in ("first", "last", "distinct values") else ()
    values = [
        infer(scope, owner, [*parameter_hints(symbols, name.text, place, len(owners)), *passed_on])
        for place, owner in enumerate(owners)
    ]
    if len(owners) == 1:
        return attribute_of(symbols, name, values[0], owners[0])
    return attribute_of_several(symbols, name, values, owners)


def _neighbour(scope: Scope, node: ast.Neighbour, hints: Hints) -> ir.Expr:
    """Like `item`, it faults where the list has no such place."""
    source = infer_list(scope, node.source, hints)
    item = check(scope, node.item, source.type.item)
    place = present(ir.Apply(ir.optional(ir.NUMBER), Op.PLACE, (item, source)), node)
    step = Op.PLUS if node.kind == "next_item" else Op.MINUS
    moved = ir.apply(step, place, ir.Literal(ir.NUMBER, 1))
    return ir.Apply(source.type.item, Op.ITEM, (moved, source))


def _or_else(scope: Scope, node: ast.OrElse, hints: Hints) -> ir.Expr:
    left, right = node.left, node.right
    value = infer(scope, left, hints)
    if value.type.form != "optional":
        raise mistake(left.span, f"`{left.words}` is never nothing.", "Remove the `or else`.")
    check_fallback(scope, node)
    fallback = infer(scope, right, [value.type])
    type = common_type([(value.type.item, left), (fallback.type, right)], "side of `or else`")
    return ir.Apply(type, Op.OR_ELSE, (value, fallback))


def _arithmetic(scope: Scope, node: ast.Arithmetic, hints: Hints) -> ir.Expr:
    value = _operation(scope, node, hints)
    check_reach(scope, node, value)
    return value


def _operation(scope: Scope, node: ast.Arithmetic, hints: Hints) -> ir.Expr:
    if node.kind in ("plus", "minus"):
        lists = [each for each in hints if each.present.form == "list"]
        left = present(infer(scope, node.left, lists), node.left)
        if left.type.form == "list" and node.kind == "plus":
            right = infer(scope, node.right, [left.type])
            if right.type == ir.NUMBER != left.type.item:
                coerce(left, ir.NUMBER, node.left)
            right = as_list(right, node.right)
            type = common_type([(left.type, node.left), (right.type, node.right)], "list")
            return ir.Apply(type, Op.JOIN, (left, right))
        if left.type == ir.DATE:
            operation = Op.DAYS_AFTER if node.kind == "plus" else Op.DAYS_BEFORE
            return ir.apply(operation, left, check(scope, node.right, ir.NUMBER))
        left = coerce(left, ir.NUMBER, node.left)
    else:
        left = check(scope, node.left, ir.NUMBER)
    right = check(scope, node.right, ir.NUMBER)
    if node.rounding and right == ir.Literal(ir.NUMBER, 0):
        raise mistake(node.right.span, "Nothing can be divided by 0.", "Use another number.")
    return ir.apply(_OPERATORS[node.rounding.text if node.rounding else node.kind], left, right)


def _test(scope: Scope, node: ast.Test) -> ir.Expr:
    subject, other = node.subject, node.other
    if isinstance(subject, ast.Reference) and node.relation and isinstance(other, ast.Reference):
        is_negated, relation = _relation(node.relation)
        if claim := _named_claim(scope, subject.name, relation, other):
            return _negated(claim, is_negated)
    try:
        value = infer(scope, subject)
    except AmbiguousError:
        value = infer(scope, subject, [infer(scope, other).type] if other else [])
    return _apply_test(scope, value, subject, node)


def _named_claim(scope: Scope, subject: str, relation: str, other: ast.Reference) -> ir.Expr | None:
    """`the pack is short` may be one name, and `the game is …` speaks of the phase."""
    if relation == "":
        for attribute in scope.symbols.attributes.get(fold(f"{subject} is {other.name}"), ()):
            return scope.symbols.use(attribute, other.named, ())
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


def _apply_test(scope: Scope, value: ir.Expr, subject: Node, test: ast.Testing) -> ir.Expr:
    if test.relation is None or (other := test.other) is None:
        if value.type.form != "optional":
            hint = "Remove this test, or ask whether it `is empty` if it is a list."
            raise mistake(subject.span, f"`{subject.words}` always exists.", hint)
        return _negated(ir.Apply(ir.TRUTH, Op.IS, (value, ir.NO_VALUE)), True)
    is_negated, relation = _relation(test.relation)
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


def _predicate(scope: Scope, value: ir.Expr, subject: Node, other: ast.Expr) -> ir.Expr | None:
    if not isinstance(other, ast.Reference) or names.hinted_value(
        scope.symbols, other.name, [value.type]
    ):
        return None
    key = fold(other.name)
    if key in scope.locals and unify(scope.locals[key].type, value.type):
        return None
    claim = find_attribute(scope.symbols, other.named, value, subject)
    if claim and claim.type == ir.TRUTH:
        return claim
    attributes = scope.symbols.attributes.get(key, ())
    is_known = key in scope.locals or key in scope.symbols.values or scope.symbols.plural_type(key)
    if not (other.has_article or is_known) and all(each.parameters for each in attributes):
        wanted = Wanted(scope.locals, [value.type], value.type)
        scope.symbols.index.unresolved[other.named.span] = wanted
        if claim:
            hint = f"Compare it: `the {other.name} of … is …`."
            raise mismatch(other, claim.type, "yes or no", hint)
        if value.type.core.form == "record" or attributes:
            attribute_of(scope.symbols, other.named, value, subject)
    return None


def equality(scope: Scope, value: ir.Expr, subject: Node, other: ast.Expr) -> ir.Apply:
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


def _quantifier(scope: Scope, node: ast.Quantifier) -> ir.Expr:
    variable, source = loop(scope, node)
    claim = _apply_test(scope, ir.Local(variable.type, ir.EACH), node.named, node)
    query = ir.Query(ir.TRUTH, "every" if node.kind == "every" else "some", ir.EACH, source, claim)
    return _negated(query, node.kind == "none")


def _comprehension(scope: Scope, node: ast.Comprehension, hints: Hints) -> ir.Expr:
    variable, source = loop(scope, node.loop if isinstance(node, ast.Map) else node)
    inner = scope.binding(variable)
    match node:
        case ast.NamedFilter():
            return source
        case ast.Map():
            body = infer(inner, node.body, hints)
            return ir.Query(ir.list_of(body.type), "map", variable.name, source, body)
        case ast.Random():
            if node.weight is None:
                return ir.Apply(variable.type, Op.PICK, (source,))
            weight = check(inner, node.weight, ir.NUMBER)
            return ir.Query(variable.type, "pick", variable.name, source, weight)
        case _:
            assert_never(node)


def _narrowed(scope: Scope, node: ast.Narrowing, hints: Hints) -> ir.Expr:
    if (hoisted := _hoist(node)) is not node:
        return infer(scope, hoisted, hints)
    source = infer_list(scope, node.source, hints)
    each = ir.Local(source.type.item, ir.EACH)
    match node:
        case ast.Without():
            unwanted = infer(scope, node.unwanted, [source.type])
            if unify(unwanted.type, source.type.item):
                unwanted = ir.Apply(ir.list_of(unwanted.type), Op.LIST, (unwanted,))
            elif not unify(unwanted.type, source.type):
                unwanted = coerce(unwanted, source.type, node.unwanted)
            return ir.Apply(source.type, Op.WITHOUT, (source, present(unwanted, node.unwanted)))
        case ast.Filter():
            variable = scope.variable(str(each.type.present), each.type)
            condition = check(scope.binding(variable), node.condition, ir.TRUTH)
            return ir.Query(source.type, "filter", variable.name, source, condition)
        case ast.That():
            condition = _apply_test(scope, each, node.source, node)
            return ir.Query(source.type, "filter", ir.EACH, source, condition)
        case ast.Whose():
            measure = attribute_of(scope.symbols, node.named, each, node.source)
            condition = _apply_test(scope, measure, node.named, node)
            return ir.Query(source.type, "filter", ir.EACH, source, condition)
        case ast.Majority():
            return ir.majority(source, attribute_of(scope.symbols, node.named, each, node.source))
        case ast.Ranking():
            measure = attribute_of(scope.symbols, node.named, each, node.source)
            if measure.type.present not in (ir.NUMBER, ir.TEXT, ir.DATE):
                hint = (
                    "Rank by a number, a text or a date. A kind's values can be ranked by `name`."
                )
                raise mismatch(node.named, measure.type, "something to rank by", hint)
            measure = present(measure, node.named)
            return ir.Query(source.type, _RANKINGS[node.kind], ir.EACH, source, measure)
        case _:
            assert_never(node)


def _sums_up_a_list(node: ast.Expr) -> TypeGuard[ast.Attribute]:
    match node:
        case ast.Attribute(kind="of", owners=[owner]):
            return fold(node.attribute.text) in OF_LISTS or _sums_up_a_list(owner)
    return False


def _hoist(node: ast.Expr) -> ast.Expr:
    """In `the number of the cards that are junk`, it is the cards that are narrowed."""
    if not (isinstance(node, ast.Narrowing) and _sums_up_a_list(inner := _hoist(node.source))):
        return node
    (owner,) = inner.owners
    narrowed = evolve(node, children=(owner, *node.children[1:]), span=owner.span.to(node.span))
    return evolve(inner, children=(inner.lead, narrowed), span=node.span)
