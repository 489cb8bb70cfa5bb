"""What the dealer has settled about one product's cards, kept as a table among the settings."""

from __future__ import annotations

from pathlib import Path
from typing import NamedTuple

from rulec.cards import autographs, settings
from rulec.cards.names import Doubt, fold, name_key, quoted, set_key
from rulec.cards.nfl.teams import IN_FULL, TeamReader, franchises_of
from rulec.cards.player_cell import is_position, read_positions
from rulec.diagnostics import problem
from rulec.files import failed, replace_file
from rulec.tabular import read_table, write_csv

CARD, OWNER, POSITION, AUTOGRAPHS = ABOUTS = "card", "owner", "position", "autographs"
SOURCE = "your answers"
JUNK = "junk"


class Topic(NamedTuple):
    """A set's autographs, a player's position or owner under one team, or an unclear card."""

    about: str
    set: str = ""
    number: str = ""
    player: str = ""
    team: str = ""

    @property
    def subject(self) -> str:
        if self.about in (CARD, AUTOGRAPHS):
            return f"{self.set} {self.number or self.player}".strip()
        return f"{self.player} ({self.team})" if self.team else self.player

    @property
    def key(self) -> tuple[str, ...]:
        team = min(franchises_of(self.team)) if self.team else ""
        return self.about, set_key(self.set), fold(self.number), name_key(self.player), team


class Answers:
    """A product is known by its checklist's file name. With none, there are no answers."""

    def __init__(self, checklist: Path | None = None) -> None:
        folder = settings.settings_file().with_name("answers") if checklist else None
        self.path = folder / f"{checklist.stem}.csv" if folder and checklist else None
        self._given = _read(self.path) if self.path and self.path.is_file() else {}

    def to(self, topic: Topic) -> str:
        return self._given.get(topic.key, (topic, ""))[1] if self._given else ""

    @property
    def given(self) -> list[tuple[Topic, str]]:
        return list(self._given.values())

    def save(self, answers: dict[Topic, str]) -> None:
        """All or none. An empty answer opens its question again."""
        assert self.path
        given = _read(self.path) if self.path.is_file() else {}
        for topic, answer in answers.items():
            given[topic.key] = topic, _checked(topic, answer, topic.subject)
        given = {key: each for key, each in given.items() if each[1]}
        rows = [(*topic, answer) for topic, answer in given.values()]
        try:
            replace_file(self.path, write_csv([*Topic._fields, "answer"], rows).encode())
        except OSError as error:
            raise failed("Your answers were not saved", error, self.path) from None
        self._given = given


def read_answer(about: str, answer: str) -> str:
    """The answer as a sheet's cell would have it."""
    if about == AUTOGRAPHS:
        return autographs.count_in_cell(answer)
    if about == POSITION:
        positions = read_positions("Coach" if fold(answer) == JUNK else answer)
        if not positions or not all(map(is_position, positions)):
            raise Doubt(f"{quoted(answer)} is not a position.", "Write one such as QB, or Coach.")
        return positions[0]
    if about == CARD and fold(answer) == JUNK:
        return JUNK
    player, comma, team = answer.rpartition(",") if about == CARD else ("", "", answer)
    teams = TeamReader().read(team.strip())
    if not teams or not teams[0].name or not (teams[0].clubs or comma):
        hint = "Write the team, `player, team or college`, or `junk`." if about == CARD else IN_FULL
        raise Doubt(f"{quoted(team.strip())} is not one professional team.", hint)
    return f"{player.strip()}, {teams[0].name}" if comma else teams[0].name


def _checked(topic: Topic, answer: str, place: str) -> str:
    try:
        if topic.about not in ABOUTS:
            raise Doubt(f"Nothing is asked about {quoted(topic.about)}.", "Remove this row.")
        return read_answer(topic.about, answer.strip()) if answer.strip() else ""
    except Doubt as doubt:
        raise problem(str(doubt), place=place, hint=doubt.hint) from None


def _read(path: Path) -> dict[tuple[str, ...], tuple[Topic, str]]:
    columns = dict.fromkeys([*Topic._fields, "answer"], ())
    given = {}
    for row in read_table(path, columns, columns).rows:
        topic = Topic(*(row.cells[each] for each in Topic._fields))
        given[topic.key] = topic, _checked(topic, row.cells["answer"], f"{path}, row {row.number}")
    return given
