"""Attributes that a rule may use before the ruleset has them: new facts, and counts of moments."""

from __future__ import annotations

import functools
import re
from collections.abc import Callable, Iterator, Sequence
from typing import Literal

from attrs import evolve, frozen

from rulec import ir
from rulec.english import capitalised
from rulec.syntax import RESERVED, escape_braces, fold, quote, title
from rulec.telling.phrasebook import Describable, Noun, filled, the
from rulec.workflow.building.cues import Cue
from rulec.workflow.building.lexicon import Lexicon, TermScope
from rulec.workflow.building.occasions import Occasion
from rulec.workflow.building.patch import Patch, block, guarded
from rulec.workflow.building.sentence import Impossible, Option
from rulec.workflow.drafting.vocabulary import KnownAttribute, Term

Tally = Literal["ever", "count", "streak", "best streak"]

_TALLIES: dict[Tally, tuple[str, Cue]] = {
    "ever": ("{}", Cue.of("", near=["already earlier before previously"])),
    "count": ("the number of times that {}", Cue.any_of("times many")),
    "streak": ("the number of times in a row that {}", Cue.of("streak")),
    "best streak": ("the most times in a row that {}", Cue.of("streak", near=["longest"])),
}
_COST = 0.25


@frozen(eq=False)
class NewAttribute(KnownAttribute):
    """`meaning` says what a count counts, with a hole for its owner, and `phases` when."""

    declare: Callable[[Patch], None]
    meaning: str = ""
    phases: frozenset[str] = frozenset()


def declare(patch: Patch, term: Term | None) -> None:
    """Adds whatever a term needs that the rules lack."""
    if term and isinstance(term.attribute, NewAttribute):
        patch.declarations.append(term.attribute.declare)
        term.attribute.declare(patch)


def checked_name(lexicon: Lexicon, typed: str) -> str:
    name = re.sub(r"^(?:an?|the) ", "", typed, flags=re.I)
    is_plain = re.fullmatch(r"[^\W\d_][\w-]*(?: [^\W\d_][\w-]*){0,4}", name)
    if not is_plain or not RESERVED.isdisjoint(fold(name).split()):
        raise Impossible(
            f"“{typed}” cannot be a name. Use a few plain words, without “of” or “the”."
        )
    if lexicon.vocabulary.free_name(name) != name:
        raise Impossible(f"The rules already use the name “{name}”. Choose another.")
    return name


def fact_owners(lexicon: Lexicon) -> list[ir.Type]:
    """What a fact can be about: a record that the dealer enters, or a kind that the game tracks."""
    ruleset = lexicon.ruleset
    records = [ir.Type("record", each.name) for each in ruleset.records if each.has_identity]
    keys = (x.key for x in ruleset.states if x.key and not ruleset.is_machinery(x.origin))
    sides = (ir.Type("kind", each) for each in ruleset.side_kinds)
    return [*records, *dict.fromkeys(x for x in (*keys, *sides) if x.form == "kind")]


def new_fact(
    name: str, owner: ir.Type | None, type: ir.Type, spellings: Sequence[str] = ()
) -> NewAttribute:
    """A fact about a record is entered with it. Any other is part of the set-up."""
    is_claim, noun = type == ir.TRUTH, str(owner or "game")
    held = type if is_claim else ir.optional(type)
    claim = ir.Predicate("" if owner else noun, name) if is_claim else None
    about = Describable("", name, (noun,) if owner else (), held, claim)
    # A card is `numbered 25`, and has no `numbered`.
    is_verb = owner is not None and not is_claim and name.endswith("ed")
    wordings = [
        f'as "{{{noun}}} is {name} {{value}}"',
        f'called "what {{{noun}}} is {name}"',
        f'briefly "{{{noun}}} {name} {{value}}"',
    ] * is_verb
    wordings += [f"also {' or '.join(map(title, spellings))}"] * bool(spellings)
    subject = owner.described if owner else "the game"

    def add_field(patch: Patch) -> None:
        home = patch.vocabulary.ruleset.record[noun].origin.clause
        patch.add(f"add to record {noun}: {name}: {held}", clause=home)
        if is_claim:
            patch.glosses.append(f"The dealer notes whether {subject} is {name}.")
        if wordings:
            patch.add(f"say the {name} of {subject}, {', '.join(wordings)}", clause=home)

    def add_state(patch: Patch) -> None:
        each, input = f"each {noun}" if owner else "the game", f"the {name} is noted"
        takes = [f"takes {subject}"] * bool(owner)
        if is_claim:
            state, action = f"state {each} may be {name}", f"mark the {noun} as {name}"
        else:
            state = f"state the {name}{f' of {each}' * bool(owner)}: {held}"
            action = f"set the {name}{f' of the {noun}' * bool(owner)} to the given {name}"
            takes.append(
                f"takes {ir.indefinite(str(type))} called given {name}, headed {quote(name)}"
            )
        lines = "part of the set-up", f"titled {title(capitalised(name))}", *takes
        patch.add(state, "\n".join(block(f"input {input}", lines)))
        patch.handle(f"when {input}", [action])

    is_field = owner is not None and owner.form == "record"
    return NewAttribute(
        about, owner, "field" if is_field else "state", "", add_field if is_field else add_state
    )


