import pytest

from rulec.cards.catalogue import Catalogue
from rulec.cards.checklists.summary import Summary
from rulec.cards.columns import COLUMNS
from rulec.tabular import Row, Table, read_table
from rulec.tabular.completing import CompletionTerms
from tests.cards import labelled
from tests.cards.conftest import confirming, is_needed

SHEET = {"stage": (), "pack": (), **COLUMNS}
TERMS = CompletionTerms(is_needed=is_needed)
GAMES = [
    "1989-score",
    "2016-classics",
    "2021-contenders-draft-picks",
    "2023-donruss",
    "2024-select",
]


@pytest.fixture(scope="module")
def catalogue(shared):
    return Catalogue(shared / "data/players.csv")


def only(table, *columns):
    rows = tuple(Row(row.number, {c: row.cells[c] for c in columns}) for row in table.rows)
    return Table(table.path, columns, rows)


@pytest.mark.parametrize("game", GAMES)
def test_clean_sheets_pass_through(shared, game):
    sheet = read_table(shared / f"games/{game}.csv", SHEET)
    completed = Catalogue().complete(sheet)
    assert only(completed, *sheet.columns) == sheet
    assert [each.message[:10] for each in completed.notices] == ["Shaun Wade"] * ("2021" in game)


@pytest.mark.parametrize("game", GAMES)
def test_drafts_and_positions_are_found_again(shared, catalogue, game):
    def position(cells):
        return cells["position"] if cells["stage"] == "regular" else "not needed"

    def facts(table):
        # The sheets give some franchises under today's name, and rulec under that of the draft.
        def team(name):
            return "Washington" if "Washington" in name else name.rpartition(" ")[2]

        cells = (row.cells for row in table.rows)
        return [(position(c), team(c["drafted by"]), team(c["traded to"])) for c in cells]

    sheet = read_table(shared / f"games/{game}.csv", SHEET)
    found = catalogue.complete(only(sheet, "stage", "player", "team"), TERMS, confirming())
    # The 2021 sheet does not know that Shaun Wade first played for the Patriots.
    assert facts(found) == [
        (each[0], "Ravens", "Patriots") if row.cells["player"] == "Shaun Wade" else each
        for row, each in zip(sheet.rows, facts(sheet), strict=True)
    ]


@pytest.mark.parametrize("by_number", [False, True])
def test_a_game_as_printed(shared, catalogue, by_number):
    clean = read_table(shared / "games/2023-donruss.csv", SHEET)
    printed = read_table(shared / "games/2023-donruss.as-printed.csv", SHEET)
    if by_number:
        printed = only(printed, "stage", "pack", "set", "number")
        catalogue = Catalogue.load(
            shared / "data/players.csv", shared / "data/checklists/2023-donruss.csv"
        )
    found = catalogue.complete(printed, TERMS, reply := confirming())
    assert only(found, *clean.columns).rows == clean.rows
    assert ["listed at both" in each for each in reply.asked] == [True] * 5


@pytest.mark.parametrize(
    ("name", "counts"),
    [
        ("1961-topps.csv", (198, 191, 0, 1, 6)),
        ("1989-score.csv", (457, 448, 8, 1, 0)),
        ("2016-classics.csv", (1424, 1423, 0, 1, 0)),
        ("2021-contenders-draft-picks.csv", (1004, 903, 100, 1, 0)),
        ("2023-donruss.csv", (2400, 2394, 0, 1, 5)),
        ("2024-Panini-Illusions-Football-Checklist.xlsx", (11302, 8775, 2194, 332, 1)),
        ("2024-Panini-Select-Football-Checklist.xlsx", (31726, 27336, 3676, 564, 150)),
    ],
)
def test_the_counts_in_the_manual(shared, name, counts):
    summary = Summary.of(Catalogue(checklist=shared / "data/checklists" / name).checklist)
    assert (
        summary.rows,
        summary.cards,
        summary.repeats,
        summary.headings,
        summary.listed,
    ) == counts


@pytest.mark.parametrize("name", [x for x in labelled.CHECKLISTS if x.endswith(".csv")])
def test_no_labelled_card_is_wrong_and_played(shared, name):
    path = shared / "data/checklists" / name
    verdicts = list(labelled.verdicts(Catalogue(shared / "data/players.csv", path), path))
    assert [about for verdict, about in verdicts if verdict == "wrong"] == []
    assert sum(verdict == "right" for verdict, _ in verdicts) > 0
