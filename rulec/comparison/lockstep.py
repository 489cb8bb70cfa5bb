"""Plays two versions on the same entries, up to the first one that they treat differently."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Literal, NamedTuple

from attrs import evolve

from rulec import ir
from rulec.checking.fuzzer import LONGEST_GAME, Fuzzer, Plan
from rulec.checking.harness import Harness
from rulec.checking.shrinking import with_defaults
from rulec.checking.transcript import Transcript
from rulec.checking.violations import Violation, runtime_error
from rulec.comparison import divergence
from rulec.comparison.divergence import Response, Sides
from rulec.compiler import CompiledRules
from rulec.engine.facts import Fact, Ruling
from rulec.engine.run import Refused, RulesFault

Sort = Literal["breakdown", "refusal", "question", "result", "ending", "wording"]

_CLOSE_LOOKS = 4


class Difference(NamedTuple):
    """`parting` is the step at which the versions parted, which may be before it shows."""

    sort: Sort
    outcomes: Sides
    steps: Transcript
    parting: Sequence[Response]


class Lockstep:
    """The version at place `lead` makes up the entries. Other wording alone does not stop play.

    `observer` is shown what the two make of each entry.
    """

    def __init__(
        self,
        versions: Sequence[CompiledRules],
        plan: Plan,
        lead: int,
        precedents: Sequence[Ruling] = (),
        reads_reports: bool = True,
        observer: Callable[[Response, Response], None] | None = None,
    ) -> None:
        self._fuzzer = Fuzzer(versions[lead], plan)
        dealers = [Fuzzer(each, Plan(plan.seed, game=plan.game)).player for each in versions]
        self.harnesses = [
            Harness(rules, dealer.answer, precedents)
            for rules, dealer in zip(versions, dealers, strict=True)
        ]
        self.leader = self.harnesses[lead]
        self.difference: Difference | None = None
        one, other = (each.ruleset for each in versions)
        self._shared_states = one.state.keys() & other.state
        # A phase that only one version has is a detour, which counts only by what comes of it.
        if set(one.phases) == set(other.phases):
            self._shared_states.add(ir.PHASE)
        self._parting: Sequence[Response] = ()
        self._latest: Sequence[Response] = ()
        self._reads_reports = reads_reports
        self._hidden_differences = 0
        self._is_done = False
        self._observer = observer
        self._step(None)

    @property
    def work(self) -> int:
        return sum(each.work for each in self.harnesses)

    def replay(self, facts: Sequence[Fact]) -> None:
        for fact in with_defaults(self.leader.run, facts):
            if self._is_done:
                return
            self._step(fact)
        self._fuzzer.leave_advice()

    def play(self, most_facts: int = LONGEST_GAME) -> Difference | None:
        leader = self.leader
        try:
            while not self._is_done and len(leader.facts) < most_facts:
                if (fact := self._fuzzer.propose(leader)) is None:
                    break
                number = max(each.last_id for each in self.harnesses) + 1
                self._fuzzer.observe(self._step(evolve(fact, id=number)))
        except (Violation, RulesFault):
            pass  # Advice that fails is for `rulec test` to report.
        if not self._is_done:
            self._compare_standing()
        return self.difference

    def _step(self, fact: Fact | None) -> Refused | None:
        # Rulings on this entry are left out, so that playing the game again shows the question.
        steps = [*self.leader.steps, *filter(None, [fact])]
        one, other = both = self._latest = self._responses(fact)
        if self._observer:
            self._observer(one, other)
        if sort := _sort_of_stop(one, other):
            self._found(Difference(sort, divergence.stops(one, other), steps, both))
        elif one.breakdown:
            self._is_done = True
        elif one.run.is_over != other.run.is_over:
            self._compare_standing()
        elif self._effects(one) != self._effects(other):
            self._parting = self._parting or both
            # Reports are slow, so a hidden difference is looked for less and less often.
            self._hidden_differences += 1
            is_due = (
                self._hidden_differences <= _CLOSE_LOOKS
                or self._hidden_differences.bit_count() == 1
            )
            if is_due or one.said != other.said:
                self._compare_standing(compares_words=True)
        elif one.said != other.said and self.difference is None:
            said = divergence.side_by_side(divergence.unshared(one.said, other.said))
            self._found(Difference("wording", said, steps, both))
        return one.refusal or other.refusal

    def _responses(self, fact: Fact | None) -> Sequence[Response]:
        """A fact that only one version takes at once is put to the other as a replay would."""
        both = [_respond(each, fact, each.offer) for each in self.harnesses]
        if all(each.refusal for each in both):
            return both
        return [
            _respond(harness, fact, harness.replay) if response.refusal else response
            for harness, response in zip(self.harnesses, both, strict=True)
        ]

    def _compare_standing(self, compares_words: bool = False) -> None:
        one, other = self._latest
        parting = self._parting or self._latest
        lines: Sides = [[], []]
        sort: Sort = "result" if one.run.is_over == other.run.is_over else "ending"
        if sort == "ending":
            lines = [
                [f"The game {'is over' if r.run.is_over else 'goes on'}."] for r in (one, other)
            ]
        elif self._reads_reports:
            lines, traces = divergence.differing_rows(one.run, other.run)
            parting = [
                each._replace(steps=[*trace, *each.steps])
                for each, trace in zip(parting, traces, strict=True)
            ]
        said = divergence.unshared(one.said, other.said)
        if any(lines) or (compares_words and any(said)):
            told = divergence.side_by_side(divergence.causes(*parting), said, lines)
            self._found(Difference(sort, told, [*self.leader.steps], parting))

    def _found(self, difference: Difference) -> None:
        self.difference, self._is_done = difference, difference.sort != "wording"

    def _effects(self, response: Response) -> list[tuple[object, ...]]:
        effects = (each for step in response.steps for each in step.effects)
        return [each.change for each in effects if each.state in self._shared_states]


def _sort_of_stop(one: Response, other: Response) -> Sort | None:
    if one.breakdown or other.breakdown:
        return None if one.breakdown and other.breakdown else "breakdown"
    if bool(one.refusal) != bool(other.refusal):
        return "refusal"
    return "question" if len(one.rulings) != len(other.rulings) else None


def _respond(
    harness: Harness, fact: Fact | None, play: Callable[[Fact], Refused | None]
) -> Response:
    run, asked, played = harness.run, len(harness.rulings), len(harness.run.steps)
    breakdown, refusal = "", None
    try:
        if fact:
            refusal = play(fact)
        else:
            run.play()
    except Violation as violation:
        breakdown = violation.message
    except RulesFault as fault:
        breakdown = runtime_error(fault).message
    return Response(run, breakdown, refusal, harness.rulings[asked:], run.steps[played:])
