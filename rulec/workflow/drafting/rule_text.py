"""One ruling as rule text that claims no more than it did: prose, a rule and an example."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from attrs import frozen

from rulec import ir
from rulec.compiler import CompiledRules
from rulec.engine import unparse
from rulec.engine.display import entry_of, statement
from rulec.engine.moments import examples_of
from rulec.english import capitalised
from rulec.runtime import Value, Values, show
from rulec.syntax import table_lines
from rulec.workflow.drafting.context import Situation, least_moment

_LONGEST_NAME = 120
_NARROW = "This claims no more than the ruling did."


@frozen
class Provision:
    """What goes under `amend clause`. `answer` and `conditions` are as the rule spells them."""

    situation: Situation
    clause: str
    conditions: tuple[str, ...]
    answer: str
    text: tuple[str, ...]
    rule: tuple[str, ...]
    example_name: str
    example: tuple[str, ...]


def provisions_for(
    rules: CompiledRules, situation: Situation, in_full: bool = False
) -> Iterator[Provision]:
    """Ways to write the ruling down, the plainest first. `in_full` names all of its subject."""
    ruleset, definition = rules.ruleset, situation.definition
    answer = unparse.literal(ruleset, definition.type, situation.answer)
    conditions = tuple(_conditions(ruleset, situation, in_full)) or ("yes",)
    claim = unparse.one_line(
        capitalised(statement(definition, situation.subject, situation.answer, show))
    )
    text = (unparse.prose(_sentence(situation, claim, conditions)),)
    forms = [(situation.ruling.clause, _exception(situation, answer, conditions))]
    if row := table_row(ruleset, situation):
        forms.insert(0, row)
    examples = examples_of(ruleset, least_moment(rules, situation), answer)
    for clause, rule in forms:
        for example in examples:
            name = claim[:_LONGEST_NAME]
            yield Provision(situation, clause, conditions, answer, text, tuple(rule), name, example)


def _sentence(situation: Situation, claim: str, conditions: Sequence[str]) -> str:
    question, definition = situation.question, situation.definition
    if question and situation.is_asked:
        answer = show(situation.answer)
        return f"One case is no longer asked: “{question.text}” The answer is {answer}."
    claim = claim if situation.subject and definition.predicate else claim[0].lower() + claim[1:]
    provided = f", provided that {'; '.join(conditions)}" if situation.state else ""
    return f"By the dealer's ruling, {claim}{provided.replace('[', '').replace(']', '')}."


def modifier(
    definition: ir.Definition, answer: str, conditions: Sequence[str], is_gap: bool
) -> str:
    """A settlement for a gap. Otherwise an exception, which outranks those that there are."""
    opening = "instead of asking," if is_gap else "except that"
    outranked = () if is_gap else dict.fromkeys(map(unparse.source_of, definition.exceptions))
    rule = f"{opening} {unparse.head(definition, answer)} if {' and '.join(conditions) or 'yes'}"
    return rule + "".join(f", despite {each}" for each in outranked)


def _exception(situation: Situation, answer: str, conditions: Sequence[str]) -> list[str]:
    is_gap = situation.question is not None and not situation.question.clash
    rule = modifier(situation.definition, answer, conditions, is_gap)
    widen = "delete or loosen a condition" if len(conditions) > 1 else "loosen the condition"
    advice = f"{_NARROW} To widen it, {widen} after `if`, and reword the text above to match."
    return [*unparse.comment(advice), rule]


def table_row(ruleset: ir.Ruleset, situation: Situation) -> tuple[str, list[str]] | None:
    """A row, if the gap is that a table of two columns does not list the subject."""
    definition, question = situation.definition, situation.question
    if question is None or question.clash or len(definition.parameters) != 1 or situation.state:
        return None
    (parameter,) = definition.parameters
    for lookup in ir.walk(tuple(case.result for case in definition.cases)):
        if isinstance(lookup, ir.Lookup) and lookup.keys == (
            ir.Local(parameter.type, parameter.name),
        ):
            table = ruleset.table[lookup.table]
            cells = [show(situation.subject[0]), show(situation.answer)]
            is_plain = all(
                each == unparse.one_line(each) and not set(each) & set('|\\"{}') for each in cells
            )
            if not table.is_kind and len(table.columns) == 1 and is_plain:
                names = [table.keys[0].name, table.columns[0].name]
                return table.origin.clause, [
                    f"add rows to {table.name}",
                    *(f"    {each}" for each in table_lines([names, cells])),
                ]
    return None


def _conditions(ruleset: ir.Ruleset, situation: Situation, in_full: bool) -> Iterator[str]:
    """A gap names the values that its question rests on. Otherwise all that was read counts."""
    definition, question = situation.definition, situation.question
    formulas = {seen.words: seen.value for ask in definition.asks for seen in ask.seen}
    seen = [(formulas[words], words, value) for words, value in (question.seen if question else ())]
    spoken_of = {
        each.name for each in ir.walk(tuple(f for f, _, _ in seen)) if isinstance(each, ir.Local)
    }
    for parameter, value in zip(definition.parameters, situation.subject, strict=True):
        if not entry_of(value):
            yield f"the {parameter.name} is {unparse.literal(ruleset, parameter.type, value)}"
        elif isinstance(value, tuple) and (in_full or parameter.name not in spoken_of):
            yield from _fields(ruleset, parameter, value)
    for formula, words, value in seen:
        if not isinstance(formula, ir.Local) and not _holds_an_entry(value):
            yield f"{unparse.operand(words)} is {unparse.literal(ruleset, formula.type, value)}"
    if in_full or not situation.is_asked or any(_holds_an_entry(value) for _, _, value in seen):
        yield from _state(ruleset, situation)


def _fields(ruleset: ir.Ruleset, parameter: ir.Variable, record: Values) -> Iterator[str]:
    """Blank fields too: a ruling on a plain card says nothing of a signed one."""
    for field, value in zip(
        ruleset.record[parameter.type.present.name].fields, record, strict=False
    ):
        spelled = unparse.literal(ruleset, field.type, value)
        yield f"the {parameter.name}'s {field.name} is {spelled}"


def _state(ruleset: ir.Ruleset, situation: Situation) -> Iterator[str]:
    """An entered record is never the same in another game, so no condition can name one."""
    names: dict[Values, str] = {
        (value,): f"the {each.name}"
        for each, value in zip(situation.definition.parameters, situation.subject, strict=True)
        if entry_of(value)
    }
    for place, value in situation.state.items():
        if not _holds_an_entry(value) and (place[1] in names or not _holds_an_entry(place[1])):
            yield unparse.state_is(ruleset, place, value, names.get(place[1]))


def _holds_an_entry(value: Value) -> bool:
    return bool(entry_of(value)) or (isinstance(value, tuple) and any(map(_holds_an_entry, value)))
