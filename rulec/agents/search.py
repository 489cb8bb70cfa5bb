"""The computer player for any game with an outcome: tree search over the worlds it believes in."""

from __future__ import annotations

import functools
import time
from collections.abc import Collection, Iterator, Sequence
from typing import TYPE_CHECKING

from attrs import astuple

from rulec import hosting, ir, wasm
from rulec.agents.options import picked_arguments
from rulec.compiler import CompiledRules
from rulec.diagnostics import problem
from rulec.lowering import optimised
from rulec.runtime import Machine, Values
from rulec.versions import Texts
from rulec.wasm import layout, searching

if TYPE_CHECKING:
    import wasmtime

_MOST_TRAPS = 500
_FIRST_SLICE, _LARGEST_SLICE = 16, 2_000
"""Of playouts. Between slices there is time for the clock, and for Ctrl-C."""


class Searcher:
    """Serves one game. With `has_overrides` it makes no assumption about the state's numbers."""

    def __init__(self, rules: CompiledRules, has_overrides: bool = False) -> None:
        self._ruleset = rules.ruleset
        if isinstance(loaded := _loaded(rules.texts, has_overrides), str):
            raise _cannot(loaded)
        self._emitted, module = loaded
        self._sandbox = hosting.Sandbox(module, self._emitted.image)

    def best_move(
        self,
        worlds: Sequence[Machine],
        inputs: Collection[str],
        playouts: int,
        seed: int,
        deadline: float | None = None,
    ) -> tuple[ir.Input, Sequence[int]] | None:
        """Gives one of the `inputs` and its picks, or None if the rules break down at the move."""
        sandbox, ruleset = self._sandbox, self._ruleset
        words = self._written(worlds)
        sandbox.memory.write(self._emitted.barred, bytes(x not in inputs for x in ruleset.input))
        sandbox.call("begin", seed, searching.EDGE_BYTES << (2 * playouts).bit_length())
        done, traps = 0, 0
        while done < playouts and traps < _MOST_TRAPS:
            size = _LARGEST_SLICE if deadline is None else max(_FIRST_SLICE, done // 8)
            try:
                sandbox.call("search", words, done := min(playouts, done + size))
            except hosting.Trapped:
                sandbox.call("recover")
                done, traps = sandbox.variable("playouts"), traps + 1
            if deadline is not None and time.monotonic() > deadline:
                break
        try:
            number = sandbox.call("choose", sandbox.memory.words(words & 0xFFFFFFFF, 1)[0])
        except hosting.Trapped:
            sandbox.call("recover")
            return None
        picks = sandbox.memory.words(self._emitted.picks, sandbox.variable("picks"))
        return ruleset.inputs[number], picks

    def _written(self, worlds: Sequence[Machine]) -> int:
        image = self._emitted.image.annex(self._sandbox.intern)
        try:
            words = image.list([image.list([*self._words(image, each)]) for each in worlds])
        except wasm.TooLarge as reason:
            raise _cannot(str(reason)) from None
        self._sandbox.memory.write(layout.ANNEX, bytes(image.constants))
        return words

    def _words(self, image: wasm.Image, machine: Machine) -> Iterator[int]:
        ruleset = self._ruleset
        yield image.text(machine.phase)
        for number, state in enumerate(ruleset.states):
            whole = getattr(machine, machine.STATE[state.id])
            for key, value in whole.items() if state.key else [(None, whole)]:
                word = image.word(ruleset, state.key or ir.NOTHING, key)
                yield from (number, word, image.word(ruleset, state.type, value))


def arguments_of(machine: Machine, input: ir.Input, picks: Sequence[int]) -> Values:
    places = iter(picks)
    return picked_arguments(machine, input, lambda pick: next(places, 0) % len(pick.options))


@functools.lru_cache(maxsize=8)
def _loaded(texts: Texts, has_overrides: bool) -> tuple[wasm.EmittedSearch, wasmtime.Module] | str:
    def emit() -> wasm.EmittedSearch:
        return wasm.emit_search(optimised(CompiledRules(texts).ruleset, has_overrides))

    return hosting.compiled((astuple(texts), "search", has_overrides), emit)


def _cannot(reason: str) -> Exception:
    return problem(f"The computer cannot search this game: {reason}.", hint="Let it play `random`.")
