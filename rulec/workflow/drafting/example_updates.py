"""The examples that a draft overturns, each with the wording that would hold now."""

from __future__ import annotations

import itertools
import re
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from attrs import evolve

from rulec import ir, runtime
from rulec.compiler import CompiledRules
from rulec.diagnostics import Diagnostic, RulesError, Source
from rulec.engine import unparse
from rulec.engine.examples.lenient import Surprise, surprises_in
from rulec.engine.examples.running import run_example, run_examples, untrue_illustrations
from rulec.engine.examples.script import without_identity
from rulec.engine.tracer import Place
from rulec.english import capitalised
from rulec.runtime import Value
from rulec.syntax import LANGUAGE, Node, ast, fold, formatted, indented, parse_rule, title
from rulec.telling import stories
from rulec.telling.edits import RowEdit, ValueEdit, edits_between
from rulec.telling.expressions import CLOSE, OPEN, Teller
from rulec.telling.phrasebook import Phrasebook
from rulec.versions import DRAFT, Folder, Texts, Version, assemble, members_of
from rulec.versions.assembly import as_amendment
from rulec.versions.member_edits import with_members
from rulec.versions.members import composed
from rulec.workflow.drafting.deriving import changes_to
from rulec.workflow.drafting.example_repairs import repairs
from rulec.workflow.drafting.working_draft import WorkingDraft

_ASKED = "left to the dealer"
AS_AMENDED = "As amended, "
"""Opens the title that an older example is given when its story takes another course."""
_LONGEST_TITLE = 140


class Shift(NamedTuple):
    """One result, in words. With no `what`, `was` is a line that no longer holds, and `now` why."""

    what: str
    was: str
    now: str
    claim: str = ""


class Mend(NamedTuple):
    """`changes` are lines of an amendment. They repeal an example that has nothing left to show.

    One that `is_of_figures` tells the same story as before, with other numbers or another length.
    """

    example: ir.Example
    failure: Diagnostic
    shifts: tuple[Shift, ...]
    changes: str
    is_of_figures: bool

    @property
    def is_repeal(self) -> bool:
        return self.changes.startswith("repeal")

    @property
    def title(self) -> str:
        """Its own, with the new figures, unless the story has taken another course."""
        claims, name = [each.claim for each in self.shifts if each.claim], self.example.name
        if claims and not _are_numbers(self):
            return unparse.one_line(f"{AS_AMENDED}{claims[0]}")[:_LONGEST_TITLE]
        for shift in (x for x in self.shifts if x.was.isdigit() and x.now.isdigit()):
            name = re.sub(rf"(?<![\w.-]){shift.was}(?![\w.-])", shift.now, name)
        return name

    @property
    def told(self) -> list[str]:
        lines = [
            f"{x.what} is {x.now}, and was {x.was}" if x.what else f"`{x.was}` is dropped. {x.now}"
            for x in self.shifts
        ]
        if not self.shifts and not self.is_repeal:
            lines.append("It takes a step more or a step fewer, and ends as it did.")
        if self.is_repeal:
            lines.append("It has nothing left to show, and is repealed.")
        return lines


class StateShift(NamedTuple):
    place: Place
    was: Value
    now: Value

    def told(self, ruleset: ir.Ruleset) -> Shift:

        result = stories.of_state(Phrasebook(ruleset), self.place, self.was, self.now)
        return Shift(result.what, result.was, result.now, result.claim)

    def expectation(self, ruleset: ir.Ruleset) -> str:
        return unparse.expectation(ruleset, self.place, self.now)


def mends_of(before: CompiledRules, after: CompiledRules) -> list[Mend]:
    """Mends each failing example, and each of the book's illustrations that can still be told."""
    known = untrue_illustrations(before) if (untrue := untrue_illustrations(after)) else {}
    told = [x for x in after.ruleset.illustrations if x.name in untrue and x.name not in known]
    outcomes = *run_examples(after), *(run_example(after, each) for each in told)
    failing = [(x.example, x.failure) for x in outcomes if x.failure]
    nodes = assemble(after.texts).examples if failing else {}
    mends = [_mend(before, after, x, failure, nodes[x.name]) for x, failure in failing]
    edits = edits_between(before.ruleset, after.ruleset) if mends else []
    is_of_figures = all(isinstance(each, ValueEdit | RowEdit) for each in edits)
    doubtful = (x.example.name for x in mends if is_of_figures and _may_be_off_by_a_step(x))
    repaired = repairs(after, {name: nodes[name] for name in doubtful})
    mends = [
        _repaired(x, *repaired[x.example.name]) if x.example.name in repaired else x for x in mends
    ]
    # An illustration's words would be untrue of a story that takes another course.
    return [x for x in mends if x.example not in told or _are_numbers(x)]


