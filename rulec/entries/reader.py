"""The one reader of typed entries, for the table, the terminal, forms and command-line options.

A line is shorthand (`buf qb Jim Kelly`), or else spelled out: whole values between commas, in
order or as `name=value`, perhaps in quotes. Both may follow the input's name and a colon.
"""

from __future__ import annotations

import copy
import csv
import functools
import re
from collections.abc import Callable, Mapping, Sequence

from rulec import ir
from rulec.codegen import Build
from rulec.compiler import CompiledRules
from rulec.diagnostics import RulecError, did_you_mean, problem
from rulec.engine.codec import LONGEST_TEXT, BadValue, Codec, without_blanks
from rulec.engine.display import cell, words
from rulec.engine.facts import Fact
from rulec.engine.run import Asked, Run
from rulec.english import listed
from rulec.entries import prefixes
from rulec.entries.arguments import choose, read_arguments
from rulec.entries.completion import (
    RowCompleter,
    completed,
    fields_after,
    fields_by_role,
    kinds_read_as,
    read_slot,
)
from rulec.entries.line import Choice, Reading, Unclear, Words, check_spent
from rulec.entries.records import RecordReader
from rulec.entries.slots import record_of, slots_of, values_of
from rulec.serialise import JsonObject
from rulec.tabular.completing import Reply

_SURE = re.compile(r"[ ,]+sure(?: (?P<answer>.+))?$", re.IGNORECASE)
_END_WITH_SURE = "If it is right, end the entry with `sure`."


