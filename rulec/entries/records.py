"""Reads a new record, such as a card, from a few keys: `1q*`, `buf wr Andre Reed`, `=`.

The fields are typed in the order of the input's `typed as`. The last of them that is no number,
if it is text, is a name and takes the rest of the line. Marks stand for the first number and the
first yes or no.
"""

from __future__ import annotations

import functools
import re
from collections.abc import Sequence
from itertools import islice

from attrs import evolve

from rulec import ir
from rulec.engine.codec import BadValue, without_blanks
from rulec.engine.display import cell
from rulec.engine.facts import Fact
from rulec.engine.run import Run
from rulec.english import singular
from rulec.entries import prefixes
from rulec.entries.completion import RowCompleter, completed, fields_by_role, read_slot
from rulec.entries.line import Choice, Reading, Unclear, Words, best_match, check_spent
from rulec.entries.prefixes import Vocabulary
from rulec.entries.slots import record_of, slots_of, values_of
from rulec.ir import ids
from rulec.runtime import plain
from rulec.serialise import Json, JsonObject
from rulec.tabular.completing import Reply

_COUNT, _FLAG, _SAME = "*+", "!", "="
_NAMED = re.compile(r",\s*([^,=]+?)\s*=([^,]*)")
_PILE_KEY = re.compile(r"[1-9](?![0-9])")
_INITIAL = re.compile(r"(?:^|(?<=[\s./\-'’\"“]))(?:ii+\b|iv\b|mc\w|\w)")
_NO_NAME = re.compile(r"(?:^|\s)(?![^\s]*/)\S*[0-9]")
"""A word with a digit that is no print run."""
_TIMES = "twice", "thrice", "again"
_PARTICLES = "de", "le", "la"
_MOST_NAMES = 8
_SHORTEST_SECOND_WORD = 3