def _repaired(mend: Mend, rules: CompiledRules, trial: ir.Example) -> Mend:
    """Takes a trial's story, with its figures put right, under the example's own title."""
    node = assemble(rules.texts).examples[trial.name]
    failure = run_example(rules, trial).failure
    anew = _mend(rules, rules, trial, failure, node) if failure else None
    changes = anew.changes if anew else f"replace {composed(node)}"
    changes = changes.replace(title(trial.name), title(mend.example.name), 1)
    return Mend(mend.example, mend.failure, anew.shifts if anew else (), changes, True)


def _may_be_off_by_a_step(mend: Mend) -> bool:
    """Where a figure has changed, and the story's own figures are not what is wrong."""
    return not _are_numbers(mend) and mend.example.origin.amendment != DRAFT


def _are_numbers(mend: Mend) -> bool:
    return mend.is_of_figures and all(
        re.fullmatch(r"(−?\d+|, | and )+", x.now) for x in mend.shifts
    )


def least_changes(texts: Texts, mends: Sequence[Mend]) -> str:
    """The fewest lines that make these mends, to go at the end of the draft among `texts`."""
    if not mends:
        return ""
    version = assemble(texts)
    further = as_amendment(all_changes(version, mends))
    return changes_to(version, assemble(texts.plus(further), may_change_nothing=True))


def all_changes(version: Version, mends: Sequence[Mend]) -> str:
    """Lines of an amendment that make these mends, and keep each title true."""
    return "\n".join([*(each.changes for each in mends), *_renamings(version, mends)])


def _renamings(version: Version, mends: Sequence[Mend]) -> Iterator[str]:
    taken = [*version.examples]
    for mend in (x for x in mends if not x.is_repeal and x.title != x.example.name):
        taken.append(free_title(mend.title, taken))
        yield f"rename example {title(mend.example.name)} {title(taken[-1])}"


def expectations_in(node: Node) -> list[Node]:
    return [each for each in node.walk() if each.kind.startswith("expect")]


def example_title(claim: str) -> str:
    return unparse.one_line(capitalised(claim))[:_LONGEST_TITLE]


def free_title(wish: str, taken: Collection[str]) -> str:
    """Gives a title that is free: `wish`, or else `wish (2)` and so on."""
    titles = itertools.chain([wish], (f"{wish} ({count})" for count in itertools.count(2)))
    return next(each for each in titles if fold(each) not in map(fold, taken))


def refresh_figures(folder: Folder, draft: Source) -> tuple[list[Mend], list[Mend]]:
    """The mends made, and those left. The draft's own examples say what the dealer means."""
    before = CompiledRules.of(folder)
    after = before.plus(draft)
    mends = mends_of(before, after)
    made = [x for x in mends if x.is_of_figures and x.example.origin.path != draft.path]
    if made:
        text = f"{formatted(draft)}\n{indented(least_changes(after.texts, made))}\n"
        working = WorkingDraft(folder, Path(draft.path))
        working.save(formatted(evolve(draft, text=text)), "The older examples")
    return made, [each for each in mends if each not in made]


def state_shifts(after: ir.Ruleset, old: runtime.Machine, new: runtime.Machine) -> list[StateShift]:
    """Lists the plain values, kept by both versions, that differ.

    Those that players see come first.
    """
    footprints = ir.Footprints(after)
    shown = [footprints.of(x.body).reads for x in after.reports if ir.FOR_COMPENSATION in x.marks]
    was, now, found = old.state(), new.state(), []
    for state in (
        each for each in after.states if each.id in was and each.type.core.form != "record"
    ):
        keys = [(each,) for each in {**was[state.id], **now[state.id]}] if state.key else [()]
        for key in () if any(x.core.form == "record" for x in after.key_types(state)) else keys:
            one, other = (each.read_state(state.id, key, state.usual) for each in (old, new))
            if without_identity(one) != without_identity(other):
                found.append(StateShift((state.id, key), one, other))

    def rank(shift: StateShift) -> tuple[bool, bool]:
        clause = after.clause[after.state[shift.place[0]].origin.clause]
        return not any(shift.place[0] in each for each in shown), DRAFT not in clause.amended_by

    return sorted(found, key=rank)


def _mend(
    before: CompiledRules,
    after: CompiledRules,
    example: ir.Example,
    failure: Diagnostic,
    node: Node,
) -> Mend:
    ruleset, (surprises, machine) = after.ruleset, surprises_in(after, example)
    shifts, lines, old = [], members_of(node), node
    for surprise in surprises:
        own = next((x for x in expectations_in(node) if _is_at(x, surprise.origin)), None)
        line = next((x for x in members_of(node) if _holds(x, surprise.line)), None)
        if own and (restated := _restated(ruleset, example, own, surprise)):
            shifts.append(restated[0])
            node = with_members(node, own, [_statement(restated[1])])
            continue
        if line is None:
            continue
        first = line.words.removeprefix("expect ")
        shifts.append(Shift("", first, surprise.cause))
        for each in _cut_short(members_of(node), line) if surprise.sort == "stop" else [line]:
            node = with_members(node, each, [])
    is_whole = len(members_of(node)) == len(lines)
    stop = next((each.line for each in surprises if each.sort == "stop"), None)
    ending = _ending_reached_sooner(after, example, lines, node) if stop else []
    if ending:
        shifts += map(_sooner, ending)
        last = members_of(node)[-1:]
        node = with_members(node, last[0], [*last, *ending])
    elif stop or not any(x.what for x in shifts):
        for shift in _first_shift(before, ruleset, example, machine, stop):
            shifts.append(shift.told(ruleset))
            last = members_of(node)[-1:]
            node = (
                with_members(node, last[0], [*last, _statement(shift.expectation(ruleset))])
                if last
                else node
            )
    is_left = node != old and bool(expectations_in(node))
    changes = f"replace {composed(node)}" if is_left else f"repeal example {title(example.name)}"
    kinds = {x.kind for x in old.walk() for each in surprises if _is_at(x, each.origin)}
    is_of_figures = is_left and is_whole and kinds == {"expect_equal"}
    return Mend(example, failure, tuple(shifts), changes, is_of_figures)


