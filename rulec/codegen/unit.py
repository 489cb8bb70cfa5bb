"""What all parts of one generated module share: its names, constants and options."""

from __future__ import annotations

import enum
import functools
from collections.abc import Hashable

from rulec import ir, runtime
from rulec.codegen.names import TAKEN, Namespace, camel, snake, string, tuple_of
from rulec.ir import Op
from rulec.lowering import Function, Program

_ANNOTATIONS = {
    "number": "int",
    "text": "str",
    "truth": "bool",
    "nothing": "None",
}


class Build(enum.Enum):
    PLAIN = "plain"
    """For reading, and for the games that a WebAssembly module gives up. Nothing is recorded."""
    FAST = "fast"
    """Optimised, so it holds only for games whose entries all come from the rules' own options."""
    TRACING = "tracing"
    """Tells its desk of each step, and lets a ruling override any definition."""
    CHECKING = "checking"
    """A tracing machine with the examples, properties and prose as well."""
    PROBING = "probing"
    """A tracing machine that also reads its state through the desk."""


class PythonUnit:
    def __init__(self, program: Program, build: Build) -> None:
        self.program = program
        self.ruleset = ruleset = program.ruleset
        self.build = build
        self.is_tracing = build not in (Build.PLAIN, Build.FAST)
        self.footprints = ir.Footprints(ruleset)
        self.workloads = ir.Workloads(ruleset)
        self.globals = Namespace()
        self.members = Namespace({*TAKEN, *dir(runtime.Machine)})
        self.origins: dict[ir.Origin, int] = {}
        self.slots: dict[Hashable, int] = {}
        self.imports: set[str] = set()
        self.hoisted: list[str] = []
        """Module-level lines that the methods turned out to need."""
        self.class_name = self.globals.fresh(camel(ruleset.name))
        for table in ruleset.tables:
            if table.is_kind:
                self.globals.name(("type", table.name), camel(table.name))
            keys = ir.plural(table.name) if table.is_kind else table.name
            self.globals.name(("keys", table.name), snake(keys).upper())
        for record in ruleset.records:
            self.globals.name(("type", record.name), camel(record.name))
        for state in ruleset.states:
            pattern = "{}" if not state.key else "is {}" if state.predicate else "{} of"
            self.members.name(("state", state.id), snake(pattern.format(state.name)))
        for definition in ruleset.definitions:
            thing = "definition", definition.id
            if self.constant(definition.id):
                self.globals.name(thing, snake(definition.name).upper())
            elif not self.is_tracing and self.footprints.of_callee(definition).is_pure:
                self.globals.name(thing, snake(definition.id))
            else:
                self.members.name(thing, snake(definition.id))

    def constant(self, definition: str) -> ir.Expr | None:
        """The literal that a definition folds to, if it does."""
        match self.program.functions[definition]:
            case Function(parameters=(), body=(ir.Return(value=value),)) if not self.is_tracing:
                return value if not isinstance(value, ir.Ask) and is_literal(value) else None
        return None

    def is_random(self, definition: str) -> bool:
        return self.footprints.of_callee(self.ruleset.definition[definition]).is_random

    def imported(self, name: str) -> str:
        self.imports.add(name)
        return name

    def slot(self, variable: Hashable) -> int:
        """The number by which traced code names a variable."""
        return self.slots.setdefault(variable, len(self.slots) + 1)

    def site(self, origin: ir.Origin) -> int:
        """The number by which traced code names an origin."""
        return self.origins.setdefault(origin, len(self.origins))

    def annotation(self, type: ir.Type) -> str:
        match type.form:
            case "list":
                return f"tuple[{self.annotation(type.item)}, ...]"
            case "optional":
                return f"{self.annotation(type.item)} | None"
            case "kind" | "record":
                return self.globals["type", type.name]
            case "date":
                return f"{self.imported('datetime')}.date"
        return _ANNOTATIONS[type.form]

    @functools.cached_property
    def fields(self) -> dict[tuple[str, str], str]:
        """Each record field's attribute."""
        names: dict[tuple[str, str], str] = {}
        for record in self.ruleset.records:
            space = Namespace({*TAKEN, "count", "index", "entry_id"})
            names |= {(record.name, f.name): space.fresh(snake(f.name)) for f in record.fields}
        return names

    def hoist(self, thing: object, wanted: str, annotation: str, value: str) -> str:
        """A module-level constant, written once however often it is used."""
        if thing not in self.globals:
            name = self.globals.name(thing, snake(wanted).upper())
            self.hoisted.append(f"{name}: {self.imported('Final')}[{annotation}] = {value}")
        return self.globals[thing]

    def column(self, table: ir.Table, name: str) -> str:
        """A dict from each row's key to its cell. Text keys are in their plain spelling."""
        thing = "column", table.name, name
        if thing in self.globals:
            return self.globals[thing]
        place = [column.name for column in table.columns].index(name)
        count = len(table.keys)
        keys = ", ".join(self.annotation(key.type) for key in table.keys)
        key = keys if count == 1 else f"tuple[{keys}]"
        annotation = f"dict[{key}, {self.annotation(table.columns[place].type)}]"
        cells = (f"{_key(row, count)}: {literal(row.cells[count + place])}" for row in table.rows)
        wanted = f"{name} of {' and '.join(key.name for key in table.keys)}"
        return self.hoist(thing, wanted, annotation, f"{{{', '.join(cells)}}}")

    def spellings(self, table: ir.Table) -> str:
        """A dict from the plain spelling of each key, and of each alias, to the key."""
        found: dict[str, str] = {}
        for text, key in table.spellings():
            found.setdefault(runtime.plain(text), string(key))
        value = f"{{{', '.join(f'{string(text)}: {key}' for text, key in found.items())}}}"
        annotation = f"dict[str, {self.annotation(table.keys[0].type)}]"
        return self.hoist(("spellings", table.name), f"{table.name} spellings", annotation, value)


def is_literal(value: ir.Expr) -> bool:
    if isinstance(value, ir.Apply) and value.operation in (Op.LIST, Op.THROUGH):
        ends = [each.value for each in value.operands if isinstance(each, ir.Literal)]
        if value.operation is Op.THROUGH:
            return len(ends) == 2 and int(str(ends[1])) - int(str(ends[0])) <= 1000
        return all(map(is_literal, value.operands))
    return isinstance(value, ir.Literal)


def literal(value: ir.Expr) -> str:
    if isinstance(value, ir.Apply):
        operands = [literal(each) for each in value.operands]
        return (
            tuple_of(operands)
            if value.operation is Op.LIST
            else f"rt.through({', '.join(operands)})"
        )
    assert isinstance(value, ir.Literal)
    if value.type == ir.DATE:
        return f"rt.date({string(str(value.value))})"
    return scalar(value.value)


def scalar(value: object) -> str:
    return string(value) if isinstance(value, str) else repr(value)


def _key(row: ir.Row, count: int) -> str:
    parts = [
        string(runtime.plain(str(cell.value)))
        if isinstance(cell, ir.Literal) and cell.type == ir.TEXT
        else literal(cell)
        for cell in row.cells[:count]
    ]
    return parts[0] if count == 1 else tuple_of(parts)