class RecordReader:
    """`piles` are the labels on the board, and `earlier` the facts so far."""

    def __init__(
        self,
        run: Run,
        input: ir.Input,
        texts: Vocabulary,
        completer: RowCompleter | None,
        piles: Sequence[str],
        earlier: Sequence[Fact],
        reply: Reply | None,
    ) -> None:
        self._reply = reply
        self._run, self._input, self._completer = run, input, completer
        self._piles = [each for each in piles if texts.spelled(each)][:9]
        self._texts = texts.favouring(self._piles)
        record = record_of(run.ruleset, input)
        assert record
        self._record = record
        self._earlier = [each for each in earlier if each.input == input.name]
        self._slots = slots = slots_of(run.ruleset, input)
        self._typed = typed = slots[: len(input.typed_as) or None]
        self._counted = next((each.name for each in typed if each.type == ir.NUMBER), None)
        self._flagged = next((each.name for each in slots if each.type == ir.TRUTH), None)
        # Numbers may follow the name. Any other field there leaves the line without one.
        last = next((each for each in typed[:0:-1] if each.type.present != ir.NUMBER), None)
        self._name = last if last and last.type.core == ir.TEXT else None
        self._after_name = typed[typed.index(self._name) + 1 :] if self._name else []
        self._fields: JsonObject = {}
        self._has_named = False

    def marks(self) -> list[tuple[str, str]]:
        """Lists each mark, and what it means for this input."""
        same = f"same {singular(self._name.name)}" if self._name else "same again"
        marks = ((_COUNT[0], self._counted), (_SAME, same), (_FLAG, self._flagged))
        added = [
            (f", {slot.name}{'' if slot.type == ir.TRUTH else '='}", "")
            for slot in self._slots
            if slot not in self._typed and slot.type.present.form in ("number", "truth", "kind")
            if slot.name != self._flagged
        ]
        return [*((mark, meaning) for mark, meaning in marks if meaning), *added]

    def expanded(self, slot: ir.Variable, text: str) -> str:
        """Writes one field's shorthand out. What is none stays as it is."""
        if slot.name == self._counted and not text.strip(_COUNT):
            return str(len(text))
        if slot is self._name:
            return _as_a_name(text)
        if slot.type.core.form == "kind":
            found = self._values_of(slot).meanings(text)
        elif slot.type.core != ir.TEXT:
            return text
        elif _PILE_KEY.fullmatch(text):
            found = self._piles[int(text) - 1 : int(text)]
        else:
            found = self._texts.meanings(text) if text.islower() else []
        return found[0] if len(found) == 1 else text

    def read(self, line: str, reading: Reading) -> None:
        try:
            self._read(line, reading)
        finally:
            reading.parts = [
                (slot.name, cell(self._fields[slot.name]))
                for slot in self._slots
                if slot.name in self._fields
            ]

    def _read(self, line: str, reading: Reading) -> None:
        if not line.strip():
            piles = [Choice(each, str(key), str(key)) for key, each in enumerate(self._piles, 1)]
            raise Unclear("", piles)
        line, marks = self._without_marks(self._without_flags(_NAMED.sub(self._take_named, line)))
        words = Words(line)
        try:
            is_bare_repeat = _SAME in marks and marks.startswith(_SAME)
            for slot in (
                [self._name, *self._after_name] if is_bare_repeat and self._name else self._typed
            ):
                self._read_slot(slot, words, reading)
            check_spent(words)
        except Unclear as unclear:
            reading.choices = unclear.choices
            raise
        finally:
            reading.choices[:] = [_marked(each, marks) for each in reading.choices]
            reading.other_readings[:] = [_marked(each, marks) for each in reading.other_readings]
        if _SAME in marks:
            reading.correction = self._repeat()
        reading.fact = self._completed(self._fields)
        self._fields = self._fields_of(reading.fact)

    def _take_named(self, match: re.Match[str]) -> str:
        slots = {slot.name: slot for slot in self._slots}
        spellings = {each: x.name for x in self._slots for each in (x.name, _singular(x))}
        found = Vocabulary(spellings).meanings(match[1])
        if len(found) != 1 or len(match[1]) < _SHORTEST_SECOND_WORD:
            return match[0]
        self._fields[found[0]] = self._value(slots[found[0]], match[2])
        self._has_named = True
        return ""

    def _without_flags(self, line: str) -> str:
        """At the end of the line, a yes-or-no field's name says yes, and a number's gives it.

        The ruleset's synonyms for the field do the same.
        """
        for slot, names in self._spellings:
            figure = "" if slot.type == ir.TRUTH else r"\s*([0-9]+)"
            if found := re.search(rf"[\s,]+(?:{names}){figure}(?=[*+!\s]*$)", line, re.IGNORECASE):
                self._fields[slot.name] = self._value(slot, found[1]) if figure else True
                self._has_named |= "," in found[0]
                return self._without_flags(line[: found.start()] + line[found.end() :])
        return line

    @functools.cached_property
    def _spellings(self) -> list[tuple[ir.Variable, str]]:
        synonyms = {each.name.id: each.synonyms for each in self._run.ruleset.phrases}
        numbers = (x for x in self._slots if x.type.present == ir.NUMBER and x not in self._typed)
        return [
            (slot, "|".join(map(re.escape, (slot.name, *synonyms.get(id, ())))))
            for slot in (*(x for x in self._slots if x.type == ir.TRUTH), *numbers)
            for id in [ids.attribute(slot.name, [self._record.name])]
        ]

    def _value(self, slot: ir.Variable, text: str) -> Json:
        return read_slot(self._run, self._input, slot, text, self._completer)

    def _without_marks(self, line: str) -> tuple[str, str]:
        """The marks come back too, with `=` first only if it began the line."""
        known = _SAME + (_COUNT if self._counted else "") + (_FLAG if self._flagged else "")
        marks = "".join(each for each in line if each in known)
        if self._counted and (count := sum(each in _COUNT for each in marks)):
            self._fields[self._counted] = count
        if self._flagged and _FLAG in marks:
            self._fields[self._flagged] = True
        bare = "".join(" " if each in known else each for each in line)
        begins_so = line.lstrip(f" {_COUNT}").startswith(_SAME)
        others = marks.replace(_SAME, "")
        marks = _SAME + others if begins_so else f" {marks}".rstrip()
        return " ".join(bare.split()), marks

    def _read_slot(self, slot: ir.Variable, words: Words, reading: Reading) -> None:
        text, core = "", slot.type.core
        if slot is self._name:
            self._read_kind_before_name(words)
            reading.choices = self._names(words)
            text = _as_a_name(name := words.take(self._name_at(words)))
            if self._is_no_name(name):
                reading.slips.append(f"Is “{name}” the {_singular(slot)}’s name?")
        elif slot in self._after_name:
            text = words.take(words.field)
        elif not words.field or core.form == "truth":
            words.take("")
        elif core.form == "number":
            text = words.take(words.first) if words.first.lstrip("-").isdecimal() else ""
        elif core.form == "text":
            before = words.rest
            text = self._text(slot, words)
            self._note_other_reading(text, before.removesuffix(words.rest), words, reading)
        elif core.form == "kind":
            text = self._kind(slot, words)
        else:
            text = words.take(words.first)
        if text:
            self._fields[slot.name] = self._value(slot, text)

    def _is_no_name(self, name: str) -> bool:
        """Two entries on one line, or a count, would otherwise pass for somebody's name."""
        if not name or self._flagged in self._fields:
            return False
        each = name.split()
        kinds = [self._values_of(x) for x in self._slots if x.type.core.form == "kind"]
        is_code = len(each) == 1 and any(kind.spelled(name) for kind in kinds)
        ends_in_another = (
            len(each) > 2
            and self._texts.spelled(each[-2])
            and any(kind.meanings(each[-1]) for kind in kinds)
        )
        is_count = name.casefold() in _TIMES
        return bool(
            _NO_NAME.search(name)
            or is_code
            or is_count
            or ends_in_another
            or self._texts.spelled(each[0])
        )

    def _note_other_reading(self, text: str, typed: str, words: Words, reading: Reading) -> None:
        """The words after a known text may go on with it, and make it another."""
        if words.is_after_comma or _PILE_KEY.match(typed) or not words.first:
            return
        other = self._completer and self._completer.other_reading(typed.strip(), words.field)
        if other:
            name, rest = _as_a_name(other[0].lower()), other[1]
        elif (name := self._texts.near(f"{typed} {words.first}") or text) != text:
            rest = words.field.removeprefix(words.first).strip()
        else:
            return
        rest += words.rest.removeprefix(words.field)
        reading.slips.append(f"“{typed.strip()}” is read as {text}, and not as {name}.")
        reading.other_readings.append(Choice(name, f"{name}, {rest}".rstrip()))

    def _read_kind_before_name(self, words: Words) -> None:
        """Reads a value that this input does not need, typed from the habit of one that does."""
        others = (x for x in self._slots if x not in self._typed and x.type.core.form == "kind")
        if (slot := next(others, None)) is None or slot.name in self._fields:
            return
        known, typed = self._values_of(slot), words.first
        rest = words.rest.removeprefix(typed).split()
        is_apart = words.field == typed and "," in words.rest
        # `t j watt` and `de andre hopkins` are names.
        is_code = len(typed) > 1 and known.spelled(typed) and typed.casefold() not in _PARTICLES
        is_letter = len(typed) == 1 and len(rest) > 1 and len(rest[0].rstrip(".")) > 1
        if (is_apart or is_code or is_letter) and len(found := known.meanings(typed)) == 1:
            words.take(typed)
            self._fields[slot.name] = self._value(slot, found[0])

    def _values_of(self, slot: ir.Variable) -> Vocabulary:
        options = prefixes.all_values(self._run.ruleset, slot.type.core) or ()
        return prefixes.of_options(self._run.codec, slot.type.core, options)

    def _name_at(self, words: Words) -> str:
        if self._after_name:
            head, _, last = words.field.rpartition(" ")
            return head if last.isdecimal() and "," not in words.rest else words.field
        if words.is_after_comma and (extra := words.rest.partition(",")[2].strip()):
            hint = "Give another field by name, and a name with a comma in quotes."
            raise BadValue(f"`{extra}` is one value too many. {hint}")
        return words.rest

    def _text(self, slot: ir.Variable, words: Words) -> str:
        """Before a comma a text stands as it is printed, so `Miami,` is not the Dolphins."""
        if (key := _PILE_KEY.match(words.rest)) and int(key[0]) <= len(self._piles):
            return self._piles[int(words.take(key[0])) - 1]
        if slot.type.form == "list" and "/" in words.first.strip("/"):
            meant = [self._texts.meanings(each) for each in words.first.split("/")]
            if "," not in words.rest and all(len(each) == 1 for each in meant):
                words.take(words.first)
                return " / ".join(each[0] for each in meant)
        if "," in words.rest or not self._texts.labels:
            printed = words.take(words.field if "," in words.rest else words.first)
            return self._texts.spelled(printed) or printed
        typed, found = words.first, self._texts.meanings(words.first)
        for start in words.starts()[:-1]:
            # A code and a short word are two values: `chi c` is no Chicago Cardinal.
            is_long = len(start.rpartition(" ")[2]) >= _SHORTEST_SECOND_WORD
            is_open = is_long and not self._texts.spelled(words.first)
            if (is_open or self._texts.spelled(start)) and (more := self._texts.meanings(start)):
                typed, found = start, more
                break
        if len(found) == 1:
            words.take(typed)
            return found[0]
        choices = [
            Choice(each, words.replacing(typed, each), self._texts.shortest(each))
            for each in found[:_MOST_NAMES]
        ]
        if found:
            raise Unclear(f"Which {_singular(slot)} is “{typed}”?", choices)
        if self._has_named:
            return words.take(words.field)  # The comma after it went with the named value.
        hint = "To enter it as printed, put a comma after it."
        if not words.read.strip() and words.rest != typed:
            hint = f"The {_singular(slot)} comes first. {hint}"
        raise Unclear(f"The rules know no {_singular(slot)} “{typed}”. {hint}")

    def _kind(self, slot: ir.Variable, words: Words) -> str:
        kind, known = slot.type.core, self._values_of(slot)
        if len(items := words.first.split("/")) > 1:
            words.take(words.first)
            meant = ((item, known.meanings(item)) for item in items)
            return "/".join(found[0] if len(found) == 1 else item for item, found in meant)
        typed, found = best_match(words, known)
        if len(found) == 1:
            words.take(typed)
            return found[0]
        if not found and self._name and len(typed) >= _SHORTEST_SECOND_WORD:
            return ""  # It is left out, and this is the name.
        choices = [
            Choice(each, words.replacing(typed, each), known.shortest(each))
            for each in found or known.labels
        ]
        unknown = "" if found else f"`{typed}` is not {kind.described}. "
        raise Unclear(f"{unknown}Which {_singular(slot)} is “{typed}”?", choices)

    def _names(self, words: Words) -> list[Choice]:
        """This game's names first, since a twin must be spelt as before, then the completer's."""
        assert self._name
        if not (typed := plain(words.rest)):
            return []
        first = self._typed[0].name
        names = {
            name: ""
            for fact in reversed(self._earlier)
            if self._fields_of(fact).get(first) == self._fields.get(first)
            for name in [self._name_in(fact)]
            if any(plain(word).startswith(typed) for word in (name, *name.split()))
        }
        roles = fields_by_role(self._run.ruleset, self._record)
        cells = {role: cell(self._fields.get(each.name)) for role, each in roles.items()}
        for role, field in roles.items():
            if self._completer and field == self._name:
                others = self._completer.completions(role, words.rest, cells)
                names |= {name: each for name, each in others.items() if name not in names}
        return [
            Choice(name, words.replacing(words.rest, name), detail=detail)
            for name, detail in islice(names.items(), _MOST_NAMES)
        ]

    def _repeat(self) -> Fact | None:
        """Fills in from the record before. If that had less of a name, it is given this one's."""
        repeatable = (f for f in reversed(self._earlier) if self._flagged not in self._fields_of(f))
        if (last := next(repeatable, None)) is None:
            raise BadValue(f"There is no earlier {self._record.name} to repeat.")
        fields = self._fields_of(last)
        self._fields = {n: v for n, v in fields.items() if n != self._counted} | self._fields
        if self._name is None:
            return None
        if self._name.name not in self._fields:
            raise Unclear(
                f"The last {self._record.name} has no name. Type it after the =, and both take it."
            )
        # Both take the fuller name, since two spellings would be two people.
        was, now = self._name_in(last), cell(self._fields[self._name.name])
        if plain(now) in plain(was):
            self._fields[self._name.name] = fields[self._name.name]
            return None
        if plain(was) not in plain(now):
            message = f"The last {self._record.name} is {was}, and = means the same again."
            raise Unclear(f"{message} For {now}, leave the = out.")
        named = self._completed({**fields, self._name.name: self._fields[self._name.name]})
        return evolve(named, id=last.id, place=last.place)

    def _completed(self, fields: JsonObject) -> Fact:
        if not (given := without_blanks(self._record, fields)):
            raise Unclear(f"Type the {self._record.name}.")
        return completed(self._run, self._input, self._record, given, self._completer, self._reply)

    def _fields_of(self, fact: Fact) -> JsonObject:
        return values_of(self._run.ruleset, fact)

    def _name_in(self, fact: Fact) -> str:
        return cell(self._fields_of(fact).get(self._name.name)) if self._name else ""


def _as_a_name(text: str) -> str:
    """Capitals for one that is typed with none: T.J. Watt, Ja'Marr Chase, Ed McCaffrey III."""

    def capital(found: re.Match[str]) -> str:
        return found[0].upper().replace("MC", "Mc")

    return _INITIAL.sub(capital, text) if text.islower() else text


def _marked(choice: Choice, marks: str) -> Choice:
    """A choice keeps the marks that were typed."""
    if marks.startswith(_SAME):
        return choice._replace(line=f"{marks} {choice.line}")
    return choice._replace(line=f"{choice.line.rstrip()}{marks} ")


def _singular(slot: ir.Variable) -> str:
    return singular(slot.name) if slot.type.form == "list" else slot.name
