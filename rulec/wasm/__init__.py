"""Lowered IR to a WebAssembly module that plays whole games, to simulate or to search."""

from rulec.wasm.driver import emit
from rulec.wasm.layout import Image, TooLarge
from rulec.wasm.searching import EmittedSearch, emit_search
from rulec.wasm.task import DigestedReport, EmittedWasm, Figure, Task

__all__ = [
    "DigestedReport",
    "EmittedSearch",
    "EmittedWasm",
    "Figure",
    "Image",
    "Task",
    "TooLarge",
    "emit",
    "emit_search",
]
