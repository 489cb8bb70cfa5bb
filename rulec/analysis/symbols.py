"""Everything that a version declares, by name, and the mistakes found so far."""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import TypeVar

from attrs import Factory, define, evolve, frozen

from rulec import ir
from rulec.analysis.index import Index, Symbol
from rulec.diagnostics import Diagnostic, Label, RulesError, Span, did_you_mean, mistake
from rulec.syntax import Node, ast, fold
from rulec.versions import Rule, Version

N = TypeVar("N", bound=Node)

_BUILT_IN_TYPES = {"number": ir.NUMBER, "text": ir.TEXT, "date": ir.DATE}
_MOST_MISTAKES = 500
"""One cause can break hundreds of rules, which are then told as one."""
_CALL_IT = "Give one a name of its own with `called`, as in `a team called rival`."
REPLACE_IT = "Rename one. To change a rule in an amendment, write `replace:` before it."


class TooManyMistakes(Exception):
    """More would only bury the first."""


@frozen
class Attribute:
    """Whatever `the NAME of …` can mean: a field, a column, a state or a definition.

    With no parameters it is a plain name. `build` makes the expression from its arguments.
    """

    name: str
    parameters: tuple[ir.Type, ...]
    build: Callable[[Sequence[ir.Expr]], ir.Expr]
    node: Node
    symbol: Symbol


@frozen
class ProcedureSignature:
    """How a procedure is called. A slot is a parameter or a fixed word, after its preposition."""

    id: str
    slots: tuple[tuple[str, ir.Variable | str], ...]
    node: ast.Procedure

    @property
    def symbol(self) -> Symbol:
        return Symbol("procedure", self.id, self.node.verb.span)


@frozen
class EventSignature:
    """What an event or an input takes, and its stages."""

    name: str
    is_input: bool
    parameters: tuple[ir.Variable, ...]
    stages: tuple[str, ...]
    node: ast.Event


