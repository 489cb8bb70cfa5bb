"""The full rules of Footee, its coach and its play log, as everyday Python: not tuned, not hobbled.

The cards' numbers come from the ruleset's tables, so that they are not kept twice.
"""

import functools
import random
from dataclasses import dataclass, field
from types import SimpleNamespace

from rulec import compiler

_TABLES = compiler.load("footee").ruleset.table


def _cards(table):
    """Each row by its key, with its columns as attributes."""
    return {
        key: SimpleNamespace(name=key, **{c.lower().replace(" ", "_"): v for c, v in row.items()})
        for key, (_, _, row) in _TABLES[table].row_of.items()
    }


PLAYS, COVERS, EVENTS = _cards("play card"), _cards("cover card"), _cards("event card")
FRANCHISES, ARCHETYPES = _cards("franchise"), _cards("archetype")
TENDENCIES, FACES = _cards("tendencies"), _cards("faces")
KICK_DICE, KICKS = _cards("kick dice"), _cards("kicks")
QUARTER_SECONDS = 8 * 60
OVERTIME = 5


@dataclass
class Team:
    side: str
    franchise: str
    archetype: str
    traits: set
    score: int = 0
    has_rerolled: bool = False
    overtime_possessions: int = 0
    last_call: object = None
    call_before_last: object = None
    repeats: int = 0


@dataclass
class Snap:
    quarter: int
    clock: int | None
    offense: str
    sort: str
    home: int
    away: int
    down: int | None = None
    distance: int | None = None
    spot: int | None = None
    play: str | None = None
    cover: str | None = None
    event: str | None = None
    yards: int | None = None
    result: str | None = None
    explosive: bool = False


