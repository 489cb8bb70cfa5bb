"""How a ruleset's statistics move between two versions that are dealt the same cards and dice."""

from __future__ import annotations

import contextlib
import functools
import itertools
import math
import operator
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import Executor
from fractions import Fraction

from attrs import Factory, define, evolve

from rulec import ir, runtime
from rulec.comparison.divergence import shared_reports
from rulec.comparison.shifts import ShiftedStatistic, ShiftRow, ShiftSummary, with_verdict
from rulec.diagnostics import RulecError
from rulec.engine.autoplay import generators_of
from rulec.parallel import Progress, in_order
from rulec.simulation import native
from rulec.simulation.batch import Batch, Column, Key
from rulec.simulation.results import Sort
from rulec.simulation.seeded_games import PlainRunner, Series, batches, game_length
from rulec.simulation.simulate import sort_of
from rulec.simulation.statistics import Products, Tally, Z, interval_around, rounded
from rulec.wasm import DigestedReport, Figure, Task

ASKED = "the dealer is asked for a ruling"

_MOST_LEADS = 3
_USUAL_WORK = 60_000_000
_PLAIN_WORK = 200_000
_ROUND_NUMBERS = tuple(x * 10**n for n in range(4, 0, -1) for x in (10, 5, 4, 2))
_FEWEST_GAMES = 1_000
_POINTS = 0.002
_PART = 1 / 25
_DIGEST: Key = Figure("digest"), None
_LENGTH: Key = Figure("length"), None
_QUESTIONS: Key = Figure("gap"), None


@define
class Pair:
    """One statistic under both versions. `changed` counts the games in which it differs."""

    before: Tally = Factory(Tally)
    after: Tally = Factory(Tally)
    products: Products = Factory(Products)
    games: int = 0
    changed: int = 0

    def add(self, before: Column, after: Column) -> set[int]:
        """Gives the places of the games in which it differs."""
        self.before.add(before)
        self.after.add(after)
        changed = _differing(before, after)
        for (total, count), times in before.outcomes().items():
            self.products.add(total, count, total, count, times)
        self.games += before.games
        # Most games do not change, so only those that do are gone through one by one.
        sides = (before.sums, before.counts, after.sums, after.counts)
        for (a, m, b, n), times in Counter(
            zip(*([x[n] for n in changed] for x in sides), strict=True)
        ).items():
            self.products.add(a, m, b - a, n - m, times)
            self.games += 0 if m else times
        self.changed += len(changed)
        return changed

    def merge(self, other: Pair) -> None:
        self.games += other.games
        self.changed += other.changed
        self.products.merge(other.products)
        self.before.merge(other.before)
        self.after.merge(other.after)

    @property
    def variance(self) -> Fraction:
        """The variance of the shift."""
        before, after = self.before, self.after
        return before.variance + after.variance - 2 * self.products.covariance(before, after)

    def is_tight(self, is_share: bool) -> bool:
        """Whether more games would add nothing that matters. The manual states these margins."""
        a, b = float(self.before.mean), float(self.after.mean)
        least = _POINTS * (1 if is_share else max(1, abs(a)))
        figures = [(self.variance, abs(b - a))]
        if is_share:
            figures += [(self.before.variance, min(a, 1 - a)), (self.after.variance, min(b, 1 - b))]
        return all(Z * math.sqrt(x) <= max(least, _PART * size) for x, size in figures)

    def summary(self, group: str | None = None, is_share: bool = False) -> ShiftRow:
        before, after = self.before, self.after
        shift = after.mean - before.mean
        a, b, by = (round(float(each), 6) for each in (before.mean, after.mean, shift))
        interval = rounded(interval_around(shift, self.variance, self.games))
        of_a, of_b = (each.summary(is_share).interval for each in (before, after))
        return ShiftRow(group, a, b, by, interval, self.changed, of_a, of_b)


