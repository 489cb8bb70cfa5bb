"""Lowered IR to a WebAssembly module that plays whole games, for simulation."""

from rulec.wasm.driver import emit
from rulec.wasm.layout import Image, TooLarge
from rulec.wasm.task import Emitted, Figure, Output, Task

__all__ = ["Emitted", "Figure", "Image", "Output", "Task", "TooLarge", "emit"]
