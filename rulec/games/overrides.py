"""Finds the use of a definition that the dealer wants to overrule."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from rulec import ir
from rulec.diagnostics import did_you_mean, listed, problem
from rulec.games import rulings, subjects
from rulec.games.facts import Ruling
from rulec.games.game import Game
from rulec.games.trace import Entry, Reason
from rulec.games.trail import Trail, entry_of, number_of
from rulec.games.values import BadValue, describe
from rulec.runtime import plain, show


class Use(NamedTuple):
    """One value that the rules worked out, in one step of the game."""

    definition: ir.Definition
    reason: Reason
    step: Entry

    @property
    def subject_words(self) -> str:
        """As `override` takes them."""
        return ", ".join(map(_spelled, self.reason.subject))

    @property
    def whose(self) -> str:
        """Words that single this use out in the whole game."""
        return self.subject_words or f"entry {self.step.after}"

    def __str__(self) -> str:
        words = rulings.in_words(self.definition, self.reason.subject, self.reason.value)
        return words if self.reason.subject else f"{words} at entry {self.step.after}"

    def to_json(self) -> dict[str, Any]:
        return {
            "definition": self.definition.id,
            "subject": self.whose,
            "value": show(self.reason.value),
            "type": str(self.definition.type.present),
            "clause": (self.reason.origin or self.definition.origin).clause,
            "entry": number_of(self.step),
            "words": str(self),
        }


def overridable(game: Game, entry_id: int) -> list[Use]:
    """What an entry's card or play used, the likeliest to be overruled first."""
    return overridable_for(game, f"entry {entry_id}")


def overridable_for(game: Game, words: str) -> list[Use]:
    steps = _steps_named(game, words)
    if not steps:
        hint = "Name an entry that has been played. `rulec entries GAME` lists them."
        raise problem(f"Nothing that this game has played is called `{words}`.", hint=hint)
    numbers = {number_of(each) for each in steps}
    direct = {id(reason) for step in steps for reason in step.reasons}

    def remoteness(use: Use) -> tuple[bool, ...]:
        is_own = use.reason.adjustments or any(map(entry_of, use.reason.subject))
        return not is_own, id(use.reason) not in direct, use.definition.type in (ir.TRUTH, ir.TEXT)

    uses = _uses(game.rules._ir, steps)
    own = (e for e in uses if {None, *numbers}.issuperset(map(entry_of, e.reason.subject)))
    return sorted(own, key=remoteness)


def override(
    game: Game,
    definition: str,
    subject: str | Sequence[str],
    answer: object,
    because: str,
    by: str = "",
    entry: int | None = None,
) -> Ruling:
    """Records the ruling. `entry` narrows the search to what `overridable` gives for it."""
    return game._record(overruling(game, definition, subject, answer, entry), because, by)


def overruling(
    game: Game,
    definition: str,
    subject: str | Sequence[str],
    answer: object,
    entry: int | None = None,
) -> Ruling:
    """The ruling that `override` would record."""
    words = subject if isinstance(subject, str) else " ".join(subject)
    use = _only(_candidates(game, definition, words.strip(), entry), definition, words)
    return rulings.overriding(game._run, use.step, use.reason, answer)


def _candidates(game: Game, definition: str, words: str, entry: int | None) -> list[Use]:
    ruleset, trail = game.rules._ir, Trail(game._run)
    ids = {each.id for each in subjects.definitions_named(ruleset, definition)}
    if not ids:
        names = [each.name for each in ruleset.definitions]
        advice = "`rulec rule GAME --for SUBJECT` lists what can be overruled for an entry."
        raise problem(
            f"The rules define no `{definition}`.", hint=did_you_mean(definition, names, advice)
        )
    steps = game._run.entries if entry is None else trail.steps_of(entry)
    uses = _uses(ruleset, steps, ids)
    if not words:
        return uses
    if named := [use for use in uses if _is_called(game, use, words)]:
        return named
    within = {id(each) for each in _steps_named(game, words)}
    numbers = {each.fact.id for each in steps if each.fact and id(each) in within}
    if own := [use for use in uses if numbers & set(map(entry_of, use.reason.subject))]:
        return own
    return [
        use
        for use in _uses(ruleset, [each for each in steps if id(each) in within], ids)
        if not any(map(entry_of, use.reason.subject))
    ]


def _steps_named(game: Game, words: str) -> list[Entry]:
    """The steps of `play 14`, `entry 12`, `row 12` or a player's cards."""
    trail = Trail(game._run)
    if row := subjects.row_named(trail, words):
        number = entry_of(row.items[-1]) if row.items else None
        return trail.steps_of(number) if number else trail.episode(row)
    return [step for fact in subjects.facts_named(game, words) for step in trail.steps_of(fact.id)]


def _uses(ruleset: ir.Ruleset, steps: Iterable[Entry], ids: set[str] | None = None) -> list[Use]:
    """The latest use for each subject. A definition with none is a new matter in each entry."""
    found: dict[object, Use] = {}
    for step in steps:
        for reason in step.all_reasons():
            definition = ruleset.definition.get(reason.name)
            if definition and definition.type.core.form != "record":
                if ids is None or definition.id in ids:
                    found[reason.name, reason.subject or step.after] = Use(definition, reason, step)
    return list(found.values())


def _is_called(game: Game, use: Use, words: str) -> bool:
    subject, parameters = use.reason.subject, use.definition.parameters
    if subject and plain(words) == plain(use.subject_words):
        return True
    if len(parameters) == 1 and parameters[0].type.form == "kind":
        try:
            return bool(game._run.referee.values.value_of(parameters[0].type, words) == subject[0])
        except BadValue:
            pass
    return False


def _only(uses: Sequence[Use], definition: str, words: str) -> Use:
    whose = f" for `{words}`" if words else ""
    if not uses:
        hint = "Only what the game has already worked out can be overruled."
        raise problem(f"This game has not used `{definition}`{whose}.", hint=hint)
    if len(uses) > 1:
        names = (
            " and ".join(map(describe, e.reason.subject)) or f"entry {e.step.after}" for e in uses
        )
        hint = f"Say which with `--for`: {listed(names, 'or', 6)}."
        raise problem(f"This game has used `{definition}`{whose} {len(uses)} times.", hint=hint)
    return uses[0]


def _spelled(value: Any) -> str:
    return f"entry {entry_of(value)}" if entry_of(value) else show(value)
