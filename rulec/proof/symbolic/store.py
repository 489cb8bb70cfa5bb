"""The state of a game in symbolic execution: what it first was, and the guarded writes since."""

from __future__ import annotations

from collections.abc import Callable, Collection, Hashable, Mapping

from attrs import Factory, evolve, frozen

from rulec.proof.symbolic.terms import Term
from rulec.proof.symbolic.values import Symbolic, Values

Update = Callable[[Term, Symbolic, Symbolic], Symbolic]
"""Gives the new value, from whether the write hits, the old value and the key that is read."""


@frozen(eq=False)
class _Write:
    """With no `keys` it is to every key. Writes with one `version` leave the same values."""

    earlier: _Write | None
    when: Term
    keys: tuple[Symbolic, ...]
    update: Update
    version: int
    known: dict[Hashable, Symbolic] = Factory(dict)


@frozen(eq=False)
class Store:
    """Before its writes the state is unknown or, if it `is_start`, as a game starts."""

    is_start: bool = False
    _writes: Mapping[str, _Write] = Factory(dict)

    @property
    def written(self) -> Collection[str]:
        return self._writes.keys()

    def version(self, ids: Collection[str]) -> tuple[Hashable, ...]:
        """Gives a key that is equal in two stores only if these states are."""
        versions = sorted(write.version for id, write in self._writes.items() if id in ids)
        return ("start", *versions) if self.is_start and ids else tuple(versions)

    def after(
        self,
        values: Values,
        id: str,
        when: Term,
        keys: tuple[Symbolic, ...],
        update: Update,
        recipe: Hashable,
    ) -> Store:
        """Gives the store after one more write. `recipe` must fix what `update` does."""
        earlier = self._writes.get(id)
        operands = map(values.identity, (when, *keys))
        version = values.interned(id, earlier and earlier.version, recipe, *operands)
        write = _Write(earlier, when, keys, update, version)
        return evolve(self, writes={**self._writes, id: write})

    def read(
        self,
        values: Values,
        id: str,
        key: Symbolic,
        first: Callable[[], Symbolic],
        is_at: Callable[[Symbolic], Term],
    ) -> Symbolic:
        """`first` gives the value before any write, and `is_at` tests another key against `key`."""
        identity, write, later = values.identity(key), self._writes.get(id), list[_Write]()
        while write and identity not in write.known:
            later.append(write)
            write = write.earlier
        value = write.known[identity] if write else first()
        for write in reversed(later):
            if (hits := values.all(write.when, *map(is_at, write.keys))) is not False:
                value = write.update(hits, value, key)
            write.known[identity] = value
        return value
