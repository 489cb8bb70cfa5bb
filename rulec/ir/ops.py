"""The catalogue of built-in operations. Passes and back ends learn their properties only here."""

from __future__ import annotations

import enum
from typing import Literal, NamedTuple

from rulec.ir.types import DATE, NUMBER, TEXT, TRUTH, Type, list_of, optional

Effect = Literal["phase", "random", "calendar", "meter"]
"""What an operation needs beyond its operands."""

T, ANY = Type("variable", "T"), Type("variable", "any")
"""In one signature every T is the same type, while each ANY may be another."""
_LIST, _TWO_NUMBERS = list_of(T), (NUMBER, NUMBER)


class Signature(NamedTuple):
    """A variadic operation repeats its one operand.

    One that `is_linear` passes over its list operands; any other takes constant time.
    """

    operands: tuple[Type, ...]
    result: Type
    effect: Effect | None = None
    may_fault: bool = False
    is_linear: bool = False
    is_variadic: bool = False


class Op(enum.StrEnum):
    """`AND`, `OR` and `OR_ELSE` evaluate their second operand only if the first does not decide."""

    signature: Signature

    def __new__(cls, name: str, signature: Signature) -> Op:
        member = str.__new__(cls, name)
        member._value_, member.signature = name, signature
        return member

    AND = "and", Signature((TRUTH, TRUTH), TRUTH)
    OR = "or", Signature((TRUTH, TRUTH), TRUTH)
    NOT = "not", Signature((TRUTH,), TRUTH)
    IS = "is", Signature((T, T), TRUTH, is_linear=True)
    # Of two numbers, or of two dates.
    GE = ">=", Signature((T, T), TRUTH)
    LE = "<=", Signature((T, T), TRUTH)
    GT = ">", Signature((T, T), TRUTH)
    LT = "<", Signature((T, T), TRUTH)

    PLUS = "plus", Signature(_TWO_NUMBERS, NUMBER, may_fault=True)
    MINUS = "minus", Signature(_TWO_NUMBERS, NUMBER, may_fault=True)
    TIMES = "times", Signature(_TWO_NUMBERS, NUMBER, may_fault=True)
    FLOOR_DIVIDE = "rounded down", Signature(_TWO_NUMBERS, NUMBER, may_fault=True)
    CEILING_DIVIDE = "rounded up", Signature(_TWO_NUMBERS, NUMBER, may_fault=True)
    TRUNCATING_DIVIDE = "rounded toward zero", Signature(_TWO_NUMBERS, NUMBER, may_fault=True)
    REMAINDER = "remainder", Signature(_TWO_NUMBERS, NUMBER, may_fault=True)
    MAX = "at least", Signature(_TWO_NUMBERS, NUMBER)
    MIN = "at most", Signature(_TWO_NUMBERS, NUMBER)

    # The text is the rule's words for the value, which the fault quotes.
    NEED = "need", Signature((optional(T), TEXT), T, may_fault=True)
    # A fault unless the number is between the two ends. The text says what its range is.
    WITHIN = "within", Signature((optional(NUMBER), NUMBER, NUMBER, TEXT), TRUTH, may_fault=True)
    OR_ELSE = "or else", Signature((optional(T), T), T)
    # Gives its operand, which is then no secret. Lowering removes it.
    FACE_UP = "face up", Signature((T,), T)

    LIST = "list", Signature((T,), _LIST, is_variadic=True)
    THROUGH = "through", Signature(_TWO_NUMBERS, list_of(NUMBER), may_fault=True)
    JOIN = "join", Signature((_LIST, _LIST), _LIST, may_fault=True, is_linear=True)
    WITHOUT = "without", Signature((_LIST, _LIST), _LIST, is_linear=True)
    DISTINCT = "distinct", Signature((_LIST,), _LIST, is_linear=True)
    COUNT = "count", Signature((_LIST,), NUMBER)
    EMPTY = "empty", Signature((_LIST,), TRUTH)
    FIRST = "first", Signature((_LIST,), optional(T))
    LAST = "last", Signature((_LIST,), optional(T))
    ITEM = "item", Signature((NUMBER, _LIST), T, may_fault=True)
    SUM = "sum", Signature((list_of(NUMBER),), NUMBER, may_fault=True, is_linear=True)
    HIGHEST = "highest", Signature((_LIST,), optional(T), is_linear=True)
    LOWEST = "lowest", Signature((_LIST,), optional(T), is_linear=True)
    PLACE = "place", Signature((T, _LIST), optional(NUMBER), is_linear=True)
    IN = "in", Signature((T, _LIST), TRUTH, is_linear=True)
    # Compares plain spellings, as a look-up does. Its list is always a table's `Keys`.
    HAS_ROW = "has row", Signature((optional(TEXT), list_of(TEXT)), TRUTH, is_linear=True)

    TEXT_OF = "text", Signature((ANY,), TEXT, may_fault=True, is_linear=True, is_variadic=True)
    CHOICE = "choice", Signature((_LIST,), TEXT, is_linear=True)
    ENDING = "ending", Signature((optional(NUMBER),), TEXT)
    PLAIN = "plain", Signature((TEXT,), TEXT)
    ADDRESS_PART = "address part", Signature((TEXT, TEXT), TEXT, may_fault=True)
    # To and from the values of a kind.
    NAME = "name", Signature((T,), TEXT)
    READ_AS = "read as", Signature((TEXT,), optional(T))

    DAYS_AFTER = "days after", Signature((DATE, NUMBER), DATE, may_fault=True)
    DAYS_BEFORE = "days before", Signature((DATE, NUMBER), DATE, may_fault=True)
    WEEKDAY = "weekday", Signature((DATE,), TEXT)
    HOLIDAY = "holiday", Signature((DATE, TEXT), optional(TEXT), "calendar", may_fault=True)

    PHASE = "phase", Signature((), TEXT, "phase")
    PICK = "pick", Signature((_LIST,), T, "random", may_fault=True)
    # So many of the list's items, each taken out before the next is picked.
    DRAW = "draw", Signature((NUMBER, _LIST), _LIST, "random", may_fault=True, is_linear=True)
    ODDS = "odds", Signature(_TWO_NUMBERS, TRUTH, "random")

    # Only lowering makes these. A running total is checked for overflow once, at its end.
    UNCHECKED_PLUS = "unchecked plus", Signature(_TWO_NUMBERS, NUMBER)
    UNCHECKED_MINUS = "unchecked minus", Signature(_TWO_NUMBERS, NUMBER)
    CHECKED = "checked", Signature((NUMBER,), NUMBER, may_fault=True)
    # Gives its list, and counts so many steps for each item toward the limit on work.
    METERED = "metered", Signature((T, NUMBER), T, "meter", may_fault=True)
