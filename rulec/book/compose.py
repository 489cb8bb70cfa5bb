"""One version of a ruleset as a book: whole, as a table card, or as what has changed."""

from __future__ import annotations

import itertools
from collections.abc import Iterable, Iterator, Sequence
from typing import Literal

from attrs import evolve

from rulec import ir
from rulec.book import appendices, front
from rulec.book.decks import decks
from rulec.book.diagram import phase_diagram
from rulec.book.document import (
    Block,
    Book,
    Deck,
    Example,
    Layout,
    Logic,
    Mark,
    Paragraph,
    Section,
    Span,
    anchor,
    plain,
)
from rulec.book.examples import Storyteller
from rulec.book.links import linked
from rulec.book.provenance import HISTORY, history, mark_of
from rulec.book.redline import is_changed, redline
from rulec.book.tables import CUT_OUT, table_block
from rulec.compiler import CompiledRules
from rulec.diagnostics import listed, problem
from rulec.engine.prose import prose_of
from rulec.storage.ruling_record import read_record
from rulec.syntax import formatted_rules

Detail = Literal["prose", "logic", "machinery"]
"""Each adds to the one before: every clause's logic, then the clauses that are not for players."""


def rulebook(
    rules: CompiledRules, *, detail: Detail = "prose", since: CompiledRules | None = None
) -> Book:
    """The whole book. With `since`, what differs from that version is marked."""
    ruleset = rules.ruleset
    preface, *parts = _text_of(rules, detail, since)
    opening = [front.changes(ruleset, since.ruleset, parts)] if since else []
    if len(ruleset.phases) > 1:
        diagram = phase_diagram(ruleset)
        opening.append(Section("phases", "", plain("The course of a game"), (diagram,)))
    sections = (*opening, *parts, *appendices.appendices(ruleset, read_record(rules.folder)))
    cut_outs = tuple(decks(ruleset, prose_of(rules)))
    return _finished(ruleset, "book", since, preface.blocks, sections, cut_outs)


def changes(rules: CompiledRules, since: CompiledRules, *, detail: Detail = "prose") -> Book:
    """Only the clauses that differ from an earlier version, for announcing a change."""
    ruleset = rules.ruleset
    preface, *parts = _text_of(rules, detail, since)
    amendments = front.later(ruleset, since.ruleset)
    amended = {anchor("clause", id) for each in amendments for id in each.clauses}

    def is_news(block: Block) -> bool:
        """A lone amendment is announced once, not again under each clause."""
        if isinstance(block, Paragraph) and block.mark == HISTORY:
            return len(amendments) > 1
        return not isinstance(block, Example) or is_changed(block)

    clauses = [clause for part in parts for clause in part.sections]
    changed = tuple(
        evolve(clause, blocks=tuple(filter(is_news, clause.blocks)))
        for clause in clauses
        if clause.anchor in amended or is_changed(clause)
    )
    sections = [front.changes(ruleset, since.ruleset, parts)]
    if changed:
        sections.append(Section("clauses", "", plain("The clauses as amended"), (), changed))
    blocks = preface.blocks if is_changed(preface) else ()
    return _finished(ruleset, "changes", since, blocks, sections)


def table_card(rules: CompiledRules) -> Book:
    """The text and tables of the clauses marked for it, less the cards that players hold."""
    writer = _Writer(rules)
    marked = [clause for clause in rules.ruleset.clauses if clause.on_table_card]
    if not marked:
        hint = 'Mark the clauses that players need most: clause A-1 "Scoring", on the table card'
        raise problem(f"No clause of {rules.name} is on the table card.", hint=hint)
    sections = [writer.clause(clause, writer.statement(clause, CUT_OUT)) for clause in marked]
    return _finished(rules.ruleset, "card", None, (), sections)


def earlier(rules: CompiledRules, version: str) -> CompiledRules:
    """The same ruleset as it stood at `version`, which may be written `league@1.0`."""
    known = adopted_versions(rules)
    wanted = version.removeprefix(f"{rules.name}@")
    if wanted not in known:
        hint = f"Name {listed(known)}."
        raise problem(f"{rules.name}@{rules.version} has no earlier version {version}.", hint=hint)
    amendments = rules.texts.amendments[: known.index(wanted)]
    return CompiledRules(evolve(rules.texts, amendments=amendments, drafts=()), rules.folder)


