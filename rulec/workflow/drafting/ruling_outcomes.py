"""What becomes of a game's rulings: which are open, which are recorded, and who is owed what."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Sequence
from pathlib import Path

from rulec.compiler import CompiledRules
from rulec.diagnostics import Diagnostic, RulecError
from rulec.engine.display import compact
from rulec.engine.facts import Ruling
from rulec.engine.privacy import privacy_of
from rulec.engine.rulings import answering
from rulec.engine.run import fold
from rulec.games.outcome_diff import Differences, differences
from rulec.storage.game_file import GameFile
from rulec.storage.ruling_record import Outcome, Recorded, key_of, read_record, write_record
from rulec.versions import read_folder
from rulec.workflow.drafting.context import Situation, situations_of
from rulec.workflow.drafting.notes import Precedent
from rulec.workflow.folders import lock


def open_situations(rules: CompiledRules, game: GameFile) -> list[Situation]:
    """The rulings that these rules still need, and that their record does not hold."""
    recorded = {each.key for each in read_record(rules.folder)}
    if all(key_of(game, each) in recorded for each in game.ledger.rulings):
        return []
    return [x for x in situations_of(game.ledger, rules) if key_of(game, x.ruling) not in recorded]


def precedent(game: GameFile, ruling: Ruling) -> Precedent:
    return Precedent(game.path.as_posix(), ruling.id, key_of(game, ruling))


def published(rules: CompiledRules, game: GameFile, ruling: Ruling) -> Ruling:
    """Gives a ruling as a rulebook may print it."""
    return privacy_of(rules).published_ruling(ruling, game.ledger.history, game.ledger.rulings)


def record(
    rules: CompiledRules, game: GameFile, rulings: Sequence[Ruling], outcome: Outcome
) -> Path:
    assert rules.folder
    stem, started = game.path.stem, game.header.started
    new = [
        Recorded(
            key_of(game, ruling),
            outcome,
            stem,
            started,
            x.id,
            x.date,
            x.by,
            x.clause,
            x.question,
            compact(x.answer),
            x.because,
            rules.version,
        )
        for ruling in rulings
        for x in [published(rules, game, ruling)]
    ]
    return _change_record(rules.folder, {each.key for each in new}, new)


def reopen(folder: Path, keys: Iterable[str]) -> None:
    _change_record(folder, set(keys), [])


def _change_record(folder: Path, unwanted: Collection[str], new: Sequence[Recorded]) -> Path:
    with lock(read_folder(folder)):
        kept = [each for each in read_record(folder) if each.key not in unwanted]
        return write_record(folder, [*kept, *new])


def withdrawn_one_offs(folder: Path, game: GameFile) -> list[Recorded]:
    """Lists this game's one-offs in the record that the game no longer has."""
    keys = {key_of(game, each) for each in game.ledger.rulings}
    own = (
        x
        for x in read_record(folder)
        if (x.game, x.started) == (game.path.stem, game.header.started)
    )
    return [
        x
        for x in own
        if x.outcome == "one-off" and x.key not in keys and x.number <= game.ledger.last_ruling
    ]


def lapsed(precedents: Iterable[Precedent]) -> list[Diagnostic]:
    """Reports each of a draft's rulings that has been withdrawn or changed.

    A game that has been moved cannot tell.
    """
    found = []
    for each in (each for each in precedents if Path(each.game).is_file()):
        try:
            game = GameFile.at(Path(each.game))
        except RulecError:
            continue
        if each.key not in (key_of(game, ruling) for ruling in game.ledger.rulings):
            message = (
                f"This draft was made from ruling {each.number}, which has since been withdrawn."
            )
            hint = "Discard the draft, and make it again from the rulings as they stand."
            found.append(Diagnostic(message, place=each.game, hint=hint))
    return found


def owed(game: GameFile, ruling: Ruling, right_answer: str) -> Differences:
    """The game as it was played, against how it would have gone. An override needs no answer."""
    rules, facts = game.compiled(), game.ledger.facts
    others = [each for each in game.ledger.rulings if each is not ruling]
    mended = fold(rules, facts, others)
    if not ruling.is_override:
        mended = fold(rules, facts, [*others, answering(mended, right_answer)])
    return differences(fold(rules, facts, game.ledger.rulings), mended)
