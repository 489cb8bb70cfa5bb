"""The claims about one version: its gaps, clashes, faults, `always` claims and dead cases.

A definition is first taken alone. What is not proved of it so is judged where it is used.
"""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Sequence

from attrs import astuple

from rulec import ir
from rulec.compiler import CompiledRules
from rulec.lowering import Program
from rulec.proof import subjects
from rulec.proof.claims import Judged
from rulec.proof.definitions import DefinitionProver
from rulec.proof.in_play import Callers, PlayProver, proved_alone
from rulec.proof.solving import invariants
from rulec.proof.solving.cases import Bench
from rulec.proof.solving.invariants import Invariant
from rulec.proof.solving.rehearsal import program_of
from rulec.proof.symbolic.solver import remembered
from rulec.proof.symbolic.when_rules import WhenRule, may_refuse, when_rules
from rulec.telling.phrasebook import Phrasebook


def opened_claims(rules: CompiledRules) -> list[Judged]:
    """Gives every claim, with those about a definition judged alone."""

    def work() -> list[Judged]:
        program, bench = program_of(rules), Bench([rules])
        footprints = ir.Footprints(program.ruleset)
        provers = (DefinitionProver(program, x, bench) for x in subjects.written(program.ruleset))
        checks = (each for each in program.ruleset.properties if each.sort == "always")
        own = (x for each in provers for x in each.claims(footprints))
        return [*own, *_faults_in_play(program), *map(subjects.of_check, checks)]

    return remembered((astuple(rules.texts), "opened"), work)


def settled_in_play(
    rules: CompiledRules, known: Sequence[Invariant], pending: Sequence[Judged]
) -> list[Judged]:
    def work() -> list[Judged]:
        prover = PlayProver(program_of(rules), known, {x.site.id for x in pending}, Bench([rules]))
        return [*map(prover.settled, pending)]

    content = (
        astuple(rules.texts),
        ir.shape(tuple(x.condition for x in known)),
        [x.site for x in pending],
    )
    return remembered(content, work) if pending else []


def idle_rules(
    rules: CompiledRules, known: Sequence[Invariant], suspects: Iterable[WhenRule]
) -> list[Judged]:
    """Gives a claim for each of these `when` rules that is proved never to run."""
    opened = [subjects.of_rule(Phrasebook(rules.ruleset), "dead", each) for each in suspects]
    prover = PlayProver(program_of(rules), known, {x.site.id for x in opened}, Bench([rules]))
    return [x.but(verdict="proved", is_by_induction=True) for x in opened if prover.rules_out(x)]


def unproved_alone(rules: CompiledRules, ids: Collection[str] | None = None) -> list[Judged]:
    """Gives the clashes and faults, of these ids or all, that some state does not rule out."""

    def work() -> list[Judged]:
        program = program_of(rules)
        footprints = ir.Footprints(program.ruleset)
        wanted = (x for x in subjects.written(program.ruleset) if ids is None or x.id in ids)
        opened = [
            x for y in wanted for x in DefinitionProver(program, y, None).mistakes(footprints)
        ]
        opened += (x for x in _faults_in_play(program) if ids is None or x.site.id in ids)
        return [x for x in opened if x.is_open and not proved_alone(program, x)]

    content = astuple(rules.texts), "unproved", None if ids is None else sorted(ids)
    return remembered(content, work) if ids is None or ids else []


def likely_mistakes(rules: CompiledRules, suspects: Sequence[Judged]) -> list[Judged]:
    """Finds counterexamples. It takes each `always` on trust, so what it passes is not proved."""
    settled = settled_in_play(rules, invariants.as_claimed(program_of(rules).ruleset), suspects)
    return [each for each in settled if each.claim.verdict == "counterexample"]


def _faults_in_play(program: Program) -> Iterator[Judged]:
    """Opens a claim for each `when` rule, and for each other root that could fault at all."""
    ruleset, footprints = program.ruleset, ir.Footprints(program.ruleset)
    book, callers = Phrasebook(ruleset), Callers(program)
    for rule in when_rules(program).values():
        opened, used = subjects.of_rule(book, "fault", rule), footprints.of(rule.handler.body)
        may_fault = used.may_fault or used.asks or may_refuse(ruleset, rule, footprints)
        yield opened if may_fault else opened.but(verdict="proved")
    always = {each.name for each in ruleset.properties if each.sort == "always"}
    for root in callers.roots:
        used = callers.footprints[root.id]
        # An `always` that breaks down does not hold, so its own claim covers that.
        is_covered = root.sort in ("step", "sheet") or (
            root.sort == "check" and root.name in always
        )
        if not is_covered and (used.may_fault or used.asks):
            yield subjects.of_root(book, root)
