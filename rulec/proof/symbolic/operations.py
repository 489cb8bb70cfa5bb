"""The built-in operations, and look-ups in tables, on symbolic values."""

from __future__ import annotations

import datetime
from collections.abc import Sequence
from contextlib import suppress
from typing import cast

from rulec import ir, runtime
from rulec.engine.holidays import HolidayDesk
from rulec.ir import Op
from rulec.proof.symbolic import queries
from rulec.proof.symbolic.execution import Execution
from rulec.proof.symbolic.space import Space
from rulec.proof.symbolic.terms import OpenTerm, Term, number, size_of
from rulec.proof.symbolic.values import Maybe, Symbolic, split
from rulec.runtime import LARGEST_NUMBER, LAST_DAY, Value

_LONGEST_UNROLLED = 400
_NO_TEXT = -1
"""What a guessed function gives for nothing."""


def constant(space: Space, type: ir.Type, value: Value) -> Symbolic:
    if isinstance(value, tuple):
        return space.finite([(True, constant(space, type.present.item, each)) for each in value])
    if value is not None and type.present == ir.DATE:
        return runtime.date(str(value)).toordinal()
    return space.texts.of(value) if isinstance(value, str) else cast(int | None, value)


def lookup(execution: Execution, node: ir.Lookup, keys: Sequence[Term]) -> Symbolic:
    space, table = execution.space, execution.ruleset.table[node.table]
    types, cases = [each.type for each in table.keys], list[tuple[Term, Symbolic]]()
    keys = [space.texts.plain(x) if y == ir.TEXT else x for x, y in zip(keys, types, strict=True)]

    def fits(key: Term, type: ir.Type, cell: ir.Expr) -> Term:
        own = cast(Term, constant(space, type, ir.plain_value(cell)))
        own = space.texts.plain(own) if type == ir.TEXT else own
        return execution.equal(type, key, own)

    # Rows with the same cell share a case, which keeps the formula small.
    tests: dict[ir.Expr, list[Term]] = {}
    for row, cell in zip(table.rows, table.cells(node.column), strict=True):
        if (test := space.all(*map(fits, keys, types, row.cells))) is not False:
            tests.setdefault(cell, []).append(test)
    cases += (
        (space.any(*y), constant(space, node.type, ir.plain_value(x))) for x, y in tests.items()
    )
    return space.one_of(cases) if table.is_total else space.first_of(cases, None)


def _spelled(space: Space, table: ir.Table, text: Term) -> Symbolic:
    plain, texts = space.texts.plain(text), space.texts
    cases = [
        (space.equal(plain, texts.plain(texts.of(x))), texts.of(y)) for x, y in table.spellings()
    ]
    return space.first_of(cases, None)


def apply(execution: Execution, node: ir.Apply, operands: Sequence[Symbolic]) -> Symbolic:
    space, sort, terms = execution.space, node.operation, cast(Sequence[Term], operands)
    match sort:
        case Op.NOT:
            return space.negation(terms[0])
        case Op.IS:
            return execution.equal(ir.common(*(each.type for each in node.operands)), *operands)
        case Op.LT | Op.LE | Op.GT | Op.GE:
            space.weigh(*terms)
            low, high = terms if sort in (Op.LT, Op.LE) else reversed(terms)
            return space.compare("<" if sort in (Op.LT, Op.GT) else "<=", low, high)
        case Op.NEED:
            execution.fault(split(operands[0])[0])
            return operands[0]
        case Op.NAME | Op.METERED:
            return operands[0]
        case Op.PHASE:
            return execution.read(ir.PHASE)
        case Op.WITHIN:
            is_nothing, figure = split(operands[0])
            is_within = figure is None or space.within(cast(Term, figure), *map(number, terms[1:3]))
            execution.fault(space.negation(space.any(is_nothing, is_within)))
            return True
        case Op.ODDS:
            space.has_chance = True
            return space.unknown(object(), "Bool")
        case Op.LIST:
            return space.finite([(True, each) for each in operands])
        case Op.THROUGH:
            return _through(execution, *terms)
        case Op.HAS_ROW:
            (is_nothing, text), rows = split(operands[0]), cast(ir.Keys, node.operands[1])
            row = _spelled(
                space, execution.ruleset.table[rows.table], 0 if text is None else cast(Term, text)
            )
            return space.negation(space.any(is_nothing, split(row)[0]))
        case Op.READ_AS:
            return _spelled(space, execution.ruleset.table[node.type.item.name], terms[0])
        case Op.SUM:
            return _checked(execution, cast(Term, queries.apply(execution, node, operands)))
    if sort is not Op.CHOICE and sort.signature.operands[-1].form == "list":
        return queries.apply(execution, node, operands)
    if node.type.present == ir.TEXT:
        return _text(execution, node, operands)
    return _arithmetic(execution, sort, terms[0], terms[-1])


