"""What there is to examine in a draft: its new rules, its thresholds and the numbers it touches."""

from __future__ import annotations

import functools
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from attrs import Factory, define

from rulec import ir
from rulec.checking.variety import NAMES, Variation, Variety
from rulec.codegen import Build
from rulec.compiler import CompiledRules
from rulec.engine.moments import Moment
from rulec.serialise import Json
from rulec.telling.edits import (
    ActionGroup,
    AdjustmentEdit,
    Branch,
    CaseEdit,
    Edit,
    RowEdit,
    StepEdit,
    ValueEdit,
    edits_between,
    steps_of,
)

Owner = ir.Definition | ir.Event | ir.Procedure

_SHARE_OF_NEW_FACTS, _SHARE_OF_NAMED_VALUES = 0.5, 0.03
_MOST_THRESHOLDS, _MOST_NUMBERS = 4, 4


@define(eq=False)
class Conjunct:
    """One conjunct on the way to a rule, with how often it was `tried` and `passed`."""

    condition: ir.Expr
    holds: bool = True
    tried: int = 0
    passed: int = 0


@define(eq=False)
class WatchedRule:
    """A case, an adjustment or a step to watch. With no `edit`, it only uses a changed figure."""

    edit: Edit | None
    owner: Owner
    rule: ir.Case | ir.Adjustment | ActionGroup
    tests: Sequence[Conjunct] = ()
    games: set[int] = Factory(set)
    phases: set[str] = Factory(set)
    """Where it applied."""
    owner_phases: set[str] = Factory(set)
    """Where its event happened."""
    moments: list[Moment] = Factory(list)

    @property
    def is_out_of_phase(self) -> bool:
        """Whether its event has happened, but never in a phase that the rule is for."""
        wanted = self.rule.phases if isinstance(self.rule, ActionGroup) else ()
        return bool(wanted and self.owner_phases) and self.owner_phases.isdisjoint(wanted)


@define(eq=False)
class Threshold:
    """`operand` is the side of the test that varies, and `moments` are by its value."""

    owner: Owner
    comparison: ir.Comparison
    operand: ir.Expr
    moments: dict[int, list[Moment]] = Factory(dict)


class Extremes(NamedTuple):
    least: int
    most: int


