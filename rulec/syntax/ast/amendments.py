"""The typed nodes of an amendment's changes."""

from __future__ import annotations

from collections.abc import Sequence

from rulec.syntax.ast.children import (
    Child,
    at,
    every,
    maybe,
    starting_at,
)
from rulec.syntax.ast.rules import Example, Logic, Paragraph
from rulec.syntax.tree import Node


class Add(Node, kinds="add"):
    rule: Child[Logic] = at(0)


class Replace(Node, kinds="replace"):
    rule: Child[Logic] = at(0)


class Repeal(Node, kinds="repeal"):
    pass


class RepealText(Node, kinds="repeal_text"):
    pass


class _NewText(Node):
    paragraphs: Child[Sequence[Paragraph]] = every("PROSE", "READING", "HOUSE_RULE")


class AddText(_NewText, kinds="add_text"):
    place: Child[Node] = at(0)


class ReplaceText(_NewText, kinds="replace_text"):
    opening: Child[Node | None] = maybe("STRING")


class ReplaceOpening(_NewText, kinds="replace_opening"):
    part: Child[Node | None] = maybe("REF")


class RowEdit(Node, kinds="add_rows replace_rows repeal_rows"):
    pass


class MemberEdit(
    Node, kinds="add_members replace_members repeal_members add_member replace_member"
):
    """Its `target` names the rule. An edit with no such words has its own line there."""

    target: Child[Node] = at(0)


Edit = Paragraph | Add | Replace | Repeal | RepealText | AddText | ReplaceText | RowEdit


class Amend(Node, kinds="amend"):
    edits: Child[Sequence[Edit | MemberEdit]] = starting_at(1)


class AddClause(Node, kinds="add_clause"):
    clause: Child[Node] = at(0)


class ReplaceClause(Node, kinds="replace_clause"):
    clause: Child[Node] = at(0)


class RepealClause(Node, kinds="repeal_clause"):
    pass


class RepealPart(Node, kinds="repeal_part"):
    pass


class Rename(Node, kinds="rename_clause rename_part rename_ruleset"):
    pass


class CardEdit(Node, kinds="put_on_card take_off_card"):
    pass


class ReplaceExample(Node, kinds="replace_example"):
    example: Child[Example] = at(0)


class RepealExample(Node, kinds="repeal_example"):
    pass


class RenameExample(Node, kinds="rename_example"):
    new_title: Child[Node] = at(1)


ExampleEdit = ReplaceExample | RepealExample | RenameExample
Amending = (
    Amend
    | AddClause
    | ReplaceClause
    | RepealClause
    | RepealPart
    | Rename
    | ReplaceOpening
    | CardEdit
    | MemberEdit
    | Example
    | ExampleEdit
)
"""One of the changes that stand directly under an amendment's heading."""
