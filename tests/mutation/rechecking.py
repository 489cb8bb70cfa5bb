"""Parses and checks only the rule that a mutant changes, against the version's own symbols."""

from typing import NamedTuple

from attrs import evolve

from rulec import ir
from rulec.analysis import control_flow, declarations, reports, sheets, soundness
from rulec.analysis.definitions import Definitions
from rulec.analysis.symbols import Scope, Symbols
from rulec.cards.columns import SCHEMA
from rulec.diagnostics import RulesError, Source
from rulec.syntax import ast, fold, parse


class Swap(NamedTuple):
    """One member of the ruleset's `field`, as it was and as the mutant has it."""

    field: str
    old: object
    new: object

    def made_in(self, ruleset):
        members = getattr(ruleset, self.field)
        if members is self.old:
            return evolve(ruleset, **{self.field: self.new})
        swapped = tuple(self.new if each is self.old else each for each in members)
        return evolve(ruleset, **{self.field: swapped})


class Rechecker:
    def __init__(self, version, ruleset):
        self._ruleset = ruleset
        self._footprints = ir.Footprints(ruleset)
        self._symbols = symbols = Symbols(version, [SCHEMA])
        self._definitions = Definitions(symbols)
        declarations.declare_data(symbols)
        control_flow.declare_play(symbols)
        self._definitions.declare()
        declarations.start_states(symbols)
        self._definitions.check_all()

    def swap(self, mutant):
        """None if other rules may feel the change. Raises `RulesError` if it does not compile."""
        old = mutant.rule
        if old.grid:
            return self._cell(old, mutant.edit)
        check = {
            **dict.fromkeys(("definition", "adjusted", "exception"), self._definition),
            **dict.fromkeys(("settlement", "adjustment"), self._definition),
            **dict.fromkeys(("when", "input"), self._happening),
            "procedure": self._procedure,
            "strategy": self._strategy,
            "report": self._report,
            "sheet": self._sheet,
        }.get(old.node.kind)
        # A rule that applies in more phases may now contest a stage with another.
        if check is None or any(each.span == mutant.edit.span for each in old.node.all("during")):
            return None
        mistakes = self._symbols.mistakes
        mistakes.clear()
        try:
            swap = check(old, _reparsed(mutant))
            if self._ways_on(swap.old) != self._ways_on(swap.new):
                ruleset = swap.made_in(self._ruleset)
                soundness._check_phases(self._symbols, ruleset, ir.Footprints(ruleset))
        finally:
            if mistakes:
                raise RulesError(*mistakes)
        return swap if _types(swap.old) == _types(swap.new) else None

    def _ways_on(self, logic):
        """The phases that it can go to, and from which."""
        if isinstance(logic, ir.Input | ir.Event):
            handlers = getattr(logic, "event", logic).handlers
            return {(each.phases, to) for each in handlers for to in self._ways_on(each)}
        return self._footprints.of(logic).goes_to

    def _among(self, rules, **declarations):
        """The symbols, with only these rules left to check."""
        version = self._symbols.version
        clause = evolve(version.clauses[0], rules=tuple(rules))
        return evolve(self._symbols, version=evolve(version, clauses=(clause,)), **declarations)

    def _definition(self, old, new):
        for entry in self._definitions._entries.values():
            if any(each is old for each in (entry.rule, *entry.modifiers)):
                rule, *modifiers = _replaced((entry.rule, *entry.modifiers), old, new)
                unchecked = evolve(
                    entry, rule=rule, node=rule.node, modifiers=modifiers, checked=None
                )
                before = self._ruleset.definition[entry.head.id]
                return Swap("definitions", before, self._definitions._definition(unchecked))
        raise LookupError(old)

    def _procedure(self, old, new):
        procedures = self._symbols.procedures
        signature = next(s for each in procedures.values() for s in each if s.node is old.node)
        procedures = {**procedures, "": [evolve(signature, node=new.node)]}
        (checked,) = control_flow.check_procedures(self._among([new], procedures=procedures))
        return Swap("procedures", self._ruleset.procedure[signature.id], checked)

    def _happening(self, old, new):
        symbols, key = self._symbols, fold(old.node.name)
        declared = symbols.signatures[key]
        rules = [r for r, node in symbols.rules(ast.When, ast.Event) if fold(node.name) == key]
        if declared.node is old.node:
            declared = evolve(declared, node=new.node)
        among = self._among(
            _replaced(rules, old, new), signatures={**symbols.signatures, key: declared}
        )
        events, inputs = control_flow.check_events(among)
        if declared.is_input:
            return Swap("inputs", self._ruleset.input[declared.name], *inputs)
        return Swap("events", self._ruleset.event[declared.name], *events)

    def _strategy(self, old, new):
        (checked,) = control_flow.check_strategies(self._among([new]))
        key = checked.input, checked.name
        before = next(each for each in self._ruleset.strategies if (each.input, each.name) == key)
        return Swap("strategies", before, checked)

    def _report(self, old, new):
        checked = reports.check_report(Scope.of(self._symbols, new), new.node)
        return Swap("reports", self._ruleset.report[checked.name], checked)

    def _sheet(self, old, new):
        symbols = self._symbols
        attributes = {name: list(each) for name, each in symbols.attributes.items()}
        types, records = dict(symbols.types), dict(symbols.records)
        among = self._among([new], types=types, records=records, attributes=attributes)
        return Swap("sheet", self._ruleset.sheet, sheets.check_sheet(among))

    def _cell(self, rule, edit):
        grid, table = rule.grid, self._ruleset.table[rule.node.name]
        rows = list(table.rows)
        for number, row in enumerate(grid.rows):
            for place, column in enumerate(grid.columns[grid.key_count :], grid.key_count):
                cells = list(rows[number].cells)
                is_edited = column in row.cells and row.cells[column].span == edit.span
                if is_edited and cells[place].type in (ir.NUMBER, ir.TRUTH):
                    value = edit.text == "yes" if cells[place].type == ir.TRUTH else int(edit.text)
                    cells[place] = evolve(cells[place], value=value)
                    rows[number] = evolve(rows[number], cells=tuple(cells))
                    return Swap("tables", table, evolve(table, rows=tuple(rows)))
        return None


def _types(logic):
    """What the checks of other rules know of it."""
    if isinstance(logic, ir.Input):
        return [each.type for each in logic.event.parameters]
    return logic.type if isinstance(logic, ir.Definition) else None


def _replaced(rules, old, new):
    return [rule for each in rules if (rule := new if each is old else each)]


def _reparsed(mutant):
    """None if the whole rule is dropped."""
    span = mutant.rule.node.span
    if not (text := mutant.edited(span.start, span.end)):
        return None
    line = span.source.text[span.source.text.rfind("\n", 0, span.start) + 1 : span.end]
    margin = line[: len(line) - len(line.lstrip())]
    (clause,) = parse(Source(span.source.path, f'clause X "X"\n{margin}{text}\n'))
    return evolve(mutant.rule, node=clause.children[-1])
