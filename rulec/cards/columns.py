"""The columns that describe a card, with the other names that people give them."""

from rulec import ir

COLUMNS: dict[str, tuple[str, ...]] = {
    "player": (
        *("players", "player name", "player names", "name", "athlete", "athletes"),
        *("athlete name", "subject", "subject name"),
    ),
    "team": ("teams", "team name", "team as printed", "nfl team", "card team", "club", "tm"),
    "position": ("positions", "pos", "player position"),
    "autographs": (
        *("autograph", "auto", "autos", "autographed", "auto count", "autograph count"),
        *("is auto", "signed", "signature", "signatures", "sigs", "au"),
    ),
    "drafted by": ("drafted", "draft team", "drafting team", "drafted team", "draft club"),
    "traded to": ("traded", "trade", "traded team", "first game team"),
    "set": ("set name", "card set", "subset", "subset name", "insert"),
    "number": ("card number", "card no", "card #", "no", "num", "#"),
    "year": ("card year", "set year"),
}

LOOKED_UP = "looked up"
PRINT_RUN, ROOKIE = "print run", "rookie"
"""Read only where the rules have a column for them."""

SCHEMA = ir.SheetSchema(
    "trading cards",
    dict.fromkeys(COLUMNS, ("text", "kind"))
    | {"autographs": ("number",), "number": ("text", "number"), "year": ("text", "number")}
    | {PRINT_RUN: ("number",), ROOKIE: ("truth",)},
    expected=("player", "team"),
    synonyms=dict.fromkeys((PRINT_RUN, "numbered to", "numbered", "serial"), PRINT_RUN)
    | dict.fromkeys((ROOKIE, "rookie card"), ROOKIE),
)
