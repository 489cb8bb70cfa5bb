"""Compiles WebAssembly modules and runs them, on wasmtime."""

from __future__ import annotations

import array
import atexit
import contextlib
import datetime
import functools
import struct
import weakref
from collections.abc import Callable, Hashable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, TypeVar, cast

from attrs import evolve

from rulec import runtime, wasm
from rulec.cache import cached
from rulec.engine.holidays import HolidayDesk
from rulec.wasm import layout

if TYPE_CHECKING:
    import wasmtime

E = TypeVar("E", wasm.EmittedWasm, wasm.EmittedSearch)

_closed_at_exit: weakref.WeakSet[Any] = weakref.WeakSet()


class Trapped(Exception):
    """The module has met a fault, or something that it cannot do exactly."""


def compiled(key: Hashable, emit: Callable[[], E]) -> tuple[E, wasmtime.Module] | str:
    """A module, which the cache keeps under `key`, or else why there is none."""
    try:
        import wasmtime

        engine = _linker().engine
        # A limit on address space shows only now.
        wasmtime.Memory(wasmtime.Store(engine), wasmtime.MemoryType(wasmtime.Limits(1, 1)))
    except Exception as error:  # It can fail to load in any number of ways.
        return f"the package `wasmtime` does not load ({str(error).partition(chr(10))[0]})"

    def serialised() -> tuple[E, bytes]:
        emitted = emit()
        return evolve(emitted, text=""), bytes(wasmtime.Module(engine, emitted.text).serialize())

    def load(is_stale: bool) -> tuple[E, wasmtime.Module]:
        emitted, code = cached(key, serialised, is_stale=is_stale)
        _closed_at_exit.add(module := wasmtime.Module.deserialize(engine, code))
        return emitted, module

    try:
        with contextlib.suppress(wasmtime.WasmtimeError):
            return load(is_stale=False)
        return load(is_stale=True)  # It was another version's, or another processor's.
    except wasm.TooLarge as reason:
        return str(reason)
    except RecursionError:
        return "the rules are nested too deeply"


class Sandbox:
    """An instance of a module, in fresh memory that holds its `image`."""

    def __init__(self, module: wasmtime.Module, image: wasm.Image) -> None:
        import wasmtime

        self._store, self._trap = wasmtime.Store(_linker().engine), wasmtime.Trap
        exports: Any = _linker().instantiate(self._store, module).exports(self._store)
        self._exports: Mapping[str, Any] = exports
        self.memory = LinearMemory(exports["memory"], self._store)
        texts = b"".join(struct.pack("<I", len(x)) + x for x in map(layout.encoded, image.texts))
        self.memory.write(layout.CONSTANTS, bytes(image.constants) + texts)
        start = layout.CONSTANTS + len(image.constants)
        self.call("intern", start, start + len(texts))

    def call(self, function: str, *arguments: int) -> int:
        try:
            return cast(int, self._exports[function](self._store, *arguments))
        except self._trap:
            raise Trapped from None

    def variable(self, name: str) -> int:
        return cast(int, self._exports[name].value(self._store))

    def intern(self, text: str) -> int:
        if len(data := layout.encoded(text)) > layout.LONGEST_TEXT:
            raise wasm.TooLarge("a text in the game is too long")
        self.memory.write(layout.PAD, data)
        return self.call("text", len(data))


class LinearMemory:
    def __init__(self, memory: wasmtime.Memory, store: wasmtime.Store | wasmtime.Caller) -> None:
        self.bytes = memoryview(memory.get_buffer_ptr(store)).cast("B")

    def write(self, address: int, data: bytes) -> None:
        self.bytes[address : address + len(data)] = data

    def words(self, address: int, count: int) -> Sequence[int]:
        words = array.array("q")
        words.frombytes(self.bytes[address : address + 8 * count])
        return words

    def text(self, number: int) -> str:
        address, length = struct.unpack_from("<II", self.bytes, layout.TEXTS + 32 * number)
        return str(self.bytes[address : address + length], "utf-8", "surrogatepass")

    def serve(self, service: int, first: int, second: int) -> int:
        try:
            if service == layout.HOLIDAY:
                text = HolidayDesk().holiday(datetime.date.fromordinal(first), self.text(second))
            elif service == layout.ADDRESS_PART:
                text = runtime.address_part(self.text(first), self.text(second))
            else:
                text = runtime.plain(self.text(first))
        except runtime.Fault:
            return -2
        if text is None:
            return -1
        if len(data := layout.encoded(text)) > layout.LONGEST_TEXT:
            return -2
        self.write(layout.PAD, data)
        return len(data)


@functools.cache
def _linker() -> wasmtime.Linker:
    import wasmtime

    def serve(caller: wasmtime.Caller, *arguments: int) -> int:
        return LinearMemory(cast(wasmtime.Memory, caller["memory"]), caller).serve(*arguments)

    config, i32, i64 = wasmtime.Config(), wasmtime.ValType.i32(), wasmtime.ValType.i64()
    # Its threads would not outlive the fork that starts a worker.
    config.parallel_compilation = False
    linker = wasmtime.Linker(wasmtime.Engine(config))
    linker.define_func("host", "call", wasmtime.FuncType([i32, i64, i64], [i32]), serve, True)
    _closed_at_exit.update((linker, linker.engine))
    return linker


@atexit.register
def _close() -> None:
    """Any later, and wasmtime's own module may be gone, which prints a traceback."""
    for each in [*_closed_at_exit]:
        each.close()
