"""Small saved games for the tests of the shop."""

import csv
import io
import json
from pathlib import Path

from pypdf import PdfReader
from starlette.testclient import TestClient

from rulec.table.app import make_app
from rulec.table.venue import Venue

PAT = 'Pat Lee,"1 Main St, Boston, MA 02134",patty'
IDA = 'Ida Roe,"2 Elm St, Newark, NJ 07102",ida77'


def play(cli, name, owners, cards, date="2026-12-30", status=0):
    """Saves a baseball break. `owners` are by team, and each card is `player,team[,autographs]`."""
    sold = (f"{team},{buyer}" for team, buyer in owners.items())
    Path("owners.csv").write_text("\n".join(["team,owner,address,username", *sold]), "utf-8")
    Path("cards.csv").write_text("\n".join(["player,team,autographs,qty", *cards]), "utf-8")
    Path("date.csv").write_text(f"date\n{date}\n")
    setup = "--setup", "owners.csv", "--setup", "date.csv"
    played = cli(
        "play", "baseball-break", "cards.csv", *setup, "--save", path := f"games/{name}.game"
    )
    assert played.exit_code == status, played.output
    return Path(path)


def rows(cli, report, *games):
    result = cli("parcels", *(games or ["games"]), "--report", report)
    assert result.exit_code == 0, result.output
    return list(csv.DictReader(io.StringIO(result.stdout)))


def cards(cli):
    return [(x["owner"], x["card"]) for x in rows(cli, "packing") if x["parcel"]]


def buyers(cli):
    return json.loads(cli("buyers", "--json").stdout)["buyers"]


def ship(cli, *lines, header="Recipient,Tracking Number"):
    Path("labels.csv").write_text("\n".join([header, *lines]), "utf-8")
    return cli("parcels", "games", "--shipped", "labels.csv")


class Pages:
    """The table's server, in this process."""

    def __init__(self):
        self.venue = Venue(None)
        self.client = TestClient(make_app(self.venue), base_url="http://127.0.0.1")

    def parcel(self, name):
        shop = self.venue.shop()
        parcel = shop.accounts[shop.buyers.called(name)]
        return {"buyer": parcel.buyer.id, "stamp": parcel.stamp}

    def do(self, action, status=200, base="/shop", **form):
        response = self.client.post(f"{base}/do/{action}", json=form)
        assert response.status_code == status, response.text
        return response.json().get("said") or response.json().get("problem", "")

    def page(self, screen):
        while "Reading your games" in (text := self.client.get(f"/shop/{screen}").text):
            pass
        return text


def texts_of_site(folder):
    """Every file's text by its name, a PDF's too."""

    def text_of(path):
        if path.suffix == ".pdf":
            return " ".join(" ".join(x.extract_text() for x in PdfReader(path).pages).split())
        return path.read_text("utf-8", "replace")

    return {x.relative_to(folder).as_posix(): text_of(x) for x in folder.rglob("*") if x.is_file()}
