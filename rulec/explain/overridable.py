"""Finds the use of a definition that the dealer wants to overrule."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from rulec import ir
from rulec.diagnostics import CommandHint, RulecError, did_you_mean, problem
from rulec.engine import rulings
from rulec.engine.codec import BadValue
from rulec.engine.display import brief, entry_of, statement
from rulec.engine.display import words as in_words
from rulec.engine.facts import Ruling
from rulec.engine.trace import Evaluation, Step
from rulec.english import capitalised, listed
from rulec.explain import lookup
from rulec.explain.provenance import Provenance, number_of
from rulec.games.game import RecordedGame
from rulec.runtime import plain
from rulec.serialise import JsonObject

_ADVICE = "`rulec rule GAME --for SUBJECT` lists what can be overruled for an entry."
_SUBJECT_IN_STEP = re.compile(r"(.+) (?:in|at) (\S+ [0-9]+)")


class Overridable(NamedTuple):
    """One value that the rules worked out, in one step of the game.

    It `is_per_entry` if the same words mean another matter in the next entry, as `the gain` does.
    """

    definition: ir.Definition
    evaluation: Evaluation
    step: Step
    is_per_entry: bool

    @property
    def subject_words(self) -> str:
        """Words the subject as `overruling` takes it."""
        return ", ".join(map(brief, self.evaluation.subject))

    @property
    def whose(self) -> str:
        """Words that single this use out in the whole game."""
        step = f"entry {self.step.after}" if self.is_per_entry else ""
        return " in ".join(filter(None, (self.subject_words, step)))

    def __str__(self) -> str:
        words = capitalised(
            statement(self.definition, self.evaluation.subject, self.evaluation.value)
        )
        return f"{words} in entry {self.step.after}" if self.is_per_entry else words

    def to_json(self) -> JsonObject:
        return {
            "definition": self.definition.id,
            "subject": self.whose,
            "value": in_words(self.evaluation.value),
            "type": str(self.definition.type.present),
            "clause": (self.evaluation.origin or self.definition.origin).clause,
            "entry": number_of(self.step),
            "words": str(self),
        }


def overridable(game: RecordedGame, entry_id: int) -> list[Overridable]:
    """What an entry's card or play used, the likeliest to be overruled first."""
    return overridable_for(game, f"entry {entry_id}")


def overridable_for(game: RecordedGame, words: str) -> list[Overridable]:
    if not (steps := _steps_named(game, words)):
        hint = CommandHint.of(
            "Name an entry that has been played. `rulec entries GAME` lists them."
        )
        raise problem(f"Nothing that this game has played is called `{words}`.", hint=hint)
    direct = {id(evaluation) for step in steps for evaluation in step.evaluations}

    def remoteness(use: Overridable) -> tuple[bool, ...]:
        evaluation = use.evaluation
        return (
            use.definition.type == ir.TEXT,
            not (evaluation.adjustments or _is_on_a_record(evaluation)),
            not (evaluation.because or evaluation.subject),
            id(evaluation) not in direct,
        )

    return sorted(_uses_within(game.ruleset, steps), key=remoteness)


def overruling(
    game: RecordedGame,
    definition: str,
    subject: str,
    answer: object,
) -> Ruling:
    """The unsigned ruling that overrides the one use of `definition` that `subject` names."""
    ruleset = game.ruleset
    words = subject.strip()
    ids = {each.id for each in lookup.definitions_named(ruleset, definition)}
    if not ids:
        names = (each.name for each in ruleset.definitions)
        hint = _choices(game, words) or did_you_mean(definition, names, _ADVICE)
        raise problem(f"The rules define no `{definition}`.", hint=hint)
    uses = _uses_named(game, ids, words)
    whose = f" for `{words}`" if words else ""
    if not uses:
        hint = _choices(game, words) or "Only what the game has worked out can be overruled."
        raise problem(f"This game has not used `{definition}`{whose}.", hint=hint)
    if len(uses) > 1:
        names = (f'"{each.whose}"' for each in reversed(uses))
        hint = f"Say which with `--for`, from the latest back: {listed(names, 'or', 6)}."
        raise problem(f"This game has used `{definition}`{whose} {len(uses)} times.", hint=hint)
    (use,) = uses
    return rulings.overriding(game.run, use.step, use.evaluation, answer, use.is_per_entry)


