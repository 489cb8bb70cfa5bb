"""Audits a game of Footee from its `plays` report alone, row to row, as an outsider would.

It was written from the published text and its readings, and knows no house rule's numbers.
`footee_yardage` has those.
"""

from collections import Counter
from types import SimpleNamespace

from tests.rulesets.footee_yardage import COVERS, PLAYS

PLAY_CARDS, COVER_CARDS = list(PLAYS), list(COVERS)
TRAITS = [
    "Elite QB",
    "Speed WR",
    "Power RB",
    "Reliable TE",
    "Shutdown Corner",
    "Blitz Monsters",
    "Run Wall",
    "Clutch Kicker",
    "Sure Hands",
    "Iron Line",
    "Ball Hawks",
    "Gap Discipline",
    "Tempo",
    "Deep Shell",
    "Mudders",
    "Return Threat",
]
NO_QB_DIE = ("RB Run", "Draw Play", "Jet Sweep", "End Around")
OTHER = {"home": "away", "away": "home"}
NUMBERS = ("quarter", "clock", "down", "to_go", "spot", "yards", "home", "away")
QUARTER = 8 * 60


def typed(row):
    """A row of the report, from CSV or JSON."""
    cells = {name: None if cell == "" else cell for name, cell in row.items()}
    numbers = {name: int(cells[name]) for name in NUMBERS if cells[name] is not None}
    return SimpleNamespace(**cells | numbers)


def first_down(side, spot):
    return {"offense": side, "down": 1, "to_go": min(10, 100 - spot), "spot": spot}


def kickoff_to(side):
    return {"offense": side, "kind": "kickoff"}


