"""Runs a ruleset's WebAssembly module on wasmtime.

A module gives a game up at any fault, and at whatever it cannot do exactly as the plain machine
would. The plain machine then plays that game, so no result depends on which of them played.
"""

from __future__ import annotations

import copy
import datetime
import functools
import struct
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TYPE_CHECKING, TypeVar

from attrs import astuple, evolve

from rulec import hosting, ir, wasm
from rulec.agents.players import needs_python
from rulec.codegen import Build
from rulec.compiler import CompiledRules
from rulec.diagnostics import Notice
from rulec.engine.autoplay import Autoplayer, salt_of, series_key
from rulec.engine.codec import Codec
from rulec.lowering import optimised, playing
from rulec.runtime import Value, Values
from rulec.simulation.batch import Batch, Column, Key
from rulec.simulation.checklist_deck import piles_of, plainest
from rulec.simulation.seeded_games import Series, autoplayer
from rulec.versions import Texts
from rulec.wasm import layout, randomness

if TYPE_CHECKING:
    import wasmtime

T = TypeVar("T")

_LOW = 0xFFFFFFFF


class GaveUp(Exception):
    def __init__(self, game: int) -> None:
        self.game = game


class Module:
    """A task's module, set for one series. If it should run but cannot, `notice` says why."""

    def __init__(self, series: Series, task: wasm.Task) -> None:
        lineup, self.ruleset = series.lineup, series.rules.ruleset
        advice = {*task.advice, *lineup.strategies.values(), lineup.generator} - {""}
        deck = series.deck.type.name if series.deck else None
        choices = tuple(dict.fromkeys((*task.choices, *lineup.choices)))
        self.task = evolve(task, advice=(*sorted(advice),), choices=choices, deck=deck)
        self.notice, self.can_run = "", False
        if needs_python(self.ruleset, lineup):
            return
        player = autoplayer(series, series.rules.loaded(Build.PLAIN).machine)
        loaded = _loaded(series.rules.texts, self.task)
        try:
            if isinstance(loaded, str):
                raise wasm.TooLarge(loaded)
            self.emitted, self.compiled = loaded
            self.image = copy.deepcopy(self.emitted.image)
            self.settings = dict(self._settings(series, player))
            self.can_run = True
        except wasm.TooLarge as reason:
            self.notice = f"Made-up games are slow here, and fewer are played unasked: {reason}."

    def _settings(self, series: Series, player: Autoplayer) -> Iterator[tuple[int, bytes]]:
        """What to write where."""
        emitted, ruleset, image = self.emitted, self.ruleset, self.image
        yield emitted.key, randomness.key_rows(series_key(series.seed))
        yield from ((at, _packed(salt_of(name))) for name, at in emitted.salts.items())
        for name, (address, known) in emitted.advice.items():
            input = ruleset.input[name]
            sides = ruleset.values_of(input.chooser.type) if input.chooser else ("",)
            chosen = (series.lineup.advice_for(input, str(each), known) for each in sides)
            yield address, _packed(*(-1 if each is None else known.index(each) for each in chosen))
        fixed = functools.cache(lambda name: player.fixed_values(ruleset.input[name]))
        for (name, side, place), address in emitted.choices.items():
            input = ruleset.input[name]
            type, values = (
                input.event.parameters[place].type,
                fixed(input.name).get((side, place), ()),
            )
            yield address, _packed(image.word(ruleset, ir.list_of(type), tuple(values)))
        if deck := series.deck:
            codec = Codec(ruleset, series.rules.loaded(Build.PLAIN).machine)
            piles = piles_of(deck, ruleset, codec)
            words = {x: image.word(ruleset, ir.list_of(deck.type), (*y,)) for x, y in piles.items()}
            rows = [image.array([words[sort], *sort]) for sort in (*piles, plainest(piles))]
            yield emitted.deck, _packed(image.list(rows))


def play(modules: Sequence[Module], numbers: range) -> Iterator[list[Batch] | int]:
    """Yields, in order, each module's batch of some games, or the number of one left over."""
    start, size = numbers.start, len(numbers)
    while start < numbers.stop:
        part = range(start, min(start + size, numbers.stop))
        try:
            if not all(each.can_run for each in modules):
                raise GaveUp(start)
            yield [Instance(each).batch(part) for each in modules]
            start, size = part.stop, size * 4
        except GaveUp as stop:
            size = max(1, stop.game - start)
            if stop.game <= start:
                yield start
                start += 1


def listed(module: Module, numbers: Iterable[int]) -> Iterator[list[Values] | None]:
    """Yields each game's rows of the task's one output, or None for one left over."""

    def rows(instance: Instance, number: int) -> list[Values]:
        if not instance.play(number):
            raise GaveUp(number)
        return instance.rows(module.task.listed[0])

    return _one_by_one(module, numbers, rows)