def _uses_named(game: RecordedGame, ids: set[str], words: str) -> list[Overridable]:
    """`words` name a subject, an entry or a play, or both, as in `WR in play 14`."""
    ruleset = game.ruleset

    def within(steps_words: str) -> list[Overridable]:
        uses = _uses_within(ruleset, _steps_named(game, steps_words))
        return [each for each in uses if each.definition.id in ids]

    uses = _uses(ruleset, game.run.steps, ids)
    if named := [each for each in uses if not words or _is_called(game, each, words)]:
        return named
    if both := _SUBJECT_IN_STEP.fullmatch(words):
        return [each for each in within(both[2]) if _is_called(game, each, both[1])]
    return within(words) if words else []


def _steps_named(game: RecordedGame, words: str) -> list[Step]:
    """The steps of `play 14`, `entry 12`, `row 12` or a player's cards."""
    provenance = Provenance(game.run)
    if row := lookup.row_named(provenance, words):
        number = row.entry
        return provenance.steps_of(number) if number else provenance.steps_behind(row)
    return [
        step for fact in lookup.facts_named(game, words) for step in provenance.steps_of(fact.id)
    ]


def _uses_within(ruleset: ir.Ruleset, steps: Sequence[Step]) -> list[Overridable]:
    """The uses that can be overruled for these steps, and for no others."""
    numbers = {number_of(each) for each in steps}
    uses = []
    for use in _uses(ruleset, steps, set(ruleset.definition), are_per_entry=True):
        if _is_on_a_record(use.evaluation):
            is_own = {None, *numbers}.issuperset(map(entry_of, use.evaluation.subject))
        else:
            is_own = number_of(use.step) == use.step.after
        if is_own:
            uses.append(use)
    return uses


def _uses(
    ruleset: ir.Ruleset, steps: Iterable[Step], ids: set[str], are_per_entry: bool = False
) -> list[Overridable]:
    """The latest use for each subject, and for each entry too where the use is per entry."""
    footprints = ir.Footprints(ruleset)
    found: dict[object, Overridable] = {}
    for step in steps:
        for evaluation in step.all_evaluations():
            definition = ruleset.definition[evaluation.name] if evaluation.name in ids else None
            if definition and definition.type.core.form != "record" and not definition.overridden:
                varies = are_per_entry or bool(footprints.of_callee(definition).reads)
                is_per_entry = not evaluation.subject or (
                    varies and step.fact is not None and not _is_on_a_record(evaluation)
                )
                key = evaluation.name, evaluation.subject, step.after if is_per_entry else 0
                found[key] = Overridable(definition, evaluation, step, is_per_entry)
    return list(found.values())


def _is_on_a_record(evaluation: Evaluation) -> bool:
    return any(map(entry_of, evaluation.subject))


def _is_called(game: RecordedGame, use: Overridable, words: str) -> bool:
    subject, parameters = use.evaluation.subject, use.definition.parameters
    if subject and plain(words) == plain(use.subject_words):
        return True
    if len(parameters) == 1 and parameters[0].type.form == "kind":
        try:
            return bool(game.run.codec.value_of(parameters[0].type, words) == subject[0])
        except BadValue:
            pass
    return False


def _choices(game: RecordedGame, words: str) -> str:
    try:
        names = dict.fromkeys(f"`{e.definition.name}`" for e in overridable_for(game, words))
    except RulecError:
        return ""
    return f"For `{words}` you can overrule {listed(names, 'or', 6)}." if names else ""
