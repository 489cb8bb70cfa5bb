"""Takes an adopted amendment back, by a new one."""

from __future__ import annotations

from attrs import evolve

from rulec import ir
from rulec.compiler import CompiledRules
from rulec.diagnostics import CommandHint, RulesError, problem
from rulec.english import listed
from rulec.versions import assemble
from rulec.workflow.drafting.working_draft import WorkingDraft


def taken_back(ruleset: ir.Ruleset) -> dict[str, str]:
    """Gives the amendment that took each one back, unless it was itself taken back."""
    found: dict[str, str] = {}
    for later in reversed(ruleset.amendments):
        said = (each for each in ruleset.amendments if later.title == _title(each.version))
        found |= {each.version: later.version for each in said if later.version not in found}
    return found


def _title(number: str) -> str:
    return f"Taking back amendment {number}"


def take_back(draft: WorkingDraft, number: str, reason: str = "") -> None:
    """Writes a new `draft` that leads to the rules as they would be without that amendment."""
    folder = draft.folder
    if number not in (numbers := folder.versions[1:]):
        hint = f"Name {listed(numbers[-12:])}." if numbers else "These rules have none."
        raise problem(f"There is no amendment {number}.", hint=hint)
    if later := taken_back(CompiledRules.of(folder).ruleset).get(number):
        hint = f"To bring it back, take back {later}."
        raise problem(f"Amendment {number} was taken back by {later}.", hint=hint)
    others = tuple(source for version, source in folder.amendments if version != number)
    without = evolve(folder.texts(), amendments=others)
    try:
        CompiledRules(without)
    except RulesError as error:
        message = f"A later amendment builds on {number}. {error.message}"
        raise problem(
            message, hint="Take the later one back first, or change the rules by hand."
        ) from None
    taken = draft.version.amendments[numbers.index(number)]
    title, wanted = taken.node.title, assemble(without)
    kept = [each.ref for each in draft.version.parts]
    if lost := [x.ref.text for x in wanted.parts if x.ref not in kept]:
        hint = CommandHint.of(
            "Copy the clauses that you want from `rulec clause`, and add them to another part.",
            "Open the older version, and add the clauses that you want to another part.",
        )
        raise problem(
            f"Amendment {number} repealed part {lost[0]}, and none can add a part.", hint=hint
        )
    name = _title(number)
    if not (
        text := draft.text_for(
            wanted, name, reason or f"Amendment {number}, “{title}”, no longer holds."
        )
    ):
        raise problem(f"Nothing of amendment {number} is still in force.")
    draft.check(text)
    draft.notes.takes_back = number
    draft.save(text, name)
