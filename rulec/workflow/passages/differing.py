"""Where a draft's own words say something else than its logic, or say nothing of it."""

from __future__ import annotations

import re
from collections.abc import Iterator

from rulec import ir
from rulec.english import listed, numeral
from rulec.ir import Op
from rulec.telling.edits import (
    AdjustmentEdit,
    Branch,
    CaseEdit,
    Edit,
    InputEdit,
    RowEdit,
    StepEdit,
    origin_of,
)
from rulec.telling.phrasebook import Phrasebook
from rulec.versions import DRAFT, Rule
from rulec.workflow.passages.drafted_book import DraftedBook, Passage, sentence_around
from rulec.workflow.passages.numerals import Numeral, numbers_in, numbers_of_clause, numerals_in
from rulec.workflow.passages.retyping import retyped

_OUTSIDE_GAMES = (
    "hours",
    "days",
    "weeks",
    "months",
    "years",
    "minutes",
    "dollars",
    "cents",
    "percent",
)
_YEARS = range(1800, 2200)
_UNIT = r"(?: (?!or\b)[\w()]+){0,2}"
# For each way to word a bound: how far above its figure the first value of the upper side lies.
_BOUNDS = {
    rf"(?P<words>FIGURE{_UNIT} or (?:more|higher|longer))\b": 0,
    r"\b(?P<words>(?:at least|(?<!no )(?<!not )(?:less|fewer) than) FIGURE)": 0,
    rf"(?P<words>FIGURE{_UNIT} or (?:fewer|less|lower|shorter))\b": 1,
    r"\b(?P<words>(?<!no )(?<!not )more than FIGURE)": 1,
}
_MULTIPLES = {"double": 2, "doubled": 2, "doubles": 2, "triple": 3, "tripled": 3, "triples": 3}
_OPEN_ENDED = re.compile(
    r"\b(from|after|before|until|onwards?|later|earlier|others?"
    r"|except|but|such as|every|any|all|each|unlike|as in)\b",
    re.I,
)
_MOST_NAMED = 4


def differing_passages(book: DraftedBook) -> list[Passage]:
    found: dict[str, Passage] = {}
    for paragraph in book.drafted:
        checks = _typed_over, _unknown_numbers, _bounds, _unused_figures, _multiples, _named_values
        for passage in (each for check in checks for each in check(book, paragraph)):
            found.setdefault(passage.key, passage)
    return [*found.values()]


def missing_words(book: DraftedBook) -> list[Passage]:
    """Proposes a paragraph for each clause, if the draft has new logic and no new word at all."""
    is_correction = any("correction" in x.marks for x in book.new.amendments if x.version == DRAFT)
    is_in_a_row = any(isinstance(x, RowEdit) and x.table.wording in x.columns for x in book.edits)
    if (
        is_correction
        or is_in_a_row
        or any(book.is_reworded(x.id) for x in book.old.clauses if x.standing != "machinery")
        or book.drafted
    ):
        return []
    played, found = ir.Footprints(book.new).of(book.new.inputs).definitions, []
    rules = [x for x in book.edits if _is_a_rule(x, played)]
    homes = {id(x): origin_of(x).clause for x in rules}
    for clause in dict.fromkeys(homes.values()):
        own = [
            x
            for x in book.edits
            if homes.get(id(x)) == clause
            or (isinstance(x, CaseEdit) and x.is_helper and origin_of(x).clause == clause)
        ]
        is_for_players = (
            clause in book.new.clause and book.new.clause[clause].standing != "machinery"
        )
        if is_for_players and (prose := book.prose_for(own)):
            why = "The logic has changed, and no sentence of the book says so."
            found.append(Passage("sentence", clause, "", "", why, prose))
    return found


def _is_a_rule(edit: Edit, played: set[str]) -> bool:
    match edit:
        case CaseEdit() | AdjustmentEdit():
            return (
                edit.definition.id in played
                and edit.definition.type != ir.TEXT
                and not (isinstance(edit, CaseEdit) and edit.is_helper)
            )
        case StepEdit():
            actions = (x for step in (edit.old, edit.new) if step for x in step.actions)
            return any(not isinstance(x, ir.Say) or x.verb == "refuse" for x in actions)
    return isinstance(edit, InputEdit)


