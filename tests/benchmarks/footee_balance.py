"""Measures Footee's house rules against their targets. Exits with 1 if one is missed.

python tests/benchmarks/footee_balance.py [RULESET]
"""

import itertools
import random
import sys

from rulec import compiler
from rulec.parallel import pool
from rulec.simulation.seeded_games import Series
from rulec.simulation.simple_strategies import against_the_usual, lead_of, simple_entrants
from rulec.simulation.simulate import statistics_of
from rulec.simulation.tournament import Entrant, tournament_of

COACH_GAMES, SCREENING_GAMES, CLIMBING_GAMES, FINAL_GAMES = 20_000, 200, 3_000, 10_000
MOST_WINS = 55
FINALISTS, CYCLES_OF_A_LENGTH, CLIMBS = 4, 150, 4
PLAYS, COVERS = "play card", "cover card"
STRONGEST = {
    PLAYS: ["Bootleg", "End Around", "Slot Attack", "Smash", "Play Action", "Flood", "Checkdown"],
    COVERS: ["Blitz", "Cover 6", "Nickel Blitz", "Dime Shell", "Hard Flat", "Zone Coverage"],
}


def coach_figures(rules, executor):
    """Each figure's name, value and target range."""
    result = statistics_of(Series(rules, 1), COACH_GAMES, executor)
    rows = {each.name: each.rows for each in result.statistics}
    wins = sorted(rows["wins against other archetypes"], key=lambda each: each.group)
    return [
        ("gains of 3 to 13 yards, %", 100 * rows["gains of 3 to 13 yards"][0].share, 70, 100),
        ("median explosive result", rows["explosive result"][0].median, 12, 20),
        ("scrimmage plays a game", rows["scrimmage plays a game"][0].mean, 70, 130),
        ("points a game", rows["points a game"][0].mean, 25, 60),
        *((f"{each.group} wins, %", 100 * each.share, 40, 60) for each in wins),
    ]


class Challenger:
    """Looks for calls that beat the coach. All else is left to the coach's own advice."""

    def __init__(self, rules, executor):
        self.rules, self.executor, self.seeds = rules, executor, itertools.count(2)

    def ranked(self, entrants, games):
        """Each round has a new seed, since screening flatters the lucky."""
        series, pairings = Series(self.rules, next(self.seeds)), against_the_usual(entrants)
        shares = map(lead_of, tournament_of(series, pairings, games, self.executor).matches)
        return sorted(zip(shares, entrants, strict=True), key=lambda each: -each[0])

    def best(self, entrants, games=SCREENING_GAMES):
        finalists = [each for _, each in self.ranked(entrants, games)[:FINALISTS]]
        share, entrant = self.ranked(finalists, FINAL_GAMES)[0]
        return entrant.name, 100 * share, 0, MOST_WINS

    def cycles(self, size):
        """All of one or two cards. Longer ones are drawn, most of them from the strongest cards."""
        cards, chance = self.rules.ruleset.table[PLAYS].values, random.Random(size)
        found = [*itertools.combinations(cards, size)] if size <= 2 else []
        while size > 2 and len(found) < CYCLES_OF_A_LENGTH:
            found.append(chance.choices([*cards, *STRONGEST[PLAYS] * 12], k=size))
        return [Entrant(f"in turn: {' / '.join(each)}", choices={PLAYS: each}) for each in found]

    def climbed(self, kinds):
        """Gives a mix one more share of some card, or one fewer, for as long as that helps."""
        bags = {each: STRONGEST[each][:5] for each in kinds}
        for _ in range(CLIMBS * len(kinds)):
            steps = [bags, *(x for kind in kinds for x in _neighbours(bags, kind))]
            entrants = [*map(_mix, steps)]
            bags = steps[entrants.index(self.ranked(entrants, CLIMBING_GAMES)[0][1])]
        return self.best([_mix(bags)])


def _neighbours(bags, kind):
    for card in STRONGEST[kind]:
        yield {**bags, kind: [*bags[kind], card]}
        if card in bags[kind] and len(bags[kind]) > 1:
            rest = [*bags[kind]]
            rest.remove(card)
            yield {**bags, kind: rest}


def _mix(bags):
    turns = {x: random.Random(0).sample(y * 60, len(y) * 60) for x, y in bags.items()}
    words = "; ".join(", ".join(sorted(each)) for each in bags.values())
    return Entrant(f"at random: {words}", choices=turns)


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


def challenges(rules, executor):
    challenger = Challenger(rules, executor)
    yield from (challenger.best(challenger.cycles(size)) for size in (1, 2, 3, 4, 5, 7))
    simple = simple_entrants(Series(rules, 0), CLIMBING_GAMES, executor)
    yield challenger.best(simple, CLIMBING_GAMES)
    yield from map(challenger.climbed, ([PLAYS], [COVERS], [PLAYS, COVERS]))


def main(ruleset="footee"):
    rules = compiler.load(ruleset)
    with pool(None) as executor:
        missed = show(f"Coach against coach, {COACH_GAMES:,} games", coach_figures(rules, executor))
        draft = compiler.load("footee@draft")
        show("The same games under the draft", coach_figures(draft, executor))
        missed += show("The best found against the coach, wins in %", challenges(rules, executor))
    return min(missed, 1)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
