"""The arithmetic of a draw. docs/draws.md specifies it, and released records depend on it."""

from __future__ import annotations

import hashlib
import hmac
import itertools
from collections.abc import Iterable, Iterator

SECRET_BYTES = 32
_SPAN = 2**64


def commitment_of(secret: str) -> str:
    return hashlib.sha256(bytes.fromhex(secret)).hexdigest()


def numbers_of(secret: str, words: str, label: str) -> Iterator[int]:
    for k in itertools.count():
        mac = hmac.digest(bytes.fromhex(secret), f"{words}\n{label}\n{k}".encode(), "sha256")
        yield int.from_bytes(mac[:8], "big")


def places_picked(numbers: Iterable[int], options: int, count: int) -> list[int]:
    """Picks without replacement. Rejection sampling keeps the remainders uniform."""
    left, stream, picked = list(range(options)), iter(numbers), []
    for _ in range(count):
        limit = _SPAN - _SPAN % len(left)
        picked.append(left.pop(next(x for x in stream if x < limit) % len(left)))
    return picked