@dataclass
class Down:
    """One play card against one cover card, with the dice as they fell."""

    game: "Game"
    play: object
    cover: object
    event: object
    rolls: dict = field(default_factory=dict)
    cover_roll: int = 0
    confirming_roll: int = 0

    def roll(self):
        game = self.game
        self.rolls = {die: game.die() for die in self.play.dice}
        self.cover_roll = game.die()
        if self.cover_roll == 1 or self.rolls.get("RB") == 1:
            self.confirming_roll = game.die()
        offense = game.offense
        if self.qb() == "sack" and "Elite QB" in offense.traits and not offense.has_rerolled:
            offense.has_rerolled = True
            self.rolls["QB"] = game.die()

    def printed(self, die):
        return FACES[die, self.rolls[die]]

    def qb(self):
        return self.printed("QB").reading if "QB" in self.rolls else None

    def face(self, die):
        """The outcome and the yards of a die, after cards and traits."""
        game, printed = self.game, self.printed(die)
        traits = game.offense.traits
        if printed.reading == "turnover":
            sure_hands = "Sure Hands" in traits and game.down == 1 and not game.is_converting
            if self.play.name == "Checkdown" or (die == "WR" and sure_hands):
                return "failure", 0
            if die == "RB" and self.confirming_roll != 6:
                return "failure", 0
        if die == "TE" and printed.reading == "failure" and "Reliable TE" in traits:
            return "success", 10
        return printed.reading, printed.yards

    def rank(self, die):
        outcome, yards = self.face(die)
        return {"turnover": -2, "failure": -1}.get(outcome, yards)

    def is_blunted(self):
        return self.play.name in ("Screen Pass", "Draw Play") and self.cover.scheme == "blitz"

    def resolve(self):
        """The outcome and the yards."""
        if self.qb() == "sack":
            return "sack", self.sack_yards()
        receivers = [die for die in self.play.dice if die != "QB"]
        carrier = max(receivers, key=self.rank, default="QB")
        outcome, yards = self.face(carrier)
        if self.cover.name == "Prevent" and outcome == "explosive":
            outcome, yards = "success", 7
        if self.play.name == "Trick Play" and any(self.face(x)[0] == "turnover" for x in receivers):
            outcome = "turnover"
        if outcome != "turnover" and self.cover_roll <= self.success_faces():
            is_stripped = self.cover_roll == 1 and self.confirming_roll <= self.turnover_weight()
            outcome = "turnover" if is_stripped else "covered"
        if outcome in ("turnover", "covered") or (outcome, self.play.sort) == ("failure", "pass"):
            return outcome, 0
        return outcome, self.gain(carrier, outcome, yards)

    def success_faces(self):
        faces = 1 + self.event.extra_faces
        if not self.is_blunted():
            faces += self.cover.extra_faces
        if self.cover.key == self.play.family:
            faces += 3
        if "Blitz Monsters" in self.game.defense.traits:
            faces += 1
        return min(faces, 5)

    def turnover_weight(self):
        hawks = "Ball Hawks" in self.game.defense.traits
        return 1 + self.cover.extra_weight + self.event.extra_weight + hawks

    def sack_yards(self):
        yards = self.printed("QB").yards
        if "Iron Line" in self.game.offense.traits:
            yards = max(yards, -2)
        if not self.is_blunted():
            yards += self.cover.sack_yards
        yards += self.event.sack_yards
        if self.play.name in ("Quick Out", "Bootleg"):
            yards = int(yards / 2)
        return max(yards, -10)

    def gain(self, carrier, outcome, yards):
        yards += self.boost() + self.play_yards(outcome) + self.cover_yards(carrier, outcome)
        yards += self.trait_yards(carrier, outcome) + self.event_yards(carrier, outcome)
        if self.play.name == "QB Sneak":
            yards = max(yards, 4)
        return max(-2, min(yards, 60))

    def boost(self):
        if self.qb() != "boost" or self.cover.name == "Spy QB":
            return 0
        return self.printed("QB").yards - (2 if "Blitz Monsters" in self.game.defense.traits else 0)

    def play_yards(self, outcome):
        yards = self.play.bonus + (self.play.explosive_bonus if outcome == "explosive" else 0)
        soft_spots = ("Draw Play", "blitz"), ("Curl", "zone"), ("Slot Attack", "man")
        return yards + (2 if (self.play.name, self.cover.scheme) in soft_spots else 0)

    def cover_yards(self, carrier, outcome):
        cover = self.cover
        yards = cover.pass_yards if self.play.sort == "pass" else cover.run_yards
        if outcome == "explosive":
            yards += cover.explosive_yards
        if carrier == "WR":
            yards += cover.wr_yards + (cover.wr_explosive if outcome == "explosive" else 0)
        elif carrier == "TE":
            yards += cover.te_yards
        elif carrier == "RB" and outcome == "success":
            yards += cover.rb_success
        return yards

    def trait_yards(self, carrier, outcome):
        game, yards = self.game, 0
        offense, defense = game.offense.traits, game.defense.traits
        if outcome == "explosive":
            if carrier == "WR" and "Speed WR" in offense:
                yards += 12
            if carrier == "WR" and "Shutdown Corner" in defense:
                yards -= 8
            if carrier == "RB" and "Gap Discipline" in defense:
                yards -= 8
            if game.down == 4 and not game.is_converting and "Deep Shell" in defense:
                yards -= 6
        elif carrier == "RB" and outcome == "success" and "Power RB" in offense:
            yards += 6
        elif carrier == "RB" and outcome == "failure" and "Run Wall" in defense:
            yards -= 3
        return yards

    def event_yards(self, carrier, outcome):
        event = self.event
        yards = event.pass_yards if self.play.sort == "pass" else event.run_yards
        if outcome == "explosive":
            yards += event.explosive_yards
        if carrier == "RB" and event.pack == "Weather" and "Mudders" in self.game.offense.traits:
            return max(yards, 0)
        return yards


def appeal(play, archetype, situation, is_foul):
    if play.name in TENDENCIES[archetype].favourite_plays:
        weight = 14
    elif play.name == "Trick Play" or set(play.dice) - {"QB"} == {"WR"}:
        weight = 1
    else:
        weight = 4
    if play.sort == "pass":
        weight *= {"behind": 2, "long yardage": 3}.get(situation, 1)
    elif is_foul:
        weight += 5
    if situation == "behind" and play.name == "Play Action":
        weight += 12
    if play.family == "inside":
        weight += {"ahead late": 40, "short yardage": 24}.get(situation, 0)
    return weight


def fit(cover, archetype, situation, is_foul):
    weight = 14 if cover.name in TENDENCIES[archetype].favourite_covers else 4
    if situation == "long yardage" and (cover.scheme == "blitz" or cover.name == "Double WR"):
        weight += 12
    if situation in ("short yardage", "ahead late") and cover.name in ("Run Stuff", "Fire Zone"):
        weight += 12
    return weight + (4 if is_foul and cover.scheme == "zone" else 0)


@functools.cache
def weights(weigh, *circumstances):
    """Anyone who simulates would keep these, rather than weigh forty cards on each down."""
    cards = PLAYS if weigh is appeal else COVERS
    return [weigh(card, *circumstances) for card in cards.values()]


