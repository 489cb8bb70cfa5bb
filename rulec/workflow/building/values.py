"""Sentences that change what something is: a definition's value, a claim, or a table's cell."""

from __future__ import annotations

import contextlib
import functools
from collections.abc import Iterator, Sequence

from attrs import evolve

from rulec import ir
from rulec.diagnostics import RulesError
from rulec.engine import unparse
from rulec.english import whole_number
from rulec.runtime import Value
from rulec.syntax import escape_braces, fold
from rulec.telling import rules
from rulec.telling.expressions import Teller
from rulec.telling.phrasebook import Describable, Noun, any_one, with_unit
from rulec.workflow.building import cues
from rulec.workflow.building.conditions import conditions
from rulec.workflow.building.cues import Cue
from rulec.workflow.building.lexicon import Focus, Lexicon, Phrasing, TermScope, hints_of
from rulec.workflow.building.parts import Workbench, figure, value
from rulec.workflow.building.sentence import GAP, Impossible, Option, Unfilled, plain_options
from rulec.workflow.drafting import edits
from rulec.workflow.drafting.rule_text import modifier
from rulec.workflow.drafting.vocabulary import Term
from rulec.workflow.suggesting.rankings import choice_of

_WAYS = [
    Option("{1}", "exactly", "exactly", words=""),
    Option("{0} plus {1}", "plus", "the usual plus", Cue.of("plus")),
    Option("{0} minus {1}", "minus", "the usual minus", Cue.of("minus")),
    Option("{0} times {1}", "times", "the usual times", Cue.of(cues.TIMES, "times")),
    Option("{0} divided by 2 rounded toward zero", "half", "half the usual", Cue.of("half")),
    Option("{0} but at most {1}", "at most", "at most", Cue.of(cues.AT_MOST, "cap", "limit")),
    Option("{0} but at least {1}", "at least", "at least", Cue.of(cues.AT_LEAST, "floor")),
]
_ADJUSTMENTS = {
    "plus": "add {}",
    "minus": "subtract {}",
    "half": "halve it",
    "at most": "keep it at most {}",
    "at least": "keep it at least {}",
}
_POLARITIES = [
    Option("yes", "yes", "Yes:", Cue.any_of("also may always"), 0.2, words=""),
    Option("no", "no", "It is not so that", Cue.of(cues.NOT)),
    Option("only", "only", "Only in some cases:", Cue.of("only"), 0.15),
]
_MEASURE = 0.9
_PRECEDENCE = plain_options({"that one holds": "", "the new one holds": ""})


def value_sentence(bench: Workbench) -> None:
    """Such as: a card scores 2 points if it is a rookie card."""
    sentence, patch, lexicon = bench
    definition = sentence.require("of", "what changes", _subjects(lexicon)).thing
    about = lexicon.book.of_definition(definition)
    patch.clause = definition.origin.clause
    scope = scope_of(lexicon, definition)
    polarity = ""
    if definition.type == ir.TRUTH:
        polarity = sentence.pick("is", _POLARITIES, about="of")
        sentence.move(0)
        way, result = _WAYS[0], Phrasing("yes" if polarity == "yes" else "no", "")
    else:
        way, result = _result(bench, scope, definition, about)
    tests = [*conditions(bench, scope, is_needed=polarity == "only").tests, *result.guards]
    if not sentence.is_whole:
        raise Unfilled
    if polarity == "only":
        tests = [unparse.denied(" and ".join(tests))]
    if not tests and way.value == "exactly" and not definition.stages:
        _replace(bench, definition, result.logic)
    elif definition.stages and way.value in _ADJUSTMENTS:
        patch.add(_adjustment(definition, way.value, result.logic, tests))
    else:
        own = unparse.own_use(definition)
        formula = way.thing.format(own, result.logic)
        tests += [f"{own} exists"] * (own in formula and definition.type.form == "optional")
        patch.add(exception(bench, definition, formula, tests, way.value != "exactly"))


