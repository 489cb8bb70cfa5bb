"""One version of a ruleset as a book: whole, as a table card, or as what has changed."""

from __future__ import annotations

import functools
import itertools
from collections.abc import Iterable, Iterator, Sequence
from typing import Literal, TypeVar

from attrs import evolve

from rulec import ir
from rulec.book import appendices, front
from rulec.book.decks import decks, printouts
from rulec.book.document import (
    Block,
    Book,
    BookTable,
    Example,
    Illustration,
    Inline,
    Layout,
    Logic,
    Mark,
    Paragraph,
    Section,
    anchor,
    plain,
)
from rulec.book.drawing.diagram import phase_diagram, table_diagram
from rulec.book.examples import Storyteller
from rulec.book.exceptions import notes_on_exceptions
from rulec.book.illustrations import illustrations, sampled_turn
from rulec.book.links import linked
from rulec.book.lookup import lookup_sections
from rulec.book.provenance import HISTORY, history, mark_of
from rulec.book.redline import is_changed, redline
from rulec.book.tables import table_block
from rulec.compiler import CompiledRules
from rulec.diagnostics import problem
from rulec.engine.prose import prose_of
from rulec.english import listed
from rulec.storage.ruling_record import published_record
from rulec.syntax import formatted_rules
from rulec.telling.rules import who_wins

Detail = Literal["prose", "logic", "machinery"]
"""Each adds to the one before: every clause's logic, then the tests and the machinery."""

M = TypeVar("M", bound=Section | Paragraph | BookTable)

HOUSE_RULE = Mark("house rule", "House rule")
PRIMER = "how-to-play"
_PRIMER_NOTE = "A summary in this book's own words. Where it is short, the numbered clauses govern."


def rulebook(
    rules: CompiledRules, *, detail: Detail = "prose", since: CompiledRules | None = None
) -> Book:
    """The whole book. With `since`, what differs from that version is marked."""
    ruleset = rules.ruleset
    preface, *parts = _text_of(rules, detail, since)
    opening = [front.changes(ruleset, since.ruleset, parts)] if since else []
    numbered = [each for each in parts if each.anchor != PRIMER]
    if len(numbered) == len(parts) and (overview := tuple(_overview(rules))):
        opening.append(Section("phases", "", plain("The course of a game"), overview))
    closing = appendices.appendices(rules, published_record(rules))
    sections = (*opening, *parts, *lookup_sections(rules, numbered), *closing)
    book = _finished(ruleset, "book", since, preface.blocks, sections)
    return evolve(book, decks=tuple(decks(rules)), printouts=tuple(printouts(rules)))


def handout(rules: CompiledRules) -> Book:
    """What players are given: the book, or a leaflet with no cover, contents or index."""
    if not rules.ruleset.is_leaflet:
        return rulebook(rules)
    preface, *parts = _sections(rules, "prose")
    clauses = [clause for part in parts for clause in part.sections]
    closing = appendices.brief(rules.ruleset, published_record(rules))
    return _finished(rules.ruleset, "leaflet", None, preface.blocks, (*clauses, *closing))


def _overview(rules: CompiledRules) -> Iterator[Block]:
    """Stands in for a primer, in rules that have none."""
    ruleset = rules.ruleset
    if len(ruleset.phases) > 1 and not any(ir.DIAGRAM in each.marks for each in ruleset.tables):
        yield phase_diagram(ruleset)
    if not ruleset.illustrations and (turn := sampled_turn(rules)):
        yield turn


def changes(rules: CompiledRules, since: CompiledRules, *, detail: Detail = "prose") -> Book:
    """Composes a book of the clauses that differ from an earlier version."""
    ruleset = rules.ruleset
    preface, *parts = _text_of(rules, detail, since)
    amendments = front.later(ruleset, since.ruleset)
    amended = {anchor("clause", id) for each in amendments for id in each.clauses}

    def is_news(block: Block) -> bool:
        """A lone amendment is announced once, not again under each clause."""
        if isinstance(block, Paragraph) and block.mark == HISTORY:
            return len(amendments) > 1
        return not isinstance(block, Example | Illustration) or is_changed(block)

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
    sections = [writer.clause(clause, writer.statement(clause, ir.CUT_OUT)) for clause in marked]
    return _finished(rules.ruleset, "card", None, (), sections)


def earlier(rules: CompiledRules, version: str) -> CompiledRules:
    """The same ruleset as it stood at `version`, which may be written `league@1.0`."""
    known = _adopted_versions(rules)
    wanted = version.removeprefix(f"{rules.name}@")
    if wanted not in known:
        hint = f"Name {listed(known)}."
        raise problem(f"{rules} has no earlier version {version}.", hint=hint)
    amendments = rules.texts.amendments[: known.index(wanted)]
    return CompiledRules(evolve(rules.texts, amendments=amendments, drafts=()), rules.folder)


