import pytest

from rulec.cards.catalogue import Catalogue, NameSuggestion
from rulec.cards.checklists.summary import Summary
from rulec.diagnostics import RulecError
from tests.tabular.workbooks import write_workbook


def facts(table):
    columns = ("player", "team", "position", "autographs", "drafted by")
    return [tuple(row.cells[column] for column in columns) for row in table.rows]


def test_a_set_and_number_give_the_card(complete, players, checklist):
    sheet = "set,#\nbase,2\nBase Set,#3\n2023 Acme – Base Set,4\nDual Auto,1\nCoaches,1"
    table = complete(sheet, players=players, checklist=checklist)
    assert facts(table) == [
        ("Al Stone", "Wyoming Cowboys", "QB", "0", "Buffalo Bills"),
        ("", "", "", "0", ""),
        ("Cy D’Or", "Indianapolis Colts", "WR", "0", ""),
        ("Di Lane / Ed Moss", "Arizona Cardinals / Chicago Bears", "RB", "2", ""),
        ("Ed Moss", "Chicago Bears", "Coach", "0", ""),
    ]
    assert table.rows[0].cells["looked up"] == (
        "player and team from acme.csv; position and drafted by from players.csv"
    )


def test_a_name_alone_gives_the_team_but_no_autograph(complete, checklist):
    table = complete("player\nDi Lane", checklist=checklist)
    assert table.rows[0].cells["team"] == "Arizona Cardinals"
    assert "autographs" not in table.rows[0].cells["looked up"]


@pytest.mark.parametrize(
    ("sheet", "words"),
    [
        ("set,number\nBase,9", "not in acme.csv"),
        ("set,number\nDual Autos,1", "Did you mean"),
        ("set,number\nBase,5", "`Wrong photo.` is not a team"),
        ("number\n1", "differ in `player`"),
        ("player\nAl Stone", "differ in `team`"),
        ("player\nJo Park", "not in acme.csv"),
        ("set,number,player\nBase,1,Di Lane", "is `Al Stone`"),
        ("set,number,team\nBase,1,Jets", "not of `Jets`"),
        ("number,team\n,Jets", "no number"),
    ],
)
def test_a_doubtful_card_is_refused(complete, checklist, sheet, words):
    with pytest.raises(RulecError, match=words):
        complete(sheet, checklist=checklist)


@pytest.mark.parametrize("card", ["1,Al Stone", "1,Di Lane", "9,Di Lane"])
def test_a_whole_row_outranks_the_checklist_with_a_warning(complete, checklist, card):
    table = complete(f"set,number,player,team\nBase,{card},Jets", checklist=checklist)
    assert (table.rows[0].cells["team"], table.notices[0].severity) == ("Jets", "warning")


def test_a_count_of_rows_is_not_taken_for_card_numbers(complete, checklist):
    table = complete("#,player,team\n1,Al,Jets\n2,Bo,Jets\n3,Cy,Jets\n4,,", checklist=checklist)
    assert (table.rows[3].cells["player"], table.notices) == ("", ())


def test_a_makers_workbook(complete, tmp_path):
    header = ["subset_name", "card_number", "player_name", "team_name"]
    sheets = {
        "Autographs": [
            *(["Acme 2024"], ["Superlatives Checklist"], ["1 card."], ["Parallels:"], ["Gold /5"]),
            [1, "Al Stone", "Buffalo Bills", "/25"],
        ],
        "Inserts": [["Duos"], [1, "Di Lane / Ed Moss", "Rams / Bears"], [2, "Jo Park", "Jets"]],
        "Teams": [
            header,
            ["Duos", 1, "Di Lane / Ed Moss", "Bears"],
            ["Duos", 1, "Di Lane / Ed Moss", "Rams"],
            ["Twins", 1, "Al Stone", "Bills"],
            ["Twins", 1, "Al Stone", "Jets"],
            ["Base", 7, "Al Stone", "Bills", "- Rookie Autographs"],
        ],
        "Master": [
            header,
            ["Superlatives Gold", 1, "Al Stone", "Buffalo Bills"],
            ["Duos", 2, "Bo Reed", "Jets"],
            ["Draft", 1, "QB1", "No NFL Team"],
        ],
    }
    path = write_workbook(tmp_path / "acme.xlsx", sheets)
    sheet = "set,number\nSuperlatives,1\nSuperlatives Gold,1\nBase,7\nDuos,1\nDuos,2"
    assert [(f[1], f[3]) for f in facts(complete(sheet, checklist=path))] == [
        *(("Buffalo Bills", "1"), ("Buffalo Bills", "1"), ("Bills", "1")),
        *(("Rams / Bears", "0"), ("Jets", "0")),
    ]
    summary = Summary.of(Catalogue(checklist=path).checklist)
    assert (summary.rows, summary.cards, summary.repeats) == (sum(map(len, sheets.values())), 5, 2)
    assert {reason.where for reason in summary.reasons} == {
        *("sheet Inserts, row 3", "sheet Teams, rows 4-5", "sheet Master, row 4")
    }


def test_a_file_with_no_cards_is_refused(write):
    with pytest.raises(RulecError, match="No card was understood"):
        Catalogue(checklist=write("list.csv", "milk,eggs\nbread,jam\n"))


def test_the_deck_has_only_cards_that_can_be_played(players, checklist):
    deck = Catalogue(players, checklist).deck()
    assert [row.cells["number"] for row in deck.rows] == ["1", "2", "3", "4", "1", "1", "1"]
    assert deck.notices[0].message.endswith(": 1.")
    with pytest.raises(RulecError, match="no checklist"):
        Catalogue(players).deck()


def test_suggestions(players, checklist):
    catalogue = Catalogue(players, checklist)
    assert catalogue.suggest("sto", "BUF") == [NameSuggestion("Al Stone", "Buffalo Bills", "QB")]
    assert catalogue.suggest("eli m") == [NameSuggestion("Eli Manning", "New York Giants", "QB")]
    assert catalogue.suggest("cy d'o")[0].team == "Indianapolis Colts"
    assert catalogue.suggest("") == Catalogue().suggest("al") == []
