"""The differences between two versions' refereeing, as typed edits to the IR."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from typing import Literal, NamedTuple, TypeVar, assert_never, get_args

from attrs import evolve, frozen

from rulec import ir

T = TypeVar("T")

Action = ir.Change | ir.Say | ir.GoTo | ir.Call
CaseSort = Literal["cases", "exceptions", "settlements"]


@frozen
class ValueEdit:
    """A named value has another figure."""

    old: ir.Definition
    new: ir.Definition


@frozen
class RowEdit:
    """Each row has its cells by column. A new row has no `old`, and a repealed one no `new`."""

    table: ir.Table
    keys: tuple[ir.Expr, ...]
    old: Mapping[str, ir.Expr] | None
    new: Mapping[str, ir.Expr] | None

    @property
    def columns(self) -> list[ir.Variable]:
        """The columns whose cells differ, or in a new row are filled in."""
        old, new = self.old or {}, self.new or {}
        return [
            x
            for x in self.table.columns
            if x.name in new
            and (new[x.name] != old[x.name] if x.name in old else ir.plain_value(new[x.name]))
        ]


@frozen
class CaseEdit:
    """A definition `is_helper` if it is new as a whole."""

    definition: ir.Definition
    sort: CaseSort
    old: ir.Case | None
    new: ir.Case | None
    is_helper: bool = False


@frozen
class AdjustmentEdit:
    definition: ir.Definition
    old: ir.Adjustment | None
    new: ir.Adjustment | None


class Branch(NamedTuple):
    """The test of an `if`, which `holds` unless this is its other branch."""

    test: ir.Expr
    holds: bool


@frozen
class ActionGroup:
    """The actions of an event or a procedure that happen under the same loops and guards."""

    owner: ir.Event | ir.Procedure
    phases: tuple[str, ...]
    context: tuple[ir.ForEach | ir.Let | Branch, ...]
    actions: tuple[Action, ...]

    @property
    def name(self) -> ir.Name:
        owner = self.owner
        return (
            ir.Name("event", owner.name)
            if isinstance(owner, ir.Event)
            else ir.Name("procedure", owner.id)
        )

    def up_to(self, depth: int) -> ActionGroup:
        return evolve(self, context=self.context[:depth])

    def resolved(self, node: T) -> T:
        """Puts each `let` in place of its name."""
        for line in reversed(self.context):
            if isinstance(line, ir.Let):
                node = ir.substituted(node, {ir.Local(line.value.type, line.name): line.value})
        return node

    @property
    def setting(self) -> object:
        """A key that is equal for two steps that happen at the same times."""
        lines = (
            x.source if isinstance(x, ir.ForEach) else (x.test, x.holds)
            for x in self.context
            if not isinstance(x, ir.Let)
        )
        return self.name, self.phases, self.resolved(tuple(lines))


@frozen
class StepEdit:
    old: ActionGroup | None
    new: ActionGroup | None


@frozen
class FieldEdit:
    record: ir.Record
    field: ir.Variable
    is_added: bool


@frozen
class InputEdit:
    old: ir.Input | None
    new: ir.Input | None


@frozen
class StartEdit:
    old: ir.State
    new: ir.State


Edit = (
    ValueEdit | RowEdit | CaseEdit | AdjustmentEdit | StepEdit | FieldEdit | InputEdit | StartEdit
)


def edits_between(old: ir.Ruleset, new: ir.Ruleset) -> list[Edit]:
    """Lists what differs in all that a game, a player's advice or a public text can use."""
    return [
        *_fields(old, new),
        *_inputs(old, new),
        *_definitions(old, new),
        *_rows(old, new),
        *_steps(old, new),
        *(
            StartEdit(old.state[each.id], each)
            for each in new.states
            if each.id in old.state and old.state[each.id].start != each.start
        ),
    ]


