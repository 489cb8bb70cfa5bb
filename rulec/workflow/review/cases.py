"""Concrete cases whose result a draft changes, each ready to be kept as an example."""

from __future__ import annotations

import functools
import re
from collections.abc import Iterator, Sequence
from typing import Literal

from attrs import evolve, frozen

from rulec import ir
from rulec.compiler import CompiledRules
from rulec.diagnostics import RulesError
from rulec.engine import unparse
from rulec.engine.display import statement, topic, words
from rulec.engine.examples.lenient import surprises_in
from rulec.engine.examples.running import run_example
from rulec.engine.moments import Moment, Outcome, Probe, examples_of
from rulec.english import joined
from rulec.runtime import Value
from rulec.serialise import JsonObject
from rulec.syntax import LANGUAGE, fold, indented, parse_rule, title
from rulec.versions import DRAFT, Version, assemble, members_of
from rulec.versions.assembly import as_amendment
from rulec.versions.members import composed
from rulec.workflow.drafting.edits import under
from rulec.workflow.drafting.example_updates import (
    Mend,
    Shift,
    StateShift,
    example_title,
    expectations_in,
    free_title,
    state_shifts,
)

Oddity = Literal["", "set-up missing", "set-up late", "nothing", "a tie"]

_MOST_FROM_EXAMPLES = 2


@frozen
class ChangedCase:
    """`story` says what comes before its results. `wordings` are ways to write its example."""

    name: str
    clause: str
    story: tuple[str, ...]
    shifts: tuple[Shift, ...]
    wordings: tuple[tuple[str, ...], ...]
    oddity: Oddity = ""

    @property
    def changes(self) -> str:
        return self.named(self.name)

    def named(self, name: str) -> str:
        return under(self.clause, f"example {title(name)}", indented("\n".join(self.wordings[0])))

    def is_kept_in(self, version: Version) -> bool:
        """Whether the version has this case as an example, under any name."""
        body = members_of(
            parse_rule("\n".join(['example ""', *map(indented, self.wordings[0])]), LANGUAGE)
        )
        return any(members_of(each) == body for each in version.examples.values())

    def to_json(self) -> JsonObject:
        shifts = [{"what": x.what, "before": x.was, "after": x.now} for x in self.shifts]
        return {
            "name": self.name,
            "given": list(self.story),
            "changes": shifts,
            "odd": self.oddity or None,
            "example": self.changes,
        }


def value_case(
    old: Probe, new: Probe, moment: Moment, clause: str, oddity: Oddity = ""
) -> ChangedCase | None:
    """Makes a case with no more state than it takes for both versions to answer as they do."""
    was, now = old.outcome(moment), new.outcome(moment)
    if now.fault or now.question or was.result == now.result:
        return None

    def is_same(less: Moment) -> bool:
        return (old.outcome(less).result, new.outcome(less).result) == (was.result, now.result)

    moment = new.least(moment._replace(state={**was.reads, **now.reads}), is_same)
    return case_of(new.ruleset, moment, told(was), now.value, clause, oddity)


def case_of(
    ruleset: ir.Ruleset, moment: Moment, was: str, value: Value, clause: str, oddity: Oddity
) -> ChangedCase:
    definition = ruleset.definition[moment.definition]
    say = functools.partial(_unnumbered, ruleset)
    claim = statement(definition, moment.subject, value, say)
    story = tuple(
        f"the game is in the {each}"
        if id == ir.PHASE
        else statement(ruleset.state[id], key, each, say)
        for (id, key), each in moment.state.items()
    )
    wordings = examples_of(ruleset, moment, unparse.literal(ruleset, definition.type, value))
    shift = Shift(topic(definition, moment.subject, say), was, say(value))
    return ChangedCase(example_title(claim), clause, story, (shift,), tuple(wordings), oddity)


def is_tie(ruleset: ir.Ruleset, logic: object) -> bool:
    """Whether it rests on those with the most or the fewest of something."""
    used = ir.with_definitions(ruleset, logic)
    return any(each.operation in ("most", "fewest") for each in ir.find(used, ir.Query))


def told(outcome: Outcome) -> str:
    return (
        "left to the dealer"
        if outcome.question
        else "a fault"
        if outcome.fault
        else words(outcome.value)
    )


