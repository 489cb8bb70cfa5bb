"""Says in the book where an amendment makes an exception to a clause, and which of two holds."""

from __future__ import annotations

from collections.abc import Iterator

from rulec import ir
from rulec.book.document import Inline, Paragraph
from rulec.book.links import clause_list
from rulec.telling.changes import sentence
from rulec.telling.expressions import Teller
from rulec.telling.phrasebook import Phrasebook
from rulec.telling.rules import case, topic


def notes_on_exceptions(ruleset: ir.Ruleset, clause: ir.Clause) -> Iterator[Paragraph]:
    """The base text says these things in its own words, so only amendments are noted."""
    teller = Teller(Phrasebook(ruleset))
    for definition in (each for each in ruleset.definitions if not each.overridden):
        exceptions = [x for x in definition.exceptions if not ruleset.is_machinery(x.origin)]
        amended = [each for each in exceptions if each.origin.amendment]
        elsewhere = [each.origin.clause for each in amended if each.origin.clause != clause.id]
        if elsewhere and definition.origin.clause == clause.id:
            opening = Inline(f"For an exception about {topic(teller, definition)}, see ")
            yield Paragraph((opening, *clause_list([*dict.fromkeys(elsewhere)]), Inline(".")))
        for lower in exceptions:
            for higher in (definition.exceptions[place] for place in lower.yields_to):
                is_here = higher.origin.clause == clause.id and higher in amended
                if is_here and not ir.are_exclusive(ruleset, lower.condition, higher.condition):
                    rules = (case(teller, definition, each) for each in (higher, lower))
                    words = "where both apply, the rule that {} holds over the rule that {}"
                    yield Paragraph((Inline(sentence(words.format(*rules))),))
