"""Most tests hold internal `CompiledRules`. These pass them through the public API."""

from pathlib import Path

import rulec
from rulec.explain.overridable import overruling
from rulec.storage.game_file import About, GameFile, Header


def _public(function):
    return lambda rules, *more, **options: function(rulec.Rules(rules), *more, **options)


new_game, play, simulate = map(_public, (rulec.Game, rulec.play, rulec.simulate))
assert_sound, whole_games = map(_public, (rulec.assert_sound, rulec.whole_games))


def inside(game):
    """The `RecordedGame` behind a `rulec.Game`."""
    return game._game


def override(game, definition, subject, answer, because, by=""):
    return inside(game).rule(overruling(inside(game), definition, subject, answer), because, by)


def file_of(game):
    """A game as drafting reads it."""
    game = inside(game)
    about = About(game.rules.name, game.rules.version, game.seed)
    return GameFile(
        game.path or Path("the game"), Header(about, "", "", {}, {}, {}), game.ledger, None
    )