def _differing(one: Column, other: Column) -> set[int]:
    pairs = (one.digests, other.digests), (one.counts, other.counts)
    return {
        n
        for x, y in pairs
        if x != y
        for n in itertools.compress(itertools.count(), map(operator.ne, x, y))
    }


@define
class PairedTallies:
    """`leads` has the length and number of the shortest few of the games that `changed`."""

    budget: int = 0
    games: int = 0
    changed: int = 0
    leads: list[tuple[int, int]] = Factory(list)
    pairs: dict[Key, Pair] = Factory(lambda: defaultdict(Pair))

    def merge(self, other: PairedTallies) -> None:
        self.games += other.games
        self.changed += other.changed
        self.leads = sorted([*self.leads, *other.leads])[:_MOST_LEADS]
        for key, pair in other.pairs.items():
            self.pairs[key].merge(pair)

    def is_tight(self, sorts: Mapping[str, Sort]) -> bool:
        pairs = ((pair, sorts[key[0].name] == "share") for key, pair in self._known())
        return self.games >= _FEWEST_GAMES and all(itertools.starmap(Pair.is_tight, pairs))

    def summary(self, both: Sequence[Series]) -> ShiftSummary:
        statistics = [
            ShiftedStatistic(
                name,
                sort,
                [
                    x.summary(key[1], sort == "share")
                    for key, x in self._known()
                    if key[0].name == name
                ],
            )
            for name, sort in _shared_statistics(both).items()
        ]
        summary = ShiftSummary(self.games, self.changed, statistics, self.budget)
        return with_verdict(summary, both[1].rules.ruleset)

    def _known(self) -> Iterator[tuple[Key, Pair]]:
        return ((key, x) for key, x in self.pairs.items() if x.before.count and x.after.count)


def prepare(both: Sequence[Series]) -> bool:
    """Whether the games can be played at full speed."""
    return all([*map(native.prepare, both, itertools.repeat(_tasks(both)[0]))])


def shift_between(
    both: Sequence[Series], games: int | None, executor: Executor | None, progress: Progress
) -> PairedTallies:
    """With no number of `games`, it plays until the intervals are tight or the budget is spent."""
    length, sorts, is_quick = (
        max(1, *map(game_length, both)),
        _shared_statistics(both),
        prepare(both),
    )
    affordable = (_USUAL_WORK if is_quick else _PLAIN_WORK) // length
    shift = PairedTallies(budget=games or next((x for x in _ROUND_NUMBERS if x <= affordable), 20))
    calls = ((both, each) for each in batches(shift.budget, length * (1 if is_quick else 100)))
    with contextlib.closing(in_order(executor, _play_pairs, calls)) as parts:
        for part in parts:
            shift.merge(part)
            progress("Games", shift.games, shift.budget)
            if not games and shift.is_tight(sorts):
                break
    return shift


def differing_games(both: Sequence[Series], generator: str, games: int) -> list[tuple[int, int]]:
    """The lengths and numbers of a few games of a generator that the versions end differently."""
    extreme = [evolve(each, lineup=evolve(each.lineup, generator=generator)) for each in both]
    try:
        return _play_pairs(extreme, range(1, games + 1)).leads
    except RulecError:
        return []


def _shared_statistics(both: Sequence[Series]) -> dict[str, Sort]:
    one, other = ({s.name: sort_of(s) for s in each.rules.ruleset.statistics} for each in both)
    return {**{name: one[name] for name in one if other.get(name) == one[name]}, ASKED: "share"}


def _tasks(both: Sequence[Series]) -> tuple[Task, Task]:
    """The first tells most games that end alike, and the second whether the reports differ.

    A report that is written alike in both versions is the same if the state that it reads is,
    which is far quicker to digest.
    """
    one, other = (each.rules.ruleset for each in both)
    reports = [DigestedReport(name, tuple(x)) for name, x in shared_reports(one, other).items()]
    footprints, quick = ir.Footprints(one), list[DigestedReport]()
    has_same_data = (one.tables, one.records) == (other.tables, other.records)
    for each in reports:
        used = footprints.of(one.report[each.name])
        is_alike = (
            has_same_data
            and one.report[each.name] == other.report[each.name]
            and all(one.definition[x] == other.definition.get(x) for x in used.definitions)
            and all(one.state.get(x) == other.state.get(x) for x in used.reads)
        )
        quick += map(DigestedReport, sorted(used.reads)) if is_alike else [each]
    advice = tuple(generators_of(one))
    first = Task(advice, statistics=(*_shared_statistics(both),), digested=(*dict.fromkeys(quick),))
    return first, Task(advice, digested=tuple(reports))


