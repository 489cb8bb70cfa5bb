"""Declares kinds, records, tables and state."""

from __future__ import annotations

import functools
import re
from collections.abc import Sequence

from attrs import evolve

from rulec import ir
from rulec.analysis.expressions import names
from rulec.analysis.expressions.coercion import default_of, located
from rulec.analysis.expressions.inference import check
from rulec.analysis.index import Symbol
from rulec.analysis.ranges import range_of
from rulec.analysis.symbols import Attribute, Scope, Symbols, check_distinct, read_marks
from rulec.diagnostics import Label, mistake
from rulec.english import listed
from rulec.ir import Op, ids
from rulec.runtime import plain
from rulec.syntax import Node, as_typed, ast, fold
from rulec.versions import Rule, RuleGrid


def declare_data(symbols: Symbols) -> None:
    """Types first, then what needs them, so that the order of clauses never matters."""
    typed = []
    for rule in (x for x, node in symbols.rules(ast.Table, ast.Record) if node.kind != "table"):
        with symbols.reporting():
            name = rule.node.named
            symbols.declare_type(ir.Type("kind" if rule.grid else "record", name.text), name)
            typed.append(rule)
    for rule in typed:
        if rule.grid:
            _declare_values(symbols, rule, rule.grid)
    for rule in typed + [x for x, node in symbols.rules(ast.Table) if node.kind == "table"]:
        node = rule.node
        members = [each.name for each in (rule.grid.headings if rule.grid else node.all("field"))]
        with symbols.reporting(node.name, *members):
            if rule.grid:
                _declare_table(Scope.of(symbols, rule), node, rule.grid, symbols.is_in_focus(rule))
            else:
                fields = [
                    (x.named, symbols.type_of(x.type), x) for x in node.as_a(ast.Record).fields
                ]
                declare_record(Scope.of(symbols, rule), node, node.name, fields)
    for record in list(symbols.records.values()):
        with symbols.reporting():
            _check_not_inside_itself(symbols, record)
    for rule, state in symbols.rules(ast.State):
        with symbols.reporting(state.name):
            _declare_state(Scope.of(symbols, rule), state)


def start_states(symbols: Symbols) -> None:
    """Checks each `starting at`, which may name definitions."""
    for state in list(symbols.states.values()):
        if start := symbols.nodes[state.origin].as_a(ast.State).start:
            with symbols.reporting():
                scope = Scope(symbols, state.origin.clause)
                symbols.states[state.id] = evolve(state, start=check(scope, start, state.type))


def declare_record(
    scope: Scope, node: Node, name: str, fields: Sequence[tuple[Node, ir.Type, Node]]
) -> None:
    """Each field comes as its name, its type and the line that declares it."""
    symbols = scope.symbols
    check_distinct([(each.text, each) for each, *_ in fields], "field")
    variables = tuple(
        ir.Variable(x.text, type, range_of(line, type), _default(symbols, line, type))
        for x, type, line in fields
    )
    symbols.records[name] = ir.Record(scope.origin(node), name, variables, has_identity=False)
    for each, type, _ in fields:
        build = functools.partial(_field, ir.Variable(each.text, type))
        symbol = Symbol("field", each.text, each.span)
        symbols.declare(Attribute(each.text, (ir.Type("record", name),), build, each, symbol))


def _default(symbols: Symbols, field: Node, type: ir.Type) -> str | None:
    if not isinstance(field, ast.Field) or (written := field.default) is None:
        return None
    if type.form != "kind":
        hint = "Leave this out. Such a field starts empty: 0, no or nothing."
        raise mistake(written.span, "Only a field of a kind has a default.", hint)
    word = written.value.lead.text if written.value.children else written.value.words
    if (value := names.hinted_value(symbols, word, [type])) is None:
        raise names.not_a_value(symbols, word, type, written.value)
    return str(value.value)


def _field(field: ir.Variable, owners: Sequence[ir.Expr]) -> ir.Expr:
    return ir.Field(field.type, owners[0], field.name)


def _check_not_inside_itself(symbols: Symbols, record: ir.Record) -> None:
    pending = [record.name]
    seen: set[str] = set()
    while pending:
        inner = symbols.records.get(pending.pop())
        held = {field.type.core.name for field in inner.fields} if inner else set()
        if record.name in held:
            message = f"The record `{record.name}` holds itself."
            raise mistake(
                symbols.nodes[record.origin].named.span, message, "Keep such a link in a state."
            )
        pending += held - seen
        seen |= held


def _declare_values(symbols: Symbols, rule: Rule, grid: RuleGrid) -> None:
    kind = ir.Type("kind", rule.node.name)
    for row in grid.rows:
        if (cell := row.cells.get(grid.columns[0])) and (value := _unquoted(cell.text)):
            symbols.values.setdefault(fold(as_typed(value)), {}).setdefault(kind, as_typed(value))
            symbol = symbols.index.declare(Symbol("value", as_typed(value), cell.span), kind)
            symbols.index.values.setdefault((kind, symbol.name), symbol)


