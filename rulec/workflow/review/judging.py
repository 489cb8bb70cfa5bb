"""What the made-up games say of a draft's new rules: where they apply, and what they change."""

from __future__ import annotations

from collections.abc import Collection, Iterator

from attrs import evolve

from rulec import ir
from rulec.english import capitalised, counted, joined, numeral
from rulec.telling import rules
from rulec.telling.changes import ChangeTeller, sentence
from rulec.telling.edits import (
    ActionGroup,
    CaseEdit,
    FieldEdit,
    InputEdit,
    RowEdit,
    StepEdit,
    ValueEdit,
    origin_of,
)
from rulec.telling.expressions import Teller
from rulec.telling.phrasebook import Phrasebook, any_one, with_unit
from rulec.workflow.examining.playing import Observations
from rulec.workflow.examining.targets import Extremes, Targets, WatchedRule
from rulec.workflow.review.findings import Finding

_MOST_PHASES = 3
_ENOUGH_TRIES, _ENOUGH_GAMES = 40, 20
"""Fewer show nothing about a condition, or about a rule's effect."""


class Judge:
    """`in_examples` has the rules that some example runs, which counts as applying."""

    def __init__(
        self, targets: Targets, seen: Observations, in_examples: Collection[ir.Origin]
    ) -> None:
        self._targets, self._seen, self._in_examples = targets, seen, in_examples
        self._book = Phrasebook(targets.new)
        self._teller, self._changes = Teller(self._book), ChangeTeller(targets.old, targets.new)
        self._sites = [each for each in targets.sites if each.edit]

    def reach(self) -> list[str]:
        """Tells where the new rules came up, and how many games they changed."""
        seen, book = self._seen, self._book
        if seen.broken or not seen.games:
            return []
        games = counted(seen.games, "made-up game")
        if self._targets.variety.variations:
            games += " that have such cases often"
        changed = f"changed who wins or gets what in {seen.changed or 'none'}"
        if not self._sites:
            return [f"It {changed} of {games}."]
        applied = min(seen.games, len({game for each in self._sites for game in each.games}))
        phases = [x for x in book.ruleset.phases if any(x in each.phases for each in self._sites)]
        said = [book.phrase(ir.Name("phase", each)).said for each in phases]
        is_told = 0 < len(phases) <= _MOST_PHASES and (all(said) or not book.ruleset.phrases)
        is_told = is_told and len(book.ruleset.phases) > 1
        where = f" That was {joined(book.phases([x]) for x in phases)}." if is_told else ""
        return [f"It applied in {applied or 'none'} of {games}, and {changed}.{where}"]

    def findings(self, differs_in_a_case: bool) -> Iterator[Finding]:
        """A draft `differs_in_a_case` if some case or example comes out otherwise."""
        if self._seen.games and not self._seen.broken:
            idle = [*filter(None, map(self._never_applies, self._sites))]
            yield from {each.text: each for each in idle}.values()
            if not any(each.stops for each in idle):
                yield from self._no_effect(differs_in_a_case)
        ranges = [*filter(None, map(self._range, self._targets.numbers))]
        # One fall below 0 brings others with it.
        first = next((each for each in ranges if each.stops), None)
        yield from (x if x is first else evolve(x, stops=False, mend="") for x in ranges)

    def _never_applies(self, site: WatchedRule) -> Finding | None:
        assert site.edit
        origin, told = origin_of(site.edit), self._changes.changes([site.edit])
        if site.games or not told or not self._targets.can_be_reached(site):
            return None
        if origin in self._in_examples:
            return None
        why = self._obstacle(site)
        is_everything = not any(each.games for each in self._sites) and not self._has_effect
        if why or is_everything:
            why = why or f"It came up in none of {counted(self._seen.games, 'made-up game')}."
            text = f"This rule never applies: “{told[0].text}” {why}"
            mend = "Check when it is meant to apply. If it is only very rare, accept this."
            return Finding("never applies", origin.clause, text, mend, subject=told[0].text)
        text = f"This rule came up in none of the made-up games, so it is untried: “{told[0].text}”"
        return Finding("note", origin.clause, text, stops=False)

    def _obstacle(self, site: WatchedRule) -> str:
        """Tells what surely stands in a rule's way, if anything does."""
        book, rule, tests = self._book, site.rule, site.tests
        if (
            isinstance(rule, ActionGroup)
            and isinstance(rule.owner, ir.Event)
            and site.is_out_of_phase
        ):
            event, only = book.happening(rule.owner), book.phases(sorted(site.owner_phases))
            return sentence(f"{event} only {only}, and never {book.phases(rule.phases)}")
        conditions = [x.condition if x.holds else ir.negated(x.condition) for x in tests]
        if isinstance(rule, ActionGroup):
            conditions = [rule.resolved(each) for each in conditions]
        conditions = [ir.as_written(each) for each in conditions]
        if ir.are_exclusive(book.ruleset, *conditions):
            return sentence(f"it cannot be that {self._teller.all_of(conditions)}")
        for place, test in enumerate(tests):
            if (
                test.tried >= _ENOUGH_TRIES * (place + 1)
                and not test.passed
                and not self._is_of_figures(conditions[place])
            ):
                provided = f" while {self._teller.all_of(conditions[:place])}" if place else ""
                claim = self._teller.clause(conditions[place])
                never = f"it was never so at that point that {claim}{provided}"
                return sentence(f"in {counted(self._seen.games, 'made-up game')}, {never}")
        if tests and tests[-1].passed >= _ENOUGH_TRIES and isinstance(site.edit, CaseEdit):
            return "Wherever it would, another exception outranks it."
        return ""

    def _is_of_figures(self, test: ir.Expr) -> bool:
        """A number that made-up games never come to may still be within a real game's reach."""
        return isinstance(ir.constraint_of(self._book.ruleset, test).allowed, ir.Range)

    @property
    def _has_effect(self) -> bool:
        return bool(self._seen.changed or self._seen.is_changed_elsewhere)

    def _no_effect(self, differs_in_a_case: bool) -> Iterator[Finding]:
        seen, targets = self._seen, self._targets
        edits = [each for each in targets.edits if self._should_show(each)]
        shown = [ir.shape((x.reports, x.statistics)) for x in (targets.old, targets.new)]
        is_untried = any(not targets.can_be_reached(each) for each in self._sites)
        if self._has_effect or is_untried or not edits or shown[0] != shown[1]:
            return
        if seen.nudged >= _ENOUGH_GAMES:
            figures = [self._noun(x) for x in targets.numbers if isinstance(x, ir.State)]
            changed = joined(figures) or "some figures"
            cause = f"It changes {changed}, but nothing is ever decided by that."
        elif not (seen.nudged or differs_in_a_case):
            cause = "Each of them went just as it does now."
        else:
            return
        games = counted(seen.games + seen.quick_games, "made-up game")
        text = f"The draft never changes who wins or gets what, in {games}. {cause}"
        mend = "Change the rule that decides. If this is all that you mean, accept it."
        yield Finding("no effect", origin_of(edits[0]).clause, text, mend, subject="no effect")

    def _should_show(self, edit: object) -> bool:
        """Whether an edit is to how games are decided, and not to what is said or entered."""
        ruleset = self._targets.new
        played = self._targets.footprints.of(
            tuple(x.handlers for x in ruleset.all_events)
        ).definitions
        match edit:
            case StepEdit():
                steps = (
                    x
                    for x in (edit.old, edit.new)
                    if x and not ruleset.is_machinery(x.owner.origin)
                )
                return any(not isinstance(each, ir.Say) for x in steps for each in x.actions)
            case ValueEdit():
                return edit.new.id in played and edit.new.type != ir.TEXT
            case CaseEdit():
                is_figure = edit.definition.type != ir.TEXT and not edit.is_helper
                return is_figure and (
                    edit.definition.id in played or edit.definition.id not in self._used
                )
            case RowEdit() | FieldEdit() | InputEdit():
                return False
        return True

    @property
    def _used(self) -> set[str]:
        new = self._targets.new
        return self._targets.footprints.of(
            (new.inputs, new.strategies, new.reports, new.statistics, new.sheet)
        ).definitions

    def _range(self, number: ir.State | ir.Definition) -> Finding | None:
        was, now = (each.get(number.id) for each in self._seen.extremes)
        if now is None or now == was:
            return None
        book = self._book
        attribute = (
            book.of_state(number) if isinstance(number, ir.State) else book.of_definition(number)
        )

        def span(ends: Extremes) -> str:
            least, most = map(numeral, ends)
            return with_unit(
                most if least == most else f"from {least} to {most}", book.unit(attribute)
            )

        text = f"{capitalised(self._noun(number))} ran {span(now)} in made-up games"
        text = text.replace(" ran ", " was always ", now.least == now.most)
        text += f", and {span(was)} under the present rules." if was else "."
        if was and now.least < 0 <= was.least:
            mend = "Put a floor under it. If it may be less than 0, accept this."
            return Finding(
                "range",
                number.origin.clause,
                f"{text} It now falls below 0.",
                mend,
                subject=number.id,
            )
        return Finding("range", number.origin.clause, text, stops=False)

    def _noun(self, number: ir.State | ir.Definition) -> str:
        if isinstance(number, ir.Definition):
            return rules.topic(self._teller, number)
        attribute = self._book.of_state(number)
        return self._book.noun(attribute, [*map(any_one, attribute.holes)]).text
