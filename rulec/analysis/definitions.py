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
from rulec.syntax import Node, ast, declared_language, fold, split_holes
from rulec.versions import DRAFT, Rule, predicate_name
from rulec.versions.labels import bare

_Operation = Literal["add", "subtract", "halve", "at least", "at most"]
_Result = ast.Expr | ast.AskFor | ast.AskAmong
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
    node: ast.Headed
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
        rules = symbols.rules(ast.Definition, ast.Adjusted)
        plain = [node.head for _, node in rules if not predicate_name(node)]
        plain_names = {fold(head.subject.name) for head in plain if not head.parameters}
        plain_names |= {fold(state.id) for state in symbols.states.values()}
        for rule, node in rules:
            with symbols.reporting(node.head.subject.name):
                self._declare(rule, node, plain_names)
        for rule, modifier in symbols.rules(ast.Exception, ast.Adjustment):
            with symbols.reporting():
                if isinstance(modifier, ast.Headed):
                    entry = self._excepted(modifier)
                    claim = entry.head.predicate and predicate_name(modifier)
                    name = claim or modifier.head.subject.named
                else:
                    entry = self._adjusted(name := modifier.named)
                entry.modifiers.append(rule)
                symbols.index.note(name.span, entry.symbol)

    def check_all(self) -> tuple[ir.Definition, ...]:
        for entry in self._entries.values():
            if any(map(self._symbols.is_in_focus, (entry.rule, *entry.modifiers))):
                with self._symbols.reporting():
                    self._definition(entry)
        checked = (entry.checked for entry in self._entries.values() if entry.checked)
        return (*checked, *self._overridden.values())

    def _declare(self, rule: Rule, node: ast.Headed, plain_names: set[str]) -> None:
        subject, predicate = node.head.subject, predicate_name(node)
        if predicate and subject.kind == "reference":
            # `the bonus is plain points if …` lacks its `otherwise`; it does not define a claim.
            claimed = node.as_a(ast.Definition).cases[0].result.as_a(ast.Reference)
            has_article = claimed.kind == "reference" and claimed.has_article
            predicate = None if fold(predicate.text) in plain_names or has_article else predicate
        head = self._head(node.head, predicate)
        symbol = Symbol("definition", head.id, (predicate or subject.named).span)
        entry = _Entry(rule, node, head, symbol)

        def use(arguments: Sequence[ir.Expr]) -> ir.Expr:
            is_own = self._open and self._open[-1] is entry
            used = entry.overridden() if is_own and entry.overridden else self._definition(entry)
            return ir.Use(used.type, used.id, tuple(arguments))

        types = tuple(parameter.type for parameter in entry.head.parameters)
        self._symbols.declare(Attribute(entry.head.name, types, use, node.head, entry.symbol))
        self._entries[fold(entry.head.id)] = entry

    def _head(self, node: ast.Head, predicate: Node | None) -> _Head:
        subject = node.subject
        if predicate and subject.kind == "indefinite":
            type = self._symbols.type_of(subject.named)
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
        written = node.parameters
        parameters = tuple(map(self._symbols.parameter, written))
        check_distinct([(p.name, n) for p, n in zip(parameters, written, strict=True)], "name")
        id = ids.attribute(subject.name, [str(each.type) for each in parameters])
        return _Head(id, subject.name, parameters, None)

    def _adjusted(self, name: Node) -> _Entry:
        """Finds the definition that an adjustment speaks of."""
        adjusted = [each for each in self._entries.values() if isinstance(each.node, ast.Adjusted)]
        found = [entry for entry in adjusted if fold(entry.head.name) == fold(name.text)]
        if len(found) > 1:
            message = f"More than one adjusted value is called `{name.text}`."
            others = (Label(entry.node.head.span) for entry in found)
            raise mistake(name.span, message, "Rename one.", *others)
        if found:
            return found[0]
        advice = "Only a value declared with `starts at` and `adjusted for` takes adjustments."
        hint = did_you_mean(name.text, (entry.head.name for entry in adjusted), advice)
        raise self._symbols.unknown(name, f"`{name.text}` cannot be adjusted.", hint)

    def _excepted(self, node: ast.Headed) -> _Entry:
        """Finds the definition that an exception or a settlement speaks of."""
        subject, predicate = node.head.subject, predicate_name(node)
        named = [self._head(node.head, None).id]
        if predicate and (subject.kind == "reference" or self._symbols.named_type(subject.name)):
            named.insert(0, self._head(node.head, predicate).id)
        for id in named:
            if fold(id) in self._entries:
                return self._entries[fold(id)]
        advice = "An exception is to a definition. Change a table with `replace rows of`."
        meant = named[0] if subject.kind == "indefinite" else named[-1]
        hint = did_you_mean(meant, (entry.head.id for entry in self._entries.values()), advice)
        raise self._symbols.unknown(subject.named, f"There is no definition of `{meant}`.", hint)

    def _definition(self, entry: _Entry) -> ir.Definition:
        if entry.checked:
            return entry.checked
        if entry.has_failed:
            raise RulesError()
        if any(entry is other for other in self._open):
            cycle = self._open[self._open.index(entry) :]
            chain = " needs ".join(f"`{each.head.id}`" for each in (*cycle, entry))
            others = (Label(each.node.head.span) for each in cycle[1:])
            hint = "Define one of them without the others, or keep it in a state."
            if entry.modifiers:
                hint += " In language 2, an exception can itself name the value that it overrides."
            raise mistake(
                entry.node.head.span, f"This is defined in a circle: {chain}.", hint, *others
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
        node, head = entry.node, entry.head
        scope = Scope.of(self._symbols, entry.rule).binding(*head.parameters)
        base = ir.Definition(
            scope.origin(node), head.id, head.name, head.parameters, ir.TRUTH, head.predicate, ()
        )
        if isinstance(node, ast.Adjusted):
            check_distinct([(stage.text, stage) for stage in node.stages], "stage")
            return evolve(
                base,
                type=ir.NUMBER,
                cases=(ir.Case(base.origin, None, check(scope, node.start, ir.NUMBER)),),
                stages=tuple(fold(stage.text) for stage in node.stages),
                start_label=text(scope, node.label) if node.label else None,
            )
        written = node.as_a(ast.Definition).cases
        if head.predicate and (claim := written[0].condition):
            return evolve(base, cases=(ir.Case(base.origin, None, check(scope, claim, ir.TRUTH)),))
        nodes = [case.result for case in written]
        results = _results(scope, nodes)
        type = common_type(zip((each.type for each in results), nodes, strict=True), "cases")
        conditions = [check(scope, x.condition, ir.TRUTH) for x in written if x.condition]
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
        labels = Label(rule.node.lead.span), Label(other.node.lead.span, "the other")
        if (
            warning := Diagnostic(message, labels, hint, severity="warning")
        ) not in self._symbols.warnings:
            self._symbols.warnings.append(warning)

    def _exception(self, rule: Rule, base: ir.Definition) -> ir.Case:
        node = rule.node.as_a(ast.Exception)
        scope = Scope.of(self._symbols, rule).binding(*base.parameters)
        for written, parameter in zip(node.head.parameters, base.parameters, strict=False):
            own = self._symbols.parameter(written)
            local = ir.Local(parameter.type, parameter.name, span=own.span)
            scope = evolve(scope, locals={**scope.locals, fold(own.name): local})
        if node.kind == "settlement" and not base.asks:
            message = f"`{base.id}` never asks the dealer."
            raise mistake(node.head.span, message, "Write `except that` to change what it says.")
        if base.predicate:
            result: ir.Expr = ir.NO if isinstance(node.result, ast.Not) else ir.YES
        else:
            result = check(scope, node.result, base.type)
        return ir.Case(scope.origin(node), check(scope, node.condition, ir.TRUTH), result)

    def _adjustment(self, rule: Rule, base: ir.Definition) -> ir.Adjustment:
        node = rule.node.as_a(ast.Adjustment)
        stage, amount, label = node.stage, node.operation.amount, node.label
        scope = Scope.of(self._symbols, rule).binding(*base.parameters)
        if fold(stage.text) not in base.stages:
            hint = did_you_mean(
                stage.text, base.stages, f"Its stages are {listed(base.stages, 'and')}."
            )
            raise mistake(stage.span, f"`{base.name}` is not adjusted for `{stage.text}`.", hint)
        return ir.Adjustment(
            scope.origin(node),
            fold(stage.text),
            _OPERATIONS[node.operation.kind],
            check(scope, amount, ir.NUMBER) if amount else None,
            check(scope, node.condition, ir.TRUTH) if node.condition else None,
            text(scope, label) if label else ir.Literal(ir.TEXT, self._titles[rule.clause]),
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


def _results(scope: Scope, nodes: Sequence[_Result]) -> list[ir.Expr | ir.Ask]:
    def result(node: _Result) -> ir.Expr | ir.Ask:
        hints = [each.type for each in found.values()]
        return infer(scope, node, hints) if isinstance(node, ast.Expr) else _ask(scope, node)

    found: dict[int, ir.Expr | ir.Ask] = {}
    # Names and quoted words go last, when the other cases have shown which kind is meant.
    for place, node in sorted(enumerate(nodes), key=lambda p: p[1].kind in ("reference", "text")):
        try:
            found[place] = result(node)
        except AmbiguousError:
            continue
    return [found.get(place) or result(node) for place, node in enumerate(nodes)]


def _ask(scope: Scope, node: ast.AskFor | ast.AskAmong) -> ir.Ask:
    seen = [hole for hole in split_holes(node.quoted) if not isinstance(hole, str)]
    options: ir.Expr | None = None
    if isinstance(node, ast.AskAmong):
        options = all_present(infer_list(scope, node.options), node.options)
        type = options.type.item
        seen.insert(0, node.options)
    else:
        type = scope.symbols.type_of(node.type)
        if type.form in ("list", "record"):
            hint = "Write `ask the dealer to choose from` and a list."
            raise mistake(node.type.span, f"The dealer cannot type in {type.described}.", hint)
        if type.form == "kind":
            options = ir.Keys(ir.list_of(type), type.name)
        elif type == ir.TRUTH:
            options = ir.Apply(ir.list_of(type), Op.LIST, (ir.YES, ir.NO))
    values = {infer(scope, each): each.words for each in seen}
    grounds = tuple(ir.Seen(words, value) for value, words in values.items())
    return ir.Ask(type, options, text(scope, node.quoted), grounds)


def _outranked(rule: Rule, exceptions: Sequence[Rule]) -> list[int]:
    places = []
    for despite in rule.node.as_a(ast.Exception).outranked:
        wanted = fold(despite.text)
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
        if despite.kind == "STRING":
            conditions = (
                bare(each.node.as_a(ast.Exception).condition.words) for each in exceptions
            )
            named = [
                n
                for n, x in enumerate(conditions)
                if x == bare(despite.text) and exceptions[n] is not rule
            ]
            if not named:
                hint = "Quote what stands after `if` in another exception to this definition."
                raise mistake(despite.span, "No other exception has this condition.", hint)
        if not named:
            hint = (
                "`despite` names the clause or amendment of another exception to this definition."
            )
            message = f"There is no exception in {despite.text} to outrank."
            raise mistake(despite.span, message, hint)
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