class Targets:
    def __init__(self, before: CompiledRules, after: CompiledRules) -> None:
        self.old, self.new = before.ruleset, after.ruleset
        self._after = after
        self.edits = edits_between(self.old, self.new)
        self.footprints = ir.Footprints(self.new)
        self._played = self.footprints.of(self.new.inputs)
        self._values = {x.new.id for x in self.edits if isinstance(x, ValueEdit)}
        self._rows = [each for each in self.edits if isinstance(each, RowEdit)]
        self._cells = {(x.table.name, y.name) for x in self._rows for y in x.columns}
        self._steps = [*steps_of(self.new, self._played.procedures)]

    @functools.cached_property
    def sites(self) -> list[WatchedRule]:
        found = [site for edit in self.edits if (site := self._site(edit))]
        known = {
            id(x) for each in found if isinstance(each.rule, ActionGroup) for x in each.rule.actions
        }
        for step in self._steps:
            if id(step.actions[0]) not in known and self._uses_a_figure(_logic_of(step)):
                found.append(WatchedRule(None, step.owner, step))
        return found

    @functools.cached_property
    def definitions(self) -> list[ir.Definition]:
        """The players' definitions that are rewritten, and then those that use a changed figure."""
        rewritten = {
            x.definition.id: x.definition
            for x in self.edits
            if isinstance(x, AdjustmentEdit) or (isinstance(x, CaseEdit) and not x.is_helper)
        }
        tables = {each.table.name for each in self._rows if not (each.old and each.new)}
        for each in (x for x in self.new.definitions if not (x.literal or x.overridden)):
            lists = {x.table for x in ir.find(each, ir.Keys) if not self.new.table[x.table].is_kind}
            if self._uses_a_figure(each) or lists & tables:
                rewritten.setdefault(each.id, each)
        return [
            each
            for each in rewritten.values()
            if (was := self.old.definition.get(each.id)) and was.parameters == each.parameters
            if not (self.new.is_machinery(each.origin) or self.footprints.of_callee(each).is_random)
        ]

    @functools.cached_property
    def thresholds(self) -> list[Threshold]:
        """The orderings that are new, or have another bound."""
        older = {key for key, _ in _thresholds(self.old)}
        fresh = {key: each for key, each in _thresholds(self.new) if key not in older}
        return [*fresh.values()][:_MOST_THRESHOLDS]

    @functools.cached_property
    def numbers(self) -> list[ir.State | ir.Definition]:
        """The numbers that players see, and that the draft sets or feeds, the nearest first."""
        changed = {each.id for each in self.definitions} | self._values
        steps = [each.rule for each in self.sites if isinstance(each.rule, ActionGroup)]
        written = [x for each in steps for x in self._written_by(each.actions)]
        for step in self._steps:
            action = step.resolved(step.actions[0])
            if (
                isinstance(action, ir.Change)
                and changed & self.footprints.of(action.value).definitions
            ):
                written.append(action.state)
        found: list[ir.State | ir.Definition] = [*self.definitions]
        found += (self.new.state[each] for each in dict.fromkeys(written))
        seen = (
            x for x in found if x.type.present == ir.NUMBER and not self.new.is_machinery(x.origin)
        )
        return [*seen][:_MOST_NUMBERS]

    @functools.cached_property
    def variety(self) -> Variety:
        """New facts are common, and so are a few of the values that the new logic names."""
        logic = [_logic_of(each.rule) for each in self.sites]
        logic += [x.new for x in self.edits if isinstance(x, CaseEdit) and x.is_helper]
        fresh = _unworded(ir.as_written((*logic, *(each.keys for each in self._rows if each.new))))
        named = [each for each in ir.find(fresh, ir.Literal) if each.value not in (None, "")]
        named += [
            x
            for each in ir.find(fresh, ir.Use)
            if (x := self.new.definition[each.definition].literal)
        ]
        named += [ir.Literal(ir.NUMBER, each.comparison.number) for each in self.thresholds]
        read = {
            (x.record.type.present.name, x.name)
            for x in ir.find(ir.with_definitions(self.new, (*logic, *self.definitions)), ir.Field)
        }
        variations = {}
        for owner, part, is_new in self._entered():
            is_wanted = is_new or (owner, part.name) in read or part.type.core.form != "number"
            if is_wanted and (values := _values_for(self.new, part, named, is_new)):
                share = _SHARE_OF_NEW_FACTS if is_new else _SHARE_OF_NAMED_VALUES
                variations[owner, part.name] = Variation(share, values)
        own = {
            (x.record.type.present.name, x.name)
            for x in ir.find(tuple(logic), ir.Field)
            if x.type.form == "list"
        }
        return Variety(variations, sorted(own))

    def can_be_reached(self, site: WatchedRule) -> bool:
        """Whether made-up games have the entries that a site waits for."""
        machine = self._after.loaded(Build.PLAIN).machine
        made = tuple(
            x
            for x in self.new.inputs
            if x.is_setup or machine.INPUTS[x.name].advice or not x.is_entered
        )
        reached = self.footprints.of((made, self.new.reports, self.new.strategies))
        needs = self.footprints.of(tuple(each.condition for each in site.tests)).reads
        match site.owner:
            case ir.Definition(id=name):
                is_run = name in reached.definitions or name not in self._played.definitions
            case ir.Procedure(id=name):
                is_run = name in reached.procedures
            case ir.Event(name=name):
                is_run = name in reached.events or any(each.name == name for each in made)
        return is_run and not needs & (self._played.writes - reached.writes)

    def events_for(self, owner: ir.Event | ir.Procedure) -> list[ir.Event]:
        """The events within which an owner's steps are taken, with no other event between."""

        def calls(logic: object) -> Iterator[str]:
            for call in (x for x in ir.find(logic, ir.Call) if x.sort == "procedure"):
                yield from (call.name, *calls(self.new.procedure[call.name]))

        if isinstance(owner, ir.Event):
            return [owner]
        return [each for each in self.new.all_events if owner.id in calls(each)]

    def _site(self, edit: Edit) -> WatchedRule | None:
        match edit:
            case (
                CaseEdit(new=ir.Case() as rule, is_helper=False)
                | AdjustmentEdit(new=ir.Adjustment() as rule)
            ):
                if not isinstance(rule, ir.Case) or not isinstance(rule.result, ir.Ask):
                    return WatchedRule(
                        edit, edit.definition, rule, [*map(Conjunct, ir.conjuncts(rule.condition))]
                    )
            case StepEdit(new=ActionGroup() as step):
                tests = [
                    Conjunct(each, line.holds)
                    for line in step.context
                    if isinstance(line, Branch)
                    for each in (ir.conjuncts(line.test) if line.holds else [line.test])
                ]
                return WatchedRule(edit, step.owner, step, tests)
        return None

    def _uses_a_figure(self, logic: object) -> bool:
        return any(x.definition in self._values for x in ir.find(logic, ir.Use)) or any(
            (x.table, x.column) in self._cells for x in ir.find(logic, ir.Lookup)
        )

    def _written_by(self, actions: Sequence[ir.Statement]) -> Iterator[str]:
        """Only the first change of a procedure counts: the rest follow from it."""
        for action in actions:
            if isinstance(action, ir.Change):
                yield action.state
            elif (
                isinstance(action, ir.Call)
                and action.sort == "procedure"
                and any(x.type.present == ir.NUMBER for x in action.arguments)
            ):
                body = self.new.procedure[action.name].body
                yield from [
                    x.state
                    for x in ir.find(body, ir.Change)
                    if self.new.state[x.state].type == ir.NUMBER
                ][:1]

    def _entered(self) -> Iterator[tuple[str, ir.Variable | ir.Parameter, bool]]:
        """Yields each field and parameter that is typed freely, and whether it is new."""
        for record in (each for each in self.new.records if each.has_identity):
            was = self.old.record.get(record.name, record)
            yield from (
                (record.name, x, x.name not in {y.name for y in was.fields}) for x in record.fields
            )
        for input in (each for each in self.new.inputs if each.name in self.old.input):
            older = {each.name for each in self.old.input[input.name].event.parameters}
            free = (x for x in input.event.parameters if not (x.options or x.condition))
            yield from ((input.name, x, True) for x in free if x.name not in older)