class Coach:
    def __init__(self, game):
        self.game = game

    def is_late(self):
        return self.game.quarter == 4 and self.game.clock <= 4 * 60

    def situation(self):
        game = self.game
        if game.distance <= 2:
            return "short yardage"
        if self.is_late() and game.lead > 0:
            return "ahead late"
        if game.down > 1 and game.distance >= 8:
            return "long yardage"
        if game.lead < -8 or (self.is_late() and game.lead < 0):
            return "behind"
        return "level"

    def plan(self):
        game = self.game
        if game.down != 4 and not (game.clock <= 26 and game.quarter in (2, 4)):
            return "go"
        needs_touchdown = (self.is_late() or game.quarter == OVERTIME) and game.lead < -3
        if game.kick_distance <= 60 and not needs_touchdown:
            return "field goal"
        if game.down != 4 or game.quarter == OVERTIME or (self.is_late() and game.lead < 0):
            return "go"
        return "go" if game.distance <= 2 and game.spot > 50 else "punt"

    def choose(self, cards, weigh, team):
        event = self.game.event
        is_foul = event.pack == "Weather" and event.name != "Fair Weather"
        odds = weights(weigh, team.archetype, self.situation(), is_foul)
        return self.game.random.choices(list(cards.values()), odds)[0]

    def play(self):
        return self.choose(PLAYS, appeal, self.game.offense)

    def cover(self):
        offense = self.game.offense
        if offense.repeats >= 2:
            for cover in COVERS.values():
                if cover.key == offense.call_before_last.family:
                    return cover
        return self.choose(COVERS, fit, self.game.defense)

    def wants_tempo(self):
        event = self.game.event
        costs_yards = event.run_yards + event.pass_yards < 0
        return self.game.down == 3 and (costs_yards or event.extra_faces + event.extra_weight > 0)

    def goes_for_two(self):
        return self.game.quarter >= 4 and self.game.lead in (-10, -5, -2, 1, 5)


