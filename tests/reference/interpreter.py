"""Statements, entries and reports."""

from rulec import ir
from tests.reference.expressions import Evaluator, bound
from tests.reference.operations import bounded, demand, short


class Refusal(Exception):
    """Its arguments are the clause and the reason."""


class Interpreter(Evaluator):
    """One game. An entry that stops short is not undone."""

    def __init__(self, ruleset, dealer):
        super().__init__(ruleset, dealer)
        self.announcements = []
        self.notices = []
        for state in ruleset.states:
            self.reset(state)

    def accepts(self, name):
        input = self.ruleset.input[name]
        return (not input.phases or self.phase in input.phases) and self.holds(input.guard, {})

    def enter(self, name, arguments):
        self.happen(self.ruleset.input[name].event, arguments)

    def options(self, parameter, names):
        if parameter.options:
            return self.value(parameter.options, names)
        if parameter.type.present.form == "kind":
            return self.keys(parameter.type.present.name)
        return (False, True) if parameter.type.present == ir.TRUTH else None

    def rows(self, report):
        """Of a report or a statistic."""
        return list(self.run(report.body, {}))

    def entries(self, row):
        """What the sheet makes of a row on its own: each input with its arguments."""
        names = {"row": row, "previous row": None, "next row": None}
        return list(self.run(self.ruleset.sheet.body, names))

    def happen(self, event, arguments):
        began_in = self.phase
        for handler in event.handlers:
            if not handler.phases or began_in in handler.phases:
                list(self.run(handler.body, bound(event.parameters, arguments)))

    def run(self, statements, names):
        """Yields each choice, row or entry."""
        for node in statements:
            match node:
                case ir.Let():
                    names = {**names, node.name: self.value(node.value, names)}
                case ir.If():
                    holds = self.value(node.condition, names)
                    yield from self.run(node.then if holds else node.otherwise, names)
                case ir.ForEach():
                    for item in self.value(node.source, names):
                        yield from self.run(node.body, {**names, node.variable: item})
                case ir.Change():
                    self.change(node, names)
                case ir.Say(verb="announce"):
                    said = self.values(filter(None, (node.text, node.listener)), names)
                    self.announcements.append((node.origin.clause, *said))
                case ir.Say(verb="refuse"):
                    raise Refusal(node.origin.clause, self.value(node.text, names))
                case ir.Say(verb="notice"):
                    self.notices.append(self.value(node.text, names))
                case ir.Call(sort="input"):
                    yield node.name, self.values(node.arguments, names)
                case ir.GoTo():
                    self.phase = node.phase
                case ir.Call(sort="event"):
                    self.happen(self.ruleset.event[node.name], self.values(node.arguments, names))
                case ir.Call(sort="procedure"):
                    procedure = self.ruleset.procedure[node.name]
                    arguments = self.values(node.arguments, names)
                    list(self.run(procedure.body, bound(procedure.parameters, arguments)))
                case ir.Give():
                    yield self.values(node.values, names)
                case _:
                    raise NotImplementedError(node)

    def reset(self, state):
        if state.key is None:
            self.state[state.id] = self.value(state.start, {})
        elif state.key.form == "kind":
            start = self.value(state.start, {})
            self.state[state.id] = dict.fromkeys(self.keys(state.key.name), start)
        else:
            self.state[state.id] = {}

    def change(self, node, names):
        state = self.ruleset.state[node.state]
        if node.operation == "reset" and node.key is None:
            self.reset(state)
            return
        key = self.values([node.key] if node.key else [], names)
        value = self.value(node.value or state.start, names)
        if node.operation not in ("set", "reset"):
            value = _changed(self.read(state.id, key), node.operation, value)
        if key:
            self.state[state.id][key[0]] = value
        else:
            self.state[state.id] = value


def _changed(old, operation, value):
    match operation:
        case "add":
            return old + bounded(value)
        case "subtract":
            return old - bounded(value)
        case "append":
            return (*old, value)
        case "extend":
            return short(old + value)
    demand(value in old, "not in the list")
    kept = list(old)
    kept.remove(value)
    return tuple(kept)