def _declare_table(scope: Scope, node: Node, grid: RuleGrid, with_rows: bool) -> None:
    symbols, is_kind = scope.symbols, node.kind == "kind"
    marks = read_marks(node, "reading", "house rule", f"{ir.UNLESS_IN}…", *ir.PRINTED_AS)
    variables = [
        ir.Variable(each.name, _column_type(symbols, each)) for each in grid.headings[is_kind:]
    ]
    if is_kind:
        variables.insert(0, ir.Variable(grid.headings[0].name, ir.Type("kind", node.name)))
    keys, columns = variables[: grid.key_count], variables[grid.key_count :]
    for mark, count in {ir.GLOSSARY: 2, ir.DIAGRAM: 3}.items():
        if mark in marks and len(variables) != count:
            hint = "They are a term and its meaning; or a step, a way out and the next step."
            raise mistake(node.named.span, f"A table `{mark}` has {count} columns.", hint)
    for key, heading in zip(keys, grid.headings, strict=False):
        if key.type.form not in ("kind", "text", "number"):
            hint = "A key is a kind, a text or a number."
            raise mistake(
                heading.span, f"A table cannot be looked up by {key.type.described}.", hint
            )
    rows = _rows(scope, grid, variables, is_kind) if with_rows else ()
    if not grid.rows and is_kind:
        raise mistake(node.named.span, "This kind has no values.", "Give it at least one row.")
    table = ir.Table(
        scope.origin(node), node.name, is_kind, tuple(keys), tuple(columns), rows, marks
    )
    if first := symbols.tables.get(node.name):
        label = Label(symbols.nodes[first.origin].named.span, "the first")
        raise mistake(node.named.span, f"`{node.name}` is declared twice.", "Rename one.", label)
    symbols.tables[node.name] = table
    is_total = all(key.type.form == "kind" for key in keys)
    if not is_kind:
        listing = ir.Keys(ir.list_of(keys[0].type), node.name)
        symbol = Symbol("table", node.name, node.named.span)
        symbols.declare(Attribute(node.name, (), lambda _: listing, node.named, symbol))
    for column, heading in zip(columns, grid.headings[grid.key_count :], strict=True):
        type = column.type if is_total else ir.optional(column.type)
        build = functools.partial(_lookup, type, node.name, column.name)
        symbol, types = Symbol("column", column.name, heading.named.span), [x.type for x in keys]
        symbols.declare(Attribute(column.name, tuple(types), build, heading, symbol))
    if is_total and not is_kind and len(rows) == len(grid.rows):
        _check_complete(symbols, table, node)


def _lookup(type: ir.Type, table: str, column: str, keys: Sequence[ir.Expr]) -> ir.Expr:
    return ir.Lookup(type, table, column, tuple(keys))


def _column_type(symbols: Symbols, heading: ast.ColumnHeading) -> ir.Type:
    if written := heading.type:
        type = symbols.type_of(written)
    elif fold(heading.name) == ir.ALIASES:
        type = ir.list_of(ir.TEXT)
    elif named := symbols.named_type(heading.name):
        type = named
    else:
        hint = f"Write `{heading.name}: number`, or another type."
        raise mistake(heading.span, f"I cannot tell what the column `{heading.name}` holds.", hint)
    if type.core.form == "record":
        raise mistake(heading.span, "A cell cannot hold a record.", "Give each field a column.")
    if fold(heading.name) == ir.ALIASES and type != ir.list_of(ir.TEXT):
        raise mistake(heading.span, f"`{ir.ALIASES}` holds a list of texts.", "Leave the type out.")
    return type


def _rows(
    scope: Scope, grid: RuleGrid, variables: Sequence[ir.Variable], is_kind: bool
) -> tuple[ir.Row, ...]:
    rows = []
    seen: dict[tuple[str, ...], Node] = {}
    for row in grid.rows:
        with scope.symbols.reporting():
            written = [row.cells.get(name) or evolve(row.node, text="") for name in grid.columns]
            cells = [
                located(_cell(scope.symbols, each.text, v, each), each)
                for each, v in zip(written, variables, strict=True)
            ]
            name = ", ".join(each.text for each in written[: grid.key_count])
            keys = {tuple(_key(each) for each in cells[: grid.key_count]): (name, written[0])}
            if is_kind and ir.ALIASES in grid.columns:
                place = grid.columns.index(ir.ALIASES)
                for each in ir.find(cells[place], ir.Literal):
                    keys.setdefault((_key(each),), (str(each.value), written[place]))
            for key, (name, cell) in keys.items():
                if key in seen:
                    raise mistake(
                        cell.span,
                        f"Two rows answer to `{name}`.",
                        "Keep one. An amendment changes a row with `replace rows of`.",
                        Label(seen[key].span, "the first"),
                    )
                seen[key] = cell
            rows.append(ir.Row(scope.origin(row.node), tuple(cells)))
    return tuple(rows)


