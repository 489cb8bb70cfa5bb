"""Concrete cases that show what a draft does, each ready to be kept as an example."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Literal

from attrs import evolve, frozen

from rulec import ir
from rulec.compiler import CompiledRules
from rulec.diagnostics import RulesError
from rulec.engine import unparse
from rulec.engine.examples.running import run_example
from rulec.engine.moments import Moment, Outcome, Probe, examples_of
from rulec.runtime import Value
from rulec.serialise import JsonObject
from rulec.syntax import LANGUAGE, indented, parse_rule, title
from rulec.telling import stories
from rulec.telling.phrasebook import Phrasebook
from rulec.telling.stories import Story
from rulec.versions import DRAFT, Version, members_of
from rulec.versions.assembly import as_amendment
from rulec.workflow.drafting.edits import under
from rulec.workflow.drafting.example_updates import example_title, free_title

Oddity = Literal["", "set-up missing", "set-up late", "nothing", "a tie"]

_LONGEST_TITLE = 130


@frozen
class ChangedCase:
    """`wordings` are ways to write its example. With none, it can be read but not kept."""

    name: str
    clause: str
    story: Story
    wordings: tuple[tuple[str, ...], ...]
    oddity: Oddity = ""

    @classmethod
    def of(
        cls, story: Story, clause: str, wordings: Sequence[tuple[str, ...]], oddity: Oddity = ""
    ) -> ChangedCase:
        """A title that left out what was given would claim too much, unless it says so."""
        is_short = len(story.title) <= _LONGEST_TITLE
        name = story.title if is_short else f"in one case, {story.results[0].claim}"
        return cls(example_title(name), clause, story, tuple(wordings), oddity)

    @property
    def text(self) -> str:
        return str(self.story)

    @property
    def changes(self) -> str:
        return self.named(self.name)

    def named(self, name: str) -> str:
        return under(self.clause, f"example {title(name)}", indented("\n".join(self.wordings[0])))

    def is_kept_in(self, version: Version) -> bool:
        """Whether the version has this case as an example, under any name."""
        if not self.wordings:
            return False
        body = members_of(
            parse_rule("\n".join(['example ""', *map(indented, self.wordings[0])]), LANGUAGE)
        )
        return any(members_of(each) == body for each in version.examples.values())

    def to_json(self) -> JsonObject:
        story = self.story
        return {
            "text": self.text,
            "name": self.name,
            "given": [*story.settings, *story.given, *filter(None, [story.happening])],
            "changes": [{"what": x.what, "before": x.was, "after": x.now} for x in story.results],
            "odd": self.oddity or None,
            "example": self.changes if self.wordings else None,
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

    moment = new.as_a_story(moment._replace(state={**was.reads, **now.reads}), is_same)
    return case_of(new.ruleset, moment, was, now.value, clause, oddity)


def case_of(
    ruleset: ir.Ruleset,
    moment: Moment,
    was: Outcome | None,
    value: Value,
    clause: str,
    oddity: Oddity = "",
) -> ChangedCase:
    book = Phrasebook(ruleset)
    story = stories.story(book, moment, [stories.of_definition(book, moment, value, was)])
    answer = unparse.literal(ruleset, ruleset.definition[moment.rule].type, value)
    return ChangedCase.of(story, clause, examples_of(ruleset, moment, answer), oddity)


def is_tie(ruleset: ir.Ruleset, logic: object) -> bool:
    """Whether it rests on those with the most or the fewest of something."""
    used = ir.with_definitions(ruleset, logic)
    return any(each.operation in ("most", "fewest") for each in ir.find(used, ir.Query))


def tried(rules: CompiledRules, cases: Sequence[ChangedCase]) -> list[ChangedCase]:
    """Gives each case a free name, and only the first of its wordings that holds as an example."""
    trials = {
        f"trial {p} {n}": (case, each)
        for p, case in enumerate(cases)
        for n, each in enumerate(case.wordings)
    }
    lines = (evolve(case, wordings=(each,)).named(name) for name, (case, each) in trials.items())
    try:
        changes = "\n".join([under(cases[0].clause, "> Trials."), *lines]) if trials else ""
        trial = rules.plus(as_amendment(changes, path="the trials")) if trials else rules
    except RulesError:
        if len(cases) == 1:
            return [evolve(cases[0], story=cases[0].story._replace(moment=None), wordings=())]
        return [x for each in cases for x in tried(rules, [each])]
    taken, found = [*rules.ruleset.example], list[ChangedCase]()
    for case in cases:
        own = (name for name, (each, _) in trials.items() if each is case)
        held = (
            trials[x][1] for x in own if not run_example(trial, trial.ruleset.example[x]).failure
        )
        taken.append(free_title(case.name, taken))
        # A moment holds a machine's own values, which cannot leave its process.
        wordings, story = tuple(filter(None, [next(held, ())])), case.story._replace(moment=None)
        found.append(evolve(case, name=taken[-1], story=story, wordings=wordings))
    return found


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