def _adopted_versions(rules: CompiledRules) -> list[str]:
    """Up to this one, oldest first."""
    adopted = rules.ruleset.amendments[: len(rules.texts.amendments)]
    return [rules.ruleset.base_version, *(each.version for each in adopted)]


def older_versions(rules: CompiledRules) -> list[str]:
    return [each for each in _adopted_versions(rules) if each != rules.version]


def _text_of(
    rules: CompiledRules, detail: Detail, since: CompiledRules | None
) -> Sequence[Section]:
    """The preface, then the parts."""
    sections = _sections(rules, detail)
    return redline(_sections(since, detail), sections) if since else sections


@functools.lru_cache(maxsize=3)  # A site needs each for its book, its changes and the next ones.
def _sections(rules: CompiledRules, detail: Detail) -> Sequence[Section]:
    return _Writer(rules).sections(detail)


class _Writer:
    def __init__(self, rules: CompiledRules) -> None:
        self._rules, self._ruleset = rules, rules.ruleset
        self._prose = prose_of(rules)

    def sections(self, detail: Detail) -> list[Section]:
        ruleset, storyteller = self._ruleset, Storyteller(self._ruleset)
        clauses: dict[str | None, list[Section]] = {}
        for clause in ruleset.clauses:
            if clause.standing == "machinery" and detail != "machinery":
                continue
            tests = storyteller.examples(clause)
            blocks = [*self.statement(clause), *history(ruleset, clause)]
            blocks += illustrations(self._rules, clause)
            blocks += (x for x in tests if detail == "machinery" or not x.is_extra)
            blocks += _logic(clause) if detail != "prose" else ()
            home = PRIMER if clause.is_primer else clause.part
            clauses.setdefault(home, []).append(self.clause(clause, blocks))
        opening = *self._paragraphs(ruleset.preface), *_who_wins(ruleset)
        sections = [Section("preface", "", (), opening)]
        if PRIMER in clauses:
            note = (Paragraph((Inline(_PRIMER_NOTE, "emphasis"),)),)
            sections.append(Section(PRIMER, "", plain("How to play"), note, tuple(clauses[PRIMER])))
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
        apart = {unwanted, ir.GLOSSARY, ir.FILL_IN}
        tables = (
            table_diagram(each) if ir.DIAGRAM in each.marks else table_block(self._rules, each)
            for each in map(ruleset.table.__getitem__, names)
            if apart.isdisjoint(each.marks)
        )
        notes = notes_on_exceptions(ruleset, clause)
        return [*self._paragraphs(clause.paragraphs), *notes, *filter(None, tables)]

    def _paragraphs(self, paragraphs: Iterable[ir.Paragraph]) -> tuple[Block, ...]:
        return tuple(
            Paragraph(
                plain(self._prose[each]),
                mark_of(self._ruleset, each.standing, each.origin.amendment),
            )
            for each in paragraphs
        )


def _who_wins(ruleset: ir.Ruleset) -> Iterator[Paragraph]:
    if outcome := ruleset.outcome:
        yield Paragraph((Inline("Who wins. ", "strong"), Inline(who_wins(ruleset, outcome))))


def _logic(clause: ir.Clause) -> Iterator[Logic]:
    rules = (each for each in clause.logic if each.sort != "example")
    runs = itertools.groupby(rules, lambda each: each.origin.language)
    texts = [formatted_rules("\n".join(x.source for x in run), language) for language, run in runs]
    if texts:
        yield Logic(tuple(map(Inline, "\n\n".join(texts).split("\n"))))


def _finished(
    ruleset: ir.Ruleset,
    layout: Layout,
    since: CompiledRules | None,
    preface: Sequence[Block],
    sections: Sequence[Section],
) -> Book:
    edition = front.edition(ruleset, since.ruleset if since else None)
    if layout == "card":
        edition += " · table card"
    book = Book(ruleset.title, edition, layout, tuple(preface), (), tuple(sections))
    if layout in ("card", "leaflet") and all(
        x.standing == "house rule" or x.added_by
        for x in ruleset.clauses
        if x.standing != "machinery"
    ):
        return evolve(linked(_as_house_rules(book)), key=front.ALL_HOUSE_RULES)
    return evolve(linked(book), key=front.key(book, since is not None))


def _as_house_rules(book: Book) -> Book:
    """Where all are house rules, the key says so once. What an amendment wrote keeps its mark."""

    def unmarked(item: M) -> M:
        return evolve(item, mark=Mark()) if item.mark == HOUSE_RULE else item

    def section(each: Section) -> Section:
        blocks = (unmarked(x) if isinstance(x, Paragraph | BookTable) else x for x in each.blocks)
        return evolve(unmarked(each), blocks=tuple(blocks))

    return evolve(book, sections=tuple(map(section, book.sections)))
