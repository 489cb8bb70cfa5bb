"""A mutant's machine as a subclass of the version's own, with only the changed methods."""

import contextlib
import sys
import types
from unittest import mock

from rulec import ir
from rulec.codegen import Build, module
from rulec.codegen.functions import indented
from rulec.codegen.methods import Methods
from rulec.codegen.unit import Unit
from rulec.compiler import Program, Rules


class Patcher:
    def __init__(self, rules):
        self._rules = rules
        self._unit = Unit(rules._ir, Build.CHECKING)
        with mock.patch.object(module, "Unit", return_value=self._unit):
            source = module.emit(rules._ir, Build.CHECKING).source
        self._origins = dict(self._unit.origins)
        machine = types.ModuleType("<mutated machine>")
        self._names = vars(machine)
        with mock.patch.dict(sys.modules, {machine.__name__: machine}):
            exec(source, self._names)

    @contextlib.contextmanager
    def patched(self, swap):
        """The rules with the swap made. They hold only inside the `with`."""
        unit = self._unit
        ruleset = swap.made_in(self._rules._ir)
        unit.ruleset, unit.origins, unit.hoisted = ruleset, dict(self._origins), []
        lines = _Patch(unit).lines(swap.new)
        heading = f"class Mutant({unit.class_name}):"
        source = "\n".join(["from __future__ import annotations", *unit.hoisted, heading, *lines])
        exec(source, self._names)
        program = Program(self._names["Mutant"], tuple(unit.origins))
        columns = self._columns(ruleset, swap.new) if swap.field == "tables" else {}
        with mock.patch.dict(self._names, columns):
            yield _PatchedRules(self._rules, ruleset, program)

    def _columns(self, ruleset, table):
        scratch, values = Unit(ruleset, Build.CHECKING), {}
        names = {
            self._unit.globals[thing]: scratch.column(table, column.name)
            for column in table.columns
            if (thing := ("column", table.name, column.name)) in self._unit.globals
        }
        exec("\n".join(["from __future__ import annotations", *scratch.hoisted]), values)
        return {name: values[twin] for name, twin in names.items()}


class _PatchedRules(Rules):
    def __init__(self, rules, ruleset, program):
        vars(self).update(vars(rules), _ir=ruleset, _patched=program)

    def _program(self, build):
        assert build is Build.CHECKING
        return self._patched


class _Patch(Methods):
    def __init__(self, unit):
        self._unit = unit
        self.by_clause = {}

    def lines(self, logic):
        unit, tables = self._unit, []
        match logic:
            case ir.Definition():
                self._definition(logic)
            case ir.Procedure():
                name = unit.members["procedure", logic.id]
                self._acting(logic.origin, name, logic.parameters, logic.body)
            case ir.Event():
                self._event(logic)
            case ir.Input():
                tables = [self._extended("INPUTS", logic.name, self._input(logic))]
            case ir.Strategy():
                return self.lines(unit.ruleset.input[logic.input])
            case ir.Report():
                tables = [self._extended("REPORTS", logic.name, self._report(logic))]
        methods = (line for lines in self.by_clause.values() for line in lines)
        return list(indented(["__slots__ = ()", *methods, *tables]))

    def _extended(self, table, key, value):
        return f"{table} = {{**{self._unit.class_name}.{table}, {key!r}: {value}}}"
