"""Works out one play of Footee from the printed rulebook, parts D to F, as a player would."""

from typing import NamedTuple

FACES = {
    "WR": [6, "failure", 7, 9, 13, "turnover"],
    "TE": [4, 5, "failure", 6, 7, 8],
    "RB": ["turnover", "failure", 3, 4, 5, 12],
}
EXPLOSIVE = {("WR", 5), ("RB", 6)}
SACK, BOOSTS = 1, (5, 6)

# The dice in the card's order, the family, and the yards added to any gain and to an explosive one.
PLAYS = {
    "WR Route": ("WR QB", "middle", 0, 0),
    "TE Route": ("TE QB", "middle", 0, 0),
    "RB Run": ("RB", "inside", 0, 0),
    "Play Action": ("WR TE QB", "deep", 0, 0),
    "Screen Pass": ("RB QB", "flat", 3, 0),
    "Trick Play": ("WR RB QB", "deep", 0, 5),
    "QB Sneak": ("QB", "inside", 0, 0),
    "Draw Play": ("RB", "inside", 2, 0),
    "Slot Attack": ("TE WR QB", "middle", 0, 0),
    "Deep Shot": ("WR QB", "deep", 0, 6),
    "Quick Out": ("WR QB", "flat", 2, 0),
    "Slant": ("WR QB", "quick", 3, 0),
    "Curl": ("WR QB", "quick", 3, 0),
    "Flood": ("TE RB QB", "flat", 1, 0),
    "Smash": ("WR RB QB", "deep", 0, 4),
    "Levels": ("TE QB", "middle", 2, 0),
    "Bootleg": ("TE QB", "flat", 4, 0),
    "Jet Sweep": ("WR", "edge", 0, 0),
    "End Around": ("WR RB", "edge", 0, 0),
    "Checkdown": ("RB QB", "flat", 5, 0),
}
RUNS = ("inside", "edge")

# The scheme, the family keyed on, and the figures. A key of the figures is what they apply to.
COVERS = {
    "Man Coverage": ("man", None, {"WR": -4}),
    "Zone Coverage": ("zone", None, {"TE": -4, "run": -1}),
    "Blitz": ("blitz", None, {"faces": 1}),
    "Double WR": ("man", None, {"WR explosive": -12}),
    "Spy QB": ("man", None, {}),
    "Run Stuff": ("man", None, {"RB success": -4}),
    "Tampa 2": ("zone", "middle", {"run": 1, "explosive": -3}),
    "Cover 3": ("zone", None, {"run": -1, "pass": -1}),
    "Cover 6": ("zone", "edge", {"explosive": -2}),
    "Match": ("man", None, {"run": 1, "pass": -2}),
    "Bracket": ("man", None, {"WR explosive": -12, "run": 2}),
    "Cloud": ("zone", "deep", {"run": 1}),
    "Hard Flat": ("zone", "flat", {"explosive": 3}),
    "Soft Zone": ("zone", None, {"pass": 1, "explosive": -6, "weight": 1}),
    "Press": ("man", "quick", {"pass": -1, "explosive": 6}),
    "Off-Man": ("man", None, {"pass": 1, "explosive": -8}),
    "Fire Zone": ("blitz", "inside", {"sack": -3}),
    "Nickel Blitz": ("blitz", None, {"TE": 2, "sack": -2, "faces": 1}),
    "Dime Shell": ("zone", None, {"run": 3, "pass": -3, "weight": 1}),
    "Prevent": ("zone", None, {"run": 2, "pass": 2}),
}
WEATHER = {
    "Fair Weather": {},
    "Rain": {"pass": -1, "weight": 1},
    "Snow": {"run": -1, "pass": -1},
    "Mud": {"run": -2},
    "Headwind": {"pass": -2},
    "Tailwind": {"pass": 1},
    "Fog": {"explosive": -4},
    "Frozen Turf": {"run": -1, "weight": 1},
}
EVENTS = WEATHER | {
    "Hostile Crowd": {"faces": 1},
    "Hot Hand": {"pass": 2},
    "Second Wind": {"run": 2},
    "Home Run Swing": {"explosive": 5},
    "Jitters": {"weight": 1},
    "Fired-Up Front": {"run": -1, "sack": -2},
    "Good Rhythm": {"run": 1, "pass": 1},
    "Ice Water": {},
    "Backup Tackle": {"sack": -3},
    "Sore Arm": {"pass": -1, "explosive": -2},
    "Bruised Back": {"run": -1},
    "Cramping Corner": {"pass": 1, "explosive": 3},
    "Winded Line": {"run": 1, "sack": 2},
    "Taped Fingers": {"weight": 2},
    "Tight Hamstring": {},
    "Rookie Safety": {"explosive": 4},
}
OFFENSE_TRAITS = {"Speed WR": {"WR explosive": 12}, "Power RB": {"RB success": 6}}
DEFENSE_TRAITS = {
    "Shutdown Corner": {"WR explosive": -8},
    "Blitz Monsters": {"faces": 1},
    "Run Wall": {"RB failure": -3},
    "Ball Hawks": {"weight": 1},
    "Gap Discipline": {"RB explosive": -8},
    "Deep Shell": {"last down explosive": -6},
}