def _typed_over(book: DraftedBook, paragraph: Rule) -> Iterator[Passage]:
    """Finds a number that stands where the older words showed one of the rules' own figures."""
    drafted = numbers_in(book.new, tuple(map(_new_logic, book.edits)))
    for older in book.replaced_in(paragraph.clause):
        with_holes, numbers = retyped(older.node.text, book.figures, paragraph.node.text)
        for hole, number in numbers.items():
            if abs(number) not in drafted:
                why = f"The words say {numeral(number)}, but the logic has {book.figures[hole]}."
                yield book.passage(paragraph, why, with_holes)


def _unknown_numbers(book: DraftedBook, paragraph: Rule) -> Iterator[Passage]:
    text, ruleset = paragraph.node.text, book.new
    earlier = [
        x for each in book.replaced_in(paragraph.clause) for x in numerals_in(each.node.text)
    ]
    older_words = " ".join(x.node.text for x in book.old_text.rules if x.is_prose)
    names = {str(value) for table in ruleset.tables for value in table.values}
    units, unsaid = _units(ruleset), _unsaid_amounts(book)
    logic = tuple(map(_new_logic, book.edits))

    for figure in numerals_in(text):
        is_name = figure.label and any(
            f"{figure.label} {figure.number}" in x for x in (older_words, *names)
        )
        is_outside = figure.number in _YEARS or (
            figure.counts(_OUTSIDE_GAMES) and not figure.counts(units)
        )
        is_amount = figure.is_figure or (figure.number > 1 and figure.counts(units))
        is_old = any((x.number, x.after[:4]) == (figure.number, figure.after[:4]) for x in earlier)
        if is_name or is_outside or is_old or not (is_amount and figure.number):
            continue
        # While one of the draft's own amounts is unsaid, an older number is no excuse.
        known = numbers_in(ruleset, logic) if unsaid else _known_numbers(book, paragraph, figure)
        if figure.number not in known | _beside_bounds(ruleset, logic) | _new_figures(book).keys():
            figures = listed(map(str, sorted(unsaid or _new_figures(book))), "and", 3)
            has = f"the logic has {figures}" if figures else "the logic has no such number"
            proposed = figure.replaced(text, *unsaid.values()) if len(unsaid) == 1 else text
            yield book.passage(paragraph, f"The words say {figure.number}, but {has}.", proposed)


def _unsaid_amounts(book: DraftedBook) -> dict[int, str]:
    """Gives the values that the draft names or awards, and that no sentence of the book shows."""
    results = [x.new.result for x in book.edits if isinstance(x, CaseEdit) and x.new]
    results += (
        x.new.amount for x in book.edits if isinstance(x, AdjustmentEdit) and x.new and x.new.amount
    )
    steps = (x.new.actions for x in book.edits if isinstance(x, StepEdit) and x.new)
    results += (x for actions in steps for each in actions for x in ir.own_expressions(each))
    amounts = {abs(x.value) for x in results if isinstance(x, ir.Literal) and type(x.value) is int}
    clauses = {each.clause for each in book.drafted}
    shown = (
        x
        for x in book.paragraphs
        if x.amendment == DRAFT or (x.clause in clauses and any(book.holes(x)))
    )
    said = {x.number for each in book.drafted for x in numerals_in(book.shown(each))}
    holes = {hole for each in shown for hole, _ in book.holes(each)}
    return {
        number: words
        for number, words in _new_figures(book).items()
        if (words.startswith("{") or (number in amounts and number > 1))
        and number not in said
        and words not in holes
    }


def _beside_bounds(ruleset: ir.Ruleset, logic: object) -> set[int]:
    """Words may put a bound as `3 or more`, where logic has `more than 2`."""
    tests = (x for x in ir.find(logic, ir.Apply) if x.operation in ir.ORDERINGS)
    comparisons = filter(None, (ir.comparison_in(ruleset, each) for each in tests))
    return {abs(side) for each in comparisons for side in each.sides}


def _units(ruleset: ir.Ruleset) -> set[str]:
    """The words for what the rules count."""
    counted: tuple[ir.Definition | ir.State | ir.Variable, ...] = (
        *ruleset.definitions,
        *ruleset.states,
        *ir.find((ruleset.tables, ruleset.records), ir.Variable),
    )
    names = (x.name for x in counted if x.type.present == ir.NUMBER)
    return {
        x.split()[-1] for x in (*names, *(each.unit for each in ruleset.phrases)) if x.endswith("s")
    }


