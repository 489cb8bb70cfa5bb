"""What a dealer hands the players once a version is adopted."""

from __future__ import annotations

from rulec.book import compose
from rulec.book.document import Paragraph, words_now
from rulec.book.formats.pdf import as_pdf
from rulec.book.formats.text import as_text
from rulec.compiler import CompiledRules
from rulec.diagnostics import problem
from rulec.table.desk.redlining import redline_of
from rulec.table.desk.state import Visit
from rulec.table.forms import Context
from rulec.telling.changes import summary
from rulec.telling.edits import edits_between
from rulec.workflow.drafting.reversal import taken_back


def screen(visit: Visit) -> Context:
    rules = _rules(visit)
    redline = redline_of(previous := _previous(rules), rules)
    amendment, ruleset = rules.ruleset.amendments[-1], rules.ruleset
    lines = [f"{ruleset.title} is now at version {rules.version}: {amendment.title}."]
    news = summary(previous.ruleset, ruleset)
    if not edits_between(previous.ruleset, ruleset):
        paragraphs = ((x.number, y) for x in redline for y in x.blocks if isinstance(y, Paragraph))
        news += (
            f"{id}: {words}"
            for id, x in paragraphs
            if (words := " ".join(words_now(x.text).split()))
        )
    return {
        "taken_back_by": taken_back(visit.adopted.ruleset).get(rules.version),
        "ruleset": ruleset,
        "redline": redline,
        "paste": "\n".join([*lines, *news, *amendment.reasons]),
        "has_card": any(each.on_table_card for each in ruleset.clauses),
    }


def printed(visit: Visit, sort: str, ending: str) -> tuple[str, bytes]:
    """Prints a PDF or plain text, and gives the name to save it under."""
    rules = _rules(visit)
    if sort == "changes":
        book = compose.changes(rules, _previous(rules))
    else:
        book = compose.table_card(rules) if sort == "card" else compose.handout(rules)
    contents = as_pdf(book).contents if ending == "pdf" else as_text(book).encode()
    return f"{rules.name}-{rules.version}-{sort}.{ending}", contents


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
