"""The machine's methods, and the tables through which a driver finds them."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from rulec import ir
from rulec.codegen.expressions import Code, Expressions
from rulec.codegen.fast import FastExpressions
from rulec.codegen.names import snake, string, tuple_of
from rulec.codegen.statements import Body, cited, indented
from rulec.codegen.tracing import TracedExpressions, TracedFunction, TracedProcedure, TracedReport
from rulec.codegen.unit import Build, PythonUnit, literal
from rulec.lowering import Function


def empty_scope(unit: PythonUnit) -> Expressions:
    if unit.is_tracing:
        return TracedExpressions(unit, {})
    return (FastExpressions if unit.build is Build.FAST else Expressions)(unit, {})


class Methods:
    """`by_clause` holds the class's methods, `functions` what needs no machine."""

    def __init__(self, unit: PythonUnit) -> None:
        self._unit = unit
        self.by_clause: dict[str, list[str]] = {}
        self.functions: list[str] = []
        self.constants: list[str] = []
        self.tables: dict[str, str] = {}

    def write_all(self) -> None:
        unit, ruleset = self._unit, self._unit.ruleset
        # Procedures that only examples use stay out of a machine that has no examples.
        examples = ruleset.scripts if unit.build is Build.CHECKING else ()
        wanted = unit.footprints.of((ruleset.events, ruleset.inputs, ruleset.strategies, examples))
        procedures = [each for each in ruleset.procedures if each.id in wanted.procedures]
        for procedure in procedures:
            unit.members.name(("procedure", procedure.id), snake(procedure.id))
        for event in ruleset.all_events:
            unit.members.name(("event", event.name), snake(event.name))
        for function in unit.program.functions.values():
            self.function(function)
        for procedure in procedures:
            self.procedure(procedure)
        for event in ruleset.events:
            self.event(event.name)
        self._table("INPUTS", {each.name: self.input(each) for each in ruleset.inputs})
        self._table("REPORTS", {each.name: self.report(each) for each in ruleset.reports})
        self._table("STATISTICS", {x.name: self._rows("statistic", x) for x in ruleset.statistics})
        if unit.is_tracing:
            ids = unit.program.functions
            self._table("DEFINITIONS", {id: unit.members["definition", id] for id in ids})
            events = (each.name for each in ruleset.events)
            self._table("EVENTS", {name: unit.members["event", name] for name in events})
            if sheet := ruleset.sheet:
                rows = [ir.Variable(name, ir.ROW) for name in ("row", "previous row", "next row")]
                parameters, spell = self._parameters(rows)
                name, body = unit.members.fresh("read_row"), Body(unit).block(spell, sheet.body)
                self.tables["SHEET"] = self._method(sheet.origin, name, parameters, "None", body)
        if unit.build is Build.CHECKING:
            self._checks()

    def function(self, function: Function) -> None:
        unit, thing = self._unit, ("definition", function.id)
        returns = unit.annotation(function.type)
        if value := unit.constant(function.id):
            line = f"{unit.globals[thing]}: {unit.imported('Final')}[{returns}] = {literal(value)}"
            self.constants += [cited(function.origin), line]
            return
        parameters, spell = self._parameters(function.parameters)
        writer = (TracedFunction if unit.is_tracing else Body)(unit, function)
        body = writer.block(spell, function.body)
        if thing not in unit.globals:
            if unit.is_random(function.id):
                parameters.insert(0, "random: rt.Random")
            self._method(function.origin, unit.members[thing], parameters, returns, body)
            return
        self.functions += ["", "", cited(function.origin)]
        if _is_worth_caching(function):
            self.functions.append(f"@{unit.imported('functools')}.lru_cache(maxsize=4096)")
        heading = f"def {unit.globals[thing]}({', '.join(parameters)}) -> {returns}:"
        self.functions += [heading, *indented(body)]

    def procedure(self, procedure: ir.Procedure, sort: str = "procedure", event: str = "") -> str:
        """A handler has the parameters of its `event`."""
        unit = self._unit
        parameters, spell = self._parameters(procedure.parameters)
        owner = ("event", event) if event else (sort, procedure.id)
        for place, each in enumerate(procedure.parameters):
            if isinstance(spell, TracedExpressions):
                spell = spell.with_slot(each.name, unit.slot((*owner, place)))
        name = unit.members.name((sort, procedure.id), snake(procedure.id))
        body = (TracedProcedure if unit.is_tracing else Body)(unit).block(spell, procedure.body)
        return self._method(procedure.origin, name, parameters, "None", body)

    def event(self, name: str) -> str:
        unit, dispatch = self._unit, self._unit.program.dispatches[name]
        if not dispatch.handlers:
            return self.procedure(dispatch.main, "event")
        for handler in dispatch.handlers:
            self.procedure(handler, "handler", name)
        parameters, spell = self._parameters(dispatch.main.parameters)
        method, body = unit.members["event", name], Body(unit).block(spell, dispatch.main.body)
        return self._method(dispatch.main.origin, method, parameters, "None", body)

    def input(self, input: ir.Input) -> str:
        unit, event = self._unit, input.event

        def term(role: str, value: ir.Expr, given: Sequence[ir.Parameter] = ()) -> str:
            parameters, spell = self._parameters(given)
            name, type = (
                unit.members.fresh(snake(f"{role} {event.name}")),
                unit.annotation(value.type),
            )
            return self._method(event.origin, name, parameters, type, [f"return {spell(value)}"])

        parts = [self.event(event.name), tuple_of(map(string, input.phases))]
        if input.guard:
            parts.append(f"guard={term('can', input.guard)}")
        parameters = []
        for place, each in enumerate(event.parameters):
            before, terms = event.parameters[:place], [string(each.name)]
            if each.domain:
                terms.append(f"options={term(f'{each.name} options when', each.domain, before)}")
            if each.weights:
                terms.append(f"weights={term(f'{each.name} weights when', each.weights, before)}")
            if each.condition:
                terms.append(f"condition={term(f'takes {each.name} when', each.condition, before)}")
            if several := each.several:
                for role, count in (("fewest", several.fewest), ("most", several.most)):
                    if count:
                        terms.append(f"{role}={term(f'{role} {each.name} when', count, before)}")
            if each.question and unit.is_tracing:
                terms.append(f"question={term(f'ask {each.name} when', each.question, before)}")
            parameters.append(f"rt.Parameter({', '.join(terms)})")
        if parameters:
            parts.append(f"parameters={tuple_of(parameters)}")
        if input.chooser:
            parts.append(f"chooser={term('chooser when', input.chooser)}")
        for role, words in (("question", input.question), ("help", input.help)):
            if words and unit.is_tracing:
                parts.append(f"{role}={term(f'{role} when', words)}")
        if input.query and unit.is_tracing:
            parts.append(f"query={term('query when', input.query, event.parameters)}")
        advice = {x.name: self._strategy(x, event) for x in unit.program.advice[input.name]}
        if (default := unit.program.defaults.get(input.name)) and unit.is_tracing:
            parts.append(f"default={self._strategy(default, event)}")
        if advice:
            parts.append(f"advice={_dictionary(advice)}")
        return f"rt.Input({', '.join(parts)})"

    def report(self, report: ir.Report) -> str:
        columns = tuple_of(string(column.name) for column in report.columns)
        parts = [columns, self._rows("report", report)]
        if self._unit.is_tracing and (audience := self._unit.program.audiences.get(report.name)):
            parts.append(self._rows("audience of", audience))
        return f"rt.Report({', '.join(parts)})"

    def _table(self, name: str, entries: dict[str, str]) -> None:
        self.tables[name] = _dictionary(entries)

    def _parameters(
        self, variables: Sequence[ir.Variable | ir.Parameter]
    ) -> tuple[list[str], Expressions]:
        """Annotates each parameter, and gives the scope in which they are bound."""
        spell, written = empty_scope(self._unit), []
        for variable in variables:
            name, spell = spell.variable(variable.name, variable.type)
            written.append(f"{name}: {self._unit.annotation(variable.type)}")
        return written, spell

    def _method(
        self,
        origin: ir.Origin,
        name: str,
        parameters: Sequence[str],
        returns: str,
        body: Iterable[str],
    ) -> str:
        heading = f"def {name}({', '.join(('self', *parameters))}) -> {returns}:"
        lines = ["", cited(origin), heading, *indented(body)]
        self.by_clause.setdefault(origin.clause, []).extend(lines)
        return name

    def _strategy(self, strategy: ir.Strategy, event: ir.Event) -> str:
        unit = self._unit
        types = ", ".join(unit.annotation(parameter.type) for parameter in event.parameters)
        body = Body(unit).block(empty_scope(unit), strategy.body)
        if not isinstance(strategy.body[-1], ir.Give):
            body.append("return None")
        name = unit.members.fresh(snake(f"{strategy.sort} {strategy.name} {event.name}"))
        returns = f"tuple[{types or '()'}] | None"
        return self._method(strategy.origin, name, ["random: rt.Random"], returns, body)

    def _rows(self, sort: str, source: ir.Report | ir.Statistic) -> str:
        unit = self._unit
        name = unit.members.fresh(snake(f"{sort} {source.name}"))
        body = (TracedReport if unit.is_tracing else Body)(unit).block(
            empty_scope(unit), source.body
        )
        return self._method(
            source.origin, name, (), f"{unit.imported('Iterator')}[rt.Values]", body
        )

    def _checks(self) -> None:
        ruleset, spell = self._unit.ruleset, empty_scope(self._unit)
        examples = (ir.Procedure(each.origin, each.name, (), each.body) for each in ruleset.scripts)
        self._table("EXAMPLES", {each.id: self.procedure(each, "example") for each in examples})
        properties = {}
        for claim in ruleset.properties:
            inner = spell
            for place, let in enumerate(claim.remembered):
                inner = inner.binding(let.name, Code(f"_earlier[{place}]"))
            remember = tuple_of(spell(let.value) for let in claim.remembered)
            holds = f"lambda self, *_earlier: {inner(claim.condition)}"
            properties[claim.name] = f"rt.Property(lambda self: {remember}, {holds})"
        self._table("PROPERTIES", properties)
        texts = tuple_of(tuple_of(map(spell, each.pieces)) for each in ruleset.paragraphs)
        self.tables["PROSE"] = f"lambda self: {texts}"


def _dictionary(entries: dict[str, str]) -> str:
    return f"{{{', '.join(f'{string(key)}: {value}' for key, value in entries.items())}}}"


def _is_worth_caching(function: Function) -> bool:
    """A lookup in the cache costs about as much as three comparisons or one call."""
    if any(each.type.core.form == "record" for each in function.parameters):
        return False
    nodes = list(ir.walk(function))
    return len(nodes) > 12 or any(isinstance(each, ir.Query) for each in nodes)
