"""Whose words each part of the book is: published, a reading, a house rule or an amendment's."""

from __future__ import annotations

import datetime
from collections.abc import Iterator

from rulec import ir
from rulec.book.document import Inline, Mark, Paragraph, anchor
from rulec.english import capitalised
from rulec.versions import DRAFT

HISTORY = Mark("history")


def mark_of(ruleset: ir.Ruleset, standing: ir.Standing, version: str | None) -> Mark:
    """Chooses the mark for text of this standing, written by the amendment `version` if any."""
    if version is None:
        return Mark() if standing == "published" else Mark(standing, capitalised(standing))
    name = name_of(ruleset, version)
    label = name if standing == "published" else f"{standing}, by {name}"
    return Mark(
        "amendment" if standing in ("published", "machinery") else standing, capitalised(label)
    )


def name_of(ruleset: ir.Ruleset, version: str) -> str:
    """Such as `amendment 1.2 (proposal)`. All drafts share one version."""
    amendments = [each for each in ruleset.amendments if each.version == version]
    marks = [mark for mark in amendments[0].marks if all(mark in a.marks for a in amendments)]
    name = "draft amendment" if version == DRAFT else f"amendment {version}"
    return f"{name} ({', '.join(marks)})" if marks else name


def anchor_of(ruleset: ir.Ruleset, amendment: ir.Amendment) -> str:
    if amendment.version == DRAFT:
        return anchor("draft", str(ruleset.amendments.index(amendment) + 1))
    return anchor("amendment", amendment.version)


def long_date(iso: str) -> str:
    day = datetime.date.fromisoformat(iso)
    return f"{day:%B} {day.day}, {day.year}"


def citation(ruleset: ir.Ruleset, amendment: ir.Amendment) -> tuple[Inline, Inline]:
    """Names an amendment, with a link to it, its title and its date."""
    name = "a draft amendment" if amendment.version == DRAFT else f"amendment {amendment.version}"
    about = [f"“{amendment.title}”", *(f"a {mark}" for mark in amendment.marks)]
    when = f" on {long_date(amendment.date)}" if amendment.date else ""
    return Inline(name, link=anchor_of(ruleset, amendment)), Inline(f" ({', '.join(about)}){when}")


def history(ruleset: ir.Ruleset, clause: ir.Clause) -> Iterator[Paragraph]:
    """A note for the margin on each amendment that changed the clause. The appendix says why."""
    quoted = versions_behind(ruleset, tuple(paragraph.text for paragraph in clause.paragraphs))
    for amendment in ruleset.amendments:
        if clause.id in amendment.clauses:
            opening = "Added by " if clause.added_by == amendment.version else "Changed by "
        elif amendment.version in quoted:
            opening = "A value in this clause follows "
        else:
            continue
        name = "a draft" if amendment.version == DRAFT else f"amendment {amendment.version}"
        marks = f" ({', '.join(amendment.marks)})" if amendment.marks else ""
        link = Inline(name, link=anchor_of(ruleset, amendment))
        yield Paragraph((Inline(opening), link, Inline(f"{marks}.")), HISTORY)


def versions_behind(ruleset: ir.Ruleset, values: tuple[ir.Expr | None, ...]) -> set[str | None]:
    """The amendments that wrote any definition or row that these values rest on."""
    origins = []
    for node in ir.walk(ir.with_definitions(ruleset, values)):
        match node:
            case ir.Case() | ir.Adjustment():
                origins.append(node.origin)
            case ir.Lookup(keys=(ir.Literal(value=key),)) if (
                key in ruleset.table[node.table].row_of
            ):
                origins.append(ruleset.table[node.table].row_of[key][0])
            case ir.Lookup() | ir.Keys():
                origins += [row.origin for row in ruleset.table[node.table].rows]
    return {origin.amendment for origin in origins}