def _key(cell: ir.Expr) -> str:
    assert isinstance(cell, ir.Literal)
    return (
        plain(str(cell.value)) if cell.type == ir.TEXT else fold(str(cell.value)).replace(" ", "")
    )


def _cell(symbols: Symbols, text: str, column: ir.Variable, node: Node) -> ir.Expr:
    type = column.type
    if not text.strip():
        if (default := default_of(type)) is None:
            raise mistake(
                node.span, f"`{column.name}` cannot be empty.", f"Put {type.described} here."
            )
        return default
    typed = as_typed(text).strip()
    match type.form:
        case "optional":
            inner = evolve(column, type=type.item)
            return ir.NO_VALUE if fold(typed) == "nothing" else _cell(symbols, text, inner, node)
        case "list":
            inner = evolve(column, type=type.item)
            items = (_cell(symbols, each, inner, node) for each in text.split(",") if each.strip())
            return ir.Apply(type, Op.LIST, tuple(items))
        case "text":
            return ir.Literal(ir.TEXT, _unquoted(text))
        case "date":
            return names.date(typed, node)
        case "kind":
            if value := names.hinted_value(symbols, _unquoted(text), [type]):
                symbols.index.note_value(node.span, value)
                return value
            raise names.not_a_value(symbols, typed, type, node)
        case "truth" if fold(typed) in ("yes", "no"):
            return ir.YES if fold(typed) == "yes" else ir.NO
        case "number" if re.fullmatch(r"[-+]?[0-9]+", typed):
            return names.number(typed, node)
    hint = "Write a whole number." if type == ir.NUMBER else "Write `yes` or `no`."
    raise mistake(
        node.span, f"`{typed}` is not {type.described}, as `{column.name}` must be.", hint
    )


def _unquoted(text: str) -> str:
    text = text.strip()
    return text[1:-1] if len(text) > 1 and text[0] in '"“' and text[-1] in '"”' else text


def _check_complete(symbols: Symbols, table: ir.Table, node: Node) -> None:
    """A table keyed by kinds has a row for every key, so that a new value cannot be forgotten."""
    written = {
        tuple(cell.value for cell in row.cells[: len(table.keys)] if isinstance(cell, ir.Literal))
        for row in table.rows
    }
    prefixes: list[tuple[str, ...]] = [()]
    for size, key in enumerate(table.keys, 1):
        prefixes = [(*each, value) for each in prefixes for value in symbols.values_of(key.type)]
        known = {each[:size] for each in written}
        if missing := [", ".join(each) for each in prefixes if each not in known]:
            message = f"The table `{table.name}` has no row for {listed(missing)}."
            raise mistake(
                node.named.span,
                message,
                f"Add it, with `add rows to {table.name}` in an amendment.",
            )


def _declare_state(scope: Scope, node: ast.State) -> None:
    symbols = scope.symbols
    name, keys = node.named, tuple(map(symbols.type_of, node.keys))
    key = _key_record(scope, node, keys) if len(keys) > 1 else next(iter(keys), None)
    predicate = None
    if node.type is None:
        subject = node.subject.name if node.subject and not key else ""
        type, predicate = ir.TRUTH, ir.Predicate(subject, name.text)
        id = ids.predicate(ids.typed(str(key)) if key else predicate.subject, name.text)
        called = name.text if key else id
    else:
        type = symbols.type_of(node.type)
        id, called = ids.attribute(name.text, [*map(str, keys)]), name.text
    start = default_of(type)
    if start is None and not node.start:
        hint = f"Add `, starting at …`, or make it `{type} or nothing`."
        raise mistake(name.span, f"`{name.text}` needs a value to start at.", hint)

    def read(owners: Sequence[ir.Expr]) -> ir.Expr:
        if key and len(keys) > 1:
            return ir.Read(type, id, ir.Make(key, tuple(owners)))
        return ir.Read(type, id, owners[0] if owners else None)

    symbol = Symbol("state", called, name.span)
    symbols.declare(Attribute(called, keys, read, name, symbol))
    origin = scope.origin(node)
    state = ir.State(origin, id, called, key, type, start or ir.NO_VALUE, predicate)
    sharing = node.secret.find("sharing") if node.secret else None
    symbols.states[id] = evolve(
        state,
        range=range_of(node, type),
        is_secret=bool(node.secret),
        shared_by=sharing.name if sharing else "",
    )


def _key_record(scope: Scope, node: Node, keys: Sequence[ir.Type]) -> ir.Type:
    """No rule can name it, since `and` is never in a name."""
    name = " and ".join(map(str, keys))
    fields = tuple(ir.Variable(f"key {place}", each) for place, each in enumerate(keys, 1))
    record = ir.Record(scope.origin(node), name, fields, has_identity=False, is_key=True)
    scope.symbols.records.setdefault(name, record)
    return ir.Type("record", name)
