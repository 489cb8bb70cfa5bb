"""Each side of the benchmark that plays whole games, as a function from a game's number to it."""

import functools
import statistics

from rulec.engine.autoplay import Autoplayer, Lineup
from rulec.engine.holidays import HolidayDesk
from rulec.simulation import simulate
from rulec.simulation.seeded_games import Series, batches, game_length
from tests import reference
from tests.benchmarks import footee_by_hand

SEED = 1
HAND_WRITTEN_VERSION = "2.3"


def tallied(series, count):
    """What each worker of `rulec simulate` does."""
    for numbers in batches(count, _length(series.rules, series.lineup.strategies.get("", ""))):
        simulate._total(series, numbers)


@functools.cache
def _length(rules, strategy):
    return game_length(Series(rules, SEED, Lineup({"": strategy})))


def on_machine(rules, build):
    machine_class = rules.loaded(build).machine
    player, desk = Autoplayer(rules.ruleset, machine_class), HolidayDesk()
    desk.ask = player.answer

    def play(number):
        player.start(SEED, number)
        player.play_out(machine := machine_class(desk))
        return machine

    return play


def on_interpreter(rules):
    return lambda number: reference.play(rules.ruleset, SEED, number)


def by_hand(number):
    return footee_by_hand.Game(number).play()


_FOOTEE_FIGURES = {
    "points": lambda snaps: snaps[-1].home + snaps[-1].away,
    "snaps": len,
    "punts": lambda snaps: sum(each.sort == "punt" for each in snaps),
    "sacks": lambda snaps: sum(each.result == "sack" for each in snaps),
    "turnovers": lambda snaps: sum(each.result == "turnover" for each in snaps),
    "explosive plays": lambda snaps: sum(each.explosive for each in snaps),
    "passing yards": lambda snaps: sum(each.yards for each in snaps if each.sort == "pass"),
    "rushing yards": lambda snaps: sum(each.yards for each in snaps if each.sort == "run"),
}


def footee_differences(one, other, games):
    """The figures whose averages lie over four standard errors apart. The dice are not shared."""
    logs = [[play(number).snaps for number in range(1, games + 1)] for play in (one, other)]
    found = {}
    for name, figure in _FOOTEE_FIGURES.items():
        a, b = (statistics.NormalDist.from_samples(map(figure, each)) for each in logs)
        if abs(a.mean - b.mean) > 4 * (a - b).stdev / games**0.5:
            found[name] = a.mean, b.mean
    return found
