"""The machine's methods, and the tables through which a driver finds them."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from rulec import ir
from rulec.codegen.expressions import Code
from rulec.codegen.functions import (
    Body,
    cited,
    definition_body,
    empty_scope,
    indented,
    parameters_of,
)
from rulec.codegen.names import snake, string, tuple_of
from rulec.codegen.unit import Build, Unit, literal, options_of
from rulec.optimise.steps import STEP

RANDOM_ADVICE = "random"
"""Every choice can be left to this strategy, which takes any legal option."""

_ROWS = "Iterator[tuple[object, ...]]"


class Methods:
    """`by_clause` holds the class's methods, `functions` what needs no machine."""

    def __init__(self, unit: Unit) -> None:
        self._unit = unit
        self.by_clause: dict[str, list[str]] = {}
        self.functions: list[str] = []
        self.constants: list[str] = []
        self.tables: dict[str, str] = {}
        ruleset = unit.ruleset
        wanted = self._wanted()
        procedures = [each for each in ruleset.procedures if each.id in wanted.procedures]
        for procedure in procedures:
            unit.members.name(("procedure", procedure.id), snake(procedure.id))
        for event in ruleset.all_events:
            unit.members.name(("event", event.name), snake(event.name))
        for definition in ruleset.definitions:
            self._definition(definition)
        for procedure in procedures:
            self._acting(
                procedure.origin,
                unit.members["procedure", procedure.id],
                procedure.parameters,
                procedure.body,
            )
        for event in ruleset.events:
            self._event(event)
        self._table("INPUTS", ((input.name, self._input(input)) for input in ruleset.inputs))
        self._table("REPORTS", ((report.name, self._report(report)) for report in ruleset.reports))
        self._table(
            "STATISTICS",
            ((each.name, self._rows("statistic", each)) for each in ruleset.statistics),
        )
        if unit.is_tracing:
            self._table(
                "DEFINITIONS",
                ((each.id, unit.members["definition", each.id]) for each in ruleset.definitions),
            )
            if sheet := ruleset.sheet:
                row = ir.Type("record", "row")
                rows = [ir.Variable(name, row) for name in ("row", "previous row", "next row")]
                self.tables["SHEET"] = self._acting(
                    sheet.origin, unit.members.fresh("read_row"), rows, sheet.body, traced=False
                )
        if unit.build is Build.CHECKING:
            self._checks()

    def _wanted(self) -> ir.Footprint:
        """Procedures that only examples use stay out of a machine that has no examples."""
        ruleset = self._unit.ruleset
        examples = ruleset.examples if self._unit.build is Build.CHECKING else ()
        return self._unit.footprints.of(
            (ruleset.events, ruleset.inputs, ruleset.strategies, examples)
        )

    def _table(self, name: str, entries: Iterable[tuple[str, str]]) -> None:
        self.tables[name] = f"{{{', '.join(f'{string(key)}: {value}' for key, value in entries)}}}"

    def _method(
        self,
        origin: ir.Origin,
        name: str,
        parameters: Sequence[str],
        returns: str,
        body: Iterable[str],
        decorator: str = "",
    ) -> str:
        heading = f"def {name}({', '.join(('self', *parameters))}) -> {returns}:"
        lines = ["", cited(origin), *filter(None, [decorator]), heading, *indented(body)]
        self.by_clause.setdefault(origin.clause, []).extend(lines)
        return name

    def _acting(
        self,
        origin: ir.Origin,
        name: str,
        variables: Sequence[ir.Variable | ir.Parameter],
        statements: Sequence[ir.Statement],
        traced: bool = True,
    ) -> str:
        parameters, spell = parameters_of(self._unit, variables)
        return self._method(
            origin, name, parameters, "None", Body(self._unit, traced).block(spell, statements)
        )

    def _definition(self, definition: ir.Definition) -> None:
        unit, thing = self._unit, ("definition", definition.id)
        returns = unit.annotation(definition.type)
        if value := unit.constant(definition):
            self.constants += [
                cited(definition.origin),
                f"{unit.globals[thing]}: Final[{returns}] = {literal(value)}",
            ]
            return
        parameters, spell = parameters_of(unit, definition.parameters)
        body = list(definition_body(spell, definition))
        if thing in unit.globals:
            subject = [ir.Local(each.type, each.name) for each in definition.parameters]
            has_memo = unit.is_fast and unit.is_few_valued(subject)
            is_cached = _is_worth_caching(definition) and not has_memo
            cache = ["@functools.lru_cache(maxsize=4096)"] if is_cached else []
            heading = f"def {unit.globals[thing]}({', '.join(parameters)}) -> {returns}:"
            self.functions += ["", "", cited(definition.origin), *cache, heading, *indented(body)]
            return
        is_random = unit.footprints.of_callee(definition).is_random
        decorator = (
            f"@rt.traced({string(definition.id)})" if unit.is_tracing and not is_random else ""
        )
        parameters = ["random: rt.Random", *parameters] if is_random else parameters
        self._method(definition.origin, unit.members[thing], parameters, returns, body, decorator)

    def _event(self, event: ir.Event) -> str:
        unit, name = self._unit, self._unit.members["event", event.name]
        if len(event.handlers) == 1 and not event.handlers[0].phases:
            return self._acting(
                event.handlers[0].origin, name, event.parameters, event.handlers[0].body
            )
        parameters, spell = parameters_of(unit, event.parameters)
        arguments = ", ".join(code.text for code in spell.locals.values())
        body = ["began_in = self.phase"] if any(each.phases for each in event.handlers) else []
        for handler in event.handlers:
            method = unit.members.fresh(
                snake(f"{event.name} {handler.stage.replace(' stage ', ' ')}")
            )
            self._acting(handler.origin, method, event.parameters, handler.body)
            call = f"self.{method}({arguments})"
            phases = tuple_of(map(string, handler.phases))
            body += [f"if began_in in {phases}:", f"    {call}"] if handler.phases else [call]
        return self._method(event.origin, name, parameters, "None", body or ["pass"])

    def _input(self, input: ir.Input) -> str:
        unit, event = self._unit, input.event

        def term(role: str, value: ir.Expr, given: Sequence[ir.Parameter] = ()) -> str:
            parameters, spell = parameters_of(unit, given)
            name = unit.members.fresh(snake(f"{role} {event.name}"))
            return self._method(
                event.origin,
                name,
                parameters,
                unit.annotation(value.type),
                [f"return {spell(value)}"],
            )

        parts = [self._event(event), tuple_of(map(string, input.phases))]
        if input.guard:
            parts.append(f"guard={term('can', input.guard)}")
        parameters = []
        for place, parameter in enumerate(event.parameters):
            before, terms = event.parameters[:place], [string(parameter.name)]
            if options := options_of(parameter):
                terms.append(f"options={term(f'{parameter.name} options when', options, before)}")
            if parameter.condition:
                terms.append(
                    f"condition={term(f'takes {parameter.name} when', parameter.condition, before)}"
                )
            parameters.append(f"rt.Parameter({', '.join(terms)})")
        if parameters:
            parts.append(f"parameters={tuple_of(parameters)}")
        if input.chooser:
            parts.append(f"chooser={term('chooser when', input.chooser)}")
        advice = self._advice(input)
        if step := advice.pop(STEP, None):
            parts.append(f"step={step}")
        if advice:
            parts.append(
                f"advice={{{', '.join(f'{string(key)}: {name}' for key, name in advice.items())}}}"
            )
        return f"rt.Input({', '.join(parts)})"

    def _advice(self, input: ir.Input) -> dict[str, str]:
        unit, event = self._unit, input.event
        types = ", ".join(unit.annotation(parameter.type) for parameter in event.parameters)
        returns = f"tuple[{types or '()'}] | None"

        def method(origin: ir.Origin, verb: str, body: Iterable[str]) -> str:
            name = unit.members.fresh(snake(f"{verb} {event.name}"))
            return self._method(origin, name, ["random: rt.Random"], returns, body)

        advice = {}
        is_drawable = all(map(options_of, event.parameters))
        if input.manner == "chance" or (input.manner == "chosen" and is_drawable):
            advice[""] = method(event.origin, "draw", self._drawing(event, at_random=True))
            if input.manner == "chosen":
                advice[RANDOM_ADVICE] = advice[""]
        elif input.manner in ("default", "automatic"):
            advice[""] = method(event.origin, "default", self._drawing(event, at_random=False))
        for strategy in unit.ruleset.strategies:
            if strategy.input == event.name:
                body = list(Body(unit, traced=False).block(empty_scope(unit), strategy.body))
                ending = (
                    []
                    if strategy.body and isinstance(strategy.body[-1], ir.Give)
                    else ["return None"]
                )
                advice[strategy.name] = method(
                    strategy.origin, f"advise {strategy.name}", body + ending
                )
        return advice

    def _drawing(self, event: ir.Event, at_random: bool) -> Iterable[str]:
        spell, names = empty_scope(self._unit), []
        for parameter in event.parameters:
            options = options_of(parameter)
            assert options
            value = spell.pick(options) if at_random else f"rt.item(1, {spell(options)})"
            if parameter.condition:
                value = f"{value} if {spell.code(parameter.condition).within(1)} else None"
            name, spell = spell.variable(parameter.name, parameter.type)
            names.append(name)
            yield f"{name} = {value}"
        yield f"return {tuple_of(names)}"

    def _report(self, report: ir.Report) -> str:
        columns = tuple_of(string(column.name) for column in report.columns)
        return f"rt.Report({columns}, {self._rows('report', report)})"

    def _rows(self, sort: str, source: ir.Report | ir.Statistic) -> str:
        name = self._unit.members.fresh(snake(f"{sort} {source.name}"))
        body = Body(self._unit, traced=False).block(empty_scope(self._unit), source.body)
        return self._method(source.origin, name, (), _ROWS, body)

    def _checks(self) -> None:
        unit, ruleset, spell = self._unit, self._unit.ruleset, empty_scope(self._unit)
        self._table(
            "EXAMPLES",
            (
                (
                    each.name,
                    self._acting(
                        each.origin,
                        unit.members.fresh(snake(f"example {each.name}")),
                        (),
                        each.body,
                    ),
                )
                for each in ruleset.examples
            ),
        )
        properties = []
        for claim in ruleset.properties:
            inner = spell
            for place, let in enumerate(claim.remembered):
                inner = inner.binding(let.name, Code(f"_earlier[{place}]"))
            remember = tuple_of(spell(let.value) for let in claim.remembered)
            holds = f"lambda self, *_earlier: {inner(claim.condition)}"
            properties.append((claim.name, f"rt.Property(lambda self: {remember}, {holds})"))
        self._table("PROPERTIES", properties)
        self.tables["PROSE"] = (
            f"lambda self: {tuple_of(spell(each.text) for each in ruleset.paragraphs)}"
        )


def _is_worth_caching(definition: ir.Definition) -> bool:
    """A lookup in the cache costs about as much as three comparisons or one call."""
    if any(each.type.core.form == "record" for each in definition.parameters):
        return False
    nodes = list(ir.walk(definition))
    return len(nodes) > 12 or any(isinstance(each, ir.Query) for each in nodes)
