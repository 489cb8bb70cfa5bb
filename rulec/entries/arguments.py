"""Reads an input's arguments by their first letters or places among what the game allows now."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress

from rulec import ir
from rulec.engine import display
from rulec.engine.codec import how_many
from rulec.engine.descriptions import descriptions
from rulec.engine.run import Run
from rulec.entries import prefixes
from rulec.entries.line import (
    Choice,
    Item,
    Picking,
    Reading,
    Unclear,
    Words,
    best_match,
    check_spent,
)
from rulec.entries.slots import read_value
from rulec.runtime import Value

_MOST_CHOICES = 40
_ALL, _NONE = "all", "none"


def read_arguments(run: Run, input: ir.Input, line: str, reading: Reading) -> None:
    """Reads one value a parameter. One that has a single option need not be typed."""
    words = Words(line)
    arguments: list[Value] = []
    codec, is_steady = run.codec, input.manner == "default"
    for parameter in input.event.parameters:
        name, type, is_list = parameter.name, parameter.type, parameter.several is not None
        options = run.options(input.name, arguments)
        if options is None:
            options = prefixes.all_values(run.ruleset, type)
        reading.pending = "" if words.field else name
        asked = run.question_after(input, arguments)
        if arguments and words.first.casefold() == asked.casefold().partition(" which ")[0]:
            words.take(words.first)  # `Mets for Astros` answers `For which team?`
        if parameter.several and options != (None,) and (words.field or not parameter.default):
            value: Value = _several(run, input, arguments, words, reading, options or ())
        elif options is not None and len(options) == 1 and (options[0] is None or not is_list):
            value = options[0]
            _pass_over(
                run, words, parameter, value, parameter is input.event.parameters[-1], is_steady
            )
        elif parameter.default and not words.field:
            words.take("")
            value = run.default_of(parameter)
            if parameter.stated_default and not (reading.defaulted or is_list):
                reading.defaulted, reading.choices = (
                    name,
                    _choices(run, words, type, options or ())[:_MOST_CHOICES],
                )
                reading.question = (
                    f"{asked or f'Which {name}?'} It is {display.words(value)} by default."
                )
        elif options is not None:
            implied = _implied(run, input, arguments, words, options)
            value = (
                implied[0]
                if len(implied) == 1
                else choose(run, words, name, type, options, asked, is_steady)
            )
        elif not words.field:
            raise Unclear(asked or f"Type the {name}.")
        else:
            text = words.first if type.present.form in ("number", "date") else words.field
            value = codec.decode(type, read_value(run, type, words.take(text)))
        arguments.append(value)
        if value is not None:
            reading.parts.append((name, display.words(value)))
    reading.pending = ""
    check_spent(words)
    reading.fact = run.fact_of(input.name, arguments)


def _several(
    run: Run,
    input: ir.Input,
    earlier: Sequence[Value],
    words: Words,
    reading: Reading,
    options: Sequence[Value],
) -> Value:
    """Its items have spaces between them, and a comma or the last that fits ends them."""
    parameter, *later = input.event.parameters[len(earlier) :]
    assert parameter.several
    name, type, sizes = parameter.name, parameter.type.present.item, run.sizes(input, earlier)
    before, field, is_open = words.read, words.field, "," not in words.rest
    labels, picked = [*map(display.words, options)], list[Value]()
    typed = Words(field.replace("/", " "))
    if field.isdecimal() and all(len(each) == 1 and each.isdecimal() for each in labels):
        typed = Words(" ".join(field))
    elif field.casefold() in (_ALL, _NONE) and field.casefold() not in map(str.casefold, labels):
        picked, typed = [*options] if field.casefold() == _ALL else [], Words("")
    try:
        while typed.field and (len(picked) != sizes.high or not later):
            picked.append(choose(run, typed, name, type, options))
    except Unclear as unclear:
        raise Unclear(unclear.question) from None
    finally:
        if is_open and not parameter.several.may_repeat and not (typed.rest and later):
            items = _items(run, type, options, picked)
            reading.picking = Picking(before, items, 0 in sizes, has_more=bool(later))
    words.take(field.removesuffix(typed.rest))
    if len(picked) < (sizes.low or 0) or not (field or sizes.high == 0 or not options):
        asked = run.question_after(input, earlier) or f"Which {name}?"
        count = f" Take {how_many(sizes)}." if sizes.low or sizes.high else ""
        again = _choices(run, Words(""), type, options) if parameter.several.may_repeat else []
        more = [x._replace(line=f"{before}{field} {x.line}".lstrip()) for x in again]
        raise Unclear(asked + count.replace(" in number", ""), more[:_MOST_CHOICES])
    given = run.codec.encode(parameter.type, tuple(picked))
    return run.codec.choose_several(parameter, given, options, sizes)


def _items(
    run: Run, type: ir.Type, options: Sequence[Value], picked: Sequence[Value]
) -> list[Item]:
    """Of options that are alike, the first ones count as picked."""
    labels = [*map(display.words, options)]
    is_numbered = prefixes.is_numbered(run.ruleset, type, labels)
    return [
        Item(
            label,
            str(place + 1) if is_numbered else label,
            options[:place].count(options[place]) < picked.count(options[place]),
        )
        for place, label in enumerate(labels)
    ]


def choose(
    run: Run,
    words: Words,
    name: str,
    type: ir.Type,
    options: Sequence[Value],
    question: str = "",
    is_steady: bool = False,
) -> Value:
    """Takes the option that the next words name, by its first letters or by its place."""
    labels = [display.words(each) for each in options]
    keys = _keys(run, type, options, is_steady)
    is_numbered = prefixes.is_numbered(run.ruleset, type, labels)
    if is_numbered and words.first in keys:
        return options[keys.index(words.take(words.first))]
    typed, found = best_match(words, prefixes.of_options(run.codec, type, options))
    if len(found) == 1:
        words.take(typed)
        return options[labels.index(found[0])]
    choices = [
        x
        for x in _choices(run, words, type, options, typed, is_steady)
        if x.label in found or not found
    ]
    unknown = f"“{typed}” is not allowed here. " if typed and not found else ""
    if not is_numbered and len(choices) > _MOST_CHOICES:
        opening = unknown or f"{question} ".lstrip()
        raise Unclear(f"{opening}The {name} can be {display.choices(options)}.")
    if unknown and not is_numbered:
        raise Unclear(f"{unknown}It can be {display.choices(options)}.", choices)
    raise Unclear(unknown + (question or f"Which {name}?"), choices)


def _choices(
    run: Run,
    words: Words,
    type: ir.Type,
    options: Sequence[Value],
    typed: str = "",
    is_steady: bool = False,
) -> list[Choice]:
    labels = [display.words(each) for each in options]
    is_numbered = prefixes.is_numbered(run.ruleset, type, labels)
    return [
        Choice(
            label,
            words.replacing(typed, str(key) if is_numbered and "," in label else label),
            str(key) if is_numbered else "",
            *_details(run, type, label),
        )
        for key, label in zip(_keys(run, type, options, is_steady), labels, strict=True)
    ]


def _keys(run: Run, type: ir.Type, options: Sequence[Value], is_steady: bool) -> list[str]:
    """Where a dealer works through a short list, each keeps its number as the others go."""
    every = run.ruleset.values_of(type.present) if is_steady else ()
    order = every if 0 < len(every) < 10 and set(options) <= set(every) else None
    return [str(order.index(x) + 1 if order else place) for place, x in enumerate(options, 1)]


def _implied(
    run: Run, input: ir.Input, earlier: Sequence[Value], words: Words, options: Sequence[Value]
) -> list[Value]:
    """If the words name none of `options`, those under which they name the value after."""

    def names_one(type: ir.Type, among: Sequence[Value]) -> bool:
        return bool(best_match(words, prefixes.of_options(run.codec, type, among))[1])

    this, *later = input.event.parameters[len(earlier) :]
    if (
        not later
        or later[0].several
        or words.first.isdecimal()
        or not words.first
        or names_one(this.type, options)
    ):
        return []
    found = []
    for option in options:
        following = run.options(input.name, [*earlier, option])
        if following is None:
            following = prefixes.all_values(run.ruleset, later[0].type) or ()
        if following != (None,) and names_one(later[0].type, following):
            found.append(option)
    return found


def _pass_over(
    run: Run, words: Words, parameter: ir.Parameter, only: Value, is_last: bool, is_steady: bool
) -> None:
    """An only option may be typed from habit. A last number is left to the next value."""
    rest = words.rest
    with suppress(Unclear):
        if only is not None:
            choose(run, words, parameter.name, parameter.type, [only], "", is_steady)
    if not is_last and rest.strip().lstrip("-").isdecimal():
        words.rest = rest


def _details(run: Run, type: ir.Type, label: str) -> tuple[str, ...]:
    """A card's description, or else the first text in the value's row of its kind."""
    table = run.ruleset.table.get(type.present.name)
    if table is None or label not in table.row_of:
        return ()
    if about := descriptions(run.tracer.rules, table.name).get(label):
        return about.text, table.name, about.clauses[0]
    return (str((table.wording and table.row_of[label][2][table.wording.name]) or ""),)
