"""Makes a draft the next version, wholly or not at all."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path

from attrs import evolve

from rulec.compiler import CompiledRules
from rulec.diagnostics import (
    CommandHint,
    Diagnostic,
    RulecError,
    Source,
)
from rulec.engine import unparse
from rulec.files import commit, replace_file, staged, write_new
from rulec.generated_folder import generated_path
from rulec.output_files import MACHINE
from rulec.syntax import formatted, indented
from rulec.versions.lock import LOCK_FILE
from rulec.workflow.drafting.notes import forget_notes
from rulec.workflow.folders import (
    generated_beside,
    lock_of,
    locked_as_read,
    pins_of,
)
from rulec.workflow.review.findings import Finding
from rulec.workflow.review.verdict import Review


def adopt(review: Review) -> list[Path]:
    """Makes the reviewed draft the next version, and names the files written.

    The lock is replaced in one step, and that step is the adoption. Until then the amendment is
    a draft under whatever name and heading it has, so a kill at any moment leaves a sound folder.
    """
    folder, draft = review.reading.folder, review.reading.draft
    if not review.may_be_adopted:
        unready = Diagnostic(
            "This draft is not ready to adopt.", hint="Its review says what is left to do."
        )
        raise RulecError(*review.failures or [unready])
    rules = review.reading.numbered()
    if draft and review.waived:
        rules = _with_acceptances(rules, review.waived)
    hint = CommandHint.of(
        f"`rulec log {folder.path.name}` shows where it stands. Nothing was adopted now.",
        "Nothing was adopted now.",
    )
    with locked_as_read(folder, hint), ExitStack() as undo:
        new = rules.texts.amendments[-1:] if draft else ()
        lock = folder.path / LOCK_FILE
        outputs = {lock: lock_of(folder, new)}
        if generated := generated_beside(folder):
            if not generated.is_dir():
                generated.mkdir()
                undo.callback(generated.rmdir)
            MACHINE.check(machine := generated_path(rules, generated))
            outputs[machine] = rules.python_source().encode()
        for path, data in (pins := pins_of(folder)).items():
            if not path.parent.is_dir():
                path.parent.mkdir()
                undo.callback(path.parent.rmdir)
            replace_file(path, data)
            undo.callback(path.unlink)
        ready = {}
        for path, data in outputs.items():
            ready[path] = staged(path, data)
            undo.callback(ready[path].unlink, missing_ok=True)
        if draft:
            if not folder.is_locked:
                # In an unlocked folder a numbered heading alone would make the draft a version.
                write_new(lock, lock_of(folder))
                undo.callback(lock.unlink)
            _number(Path(draft.path), new[0], undo)
        commit(ready.pop(lock), lock)
        undo.pop_all()
        for path, hidden in ready.items():
            commit(hidden, path)
    if draft:
        forget_notes(Path(draft.path))
    return [*(Path(each.path) for each in new), *pins, *outputs]


def _with_acceptances(rules: CompiledRules, findings: Sequence[Finding]) -> CompiledRules:
    """The amendment gives each finding that was accepted as one of its reasons."""
    *earlier, amendment = rules.texts.amendments
    record = unparse.prose("\n\n".join(f"Adopted despite this finding: {x.text}" for x in findings))
    text = formatted(evolve(amendment, text=f"{formatted(amendment)}\n{indented(record)}\n"))
    texts = evolve(rules.texts, amendments=(*earlier, evolve(amendment, text=text)))
    return CompiledRules(texts, rules.folder)


def _number(draft: Path, amendment: Source, undo: ExitStack) -> None:
    written = draft.read_bytes()
    replace_file(draft, amendment.text.encode())
    undo.callback(replace_file, draft, written)
    commit(draft, numbered := Path(amendment.path))
    undo.callback(commit, numbered, draft)
