"""Keeps a folder of generated machines in step with their rules."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path

from rulec.codegen import emit, module_name
from rulec.compiler import Rules
from rulec.diagnostics import decode
from rulec.versions import bundled_rulesets, rulesets_in


def python_source(rules: Rules) -> str:
    """The version as a Python module that needs only `rulec.runtime`."""
    return emit(rules._ir, wrapped=True).source


def generated_path(rules: Rules, folder: Path) -> Path:
    return folder / f"{module_name(rules._folder.name if rules._folder else rules.name)}.py"


def default_rulesets() -> list[Path]:
    """Those in `./rulesets`, or the bundled ones where there are none."""
    return rulesets_in(Path("rulesets")) or rulesets_in(bundled_rulesets())


def stale_files(rulesets: Iterable[Rules], folder: Path) -> list[Path]:
    return list(_fresh_texts(rulesets, folder))


def build_folder(rulesets: Iterable[Rules], folder: Path) -> list[Path]:
    """Writes the files that are stale, and names them."""
    texts = _fresh_texts(rulesets, folder)
    for path, text in texts.items():
        folder.mkdir(exist_ok=True)
        path.write_bytes(text.encode())
    return list(texts)


def _fresh_texts(rulesets: Iterable[Rules], folder: Path) -> dict[Path, str]:
    texts = {generated_path(rules, folder): python_source(rules) for rules in rulesets}
    return {
        path: text
        for path, text in texts.items()
        if not path.is_file() or decode(path.read_bytes()) != text
    }
