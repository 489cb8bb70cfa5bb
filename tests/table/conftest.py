import shutil

import pytest
from starlette.testclient import TestClient

from rulec.cards.catalogue import Catalogue
from rulec.games.game import RecordedGame
from rulec.table.app import make_app
from rulec.table.game_files import TableGame
from rulec.table.venue import Venue
from tests.table.amending import EFFORT, Dealer
from tests.table.dealing import ROOT, Server, chromium


@pytest.fixture
def sit(tmp_path):
    """Starts a saved game of some rules, with seed 7."""
    games = []

    def start(rules, name=None, catalogue=None):
        game = RecordedGame(rules, 7)
        game.save(tmp_path / (name or f"{len(games)}.game"))
        games.append(TableGame(game, catalogue or Catalogue()))
        return games[-1]

    yield start
    for live in games:
        live.game.close()


class Page:
    """Makes the requests that the table's page does."""

    def __init__(self, live):
        self.live = live
        self.client = TestClient(make_app(Venue(live)), base_url="http://127.0.0.1:8642")

    def get(self, path):
        response = self.client.get(path)
        assert response.status_code == 200, response.text
        return response.text

    def post(self, action, **fields):
        fields = {"revision": self.live.revision, **fields}
        return self.client.post(f"/do/{action}", json=fields).json()

    def do(self, action, **fields):
        reply = self.post(action, **fields)
        assert "problem" not in reply, reply["problem"]
        return reply["said"]

    def refused(self, action, **fields):
        before = self.live.revision
        problem = self.post(action, **fields)["problem"]
        assert self.live.revision == before
        return problem

    def part(self, name, **fields):
        reply = self.client.post(f"/part/{name}", json=fields).json()
        return reply.get("html") or reply["problem"]

    def type(self, *lines):
        for line in lines:
            self.do("enter", input=self.live.offered()[0].name, line=line)


@pytest.fixture
def page_of(sit):
    return lambda *arguments, **options: Page(sit(*arguments, **options))


@pytest.fixture
def page(page_of, league):
    return page_of(league)


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture
def tab(browser):
    context = browser.new_context(viewport={"width": 1280, "height": 720})
    context.set_default_timeout(30_000)
    faults, requests = [], []
    context.on("weberror", lambda error: faults.append(error.error))
    tab = context.new_page()
    tab.on("requestfailed", lambda request: requests.append(request.url))
    yield tab
    context.close()
    assert faults == []
    assert [url for url in requests if not url.startswith("http://127.0.0.1:")] == []


@pytest.fixture
def dealer(tmp_path, request):
    """A dealer at the rules desk, with a copy of both games."""
    shutil.copytree(ROOT / "rulesets", "rulesets")
    with chromium() as browser, Server(tmp_path, *getattr(request, "param", EFFORT)) as server:
        context, faults = browser.new_context(viewport={"width": 1280, "height": 800}), []
        context.on("weberror", lambda error: faults.append(error.error))
        context.set_default_timeout(300_000)
        yield Dealer(context.new_page(), server.url, tmp_path)
        assert faults == []