class Game:
    """`next` is the method that plays the next step, or None when the game is over."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.coach = Coach(self)
        self.home, self.away = (
            Team(side, each.name, each.archetype, set(ARCHETYPES[each.archetype].traits))
            for side, each in zip(
                ("home", "away"), self.random.sample(list(FRANCHISES.values()), 2), strict=True
            )
        )
        self.quarter, self.clock = 1, QUARTER_SECONDS
        self.spot, self.down, self.distance = 25, 1, 10
        self.is_converting = self.tempo_is_ready = False
        self.deck, self.event, self.snaps = [], None, []
        self.opening_receiver = self.random.choice((self.home, self.away))
        self.kick_to(self.opening_receiver)

    def play(self):
        while self.next:
            self.next()
        return self

    @property
    def lead(self):
        return self.offense.score - self.defense.score

    @property
    def kick_distance(self):
        return 100 - self.spot + 17

    def die(self):
        return self.random.randint(1, 6)

    def opponent(self, team):
        return self.away if team is self.home else self.home

    def log(self, sort, **details):
        clock = None if self.quarter == OVERTIME else self.clock
        scores = self.home.score, self.away.score
        self.snaps.append(Snap(self.quarter, clock, self.offense.side, sort, *scores, **details))

    def log_down(self, sort, **details):
        place = {"down": self.down, "distance": self.distance, "spot": self.spot}
        self.log(sort, event=self.event.name, **place, **details)

    def kick_to(self, team):
        self.offense, self.defense = team, self.opponent(team)
        self.next = self.kickoff

    def kickoff(self):
        spot = 19 + self.die() + KICK_DICE[self.die()].extra_return_yards
        if "Return Threat" in self.offense.traits:
            spot += 5
        self.log("kickoff", spot=spot)
        self.give_ball(self.offense, spot)
        self.run_clock(6)

    def give_ball(self, team, spot):
        self.offense, self.defense, self.spot = team, self.opponent(team), spot
        self.start_series()
        self.tempo_is_ready = "Tempo" in team.traits
        self.next = self.draw_event

    def start_series(self):
        self.down, self.distance = 1, min(10, 100 - self.spot)

    def draw_event(self):
        if not self.deck:
            packs = ARCHETYPES[self.home.archetype].packs + ARCHETYPES[self.away.archetype].packs
            self.deck = [event for event in EVENTS.values() if event.pack in packs]
            self.random.shuffle(self.deck)
        self.event = self.deck.pop()
        self.next = self.huddle

    def huddle(self):
        plan = self.coach.plan()
        if plan == "punt":
            self.punt()
        elif plan == "field goal":
            self.field_goal()
        else:
            self.scrimmage()

    def snap(self):
        """The cards as called, the outcome and the yards."""
        offense, event = self.offense, self.event
        play, cover = self.coach.play(), self.coach.cover()
        if self.tempo_is_ready and self.coach.wants_tempo():
            self.tempo_is_ready, event = False, EVENTS["Fair Weather"]
        offense.repeats = offense.repeats + 1 if play is offense.call_before_last else 0
        offense.call_before_last, offense.last_call = offense.last_call, play
        down = Down(self, play, cover, event)
        down.roll()
        outcome, yards = down.resolve()
        return play, cover, outcome, max(-self.spot, min(yards, 100 - self.spot))

    def scrimmage(self):
        play, cover, outcome, yards = self.snap()
        if outcome in ("sack", "turnover"):
            result = outcome
        elif outcome in ("covered", "failure") and play.sort == "pass":
            result = "incomplete"
        else:
            result = "played"
        line = self.spot + yards
        if line == 100:
            self.offense.score += 6
        elif line == 0:
            self.defense.score += 2
        self.log_down(
            play.sort,
            play=play.name,
            cover=cover.name,
            yards=yards,
            result=result,
            explosive=outcome == "explosive",
        )
        if line == 100:
            self.next = self.conversion
        elif line == 0:
            self.lose_ball(40)
        elif result == "turnover":
            self.lose_ball(100 - self.spot)
        else:
            self.move_chains(yards)
        if result in ("incomplete", "turnover"):
            self.run_clock(9)
        else:
            self.run_clock(24 if result == "played" and play.sort == "pass" else 26)

    def move_chains(self, yards):
        self.spot += yards
        if yards >= self.distance:
            self.start_series()
        elif self.down < 4:
            self.down += 1
            self.distance -= yards
        else:
            self.lose_ball(100 - self.spot)

    def conversion(self):
        if self.coach.goes_for_two():
            self.is_converting, self.spot, self.distance = True, 97, 3
            play, cover, _, yards = self.snap()
            self.is_converting = False
            result = self.score_if(yards >= 3, 2)
            cards = {"play": play.name, "cover": cover.name, "event": self.event.name}
            self.log("two-point", spot=97, yards=yards, result=result, **cards)
        else:
            chance = 99 if "Clutch Kicker" in self.offense.traits else 94
            self.log("extra point", result=self.score_if(self.random.randint(1, 100) <= chance, 1))
        self.resume()
        self.run_clock(0)

    def score_if(self, is_good, points):
        if is_good:
            self.offense.score += points
        return "good" if is_good else "missed"

    def field_goal(self):
        if self.kick_distance <= 45 and "Clutch Kicker" in self.offense.traits:
            chance = 100
        else:
            usual = next(row for reach, row in KICKS.items() if reach >= self.kick_distance)
            chance = usual.accuracy + self.event.kick_chance
        result = self.score_if(self.random.randint(1, 100) <= chance, 3)
        self.log_down("field goal", result=result)
        if result == "good":
            self.resume()
        else:
            self.lose_ball(max(100 - self.spot, 20))
        self.run_clock(5)

    def punt(self):
        length = 37 + self.die() + KICK_DICE[self.die()].extra_punt_yards
        self.log_down("punt", yards=length)
        self.lose_ball(20 if self.spot + length >= 100 else 100 - self.spot - length)
        self.run_clock(12)

    def resume(self):
        if self.quarter == OVERTIME:
            self.close_possession()
        else:
            self.kick_to(self.defense)

    def lose_ball(self, spot):
        if self.quarter == OVERTIME:
            self.close_possession()
        else:
            self.give_ball(self.defense, spot)

    def close_possession(self):
        rounds = self.offense.overtime_possessions
        if rounds == self.defense.overtime_possessions and (self.lead or rounds == 3):
            self.next = None
        else:
            self.start_overtime_for(self.defense)

    def start_overtime_for(self, team):
        team.overtime_possessions += 1
        self.give_ball(team, 75)

    def run_clock(self, seconds):
        if self.quarter != OVERTIME:
            self.clock = max(0, self.clock - seconds)
            if self.clock == 0 and self.next != self.conversion:
                self.close_quarter()

    def close_quarter(self):
        if self.quarter == 4 and self.lead:
            self.next = None
            return
        self.quarter += 1
        if self.quarter in (3, OVERTIME):
            self.home.has_rerolled = self.away.has_rerolled = False
        if self.quarter == OVERTIME:
            self.start_overtime_for(self.random.choice((self.home, self.away)))
            return
        self.clock = QUARTER_SECONDS
        if self.quarter == 3:
            self.kick_to(self.opponent(self.opening_receiver))
