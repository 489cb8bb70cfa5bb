"""The typed layer says of each node only what the grammar and real rule files bear out."""

import types
import typing
from collections.abc import Sequence

import pytest

from rulec.diagnostics import Source
from rulec.engine import unparse
from rulec.syntax import LANGUAGE, Node, ast, parse
from rulec.syntax.ast.children import Child
from rulec.syntax.reader import build_parser
from rulec.syntax.tree import _CLASSES, PARAGRAPHS
from tests.conftest import ROOT

RULES = build_parser(LANGUAGE).rules


def kinds_of(symbol, seen=()):
    """The kinds of node that a symbol of the grammar can stand for."""
    found = set()
    for rule in (each for each in RULES if each.origin.name == symbol and symbol not in seen):
        inner = [each.name for each in rule.expansion if not each.is_term]
        is_passed_on = rule.options.expand1 and len(rule.expansion) == 1 and not rule.alias
        if symbol.startswith("_") or is_passed_on:
            found.update(*(kinds_of(each, (*seen, symbol)) for each in inner))
        else:
            found.add(str(rule.alias or symbol))
    return found


@pytest.mark.parametrize(
    ("symbol", "union"),
    [
        ("expr", ast.Expr),
        ("_statement", ast.Statement),
        ("_rule", ast.Logic),
        ("_type", ast.Type),
        ("_change", ast.Amending),
        ("_edit", ast.Edit | ast.MemberEdit),
    ],
)
def test_each_union_has_just_the_forms_of_the_grammar(symbol, union):
    typed = {kind for kind, cls in _CLASSES.items() if issubclass(cls, union)}
    assert typed - {*PARAGRAPHS} - kinds_of(symbol) <= {"add_member", "replace_member"}
    assert kinds_of(symbol) <= typed


def fits(value, type):
    if typing.get_origin(type) is Sequence:
        return all(fits(each, *typing.get_args(type)) for each in value)
    if typing.get_origin(type) in (types.UnionType, typing.Union):
        return any(fits(value, each) for each in typing.get_args(type))
    return isinstance(value, type)


def test_every_child_has_its_declared_type():
    paths = [
        x
        for folder in ("rulesets", "docs", "tests/derby")
        for x in (ROOT / folder).rglob("*.rules")
    ]
    sections = (x for path in paths for x in parse(Source(str(path), path.read_text("utf-8"))))
    hints = {cls: typing.get_type_hints(cls) for cls in _CLASSES.values()}
    checked = 0
    for node in (x for each in sections for x in each.walk() if type(x) is not Node):
        for name, hint in hints[type(node)].items():
            if typing.get_origin(hint) is Child and not name.startswith("_"):
                assert fits(getattr(node, name), *typing.get_args(hint)), (node.span.text, name)
                checked += 1
    assert checked > 10_000


@pytest.mark.parametrize(
    ("claim", "opposite"),
    [
        ("the card is junk", "the card is not junk"),
        ("the card is not junk", "the card is junk"),
        ('the note of "it is so" is blank', 'the note of "it is so" is not blank'),
        ("the card is junk or the pack is short", "not (the card is junk or the pack is short)"),
        ("not the card's rookie", "the card's rookie"),
        ("the card's rookie", "not the card's rookie"),
    ],
)
def test_a_claim_is_denied_by_its_structure(claim, opposite):
    assert unparse.denied(claim) == opposite
