"""A sentence with blanks. A form asks for them in order, and later ones depend on earlier ones."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from typing import Any, Generic, Literal, NamedTuple, TypeVar

from attrs import Factory, frozen

from rulec.engine import unparse
from rulec.english import capitalised, whole_number
from rulec.workflow.building.cues import Cue

T = TypeVar("T", covariant=True)
U = TypeVar("U")

Role = Literal["effect", "moment", "condition", "count"]
GAP = "…"


@frozen(eq=False)
class Option(Generic[T]):
    """`value` identifies it in a form's answers. The lower its `cost`, the likelier it is.

    A menu shows its `label`, and the sentence its `words`, if those differ. One that `is_remote`
    is listed only where the dealer's words point to it. One that `is_novel` names something new.
    """

    thing: T
    value: str
    label: str
    cue: Cue = Factory(Cue)
    cost: float = 0.0
    clause: str = ""
    words: str | None = None
    is_remote: bool = False
    is_novel: bool = False


def plain_options(cues: Mapping[str, str]) -> list[Option[str]]:
    """Makes an option of each label, to which any one of its cue's words points."""
    return [Option(x, x, x, Cue.any_of(words)) for x, words in cues.items()]


class Blank(NamedTuple):
    """One piece of a sentence: a menu, a box, or with no `name` just its `words`.

    A blank that modifies another is `about` it. The sentence cannot go on without one that
    `is_structural`, and is not whole without one that `is_needed`.
    """

    words: str
    name: str = ""
    prompt: str = ""
    value: str = ""
    options: Sequence[Option[Any]] = ()
    box: Literal["", "number", "name", "text"] = ""
    role: Role = "effect"
    about: str = ""
    unit: str = ""
    default: str = ""
    is_needed: bool = True
    is_structural: bool = False
    starts_a_line: bool = False
    is_subject: bool = False
    """Whether it may say whom the sentence is about, though it is not the first."""
    is_further: bool = False
    """Whether it is one more of a list, which the dealer would join on with `and`."""
    is_compound: bool = False
    """Whether a new name may end in a word of the rules, as `fake punt` does."""

    @property
    def relation(self) -> str:
        """Names the blank that says how this number is meant, such as `at least`."""
        return f"{self.about} how" if self.role == "condition" else "way"


class Unfilled(Exception):
    """The form cannot go on past a blank."""


class Impossible(Exception):
    """The answers make no rule. The message says why, to the dealer."""


class Sentence:
    """Reads a form's answers. A `sketch` stops at the first blank that has had none, as `open`."""

    def __init__(self, answers: Mapping[str, str], is_sketch: bool = False) -> None:
        self.blanks: list[Blank] = []
        self.open: Blank | None = None
        self.is_sketch = is_sketch
        self._answers = answers

    @property
    def is_whole(self) -> bool:
        return all(each.value for each in self.blanks if each.name and each.is_needed)

    def __str__(self) -> str:
        shown = (
            x.words or (GAP if x.name and x.is_needed and not x.value else "") for x in self.blanks
        )
        text = (
            " ".join(filter(None, shown)).replace(" ,", ",").replace(" :", ":").replace(" .", ".")
        )
        return capitalised(text) + ("" if text.endswith((GAP, ".")) else ".")

    def say(self, words: str, starts_a_line: bool = False) -> None:
        """A line starts after the punctuation, and not with it."""
        rest = words.strip().lstrip(".,").strip() if starts_a_line else words.strip()
        if starts_a_line and words[:1] in (".", ","):
            self.blanks.append(Blank(words[0]))
        self.blanks.append(Blank(rest, starts_a_line=starts_a_line))

    def aside(self, words: str) -> None:
        self.say(f". {words}", starts_a_line=True)

    def move(self, place: int) -> None:
        """Shows the latest piece earlier than it was asked for."""
        self.blanks.insert(place, self.blanks.pop())

    def choose(
        self, name: str, prompt: str, options: Sequence[Option[U]], **terms: Any
    ) -> Option[U] | None:
        """`terms` are fields of the `Blank`. The only option of a needed blank is its default."""
        blank = Blank("", name, prompt, options=options, **terms)
        if len(options) == 1 and blank.is_needed:
            blank = blank._replace(default=options[0].value)
        wanted = self._answer(blank), blank.default
        found = next((x for each in wanted if each for x in options if x.value == each), None)
        if found:
            words = found.label if found.words is None else found.words
            blank = blank._replace(value=found.value, words=words)
        self.blanks += [blank] if options or blank.is_needed else []
        return found

    def require(
        self, name: str, prompt: str, options: Sequence[Option[U]], **terms: Any
    ) -> Option[U]:
        if not options:
            raise Impossible("These rules have nothing that fits there.")
        if found := self.choose(name, prompt, options, is_structural=True, **terms):
            return found
        raise Unfilled

    def pick(self, name: str, options: Sequence[Option[U]], **terms: Any) -> U:
        """Chooses one of a few ways to go on. The first is the default."""
        default = options[0].value if options else ""
        return self.require(name, "", options, default=default, **terms).thing

    def number(self, name: str, prompt: str = "number", **terms: Any) -> int | None:
        return whole_number(self.typed(name, prompt, "number", **terms))

    def typed(
        self, name: str, prompt: str, box: Literal["number", "name", "text"], **terms: Any
    ) -> str:
        blank = Blank("", name, prompt, box=box, **terms)
        value = unparse.one_line(self._answer(blank)) or blank.default
        self.blanks.append(blank._replace(value=value, words=value))
        if value and box == "number" and whole_number(value) is None:
            raise Impossible("Write a whole number, in figures alone.")
        return value

    def close_up(self, name: str) -> None:
        """Renumbers the items of a list, so that emptying one keeps those after it."""
        pattern = re.compile(rf"{re.escape(name)} (\d+)( .*)?")
        found = {key: x for key in self._answers if (x := pattern.fullmatch(key))}
        kept = sorted(int(x[1]) for key, x in found.items() if not x[2] and self._answers[key])
        if kept != [*range(len(kept))]:
            answers = {key: x for key, x in self._answers.items() if key not in found}
            for key, x in found.items():
                if int(x[1]) in kept:
                    answers[f"{name} {kept.index(int(x[1]))}{x[2] or ''}"] = self._answers[key]
            self._answers = answers

    def _answer(self, blank: Blank) -> str:
        if self.is_sketch and blank.name not in self._answers:
            self.open = blank
            raise Unfilled
        return self._answers.get(blank.name, "")
