"""Checks a ruleset's phrases and ties, once all that they can name has been checked."""

from __future__ import annotations

import contextlib
import re
from collections.abc import Callable, Iterator
from typing import NamedTuple, TypeVar

from attrs import evolve

from rulec import ir
from rulec.analysis.expressions.inference import check
from rulec.analysis.symbols import Scope, Symbols
from rulec.diagnostics import RulesError, did_you_mean, mistake
from rulec.english import listed
from rulec.ir import ids
from rulec.syntax import Node, ast, fold
from rulec.versions import DRAFT, Rule
from rulec.versions.labels import bare

T = TypeVar("T")
N = TypeVar("N", bound=Node)


class _Nameable(NamedTuple):
    name: ir.Name
    spelling: str
    holes: tuple[str, ...]


def with_phrases(symbols: Symbols, ruleset: ir.Ruleset) -> ir.Ruleset:
    """A later phrase for a name replaces an earlier one."""
    if not symbols.to_check(ast.Saying, ast.Tie):
        return ruleset
    checker = _PhraseChecker(symbols, ruleset)
    ages = {each.version: age for age, each in enumerate(ruleset.amendments, 1)}
    phrases = checker.each(ast.Saying, checker.phrase)
    phrases.sort(key=lambda each: ages.get(each.origin.amendment or "", 0))
    ties = checker.each(ast.Tie, checker.tie)
    return evolve(
        ruleset, phrases=(*{(x.name, x.spot): x for x in phrases}.values(),), ties=tuple(ties)
    )


class _PhraseChecker:
    def __init__(self, symbols: Symbols, ruleset: ir.Ruleset) -> None:
        self._symbols, self._ruleset = symbols, ruleset
        self._known = {_key(each.spelling): each for each in _nameables(ruleset)}

    def each(self, sort: type[N], checked: Callable[[Scope, N], T]) -> list[T]:
        """One that a later amendment has left with nothing to name lapses, and is no mistake."""
        found = []
        for rule, node in self._symbols.to_check(sort):
            with (
                self._symbols.reporting()
                if self._is_latest(rule)
                else contextlib.suppress(RulesError)
            ):
                found.append(checked(Scope.of(self._symbols, rule), node))
        return found

    def phrase(self, scope: Scope, node: ast.Saying) -> ir.Phrase:
        about = self._named(node.subject, node.subject.text)
        about = self._within(about, node.spot) if node.spot else about
        for template in filter(None, (node.said, node.denial, node.noun, node.qualifier)):
            _check_holes(template, about)
        if node.unit and about.name.sort != "attribute":
            raise mistake(node.unit.span, "Only a number is counted in something.")
        terms = node.said, node.denial, node.noun, node.qualifier, node.unit
        said, denial, noun, qualifier, unit = (x.text if x else "" for x in terms)
        phrase = ir.Phrase(scope.origin(node), about.name, said, denial, noun, qualifier, unit)
        return evolve(
            phrase,
            synonyms=tuple(each.text for each in node.synonyms),
            spot=node.spot.text if node.spot else "",
            companion=self._companion(scope, node.companion) if node.companion else None,
        )

    def _within(self, about: _Nameable, spot: Node) -> _Nameable:
        """A branch can also speak of what is at hand there, by its name or by its type."""
        if not (found := self._ruleset.statements_at(about.name, spot.text)):
            hint = "Quote the opening words of one of its statements."
            raise mistake(spot.span, f"`{about.spelling}` has no such line.", hint)
        return about._replace(holes=(*dict.fromkeys((*about.holes, *ir.holes_in(found[0]))),))

    def _companion(self, scope: Scope, node: ast.Companion) -> ir.Companion:
        name = self._named(node.named, node.name).name
        if not (named := self._ruleset.definition.get(name.id)) or not (
            named.literal and named.type == ir.NUMBER
        ):
            raise mistake(node.named.span, "Only a named number can follow a column.")
        inner = scope.binding(scope.variable(ir.VALUE, ir.NUMBER))
        return ir.Companion(named.id, check(inner, node.guard, ir.TRUTH))

    def tie(self, scope: Scope, node: ast.Tie) -> ir.Tie:
        id, words = node.clause.text if node.clause else scope.clause, " ".join(node.title.split())
        clause = next((x for x in self._symbols.version.clauses if fold(x.id) == fold(id)), None)
        if clause is None or not any(words in " ".join(x.node.text.split()) for x in clause.prose):
            hint = "Quote the words as they stand in one paragraph, braces included."
            raise mistake(node.quoted.span, f"Clause {id} does not say this.", hint)
        claim = re.sub(r"\b(is|are) not\b", r"\1", node.subject.text)
        name, holds = self._named(node.subject, claim).name, claim == node.subject.text
        if name.sort in ("type", "phase"):
            hint = "Name a definition, an event or a procedure."
            raise mistake(node.subject.span, "This has no logic for a passage to describe.", hint)
        condition = check(scope, node.guard, ir.TRUTH) if node.guard else None
        return ir.Tie(
            scope.origin(node), clause.id, words, name, condition, node.leaves_open, holds
        )

    def _named(self, subject: Node, words: str) -> _Nameable:
        if found := self._known.get(_key(words)):
            return found
        advice = "Name it as its rule does, such as `the score of a team` or `a card is signed`."
        hint = did_you_mean(subject.text, [x.spelling for x in self._known.values()], advice)
        raise self._symbols.unknown(subject, f"The rules have no `{subject.text}`.", hint)

    def _is_latest(self, rule: Rule) -> bool:
        amendments = self._symbols.version.amendments
        return not amendments or rule.amendment in (DRAFT, amendments[-1].version)


