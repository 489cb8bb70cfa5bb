"""What a reader should know about a draft amendment, beyond the mistakes in the rules it gives."""

from __future__ import annotations

from attrs import evolve

from rulec import ir
from rulec.analysis.symbols import Symbols
from rulec.diagnostics import Diagnostic, Label, closest
from rulec.versions import DRAFT, Version


def with_its_draft(diagnostic: Diagnostic, version: Version) -> Diagnostic:
    """A draft can break a rule in another file, which is then not the place to mend it."""
    drafts = [each.node.one("STRING").span for each in version.amendments if each.version == DRAFT]
    quoted = {label.span.source.path for label in diagnostic.labels}
    if any(draft.source.path in quoted for draft in drafts):
        return diagnostic
    suspects = (Label(draft, "if this draft is the cause, mend it there") for draft in drafts)
    return evolve(diagnostic, labels=(*diagnostic.labels, *suspects))


def warn_of_unused_definitions(symbols: Symbols, ruleset: ir.Ruleset) -> None:
    """`single point is 8`, meant to replace `single points`, would otherwise pass in silence."""
    drafted = [each for each in ruleset.definitions if each.origin.amendment == DRAFT]
    if not drafted:
        return
    used = {node.definition for node in ir.find(ruleset, ir.Use)}
    for definition in drafted:
        if definition.id not in used:
            hint = "Use it in a rule, or leave it out."
            if other := closest(definition.id, used):
                hint = f"To change `{other}`, write `replace:` and that name."
            message = f"No rule uses `{definition.id}`, so it changes nothing in a game."
            place = Label(symbols.nodes[definition.origin][0].span)
            symbols.warnings.append(Diagnostic(message, (place,), hint, severity="warning"))