def _restated(
    ruleset: ir.Ruleset, example: ir.Example, node: Node, surprise: Surprise
) -> tuple[Shift, str] | None:
    def literal(value: ir.Expr | None) -> str:
        assert value
        return unparse.literal(ruleset, value.type, surprise.actual)

    own = next(
        x
        for x in ir.walk(example.body)
        if getattr(x, "origin", None) == surprise.origin and not isinstance(x, ir.If)
    )
    teller, naming = (Teller(Phrasebook(ruleset), keeps_holes=each) for each in (False, True))

    def told(value: ir.Expr, was: str) -> Shift:
        what, now = (
            naming.noun(ir.as_written(value)),
            teller.book.value(value.type, surprise.actual),
        )
        what = what._replace(text=what.text.replace(OPEN, "").replace(CLOSE, ""))
        return Shift(what.text, was, now.text, what.doing(f"is {now.text}"))

    match surprise.sort, node, own:
        case "value", ast.Expect(claim=claim), ir.Expect(actual=test):
            opposite = claim.operand.words if isinstance(claim, ast.Not) else f"not ({claim.words})"
            held, denial = (teller.clause(ir.as_written(test), each) for each in (True, False))
            return Shift(f"whether {held}", "yes", "no", denial), f"expect {opposite}"
        case "value", ast.ExpectEqual(actual=actual), ir.Expect(actual=value, expected=expected):
            was = teller.noun(ir.as_written(expected)).text
            return told(value, was), f"expect {actual.words} to be {literal(value)}"
        case "answered", ast.ExpectQuestion(about=about), ir.ExpectQuestion(about=asked) if (
            about and asked
        ):
            return told(asked, _ASKED), f"expect {about.words} to be {literal(asked)}"
    return None


def _cut_short(lines: Sequence[Node], stop: Node) -> list[Node]:
    """The step that cannot be taken, all after it, and the expectations that lead up to it."""
    start = lines.index(stop)
    while start and lines[start - 1].kind.startswith("expect"):
        start -= 1
    return list(lines[start:])


def _ending_reached_sooner(
    rules: CompiledRules, example: ir.Example, lines: Sequence[Node], shortened: Node
) -> list[Node]:
    """What the whole story expected at its end, if that already holds where it now stops."""
    ending = [*itertools.takewhile(lambda x: x.kind in ("expect", "expect_equal"), lines[::-1])][
        ::-1
    ]
    if not (ending and (kept := members_of(shortened))):
        return []
    trial = composed(with_members(shortened, kept[-1], [kept[-1], *ending]))
    # An amendment must change more than an example.
    changes = f'replace {trial}\nadd clause trial-0 "Trial", machinery\n    > A trial.'
    try:
        tried = rules.plus(as_amendment(changes, path="the trial"))
    except RulesError:
        return []
    return [] if run_example(tried, tried.ruleset.example[example.name]).failure else ending


def _sooner(line: Node) -> Shift:
    if isinstance(line, ast.ExpectEqual):
        return Shift(line.actual.words, "settled later", line.expected.words)
    return Shift(f"whether {line.as_a(ast.Expect).claim.words}", "only later", "yes")


def _first_shift(
    before: CompiledRules,
    ruleset: ir.Ruleset,
    example: ir.Example,
    machine: runtime.Machine,
    stop: ir.Origin | None,
) -> Sequence[StateShift]:
    """Finds the first difference from the older rules at the same point of the story."""
    older = before.ruleset.example.get(example.name)
    if not older or (stop and older != example):
        return ()
    return state_shifts(ruleset, surprises_in(before, older, stop)[1], machine)[:1]


def _holds(line: Node, origin: ir.Origin) -> bool:
    return any(_is_at(each, origin) for each in line.walk())


def _is_at(node: Node, origin: ir.Origin) -> bool:
    """The examples of one table share the origins of the lines in which they do not differ."""
    is_there = (node.span.source.path, node.span.line) == (origin.path, origin.line)
    return is_there and origin.span is not None and node.span.text == origin.span.text


def _statement(text: str) -> Node:
    return parse_rule(f'example ""\n    {text}', LANGUAGE).as_a(ast.Example).body[-1]
