"""Holds the look-ups to a model-labelled sample of 100 rows of each real checklist.

The labels were written from each row's text and the model's memory, before rulec's answers were
seen. An empty owner is the club that the row prints, and `?` means that nobody drafted the player.
Run this module for the table in docs/sheets.md.
"""

import csv
import sys
from collections import Counter
from pathlib import Path

from rulec.cards.answers import ABOUTS
from rulec.cards.catalogue import Catalogue
from rulec.cards.checklists.layout import HEADINGS, printed_rows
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


def verdicts(catalogue, path):
    """Each sampled card is entered by its set and number alone, with nothing settled."""
    rows = {(x.sheet, x.number): x for g in read_grids(path, HEADINGS) for x in printed_rows(g)}
    for label in (each for each in LABELS if each["checklist"] == path.name):
        printed = rows[label["sheet"], int(label["row"])].cells
        cells = {each: printed[each] for each in ("set", "number")}
        try:
            found = catalogue.complete(Table("sheet", tuple(cells), (Row(2, cells),))).rows[0].cells
        except RulecError:
            yield "asked", printed
            continue
        wrong = wrong_in(found, label, printed)
        yield "asked" if wrong is None else "wrong" if wrong else "right", (found, label)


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
    for name in CHECKLISTS:
        path = Path(sys.argv[1], "checklists", name)
        catalogue = Catalogue(Path(sys.argv[1], "players.csv"), path)
        results = list(verdicts(catalogue, path))
        tally = Counter(verdict for verdict, _ in results)
        asked = Counter(each.topic.about for each in catalogue.questions)
        guessed = sum(bool(each.guess) for each in catalogue.questions)
        questions = *(asked[each] for each in ABOUTS), asked.total(), guessed
        print(name, *questions, *(tally[x] for x in ("right", "asked", "wrong")), sep=" | ")
        for verdict, about in results:
            if verdict == "wrong":
                print("   ", about)
