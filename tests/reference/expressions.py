"""Expressions and definitions.

A list is a tuple. So is a record, with its entry's number last if the dealer enters it.
"""

import datetime
from typing import NamedTuple

from rulec import ir
from tests.reference.operations import OPERATIONS, bounded, demand, plain, ratio, short


class Question(NamedTuple):
    definition: str
    subject: tuple
    clause: str
    options: tuple | None
    text: str | None = None
    """None where exceptions disagree: the engine words that question, not the rules."""
    seen: tuple = ()


class Evaluator:
    """`dealer` answers a `Question`. `random` is the stream of the strategy that is running."""

    def __init__(self, ruleset, dealer):
        self.ruleset = ruleset
        self.dealer = dealer
        self.phase = ruleset.opening
        self.state = {}
        self.on_text = lambda text: None
        self.random = None
        self.tables = {
            table.name: {self.row_key(row.cells[: len(table.keys)], {}): row for row in table.rows}
            for table in ruleset.tables
        }

    def value(self, node, names):
        match node:
            case ir.Literal():
                is_date = node.type == ir.DATE
                return datetime.date.fromisoformat(node.value) if is_date else node.value
            case ir.Local():
                return names[node.name]
            case ir.Apply():
                return self.apply(node, names)
            case ir.Read():
                return self.read(node.state, self.values([node.key] if node.key else [], names))
            case ir.Use():
                definition = self.ruleset.definition[node.definition]
                return self.define(definition, self.values(node.arguments, names))
            case ir.Lookup():
                table = self.ruleset.table[node.table]
                row = self.tables[table.name].get(self.row_key(node.keys, names))
                place = len(table.keys) + [each.name for each in table.columns].index(node.column)
                return self.value(row.cells[place], {}) if row else None
            case ir.Keys():
                return self.keys(node.table)
            case ir.Field():
                fields = [each.name for each in self.ruleset.record[node.record.type.name].fields]
                return self.value(node.record, names)[fields.index(node.name)]
            case ir.Make():
                entry = (0,) if self.ruleset.record[node.type.name].has_identity else ()
                return self.values(node.values, names) + entry
            case ir.Conditional():
                holds = self.value(node.condition, names)
                return self.value(node.then if holds else node.otherwise, names)
            case ir.Query():
                return self.query(node, names)
        raise NotImplementedError(node)

    def values(self, nodes, names):
        return tuple(self.value(node, names) for node in nodes)

    def holds(self, condition, names):
        return condition is None or self.value(condition, names)

    def read(self, id, key):
        if not key:
            return self.state[id]
        if key[0] in self.state[id]:
            return self.state[id][key[0]]
        return self.value(self.ruleset.state[id].start, {})

    def keys(self, table):
        return tuple(dict.fromkeys(row.cells[0].value for row in self.tables[table].values()))

    def row_key(self, nodes, names):
        values = zip(nodes, self.values(nodes, names), strict=True)
        return tuple(plain(value) if node.type == ir.TEXT else value for node, value in values)

    def apply(self, node, names):
        operands = node.operands
        match node.operation:
            case "and":
                return all(self.value(each, names) for each in operands)
            case "or":
                return any(self.value(each, names) for each in operands)
            case "or else":
                value = self.value(operands[0], names)
                return self.value(operands[1], names) if value is None else value
            case "text":
                text = short("".join(self.show(x.type, self.value(x, names)) for x in operands))
                self.on_text(text)
                return text
        values = self.values(operands, names)
        match node.operation:
            case "phase":
                return self.phase
            case "has row":
                return values[0] is not None and plain(values[0]) in map(plain, values[1])
            case "in":
                return values[0] in values[1]
            case "choice":
                return self.show(operands[0].type, values[0], "or")
            case "read as":
                return self.read_as(self.ruleset.table[node.type.item.name], plain(values[0]))
            case "odds":
                return self.random() * values[1] < values[0]
            case "pick":
                return self.pick(values[0])
        return OPERATIONS[node.operation](*values)

    def query(self, node, names):
        def body(item):
            return self.value(node.body, {**names, node.variable: item})

        def rank(item):
            return plain(body(item)) if node.body.type == ir.TEXT else body(item)

        items = self.value(node.source, names)
        match node.operation:
            case "maybe" if items is None:
                return False if node.type == ir.TRUTH else None
            case "maybe":
                return body(items)
            case "filter":
                return tuple(filter(body, items))
            case "map":
                return tuple(map(body, items))
            case "some":
                return any(map(body, items))
            case "every":
                return all(map(body, items))
            case "sort":
                return tuple(sorted(items, key=rank))
            case "pick":
                return self.pick_weighted(items, [max(0, body(item)) for item in items])
        ranks = [rank(item) for item in items]
        best = {"most": max, "fewest": min}[node.operation](ranks, default=None)
        return tuple(item for item, own in zip(items, ranks, strict=True) if own == best)

    def pick(self, items):
        demand(items, "nothing to pick from")
        return items[int(self.random() * len(items))]

    def pick_weighted(self, items, weights):
        demand(sum(weights), "nothing to pick from")
        mark = self.random() * sum(weights)
        return next(item for at, item in enumerate(items) if mark < sum(weights[: at + 1]))

    def read_as(self, kind, spelling):
        for row in kind.rows:
            if plain(row.cells[0].value) == spelling:
                return row.cells[0].value
        for row in kind.rows:
            for column, cell in zip(kind.columns, row.cells[1:], strict=True):
                is_alias = column.name.lower() == ir.ALIASES
                if is_alias and spelling in map(plain, self.value(cell, {})):
                    return row.cells[0].value
        return None

    def show(self, type, value, conjunction="and"):
        if value is None:
            return "nothing"
        match type.present.form:
            case "truth":
                return "yes" if value else "no"
            case "record":
                fields = zip(self.ruleset.record[type.present.name].fields, value, strict=False)
                return "(" + ", ".join(self.show(f.type, each) for f, each in fields if each) + ")"
            case "list":
                *most, last = [self.show(type.present.item, each) for each in value] or ["none"]
                return f"{', '.join(most)} {conjunction} {last}" if most else last
        return str(value)

    def define(self, definition, subject):
        names = bound(definition.parameters, subject)
        if excepted := self.excepted(definition, definition.exceptions, subject):
            return excepted[0]
        case = next(case for case in definition.cases if self.holds(case.condition, names))
        if not isinstance(case.result, ir.Ask):
            value = self.value(case.result, names)
            if not definition.stages:
                return value
            self.value(definition.start_label or ir.YES, names)
            for adjustment in definition.adjustments:
                if self.holds(adjustment.condition, names):
                    value = self.adjust(value, adjustment, names)
                    self.value(adjustment.label, names)
            return bounded(value)
        if settled := self.excepted(definition, definition.settlements, subject):
            return settled[0]
        ask = case.result
        text = self.value(ask.question, names)
        options = self.value(ask.options, names) if ask.options else None
        seen = tuple((each.words, self.value(each.value, names)) for each in ask.seen)
        demand(options != (), "nothing to choose from")
        return self.dealer(
            Question(
                definition.overridden or definition.id,
                subject,
                case.origin.clause,
                options,
                text,
                seen,
            )
        )

    def excepted(self, definition, cases, subject):
        """The value that `cases` give, in a list that is empty if none of them applies."""
        names = bound(definition.parameters, subject)
        claims = [
            (case.origin.clause, self.value(case.result, names))
            for case in cases
            if self.value(case.condition, names)
            and not any(self.value(cases[other].condition, names) for other in case.yields_to)
        ]
        values = tuple(dict.fromkeys(value for _, value in claims))
        if len(values) > 1:
            return [
                self.dealer(
                    Question(definition.overridden or definition.id, subject, claims[0][0], values)
                )
            ]
        return list(values)

    def adjust(self, total, adjustment, names):
        if adjustment.operation == "halve":
            return int(ratio(total, 2))
        amount = self.value(adjustment.amount, names)
        return {
            "add": total + amount,
            "subtract": total - amount,
            "at least": max(total, amount),
            "at most": min(total, amount),
        }[adjustment.operation]


def bound(parameters, values):
    return {parameter.name: value for parameter, value in zip(parameters, values, strict=False)}
