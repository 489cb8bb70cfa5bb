"""How time and memory grow with a tenfold ruleset, 200 amendments and a tenfold game.

Run `python -m tests.benchmarks.scaling`. Times are processor seconds, the least of three runs.
"""

import re
import time
import tracemalloc

from attrs import evolve

import rulec
from rulec import compiler
from rulec.codegen import Build
from rulec.diagnostics import Source
from rulec.syntax import parse
from rulec.versions import assembly, bundled_rulesets, read_folder
from tests import facades
from tests.reference.writing import SMALL_GAME

LEAGUE = read_folder(bundled_rulesets() / "league").texts()

# Each copy has its own names, and hangs on the inputs that all the copies share.
CLAUSE = """
clause X-# "Side bet #"
    > A side bet of {stake-#} is paid for each chip that matches.
    kind colour-#
        | colour-# | price-#: number |
        | red-#    | 1               |
        | blue-#   | 2               |
    stake-# is #
    state the bets-# of each colour-#: number
    a chip is matching-# if the chip's pips is at least stake-# and the chip's suit is not trump
    the payout-# of a chip is
        stake-# times the price-# of red-# if the chip is matching-#
        otherwise the number of the pile that are matching-#
    to pay-# a chip
        for each colour-# where the colour-#'s price-# is more than 1
            add the payout-# of the chip to the bets-# of the colour-#
    when a chip is drawn
        pay-# the chip
        announce "Bet # stands at {the bets-# of blue-#}."
    example "Bet # pays"
        then a chip is drawn: (suit: clubs, pips: #)
        expect the bets-# of blue-# to be #
"""
AMENDMENT = """amendment 2.# "Change #"
    amend clause II-I
        replace: prize points is 1#0
        add text > Cards with 1#0 autographs score nothing.
        except that the value of a card is 0 if the card's autographs is 1#0
    amend clause I-K
        add rows to former teams
            | former team | successor |
            | Club #      | Jets      |
"""


def ruleset(times):
    lines = sum(source.text.count("\n") for source in LEAGUE.sources) * times
    clauses = (CLAUSE.replace("#", str(n + 1)) for n in range(lines // CLAUSE.count("\n")))
    return assembly.Texts((Source("game.rules", SMALL_GAME + "".join(clauses)),))


def amended(count):
    more = (Source(f"2.{n}.rules", AMENDMENT.replace("#", str(n))) for n in range(count))
    return evolve(LEAGUE, amendments=(*LEAGUE.amendments, *more))


def compiling(texts):
    def run():
        for cache in (parse, compiler._analyse, compiler._loaded):
            cache.cache_clear()
        rules = compiler.CompiledRules(texts)
        rules.loaded(Build.TRACING)
        rules.loaded(Build.PLAIN)

    return run


def playing(cards):
    """The league, with its usual generator set to deal `cards` in the regular season."""
    base = [
        evolve(each, text=re.sub(r"(\| usual +\| )\d+", rf"\g<1>{cards}", each.text))
        for each in LEAGUE.base
    ]
    rules = compiler.CompiledRules(evolve(LEAGUE, base=tuple(base)))

    def run():
        game = facades.play(rules, seed=1)
        while not game.finished:
            game.rule(game.waiting["options"][0], because="To go on.")
            rulec.games.starting.autoplay(game, 1)
        assert len(game.to_json()["reports"]["cards"]) > cards

    return run


def measured(run):
    times = []
    for _ in range(3):
        start = time.process_time()
        run()
        times.append(time.process_time() - start)
    tracemalloc.start()
    run()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return min(times), peak / 1e6


def main():
    for what, small, large in (
        ("compile: the league's length, and ten times it", *map(compiling, map(ruleset, (1, 10)))),
        (
            "compile: the league with 20 and 200 amendments",
            *map(compiling, map(amended, (20, 200))),
        ),
        ("play: 450 and 4,500 cards", playing(450), playing(4500)),
    ):
        (time_1, memory_1), (time_10, memory_10) = measured(small), measured(large)
        print(what)
        print(f"  {time_1:6.2f} s  {time_10:6.2f} s  ×{time_10 / time_1:.1f}")
        print(f"  {memory_1:5.0f} MB {memory_10:5.0f} MB  ×{memory_10 / memory_1:.1f}", flush=True)


if __name__ == "__main__":
    main()
