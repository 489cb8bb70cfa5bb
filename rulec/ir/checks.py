"""What a ruleset claims of itself: examples and properties."""

from __future__ import annotations

import typing

from attrs import frozen

from rulec.ir.nodes import Expr, Let, Origin, Statement


@frozen
class Example:
    """An example. If it `is_worked`, it is written to be printed in the book.

    An illustration is an example that tells its own story. No amendment has to keep it true.
    """

    origin: Origin
    name: str
    body: tuple[Statement, ...]
    is_worked: bool = False


@frozen
class Property:
    """A claim that is judged after each entry that ends in one of `phases`, or in any if none.

    With `remembered` values, which are taken before the entry, it must begin in one of them too.
    """

    origin: Origin
    sort: typing.Literal["always", "sometimes"]
    name: str
    phases: tuple[str, ...]
    remembered: tuple[Let, ...]
    condition: Expr
