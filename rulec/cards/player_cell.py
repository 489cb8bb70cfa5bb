"""Who a card shows: its players and positions, or nobody."""

from __future__ import annotations

import re
from functools import lru_cache

from attrs import frozen

from rulec.cards import teams
from rulec.cards.names import fold, parts

COACH = "Coach"
_NO_PLAYER = re.compile(
    r"\b(check ?list|mascot|championship|super bowl|cheerleaders?|stadium|"
    r"team (photo|card|logo|leaders|picture))\b|^(team|junk)$",
    re.IGNORECASE,
)
_COACHING_SET = re.compile(r"\b(coach(es)?|sideline generals)\b", re.IGNORECASE)
_PRINTED_POSITION = re.compile(r" \(([A-Z]{1,4}|[Cc]oach)\)$| (CO|HC)$")
_SPELT_OUT = {
    "quarterback": "QB",
    "runningback": "RB",
    "halfback": "HB",
    "fullback": "FB",
    "widereceiver": "WR",
    "receiver": "WR",
    "tightend": "TE",
    "center": "C",
    "guard": "G",
    "offensiveguard": "OG",
    "tackle": "T",
    "offensivetackle": "OT",
    "offensiveline": "OL",
    "offensivelineman": "OL",
    "longsnapper": "LS",
    "defensiveline": "DL",
    "defensivelineman": "DL",
    "defensiveend": "DE",
    "defensivetackle": "DT",
    "nosetackle": "NT",
    "linebacker": "LB",
    "defensiveback": "DB",
    "cornerback": "CB",
    "safety": "S",
    "kicker": "K",
    "placekicker": "PK",
    "punter": "P",
    "kickreturner": "KR",
    "puntreturner": "PR",
    **dict.fromkeys(["coach", "headcoach", "hc", "co"], COACH),
}


@frozen
class Subject:
    """`position` is one printed beside the first name, as in `Byron Young (LB)`."""

    players: tuple[str, ...]
    position: str = ""

    @property
    def names_nobody(self) -> bool:
        return bool(self.players) and _names_nobody(self.players[0])


@lru_cache(maxsize=8192)
def read_subject(cell: str) -> Subject:
    names = [name for part in parts(cell) for name in part.split(" & ")]
    beside = _PRINTED_POSITION.search(names[0]) if names else None
    position = read_positions(beside[1] or beside[2]) if beside else ()
    return Subject(tuple(_PRINTED_POSITION.sub("", name) for name in names), "".join(position))


@lru_cache(maxsize=1024)
def read_positions(cell: str) -> tuple[str, ...]:
    """Codes in capitals. Whether a code is a position is for the rules to say."""
    if fold(cell) in _SPELT_OUT:
        return (_SPELT_OUT[fold(cell)],)
    names = (name.strip() for part in parts(cell) for name in re.split("[,;-]", part))
    return tuple(_SPELT_OUT.get(fold(n)) or (n.upper() if len(n) < 5 else n) for n in names if n)


def names_a_position(cell: str) -> bool:
    return any(_PRINTED_POSITION.search(name.strip()) for name in cell.split("/"))


def shows_coaches(set_name: str) -> bool:
    return _COACHING_SET.search(set_name) is not None


@lru_cache(maxsize=8192)
def _names_nobody(name: str) -> bool:
    return _NO_PLAYER.search(name) is not None or teams.named_in(name)
