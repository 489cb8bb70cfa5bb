"""What the shop needs of one saved game, worked out once and kept until its file changes.

Every game's summary is in memory, so it is small. `Details` are read only when they are shown.
"""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from attrs import frozen

from rulec import ir
from rulec.cache import per_file
from rulec.engine.facts import Fact
from rulec.engine.privacy import privacy_of
from rulec.engine.run import Run
from rulec.engine.status import loose_ends
from rulec.entries.setup_tables import buyer_in
from rulec.games.game import RecordedGame
from rulec.games.stock import given_away
from rulec.games.timing import day_of, video_places
from rulec.live import board
from rulec.live.slips import SlipLine, by_group
from rulec.serialise import short_digest
from rulec.shop.items import keys_of
from rulec.shop.labels import PostalLabel, label_in
from rulec.storage.game_file import read_game_file

_MOST_GAMES = 20_000
_ENTRIES_THAT_TELL = 10


@frozen
class Portion:
    """One buyer's part in one game. `key` is the label's, and `items` are joined by spaces."""

    owner: str
    key: str
    label: PostalLabel
    screen_name: str
    items: str
    pending: int
    ship_by: str


@frozen
class Prize:
    """A row of the set-up that was won. `row` is a digest of all its values."""

    row: str
    words: str


@frozen
class GameSummary:
    """`id` is the same in every copy of the game, and `length` counts its file's records."""

    id: str
    path: Path
    length: int
    ruleset: str
    title: str
    day: str
    has_rulings: bool
    loose_ends: tuple[str, ...]
    portions: tuple[Portion, ...]
    prizes: tuple[Prize, ...]

    @property
    def name(self) -> str:
        return self.path.stem

    @property
    def details(self) -> Details:
        return _read(self.path)[1]


@frozen
class Details:
    """Each is by owner. `lines` also has those who are no buyers, such as the shop itself."""

    lines: Mapping[str, Sequence[SlipLine]]
    hits: Mapping[str, Sequence[SlipLine]]
    figures: Mapping[str, Mapping[str, int]]


@per_file(_MOST_GAMES)
def summary_of(path: Path) -> GameSummary:
    return _read(path)[0]


@per_file(8)
def _read(path: Path) -> tuple[GameSummary, Details]:
    game = RecordedGame.open(path)
    assert game.journal
    lists = board.panels(game.run, ir.AFTER_THE_GAME, video=video_places(game))
    slips = next((each for each in lists if each.form == "slips"), None)
    lines = by_group(slips.lines if slips else ())
    headings = board.slip_headings(slips, lists) if slips else {}
    details = Details(lines, _hits(game, lines), _figures(game))
    portions = tuple(
        Portion(
            owner,
            label.key,
            label,
            screen_name,
            " ".join(keys_of(lines.get(owner, ()))),
            sum(bool(each.pending) for each in lines.get(owner, ())),
            _first_date(game.run, headings.get(owner, {})),
        )
        for owner, label, screen_name in _buyers(game, lines)
    )
    header, ends = read_game_file(game.journal).header, tuple(loose_ends(game.run))
    prizes = tuple(
        Prize(short_digest(game.ledger.fact(id).content), words)
        for id, words in given_away(game.run).items()
    )
    about = game.ruleset.name, game.ruleset.title, day_of(game), bool(game.ledger.rulings)
    id = header.id or _id_by_contents(game)
    return GameSummary(id, path, len(game.journal.records), *about, ends, portions, prizes), details


def _id_by_contents(game: RecordedGame) -> str:
    """A game from before ids is known by how it began, which no correction changes."""
    assert game.journal
    played = (each.content for each in game.ledger.history if not game.run.is_setup(each))
    return short_digest(game.journal.records[0], *itertools.islice(played, _ENTRIES_THAT_TELL))


def _buyers(
    game: RecordedGame, lines: Mapping[str, object]
) -> Iterator[tuple[str, PostalLabel, str]]:
    """Those to whom the set-up sells something. Rules that sell nothing have one for each slip."""
    sales: dict[str, dict[str, str]] = {}
    for sale in filter(None, (buyer_in(game.ruleset, each) for each in game.ledger.facts)):
        earlier = sales.get(sale["name"], {})
        sales[sale["name"]] = {x: earlier.get(x) or text for x, text in sale.items()}
    marked = (each.name for each in game.ruleset.reports if ir.FOR_IMPORT in each.marks)
    labels = {(x := label_in(row)).name: x for name in marked for row in game.run.report(name)}
    sells = any(buyer_in(game.ruleset, Fact(each.name)) for each in game.ruleset.inputs)
    for owner in filter(None, sales if sells else lines):
        sale = sales.get(owner, {"name": owner})
        yield owner, labels.get(owner) or label_in(sale), sale.get("screen name", "")


def _first_date(run: Run, heading: board.Row) -> str:
    """A date at the head of a slip is the day by which it ships."""

    def is_date(cell: board.Cell) -> bool:
        columns = run.ruleset.report[cell.report].columns
        return any(x.name == cell.column and x.type.present == ir.DATE for x in columns)

    return min((str(each) for each in heading.values() if each and is_date(each)), default="")


def _hits(game: RecordedGame, lines: Mapping[str, Sequence[SlipLine]]) -> dict[str, list[SlipLine]]:
    """They come from the public record, whose groups are the sections of the private slips."""
    owners = {x.section: owner for owner, own in lines.items() for x in own if x.section}
    hits: dict[str, list[SlipLine]] = {}
    for panel in board.panels(game.published().run, ir.IN_THE_RECORD, video=video_places(game)):
        for line in panel.lines:
            if line.is_lit and line.group in owners:
                hits.setdefault(owners[line.group], []).append(line)
    return hits


def _figures(game: RecordedGame) -> dict[str, dict[str, int]]:
    """Sums each column that is no secret, for the holder that the second column names."""
    marks = ir.FOR_THE_SEASON, ir.FOR_COMPENSATION
    report = next((x for mark in marks for x in game.ruleset.reports if mark in x.marks), None)
    if report is None or len(report.columns) < 2 or report.columns[1].type.present != ir.TEXT:
        return {}
    privacy, values = privacy_of(game.rules), next(ir.find(report.body, ir.Give)).values
    summed = [
        column.name
        for column, value in zip(report.columns, values, strict=True)
        if column.type.present in (ir.NUMBER, ir.TRUTH) and not privacy.is_read_by(value)
    ]
    figures: dict[str, dict[str, int]] = {}
    for row in game.run.report(report.name):
        own = figures.setdefault(str(row[report.columns[1].name]), dict.fromkeys(summed, 0))
        for name in summed:
            own[name] += value if isinstance(value := row[name], int) else 0
    return figures