class EntryReader:
    """Shorthand can refer to the `piles` on the board and to the `earlier` facts."""

    def __init__(
        self,
        run: Run,
        completer: RowCompleter | None,
        piles: Sequence[str] = (),
        earlier: Sequence[Fact] = (),
    ) -> None:
        self._run, self._ruleset = run, run.ruleset
        self._completer, self._piles, self._earlier = completer, piles, earlier
        self._reply: Reply | None = None

    def addressed(self, line: str) -> tuple[ir.Input | None, str]:
        """The input that the line names before a colon, if any, and the rest of the line."""
        name, _, rest = line.partition(":")
        for input in self._ruleset.inputs:
            if input.is_entered and input.name.casefold().split() == name.casefold().split():
                return input, rest.strip()
        return None, line

    def read(self, input: ir.Input, line: str) -> Reading:
        """Reads a line as it is typed. Whatever is wrong with it becomes a question.

        So does all that is unlikely or guessed about it, until it ends in `sure`.
        """

        def read(reading: Reading, line: str) -> None:
            bare, reply = self._without_sure(input, line)
            self._replying(reply)._read_values(input, bare, reading)  # noqa: SLF001
            reading.remember = reply.remember
            query = self._run.query(reading.fact) if reading.fact else ""
            if bare == line and (doubts := [*reading.slips, *reply.asked, *filter(None, [query])]):
                reading.fact, reading.choices = None, []
                how = "If it is right, end the line with “sure”."
                how += " If not, add the right answer after that." if reply.asked else ""
                choices = [*reading.other_readings, Choice("Yes, enter it", f"{line} sure")]
                raise Unclear(" ".join([*doubts, how]), choices)

        return _reading(read, line)

    def read_answer(self, line: str) -> Reading:
        """The one part of the reading, if it has one, is the answer to the open question."""
        if not isinstance(stop := self._run.stop, Asked):
            return Reading()
        type = self._ruleset.definition[stop.question.definition].type
        options = stop.question.options or prefixes.all_values(self._ruleset, type)

        def read(reading: Reading, line: str) -> None:
            if options is not None:
                answer = choose(self._run, typed := Words(line), "answer", type, options)
                check_spent(typed)
                line = words(answer)
            elif not line:
                raise Unclear(f"Answer with {type.present.described}.")
            elif line.lower() != "nothing" or type.form != "optional":
                self._run.codec.read(type, line)
            reading.parts = [("answer", line)]

        return _reading(read, line)

    def from_option(self, text: str, like: Fact | None = None, keep: bool = False) -> Fact:
        """Reads a command line's entry. Nobody can be asked there, so a text stands as written.

        With no input's name, the values are for the input of `like`. With `keep`, values that are
        all given by name replace only those of `like`.
        """
        input, values = self.addressed(text)
        bare, reply = self._without_sure(
            input or self._ruleset.input.get(like.input if like else ""), text
        )
        if bare != text:
            return self._replying(reply)._from_option(bare, like, keep)  # noqa: SLF001
        fact = self._from_option(text, like, keep)
        if not like and "=" not in values and (query := self._run.query(fact)):
            raise problem(query, hint=_END_WITH_SURE)
        return fact

    def _from_option(self, text: str, like: Fact | None, keep: bool) -> Fact:
        input, values = self.addressed(text)
        over = like if keep and input is None else None
        if (input := input or (self._ruleset.input.get(like.input) if like else None)) is None:
            raise self._no_input(like.input if like else text.partition(":")[0])
        is_record = record_of(self._ruleset, input) is not None
        is_one_text = is_record and not set(values) & set(',="')
        if is_one_text and (fact := self._shorthand(input, values)):
            return fact
        try:
            return self._spelled_out(input, values, over)
        except BadValue as error:
            # What the game allows now says nothing of an entry further back.
            may_be_short = "=" not in values and (is_record or not like)
            if may_be_short and (fact := self._shorthand(input, values)):
                return fact
            raise problem(str(error)) from None

    def from_form(
        self, input: ir.Input, texts: Mapping[str, str], over: Fact | None = None
    ) -> Fact:
        """A field takes the line's shorthand. One that still shows what `over` had is kept."""
        values: JsonObject = {}
        records, shown = self.records(input), values_of(self._ruleset, over) if over else {}
        for slot in slots_of(self._ruleset, input):
            text = texts.get(slot.name, "").strip()
            if over and records and text == cell(shown.get(slot.name)):
                continue
            try:
                text = records.expanded(slot, text) if records and text else text
                values[slot.name] = (
                    read_slot(self._run, input, slot, text, self._completer) if text else None
                )
            except BadValue as error:
                raise problem(str(error), place=slot.name) from None
        if over and (record := record_of(self._ruleset, input)):
            values = fields_after(self._ruleset, record, over, values, self._completer)
        try:
            return self._fact(input, values)
        except BadValue as error:
            raise problem(str(error)) from None

    def known_text(self, text: str) -> str | None:
        """The value of a kind that the rules read this text as."""
        label = _known_texts(self._run.tracer.rules).spelled(text)
        kinds = kinds_read_as(self._ruleset)
        return label if any(label in self._ruleset.values_of(each) for each in kinds) else None

    def records(self, input: ir.Input) -> RecordReader | None:
        if record_of(self._ruleset, input) is None:
            return None
        texts = _known_texts(self._run.tracer.rules)
        return RecordReader(
            self._run, input, texts, self._completer, self._piles, self._earlier, self._reply
        )

    def _without_sure(self, input: ir.Input | None, line: str) -> tuple[str, Reply]:
        """The reply takes every guess, but where an answer follows the word."""
        can_be_asked = input and (input.query or record_of(self._ruleset, input))
        if not (can_be_asked and (sure := _SURE.search(line))):
            return line, Reply(takes_guesses=True)
        answers = [("", sure["answer"])] if sure["answer"] else []
        return line[: sure.start()], Reply(answers, takes_guesses=True)

    def _replying(self, reply: Reply) -> EntryReader:
        reader = copy.copy(self)
        reader._reply = reply  # noqa: SLF001
        return reader

    def _read_values(self, input: ir.Input, line: str, reading: Reading) -> None:
        if self._is_spelled_out(input, line):
            reading.fact = self._spelled_out(input, line)
            values = values_of(self._ruleset, reading.fact)
            reading.parts = [(name, words(each, "compact")) for name, each in values.items()]
        elif records := self.records(input):
            records.read(line, reading)
        else:
            read_arguments(self._run, input, line, reading)

    def _is_spelled_out(self, input: ir.Input, line: str) -> bool:
        """In a record's shorthand `=` is also a mark, and later values can have names."""
        fields = [each.strip() for each in line.split(",")]
        named = fields[:1] if record_of(self._ruleset, input) else fields
        names = {each.partition("=")[0].strip().casefold() for each in named if "=" in each}
        slots = {each.name.casefold() for each in slots_of(self._ruleset, input)}
        is_named = slots & {*names, *map(ir.plural, filter(None, names))}
        return bool(is_named) or any(each.startswith('"') for each in fields)

    def _shorthand(self, input: ir.Input, line: str) -> Fact | None:
        """Reads shorthand that has a kind's value in it, and so cannot be a plain text."""
        reading = _reading(lambda reading, line: self._read_values(input, line, reading), line)
        if (fact := reading.fact) is None:
            return None
        record = record_of(self._ruleset, input)
        roles = fields_by_role(self._ruleset, record) if record else {}
        found = {roles[each].name for each in fact.looked_up if each in roles}
        kinds = {x.name for x in slots_of(self._ruleset, input) if x.type.core.form == "kind"}
        if (kinds - found).isdisjoint(values_of(self._ruleset, fact)):
            return None
        if reading.slips and self._reply is None:
            raise problem(" ".join(reading.slips), hint=_END_WITH_SURE)
        return fact

    def _spelled_out(self, input: ir.Input, line: str, over: Fact | None = None) -> Fact:
        slots, values = slots_of(self._ruleset, input), JsonObject()
        try:
            fields = next(csv.reader([line.strip()], skipinitialspace=True), [])
        except csv.Error as error:
            raise BadValue(str(error)) from None
        for place, field in enumerate(fields):
            name, equals, text = field.partition("=")
            if not equals and place >= len(slots):
                names = listed((each.name for each in slots), "and") or "nothing"
                raise BadValue(f"`{field}` is one value too many: `{input.name}` takes {names}.")
            slot, text = (_slot_named(slots, name), text) if equals else (slots[place], field)
            if values.get(slot.name) is not None:
                raise BadValue(f"`{field}` is a second value for `{slot.name}`.")
            values[slot.name] = (
                read_slot(self._run, input, slot, text, self._completer) if text.strip() else None
            )
        if over and all("=" in each for each in fields):
            if record := record_of(self._ruleset, input):
                values = fields_after(self._ruleset, record, over, values, self._completer)
            else:
                values = {**over.arguments, **values}
        return self._fact(input, values)

    def _fact(self, input: ir.Input, values: JsonObject) -> Fact:
        if record := record_of(self._ruleset, input):
            fields = without_blanks(record, values)
            return completed(self._run, input, record, fields, self._completer, self._reply)
        return Fact(input.name, {name: each for name, each in values.items() if each is not None})

    def _no_input(self, name: str) -> RulecError:
        now = listed((f"`{each.name}`" for each in self._run.accepted()), "and")
        names = [each.name for each in self._ruleset.inputs if each.is_entered]
        hint = did_you_mean(name, names, f"The game now takes {now}.")
        return problem(f"There is no input `{name}`.", hint=hint)


