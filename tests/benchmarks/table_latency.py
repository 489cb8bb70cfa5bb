"""How long a card takes to show at the table, from Enter to the next frame after the board changes.

Run `python -m tests.benchmarks.table_latency`. It needs Chromium. The game has the sample set-up
and 599 cards; each card that is timed is saved to disk, as at any table.
"""

import os
import statistics
import tempfile
from pathlib import Path

from rulec import compiler
from rulec.entries.setup_tables import read_setup
from tests import facades
from tests.table.dealing import ROOT, Server, chromium, type_line

CARDS, TIMED = 599, 40
POSITIONS = ("QB", "WR", "RB", "DE", "TE", "K", "WR")

STOPWATCH = """() => {
    let start;
    addEventListener("keydown", (event) => (start = event.timeStamp), true);
    window.lap = () => new Promise((resolve) => {
        const stop = () => setTimeout(() => resolve(performance.now() - start));
        document.addEventListener("shown", () => requestAnimationFrame(stop), { once: true });
    });
}"""


def prepare(path):
    league = ROOT / "rulesets" / "league"
    with facades.new_game(compiler.load(league)) as game:
        inside = facades.inside(game)
        inside.extend(read_setup(inside.run, league / "samples" / "setup").facts)
        game.enter("a division is opened", {"division": "AFC East"})
        teams = [row["team"] for row in game.report("standings")]
        for number in range(CARDS):
            card = {
                "players": [f"Player {number}"],
                "teams": [teams[number % len(teams)]],
                "positions": [POSITIONS[number % len(POSITIONS)]],
            }
            game.enter("a card is stacked", {"card": card})
        game.save(path)


def timed(page, typed, key):
    page.keyboard.type(typed)
    page.wait_for_timeout(200)
    page.evaluate("void (window.pending = lap())")
    page.keyboard.press(key)
    return page.evaluate("pending")


def main():
    with tempfile.TemporaryDirectory() as folder, chromium() as browser:
        prepare(Path(folder, "long.game"))
        with Server(folder, "long.game") as server:
            page = browser.new_page(viewport={"width": 1920, "height": 1080})
            page.goto(server.url)
            page.evaluate(STOPWATCH)
            for line in ("1q", "-"):
                type_line(page, line)
            cards = [timed(page, f"{number % 4 + 1}w", "Enter") for number in range(TIMED)]
            undos = [timed(page, "", "-") for _ in range(TIMED // 4)]
    for name, times in ((f"cards {CARDS + 1} to {CARDS + TIMED}", cards), ("undo", undos)):
        print(f"{name}: median {statistics.median(times):.0f} ms, slowest {max(times):.0f} ms")
    print(f"{os.cpu_count()} cores, load average {os.getloadavg()[0]:.1f}")


if __name__ == "__main__":
    main()
