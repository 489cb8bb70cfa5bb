"""All that a dealer can pick from in one version, each with the words that point to it."""

from __future__ import annotations

import functools
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from typing import NamedTuple

from attrs import evolve, frozen

from rulec import ir
from rulec.analysis import examine
from rulec.analysis.symbols import Symbols
from rulec.cards.columns import SCHEMA
from rulec.compiler import CompiledRules
from rulec.diagnostics import RulesError
from rulec.engine import unparse
from rulec.runtime import Value
from rulec.telling.phrasebook import Describable, Noun
from rulec.versions import Texts, assemble
from rulec.versions.assembly import as_amendment
from rulec.workflow.building.cues import Cue, stems
from rulec.workflow.building.occasions import Occasion, occasions_of
from rulec.workflow.building.sentence import Option
from rulec.workflow.drafting.vocabulary import KnownAttribute, RuleVocabulary, Term

_MOST_NAMED_OWNERS, _LONGEST_ALIAS = 4, 3
_STEP, _FAR, _ASIDE, _UNPLAYED, _OUT_OF_PHASE = 0.08, 0.12, 0.3, 0.3, 0.45


class Lexicon:
    def __init__(self, rules: CompiledRules) -> None:
        self.vocabulary = vocabulary = RuleVocabulary(rules)
        self.ruleset, self.book, self.footprints = (
            rules.ruleset,
            vocabulary.book,
            vocabulary.footprints,
        )
        self.played = self.footprints.of((self.ruleset.inputs, self.ruleset.states))
        self.cue = functools.cache(self._cue)
        self.scope_at = functools.cache(self._scope_at)
        self.phases_using = functools.cache(self._phases_using)
        self.values = functools.cache(self._values)
        self.scope = functools.cache(functools.partial(TermScope, self))

    @functools.cached_property
    def attributes(self) -> list[KnownAttribute]:
        return [each for each in self.vocabulary.known if self.is_offered(each)]

    @functools.cached_property
    def occasions(self) -> list[Option[Occasion]]:
        # A phase that takes one entry alone only sets the game up.
        is_staged = sum(self.ruleset.opening in x.phases for x in self.ruleset.inputs) == 1
        is_staged &= len(self.ruleset.phases) > 1

        claims = (x.about for x in self.attributes if x.about.type == ir.TRUTH and not x.owner)
        claimed = stems(" ".join(x for each in claims for x in self.book.phrase(each).synonyms))

        def option(each: Occasion) -> Option[Occasion]:
            told = (x.value for x in ir.find(tuple(each.body), ir.Literal) if x.type == ir.TEXT)
            near = [self.title(each.clause), *each.holes, *map(str, told if each.gate else ())]
            cue = Cue.of(each.said.removeprefix("the table is told"), *each.synonyms, near=near)
            # A synonym that is only one sort of this moment is left for a condition to take.
            narrower = stems(" ".join(x for x in each.synonyms if " " not in x)) & claimed
            narrower -= stems(each.said)
            cue = evolve(cue, main=cue.main - narrower).hinted(narrower)
            is_named = each.said not in (getattr(each.owner, "name", ""), "") and not each.is_plain
            is_early = self.phases_using(each.id) == {self.ruleset.opening} and is_staged
            is_last = self.footprints.of(tuple(each.body)).goes_to == {ir.GAME_OVER}
            cost = (0.05 if is_named else 0.2) + 0.15 * is_early + 0.5 * is_last
            is_remote = each.is_plain and bool(self.ruleset.phrases)
            return Option(each, each.words, each.words, cue, cost, each.clause, is_remote=is_remote)

        return [option(each) for each in occasions_of(self.vocabulary)]

    @functools.cached_property
    def frequencies(self) -> Counter[str]:
        kinds = (x.keys[0].type for x in self.ruleset.tables if x.is_kind)
        cues = [
            *map(self.cue, self.attributes),
            *(each.cue for each in self.occasions),
            *(each.cue for kind in kinds for each in self.values(kind)),
            *map(Cue.of, (*self.ruleset.table, *self.ruleset.record, *self.ruleset.phases)),
            *(
                Cue.of(str(x))
                for each in self.ruleset.tables
                if not self.ruleset.is_machinery(each.origin)
                for x in each.values
            ),
        ]
        # A word that is said of every value of a kind, as in `the home team`, tells nothing.
        kinds_said = (x.said for x in self.ruleset.phrases if x.name.sort == "type")
        common = dict.fromkeys(stems(" ".join(kinds_said)), len(cues))
        return Counter(x for each in cues for x in each.main) + Counter(common)

    @functools.cached_property
    def units(self) -> frozenset[str]:
        return stems(" ".join(self.book.unit(each.about) for each in self.attributes))

    @property
    def machinery(self) -> str:
        """The clause for what only keeps the records: that of the first report, if it is such."""
        origins = (each.origin for each in self.ruleset.reports)
        return next((each.clause for each in origins if self.ruleset.is_machinery(each)), "")

    def checked(self, changes: str) -> ir.Ruleset:
        """Checks the rules with some changes made. Examples are left out, which halves the time."""
        version = assemble(
            self.vocabulary.rules.texts.plus(as_amendment(changes, path="this rule"))
        )
        # The draft and these changes become one amendment, so they cannot be at odds.
        version = evolve(version, objections=())
        found = examine(Symbols(version, [SCHEMA], lambda rule: rule.node.kind != "example"))
        if found.mistakes or found.ruleset is None:
            raise RulesError(*found.mistakes)
        return found.ruleset

    def title(self, clause: str) -> str:
        return self.ruleset.clause[clause].title if clause else ""

    def is_offered(self, attribute: KnownAttribute) -> bool:
        """Texts that the rules make up for the table are of no use in a rule."""
        if attribute.about.type.core not in (ir.TEXT, ir.DATE):
            return True
        return attribute.sort == "field" or bool(self.book.phrase(attribute.about).origin.path)

    def is_jargon(self, attribute: KnownAttribute) -> bool:
        """Where a ruleset gives phrases, a definition that has none is one of its workings."""
        is_said = self.book.phrase(attribute.about).origin.path
        return bool(self.ruleset.phrases) and attribute.sort == "definition" and not is_said

    def is_scene(self, about: Describable) -> bool:
        """Whether it only tells where the game stands, as `it is overtime` does."""
        return self.book.phrase(about).said.startswith("it is ")

    def suits(self, term: Term) -> bool:
        """An attribute of a number or a text suits only some, as its name or its uses show."""
        owner, attribute = term.owner, term.attribute
        if owner is None or attribute is None or _can_own(owner):
            return True
        pair = attribute.about.id, owner.attribute.about.id if owner.attribute else ""
        return pair in self._pairs if owner.attribute else owner.name in attribute.about.holes

    @functools.cached_property
    def _pairs(self) -> set[tuple[str, str]]:
        uses = (x for x in ir.find(self.ruleset.logic, ir.Use) if len(x.arguments) == 1)
        return {
            (x.definition, y.state) for x in uses for y in x.arguments if isinstance(y, ir.Read)
        }

    def is_played(self, attribute: KnownAttribute) -> bool:
        is_said = bool(self.book.phrase(attribute.about).origin.path)
        is_used = attribute.sort != "definition" or attribute.about.id in self.played.definitions
        return is_used or (is_said and attribute.about.is_machinery)

    def _phases_using(self, id: str) -> frozenset[str]:
        """Gives the phases in which something of this id is looked at or run."""
        inputs = ((x, self.footprints.of(x.event)) for x in self.ruleset.inputs)
        return frozenset(
            phase
            for each, x in inputs
            if id in {each.name, *x.definitions, *x.reads, *x.procedures, *x.events}
            for phase in each.phases
        )

    def _scope_at(self, occasion: Occasion) -> TermScope:
        return self.scope(occasion.locals, Focus.on(occasion, self))

    def _cue(self, attribute: KnownAttribute) -> Cue:
        return self.cue_for(attribute.about, attribute.clause)

    def cue_for(self, about: Describable, clause: str) -> Cue:
        phrase = self.book.phrase(about)
        name = (
            " ".join((about.predicate.subject, about.predicate.word))
            if about.predicate
            else about.name
        )
        names = name, phrase.said, phrase.noun, phrase.qualifier
        cue = Cue.of(*names, *phrase.synonyms, near=(self.title(clause), *about.holes))
        return evolve(cue, main=cue.main | stems(phrase.unit))

    def _values(self, type: ir.Type) -> list[Option[Value]]:
        """A kind's values answer to their other spellings, and to their short texts."""
        table, found = self.ruleset.table[type.name], list[Option[Value]]()
        for value in table.values:
            cells = table.row_of[value][2].values()
            is_text = [x.name == ir.ALIASES or x == table.wording for x in table.columns]
            own = [
                str(x)
                for each, is_own in zip(cells, is_text, strict=True)
                for x in (each if isinstance(each, tuple) else [each])
                if is_own and x and len(str(x).split()) <= _LONGEST_ALIAS
            ]
            label = self.book.value(type, value).text
            text = unparse.literal(self.ruleset, type, value)
            found.append(Option(value, text, label, Cue.of(str(value), *own, near=[type.name])))
        return found


