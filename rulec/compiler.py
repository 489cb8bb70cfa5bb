"""The pipeline: rule files → one version → checked IR → Python → a machine."""

from __future__ import annotations

import functools
import linecache
import os
import sys
import types
from pathlib import Path
from typing import NamedTuple

from attrs import astuple

from rulec import ir, runtime
from rulec.analysis import analyse
from rulec.cache import cached
from rulec.codegen import Build, emit
from rulec.diagnostics import Diagnostic, RulesError
from rulec.versions import Texts, assemble, locate, read_folder


class Program(NamedTuple):
    """A machine's class, and the origins that its traced code names by number."""

    machine: type[runtime.Machine]
    origins: tuple[ir.Origin, ...]


class Rules:
    """One version of a ruleset, checked and ready to play. Get one from `rulec.load`."""

    def __init__(self, texts: Texts, folder: Path | None = None) -> None:
        self._texts = texts
        self._folder = folder
        self._ir, self._warnings = _analyse(texts)

    @property
    def name(self) -> str:
        return self._ir.name

    @property
    def title(self) -> str:
        return self._ir.title

    @property
    def version(self) -> str:
        """Such as `1.4`, or `draft`."""
        return self._ir.version

    def __repr__(self) -> str:
        return f"<Rules {self.name}@{self.version}>"

    def __reduce__(self) -> tuple[type[Rules], tuple[Texts, Path | None]]:
        """Generated classes do not pickle, so another process compiles the text again."""
        return Rules, (self._texts, self._folder)

    def _program(self, build: Build) -> Program:
        return _program(self._texts, build)


def load(ruleset: str | os.PathLike[str]) -> Rules:
    """Compiles `league`, `league@1.0`, `league@draft` or a folder. Raises `RulecError`."""
    path, version = locate(os.fspath(ruleset))
    return Rules(read_folder(path).texts(version), path)


@functools.lru_cache(maxsize=8)
def _analyse(texts: Texts) -> tuple[ir.Ruleset, tuple[Diagnostic, ...]]:
    try:
        return cached(astuple(texts), lambda: analyse(assemble(texts)))
    except RecursionError:
        raise _too_deep(texts) from None


@functools.lru_cache(maxsize=16)
def _program(texts: Texts, build: Build) -> Program:
    ruleset, _ = _analyse(texts)
    name = f"<{build.value} machine {hash(texts) & 0xFFFFFFFF:x}>"
    module = types.ModuleType(name)
    try:
        emitted = emit(ruleset, build)
        code = compile(emitted.source, name, "exec")
    except (RecursionError, MemoryError):
        raise _too_deep(texts) from None
    except SyntaxError as error:
        if not error.msg.startswith("too many"):  # Nested brackets or blocks.
            raise
        raise _too_deep(texts) from None
    # Shows the generated lines in tracebacks and profiles.
    linecache.cache[name] = (len(emitted.source), None, emitted.source.splitlines(True), name)
    sys.modules[name] = module
    try:
        exec(code, module.__dict__)
    finally:
        del sys.modules[name]
    return Program(getattr(module, emitted.class_name), emitted.origins)


def _too_deep(texts: Texts) -> RulesError:
    message = "Too many of these rules are defined in terms of one another, one inside the next."
    hint = "Shorten the longest chain of definitions or procedures. Keep it under twenty deep."
    return RulesError(Diagnostic(message, hint=hint, place=str(Path(texts.base[0].path).parent)))