def _unworded(node: object) -> object:
    """Blanks each text that is only built to be shown."""
    if isinstance(node, ir.Ask) or (isinstance(node, ir.Apply) and node.operation is ir.Op.TEXT_OF):
        return ir.NO_VALUE
    return ir.map_children(node, _unworded)


def _logic_of(rule: ir.Case | ir.Adjustment | ActionGroup) -> object:
    if not isinstance(rule, ActionGroup):
        return rule
    lines = (
        x.test if isinstance(x, Branch) else x.source if isinstance(x, ir.ForEach) else None
        for x in rule.context
    )
    heard = tuple(x for x in rule.actions if not isinstance(x, ir.Say))
    return rule.resolved((*filter(None, lines), *heard))


def _thresholds(ruleset: ir.Ruleset) -> Iterator[tuple[object, Threshold]]:
    played = ir.Footprints(ruleset).of(ruleset.inputs)
    owners: list[tuple[str, Owner]] = [(x.name, x) for x in ruleset.all_events]
    owners += ((x.id, x) for x in ruleset.procedures if x.id in played.procedures)
    owners += ((x.matter, x) for x in ruleset.definitions if x.id in played.definitions)
    for name, owner in owners:
        for test in (x for x in ir.find(owner, ir.Apply) if x.operation in ir.ORDERINGS):
            found = ir.comparison_in(ruleset, test)
            if found and not (
                isinstance(owner, ir.Definition)
                and (owner.overridden or ruleset.is_machinery(owner.origin))
            ):
                key = name, ir.as_written(found.subject), found.sides
                yield key, Threshold(owner, found, found.subject)


def _values_for(
    ruleset: ir.Ruleset, part: ir.Variable | ir.Parameter, named: Sequence[ir.Literal], is_new: bool
) -> list[Json]:
    core = part.type.core
    values: list[Json] = [x.value for x in named if x.type.present == core and core != ir.TRUTH]
    if core == ir.NUMBER:
        near = {x + by for x in (*values, *[2] * is_new) if isinstance(x, int) for by in (-1, 0, 1)}
        values = [x for x in sorted(near) if x >= 0 and (not part.range or x in part.range)]
    elif is_new:
        usual: dict[ir.Type, list[Json]] = {ir.TRUTH: [True], ir.TEXT: [*NAMES]}
        values += usual.get(core) or [str(each) for each in ruleset.values_of(core)]
    return [[each] if part.type.present.form == "list" else each for each in dict.fromkeys(values)]
