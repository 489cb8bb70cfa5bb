"""Options that several commands share. Each group reaches a command as one argument."""

from __future__ import annotations

import datetime
import functools
import inspect
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import click

from rulec.cli.terminal.console import FILE, messages
from rulec.compiler import CompiledRules, load
from rulec.engine.autoplay import Lineup, seed_or_new, side_named, sides_of
from rulec.entries.completion import Sources
from rulec.games.game import RecordedGame
from rulec.runtime import plain
from rulec.tabular.completing import Reply

if TYPE_CHECKING:
    from rulec.simulation.seeded_games import Series

Command = Callable[..., None]
Decorator = Callable[[Command], Command]


class ByHand(NamedTuple):
    setups: Sequence[Path]
    entries: Sequence[str]
    words: str | None
    stream_start: datetime.datetime | None


class Seating(NamedTuple):
    interactive: bool
    human: str | None
    own_dice: bool


def option_group(name: str, make: Callable[..., object], *options: Decorator) -> Decorator:
    """The command takes `name`, which `make` builds from the options named as its parameters."""

    def decorate(command: Command) -> Command:
        @functools.wraps(command)
        def run(**given: object) -> None:
            values = [given.pop(each) for each in inspect.signature(make).parameters]
            command(**given, **{name: make(*values)})

        decorated: Command = run
        for option in reversed(options):
            decorated = option(decorated)
        return decorated

    return decorate


def _lineup(strategies: Sequence[str], choices: Sequence[str], generator: str) -> Lineup:
    by_side = dict(each.rpartition("=")[::2] for each in strategies)
    fixed = {}
    for choice in choices:
        target, equals, values = choice.partition("=")
        if not equals or not values.strip():
            raise click.BadParameter(f"`{choice}` should be WHAT=VALUE.", param_hint="--choose")
        side, _, name = target.rpartition(":")
        fixed[side.strip(), name.strip().replace("_", " ")] = values.split(",")
    return Lineup({side.strip(): name.strip() for side, name in by_side.items()}, fixed, generator)


def _reply(settle: Sequence[str], confirm: bool) -> Reply:
    if wrong := next((x for x in settle if not x.rpartition("=")[0].strip()), None):
        raise click.BadParameter(f"`{wrong}` should be NAME=ANSWER.", param_hint="--settle")
    pairs = (each.rpartition("=") for each in settle)
    return Reply([(name.strip(), answer.strip()) for name, _, answer in pairs], confirm)


def _outside_words(
    context: click.Context, option: click.Parameter, words: str | None
) -> str | None:
    if words is not None and not words.strip():
        raise click.BadParameter("Give some words, such as a roll of dice or a line of the chat.")
    return words


def by_name(
    context: click.Context, option: click.Parameter, typed: Sequence[str]
) -> dict[str, str]:
    if wrong := next((each for each in typed if "=" not in each), None):
        raise click.BadParameter(f"`{wrong}` should be NAME=VALUE.")
    pairs = [(name.strip(), value.strip()) for name, _, value in (x.partition("=") for x in typed)]
    if len(dict(pairs)) < len(pairs):
        raise click.BadParameter("One named value is set twice.")
    return dict(pairs)


settings = click.option(
    "--set",
    "settings",
    multiple=True,
    metavar='"NAME=VALUE"',
    callback=by_name,
    help="Play with a named value changed. No draft is written.",
)
game_count = click.option(
    "--games", type=click.IntRange(1), default=1_000, metavar="N", help="1,000 by default."
)
lineup = option_group(
    "lineup",
    _lineup,
    click.option(
        "--strategy",
        "strategies",
        multiple=True,
        metavar="[SIDE=]NAME",
        help="Play a side, or all, by a strategy of the rules, `random`, `search` or `search:N`.",
    ),
    click.option(
        "--choose",
        "choices",
        multiple=True,
        metavar="[SIDE:]WHAT=VALUE,…",
        help='Fix a choice, taking the values in turn: "home:play card=Slant,Curl".',
    ),
    click.option(
        "--generator", default="", metavar="NAME", help="Deal from one of the extreme generators."
    ),
)
sources = option_group(
    "sources",
    lambda players, checklist: Sources(players, checklist),
    click.option("--players", type=FILE, help="A table of players, to fill in cards."),
    click.option("--checklist", type=FILE, help="A product's cards, to look up or to deal from."),
)
reply = option_group(
    "reply",
    _reply,
    click.option(
        "--settle",
        metavar="NAME=ANSWER",
        multiple=True,
        help="Answer a question about the cards, for every game of their product.",
    ),
    click.option("--confirm", is_flag=True, help="Take the guess for each other such question."),
)
by_hand = option_group(
    "by_hand",
    ByHand,
    click.option(
        "--setup", "setups", type=FILE, multiple=True, help="A set-up table, or a folder of them."
    ),
    click.option(
        "--enter", "entries", multiple=True, metavar='"INPUT: VALUE, …"', help="Make one entry."
    ),
    click.option(
        "--draw",
        "words",
        metavar="WORDS",
        callback=_outside_words,
        help="Make every draw that falls due, with these words from outside.",
    ),
    click.option(
        "--stream-start",
        type=click.DateTime(["%Y-%m-%d %H:%M:%S", "%Y-%m-%d %H:%M", "%Y-%m-%dT%H:%M:%S"]),
        metavar='"DATE TIME"',
        help="When the video begins, by this computer's clock.",
    ),
)
seating = option_group(
    "seating",
    Seating,
    click.option("--interactive", "-i", is_flag=True, help="Play in the terminal."),
    click.option(
        "--human",
        metavar="SIDE",
        help="With --interactive: the side you play, or `both`. The first by default.",
    ),
    click.option("--own-dice", is_flag=True, help="With --interactive: type in your rolls."),
)
games = click.option(
    "--games",
    type=FILE,
    multiple=True,
    metavar="GAME",
    help="A saved game, or a folder of them. By default, those here and in games/.",
)


viewer = click.option(
    "--as", "viewer", metavar="SIDE", help="Show only what this side sees, or `nobody`."
)


def seen_as(game: RecordedGame, viewer: str | None) -> RecordedGame:
    """Whoever holds the file and names no side is the dealer, and sees all."""
    if viewer is None:
        return game
    is_nobody = plain(viewer) == "nobody" and "nobody" not in map(plain, sides_of(game.ruleset))
    side = None if is_nobody else side_named(game.ruleset, viewer, "nobody")
    return game.turned_up(side).published(side)


def rules_with(ruleset: str, settings: Mapping[str, str]) -> CompiledRules:
    if not settings:
        return load(ruleset)
    from rulec.workflow.sweeping import with_values

    return with_values(load(ruleset), settings)


def series_of(
    versions: Sequence[CompiledRules], seed: int | None, lineup: Lineup, sources: Sources
) -> list[Series]:
    """The same made-up games under each version. It tells the seed, and what the deck lacks."""
    from rulec.simulation.checklist_deck import read_deck
    from rulec.simulation.seeded_games import Series

    deck = read_deck(versions[0], sources) if sources.names_a_file else None
    seed = seed_or_new(seed)
    messages([*(deck.notices if deck else ()), f"Seed {seed}"])
    return [Series(each, seed, lineup, deck) for each in versions]
