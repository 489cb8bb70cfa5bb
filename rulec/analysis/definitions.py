"""Definitions with their exceptions and adjustments. Each is typed when it is first used."""

from __future__ import annotations

import functools
import graphlib
import itertools
from collections.abc import Callable, Mapping, Sequence
from typing import Literal

from attrs import Factory, define, evolve, frozen

from rulec import ir
from rulec.analysis.expressions.coercion import all_present, common_type
from rulec.analysis.expressions.inference import check, infer, infer_list, text
from rulec.analysis.expressions.names import AmbiguousError
from rulec.analysis.index import Symbol
from rulec.analysis.symbols import Attribute, Scope, Symbols, check_distinct
from rulec.diagnostics import Diagnostic, Label, RulesError, did_you_mean, mistake
from rulec.english import listed
from rulec.ir import Op, ids
from rulec.syntax import Node, declared_language, fold, split_holes
from rulec.versions import DRAFT, Rule, predicate_name

_Operation = Literal["add", "subtract", "halve", "at least", "at most"]
# Within a stage the operations run in this order. Those of one sort commute.
_OPERATIONS: dict[str, _Operation] = {
    "raised": "add",
    "lowered": "subtract",
    "halved": "halve",
    "floored": "at least",
    "capped": "at most",
}


@frozen
class _Head:
    id: str
    name: str
    parameters: tuple[ir.Variable, ...]
    predicate: ir.Predicate | None


@define
class _Entry:
    rule: Rule
    head: _Head
    symbol: Symbol
    modifiers: list[Rule] = Factory(list)
    checked: ir.Definition | None = None
    has_failed: bool = False
    overridden: Callable[[], ir.Definition] | None = None
    """While one of its exceptions is being checked: what its own name means there."""


