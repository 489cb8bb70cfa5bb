"""Makes a game's draws from its secret, and records them."""

from __future__ import annotations

import hashlib
import itertools
import secrets
from collections.abc import Sequence

from attrs import evolve

from rulec import ir
from rulec.agents.players import seated
from rulec.diagnostics import problem
from rulec.draws import scheme
from rulec.draws.urns import Urn, arguments_by, is_drawn, one_line
from rulec.engine.autoplay import Lineup
from rulec.engine.facts import BY_THE_APP
from rulec.engine.run import Run
from rulec.games import starting
from rulec.games.game import RecordedGame
from rulec.runtime import Value
from rulec.storage.actions import Commit, Draw, Drawn, Note, Seeded

_LONGEST_WORDS = 500
_MOST_AT_ONCE = 5_000


def commit(game: RecordedGame, is_fair: bool = True) -> None:
    """Gives a game with chance its secret, unless it has one. A seed's is the same every time."""
    if not game.ruleset.has_chance:
        return
    notes: list[Note] = [] if is_fair or game.ledger.seeded else [Seeded()]
    if game.ledger.secret is None:
        from_seed = hashlib.sha256(f"seed {game.seed}".encode()).hexdigest()
        notes.append(Commit(secrets.token_hex(scheme.SECRET_BYTES) if is_fair else from_seed))
    game.commit(notes, game.run)


def commitment_of(game: RecordedGame) -> str | None:
    return scheme.commitment_of(secret) if (secret := game.ledger.secret) else None


def open_draws(run: Run) -> list[ir.Input]:
    return [each for each in run.accepted() if is_drawn(run.ruleset, each) and not each.is_setup]


def checked_words(words: str) -> str:
    if len(words) > _LONGEST_WORDS:
        raise problem(f"A draw's words are limited to {_LONGEST_WORDS} characters.")
    return one_line(words)


def draw(game: RecordedGame, input: ir.Input, words: str | None) -> Drawn:
    """Makes one entry by chance. A label that was drawn before keeps its words, and so its picks.

    With `words` None, only such labels can be drawn.
    """
    words = words and checked_words(words)
    with game.transaction():
        commit(game, not game.is_seeded)
        secret, earlier = game.ledger.secret or "", game.ledger.drawn
        entered = {each.id for each in game.ledger.facts if each.is_by_app}
        taken = {x.label for each in earlier if each.entry in entered for x in each.draws}
        words_of = {x.label: x.words for each in earlier for x in each.draws}
        draws: list[Draw] = []

        def pick(urn: Urn, _: object) -> Sequence[Value]:
            labels = (f"{urn.purpose}, no. {number}" for number in itertools.count(2))
            label = next(x for x in itertools.chain([urn.purpose], labels) if x not in taken)
            if (own := words_of.get(label, words)) is None:
                hint = "Roll some dice, or take a line of the chat, and give that as its words."
                raise problem("A draw needs words from outside.", hint=hint)
            if urn.size > len(urn.options):
                raise problem(f"There are too few to draw from for `{input.name}`.")
            numbers = scheme.numbers_of(secret, own, label)
            places = scheme.places_picked(numbers, len(urn.options), urn.size)
            draws.append(Draw(urn.slot, label, own, [*urn.names], [urn.names[x] for x in places]))
            return [urn.options[x] for x in places]

        was_revealed = game.ledger.is_revealed
        fact = game.run.fact_of(input.name, arguments_by(game.run, input, pick))
        fact = game.enter(evolve(fact, note=BY_THE_APP))
        # Knowing the secret is no help with a draw that only repeats one made before.
        in_time = [x for each in earlier if not each.is_late for x in each.draws]
        is_late = was_revealed and any(each not in in_time for each in draws)
        drawn = Drawn(fact.id, draws, said_of(game.run, fact.id), is_late)
        game.commit([drawn], game.run)
    return drawn


def draw_all_due(game: RecordedGame, words: str) -> None:
    """A draw is not due while the game would take another entry in its place."""
    for _ in range(_MOST_AT_ONCE):
        awaited = [each for each in game.run.accepted() if not each.can_wait]
        is_awaited = all(each.manner == "chance" for each in awaited)
        due = (x for x in open_draws(game.run) if (x.guard if x.can_wait else is_awaited))
        if (input := next(due, None)) is None:
            return
        draw(game, input, words)
    raise problem(f"These rules call for over {_MOST_AT_ONCE:,} draws in a row.")


def autoplay(game: RecordedGame, seed: int, words: str, lineup: Lineup | None = None) -> None:
    """The seed makes up the choices and what the dealer would see, and the secret the draws."""
    player = seated(game.rules, type(game.run.machine), lineup)
    player.start(seed, len(game.ledger.facts) + 1 if game.has_begun else 1)
    game.seed = seed if game.seed is None else game.seed
    while not (game.run.is_over or game.run.is_held_up):
        if (fact := player.next_fact(game.run)) is None:
            starting.autoplay(game, seed, lineup)  # It tells why the game is stuck.
        elif is_drawn(game.ruleset, input := game.ruleset.input[fact.input]):
            draw(game, input, words)
        else:
            game.enter(evolve(fact, note=BY_THE_APP))


def said_of(run: Run, entry: int) -> list[str]:
    """What the rules announced to everyone as they played this entry."""
    steps = (x for x in reversed(run.steps) if x.fact and x.fact.id == entry)
    step = next(steps, None)
    return [each.text for each in step.announcements if not each.listener] if step else []
