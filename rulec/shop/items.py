"""Short keys for the things on a slip, by which a shipped card is known after a correction.

A key is `ENTRY:DIGEST`: the entry that a line came from, if any, and a digest of its words. A
reminder has `*` for its entry. Notes store keys joined by spaces, so their form never changes.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence

from attrs import evolve

from rulec.live.slips import SlipLine
from rulec.serialise import short_digest

_REMINDER = "*"


def keys_of(lines: Iterable[SlipLine]) -> list[str]:
    """One for each copy. What is still to be decided has none, since it cannot ship."""
    return [_key(x) for x in lines if not x.pending for _ in range(x.copies or 1)]


def count_of(keys: Iterable[str]) -> int:
    return sum(not each.startswith(_REMINDER) for each in keys)


def lines_for(keys: Iterable[str], lines: Iterable[SlipLine]) -> Iterator[SlipLine]:
    wanted = Counter(keys)
    for line in lines:
        if not line.pending and (count := min(wanted[_key(line)], line.copies or 1)):
            wanted[_key(line)] -= count
            yield evolve(line, copies=count if line.copies else 0)


def unmatched(due: Sequence[str], sent: Sequence[str]) -> tuple[list[str], list[str]]:
    """What is due and was not sent, and what was sent and is not due.

    A card is the same if its entry was respelled, or was taken back and typed again.
    """
    left, over = [*due], [*sent]
    for mark in (str, _entry, _digest):
        if not (left and over):
            break
        common = Counter(filter(None, map(mark, left))) & Counter(map(mark, over))
        left, over = (_without(each, mark, common.copy()) for each in (left, over))
    return left, over


def _without(keys: Iterable[str], mark: Callable[[str], str], marks: Counter[str]) -> list[str]:
    kept = []
    for key in keys:
        marks[mark(key)] -= 1
        if marks[mark(key)] < 0:
            kept.append(key)
    return kept


def _key(line: SlipLine) -> str:
    return f"{(line.entry or '') if line.copies else _REMINDER}:{short_digest(line.words)[:6]}"


def _entry(key: str) -> str:
    return key.partition(":")[0].strip(_REMINDER)


def _digest(key: str) -> str:
    return key.partition(":")[2]