@functools.lru_cache(maxsize=16)
def _tallies_of(lexicon: Lexicon, owner: ir.Type | None) -> list[Option[NewAttribute]]:
    return [
        Option(
            tally_of(lexicon, each.thing, sort, subject),
            f"{sort}: {each.value}",
            "",
            evolve(
                each.cue.with_owner(cue), near=cue.near, needed=_needed(each.thing, cue, subject)
            ),
            each.cost
            + _COST
            + (0.15 if subject in each.thing.holes.values() else 0.5) * (sort == "ever"),
            each.clause,
        )
        for each in lexicon.occasions
        for subject in _subjects(lexicon, each.thing, owner)
        for sort, (_, cue) in _TALLIES.items()
        if not each.thing.is_plain and (owner or sort == "count")
    ]


@functools.lru_cache(maxsize=16)
def _counts_by_claim(lexicon: Lexicon, owner: ir.Type | None) -> list[Option[NewAttribute]]:
    """Counts the records that come to someone with a claim true of them, such as autographed."""
    found = []
    for each in lexicon.occasions:
        occasion, holes = each.thing, each.thing.holes.values()
        subject = next((x for x in holes if x.type == owner), None)
        records = [x for x in holes if x.type.form == "record" and subject and not occasion.gate]
        for claim in (x for record in records for x in lexicon.vocabulary.of(record)):
            if claim.attribute and claim.type == ir.TRUTH and lexicon.is_played(claim.attribute):
                count = tally_of(lexicon, occasion, "count", subject, claim)
                cue = lexicon.cue(claim.attribute).hinted(each.cue.main)
                value = f"count of {claim.name}: {each.value}"
                found.append(Option(count, value, "", cue, each.cost + 2 * _COST, each.clause))
    return found


def tallied(scope: TermScope, owner: Term | None) -> list[Option[Term]]:
    """Lists every count that a rule could bring in, of one owner or of the whole game."""
    lexicon, found = scope.lexicon, []
    type = owner.type if owner else None
    for each in (*_tallies_of(lexicon, type), *_counts_by_claim(lexicon, type)):
        term = lexicon.vocabulary.applied(each.thing, owner)
        value = f"{each.value}, {owner.text}" if owner else each.value
        holes = {str(owner.type): owner.noun} if owner else {}
        label = filled(each.thing.meaning, holes) if each.thing.meaning else term.noun.text
        cost = each.cost + scope.cost_of_counting(each.thing.phases)
        found.append(Option(term, value, label, each.cue, cost, is_remote=True))
    return found


def _needed(occasion: Occasion, cue: Cue, subject: Term | None) -> frozenset[str]:
    """That a moment has come at some point is only asked in so many words, unless it names whom."""
    return cue.main or (frozenset() if subject in occasion.holes.values() else cue.near)


def subject_of(lexicon: Lexicon, occasion: Occasion, owner: ir.Type) -> Term | None:
    """Whom a moment is about: one that it names, or else the side that the rules declare first."""
    named = (x for x in (*occasion.holes.values(), *occasion.locals) if x.type == owner)
    sides = lexicon.vocabulary.of(None) if owner.name in lexicon.ruleset.side_kinds else ()
    return next(named, None) or next((x for x in sides if x.type == owner), None)


