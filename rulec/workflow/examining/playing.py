"""Plays the same made-up games under both versions, and notes what the targets do in them."""

from __future__ import annotations

import functools
import itertools
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress

from attrs import Factory, define

from rulec import ir, runtime
from rulec.checking.fuzzer import Plan
from rulec.checking.variety import Variety
from rulec.codegen import Build
from rulec.compiler import CompiledRules
from rulec.engine.autoplay import (
    Autoplayer,
    Lineup,
    can_make_up_games,
    generators_of,
    strategies_of,
)
from rulec.engine.codec import BadValue, Codec
from rulec.engine.moments import Moment
from rulec.parallel import Progress
from rulec.runtime import Value, Values
from rulec.simulation import native
from rulec.simulation.game_search import Budget, GameSearch, Played
from rulec.simulation.seeded_games import MadeUpDealer, Series
from rulec.telling.edits import ActionGroup
from rulec.wasm import DigestedReport, Task
from rulec.workflow.examining.endings import Ending, EndingComparer
from rulec.workflow.examining.targets import (
    Conjunct,
    Extremes,
    Owner,
    Targets,
    Threshold,
    WatchedRule,
)
from rulec.workflow.examining.watching import Watches

_USUAL = Budget(games=300, work=60_000, fewest_games=6)
_SEARCHING_ON = Budget(games=1_000, work=100_000)
"""For a rule that has not applied so far, or has changed no outcome."""
_QUICK_GAMES = 1_800
_MOST_MOMENTS, _NEAR_MOMENTS = 120, 8
_USUAL_LENGTH = 100
"""The work that a game counts for if it cannot be played."""
_BREAKDOWNS = runtime.Fault, RecursionError


@define
class Observations:
    """`extremes` has each number's least and most, under the adopted rules and under the draft.

    `changed` counts the games whose outcome differs, and `nudged` those in which only some figures
    on the way do. `broken` is a game in which only the draft breaks down.
    """

    games: int = 0
    changed: int = 0
    nudged: int = 0
    quick_games: int = 0
    is_changed_elsewhere: bool = False
    """Whether one of the `quick_games`, which are only compared, has another outcome."""
    extremes: tuple[dict[str, Extremes], dict[str, Extremes]] = Factory(lambda: ({}, {}))
    moments: dict[str, list[Moment]] = Factory(dict)
    broken: Plan | None = None


class _Clash(runtime.Fault):
    pass


