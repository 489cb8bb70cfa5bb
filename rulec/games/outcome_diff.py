"""Who gains and who loses between two runs of a game, by the report marked `for compensation`."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence

from attrs import frozen

from rulec import ir
from rulec.engine.display import compact
from rulec.engine.facts import Fact, Ruling
from rulec.engine.rulings import ruling_json
from rulec.engine.run import Asked, Run
from rulec.engine.status import AwaitedEntry, AwaitedRuling, Waiting, waiting_of
from rulec.english import listed, singular
from rulec.games.unsettled import open_columns
from rulec.serialise import Json, JsonObject, to_json

_MOST_ITEMS = 8

_Rows = dict[str, dict[str, Json]]


@frozen
class CellChange:
    """One cell. `gained` and `lost` are the items of a list that differ."""

    column: str
    before: Json
    after: Json
    gained: tuple[Json, ...] = ()
    lost: tuple[Json, ...] = ()

    @property
    def amount(self) -> int | None:
        if type(self.before) is int and type(self.after) is int:
            return self.after - self.before
        return None

    def __str__(self) -> str:
        if self.gained or self.lost:
            moves = (("gains", self.gained), ("loses", self.lost))
            words = (f"{verb} {_items(items)}" for verb, items in moves if items)
            return f"{self.column}: {' and '.join(words)}"
        amount = "" if self.amount is None else f" ({self.amount:+})"
        return f"{self.column} {compact(self.before)} → {compact(self.after)}{amount}"

    def to_json(self) -> JsonObject:
        if self.gained or self.lost:
            return {"gained": list(self.gained), "lost": list(self.lost)}
        amount = {} if self.amount is None else {"change": self.amount}
        return {"before": self.before, "after": self.after, **amount}


@frozen
class Party:
    """A row that differs: its first cell, and its second if that is a text, such as an owner."""

    name: str
    holder: str | None
    changes: tuple[CellChange, ...]

    def __str__(self) -> str:
        holder = f" ({self.holder})" if self.holder else ""
        return f"{self.name}{holder}: {'; '.join(map(str, self.changes))}"

    def to_json(self) -> JsonObject:
        changes = {each.column: each.to_json() for each in self.changes}
        return {"name": self.name, "owner": self.holder, "changes": changes}


@frozen
class Differences:
    """If `is_partial`, the second run stops early, and both are compared where it stops."""

    parties: tuple[Party, ...]
    waiting_before: Waiting | None
    waiting_after: Waiting | None
    unplayed: tuple[Fact, ...]
    why_unplayed: str
    lapsed: tuple[Ruling, ...]
    is_partial: bool
    lacks_an_input: bool = False
    """It stops for an input that the first run's rules did not have."""
    not_known: tuple[str, ...] = ()
    """The columns in which the second run has yet to settle who gains or loses."""

    def __bool__(self) -> bool:
        return bool(self.lines)

    @property
    def lines(self) -> list[str]:
        return [*map(str, self.parties), *self.remarks]

    @property
    def remarks(self) -> list[str]:
        """All but the gains and losses."""
        return list(self._remarks())

    def to_json(self) -> JsonObject:
        return {
            "changed": bool(self),
            "differences": [each.to_json() for each in self.parties],
            "finished": self.waiting_after is None,
            "waiting": to_json(self.waiting_after) if self.waiting_after else None,
            "partial": self.is_partial,
            "not_known": list(self.not_known),
            "unplayed": [each.id for each in self.unplayed],
            "lapsed_rulings": [ruling_json(each) for each in self.lapsed],
        }

    def _remarks(self) -> Iterator[str]:
        before, after = self.waiting_before, self.waiting_after
        if after and self.lacks_an_input:
            yield f"These rules call for an entry that this game never made. {after.question}"
            yield "It is compared up to there, and stands as it was played."
            return
        if (before and before.question) != (after and after.question):
            if isinstance(before, AwaitedRuling):
                yield f"No longer asked under {before.clause}: {before.question}"
            if after is None:
                yield "The game is finished."
            elif isinstance(after, AwaitedRuling):
                yield f"The game waits for a ruling under {after.clause}: {after.question}"
            else:
                yield f"The game is not finished. {after.question}"
        if self.unplayed:
            count, first = len(self.unplayed), self.unplayed[0]
            place = f" ({first.place})" if first.place else ""
            entries = (
                "1 entry is left unused:"
                if count == 1
                else f"{count} entries are left unused, from"
            )
            yield f"{entries} entry {first.id}{place}. {self.why_unplayed}".strip()
        if self.is_partial:
            yield "Only what is settled up to there is compared."
        if self.not_known:
            yield not_known(self.not_known)
        for ruling in self.lapsed:
            answer = compact(ruling.answer)
            yield f"Ruling {ruling.id} is no longer used: {ruling.question} ({answer})"