@define
class Symbols:
    version: Version
    schemas: Sequence[ir.SheetSchema]
    is_in_focus: Callable[[Rule], bool] = lambda _: True
    """No other rule is checked beyond what it declares."""
    index: Index = Factory(Index)
    types: dict[str, tuple[ir.Type, Node]] = Factory(dict)
    values: dict[str, dict[ir.Type, str]] = Factory(dict)
    attributes: dict[str, list[Attribute]] = Factory(dict)
    tables: dict[str, ir.Table] = Factory(dict)
    records: dict[str, ir.Record] = Factory(dict)
    states: dict[str, ir.State] = Factory(dict)
    phases: dict[str, Node] = Factory(dict)
    signatures: dict[str, EventSignature] = Factory(dict)
    procedures: dict[str, list[ProcedureSignature]] = Factory(dict)
    mistakes: list[Diagnostic] = Factory(list)
    warnings: list[Diagnostic] = Factory(list)
    broken: set[str] = Factory(set)
    """Names whose declarations were at fault. Their uses are not reported as well."""
    nodes: dict[ir.Origin, Node] = Factory(dict)
    inputs: dict[str, ir.Input] = Factory(dict)
    reports: dict[str, ir.Report] = Factory(dict)
    objections: list[Diagnostic] = Factory(list)
    certainties: set[Span] = Factory(set)
    """Each `for certain`."""

    def rules(self, *sorts: type[N]) -> list[tuple[Rule, N]]:
        """Lists the rules of these sorts, each with its node."""
        return [(rule, rule.node) for rule in self.version.rules if isinstance(rule.node, sorts)]

    def to_check(self, *sorts: type[N]) -> list[tuple[Rule, N]]:
        return [each for each in self.rules(*sorts) if self.is_in_focus(each[0])]

    def use(self, attribute: Attribute, name: Node, arguments: Sequence[ir.Expr]) -> ir.Expr:
        # Noted first, since a definition with a mistake in it cannot be built.
        self.index.note(name.span, attribute.symbol)
        value = attribute.build(arguments)
        self.index.note(name.span, attribute.symbol, value.type)
        return value

    @contextlib.contextmanager
    def reporting(self, *names: str) -> Iterator[None]:
        """Notes a mistake and goes on. `names` are what the failed step would have declared."""
        try:
            yield
        except RulesError as error:
            self.mistakes += error.diagnostics
            self.broken.update(map(fold, names))
            if len(self.mistakes) >= _MOST_MISTAKES:
                raise TooManyMistakes from None

    def object(self, span: Span, message: str, hint: str, *others: Label) -> None:
        """Notes what is a mistake in language 2, and only worth a warning in language 1."""
        self.objections.append(Diagnostic(message, (Label(span), *others), hint))

    def unknown(self, name: Node, message: str, hint: str) -> RulesError:
        return RulesError() if fold(name.text) in self.broken else mistake(name.span, message, hint)

    def declare(self, attribute: Attribute) -> None:
        others = self.attributes.setdefault(fold(attribute.name), [])
        for other in others:
            if other.parameters == attribute.parameters:
                whose = " and ".join(type.described for type in attribute.parameters)
                what = f"`{attribute.name}`" + (f" of {whose}" if whose else "")
                hint = REPLACE_IT
                if attribute.node.kind == "head":
                    hint += " To change it in some cases only, write `except that` before it."
                raise duplicate(what, attribute.node, other.node, hint)
        # The first that fits is the one meant, and that must not depend on the order of clauses.
        others.append(attribute)
        self.index.declare(attribute.symbol)
        others.sort(key=lambda each: list(map(str, each.parameters)))

    def declare_type(self, type: ir.Type, name: Node) -> None:
        if fold(name.text) in _BUILT_IN_TYPES:
            raise mistake(name.span, f"`{name.text}` is built in.", "Choose another name.")
        if first := self.types.get(fold(name.text)):
            raise duplicate(f"The type `{name.text}`", name, first[1])
        self.types[fold(name.text)] = type, name
        self.note_type(name, type)

    def note_type(self, name: Node, type: ir.Type) -> None:
        if declared := self.types.get(fold(type.name)):
            self.index.note(name.span, Symbol("type", type.name, declared[1].span), type)

    def named_type(self, name: str) -> ir.Type | None:
        declared = self.types.get(fold(name))
        return declared[0] if declared else _BUILT_IN_TYPES.get(fold(name))

    def plural_type(self, name: str) -> ir.Type | None:
        types = (*_BUILT_IN_TYPES.values(), *(type for type, _ in self.types.values()))
        return next((type for type in types if fold(ir.plural(str(type))) == fold(name)), None)

    def type_of(self, node: Node) -> ir.Type:
        """Resolves a written type, or a bare name."""
        match node:
            case ast.TruthType():
                return ir.TRUTH
            case ast.OptionalType():
                return ir.optional(self.type_of(node.inner))
        name = node if node.kind == "name" else node.named
        is_list = node.kind == "list_type"
        type = (self.plural_type(name.text) if is_list else None) or self.named_type(name.text)
        if type is None:
            hint = did_you_mean(
                name.text,
                [*_BUILT_IN_TYPES, *self.types],
                "A type is `number`, `text`, `date`, `yes or no`, a kind or a record.",
            )
            raise self.unknown(name, f"There is no kind or record called `{name.text}`.", hint)
        self.note_type(name, type)
        return ir.list_of(type) if is_list else type

    def parameter(self, node: ast.Parameter) -> ir.Variable:
        type, called = self.type_of(node.type), node.called
        if called is None and type.form in ("list", "truth"):
            hint = f"Write `{node.words} called` and then a name."
            raise mistake(node.span, "This needs a name of its own.", hint)
        return ir.Variable(called.text if called else str(type), type, span=(called or node).span)

    def values_of(self, kind: ir.Type) -> list[str]:
        return [meanings[kind] for meanings in self.values.values() if kind in meanings]

    def phase(self, reference: Node) -> str:
        name = reference if reference.kind == "name" else reference.one("name")
        if fold(name.text) not in self.phases:
            hint = did_you_mean(name.text, self.phases, f"Declare it: `phase the {name.text}`.")
            raise self.unknown(name, f"There is no phase `{name.text}`.", hint)
        declared = self.phases[fold(name.text)]
        self.index.note(name.span, Symbol("phase", declared.text, declared.span))
        return declared.text

    def phases_of(self, node: Node) -> tuple[str, ...]:
        """The phases after each `during` in `node`."""
        return tuple(self.phase(each) for during in node.all("during") for each in during.children)

    def report(self, name: Node) -> ir.Report:
        if fold(name.text) not in self.reports:
            hint = did_you_mean(name.text, self.reports, "Declare it with `report`.")
            raise self.unknown(name, f"There is no report `{name.text}`.", hint)
        report = self.reports[fold(name.text)]
        self.index.note(
            name.span, Symbol("report", report.name, self.nodes[report.origin].named.span)
        )
        return report

    def event_signature(self, phrase: Node) -> EventSignature:
        if fold(phrase.text) not in self.signatures:
            hint = did_you_mean(phrase.text, self.signatures, "Declare it with `input` or `event`.")
            raise self.unknown(phrase, f"There is no input or event `{phrase.text}`.", hint)
        signature = self.signatures[fold(phrase.text)]
        self.index.note(phrase.span, Symbol("event", signature.name, signature.node.named.span))
        return signature