def cell_sentence(bench: Workbench) -> None:
    """Such as: the Championship Game has 4 packs."""
    sentence, patch, lexicon = bench
    book = lexicon.book
    table, column = sentence.require("column", "which column", _columns(lexicon)).thing
    about = book.of_part(column, [each.name for each in table.keys])
    sentence.say(", for")
    row = sentence.require("row", "which row", _rows(lexicon, table.name)).thing
    sentence.say(", is")
    type, unit = column.type.present, book.unit(about)
    if type == ir.NUMBER:
        cell: object = sentence.number("is", about="column", unit=unit)
        sentence.say(with_unit(str(cell), unit).partition(" ")[2])
    else:
        flags = [Option(True, "yes", "yes"), Option(False, "no", "no", Cue.of(cues.NOT))]
        options = flags if type == ir.TRUTH else lexicon.values(type)
        cell = sentence.require("is", type.described, options, default="yes").thing
    if cell is None:
        raise Unfilled
    _, keys, cells = table.row_of[row]
    if cells[column.name] == cell:
        raise Impossible("That is so already.")
    text = {True: "yes", False: "no"}[cell] if isinstance(cell, bool) else str(cell)
    name = ", ".join(map(str, keys))
    version = lexicon.vocabulary.version
    patch.clause = table.origin.clause
    patch.take(edits.set_cell(version, table.name, name, column.name.casefold(), text))
    if isinstance(cell, int) and (named := book.companion(about, cell)):
        _companion(bench, named)


def cell_answers(lexicon: Lexicon, table: str, row: str, column: str, typed: str) -> dict[str, str]:
    """Fills in `cell_sentence`, if this cell brings a further value into play."""
    for option in _columns(lexicon):
        home, part = option.thing
        about = lexicon.book.of_part(part, [each.name for each in home.keys])
        is_meant = (fold(home.name), fold(part.name)) == (fold(table), fold(column))
        if is_meant and lexicon.book.companion(about, whole_number(typed)):
            rows = (x.value for x in _rows(lexicon, home.name) if fold(str(x.thing)) == fold(row))
            return {"column": option.value, "row": next(rows, ""), "is": typed}
    return {}


def scope_of(lexicon: Lexicon, definition: ir.Definition) -> TermScope:
    return _scope_of(lexicon, definition.id)


def exception(
    bench: Workbench, definition: ir.Definition, result: str, tests: Sequence[str], builds_on: bool
) -> str:
    """Precedence is never inferred, so the sentence says which of two exceptions holds.

    One that `builds_on` the usual value builds on the other exceptions too.
    """
    if builds_on or bench.sentence.is_sketch:
        return modifier(definition, result, tests, False)
    alone = evolve(definition, exceptions=())
    rivals = _rivals(bench, definition, modifier(alone, result, tests, False))
    if not rivals:
        return modifier(alone, result, tests, False)
    teller = Teller(bench.lexicon.book)
    others = ", and that ".join(rules.case(teller, definition, each) for each in rivals)
    bench.sentence.aside(f"The rules already say that {others}. If both apply,")
    if bench.sentence.pick("wins", _PRECEDENCE) == _PRECEDENCE[1].thing:
        return modifier(evolve(definition, exceptions=rivals), result, tests, False)
    return modifier(alone, result, [*tests, *map(unparse.unless, rivals)], False)


@functools.lru_cache(maxsize=256)
def _scope_of(lexicon: Lexicon, id: str) -> TermScope:
    definition = lexicon.ruleset.definition[id]
    locals = tuple(Term.of_local(x.name, x.type) for x in definition.parameters)
    return lexicon.scope(locals, Focus.on(definition, lexicon))


def around_value(lexicon: Lexicon, definition: ir.Definition) -> tuple[str, str]:
    """Gives the words before and after a definition's value, as in `a card scores`."""
    owners = [any_one(each.name) for each in definition.parameters]
    words = lexicon.book.has_value(lexicon.book.of_definition(definition), owners, Noun("\0"))
    before, _, after = words.partition("\0")
    return before.strip(), after.strip()