def differences(before: Run, after: Run) -> Differences:
    is_held_up = after.is_held_up and not after.is_over
    reached = _steps_up_to(before, after) if is_held_up else len(before.steps)
    compared = before.rewound(reached) if reached < len(before.steps) else before
    was_unused = {each.id for each in (*before.parked, *before.unused)}
    # While a question is open, the entries behind it are only waiting.
    is_asking = isinstance(after.stop, Asked)
    unused = [] if is_asking else [*after.unused, *after.parked]
    unused = [each for each in unused if each.id not in was_unused]
    in_force = compared.tracer.used_rulings - after.tracer.used_rulings
    stops_short = compared is not before or (before.is_over and not after.is_over)
    parties, unknown = _parties(compared, after, before if stops_short else None)
    return Differences(
        tuple(parties),
        waiting_of(before),
        waiting := waiting_of(after),
        tuple(unused),
        after.why_unplayed(unused[0]) if unused else "",
        tuple(each for each in after.tracer.rulings if each.id in in_force),
        compared is not before,
        isinstance(waiting, AwaitedEntry)
        and bool(waiting.options)
        and before.ruleset.input.keys().isdisjoint(waiting.options),
        tuple(unknown),
    )


def not_known(columns: Iterable[str]) -> str:
    return f"Not known, since play stops short: any further change in {listed(columns, 'or')}."


def by_holder(parties: Sequence[Party]) -> list[Party]:
    """The changes in several rows, perhaps of several games, summed for each holder."""
    held: dict[str, dict[str, list[CellChange]]] = {}
    for party in parties:
        for change in party.changes if party.holder else ():
            held.setdefault(party.holder or "", {}).setdefault(change.column, []).append(
                _summable(change, party)
            )
    sums = ((name, [_sum(each) for each in columns.values()]) for name, columns in held.items())
    totals = (Party(name, None, tuple(filter(None, changes))) for name, changes in sums)
    return sorted((each for each in totals if each.changes), key=lambda each: each.name)


def gains(parties: Iterable[Party]) -> dict[str, str]:
    """The items that each holder lacks after a mistake, in words."""
    found: dict[str, list[str]] = {}
    for party in parties:
        for change in party.changes if party.holder else ():
            if change.gained:
                items = ", ".join(map(str, change.gained))
                found.setdefault(party.holder or "", []).append(
                    f"{singular(change.column)}: {items}"
                )
    return {holder: "; ".join(each) for holder, each in found.items()}


def _summable(change: CellChange, party: Party) -> CellChange:
    """A cell that is no number or list counts as one item, under its row's name."""
    if change.amount is not None or change.gained or change.lost:
        return change
    lost, gained = (
        (party.name if each is True else f"{compact(each)} ({party.name})",) if each else ()
        for each in (change.before, change.after)
    )
    return CellChange(change.column, None, None, gained, lost)


def _sum(changes: Sequence[CellChange]) -> CellChange | None:
    column = changes[0].column
    if all(each.amount is not None for each in changes):
        before = sum(each.before for each in changes if isinstance(each.before, int))
        return _change(column, before, before + sum(each.amount or 0 for each in changes))
    lost, gained = [x for c in changes for x in c.lost], [x for c in changes for x in c.gained]
    return _change(column, lost, gained)


