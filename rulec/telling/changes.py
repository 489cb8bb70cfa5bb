"""Tells what an amendment changes, one sentence for each edit."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from typing import NamedTuple, assert_never

from rulec import ir
from rulec.english import capitalised, joined, listed
from rulec.syntax import escape_braces
from rulec.telling import rules
from rulec.telling.branches import named_branches
from rulec.telling.edits import (
    AdjustmentEdit,
    CaseEdit,
    Edit,
    FieldEdit,
    InputEdit,
    RowEdit,
    StartEdit,
    StepEdit,
    ValueEdit,
    edits_between,
)
from rulec.telling.expressions import CLOSE, OPEN, Teller
from rulec.telling.phrasebook import Describable, Noun, Phrasebook, any_one

_MOST_USES = 3
_MOST_CELLS = 3
_MOST_WORDS = 5


class Change(NamedTuple):
    """A sentence, and the edit that it tells. One that `explains` only defines a new name."""

    edit: Edit
    text: str
    explains: bool = False


class ChangeTeller:
    """`for_the_book` tells only the rules as they now stand, as prose with holes."""

    def __init__(self, old: ir.Ruleset, new: ir.Ruleset, for_the_book: bool = False) -> None:
        was, now = named_branches(old), named_branches(new)
        # A branch whose own test has changed is told in full, or its name would hide the change.
        kept = {each.step.setting for each in was}
        kept_branches = [each for each in now if each.step.setting in kept]
        self._old = Teller(Phrasebook(old), branches=kept_branches)
        self._new = Teller(Phrasebook(new), {}, for_the_book, kept_branches)
        self._is_for_the_book = for_the_book
        self._used = ir.Footprints(new).of(
            (new.all_events, new.inputs, new.strategies, new.reports)
        )

    def changes(self, edits: Sequence[Edit] | None = None) -> list[Change]:
        """Tells the rules first, and then the names that they use."""
        if edits is None:
            edits = edits_between(self._old.book.ruleset, self._new.book.ruleset)
        found: dict[str, Change] = {}
        for edit in edits:
            for place, words in enumerate(self._told(edit)):
                is_helper = isinstance(edit, CaseEdit) and edit.is_helper
                explains = is_helper or (
                    isinstance(edit, StepEdit) and words.startswith("there, ") and place > 0
                )
                found.setdefault(words, Change(edit, self._sentence(words), explains))
        return sorted(found.values(), key=lambda each: each.explains)

    def _sentence(self, words: str) -> str:
        text = sentence(words)
        if self._is_for_the_book:
            return escape_braces(text).replace(OPEN, "{").replace(CLOSE, "}")
        return text

    def _told(self, edit: Edit) -> Iterator[str]:
        match edit:
            case ValueEdit():
                yield from self._value(edit)
            case RowEdit():
                yield from self._row(edit)
            case CaseEdit():
                yield from self._case(edit)
            case AdjustmentEdit(definition=definition, old=old, new=new):
                if not self._is_hidden(definition):
                    was = rules.adjustment(self._old, self._older(definition), old) if old else ""
                    yield from self._replacing(
                        was, rules.adjustment(self._new, definition, new) if new else ""
                    )
            case StepEdit():
                yield from self._step(edit)
            case FieldEdit():
                yield self._field(edit)
            case InputEdit():
                yield from self._input(edit)
            case StartEdit(old=was_state, new=state):
                if not self._new.book.is_hidden(attribute := self._new.book.of_state(state)):
                    noun = self._new.book.noun(attribute, [*map(any_one, attribute.holes)])
                    start = self._new.amount(ir.as_written(state.start), attribute).text
                    yield noun.doing(
                        f"starts at {start}{self._instead(was_state.start, attribute)}"
                    )
            case _:
                assert_never(edit)

    def _replacing(self, was: str, now: str) -> Iterator[str]:
        if now == was:
            return
        if now and was and not self._is_for_the_book:
            yield f"{now}. {_contrast(was, now)}"
        elif now:
            yield now
        elif not self._is_for_the_book:
            yield f"it is no longer the rule that {was}"

    def _instead(self, old: ir.Expr | ir.Ask, attribute: Describable) -> str:
        """Tells the value that a new one replaces, without its unit."""
        if self._is_for_the_book:
            return ""
        if isinstance(old, ir.Ask):
            return f", which was {rules.LEFT_OPEN}"
        number = ir.constant_number(self._old.book.ruleset, old)
        was = (
            self._old.noun(ir.as_written(old)).text
            if number is None
            else self._old.book.figure(attribute, number)
        )
        return f", not {was}"

    def _value(self, edit: ValueEdit) -> Iterator[str]:
        """A value with no phrase is told through the few cases that it is the result of."""
        teller, ruleset, id = self._new, self._new.book.ruleset, edit.new.id
        attribute = teller.book.of_definition(edit.new)

        def uses(logic: object) -> int:
            return sum(each.definition == id for each in ir.find(logic, ir.Use))

        cases = [
            (definition, each)
            for definition in ruleset.definitions
            for each in (*definition.cases, *definition.modifiers)
            if uses(each.result)
            and definition.id in self._used.definitions
            and not self._is_hidden(definition)
        ]
        is_plain = any(isinstance(each.result, ir.Use) for _, each in cases)
        if is_plain and len(cases) <= _MOST_USES and not teller.book.phrase(attribute).said:
            for definition, each in cases:
                about = teller.book.of_definition(definition)
                is_figure = not isinstance(each.result, ir.Ask) and ir.constant(
                    ruleset, each.result
                )
                is_known = is_figure and uses(each.result) == len([*ir.find(each.result, ir.Use)])
                instead = self._instead(each.result, about) if is_known else ""
                told = rules.case(teller, definition, each, instead)
                yield told + rules.precedence(teller, definition, each)
            if not uses(ruleset.all_events) and not uses(ruleset.procedures):
                return
        if not teller.book.is_hidden(attribute) and edit.new.literal and edit.old.literal:
            value = teller.amount(edit.new.literal, attribute)
            yield rules.said_with(
                teller, attribute, [], value, self._instead(edit.old.literal, attribute)
            )

    def _row(self, edit: RowEdit) -> Iterator[str]:
        teller, table, book = self._new, edit.table, self._new.book
        if book.ruleset.is_machinery(table.origin):
            return
        keys = (self._old if edit.new is None else teller).nouns(edit.keys)
        name = Noun(joined(each.text for each in keys), keys[0].is_plural)
        group = f"the {ir.plural(table.name) if table.is_kind else table.name}"
        if edit.new is None:
            yield f"{group} no longer include {name.text}"
            return
        columns = [x for x in edit.columns if x.name != ir.ALIASES or edit.old]
        if edit.old is None and (table.is_kind or not columns):
            yield f"{group} now include {name.text}"
        for column in columns if edit.old else columns[:_MOST_CELLS]:
            attribute = book.of_part(column, [each.name for each in table.keys])
            cell, old = edit.new[column.name], (edit.old or {}).get(column.name)
            if attribute.predicate:
                yield book.claim(attribute, keys, bool(ir.plain_value(cell)))
            elif column == table.wording and str(ir.plain_value(cell)).endswith((".", "!")):
                yield f"the words for {name.text} are “{ir.plain_value(cell)}”"
            else:
                instead = self._instead(old, attribute) if old else ""
                yield rules.said_with(
                    teller, attribute, keys, teller.amount(cell, attribute), instead
                )
            if named := book.companion(attribute, ir.plain_value(cell)):
                about, value = book.of_definition(named), ir.Use(named.type, named.id, ())
                yield book.has_value(about, [], teller.amount(named.literal or value, about))

    def _case(self, edit: CaseEdit) -> Iterator[str]:
        teller, definition, old, new = self._new, edit.definition, edit.old, edit.new
        if self._is_hidden(definition) or (
            edit.is_helper and definition.id not in self._used.definitions
        ):
            return
        is_retold = old and new and old.condition == new.condition and definition.type != ir.TRUTH
        attribute = teller.book.of_definition(definition)
        is_short = old and (
            isinstance(old.result, ir.Ask) or ir.constant(self._old.book.ruleset, old.result)
        )
        instead = self._instead(old.result, attribute) if old and is_retold and is_short else ""
        was = rules.case(self._old, self._older(definition), old) if old and not instead else ""
        now = rules.case(teller, definition, new, instead) if new else ""
        now += rules.precedence(teller, definition, new) if new else ""
        if now and edit.sort == "settlements":
            now = f"where it would be {rules.LEFT_OPEN}, {now}"
        yield from self._replacing(was, now)

    def _step(self, edit: StepEdit) -> Iterator[str]:
        was = edit.old and rules.step(self._old, edit.old)
        now = edit.new and rules.step(self._new, edit.new)
        was, now = (each if each and each.actions else None for each in (was, now))
        if was and now and was.moment == now.moment and not self._is_for_the_book:
            added = [each for each in now.tests if each not in was.tests]
            if was.tests == now.tests and was.actions != now.actions:
                yield f"{now}. {_contrast(was.actions, now.actions)}"
            elif was.actions == now.actions and set(was.tests) < set(now.tests):
                yield f"{now.moment}, {now.actions} as before, but only if {joined(added)}"
            elif was.actions == now.actions and was.tests != now.tests:
                earlier = f"that was if {joined(was.tests)}" if was.tests else "that was always so"
                yield f"{now}. Until now, {earlier}"
            else:
                yield from self._replacing(str(was), str(now))
        elif was or now:
            yield from self._replacing(str(was or ""), str(now or ""))
        yield from now.definitions if now else ()

    def _field(self, edit: FieldEdit) -> str:
        field, noun, book = edit.field, edit.record.name, self._new.book
        attribute, notes = (
            book.of_part(field, [noun]),
            "notes" if edit.is_added else "no longer notes",
        )
        if field.type == ir.TRUTH:
            narrowed = book.narrowed(noun, attribute)
            sort = narrowed.removeprefix(f"{noun} that is ")
            sort = ir.indefinite(sort) if sort == narrowed else sort
            return f"the dealer {notes} whether {ir.indefinite(noun)} is {sort}"
        has_one = ", if it has one" if field.type.form == "optional" and edit.is_added else ""
        return f"the dealer {notes} {book.noun(attribute, [any_one(noun)]).text}{has_one}"

    def _input(self, edit: InputEdit) -> Iterator[str]:
        def when(teller: Teller, input: ir.Input) -> str:
            tests = ir.conjuncts(ir.as_written(input.guard))
            # The compiler's own state orders an input that comes `before` another.
            own = [
                x for x in tests if not any(y.state.startswith("the ") for y in ir.find(x, ir.Read))
            ]
            words = (
                f"{teller.book.happening(input.event)} {teller.book.phases(input.phases)}".strip()
            )
            return words + (f" only if {teller.all_of(own)}" if own else "")

        def options(teller: Teller, input: ir.Input) -> list[str]:
            found = []
            for each in (x for x in input.event.parameters if x.domain):
                values = () if each.options else teller.book.ruleset.values_of(each.type.present)
                among = f"one of {teller.noun(ir.as_written(each.domain)).text}"
                few = (
                    teller.book.values(each.type, values, "or").text
                    if 0 < len(values) < 7
                    else among
                )
                is_offer = each.type == ir.TRUTH
                found.append(f"{each.name} or not" if is_offer else f"the {each.name} is {few}")
            return found

        old, new, teller = edit.old, edit.new, self._new
        if new is None:
            yield from self._replacing(when(self._old, old) if old else "", "")
        elif old is None and new.chooser:
            who = teller.noun(ir.as_written(new.chooser))
            choice = f"{who.doing('has a new choice')} when {when(teller, new)}"
            yield f"{choice}: {joined(options(teller, new))}".removesuffix(": ")
        elif old is None and new.manner == "chance":
            yield f"by chance, {when(teller, new)}: {joined(options(teller, new))}".removesuffix(
                ": "
            )
        elif old is None and new.manner == "observed":
            yield f"the dealer notes when {when(teller, new)}"
        elif old:
            if (was := when(self._old, old)) != (now := when(teller, new)):
                yield from self._replacing(was, now)
            earlier = options(self._old, old)
            yield from (
                f"when {teller.book.happening(new.event)}, {x}"
                for x in options(teller, new)
                if x not in earlier
            )

    def _is_hidden(self, definition: ir.Definition) -> bool:
        return self._new.book.is_hidden(self._new.book.of_definition(definition))

    def _older(self, definition: ir.Definition) -> ir.Definition:
        return self._old.book.ruleset.definition[definition.id]


def summary(old: ir.Ruleset, new: ir.Ruleset) -> list[str]:
    """Tells all that a version changes, or else what little it does."""
    found = [each.text for each in ChangeTeller(old, new).changes()]
    was, now = (
        {
            each.input: ir.shape(each)
            for each in x.strategies
            if each.sort == "strategy" and not each.name
        }
        for x in (old, new)
    )
    book = Phrasebook(new)
    moments = [
        book.happening(new.input[x].event) for x in now if was.get(x) != now[x] and x in old.input
    ]
    if moments:
        found.append(sentence(f"the computer plays differently when {listed(moments)}"))
    if ir.shape(old.outcome) != ir.shape(new.outcome):
        before, after = (rules.who_wins(x, x.outcome) if x.outcome else "" for x in (old, new))
        told = f"This changes who wins. {after}" if after else "The rules no longer say who wins."
        found.insert(
            0, f"{told} Before: {before}" if before else f"The rules now say who wins. {after}"
        )
    if found:
        return found
    if ir.shape((old.logic, old.tables)) != ir.shape((new.logic, new.tables)):
        return ["No rule that players see changes: only the records, or the order of the rules."]
    others = [(x.reports, x.widgets, x.statistics, x.strategies, x.sheet) for x in (old, new)]
    if ir.shape(others[0]) != ir.shape(others[1]):
        return ["Games are refereed as before. Only what is recorded, shown or simulated changes."]
    return ["Games are refereed as before. Only the book changes."]


def _contrast(was: str, now: str) -> str:
    """Tells the rule that another replaces, or just the few words in which they differ."""
    old, new = was.split(), now.split()
    steps = [x for x in SequenceMatcher(None, old, new, False).get_opcodes() if x[0] != "equal"]
    (_, a, _, c, _), (_, _, b, _, d) = steps[0], steps[-1]
    if 0 < b - a <= _MOST_WORDS and 0 < d - c <= _MOST_WORDS and len(old) > 2 * _MOST_WORDS:
        gone, added = (" ".join(each).strip(",") for each in (old[a:b], new[c:d]))
        return f"Where this says “{added}”, the old rule has “{gone}”"
    return f"This replaces the rule that {was}"


def sentence(words: str) -> str:
    return capitalised(words) + ("" if words.endswith((".”", "!”", "?”", ".", "?")) else ".")
