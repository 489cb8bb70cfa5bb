"""The `sheet` rule: its columns, their roles, and the fields that they fill."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from attrs import evolve

from rulec import ir
from rulec.analysis.declarations import declare_record
from rulec.analysis.expressions.coercion import default_of
from rulec.analysis.ranges import LIMITS
from rulec.analysis.statements import SHEET, block
from rulec.analysis.symbols import Scope, Symbols, check_distinct, duplicate, read_marks
from rulec.diagnostics import Diagnostic, Label, did_you_mean, mistake
from rulec.english import listed
from rulec.syntax import Node, ast, fold

_HOLDS = "holds the "


def check_sheet(symbols: Symbols) -> ir.Sheet | None:
    rules = symbols.rules(ast.Sheet)
    if not rules:
        return None
    if len(rules) > 1:
        raise duplicate("The sheet", rules[1][1], rules[0][1])
    ((rule, node),) = rules
    scope = Scope.of(symbols, rule)
    schema = _schema(symbols, node.find("STRING"))
    lines = [*node.columns, *_implied_columns(symbols, node)]
    check_distinct([(each.text, each) for line in lines for each in line.headers], "header")
    columns = _with_roles([_column(symbols, line) for line in lines], lines, schema)
    symbols.declare_type(ir.ROW, Node("name", (), ir.ROW.name, node.span))
    fields = [(_name(line), each.type, line) for line, each in zip(lines, columns, strict=True)]
    declare_record(scope, node, ir.ROW.name, fields)
    neighbours = (
        ir.Variable(f"{which} row", ir.optional(ir.ROW)) for which in ("previous", "next")
    )
    inner = scope.binding(ir.Variable("row", ir.ROW), *neighbours)
    cells = {
        fold(each.name): ir.Field(each.type, ir.Local(ir.ROW, "row"), each.name)
        for line, each in zip(lines, columns, strict=True)
        if line.span.source != node.span.source or scope.origin(node).language > 1
    }
    body = block(evolve(inner, columns=cells), node.body, SHEET)
    columns = [evolve(each, fills=tuple(_filled(symbols, each, body))) for each in columns]
    for role in schema.expected if schema else ():
        if all(each.role != role for each in columns):
            message = f"No column holds the {role}, so it is neither cleaned up nor looked up."
            hint = f"End its column's line with `, {_HOLDS}{role}`."
            label = Label(node.one("STRING").span)
            symbols.warnings.append(Diagnostic(message, (label,), hint, severity="warning"))
    return ir.Sheet(scope.origin(node), schema.name if schema else None, tuple(columns), body)


def _implied_columns(symbols: Symbols, sheet: ast.Sheet) -> Iterator[ast.SheetColumn]:
    """Makes a column for each field that an amendment adds to a record of the sheet's making."""
    made = {fold(x.record.name) for x in sheet.walk() if isinstance(x, ast.Make) and x.record}
    lines = sheet.columns
    taken = {fold(each.text) for line in lines for each in (_name(line), *line.headers)}
    taken |= {fold(each.name) for each in sheet.walk() if each.kind == "setting"}
    for record in (node for _, node in symbols.rules(ast.Record) if fold(node.name) in made):
        for field in record.fields:
            is_added = field.span.source != record.span.source and fold(field.name) not in taken
            if is_added and symbols.type_of(field.type).core.form != "record":
                header = Node("STRING", (), field.name, field.named.span)
                type, limits = field.type, field.all(*LIMITS)
                if field.default:
                    type = ast.OptionalType("optional_type", (type,), "", type.span)
                yield ast.SheetColumn("sheet_column", (header, type, *limits), "", field.span)


def _schema(symbols: Symbols, contents: Node | None) -> ir.SheetSchema | None:
    schemas = {each.name: each for each in symbols.schemas}
    if contents and contents.text not in schemas:
        known = listed(f'"{name}"' for name in schemas)
        hint = f"rulec can clean up {known}. For any other sheet, leave `of` out."
        raise mistake(contents.span, f'I know nothing about sheets of "{contents.text}".', hint)
    return schemas[contents.text] if contents else None


def _name(line: ast.SheetColumn) -> Node:
    return line.called or line.headers[0]


def _column(symbols: Symbols, line: ast.SheetColumn) -> ir.SheetColumn:
    written = line.type
    type = symbols.type_of(written)
    if type.core.form == "record":
        raise mistake(written.span, "A cell cannot hold a record.", "Give each field a column.")
    is_required = "required" in read_marks(line, "required", f"{_HOLDS}…")
    headers = tuple(header.text for header in line.headers)
    return ir.SheetColumn(_name(line).text, headers, type, is_required or default_of(type) is None)


def _with_roles(
    columns: Sequence[ir.SheetColumn], lines: Sequence[Node], schema: ir.SheetSchema | None
) -> list[ir.SheetColumn]:
    """A role that is not declared goes to the column of that name, first headers first."""
    roles: dict[int, str] = {}
    marks = [
        (place, mark)
        for place, line in enumerate(lines)
        for mark in line.marks
        if fold(mark.text).startswith(_HOLDS)
    ]
    check_distinct([(mark.text, mark) for _, mark in marks], "role", "Keep one.")
    for place, mark in marks:
        if place in roles:
            raise mistake(mark.span, "A column holds one thing.", "Give this a column of its own.")
        role = roles[place] = _declared_role(mark, columns[place], schema)
        if any(role in map(fold, each.headers) for each in columns if each is not columns[place]):
            message = f'Another column answers to "{role}", so a sheet could mean either.'
            raise mistake(mark.span, message, "Give that one another header.")
    names = [(place, each.headers[0]) for place, each in enumerate(columns)]
    names += [(p, name) for p, each in enumerate(columns) for name in (each.name, *each.headers)]
    for place, name in names:
        called = schema.role_called(fold(name), columns[place].type) if schema else None
        if called and called not in roles.values():
            roles.setdefault(place, called)
    return [evolve(each, role=roles.get(place)) for place, each in enumerate(columns)]


def _declared_role(mark: Node, column: ir.SheetColumn, schema: ir.SheetSchema | None) -> str:
    role = fold(mark.text).removeprefix(_HOLDS)
    if schema is None:
        hint = "Say what the sheet is `of`, or leave this out."
        raise mistake(mark.span, "rulec cleans up nothing in this sheet.", hint)
    if role not in schema.roles:
        hint = did_you_mean(role, schema.roles, f"A column can hold the {listed(schema.roles)}.")
        raise mistake(mark.span, f"A sheet of {schema.name} has no `{role}`.", hint)
    if column.type.core.form not in schema.roles[role]:
        hint = f"Make it {listed(map(ir.indefinite, schema.roles[role]))}."
        raise mistake(mark.span, f"The {role} cannot be {column.type.described}.", hint)
    return role


def _filled(
    symbols: Symbols, column: ir.SheetColumn, body: Sequence[ir.Statement]
) -> Iterator[tuple[str, str]]:
    """Finds the field that a column fills in each record: its namesake, or one made of it alone."""
    for record in (each for each in symbols.records.values() if each.has_identity):
        names = [f.name for f in record.fields if f.name in (column.name, ir.plural(column.name))]
        names += [
            field.name
            for made in ir.find(body, ir.Make)
            if made.type.name == record.name
            for field, value in zip(record.fields, made.values, strict=True)
            if {each.name for each in ir.find(value, ir.Field)} == {column.name}
            and field.type.core == column.type.core
        ]
        yield from ((record.name, name) for name in names[:1])
