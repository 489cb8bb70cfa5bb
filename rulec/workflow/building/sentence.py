"""A sentence with blanks, whose menus hold the ruleset's own words."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Literal, NamedTuple

from rulec import ir
from rulec.engine import unparse
from rulec.engine.display import words
from rulec.english import capitalised, whole_number
from rulec.syntax import escape_braces, quote
from rulec.workflow.drafting.edits import under
from rulec.workflow.drafting.vocabulary import RuleVocabulary, Term

Menu = Mapping[str, Sequence[tuple[str, str]]]
"""By the heading of each group: its choices, each as its value and its label."""

TYPED = "…"
"""The choice that opens a box to type in."""

_ORDERINGS = ("is at most", "is at least", "is less than", "is more than")
_MOST_CONDITIONS = 6


class Blank(NamedTuple):
    """A piece of a sentence. One with no `name` is just its `words`."""

    words: str
    name: str = ""
    value: str = ""
    menu: Menu | None = None
    box: Literal["", "number", "text"] = ""
    starts_a_line: bool = False


class Phrasing(NamedTuple):
    """One part of a sentence, as the logic has it and as the book does."""

    logic: str
    prose: str


class Unfilled(Exception):
    """A blank is still empty, and what follows depends on it."""


class Sentence:
    """Reads a form's answers in order. `blanks` has all that was reached."""

    def __init__(self, vocabulary: RuleVocabulary, clause: str, answers: Mapping[str, str]) -> None:
        self.vocabulary, self.ruleset, self.clause = vocabulary, vocabulary.ruleset, clause
        self.blanks: list[Blank] = []
        self.values: dict[str, str] = {}
        """The numbers that were typed, by the names given to them."""
        self.note = ""
        self._answers = answers

    def say(self, text: str, starts_a_line: bool = False) -> None:
        self.blanks.append(Blank(text, starts_a_line=starts_a_line))

    def choose(self, name: str, prompt: str, menu: Menu, is_needed: bool = True) -> str:
        """The only choice of a menu is taken as made."""
        choices = [value for group in menu.values() for value, _ in group]
        value = choices[0] if len(choices) == 1 and is_needed else self._answers.get(name, "")
        value = value if value in choices else ""
        self.blanks.append(Blank(prompt, name, value, menu))
        if is_needed and not value:
            raise Unfilled
        return value

    def typed(self, name: str, prompt: str, box: Literal["number", "text"]) -> str:
        value = unparse.one_line(self._answers.get(name, ""))
        self.blanks.append(Blank(prompt, name, value, box=box))
        if not value or (box == "number" and whole_number(value) is None):
            raise Unfilled
        return value

    def grouped(self, choices: Sequence[tuple[str, str, str]]) -> Menu:
        """Groups choices by clause, the nearest first.

        Each choice comes as its clause, value and label.
        """
        places = {each.id: place for place, each in enumerate(self.ruleset.clauses)}
        menu: dict[str, list[tuple[str, str]]] = {}
        for id, value, label in sorted(
            choices, key=lambda x: abs(places[x[0]] - places[self.clause]) if x[0] else -1
        ):
            heading = f"{id} {self.ruleset.clause[id].title}" if id else ""
            menu.setdefault(heading, []).append((value, label))
        return menu

    def menu(self, terms: Sequence[Term], first: Sequence[tuple[str, str]] = ()) -> Menu:
        """What belongs to the things at hand comes before all the rest."""
        owners = [x.text for x in terms if x.sort == "local"]
        near = [x for x in terms if any(each in x.text for each in owners) and x.sort != "local"]
        own = [
            *first,
            *((x.text, x.text) for x in (*(y for y in terms if y.sort == "local"), *near)),
        ]
        rest = [(x.clause, x.text, x.text) for x in terms if x.sort != "local" and x not in near]
        return self.grouped([*(("", *each) for each in own), *rest])

    def value(
        self, name: str, type: ir.Type, terms: Sequence[Term], called: str
    ) -> tuple[Phrasing, list[str]]:
        """Asks for a value of this type, and gives what must hold for it to exist.

        A typed number is `called` so.
        """
        core = type.present
        fitting = {x.text: x for x in terms if x.type.present == core}
        singles = {
            f"[{x.text}]": x for x in terms if core.form == "list" and x.type.present == core.item
        }
        fixed = [
            (unparse.literal(self.ruleset, core, x), words(x)) for x in self.ruleset.values_of(core)
        ]
        fixed += [(TYPED, f"a {core} that I type")] if core in (ir.NUMBER, ir.TEXT) else []
        fixed += [(text, f"only {x.text}") for text, x in singles.items()]
        chosen = self.choose(name, core.described, self.menu([*fitting.values()], fixed))
        if chosen == TYPED and core == ir.TEXT:
            text = self.typed(f"{name} typed", "words", "text")
            return Phrasing(quote(text), f"“{escape_braces(text)}”"), []
        if chosen == TYPED:
            number = str(whole_number(self.typed(f"{name} typed", "number", "number")))
            label = self.vocabulary.free_name(called)
            while label in self.values:
                label = self.vocabulary.free_name(f"other {label}")
            self.values[label] = number
            return Phrasing(label, f"{{{label}}}"), []
        term = fitting.get(chosen) or singles.get(chosen)
        guards = [f"{term.text} exists"] if term and term.type.form == "optional" else []
        is_named = (
            chosen in fitting and (own := self.ruleset.definition.get(chosen)) and own.literal
        )
        return Phrasing(
            chosen, f"{{{chosen}}}" if is_named else escape_braces(dict(fixed).get(chosen, chosen))
        ), guards

    def conditions(self, terms: Sequence[Term], is_needed: bool) -> list[Phrasing]:
        found: list[Phrasing] = []
        testable = {
            x.text: x for x in terms if x.type.present.form != "record" or x.type.form == "optional"
        }
        for place in range(_MOST_CONDITIONS):
            self.say("and" if place else "if", starts_a_line=True)
            is_due = is_needed and not place
            prompt = "what must hold" if is_due else "nothing more" if place else "always"
            if not (
                chosen := self.choose(
                    f"if {place}", prompt, self.menu([*testable.values()]), is_due
                )
            ):
                break
            found.append(self._test(f"if {place}", testable[chosen], terms))
        return found

    def written(self, prose: str, *rules: str) -> str:
        values = (f"add: {name} is {number}" for name, number in self.values.items())
        words = [f"> {capitalised(prose)}"] if prose else []
        return under(self.clause, *words, *values, *rules)

    def _test(self, name: str, term: Term, terms: Sequence[Term]) -> Phrasing:
        type, text = term.type.present, term.text
        if type == ir.TRUTH:
            holds = (
                self.choose(f"{name} how", "", {"": [("yes", "is so"), ("no", "is not so")]})
                == "yes"
            )
            return Phrasing(*[text if holds else unparse.denied(text)] * 2)
        relations = ["is", "is not", *(_ORDERINGS if type in (ir.NUMBER, ir.DATE) else ())]
        relations += ["is in"] if any(x.type == ir.list_of(type) for x in terms) else []
        relations = (
            ["include", "are empty", "are not empty"]
            if type.form == "list"
            else []
            if type.form == "record"
            else relations
        )
        relations += ["exists", "is nothing"] if term.type.form == "optional" else []
        traits = self.vocabulary.attributes(type) if type.form == "kind" else []
        claims = [
            f"{verb} {x.name}" for x in traits if x.type == ir.TRUTH for verb in ("is", "is not")
        ]
        relations += claims
        relation = self.choose(f"{name} how", "how", {"": [(x, x) for x in relations]})
        if relation in claims or relation.endswith(("exists", "nothing", "empty")):
            return Phrasing(*[f"{text} {relation}"] * 2)
        wanted = (
            ir.list_of(type) if relation == "is in" else type.item if type.form == "list" else type
        )
        others = [each for each in terms if each != term]
        other, guards = self.value(f"{name} what", wanted, others, f"{term.name} limit")
        is_unsafe = term.type.form == "optional" and (relation in _ORDERINGS or type.form == "list")
        logic = [f"{text} exists"] if is_unsafe else []
        logic += [*guards, f"{text} {relation} {other.logic}"]
        return Phrasing(" and ".join(logic), f"{text} {relation} {other.prose}")