def _steps_up_to(longer: Run, shorter: Run) -> int:
    """How many steps `longer` had played at the point where `shorter` stands."""
    turns, own = _turns(longer), _turns(shorter)
    start = 0
    if own:
        number = list(own)[-1]
        if number not in turns:
            # The last entry is new, so the other run is compared before the one that is held up.
            held = (turns[each.id] for each in shorter.unplayed if each.id in turns)
            return next(held, len(longer.steps))
        start = turns[number] + 1
    end = next((place for place in turns.values() if place >= start), len(longer.steps))
    # Of the steps that the rules then took by themselves, the last is found by name and count.
    since = shorter.steps[max(own.values(), default=-1) + 1 :]
    steps = [each.input for each in since if not each.fact]
    if not steps:
        return start
    places = [place for place in range(start, end) if longer.steps[place].input == steps[-1]]
    count = steps.count(steps[-1])
    return places[count - 1] + 1 if count <= len(places) else end


def _turns(run: Run) -> dict[int, int]:
    """The place among the steps of each fact that has to be played in its turn."""
    return {
        step.fact.id: place
        for place, step in enumerate(run.steps)
        if step.fact and not run.ruleset.input[step.input].can_wait
    }


def _parties(before: Run, after: Run, whole: Run | None) -> tuple[list[Party], list[str]]:
    """Finds the rows that differ, and the columns that are not known.

    `whole` is the game that `after` stops short of.
    """
    shared = [each for each in after.ruleset.reports if each.name in before.ruleset.report]
    marked = [each for each in shared if ir.FOR_COMPENSATION in each.marks]
    is_in_step = before.machine.phase == after.machine.phase
    parties, unknown = [], []
    for report in marked or [each for each in shared if not each.is_private]:
        old, new = _keyed(before, report, bool(marked)), _keyed(after, report, bool(marked))
        final = _keyed(whole, report, bool(marked)) if whole else old
        unsettled = open_columns(after, report) if whole else set()
        if unsettled:
            unknown += (
                [x.name for x in report.columns if x.name in unsettled] if marked else [report.name]
            )
        second = report.columns[1] if marked and len(report.columns) > 1 else None
        for name in {**old, **new}:
            was, now = old.get(name, {}), new.get(name, {})
            changes = (_change(x, was.get(x), now.get(x)) for x in {**was, **now})
            found = [
                each
                for each in filter(None, changes)
                if each.column not in unsettled
                or (is_in_step and _stands(each, final.get(name, {})))
            ]
            if found:
                is_held = second and second.type.present == ir.TEXT
                holder = (now or was).get(second.name) if second and is_held else None
                parties.append(Party(name, holder if isinstance(holder, str) else None, (*found,)))
    return parties, unknown


def _stands(change: CellChange, final: Mapping[str, Json]) -> bool:
    """Where two runs are in step: an item that has moved, or a number that play had done with."""
    if change.amount is None:
        return bool(change.gained or change.lost)
    return change.before == final.get(change.column)


def _keyed(run: Run, report: ir.Report, by_first_cell: bool) -> _Rows:
    """With no report for compensation, rows are matched by their place."""
    rows: Sequence[Mapping[str, Json]] = run.report(report.name)
    names = [compact(next(iter(row.values()))) for row in rows]
    if by_first_cell and len(set(names)) == len(names):
        return {name: dict(list(row.items())[1:]) for name, row in zip(names, rows, strict=True)}
    return {f"{report.title}, row {place}": dict(row) for place, row in enumerate(rows, 1)}


def _change(column: str, before: Json, after: Json) -> CellChange | None:
    if isinstance(before, list) or isinstance(after, list):
        old, new = (Counter(map(compact, _as_list(each))) for each in (before, after))
        gained, lost = tuple((new - old).elements()), tuple((old - new).elements())
        return CellChange(column, before, after, gained, lost) if gained or lost else None
    # A column that one version does not have counts as 0 there.
    if type(before) is int or type(after) is int:
        before, after = before or 0, after or 0
    return None if before == after or not (before or after) else CellChange(column, before, after)


def _as_list(cell: Json) -> list[Json]:
    return cell if isinstance(cell, list) else [] if cell is None else [cell]


def _items(items: Sequence[Json]) -> str:
    counts = Counter(map(compact, items))
    return listed(
        (f"{name} × {n}" if n > 1 else name for name, n in counts.items()), "and", _MOST_ITEMS
    )
