"""What the dealer has settled about one product's cards, kept as a table among the settings.

The dealer's folder has a copy, so that a backup holds it. A copy that came from another computer,
or was edited, has the last word.
"""

from __future__ import annotations

import copy
from collections.abc import Collection, Mapping
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple, Self

from rulec.cards import autographs
from rulec.cards.names import Doubt, fold, name_key, quoted, set_key
from rulec.cards.nfl.teams import IN_FULL, TeamReader, franchises_of
from rulec.cards.player_cell import is_position, read_positions
from rulec.cards.products import Product
from rulec.diagnostics import problem
from rulec.files import failed, replace_file
from rulec.output_files import is_as_written, replace_noted
from rulec.tabular import read_table, write_csv

CARD, OWNER, POSITION, AUTOGRAPHS = ABOUTS = "card", "owner", "position", "autographs"
SOURCE = "your answers"
JUNK = "junk"


class Topic(NamedTuple):
    """A set's autographs, a player's position or owner under one team, or an unclear card.

    With no checklist, `issue` has what a sheet tells of the card's product, such as its year.
    """

    about: str
    set: str = ""
    number: str = ""
    player: str = ""
    team: str = ""
    issue: str = ""

    @property
    def subject(self) -> str:
        if self.about in (CARD, AUTOGRAPHS):
            return f"{self.set} {self.number or self.player}".strip()
        return f"{self.player} ({self.team})" if self.team else self.player

    @property
    def key(self) -> tuple[str, ...]:
        team = min(franchises_of(self.team)) if self.team else ""
        card = set_key(self.set), fold(self.number), name_key(self.player)
        return self.about, *card, team, fold(self.issue)


Given = dict[tuple[str, ...], tuple[Topic, str]]


class Answers:
    """With no `product`, there are none and none can be kept."""

    def __init__(self, product: Product | None, teams: TeamReader) -> None:
        self._product, self._teams = product, teams
        self.path = product.answers_file() if product else None
        self._given = _with_copy(product, self.path) if product else {}

    def to(self, topic: Topic) -> str:
        return self._given.get(topic.key, (topic, ""))[1] if self._given else ""

    @property
    def given(self) -> list[tuple[Topic, str]]:
        return list(self._given.values())

    def plus(self, answers: Mapping[Topic, str]) -> Self:
        """A copy that also has these, which are not saved."""
        more = copy.copy(self)
        more._given = _joined(self._given, answers, self._teams)  # noqa: SLF001
        return more

    def save(self, answers: Mapping[Topic, str]) -> None:
        """All or none. An empty answer opens its question again."""
        assert self._product
        _joined({}, answers, self._teams)  # A wrong answer must leave no trace of the product.
        try:
            with self._product.registered() as path:
                given = _joined(_with_copy(self._product, path), answers, self._teams)
                replace_file(path, _table(given))
                _keep_copy(self._product, given)
        except OSError as error:
            raise failed("Your answers were not saved", error, Path(error.filename or "")) from None
        self.path, self._given = path, given

    def take_over_named(self, printed: Collection[str]) -> None:
        """Takes the answers that a release kept under the checklist's name, if they are about it.

        `printed` has the keys of the product's sets and players.
        """
        if self.path is None and self._product and (path := self._product.unclaimed_file()):
            given = _read(path)
            names = [name_key(x.player) or set_key(x.set) for x, _ in given.values()]
            if 2 * sum(each in printed for each in names) > len(names):
                self._product.claim(path)
                self.path, self._given = path, given


def gather_answers() -> None:
    """Brings the folder's copies up to date with what was settled anywhere else."""
    for product in Product.all_known():
        if (given := _with_copy(product, path := product.answers_file())) == _read(path):
            _keep_copy(product, given)
        else:
            Answers(product, TeamReader()).save({})


def _with_copy(product: Product, path: Path | None) -> Given:
    kept = product.in_the_shop.answers_file()
    is_only_a_copy = kept and path and path.is_file() and is_as_written(kept, kept)
    return _read(path) if is_only_a_copy else _read(path) | _read(kept)


def _keep_copy(product: Product, given: Given) -> None:
    # A command may be run in a folder that cannot be written.
    with suppress(OSError), product.in_the_shop.registered() as path:
        replace_noted(path, {path: _table(given)})


def _table(given: Given) -> bytes:
    rows = [(*topic, answer) for topic, answer in given.values()]
    return write_csv([*Topic._fields, "answer"], rows).encode()


def read_answer(about: str, answer: str, reader: TeamReader | None) -> str:
    """The answer as a sheet's cell would have it. With no `reader`, a card's may be any sport's."""
    if about == AUTOGRAPHS:
        return autographs.count_in_cell(answer)
    if about == POSITION:
        positions = read_positions("Coach" if fold(answer) == JUNK else answer)
        if not positions or not all(map(is_position, positions)):
            raise Doubt(f"{quoted(answer)} is not a position.", "Write one such as QB, or Coach.")
        return positions[0]
    if about == CARD and fold(answer) == JUNK:
        return JUNK
    if about == CARD and reader is None:
        return answer
    player, comma, team = answer.rpartition(",") if about == CARD else ("", "", answer)
    teams = (reader if reader and about == CARD else TeamReader()).read(team.strip())
    if not teams or not teams[0].name or (teams[0].is_college and not comma):
        hint = "Write the team, `player, team or college`, or `junk`." if about == CARD else IN_FULL
        raise Doubt(f"{quoted(team.strip())} is not one professional team.", hint)
    return f"{player.strip()}, {teams[0].name}" if comma else teams[0].name


def _checked(topic: Topic, answer: str, place: str, teams: TeamReader | None = None) -> str:
    try:
        if topic.about not in ABOUTS:
            raise Doubt(f"Nothing is asked about {quoted(topic.about)}.", "Remove this row.")
        return read_answer(topic.about, answer.strip(), teams) if answer.strip() else ""
    except Doubt as doubt:
        raise problem(str(doubt), place=place, hint=doubt.hint) from None


def _joined(given: Given, answers: Mapping[Topic, str], teams: TeamReader) -> Given:
    new = {x.key: (x, _checked(x, answer, x.subject, teams)) for x, answer in answers.items()}
    return {key: each for key, each in (given | new).items() if each[1]}


def _read(path: Path | None) -> Given:
    if path is None or not path.is_file():
        return {}
    columns = dict.fromkeys([*Topic._fields, "answer"], ())
    given = {}
    for row in read_table(path, columns, columns.keys() - {"issue"}).rows:
        topic = Topic(*(row.cells.get(each, "") for each in Topic._fields))
        given[topic.key] = topic, _checked(topic, row.cells["answer"], f"{path}, row {row.number}")
    return given
