"""Seeded sheets that crowd the league's rare situations together, and how they are judged."""

import csv
import itertools
import random

from tests import facades
from tests.rulesets import league_oracle as league
from tests.rulesets.league_oracle import Oracle, plain

VERSIONS = ["1.0", "1.1", "1.2", "1.3", "1.4"]
COLUMNS = ["stage", "pack", "player", "team", "position", "autographs", "drafted by", "traded to"]
COLLEGES = ["Wyoming Cowboys", "Louisville Cardinals", "Boston College Eagles", "LSU", ""]
# Each player's name as different sets print it.
PLAYERS = [
    ["José Núñez", "Jose Nunez", "JOSÉ NÚÑEZ"],
    ["T.J. O'Hara", "TJ O’Hara", "T. J. OHara"],
    ["Al Day-Lee", "Al Day Lee"],
    ["Al Day-Lee Jr."],
]
ORDERED_REPORTS = ("prizes", "envelopes", "cards")


class Maker:
    """Each seed has its own mix, so that some games are all kickers and others all ties."""

    def __init__(self, seed):
        self.random = chance = random.Random(seed)
        self.signed = chance.choice([0, 0.05, 0.2, 0.5])
        self.junk = chance.choice([0, 0.03, 0.2])
        self.odd = chance.choice([0, 0.01, 0.03])
        self.repeat = chance.choice([0, 0.3])
        groups = chance.sample(list(league.POSITIONS)[:6], chance.choice([1, 2, 6]))
        self.groups = groups * 3 + ["wild"] * chance.choice([0, 2, 8]) + ["blocker"]
        self.has_players = chance.random() < 0.85
        self.last = None

    def club(self, team):
        chance = self.random
        if chance.random() < self.odd:
            return chance.choice([*league.PLACED_BY_1_3, *league.UNPLACED])
        names = [club for club, it in (league.TODAY | league.FORMER).items() if it == team]
        return chance.choice([team, *names])

    def row(self, stage, pack, teams):
        chance = self.random
        if not self.last or chance.random() >= self.repeat:
            self.last = chance.choice(teams), chance.choice(PLAYERS)
        team, spellings = self.last
        row = dict.fromkeys(COLUMNS, "") | {"stage": stage, "pack": str(pack)}
        row["player"], row["team"] = chance.choice(spellings), self.club(team)
        row["position"] = chance.choice(league.POSITIONS[chance.choice(self.groups)].split())
        row["autographs"] = chance.choice(["", "0"])
        if chance.random() < self.signed:
            is_many = chance.random() < self.odd * 5
            row["autographs"] = chance.choice("345" if is_many else "1112")
        other = self.club(chance.choice(league.TEAMS))
        self.vary_team(row, other)
        self.vary_player(row, other)
        return row

    def vary_team(self, row, other):
        chance, club = self.random, row["team"]
        if (draw := chance.random()) < self.odd / 2:
            row["team"] = chance.choice(COLLEGES)
        elif draw < 0.1:
            row |= {"team": chance.choice(COLLEGES), "drafted by": club}
        elif draw < 0.15:
            row |= {"team": chance.choice(COLLEGES), "drafted by": other, "traded to": club}
        elif draw < 0.2:
            row[chance.choice(["drafted by", "traded to"])] = other

    def vary_player(self, row, other):
        chance = self.random
        if (draw := chance.random()) < 0.1:
            row["player"] += " / " + chance.choice(PLAYERS)[0]
            row["position"] += chance.choice(["", " / K", " / QB"])
            row["team"] += f" / {other}" if row["team"] else ""
        elif draw < 0.2:
            row["player"] = ""
        elif draw < 0.4 and row["stage"] == "playoffs":
            row["position"] = ""
        if chance.random() < self.junk:
            is_coach = chance.random() < 0.4 or not self.has_players
            row |= {"position": "Coach"} if is_coach else {"player": "", "position": ""}
        if not self.has_players:
            del row["player"]

    def dealer(self, options):
        return self.random.choice(options or [0, 1, 15, 21])


def make_game(seed, version):
    """The rows of a sheet, a fifth of which stop early, and the oracle that has played them."""
    maker = Maker(seed)
    chance, oracle, rows = maker.random, Oracle(version, maker.dealer), []
    regular = chance.choice([10, 60, 120])
    most = chance.randint(1, regular + 80) if chance.random() < 0.2 else 10_000
    crowded = [team for each in chance.sample(list(league.DIVISIONS.values()), 2) for team in each]

    def deal(stage, pack, size, teams):
        for _ in range(min(size, most - len(rows))):
            rows.append(maker.row(stage, pack, teams))
            oracle.feed(rows[-1])

    if chance.random() < 0.7:
        for team in chance.sample(league.TEAMS, 30):
            deal("regular", 1, 1, [team])
    deal("regular", 2, regular, crowded)
    pack = chance.choice([0, 1, 2])
    while not oracle.finished and len(rows) < most:
        pack += 1
        matchups = oracle.rounds.get(oracle.stage, [])
        playing = sorted(team for each in matchups if not each.winner for team in each.playing)
        teams = league.TEAMS + playing * chance.choice([0, 1, 8])
        deal("playoffs", pack, chance.choice([1, 2, 3, 5, 8, 14, 15]), teams)
        oracle.end_sheet()
    return rows, oracle


def write_sheet(path, rows):
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerows(rows)
    return path


def assert_same_reports(actual, expected):
    """Only the columns that `expected` has are compared, and names as Twin Up compares them."""

    def cells(rows, columns):
        return [
            tuple(plain(league.first(row[c] or "")) if c == "player" else row[c] for c in columns)
            for row in rows
        ]

    for name, rows in expected.items():
        columns = list(rows[0]) if rows else []
        got, wanted = cells(actual[name], columns), cells(rows, columns)
        if name not in ORDERED_REPORTS:
            got, wanted = sorted(got), sorted(wanted)
        differing = [pair for pair in itertools.zip_longest(got, wanted) if pair[0] != pair[1]]
        assert not differing, f"{name} {columns}, as (rules, oracle): {differing[:4]}"


def assert_agreement(rules, seed, path):
    """Plays one made-up sheet on the rules and on the oracle. Gives what came up in it."""
    rows, oracle = make_game(seed, rules.version)
    game = facades.play(rules, write_sheet(path, rows))
    for question in oracle.questions:
        waiting = game.waiting or {}
        asked = waiting.get("kind"), waiting.get("clause"), sorted(waiting.get("options", ()))
        assert asked == ("ruling", question.clause, question.options), waiting
        assert not game.finished
        reports = {name: game.report(name) for name in question.reports}
        assert_same_reports(reports, question.reports)
        game.rule(question.answer, because="The oracle's dealer said so.")
    assert game.finished == oracle.finished, game.waiting
    assert game.waiting is None if oracle.finished else game.waiting["kind"] == "entry"
    assert_same_reports(game.to_json()["reports"], oracle.reports())
    return oracle.seen