def _check_holes(template: Node, about: _Nameable) -> None:
    for hole in ir.HOLE.findall(template.text):
        if fold(hole) not in map(fold, about.holes):
            holes = listed(f"`{{{each}}}`" for each in about.holes)
            hint = f"It can hold {holes}." if holes else "It can hold only words."
            message = f"A phrase for `{about.spelling}` cannot fill in `{{{hole}}}`."
            raise mistake(template.span, message, hint)


def _key(spelling: str) -> tuple[bool, str]:
    """Only its article tells the type `a round` from the state `the round`."""
    first, *others = fold(spelling).split()
    return first in ("a", "an") and "is" not in others, bare(spelling)


def _nameables(ruleset: ir.Ruleset) -> Iterator[_Nameable]:
    def attribute(id: str, *holes: str) -> _Nameable:
        spelling = id if id.startswith(("a ", "an ")) else f"the {id}"
        return _Nameable(ir.Name("attribute", id), spelling, (*holes, ir.VALUE))

    def type(name: str, *holes: str) -> _Nameable:
        return _Nameable(ir.Name("type", name), ir.indefinite(name), (name, *holes))

    for table in ruleset.tables:
        keys = [each.name for each in table.keys]
        yield from (attribute(ids.attribute(x.name, keys), *keys) for x in table.columns)
        if table.is_kind:
            yield type(table.name, *(each.name for each in table.columns))
    for record in ruleset.records:
        yield from (
            attribute(ids.attribute(each.name, [record.name]), record.name)
            for each in record.fields
        )
    for state in ruleset.states:
        yield attribute(state.id, *map(str, ruleset.key_types(state)))
    for each in ruleset.definitions:
        yield attribute(each.id, *(x.name for x in each.parameters))
    for event in ruleset.all_events:
        yield _Nameable(
            ir.Name("event", event.name), event.name, (*(x.name for x in event.parameters),)
        )
    for procedure in ruleset.procedures:
        holes = tuple(each.name for each in procedure.parameters)
        yield _Nameable(ir.Name("procedure", procedure.id), f"to {procedure.id}", holes)
    for phase in ruleset.phases:
        yield _Nameable(ir.Name("phase", phase), f"during the {phase}", ())
