"""Symbolic execution of a lowered definition: its value, and when it faults or asks."""

from __future__ import annotations

import functools
import itertools
from collections.abc import Callable, Sequence
from typing import assert_never, cast

from rulec import ir
from rulec.ir import Op
from rulec.lowering import Function, Program
from rulec.proof import lists, operations
from rulec.proof.execution import Execution, Names, Reach, Site, SymbolicOutcome, SymbolicQuestion
from rulec.proof.space import Address, Space
from rulec.proof.terms import Term
from rulec.proof.values import List, Symbolic, SymbolicRecord, split


class Translator(Execution):
    def __init__(self, space: Space, program: Program) -> None:
        super().__init__(space, program.ruleset)
        self._functions = program.functions
        self._footprints = ir.Footprints(program.ruleset)
        self._matter = ""
        self._known: dict[tuple[object, ...], SymbolicOutcome] = {}

    def outcome(self, id: str, subject: Sequence[Symbolic]) -> SymbolicOutcome:
        function = self._functions[id]
        key = id, *((each, type(each)) for each in subject)
        if key in self._known:
            return self._known[key]
        outer = self.path, self._outcome, self._matter
        self.path, self._outcome, self._matter = (
            True,
            (outcome := SymbolicOutcome()),
            function.matter,
        )
        names = dict(zip((each.name for each in function.parameters), subject, strict=True))
        results: list[tuple[Term, Symbolic]] = []
        self._run(function, function.body, names, results)
        value = self.space.one_of(results)
        outcome.value = self.space.certain(value, function.type)
        self.path, self._outcome, self._matter = outer
        if not self._footprints.of_callee(self.ruleset.definition[id]).is_random:
            self._known[key] = outcome
        return outcome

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
                key = self.value(node.key, names) if node.key else None
                return space.state(self.ruleset, node.state, key)
            case ir.Use():
                return self._use(node.definition, [self.value(x, names) for x in node.arguments])
            case ir.Lookup():
                return operations.lookup(self, node, [self.test(x, names) for x in node.keys])
            case ir.Field():
                return cast(SymbolicRecord, self.value(node.record, names)).field(node.name)
            case ir.Make():
                fields = (each.name for each in self.ruleset.record[node.type.name].fields)
                values = dict(zip(fields, (self.value(x, names) for x in node.values), strict=True))
                return SymbolicRecord((values | {ir.IDENTITY: 0}).get)
            case ir.Conditional():
                test = self.test(node.condition, names)
                then = self.under(test, lambda: self.value(node.then, names), None)
                otherwise = self.under(
                    space.negation(test), lambda: self.value(node.otherwise, names), None
                )
                return space.merge(test, then, otherwise)
            case ir.Query():
                return lists.query(self, node, names)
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
        if one is other:
            return True
        if isinstance(one, List) and isinstance(other, List):
            return lists.equal(self, type.item, one, other)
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

    def compared(self, work: Callable[[], Term]) -> Reach:
        """A test on outcomes, outside any definition."""
        self.path, self._outcome = True, SymbolicOutcome()
        return Reach(work(), self._outcome.is_cut)

    def _use(self, id: str, subject: Sequence[Symbolic]) -> Symbolic:
        space, outcome, inner = self.space, self._outcome, self.outcome(id, subject)
        if self._functions[id].matter == self._matter:
            for site, reach in inner.sites.items():
                self._reached(site, *reach)
        self.fault(inner.overflows, is_overflow=True)
        self.fault(inner.faults)
        outcome.is_cut = space.any(outcome.is_cut, space.all(self.path, inner.is_cut))
        for each in inner.questions:
            outcome.questions.append(each._replace(is_asked=space.all(self.path, each.is_asked)))
        return inner.value

    def _reached(self, site: Site, condition: Term = True, is_cut: Term = False) -> None:
        space, outcome = self.space, self._outcome
        before = outcome.sites.get(site, Reach(False, False))
        happens = space.unless(space.all(self.path, condition), outcome.faults)
        is_cut = space.any(before.is_cut, outcome.is_cut, space.all(self.path, is_cut))
        outcome.sites[site] = Reach(space.any(before.happens, happens), is_cut)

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
                    self._reached(Site("case", (node.origin,)))
                    names[node.name] = space.merge(
                        self.path, self.value(node.value, names), names[node.name]
                    )
                case ir.Note():
                    for each in self._footprints.observable(node.label):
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
                        self._reached(Site("case", (origin,)))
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
            self.fault(self.space.equal(options.length(), 0))
        self._reached(Site("gap", (origin,)))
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
            self._reached(Site("case", (claim.origin,)))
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
            self._reached(Site("clash", (one.origin, other.origin)), clashes[-1])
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
        self._outcome.questions.append(
            SymbolicQuestion(self.path, function.matter, subject, text, options, type)
        )
        if options is None:
            return space.value(Address(("answer", function.matter), subject), type.present)
        place = cast(Term, space.value(Address(("option", function.matter), subject), ir.NUMBER))
        is_offered = space.all(
            space.compare("<=", 0, place), space.compare("<", place, options.length())
        )
        return options.at(space.choice(is_offered, place, 0))
