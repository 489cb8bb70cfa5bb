"""Plays two versions on the same entries, up to the first one that they treat differently."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from attrs import evolve

from rulec import ir
from rulec.compiler import Rules
from rulec.games import rulings
from rulec.games.facts import Fact, Ruling
from rulec.games.run import RulesFault, Run
from rulec.games.trace import Entry
from rulec.games.values import identity_only
from rulec.testing.flaws import Flaw, runtime_error
from rulec.testing.improviser import LONGEST_GAME, Improviser, Plan
from rulec.testing.shrinking import with_defaults
from rulec.testing.sitting import Sitting
from rulec.testing.stories import Steps, in_words

Sort = Literal["breakdown", "refusal", "question", "report", "ending", "wording"]

_MOST_LINES = 6
_MOST_ROWS = 2
_CLOSE_LOOKS = 4


class Response(NamedTuple):
    """What one version made of one entry, and of the automatic steps after it."""

    breakdown: str
    refusal: str
    rulings: Sequence[Ruling]
    entries: Sequence[Entry]

    @property
    def said(self) -> list[str]:
        return [each.text for entry in self.entries for each in entry.announcements]


class Difference(NamedTuple):
    """`outcomes` has a few lines for each version. `parting` is the step at which they parted."""

    sort: Sort
    outcomes: Sequence[Sequence[str]]
    steps: Steps
    parting: Sequence[Response]


class Lockstep:
    """The version at place `lead` makes up the entries. Other wording alone does not stop play."""

    def __init__(
        self,
        versions: Sequence[Rules],
        plan: Plan,
        lead: int,
        precedents: Sequence[Ruling] = (),
        reads_reports: bool = True,
    ) -> None:
        self._improviser = Improviser(versions[lead], plan)
        dealers = [Improviser(each, Plan(plan.seed, game=plan.game)).player for each in versions]
        self.sittings = [
            Sitting(rules, dealer.answer, precedents)
            for rules, dealer in zip(versions, dealers, strict=True)
        ]
        self.leader = self.sittings[lead]
        self.difference: Difference | None = None
        self._shared_states = {ir.PHASE, *versions[0]._ir.state.keys() & versions[1]._ir.state}
        self._parting: Sequence[Response] = ()
        self._reads_reports = reads_reports
        self._suspicions = 0
        self._is_done = False
        self._step(None)

    @property
    def work(self) -> int:
        return sum(each.work for each in self.sittings)

    def replay(self, facts: Sequence[Fact]) -> None:
        for fact in with_defaults(self.leader.run, facts):
            if self._is_done:
                return
            self._step(fact)
        self._improviser.stray()

    def play(self, most_facts: int = LONGEST_GAME) -> Difference | None:
        leader = self.leader
        try:
            while not self._is_done and len(leader.facts) < most_facts:
                if (fact := self._improviser.propose(leader)) is None:
                    break
                refusal = self._step(evolve(fact, id=max(s.last_id for s in self.sittings) + 1))
                self._improviser.hear(fact, refusal)
        except (Flaw, RulesFault):
            pass  # Advice that fails is for `rulec test` to report.
        if not self._is_done:
            self._compare_standing(len(leader.steps), self._parting)
        return self.difference

    def _step(self, fact: Fact | None) -> str:
        before = len(self.leader.steps)
        one, other = both = [_respond(each, fact) for each in self.sittings]
        differs = one.said != other.said or self._effects(one) != self._effects(other)
        if differs and not self._parting:
            self._parting = both
        if one.breakdown or other.breakdown:
            if not (one.breakdown and other.breakdown):
                self._found("breakdown", self._told(both), fact, before, both)
            self._is_done = True
        elif bool(one.refusal) != bool(other.refusal):
            self._found("refusal", self._told(both), fact, before, both)
        elif len(one.rulings) != len(other.rulings):
            self._found("question", self._told(both), fact, before, both)
        elif differs:
            if one.said != other.said and self.difference is None:
                outcomes = _unshared(one.said, other.said)
                self._found(
                    "wording", [each[:_MOST_LINES] for each in outcomes], fact, before, both
                )
            # Reports are slow, so a hidden difference is looked for less and less often.
            self._suspicions += 1
            if self._suspicions <= _CLOSE_LOOKS or self._suspicions.bit_count() == 1:
                self._compare_standing(len(self.leader.steps), both)
        return one.refusal or other.refusal

    def _found(
        self,
        sort: Sort,
        outcomes: Sequence[Sequence[str]],
        fact: Fact | None,
        before: int,
        both: Sequence[Response],
    ) -> None:
        """Rulings on the last entry are left out, so that playing the game shows the question."""
        steps = [*self.leader.steps[:before], *filter(None, [fact])]
        parting = (self._parting or both) if sort in ("report", "ending") else both
        self.difference = Difference(sort, outcomes, steps, parting)
        self._is_done = sort != "wording"

    def _compare_standing(self, steps: int, latest: Sequence[Response]) -> None:
        runs = [each.run for each in self.sittings]
        said = _unshared(latest[0].said, latest[1].said) if latest else ([], [])
        if runs[0].is_over != runs[1].is_over:
            ends = [[f"The game {'is over' if run.is_over else 'goes on'}."] for run in runs]
            self._found("ending", _joined(said, ends), None, steps, latest)
        elif self._reads_reports and any(rows := _differing_rows(*runs)):
            self._found("report", _joined(said, rows), None, steps, latest)

    def _effects(self, response: Response) -> list[tuple[object, ...]]:
        effects = (each for entry in response.entries for each in entry.effects)
        return [each[1:5] for each in effects if each.state in self._shared_states]

    def _told(self, both: Sequence[Response]) -> list[list[str]]:
        return [
            list(_outcome(sitting.run, own, other))[:_MOST_LINES]
            for sitting, own, other in zip(self.sittings, both, both[::-1], strict=True)
        ]


def _respond(sitting: Sitting, fact: Fact | None) -> Response:
    asked, played = len(sitting.rulings), len(sitting.run.entries)
    breakdown = refusal = ""
    try:
        if fact:
            refusal = sitting.offer(fact)
        else:
            sitting.run.play()
    except Flaw as flaw:
        breakdown = flaw.message
    except RulesFault as fault:
        breakdown = runtime_error(fault).message
    return Response(breakdown, refusal, sitting.rulings[asked:], sitting.run.entries[played:])


def _outcome(run: Run, own: Response, other: Response) -> Iterator[str]:
    if own.breakdown or own.refusal:
        yield own.breakdown or f"Refuses the entry: {own.refusal}"
    elif len(own.rulings) > len(other.rulings):
        shared = {each.question for each in other.rulings}
        extra = next((each for each in own.rulings if each.question not in shared), own.rulings[-1])
        yield f"Asks the dealer under {extra.clause}: {extra.question}"
    else:
        yield "Needs no ruling there." if other.rulings[len(own.rulings) :] else "Takes the entry."
        yield from list(dict.fromkeys(_decisions(run, own, other.rulings))) or own.said[-3:]


def _decisions(run: Run, own: Response, asked: Sequence[Ruling]) -> Iterator[str]:
    """What this version's rules say of the matters that the other left to the dealer."""
    matters = [(each.definition, identity_only(each.subject)) for each in asked]
    ruled = [(each.definition, identity_only(each.subject)) for each in own.rulings]
    names = {name for name, _ in matters} & run.ruleset.definition.keys()
    for reason in (each for entry in own.entries for each in entry.all_reasons()):
        if reason.name in names:
            subject = run.referee.encode_subject(reason.name, reason.subject)
            if (matter := (reason.name, identity_only(subject))) in matters and matter not in ruled:
                definition = run.ruleset.definition[reason.name]
                words = rulings.in_words(definition, reason.subject, reason.value)
                yield f"{words} ({(reason.origin or definition.origin).citation})."


