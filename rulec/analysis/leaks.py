"""Refuses rules that would show a secret to a side that may not see it."""

from __future__ import annotations

from collections.abc import Sequence

from attrs import evolve

from rulec import ir
from rulec.analysis.symbols import Symbols
from rulec.diagnostics import Diagnostic, Label, Span
from rulec.ir.secrecy import Bindings, Bound, Secret, Secrets

_TURN_IT = "If all may see it, write `face up` after it."


def check_leaks(symbols: Symbols, ruleset: ir.Ruleset) -> None:
    for state in (each for each in ruleset.states if each.shared_by):
        if not ruleset.is_shared(state):
            message = f"No sides can be told apart by `{state.shared_by}` to share this secret."
            hint = (
                "Name a column of the sides' kind, and key the state by a side or by that column."
            )
            symbols.mistakes.append(
                Diagnostic(message, (Label(symbols.nodes[state.origin].span),), hint)
            )
            return
    checker = _Checker(symbols, ruleset)
    for input in ruleset.inputs if checker.secrecy.states else ():
        checker.terms(input)
        checker.rules(input, checker.secrecy.conceals(input))
        if _is_meant_to_be_secret(symbols, ruleset, input):
            message = (
                f"Everyone sees what is chosen in `{input.name}`, though it goes into a secret."
            )
            labels = (Label(symbols.nodes[input.event.origin].span),)
            hint = "If only the chooser may know it, write `chosen by … in secret`."
            symbols.warnings.append(Diagnostic(message, labels, hint, severity="warning"))
    for strategy in ruleset.strategies if checker.secrecy.states else ():
        if chooser := ruleset.input[strategy.input].chooser:
            checker.strategy(strategy.body, {}, chooser)
    symbols.mistakes += checker.mistakes


def _is_meant_to_be_secret(symbols: Symbols, ruleset: ir.Ruleset, input: ir.Input) -> bool:
    """An open choice that changes a secret, and whose values no rule ever shows."""
    trial = _Checker(symbols, ruleset)
    changes = trial.secrecy.conceals(evolve(input, is_secret=True))
    if input.is_secret or not (input.chooser and input.event.parameters and changes):
        return False
    trial.rules(input, conceals=True)
    return not trial.mistakes


