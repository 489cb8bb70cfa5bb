"""The amendments that made a version, and the questions that it leaves to the dealer."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from attrs import evolve

from rulec import ir
from rulec.book.document import (
    Block,
    Bullets,
    Inline,
    Mark,
    Paragraph,
    Section,
    Text,
    anchor,
    plain,
)
from rulec.book.links import clause_list
from rulec.book.provenance import anchor_of, long_date, name_of, versions_behind
from rulec.compiler import CompiledRules
from rulec.engine.unparse import paragraphs
from rulec.english import capitalised
from rulec.proof.definitions import open_gaps
from rulec.storage.ruling_record import Recorded
from rulec.telling.expressions import Teller
from rulec.telling.phrasebook import Phrasebook
from rulec.telling.rules import question
from rulec.versions import DRAFT


def appendices(rules: CompiledRules, record: Sequence[Recorded]) -> tuple[Section, ...]:
    ruleset = rules.ruleset
    amendments = tuple(_amendment(ruleset, each) for each in ruleset.amendments)
    opening = (
        f"These changed version {ruleset.base_version}, in this order. The clauses of this book"
        " already include them."
        if amendments
        else f"Version {ruleset.base_version} has no amendments."
    )
    note = (Paragraph(plain(opening)),)
    return (
        Section("amendments", "Appendix A", plain("Amendments"), note, amendments),
        Section("questions", "Appendix B", plain("Left to the dealer"), _gaps(rules)),
        _record([each for each in record if each.outcome == "one-off"]),
    )


def brief(ruleset: ir.Ruleset, record: Sequence[Recorded]) -> Iterator[Section]:
    """The appendices of a leaflet, which has one only where there is something to say."""
    yield from (_amendment(ruleset, each) for each in ruleset.amendments)
    if one_offs := [each for each in record if each.outcome == "one-off"]:
        yield evolve(_record(one_offs), number="")


def _record(rulings: Sequence[Recorded]) -> Section:
    opening = "Each of these settled one card or one night. None is a rule."
    blocks = [Paragraph(plain(opening if rulings else "No one-off ruling is on record."))]
    for each in rulings:
        first, *others = paragraphs(each.because) or [""]
        heading = f"{long_date(each.date)}, " if each.date else ""
        heading += f"game “{each.game}”, under "
        told = f". {each.question} {each.by or 'The dealer'} ruled: {each.answer}. {first}"
        blocks.append(
            Paragraph(
                (Inline(heading), *clause_list([each.clause]), Inline(" ".join(told.split())))
            )
        )
        blocks += (Paragraph(plain(x)) for x in others)
    return Section("rulings", "Appendix C", plain("Record of rulings"), tuple(blocks))


def _amendment(ruleset: ir.Ruleset, amendment: ir.Amendment) -> Section:
    blocks = [Paragraph(plain(reason)) for reason in amendment.reasons]
    blocks.append(Paragraph(tuple(_particulars(ruleset, amendment))[1:]))
    label = capitalised(", ".join(amendment.marks))
    return Section(
        anchor_of(ruleset, amendment),
        capitalised(amendment.version),
        plain(amendment.title),
        tuple(blocks),
        mark=Mark("amendment", label),
    )


def _particulars(ruleset: ir.Ruleset, amendment: ir.Amendment) -> Iterator[Inline]:
    """Sentences, each after a space."""
    if amendment.version == DRAFT:
        yield from (Inline(" "), Inline("Not yet adopted."))
    if amendment.date:
        yield from (Inline(" "), Inline(f"Dated {long_date(amendment.date)}."))
    added = [clause.id for clause in ruleset.clauses if clause.added_by == amendment.version]
    for opening, ids in {
        "Made under ": [amendment.under] if amendment.under else [],
        "It adds ": [id for id in amendment.clauses if id in added],
        "It changes ": [id for id in amendment.clauses if id not in added],
        "It repeals ": amendment.repealed,
    }.items():
        if ids:
            yield from (Inline(" "), Inline(opening), *clause_list(ids), Inline("."))


def _gaps(rules: CompiledRules) -> tuple[Block, ...]:
    places = {clause.id: place for place, clause in enumerate(rules.ruleset.clauses)}
    found = sorted(_questions(rules), key=lambda pair: places[pair[0]])
    if not found:
        return (Paragraph(plain("These rules leave no question to the dealer.")),)
    opening = "The rules stop at these questions, and play goes on once the dealer has ruled."
    return Paragraph(plain(opening)), Bullets(tuple(text for _, text in found))


def _questions(rules: CompiledRules) -> Iterator[tuple[str, Text]]:
    ruleset, teller = rules.ruleset, Teller(Phrasebook(rules.ruleset))
    for definition, case, ask in open_gaps(rules):
        clause = ruleset.clause[case.origin.clause]
        text = [
            Inline(clause.id, "strong", anchor("clause", clause.id)),
            Inline(f" ({clause.title}): "),
        ]
        text.append(Inline(question(teller, definition, ask)))
        behind = versions_behind(ruleset, tuple(each.condition for each in definition.cases))
        for version in clause.amended_by:
            if version in behind:
                name = capitalised(name_of(ruleset, version))
                text.append(Inline(f" {name} changed when this is asked: see the clause."))
        for modifier in definition.modifiers:
            condition = teller.clause(ir.as_written(modifier.condition))
            by = modifier.origin.amendment
            source = name_of(ruleset, by) if by else f"clause {modifier.origin.clause}"
            text.append(Inline(f" By {source}, this is not asked if {condition}."))
        yield clause.id, tuple(text)
