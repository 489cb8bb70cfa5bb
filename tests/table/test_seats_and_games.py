"""Each seat sees its own hand alone, and each page and link stays with its own game."""

import html
import re

import pytest
from starlette.testclient import TestClient

from rulec.diagnostics import Source
from rulec.english import NUMBER_WORDS
from rulec.table.app import make_app
from rulec.table.game_files import TableGame, open_game
from rulec.table.guard import seat_link
from rulec.table.venue import Venue
from tests.breaks import BUNDLED
from tests.conftest import ROOT

TOKEN = "a-token-for-the-tests"
ROOKIES = """language 2
draft amendment "Rookies"
    amend clause I-J
        add to record card: rookie: yes or no
"""
TWO_PEOPLE = {"side:Ann": "a person", "side:Bob": "a person"}


def hand(live, side):
    return [each["label"] for each in live.run.report("hands") if each["group"] == side]


@pytest.fixture
def fish(page_of, example):
    return page_of(example("go-fish"))


@pytest.fixture
def hosted(fish):
    """Two people, dealt, and a way to ask the server from another device."""
    fish.do("seat", **TWO_PEOPLE)
    fish.do("enter", opening="")
    app = make_app(Venue(fish.live), "0.0.0.0", TOKEN)
    return lambda: TestClient(app, base_url="http://192.0.2.1", client=("192.0.2.2", 1))


def test_a_seats_link_shows_its_own_hand_and_no_other_link_does(fish, hosted):
    anns, bobs = hand(fish.live, "Ann"), hand(fish.live, "Bob")
    page = hosted().get(link := seat_link(TOKEN, "Bob")).text
    assert all(x in page for x in bobs) and not any(x in page for x in anns)
    (dealer := hosted()).get(f"/?token={TOKEN}")
    for address in ("/?side=Bob", "/view/play?side=Bob", link.replace("Bob", "Ann")):
        assert dealer.get(address).status_code == 403
    seen = [dealer.get(x).text for x in ("/", "/entries", "/setup", "/reports/hands.csv")]
    seen.append(dealer.post("/part/why", json={"side": "Bob", "words": "hands"}).text)
    assert not any(card in text for card in (*anns, *bobs, "&amp;key=") for text in seen)


def test_a_seat_makes_only_its_own_moves(fish, hosted):
    rank = hand(fish.live, "Ann")[0].split()[0]
    move = {"input": "the asker asks", "line": rank, "revision": fish.live.revision}
    ann, bob = (seat_link(TOKEN, side)[1:] for side in ("Ann", "Bob"))
    assert "for Ann to choose" in hosted().post(f"/do/enter{bob}", json=move).text
    for path in ("/do/seat", "/do/undo", "/home"):
        assert hosted().post(path + ann, json=move).status_code == 403
    assert hosted().get(f"/entries{ann}").status_code == 403
    assert f"Ann asks for {rank}" in hosted().post(f"/do/enter{ann}", json=move).text


@pytest.mark.parametrize("seats", [({}, TWO_PEOPLE), (TWO_PEOPLE, {"side:Bob": ""})])
def test_who_plays_is_fixed_by_the_deal(fish, seats):
    if seats[0]:
        fish.do("seat", **seats[0])
    fish.do("enter", opening="")
    assert "secrets" in fish.refused("seat", **seats[1])
    fish.do("undo")
    assert "secrets" in fish.refused("seat", **seats[1])


def test_go_fish_takes_a_figure_for_its_rank_and_tells_what_is_open(fish):
    fish.do("enter", opening="")
    live, names = fish.live, NUMBER_WORDS
    held = {each.split()[0] for each in hand(live, "Ann")}
    for figure in range(2, 11):
        fact = live.read(live.offered()[0], str(figure)).fact
        assert (fact and fact.arguments["rank"]) == (
            names[figure] if names[figure] in held else None
        )
    drawn = [x for x in live.facts if x.input == "cards are drawn"]
    assert live.hidden() == {drawn[1].id}
    while len(hand(live, "Bob")) == 7:
        fish.type(hand(live, "Ann")[0].split()[0])
    told = fish.part("why", report="tally", row="1", column="cards")
    assert "+7 (clause 3): entry 2" in told and "No entry" not in told


def test_a_game_with_no_buyers_has_no_word_of_them(fish):
    fish.do("enter", opening="")
    assert not re.search("buyer|address|slip", fish.get("/view/after"))