class Audit:
    """`traits`, if given, lists each side's. `seen` counts the situations that came up."""

    def __init__(self, traits=None):
        self.traits, self.seen = traits, Counter()
        self.score = {"home": 0, "away": 0}
        self.due = {"kind": "kickoff"}
        self.last = self.opening_receiver = self.event = None
        self.overtime_sides = []
        self.is_new_drive = True

    def check(self, rows):
        for number, row in enumerate(map(typed, rows), 1):
            try:
                self.check_row(row)
            except AssertionError as error:
                raise AssertionError(f"row {number}: {row} after {self.last}: {error}") from error
            self.last = row
        assert not self.due.get("try"), "the last try is missing"
        if self.last.quarter == 5:
            assert self.is_new_drive, "overtime ends within a possession"
            assert self.is_overtime_over(), "overtime ends too soon"
        else:
            assert self.last.quarter == 4 and not self.is_tied(), "the game ends too soon"
        self.seen["tie"] += self.is_tied()
        return self.seen

    def is_tied(self):
        return self.score["home"] == self.score["away"]

    def is_overtime_over(self):
        count = len(self.overtime_sides)
        return count == 6 or (count > 0 and count % 2 == 0 and not self.is_tied())

    def check_row(self, row):
        is_try = row.kind in ("extra point", "two-point")
        assert is_try == self.due.pop("try", False), "a try follows a touchdown, and only that"
        self.check_time(row, is_try)
        if "kind" not in self.due:
            assert row.kind != "kickoff"
        for name, value in self.due.items():
            assert getattr(row, name) == value, f"{name} should be {value}"
        if row.kind in ("run", "pass", "punt", "field goal"):
            self.event = row.event if self.is_new_drive else self.event
            assert row.event and row.event == self.event, "one Event Card lasts the drive"
            self.is_new_drive = False
        if row.kind not in ("run", "pass", "two-point"):
            assert row.play is None and row.cover is None
        self.seen[row.kind] += 1
        getattr(self, row.kind.replace(" ", "_").replace("-", "_").replace("pass", "run"))(row)
        assert {"home": row.home, "away": row.away} == self.score, f"the score is {self.score}"

    def check_time(self, row, is_try):
        quarter = self.last.quarter if self.last else 0
        assert row.quarter in ((quarter,) if is_try else (quarter, quarter + 1))
        if row.quarter == 5:
            assert row.clock is None and row.kind not in ("kickoff", "punt")
            if quarter == 4:
                assert self.is_tied()
                self.is_new_drive = True
            if self.is_new_drive and not is_try:
                self.start_overtime_possession(row)
        elif row.quarter == quarter:
            assert row.clock >= (0 if is_try else 1)
            is_timed = self.last.kind not in ("extra point", "two-point")
            assert row.clock <= self.last.clock - is_timed
        else:
            assert row.clock == QUARTER
            if row.quarter == 1:
                self.opening_receiver = row.offense
            elif row.quarter == 3:
                self.due = kickoff_to(OTHER[self.opening_receiver])

    def start_overtime_possession(self, row):
        assert not self.is_overtime_over()
        side = OTHER[self.overtime_sides[-1]] if self.overtime_sides else row.offense
        self.overtime_sides.append(side)
        self.due = first_down(side, 75)
        self.seen["overtime possession"] += 1

    def hand_over(self, row, spot):
        self.due, self.is_new_drive = first_down(OTHER[row.offense], spot), True

    def after_score(self, row):
        self.due, self.is_new_drive = kickoff_to(OTHER[row.offense]), True

    def has(self, side, trait):
        """None if the traits are not known."""
        return self.traits and trait in self.traits[side]

    def kickoff(self, row):
        assert (row.down, row.to_go, row.result) == (None, None, None)
        threat = self.has(row.offense, "Return Threat")
        assert (25 if threat else 20) <= row.spot <= (32 if threat is False else 37)
        self.due, self.is_new_drive = first_down(row.offense, row.spot), True

    def punt(self, row):
        assert row.down == 4 and 38 <= row.yards <= 51 and row.result is None
        end = row.spot + row.yards
        self.seen["touchback"] += end >= 100
        self.hand_over(row, 20 if end >= 100 else 100 - end)

    def field_goal(self, row):
        assert row.result in ("good", "missed") and row.yards is None
        if self.has(row.offense, "Clutch Kicker") and 100 - row.spot + 17 <= 45:
            assert row.result == "good"
        self.seen[f"field goal {row.result}"] += 1
        if row.result == "good":
            self.score[row.offense] += 3
            self.after_score(row)
        else:
            self.hand_over(row, max(20, 100 - row.spot))

    def extra_point(self, row):
        assert row.result in ("good", "missed") and (row.down, row.to_go) == (None, None)
        self.score[row.offense] += row.result == "good"
        self.after_score(row)

    def two_point(self, row):
        assert row.result in ("good", "missed") and row.spot == 97
        assert row.play in PLAY_CARDS and row.cover in COVER_CARDS
        assert -10 <= row.yards <= 3 and (row.yards == 3) == (row.result == "good")
        self.score[row.offense] += 2 * (row.result == "good")
        self.after_score(row)

    def run(self, row):
        self.check_yards(row)
        end = row.spot + row.yards
        if row.result == "turnover":
            self.hand_over(row, 100 - row.spot)
        elif end == 100:
            self.score[row.offense] += 6
            self.due = {"offense": row.offense, "try": True}
        elif end == 0:
            self.seen["safety"] += 1
            self.score[OTHER[row.offense]] += 2
            self.hand_over(row, 40)
        elif row.yards >= row.to_go:
            self.due = first_down(row.offense, end)
        elif row.down == 4:
            self.seen["failed fourth down"] += 1
            self.hand_over(row, 100 - end)
        else:
            to_go = row.to_go - row.yards
            self.due = {"offense": row.offense, "down": row.down + 1, "to_go": to_go, "spot": end}

    def check_yards(self, row):
        assert row.play in PLAY_CARDS and row.cover in COVER_CARDS
        least, most = {
            "played": (-2, 60),
            "sack": (-10, 0),
            "incomplete": (0, 0),
            "turnover": (0, 0),
        }[row.result]
        assert least <= row.yards <= most and 0 <= row.spot + row.yards <= 100
        assert row.result != "incomplete" or row.kind == "pass"
        assert row.result != "sack" or row.play not in NO_QB_DIE
        if row.play == "QB Sneak" and row.result == "played":
            assert row.yards >= min(4, 100 - row.spot) or row.yards <= 0, "the floor, or a stop"
        self.seen[row.result] += 1
