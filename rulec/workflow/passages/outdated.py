"""The passages that a draft leaves as they are, though it changes the logic that they describe."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from rulec import ir
from rulec.english import joined
from rulec.proof.definitions import open_gaps
from rulec.syntax import escape_braces
from rulec.telling import rules
from rulec.telling.changes import ChangeTeller
from rulec.telling.edits import (
    AdjustmentEdit,
    CaseEdit,
    Edit,
    RowEdit,
    StepEdit,
    ValueEdit,
    origin_of,
)
from rulec.telling.expressions import Teller
from rulec.telling.phrasebook import Phrasebook
from rulec.versions import DRAFT, Rule
from rulec.workflow.passages.drafted_book import DraftedBook, Passage, sentence_around
from rulec.workflow.passages.numerals import numbers_of_clause, numerals_in

_LONGEST_QUALIFIER = 70


class _Blow(NamedTuple):
    """How an edit bears on tied words. They need a `qualifier`, or with none they must go."""

    edit: Edit | None
    qualifier: str = ""


def outdated_passages(book: DraftedBook) -> list[Passage]:
    """Gives at most one finding for each paragraph: the first, in the order of these searches."""
    found: dict[str, Passage] = {}
    for each in (*_tied(book), *_spelt_out(book), *_overridden(book), *_beside_their_logic(book)):
        found.setdefault(each.key, each)
    return [*found.values(), *_cells(book), *_missing_from_card(book)]


def _tied(book: DraftedBook) -> Iterator[Passage]:
    """Goes by the ruleset's own `passage` marks."""
    for paragraph in (each for each in book.paragraphs if each.amendment != DRAFT):
        text = " ".join(paragraph.node.text.split())
        blows: dict[str, list[tuple[ir.Tie, _Blow | None]]] = defaultdict(list)
        for tie in (x for x in book.old.ties if x.clause == paragraph.clause and x.words in text):
            blows[tie.words].append((tie, _blow_to(book, tie)))
        proposed, causes = text, list[Edit]()
        for words, pairs in blows.items():
            if struck := [blow for _, blow in pairs if blow]:
                is_still_open = any(tie.leaves_open and not blow for tie, blow in pairs)
                qualifiers = [x.qualifier for x in struck]
                qualifier = qualifiers[0] if all(qualifiers) else ""
                qualifier = qualifier or ("unless another rule settles it" if is_still_open else "")
                proposed = _reworded(proposed, words, qualifier)
                causes += filter(None, (each.edit for each in struck))
        if proposed != text:
            yield book.passage(paragraph, _because(book, causes), proposed)


def _blow_to(book: DraftedBook, tie: ir.Tie) -> _Blow | None:
    sort, id = tie.name.sort, tie.name.id
    if sort != "attribute":
        steps = (
            x for x in book.edits if isinstance(x, StepEdit) and x.old and x.old.name == tie.name
        )
        return next(map(_Blow, steps), None)
    if id in book.old.definition and id not in book.new.definition:
        return _Blow(None)
    edits = [x for x in book.edits if isinstance(x, CaseEdit) and x.definition.id == id]
    if tie.leaves_open:
        closing = [
            x
            for x in edits
            if x.sort == "settlements" or (x.old and isinstance(x.old.result, ir.Ask))
        ]
        if not closing:
            return None
        is_open = any(definition.id == id for definition, _, _ in open_gaps(book.after))
        return _Blow(closing[0], f"unless {_source(closing[0], tie)} settles it" if is_open else "")
    return next(filter(None, (_blow_by(book, tie, each) for each in edits)), None)


def _blow_by(book: DraftedBook, tie: ir.Tie, edit: CaseEdit) -> _Blow | None:
    old, new, ruleset = edit.old, edit.new, book.new
    if old and not _refines(edit):
        # Where an exception decides, the ordinary cases have no say.
        overruled = (x.condition for x in edit.definition.exceptions if edit.sort == "cases")
        is_apart = ir.are_exclusive(book.old, tie.condition, old.condition) or any(
            tie.condition and ir.is_within(ruleset, tie.condition, ir.conjuncts(x))
            for x in overruled
        )
        return None if is_apart or (edit.sort != "cases" and not tie.condition) else _Blow(edit)
    if new is None or _refines(edit) or edit.sort == "settlements":
        return None
    if new.result == ir.Literal(ir.TRUTH, tie.holds) or ir.are_exclusive(
        ruleset, tie.condition, new.condition
    ):
        return None
    if ir.is_within(ruleset, tie.condition, ir.conjuncts(new.condition)):
        return _Blow(edit)
    region = rules.region_of(Teller(Phrasebook(ruleset)), edit.definition.parameters, new.condition)
    plain = rules.region_of(Teller(Phrasebook(ruleset)), edit.definition.parameters, None)
    whom = [x.text for x, y in zip(region.subjects, plain.subjects, strict=True) if x != y]
    words = "except" + (f" for {joined(whom)}" if whom else "") + region.provided
    is_fit = len(words) <= _LONGEST_QUALIFIER and not re.search(r"\d", words)
    return _Blow(edit, escape_braces(words) if is_fit else f"except as {_source(edit, tie)} says")


