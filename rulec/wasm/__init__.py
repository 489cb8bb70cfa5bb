"""Lowered IR to a WebAssembly module that plays whole games, for simulation."""

from rulec.wasm.driver import emit
from rulec.wasm.layout import Image, TooLarge
from rulec.wasm.task import DigestedReport, EmittedWasm, Figure, Task

__all__ = ["DigestedReport", "EmittedWasm", "Figure", "Image", "Task", "TooLarge", "emit"]