def origin_of(edit: Edit) -> ir.Origin:
    """Where the new logic was written, or else the old."""
    match edit:
        case ValueEdit() | StartEdit():
            return edit.new.origin
        case RowEdit():
            return edit.table.origin
        case CaseEdit() | AdjustmentEdit():
            return (edit.new or edit.old or edit.definition).origin
        case StepEdit():
            return next(filter(None, (edit.new, edit.old))).actions[0].origin
        case FieldEdit():
            return edit.record.origin
        case InputEdit():
            return next(filter(None, (edit.new, edit.old))).event.origin
        case _:
            assert_never(edit)


def _fields(old: ir.Ruleset, new: ir.Ruleset) -> Iterator[FieldEdit]:
    for record in (each for each in new.records if each.name in old.record and each.has_identity):
        was, now = ({x.name: x for x in each.fields} for each in (old.record[record.name], record))
        yield from (FieldEdit(record, now[x], True) for x in now if x not in was)
        yield from (FieldEdit(record, was[x], False) for x in was if x not in now)


def _inputs(old: ir.Ruleset, new: ir.Ruleset) -> Iterator[InputEdit]:
    def terms(input: ir.Input | None) -> object:
        return input and (
            input.phases,
            input.guard,
            input.chooser,
            ir.shape(input.event.parameters),
        )

    for name in (each for each in old.input | new.input if not each.startswith("the step")):
        if terms(was := old.input.get(name)) != terms(now := new.input.get(name)):
            yield InputEdit(was, now)


def _definitions(old: ir.Ruleset, new: ir.Ruleset) -> Iterator[Edit]:
    for now in (each for each in new.definitions if not each.overridden):
        was = old.definition.get(now.id)
        if now.literal and (was is None or was.literal):
            yield from [ValueEdit(was, now)] if was and was.literal != now.literal else ()
            continue
        for sort in get_args(CaseSort):
            pairs = _paired(_cases(old, was, sort), _cases(new, now, sort), _case_parts)
            yield from (CaseEdit(now, sort, *pair, is_helper=was is None) for pair in pairs)
        earlier = _written(old, was).adjustments if was else ()
        for pair in _paired(earlier, _written(new, now).adjustments, _adjustment_parts):
            yield AdjustmentEdit(now, *pair)


def _cases(
    ruleset: ir.Ruleset, definition: ir.Definition | None, sort: CaseSort
) -> Sequence[ir.Case]:
    if definition is None:
        return ()
    layers = definition, *(x for x in ruleset.definitions if x.overridden == definition.id)
    if sort == "exceptions":
        return [*{x.origin: x for each in reversed(layers) for x in each.exceptions}.values()]
    written = _written(ruleset, definition)
    return written.cases if sort == "cases" else written.settlements


def _case_parts(case: ir.Case) -> tuple[object, object]:
    return _bare(case.condition), _bare(case.result)


def _adjustment_parts(rule: ir.Adjustment) -> tuple[object, object]:
    return _bare(rule.condition), (rule.operation, _bare(rule.amount))


@ir.bottom_up
def _bare(node: object) -> object:
    """Drops a record's last blank fields, so that a new field is no edit to what makes one."""
    if not isinstance(node, ir.Make):
        return node
    values = list(node.values)
    while values and _is_blank(values[-1]):
        values.pop()
    return evolve(node, values=tuple(values))


def _is_blank(value: ir.Expr) -> bool:
    if isinstance(value, ir.Apply):
        return value.operation is ir.Op.LIST and not value.operands
    return isinstance(value, ir.Literal) and not value.value


def _written(ruleset: ir.Ruleset, definition: ir.Definition) -> ir.Definition:
    """Where an exception uses the value that it overrides, the ordinary rules have moved."""
    inner = [each for each in ruleset.definitions if each.overridden == definition.id]
    return next((each for each in inner if not each.exceptions), definition)