class Definitions:
    def __init__(self, symbols: Symbols) -> None:
        self._symbols = symbols
        self._entries: dict[str, _Entry] = {}
        self._open: list[_Entry] = []
        self._overridden: dict[str, ir.Definition] = {}
        titles = symbols.version.clauses
        self._titles = {clause.id: clause.node.title for clause in titles}

    def declare(self) -> None:
        symbols = self._symbols
        rules = symbols.rules("definition", "adjusted")
        plain = [rule.node[0] for rule in rules if not predicate_name(rule.node)]
        plain_names = {fold(head[0].name) for head in plain if not head.find("parameter")}
        plain_names |= {fold(state.id) for state in symbols.states.values()}
        for rule in rules:
            with symbols.reporting(rule.node[0][0].name):
                self._declare(rule, plain_names)
        for rule in symbols.rules("exception", "settlement", "adjustment"):
            with symbols.reporting():
                (entry := self._target(node := rule.node)).modifiers.append(rule)
                claim = entry.head.predicate and predicate_name(node)
                name = node[0] if node.kind == "adjustment" else claim or node[0][0][0]
                symbols.index.note(name.span, entry.symbol)

    def check_all(self) -> tuple[ir.Definition, ...]:
        for entry in self._entries.values():
            if any(map(self._symbols.is_in_focus, (entry.rule, *entry.modifiers))):
                with self._symbols.reporting():
                    self._definition(entry)
        checked = (entry.checked for entry in self._entries.values() if entry.checked)
        return (*checked, *self._overridden.values())

    def _declare(self, rule: Rule, plain_names: set[str]) -> None:
        node = rule.node
        predicate = predicate_name(node)
        if predicate and node[0][0].kind == "reference":
            # `the bonus is plain points if …` lacks its `otherwise`; it does not define a claim.
            is_value = fold(predicate.text) in plain_names
            has_article = (
                node[1][0].kind == "reference" and node[1].span.start != predicate.span.start
            )
            predicate = None if is_value or has_article else predicate
        head = self._head(node, predicate)
        entry = _Entry(rule, head, Symbol("definition", head.id, (predicate or node[0][0][0]).span))

        def use(arguments: Sequence[ir.Expr]) -> ir.Expr:
            is_own = self._open and self._open[-1] is entry
            used = entry.overridden() if is_own and entry.overridden else self._definition(entry)
            return ir.Use(used.type, used.id, tuple(arguments))

        types = tuple(parameter.type for parameter in entry.head.parameters)
        self._symbols.declare(Attribute(entry.head.name, types, use, node[0], entry.symbol))
        self._entries[fold(entry.head.id)] = entry

    def _head(self, node: Node, predicate: Node | None) -> _Head:
        subject = node[0][0]
        if predicate and subject.kind == "indefinite":
            type = self._symbols.type_of(subject[0])
            id = ids.predicate(ids.typed(str(type)), predicate.text)
            return _Head(
                id,
                predicate.text,
                (ir.Variable(str(type), type, span=subject.span),),
                ir.Predicate("", predicate.text),
            )
        if predicate:
            id = ids.predicate(subject.name, predicate.text)
            return _Head(id, id, (), ir.Predicate(subject.name, predicate.text))
        written = node[0].all("parameter")
        parameters = tuple(map(self._symbols.parameter, written))
        check_distinct([(p.name, n) for p, n in zip(parameters, written, strict=True)], "name")
        id = ids.attribute(subject.name, [str(each.type) for each in parameters])
        return _Head(id, subject.name, parameters, None)

    def _target(self, node: Node) -> _Entry:
        """The definition that an exception, a settlement or an adjustment speaks of."""
        if node.kind == "adjustment":
            name = node[0]
            adjusted = [e for e in self._entries.values() if e.rule.node.kind == "adjusted"]
            found = [entry for entry in adjusted if fold(entry.head.name) == fold(name.text)]
            if len(found) > 1:
                message = f"More than one adjusted value is called `{name.text}`."
                others = (Label(entry.rule.node[0].span) for entry in found)
                raise mistake(name.span, message, "Rename one.", *others)
            if found:
                return found[0]
            advice = "Only a value declared with `starts at` and `adjusted for` takes adjustments."
            hint = did_you_mean(name.text, (entry.head.name for entry in adjusted), advice)
            raise self._symbols.unknown(name, f"`{name.text}` cannot be adjusted.", hint)
        named = [self._head(node, None).id]
        predicate = predicate_name(node)
        if predicate and (
            node[0][0].kind == "reference" or self._symbols.named_type(node[0][0].name)
        ):
            named.insert(0, self._head(node, predicate).id)
        for id in named:
            if fold(id) in self._entries:
                return self._entries[fold(id)]
        advice = "An exception is to a definition. Change a table with `replace rows of`."
        meant = named[0] if node[0][0].kind == "indefinite" else named[-1]
        hint = did_you_mean(meant, (entry.head.id for entry in self._entries.values()), advice)
        raise self._symbols.unknown(node[0][0][0], f"There is no definition of `{meant}`.", hint)

    def _definition(self, entry: _Entry) -> ir.Definition:
        if entry.checked:
            return entry.checked
        if entry.has_failed:
            raise RulesError()
        if any(entry is other for other in self._open):
            cycle = self._open[self._open.index(entry) :]
            chain = " needs ".join(f"`{each.head.id}`" for each in (*cycle, entry))
            others = (Label(each.rule.node[0].span) for each in cycle[1:])
            hint = "Define one of them without the others, or keep it in a state."
            if entry.modifiers:
                hint += " In language 2, an exception can itself name the value that it overrides."
            raise mistake(
                entry.rule.node[0].span, f"This is defined in a circle: {chain}.", hint, *others
            )
        self._open.append(entry)
        try:
            entry.checked = self._with_modifiers(entry, self._base(entry))
        except RulesError as error:
            # Reported here, since the first user may be only trying one reading of a call.
            entry.has_failed = True
            self._symbols.mistakes += error.diagnostics
            raise RulesError() from None
        finally:
            self._open.pop()
        return entry.checked

    def _base(self, entry: _Entry) -> ir.Definition:
        node, head = entry.rule.node, entry.head
        scope = Scope.of(self._symbols, entry.rule).binding(*head.parameters)
        base = ir.Definition(
            scope.origin(node), head.id, head.name, head.parameters, ir.TRUTH, head.predicate, ()
        )
        if head.predicate:
            claim = check(scope, node[1][1], ir.TRUTH)
            return evolve(base, cases=(ir.Case(base.origin, None, claim),))
        if node.kind == "adjusted":
            stages = [stage for line in node.all("adjusted_for") for stage in line.children]
            check_distinct([(stage.text, stage) for stage in stages], "stage")
            label = node.find("label")
            return evolve(
                base,
                type=ir.NUMBER,
                cases=(ir.Case(base.origin, None, check(scope, node[1], ir.NUMBER)),),
                stages=tuple(fold(stage.text) for stage in stages),
                start_label=text(scope, label[0]) if label else None,
            )
        written = node.children[1:]
        results = _results(scope, [case[0] for case in written])
        type = common_type(
            zip((r.type for r in results), (c[0] for c in written), strict=True), "cases"
        )
        conditions = [check(scope, case[1], ir.TRUTH) for case in node.all("case")]
        _check_otherwise(written, head)
        cases = map(ir.Case, map(scope.origin, written), [*conditions, None], results)
        return evolve(base, type=type, cases=tuple(cases))

    def _with_modifiers(self, entry: _Entry, base: ir.Definition) -> ir.Definition:
        # Sorted by clause, so that moving a clause to another file changes nothing.
        modifiers = sorted(entry.modifiers, key=lambda rule: rule.clause)
        settlements, adjustments = [], []
        for rule in modifiers:
            with self._symbols.reporting():
                if rule.node.kind == "adjustment":
                    adjustments.append(self._adjustment(rule, base))
                elif rule.node.kind == "settlement":
                    settlements.append(self._exception(rule, base))
        order = list(_OPERATIONS.values())
        adjustments.sort(
            key=lambda each: (base.stages.index(each.stage), order.index(each.operation))
        )
        base = evolve(base, settlements=tuple(settlements), adjustments=tuple(adjustments))
        rules = [rule for rule in modifiers if rule.node.kind == "exception"]
        outranks = [_outranked(rule, rules) for rule in rules]
        cases: dict[int, ir.Case] = {}

        def under(place: int) -> ir.Definition:
            """What an exception overrides: the definition with the exceptions that it outranks."""
            places = _below(place, outranks)
            unranked = set(range(len(rules))) - {place, *places}
            for other in sorted(x for x in unranked if place not in _below(x, outranks)):
                self._warn_of_unranked(rules[place], rules[other])
            id = ids.synthetic(f"usual {base.id}" + (f" {place}" if places else ""))
            name = f"usual {base.name}"
            claim = base.predicate and evolve(base.predicate, word=f"usually {base.predicate.word}")
            exceptions = _ranked({each: cases[each] for each in places if each in cases}, outranks)
            usual = evolve(
                base, id=id, name=name, predicate=claim, exceptions=exceptions, overridden=base.id
            )
            return self._overridden.setdefault(id, usual)

        for place in _lowest_first(outranks, rules):
            is_old = declared_language(rules[place].node.span.source) == 1
            entry.overridden = None if is_old else functools.partial(under, place)
            with self._symbols.reporting():
                cases[place] = self._exception(rules[place], base)
        entry.overridden = None
        return evolve(base, exceptions=_ranked(cases, outranks))

    def _warn_of_unranked(self, rule: Rule, other: Rule) -> None:
        where = (
            f"clause {other.clause}"
            if other.amendment in (None, DRAFT)
            else f"amendment {other.amendment}"
        )
        message = f"The value that this builds on leaves out the exception of {where}."
        hint = f"To build on that one too, end this with `, despite {where}`."
        labels = Label(rule.node[0].span), Label(other.node[0].span, "the other")
        if (
            warning := Diagnostic(message, labels, hint, severity="warning")
        ) not in self._symbols.warnings:
            self._symbols.warnings.append(warning)

    def _exception(self, rule: Rule, base: ir.Definition) -> ir.Case:
        node = rule.node
        scope = Scope.of(self._symbols, rule).binding(*base.parameters)
        for written, parameter in zip(node[0].all("parameter"), base.parameters, strict=False):
            own = self._symbols.parameter(written)
            local = ir.Local(parameter.type, parameter.name, span=own.span)
            scope = evolve(scope, locals={**scope.locals, fold(own.name): local})
        if node.kind == "settlement" and not base.asks:
            message = f"`{base.id}` never asks the dealer."
            raise mistake(node[0].span, message, "Write `except that` to change what it says.")
        if base.predicate:
            result: ir.Expr = ir.NO if node[1].kind == "not" else ir.YES
        else:
            result = check(scope, node[1], base.type)
        return ir.Case(scope.origin(node), check(scope, node[2], ir.TRUTH), result)

    def _adjustment(self, rule: Rule, base: ir.Definition) -> ir.Adjustment:
        node, stage = rule.node, rule.node[1]
        scope = Scope.of(self._symbols, rule).binding(*base.parameters)
        if fold(stage.text) not in base.stages:
            hint = did_you_mean(
                stage.text, base.stages, f"Its stages are {listed(base.stages, 'and')}."
            )
            raise mistake(stage.span, f"`{base.name}` is not adjusted for `{stage.text}`.", hint)
        operation, guard, label = node.one(*_OPERATIONS), node.find("guard"), node.find("label")
        return ir.Adjustment(
            scope.origin(node),
            fold(stage.text),
            _OPERATIONS[operation.kind],
            check(scope, operation[0], ir.NUMBER) if operation.children else None,
            check(scope, guard[0], ir.TRUTH) if guard else None,
            text(scope, label[0]) if label else ir.Literal(ir.TEXT, self._titles[rule.clause]),
        )


