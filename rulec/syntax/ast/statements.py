"""The typed nodes of statements."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from rulec.syntax.ast.children import (
    Child,
    all_but,
    at,
    every,
    every_inside,
    maybe,
    maybe_at,
    maybe_inside,
    starting_at,
)
from rulec.syntax.ast.expressions import Expr, Loop, Reference, Setting
from rulec.syntax.tree import Node


class Let(Node, kinds="let"):
    value: Child[Expr] = at(1)


class Otherwise(Node, kinds="otherwise"):
    """Holds a block, or one further `if`."""

    inner: Child[Node] = at(0)
    _chained: Child[Sequence[Statement]] = every("if")
    _block: Child[Sequence[Statement]] = every_inside("statements")

    @property
    def body(self) -> Sequence[Statement]:
        return self._chained or self._block


class Compound(Node):
    block: Child[Node] = at(1)
    body: Child[Sequence[Statement]] = every_inside("statements")


class If(Compound, kinds="if"):
    condition: Child[Expr] = at(0)
    otherwise: Child[Otherwise | None] = maybe("otherwise")


class ForEach(Compound, kinds="for_each"):
    loop: Child[Loop] = at(0)


class Repetition(Node, kinds="repetition"):
    most: Child[Expr] = at(0)
    condition: Child[Expr | None] = maybe_inside("lasting")


class Repeat(Compound, kinds="repeat"):
    repetition: Child[Repetition] = at(0)


class Guarded(Node, kinds="guarded"):
    action: Child[Statement] = at(0)
    guard: Child[Node] = at(1)
    condition: Child[Expr] = maybe_inside("guard")


class Set(Node, kinds="set"):
    target: Child[Expr] = at(0)
    value: Child[Expr] = at(1)


class Update(Node, kinds="add_to subtract_from remove_from"):
    value: Child[Expr] = at(0)
    target: Child[Expr] = at(1)


class Mark(Node, kinds="mark_as unmark"):
    subject: Child[Expr] = at(0)


class Reset(Node, kinds="reset"):
    target: Child[Expr] = at(0)


class Say(Node, kinds="announce refuse notice"):
    listener: Child[Expr | None] = maybe_at(1)


class GoTo(Node, kinds="go_to"):
    phase: Child[Reference] = at(0)


class EndGame(Node, kinds="end_game"):
    pass


class Then(Node, kinds="then expect_refusal"):
    arguments: Child[Sequence[Expr]] = starting_at(1)


class Call(Node, kinds="call"):
    verb: Child[Node] = at(0)

    @property
    def slots(self) -> list[tuple[str, Expr]]:
        return slots_of(self)


class Choose(Node, kinds="choose"):
    values: Child[Sequence[Expr]] = starting_at(0)


class Expect(Node, kinds="expect"):
    claim: Child[Expr] = at(0)


class ExpectEqual(Node, kinds="expect_equal"):
    actual: Child[Expr] = at(0)
    expected: Child[Expr] = at(1)


class ExpectQuestion(Node, kinds="expect_question"):
    about: Child[Expr | None] = maybe_at(1)


class Answer(Node, kinds="answer"):
    value: Child[Expr] = at(0)


class ExpectSaid(Node, kinds="expect_said expect_unsaid"):
    pass


class ExpectRow(Node, kinds="expect_row expect_no_row"):
    cells: Child[Sequence[Setting]] = every("expected_cell")


class ExpectEntry(Node, kinds="expect_entry"):
    row: Child[Expr] = at(0)
    values: Child[Sequence[Expr]] = starting_at(2)


class ExpectBadRow(Node, kinds="expect_bad_row"):
    row: Child[Expr] = at(0)


class ExpectChoice(Node, kinds="expect_choice"):
    strategy: Child[Node | None] = maybe("STRING")
    values: Child[Sequence[Expr]] = all_but("STRING", "phrase")


class Narration(Node, kinds="narration"):
    paragraph: Child[Node] = at(0)


class Picture(Node, kinds="picture"):
    names: Child[Sequence[Node]] = starting_at(0)


Change = Set | Update | Mark | Reset
Expectation = (
    Expect
    | ExpectEqual
    | ExpectQuestion
    | ExpectSaid
    | ExpectRow
    | ExpectEntry
    | ExpectBadRow
    | ExpectChoice
)
Statement = (
    Let
    | If
    | ForEach
    | Repeat
    | Guarded
    | Change
    | Say
    | GoTo
    | EndGame
    | Then
    | Call
    | Choose
    | Expectation
    | Answer
    | Narration
    | Picture
)


def slots_of(node: Node) -> list[tuple[str, Any]]:
    """What follows the verb of a procedure or a call, each with its preposition."""
    slots: list[tuple[str, Node]] = []
    preposition, first_line = "", (node.span.source.path, node.span.line)
    for child in node.children[1:]:
        if child.kind == "preposition":
            preposition = child.text
        elif preposition or (not slots and (child.span.source.path, child.span.line) == first_line):
            slots.append((preposition, child))
            preposition = ""
    return slots
