"""The entry line is safe for a dealer who is looking at the cards, at the table and the prompt."""

import html
import json
from pathlib import Path

import pytest

from rulec.cards.catalogue import Catalogue
from rulec.entries.reader import EntryReader
from rulec.games import starting
from rulec.games.game import RecordedGame
from rulec.storage.actions import Seats
from tests.conftest import ROOT

PLAYERS = """display_name,position,college,rookie_season,last_season,team,draft_year,draft_team
Abe Box,CB,Ohio State,2021,2024,LAC,2021,BAL
Sam Elm,QB,Tennessee,2010,2020,DAL,2010,DAL
"""


def last_card(page):
    return page.live.facts[-1].arguments["card"]


def asked(page, line, input=None):
    return html.unescape(
        page.refused("enter", input=input or page.live.offered()[0].name, line=line)
    )


@pytest.fixture
def playoffs(page_of, league, tmp_path, monkeypatch):
    monkeypatch.setenv("RULEC_CONFIG", str(tmp_path / "config"))
    (tmp_path / "players.csv").write_text(PLAYERS)
    page = page_of(league, catalogue=Catalogue(tmp_path / "players.csv"))
    for division in league.ruleset.table["division"].values:
        page.type(division, "1q", "1w", "2q", "3q", ".")
    return page


@pytest.mark.parametrize(
    "line", ["1q 2w", "2r x5", "1q buf", "3w wr", "2te kelce 3w*", "1q allen mia w", "2r twice"]
)
def test_a_slip_is_not_taken_for_a_name(page, line):
    page.type("ae")
    assert "the player’s name?" in asked(page, line)
    page.type(f"{line} sure")


def test_a_word_of_the_glossary_is_no_team(page):
    page.type("ae")
    assert "know no team" in asked(page, "oval q")


def test_a_name_with_a_print_run_or_an_autograph_is_no_slip(page):
    page.type("ae", "3w moss auto", "1q al stone 12/99")
    cards = [each.arguments["card"] for each in page.live.facts[1:]]
    assert [(x["players"], x.get("autographs", 0)) for x in cards] == [
        (["Moss"], 1),
        (["Al Stone"], 0),
    ]


@pytest.mark.parametrize(
    ("line", "other"),
    [
        ("tennessee volunteers* al stone", "Tennessee Volunteers, al stone * "),
        ("arizona state al stone", "Arizona State, al stone "),
        ("tenn sam elm", "University Of Tennessee, sam elm "),
        ("minn gophers", "Minnesota Gophers, "),
        ("wash st", "Washington St, "),
        ("kansas al stone", "University Of Kansas, al stone "),
        ("tennessee sam elm", "University Of Tennessee, sam elm "),
    ],
)
def test_a_college_that_begins_like_a_team_is_asked_about(playoffs, line, other):
    assert "and not as" in asked(playoffs, line)
    assert playoffs.live.read(playoffs.live.offered()[0], line).choices[0].line == other
    playoffs.type("tennessee al stone")


def test_a_guess_is_asked_once_and_its_answer_remembered(playoffs):
    assert "The guess is Baltimore Ravens" in asked(playoffs, "Ohio State, Abe Box")
    playoffs.part("hints", input="a card is pulled", line="Ohio State, Abe Box sure")
    assert "not one professional team" in asked(playoffs, "Ohio State, Abe Box sure Rice")
    playoffs.type("Ohio State, Abe Box sure Patriots", "Ohio State, abe box*")
    assert last_card(playoffs)["drafting team"] == "Patriots"
    assert "Settled: 1" in playoffs.get("/setup")


def test_an_envelope_that_the_set_up_lacks_is_asked_about(page):
    page.do("paste", text="envelope,contents\n1,A rookie\n2,A patch")
    page.type("ae", "1q al stone", "=")
    assert "no envelope 9" in asked(page, "9", "an envelope is picked")
    page.do("enter", input="an envelope is picked", line="2")


def test_a_digit_in_a_correction_is_of_that_cards_own_division(page):
    page.type("ae", "1q", "1w", "2q", "3q", ".", "an")
    fields = {"value:teams": "4", "value:positions": "QB"}
    page.do("edit", verb="correct", entry="4", input="a card is stacked", **fields)
    assert page.live.game.ledger.fact(4).arguments["card"]["teams"] == ["Jets"]


@pytest.mark.parametrize("then", [(), ("an",)])
def test_a_card_of_a_closed_division_is_offered_its_place(page, then):
    page.type("ae", "1q", "1w", "2q", "3q", ".", *then)
    assert 'data-entry="6"' in asked(page, "buf te") and "Insert it there" in asked(page, "buf te")
    page.do("edit", verb="insert", entry="6", input="a card is stacked", line="buf te")
    assert [x["points"] for x in page.live.run.report("standings") if x["team"] == "Bills"] == [3]


@pytest.mark.parametrize(("name", "stands"), [("Zed Pyne", True), ("Al Stone", False)])
def test_a_ruling_outlasts_a_mended_spelling_but_not_another_player(page, name, stands):
    page.type("ae", "Rice Owls, q, Zed Pine")
    page.do("rule", line="Jets", because="He signed there.")
    fields = {"value:teams": "Rice Owls", "value:positions": "QB", "value:players": name}
    page.do("edit", verb="correct", entry="2", input="a card is stacked", **fields)
    reopened = RecordedGame.open(page.live.path)
    assert (reopened.waiting.kind == "entry") == stands and len(reopened.ledger.rulings) == 1
    page.do("undo")
    assert last_card(page)["players"] == ["Zed Pine"] and page.live.game.waiting.kind == "entry"


