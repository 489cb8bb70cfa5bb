"""What a piece of logic reads and does, counting all that it calls."""

from __future__ import annotations

from typing import assert_never, cast, get_args

from attrs import Factory, define

from rulec.ir import nodes
from rulec.ir.bounds import Bounds
from rulec.ir.ids import PHASE
from rulec.ir.nodes import Ask
from rulec.ir.ops import Effect, Op
from rulec.ir.rules import Definition, Event, Procedure
from rulec.ir.ruleset import Ruleset
from rulec.ir.traverse import walk

Callee = Definition | Procedure | Event
# Every pass asks for footprints, and a set is quicker than `isinstance` of a union.
_EXPRESSIONS, _STATEMENTS = (frozenset(get_args(x)) for x in (nodes.Expr, nodes.Statement))


@define
class Footprint:
    reads: set[str] = Factory(set)
    writes: set[str] = Factory(set)
    goes_to: set[str] = Factory(set)
    definitions: set[str] = Factory(set)
    procedures: set[str] = Factory(set)
    events: set[str] = Factory(set)
    effects: set[Effect] = Factory(set)
    asks: bool = False
    may_clash: bool = False
    may_fault: bool = False
    is_script: bool = False

    @property
    def is_random(self) -> bool:
        return "random" in self.effects

    @property
    def is_pure(self) -> bool:
        """Whether its value depends on its arguments alone."""
        return not (self.reads or self.effects or self.needs_dealer)

    @property
    def is_total(self) -> bool:
        """Whether only time can tell if it was evaluated."""
        return not (self.may_fault or self.needs_dealer or self.is_random)

    @property
    def needs_dealer(self) -> bool:
        """Exceptions that disagree ask the dealer too."""
        return self.asks or self.may_clash

    def absorb(self, other: Footprint) -> None:
        self.reads |= other.reads
        self.writes |= other.writes
        self.goes_to |= other.goes_to
        self.definitions |= other.definitions
        self.procedures |= other.procedures
        self.events |= other.events
        self.effects |= other.effects
        self.asks |= other.asks
        self.may_clash |= other.may_clash
        self.may_fault |= other.may_fault
        self.is_script |= other.is_script


class CycleError(Exception):
    def __init__(self, cycle: list[Callee]) -> None:
        self.cycle = cycle


class Footprints:
    def __init__(self, ruleset: Ruleset) -> None:
        self._ruleset = ruleset
        self.bounds = Bounds(ruleset)
        self._known: dict[int, Footprint] = {}
        self._open: list[Callee] = []

    def of(self, root: object) -> Footprint:
        """Raises `CycleError` if `root` leads to something that calls itself."""
        found = Footprint()
        for node in walk(root):
            if type(node) in _EXPRESSIONS:
                self._add_expression(cast(nodes.Expr, node), found)
            elif type(node) in _STATEMENTS:
                self._add_statement(cast(nodes.Statement, node), found)
            elif isinstance(node, Ask):
                found.asks = True
            elif isinstance(node, Definition):
                found.may_clash |= len(node.exceptions) > 1
                found.may_fault |= bool(node.stages)
        return found

    def _add_expression(self, node: nodes.Expr, found: Footprint) -> None:
        match node:
            case nodes.Literal() | nodes.Local():
                pass
            case nodes.Apply():
                found.may_fault = found.may_fault or self.bounds.may_fault(node)
                if effect := node.operation.signature.effect:
                    found.effects.add(effect)
                if effect == "phase":
                    found.reads.add(PHASE)
            case nodes.Read(state=state):
                found.reads.add(state)
            case nodes.Use(definition=name):
                found.definitions.add(name)
                found.absorb(self.of_callee(self._ruleset.definition[name]))
            case nodes.Query(operation="pick"):
                found.effects.add("random")
                found.may_fault = True
            case nodes.Query() | nodes.Field() | nodes.Conditional():
                pass
            case nodes.Lookup() | nodes.Keys() | nodes.Make():
                pass
            case _:
                assert_never(node)

    def _add_statement(self, node: nodes.Statement, found: Footprint) -> None:
        match node:
            case nodes.Change(state=state):
                found.writes.add(state)
                found.may_fault |= node.operation == "remove"
            case nodes.GoTo(phase=phase):
                found.writes.add(PHASE)
                found.goes_to.add(phase)
            case nodes.Call(sort="procedure", name=name):
                found.procedures.add(name)
                found.absorb(self.of_callee(self._ruleset.procedure[name]))
            case nodes.Call(sort="event", name=name):
                found.events.add(name)
                found.absorb(self.of_callee(self._ruleset.event[name]))
            case nodes.Call() | nodes.Tell() | nodes.Answer():
                found.is_script = True
            case nodes.Expect() | nodes.ExpectQuestion() | nodes.ExpectOutput():
                found.is_script = True
            case nodes.Let() | nodes.If() | nodes.ForEach() | nodes.Say() | nodes.Give():
                pass
            case nodes.Block() | nodes.Assign() | nodes.Evaluate():
                pass
            case nodes.Note() | nodes.Return() | nodes.Arbitrate():
                pass
            case _:
                assert_never(node)

    def observable(self, text: nodes.Expr | None) -> list[nodes.Expr]:
        """The parts of a text that must be evaluated even if nobody reads it."""
        if text is None:
            return []
        if isinstance(text, nodes.Apply) and text.operation is Op.TEXT_OF:
            if self.bounds.may_fault(text):
                return [text]
            return [each for part in text.operands for each in self.observable(part)]
        found = self.of(text)
        return [text] if found.may_fault or found.needs_dealer else []

    def of_callee(self, callee: Callee) -> Footprint:
        if id(callee) not in self._known:
            if any(callee is other for other in self._open):
                raise CycleError(self._open[self._open.index(callee) :])
            self._open.append(callee)
            try:
                self._known[id(callee)] = self.of(callee)
            finally:
                self._open.pop()
        return self._known[id(callee)]

    def transitions(self) -> list[tuple[str, str, str]]:
        """Lists each (phase, input, next phase) that the rules spell out."""
        found = set()
        for input in self._ruleset.inputs:
            for handler in input.event.handlers:
                targets = self.of(handler.body).goes_to
                for phase in input.phases or self._ruleset.phases:
                    if not handler.phases or phase in handler.phases:
                        found |= {(phase, input.name, target) for target in targets}
        return sorted(found)


def with_callees(ruleset: Ruleset, logic: object, used: Footprint) -> tuple[object, ...]:
    """Gives some logic, and then all the definitions, procedures and events in its footprint."""
    return (
        logic,
        *(ruleset.definition[each] for each in sorted(used.definitions)),
        *(ruleset.procedure[each] for each in sorted(used.procedures)),
        *(ruleset.event[each] for each in sorted(used.events)),
    )


def with_definitions(ruleset: Ruleset, logic: object) -> tuple[object, ...]:
    """Some logic, and then every definition that it rests on."""
    used = sorted(Footprints(ruleset).of(logic).definitions)
    return logic, *(ruleset.definition[each] for each in used)
