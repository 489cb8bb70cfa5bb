"""A mutant's machine as a subclass of the version's own, with only the changed methods."""

import contextlib
import sys
import types
from unittest import mock

from attrs import evolve

from rulec import ir
from rulec.codegen import Build, module
from rulec.codegen.methods import Methods
from rulec.codegen.statements import indented
from rulec.codegen.unit import PythonUnit
from rulec.compiler import CompiledRules, LoadedMachine
from rulec.lowering import lower
from rulec.lowering.definitions import function_of
from rulec.lowering.events import advice_for, dispatch_of


class Patcher:
    def __init__(self, rules):
        self._rules = rules
        self._unit = PythonUnit(lower(rules.ruleset), Build.CHECKING)
        with mock.patch.object(module, "PythonUnit", return_value=self._unit):
            source = module.emit(self._unit.program, Build.CHECKING).source
        self._lowered = self._unit.program
        self._origins = dict(self._unit.origins)
        machine = types.ModuleType("<mutated machine>")
        self._names = vars(machine)
        with mock.patch.dict(sys.modules, {machine.__name__: machine}):
            exec(source, self._names)

    @contextlib.contextmanager
    def patched(self, swap):
        """The rules with the swap made. They hold only inside the `with`."""
        unit = self._unit
        ruleset = swap.made_in(self._rules.ruleset)
        unit.program = _relowered(self._lowered, ruleset, swap.new)
        unit.ruleset, unit.origins, unit.hoisted = ruleset, dict(self._origins), []
        unit.footprints = ir.Footprints(ruleset)
        lines = _Patch(unit).lines(swap.new)
        heading = f"class Mutant({unit.class_name}):"
        source = "\n".join(["from __future__ import annotations", *unit.hoisted, heading, *lines])
        exec(source, self._names)
        program = LoadedMachine(self._names["Mutant"], tuple(unit.origins))
        columns = self._columns(ruleset, swap.new) if swap.field == "tables" else {}
        with mock.patch.dict(self._names, columns):
            yield _PatchedRules(self._rules, ruleset, program)

    def _columns(self, ruleset, table):
        scratch, values = PythonUnit(self._unit.program, Build.CHECKING), {}
        names = {
            self._unit.globals[thing]: scratch.column(table, column.name)
            for column in table.columns
            if (thing := ("column", table.name, column.name)) in self._unit.globals
        }
        exec("\n".join(["from __future__ import annotations", *scratch.hoisted]), values)
        return {name: values[twin] for name, twin in names.items()}


def _relowered(program, ruleset, logic):
    """Only `logic` is lowered again. It goes unmetered, as the tracer has a limit of its own."""
    program = evolve(program, ruleset=ruleset)
    match logic:
        case ir.Definition():
            return evolve(program, functions={**program.functions, logic.id: function_of(logic)})
        case ir.Event():
            return evolve(
                program, dispatches={**program.dispatches, logic.name: dispatch_of(logic)}
            )
        case ir.Input():
            advice = {**program.advice, logic.name: advice_for(ruleset, logic)}
            return _relowered(evolve(program, advice=advice), ruleset, logic.event)
        case ir.Strategy():
            return _relowered(program, ruleset, ruleset.input[logic.input])
    return program


class _PatchedRules(CompiledRules):
    def __init__(self, rules, ruleset, program):
        vars(self).update(vars(rules), ruleset=ruleset, _patched=program)

    def loaded(self, build):
        assert build is Build.CHECKING
        return self._patched


class _Patch(Methods):
    def lines(self, logic):
        unit, tables = self._unit, []
        match logic:
            case ir.Definition():
                self.function(unit.program.functions[logic.id])
            case ir.Procedure():
                self.procedure(logic)
            case ir.Event():
                self.event(logic.name)
            case ir.Input():
                tables = [self._extended("INPUTS", logic.name, self.input(logic))]
            case ir.Strategy():
                return self.lines(unit.ruleset.input[logic.input])
            case ir.Report():
                tables = [self._extended("REPORTS", logic.name, self.report(logic))]
        methods = (line for lines in self.by_clause.values() for line in lines)
        return list(indented(["__slots__ = ()", *methods, *tables]))

    def _extended(self, table, key, value):
        return f"{table} = {{**{self._unit.class_name}.{table}, {key!r}: {value}}}"