def counting(name: str, subject: Term | None, is_streak: bool) -> list[str]:
    """The statements that count one more. A streak ends everyone else's."""
    total = f"the {name} of {subject.text}" if subject else f"the {name}"
    if not (is_streak and subject):
        return [f"add 1 to {total}"]
    noun = f"other {subject.type}"
    others = f"for each {noun} in the {ir.plural(str(subject.type))} without {subject.text}"
    return [f"add 1 to {total}", *block(others, [f"reset the {name} of the {noun}"])]


def _subjects(lexicon: Lexicon, occasion: Occasion, owner: ir.Type | None) -> Iterator[Term | None]:
    if owner is None or (subject := subject_of(lexicon, occasion, owner)):
        yield subject if owner else None


def tally_of(
    lexicon: Lexicon,
    occasion: Occasion,
    sort: Tally,
    subject: Term | None,
    claim: Term | None = None,
) -> NewAttribute:
    """With a `claim` about a record, it counts only the times that this holds."""
    noun, free, stem = (
        str(subject.type) if subject else "",
        lexicon.vocabulary.free_name,
        stem_for(occasion),
    )
    holes = {x: Noun(f"{{{noun}}}") for x, y in occasion.holes.items() if y is subject}
    if claim and claim.owner and claim.attribute:
        sort_of = lexicon.book.narrowed(claim.owner.name, claim.attribute.about)
        holes, stem = holes | {claim.owner.name: Noun(ir.indefinite(sort_of))}, sort_of
    clause = occasion.about(holes) + (f" for {{{noun}}}" if subject and not holes else "")
    streak = "streak" if free("streak") == "streak" else free(f"{stem} streak")
    wishes = {"ever": stem.replace(" ", "-"), "streak": streak, "best streak": f"best {streak}"}
    name = free(wishes.get(sort, f"{stem} count"))
    clause += " at some point" * (sort == "ever" and not holes)
    meaning = _TALLIES[sort][0].format(clause)
    about = Describable("", name, (noun,) if subject else (), ir.NUMBER)
    if sort == "ever":
        blank, denial = lexicon.book.phrase(about), f"it has not happened that {clause}"
        phrase = evolve(blank, said=clause, denial=denial)
        about = about._replace(type=ir.TRUTH, predicate=ir.Predicate("", name), phrase=phrase)

    def mark(patch: Patch) -> None:
        assert subject
        saying = f"say {subject.type.described} is {name} as {_quoted(clause)}"
        patch.add(f"state each {noun} may be {name}", f"{saying}, denied as {_quoted(denial)}")
        if patch.is_new(name, clause):
            occasion.insert(patch, [f"mark {subject.text} as {name}"], "first")

    def count(patch: Patch) -> None:
        kept = streak if sort == "best streak" else name
        lines = counting(kept, subject, sort != "count") if patch.is_new(kept, clause) else []
        lines = guarded(lines, [claim.text] if claim else [])
        if subject and kept != name and patch.is_new(name, clause):
            best, now = (f"the {x} of {subject.text}" for x in (name, kept))
            lines += guarded([f"set {best} to {now}"], [f"{now} is more than {best}"])
        patch.add(
            *(f"state the {x}{f' of each {noun}' * bool(subject)}: number" for x in (kept, name))
        )
        if lines:
            occasion.insert(patch, lines, "first")
            whose = f"{subject.type.described}'s" if subject else "the"
            gloss = filled(f"{whose} {name} is {meaning}.", {noun: the(noun)})
            patch.glosses.append(escape_braces(capitalised(gloss)))

    owner = subject.type if subject else None
    keep, phases = mark if sort == "ever" else count, lexicon.phases_using(occasion.id)
    return NewAttribute(about, owner, "state", occasion.clause, keep, meaning, phases)


def stem_for(occasion: Occasion) -> str:
    """A word or two for a moment, from which its counts are named."""
    words = re.findall(r"[^\W\d_]+", ir.HOLE.sub("", (*occasion.synonyms, occasion.said)[0]))
    plain = [x for x in words if fold(x) not in (*RESERVED, "rules") and len(x) > 3]
    # In `the offense calls`, it is the verb that tells one moment from another.
    plain = (
        plain[1:] or plain if occasion.said.startswith("the ") and not occasion.synonyms else plain
    )
    return " ".join(plain[: 2 if occasion.synonyms else 1]).casefold() or "moment"


def _quoted(template: str) -> str:
    """A phrase keeps its holes, so its braces are not escaped."""
    return '"' + re.sub(r'["“”\\]', "", template) + '"'