def _new_logic(edit: Edit) -> object:
    match edit:
        case CaseEdit() | AdjustmentEdit():
            return edit.new
        case StepEdit(new=step) if step:
            lines = (
                x.test
                if isinstance(x, Branch)
                else x.source
                if isinstance(x, ir.ForEach)
                else x.value
                for x in step.context
            )
            return *lines, *(x for x in step.actions if not isinstance(x, ir.Say))
        case RowEdit(new=cells) if cells:
            return *edit.keys, *(cells[each.name] for each in edit.columns)
        case InputEdit(new=input) if input:
            return input.guard, input.event.parameters
    return None


def _new_figures(book: DraftedBook) -> dict[int, str]:
    """Gives each number that the draft writes, with the words that would show it in prose."""
    literals = ir.find(tuple(map(_new_logic, book.edits)), ir.Literal)
    found = {abs(x.value): str(abs(x.value)) for x in literals if type(x.value) is int and x.value}
    for each in (x for x in book.new.definitions if x.origin.amendment == DRAFT and x.literal):
        if each.literal and type(each.literal.value) is int:
            found[abs(each.literal.value)] = f"{{{each.name}}}"
    return found


def _known_numbers(book: DraftedBook, paragraph: Rule, figure: Numeral) -> set[int]:
    """Those of its clause and the clauses it cites, and those that the draft's logic is near."""
    ruleset, text = book.new, paragraph.node.text
    logic = tuple(map(_new_logic, book.edits))
    beside = [x.definition for x in book.edits if isinstance(x, CaseEdit | AdjustmentEdit)]
    beside += (ruleset.definition[x.definition] for x in ir.find(logic, ir.Use))
    examples = (
        x for x in ruleset.scripts if x.origin.amendment == DRAFT and x.name not in book.old.example
    )
    found = numbers_in(ruleset, (logic, *beside, *examples)) | _new_figures(book).keys()
    cited = (
        x.id
        for x in ruleset.clauses
        if not x.id.isdigit() and re.search(rf"(?<![\w-]){re.escape(x.id)}(?![\w-])", text)
    )
    for clause in (paragraph.clause, *cited):
        found |= numbers_of_clause(ruleset, clause)
    found |= _beside_bounds(ruleset, tuple(beside))
    sentence = text[slice(*sentence_around(text, figure.start))].casefold()
    mentioned = (
        x
        for x in ruleset.definitions
        if x.literal and re.search(rf"\b{re.escape(x.name.split()[0].casefold())}", sentence)
    )
    return found | numbers_in(ruleset, tuple(mentioned))


def _bounds(book: DraftedBook, paragraph: Rule) -> Iterator[Passage]:
    """Holds `28 or more` against `more than 28`."""
    text, tests = paragraph.node.text, ir.find(tuple(map(_new_logic, book.edits)), ir.Apply)
    comparisons = [
        x
        for each in tests
        if each.operation in ir.ORDERINGS and (x := ir.comparison_in(book.new, each))
    ]
    figures = {x: ir.constant_number(book.new, value) for x, value in book.holes(paragraph)}
    figures |= {text[x.start : x.end]: x.number for x in numerals_in(text)}
    for written, number in figures.items():
        about = [each for each in comparisons if each.number == number]
        for pattern, step in _BOUNDS.items():
            match = re.search(
                pattern.replace("FIGURE", rf"(?<!\w){re.escape(written)}(?!\w)"), text, re.I
            )
            if match and number and about and all(x.sides[1] != number + step for x in about):
                said = {
                    Op.GE: "{} or more",
                    Op.GT: "more than {}",
                    Op.LE: "{} or less",
                    Op.LT: "less than {}",
                }[about[0].operation]
                words, logic = book.as_read(match["words"]), said.format(number)
                why = f"The words say “{words}”, but the logic has “{logic}”."
                unit = re.sub(
                    rf"(?i)^(at least|\w+ than) |{re.escape(written)}| or \w+$", "", match["words"]
                )
                yield book.passage(
                    paragraph, why, text.replace(match["words"], said.format(written + unit))
                )


