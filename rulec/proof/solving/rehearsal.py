"""Runs a root on a real machine, and notes the sites that it comes to."""

from __future__ import annotations

import functools
import itertools
from collections.abc import Callable, Sequence
from typing import cast

from rulec import ir, runtime
from rulec.codegen import Build
from rulec.compiler import CompiledRules
from rulec.engine.moments import FOREIGN_VALUE, Aftermath, Moment, Outcome, Probe
from rulec.engine.trace import Step
from rulec.engine.tracer import Tracer
from rulec.lowering import Program, lower
from rulec.proof.solving.roots import Root
from rulec.proof.symbolic.execution import Site
from rulec.proof.symbolic.when_rules import when_rules
from rulec.runtime import Value, Values
from rulec.telling.phrasebook import Phrasebook

Dealer = Callable[[runtime.Question], Value]


@functools.lru_cache(maxsize=4)
def program_of(rules: CompiledRules) -> Program:
    return lower(rules.ruleset)


class Spotter:
    """`sighted` has each site that a traced machine has come to, with what the machine said."""

    def __init__(self, rules: CompiledRules, tracer: Tracer) -> None:
        self.sighted: dict[Site, str] = {}
        self._tracer = tracer
        self._rules = when_rules(program_of(rules)).values()

    def around(self, dealer: Dealer) -> Dealer:
        def asked(question: runtime.Question) -> Value:
            self.sighted |= self._sites_of(question)
            return dealer(question)

        return asked

    def _sites_of(self, question: runtime.Question) -> dict[Site, str]:
        tracer, id = self._tracer, question.definition
        if not question.clash:
            return {Site("gap", id, (*filter(None, [tracer.origin]),)): question.text}
        fired = {tracer.origins[each] for each in tracer.fired}
        origins = (x.origin for x in tracer.ruleset.definition[id].modifiers)
        applying = [x for x in origins if x in fired and x.citation in dict(question.clash)]
        book, type = Phrasebook(tracer.ruleset), tracer.ruleset.definition[id].type
        claims = (
            f"{clause} says {book.value(type, value).text}" for clause, value in question.clash
        )
        said = f"Clause {'; '.join(claims)}."
        return {Site("clash", id, pair): said for pair in itertools.combinations(applying, 2)}

    def faulted(self, cause: str, root: Root | None = None) -> list[Site]:
        """Notes a fault in all that was running."""
        tracer, running = self._tracer, set(self._tracer.running)
        ids = [tracer.ruleset.definition[each].matter for each in tracer.evaluating]
        ids += (x.id for x in self._rules if any(y.origin in running for y in x.handler.body))
        sites = [Site("fault", each) for each in (*ids, *([root.id] if root else ()))]
        self.sighted |= dict.fromkeys(sites, cause)
        return sites


class Rehearser:
    """Runs roots in states that are made up."""

    def __init__(self, rules: CompiledRules, build: Build) -> None:
        self.probe, self._has_checks = Probe(rules, build), build is Build.CHECKING
        self.spotter = Spotter(rules, self.probe.tracer)

    def run(self, root: Root, moment: Moment, dealer: Dealer, luck: runtime.Random) -> Outcome:
        probe, tracer, spotter = self.probe, self.probe.tracer, self.spotter
        tracer.dealer, tracer.fired, spotter.sighted = spotter.around(dealer), set(), {}
        if root.sort == "definition":
            outcome = probe.outcome(moment, luck=luck)
            if outcome.cause:
                spotter.faulted(outcome.cause)
            return outcome
        value = None
        try:
            if root.sort in ("step", "event"):
                value = self._played(root, moment)
            else:
                machine = probe.machine_at(moment)
                tracer.open(Step(""))
                observe(root, machine, moment.subject, luck)
        except runtime.Fault as fault:
            spotter.faulted(str(fault), root)
            return Outcome(None, None, True, tracer.origin, tracer.reads, str(fault))
        except FOREIGN_VALUE:
            return Outcome(None, None, True, None, tracer.reads)
        # A place that is changed counts as read, so that the case says what it was.
        reads = probe.state_in(moment, value.touched) if value else tracer.reads
        return Outcome(cast(Value, value), None, False, None, reads)

    def _played(self, root: Root, moment: Moment) -> Aftermath | None:
        """Keeps only the places that have really changed."""
        probe, machine = self.probe, self.probe.machine_at(moment)
        checks = [x for x in probe.ruleset.properties if x.sort == "always" and self._has_checks]
        due = [x for x in checks if not x.remembered or _is_due(x, machine)]
        earlier = {
            x.name: machine.PROPERTIES[x.name].remember(machine) for x in due if x.remembered
        }
        if (aftermath := probe.set_off(moment)) is None:
            return None
        if aftermath.refusal:
            if root.is_in_play and probe.ruleset.input[root.name].manner == "automatic":
                self.spotter.faulted(aftermath.refusal)
            return aftermath
        for each in (x for x in due if _is_due(x, machine)):
            if not _holds(machine, each, earlier.get(each.name, ())):
                self.spotter.sighted[Site("always", each.name)] = ""
        before = probe.state_in(moment, aftermath.written)
        return aftermath._replace(
            written={x: y for x, y in aftermath.written.items() if before[x] != y}
        )


def _is_due(check: ir.Property, machine: runtime.Machine) -> bool:
    return not check.phases or machine.phase in check.phases


def _holds(machine: runtime.Machine, check: ir.Property, earlier: Values) -> bool:
    try:
        return machine.PROPERTIES[check.name].holds(machine, *earlier)
    except runtime.Fault:
        return False


def observe(
    root: Root, machine: runtime.Machine, arguments: Sequence[Value] | None, luck: runtime.Random
) -> None:
    """Works out a root that changes nothing, if it is due. A prompt follows `arguments`."""
    match root.sort:
        case "report":
            list(machine.REPORTS[root.name].rows(machine))
        case "statistic" if machine.phase == ir.GAME_OVER:
            list(machine.STATISTICS[root.name](machine))
        case "check" if _is_in_phase(root, machine):
            terms = machine.PROPERTIES[root.name]
            earlier = terms.remember(machine) if root.parameters else ()
            terms.holds(machine, *(arguments or earlier))
        case "advice" if machine.accepts(root.name):
            input = machine.INPUTS[root.name]
            advise = input.default if root.advice is None else input.advice[root.advice]
            assert advise
            advise(machine, luck)
        case "prompt" if machine.accepts(root.name):
            _prompt(machine.INPUTS[root.name], machine, arguments or ())


def _is_in_phase(root: Root, machine: runtime.Machine) -> bool:
    phases = [each.value for each in ir.find(root.conditions, ir.Literal)]
    return not phases or machine.phase in phases


def _prompt(input: runtime.Input, machine: runtime.Machine, arguments: Sequence[Value]) -> None:
    for words in filter(None, (input.chooser, input.question, input.help)):
        words(machine)
    for place, each in enumerate(input.parameters[: len(arguments) + 1]):
        earlier = arguments[:place]
        if each.condition is None or each.condition(machine, *earlier):
            for part in filter(None, (each.options, each.fewest, each.most, each.question)):
                part(machine, *earlier)
    if input.query and len(arguments) == len(input.parameters):
        input.query(machine, *arguments)
