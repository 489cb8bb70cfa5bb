"""Every draw of a game as the public may read it, and the checks that such a list must pass."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import Literal

from attrs import Factory, evolve, frozen

from rulec.draws import scheme
from rulec.draws.drawing import commitment_of, said_of
from rulec.draws.urns import Urn, arguments_by, is_concealed, is_drawn
from rulec.engine.display import compact
from rulec.engine.facts import Fact
from rulec.engine.privacy import privacy_of
from rulec.engine.run import Run
from rulec.english import capitalised
from rulec.games.game import RecordedGame
from rulec.runtime import Value
from rulec.storage.actions import Drawn

Maker = Literal["secret", "dealer", "seed", "advice"]
"""What made a draw: the committed secret, a real wheel, a seed or the rules' own generator."""

MAKERS: dict[Maker, str] = {
    "secret": "drawn from the secret",
    "dealer": "typed in",
    "seed": "made by the app from a seed",
    "advice": "made up by the app",
}
NOT_FAIR = "This game was played from a seed, so it is not a fair draw."
_LATE = "It was drawn after the game had once ended, when the secret may have been out."
_OUTDATED = "A later correction changed what there was to draw from."
_SECRET = re.compile(f"[0-9a-f]{{{2 * scheme.SECRET_BYTES}}}")

_Played = dict[str, tuple[Urn, list[str]]]
"""By slot, the urns of one played entry, with the names of what it holds."""


@frozen
class ListedDraw:
    """Its fields are keys of `rulec verify --json`. Only a draw by the secret has `words`."""

    label: str
    words: str | None
    options: Sequence[str]
    picked: Sequence[str]
    stands: bool
    by: Maker = "secret"
    said: Sequence[str] = Factory(list)
    cautions: Sequence[str] = Factory(list)


@frozen
class Account:
    """`faults` are those that only the game's file or the record's page can show."""

    commitment: str | None
    secret: str | None
    is_seeded: bool
    draws: Sequence[ListedDraw]
    faults: Sequence[str] = ()

    def checked(self) -> Account:
        return evolve(self, faults=[*dict.fromkeys([*self.faults, *_faults_in(self)])])


def account_of(game: RecordedGame) -> Account:
    """Checks a game's draws with its secret, and then withholds all that is not yet public."""
    listed, faults = list[tuple[str, ListedDraw]](), list[str]()
    played, drawn = _played_urns(game.run), {each.entry: each for each in game.ledger.drawn}
    standing = {each.id: each for each in game.ledger.facts}
    for fact in game.ledger.history:
        if (input := game.ruleset.input.get(fact.input)) and input.manner == "chance":
            urns = played.get(fact.id) if standing.get(fact.id) == fact else None
            if fact.is_by_app and fact.id in drawn:
                own = [*_by_the_secret(game.run, drawn.pop(fact.id), urns, faults)]
            else:
                own = [*_by_other_means(game, fact, urns)]
            listed += ((fact.input, each) for each in own)
    listed += (("", x) for each in drawn.values() for x in _by_the_secret(game.run, each, None, []))
    draws = [each for _, each in listed]
    whole = Account(commitment_of(game), game.ledger.secret, game.is_seeded, draws, faults)
    if game.is_settled:
        return whole.checked()
    hidden = {name for name, _ in listed if not game.run.is_over and is_concealed(game.run, name)}
    draws = [evolve(x, options=[], picked=[]) if name in hidden else x for name, x in listed]
    return evolve(whole.checked(), secret=None, draws=draws)


def _played_urns(run: Run) -> dict[int, _Played]:
    """Replays the game, to find what each chance entry had to pick from."""
    found: dict[int, _Played] = {}
    for step, twin in zip(run.steps, run.retraced(), strict=False):
        if step.fact and (input := run.ruleset.input[step.input]).manner == "chance":
            urns = found[step.fact.id] = {}

            def note(
                urn: Urn, held: Sequence[Value] | None, urns: _Played = urns
            ) -> Sequence[Value]:
                urns[urn.slot] = urn, [urn.names[urn.options.index(x)] for x in held or ()]
                return held or ()

            arguments_by(twin, input, note, step.arguments)
    return found


def _by_the_secret(
    run: Run, drawn: Drawn, urns: _Played | None, faults: list[str]
) -> Iterator[ListedDraw]:
    for draw in drawn.draws:
        urn, held = (urns or {}).get(draw.slot, (None, None))
        if held not in (None, draw.picked):
            faults.append(f"Entry {drawn.entry} does not hold what was drawn for “{draw.label}”.")
        cautions = [_LATE] * drawn.is_late + [_OUTDATED] * bool(urn and urn.names != draw.options)
        said = drawn.said if urns is None else said_of(run, drawn.entry)
        said = said if draw is drawn.draws[-1] else []
        stands = held == draw.picked
        yield ListedDraw(
            draw.label, draw.words, draw.options, draw.picked, stands, "secret", said, cautions
        )


def _by_other_means(game: RecordedGame, fact: Fact, urns: _Played | None) -> Iterator[ListedDraw]:
    input = game.ruleset.input[fact.input]
    by: Maker = "dealer"
    is_made_up = any(x.first <= fact.id <= x.last for x in game.ledger.seeded) and not fact.time
    if fact.is_by_app or is_made_up:
        by = "seed" if is_drawn(game.ruleset, input) else "advice"
    if urns is None:
        is_private = privacy_of(game.rules).is_read_by(input.event.parameters)
        parameters = [x for x in input.event.parameters if x.name in fact.arguments]
        shown = (
            x for x in parameters if not is_private or x.type.core.form not in ("text", "record")
        )
        picked = [compact({each.name: fact.arguments[each.name] for each in shown})]
        yield ListedDraw(capitalised(input.name), None, [], picked, False, by)
    for place, (urn, held) in enumerate((urns or {}).values(), 1):
        said = said_of(game.run, fact.id) if place == len(urns or ()) else []
        yield ListedDraw(urn.purpose, None, urn.names, held, True, by, said)


def _faults_in(account: Account) -> Iterator[str]:
    secret, own = account.secret, [each for each in account.draws if each.words is not None]
    if account.is_seeded:
        yield NOT_FAIR
    elif any(each.by == "seed" for each in account.draws):
        yield "The app made a draw that is not on record, so it cannot be checked."
    if secret is None:
        if own:
            yield "The secret is not revealed yet, so the draws cannot be checked."
        return
    if not _SECRET.fullmatch(secret) or scheme.commitment_of(secret) != account.commitment:
        yield "The secret is not the one that was committed to."
        return
    words_of: dict[str, str] = {}
    for draw in own:
        if words_of.setdefault(draw.label, words := draw.words or "") != words:
            yield f"“{draw.label}” was drawn again with other words."
        size = min(max(len(draw.picked), 1), len(draw.options))
        places = scheme.places_picked(
            scheme.numbers_of(secret, words, draw.label), len(draw.options), size
        )
        if not places or [draw.options[each] for each in places] != [*draw.picked]:
            yield f"“{draw.label}” does not follow from the secret and its words."