def _unused_figures(book: DraftedBook, paragraph: Rule) -> Iterator[Passage]:
    ruleset = book.new
    used = ir.Footprints(ruleset).of(
        (ruleset.inputs, ruleset.strategies, ruleset.reports, ruleset.states, ruleset.sheet)
    )
    for hole, value in book.holes(paragraph):
        named = ruleset.definition[value.definition] if isinstance(value, ir.Use) else None
        if (
            named
            and named.literal
            and named.origin.amendment == DRAFT
            and named.id not in used.definitions
        ):
            others = [y for x, y in _new_figures(book).items() if y != hole]
            if named.literal.value not in numbers_in(ruleset, tuple(map(_new_logic, book.edits))):
                why = (
                    f"The words show {numeral(named.literal.value)}, but no rule uses that figure."
                )
                text = paragraph.node.text
                yield book.passage(
                    paragraph, why, text.replace(hole, others[0]) if len(others) == 1 else text
                )


def _multiples(book: DraftedBook, paragraph: Rule) -> Iterator[Passage]:
    """Holds `double` against `times 3`."""
    products = (
        x for x in ir.find(tuple(map(_new_logic, book.edits)), ir.Apply) if x.operation is Op.TIMES
    )
    factors = {ir.constant_number(book.new, each) for x in products for each in x.operands} - {None}
    for word in re.findall(r"\b[a-z]+\b", paragraph.node.text):
        if word in _MULTIPLES and factors and _MULTIPLES[word] not in factors:
            why = f"The words say “{word}”, but the logic does not multiply by {_MULTIPLES[word]}."
            yield book.passage(paragraph, why, paragraph.node.text)


def _named_values(book: DraftedBook, paragraph: Rule) -> Iterator[Passage]:
    """Holds the rounds, cards or teams that new words name against those that the logic tests."""
    ruleset, phrases = book.new, Phrasebook(book.new)
    older = " ".join(each.node.text for each in book.replaced_in(paragraph.clause))
    prose = " ".join(book.shown(each) for each in book.drafted)
    tested: dict[ir.Type, list[str]] = {}
    for edit in book.edits:
        demands: dict[ir.Expr, list[str]] = {}
        for subject, allowed in (ir.constraint_of(ruleset, each) for each in _new_tests(edit)):
            if subject.type.present.form == "kind" and isinstance(allowed, tuple):
                demands[subject] = [
                    str(x) for x in allowed if x and x in demands.get(subject, allowed)
                ]
        for subject, passing in demands.items():
            tested.setdefault(subject.type.present, []).extend(passing)
    for kind, values in tested.items():
        everything = ruleset.table[kind.name].values

        def is_named(value: object, text: str, kind: ir.Type = kind) -> bool:
            spellings = str(value), phrases.value(kind, str(value)).text.removeprefix("the ")
            return any(
                re.search(
                    rf"(?<![\w-]){re.escape(x)}(?![\w-])",
                    text,
                    re.I if len(x) > 3 and x != spellings[0] else 0,
                )
                for x in spellings
                if not x.islower() or x != spellings[0]
            )

        named = [x for x in everything if is_named(x, prose) and not is_named(x, older)]
        unnamed = [
            x
            for x in dict.fromkeys(values)
            if not is_named(x, prose)
            and x.casefold() not in prose.casefold().replace("-", " ").split()
        ]
        is_here = any(is_named(x, book.shown(paragraph)) for x in named)
        is_few = len(set(values)) <= min(_MOST_NAMED, len(everything) - 2)
        if is_here and unnamed and is_few and not _OPEN_ENDED.search(book.shown(paragraph)):
            said, tried = (phrases.values(kind, x).text for x in (named, [*dict.fromkeys(values)]))
            why = f"The words name {said}, but the logic applies to {tried}."
            yield book.passage(
                paragraph, why, book.prose_for(book.edits) if not older else paragraph.node.text
            )


def _new_tests(edit: Edit) -> list[ir.Expr]:
    def tests(rule: object) -> list[ir.Expr]:
        if isinstance(rule, ir.Case | ir.Adjustment):
            return ir.conjuncts(rule.condition)
        guards = (x for x in getattr(rule, "context", ()) if isinstance(x, Branch) and x.holds)
        return [each for guard in guards for each in ir.conjuncts(guard.test)]

    if not isinstance(edit, CaseEdit | AdjustmentEdit | StepEdit):
        return []
    return [each for each in tests(edit.new) if each not in tests(edit.old)]
