"""Two versions side by side, with the passages that a dealer may have to reword."""

from __future__ import annotations

import functools
import re
from collections.abc import Iterator
from typing import Literal

from attrs import frozen

from rulec import ir
from rulec.compiler import CompiledRules
from rulec.engine.prose import pieces_of, prose_by_place
from rulec.serialise import JsonObject, short_digest
from rulec.telling.changes import ChangeTeller
from rulec.telling.edits import Edit, edits_between
from rulec.versions import DRAFT, Rule, assemble
from rulec.workflow.passages.retyping import as_read

_SENTENCE_END = re.compile(r"(?<![A-Z]\w)[.!?][”\"]?(?=\s+[A-Z{“\"]|\s*$)")


@frozen
class Passage:
    """`written` is as the rule file has it, and `shown` as a player reads it.

    It is empty for words that the book lacks. `proposed` is what should be written, and is empty if
    the passage should go. A `cell` has its table, row and column in `place`. For a `card`, the
    clause is not on the table card.
    """

    sort: Literal["sentence", "cell", "card"]
    clause: str
    written: str
    shown: str
    why: str
    proposed: str
    is_sure: bool = True
    place: tuple[str, ...] = ()

    @property
    def key(self) -> str:
        return short_digest(self.sort, self.clause, self.written, self.place)

    def to_json(self) -> JsonObject:
        return {"sort": self.sort, "clause": self.clause, "text": self.shown, "why": self.why}


class DraftedBook:
    """A draft's version beside the adopted one."""

    def __init__(self, before: CompiledRules, after: CompiledRules) -> None:
        self.before, self.after = before, after
        self.old, self.new = before.ruleset, after.ruleset
        self.old_text, self.text = assemble(before.texts), assemble(after.texts)
        self.edits = edits_between(self.old, self.new)

    @functools.cached_property
    def paragraphs(self) -> list[Rule]:
        """The paragraphs of the players' book."""
        clauses = (x for x in self.text.clauses if self.new.clause[x.id].standing != "machinery")
        return [each for clause in clauses for each in clause.prose]

    @functools.cached_property
    def drafted(self) -> list[Rule]:
        return [each for each in self.paragraphs if each.amendment == DRAFT]

    def replaced_in(self, clause: str) -> list[Rule]:
        """The paragraphs of a clause that the draft takes out or rewrites."""
        kept = {each.node.text for each in self.paragraphs if each.clause == clause}
        older = (x for x in self.old_text.rules if x.is_prose and x.clause == clause)
        return [each for each in older if each.node.text not in kept]

    def is_reworded(self, clause: str) -> bool:
        return any(x.clause == clause for x in self.drafted) or bool(self.replaced_in(clause))

    def checked(self, paragraph: Rule) -> ir.Paragraph:
        return self._checked[paragraph.place]

    def shown(self, paragraph: Rule) -> str:
        return self._shown[paragraph.place]

    def holes(self, paragraph: Rule) -> Iterator[tuple[str, ir.Expr]]:
        """Yields each hole as it is written, with its expression."""
        text = self.checked(paragraph).text
        for value in text.operands if isinstance(text, ir.Apply) else ():
            if not isinstance(value, ir.Literal) and value.span:
                yield f"{{{value.span.text}}}", value

    def passage(self, paragraph: Rule, why: str, proposed: str, is_sure: bool = True) -> Passage:
        written, shown = paragraph.node.text, self.shown(paragraph)
        return Passage("sentence", paragraph.clause, written, shown, why, proposed, is_sure)

    def prose_for(self, edits: list[Edit]) -> str:
        """Writes sentences for the book that say what these edits make the rule."""
        changes = ChangeTeller(self.old, self.new, for_the_book=True).changes(edits)
        return " ".join(each.text for each in changes)

    def as_read(self, written: str) -> str:
        return as_read(written, self.figures)

    @functools.cached_property
    def figures(self) -> dict[str, str]:
        return figures_of(self.after)

    @functools.cached_property
    def _checked(self) -> dict[tuple[str, int], ir.Paragraph]:
        return {(each.origin.path, each.origin.line): each for each in self.new.paragraphs}

    @functools.cached_property
    def _shown(self) -> dict[tuple[str, int], str]:
        return dict(prose_by_place(self.after))


def figures_of(rules: CompiledRules) -> dict[str, str]:
    """Gives how each hole reads, for those of the book and those that the logic could give it."""
    ruleset = rules.ruleset
    found = {f"{{{x.name}}}": str(x.literal.value) for x in ruleset.definitions if x.literal}
    for value in (
        x for x in ir.walk(ruleset.logic) if isinstance(x, ir.Apply | ir.Lookup | ir.Use)
    ):
        is_drafted = value.span and value.span.source in rules.texts.drafts
        if value.span and is_drafted and (number := ir.constant_number(ruleset, value)) is not None:
            found[f"{{{' '.join(value.span.text.split())}}}"] = str(number)
    for paragraph, texts in pieces_of(rules).items():
        for piece, text in zip(paragraph.pieces, texts, strict=True):
            if (
                piece.span
                and (hole := f"{{{piece.span.text}}}") in (paragraph.origin.span or piece.span).text
            ):
                found[hole] = text
    return found


def sentence_around(text: str, position: int) -> tuple[int, int]:
    """Gives the start of the sentence that holds a position, and the place of its full stop."""
    ends = [*_SENTENCE_END.finditer(text)]
    start = max((each.end() + 1 for each in ends if each.end() <= position), default=0)
    return start, min(
        (each.start() for each in ends if each.start() >= position), default=len(text)
    )