class Examiner:
    def __init__(self, before: CompiledRules, after: CompiledRules, targets: Targets) -> None:
        self._versions, self._targets = (before, after), targets
        self.found = Observations()
        self._watches, self._comparer = (
            Watches(after),
            EndingComparer(before.ruleset, after.ruleset),
        )
        self._started: dict[str, Moment] = {}
        older = Watches(before)
        self._watch_numbers(older, before.ruleset, self.found.extremes[0])
        self._watch_numbers(self._watches, after.ruleset, self.found.extremes[1])
        self._watch_targets()
        self._old, self._new = (
            _Player(each.rules(), each, targets.variety) for each in (older, self._watches)
        )
        self._taken: dict[object, int] = {}

    def play(self, most_games: int | None, tell: Progress) -> Observations:
        if not all(map(can_make_up_games, self._versions)):
            return self.found
        search, games = GameSearch(lambda: self.found.broken), self._games()
        budget = _USUAL._replace(games=min(_USUAL.games, most_games or _USUAL.games))
        progress = functools.partial(tell, "Trying the draft in made-up games")
        # A search closes a generator when it stops, and the second goes on from the first.
        for _ in search.through(itertools.chain(games), budget, progress):
            pass
        search.is_done = lambda: self.found.broken or self._is_settled()
        for _ in search.through(games, _SEARCHING_ON, functools.partial(tell, "Searching on")):
            pass
        if not (self.found.changed or self.found.broken):
            self._compare_quickly()
        return self.found

    def glance(self) -> Observations:
        def is_done() -> bool:
            return self.found.games > 1 and all(x.games for x in self._targets.sites if x.edit)

        if all(map(can_make_up_games, self._versions)):
            for _ in GameSearch(is_done).through(self._games(), _USUAL, lambda *_: None):
                pass
        return self.found

    def _is_settled(self) -> bool:
        sites = [each for each in self._targets.sites if each.edit]
        idle = [x for x in sites if not x.games and self._targets.can_be_reached(x)]
        if any(each.is_out_of_phase for each in idle):
            return True
        # With no variety to miss, WebAssembly looks for a changed outcome far sooner.
        return not idle and bool(self.found.changed or not self._targets.variety.variations)

    def _games(self) -> Iterator[Played[None]]:
        older, newer = (
            [
                *itertools.product(
                    generators_of(x.ruleset),
                    strategies_of(x.ruleset, x.loaded(Build.PLAIN).machine),
                )
            ]
            for x in self._versions
        )
        lineups = [Lineup({"": y} if y else {}, {}, x) for x, y in newer if (x, y) in older]
        for number, lineup in enumerate(itertools.cycle([lineups[0], *lineups]), 1):
            yield Played(
                None, self._compare(Plan(0, lineup, game=number, variety=self._targets.variety))
            )

    def _compare(self, plan: Plan) -> int:
        """Gives the work that the game took. One that is refused or breaks both is left out."""
        found, self._taken = self.found, {}
        try:
            old = self._old.play(plan)
        except (runtime.Refusal, *_BREAKDOWNS):
            return _USUAL_LENGTH
        try:
            new = self._new.play(plan)
            difference = self._comparer.difference(old, new)
        except runtime.Refusal:
            found.games, found.changed = found.games + 1, found.changed + 1
            return old.length
        except _BREAKDOWNS:
            found.broken = plan
            return old.length
        found.games += 1
        found.changed += difference == "outcome"
        found.nudged += difference == "figures"
        return new.length

    def _compare_quickly(self) -> None:
        """Thousands of games cost less in WebAssembly, though they have no variety."""
        old, new = self._targets.old, self._targets.new
        outcomes = tuple(DigestedReport(x, (*y,)) for x, y in self._comparer.outcomes.items())
        generators = [each for each in generators_of(new) if each in generators_of(old)]
        task, numbers = (
            Task((*generators,), digested=outcomes),
            range(1, _QUICK_GAMES // len(generators) + 1),
        )
        for generator in generators:
            modules = [
                native.Module(Series(x, 0, Lineup(generator=generator)), task)
                for x in self._versions
            ]
            for one, other in zip(
                *(native.digests(each, numbers) for each in modules), strict=True
            ):
                if one is None or other is None:
                    break
                self.found.quick_games += 1
                if one != other:
                    self.found.is_changed_elsewhere = True
                    return

    def _watch_numbers(
        self, watches: Watches, ruleset: ir.Ruleset, extremes: dict[str, Extremes]
    ) -> None:
        def note(id: str, value: Value) -> None:
            if type(value) is int:
                least, most = extremes.get(id, (value, value))
                if id not in extremes or not least <= value <= most:
                    extremes[id] = Extremes(min(least, value), max(most, value))

        wanted = {each.id for each in self._targets.numbers}
        for node in ir.walk(ruleset.logic):
            if isinstance(node, ir.Use) and node.definition in wanted:
                watches.value(node, functools.partial(note, node.definition))
            elif isinstance(node, ir.Change) and node.state in wanted and node.value:
                watches.after(node, functools.partial(note, node.state))

    def _watch_targets(self) -> None:
        targets, watches = self._targets, self._watches
        owners = [*(x.owner for x in targets.sites), *(x.owner for x in targets.thresholds)]
        events = {
            x.name: x
            for each in owners
            if not isinstance(each, ir.Definition)
            for x in targets.events_for(each)
        }
        for event in events.values():
            watches.start(event, functools.partial(self._note_start, event))
        touched = {each.id for each in targets.definitions}
        for use in (x for x in ir.find(targets.new.logic, ir.Use) if x.definition in touched):
            kept = self.found.moments.setdefault(use.definition, [])
            watches.value(
                use,
                functools.partial(
                    self._sample, kept, self._moment_in(targets.new.definition[use.definition])
                ),
                use.arguments,
            )
        for site in targets.sites:
            self._watch_site(site)
        for threshold in targets.thresholds:
            observer = functools.partial(
                self._note_operand, threshold, self._moment_in(threshold.owner)
            )
            watches.value(threshold.operand, observer, _context(threshold.owner))

    def _watch_site(self, site: WatchedRule) -> None:
        moment = self._moment_in(site.owner)

        def applied(value: Value, *subject: Value) -> None:
            site.games.add(self._new.game)
            start = None if isinstance(site.owner, ir.Definition) else moment(())
            site.phases.add(str(start.state[ir.PHASE, ()]) if start else self._new.phase)
            self._sample(site.moments, moment, value, *subject)

        def tried(test: Conjunct, holds: Value) -> None:
            test.tried += 1
            test.passed += holds == test.holds

        for test in (each for each in site.tests if not isinstance(each.condition, ir.Literal)):
            self._watches.value(test.condition, functools.partial(tried, test))
        match site.rule:
            case ir.Case():
                self._watches.result(site.rule, applied, _context(site.owner))
            case ir.Adjustment():
                self._watches.adjustment(site.rule, applied, _context(site.owner))
            case ActionGroup():
                self._watches.before(site.rule.actions[0], applied)

    def _moment_in(self, owner: Owner) -> Callable[[Values], Moment | None]:
        """A step's moment is the start of its event. A definition changes nothing, so it is now."""
        if isinstance(owner, ir.Definition):
            return lambda subject: self._new.moment(owner.id, subject)
        names = {each.name for each in self._targets.events_for(owner)}
        return lambda _: next((y for x, y in reversed(self._started.items()) if x in names), None)

    def _note_start(self, event: ir.Event, _: Value, *arguments: Value) -> None:
        self._started.pop(event.name, None)
        if moment := self._new.moment(event.name, arguments):
            self._started[event.name] = moment
        for site in (each for each in self._targets.sites if each.owner is event):
            site.owner_phases.add(self._new.phase)

    def _sample(
        self,
        kept: list[Moment],
        moment_for: Callable[[Values], Moment | None],
        _: Value,
        *subject: Value,
    ) -> None:
        """Keeps a few moments of each game, spread more thinly as it goes on."""
        count = self._taken[id(kept)] = self._taken.get(id(kept), 0) + 1
        if len(kept) < _MOST_MOMENTS and count.bit_count() == 1 and (moment := moment_for(subject)):
            kept.append(moment)

    def _note_operand(
        self,
        threshold: Threshold,
        moment_for: Callable[[Values], Moment | None],
        value: Value,
        *subject: Value,
    ) -> None:
        if (
            type(value) is int
            and len(kept := threshold.moments.setdefault(value, [])) < _NEAR_MOMENTS
        ):
            self._sample(kept, moment_for, value, *subject)


class _Player:
    """Plays plans on a watched version's plain machine."""

    def __init__(self, rules: CompiledRules, watches: Watches, variety: Variety) -> None:
        self._ruleset, self._watches, self._variety = rules.ruleset, watches, variety
        self._class = rules.loaded(Build.PLAIN).machine
        self._codec = Codec(self._ruleset, self._class)
        self._machine: runtime.Machine | None = None
        self.game = 0

    @property
    def phase(self) -> str:
        return self._machine.phase if self._machine else self._ruleset.opening

    def moment(self, rule: str, subject: Values) -> Moment | None:
        return Moment.at(rule, subject, self._machine) if self._machine else None

    def play(self, plan: Plan) -> Ending:
        player = Autoplayer(self._ruleset, self._class, plan.lineup)
        self._variety.vary(player, self._ruleset, self._codec).start(plan.game)
        player.start(plan.seed, plan.game)
        self.game, self._machine = plan.game, None
        desk = _WatchingDealer(player, self._watches)
        machine = self._machine = self._class(desk)
        for fact in self._variety.set_up(self._ruleset, plan.game):
            with suppress(runtime.Refusal, BadValue):
                parameters = self._ruleset.input[fact.input].event.parameters
                arguments = [self._codec.decode(x.type, fact.arguments[x.name]) for x in parameters]
                if machine.accepts(fact.input):
                    machine.INPUTS[fact.input].apply(machine, *arguments)
        return Ending(player.play_out(machine), len(desk.asked), machine)


class _WatchingDealer(MadeUpDealer):
    def __init__(self, player: Autoplayer, watches: Watches) -> None:
        super().__init__(player)
        self._watches = watches

    def ask(self, question: runtime.Question) -> Value:
        if question.clash:
            raise _Clash(question.text)
        return self._watches.answer(question, super().ask)


def _context(owner: Owner) -> Sequence[ir.Expr]:
    return ir.locals_of(owner.parameters) if isinstance(owner, ir.Definition) else ()
