"""Changes that reach back into a game, as actions for its ledger, and what each would do."""

from __future__ import annotations

from collections.abc import Sequence

from attrs import evolve

from rulec.diagnostics import problem
from rulec.engine.display import compact
from rulec.engine.facts import Fact, Ruling
from rulec.games.consequences import with_lapses, with_rulings_kept
from rulec.games.game import RecordedGame
from rulec.games.outcome_diff import Differences, differences
from rulec.storage.actions import Action, Correct, Enter, MakeRuling, Remove, Undo, Withdraw


def correcting(game: RecordedGame, number: int, fact: Fact) -> list[Action]:
    """The entry keeps its number, and so whatever is attached to it."""
    old = game.ledger.fact(number)
    if (fact.input, fact.arguments) == (old.input, old.arguments):
        raise problem(f"Entry {number} already says this: {old.words}.")
    return with_lapses(
        game, with_rulings_kept(game, old, evolve(fact, id=number, place=old.place, time=old.time))
    )


def inserting(game: RecordedGame, before: int, fact: Fact) -> list[Action]:
    return with_lapses(game, [Enter(game.ledger.numbered([fact])[0], game.ledger.fact(before).id)])


def place_for(game: RecordedGame, fact: Fact) -> Fact | None:
    """The latest entry that closed something, and before which the rules would take `fact`."""
    (fact,), steps, found = game.ledger.numbered([fact]), game.run.steps, None
    for step, twin in zip(steps, game.run.retraced(), strict=False):
        input = game.ruleset.input[step.input]
        if step.fact and input.manner == "default" and twin.would_take(fact):
            found = step.fact
    return found


def removing(game: RecordedGame, number: int) -> list[Action]:
    return with_lapses(game, [Remove(game.ledger.fact(number).id)])


def withdrawing(game: RecordedGame, number: int) -> list[Action]:
    return with_lapses(game, [Withdraw(game.ledger.ruling(number).id)])


def overruling(game: RecordedGame, ruling: Ruling) -> list[Action]:
    return with_lapses(game, [MakeRuling(ruling)])


def preview(game: RecordedGame, actions: Sequence[Action]) -> Differences:
    """Changes nothing. It refuses what `apply` would."""
    return differences(game.run, game.preview(actions))


def apply(game: RecordedGame, actions: Sequence[Action]) -> Differences:
    run = game.preview(actions)
    found = differences(game.run, run)
    game.commit(actions, run)
    return found


def described(game: RecordedGame, actions: Sequence[Action]) -> str:
    """What a change does, for someone about to make it or take it back."""
    if isinstance(actions[0], Undo):
        return f"take back: {described(game, game.ledger.changes[-len(actions) :])}"
    return _described(game, actions[0]) + lapse_note(actions)


def lapse_note(actions: Sequence[Action]) -> str:
    if not (lapsed := [x.fact_id for x in actions if isinstance(x, Remove) and x.is_lapse]):
        return ""
    return f", and drop entry {lapsed[0]} and all after it, since that choice must be made anew"


def _described(game: RecordedGame, action: Action) -> str:
    match action:
        case Enter(fact, None):
            return f"entry {fact.id} ({fact.words})"
        case Enter(fact, before):
            return f"insert entry {fact.id} before entry {before} ({fact.words})"
        case Correct(fact):
            return f"correct entry {fact.id} ({fact.words})"
        case Remove(number):
            words = [f" ({each.words})" for each in game.ledger.facts if each.id == number]
            return f"remove entry {number}{''.join(words)}"
        case Withdraw(number):
            return f"withdraw ruling {number}"
        case MakeRuling(ruling):
            return f"ruling {ruling.id}, that it is {compact(ruling.answer)} ({ruling.question})"
    return "take the seats"
