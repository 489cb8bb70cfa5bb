"""Shrinks a game to a few plain entries that still show the same thing.

Hypothesis finds a game by its seed, but a smaller seed is no shorter game, and drawing every roll
through Hypothesis is two hundred times slower. So the entries themselves are shrunk here.
"""

from __future__ import annotations

import itertools
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple, TypeGuard

from attrs import evolve

from rulec import ir
from rulec.checking.transcript import Transcript, facts_in, renumbered, rulings_in
from rulec.engine.facts import Fact, Ruling
from rulec.engine.run import Run
from rulec.serialise import Json, JsonObject

_MOST_DEFAULTS = 100
_MOST_GROUPS, _FEWEST_ALIKE = 3, 4
_SHORT_GAME = 30
_WORK_TO_START = 20


class Attempt(NamedTuple):
    """`steps` is the game as `run` really played it, or None if it no longer shows the thing."""

    steps: Transcript | None
    run: Run
    work: int


Retry = Callable[[Sequence[Fact], Sequence[Ruling], int], Attempt]
"""Plays what it can of some facts, with rulings to repeat, and at most so many facts in all."""


def shrink(steps: Transcript, retry: Retry, budget: int, keeps_values: bool = False) -> Transcript:
    """`budget` is in entries played, so the result does not depend on the machine's speed.

    If it `keeps_values`, entries are only left out, so that real cards stay real.
    """
    shrinker = _Shrinker(steps, retry, budget)
    while shrinker.budget > 0:
        before = shrinker.steps
        shrinker.drop_inputs()
        shrinker.drop_runs(shortest=len(shrinker.facts) // 8 + 1)
        shrinker.drop_alike()
        if not keeps_values:
            shrinker.drop_fields()
        shrinker.drop_runs(shortest=1)
        if not keeps_values:
            shrinker.merge_pairs()
            shrinker.simplify_values()
        if shrinker.steps is before:
            break
    return renumbered(shrinker.steps)


def with_defaults(run: Run, facts: Sequence[Fact]) -> Iterator[Fact]:
    """The facts to offer, with the default steps that lead up to each spelled out.

    A default step must be an entry of its own, for the fact that called for it may be refused.
    """
    ids = itertools.count(max((each.id for each in facts), default=0) + 1)
    for fact in facts:
        input = run.ruleset.input.get(fact.input)
        is_pressing = input is not None and not input.can_wait and input.manner != "default"
        for _ in range(_MOST_DEFAULTS if is_pressing else 0):
            if run.accepts(fact.input) or (step := run.default_step()) is None:
                break
            yield evolve(step, id=next(ids))
        yield fact


class _Shrinker:
    def __init__(self, steps: Transcript, retry: Retry, budget: int) -> None:
        self.steps, self.facts, self.budget = steps, facts_in(steps), budget
        self._retry = retry
        self._run = retry(self.facts, rulings_in(steps), 0).run
        self._tried: set[int] = set()

    def drop_inputs(self) -> None:
        """All the entries of one input at once, which often leaves out a whole stage."""
        for input in dict.fromkeys(fact.input for fact in self.facts):
            self._try([fact for fact in self.facts if fact.input != input])

    def drop_alike(self) -> None:
        """All the entries that set off the same rules, such as every card that scored nothing."""
        did: dict[int, set[ir.Origin]] = defaultdict(set)
        for step in self._run.steps:
            did[step.after].update(each.origin for each in step.effects)
        groups: dict[object, set[int]] = defaultdict(set)
        for fact in self.facts:
            groups[fact.input, frozenset(did[fact.id])].add(fact.id)
        for ids in sorted(groups.values(), key=len, reverse=True)[:_MOST_GROUPS]:
            self._thin(sorted(ids))

    def _thin(self, ids: list[int]) -> None:
        """The later half goes first, since leaving it out cannot upset the earlier one."""
        # The rules may need one entry in a row of them, as a pack needs a card.
        rows = [list(row) for _, row in itertools.groupby(self.facts, lambda fact: fact.input)]
        kept = [each for row in rows for each in [f for f in row if f.id not in ids] or row[:1]]
        if not self._try(kept) and kept != self.facts and len(ids) > _FEWEST_ALIKE:
            self._thin(ids[len(ids) // 2 :])
            self._thin(ids[: len(ids) // 2])

    def drop_fields(self) -> None:
        """Tries dropping one field from every record at once."""
        records = (each for fact in self.facts for each in fact.arguments.values())
        for name in dict.fromkeys(name for each in records if _is_record(each) for name in each):
            self._try([_without_field(fact, name) for fact in self.facts])

    def drop_runs(self, shortest: int) -> None:
        """Tries dropping runs of entries, from long ones to short.

        A turn takes a few entries, so each short length counts.
        """
        size = len(self.facts)
        while size >= shortest:
            start, is_short = 0, len(self.facts) <= _SHORT_GAME
            while start < len(self.facts) and self.budget > 0:
                if not self._try(self.facts[:start] + self.facts[start + size :]):
                    start += 1 if is_short else size
            size = min(size - 1 if is_short and size <= 12 else size // 2, len(self.facts))

    def merge_pairs(self) -> None:
        """Two entries of one input become one with their numbers added: a 4 and a 2 make a 6."""
        facts = self.facts if len(self.facts) <= _SHORT_GAME else []
        for (early, one), (late, other) in itertools.combinations(enumerate(facts), 2):
            sums = {
                name: value + more
                for name, value in one.arguments.items()
                if type(value) is int and type(more := other.arguments.get(name)) is int
            }
            if one.input == other.input and sums:
                merged = evolve(one, arguments={**one.arguments, **sums})
                if self._try([*facts[:early], merged, *facts[late + 1 :]]):
                    return

    def simplify_values(self) -> None:
        place = 0
        while place < len(self.facts) and self.budget > 0:
            facts, fact = self.facts, self.facts[place]
            simpler = (
                evolve(fact, arguments={**fact.arguments, name: each})
                for name, value in fact.arguments.items()
                for each in _simpler(value)
            )
            if not any(self._try([*facts[:place], each, *facts[place + 1 :]]) for each in simpler):
                place += 1

    def _try(self, facts: list[Fact]) -> bool:
        if self.budget <= 0 or facts == self.facts:
            return False
        if (fingerprint := hash((repr(facts), len(self.facts)))) in self._tried:
            return False
        self._tried.add(fingerprint)
        # New entries may finish the game, if it comes out clearly shorter even so.
        steps, run, work = self._retry(facts, rulings_in(self.steps), len(self.facts) * 4 // 5)
        self.budget -= work + _WORK_TO_START
        if steps is None or _size(facts_in(steps)) >= _size(self.facts):
            return False
        self.steps, self.facts, self._run = steps, facts_in(steps), run
        return True


def _is_record(value: Json) -> TypeGuard[JsonObject]:
    """Whether this is a record that is spelled out, and not named by its entry."""
    return isinstance(value, dict) and ir.IDENTITY not in value


def _without(record: JsonObject, field: str) -> Json:
    return {name: each for name, each in record.items() if name != field}


def _without_field(fact: Fact, field: str) -> Fact:
    values = fact.arguments.items()
    return evolve(
        fact, arguments={n: _without(v, field) if _is_record(v) else v for n, v in values}
    )


def _simpler(value: Json) -> Iterator[Json]:
    if _is_record(value):
        for name, each in value.items():
            yield _without(value, name)
            yield from ({**value, name: simpler} for simpler in _simpler(each))
    elif isinstance(value, list) and len(value) > 1:
        yield from (value[:place] + value[place + 1 :] for place in range(len(value)))
    elif type(value) is int:
        nearer = 0, 1, value // 2, value - (1 if value > 0 else -1)
        yield from (each for each in dict.fromkeys(nearer) if abs(each) < abs(value))


def _size(facts: Sequence[Fact]) -> tuple[int, int]:
    return len(facts), sum(_weight(dict(fact.arguments)) for fact in facts)


def _weight(value: Json) -> int:
    if isinstance(value, dict):
        return 1 + _weight([each for name, each in value.items() if name != ir.IDENTITY])
    if isinstance(value, list):
        return 1 + sum(map(_weight, value))
    return 1 + abs(value) if type(value) is int else 1
