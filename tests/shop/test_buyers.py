import io
import json
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from rulec.shop.notes import BUYERS_FILE
from tests.conftest import ROOT
from tests.shop.keeping import IDA, PAT, Pages, buyers, cards, play, rows, ship


@pytest.fixture
def first(cli):
    return play(cli, "a", {"Yankees": PAT, "Mets": IDA}, ["Aaron Judge,Yankees,1"])


@pytest.mark.parametrize(
    ("other", "shared"),
    [
        ('Pat Lee,"9 Far Rd, Reno, NV 89501",', "name"),
        ('P. Lee,"1 Main St, Boston, MA 02134",', "address"),
        ('Trish Lee,"9 Far Rd, Reno, NV 89501",Patty', "screen name"),
    ],
)
@pytest.mark.parametrize(("answer", "labels"), [("--same-as", 2), ("--not", 3)])
def test_anything_less_sure_is_asked_once(cli, first, other, shared, answer, labels):
    play(cli, "b", {"Cubs": other}, [",Cubs"])
    assert f"They have the same {shared}." in cli("buyers").stdout
    assert len(rows(cli, "labels")) == 3
    assert cli("buyers", 1, answer, 3).exit_code == 0
    play(cli, "c", {"Cubs": other}, [",Cubs"])
    assert "one person?" not in cli("buyers").stdout and len(rows(cli, "labels")) == labels
    assert other.partition(",")[0] in [x["name"] for x in rows(cli, "labels")]


def test_an_address_is_corrected_in_one_place(cli, first):
    cli("buyers", "patty", "--address", "7 New Rd, Apt 2, Salem, MA 01970")
    play(cli, "b", {"Cubs": PAT}, [",Cubs"])
    play(cli, "c", {"Cubs": 'Pat Lee,"7 New Rd, Apt 2, Salem, MA 01970",'}, [",Cubs"])
    assert [*rows(cli, "labels")[1].values()] == [
        "Pat Lee",
        "7 New Rd",
        "Apt 2",
        "Salem",
        "MA",
        "01970",
        "US",
    ]
    assert (
        len(cards(cli)) == 3 and "An order gave another address" in cli("parcels", "games").stderr
    )


def test_a_part_of_an_address_does_not_replace_the_whole(cli, first):
    assert "no town and no ZIP" in cli("buyers", "patty", "--address", "Unit 8").stderr


def test_a_debt_stays_in_view_until_it_is_made_good(cli, first):
    ship(cli, "Pat Lee,T1", "Ida Roe,T2")
    owe = "buyers", "Pat Lee", "--because", "A <wrong> ruling."
    assert cli(*owe, "--owe-amount", "12.5").exit_code == 0
    assert rows(cli, "labels") == []
    assert cli(*owe, "--owe-cards", "=One pack").exit_code == 0
    assert cards(cli) == [("Pat Lee", "$12.50"), ("Pat Lee", "'=One pack")]
    assert "A &lt;wrong&gt; ruling." in Pages().page("slips")
    ship(cli, "Pat Lee,T3")
    (left,) = buyers(cli)[1]["owed"]
    assert left["amount"] == "$12.50"
    assert cli("buyers", "--made-good", left["debt"]).exit_code == 0
    assert buyers(cli)[1]["owed"] == []


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["Pat Lee", "--owe-amount", "ten", "--because", "x"], "`ten` is not an amount"),
        (["Pat Lee", "--owe-amount", "5"], "why this is owed"),
        (["Pat Le", "--screen-name", "x"], "Pat Lee"),
        (["--made-good", "7"], "No open debt has the number 7"),
        (["--screen-name", "x"], "Name the BUYER"),
        (["Pat Lee", "--screen-name", "x" * 3000], "limited to 2,000"),
    ],
)
def test_a_mistake_is_named(cli, first, words, cause):
    result = cli("buyers", *words)
    assert result.exit_code == 2 and cause in result.stderr


def test_a_replay_records_what_is_owed_once(cli):
    sheet = ["Al Stone,Rice Owls"]
    game = play(cli, "a", {"Yankees": PAT, "Mets": IDA}, sheet, status=3)
    cli("rule", game, "Mets", "--because", "He signed there.")
    words = "--override", "adopter", "--because", "Or there."
    assert cli("rule", game, "Yankees", *words).exit_code == 0
    for said in ("Ida Roe is owed", "on record already"):
        assert said in cli("replay", game, "--without", 2, "--owe", "I misread it.").stderr
    assert [(x["cards"], x["why"]) for x in buyers(cli)[0]["owed"]] == [
        ("card: Al Stone (Rice Owls)", "I misread it.")
    ]