def adopted_versions(rules: CompiledRules) -> list[str]:
    """Up to this one, oldest first."""
    adopted = rules.ruleset.amendments[: len(rules.texts.amendments)]
    return [rules.ruleset.base_version, *(each.version for each in adopted)]


def _text_of(
    rules: CompiledRules, detail: Detail, since: CompiledRules | None
) -> Sequence[Section]:
    """The preface, then the parts."""
    sections = _Writer(rules).sections(detail)
    return redline(_Writer(since).sections(detail), sections) if since else sections


class _Writer:
    def __init__(self, rules: CompiledRules) -> None:
        self._ruleset = rules.ruleset
        self._prose = prose_of(rules)

    def sections(self, detail: Detail) -> list[Section]:
        ruleset, storyteller = self._ruleset, Storyteller(self._ruleset)
        clauses: dict[str | None, list[Section]] = {}
        for clause in ruleset.clauses:
            if clause.standing == "machinery" and detail != "machinery":
                continue
            blocks = [*self.statement(clause), *history(ruleset, clause)]
            blocks += [
                *storyteller.examples(clause),
                *(_logic(clause) if detail != "prose" else ()),
            ]
            clauses.setdefault(clause.part, []).append(self.clause(clause, blocks))
        sections = [Section("preface", "", (), self._paragraphs(ruleset.preface))]
        if None in clauses:
            sections.append(Section("rules", "", plain("The rules"), (), tuple(clauses[None])))
        filled = {clause.part for clause in ruleset.clauses}
        for part in ruleset.parts:
            if part.id in clauses or part.id not in filled:
                text, inner = self._paragraphs(part.paragraphs), tuple(clauses.get(part.id, ()))
                id = anchor("part", part.id)
                sections.append(Section(id, f"Part {part.id}", plain(part.title), text, inner))
        return sections

    def clause(self, clause: ir.Clause, blocks: Sequence[Block]) -> Section:
        """Its heading gives its standing, unless its first paragraph does."""
        mark = mark_of(self._ruleset, clause.standing, clause.added_by)
        first = blocks[0] if blocks else None
        if isinstance(first, Paragraph) and first.mark == mark:
            mark = Mark()
        id = anchor("clause", clause.id)
        return Section(id, clause.id, plain(clause.title), tuple(blocks), mark=mark)

    def statement(self, clause: ir.Clause, unwanted: str = "") -> list[Block]:
        """The clause's prose, then its tables, but for those with the `unwanted` mark."""
        ruleset = self._ruleset
        names = [each.name for each in clause.logic if each.sort in ("kind", "table")]
        wanted = (
            ruleset.table[name] for name in names if unwanted not in ruleset.table[name].marks
        )
        tables = (table_block(ruleset, table) for table in wanted)
        return [*self._paragraphs(clause.paragraphs), *filter(None, tables)]

    def _paragraphs(self, paragraphs: Iterable[ir.Paragraph]) -> tuple[Block, ...]:
        return tuple(
            Paragraph(
                plain(self._prose[each]),
                mark_of(self._ruleset, each.standing, each.origin.amendment),
            )
            for each in paragraphs
        )


def _logic(clause: ir.Clause) -> Iterator[Logic]:
    rules = (each for each in clause.logic if each.sort != "example")
    runs = itertools.groupby(rules, lambda each: each.origin.language)
    texts = [formatted_rules("\n".join(x.source for x in run), language) for language, run in runs]
    if texts:
        yield Logic(tuple(map(Span, "\n\n".join(texts).split("\n"))))


def _finished(
    ruleset: ir.Ruleset,
    layout: Layout,
    since: CompiledRules | None,
    preface: Sequence[Block],
    sections: Sequence[Section],
    cut_outs: Sequence[Deck] = (),
) -> Book:
    edition = front.edition(ruleset, since.ruleset if since else None)
    if layout == "card":
        edition += " · table card"
    book = Book(
        ruleset.title, edition, layout, tuple(preface), (), tuple(sections), tuple(cut_outs)
    )
    return evolve(linked(book), key=front.key(book, since is not None))
