"""How fast the home page and the buyers' pages open in a folder of many games, and in what memory.

Run `python -m tests.benchmarks.many_games [GAMES…]`. It needs Chromium. One game in five is a
league game of some 500 cards, and the rest are breaks of 60. Each has 30 of the same 300 buyers.
The pages are timed to the end of their loading, first just after a restart of the server.
"""

import datetime
import os
import random
import sys
import tempfile
import time
from pathlib import Path

import psutil

from rulec import cache, compiler
from rulec.engine.facts import Fact
from rulec.entries.completion import Sources
from rulec.games.game import RecordedGame
from rulec.games.starting import start
from tests.conftest import CACHE_VARIABLES
from tests.table.dealing import ROOT, Server, changing, chromium

PAGES = "home", "shop/parcels", "shop/buyers", "shop/owed"


def save_games(count):
    league, plain = (compiler.load(ROOT / "rulesets" / x) for x in ("league", "baseball-break"))
    chance = random.Random(1)
    for number in range(count):
        rules, sale, item = (
            (plain, "a spot is sold", "spot") if number % 5 else (league, "a team is sold", "team")
        )
        teams = list(rules.ruleset.table["team"].row_of)
        buyers = [
            {
                "owner": f"Buyer {x}",
                "address": f"{x} Oak Rd, Salem, MA 01970",
                "screen name": f"fan{x}",
            }
            for x in chance.sample(range(1, 301), 30)
        ]
        with RecordedGame(rules) as game:
            game.set_up([Fact(sale, {item: x, **y}) for x, y in zip(teams, buyers, strict=False)])
            rows = (f"Player {x},{chance.choice(teams)}" for x in range(60))
            Path("sheet.csv").write_text("\n".join(["player,team", *rows]))
            sample = ROOT / "rulesets/league/samples/game.csv"
            start(game, Path("sheet.csv") if number % 5 else sample, None, Sources())
            game.save(Path("games", f"{number}.game"))


def timed(page, url):
    began = time.perf_counter()
    page.goto(url)
    page.wait_for_function("() => document.body.dataset.revision !== 'reading'")
    return time.perf_counter() - began


def measure(page, count):
    save_games(count)
    with Server(Path()) as server:
        first = sum(timed(page, server.url + each) for each in PAGES)
    print(f"{count} games: read for the first time in {first:.0f} s")
    for state in ("nothing shipped", "all shipped"):
        with Server(Path()) as server:
            for visit in ("after a restart", "again"):
                times = ", ".join(f"{x} {timed(page, server.url + x):.2f} s" for x in PAGES)
                print(f"  {state}, {visit}: {times}")
            print(f"  memory: {psutil.Process(server.process.pid).memory_info().rss / 1e6:.0f} MB")
            if state == "nothing shipped":
                page.goto(f"{server.url}shop/parcels")
                page.locator("#earlier input").fill(str(datetime.date.today()))
                with changing(page):
                    page.keyboard.press("Enter")


def main():
    with chromium() as browser:
        page = browser.new_page()
        page.set_default_timeout(900_000)
        for count in map(int, sys.argv[1:] or (50, 500)):
            with tempfile.TemporaryDirectory() as folder:
                os.chdir(folder)
                os.environ.update(
                    dict.fromkeys([*CACHE_VARIABLES, "RULEC_CONFIG"], f"{folder}/.own")
                )
                cache.folder = cache.user_folder("rules")
                measure(page, count)
                os.chdir(ROOT)


if __name__ == "__main__":
    main()
