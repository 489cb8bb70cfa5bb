"""Symbolic execution of a lowered definition: its value, and when it faults or asks."""

from __future__ import annotations

import functools
import itertools
from collections.abc import Collection, Hashable, Sequence
from typing import assert_never, cast

from rulec import ir
from rulec.ir import Op
from rulec.lowering import Function, Program
from rulec.proof.symbolic import lists, operations, queries
from rulec.proof.symbolic.content import closure_of, logic_of
from rulec.proof.symbolic.execution import (
    Execution,
    Names,
    Reach,
    Site,
    SiteSort,
    SymbolicOutcome,
    SymbolicQuestion,
)
from rulec.proof.symbolic.space import Address, Space
from rulec.proof.symbolic.terms import Term
from rulec.proof.symbolic.values import List, Symbolic, SymbolicRecord, split

_MOST_EXACT_ADJUSTMENTS = 3


class Translator(Execution):
    """Sites are noted in the definitions and rules whose ids are `watched`."""

    def __init__(
        self,
        space: Space,
        program: Program,
        watched: Collection[str] = (),
        can_overflow: bool = True,
    ) -> None:
        super().__init__(space, program.ruleset, can_overflow)
        self.program, self.watched = program, watched
        self.footprints = ir.Footprints(program.ruleset)
        self._known: dict[Hashable, SymbolicOutcome] = {}
        self._logic: dict[int, tuple[object, ir.Footprint, Hashable]] = {}

    def outcome(self, id: str, subject: Sequence[Symbolic]) -> SymbolicOutcome:
        space, function = self.space, self.program.functions[id]
        used = self.footprints.of_callee(self.ruleset.definition[id])
        key = id, self.store.version(used.reads), *map(space.identity, subject)
        if key in self._known:
            return self._known[key]
        names = dict(zip((each.name for each in function.parameters), subject, strict=True))
        results: list[tuple[Term, Symbolic]] = []
        outcome = self.apart(lambda: self._run(function, function.body, names, results))[1]
        outcome.value = space.certain(space.one_of(results), function.type)
        if len(self.ruleset.definition[id].adjustments) > _MOST_EXACT_ADJUSTMENTS:
            outcome.value = space.blurred(cast(Term, outcome.value))
        if id in self.watched:
            outcome.sites[Site("fault", id)] = Reach(outcome.faults, outcome.is_cut)
        if not used.is_random:
            self._known[key] = outcome
        return outcome

    def meaning(self, node: object, names: Names) -> Hashable:
        space, (used, content) = self.space, self._looked_into(node)
        if used.is_random:
            return object()
        free = sorted({each.name for each in ir.find(node, ir.Local)} & names.keys())
        given = ((each, space.identity(names[each])) for each in free)
        version = self.store.version(used.reads | used.writes)
        return space.interned(content, self.can_overflow, version, *given)

    def is_eventful(self, node: ir.Expr) -> bool:
        used = self._looked_into(node)[0]
        matters = (self.ruleset.definition[each].matter for each in used.definitions)
        return used.may_fault or used.needs_dealer or any(x in self.watched for x in matters)

    def _looked_into(self, node: object) -> tuple[ir.Footprint, Hashable]:
        if id(node) not in self._logic:
            used = self.footprints.of(closure_of(self.ruleset, node, self.footprints))
            content = self.space.interned(logic_of(self.ruleset, node, self.footprints))
            self._logic[id(node)] = node, used, content
        return self._logic[id(node)][1:]

    def value(self, node: ir.Expr, names: Names) -> Symbolic:
        return self.space.certain(self._value(node, names), node.type)

    def _value(self, node: ir.Expr, names: Names) -> Symbolic:
        space = self.space
        match node:
            case ir.Literal():
                return operations.constant(space, node.type, node.value)
            case ir.Local():
                return names[node.name]
            case ir.Keys():
                return operations.constant(space, node.type, self.ruleset.table[node.table].values)
            case ir.Read():
                return self.read(node.state, self.value(node.key, names) if node.key else None)
            case ir.Use():
                subject = [self.value(each, names) for each in node.arguments]
                self.absorb(inner := self.outcome(node.definition, subject))
                return inner.value
            case ir.Lookup():
                return operations.lookup(self, node, [self.test(x, names) for x in node.keys])
            case ir.Field():
                return cast(SymbolicRecord, self.value(node.record, names)).field(node.name)
            case ir.Make():
                fields = (each.name for each in self.ruleset.record[node.type.name].fields)
                values = dict(zip(fields, (self.value(x, names) for x in node.values), strict=True))
                recipe = space.recipe((node.type, *values), *values.values())
                return SymbolicRecord((values | {ir.IDENTITY: 0}).get, recipe=recipe)
            case ir.Conditional():
                test = self.test(node.condition, names)
                then = self.under(test, lambda: self.value(node.then, names), None)
                otherwise = self.under(
                    space.negation(test), lambda: self.value(node.otherwise, names), None
                )
                return space.merge(test, then, otherwise)
            case ir.Query():
                return queries.query(self, node, names)
            case ir.Apply(operation=Op.AND | Op.OR, operands=(left, right)):
                first, is_and = self.test(left, names), node.operation is Op.AND
                goes_on = first if is_and else space.negation(first)
                second = self.under(goes_on, lambda: self.test(right, names), is_and)
                return space.all(first, second) if is_and else space.any(first, second)
            case ir.Apply(operation=Op.OR_ELSE, operands=(left, right)):
                is_nothing, value = split(self.value(left, names))
                fallback = self.under(is_nothing, lambda: self.value(right, names), value)
                return space.merge(is_nothing, fallback, value)
            case ir.Apply():
                return operations.apply(self, node, [self.value(x, names) for x in node.operands])
            case _:
                assert_never(node)

    def equal(self, type: ir.Type, one: Symbolic, other: Symbolic) -> Term:
        """`type` holds both."""
        space, type = self.space, type.present
        (lacks, a), (other_lacks, b) = split(one), split(other)
        if a is None or b is None:
            return space.all(lacks, other_lacks)
        are_there = space.negation(space.any(lacks, other_lacks))
        alike = self.under(are_there, lambda: self._alike(type, a, b), False)
        return space.any(space.all(lacks, other_lacks), space.all(are_there, alike))

    def _alike(self, type: ir.Type, one: Symbolic, other: Symbolic) -> Term:
        space = self.space
        if space.identity(one) == space.identity(other):
            return True
        if isinstance(one, List) and isinstance(other, List):
            return queries.equal(self, type.item, one, other)
        if not (isinstance(one, SymbolicRecord) and isinstance(other, SymbolicRecord)):
            if type == ir.NUMBER:
                space.weigh(cast(Term, one), cast(Term, other))
            return space.equal(cast(Term, one), cast(Term, other))
        if one.token is not None and other.token is not None:
            return space.equal(one.token, other.token)
        so_far: Term = True
        for each in reversed(self.ruleset.record[type.name].slots):
            fields = each.type, one.field(each.name), other.field(each.name)
            so_far = space.all(
                so_far, self.under(so_far, functools.partial(self.equal, *fields), False)
            )
        return so_far

    def _reached(
        self, function: Function, sort: SiteSort, *origins: ir.Origin, condition: Term = True
    ) -> None:
        if function.matter in self.watched:
            self.reached(Site(sort, function.matter, origins), condition)

    def _run(
        self,
        function: Function,
        body: Sequence[ir.Statement],
        names: dict[str, Symbolic],
        results: list[tuple[Term, Symbolic]],
    ) -> None:
        """Leaves `path` as the condition under which nothing has returned."""
        space = self.space
        for node in itertools.takewhile(lambda _: self.path is not False, body):
            match node:
                case ir.Let():
                    names[node.name] = self.value(node.value, names)
                case ir.Assign():
                    self._reached(function, "case", node.origin)
                    names[node.name] = space.merge(
                        self.path, self.value(node.value, names), names[node.name]
                    )
                case ir.Note():
                    for each in self.footprints.observable(node.label):
                        self.value(each, names)
                case ir.Block():
                    self._run(function, node.body, names, results)
                case ir.If():
                    test, outer = self.test(node.condition, names), self.path
                    self.path = inner = space.all(outer, test)
                    self._run(function, node.then, names, results)
                    self.path = (
                        outer
                        if self.path is inner
                        else space.any(self.path, space.unless(outer, test))
                    )
                case ir.Return(origin=origin, value=value):
                    if isinstance(value, ir.Ask):
                        results.append((self.path, self._asked(function, origin, value, names)))
                    else:
                        self._reached(function, "case", origin)
                        results.append((self.path, self.value(value, names)))
                    self.path = False
                case ir.Arbitrate():
                    self._arbitrate(function, node, names, results)
                case (
                    ir.Change()
                    | ir.ForEach()
                    | ir.Say()
                    | ir.GoTo()
                    | ir.Call()
                    | ir.Give()
                    | ir.Evaluate()
                    | ir.Expect()
                    | ir.ExpectQuestion()
                    | ir.ExpectOutput()
                    | ir.Tell()
                    | ir.Answer()
                ):
                    raise AssertionError(f"no definition holds {node}")
                case _:
                    assert_never(node)

    def _asked(self, function: Function, origin: ir.Origin, ask: ir.Ask, names: Names) -> Symbolic:
        text = self.test(ask.question, names)
        options = cast(List, self.value(ask.options, names)) if ask.options else None
        for each in ask.seen:
            self.value(each.value, names)
        if options:
            self.fault(lists.is_empty(self.space, options))
        self._reached(function, "gap", origin)
        return self._answer(function, names, text, options)

    def _arbitrate(
        self,
        function: Function,
        node: ir.Arbitrate,
        names: Names,
        results: list[tuple[Term, Symbolic]],
    ) -> None:
        space, claims = self.space, list[tuple[Term, Symbolic]]()

        def claimed(claim: ir.Claim) -> Symbolic:
            self._reached(function, "case", claim.origin)
            return self.value(claim.value, names)

        for each in node.claims:
            holds = self.test(each.condition, names)
            claims.append((holds, self.under(holds, functools.partial(claimed, each), None)))
        clashes = []
        for (one, (holds, a)), (other, (also, b)) in itertools.combinations(
            zip(node.claims, claims, strict=True), 2
        ):
            both = space.all(holds, also)
            agree = self.under(both, functools.partial(self.equal, function.type, a, b), True)
            clashes.append(space.unless(both, agree))
            self._reached(function, "clash", one.origin, other.origin, condition=clashes[-1])
        clash, applies = space.any(*clashes), space.any(*(holds for holds, _ in claims))
        ruled = self.under(
            clash, lambda: self._answer(function, names, 0, space.finite(claims)), None
        )
        agreed = space.one_of(claims)
        results.append((space.all(self.path, applies), space.merge(clash, ruled, agreed)))
        self.path = space.unless(self.path, applies)

    def _answer(
        self, function: Function, names: Names, text: Term, options: List | None
    ) -> Symbolic:
        """Any that the question allows. Both versions get the same one where they can."""
        space, type = self.space, function.type
        keys = (
            space.key(self.ruleset, each.type, names[each.name]) for each in function.parameters
        )
        subject = tuple(itertools.chain(*keys))
        self.ask(SymbolicQuestion(True, function.matter, subject, text, options, type))
        # Once the state has changed, the same question may get another answer.
        reads = self.footprints.of_callee(self.ruleset.definition[function.id]).reads
        version = self.store.version(reads) if space.bound is None else ()
        matter = f"{function.matter} {space.interned(version)}" if version else function.matter
        answer = space.value(Address(("answer", matter), subject), type.present)
        return answer if options is None else queries.if_among(self, type, answer, options)
