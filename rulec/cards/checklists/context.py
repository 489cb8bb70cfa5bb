"""What a whole checklist tells about each of its cards: colleges, labels and shared numbers."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from attrs import evolve

from rulec.cards import autographs
from rulec.cards.checklists.layout import Card, Printed
from rulec.cards.names import SEPARATOR, YEAR, Doubt, fold, leading_year, parts, quoted, set_key
from rulec.cards.nfl import colleges
from rulec.cards.nfl.teams import TeamReader, is_full_name, is_nickname

_MOST_FROM_A_SMALL_COLLEGE = 12
_MOST_ON_A_CARD = 8


def year_of(file_name: str, rows: Sequence[Printed]) -> int | None:
    if named := YEAR.search(file_name):
        return int(named[1])
    years = Counter(leading_year(x.cells.get("year") or x.cells["set"]) for x in rows)
    return next((year for year, count in years.most_common(1) if 2 * count > len(rows)), None)


class League:
    """Whose teams a checklist names. `Cowboys` among Sooners and Buckeyes are Oklahoma State's."""

    def __init__(self, cells: Iterable[str]) -> None:
        tally: Counter[str] = Counter()
        for cell, count in Counter(cells).items():
            tally[_sort_of(cell)] += count
        others = tally["nickname"] + tally["college"]
        self.is_college = others > tally["professional"] + tally["either"]
        self._is_mixed = 10 * tally["nickname"] > tally["either"]

    def read(self, card: Card) -> Card:
        try:
            names = parts(card.cells["team"])
        except Doubt:
            return card
        if not any(is_nickname(each) or colleges.is_nickname(each) for each in names):
            return card
        if not self.is_college:
            return evolve(card, may_be_college=self._is_mixed and is_nickname(names[0]))
        team = SEPARATOR.join(map(_as_college, names))
        return evolve(card, cells={**card.cells, "team": team})


def with_labels_listed(cards: Sequence[Card], teams: TeamReader) -> list[Card]:
    """A name that is no known college's is a label if it repeats a card, or stands on too many."""
    understood = {_identity(x) for x in cards if not x.doubt and _is_professional(x, teams)}
    strange: dict[str, list[Card]] = defaultdict(list)
    for card in cards:
        read = () if card.doubt else teams.read(card.cells["team"])
        if read and read[0].is_college and not colleges.is_known(read[0].name):
            strange[card.cells["team"]].append(card)
    labels = {
        text
        for text, each in strange.items()
        if len({card.player_key for card in each}) > _MOST_FROM_A_SMALL_COLLEGE
        or all(_identity(card) in understood for card in each)
    }
    return [
        evolve(card, doubt=f"{quoted(card.cells['team'])} is a label, not a team.", lacks_team=True)
        if not card.doubt and card.cells["team"] in labels
        else card
        for card in cards
    ]


def with_teams_lent(cards: Sequence[Card]) -> list[Card]:
    """A parallel has the number, the player and the team of its base card."""
    understood = {_identity(card) for card in cards if not card.doubt}
    teams: dict[tuple[str, str], dict[tuple[str, ...], Card]] = defaultdict(dict)
    for card in cards:
        if not card.doubt and card.cells["number"] and card.cells["team"]:
            teams[_identity(card)[1:]].setdefault(parts(card.cells["team"]), card)

    def lent(card: Card) -> Card:
        if _identity(card) in understood:
            return evolve(card, is_spare=True, doubt=f"{card.doubt} Another row has the team.")
        if len(lenders := teams.get(_identity(card)[1:], {})) != 1:
            return card
        ((names, lender),) = lenders.items()
        return evolve(
            card,
            cells={**card.cells, "team": SEPARATOR.join(names)},
            doubt="",
            team_doubt=f"{card.doubt} The player's other card of that number has one.",
            may_be_college=lender.may_be_college,
        )

    return [lent(card) if card.lacks_team else card for card in cards]


def with_signers_counted(cards: Sequence[Card]) -> list[Card]:
    """Some lists give a card with two players as two rows, and do not say who is on top."""
    shown: dict[tuple[str, str, str], set[str]] = defaultdict(set)
    for card in cards:
        if card.signed_by and card.cells["number"]:
            shown[card.sheet, *_identity(card)[:2]].add(card.player_key)

    def counted(card: Card) -> Card:
        rows = len(shown.get((card.sheet, *_identity(card)[:2]), ()))
        if not 1 < rows <= _MOST_ON_A_CARD or card.signed_by == "its column":
            return card
        if SEPARATOR.strip() in card.cells["player"]:
            return card
        if not autographs.says_several(card.cells["set"]):
            return evolve(card, autograph_doubt="Several players share a number.")
        remark = "Several players share a number and a card. A sheet must name the top or left one."
        cells = {**card.cells, "autographs": str(rows)}
        return evolve(card, cells=cells, autograph_doubt="", remark=card.remark or remark)

    return list(map(counted, cards))


def _identity(card: Card) -> tuple[str, str, str]:
    return set_key(card.cells["set"]), fold(card.cells["number"]), card.player_key


def _is_professional(card: Card, teams: TeamReader) -> bool:
    return any(not team.is_college for team in teams.read(card.cells["team"])[:1])


def _as_college(name: str) -> str:
    try:
        is_misread = any(team.clubs for team in TeamReader().read(name))
    except Doubt:
        is_misread = True
    return colleges.NON_NFL + name if is_misread and not is_full_name(name) else name


def _sort_of(cell: str) -> str:
    try:
        name = next(iter(parts(cell)), "")
    except Doubt:
        return ""
    if is_nickname(name):
        return "either"
    if colleges.is_nickname(name):
        return "nickname"
    return "professional" if is_full_name(name) else "college" if colleges.is_known(name) else ""
