"""A referee for the break league, versions 1.0 to 1.4, that shares nothing with the rule files.

It was written from the published text and its readings, to tell whether the rule files say what
those say. Feed it a sheet's rows, then `end_sheet`.
"""

import unicodedata
from collections import Counter
from dataclasses import dataclass, field
from typing import NamedTuple

CLUBS = {
    "AFC North": "Baltimore Ravens, Cincinnati Bengals, Cleveland Browns, Pittsburgh Steelers",
    "AFC East": "Buffalo Bills, Miami Dolphins, New England Patriots, New York Jets",
    "AFC West": "Denver Broncos, Kansas City Chiefs, Las Vegas Raiders, Los Angeles Chargers",
    "AFC South": "Houston Texans, Indianapolis Colts, Jacksonville Jaguars, Tennessee Titans",
    "NFC North": "Chicago Bears, Detroit Lions, Green Bay Packers, Minnesota Vikings",
    "NFC East": "Dallas Cowboys, New York Giants, Philadelphia Eagles, Washington Commanders",
    "NFC West": "Arizona Cardinals, Los Angeles Rams, San Francisco 49ers, Seattle Seahawks",
    "NFC South": "Atlanta Falcons, Carolina Panthers, New Orleans Saints, Tampa Bay Buccaneers",
}
TODAY = {club: club.split()[-1] for clubs in CLUBS.values() for club in clubs.split(", ")}
DIVISIONS = {name: [TODAY[club] for club in clubs.split(", ")] for name, clubs in CLUBS.items()}
TEAMS = sorted(TODAY.values())
FORMER = {
    "Houston Oilers": "Texans",
    "San Diego Chargers": "Chargers",
    "Oakland Raiders": "Raiders",
    "Los Angeles Raiders": "Raiders",
    "St. Louis Rams": "Rams",
    "Cleveland Rams": "Rams",
    "Baltimore Colts": "Colts",
    "Dallas Texans": "Chiefs",
    "Boston Redskins": "Commanders",
    "Washington Redskins": "Commanders",
    "St Louis Cardinals": "Cardinals",
    "St. Louis Cardinals": "Cardinals",
    "Chicago Cardinals": "Cardinals",
    "Portsmouth Spartans": "Lions",
    "Decatur Staleys": "Bears",
}
PLACED_BY_1_3 = {
    "Tennessee Oilers": "Titans",
    "Phoenix Cardinals": "Cardinals",
    "Boston Patriots": "Patriots",
    "New York Titans": "Jets",
    "Washington Football Team": "Commanders",
}
UNPLACED = ["Boston Yanks"]
POSITIONS = {
    "QB": "QB",
    "RB": "RB HB FB",
    "WR": "WR",
    "TE": "TE",
    "OL": "OL C G OG T OT LS",
    "DEF": "DEF DL DE DT NT EDGE LB ILB MLB OLB DB CB S SAF FS SS",
    "wild": "K PK P",
    "blocker": "KR PR",
}
GROUP = {printed: group for group, names in POSITIONS.items() for printed in names.split()}
# Each round's packs before overtime, and how many divisions feed one matchup.
ROUNDS = {"wildcard": (1, 1), "divisional": (2, 2), "conference": (3, 4), "championship": (3, 8)}
THRONE_PACKS = 3


class Question(NamedTuple):
    """`options` is empty where any number will do. `reports` is what was settled before it."""

    clause: str
    options: list
    answer: object
    reports: dict


@dataclass
class Card:
    player: str
    group: str
    autographs: int
    team: str | None  # None for junk


@dataclass
class Matchup:
    eligible: list
    playing: set
    points: dict
    revived: set = field(default_factory=set)
    winner: str | None = None


def first(cell):
    return cell.split(" / ")[0].strip()


def plain(name):
    return "".join(each for each in unicodedata.normalize("NFKD", name).lower() if each.isalnum())