def definitions_of(lexicon: Lexicon) -> Iterator[Option[ir.Definition]]:
    """Yields each that a dealer may change, with no label."""
    ruleset, book = lexicon.ruleset, lexicon.book
    used = lexicon.footprints.of((ruleset.strategies, ruleset.reports)).definitions
    for each in (x for x in ruleset.definitions if not x.overridden):
        is_played = each.id in lexicon.played.definitions
        is_open = not ruleset.is_machinery(each.origin) and (is_played or each.id in used)
        is_open &= not any(x.name in ("text", "number") for x in each.parameters)
        if is_open and not lexicon.footprints.of_callee(each).is_random:
            cue = lexicon.cue_for(book.of_definition(each), each.origin.clause)
            cost = (0 if is_played else 0.3) + 0.15 * (len(each.parameters) > 1)
            cost += 0.2 * any(x.type in (ir.NUMBER, ir.TEXT) for x in each.parameters)
            cost += 0.3 * bool(choice_of(each))
            cost += 0 if book.phrase(book.of_definition(each)).origin.path else 0.1
            cost += _MEASURE * _is_a_measure(lexicon, each)
            is_remote = not is_played or _is_a_measure(lexicon, each)
            yield Option(each, each.id, "", cue, cost, each.origin.clause, is_remote=is_remote)


def _is_a_measure(lexicon: Lexicon, definition: ir.Definition) -> bool:
    """Whether it only works a figure out from the game, as a lead does, and so is hardly a rule."""
    is_bare = len(definition.cases) == 1 and not (definition.modifiers or definition.stages)
    is_figure = definition.type == ir.NUMBER and not definition.parameters
    is_scene = lexicon.is_scene(lexicon.book.of_definition(definition))
    return is_bare and (is_figure or is_scene) and definition.literal is None


@functools.lru_cache(maxsize=2)
def _subjects(lexicon: Lexicon) -> list[Option[ir.Definition]]:
    found = []
    for each in definitions_of(lexicon):
        definition, type = each.thing, each.thing.type.present
        if type == ir.TRUTH:
            owners = [any_one(x.name) for x in definition.parameters]
            label = lexicon.book.claim(lexicon.book.of_definition(definition), owners)
            found.append(evolve(each, label=label))
        elif type == ir.NUMBER or type.core.form == "kind":
            before, after = around_value(lexicon, definition)
            label, cost = (
                f"{before} {GAP} {after}" if after else before,
                0.5 * (type.form == "list"),
            )
            values = lexicon.values(type.core) if type.core.form == "kind" else ()
            cue = each.cue.leading_to(hints_of(values))
            found.append(evolve(each, label=label, words=before, cost=each.cost + cost, cue=cue))
    return found


def _result(
    bench: Workbench, scope: TermScope, definition: ir.Definition, about: Describable
) -> tuple[Option[str], Phrasing]:
    sentence, type, unit = bench.sentence, definition.type.present, bench.lexicon.book.unit(about)
    ways = _WAYS if type == ir.NUMBER else _WAYS[:1]
    if definition.literal:  # The dealer can work the new figure out.
        ways = ways[:1]
    way = sentence.require("way", "", ways, default="exactly") if len(ways) > 1 else ways[0]
    if way.value == "half":
        result = Phrasing("", "")
    elif way.value == "times":
        result = figure(bench, "by", "{} multiple", about="way")
    else:
        wanted, wish = type.item if type.form == "list" else type, f"{{}} {unit or definition.name}"
        result = value(bench, scope, "is", wanted, wish, unit, about="of")
    sentence.say(around_value(bench.lexicon, definition)[1])
    return way, result._replace(logic=f"[{result.logic}]") if type.form == "list" else result


