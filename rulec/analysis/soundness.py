"""Checks that need the whole ruleset: what each part may do, and the order of play."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence

from rulec import ir
from rulec.analysis.leaks import check_leaks
from rulec.analysis.objections.choices import check_choices_are_offered
from rulec.analysis.objections.guards import check_guards
from rulec.analysis.ranges import check_constants
from rulec.analysis.symbols import Symbols
from rulec.diagnostics import Diagnostic, Label, Span, mistake
from rulec.english import listed

MOST_STEPS = 20_000_000


def check_soundness(symbols: Symbols, ruleset: ir.Ruleset) -> None:
    footprints = ir.Footprints(ruleset)

    def span(origin: ir.Origin) -> Span:
        return symbols.nodes[origin].span

    try:
        callees: tuple[ir.Callee, ...] = (*ruleset.procedures, *ruleset.events)
        for callee in callees:
            footprints.of_callee(callee)
    except ir.CycleError as error:
        first, *others = (span(callee.origin) for callee in error.cycle)
        hint = "An entry must come to an end. Use `for each`, or an `automatic` input."
        raise mistake(first, "This sets itself off again.", hint, *map(Label, others)) from None
    _check_work(symbols, ruleset)
    for origin, what, logic, forbidden in _restricted(ruleset):
        with symbols.reporting():
            _check_powers(span(origin), what, footprints.of(logic), forbidden)
    for event in ruleset.all_events:
        for one, other, shared in _contested(event.handlers, footprints):
            with symbols.reporting():
                raise mistake(
                    span(other.origin),
                    f"Two rules apply {one.stage}, and their order matters to {shared}.",
                    "Put one of them `before stage` or `after stage`, or join them.",
                    Label(span(one.origin), "the other"),
                )
    _check_phases(symbols, ruleset, footprints)
    check_guards(symbols, ruleset, footprints)
    check_choices_are_offered(symbols, ruleset)
    check_constants(symbols, ruleset)
    check_leaks(symbols, ruleset)
    for example in ruleset.examples:
        used = (ruleset.procedure[name] for name in footprints.of(example).procedures)
        if not any(map(_is_expectation, ir.walk((example, *used)))):
            message, hint = "This example expects nothing.", "End it with an `expect` line."
            symbols.mistakes.append(Diagnostic(message, (Label(span(example.origin)),), hint))


def _check_work(symbols: Symbols, ruleset: ir.Ruleset) -> None:
    """Blames the lightest rule over the limit, since the heavier ones may only be using it."""
    workloads = ir.Workloads(ruleset)
    logic = [(origin, body) for origin, _, body, _ in _restricted(ruleset)]
    logic += [(definition.origin, definition) for definition in ruleset.definitions]
    steps = [(workloads.of(body).steps, origin) for origin, body in logic]
    if over := [each for each in steps if each[0] > MOST_STEPS]:
        raise mistake(
            symbols.nodes[min(over, key=lambda each: each[0])[1]].span,
            f"This could take over {MOST_STEPS:,} steps, which is the limit.",
            "Loop over shorter lists, or work a value out once and keep it in a state.",
        )


def _is_expectation(node: object) -> bool:
    is_refusal = isinstance(node, ir.Call) and node.sort == "refused input"
    return is_refusal or isinstance(node, ir.Expect | ir.ExpectQuestion | ir.ExpectOutput)


def _restricted(ruleset: ir.Ruleset) -> Iterator[tuple[ir.Origin, str, object, str]]:
    """Yields each piece of logic, with the powers that it must do without."""
    for event in ruleset.all_events:
        for handler in event.handlers:
            yield handler.origin, "A `when` rule", handler.body, "luck script"
    for input in ruleset.inputs:
        terms = input.guard, input.chooser, input.event.parameters, input.question, input.help
        yield input.event.origin, "An input's terms", (*terms, input.query), "luck asking"
    for strategy in ruleset.strategies:
        yield strategy.origin, "A strategy or generator", strategy.body, "asking"
    reports: tuple[ir.Report | ir.Statistic, ...] = (*ruleset.reports, *ruleset.statistics)
    for report in reports:
        yield report.origin, "A report or statistic", report.body, "luck asking"
    for claim in ruleset.properties:
        yield claim.origin, f"An `{claim.sort}`", claim, "luck asking"
    for example in ruleset.scripts:
        yield example.origin, "An example", example.body, "luck"
    for procedure in ruleset.procedures:
        yield procedure.origin, "A procedure", procedure.body, "luck"
    for state in ruleset.states:
        yield state.origin, "A starting value", state.start, "luck asking state"
    for paragraph in ruleset.paragraphs:
        yield paragraph.origin, "Prose", paragraph.text, "luck asking state"
    if ruleset.sheet:
        yield ruleset.sheet.origin, "A sheet", ruleset.sheet.body, "luck asking state"


def _check_powers(span: Span, what: str, footprint: ir.Footprint, forbidden: str) -> None:
    if "luck" in forbidden and footprint.is_random:
        hint = "Chance enters a game as an input that is `left to chance`."
        raise mistake(span, f"{what} cannot use a random value.", hint)
    if "asking" in forbidden and footprint.asks:
        hint = "Keep the answer in a state when the game needs it, and use that state here."
        raise mistake(span, f"{what} cannot use a definition that may ask the dealer.", hint)
    if "state" in forbidden and footprint.reads:
        names = listed((f"`{name}`" for name in sorted(footprint.reads)), "and")
        raise mistake(
            span, f"{what} cannot depend on {names}.", "Use only what never changes in a game."
        )
    if "script" in forbidden and footprint.is_script:
        hint = "A procedure that makes entries or expects something is for examples alone."
        raise mistake(span, f"{what} cannot make entries or expect anything.", hint)


def _contested(
    handlers: Sequence[ir.Handler], footprints: ir.Footprints
) -> Iterator[tuple[ir.Handler, ir.Handler, str]]:
    """Yields the pairs of rules in one stage and phase where one changes what the other uses."""
    writers: dict[tuple[str, str], list[int]] = defaultdict(list)
    readers: dict[tuple[str, str], list[int]] = defaultdict(list)
    for place, handler in enumerate(handlers):
        found, shared = footprints.of(handler.body), defaultdict(list)
        for state in sorted(found.reads | found.writes):
            key, is_written = (handler.stage, state), state in found.writes
            for earlier in writers[key] + (readers[key] if is_written else []):
                shared[earlier].append(f"`{state}`")
            (writers if is_written else readers)[key].append(place)
        for earlier, states in sorted(shared.items()):
            phases = handlers[earlier].phases
            if not (phases and handler.phases and set(phases).isdisjoint(handler.phases)):
                yield handlers[earlier], handler, listed(states, "and")


def _check_phases(symbols: Symbols, ruleset: ir.Ruleset, footprints: ir.Footprints) -> None:
    transitions = footprints.transitions()
    reached = {ruleset.opening}
    while more := {to for start, _, to in transitions if start in reached} - reached:
        reached |= more
    for name in symbols.phases.values():
        with symbols.reporting():
            if name.text not in reached:
                hint = f"Add `go to the {name.text}` to a rule of another phase, or remove it."
                raise mistake(name.span, f"The game can never reach the phase `{name.text}`.", hint)
            if not any(start == name.text != to for start, _, to in transitions):
                hint = "Give it an input whose rule says `go to` or `end the game`."
                raise mistake(name.span, f"The game can never leave the phase `{name.text}`.", hint)
    if ir.GAME_OVER not in reached and not symbols.mistakes:
        hint = "Some rule must say `end the game`."
        raise mistake(symbols.version.header.named.span, "This game can never end.", hint)