class Oracle:
    """`dealer(options)` answers each question; `seen` counts the situations that came up."""

    def __init__(self, version, dealer):
        self.amendments = int(version.split(".")[1])
        self.dealer = dealer
        self.clubs = TODAY | {team: team for team in TEAMS} | FORMER
        if self.amendments >= 3:
            self.clubs |= PLACED_BY_1_3
        self.questions, self.seen = [], Counter()
        self.cards, self.prizes, self.envelopes = [], [], []
        self.points, self.qualified = dict.fromkeys(TEAMS, 0), set()
        self.stage, self.rounds = "regular", {}
        self.pack, self.pack_size, self.packs_left = None, 0, 0
        self.champion = self.holder = None
        self.challengers, self.junk_takers = set(), []

    @property
    def finished(self):
        return self.stage == "over"

    def feed(self, row):
        if row["stage"] == "playoffs":
            if self.stage == "regular":
                self.play_regular_season()
            if row["pack"] != self.pack:
                self.close_pack()
            assert not self.finished
            self.pack = row["pack"]
            self.pack_size += 1
        card = self.read(row)
        if card.team and self.stage != "regular":
            self.pull(card)
        self.cards.append(card)

    def end_sheet(self):
        self.close_pack()

    def ask(self, clause, options=()):
        answer = self.dealer(sorted(options))
        self.questions.append(Question(clause, sorted(options), answer, self.reports()))
        self.seen[f"question under {clause}"] += 1
        return answer

    def read(self, row):
        player, position = first(row.get("player", "")), first(row["position"])
        is_junk = position == "Coach" or ("player" in row and not player and not position)
        team = None if is_junk else self.owner(row)
        return Card(player, GROUP.get(position), int(row["autographs"] or 0), team)

    def owner(self, row):
        for column in ("team", "traded to", "drafted by"):
            club = first(row[column])
            if club not in self.clubs and (club in PLACED_BY_1_3 or club in UNPLACED):
                self.clubs[club] = self.ask("I-K", TEAMS)
            if club in self.clubs:
                self.seen[f"owner by {column}"] += 1
                return self.clubs[club]
        return self.ask("I-J", TEAMS)

    def value(self, card):
        if card.autographs >= 3 and self.amendments < 2:
            return self.ask("II-I")
        return 7 * card.autographs or 1

    def play_regular_season(self):
        for division, teams in DIVISIONS.items():
            stack = [card for card in self.cards if card.team in teams]
            self.play_division(division, stack)
            top = self.qualifier(teams, max, stack)
            self.qualified.add(top)
            self.qualified.add(self.qualifier([team for team in teams if team != top], min, stack))
        self.start_round("wildcard", self.qualified)

    def play_division(self, division, stack):
        tops = dict.fromkeys(DIVISIONS[division], "blocker")
        for before, card in zip([None, *stack], stack, strict=False):
            self.points[card.team] += self.value(card)
            is_same = before and (before.team, plain(before.player)) == (
                card.team,
                plain(card.player),
            )
            if is_same and card.player:
                self.envelopes.append({"team": card.team, "player": card.player})
                self.seen["twin"] += 1
            tops[card.team] = card.group
            showing = set(tops.values()) - {"wild"}
            if "blocker" in showing or len(showing) > 1:
                continue
            position = showing.pop() if showing else "DEF"
            given_in = [each["division"] for each in self.prizes if each["position"] == position]
            if division not in given_in:
                prize = "spin" if given_in else "preselected"
                self.prizes.append(
                    {"division": division, "position": position, "team": card.team, "card": prize}
                )
                self.points[card.team] += 10
                self.seen[f"prize with {list(tops.values()).count('wild')} wild"] += 1
                tops = {team: "blocker" if top == "wild" else top for team, top in tops.items()}

    def qualifier(self, teams, extreme, stack):
        points = extreme(self.points[team] for team in teams)
        tied = [team for team in teams if self.points[team] == points]
        if len(tied) > 1 and self.amendments >= 1:
            last = dict.fromkeys(tied, -1) | {card.team: n for n, card in enumerate(stack)}
            earliest = min(last[team] for team in tied)
            tied = [team for team in tied if last[team] == earliest]
            self.seen["tie broken by the stack"] += len(tied) == 1
        return tied[0] if len(tied) == 1 else self.ask("II-H", tied)

    def start_round(self, name, teams):
        self.stage, (self.packs_left, span) = name, ROUNDS.get(name, (THRONE_PACKS, 8))
        self.packs_played = 0
        divisions = list(DIVISIONS.values())
        self.rounds[name] = []
        for start in range(0, 8, span):
            near = [team for division in divisions[start : start + span] for team in division]
            barred = teams if name == "throne" else self.qualified
            playing = set(near) & set(teams)
            eligible = [team for team in near if team not in barred]
            self.rounds[name].append(Matchup(eligible, playing, dict.fromkeys(playing, 0)))

    def pull(self, card):
        team = card.team
        if self.stage == "throne pack":
            if card.autographs and team != self.champion:
                self.challengers.add(team)
            return
        for matchup in self.undecided():
            if team in matchup.playing:
                matchup.points[team] += self.value(card)
            elif card.autographs and team in matchup.eligible:
                self.seen["second revival in a round"] += team in matchup.points
                self.seen[f"revival in {self.stage}"] += 1
                matchup.playing.add(team)
                matchup.revived.add(team)
                matchup.points[team] = 2
            else:
                continue
            if self.stage == "wildcard":
                matchup.winner = team

    def undecided(self):
        return [matchup for matchup in self.rounds[self.stage] if not matchup.winner]

    def close_pack(self):
        size, self.pack, self.pack_size = self.pack_size, None, 0
        if not size:
            return
        if self.stage == "throne pack":
            if self.challengers:
                self.start_round("throne", {self.champion, *self.challengers})
                self.rounds["throne"][0].revived |= self.challengers
            else:
                self.finish(self.champion)
            return
        self.packs_played += 1
        if self.stage == "wildcard" and self.packs_played == 1 and size <= 14:
            self.packs_left += 1
            self.seen["short first pack"] += 1
        self.packs_left -= 1
        if self.packs_left > 0:
            return
        if self.stage != "wildcard":
            for matchup in self.undecided():
                lead = max(matchup.points[team] for team in matchup.playing)
                matchup.playing = {team for team in matchup.playing if matchup.points[team] == lead}
                if len(matchup.playing) == 1:
                    (matchup.winner,) = matchup.playing
        if self.undecided():
            self.seen[f"overtime in {self.stage}"] += 1
        else:
            self.end_round([matchup.winner for matchup in self.rounds[self.stage]])

    def end_round(self, winners):
        if self.stage == "throne":
            self.finish(winners[0])
        elif self.stage == "championship":
            self.stage, self.champion = "throne pack", winners[0]
        else:
            self.start_round(list(ROUNDS)[len(self.rounds)], winners)

    def finish(self, holder):
        received = Counter(card.team for card in self.cards)
        fewest = min(received[team] for team in TEAMS)
        takers = [team for team in TEAMS if received[team] == fewest]
        if received[None] and len(takers) > 1 and self.amendments < 4:
            takers = [self.ask("I-J", takers)]
        self.seen["shared junk"] += received[None] > 1 and len(takers) > 1
        self.seen["throne lost"] += holder != self.champion
        self.junk_takers = [takers[n % len(takers)] for n in range(received[None])]
        self.stage, self.holder = "over", holder

    def reports(self):
        takers = iter(self.junk_takers)
        return {
            "standings": [
                {
                    "division": division,
                    "team": team,
                    "points": self.points[team],
                    "qualified": team in self.qualified,
                }
                for division, teams in DIVISIONS.items()
                for team in teams
            ],
            "prizes": list(self.prizes),
            "envelopes": list(self.envelopes),
            "matchups": [
                {
                    "round": name,
                    "team": team,
                    "points": points,
                    "revived": team in matchup.revived,
                    "won": team == matchup.winner,
                }
                for name, matchups in self.rounds.items()
                for matchup in matchups
                for team, points in matchup.points.items()
            ],
            "cards": [
                {
                    "player": card.player,
                    "team": card.team or next(takers, None),
                    "junk": not card.team,
                }
                for card in self.cards
            ],
            "result": [{"champion": self.champion, "holder": self.holder}] * self.finished,
        }
