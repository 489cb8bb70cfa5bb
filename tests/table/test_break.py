"""A plain break at the table, with the slips of a first evening."""

import base64

import pytest

from rulec.cards.catalogue import Catalogue
from rulec.table.record import record_page
from tests.shop.keeping import IDA, PAT, Pages


@pytest.fixture
def table(cli):
    pages = Pages()
    pages.venue.completer = Catalogue.load(None, None)
    live = pages.venue.start("baseball-break")

    def do(action, status=200, **form):
        return pages.do(action, status, base="", revision=live.revision, **form)

    do("paste", text=f"team,owner,address,username\nMets,{PAT}\nAstros,{IDA}")
    do.live, do.client = live, pages.client
    yield do
    pages.venue.close()


@pytest.mark.parametrize(
    ("line", "other"),
    [
        ("Texas Longhorns Ivan Melendez", "Texas Longhorns"),
        ("Miami Hurricanes Yohandy Morales", "Miami Hurricanes"),
        ("Reds Sox Devers", "Red Sox"),
    ],
)
def test_a_team_that_may_be_another_is_asked_about(table, line, other):
    assert f"and not as {other}." in table("enter", 422, input="a card is pulled", line=line)


def test_the_record_has_the_swaps_and_counts_every_copy(table):
    table("enter", input="teams are swapped", line="Mets for Astros")
    for line in ("mets x14", "cubs* Ian Happ /25", "."):
        table("enter", input="a card is pulled", line=line)
    record = record_page(table.live.game)
    assert "patty swaps the Mets for the Astros of ida77." in record and "Mets · 14" in record
    assert "Autographed and numbered to 25: Ian Happ (Cubs)" in table.client.get("/overlay").text
    after = table.client.get("/after").text
    assert "<dd>2 Elm St, Newark, NJ 07102</dd>" in after and "quantity 14" not in after


def test_a_draw_that_only_repeats_is_not_called_late(table):
    for line in ("mets/cubs Two Stars", ".", "draw 4 2"):
        table("enter", input="a card is pulled", line=line)
    table("undo")
    table("enter", line="draw 6 6")
    assert [each.is_late for each in table.live.game.ledger.drawn] == [False, False]


def test_other_goods_are_passed_over_only_when_the_dealer_says_so(table):
    orders = b"item,buyer\nBreak 7 - Cubs,Al Else\nToploaders 25ct,Al Else\n"
    file = {"file:orders.csv": base64.b64encode(orders).decode()}
    assert "tick the box" in table("load", 422, **file)
    said = table("load", **file, **{"other-goods": "on"})
    assert "Added 1 row" in said and "Passed over: Toploaders 25ct" in said
