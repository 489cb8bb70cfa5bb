"""Football history, as tables.

- `clubs`: each name that a team has had, today's first, with its seasons and its codes.
- `folded-clubs`, `short-names`: teams that are gone; what fans call the others.
- `picks-coded-la`: nflverse writes `LA` for two teams, whose overall picks tell them apart. The
  numbers are from nflverse's table of draft picks (CC BY 4.0), which begins in 1980.
- `college-lookalikes`: schools that share a professional `nickname`, or else are a slip or two
  away from a professional team or in the same town as one.
- `college-aliases`: one school under its several names, in plain spelling.
- `college-nicknames`, `canadian-nicknames`: what other leagues call their teams.
- `other-sports`: the teams of basketball, baseball and hockey, which are no slips for football's.
- `trades`: players traded before their first game.
- `two-positions`: players whose position in nflverse's table of draft picks differs from that in
  its table of players (both CC BY 4.0), and others who are known to have changed.
- `elders`: well-known players from before nflverse's table begins, who have a namesake in it.
- `coaches`: head coaches whose names are also in nflverse's table of players.

All but the figures credited to nflverse are model-written.
"""

import csv
from pathlib import Path


def path_of(name: str) -> Path:
    return Path(__file__).with_name(f"{name}.csv")


def rows_of(name: str) -> list[list[str]]:
    return list(csv.reader(path_of(name).read_text("utf-8").splitlines()))[1:]