def _reading(read: Callable[[Reading, str], None], line: str) -> Reading:
    reading, line = Reading(), " ".join(line.split())
    try:
        if len(line) > LONGEST_TEXT:
            raise BadValue(f"A line is over the limit of {LONGEST_TEXT:,} characters.")
        read(reading, line)
    except Unclear as unclear:
        reading.choices = (
            unclear.choices if reading.defaulted else reading.choices or unclear.choices
        )
        reading.question = unclear.question
    except BadValue as error:
        reading.question = str(error)
    except RulecError as error:
        reading.question = f"{error.message} {error.diagnostics[0].hint}"
    return reading


def _slot_named(slots: Sequence[ir.Variable], name: str) -> ir.Variable:
    wanted = name.strip().casefold().replace("_", " ")
    for slot in slots:
        if slot.name.casefold() in (wanted, ir.plural(wanted or "?")):
            return slot
    names = [slot.name for slot in slots]
    hint = did_you_mean(wanted, names, f"It can be {listed(names)}.")
    raise BadValue(f"There is no `{name.strip()}`. {hint}")


@functools.lru_cache(maxsize=2)
def _known_texts(rules: CompiledRules) -> prefixes.Vocabulary:
    return prefixes.of_texts(
        rules.ruleset, Codec(rules.ruleset, rules.loaded(Build.TRACING).machine)
    )
