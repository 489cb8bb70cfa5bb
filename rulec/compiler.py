"""The pipeline: rule files → one version → checked IR → lowered IR → Python → a machine."""

from __future__ import annotations

import functools
import linecache
import marshal
import os
import sys
import types
import zlib
from pathlib import Path
from typing import NamedTuple

from attrs import astuple

from rulec import ir, runtime
from rulec.analysis import analyse
from rulec.cache import cached
from rulec.cards.columns import SCHEMA
from rulec.codegen import Build, EmittedPython, emit
from rulec.diagnostics import Diagnostic, RulesError, Source
from rulec.lowering import lower, optimised
from rulec.versions import Folder, Texts, assemble, locate, read_folder
from rulec.versions.editions import texts_of


class LoadedMachine(NamedTuple):
    """A machine's class, and the origins that its traced code names by number."""

    machine: type[runtime.Machine]
    origins: tuple[ir.Origin, ...]


class CompiledRules:
    """One checked version of a ruleset. `folder` is None for the rules that a game carries."""

    def __init__(self, texts: Texts, folder: Path | None = None) -> None:
        self.texts = texts
        self.folder = folder
        self.ruleset, self.warnings = _analyse(texts)
        self.name, self.version = self.ruleset.name, self.ruleset.version

    @classmethod
    def of(cls, folder: Folder, version: str | None = None) -> CompiledRules:
        """Compiles a version, by default the latest adopted one."""
        return cls(folder.texts(version), folder.path)

    def __str__(self) -> str:
        return f"{self.name}@{self.version}"

    def __reduce__(self) -> tuple[type[CompiledRules], tuple[Texts, Path | None]]:
        """Generated classes do not pickle, so another process compiles the text again."""
        return CompiledRules, (self.texts, self.folder)

    def plus(self, draft: Source) -> CompiledRules:
        return CompiledRules(self.texts.plus(draft), self.folder)

    def to_json(self) -> dict[str, str]:
        """How every command's JSON names a version."""
        return {
            "ruleset": self.name,
            "version": self.version,
            "fingerprint": self.ruleset.fingerprint,
        }

    def loaded(self, build: Build) -> LoadedMachine:
        return _loaded(self.texts, build)

    def python_source(self) -> str:
        return emitted(self.ruleset, Build.PLAIN, wrapped=True).source


class RewrittenRules(CompiledRules):
    """A version whose IR a tool has rewritten. No text stands for it, so nothing is cached."""

    def __init__(self, rules: CompiledRules, ruleset: ir.Ruleset) -> None:
        super().__init__(rules.texts, rules.folder)
        self.ruleset = ruleset
        self._machines: dict[Build, LoadedMachine] = {}

    def loaded(self, build: Build) -> LoadedMachine:
        if build not in self._machines:
            python = emitted(self.ruleset, build)
            self._machines[build] = _executed(python, build, _bytecode(python, build))
        return self._machines[build]


def load(ruleset: str | os.PathLike[str]) -> CompiledRules:
    path, version = locate(os.fspath(ruleset))
    return CompiledRules(texts_of(read_folder(path), version), path)


def emitted(ruleset: ir.Ruleset, build: Build, wrapped: bool = False) -> EmittedPython:
    return emit((optimised if build is Build.FAST else lower)(ruleset), build, wrapped)


@functools.lru_cache(maxsize=8)
def _analyse(texts: Texts) -> tuple[ir.Ruleset, tuple[Diagnostic, ...]]:
    try:
        return cached((astuple(texts), SCHEMA), lambda: analyse(assemble(texts), [SCHEMA]))
    except RecursionError:
        raise _too_deep(texts) from None


@functools.lru_cache(maxsize=16)
def _loaded(texts: Texts, build: Build) -> LoadedMachine:
    python, code = cached((astuple(texts), SCHEMA, build.value), lambda: _compiled(texts, build))
    return _executed(python, build, code)


def _executed(python: EmittedPython, build: Build, code: bytes) -> LoadedMachine:
    name = _module_name(python, build)
    module = types.ModuleType(name)
    # Shows the generated lines in tracebacks and profiles.
    linecache.cache[name] = (len(python.source), None, python.source.splitlines(True), name)
    sys.modules[name] = module
    try:
        exec(marshal.loads(code), module.__dict__)
    finally:
        sys.modules.pop(name, None)  # Another thread may be loading the same.
    return LoadedMachine(getattr(module, python.class_name), python.origins)


def _compiled(texts: Texts, build: Build) -> tuple[EmittedPython, bytes]:
    """A machine's source, and its bytecode in a form that the cache can keep."""
    try:
        python = emitted(_analyse(texts)[0], build)
        return python, _bytecode(python, build)
    except (RecursionError, MemoryError):
        raise _too_deep(texts) from None
    except SyntaxError as error:
        if not error.msg.startswith("too many"):  # Nested brackets or blocks.
            raise
        raise _too_deep(texts) from None


def _bytecode(python: EmittedPython, build: Build) -> bytes:
    return marshal.dumps(compile(python.source, _module_name(python, build), "exec"))


def _module_name(python: EmittedPython, build: Build) -> str:
    return f"<{build.value} machine {zlib.crc32(python.source.encode(errors='replace')):x}>"


def _too_deep(texts: Texts) -> RulesError:
    message = "Too many of these rules are defined in terms of one another, one inside the next."
    hint = "Shorten the longest chain of definitions or procedures. Keep it under twenty deep."
    return RulesError(Diagnostic(message, hint=hint, place=str(Path(texts.base[0].path).parent)))
