"""Rules for a value that is not a choice: a constant, a multiple, or the same where fields are."""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Sequence

from rulec import ir
from rulec.engine import unparse
from rulec.engine.display import words
from rulec.engine.examples.script import without_identity
from rulec.engine.moments import Probe
from rulec.english import capitalised, joined
from rulec.workflow.drafting.edits import under
from rulec.workflow.drafting.rule_text import modifier, provisions_for, table_row
from rulec.workflow.drafting.vocabulary import Term
from rulec.workflow.suggesting.gap import Answer, Candidate, Gap, Unsettled

_MOST_FIELDS = 2

Column = Sequence[Answer]
"""A term's value in each sample."""


def by_formula(gap: Gap) -> Iterator[Candidate]:
    definition = gap.definition
    terms = gap.vocabulary.terms(definition.parameters, definition.id)
    own = [
        x
        for x in terms
        if x.sort == "local" or any(f"the {p.name}" in x.text for p in definition.parameters)
    ]
    read_states = {id for each in gap.situations for id, key in each.state if not key}
    fields = [x for x in own if x.sort in ("local", "field")]
    fields = fields or [x for x in terms if x.sort == "state" and x.name in read_states]
    fields = [each for each in fields if each.type.core.form != "record"]
    sources = [each for each in own if each.type == definition.type.present] if gap.is_asked else []
    wanted = list(dict.fromkeys((*fields, *sources)))
    read = gap.reader(definition.parameters, [each.text for each in wanted])
    columns = {
        term: [read(place, x.moment.state, x.moment.subject) for x in gap.samples]
        for place, term in enumerate(wanted)
    }
    for term in sources:
        yield from _multiples(gap, term, columns[term])
    sizes = range(not gap.is_asked, _MOST_FIELDS + 1)
    subsets = [x for size in sizes for x in itertools.combinations(fields, size)]
    for subset in dict.fromkeys([*subsets, tuple(fields)] if fields else subsets):
        yield from _alike(gap, subset, [columns[each] for each in subset])


def as_ruled(gap: Gap) -> list[Candidate]:
    """Suggests, for a lone ruling that fits no formula, the same answer in the very same case."""
    if len(gap.situations) > 1:
        return []
    provision = next(provisions_for(gap.rules, gap.situations[0], in_full=True))
    sentence = f"{capitalised(_said(gap, provision.answer))} if {joined(provision.conditions)}."
    first = gap.situations[0]
    probe = Probe(gap.rules)
    answers = tuple(
        first.answer
        if (x.moment.subject, probe.outcome(x.moment).reads) == (first.subject, first.state)
        else Unsettled
        for x in gap.samples
    )
    return [Candidate(sentence, 1, answers, under(provision.clause, provision.rule[-1]))]


def _multiples(gap: Gap, term: Term, column: Column) -> Iterator[Candidate]:
    first, answer = column[0], gap.situations[0].answer
    factor = answer // first if type(first) is int and type(answer) is int and first else 1
    answers = tuple(factor * x if type(x) is int else x for x in column)
    if factor and gap.agrees(answers):
        formula = term.text if factor == 1 else f"{factor} times {term.text}"
        sentence = f"{capitalised(_said(gap, formula))}."
        yield Candidate(sentence, 1 + (factor != 1) / 4, answers, _changes(gap, [(formula, [])]))


def _alike(gap: Gap, fields: Sequence[Term], columns: Sequence[Column]) -> Iterator[Candidate]:
    ruleset, definition = gap.rules.ruleset, gap.definition
    keys = [tuple(each[place] for each in columns) for place in range(len(gap.samples))]
    table = {key: each.answer for key, each in zip(keys, gap.situations, strict=False)}
    answers = tuple(table.get(each, Unsettled) for each in keys)
    if not gap.agrees(answers) or any(Unsettled in key for key in table):
        return
    rules, sentences = [], []
    for key, answer in table.items():
        pairs = [
            (x, value) for x, value in zip(fields, key, strict=True) if not isinstance(value, type)
        ]
        tests = [_test(x, unparse.literal(ruleset, x.type, value)) for x, value in pairs]
        rules.append((unparse.literal(ruleset, definition.type, answer), tests))
        said = joined(_test(x, words(without_identity(value))) for x, value in pairs)
        sentences.append(capitalised(_said(gap, words(answer))) + (f" if {said}." if said else "."))
    rows = dict.fromkeys(
        row and (row[0], *row[1]) for x in gap.situations for row in [table_row(ruleset, x)]
    )
    is_missing_row = all(rows) and [each.sort for each in fields] == ["local"]
    changes = "\n".join(under(*x) for x in rows if x) if is_missing_row else _changes(gap, rules)
    complexity = 0.5 if is_missing_row else len(table) * (1 + len(fields))
    yield Candidate(" ".join(sentences), complexity, answers, changes)


def _test(term: Term, value: str) -> str:
    if term.type == ir.TRUTH and unparse.is_a_test(term.text):
        return term.text if value == "yes" else unparse.denied(term.text)
    return f"{term.text} is {value}"


def _said(gap: Gap, value: str) -> str:
    return unparse.in_words(gap.definition, value)


def _changes(gap: Gap, rules: Sequence[tuple[str, Sequence[str]]]) -> str:
    definition = gap.definition
    earlier = [*map(unparse.unless, definition.settlements)] if gap.is_asked else []
    lines = (
        modifier(definition, answer, [*tests, *earlier], gap.is_asked) for answer, tests in rules
    )
    return under(gap.situations[0].ruling.clause, *lines)
