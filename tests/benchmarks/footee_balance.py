"""Measures Footee's house rules against their targets. Exits with 1 if version 2.1 misses one.

python tests/benchmarks/footee_balance.py
"""

import itertools
import statistics
import sys
from collections import defaultdict

from rulec import compiler, ir
from rulec.engine.autoplay import Lineup
from rulec.simulation.seeded_games import FastRunner, Series

COACH_GAMES = 20_000
SCREENING_GAMES = {1: 600, 2: 200}
FINAL_GAMES = 3_000
FINALISTS = {1: 3, 2: 8}
MOST_WINS = {1: 45, 2: 60}


def games(rules, count, seed, cards=()):
    """Finished games between random franchises. Home calls `cards` in turn, if there are any."""
    lineup = Lineup(choices={("home", "play card"): cards} if cards else {})
    return map(FastRunner(Series(rules, seed, lineup)).play, range(1, count + 1))


def percent(truths):
    return 100 * statistics.fmean(truths)


def coach_figures(rules):
    """Each figure's name, value and target range."""
    gains, explosives, plays, points, wins = [], [], [], [], defaultdict(list)
    for game in games(rules, COACH_GAMES, seed=1):
        snaps, score, archetype = game.scrimmage_plays(), game.score_of, game.archetype_of
        gains += [3 <= snap.yards <= 13 for snap in snaps if snap.yards > 0]
        explosives += [snap.yards for snap in snaps if snap.explosive]
        plays.append(len(snaps))
        points.append(sum(score.values()))
        for side, other in itertools.permutations(score):
            if archetype[side] != archetype[other]:
                wins[archetype[side]].append(score[side] > score[other])
    return [
        ("gains of 3 to 13 yards, %", percent(gains), 70, 100),
        ("median explosive result", statistics.median(explosives), 12, 20),
        ("scrimmage plays a game", statistics.fmean(plays), 70, 130),
        ("points a game", statistics.fmean(points), 25, 60),
        *((f"{name} wins, %", percent(won), 40, 60) for name, won in sorted(wins.items())),
    ]


def wins_with(rules, cards, count, seed):
    """Home's share of the decided games: of all, and by its archetype."""
    wins = defaultdict(list)
    for game in games(rules, count, seed, cards):
        if game.score_of["home"] != game.score_of["away"]:
            wins[game.archetype_of["home"]].append(game.score_of["home"] > game.score_of["away"])
    by_archetype = {name: percent(won) for name, won in wins.items()}
    return percent(itertools.chain(*wins.values())), by_archetype


def best_calls(rules, size):
    """The best few are measured again on another seed, since screening flatters the lucky."""
    cards = [ir.plain_value(row.cells[0]) for row in rules.ruleset.table["play card"].rows]
    screened = sorted(
        itertools.combinations(cards, size),
        key=lambda calls: -wins_with(rules, calls, SCREENING_GAMES[size], seed=2)[0],
    )
    for calls in screened[: FINALISTS[size]]:
        overall, by_archetype = wins_with(rules, calls, FINAL_GAMES, seed=3)
        best = max(by_archetype, key=by_archetype.get)
        name = f"{' / '.join(calls)} wins, % (as {best}: {by_archetype[best]:.0f})"
        yield name, overall, 0, MOST_WINS[size]


def show(title, figures):
    """Gives how many targets are missed."""
    print(title)
    missed = 0
    for name, value, least, most in figures:
        is_met = least <= value <= most
        missed += not is_met
        verdict = "met" if is_met else "MISSED"
        print(f"  {name:<68}{value:6.1f}  {least} to {most}: {verdict}", flush=True)
    return missed


def main():
    rules = compiler.load("footee")
    missed = show(f"Coach against coach, {COACH_GAMES:,} games", coach_figures(rules))
    show("The same games under the draft", coach_figures(compiler.load("footee@draft")))
    missed += show("One card on every down, against the coach", best_calls(rules, 1))
    missed += show("Two cards in turn, against the coach", best_calls(rules, 2))
    return min(missed, 1)


if __name__ == "__main__":
    sys.exit(main())
