"""Keeps a folder of generated machines in step with their rules."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path

from rulec.codegen import module_name
from rulec.compiler import CompiledRules
from rulec.files import decode, replace_files
from rulec.output_files import MACHINE
from rulec.versions import bundled_rulesets, rulesets_in


def generated_path(rules: CompiledRules, folder: Path) -> Path:
    return folder / f"{module_name(rules.folder.name if rules.folder else rules.name)}.py"


def default_rulesets() -> list[Path]:
    """Lists the rulesets in `./rulesets`, or the bundled ones where there are none."""
    return rulesets_in(Path("rulesets")) or rulesets_in(bundled_rulesets())


def stale_files(rulesets: Iterable[CompiledRules], folder: Path) -> list[Path]:
    return list(_fresh_texts(rulesets, folder))


def build_folder(rulesets: Iterable[CompiledRules], folder: Path) -> list[Path]:
    """Writes the files that are stale, and names them."""
    texts = _fresh_texts(rulesets, folder)
    for path in texts:
        MACHINE.check(path)
    replace_files({path: text.encode() for path, text in texts.items()})
    return list(texts)


def _fresh_texts(rulesets: Iterable[CompiledRules], folder: Path) -> dict[Path, str]:
    texts = {generated_path(rules, folder): rules.python_source() for rules in rulesets}
    return {
        path: text
        for path, text in texts.items()
        if not path.is_file() or decode(path.read_bytes()) != text
    }