def test_a_prize_that_was_won_is_gone_until_it_is_restocked(cli):
    assert cli("play", "league", "--save", "games/a.game").exit_code == 0
    pages = Pages()
    game, prize = next(x for x in pages.venue.shop().won() if "," in x[1].words)
    live = pages.venue.start("league")
    text = (ROOT / "rulesets/league/samples/setup/prize-cards.csv").read_text()

    def loaded():
        said = pages.do("paste", base="", text=text, revision=live.revision, screen="setup")
        return said, [y for x in live.facts for y in x.arguments.values()]

    said, contents = loaded()
    assert f"{prize.words} (a)" in said and contents and prize.words not in contents
    pages.do("restock", played=game.id, row=prize.row)
    assert prize.words in loaded()[1]
    pages.venue.close()


def test_a_new_game_takes_the_known_screen_name(cli, first):
    cli("buyers", "Ida Roe", "--screen-name", "waxqueen")
    pages = Pages()
    live = pages.venue.start("baseball-break")
    text = f"team,owner,address,username\nCubs,{PAT.removesuffix('patty')}\nReds,{IDA}"
    pages.do("paste", base="", text=text, revision=live.revision, screen="setup")
    assert [x["buyer"] for x in live.run.report("board") if x["buyer"]] == ["patty", "waxqueen"]
    pages.venue.close()


class TestTheFile:
    def test_a_request_counts_once_even_after_a_restart(self, cli, first):
        for _ in range(2):
            pages = Pages()
            pages.do("owe", amount="5", why="Late.", request="r1", **pages.parcel("Pat Lee"))
        assert len(buyers(cli)[1]["owed"]) == 1

    def test_it_is_whole_wherever_a_write_is_cut_short(self, cli, first):
        cli("buyers", "Pat Lee", "--owe-amount", "5", "--because", "Late.")
        sound = BUYERS_FILE.read_bytes()
        ship(cli, "Pat Lee,T1", "Ida Roe,T2")
        whole = BUYERS_FILE.read_bytes()
        for end in range(len(sound), len(whole) - 1, 61):
            BUYERS_FILE.write_bytes(whole[:end])
            assert len(rows(cli, "labels")) == 2 and buyers(cli)[1]["owed"]
        assert "2 parcels" in ship(cli, "Pat Lee,T1", "Ida Roe,T2").stderr

    def test_an_edit_is_refused_by_its_line(self, cli, first):
        cli("buyers", "Pat Lee", "--owe-amount", "5", "--because", "Late.")
        BUYERS_FILE.write_bytes(BUYERS_FILE.read_bytes().replace(b"5.00", b"1.00"))
        result = cli("buyers")
        assert "file of buyers was changed" in result.stderr and "line 3" in result.stderr

    def test_two_writers_lose_nothing(self, cli, first):
        script = (
            "from rulec.shop import deeds, shelf, shop\n"
            "from rulec.games.replay import game_paths\n"
            "from rulec import cache\n"
            "cache.folder = cache.user_folder('rules')\n"
            "games = shelf.read_shelf(game_paths(()))\n"
            "for n in range(15):\n"
            "    shop.carry_out(games, lambda x: deeds.owe(x, x.buyers.called('1'), '', '1', 'x'))"
        )
        writers = [subprocess.Popen([sys.executable, "-c", script]) for _ in range(2)]
        assert [each.wait() for each in writers] == [0, 0]
        assert len(buyers(cli)[1]["owed"]) == 30


def test_a_backup_has_everything_on_another_computer(cli, first, tmp_path_factory, monkeypatch):
    monkeypatch.setenv("RULEC_CONFIG", str(tmp_path_factory.mktemp("own")))
    checklist = tmp_path_factory.mktemp("downloads") / "product.csv"
    checklist.write_text("set,number,player,team\nBase,1,Al Stone,Rice Owls\n")
    settled = cli("cards", "--checklist", checklist, "--remember", "--settle", "Al Stone=Bills")
    assert "Saved for this product" in settled.stderr
    cli("init")
    cli("amend", "league", "--set", "short pack size=5", "--because", "Bigger packs.")
    ship(cli, "Ida Roe,T2")
    cli("buyers", "Pat Lee", "--owe-cards", "One pack", "--because", "Late.")
    Path("taxes.txt").write_text("Not rulec's.")

    def everything(checklist):
        asked = cli("cards", "--checklist", checklist, "--json").stdout
        found = buyers(cli), rows(cli, "packing"), cli("diff", "league", "league@draft").stdout
        return *found, json.loads(asked)["questions"]

    before = everything(checklist)
    assert "Bills" in str(before[-1]) and "short pack" in before[2]
    archive = zipfile.ZipFile(io.BytesIO(Pages().client.get("/shop/backup.zip").content))
    archive.extractall(elsewhere := tmp_path_factory.mktemp("elsewhere"))
    monkeypatch.chdir(elsewhere)
    monkeypatch.setenv("RULEC_CONFIG", str(tmp_path_factory.mktemp("other")))
    assert everything("shop/checklist/product.csv") == before
    assert "taxes.txt" not in archive.namelist()