def _differing_rows(one: Run, other: Run) -> list[list[str]]:
    lines: list[list[str]] = [[], []]
    for name, columns in shared_reports(one.ruleset, other.ruleset).items():
        sides = [_rows(run, name, columns) for run in (one, other)]
        if sides[0] != sides[1]:
            title = one.ruleset.report[name].title
            for own, rows in zip(lines, _unshared(*sides), strict=True):
                own += [f"{title}: {row}" for row in rows[:_MOST_ROWS] or ["no such row"]]
    return [each[:_MOST_LINES] for each in lines]


def shared_reports(one: ir.Ruleset, other: ir.Ruleset) -> dict[str, list[str]]:
    """The columns that both versions have, by report."""
    return {
        report.name: columns
        for report in one.reports
        if (twin := other.report.get(report.name))
        and (
            columns := [c.name for c in report.columns if c.name in (t.name for t in twin.columns)]
        )
    }


def _rows(run: Run, name: str, columns: Sequence[str]) -> list[str]:
    try:
        rows = run.report(name)
    except RulesFault as fault:
        return [runtime_error(fault).message]
    return [
        ", ".join(f"{name} {in_words(row[name])}" for name in columns if row[name] is not None)
        for row in rows
    ]


def _unshared(one: Sequence[str], other: Sequence[str]) -> tuple[list[str], list[str]]:
    """The lines that only one side has; if only the order differs, those out of place."""
    own, others = Counter(one) - Counter(other), Counter(other) - Counter(one)
    if own or others:
        return list(own), list(others)
    moved = [pair for pair in zip(one, other, strict=True) if pair[0] != pair[1]]
    return [line for line, _ in moved], [line for _, line in moved]


def _joined(said: Sequence[list[str]], more: Sequence[list[str]]) -> list[list[str]]:
    return [[*words[:3], *lines] for words, lines in zip(said, more, strict=True)]