def _replace(bench: Workbench, definition: ir.Definition, result: str) -> None:
    """A named value takes the number itself, and needs no second name."""
    patch = bench.patch
    if definition.literal and definition.type == ir.NUMBER:
        if whole_number(result := patch.inlined(result)) is None:
            raise Impossible("Type the new figure, or say when this applies.")
        if result == str(definition.literal.value):
            raise Impossible("That is so already.")
        patch.take(f"amend clause {patch.clause}\n    replace: {definition.name} is {result}")
    elif definition.predicate:
        patch.add(f"replace: {unparse.head(definition, 'yes')} if {result}")
    else:
        patch.add(f"replace: {unparse.head(definition, result)}")


def _adjustment(definition: ir.Definition, way: str, amount: str, tests: Sequence[str]) -> str:
    """A bonus comes before the stages that only hold limits, and a limit comes last."""
    sums = [x.stage for x in definition.adjustments if x.operation in ("add", "subtract", "halve")]
    limits = {each.stage for each in definition.adjustments} - set(sums)
    stages = [x for x in definition.stages if way.startswith("at ") or x not in limits]
    rule = f"adjust the {definition.name} for {(stages or definition.stages)[-1]}"
    provided = f" if {' and '.join(tests)}" if tests else ""
    return f'{rule} as "a house rule": {_ADJUSTMENTS[way].format(amount)}{provided}'


def _rivals(bench: Workbench, definition: ir.Definition, rule: str) -> tuple[ir.Case, ...]:
    """Lists the exceptions that could apply together with a new one."""
    if not definition.exceptions:
        return ()
    with contextlib.suppress(RulesError):
        ruleset = bench.lexicon.checked(bench.patch.changes(rule))
        new = max(
            ruleset.definition[definition.id].exceptions, key=lambda x: x.origin.path == "this rule"
        )
        return tuple(
            x
            for x in definition.exceptions
            if x.result != new.result and not ir.are_exclusive(ruleset, x.condition, new.condition)
        )
    return definition.exceptions


@functools.lru_cache(maxsize=2)
def _columns(lexicon: Lexicon) -> list[Option[tuple[ir.Table, ir.Variable]]]:
    ruleset, book, found = lexicon.ruleset, lexicon.book, []
    for table in (each for each in ruleset.tables if not ruleset.is_machinery(each.origin)):
        keys = [each.name for each in table.keys]
        for column in table.columns:
            if column.type.present.form in ("number", "kind", "truth"):
                about, type = book.of_part(column, keys), column.type.present
                hints = hints_of(_rows(lexicon, table.name))
                hints |= hints_of(lexicon.values(type)) if type.form == "kind" else frozenset()
                cue = lexicon.cue_for(about, table.origin.clause).leading_to(hints)
                owners = [*map(any_one, keys)]
                is_claim = type == ir.TRUTH
                label = (
                    f"whether {book.claim(about, owners)}"
                    if is_claim
                    else book.noun(about, owners).text
                )
                found.append(Option((table, column), about.id, label, cue, 0, table.origin.clause))
    return found


@functools.lru_cache(maxsize=64)
def _rows(lexicon: Lexicon, name: str) -> list[Option[Value]]:
    table, book = lexicon.ruleset.table[name], lexicon.book
    if table.is_kind:
        return [*lexicon.values(table.keys[0].type)]
    found = []
    for key, (_, keys, _) in table.row_of.items():
        label = ", ".join(book.value(x.type, y).text for x, y in zip(table.keys, keys, strict=True))
        found.append(Option(key, label, label, Cue.of(label)))
    return found


def _companion(bench: Workbench, named: ir.Definition) -> None:
    """Asks for a value that the new cell brings into play, and gives it a sentence in the book."""
    sentence, patch, lexicon = bench
    assert named.literal
    before, after = around_value(lexicon, named)
    sentence.say(f", and {before}")
    given = sentence.number("then", default=str(named.literal.value))
    sentence.say(after)
    if given != named.literal.value:
        patch.add(f"replace: {named.name} is {given}", clause=named.origin.clause)
    if not any(x.definition == named.id for x in ir.find(lexicon.ruleset.paragraphs, ir.Use)):
        patch.prose = (
            f"{escape_braces(before)} {{{named.name}}} {escape_braces(after)}".strip() + "."
        )
