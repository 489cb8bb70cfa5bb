"""Tells a value as a noun phrase, and a condition as a clause."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import NamedTuple, assert_never

from attrs import evolve, frozen

from rulec import ir
from rulec.english import is_plural, joined, listed, numeral, singular
from rulec.ir import Op
from rulec.runtime import Value
from rulec.telling.branches import NamedBranch
from rulec.telling.phrasebook import (
    Describable,
    Noun,
    Phrasebook,
    filled,
    relative,
    the,
    with_unit,
)

OPEN, CLOSE = "\x02", "\x03"
"""These stand for the braces around a figure, until the text around it has been escaped."""

_MOST_VALUES = 4
_RECORDS = Noun("what the records show")
_NOUNS = {
    Op.PLUS: "{0} plus {1}",
    Op.MINUS: "{0} minus {1}",
    Op.TIMES: "{0} times {1}",
    Op.FLOOR_DIVIDE: "{0} divided by {1}, rounded down",
    Op.CEILING_DIVIDE: "{0} divided by {1}, rounded up",
    Op.TRUNCATING_DIVIDE: "{0} divided by {1}, rounded toward zero",
    Op.REMAINDER: "what is left when {0} is divided by {1}",
    Op.MAX: "{0}, but at least {1}",
    Op.MIN: "{0}, but at most {1}",
    Op.OR_ELSE: "{0}, or failing that {1}",
    Op.THROUGH: "the numbers from {0} to {1}",
    Op.JOIN: "{0} and {1}",
    Op.WITHOUT: "{0} other than {1}",
    Op.COUNT: "the number of {0}",
    Op.FIRST: "the first of {0}",
    Op.LAST: "the last of {0}",
    Op.ITEM: "the one of {1} whose place is {0}",
    Op.SUM: "the total of {0}",
    Op.HIGHEST: "the highest of {0}",
    Op.LOWEST: "the lowest of {0}",
    Op.PLACE: "the place of {0} among {1}",
    Op.ADDRESS_PART: "the {1} in {0}",
    Op.DAYS_AFTER: "{1} days after {0}",
    Op.DAYS_BEFORE: "{1} days before {0}",
    Op.WEEKDAY: "the weekday of {0}",
    Op.HOLIDAY: "the public holiday on {0}",
    Op.PHASE: "the stage of the game",
    Op.PICK: "one of {0}, at random",
    Op.DRAW: "{0} of {1}, at random",
}
"""Any other operation is told as its first operand."""
_ORDERINGS = {Op.GE: "at least", Op.LE: "at most", Op.GT: "more than", Op.LT: "less than"}


class Applied(NamedTuple):
    attribute: Describable
    owners: tuple[ir.Expr, ...]


@frozen
class Teller:
    """`names` has the noun for each local that is not just `the` and its name.

    Expressions must be `ir.as_written`. If it `keeps_holes`, a figure that the rules name stays a
    hole, as prose for the book should have it. A step in one of the `branches` goes by its name.
    """

    book: Phrasebook
    names: Mapping[str, Noun] = {}
    keeps_holes: bool = False
    branches: Sequence[NamedBranch] = ()

    def knowing(self, names: Mapping[str, Noun]) -> Teller:
        return evolve(self, names={**self.names, **names})

    def applied(self, value: ir.Expr) -> Applied | None:
        """Splits an expression that is an attribute of something."""
        book, ruleset = self.book, self.book.ruleset
        match value:
            case ir.Use():
                definition = ruleset.definition[value.definition]
                return Applied(book.of_definition(definition), value.arguments)
            case ir.Read(key=key):
                attribute = book.of_state(ruleset.state[value.state])
                is_packed = isinstance(key, ir.Make) and len(attribute.holes) > 1
                keys = key.values if isinstance(key, ir.Make) and is_packed else (key,)
                owners = tuple(filter(None, keys))
                return Applied(attribute._replace(holes=attribute.holes[: len(owners)]), owners)
            case ir.Field(record=owner):
                part = ir.Variable(value.name, value.type)
                return Applied(book.of_part(part, [owner.type.present.name]), (owner,))
            case ir.Lookup():
                keys_named = [each.name for each in ruleset.table[value.table].keys]
                part = ir.Variable(value.column, value.type)
                return Applied(book.of_part(part, keys_named), value.keys)
        return None

    def amount(self, value: ir.Expr, attribute: Describable) -> Noun:
        """Tells the value that an attribute takes, with its unit if it is a figure."""
        figure, unit = self._figure(value, attribute), self.book.unit(attribute)
        if figure.startswith(OPEN) and unit:
            return Noun(f"{figure} {singular(unit)}(s)" if is_plural(unit) else f"{figure} {unit}")
        return Noun(with_unit(figure, unit)) if figure else self.noun(value)

    def noun(self, value: ir.Expr) -> Noun:
        book = self.book
        if figure := self._figure(value):
            return Noun(figure)
        if value.type == ir.TRUTH and not isinstance(value, ir.Literal | ir.Local):
            return Noun(f"whether {self.clause(value)}")
        match value:
            case ir.Literal():
                return book.value(value.type, value.value)
            case ir.Local():
                return self.names.get(value.name) or the(value.name)
            case ir.Use() | ir.Read() | ir.Field() | ir.Lookup():
                return self._attribute(value)
            case ir.Keys(table=name):
                return Noun(
                    f"the {ir.plural(name) if book.ruleset.table[name].is_kind else name}", True
                )
            case ir.Make():
                return self._made(value)
            case ir.Conditional(condition=test, then=then, otherwise=other):
                one, two = self.noun(then), self.noun(other)
                return one._replace(
                    text=f"{one.text} if {self.clause(test)}, and otherwise {two.text}"
                )
            case ir.Apply():
                return self._operation(value)
            case ir.Query():
                return self._query(value)
            case _:
                assert_never(value)

    def clause(self, test: ir.Expr, holds: bool = True) -> str:
        """Tells a condition, or if it does not hold its denial."""
        if (meaning := self._inlined(test)) or (meaning := self._decided(test)):
            return self.clause(meaning, holds)
        match test:
            case ir.Apply(operation=Op.NOT, operands=[inner]):
                return self.clause(inner, not holds)
            case ir.Apply(operation=Op.AND) if holds:
                return self.all_of(ir.conjuncts(test))
            case ir.Apply() if told := self._by_values(test, holds):
                return told
            case ir.Apply(operation=Op.AND | Op.OR, operands=parts):
                is_either = (test.operation is Op.OR) == holds
                return (" or " if is_either else " and ").join(self.clause(x, holds) for x in parts)
            case ir.Apply():
                return self._relation(test, holds)
            case ir.Query(operation="some" | "every"):
                is_some = test.operation == "some"
                opening = "one" if is_some == holds else "none" if is_some else "each"
                item = Noun(f"{opening} of {self.noun(test.source).text}")
                return self.knowing({test.variable: item}).clause(test.body, is_some or holds)
            case ir.Literal(value=is_so):
                return "anything else is so" if is_so == holds else "the impossible happens"
            case ir.Local():
                return self.noun(test).doing("is chosen" if holds else "is not chosen")
            case ir.Conditional(condition=first, then=then, otherwise=other):
                one, two = self.clause(then, holds), self.clause(other, holds)
                return f"{one} where {self.clause(first)}, and elsewhere {two}"
        if (found := self.applied(test)) and not self.book.is_hidden(found.attribute):
            return self.book.claim(found.attribute, self.nouns(found.owners), holds)
        return f"the records {'show' if holds else 'do not show'} it"

    def all_of(self, tests: Sequence[ir.Expr]) -> str:
        def told(test: ir.Expr) -> str:
            words = self.clause(test)
            is_choice = isinstance(test, ir.Apply) and test.operation is Op.OR
            is_choice = is_choice and not self._by_values(test, True)
            return f"either {words}" if is_choice and len(tests) > 1 else words

        return joined(map(told, without_existence(tests)))

    def nouns(self, values: Sequence[ir.Expr]) -> list[Noun]:
        return [self.noun(each) for each in values]

    def narrowed(self, noun: str, variable: str, test: ir.Expr) -> str | None:
        """Narrows a local's bare noun, if this is a test of one of its attributes."""
        book, ruleset = self.book, self.book.ruleset
        subject, allowed = ir.constraint_of(ruleset, test)
        comparison = _comparison(ruleset, test)
        found = self.applied(
            comparison.subject if comparison and isinstance(allowed, ir.Range) else subject
        )
        match found:
            case Applied(attribute, [ir.Local(name=name)]) if name == variable:
                if book.is_hidden(attribute):
                    return None
            case _:
                return None
        if isinstance(allowed, ir.Range):
            return (
                book.narrowed(noun, attribute, self._bound(comparison, attribute))
                if comparison
                else None
            )
        if allowed == (True,):
            return book.narrowed(noun, attribute)
        if allowed == (False,):
            return relative(noun, book.claim(attribute, [Noun("that", is_plural(noun))], False))
        if not 0 < len(allowed) <= _MOST_VALUES:
            return None
        return book.narrowed(noun, attribute, book.values(subject.type, allowed, "or"))

    def setting(self, test: ir.Expr) -> str | None:
        """Tells a test of the situation as an adverbial, if the rules have one for it."""
        book = self.book
        subject, allowed = ir.constraint_of(book.ruleset, test)
        if isinstance(subject, ir.Apply) and subject.operation is Op.PHASE:
            is_few = (
                isinstance(allowed, tuple) and 0 < len(allowed) <= len(book.ruleset.phases) // 2 + 1
            )
            return (
                book.phases([*map(str, allowed)]) if is_few and isinstance(allowed, tuple) else None
            )
        found = self.applied(subject)
        if not found or found.owners or not (template := book.phrase(found.attribute).qualifier):
            return None
        if isinstance(allowed, ir.Range):
            comparison = _comparison(book.ruleset, test)
            value = self._bound(comparison, found.attribute) if comparison else None
        elif subject.type == ir.TRUTH:
            return template if allowed == (True,) else None
        elif (
            len(others := [x for x in book.ruleset.values_of(subject.type) if x not in allowed])
            < len(allowed) - 2
        ):
            return "except " + filled(template, {ir.VALUE: book.values(subject.type, others, "or")})
        else:
            value = book.values(subject.type, allowed, "or") if allowed else None
        return filled(template, {ir.VALUE: value}) if value else None

    def text(self, value: ir.Expr) -> str:
        """Tells a rule's own text, with each hole as what it stands for."""
        is_built = isinstance(value, ir.Apply) and value.operation is Op.TEXT_OF
        words = ""
        for part in value.operands if isinstance(value, ir.Apply) and is_built else (value,):
            if isinstance(part, ir.Apply) and part.operation is Op.ENDING:
                words += "s"
            elif isinstance(part, ir.Literal) and part.type == ir.TEXT:
                words += str(part.value)
            else:
                said = self.noun(part).text
                has_article = words.casefold().endswith("the ") and said.startswith(
                    ("the ", "a ", "an ")
                )
                words = (words[: -len("the ")] if has_article else words) + said
        return words

    def _figure(self, value: ir.Expr, attribute: Describable | None = None) -> str:
        """Gives the digits of a number that is the same in every game."""
        if (number := ir.constant_number(self.book.ruleset, value)) is None:
            return ""
        if self.keeps_holes and not isinstance(value, ir.Literal) and value.span:
            return f"{OPEN}{' '.join(value.span.text.split())}{CLOSE}"
        return self.book.figure(attribute, number) if attribute else numeral(number)

    def _bound(self, comparison: ir.Comparison, attribute: Describable) -> Noun:
        """Tells what a comparison allows, as in `three or more autographs`."""
        figure, unit = self._figure(comparison.bound, attribute), self.book.unit(attribute)
        less = "fewer" if unit and comparison.number >= 0 else "less"
        match comparison.operation:
            case Op.IS if comparison.number == 0 and unit == attribute.name:
                return Noun(f"no {unit}")
            case Op.GE | Op.LE:
                way = "more" if comparison.operation is Op.GE else less
                return Noun(f"{figure} or {way} {unit}".strip())
            case Op.GT | Op.LT:
                way = "more" if comparison.operation is Op.GT else less
                return Noun(f"{way} than {self.amount(comparison.bound, attribute).text}")
        return self.amount(comparison.bound, attribute)

    def _inlined(self, value: ir.Expr) -> ir.Expr | None:
        """Gives the meaning of a one-line definition that is machinery."""
        found = self.applied(value) if isinstance(value, ir.Use) else None
        if not isinstance(value, ir.Use) or not found or not self.book.is_hidden(found.attribute):
            return None
        definition = self.book.ruleset.definition[value.definition]
        only, *others = *definition.cases, *definition.modifiers
        if others or definition.stages or isinstance(only.result, ir.Ask):
            return None
        meaning = ir.with_arguments(only.result, definition.parameters, value.arguments)
        plain: ir.Expr = ir.as_written(meaning)
        return plain

    def _decided(self, test: ir.Expr) -> ir.Expr | None:
        """A test of which way a choice went is told as the choice's own condition."""
        match test:
            case ir.Apply(operation=Op.IS, operands=[ir.Conditional() as choice, _]):
                simpler: ir.Expr = ir.folded(self.book.ruleset, test)
                return (
                    None
                    if any(x.type == choice.type for x in ir.find(simpler, ir.Conditional))
                    else simpler
                )
        return None

    def _attribute(self, value: ir.Expr) -> Noun:
        if meaning := self._inlined(value):
            return self.noun(meaning)
        found = self.applied(value)
        if found is None or self.book.is_hidden(found.attribute):
            return _RECORDS
        attribute = found.attribute
        if isinstance(value, ir.Use) and value.definition != attribute.id:
            attribute = attribute._replace(id="")
        return self.book.noun(attribute, self.nouns(found.owners))

    def _made(self, value: ir.Make) -> Noun:
        record = self.book.ruleset.record[value.type.name]
        noun = record.name
        for field, given in zip(record.fields, value.values, strict=False):
            if (
                not (isinstance(given, ir.Literal) and not given.value)
                and self.noun(given).text != "none"
            ):
                attribute = self.book.of_part(field, [record.name])
                noun = self.book.narrowed(
                    noun, attribute, None if given == ir.YES else self.amount(given, attribute)
                )
        return Noun(ir.indefinite(noun))

    def _operation(self, value: ir.Apply) -> Noun:
        operation, is_many = value.operation, value.type.present.form == "list"
        match operation, value.operands:
            case Op.LIST, items:
                nouns = self.nouns(items)
                return Noun(
                    joined(x.text for x in nouns) or "none",
                    len(nouns) > 1 or any(x.is_plural for x in nouns),
                )
            case Op.TEXT_OF, _:
                return Noun(f"“{self.text(value)}”")
            case Op.MINUS, [ir.Literal(value=0), amount]:
                return Noun(f"minus {self.noun(amount).text}")
            case Op.COUNT, [items]:
                counted = self.noun(items).text
                is_owned = "'" in " ".join(counted.split()[:3])
                return Noun(
                    f"the number of {counted if is_owned else counted.removeprefix('the ')}"
                )
            case Op.TIMES, [rate, ir.Apply(operation=Op.MINUS, operands=[more, less])] | [
                ir.Apply(operation=Op.MINUS, operands=[more, less]),
                rate,
            ] if (
                self._figure(rate)
                and less != ir.Literal(ir.NUMBER, 0)
                and more != ir.Literal(ir.NUMBER, 0)
            ):
                each, one, two = (x.text for x in self.nouns([rate, more, less]))
                return Noun(f"{each} for each by which {one} exceeds {two}")
        is_loose = operation not in (Op.PLUS, Op.MINUS, Op.MAX, Op.MIN)
        parts = [
            self._grouped(x) if is_loose or n else self.noun(x)
            for n, x in enumerate(value.operands)
        ]
        if operation not in _NOUNS:
            return parts[0]
        return Noun(_NOUNS[operation].format(*(each.text for each in parts)), is_many)

    def _grouped(self, value: ir.Expr) -> Noun:
        """Tells a sum so that it holds together without brackets."""
        match value:
            case ir.Apply(operation=Op.PLUS | Op.MINUS, operands=[left, right]) if not self._figure(
                value
            ):
                one, two = self.noun(left).text, self._grouped(right).text
                if self._figure(right):
                    return Noun(
                        f"{two} {'more' if value.operation is Op.PLUS else 'less'} than {one}"
                    )
                if value.operation is Op.PLUS:
                    return Noun(f"the sum of {one} and {two}")
                if one != "0":
                    return Noun(f"what is left of {one} after {two}")
        return self.noun(value)

    def _query(self, query: ir.Query) -> Noun:
        source, item = self.noun(query.source), query.source.type.present.core
        inner = self.knowing(
            {query.variable: the(str(item)) if query.variable == ir.EACH else the(query.variable)}
        )
        match self.applied(query.body):
            case Applied(attribute, [ir.Local(name=name)]) if (
                name == query.variable and not self.book.is_hidden(attribute)
            ):
                measure = "" if self.book.phrase(attribute).noun else attribute.name
            case _:
                measure = ""
        match query.operation:
            case "filter" if shared := ir.shared_by_majority(query):
                whose = self.knowing({ir.EACH: Noun("it")}).noun(shared).text.removeprefix("its ")
                return Noun(f"{source.text} that have the same {whose} as most of them", True)
            case "filter":
                return Noun(
                    inner.those(source.text, query.variable, ir.conjuncts(query.body)), True
                )
            case "most" | "fewest":
                end = "highest" if query.operation == "most" else "lowest"
                is_second = isinstance(query.source, ir.Query) and query.source.operation in (
                    "most",
                    "fewest",
                )
                opening = f"{source.text}, and of those the ones" if is_second else source.text
                if measure:
                    return Noun(f"{opening} with the {end} {measure}", True)
                return Noun(f"{opening} for which {inner.noun(query.body).text} is {end}", True)
            case "map" if isinstance(query.body, ir.Local):
                return source
            case "sort" if query.body.type == ir.TEXT and not measure:
                return Noun(f"{source.text} in alphabetical order", True)
            case "map" if measure:
                return Noun(
                    f"the {measure if is_plural(measure) else ir.plural(measure)} of {source.text}",
                    True,
                )
            case "map":
                return Noun(f"{inner.noun(query.body).text} for each of {source.text}", True)
            case "sort":
                return Noun(
                    f"{source.text} in order of {measure or inner.noun(query.body).text}", True
                )
        return Noun(f"one of {source.text}, at random")

    def those(self, plural: str, variable: str, tests: Sequence[ir.Expr]) -> str:
        """Narrows a plural noun phrase, as in `the teams that are not qualified`."""
        for test in without_existence(tests):
            words = self.knowing({variable: Noun("that", True)}).clause(test)
            owned = self.knowing({variable: Noun("it")}).clause(test)
            if words.startswith("that ") and words.count("that") == 1:
                plural = relative(plural, words)
            elif owned.startswith("its ") and " its " not in owned:
                plural = relative(plural, f"whose {owned.removeprefix('its ')}")
            else:
                plural = relative(plural, f"where {self.clause(test)}")
        return plural

    def _by_values(self, test: ir.Expr, holds: bool) -> str:
        """Tells a test that depends on one value of a kind by listing the values that pass."""
        book = self.book
        subject, allowed = ir.constraint_of(book.ruleset, test if holds else ir.negated(test))
        if isinstance(allowed, ir.Range) or subject.type == ir.TRUTH or not allowed:
            return ""
        if isinstance(subject, ir.Apply) and subject.operation is Op.PHASE:
            others: list[Value] = [
                x for x in (*book.ruleset.phases, ir.GAME_OVER) if x not in allowed
            ]
            fewer, denial = (allowed, "") if len(allowed) <= len(others) else (others, "not ")
            if list(fewer) == [ir.GAME_OVER]:
                return f"the game is {denial}over"
            return f"it is {denial}{book.phases([*map(str, fewer)])}"
        others = [x for x in book.ruleset.values_of(subject.type) if x not in allowed]
        if (
            [None] in ([*allowed], others)
            or min(len(allowed), len(others)) > _MOST_VALUES
            or not others
        ):
            return ""
        if len([each for each in others if each is not None]) < len(allowed) - 1:
            values = book.values(subject.type, [x for x in others if x is not None], "or")
            return self.noun(subject).doing(f"is not {values.text}")
        return self._is(subject, book.values(subject.type, allowed, "or"))

    def _is(self, subject: ir.Expr, value: Noun) -> str:
        if (found := self.applied(subject)) and not self.book.is_hidden(found.attribute):
            return self.book.has_value(found.attribute, self.nouns(found.owners), value)
        return f"{self.noun(subject).text} is {value.text}"

    def _relation(self, test: ir.Apply, holds: bool) -> str:
        no = "" if holds else "not "
        comparison = _comparison(self.book.ruleset, test if holds else ir.negated(test))
        if comparison:
            found = self.applied(comparison.subject)
            attribute = found.attribute if found else Describable("", "", (), ir.NUMBER)
            return self._is(comparison.subject, self._bound(comparison, attribute))
        match test.operation, self.nouns(test.operands):
            case Op.IS, [one, _] if test.operands[1] == ir.Literal(test.operands[1].type, None):
                if one.text.startswith("the "):
                    return (
                        f"there is {'no ' + one.text[4:] if holds else ir.indefinite(one.text[4:])}"
                        if "'" not in one.text
                        else one.doing(f"is {'not ' if holds else ''}known")
                    )
                return one.doing(f"is {'not ' if holds else ''}known")
            case Op.IS, [one, other]:
                return one.doing(f"is {no}{other.text}")
            case Op.IN, [one, _] if (
                isinstance(items := test.operands[1], ir.Apply) and items.operation is Op.LIST
            ):
                return one.doing(f"is {no}{listed(x.text for x in self.nouns(items.operands))}")
            case Op.IN, [one, others] if isinstance(test.operands[0], ir.Literal):
                return others.doing(f"{'includes' if holds else 'does not include'} {one.text}")
            case Op.IN | Op.HAS_ROW, [one, others]:
                return one.doing(f"is {no}one of {others.text}")
            case Op.EMPTY, [items]:
                return f"there is {'none' if holds else 'at least one'} of {items.text}"
            case Op.ODDS, [wins, tries]:
                return f"a {wins.text} in {tries.text} chance {'comes off' if holds else 'fails'}"
            case operation, [one, other] if operation in _ORDERINGS:
                way = test if holds else ir.negated(test)
                assert isinstance(way, ir.Apply)
                return f"{one.text} is {_ORDERINGS[way.operation]} {other.text}"
        return self.clause(test.operands[0], holds)


def without_existence(tests: Sequence[ir.Expr]) -> list[ir.Expr]:
    """Drops `X exists` where another test speaks of X, and so implies it to a reader."""

    def is_implied(test: ir.Expr) -> bool:
        match test:
            case ir.Apply(
                operation=Op.NOT,
                operands=[ir.Apply(operation=Op.IS, operands=[value, ir.Literal(value=None)])],
            ):
                return any(value in ir.walk(other) for other in tests if other is not test)
        return False

    return [each for each in tests if not is_implied(each)]


def _comparison(ruleset: ir.Ruleset, test: ir.Expr) -> ir.Comparison | None:
    if isinstance(test, ir.Apply) and test.operation is Op.NOT:
        test = ir.negated(test.operands[0])
    return ir.comparison_in(ruleset, test)