def _refines(edit: CaseEdit) -> bool:
    """Whether the new rule builds on the old one's answer, as a tie-break does."""
    if edit.new is None:
        return False
    if edit.old:
        return edit.old.condition == edit.new.condition and edit.old.result in ir.walk(
            edit.new.result
        )
    return any(x.definition.startswith("the usual ") for x in ir.find(edit.new, ir.Use))


def _source(edit: Edit, tie: ir.Tie) -> str:
    clause = origin_of(edit).clause
    return "the rule below" if clause == tie.clause else f"clause {clause}"


def _reworded(text: str, words: str, qualifier: str) -> str:
    """Qualifies some words, or strikes them. Those that open a sentence stand for all of it."""
    if (start := text.find(words)) < 0:
        return text
    first, last = sentence_around(text, start)
    end = last if start == first else start + len(words)
    if qualifier:
        return text if qualifier in text[first:last] else f"{text[:end]}, {qualifier}{text[end:]}"
    return " ".join((text[:start] + text[end + (start == first) :]).split())


def _because(book: DraftedBook, edits: Sequence[Edit]) -> str:
    changes = ChangeTeller(book.old, book.new, for_the_book=True).changes(edits[:1])
    if not changes:
        return "The rule that it describes is gone."
    return f"Under the draft, {_uncapitalised(book.as_read(changes[0].text))}"


def _uncapitalised(text: str) -> str:
    return text[0].lower() + text[1:] if text[1:2].islower() or text[1:2] == " " else text


def _spelt_out(book: DraftedBook) -> Iterator[Passage]:
    """Finds a changed value's old figure, in the clauses that have or use the value."""
    phrases = Phrasebook(book.new)
    for edit in (each for each in book.edits if isinstance(each, ValueEdit)):
        value, home = edit.new, edit.new.origin.clause
        was, now = (x.literal.value if x.literal else None for x in (edit.old, value))
        units = {phrases.phrase(phrases.of_definition(value)).unit, value.name.split()[-1]} - {""}
        users = {x.clause for x in _users(book.new, value)}
        for paragraph in book.paragraphs if type(was) is int else ():
            is_home = paragraph.clause == home
            if not (
                is_home
                or paragraph.clause in users
                or re.search(rf"\b{re.escape(home)}\b(?<!\d)", paragraph.node.text)
            ):
                continue
            proposed = written = paragraph.node.text
            for numeral in reversed(numerals_in(written)):
                is_its = numeral.counts(units) or (
                    is_home and numeral.is_figure and not numeral.label
                )
                if (
                    numeral.number == abs(int(str(was)))
                    and is_its
                    and numeral.number not in numbers_of_clause(book.new, paragraph.clause)
                ):
                    proposed = numeral.replaced(proposed, f"{{{value.name}}}")
            if proposed != written:
                yield book.passage(
                    paragraph, f"It says {was}, and the draft makes that {now}.", proposed
                )


def _users(ruleset: ir.Ruleset, value: ir.Definition) -> Iterator[ir.Origin]:
    sorts = ir.Case, ir.Adjustment, ir.Handler, ir.Procedure
    for node in (each for each in ir.walk(ruleset.logic) if isinstance(each, sorts)):
        if any(each.definition == value.id for each in ir.find(node, ir.Use)):
            yield node.origin


def _overridden(book: DraftedBook) -> Iterator[Passage]:
    """Finds the words for a case or an exception that a new exception always overrides."""
    for edit in book.edits:
        if not (
            isinstance(edit, CaseEdit)
            and edit.sort == "exceptions"
            and edit.new
            and not _refines(edit)
        ):
            continue
        definition, new = edit.definition, edit.new
        place = next((n for n, x in enumerate(definition.exceptions) if x is new), None)
        lower = [*definition.cases, *(x for x in definition.exceptions if place in x.yields_to)]
        for case in (x for x in lower if x.condition and x.origin.amendment != DRAFT):
            if ir.is_within(book.new, case.condition, ir.conjuncts(new.condition)):
                yield from _telling(book, case, edit)


