"""The later entries that a correction makes void, since a choice would pass to another side."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator, Sequence

from rulec.diagnostics import RulecError
from rulec.engine.run import fold
from rulec.games.game import RecordedGame
from rulec.storage.actions import Action, Remove
from rulec.storage.ledger import Ledger


def with_lapses(game: RecordedGame, actions: Sequence[Action]) -> list[Action]:
    """They are written down with the change, so that the records replay the same for good."""
    if not any(each.manner == "chosen" for each in game.ruleset.inputs):
        return list(actions)
    ledger, before = game.ledger.after(actions), dict(_choosers(game, game.ledger))
    moved = (id for id, side in _choosers(game, ledger) if before.get(id, side) != side)
    if (first := next(moved, None)) is None:
        return list(actions)
    later = ledger.facts[[each.id for each in ledger.facts].index(first) :]
    return [*actions, *(Remove(x.id, is_lapse=True) for x in later if not game.run.is_setup(x))]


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
