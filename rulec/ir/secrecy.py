"""Which secrets a value is worked out from, and whose they are.

Only the flow of data counts. That a rule took one branch and not another is how a game tells its
players anything, so no statement's condition does. The length of a secret list is public.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import NamedTuple, assert_never

from attrs import evolve

from rulec.ir import nodes
from rulec.ir.effects import Footprints
from rulec.ir.folding import constant, substituted
from rulec.ir.nodes import Expr, Local
from rulec.ir.ops import Op
from rulec.ir.reports import Report
from rulec.ir.rules import Input
from rulec.ir.ruleset import Ruleset
from rulec.ir.traverse import bottom_up, children, find, free_variables, map_children
from rulec.ir.types import TEXT, list_of, optional


class Secret(NamedTuple):
    """`owner` is the side that sees it. It is None if none does, or it is not known which."""

    name: str
    owner: Expr | None
    shared: str = ""
    """The id of its state, if partners share that."""


Secrets = frozenset[Secret]


class Bound(NamedTuple):
    """What a variable holds: its secrets and, if it is known, the expression that it stands for."""

    secrets: Secrets = frozenset()
    value: Expr | None = None


Bindings = Mapping[str, Bound]


class Secrecy:
    def __init__(self, ruleset: Ruleset) -> None:
        self._ruleset = ruleset
        self._footprints = Footprints(ruleset)
        self.states = {each.id for each in ruleset.states if each.is_secret}
        self._uses: dict[tuple[str, tuple[Bound, ...]], Secrets] = {}

    def touches(self, input: Input) -> bool:
        found = self._footprints.of(input.event)
        return bool(self.states & (found.reads | found.writes))

    def conceals(self, input: Input) -> bool:
        """Whether its values are secrets themselves: a draw or a secret choice that changes one."""
        may_conceal = input.is_secret or input.manner == "chance"
        return may_conceal and bool(self.states & self._footprints.of(input.event.handlers).writes)

    def of(self, logic: object, names: Bindings) -> Secrets:
        if not isinstance(logic, Expr):
            return self._of_parts(logic, names)
        match logic:
            case Local():
                return names.get(logic.name, Bound()).secrets
            case nodes.Apply(operation=Op.FACE_UP):
                return frozenset()
            case nodes.Apply(operation=Op.COUNT | Op.EMPTY, operands=(nodes.Read(key=key),)):
                return self.of(key, names)
            case nodes.Read() if logic.state in self.states:
                state = self._ruleset.state[logic.state]
                own = Secret(state.name, self._owner(logic, names), state.shared_by and state.id)
                return self.of(logic.key, names) | {own}
            case nodes.Query():
                source = self.of(logic.source, names)
                return source | self.of(logic.body, {**names, logic.variable: Bound(source)})
            case nodes.Use():
                arguments = tuple(self.bound(each, names) for each in logic.arguments)
                return self._of_use(logic.definition, arguments)
            case nodes.Literal() | nodes.Keys():
                return frozenset()
            case (
                nodes.Apply()
                | nodes.Read()
                | nodes.Lookup()
                | nodes.Field()
                | nodes.Make()
                | nodes.Conditional()
            ):
                return self._of_parts(logic, names)
            case _:
                assert_never(logic)

    def is_seen(self, secret: Secret, side: Expr | None) -> bool:
        """Whether `side` sees the secret, whichever side that turns out to be."""
        if secret.owner is None or side is None or secret.owner == side or not secret.shared:
            return secret.owner == side
        ruleset = self._ruleset
        fixed = constant(ruleset, side)
        for each in [fixed.value] if fixed else ruleset.values_of(side.type):
            assumed = {side: nodes.Literal(side.type, str(each))}
            owner = constant(ruleset, substituted(secret.owner, assumed))
            if not owner or each not in ruleset.seers(ruleset.state[secret.shared], owner.value):
                return False
        return True

    def _of_parts(self, logic: object, names: Bindings) -> Secrets:
        return _union(self.of(each, names) for each in children(logic))

    def bound(self, value: Expr, names: Bindings) -> Bound:
        return Bound(self.of(value, names), _spelled_out(value, names))

    def audience_of(self, report: Report) -> Report | None:
        """A report with the same rows, which has the owners of each row's secrets and each cell's.

        It is None if there are no secrets.
        """
        found: set[Secret] = set()

        def owners(secrets: Secrets) -> Expr:
            found.update(secrets)
            sides = dict.fromkeys(self._safe_name(x) for x in sorted(secrets, key=str))
            return nodes.Apply(list_of(optional(TEXT)), Op.LIST, tuple(sides))

        def rows(node: nodes.Statement, names: Bindings, around: Secrets) -> nodes.Statement:
            match node:
                case nodes.ForEach():
                    around |= self.of(node.source, names)
                    own = Bound(value=Local(node.source.type.item, node.variable))
                    inner = {**_without(names, node.variable), node.variable: own}
                    around = _disowned(around, node.variable)
                    return evolve(node, body=tuple(rows(x, inner, around) for x in node.body))
                case nodes.If():
                    around |= self.of(node.condition, names)
                    return evolve(node, then=tuple(rows(x, names, around) for x in node.then))
                case nodes.Give():
                    cells = (owners(self.of(each, names)) for each in node.values)
                    return evolve(node, values=(owners(around), *cells))
                case (
                    nodes.Let()
                    | nodes.Change()
                    | nodes.Say()
                    | nodes.GoTo()
                    | nodes.Call()
                    | nodes.Expect()
                    | nodes.ExpectQuestion()
                    | nodes.ExpectOutput()
                    | nodes.Tell()
                    | nodes.Answer()
                ):
                    raise AssertionError(f"no report holds {node}")
                case _:
                    raise nodes.not_lowered_yet(node)

        body = tuple(rows(each, {}, frozenset()) for each in report.body if self.states)
        return evolve(report, body=body) if found else None

    def _of_use(self, id: str, arguments: tuple[Bound, ...]) -> Secrets:
        definition = self._ruleset.definition[id]
        is_open = not self.states & self._footprints.of_callee(definition).reads
        if is_open and not any(each.secrets for each in arguments):
            return frozenset()
        if (id, arguments) not in self._uses:
            names = dict(zip((x.name for x in definition.parameters), arguments, strict=True))
            self._uses[id, arguments] = self.of(definition, names)
        return self._uses[id, arguments]

    def _owner(self, read: nodes.Read, names: Bindings) -> Expr | None:
        state = self._ruleset.state[read.state]
        if read.key is None or (place := self._ruleset.owner_place(state)) is None:
            return None
        return _spelled_out(
            read.key.values[place] if isinstance(read.key, nodes.Make) else read.key, names
        )

    def _safe_name(self, secret: Secret) -> Expr:
        """It is evaluated away from the tests that may have guarded it."""
        if secret.owner is None or self._footprints.of(secret.owner).may_fault:
            return nodes.NO_VALUE
        name = nodes.apply(Op.NAME, secret.owner)
        prefix = nodes.Literal(TEXT, shared_name(secret.shared, ""))
        return nodes.apply(Op.TEXT_OF, prefix, name) if secret.shared else name


def shared_name(state: str, owner: object) -> str:
    """How an audience names those who share one key of a secret."""
    return f"{state}: {owner}"


@bottom_up
def face_value(node: object) -> object:
    """Strips `face up`, which changes who may see a value, and never the value."""
    if isinstance(node, nodes.Apply) and node.operation is Op.FACE_UP:
        return node.operands[0]
    return node


def _spelled_out(value: Expr, names: Bindings) -> Expr | None:
    """`value` with each variable replaced by what it stands for, if all of them are known."""
    if any(names.get(each, Bound()).value is None for each in _free(value)):
        return None

    def visit(node: object, hidden: frozenset[str]) -> object:
        if isinstance(node, Local) and node.name not in hidden:
            return names[node.name].value
        if isinstance(node, nodes.Query):
            source, body = visit(node.source, hidden), visit(node.body, hidden | {node.variable})
            return evolve(node, source=source, body=body)  # type: ignore[arg-type]
        return map_children(node, lambda each: visit(each, hidden))

    spelled = visit(value, frozenset())
    assert isinstance(spelled, Expr)
    return spelled


def _free(node: object) -> list[str]:
    return [each.name for each in free_variables(node)]


def _without(names: Bindings, variable: str) -> Bindings:
    """A new variable of that name makes what was said in terms of the old one unknown."""
    return {name: x for name, x in names.items() if variable not in _free(x.value)}


def _disowned(secrets: Secrets, variable: str) -> Secrets:
    is_stale = {x for x in secrets if variable in (y.name for y in find(x.owner, Local))}
    return (secrets - is_stale) | {Secret(each.name, None) for each in is_stale}


def _union(sets: Iterable[Secrets]) -> Secrets:
    return frozenset().union(*sets)