@functools.lru_cache(maxsize=2)
def lexicon_of(texts: Texts) -> Lexicon:
    return Lexicon(CompiledRules(texts))


@frozen
class Focus:
    """What a rule is about, which makes some names likelier than others.

    `near` has the definitions and states that its own logic uses, and `around` those that its
    callers and callees do. It applies in `phases`. No term may lean on the definition `apart_from`,
    and no action may set off the event or procedure that it stands `within`.
    """

    clause: str = ""
    near: frozenset[str] = frozenset()
    around: frozenset[str] = frozenset()
    phases: frozenset[str] = frozenset()
    apart_from: str = ""
    within: frozenset[str] = frozenset()

    @classmethod
    def on(cls, subject: Occasion | ir.Definition, lexicon: Lexicon) -> Focus:
        if isinstance(subject, ir.Definition):
            users = (x for each in lexicon.ruleset.logic if isinstance(each, tuple) for x in each)
            around = [subject, *(x for x in users if subject.id in _names_in(x))]
            phases = lexicon.phases_using(subject.id)
            used = _names_around(lexicon, around)
            return cls(subject.origin.clause, _names_in(subject), used, phases, subject.id)
        own = _names_in(subject.owner), _names_around(lexicon, [subject.owner])
        within = subject.id
        return cls(subject.clause, *own, lexicon.phases_using(within), within=frozenset([within]))


