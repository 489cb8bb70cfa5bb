"""The glossary and the index."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from rulec import ir
from rulec.book.document import (
    BookTable,
    Entries,
    Inline,
    Paragraph,
    Section,
    Text,
    plain,
    words_now,
    words_of,
)
from rulec.book.links import id_list
from rulec.compiler import CompiledRules
from rulec.engine.descriptions import descriptions
from rulec.engine.display import cell
from rulec.english import capitalised

_MOST_PLACES = 12
"""A word that is in more clauses than this is no help in finding one."""
_LONGEST_HEADING = 2


def lookup_sections(rules: CompiledRules, parts: Sequence[Section]) -> Iterator[Section]:
    tables = (each for each in rules.ruleset.tables if ir.GLOSSARY in each.marks)
    meanings = {
        term: meaning
        for table in tables
        for term, meaning in ([cell(ir.plain_value(x)) for x in row.cells] for row in table.rows)
    }
    if meanings:
        entries = (_entry(f"{x}.", plain(meanings[x])) for x in sorted(meanings, key=str.casefold))
        note = Paragraph(plain("These are this book's own short words. The clauses govern."))
        yield Section("glossary", "", plain("Glossary"), (note, Entries(tuple(entries))))
    if index := _index(rules, list(meanings), [x for part in parts for x in part.sections]):
        note = Paragraph(plain("Each entry gives the clauses that speak of it."))
        yield Section("index", "", plain("Index"), (note, Entries(index)))


def _index(rules: CompiledRules, terms: list[str], clauses: Sequence[Section]) -> tuple[Text, ...]:
    """Builds the index of the glossary's terms and of every card.

    With no glossary, of the names that the rules use.
    """
    ruleset = rules.ruleset
    texts = {each.number: _words_in(each) for each in clauses}
    titles = {each.number: words_of(each.title) for each in clauses}
    names = [*ruleset.table, *ruleset.record, *ruleset.phases, *(x.name for x in ruleset.states)]
    places: dict[str, list[str]] = {}
    for term in terms or names:
        mention = re.compile(rf"(?<![\w-]){re.escape(term)}(?:e?s|e?d)?(?![\w-])", re.I)
        found = [id for id, text in texts.items() if mention.search(text)]
        headed = [id for id in found if mention.search(titles[id])]
        places[capitalised(term)] = found if len(found) <= _MOST_PLACES else headed
    for table in ruleset.tables:
        for title, about in descriptions(rules, table.name).items():
            places[title] = [id for id in texts if id in about.clauses]
    for id, title in titles.items():
        heading = capitalised(re.sub(r"^(?:The|An?) ", "", title))
        is_short = len(heading.split()) <= _LONGEST_HEADING
        if is_short and not any(
            heading.casefold().removesuffix("s") == x.casefold() for x in places
        ):
            places.setdefault(heading, [id])
    order = sorted(places, key=str.casefold)
    return tuple(_entry(term, id_list(places[term])) for term in order if places[term])


def _words_in(clause: Section) -> str:
    texts = [clause.title]
    for block in clause.blocks:
        if isinstance(block, Paragraph) and block.mark.tone != "history":
            texts.append(block.text)
        elif isinstance(block, BookTable):
            texts += [block.title, *block.header.cells]
    return " ".join(words_now(each) for each in texts)


def _entry(term: str, text: Text) -> Text:
    return Inline(capitalised(term), "strong"), Inline(" "), *text