def _paired(
    old: Sequence[T], new: Sequence[T], parts: Callable[[T], tuple[object, object]]
) -> Iterator[tuple[T | None, T | None]]:
    """Drops what is in both, and pairs the rest where their first or their second parts agree."""
    gone, added = list(old), list(new)
    for agreeing in (slice(0, 2), slice(0, 1), slice(1, 2)):
        for now in list(added):
            was = next((x for x in gone if parts(x)[agreeing] == parts(now)[agreeing]), None)
            if was is not None:
                gone, added = [x for x in gone if x is not was], [x for x in added if x is not now]
                yield from [(was, now)] if parts(was) != parts(now) else ()
    yield from ((None, each) for each in added)
    yield from ((each, None) for each in gone)


def _rows(old: ir.Ruleset, new: ir.Ruleset) -> Iterator[RowEdit]:
    def cells(table: ir.Table) -> dict[tuple[ir.Expr, ...], dict[str, ir.Expr]]:
        count, names = len(table.keys), [each.name for each in table.columns]
        return {x.cells[:count]: dict(zip(names, x.cells[count:], strict=True)) for x in table.rows}

    for table in (each for each in new.tables if each.name in old.table):
        was, now = cells(old.table[table.name]), cells(table)
        for keys in was | now:
            edit = RowEdit(table, keys, was.get(keys), now.get(keys))
            if edit.old is None or edit.new is None or edit.columns:
                yield edit


def _steps(old: ir.Ruleset, new: ir.Ruleset) -> Iterator[StepEdit]:
    def done(step: ActionGroup) -> object:
        return step.name, ir.shape(_bare(step.resolved(step.actions)))

    def unshared(steps: Sequence[ActionGroup], others: Sequence[ActionGroup]) -> list[ActionGroup]:
        theirs = [(each.setting, done(each)) for each in others]
        groups: dict[object, list[ActionGroup]] = defaultdict(list)
        for step in steps:
            if (key := (step.setting, done(step))) in theirs:
                theirs.remove(key)
            else:
                groups[step.setting].append(step)
        return [
            evolve(group[-1], actions=tuple(x for each in group for x in each.actions))
            for group in groups.values()
        ]

    played = {x for each in (old, new) for x in ir.Footprints(each).of(each.all_events).procedures}
    was, now = [*steps_of(old, played)], [*steps_of(new, played)]
    pairs = _paired(unshared(was, now), unshared(now, was), lambda x: (x.setting, done(x)))
    return (StepEdit(*pair) for pair in pairs)


def steps_of(ruleset: ir.Ruleset, played: Collection[str]) -> Iterator[ActionGroup]:
    """Yields each action of the events and the `played` procedures, as a step of its own."""
    for event in ruleset.all_events:
        for handler in event.handlers:
            yield from _within(ActionGroup(event, handler.phases, (), ()), handler.body)
    for procedure in (each for each in ruleset.procedures if each.id in played):
        yield from _within(ActionGroup(procedure, (), (), ()), procedure.body)


def _within(outer: ActionGroup, body: Sequence[ir.Statement]) -> Iterator[ActionGroup]:
    def inside(line: ir.ForEach | ir.Let | Branch) -> ActionGroup:
        return evolve(outer, context=(*outer.context, line))

    for statement in body:
        match statement:
            case ir.Let():
                outer = inside(statement)
            case ir.ForEach():
                yield from _within(inside(statement), statement.body)
            case ir.If():
                yield from _within(inside(Branch(statement.condition, True)), statement.then)
                yield from _within(inside(Branch(statement.condition, False)), statement.otherwise)
            case ir.Change(state=id) if id.startswith("the "):
                pass  # The compiler's own state.
            case ir.Change() | ir.Say() | ir.GoTo() | ir.Call():
                yield evolve(outer, actions=(statement,))
            case (
                ir.Give()
                | ir.Expect()
                | ir.ExpectQuestion()
                | ir.ExpectOutput()
                | ir.Tell()
                | ir.Answer()
            ):
                pass
            case _:
                raise ir.not_lowered_yet(statement)
