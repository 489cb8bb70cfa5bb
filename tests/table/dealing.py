"""A real table and a real browser, for the tests and the benchmark."""

import os
import shutil
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest

from tests import facades

ROOT = Path(__file__).resolve().parents[2]
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-gpu"]
_UNTIL_CHANGED = """(before) => new Promise((resolve, reject) => {
    const check = () => document.body.dataset.revision !== before && resolve();
    document.addEventListener("shown", check, { once: true });
    setTimeout(() => reject(new Error(document.getElementById("message").innerText)), 30000);
    check();
})"""


def chromium_path():
    names = (os.environ.get("RULEC_CHROMIUM", ""), "chromium", "chromium-browser", "google-chrome")
    return next(filter(None, map(shutil.which, filter(None, names))), None)


@contextmanager
def chromium():
    if chromium_path() is None:
        pytest.skip("no chromium is on PATH, and RULEC_CHROMIUM names none")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium_path(), args=QUIET)
        yield browser
        browser.close()


class Server:
    """`rulec table` in a process of its own."""

    def __init__(self, folder, *arguments, port=0, module="rulec"):
        command = [
            "-m",
            *module.split(),
            "table",
            *map(str, arguments),
            "--no-browser",
            f"--port={port}",
        ]
        self.process = subprocess.Popen(
            [sys.executable, *command],
            cwd=folder,
            env={**os.environ, "PYTHONPATH": str(ROOT)},
            stdout=subprocess.PIPE,
            text=True,
        )
        label, self.url = map(str.strip, self.process.stdout.readline().split(None, 1))
        if label == "Game:":
            self.game = Path(folder, self.url)
            self.url = self.process.stdout.readline().split(None, 1)[1].strip()
        self.port = int(self.url.rstrip("/").rpartition(":")[2])

    def kill(self):
        self.process.kill()
        self.process.wait()
        self.process.stdout.close()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.kill()


def revision(page):
    return page.evaluate("document.body.dataset.revision")


@contextmanager
def changing(page):
    """Waits until the page shows the change that the block makes."""
    before = revision(page)
    yield
    page.evaluate(_UNTIL_CHANGED, before)


def type_line(page, line):
    with changing(page):
        page.keyboard.type(line if line in (".", "-") else f"{line}\n")


def lines_for(game):
    """What a dealer types, by the shortest keys, to play the cards of a league game live."""
    ruleset = facades.inside(game).rules.ruleset
    teams = ruleset.table["team"].row_of
    stacked, pulled = {}, []
    receivers = iter(game.report("cards"))
    for fact in facades.inside(game).ledger.facts:
        if fact.input == "the pack ends":
            pulled.append(".")
        elif "card" in fact.arguments:
            card, row = fact.arguments["card"], next(receivers)
            marks = f"{'*' * card.get('autographs', 0)} {row['player'] or ''}".rstrip()
            division = teams[row["team"]][2]["division"]
            if fact.input == "a card is pulled":
                pulled.append("!" if row["junk"] else f"{row['team'][:5].lower()}{marks}")
            elif row["junk"]:
                stacked.setdefault("AFC North", []).append("!")
            else:
                key = [name for name, each in teams.items() if each[2]["division"] == division]
                line = f"{key.index(row['team']) + 1}{card['positions'][0].lower()}{marks}"
                stacked.setdefault(division, []).append(line)
    order = ruleset.table["division"].row_of
    return [line for name in order for line in (name, *stacked.get(name, ()), ".")] + pulled