class TermScope:
    """The terms that a rule can use where some locals are at hand."""

    def __init__(self, lexicon: Lexicon, locals: tuple[Term, ...], focus: Focus) -> None:
        self.lexicon, self.locals, self.focus = lexicon, locals, focus
        self.of_type = functools.cache(self._of_type)

    @functools.cached_property
    def terms(self) -> list[Option[Term]]:
        """Goes two steps out from a local, and one from anything else."""
        at_hand = [Option(x, x.text, x.noun.text, Cue.of(x.name), 0.02) for x in self.locals]
        free = [*self._of(None, 0.1)]
        near = [x for each in at_hand for x in self._of(each, 0.04)]
        owners = *near, *free, *self._named_owners()
        far = [x for each in owners if _can_own(each.thing) for x in self._of(each, _STEP)]
        lists = (x for x in (*near, *free) if x.thing.type.form == "list")
        counts = [_count_of(each) for each in lists]
        far += (x for each in free if not _can_own(each.thing) for x in self._of(each, _STEP))
        found: dict[str, Option[Term]] = {}
        for each in (*at_hand, *near, *free, *far, *counts):
            found.setdefault(each.label, each)
        return [*found.values()]

    def _of_type(self, type: ir.Type) -> list[Option[Term]]:
        """A value that may be nothing can be guarded, but such a list is not offered."""
        fitting = (type,) if type.form == "list" else (type.present, ir.optional(type.present))
        return [each for each in self.terms if each.thing.type in fitting]

    def cost_of(self, attribute: KnownAttribute) -> float:
        id, focus = attribute.about.id, self.focus
        if not self.lexicon.is_played(attribute):
            return _UNPLAYED
        live = () if attribute.owner else self.lexicon.phases_using(id)
        if live and focus.phases and focus.phases.isdisjoint(live):
            return _OUT_OF_PHASE
        is_near = id in focus.near or attribute.sort in ("field", "column")
        return (
            0
            if is_near or self.lexicon.is_scene(attribute.about)
            else _FAR / 2
            if id in focus.around
            else _FAR
        )

    def is_at_stake(self, term: Term) -> bool:
        """Whether it rests only on state that the rule in focus uses itself."""
        id = term.attribute.about.id if term.attribute else ""
        definition = self.lexicon.ruleset.definition.get(id)
        reads = self.lexicon.footprints.of_callee(definition).reads if definition else {id}
        return bool(reads) and reads <= self.focus.near

    def cost_of_counting(self, phases: frozenset[str]) -> float:
        """What is counted only in later phases is still 0 here."""
        order, own = self.lexicon.ruleset.phases, self.focus.phases
        if not own or not own.isdisjoint(phases):
            return 0
        passed = order[: max((n for n, x in enumerate(order) if x in own), default=0)]
        return _OUT_OF_PHASE if phases.isdisjoint(passed) else _FAR

    def _of(self, owner: Option[Term] | None, cost: float) -> Iterator[Option[Term]]:
        lexicon, vocabulary = self.lexicon, self.lexicon.vocabulary
        is_far = bool(owner and owner.thing.owner)
        detour = _ASIDE if owner and is_far and owner.thing.sort == "state" else 0
        # What a rule has at hand is far likelier to be meant than what the game happens to keep.
        if owner and owner.thing.attribute and self._has_like(owner.thing):
            detour += _ASIDE
        for term in vocabulary.of(owner.thing if owner else None, self.focus.apart_from):
            if (
                (attribute := term.attribute)
                and lexicon.is_offered(attribute)
                and lexicon.suits(term)
            ):
                cue = own = lexicon.cue(attribute)
                if owner and owner.thing not in self.locals:
                    cue = own.with_owner(owner.cue)
                if owner and owner.thing.owner in self.locals:  # A `kicker` is a card's position.
                    cue = evolve(cue, names=(*cue.names, *own.names))
                yield Option(
                    term,
                    term.text,
                    term.noun.text,
                    cue,
                    cost + (owner.cost if owner else 0) + self.cost_of(attribute) + detour,
                    attribute.clause,
                    is_remote=is_far
                    or not lexicon.is_played(attribute)
                    or lexicon.is_jargon(attribute),
                )

    def _has_like(self, term: Term) -> bool:
        further = (
            () if term.owner else (x for y in self.locals for x in self.lexicon.vocabulary.of(y))
        )
        near = *self.locals, *further
        return term.type.form == "optional" and any(
            x.type.present == term.type.present for x in near
        )

    def _named_owners(self) -> Iterator[Option[Term]]:
        lexicon = self.lexicon
        for table in (x for x in lexicon.ruleset.tables if x.is_kind):
            if len(table.rows) <= _MOST_NAMED_OWNERS and table.name in lexicon.ruleset.side_kinds:
                for each in lexicon.values(type := table.keys[0].type):
                    term = Term(each.value, type, Noun(each.label))
                    yield Option(term, each.value, each.label, each.cue, 0.3)


class Phrasing(NamedTuple):
    """One part of a rule, as the logic has it and as the book does. `guards` make it exist."""

    logic: str
    prose: str
    guards: tuple[str, ...] = ()


def hints_of(options: Iterable[Option[object]]) -> frozenset[str]:
    return frozenset(x for each in options for x in each.cue.main)


def _count_of(items: Option[Term]) -> Option[Term]:
    noun = Noun(f"the number of {items.label.removeprefix('the ')}")
    term = Term(f"the number of {items.value}", ir.NUMBER, noun)
    cue = items.cue.hinted(stems("many"))
    return Option(term, term.text, noun.text, cue, items.cost + _FAR, items.clause, is_remote=True)


def _can_own(term: Term) -> bool:
    return term.type.present.form in ("kind", "record")


def _names_in(logic: object) -> frozenset[str]:
    nodes = [*ir.walk(logic)]
    states = (x.state for x in nodes if isinstance(x, ir.Read | ir.Change))
    return frozenset((*states, *(x.definition for x in nodes if isinstance(x, ir.Use))))


def _names_around(lexicon: Lexicon, logic: Collection[object]) -> frozenset[str]:
    found = lexicon.footprints.of(tuple(logic))
    return frozenset(found.reads | found.writes | found.definitions)