def _check_otherwise(cases: Sequence[Node], head: _Head) -> None:
    for case, following in itertools.pairwise(cases):
        if case.kind != "case":
            hint = "Give the case above an `if`, or move it to the end."
            always = Label(case.span, "this always applies")
            raise mistake(following.span, "This case can never be reached.", hint, always)
    if cases[-1].kind == "case" or (len(cases) > 1 and cases[-1].kind != "else_case"):
        raise mistake(
            cases[-1].span,
            f"`{head.id}` does not say what holds in every other case.",
            'End it with `otherwise` and a value, or `otherwise ask the dealer for a number "…"`.',
        )


def _results(scope: Scope, nodes: Sequence[Node]) -> list[ir.Expr | ir.Ask]:
    def result(node: Node) -> ir.Expr | ir.Ask:
        hints = [each.type for each in found.values()]
        return _ask(scope, node) if node.kind.startswith("ask") else infer(scope, node, hints)

    found: dict[int, ir.Expr | ir.Ask] = {}
    # Names and quoted words go last, when the other cases have shown which kind is meant.
    for place, node in sorted(enumerate(nodes), key=lambda p: p[1].kind in ("reference", "text")):
        try:
            found[place] = result(node)
        except AmbiguousError:
            continue
    return [found.get(place) or result(node) for place, node in enumerate(nodes)]


