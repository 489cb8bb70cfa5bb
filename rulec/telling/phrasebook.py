"""A ruleset's names and values as words: by its own phrases, or else by plain defaults."""

from __future__ import annotations

import datetime
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from rulec import ir
from rulec.english import NUMBER_WORDS, is_plural, joined, listed, numeral, singular
from rulec.ir import ids
from rulec.runtime import Value

_IRREGULAR_VERBS = {"is": "are", "has": "have", "does": "do", "goes": "go", "was": "were"}
_BOUND = re.compile(r"^(?:at (?:least|most)|\w+ than) | or (?:more|less|fewer)\b")
_MOST_ITEMS = 8
_LONGEST_OWNER = 3


class Noun(NamedTuple):
    """A noun phrase."""

    text: str
    is_plural: bool = False

    @property
    def be(self) -> str:
        return "are" if self.is_plural else "is"

    def doing(self, verb_phrase: str) -> str:
        """A clause with this subject. The verb is given in the singular."""
        verb, space, rest = verb_phrase.partition(" ")
        if self.is_plural:
            verb = _IRREGULAR_VERBS.get(verb) or re.sub(r"(?<=[cs]h)es$|(?<!s)s$", "", verb)
        return f"{self.text} {verb}{space}{rest}"


IT = Noun("it")


class Describable(NamedTuple):
    """A definition, state, field or column, all of which are told alike."""

    id: str
    name: str
    holes: tuple[str, ...]
    type: ir.Type
    predicate: ir.Predicate | None = None
    is_machinery: bool = False
    phrase: ir.Phrase | None = None
    """For one that the ruleset does not have yet."""


