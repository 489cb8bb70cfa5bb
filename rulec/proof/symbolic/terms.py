"""Terms of SMT-LIB over integers and booleans: hash-consed, with constants folded.

A constant is a Python `int` or `bool`. Z3's own Python objects take ten times as long to build.
"""

from __future__ import annotations

import math
import operator
from collections.abc import Callable, Iterable
from typing import Literal

Sort = Literal["Int", "Bool"]
Limits = tuple[float, float]
Chooser = Callable[[Iterable[float]], float]

SMALL = 100_000
"""An overflow counts only if it can start from numbers within this."""
_MOST_TERMS = 120_000
_SIZES: dict[str, Callable[[list[int]], int]] = {
    "+": sum,
    "*": math.prod,
    "ite": max,
    "div": operator.itemgetter(0),
    "mod": operator.itemgetter(1),
}
_COMPARISONS: dict[str, Callable[[int, int], bool]] = {"<": operator.lt, "<=": operator.le}


class Inexpressible(Exception):
    """The translation cannot say this, or not within its budget. The argument says why."""


class OpenTerm:
    """A term that is no constant.

    One that `is_counted` depends on the length of a list. `reach` is about how large its
    constants are, and so how long a list may have to be for a comparison with it to change.
    `size` is the most that it can be, either side of 0, while every unknown is `SMALL`.
    It is between its `limits` whatever they are.
    """

    __slots__ = ("has_input", "is_counted", "limits", "name", "reach", "size", "sort")

    def __init__(self, name: str, sort: Sort) -> None:
        self.name, self.sort = name, sort
        self.is_counted = self.has_input = False
        self.reach: float = 0
        self.size = SMALL
        self.limits: Limits = -math.inf, math.inf

    def __repr__(self) -> str:
        return self.name

    def __bool__(self) -> bool:
        raise TypeError("only the solver knows")


Term = bool | int | OpenTerm


def spelled(term: Term) -> str:
    if isinstance(term, bool):
        return "true" if term else "false"
    return f"(- {-term})" if isinstance(term, int) and term < 0 else repr(term)


def sort_of(term: Term) -> Sort:
    return term.sort if isinstance(term, OpenTerm) else "Bool" if isinstance(term, bool) else "Int"


def _reach(term: Term) -> float:
    return term.reach if isinstance(term, OpenTerm) else abs(term)


def limits_of(term: Term) -> Limits:
    return term.limits if isinstance(term, OpenTerm) else (term, term)


def size_of(term: Term) -> int:
    return term.size if isinstance(term, OpenTerm) else abs(term)


def _limited(term: Term, one: Term, other: Term, low: Chooser, high: Chooser) -> Term:
    """Narrows the limits of a term that is one of two others."""
    if isinstance(term, OpenTerm):
        lows, highs = zip(limits_of(one), limits_of(other), strict=True)
        term.limits = max(term.limits[0], low(lows)), min(term.limits[1], high(highs))
    return term


