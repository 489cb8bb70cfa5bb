"""What a book says before its rules: the version, the key to its marks and the latest changes."""

from __future__ import annotations

from collections.abc import Sequence

from attrs import evolve

from rulec import ir
from rulec.book.document import (
    Block,
    Book,
    BookTable,
    Bullets,
    Example,
    Illustration,
    Inline,
    Mark,
    Paragraph,
    Section,
    Text,
    plain,
)
from rulec.book.links import clause_list
from rulec.book.provenance import citation, long_date
from rulec.book.redline import is_changed
from rulec.english import capitalised
from rulec.versions import DRAFT

_MEANINGS = {
    Mark("reading", "Reading"): (
        "How a rule is played here, where the published text is silent or unclear."
    ),
    Mark("house rule", "House rule"): "Added for this edition. It is not a published rule.",
    Mark(
        "amendment", "Amendment"
    ): "Written by a later amendment, and in force. It is not published text.",
    Mark(
        "machinery", "Machinery"
    ): "Keeps the records or tests the game. Players need not read it.",
}
ALL_HOUSE_RULES = (
    Paragraph(
        plain("All of these are the choices of whoever runs the game, and no publisher's rules."),
        Mark("house rule", "House rules"),
    ),
)
_AMENDMENT_MARKS = {
    "proposal": " A proposal is this edition's own, and no decision of the game's publisher.",
    "correction": " A correction mends a mistake in an earlier version.",
}


def edition(ruleset: ir.Ruleset, since: ir.Ruleset | None) -> str:
    adopted = [each for each in ruleset.amendments if each.version != DRAFT]
    version = adopted[-1].version if adopted else ruleset.base_version
    date = adopted[-1].date if adopted else ruleset.base_date
    if ruleset.version == DRAFT:
        words = [f"Draft, not yet adopted, amending version {version}"]
    else:
        words = [f"Version {version}", *([long_date(date)] if date else [])]
    words += [f"changes since {since.version}"] if since else []
    return " · ".join([*words, f"fingerprint {ruleset.fingerprint}"])


def key(book: Book, is_redline: bool) -> tuple[Paragraph, ...]:
    """Explains only the marks that the book uses."""
    blocks = [*book.preface, *(block for section in book.walk() for block in section.blocks)]
    marks = [each.mark for each in blocks if isinstance(each, Paragraph | BookTable)]
    marks += [section.mark for section in book.walk() if section.mark.label]
    labels = " ".join(mark.label for mark in marks).lower()
    opening = "Unmarked text states the published rules."
    if any(isinstance(block, Example | Illustration) for block in blocks):
        opening += (
            " Numbers, tables, examples and pictures come from the logic that referees the game."
        )
    lines = [Paragraph(plain(opening))]
    for mark, meaning in _MEANINGS.items():
        if mark.tone == "amendment":
            meaning += "".join(text for word, text in _AMENDMENT_MARKS.items() if word in labels)
        if any(each.tone == mark.tone for each in marks) or mark.label.lower() in labels:
            lines.append(Paragraph(plain(meaning), mark))
    if is_redline:
        old, new = Inline("Old words", change="struck"), Inline("new words", change="added")
        lines.append(Paragraph((old, Inline(" are struck, and "), new, Inline(" are marked."))))
    return tuple(lines)


def later(ruleset: ir.Ruleset, since: ir.Ruleset) -> Sequence[ir.Amendment]:
    return ruleset.amendments[len(since.amendments) :]


def changes(ruleset: ir.Ruleset, since: ir.Ruleset, parts: Sequence[Section]) -> Section:
    """`parts` are already marked."""
    amendments = later(ruleset, since)
    amended = {id for each in amendments for id in (*each.clauses, *each.repealed)}
    clauses = [clause for part in parts for clause in part.sections]
    ids = [each.number for each in clauses if each.number in amended or is_changed(each)]
    blocks: list[Block] = [Paragraph(plain("Nothing has changed."))]
    if amendments:
        summary = plain("No clause for players reads differently.")
        if ids:
            summary = (Inline("See "), *clause_list(ids), Inline("."))
        items = tuple(_announcement(ruleset, each) for each in amendments)
        blocks = [Bullets(items), Paragraph(summary)]
    return Section("changes", "", plain(f"What has changed since {since.version}"), tuple(blocks))


def _announcement(ruleset: ir.Ruleset, amendment: ir.Amendment) -> Text:
    name, about = citation(ruleset, amendment)
    name = evolve(name, text=capitalised(name.text), style="strong")
    return name, about, Inline(" ".join((".", *amendment.reasons)))
