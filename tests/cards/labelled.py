"""Holds the look-ups to a model-labelled sample of 100 rows of each real checklist.

The labels were written from each row's text and the model's memory, before rulec's answers were
seen. An empty owner is the club that the row prints, and `?` means that nobody drafted the player.
Run this module for the table in docs/sheets.md.
"""

import csv
import sys
from collections import Counter
from pathlib import Path

from rulec.cards.catalogue import Catalogue
from rulec.cards.checklists.layout import HEADINGS, printed_rows
from rulec.cards.names import fold
from rulec.cards.nfl.franchises import CLUBS
from rulec.diagnostics import RulecError
from rulec.tabular import Row, Table
from rulec.tabular.tables import read_grids

with Path(__file__).with_name("model-labels.csv").open() as file:
    LABELS = list(csv.DictReader(file))
CHECKLISTS = list(dict.fromkeys(each["checklist"] for each in LABELS))
GROUPS = {"HB": "RB", "FB": "RB", "PK": "K", "P": "K", "Coach": "junk"}
GROUPS |= dict.fromkeys(["C", "G", "OG", "T", "OT", "LS", "OL"], "OL")
GROUPS |= {each: each for each in ("QB", "RB", "WR", "TE", "K", "KR", "PR")}


def verdicts(data, name):
    """Each sampled card is entered by its set and number alone."""
    path = data / "checklists" / name
    catalogue = Catalogue(data / "players.csv", path)
    rows = {(x.sheet, x.number): x for g in read_grids(path, HEADINGS) for x in printed_rows(g)}
    for label in (each for each in LABELS if each["checklist"] == name):
        printed = rows[label["sheet"], int(label["row"])].cells
        cells = {each: printed[each] for each in ("set", "number")}
        try:
            table = catalogue.complete(Table("sheet", tuple(cells), (Row(2, cells),)))
        except RulecError:
            yield "asked", printed
            continue
        found = table.rows[0].cells
        doubts = {about for about, _ in doubts_of(catalogue, found)}
        wrong = wrong_in(found, label, printed)
        if wrong is None:
            yield "asked", printed
        else:
            yield "silent" if wrong - doubts else "listed" if wrong else "right", (found, label)


def doubts_of(catalogue, found):
    for each in catalogue.questions:
        topic = each.topic
        if fold(topic.player) == fold(found["player"].split(" / ")[0]) or (
            topic.about == "autographs" and found["set"].endswith(topic.set)
        ):
            yield topic.about, each


def wrong_in(found, label, printed):
    """None if the game would stop at this card."""
    position = GROUPS.get(found["position"], "DEF") if found["player"] else "junk"
    if position == "junk":
        return set() if "junk" in label["position"].split() else {"position"}
    teams = [found["team"].split(" / ")[0], found["traded to"], found["drafted by"]]
    named = (x for team in teams for x in CLUBS if team in (x.name, x.nickname))
    if (club := next(named, None)) is None or not found["position"]:
        return None
    if label["owner"]:
        codes = [code for x in CLUBS if x.franchise == club.franchise for code in x.codes]
        is_owner = label["owner"] in codes
    else:
        is_owner = club.nickname in (printed["team"] or printed["player"]).split("/")[0]
    checks = {
        "owner": is_owner,
        "position": position in label["position"].split(),
        "autographs": found["autographs"] == label["autographs"],
    }
    return {about for about, is_right in checks.items() if not is_right}


if __name__ == "__main__":
    for checklist in CHECKLISTS:
        results = list(verdicts(Path(sys.argv[1]), checklist))
        tally = Counter(verdict for verdict, _ in results)
        print(checklist, *(tally[x] for x in ("right", "asked", "listed", "silent")), sep=" | ")
        for verdict, about in results:
            if verdict == "silent":
                print("   ", about)