def _telling(book: DraftedBook, case: ir.Case, edit: CaseEdit) -> Iterator[Passage]:
    """A paragraph tells a case if it came with it and shows one of its values."""
    assert edit.new
    shown = [*ir.find(case.result, ir.Use)]
    for paragraph in book.paragraphs:
        if (paragraph.clause, paragraph.amendment) == (case.origin.clause, case.origin.amendment):
            text = paragraph.node.text
            for hole in (x for x, value in book.holes(paragraph) if value in shown):
                result = edit.new.result
                if (
                    isinstance(result, ir.Expr)
                    and case.result in shown
                    and ir.constant(book.new, result)
                    and result.span
                ):
                    proposed = text.replace(hole, f"{{{result.span.text}}}")
                else:
                    first, last = sentence_around(text, text.find(hole))
                    proposed = " ".join((text[:first] + text[last + 1 :]).split())
                yield book.passage(paragraph, _because(book, [edit]), proposed)


def _beside_their_logic(book: DraftedBook) -> Iterator[Passage]:
    """Where a clause has no marks, its words are tied to all of its logic."""
    marked = {each.clause for each in book.old.ties}
    by_clause: dict[str, list[tuple[Edit, object, ir.Origin]]] = defaultdict(list)
    for edit in book.edits:
        if (
            isinstance(edit, StepEdit)
            and edit.old
            and not all(isinstance(x, ir.Say) for x in edit.old.actions)
        ):
            by_clause[edit.old.actions[0].origin.clause].append(
                (edit, edit.old.actions, edit.old.actions[0].origin)
            )
        elif (
            isinstance(edit, CaseEdit | AdjustmentEdit)
            and edit.old
            and not (isinstance(edit, CaseEdit) and _refines(edit))
        ):
            by_clause[edit.old.origin.clause].append((edit, edit.old, edit.old.origin))
    is_correction = any("correction" in x.marks for x in book.new.amendments if x.version == DRAFT)
    for clause, replaced in by_clause.items():
        edits = [x for x, _, _ in replaced]
        told = ChangeTeller(book.old, book.new).changes(edits)
        if told and not (is_correction or clause in marked or book.is_reworded(clause)):
            own = [each for each in book.paragraphs if each.clause == clause]
            near = [x for x in own if any(_is_near(book, x, *y[1:]) for y in replaced)] or own
            prose = book.prose_for(edits)
            for paragraph in near:
                proposed = (
                    f"{paragraph.node.text} As amended, {_uncapitalised(prose)}" if prose else ""
                )
                why = f"Its clause's logic has changed. {told[0].text}"
                yield book.passage(paragraph, why, proposed, is_sure=len(near) == 1)


def _is_near(book: DraftedBook, paragraph: Rule, logic: object, origin: ir.Origin) -> bool:
    """Whether it came in the same amendment as the logic, or shows a value that the logic uses."""
    used = [*ir.find(logic, ir.Use)]
    is_sibling = origin.amendment is not None and paragraph.amendment == origin.amendment
    return is_sibling or any(value in used for _, value in book.holes(paragraph))


def _cells(book: DraftedBook) -> Iterator[Passage]:
    """Finds a changed cell's old figure in the wording of its own row."""
    for edit in book.edits:
        if isinstance(edit, RowEdit) and edit.old and edit.new and (column := edit.table.wording):
            written = proposed = str(ir.plain_value(edit.new[column.name]) or "")
            figures = {
                x: [ir.plain_value(y[x]) for y in (edit.old, edit.new)]
                for x in edit.new
                if x in edit.old
            }
            changed = {
                abs(x): abs(y)
                for x, y in figures.values()
                if type(x) is int and type(y) is int and x != y
            }
            for numeral in reversed(numerals_in(written)):
                if numeral.number in changed and numeral.is_figure and not numeral.label:
                    proposed = numeral.replaced(proposed, str(changed[numeral.number]))
            if proposed != written and column not in edit.columns:
                row = ", ".join(str(ir.plain_value(each)) for each in edit.keys)
                place, why = (
                    (edit.table.name, row, column.name.casefold()),
                    f"It gives the old figure for {row}.",
                )
                yield Passage(
                    "cell", edit.table.origin.clause, written, written, why, proposed, True, place
                )


def _missing_from_card(book: DraftedBook) -> Iterator[Passage]:
    has_card = any(each.on_table_card for each in book.new.clauses)
    with_logic = {origin_of(each).clause for each in book.edits}
    for id in dict.fromkeys(x.clause for x in book.drafted if has_card and x.clause in with_logic):
        clause, was = book.new.clause[id], book.old.clause.get(id)
        if not (clause.on_table_card or (was and was.on_table_card)):
            shown = f"Clause {id}, {clause.title}, is not on the table card."
            why = "Players who have only the card will not see the new rule."
            yield Passage("card", id, "", shown, why, "", is_sure=False)
