"""The options that say how the computer plays."""

from __future__ import annotations

from collections.abc import Sequence

import click

from rulec.engine.autoplay import Lineup

strategy_option = click.option(
    "--strategy",
    "strategies",
    multiple=True,
    metavar="[SIDE=]NAME",
    help="Play a side, or all, by one of the ruleset's strategies, or `random`.",
)
choose_option = click.option(
    "--choose",
    "choices",
    multiple=True,
    metavar="[SIDE:]WHAT=VALUE,…",
    help='Fix a choice, taking the values in turn: "home:play card=Slant,Curl".',
)
generator_option = click.option(
    "--generator", default="", metavar="NAME", help="Deal from one of the extreme generators."
)


def lineup_of(strategies: Sequence[str], choices: Sequence[str], generator: str) -> Lineup:
    by_side = dict(each.rpartition("=")[::2] for each in strategies)
    fixed = {}
    for choice in choices:
        target, equals, values = choice.partition("=")
        if not equals or not values.strip():
            raise click.BadParameter(f"`{choice}` should be WHAT=VALUE.", param_hint="--choose")
        side, _, name = target.rpartition(":")
        fixed[side.strip(), name.strip().replace("_", " ")] = values.split(",")
    return Lineup({side.strip(): name.strip() for side, name in by_side.items()}, fixed, generator)
