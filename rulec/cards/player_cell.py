"""Who a card shows: its players and positions, or nobody."""

from __future__ import annotations

import re
from functools import lru_cache

from attrs import frozen

from rulec.cards.names import SEPARATOR, Doubt, fold, parts, quoted
from rulec.cards.nfl import colleges, teams

COACH = "Coach"
_NO_PLAYER = re.compile(
    r"\b(check ?list|mascot|championship|super bowl|cheerleaders?|stadium|"
    r"team (photo|card|logo|leaders|picture))\b|^(team|junk)$",
    re.IGNORECASE,
)
_COACHING_SET = re.compile(r"\b(coach(es)?|sideline generals)\b", re.IGNORECASE)
_PRINTED_POSITION = re.compile(r" \(([A-Z]{1,4}|[Cc]oach)\)$| (CO|HC)$")
_REMARK = re.compile(r" ?\([^()]*\)?$")
_LEADERS = re.compile(r"\b(leaders|ldrs)\b", re.IGNORECASE)
_TOTAL = re.compile(r"(grand|sub)?(totals?|sum)(cards|hits|qty|quantity)?[0-9]*")
_PERSON = re.compile(r"""([^\W\d]|[.'’"“”-])+( ([^\W\d]|[.'’"“”()-])+){1,3}""")
_NO_PERSON = re.compile(r"\b(champ\w*|leaders|records?|vs?|at|of|the|team|[an]f[cl])\b", re.I)
_OTHER_CODES = frozenset({"EDGE", "ILB", "MLB", "OLB", "SAF", "FS", "SS", "DEF"})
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
    bare = (_PRINTED_POSITION.sub("", name) for name in names)
    return Subject(tuple(_REMARK.sub("", name) or name for name in bare), "".join(position))


@lru_cache(maxsize=8192)
def split_team(cell: str) -> tuple[str, str]:
    """Splits `Al Stone - Buffalo Bills` into its players and their teams.

    Otherwise the cell, and "".
    """
    *others, last = parts(cell) or ("",)
    pairs = [*(_split_team(each) or (each, "") for each in others), _split_team(last)]
    found = [each for each in pairs if each]
    if len(found) < len(pairs) or not found[0][0]:
        return cell, ""
    players, clubs = zip(*found, strict=True)
    return SEPARATOR.join(players), SEPARATOR.join(filter(None, clubs))


def check_is_one_card(subject: Subject) -> None:
    name = next(iter(subject.players), "")
    if _LEADERS.search(name) and not _NO_PLAYER.search(name):
        message = f"{quoted(name)} shows several players, and does not name them."
        raise Doubt(message, "Type the top or left player, and his team.")


def check_is_no_total(cell: str) -> None:
    if _TOTAL.fullmatch(fold(cell)):
        raise Doubt(f"{quoted(cell)} is a sum of other rows, and no card.", "Delete this row.")


def check_is_a_name(subject: Subject) -> None:
    """A card with a position scores, so it may not be called junk as well."""
    if subject.players and _NO_PLAYER.fullmatch(name := subject.players[0]):
        message = f"{quoted(name)} is no player, but this card has a position."
        raise Doubt(message, "Leave the position out if it is junk, or else give the name.")


def is_position(code: str) -> bool:
    return code in _SPELT_OUT.values() or code in _OTHER_CODES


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


def _split_team(name: str) -> tuple[str, str] | None:
    """The longest ending that is a team's full name, after what can be a person's."""
    each = re.sub(r"(?<=\S)[-–—,] | [-–—] ", " ", name).split()
    for start in range(2, len(each) - 1):
        player, team = " ".join(each[:start]), " ".join(each[start:]).strip("()")
        is_college = colleges.schools_called(team) and not colleges.is_nickname(team)
        if teams.is_full_name(team) or is_college:
            is_person = _PERSON.fullmatch(player) and not _NO_PERSON.search(player)
            return (parts(player)[0], team) if is_person and not _names_nobody(player) else None
    return None