def _play_pairs(both: Sequence[Series], numbers: range) -> PairedTallies:
    shift, names, (quick, exact) = PairedTallies(), _shared_statistics(both), _tasks(both)
    plain = _PlainPair(both)
    modules = functools.cache(lambda task: [native.Module(each, task) for each in both])
    for part in native.play(modules(quick), numbers):
        pair = plain.play(part) if isinstance(part, int) else part
        games, changed = pair[0].numbers, set[int]()
        before, after = ({**_asked(each), **each.columns} for each in pair)
        empty, doubtful = Column.empty(len(games)), set[int]()
        for key in before | after:
            columns = before.get(key, empty), after.get(key, empty)
            if key[0].sort == "statistic" and key[0].name in names:
                changed |= shift.pairs[key].add(*columns)
            elif key == _QUESTIONS or (key == _DIGEST and isinstance(part, int)):
                changed |= _differing(*columns)
            elif key == _DIGEST:
                doubtful = _differing(*columns)
        if doubtful := doubtful - changed:
            changed |= _with_other_reports(modules(exact), plain, games, doubtful)
        shift.games += len(games)
        shift.changed += len(changed)
        lengths = before.get(_LENGTH, empty).sums
        shift.leads = sorted([*shift.leads, *((lengths[x], games[x]) for x in changed)])[
            :_MOST_LEADS
        ]
    return shift


def _asked(batch: Batch) -> dict[Key, Column]:
    """How many questions each game has, and whether it has any."""
    games = len(batch.numbers)
    gaps = (column.counts for key, column in batch.columns.items() if key[0].sort == "gap")
    counts = [*map(sum, zip([0] * games, *gaps, strict=True))]
    return {
        _QUESTIONS: Column.of_values(counts),
        (Figure("statistic", ASKED), None): Column.of_values([int(each > 0) for each in counts]),
    }


def _with_other_reports(
    modules: Sequence[native.Module], plain: _PlainPair, games: range, places: set[int]
) -> set[int]:
    """Picks out the places of the games whose reports differ."""
    numbers = [games[each] for each in sorted(places)]
    found = zip(sorted(places), *(native.digests(each, numbers) for each in modules), strict=True)
    return {
        place
        for place, one, other in found
        if (plain.differs(games[place]) if None in (one, other) else one != other)
    }


class _PlainPair:
    def __init__(self, both: Sequence[Series]) -> None:
        self._runners = [PlainRunner(each) for each in both]
        self._reports = shared_reports(both[0].rules.ruleset, both[1].rules.ruleset)

    def play(self, number: int) -> list[Batch]:
        return [self._batch(each, number, each.play(number)) for each in self._runners]

    def differs(self, number: int) -> bool:
        return bool(_differing(*(each.columns[_DIGEST] for each in self.play(number))))

    def _batch(self, runner: PlainRunner, number: int, machine: runtime.Machine) -> Batch:
        """The reports' cells stand for their own digest."""
        batch, cells = runner.batch(number, machine), []
        for name, columns in self._reports.items():
            places = [*map(machine.REPORTS[name].columns.index, columns)]
            cells.append(
                tuple(tuple(row[x] for x in places) for row in runner.report(machine, name))
            )
        digest = Column([0], [1], [tuple(cells)], {0: 1}, 1)
        length = Column.of_values([runner.length])
        return batch._replace(columns={**batch.columns, _DIGEST: digest, _LENGTH: length})