class Down(NamedTuple):
    """`event` is None under Tempo. `rolls` holds the pips of the dice that were rolled."""

    play: str
    cover: str
    event: str | None
    down: int | None
    spot: int
    offense: tuple
    defense: tuple
    rolls: dict


def work_out(down):
    """The result and the yards, as the `plays` report words them."""
    dice, family, _, _ = PLAYS[down.play]
    stopped = ("played" if family in RUNS else "incomplete", 0)
    if down.rolls.get("QB") == SACK:
        return "sack", max(sack_yards(down), -10, -down.spot)
    faces = [(die, *face(down, die)) for die in dice.split() if die != "QB"] or [("QB", "none", 0)]
    carrier, reading, yards = max(faces, key=rank)
    at_risk = [each[1] for each in faces] if down.play == "Trick Play" else [reading]
    if "turnover" in at_risk:
        return "turnover", 0
    if down.rolls["Cover"] == 1 and down.rolls["confirming"] <= 1 + total(down, {"weight"}):
        return "turnover", 0
    if down.rolls["Cover"] <= success_faces(down):
        return stopped
    if reading == "failure" and family not in RUNS:
        return stopped
    yards += modifiers(down, carrier, reading)
    floor = 4 if down.play == "QB Sneak" else -2
    return "played", min(max(yards, floor, -down.spot), 60, 100 - down.spot)


def face(down, die):
    pip = down.rolls[die]
    printed = FACES[die][pip - 1]
    if (die, pip) in EXPLOSIVE:
        return ("success", 7) if down.cover == "Prevent" else ("explosive", printed)
    if printed == "failure" and die == "TE" and "Reliable TE" in down.offense:
        return "success", 10
    if printed == "turnover":
        has_sure_hands = "Sure Hands" in down.offense and down.down == 1
        is_safe = has_sure_hands if die == "WR" else down.rolls["confirming"] != 6
        return "failure" if is_safe or down.play == "Checkdown" else "turnover", 0
    return ("failure", 0) if printed == "failure" else ("success", printed)


def rank(entry):
    _, reading, yards = entry
    return {"turnover": -2, "failure": -1}.get(reading, yards)


def total(down, subjects):
    """What the Cover Card, the traits and the Event Card say about any of `subjects`."""
    scheme, _, cover = COVERS[down.cover]
    if scheme == "blitz" and down.play in ("Screen Pass", "Draw Play"):
        cover = {name: figure for name, figure in cover.items() if name not in ("faces", "sack")}
    event = EVENTS.get(down.event, {})
    if "RB" in subjects and "Mudders" in down.offense and down.event in WEATHER:
        event = {name: max(figure, 0) for name, figure in event.items()}
    sources = [
        cover,
        event,
        *(OFFENSE_TRAITS.get(trait, {}) for trait in down.offense),
        *(DEFENSE_TRAITS.get(trait, {}) for trait in down.defense),
    ]
    return sum(figures.get(name, 0) for figures in sources for name in subjects)


def success_faces(down):
    is_keyed = COVERS[down.cover][1] == PLAYS[down.play][1]
    return min(5, 1 + 3 * is_keyed + total(down, {"faces"}))


def sack_yards(down):
    yards = (-2 if "Iron Line" in down.offense else -6) + total(down, {"sack"})
    return int(yards / 2) if down.play in ("Quick Out", "Bootleg") else yards


def modifiers(down, carrier, reading):
    _, family, bonus, explosive_bonus = PLAYS[down.play]
    subjects = {carrier, reading, f"{carrier} {reading}", "run" if family in RUNS else "pass"}
    if down.down == 4:
        subjects.add(f"last down {reading}")
    soft_spot = {"Draw Play": "blitz", "Curl": "zone", "Slot Attack": "man"}.get(down.play)
    has_boost = down.rolls.get("QB") in BOOSTS and down.cover != "Spy QB"
    return (
        bonus
        + explosive_bonus * (reading == "explosive")
        + 2 * (soft_spot == COVERS[down.cover][0])
        + has_boost * (1 if "Blitz Monsters" in down.defense else 3)
        + total(down, subjects)
    )
