"""A condition as what it demands of single values, which shows where two conditions meet."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from rulec.ir.data import Range
from rulec.ir.folding import as_written, constant_number, folded, substituted, with_arguments
from rulec.ir.ids import GAME_OVER
from rulec.ir.nodes import YES, Apply, Ask, Expr, Literal, Scalar, Use, apply
from rulec.ir.ops import Op
from rulec.ir.ruleset import Ruleset
from rulec.ir.traverse import walk

ORDERINGS = Op.GE, Op.LE, Op.GT, Op.LT
_MIRRORED = {Op.GE: Op.LE, Op.LE: Op.GE, Op.GT: Op.LT, Op.LT: Op.GT, Op.IS: Op.IS}
_DENIED = {Op.GE: Op.LT, Op.LE: Op.GT, Op.GT: Op.LE, Op.LT: Op.GE}


class Constraint(NamedTuple):
    """`subject` must be in a range, or one of some values."""

    subject: Expr
    allowed: Range | tuple[Scalar, ...]

    def excludes(self, other: Constraint) -> bool:
        if self.subject != other.subject:
            return False
        match self.allowed, other.allowed:
            case Range() as one, Range() as two:
                return _is_below(one.high, two.low) or _is_below(two.high, one.low)
            case tuple(ours), tuple(theirs):
                return set(ours).isdisjoint(theirs)
        return False

    def implies(self, other: Constraint) -> bool:
        if self.subject != other.subject:
            return False
        match self.allowed, other.allowed:
            case Range() as one, Range() as two:
                ends = (one.low, two.low, 1), (one.high, two.high, -1)
                return all(y is None or (x is not None and x * by >= y * by) for x, y, by in ends)
            case tuple(ours), tuple(theirs):
                return set(ours) <= set(theirs)
        return False


class Comparison(NamedTuple):
    """A number that varies, set against one that does not."""

    subject: Expr
    operation: Op
    bound: Expr
    number: int

    @property
    def allowed(self) -> Range:
        low = {Op.GE: self.number, Op.GT: self.number + 1, Op.IS: self.number}
        high = {Op.LE: self.number, Op.LT: self.number - 1, Op.IS: self.number}
        return Range(low.get(self.operation), high.get(self.operation))

    @property
    def sides(self) -> tuple[int, int]:
        """The neighbours between which an ordering changes its answer."""
        below = self.number - (self.operation in (Op.GE, Op.LT))
        return below, below + 1


def conjuncts(condition: Expr | None) -> list[Expr]:
    """The parts that must all hold, in the order in which they are tried."""
    if isinstance(condition, Apply) and condition.operation is Op.AND:
        return [each for part in condition.operands for each in conjuncts(part)]
    return [condition] if condition else []


def all_of(*tests: Expr) -> Expr:
    return apply(Op.AND, tests[0], all_of(*tests[1:])) if tests[1:] else (*tests, YES)[0]


def negated(condition: Expr) -> Expr:
    match condition:
        case Apply(operation=Op.NOT, operands=[inner]):
            return inner
        case Apply(operation=operation) if operation in _DENIED:
            return apply(_DENIED[operation], *condition.operands)
        case Apply(operation=Op.OR):
            return apply(Op.AND, *map(negated, condition.operands))
    return apply(Op.NOT, condition)


def comparison_in(ruleset: Ruleset, test: Expr) -> Comparison | None:
    if isinstance(test, Apply) and test.operation in _MIRRORED:
        left, right = test.operands
        first, second = (constant_number(ruleset, each) for each in test.operands)
        if first is None and second is not None:
            return _unsigned(Comparison(left, test.operation, right, second))
        if first is not None and second is None:
            return _unsigned(Comparison(right, _MIRRORED[test.operation], left, first))
    return None


def _unsigned(test: Comparison) -> Comparison:
    """Turns a test of `0 minus the lead` into one of the lead."""
    match test.subject:
        case Apply(operation=Op.MINUS, operands=[Literal(value=0) as zero, subject]):
            bound = apply(Op.MINUS, zero, test.bound)
            return Comparison(subject, _MIRRORED[test.operation], bound, -test.number)
    return test


def constraint_of(ruleset: Ruleset, test: Expr) -> Constraint:
    """Reads one conjunct. Failing all else, the test itself is the subject."""
    test = folded(ruleset, as_written(test))
    for subject in (each for each in walk(test) if isinstance(each, Expr)):
        if values := _few_values(ruleset, subject):
            verdicts = [
                folded(ruleset, substituted(test, {subject: Literal(subject.type, each)}))
                for each in values
            ]
            if len(known := [x.value for x in verdicts if isinstance(x, Literal)]) == len(values):
                return Constraint(subject, (*(x for x, y in zip(values, known, strict=True) if y),))
    is_denied = isinstance(test, Apply) and test.operation is Op.NOT
    claim = negated(test) if is_denied else test
    if comparison := comparison_in(ruleset, negated(claim) if is_denied else claim):
        return Constraint(comparison.subject, comparison.allowed)
    return Constraint(claim, (not is_denied,))


def are_exclusive(ruleset: Ruleset, *conditions: Expr | None) -> bool:
    """Whether it is plain that they never all hold. False proves nothing."""
    demands = [x for each in conditions for x in _demands(ruleset, each)]
    is_void = any(each.allowed == () for each in demands)
    return is_void or any(x.excludes(y) for x in demands for y in demands)


def is_within(ruleset: Ruleset, condition: Expr | None, others: Sequence[Expr]) -> bool:
    """Whether it is plain that all the `others` hold wherever `condition` does."""
    demands = [*_demands(ruleset, condition)]
    wanted = (constraint_of(ruleset, x) for each in others for x in conjuncts(each))
    return all(
        each == Constraint(Literal(each.subject.type, True), (True,))
        or any(x.implies(each) for x in demands)
        for each in wanted
    )


def _demands(ruleset: Ruleset, condition: Expr | None) -> Iterator[Constraint]:
    """A claim that is defined in one line also demands what that line does."""
    for test in conjuncts(condition):
        yield (found := constraint_of(ruleset, test))
        if isinstance(use := found.subject, Use) and found.allowed in ((True,), (False,)):
            definition = ruleset.definition[use.definition]
            only, *others = *definition.cases, *definition.modifiers
            if not (others or isinstance(only.result, Ask)):
                meaning = with_arguments(only.result, definition.parameters, use.arguments)
                yield from _demands(
                    ruleset, meaning if found.allowed == (True,) else negated(meaning)
                )


def _few_values(ruleset: Ruleset, subject: Expr) -> tuple[Scalar, ...]:
    if isinstance(subject, Apply) and subject.operation is Op.PHASE:
        return *ruleset.phases, GAME_OVER
    if subject.type.present.form != "kind" or isinstance(subject, Literal):
        return ()
    return tuple(None if each is None else str(each) for each in ruleset.values_of(subject.type))


def _is_below(one: int | None, other: int | None) -> bool:
    return one is not None and other is not None and one < other
