"""The entry line: what has been read of it so far, and what is still unclear."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from attrs import Factory, define

from rulec import ir
from rulec.engine.codec import BadValue, describe
from rulec.engine.facts import Fact
from rulec.engine.run import Run
from rulec.entries import prefixes
from rulec.entries.prefixes import Vocabulary
from rulec.entries.slots import read_value

_LONGEST_NAME = 5
_MOST_CHOICES = 40


class Choice(NamedTuple):
    """Taking it puts `line` in the entry line. `key` is a short way to type it."""

    label: str
    line: str
    key: str = ""
    detail: str = ""


@define
class Reading:
    """A line is clear if it has a `fact`, and otherwise has a `question`.

    `correction` is an earlier fact as this line would leave it. A line `is_unfinished` if nothing
    is wrong with it but that a value is still to come.
    """

    parts: list[tuple[str, str]] = Factory(list)
    fact: Fact | None = None
    correction: Fact | None = None
    question: str = ""
    is_unfinished: bool = False
    choices: list[Choice] = Factory(list)


class Unclear(Exception):
    def __init__(self, question: str, choices: Sequence[Choice] = ()) -> None:
        self.question, self.choices = question, list(choices)


class Words:
    """A line that is read from the left. A space parts two values, and so does a comma."""

    def __init__(self, line: str) -> None:
        self._line = line
        self.rest = line.lstrip()

    @property
    def field(self) -> str:
        """All up to the next comma."""
        return self.rest.partition(",")[0].strip()

    @property
    def first(self) -> str:
        return self.field.partition(" ")[0]

    def starts(self) -> list[str]:
        """The runs of words that the next value could be, longest first."""
        words = self.field.split(" ")[:_LONGEST_NAME]
        return [" ".join(words[:count]) for count in range(len(words), 0, -1)]

    def take(self, text: str) -> str:
        self.rest = self.rest.removeprefix(text).lstrip().removeprefix(",").lstrip()
        return text

    def replacing(self, typed: str, label: str) -> str:
        """The line with `label` for what is typed next."""
        before = self._line.removesuffix(self.rest)
        gap = " " if before[-1:].strip() else ""
        return f"{before}{gap}{label}{self.rest.removeprefix(typed) or ' '}"


def read_arguments(run: Run, input: ir.Input, line: str, reading: Reading) -> None:
    """Reads one value a parameter. One that has a single option need not be typed."""
    words = Words(line)
    arguments: list[Any] = []
    values = run.tracer.codec
    for parameter in input.event.parameters:
        name, type = parameter.name, parameter.type
        options = run.options(input.name, arguments)
        if options is None:
            options = prefixes.all_values(run.ruleset, type)
        reading.is_unfinished = not words.field
        if options is not None and len(options) == 1:
            value = options[0]
            _pass_over(run, words, parameter, value, parameter is input.event.parameters[-1])
        elif parameter.default and not words.field:
            value = values.decode(type, values.read(type, words.take("")))
        elif options is not None:
            implied = _implied(run, input, arguments, words, options)
            value = implied[0] if len(implied) == 1 else choose(run, words, name, type, options)
        elif not words.field:
            raise Unclear(f"Type the {name}.")
        else:
            text = words.first if type.present.form in ("number", "date") else words.field
            value = values.decode(type, read_value(run, type, words.take(text)))
        arguments.append(value)
        if value is not None:
            reading.parts.append((name, describe(value)))
    reading.is_unfinished = False
    check_spent(words)
    reading.fact = run.fact_of(input.name, arguments)


def choose(run: Run, words: Words, name: str, type: ir.Type, options: Sequence[Any]) -> Any:
    """Takes the option that the next words name, by its first letters or by its place."""
    labels = [describe(each) for each in options]
    keys = [str(place) for place in range(1, len(labels) + 1)]
    is_numbered = prefixes.is_numbered(labels)
    if is_numbered and words.first in keys:
        return options[keys.index(words.take(words.first))]
    typed, found = best_match(words, prefixes.of_options(run.tracer.codec, type, options))
    if len(found) == 1:
        words.take(typed)
        return options[labels.index(found[0])]
    choices = [
        Choice(
            label,
            words.replacing(typed, key if is_numbered and "," in label else label),
            key if is_numbered else "",
            _details(run.ruleset, type, label),
        )
        for key, label in zip(keys, labels, strict=True)
        if label in found or not found
    ]
    unknown = f"“{typed}” is not allowed here. " if typed and not found else ""
    if len(choices) > _MOST_CHOICES and not is_numbered:
        raise Unclear(f"{unknown}The {name} can be {run.tracer.codec.listed(options)}.")
    raise Unclear(f"{unknown}Which {name}?", choices)


def best_match(words: Words, known: Vocabulary) -> tuple[str, list[str]]:
    """The longest run of the next words that means anything, and what it can mean."""
    for start in words.starts():
        if found := known.meanings(start):
            return start, found
    return words.first, []


def check_spent(words: Words) -> None:
    if words.rest:
        raise BadValue(f"“{words.rest}” is left over.")


def _implied(
    run: Run, input: ir.Input, earlier: Sequence[Any], words: Words, options: Sequence[Any]
) -> list[Any]:
    """If the words name none of `options`, those under which they name the value after."""

    def names_one(type: ir.Type, among: Sequence[Any]) -> bool:
        return bool(best_match(words, prefixes.of_options(run.tracer.codec, type, among))[1])

    this, *later = input.event.parameters[len(earlier) :]
    if not later or words.first.isdecimal() or not words.first or names_one(this.type, options):
        return []
    found = []
    for option in options:
        following = run.options(input.name, [*earlier, option])
        if following is None:
            following = prefixes.all_values(run.ruleset, later[0].type) or ()
        if following != (None,) and names_one(later[0].type, following):
            found.append(option)
    return found


def _pass_over(run: Run, words: Words, parameter: ir.Parameter, only: Any, is_last: bool) -> None:
    """An only option may be typed from habit. A last number is left to the next value."""
    rest = words.rest
    with suppress(Unclear):
        if only is not None:
            choose(run, words, parameter.name, parameter.type, [only])
    if not is_last and rest.strip().isdecimal():
        words.rest = rest


def _details(ruleset: ir.Ruleset, type: ir.Type, label: str) -> str:
    """The first text in a value's row of its kind, such as a card's wording."""
    table = ruleset.table.get(type.present.name)
    if table is None or label not in table.row_of:
        return ""
    cells = table.row_of[label][2]
    texts = (cells[each.name] for each in table.columns if each.type.present == ir.TEXT)
    return str(next(texts, "") or "")
