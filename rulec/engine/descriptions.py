"""What each card does, in words: the one source of the book, the printed card and the table."""

from __future__ import annotations

import functools
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from rulec import ir
from rulec.compiler import CompiledRules
from rulec.engine.display import words
from rulec.engine.prose import prose_of, value_of

DESCRIPTION = "description"
"""The name of the definition, of a kind, that gives a text or a list of them."""


class Description(NamedTuple):
    """`rules` are the paragraphs of the clauses, in its kind's part, whose logic names the card.

    `clauses` are all that touch it: those first, then its kind's own, then the others.
    """

    kind: str
    title: str
    sentences: tuple[str, ...]
    rules: tuple[tuple[ir.Paragraph, str], ...]
    clauses: tuple[str, ...]

    @property
    def text(self) -> str:
        rules = (paragraph.labelled(text) for paragraph, text in self.rules)
        return " ".join((*self.sentences, *rules))


def describer_of(ruleset: ir.Ruleset, kind: str) -> ir.Definition | None:
    """Finds a kind's description. One that reads the game is no print, and might leak a secret."""
    for each in ruleset.definitions:
        types = [parameter.type for parameter in each.parameters]
        if each.name.casefold() == DESCRIPTION and types == [ir.Type("kind", kind)]:
            footprint = ir.Footprints(ruleset).of(each)
            return None if footprint.reads or footprint.effects else each
    return None


@functools.lru_cache(maxsize=16)
def descriptions(rules: CompiledRules, kind: str) -> Mapping[str, Description]:
    """Gives the description of each of a kind's values.

    It is empty for a kind that is neither described nor cut out.
    """
    ruleset = rules.ruleset
    table, describer = ruleset.table.get(kind), describer_of(ruleset, kind)
    if table is None or not table.is_kind or not (describer or ir.CUT_OUT in table.marks):
        return {}
    prose, home, found = prose_of(rules), ruleset.clause[table.origin.clause], {}
    naming, testing = _touching(ruleset, table)
    clauses = [x for x in ruleset.clauses if x.standing != "machinery" and not x.is_primer]
    texts = {x.id: " ".join(prose[each] for each in x.paragraphs) for x in clauses}
    wording = table.wording.name if table.wording else ""
    for title, (_, _, cells) in ((str(key), row) for key, row in table.row_of.items()):
        own = [x for x in clauses if x.id in naming[title] and x.part == home.part and x != home]
        said = value_of(rules, describer.id, title) if describer else cells.get(wording)
        mention = re.compile(rf"(?<![\w-]){re.escape(title)}(?![\w-])")
        touching = naming[title] | testing[title]
        others = [id for id, text in texts.items() if id in touching or mention.search(text)]
        found[title] = Description(
            kind,
            title,
            tuple(words(x) for x in (said if isinstance(said, tuple) else (said,)) if x),
            tuple((each, prose[each]) for clause in own for each in clause.paragraphs),
            tuple(dict.fromkeys([*(each.id for each in own), home.id, *others])),
        )
    return found


def _touching(ruleset: ir.Ruleset, table: ir.Table) -> tuple[Mapping[str, set[str]], ...]:
    """Gives, by value, the clauses that name it and those that test a column for its cell."""
    naming, testing = defaultdict[str, set[str]](set), defaultdict[str, set[str]](set)
    columns = [x for x in table.columns if x.type.present.form == "kind"]
    for origin, logic in _pieces(ruleset):
        named = {(x.type.present.name, x.value) for x in ir.find(logic, ir.Literal) if x.value}
        read = {x.column for x in ir.find(logic, ir.Lookup) if x.table == table.name}
        for value, (_, _, cells) in table.row_of.items():
            if (table.name, value) in named:
                naming[str(value)].add(origin.clause)
            if any(
                (x.type.present.name, cells[x.name]) in named for x in columns if x.name in read
            ):
                testing[str(value)].add(origin.clause)
    return naming, testing


def _pieces(ruleset: ir.Ruleset) -> Iterator[tuple[ir.Origin, object]]:
    for definition in ruleset.definitions:
        if definition.name.casefold() != DESCRIPTION:
            yield from ((x.origin, x) for x in (*definition.cases, *definition.modifiers))
            yield from ((x.origin, x) for x in definition.adjustments)
    yield from ((x.origin, x.body) for event in ruleset.all_events for x in event.handlers)
    yield from ((x.origin, x.body) for x in ruleset.procedures)
    yield from ((x.origin, x.body) for x in ruleset.strategies)
