"""The typed nodes of expressions and of types."""

from __future__ import annotations

from collections.abc import Sequence

from rulec.syntax.ast.children import (
    Child,
    at,
    every,
    maybe,
    maybe_inside,
    starting_at,
)
from rulec.syntax.tree import Node

TYPES = "named_type", "list_type", "truth_type", "optional_type"


class NamedType(Node, kinds="named_type list_type"):
    pass


class TruthType(Node, kinds="truth_type"):
    pass


class OptionalType(Node, kinds="optional_type"):
    inner: Child[Type] = at(0)


Type = NamedType | TruthType | OptionalType


class Reference(Node, kinds="reference indefinite"):
    @property
    def has_article(self) -> bool:
        return self.span.start != self.named.span.start


class Literal(Node, kinds="number text date"):
    token: Child[Node] = at(0)


class Constant(Node, kinds="yes no nothing"):
    pass


class Brackets(Node, kinds="brackets"):
    inner: Child[Expr] = at(0)


class List(Node, kinds="list"):
    items: Child[Sequence[Expr]] = starting_at(0)


class Setting(Node, kinds="setting expected_cell column"):
    """A name, a colon and a value."""

    value: Child[Expr] = at(1)


class Make(Node, kinds="make"):
    record: Child[Reference | None] = maybe("reference", "indefinite")
    settings: Child[Sequence[Setting]] = every("setting")


class Attribute(Node, kinds="of owned"):
    """An attribute, as in `the points of the team` or `the team's points`."""

    @property
    def attribute(self) -> Node:
        return self.children[0].named if self.kind == "of" else self.named

    @property
    def owners(self) -> Sequence[Expr]:
        return self._after_of if self.kind == "of" else (self._possessor,)

    _after_of: Child[Sequence[Expr]] = starting_at(1)
    _possessor: Child[Expr] = at(0)


class Item(Node, kinds="item"):
    place: Child[Expr] = at(0)
    source: Child[Expr] = at(1)


class Different(Node, kinds="different"):
    source: Child[Expr] = at(1)


class Neighbour(Node, kinds="next_item previous_item"):
    item: Child[Expr] = at(0)
    source: Child[Expr] = at(1)


class Not(Node, kinds="not"):
    operand: Child[Expr] = at(0)


class Binary(Node):
    left: Child[Expr] = at(0)
    right: Child[Expr] = at(1)


class Connective(Binary, kinds="and or"):
    pass


class OrElse(Binary, kinds="or_else"):
    pass


class Arithmetic(Binary, kinds="plus minus times divided through at_least at_most"):
    rounding: Child[Node | None] = maybe("rounding")


class Conditional(Node, kinds="conditional"):
    then: Child[Expr] = at(0)
    condition: Child[Expr] = at(1)
    otherwise: Child[Expr] = at(2)


class Testing(Node):
    """Ends in a relation and the other side of it, or else in `exists`, and has neither."""

    relation: Child[Node | None] = maybe("relation")
    _last: Child[Expr] = at(-1)

    @property
    def other(self) -> Expr | None:
        return self._last if self.relation else None


class Test(Testing, kinds="test"):
    subject: Child[Expr] = at(0)


class Binding(Node):
    """Names each item of a `source`, or with none each value of the kind of that name."""

    source: Child[Expr | None] = maybe_inside("among", "among_sum")
    condition: Child[Expr | None] = maybe_inside("where")


class Loop(Binding, kinds="loop"):
    pass


class Quantifier(Binding, Testing, kinds="every some none"):
    pass


class NamedFilter(Binding, kinds="filter_named"):
    pass


class Random(Binding, kinds="random"):
    weight: Child[Expr | None] = maybe_inside("weight")


class Map(Node, kinds="map"):
    body: Child[Expr] = at(0)
    loop: Child[Loop] = at(1)


class Suffixed(Node):
    value: Child[Expr] = at(0)


class ReadAs(Suffixed, kinds="read_as"):
    pass


class Certain(Suffixed, kinds="certain"):
    pass


class FaceUp(Suffixed, kinds="face_up"):
    pass


class Odds(Node, kinds="odds"):
    numbers: Child[Sequence[Node]] = starting_at(0)


class _Narrowing(Node):
    source: Child[Expr] = at(0)


class Filter(_Narrowing, kinds="filter"):
    condition: Child[Expr] = maybe_inside("where")


class That(_Narrowing, Testing, kinds="that"):
    pass


class Whose(_Narrowing, Testing, kinds="whose"):
    pass


class Ranking(_Narrowing, kinds="most fewest sorted"):
    pass


class Majority(_Narrowing, kinds="majority"):
    pass


class Without(_Narrowing, kinds="without"):
    unwanted: Child[Expr] = at(1)


Narrowing = Filter | That | Whose | Ranking | Majority | Without
Comprehension = NamedFilter | Random | Map
Expr = (
    Reference
    | Literal
    | Constant
    | Brackets
    | List
    | Make
    | Attribute
    | Item
    | Different
    | Neighbour
    | Not
    | Connective
    | OrElse
    | Arithmetic
    | Conditional
    | Test
    | Quantifier
    | ReadAs
    | Certain
    | FaceUp
    | Odds
    | Comprehension
    | Narrowing
)