def digests(module: Module, numbers: Iterable[int]) -> Iterator[int | None]:
    return _one_by_one(module, numbers, Instance.digest)


def _one_by_one(
    module: Module, numbers: Iterable[int], look: Callable[[Instance, int], T]
) -> Iterator[T | None]:
    instance = None
    for number in numbers:
        try:
            if not module.can_run:
                raise GaveUp(number)
            yield look(instance := instance or Instance(module), number)
        except GaveUp:
            instance = None
            yield None


def prepare(series: Series, task: wasm.Task) -> bool:
    """Compiles before any worker starts, so that none has to. False if no module can run."""
    if (module := Module(series, task)).notice:
        warnings.warn(module.notice, Notice, stacklevel=1)
    return module.can_run


class Instance:
    """Fresh memory. Once it has given a game up it is of no more use."""

    def __init__(self, module: Module) -> None:
        self._module, self._sandbox = module, hosting.Sandbox(module.compiled, module.image)
        self._memory = self._sandbox.memory
        for address, data in module.settings.items():
            self._memory.write(address, data)

    def batch(self, numbers: range) -> Batch:
        self._call("run", numbers.start, len(numbers))
        memory, figures = self._memory, self._module.emitted.figures
        found: list[tuple[Key, Column]] = []
        tally = self._sandbox.variable("tallies")
        while tally:
            size, _, entries, _, before, games, group, figure = struct.unpack_from(
                "<8I", memory.bytes, tally
            )
            counted, rows = (
                memory.words(entries, 3 * size),
                memory.words(tally + 32, 3 * len(numbers)),
            )
            histogram = {x: y for x, y in zip(counted[1::3], counted[2::3], strict=True) if y}
            key = figures[figure], memory.text(group - 1) if group else None
            found.append((key, Column(rows[::3], rows[1::3], rows[2::3], histogram, games)))
            tally = before
        return Batch(numbers, dict(reversed(found)))

    def play(self, game: int, entries: int = playing.MOST_ENTRIES) -> bool:
        """Whether it is over after at most so many entries."""
        self._call("play", game, entries)
        return self._memory.text(self._sandbox.variable("phase")) == ir.GAME_OVER

    def digest(self, game: int) -> int:
        return self._call("digest", game)

    def rows(self, output: wasm.DigestedReport) -> list[Values]:
        """Reads a report's rows in the latest game."""
        ruleset = self._module.ruleset
        rows, types = (
            self._call(f"rows{self._module.task.listed.index(output)}"),
            output.types(ruleset),
        )
        return [self._record(types, each) for each in self._memory.words(rows & _LOW, rows >> 32)]

    def _call(self, function: str, *arguments: int) -> int:
        """Python takes no Ctrl-C while a module runs, so that goes on another thread."""
        with ThreadPoolExecutor(1) as thread:
            try:
                return thread.submit(self._sandbox.call, function, *arguments).result()
            except hosting.Trapped:
                raise GaveUp(self._sandbox.variable("game")) from None
            except KeyboardInterrupt:
                self._memory.bytes[layout.STOP] = 1
                raise

    def _record(self, types: Sequence[ir.Type], address: int) -> Values:
        return tuple(map(self._value, types, self._memory.words(address, len(types))))

    def _value(self, type: ir.Type, word: int) -> Value:
        ruleset = self._module.ruleset
        if word == layout.NOTHING:
            return None
        match (type := type.present).form:
            case "truth":
                return bool(word)
            case "text":
                return self._memory.text(word)
            case "kind":
                return ruleset.table[type.name].values[word]
            case "date":
                return datetime.date.fromordinal(word)
            case "list":
                items = self._memory.words(word & _LOW, word >> 32)
                return tuple([self._value(type.item, each) for each in items])
            case "record" if packing := self._module.image.packings.get(type.name):
                fields = (each.of(word) for each in packing)
                return tuple(map(self._value, layout.slot_types(ruleset, type), fields))
            case "record":
                return self._record(layout.slot_types(ruleset, type), word)
        return word


@functools.lru_cache(maxsize=16)
def _loaded(texts: Texts, task: wasm.Task) -> tuple[wasm.EmittedWasm, wasmtime.Module] | str:
    def emit() -> wasm.EmittedWasm:
        return wasm.emit(optimised(CompiledRules(texts).ruleset), task)

    return hosting.compiled((astuple(texts), astuple(task)), emit)


def _packed(*words: int) -> bytes:
    return struct.pack(f"<{len(words)}q", *words)