def _through(execution: Execution, low: Term, high: Term) -> Symbolic:
    space = execution.space
    span = space.sum(space.difference(high, low), 1)
    length = space.choice(space.compare("<", span, 0), 0, span)
    execution.fault(space.is_beyond(length, runtime.LONGEST), is_overflow=True)
    count = number(length)
    if count is not None and count <= _LONGEST_UNROLLED:
        return space.finite([(True, space.sum(low, each)) for each in range(count)])

    def at(place: Term) -> Term:
        # Even a constant item stands for all the later ones that a longer list would have.
        item = space.unknown("item", "Int", [own := space.sum(low, place)])
        space.assume(space.equal(item, own))
        item.has_input, item.size = isinstance(low, OpenTerm), max(size_of(low), size_of(high))
        return space.counted(item, abs(number(low) or 0))

    key = space.interned(space.recipe(Op.THROUGH, low, high)())
    return space.indexed(
        key, key, length, at, lambda x, _: space.is_place(space.difference(x, low), length)
    )


def _checked(execution: Execution, value: Term) -> Term:
    execution.fault(execution.space.is_beyond(value, LARGEST_NUMBER), is_overflow=True)
    return value


def _arithmetic(execution: Execution, sort: Op, a: Term, b: Term) -> Term:
    space = execution.space
    match sort:
        case Op.CHECKED:
            return _checked(execution, a)
        case Op.PLUS | Op.MINUS | Op.UNCHECKED_PLUS | Op.UNCHECKED_MINUS:
            total = (
                space.sum(a, b) if sort in (Op.PLUS, Op.UNCHECKED_PLUS) else space.difference(a, b)
            )
            return _checked(execution, total) if sort.signature.may_fault else total
        case Op.TIMES:
            return _checked(execution, space.product(a, b))
        case Op.MAX | Op.MIN:
            space.weigh(a, b)
            return space.extreme(a, b, is_highest=sort is Op.MAX)
        case Op.DAYS_AFTER | Op.DAYS_BEFORE:
            day = space.sum(a, b) if sort is Op.DAYS_AFTER else space.difference(a, b)
            execution.fault(space.negation(space.within(day, 1, LAST_DAY)), is_overflow=True)
            return day
    space.weigh(b, 0)
    execution.fault(space.equal(b, 0))
    if sort is Op.REMAINDER:
        return space.remainder(a, b)
    down = space.floor_quotient(a, b)
    up = space.product(-1, space.floor_quotient(space.product(-1, a), b))
    match sort:
        case Op.FLOOR_DIVIDE:
            return down
        case Op.CEILING_DIVIDE:
            return up
    assert sort is Op.TRUNCATING_DIVIDE, sort
    return space.choice(space.compare("<", down, 0), up, down)


