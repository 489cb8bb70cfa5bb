"""What follows from a correction: later entries that it makes void, and rulings that it keeps."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator, Sequence

from attrs import evolve

from rulec.diagnostics import RulecError
from rulec.engine.facts import Fact
from rulec.engine.rulings import unanswered
from rulec.engine.run import Asked, fold
from rulec.engine.tracer import matter
from rulec.engine.views import face_down
from rulec.english import is_respelling
from rulec.games.game import RecordedGame
from rulec.serialise import Json
from rulec.storage.actions import Action, Correct, MakeRuling, Remove
from rulec.storage.ledger import Ledger


def with_lapses(game: RecordedGame, actions: Sequence[Action]) -> list[Action]:
    """A choice is void if it would pass to another side, or is still face down.

    They are written down with the change, so that the records replay the same for good.
    """
    if not any(each.manner == "chosen" for each in game.ruleset.inputs):
        return list(actions)
    ledger, before = game.ledger.after(actions), dict(_choosers(game, game.ledger))
    void = {id for id, side in _choosers(game, ledger) if before.get(id, side) != side}
    void |= {each.fact.id for each in face_down(game.run) if each.fact}
    first = next((place for place, x in enumerate(ledger.facts) if x.id in void), len(ledger.facts))
    later = ledger.facts[first:]
    return [*actions, *(Remove(x.id, is_lapse=True) for x in later if not game.run.is_setup(x))]


def with_rulings_kept(game: RecordedGame, old: Fact, new: Fact) -> list[Action]:
    """The correction, and new grounds for each ruling that only a mended spelling would unseat."""
    actions: list[Action] = [Correct(new)]
    used = game.run.tracer.used_rulings
    rulings = {
        matter(x.definition, x.subject): x
        for x in game.ledger.rulings
        if x.id in used and not x.is_override
    }
    while rulings and _is_respelled(dict(old.arguments), dict(new.arguments)):
        run = game.preview(actions)
        if not isinstance(run.stop, Asked):
            break
        asked = unanswered(run.tracer, run.stop.question)
        ruling = rulings.pop(matter(asked.definition, asked.subject), None)
        if ruling is None or not _is_respelled(ruling.seen, asked.seen):
            break
        kept = evolve(ruling, subject=asked.subject, seen=asked.seen, question=asked.question)
        actions.append(MakeRuling(kept, is_carried=True))
    return actions


def _is_respelled(old: Json, new: Json) -> bool:
    if isinstance(old, str) and isinstance(new, str):
        return is_respelling(old, new)
    if isinstance(old, list) and isinstance(new, list):
        return len(old) == len(new) and all(map(_is_respelled, old, new))
    if isinstance(old, dict) and isinstance(new, dict):
        return all(_is_respelled(value, new.get(name)) for name, value in old.items())
    return old == new


def _choosers(game: RecordedGame, ledger: Ledger) -> Iterator[tuple[int, str | None]]:
    """Who makes each choice, up to and with the first that the game is not ready for."""
    with contextlib.suppress(RulecError):
        run = fold(game.rules, [], ledger.rulings)
        for fact in ledger.facts:
            input = game.ruleset.input.get(fact.input)
            is_choice = input is not None and input.manner == "chosen"
            if input and is_choice and not run.is_over:
                yield fact.id, run.chooser(input)
            run.play([fact])
            if is_choice and run.unplayed:
                return