class Phrasebook:
    def __init__(self, ruleset: ir.Ruleset) -> None:
        self.ruleset = ruleset
        self._phrases = {each.name: each for each in ruleset.phrases if not each.spot}
        self._blank = ir.Origin("", None, "", 0, "")

    def phrase(self, name: ir.Name | Describable) -> ir.Phrase:
        if isinstance(name, Describable):
            return name.phrase or self.phrase(ir.Name("attribute", name.id))
        return self._phrases.get(name) or ir.Phrase(self._blank, name)

    def is_hidden(self, attribute: Describable) -> bool:
        """Machinery is never named, unless the rules give it words."""
        return attribute.is_machinery and ir.Name("attribute", attribute.id) not in self._phrases

    def of_definition(self, definition: ir.Definition) -> Describable:
        x, holes = definition, tuple(each.name for each in definition.parameters)
        is_machinery = self.ruleset.is_machinery(x.origin)
        return Describable(x.matter, x.name, holes, x.type, x.predicate, is_machinery)

    def of_state(self, state: ir.State) -> Describable:
        holes = tuple(map(str, self.ruleset.key_types(state)))
        is_machinery = self.ruleset.is_machinery(state.origin) or state.id.startswith("the ")
        return Describable(state.id, state.name, holes, state.type, state.predicate, is_machinery)

    def of_part(self, part: ir.Variable, owners: Sequence[str]) -> Describable:
        """Describes a record's field or a table's column."""
        claim = ir.Predicate("", part.name) if part.type == ir.TRUTH else None
        return Describable(
            ids.attribute(part.name, owners), part.name, (*owners,), part.type, claim
        )

    def noun(self, attribute: Describable, owners: Sequence[Noun]) -> Noun:
        """Gives `the team's score`, or `the mirror of the spot`."""
        name, is_many = attribute.name, attribute.type.present.form == "list"
        if own := self.phrase(attribute).noun:
            return Noun(filled(own, _holes(attribute, owners)), is_many)
        match owners:
            case []:
                text = f"the {name}"
            case [owner] if owner == IT:
                text = f"its {name}"
            case [owner] if _can_own(owner):
                text = f"{owner.text}'{'' if owner.text.endswith('s') else 's'} {name}"
            case [owner]:
                text = f"the {name} of {owner.text}"
            case _:
                text = f"the {name} for {joined(each.text for each in owners)}"
        return Noun(text, is_many or is_plural(name.split()[-1]))

    def claim(self, attribute: Describable, owners: Sequence[Noun], holds: bool = True) -> str:
        """Gives `the team is revived`, or its denial."""
        phrase, holes = self.phrase(attribute), _holes(attribute, owners)
        if template := phrase.said if holds else phrase.denial or _denied(phrase.said):
            return filled(template, holes)
        if (claim := attribute.predicate) is None:
            noun = self.noun(attribute, owners)
            return noun.doing("holds" if holds else "does not hold")
        subject = owners[0] if owners else Noun(f"the {claim.subject}")
        return subject.doing(f"is {'' if holds else 'not '}{claim.word}")

    def has_value(self, attribute: Describable, owners: Sequence[Noun], value: Noun) -> str:
        """Gives `the card scores 2 points`, or `the spot is 25`."""
        said = self.phrase(attribute).said
        # `at the {value}` takes a figure, and no bound.
        is_ungainly = re.search(r"(?:the|'s|own) \{value\}", said) and _BOUND.search(value.text)
        if said and not is_ungainly:
            return filled(said, _holes(attribute, owners) | {ir.VALUE: value})
        if (unit := self.unit(attribute)) == attribute.name and len(owners) == 1:
            return owners[0].doing(f"has {value.text}")
        noun = self.noun(attribute, owners)
        return f"{noun.text} {'is' if unit else noun.be} {value.text}"

    def companion(self, attribute: Describable, value: Value) -> ir.Definition | None:
        """Gives the named value that a cell with this value brings into play."""
        if not (found := self.phrase(attribute).companion) or type(value) is not int:
            return None
        given: dict[ir.Expr, ir.Expr] = {
            ir.Local(ir.NUMBER, ir.VALUE): ir.Literal(ir.NUMBER, value)
        }
        holds = ir.constant(self.ruleset, ir.substituted(found.condition, given)) == ir.YES
        return self.ruleset.definition[found.definition] if holds else None

    def unit(self, attribute: Describable) -> str:
        """A number of one thing whose name is a plural, such as `autographs`, counts just those."""
        name = attribute.name
        is_count = attribute.type.present == ir.NUMBER and len(attribute.holes) == 1
        is_own_unit = is_count and name.isalpha() and is_plural(name)
        return self.phrase(attribute).unit or (name if is_own_unit else "")

    def figure(self, attribute: Describable, number: int) -> str:
        """Small counts of things are spelt out, and amounts are not."""
        is_count = self.unit(attribute) and not self.phrase(attribute).unit
        return NUMBER_WORDS[number] if is_count and 0 < number < 10 else numeral(number)

    def value_of(self, attribute: Describable, value: Value) -> Noun:
        if type(value) is int:
            return Noun(with_unit(self.figure(attribute, value), self.unit(attribute)))
        return self.value(attribute.type, value)

    def value(self, type: ir.Type, value: Value) -> Noun:
        type = type.present
        match value:
            case None:
                return Noun("none")
            case bool():
                return Noun("yes" if value else "no")
            case int():
                return Noun(numeral(value))
            case datetime.date():
                return Noun(f"{value:%A, %B} {value.day}, {value.year}")
            case tuple() if type.form == "list":
                return self.values(type.item, value)
            case tuple():
                return self._record(self.ruleset.record[type.name], value)
            case str() if type.form == "kind":
                return self._member(type.name, value)
        return Noun(str(value) or "blank")

    def values(self, type: ir.Type, values: Sequence[Value], conjunction: str = "and") -> Noun:
        nouns = [self.value(type, each) for each in values]
        if type.form == "record":  # Two cards that look alike are told once.
            repeats = Counter(each.text for each in nouns).items()
            nouns = [Noun(f"{x} ({n} of them)", True) if n > 1 else Noun(x) for x, n in repeats]
        text = listed((each.text for each in nouns), conjunction, _MOST_ITEMS) or "none"
        is_many = len(nouns) > 1 and conjunction == "and"
        return Noun(text, is_many or any(each.is_plural for each in nouns[-1:]))

    def phases(self, phases: Sequence[str]) -> str:
        """Gives an adverbial, such as `during the playoffs`."""

        def during(phase: str) -> str:
            usual = "after the game" if phase == ir.GAME_OVER else f"during the {phase}"
            return self.phrase(ir.Name("phase", phase)).said or usual

        return listed(map(during, phases))

    def happening(self, event: ir.Event, arguments: Sequence[Noun] | None = None) -> str:
        """Gives the clause for an event: for any time that it happens, or for these arguments."""
        names, said = (
            [x.name for x in event.parameters],
            self.phrase(ir.Name("event", event.name)).said,
        )
        given = dict(zip(names, arguments or map(any_one, names), strict=True))
        if arguments is None:
            return filled(said, given) if said else event.name
        spoken = [each.casefold() for each in ir.HOLE.findall(said)]
        details = [
            f"the {name} {x.be} {x.text}"
            for name, x in given.items()
            if name.casefold() not in spoken and x.text != "none"
        ]
        opening = filled(said, given) if said else event.name
        return f"{opening}: {joined(details)}" if details else opening

    def doing(self, procedure: ir.Procedure, arguments: Sequence[Noun]) -> str:
        """With no phrase it is the rule's own command, such as `lose the ball at 25`."""
        pairs = list(zip(procedure.parameters, arguments, strict=True))
        if said := self.phrase(ir.Name("procedure", procedure.id)).said:
            return filled(said, {x.name: y for x, y in pairs})
        words, rest = "", procedure.id
        for parameter, argument in pairs:
            before, _, rest = rest.partition(ids.typed(str(parameter.type)))
            words += before + argument.text
        return words + rest

    def narrowed(self, noun: str, attribute: Describable, value: Noun | None = None) -> str:
        """Narrows a bare noun by one attribute's value, or with none by its claim."""
        phrase, name = self.phrase(attribute), attribute.name
        if phrase.qualifier:
            return filled(phrase.qualifier, {attribute.holes[0]: Noun(noun), ir.VALUE: value or IT})
        if value is None:
            claim = attribute.predicate
            if claim and " " not in claim.word and not phrase.said:
                return f"{claim.word} {noun}"
            return relative(noun, self.claim(attribute, [_THAT]))
        if self.unit(attribute) == name:
            return relative(noun, f"with {value.text}")
        if attribute.type.present == ir.NUMBER and not phrase.said:
            return relative(noun, f"with {ir.indefinite(name)} of {value.text}")
        if phrase.said:
            return relative(noun, self.has_value(attribute, [_THAT], value))
        return relative(noun, f"whose {name} {'are' if is_plural(name) else 'is'} {value.text}")

    def _member(self, kind: str, value: str) -> Noun:
        said, table = self.phrase(ir.Name("type", kind)).said, self.ruleset.table[kind]
        if not said or value not in table.row_of:
            return Noun(value)
        cells = {name: Noun(str(each)) for name, each in table.row_of[value][2].items()}
        text = filled(said, {kind: Noun(value), **cells})
        return Noun(text, text.startswith("the ") and is_plural(text))

    def _record(self, record: ir.Record, values: tuple[Value, ...]) -> Noun:
        """Tells the fields that are not blank, as in `a rookie card with one autograph`."""
        noun = record.name
        pairs = [*zip(record.fields, values, strict=False)]
        for field, value in sorted(pairs, key=lambda pair: pair[1] is not True):
            attribute = self.of_part(field, [record.name])
            if value is True:
                noun = self.narrowed(noun, attribute)
            elif value or (value == 0 and field.type == ir.optional(ir.NUMBER)):
                noun = self.narrowed(noun, attribute, self.value_of(attribute, value))
        return Noun(ir.indefinite(f"plain {noun}" if noun == record.name else noun))