def _text(execution: Execution, node: ir.Apply, operands: Sequence[Symbolic]) -> Symbolic:
    space, texts, terms = execution.space, execution.space.texts, cast(Sequence[Term], operands)
    match node.operation:
        case Op.PLAIN:
            return texts.plain(terms[0])
        case Op.ENDING:
            is_one = (execution.equal(ir.NUMBER, operands[0], each) for each in (1, -1))
            return space.choice(space.any(*is_one), texts.of(""), texts.of("s"))
        case Op.WEEKDAY:
            days = space.sum(terms[0], -1)
            day = space.difference(days, space.product(7, space.floor_quotient(days, 7)))
            names = [(space.equal(day, n), texts.of(x)) for n, x in enumerate(runtime.WEEKDAYS)]
            return space.one_of(names)
        case Op.HOLIDAY | Op.ADDRESS_PART:
            return _by_the_runtime(execution, node.operation, *terms)
    return _written(execution, node, operands)


def _by_the_runtime(execution: Execution, sort: Op, subject: Term, option: Term) -> Symbolic:
    """Whether it faults depends on the `option` alone: the country, or the part of an address."""
    space, texts = execution.space, execution.space.texts

    def result(subject: int, option: int) -> Term | None:
        word, text = texts.text(option), texts.text(subject)
        with suppress(runtime.Fault, ValueError, OverflowError):
            if word is not None and sort is Op.HOLIDAY:
                name = HolidayDesk().holiday(datetime.date.fromordinal(subject), word)
                return _NO_TEXT if name is None else texts.of(name)
            if word is not None and text is not None:
                return texts.of(runtime.address_part(text, word))
        return None

    def faults(option: int) -> Term | None:
        any_subject = datetime.date(2026, 1, 2).toordinal() if sort is Op.HOLIDAY else texts.of("")
        return None if texts.text(option) is None else int(result(any_subject, option) is None)

    execution.fault(space.equal(texts.guess((sort, "faults"), [option], faults), 1))
    text = texts.guess(sort, [subject, option], result)
    return Maybe(space.equal(text, _NO_TEXT), text) if sort is Op.HOLIDAY else text


def _written(execution: Execution, node: ir.Apply, operands: Sequence[Symbolic]) -> Term:
    """A function of its holes, named by the words between them and by the holes' types."""
    space, texts = execution.space, execution.space.texts
    pieces, holes = list[str | ir.Type](), list[Term]()
    for part, value in zip(node.operands, operands, strict=True):
        is_known = value is None or isinstance(value, int)
        if is_known and (shown := _shown(space, part.type, cast(int | None, value))) is not None:
            pieces[-1:] = (
                [pieces[-1] + shown]
                if pieces and isinstance(pieces[-1], str)
                else [*pieces[-1:], shown]
            )
        else:
            pieces.append(ir.TEXT if part.type.form == "kind" else part.type)
            holes += space.signature(execution.ruleset, part.type, value)
    pieces = [each for each in pieces if each != ""]
    if pieces == [ir.TEXT]:
        return holes[0]
    types = [each for each in pieces if isinstance(each, ir.Type)]

    def truth(*values: int) -> Term | None:
        if any(each.present.form in ("list", "record") for each in types):
            return None
        given, words = iter(values), []
        for each in pieces:
            is_nothing = isinstance(each, ir.Type) and each.form == "optional" and next(given)
            value = None if isinstance(each, str) else next(given)
            words.append(
                each
                if isinstance(each, str)
                else _shown(space, each, None if is_nothing else value)
            )
        return None if None in words else texts.of("".join(cast(list[str], words)))

    records = [execution.ruleset.record.get(each.core.name) for each in types]
    shapes = tuple(tuple((x.name, x.type) for x in each.fields) for each in records if each)
    text = texts.guess((node.operation, *pieces, shapes), holes, truth)
    if len(types) < len(pieces):
        space.assume(space.negation(space.equal(text, texts.of(""))))
    return text


def _shown(space: Space, type: ir.Type, value: int | None) -> str | None:
    if value is None:
        return runtime.show(None)
    if type.present == ir.DATE:
        return str(datetime.date.fromordinal(value)) if 1 <= value <= LAST_DAY else None
    return space.texts.text(value) if type.present.form in ("text", "kind") else runtime.show(value)