def from_examples(
    before: CompiledRules, after: CompiledRules, mends: Sequence[Mend], clause: str
) -> Iterator[ChangedCase]:
    """Older examples that still pass, but that end in another state. The shortest are taken."""
    broken, new = {x.example.name for x in mends}, after.ruleset.example
    nodes = assemble(after.texts).examples
    older = (x for x in before.ruleset.examples if new.get(x.name) == x and x.name not in broken)
    seen = set()
    for example in sorted(older, key=lambda each: len(nodes[each.name].span.text)):
        lines = [x for x in members_of(nodes[example.name]) if not expectations_in(x)]
        # One that ends on an open question could not go on to expect anything.
        if not lines or any(not x.about for x in ir.find(example.body, ir.ExpectQuestion)):
            continue
        machines = (surprises_in(each, example)[1] for each in (before, after))
        shifts = state_shifts(after.ruleset, *machines)
        if shifts and (key := (shifts[0].place[0], len(shifts) > 2)) not in seen:
            seen.add(key)
            yield scenario_case(after.ruleset, [*map(composed, lines)], shifts, clause)
            if len(seen) == _MOST_FROM_EXAMPLES:
                return


def scenario_case(
    ruleset: ir.Ruleset, lines: Sequence[str], shifts: Sequence[StateShift], clause: str
) -> ChangedCase:
    shown = [each for each in shifts if each.place[0] == shifts[0].place[0]][:4]
    said = tuple(each.told(ruleset) for each in shown)
    name = statement(ruleset.state[shown[0].place[0]], shown[0].place[1], shown[0].now)
    wording = (*lines, *(each.expectation(ruleset) for each in shown))
    oddity: Oddity = "a tie" if len({(x.was, x.now) for x in shown}) < len(shown) else ""
    return ChangedCase(example_title(name), clause, tuple(lines), said, (wording,), oddity)


def passing(rules: CompiledRules, cases: Sequence[ChangedCase]) -> list[ChangedCase]:
    """Keeps the cases whose example holds, in the first wording that does, under a free name."""
    trials = {
        f"trial {p} {n}": (case, each)
        for p, case in enumerate(cases)
        for n, each in enumerate(case.wordings)
    }
    if not trials:
        return []
    lines = (evolve(case, wordings=(each,)).named(name) for name, (case, each) in trials.items())
    source = as_amendment(
        "\n".join([under(cases[0].clause, "> Trials."), *lines]), path="the trials"
    )
    try:
        tried = rules.plus(source)
    except RulesError:
        return [x for each in cases for x in passing(rules, [each])] if len(cases) > 1 else []
    taken, found = [*rules.ruleset.example], dict[ChangedCase, ChangedCase]()
    for name, (case, wording) in trials.items():
        if case not in found and not run_example(tried, tried.ruleset.example[name]).failure:
            taken.append(free_title(case.name, taken))
            found[case] = evolve(case, name=taken[-1], wordings=(wording,))
    return list(found.values())


def home_of(ruleset: ir.Ruleset) -> str:
    """The clause that a draft's new examples go in: the first that it writes logic in."""
    ids = [
        id
        for each in ruleset.amendments
        if each.version == DRAFT
        for id in each.clauses
        if id in ruleset.clause
    ]
    with_logic = [
        id for id in ids if any(x.origin.amendment == DRAFT for x in ruleset.clause[id].logic)
    ]
    return [*with_logic, *ids, ruleset.clauses[-1].id][0]


def _unnumbered(ruleset: ir.Ruleset, value: Value) -> str:
    """A record with its fields named, and not the entry that it happened to be."""
    name = fold(type(value).__name__)
    record = next((x for x in ruleset.records if re.sub(r"\W", "", fold(x.name)) == name), None)
    if not isinstance(value, tuple) or not value:
        return words(value)
    if record is None:
        return joined(_unnumbered(ruleset, each) for each in value)
    given = [
        (x.name, each)
        for x, each in zip(record.fields, value, strict=False)
        if each or (each == 0 and x.type.form == "optional")
    ]
    fields = "; ".join(
        x if each is True else f"{x}: {_unnumbered(ruleset, each)}" for x, each in given
    )
    return f"{ir.indefinite(record.name)} ({fields})" if fields else f"a blank {record.name}"