_THAT = Noun("that")


def filled(template: str, holes: Mapping[str, Noun]) -> str:
    """Fills a phrase in, and fits an `a` before a hole and a verb after an opening one."""
    nouns = {name.casefold(): each for name, each in holes.items()}

    def fill(text: str) -> str:
        def word(match: re.Match[str]) -> str:
            said = nouns[match["hole"].casefold()].text
            has_own = said.startswith(("the ", "a ", "an ", "its "))
            return ir.indefinite(said) if match["article"] and not has_own else said

        return re.sub(r"(?P<article>\ban? )?\{(?P<hole>[^{}]*)\}", word, text)

    if opening := re.match(r"\{([^{}]*)\} (?=\w)", template):
        return nouns[opening[1].casefold()].doing(fill(template[opening.end() :]))
    return fill(template)


def relative(noun: str, clause: str) -> str:
    """Puts one more modifier after a noun."""
    opening = clause.partition(" ")[0]
    if opening not in ("that", "with", "whose", "where"):
        return relative(noun, f"where {re.sub(r'that(?![a-z])', 'it', clause, count=1)}")
    if re.search(r" (that|whose|where) ", noun):
        return f"{noun} and {'that has ' + clause[5:] if opening == 'with' else clause}"
    return (
        f"{noun} and {clause[5:]}" if opening == "with" and " with " in noun else f"{noun} {clause}"
    )


def with_unit(amount: str, plural: str) -> str:
    is_one = amount in ("1", "−1", "one")
    return f"{amount} {singular(plural) if is_one else plural}".strip()


def any_one(name: str) -> Noun:
    return Noun(f"some {name}", True) if is_plural(name) else Noun(ir.indefinite(name))


def the(name: str) -> Noun:
    name = name.rstrip("'")
    return Noun(f"the {name}", is_plural(name))


def _holes(attribute: Describable, owners: Sequence[Noun]) -> dict[str, Noun]:
    return {ir.VALUE: Noun("something"), **dict(zip(attribute.holes, owners, strict=True))}


def _can_own(owner: Noun) -> bool:
    words = owner.text.split()
    return words[:1] == ["the"] and len(words) <= _LONGEST_OWNER and "'s" not in owner.text


def _denied(said: str) -> str:
    """Negates a phrase by its auxiliary verb, if it has one."""
    denial = re.sub(r" (is|can|may) ", r" \1 not ", said, count=1).replace(" can not ", " cannot ")
    return denial if denial != said else ""