def _ask(scope: Scope, node: Node) -> ir.Ask:
    seen = [hole for hole in split_holes(node[1]) if isinstance(hole, Node)]
    options: ir.Expr | None = None
    if node.kind == "ask_among":
        options = all_present(infer_list(scope, node[0]), node[0])
        type = options.type.item
        seen.insert(0, node[0])
    else:
        type = scope.symbols.type_of(node[0])
        if type.form in ("list", "record"):
            hint = "Write `ask the dealer to choose from` and a list."
            raise mistake(node[0].span, f"The dealer cannot type in {type.described}.", hint)
        if type.form == "kind":
            options = ir.Keys(ir.list_of(type), type.name)
        elif type == ir.TRUTH:
            options = ir.Apply(ir.list_of(type), Op.LIST, (ir.YES, ir.NO))
    values = {infer(scope, each): each.words for each in seen}
    grounds = tuple(ir.Seen(words, value) for value, words in values.items())
    return ir.Ask(type, options, text(scope, node[1]), grounds)


def _outranked(rule: Rule, exceptions: Sequence[Rule]) -> list[int]:
    places = []
    for despite in rule.node.all("despite"):
        wanted = fold(despite[0].text)
        named = [
            place
            for place, other in enumerate(exceptions)
            if other is not rule
            and wanted in (fold(other.clause), other.amendment)
            and (other.amendment != rule.amendment or other.clause != rule.clause)
            and (
                other.amendment == wanted or other.amendment is None or other.clause != rule.clause
            )
        ]
        if not named:
            hint = (
                "`despite` names the clause or amendment of another exception to this definition."
            )
            message = f"There is no exception in {despite[0].text} to outrank."
            raise mistake(despite[0].span, message, hint)
        places += named
    return places


def _lowest_first(outranks: Sequence[Sequence[int]], rules: Sequence[Rule]) -> list[int]:
    try:
        return list(graphlib.TopologicalSorter(dict(enumerate(outranks))).static_order())
    except graphlib.CycleError as error:
        first, *others = (rules[place].node.span for place in sorted(set(error.args[1])))
        message = "These exceptions outrank one another in a circle."
        raise mistake(first, message, "Remove one `despite`.", *map(Label, others)) from None


def _below(place: int, outranks: Sequence[Sequence[int]]) -> set[int]:
    found = set(outranks[place])
    while more := {each for other in found for each in outranks[other]} - found:
        found |= more
    return found


def _ranked(cases: Mapping[int, ir.Case], outranks: Sequence[Sequence[int]]) -> tuple[ir.Case, ...]:
    places = sorted(cases)
    return tuple(
        evolve(cases[each], yields_to=tuple(p for p, x in enumerate(places) if each in outranks[x]))
        for each in places
    )