class _Checker:
    def __init__(self, symbols: Symbols, ruleset: ir.Ruleset) -> None:
        self._symbols, self._ruleset = symbols, ruleset
        self.secrecy = ir.Secrecy(ruleset)
        self.mistakes: list[Diagnostic] = []
        self._calls: set[tuple[str, str, tuple[Secrets, ...]]] = set()

    def terms(self, input: ir.Input) -> None:
        origin, words = input.event.origin, (input.question, input.help, input.query)
        self._public(input.chooser, {}, origin, "Everyone sees whose turn it is")
        if input.chooser:
            names = _opaque(input.event.parameters)
            self._own((input.guard, input.event.parameters, words), names, input.chooser, origin)
        else:
            asked = tuple(each.question for each in input.event.parameters)
            self._public((words, asked), {}, origin, "Everyone sees this question")

    def rules(self, input: ir.Input, conceals: bool) -> None:
        own = {
            x.name: Bound(
                frozenset([Secret(x.name, None)] if conceals else []), ir.Local(x.type, x.name)
            )
            for x in input.event.parameters
        }
        for handler in input.event.handlers:
            self._block(handler.body, own)

    def strategy(self, body: Sequence[ir.Statement], names: Bindings, chooser: ir.Expr) -> None:
        for node in body:
            self._own(ir.own_expressions(node), names, chooser, node.origin)
            match node:
                case ir.Let():
                    names = {**names, node.name: Bound(value=self._value(node.value, names))}
                case ir.If():
                    self.strategy(node.then, names, chooser)
                    self.strategy(node.otherwise, names, chooser)
                case ir.ForEach():
                    self.strategy(node.body, {**names, node.variable: Bound()}, chooser)
                case ir.Give() | ir.Change() | ir.Say() | ir.GoTo() | ir.Call():
                    pass  # A strategy may only choose, which `soundness` sees to.
                case (
                    ir.Expect() | ir.ExpectQuestion() | ir.ExpectOutput() | ir.Tell() | ir.Answer()
                ):
                    pass
                case _:
                    raise ir.not_lowered_yet(node)

    def _value(self, value: ir.Expr, names: Bindings) -> ir.Expr | None:
        return self.secrecy.bound(value, names).value

    def _own(self, logic: object, names: Bindings, chooser: ir.Expr, origin: ir.Origin) -> None:
        """A side cannot turn a card face up just by looking at it."""
        bare = ir.face_value(logic)
        for part in _expressions_in(bare):
            if others := [
                x for x in self.secrecy.of(part, names) if not self.secrecy.is_seen(x, chooser)
            ]:
                side = f"`{chooser.span.text}`" if chooser.span else "the chooser"
                message = f"This uses {_named(others)}, which {side} may not see."
                hint = f"A side sees its own secrets, written as of {side}, and how long a list is."
                self._refuse(part.span, origin, message, hint)

    def _block(self, body: Sequence[ir.Statement], names: Bindings) -> None:
        for node in body:
            self._questions(ir.own_expressions(node), names, node)
            match node:
                case ir.Let():
                    names = {**names, node.name: self.secrecy.bound(node.value, names)}
                case ir.If():
                    self._block(node.then, names)
                    self._block(node.otherwise, names)
                case ir.ForEach():
                    own = ir.Local(node.source.type.item, node.variable)
                    item = Bound(self.secrecy.of(node.source, names), own)
                    self._block(node.body, {**names, node.variable: item})
                case ir.Say(listener=None):
                    to = ' To tell one side, write `announce "…" to` and the side.'
                    what = "Everyone hears this"
                    hint = "" if node.verb == "refuse" else to
                    self._public(node.text, names, node.origin, what, hint)
                case ir.Say():
                    self._confided(node, names)
                case ir.Change() if node.state not in self.secrecy.states:
                    state = self._ruleset.state[node.state].name
                    what, hint = f"Everyone sees `{state}`", f" Or make `{state}` secret too."
                    self._public((node.key, node.value), names, node.origin, what, hint)
                case ir.Call(sort="procedure" | "event"):
                    self._call(node, tuple(self.secrecy.of(x, names) for x in node.arguments))
                case ir.Change() | ir.GoTo():
                    pass  # A secret may go into a secret, and a phase has no value.
                case ir.Call() | ir.Give():
                    pass  # These stand only in examples, sheets, strategies and reports.
                case (
                    ir.Expect() | ir.ExpectQuestion() | ir.ExpectOutput() | ir.Tell() | ir.Answer()
                ):
                    pass
                case _:
                    raise ir.not_lowered_yet(node)

    def _confided(self, node: ir.Say, names: Bindings) -> None:
        assert node.listener
        listener = self._value(node.listener, names)
        for part in _expressions_in(node.text) if listener else ():
            if others := [
                x
                for x in self.secrecy.of(part, names)
                if x.owner and not self.secrecy.is_seen(x, listener)
            ]:
                message = f"This tells one side {_named(others)}, which may be another's."
                hint = "Name its owner in the same words, or write `face up` if it is to be shown."
                self._refuse(part.span, node.origin, message, hint)

    def _call(self, call: ir.Call, arguments: tuple[Secrets, ...]) -> None:
        if (key := (call.sort, call.name, arguments)) in self._calls:
            return
        self._calls.add(key)
        callee = self._ruleset.callee(call)
        taken: Sequence[ir.Variable | ir.Parameter] = callee.parameters
        names = {x.name: Bound(y) for x, y in zip(taken, arguments, strict=True)}
        for each in callee.handlers if isinstance(callee, ir.Event) else (callee,):
            self._block(each.body, names)

    def _questions(self, logic: object, names: Bindings, within: ir.Statement) -> None:
        """The dealer is asked in front of the players."""
        for use in ir.find(logic, ir.Use):
            definition = self._ruleset.definition[use.definition]
            if (key := ("definition", use.definition, self._given(use, names))) in self._calls:
                continue
            self._calls.add(key)
            inner = {x.name: Bound(y) for x, y in zip(definition.parameters, key[2], strict=True)}
            for ask in ir.find(definition, ir.Ask):
                shown = ask.question, ask.options
                self._public(shown, inner, within.origin, "Everyone sees the dealer's question")
            self._questions(definition, inner, within)

    def _given(self, use: ir.Use, names: Bindings) -> tuple[Secrets, ...]:
        return tuple(self.secrecy.of(each, names) for each in use.arguments)

    def _public(
        self, logic: object, names: Bindings, origin: ir.Origin, what: str, hint: str = ""
    ) -> None:
        for part in _expressions_in(logic):
            if secrets := self.secrecy.of(part, names):
                message = f"{what}, but it would give away {_named(list(secrets))}."
                self._refuse(part.span, origin, message, _TURN_IT + hint)

    def _refuse(self, span: Span | None, origin: ir.Origin, message: str, hint: str) -> None:
        label = Label(span or self._symbols.nodes[origin].span)
        self.mistakes.append(Diagnostic(message, (label,), hint))


def _expressions_in(logic: object) -> list[ir.Expr]:
    """The outermost, but a text's holes one by one."""
    if isinstance(logic, ir.Apply) and logic.operation is ir.Op.TEXT_OF:
        return [each for each in logic.operands if not _is_ending(each)]
    if isinstance(logic, ir.Expr):
        return [logic]
    return [each for child in ir.children(logic) for each in _expressions_in(child)]


def _is_ending(node: object) -> bool:
    return isinstance(node, ir.Apply) and node.operation is ir.Op.ENDING


def _opaque(parameters: Sequence[ir.Parameter]) -> Bindings:
    return {each.name: Bound() for each in parameters}


def _named(secrets: Sequence[Secret]) -> str:
    return f"the secret `{min(each.name for each in secrets)}`"
