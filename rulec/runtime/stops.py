"""The three ways in which an entry can stop short."""

from __future__ import annotations

from typing import NamedTuple

from rulec.runtime.value_types import Value, Values


class Fault(Exception):
    """The rules cannot be carried out, through a mistake in them."""


class Refusal(Exception):
    """The rules turn an entry down."""

    def __init__(self, clause: str, reason: str) -> None:
        super().__init__(clause, reason)
        self.clause = clause
        self.reason = reason

    def __str__(self) -> str:
        return f"{self.reason} ({self.clause})"


class Question(NamedTuple):
    """A gap in the rules. With no `options`, any value of the definition's type answers it.

    `seen` pairs the rule's words with each value that the question rests on. Exceptions that
    disagree make a question too, and `clash` then pairs each one's citation with its value.
    """

    definition: str
    subject: Values
    clause: str
    text: str
    options: Values | None
    seen: tuple[tuple[str, Value], ...] = ()
    clash: tuple[tuple[str, Value], ...] = ()


class NeedsRuling(Exception):
    def __init__(self, question: Question) -> None:
        super().__init__(question)
        self.question = question

    def __str__(self) -> str:
        return f"{self.question.text} ({self.question.clause})"
