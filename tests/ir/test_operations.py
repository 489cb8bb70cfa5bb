"""The catalogue of operations is true of the IR that the compiler makes."""

import random

import pytest

from rulec import ir
from rulec.ir.ops import ANY, T
from rulec.lowering.limits import with_limits
from tests.reference.generating import Writer, made_up
from tests.reference.writing import small_game


def matches(pattern, type, bound):
    """A value fits where it may also be nothing, and an empty list fits any list."""
    if pattern == ANY or type.core.form == "nothing":
        return True
    if pattern == T:
        return bound.setdefault(T, type.core) == type.core
    if pattern.form == "optional":
        return matches(pattern.present, type.present, bound)
    if pattern.form == "list":
        return type.form == "list" and matches(pattern.item, type.item, bound)
    return pattern == type


def conforms(node):
    signature, bound = node.operation.signature, {}
    wanted = signature.operands * (len(node.operands) if signature.is_variadic else 1)
    types = [each.type for each in node.operands]
    pairs = zip((*wanted, signature.result), (*types, node.type), strict=True)
    return all(matches(pattern, type, bound) for pattern, type in pairs)


def test_every_operation_has_the_types_of_its_signature(league, footee):
    others = [made_up(Writer(random.Random(seed)).texts()) for seed in range(8)]
    rulesets = [with_limits(each.ruleset) for each in (league, footee, *others)]
    nodes = [node for each in rulesets for node in ir.find(each, ir.Apply)]
    wrong = {
        (node.operation.name, *(str(each.type) for each in (*node.operands, node)))
        for node in nodes
        if not conforms(node)
    }
    assert wrong == set()
    assert len({node.operation for node in nodes}) >= len(ir.Op) - 6


def test_an_expression_knows_where_it_was_written():
    ruleset = small_game("the stake is (the pot plus 3) times 2").ruleset
    product = ruleset.definition["stake"].cases[0].result
    assert product.span.text == "(the pot plus 3) times 2"
    assert [each.span.text for each in product.operands[0].operands] == ["the pot", "3"]


@pytest.mark.parametrize(("kind", "id"), [("unit", "cost of an unit"), ("hour", "cost of a hour")])
def test_ids_keep_their_first_spelling_however_english_has_it(kind, id):
    rules = small_game(f"kind {kind}: one, two\nthe cost of a {kind} is 1")
    assert id in rules.ruleset.definition
