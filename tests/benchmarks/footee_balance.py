"""Measures Footee's house rules against their targets. Exits with 1 if one is missed.

python tests/benchmarks/footee_balance.py
"""

import itertools
import random
import statistics
import sys
from collections import defaultdict

from rulec import compiler
from rulec.engine.autoplay import Lineup
from rulec.simulation.seeded_games import PlainRunner, Series

COACH_GAMES = 20_000
FINAL_GAMES = 1_500
FINALISTS = 4
# By the length of a cycle: how many are screened, over how many games, and the most it may win.
CYCLES = {1: (20, 300, 45), 2: (190, 60, 60), 3: (150, 60, 60), 4: (150, 60, 60), 5: (150, 60, 60)}
STRONGEST = "Bootleg", "Smash", "End Around", "Checkdown", "Play Action", "Screen Pass", "Flood"


def games(rules, count, seed, cards=()):
    """Finished games between random franchises. Home calls `cards` in turn, if there are any."""
    lineup = Lineup(choices={("home", "play card"): cards} if cards else {})
    return map(PlainRunner(Series(rules, seed, lineup)).play, range(1, count + 1))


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


def cycles_of(rules, size):
    """All of one or two cards. Longer ones are drawn, most of them from the strongest cards."""
    cards = rules.ruleset.table["play card"].values
    if size <= 2:
        return list(itertools.combinations(cards, size))
    chance, drawn = random.Random(size), dict.fromkeys([STRONGEST[:size]])
    while len(drawn) < CYCLES[size][0]:
        drawn[tuple(chance.choices([*cards, *STRONGEST * 12], k=size))] = None
    return list(drawn)


def best_calls(rules, size):
    """The best few are measured again on another seed, since screening flatters the lucky."""
    _, count, most = CYCLES[size]
    screened = sorted(cycles_of(rules, size), key=lambda x: -wins_with(rules, x, count, seed=2)[0])
    for calls in screened[:FINALISTS]:
        overall, by_archetype = wins_with(rules, calls, FINAL_GAMES, seed=3)
        best = max(by_archetype, key=by_archetype.get)
        name = f"{' / '.join(calls)} wins, % (as {best}: {by_archetype[best]:.0f})"
        yield name, overall, 0, most


def show(title, figures):
    """Gives how many targets are missed."""
    print(title)
    missed = 0
    for name, value, least, most in figures:
        is_met = least <= value <= most
        missed += not is_met
        verdict = "met" if is_met else "MISSED"
        print(f"  {name:<92}{value:6.1f}  {least} to {most}: {verdict}", flush=True)
    return missed


def main():
    rules = compiler.load("footee")
    missed = show(f"Coach against coach, {COACH_GAMES:,} games", coach_figures(rules))
    show("The same games under the draft", coach_figures(compiler.load("footee@draft")))
    for size in CYCLES:
        missed += show(f"A cycle of {size}, against the coach", best_calls(rules, size))
    return min(missed, 1)


if __name__ == "__main__":
    sys.exit(main())
