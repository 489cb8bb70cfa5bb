"""A ruleset's own names, by type, for rules that are picked and not written."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Literal

from attrs import frozen

from rulec import ir
from rulec.compiler import CompiledRules
from rulec.syntax import RESERVED, fold
from rulec.telling.phrasebook import Describable, Noun, Phrasebook, the
from rulec.versions import assemble

Sort = Literal["local", "field", "column", "state", "definition"]


@frozen(eq=False)
class KnownAttribute:
    """A definition, state, field or column, of one `owner` or of none."""

    about: Describable
    owner: ir.Type | None
    sort: Sort
    clause: str

    @property
    def name(self) -> str:
        return self.about.predicate.word if self.about.predicate else self.about.name


@frozen(eq=False)
class Term:
    """A value at hand, or an `attribute` of its `owner`. `text` is its rule text."""

    text: str
    type: ir.Type
    noun: Noun
    attribute: KnownAttribute | None = None
    owner: Term | None = None

    @classmethod
    def of_local(cls, name: str, type: ir.Type) -> Term:
        return cls(f"the {name}", type, the(name))

    @property
    def name(self) -> str:
        return self.attribute.name if self.attribute else self.text.removeprefix("the ")

    @property
    def sort(self) -> Sort:
        return self.attribute.sort if self.attribute else "local"

    @property
    def owners(self) -> list[Noun]:
        return [self.owner.noun] if self.owner else []


class RuleVocabulary:
    """It leaves out machinery that has no phrase, and what draws on chance."""

    def __init__(self, rules: CompiledRules) -> None:
        self.rules, self.ruleset = rules, rules.ruleset
        self.version, self.book = assemble(rules.texts), Phrasebook(rules.ruleset)
        self.footprints = ir.Footprints(self.ruleset)
        everything = list(self._everything())
        self.known = [each for each in everything if not self.book.is_hidden(each.about)]
        ruleset = self.ruleset
        names: tuple[ir.Definition | ir.State | KnownAttribute, ...]
        names = *ruleset.definitions, *ruleset.states, *everything
        self._taken = {*map(fold, (*ruleset.table, *ruleset.record, *ruleset.report))}
        self._taken |= {fold(each.name) for each in names}
        self._taken |= {fold(str(x)) for each in ruleset.tables for x in each.values}

    def terms(
        self, parameters: Iterable[ir.Variable | ir.Parameter], apart_from: str = ""
    ) -> list[Term]:
        """Lists these locals, their attributes, and then what belongs to nothing."""
        at_hand = [Term.of_local(each.name, each.type) for each in parameters]
        owners = (*at_hand, None)
        return [*at_hand, *(x for each in owners for x in self.of(each, apart_from))]

    def attributes(self, owner: ir.Type | None, apart_from: str = "") -> list[KnownAttribute]:
        """None of them leans on the definition `apart_from`."""
        return [x for x in self.known if x.owner == owner and not self._leans(x, apart_from)]

    def of(self, owner: Term | None, apart_from: str = "") -> list[Term]:
        found = self.attributes(owner.type.present if owner else None, apart_from)
        return [self.applied(each, owner) for each in found]

    def applied(self, attribute: KnownAttribute, owner: Term | None) -> Term:
        about, type = attribute.about, attribute.about.type
        owners = [owner.noun] if owner else []
        if claim := about.predicate:
            whose = owner.text if owner else f"the {claim.subject}"
            noun = Noun(self.book.claim(about, owners))
            return Term(f"{whose} is {claim.word}", type, noun, attribute, owner)
        if owner is None:
            is_named = attribute.sort == "definition" and self.ruleset.definition[about.id].literal
            text = about.name if is_named else f"the {about.name}"
        elif attribute.sort in ("field", "column") and not owner.owner:
            text = f"{owner.text}'s {about.name}"
        else:
            text = f"the {about.name} of {owner.text}"
        is_maybe = owner and owner.type.form == "optional" and type != ir.TRUTH
        type = ir.optional(type.present) if is_maybe else type
        return Term(text, type, self.book.noun(about, owners), attribute, owner)

    def free_name(self, wish: str) -> str:
        words = " ".join(each for each in wish.split() if fold(each) not in RESERVED)
        names = (f"{'new ' * count}{words}" for count in range(len(self._taken) + 1))
        return next(each for each in names if fold(each) not in self._taken)

    def _leans(self, attribute: KnownAttribute, id: str) -> bool:
        if attribute.sort != "definition" or not id:
            return False
        found = self.footprints.of_callee(self.ruleset.definition[attribute.about.id])
        return id in (attribute.about.id, *found.definitions)

    def _everything(self) -> Iterator[KnownAttribute]:
        ruleset, book = self.ruleset, self.book
        for record in (each for each in ruleset.records if not each.is_key):
            for field in record.fields:
                about = book.of_part(field, [record.name])
                about = about._replace(is_machinery=ruleset.is_machinery(record.origin))
                yield KnownAttribute(
                    about, ir.Type("record", record.name), "field", record.origin.clause
                )
        for table in (each for each in ruleset.tables if len(each.keys) == 1):
            for column in (each for each in table.columns if each.name != ir.ALIASES):
                about = book.of_part(column, [table.keys[0].name])
                type = column.type if table.is_total else ir.optional(column.type.present)
                about = about._replace(type=type, is_machinery=ruleset.is_machinery(table.origin))
                yield KnownAttribute(about, table.keys[0].type, "column", table.origin.clause)
        for state in (each for each in ruleset.states if len(ruleset.key_types(each)) < 2):
            if not state.is_secret:
                yield KnownAttribute(book.of_state(state), state.key, "state", state.origin.clause)
        for each in (x for x in ruleset.definitions if len(x.parameters) < 2 and not x.overridden):
            if not self.footprints.of_callee(each).is_random:
                owner = each.parameters[0].type if each.parameters else None
                yield KnownAttribute(
                    book.of_definition(each), owner, "definition", each.origin.clause
                )
