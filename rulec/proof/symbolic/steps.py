"""Symbolic execution of statements: what a rule changes, says and refuses.

Branches are not forked. Each write is guarded by the path that leads to it.
"""

from __future__ import annotations

import functools
import itertools
from collections.abc import Callable, Collection, Hashable, Sequence
from typing import assert_never, cast

from rulec import ir
from rulec.lowering import Program
from rulec.proof.symbolic import queries, stretches
from rulec.proof.symbolic.content import closure_of
from rulec.proof.symbolic.execution import Names, Reach, Site
from rulec.proof.symbolic.space import Space
from rulec.proof.symbolic.store import Update
from rulec.proof.symbolic.terms import Term
from rulec.proof.symbolic.translation import Translator
from rulec.proof.symbolic.values import List, Slot, Stretch, Symbolic
from rulec.proof.symbolic.when_rules import WhenRule, when_rules


class StepTranslator(Translator):
    """If it `hears`, it keeps what is said. `on_rule` is called as each `when` rule begins.

    If the step `must_go_through`, as an automatic one must, a refusal is a fault.
    """

    def __init__(
        self,
        space: Space,
        program: Program,
        watched: Collection[str] = (),
        can_overflow: bool = True,
    ) -> None:
        super().__init__(space, program, watched, can_overflow)
        self.hears = self.must_go_through = False
        self.on_rule: Callable[[WhenRule, Sequence[Symbolic]], None] | None = None
        self._rules = {id(each.procedure): each for each in when_rules(program).values()}
        self._handlers = {x.id: x for each in program.dispatches.values() for x in each.handlers}

    def call(self, procedure: ir.Procedure, arguments: Sequence[Symbolic]) -> None:
        space, outcome, rule = self.space, self._outcome, self._rules.get(id(procedure))
        if rule and self.on_rule:
            self.on_rule(rule, arguments)
        if is_watched := rule is not None and rule.id in self.watched:
            self.reached(Site("case", rule.id))
        faults, names = outcome.faults, (each.name for each in procedure.parameters)
        self.execute(procedure.body, dict(zip(names, arguments, strict=True)))
        if rule and is_watched:
            earlier = outcome.reach(site := Site("fault", rule.id)).happens
            happens = space.any(earlier, space.unless(outcome.faults, faults))
            outcome.sites[site] = Reach(happens, outcome.is_cut)

    def execute(self, body: Sequence[ir.Statement], outer: Names) -> None:
        """Leaves `path` as the condition under which nothing has refused or chosen."""
        space, names = self.space, dict(outer)
        for node in itertools.takewhile(lambda _: self.path is not False, body):
            match node:
                case ir.Let():
                    names[node.name] = self.value(node.value, names)
                case ir.Evaluate():
                    self._for_effect(node.value, names)
                case ir.Change():
                    self._change(node, names)
                case ir.GoTo():
                    self._set(ir.PHASE, (), space.texts.of(node.phase))
                case ir.If():
                    then, otherwise = (
                        functools.partial(self.execute, each, names)
                        for each in (node.then, node.otherwise)
                    )
                    self._branch(self.test(node.condition, names), then, otherwise)
                case ir.ForEach():
                    self._loop(node, names)
                case ir.Say():
                    self._say(node, names)
                case ir.Call():
                    arguments = [self.value(each, names) for each in node.arguments]
                    if callee := self._callee(node):
                        self.call(callee, arguments)
                case ir.Give():
                    for each in node.values:
                        self._for_effect(each, names)
                    self.path = node.sort == "row" and self.path
                case (
                    ir.Expect()
                    | ir.ExpectQuestion()
                    | ir.ExpectOutput()
                    | ir.Tell()
                    | ir.Answer()
                    | ir.Block()
                    | ir.Assign()
                    | ir.Note()
                    | ir.Return()
                    | ir.Arbitrate()
                ):
                    raise AssertionError(f"no rule holds {node}")
                case _:
                    assert_never(node)

    def _callee(self, call: ir.Call) -> ir.Procedure | None:
        """An entry that a sheet makes is a step of its own."""
        match call.sort:
            case "procedure":
                return self.ruleset.procedure[call.name]
            case "event":
                return self.program.dispatches[call.name].main
        return self._handlers[call.name] if call.sort == "handler" else None

    def _for_effect(self, value: ir.Expr, names: Names) -> None:
        if self.is_eventful(value):
            self.value(value, names)

    def _branch(
        self, test: Term, then: Callable[[], None], otherwise: Callable[[], None] = lambda: None
    ) -> None:
        space, outer, ends = self.space, self.path, list[Term]()
        starts = space.all(outer, test), space.unless(outer, test)
        for self.path, work in zip(starts, (then, otherwise), strict=True):
            if self.path is not False:
                work()
            ends.append(self.path)
        is_unchanged = all(x is y for x, y in zip(starts, ends, strict=True))
        self.path = outer if is_unchanged else space.any(*ends)

    def _say(self, node: ir.Say, names: Names) -> None:
        space, outcome, parts = self.space, self._outcome, (node.text, node.listener)
        if self.hears:
            text, listener = (self.test(x, names) if x else space.texts.of("") for x in parts)
            outcome.said.append((self.path, (space.texts.of(node.verb), text, listener)))
        else:
            for each in filter(None, parts):
                self._for_effect(each, names)
        if node.verb == "refuse":
            self.fault(self.must_go_through)
            outcome.refuses, self.path = space.any(outcome.refuses, self.path), False

    def _change(self, node: ir.Change, names: Names) -> None:
        space, state = self.space, self.ruleset.state[node.state]
        keys = (self.value(node.key, names),) if node.key else ()
        value = self.value(node.value or state.start, names)

        def update(hits: Term, old: Symbolic, _: Symbolic) -> Symbolic:
            match node.operation:
                case "add":
                    return space.sum(cast(Term, old), space.choice(hits, cast(Term, value), 0))
                case "subtract":
                    return space.difference(
                        cast(Term, old), space.choice(hits, cast(Term, value), 0)
                    )
                case "append":
                    return space.joined(cast(List, old), space.finite([(hits, value)]))
            return space.joined(
                cast(List, old), cast(List, space.merge(hits, value, space.finite(())))
            )

        match node.operation:
            case "set" | "reset":
                self._set(state.id, keys, value)
            case "remove":
                assert node.value
                type, old = ir.common(state.type.item, node.value.type), self.read(state.id, *keys)
                is_found, rest = queries.removed(self, type, cast(List, old), value)
                self.fault(space.negation(is_found))
                self._set(state.id, keys, rest)
            case _:
                self._write(state.id, keys, update, (node.operation, space.identity(value)))

    def _set(self, id: str, keys: tuple[Symbolic, ...], value: Symbolic) -> None:
        space = self.space
        recipe = "set", space.identity(value)
        self._write(id, keys, lambda hits, old, _: space.merge(hits, value, old), recipe)

    def _write(self, id: str, keys: tuple[Symbolic, ...], update: Update, recipe: Hashable) -> None:
        self.store = self.store.after(self.space, id, self.path, keys, update, recipe)

    def _loop(self, node: ir.ForEach, names: Names) -> None:
        space, source = self.space, cast(List, self.value(node.source, names))

        def turn(item: Symbolic) -> None:
            item = space.certain(item, node.source.type.item)
            self.execute(node.body, {**names, node.variable: item})

        slots = (
            source.parts() if space.bound is None else itertools.starmap(Slot, self.slots(source))
        )
        for part in slots:
            if isinstance(part, Slot):
                self._branch(part.is_there, functools.partial(turn, part.item))
            else:
                turns = functools.partial(self._turns, node, names, part, turn)
                self._branch(stretches.exists(space, part), turns)

    def _turns(
        self, node: ir.ForEach, names: Names, stretch: Stretch, turn: Callable[[Symbolic], None]
    ) -> None:
        """One turn stands for any number: it begins, and they end, with what they write unknown."""
        space, before, path = self.space, self.store, self.path
        outer = {name: value for name, value in names.items() if name != node.variable}
        key = space.interned(stretch.key, node.variable, self.meaning(node.body, outer))
        self._outcome.said.append((path, (0, space.unknown(("said", key), "Int"), 0)))
        self._forget(node, f"during {key}")
        place = stretches.any_place(space, stretch, key)
        self._branch(stretches.has(space, stretch, place), lambda: turn(stretch.item(place)))
        self.store = before
        self._forget(node, f"after {key}")

    def _forget(self, loop: ir.ForEach, epoch: str) -> None:
        whole = closure_of(self.ruleset, loop.body, self.footprints)
        for id in sorted(self.footprints.of(loop.body).writes):
            changes = [each for each in ir.find(whole, ir.Change) if each.state == id]
            self._write(id, (), functools.partial(self._forgotten, id, changes, epoch), epoch)

    def _forgotten(
        self,
        id: str,
        changes: Sequence[ir.Change],
        epoch: str,
        hits: Term,
        old: Symbolic,
        key: Symbolic,
    ) -> Symbolic:
        """Keeps what the changes cannot undo: a mark that is only set, a count that only rises."""
        space, ruleset = self.space, self.ruleset
        if id == ir.PHASE:
            return space.merge(hits, space.phase(epoch), old)
        new = space.state(ruleset, id, key, epoch)
        amounts = [
            (x.operation, ir.constant(ruleset, x.value or ruleset.state[id].start)) for x in changes
        ]
        if (
            ruleset.state[id].type == ir.TRUTH
            and len({y for _, y in amounts}) == 1
            and amounts[0][1]
        ):
            new = space.merge(cast(Term, new), bool(amounts[0][1].value), old)
        elif all(x == "add" and y and cast(int, y.value) >= 0 for x, y in amounts):
            new = space.choice(
                space.compare("<", cast(Term, new), cast(Term, old)),
                cast(Term, old),
                cast(Term, new),
            )
        return space.merge(hits, new, old)
