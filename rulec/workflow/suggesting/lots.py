"""Settling a choice by lot, which takes a chance input of its own."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from rulec import ir
from rulec.engine import unparse
from rulec.syntax import spliced
from rulec.workflow.drafting.edits import under
from rulec.workflow.drafting.rule_text import modifier
from rulec.workflow.drafting.vocabulary import RuleVocabulary
from rulec.workflow.suggesting.rankings import choice_of

# It is shared evenly among any number up to six.
_LARGEST_LOT = 60
_DRAWN = "    left to chance\n    can wait"

Names = Mapping[str, str]
"""The words for each local's value, as they would stand outside its rule."""


class Lot(NamedTuple):
    """`state` holds the item drawn if the lot `is_awaited`, and else a number drawn earlier."""

    changes: str
    manner: str
    state: str
    is_awaited: bool


class _Site(NamedTuple):
    input: ir.Input
    conditions: tuple[str, ...]
    arguments: tuple[str, ...]
    is_foreseen: bool


def lot_for(vocabulary: RuleVocabulary, definition: ir.Definition) -> Lot:
    """The game waits for the draw where the rules can tell before a step that it is needed."""
    ruleset, name = vocabulary.ruleset, vocabulary.free_name(f"{definition.name} lot")
    finder = _Finder(ruleset, definition)
    sites = [site for each in ruleset.inputs for site in finder.sites_in(each)]
    input = f"a lot is drawn for the {definition.name}"
    if len(sites) == 1 and sites[0].is_foreseen and sites[0].input.manner == "automatic":
        manner = "by lot, such as a coin or a spin of the wheel"
        return Lot(_awaited(definition, name, input, sites[0]), manner, name, True)
    items = choice_of(definition)
    place = f"the remainder of (the {name} minus 1, the number of {items}) plus 1"
    conditions = [f"the {name} exists", *map(unparse.unless, definition.settlements)]
    changes = under(
        definition.origin.clause,
        f"add: state the {name}: number or nothing",
        f"add: input {input}\n    at any time\n    only if the {name} is nothing",
        f"    takes a number called draw from 1 through {_LARGEST_LOT}",
        _DRAWN,
        f"add: when {input}\n    set the {name} to the draw",
        modifier(definition, f"item ({place}) of {items}", conditions, True),
    )
    manner = (
        f"by lot: a number up to {_LARGEST_LOT} is drawn once a game, and counted round the list"
    )
    return Lot(changes, manner, name, False)


def _awaited(definition: ir.Definition, name: str, input: str, site: _Site) -> str:
    names = {x.name: words for x, words in zip(definition.parameters, site.arguments, strict=True)}
    ask = next(each for each in definition.cases if isinstance(each.result, ir.Ask))
    assert isinstance(ask.result, ir.Ask)
    others = (
        *definition.exceptions,
        *definition.cases[: definition.cases.index(ask)],
        *definition.settlements,
    )
    conditions = [
        *site.conditions,
        *(f"not ({_words(x.condition, names)})" for x in others if x.condition),
    ]
    conditions += [f"({_words(ask.condition, names)})"] if ask.condition else []
    step, item, items = site.input, definition.type.present, choice_of(definition)
    guard = [f"({_words(step.guard, {})})"] if step.guard else []
    last = unparse.stages_of(step.event)[-1]
    when = (
        f"during {', '.join(f'the {each}' for each in step.phases)}"
        if step.phases
        else "at any time"
    )
    is_drawn = [f"the {name} exists", f"the {name} is in {items}"]
    return "\n".join(
        [
            under(
                definition.origin.clause,
                f"add: state the {name}: {item} or nothing",
                f"add: the {name} is due if "
                + " and ".join([f"the {name} is nothing", *guard, *conditions]),
                f"add: input {input}\n    {when}\n    only if the {name} is due",
                f"    takes {item.described} from {_words(ask.result.seen[0].value, names)}",
                _DRAWN,
                f"add: when {input}\n    set the {name} to the {item}",
                f"add: when {step.name} after stage {last}\n    reset the {name}",
                modifier(
                    definition,
                    f"the {name}",
                    [*is_drawn, *map(unparse.unless, definition.settlements)],
                    True,
                ),
            ),
            f"{'replace in' if guard else 'add to'} input {step.name}: only if "
            + " and ".join([*guard, f"the {name} is not due"]),
        ]
    )


