"""Ways to choose among a list's items: by their numbers, their claims or their order."""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from rulec import ir
from rulec.engine import unparse
from rulec.english import is_plural
from rulec.runtime import Value
from rulec.workflow.drafting.edits import under
from rulec.workflow.drafting.rule_text import modifier
from rulec.workflow.drafting.vocabulary import RuleVocabulary, Term
from rulec.workflow.suggesting.gap import Answer, Candidate, Gap, Unsettled

Way = Literal["highest", "lowest", "is", "is not", "first", "last"]


class Ranking(NamedTuple):
    """`measure` names what it ranks by. With none, the order is that of the list."""

    way: Way
    term: Term | None = None
    measure: str = ""

    @property
    def is_final(self) -> bool:
        return self.way in ("first", "last")

    @property
    def said(self) -> str:
        """What follows `the team`."""
        if self.is_final:
            order = "alphabetical order" if self.measure else "the list"
            return f"that comes {self.way} in {order}"
        assert self.term
        if self.way in ("is", "is not"):
            return f"that {self.way} {self.term.name}"
        name, amount = self.term.name, "most" if self.way == "highest" else "fewest"
        if self.term.type.form == "list":
            return (
                f"with the {amount} {name}"
                if is_plural(name)
                else f"with the {amount} in its {name}"
            )
        if name.endswith(" count"):
            return f"with the {amount} {ir.plural(name.removesuffix(' count'))}"
        return f"with the {amount if is_plural(name) else self.way} {name}"

    def applied(self, items: str) -> str:
        """The rule text of the items that are left."""
        if self.is_final:
            return f"{items} sorted by name" if self.measure else items
        if self.way in ("is", "is not"):
            return f"{items} that {self.way.replace('is', 'are')} {self.measure}"
        return f"{items} with the {self.way} {self.measure}"

    def helpers(self, item: ir.Type) -> list[str]:
        if not self.term or self.term.name == self.measure:
            return []
        count = f"the number of the {self.term.name} of the {item}"
        return [f"add: the {self.measure} of {item.described} is {count}"]


def rankings_of(
    vocabulary: RuleVocabulary, item: ir.Type, apart_from: str = ""
) -> Iterator[Ranking]:
    for term in vocabulary.of(Term.of_local(str(item), item), apart_from):
        if term.type == ir.TRUTH:
            yield from (Ranking("is", term, term.name), Ranking("is not", term, term.name))
        elif term.type == ir.NUMBER or term.type.form == "list":
            name = (
                term.name if term.type == ir.NUMBER else vocabulary.free_name(f"{term.name} tally")
            )
            yield from (Ranking("highest", term, name), Ranking("lowest", term, name))
    for measure in ("name", "") if item.form == "kind" else ("",):
        yield from (Ranking("first", None, measure), Ranking("last", None, measure))


def choice_of(definition: ir.Definition) -> str | None:
    """The words for the list that the dealer chooses from, if that is all the definition asks."""
    asks = definition.asks
    is_among = len(asks) == 1 and asks[0].seen and asks[0].options is not None
    if not is_among or asks[0].seen[0].value not in ir.walk(asks[0].options):
        return None
    return (
        unparse.operand(asks[0].seen[0].words)
        if asks[0].seen[0].value.type.present.form == "list"
        else None
    )


def settlement(
    definition: ir.Definition, chain: Sequence[Ranking], conditions: Sequence[str] = ()
) -> list[str]:
    items, earlier = choice_of(definition) or "", map(unparse.unless, definition.settlements)
    for each in chain:
        items = each.applied(items)
    items = unparse.operand(items)
    test = f"{items} is not empty" if chain[-1].is_final else f"the number of {items} is 1"
    # The dealer is never asked to choose from nothing, and ranking leaves at least one.
    is_sure = chain[-1].is_final and all(each.way not in ("is", "is not") for each in chain)
    end = "last" if chain[-1].way == "last" else "first"
    answer = f"the {end} of {items}{' for certain' if is_sure else ''}"
    helpers = dict.fromkeys(x for each in chain for x in each.helpers(definition.type.present))
    return [
        *helpers,
        modifier(definition, answer, [*conditions, *([] if is_sure else [test]), *earlier], True),
    ]


def sentence_for(subject: str, item: ir.Type, chain: Sequence[Ranking]) -> str:
    steps = ", and among those to the one ".join(each.said for each in chain)
    return f"{subject} goes to the {item} {steps}."


def by_ranking(gap: Gap, subject: str) -> Iterator[Candidate]:
    definition, item = gap.definition, gap.definition.type.present
    rankings = list(rankings_of(gap.vocabulary, item, definition.id))
    terms = list(dict.fromkeys(each.term for each in rankings if each.term))
    read = gap.reader(
        [ir.Variable(str(item), item)], [f"the {x.name} of the {item}" for x in terms]
    )
    cases = []
    for sample in gap.samples:
        options = sample.question.options if sample.question else None
        cases.append(
            {
                x: {t: read(p, sample.moment.state, (x,)) for p, t in enumerate(terms)}
                for x in options or ()
            }
        )
    chains = [(one, two) for one, two in itertools.permutations(rankings, 2) if not one.is_final]
    for chain in (*((each,) for each in rankings), *chains):
        if gap.agrees([_chosen(chain, each) for each in cases[: len(gap.situations)]]):
            yield Candidate(
                sentence_for(subject, item, chain),
                sum(
                    1.5 if each.is_final else 1.25 if each.way.startswith("is") else 1
                    for each in chain
                ),
                tuple(_chosen(chain, each) for each in cases),
                under(definition.origin.clause, *settlement(definition, chain)),
            )


def _chosen(chain: Sequence[Ranking], items: dict[Value, dict[Term, Answer]]) -> Answer:
    left = list(items)
    for way, term, measure in chain:
        if term is None:
            left = sorted(left, key=str) if measure else left
            left = left[:1] if way == "first" else left[-1:]
            continue
        values = {each: items[each][term] for each in left}
        figures = {
            x: len(y) if isinstance(y, tuple) else y
            for x, y in values.items()
            if isinstance(y, tuple | int)
        }
        if len(figures) != len(left) or not left:
            return Unsettled
        best = {
            "highest": max(figures.values()),
            "lowest": min(figures.values()),
            "is": 1,
            "is not": 0,
        }[way]
        left = [each for each in left if figures[each] == best]
    return left[0] if len(left) == 1 else Unsettled