@frozen
class Scope:
    """Where an expression stands: its rule, and the names that are bound there.

    In a sheet, `columns` has the cells that fill the fields of their names.
    """

    symbols: Symbols
    clause: str
    locals: Mapping[str, ir.Local] = Factory(dict)
    columns: Mapping[str, ir.Expr] = Factory(dict)

    @classmethod
    def of(cls, symbols: Symbols, rule: Rule) -> Scope:
        return cls(symbols, rule.clause)

    def binding(self, *variables: ir.Variable) -> Scope:
        """Each local has the span of its declaration."""
        bound = {fold(x.name.rstrip("'")): ir.Local(x.type, x.name, span=x.span) for x in variables}
        for name, each in bound.items():
            if each.span and each.span not in self.symbols.index.references:
                self.symbols.index.declare(Symbol("local", name, each.span), each.type)
        return evolve(self, locals={**self.locals, **bound})

    def variable(self, name: str, type: ir.Type, span: Span | None = None) -> ir.Variable:
        """An exception may have its own word for a parameter, which a loop must not capture."""
        aliased = {local.name for word, local in self.locals.items() if word != fold(name)}
        return ir.Variable(f"{name}'" if name in aliased else name, type, span=span)

    def origin(self, node: Node) -> ir.Origin:
        span = node.span
        version, path = self.symbols.version, span.source.path
        words = span.text.partition("\n")[0].strip() if node.kind in _BLOCKS else node.words
        amendment, language = version.numbers.get(path), version.languages.get(path, 1)
        origin = ir.Origin(self.clause, amendment, path, span.line, words, language, span)
        self.symbols.nodes.setdefault(origin, node)
        return origin


_BLOCKS = frozenset(
    [
        "kind",
        "table",
        "record",
        "definition",
        "adjusted",
        "input",
        "event",
        "when",
        "procedure",
        "strategy",
        "generator",
        "report",
        "show",
        "sheet",
        "example",
        "if",
        "for_each",
        "repeat",
    ]
)


def duplicate(what: str, second: Node, first: Node, hint: str = REPLACE_IT) -> RulesError:
    return mistake(second.span, f"{what} is declared twice.", hint, Label(first.span, "the first"))


def check_distinct(names: Sequence[tuple[str, Node]], what: str, hint: str = "") -> None:
    hint = hint or (_CALL_IT if what == "name" else "Remove or rename one.")
    seen: dict[str, Node] = {}
    for name, node in names:
        if fold(name) in seen:
            raise duplicate(f"The {what} `{name}`", node, seen[fold(name)], hint)
        seen[fold(name)] = node


def read_marks(node: Node, *allowed: str) -> tuple[str, ...]:
    """The phrases after commas in a heading. One that ends in `…` stands for any ending."""
    for mark in node.marks:
        text = fold(mark.text)
        if not any(
            text == each or (each[-1] == "…" and text.startswith(each[:-1])) for each in allowed
        ):
            choices = ", ".join(f"`{each}`" for each in allowed)
            hint = did_you_mean(text, allowed, f"The marks here are {choices}.")
            raise mistake(mark.span, f"`{mark.text}` means nothing here.", hint)
    return tuple(fold(mark.text) for mark in node.marks)