@pytest.fixture
def table(cli):
    venues = []

    def table(target):
        venues.append(venue := Venue(TableGame(open_game(str(target), None, None), None)))
        return venue, TestClient(make_app(venue), base_url="http://127.0.0.1")

    yield table
    for each in venues:
        each.close()


def do(client, venue, action, **fields):
    return client.post(f"/do/{action}", json={"revision": venue.live.revision, **fields}).json()


def test_a_pages_links_name_its_own_game(table):
    venue, client = table("league")
    do(client, venue, "paste", text="team,owner\nBills,First Buyer")
    first, page = venue.live.path.stem, client.get("/after").text
    client.post("/home", json={"ruleset": "league"})
    do(client, venue, "paste", text="team,owner\nBills,Second Buyer")
    links = [
        html.unescape(x) for x in re.findall(r'href="(/(?:reports/labels|record|setup)[^"]*)', page)
    ]
    for reply in map(client.get, links):
        assert "Second Buyer" not in reply.text
        assert (
            "First Buyer" in reply.text or f"{first}.html" in reply.headers["content-disposition"]
        )
    assert len(set(links)) == 3
    overlay = client.get("/overlay/view", params={"game": "the first", "since": "then"})
    assert overlay.json()["game"] == venue.live.id


def test_the_home_page_has_one_way_to_start_each_game_and_says_who_won(table, cli):
    cli("init")
    cli("play", "league", "--save", "done.game")
    venue, client = table("league")
    do(client, venue, "paste", text="team,owner\nBills,Al\nJets,Bo")
    page = client.get("/home").text
    assert sorted(re.findall(r">Start ([^<]*)<", page)) == BUNDLED
    assert "champion: Bengals" in page
    assert [each.entries for each in venue.saved() if each.id == venue.live.id] == [0]


def test_a_game_from_a_folder_or_a_file_can_be_played_again(table):
    venue, client = table(ROOT / "docs/games/go-fish")
    name, path = venue.live.ruleset_name, venue.live.path
    client.post("/home", json={"ruleset": "footee"})
    assert (
        client.post("/home", json={"ruleset": name, "dice": "app", **TWO_PEOPLE}).status_code == 200
    )
    assert venue.live.people == ["Ann", "Bob"]
    venue, client = table(path)
    assert client.post("/home", json={"ruleset": venue.live.ruleset_name}).status_code == 200


def test_a_set_up_is_reused_without_what_was_won(page_of, league):
    last = page_of(league, "last.game")
    last.do("paste", text="envelope,contents\n1,A pack\n2,A pack\n3,A patch")
    last.do("paste", text="position,prize card\nQB,A Marino\nWR,A Rice")
    last.do("paste", text="team,owner\nBills,Al")
    last.type("ae", "1q al stone", "=", "2q", "3q", "4q")
    last.do("enter", input="an envelope is picked", line="2")
    page = page_of(league, "next.game")
    assert "as won before: A pack (last) and A Marino (last)" in page.do("reuse")
    kept = [tuple(each.arguments.values()) for each in page.live.facts]
    assert kept == [(1, "A pack"), (3, "A patch"), ("WR", "A Rice"), ("Bills", "Al")]


def test_the_same_rows_pasted_twice_are_added_once(page):
    page.do("paste", text="team,owner\nBills,Al\nJets,Al")
    assert "2 rows were there already" in page.do(
        "paste", text="team,owner\nJets,Al\nBills,Al\nRams,Bo"
    )
    assert len(page.live.facts) == 3


def test_a_slip_has_enough_to_pick_a_card_out(page_of, league):
    page = page_of(league.plus(Source("draft-a.rules", ROOKIES)))
    page.type("ae", "1q", "1w al stone rookie")
    slips = page.get("/after")
    assert "QB, entry 2" in slips and "WR, rookie, entry 3" in slips


def test_a_version_that_cannot_be_written_leaves_the_game_writable(page, monkeypatch):
    def held(*_):
        raise PermissionError(13, "Access is denied")

    with monkeypatch.context() as patch:
        patch.setattr("rulec.table.game_files.commit", held)
        assert "was not changed" in page.refused("version", version="1.2")
    page.type("ae")
    assert [each.name for each in page.live.path.parent.iterdir() if each.suffix != ".lock"] == [
        page.live.path.name
    ]