def test_overruling_an_owner_names_the_new_one(page):
    page.type("ae", "1q")
    use = "The owner of entry 2 (Bills, QB) is Bills"
    assert "You ruled: Jets" in page.do(
        "override", entry="2", use=use, answer="Jets", because="Traded."
    )
    use = use.replace("is Bills", "is Jets")
    change = {"entry": "2", "use": use, "answer": "Rams", "because": "Traded again."}
    assert "that it is Rams" in page.do("edit", verb="override", **change)


def win_twice(page):
    page.type(
        "ae", "1q", "1w", "1q", "2q", "3q", "3w", "3q", "4q", ".", "an", "1q", "2q", "3q", "4q"
    )


def test_a_spin_that_is_taken_back_is_in_the_record(page):
    win_twice(page)
    spin = {"input": "the wheel is spun for a prize"}
    page.do("enter", **spin, line="")
    page.do("undo")
    page.do("enter", **spin, line="")
    first = page.live.facts[-1].arguments["pocket"]
    page.do("undo")
    page.do("enter", **spin, line="7" if first != "7" else "8")
    record = page.get("/record.html")
    assert record.count("Taken back.") == 2 and "typed in" in record
    assert record.count(f"pocket {first}") + record.count(f", {first}</span>") == 2


def test_the_app_spins_what_is_still_owed_after_the_game(page_of, league):
    page = page_of(league)
    starting.add_sheet(
        page.live.game, ROOT / "rulesets/league/samples/game.csv", starting.Sources()
    )
    owed = len(page.live.run.report("owed"))
    page.do("enter", input="the wheel is spun for a prize", line="")
    assert len(page.live.run.report("owed")) == owed - 1


def test_a_call_that_is_face_down_goes_with_a_correction_before_it(page_of, footee):
    page = page_of(footee)
    page.live.seat(Seats({}))
    while not page.live.face_down():
        reading = page.live.read(input := page.live.offered()[0], line := "")
        while not reading.fact and not page.live.is_apps(input):
            reading = page.live.read(input, line := reading.choices[0].line)
        page.type(line)
    (call,) = (x for x in page.live.facts if x.id in page.live.face_down())
    roll = next(
        x
        for x in reversed(page.live.facts)
        if x.is_by_app and {*map(type, x.arguments.values())} == {int}
    )
    fields = {f"value:{x}": str(y % 6 + 1) for x, y in roll.arguments.items()}
    change = {"verb": "correct", "entry": str(roll.id), "input": roll.input, **fields}
    card = next(x for x in call.arguments.values() if isinstance(x, str))
    assert card not in page.part("preview", **change) + page.do("edit", **change)
    assert call not in page.live.facts


def test_percentile_dice_are_typed_as_they_fall(footee):
    game = RecordedGame(footee, 1)
    game.run.machine.phase = "field goal"
    input = footee.ruleset.input["the field goal is kicked"]
    rolls = [
        EntryReader(game.run, None).read(input, x).fact.arguments["roll"] for x in ("00", "07")
    ]
    assert rolls == [100, 7] and "00 as 100" in game.run.help(input)


def at_the_prompt(cli, *lines):
    result = cli(
        "play", "league", "-i", "--save", "a.game", "--json", input="\n".join([*lines, ""])
    )
    game = RecordedGame.open(Path("a.game"))
    teams = [each["team"] for each in json.loads(result.stdout)["reports"]["cards"]]
    return teams, [(x.answer, x.because) for x in game.ledger.rulings], result.stderr


def test_cards_typed_past_a_question_wait_at_the_prompt(cli):
    lines = "ae", "Rice Owls, q, Zed Pine", "det", "dal q", "buf w", "rule jets", "lot"
    teams, rulings, _ = at_the_prompt(cli, *lines)
    assert (teams, rulings) == (["Jets", "Cowboys", "Bills"], [("Jets", "lot")])


def test_an_answer_and_a_plain_reason_rule_at_the_prompt(cli):
    teams, rulings, _ = at_the_prompt(
        cli, "ae", "Rice Owls, q, Zed Pine", "Jets", "He signed there."
    )
    assert (teams, rulings) == (["Jets"], [("Jets", "He signed there.")])


def test_the_prompt_inserts_a_card_of_a_closed_division(cli):
    teams, _, said = at_the_prompt(
        cli, "ae", "1q", "1w", "2q", "3q", ".", "an", "1q", "buf te", "insert"
    )
    assert "type `insert`" in said and teams[-2:] == ["Bills", "Ravens"]


@pytest.mark.parametrize("line", ["3w moss atuo", "3w moss au", "3w al stone autograpgh"])
def test_a_misspelt_autograph_is_not_taken_for_a_name(page, line):
    page.type("ae")
    assert "may mean an autograph" in asked(page, line)


@pytest.mark.parametrize(("mark", "count"), [("not signed", 0), ("unsigned", 0), ("auto'd", 1)])
def test_a_mark_leaves_the_name_whole(page, mark, count):
    page.type("ae", f"3w Al Stone {mark}")
    assert (last_card(page)["players"], last_card(page).get("autographs", 0)) == (
        ["Al Stone"],
        count,
    )
