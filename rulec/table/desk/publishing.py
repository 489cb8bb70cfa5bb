"""What a dealer hands the players once a version is adopted."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from rulec.book import compose
from rulec.book.document import BookTable, Paragraph, Section, Text, words_now, words_of
from rulec.book.formats.pdf import as_pdf
from rulec.compiler import CompiledRules
from rulec.diagnostics import problem
from rulec.table.desk.redlining import redline_of
from rulec.table.desk.state import Visit
from rulec.table.forms import Context


def screen(visit: Visit) -> Context:
    rules = _rules(visit)
    redline = redline_of(_previous(rules), rules)
    amendment, ruleset = rules.ruleset.amendments[-1], rules.ruleset
    lines = [f"{ruleset.title} is now at version {rules.version}: {amendment.title}."]
    return {
        "ruleset": ruleset,
        "redline": redline,
        "paste": "\n".join([*lines, *_news(redline), *amendment.reasons]),
        "has_card": any(each.on_table_card for each in ruleset.clauses),
    }


def pdf(visit: Visit, sort: str) -> tuple[str, bytes]:
    """Prints a PDF, and gives the name to save it under."""
    rules = _rules(visit)
    if sort == "changes":
        book = compose.changes(rules, _previous(rules))
    else:
        book = compose.table_card(rules) if sort == "card" else compose.rulebook(rules)
    return f"{rules.name}-{rules.version}-{sort}.pdf", as_pdf(book).contents


def _rules(visit: Visit) -> CompiledRules:
    texts = (
        visit.draft.texts
        if visit["version"] == "draft"
        else visit.folder.texts(visit["version"] or None)
    )
    return CompiledRules(texts, visit.folder.path)


def _previous(rules: CompiledRules) -> CompiledRules:
    if not (older := compose.older_versions(rules)):
        raise problem(f"Version {rules.version} is the first, so it changes nothing.")
    return compose.earlier(rules, older[-1])


def _news(redline: Sequence[Section]) -> Iterator[str]:
    def now(text: Text) -> str:
        return " ".join(words_now(text).split())

    for clause in redline:
        if not now(clause.title):
            yield f"{clause.number} is repealed."
        for block in clause.blocks:
            if isinstance(block, Paragraph) and now(block.text):
                yield f"{clause.number}: {now(block.text)}"
            for row in block.rows if isinstance(block, BookTable) else ():
                assert isinstance(block, BookTable)
                key, *cells = zip(block.header.cells, row.cells, strict=True)
                changed = (
                    x
                    for x in cells
                    if any(span.change for span in x[1]) and now(x[0]) != "Changed by"
                )
                said = "; ".join(
                    f"{now(name).lower()} {now(cell) or 'none'}" for name, cell in changed
                )
                name = words_of(key[1])
                yield (
                    f"{clause.number}: {now(key[1])}: {said}."
                    if now(key[1])
                    else f"{clause.number}: {name} is removed."
                )