class _Finder:
    """Follows an input's rules to each use of a definition, with the tests on the way."""

    def __init__(self, ruleset: ir.Ruleset, definition: ir.Definition) -> None:
        self._ruleset, self._definition = ruleset, definition
        self._footprints = ir.Footprints(ruleset)

    def sites_in(self, input: ir.Input) -> Iterator[_Site]:
        start = _Site(input, (), (), True)
        yield from self._handlers(input.event, {}, start, set())

    def _handlers(
        self, event: ir.Event, names: Names, way: _Site, written: set[str]
    ) -> Iterator[_Site]:
        for each in event.handlers:
            yield from self._block(
                each.body,
                names,
                way._replace(is_foreseen=way.is_foreseen and not each.phases),
                written,
            )

    def _block(
        self, body: Sequence[ir.Statement], names: Names, way: _Site, written: set[str]
    ) -> Iterator[_Site]:
        """`written` grows with the state that has changed since the step began."""
        for statement in body:
            whole = self._footprints.of(statement)
            if self._definition.id in whole.definitions:
                yield from self._statement(statement, names, way, set(written))
            if isinstance(statement, ir.Let):
                names = {**names, statement.name: _operand(statement.value, names)}
                way = way._replace(is_foreseen=way.is_foreseen and written.isdisjoint(whole.reads))
            written |= whole.writes

    def _statement(
        self, statement: ir.Statement, names: Names, way: _Site, written: set[str]
    ) -> Iterator[_Site]:
        values = ir.own_expressions(statement)
        own = self._footprints.of(values)
        way = way._replace(is_foreseen=way.is_foreseen and written.isdisjoint(own.reads))
        if self._definition.id in own.definitions:
            bare = (
                x.operands[0] if isinstance(x, ir.Apply) and x.operation is ir.Op.NEED else x
                for x in values
            )
            direct = [
                x for x in bare if isinstance(x, ir.Use) and x.definition == self._definition.id
            ]
            arguments = tuple(_operand(each, names) for use in direct[:1] for each in use.arguments)
            yield way._replace(arguments=arguments, is_foreseen=way.is_foreseen and bool(direct))
        match statement:
            case ir.If():
                test = _words(statement.condition, names)
                for body, said in (
                    (statement.then, f"({test})"),
                    (statement.otherwise, f"not ({test})"),
                ):
                    yield from self._block(
                        body, names, way._replace(conditions=(*way.conditions, said)), set(written)
                    )
            case ir.ForEach():
                yield from self._block(
                    statement.body, names, way._replace(is_foreseen=False), written
                )
            case ir.Call(sort="procedure" | "event"):
                callee = self._ruleset.callee(statement)
                taken = [each.name for each in callee.parameters]
                inner = {
                    x: _operand(y, names) for x, y in zip(taken, statement.arguments, strict=True)
                }
                if isinstance(callee, ir.Event):
                    yield from self._handlers(callee, inner, way, written)
                else:
                    yield from self._block(callee.body, inner, way, written)
            case (
                ir.Let()
                | ir.Change()
                | ir.Say()
                | ir.GoTo()
                | ir.Call()
                | ir.Give()
                | ir.Expect()
                | ir.ExpectQuestion()
                | ir.ExpectOutput()
                | ir.Tell()
                | ir.Answer()
            ):
                pass
            case _:
                raise ir.not_lowered_yet(statement)


def _words(value: ir.Expr, names: Names) -> str:
    assert value.span
    uses = {x.span: names[x.name] for x in ir.find(value, ir.Local) if x.name in names and x.span}
    return " ".join(spliced(value.span, uses.items()).split())


def _operand(value: ir.Expr, names: Names) -> str:
    return unparse.operand(_words(value, names))