class Terms:
    """`script` grows with each new term and axiom, and is what a solver has to read."""

    def __init__(self) -> None:
        self.script: list[str] = []
        self._axioms: set[Term] = set()
        self._symbols: dict[str, OpenTerm] = {}
        self._functions: dict[tuple[object, ...], str] = {}
        self._negations: dict[OpenTerm, OpenTerm] = {}
        self._largest: float = 0
        self._threshold: float = 0
        self._counts_against_input = False

    @property
    def threshold(self) -> float:
        """The longest that a list has had to be for some comparison here to change."""
        return max(self._threshold, self._largest if self._counts_against_input else 0)

    def need_lists_of(self, length: float) -> None:
        self._threshold = max(self._threshold, length)

    def assume(self, axiom: Term) -> None:
        if axiom is not True and axiom not in self._axioms:
            self._axioms.add(axiom)
            self.script.append(f"(assert {spelled(axiom)})")

    def unknown(self, name: object, sort: Sort, arguments: Iterable[Term] = ()) -> OpenTerm:
        """An uninterpreted function, of which `name` is the meaning."""
        arguments = tuple(arguments)
        sorts = " ".join(map(sort_of, arguments))
        if (key := (name, sort, sorts)) not in self._functions:
            self._functions[key] = f"f{len(self._functions)}"
            self.script.append(f"(declare-fun {self._functions[key]} ({sorts}) {sort})")
        symbol = self._made(self._functions[key], sort, arguments)
        symbol.has_input, symbol.is_counted, symbol.reach = True, False, 0
        return symbol

    def _made(self, function: str, sort: Sort, arguments: tuple[Term, ...]) -> OpenTerm:
        text = f"({function} {' '.join(map(spelled, arguments))})" if arguments else function
        if (symbol := self._symbols.get(text)) is None:
            if len(self._symbols) > _MOST_TERMS:
                raise Inexpressible("it is too large to translate")
            symbol = self._symbols[text] = OpenTerm(f"t{len(self._symbols)}", sort)
            self.script.append(f"(define-fun {symbol.name} () {sort} {text})")
        return symbol

    def _number(self, function: str, arguments: tuple[Term, ...], reach: float) -> OpenTerm:
        symbol = self._made(function, "Int", arguments)
        parts = [each for each in arguments if isinstance(each, OpenTerm) and each.sort == "Int"]
        symbol.is_counted |= any(each.is_counted for each in parts)
        symbol.has_input |= any(each.has_input for each in parts)
        symbol.reach = reach
        symbol.size = _SIZES[function]([size_of(x) for x in arguments if sort_of(x) == "Int"])
        return symbol

    def negation(self, term: Term) -> Term:
        if not isinstance(term, OpenTerm):
            return not term
        if term not in self._negations:
            opposite = self._negations[term] = self._made("not", "Bool", (term,))
            self._negations[opposite] = term
        return self._negations[term]

    def all(self, *terms: Term) -> Term:
        return self._junction("and", terms, True)

    def any(self, *terms: Term) -> Term:
        return self._junction("or", terms, False)

    def _junction(self, function: str, terms: Iterable[Term], unit: bool) -> Term:
        symbols: dict[OpenTerm, None] = {}
        for each in terms:
            if isinstance(each, OpenTerm):
                if self._negations.get(each) in symbols:
                    return not unit
                symbols[each] = None
            elif each is not unit:
                return each
        if len(symbols) < 2:
            return next(iter(symbols), unit)
        return self._made(function, "Bool", tuple(symbols))

    def implies(self, premise: Term, conclusion: Term) -> Term:
        return self.any(self.negation(premise), conclusion)

    def unless(self, term: Term, exception: Term) -> Term:
        return self.all(term, self.negation(exception))

    def choice(self, test: Term, then: Term, otherwise: Term) -> Term:
        if not isinstance(test, OpenTerm):
            return then if test else otherwise
        if spelled(then) == spelled(otherwise):
            return then
        if sort_of(then) == "Int":
            reach = max(_reach(then), _reach(otherwise))
            return _limited(
                self._number("ite", (test, then, otherwise), reach), then, otherwise, min, max
            )
        if isinstance(then, OpenTerm) and isinstance(otherwise, OpenTerm):
            return self._made("ite", "Bool", (test, then, otherwise))
        return self.any(self.all(test, then), self.unless(otherwise, test))

    def equal(self, one: Term, other: Term) -> Term:
        if spelled(one) == spelled(other):
            return True
        if not isinstance(one, OpenTerm) and not isinstance(other, OpenTerm):
            return False
        if isinstance(one, bool) or isinstance(other, bool):
            return self.choice(one, other, self.negation(other))
        return self._made("=", "Bool", tuple(sorted((one, other), key=spelled)))

    def compare(self, sign: Literal["<", "<="], one: Term, other: Term) -> Term:
        if not isinstance(one, OpenTerm) and not isinstance(other, OpenTerm):
            return _COMPARISONS[sign](one, other)
        return sign == "<=" if one is other else self._made(sign, "Bool", (one, other))

    def within(self, term: Term, low: int | None, high: int | None) -> Term:
        return self.all(
            True if low is None else self.compare("<=", low, term),
            True if high is None else self.compare("<=", term, high),
        )

    def is_place(self, place: Term, length: Term) -> Term:
        return self.all(self.compare("<=", 0, place), self.compare("<", place, length))

    def weigh(self, one: Term, other: Term) -> None:
        """Takes note that the rules compare two numbers."""
        symbols, reach = (
            [x for x in (one, other) if isinstance(x, OpenTerm)],
            _reach(one) + _reach(other),
        )
        self._largest = max(self._largest, reach)
        if any(each.is_counted for each in symbols):
            self.need_lists_of(reach)
            self._counts_against_input |= any(each.has_input for each in symbols)

    def sum(self, *terms: Term) -> Term:
        symbols = [each for each in terms if isinstance(each, OpenTerm)]
        constant = sum(each for each in terms if not isinstance(each, OpenTerm))
        parts: tuple[Term, ...] = (*symbols, constant) if constant or not symbols else (*symbols,)
        if len(parts) == 1:
            return parts[0]
        total = self._number("+", parts, sum(map(_reach, parts)))
        lows, highs = zip(*map(limits_of, parts), strict=True)
        total.limits = sum(lows), sum(highs)
        return total

    def difference(self, one: Term, other: Term) -> Term:
        return self.sum(one, self.product(-1, other))

    def product(self, one: Term, other: Term) -> Term:
        if not isinstance(one, OpenTerm) and not isinstance(other, OpenTerm):
            return one * other
        return self._number("*", (one, other), max(1, _reach(one)) * max(1, _reach(other)))

    def floor_quotient(self, dividend: Term, divisor: Term) -> Term:
        """SMT-LIB's `div` rounds down only for a divisor above 0. One of 0 gives any value."""
        if not isinstance(dividend, OpenTerm) and not isinstance(divisor, OpenTerm):
            return dividend // divisor if divisor else 0
        is_positive = self.compare("<", 0, divisor)
        signed = (self.choice(is_positive, x, self.product(-1, x)) for x in (dividend, divisor))
        is_counted = isinstance(dividend, OpenTerm) and dividend.is_counted
        return self._number("div", tuple(signed), math.inf if is_counted else _reach(dividend))

    def remainder(self, dividend: Term, divisor: Term) -> Term:
        """Has the sign of the divisor, as what `floor_quotient` leaves does."""
        if not isinstance(divisor, OpenTerm):
            whole = self.product(divisor, self.floor_quotient(dividend, divisor))
            return self.difference(dividend, whole)
        is_positive = self.compare("<", 0, divisor)
        a, b = (self.choice(is_positive, x, self.product(-1, x)) for x in (dividend, divisor))
        is_counted = isinstance(dividend, OpenTerm) and dividend.is_counted
        rest = self._number("mod", (a, b), math.inf if is_counted else _reach(dividend))
        # This is all that most proofs need, and it is linear.
        self.assume(self.any(self.equal(divisor, 0), self.is_place(rest, b)))
        return self.choice(is_positive, rest, self.product(-1, rest))

    def extreme(self, one: Term, other: Term, is_highest: bool) -> Term:
        pair, choose = ((other, one), max) if is_highest else ((one, other), min)
        return _limited(
            self.choice(self.compare("<", one, other), *pair), one, other, choose, choose
        )

    def magnitude(self, term: Term) -> Term:
        return self.choice(self.compare("<", term, 0), self.product(-1, term), term)

    def counted(self, term: Term, reach: float = 0) -> Term:
        """Marks a length, or what is worked out from each item of a list."""
        if isinstance(term, OpenTerm):
            term.is_counted, term.reach = True, reach
        return term


def number(term: Term) -> int | None:
    """Gives a term's value, if it is a constant."""
    return None if isinstance(term, OpenTerm) else term
