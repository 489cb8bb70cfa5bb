import pytest
from attrs import evolve

from rulec.cards.catalogue import Catalogue
from rulec.compiler import CompiledRules
from rulec.diagnostics import RulecError, Source
from rulec.versions import Texts

STACKED, PULLED = "a card is stacked", "a card is pulled"


@pytest.fixture
def live(sit, league):
    live = sit(league)
    live.enter("a division is opened", "afc e")
    return live


def read(live, line, input=STACKED):
    return live.read(live.ruleset.input[input], line)


def card(team, position=None, **more):
    return {"teams": [team], **({"positions": [position]} if position else {}), **more}


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("1q", card("Bills", "QB")),
        ("4w*", card("Jets", "WR", autographs=1)),
        ("2te++", card("Dolphins", "TE", autographs=2)),
        ("2t", card("Dolphins", "T")),
        ("3 k 3", card("Patriots", "K", autographs=3)),
        ("b r", card("Bills", "RB")),
        ("49 q", card("49ers", "QB")),
        ("sf q", card("49ers", "QB")),
        ("ne w", card("Patriots", "WR")),
        ("chi c", card("Bears", "C")),
        ("green bay q", card("Packers", "QB")),
        ("houston oil r", card("Houston Oilers", "RB")),
        ("1q jim kelly", card("Bills", "QB", players=["Jim Kelly"])),
        ("1w* Ja'Marr McCoy", card("Bills", "WR", autographs=1, players=["Ja'Marr McCoy"])),
        (
            "1q/w A B / C D",
            {"teams": ["Bills"], "positions": ["QB", "WR"], "players": ["A B", "C D"]},
        ),
        ("buf, q, 1, Jim Kelly", card("Bills", "QB", autographs=1, players=["Jim Kelly"])),
        ("Wyoming, q, drafting=Bills", card("Wyoming", "QB", **{"drafting team": "Bills"})),
        ("!", {"playerless": True}),
    ],
)
def test_a_few_keys_make_a_card(live, line, expected):
    assert read(live, line).fact.arguments == {"card": expected}


@pytest.mark.parametrize(
    ("line", "question", "choices"),
    [
        ("ra q", "Which team is “ra”?", {"Ravens", "Raiders", "Rams"}),
        ("1d*", "Which position is “d”?", {"DEF", "DL", "DE", "DT", "DB"}),
        ("zzz q", "put a comma after it", set()),
        ("9q", "no team “9q”", set()),
        ("=", "no earlier card", set()),
        ("1q" + "x" * 3000, "over the limit", set()),
    ],
)
def test_what_is_unclear_is_asked_and_not_entered(live, line, question, choices):
    reading = read(live, line)
    assert question in reading.question
    assert {each.label for each in reading.choices} == choices
    with pytest.raises(RulecError):
        live.enter(STACKED, line)
    assert live.run.report("cards") == []


def test_a_choice_keeps_the_rest_of_the_line(live):
    (choice,) = (each for each in read(live, "1d* Bruce Smith").choices if each.label == "DE")
    expected = card("Bills", "DE", autographs=1, players=["Bruce Smith"])
    assert read(live, choice.line).fact.arguments == {"card": expected}


def test_a_college_is_not_taken_for_its_city(live):
    assert read(live, "miami q").fact.arguments["card"]["teams"] == ["Dolphins"]
    assert read(live, "Miami Hurricanes, q").fact.arguments["card"]["teams"] != ["Dolphins"]


def test_the_same_player_twins_up_across_junk_without_the_autograph(live):
    for line in ("1q* Jim Kelly", "!", "="):
        live.enter(STACKED, line)
    assert live.facts[-1].arguments == {"card": card("Bills", "QB", players=["Jim Kelly"])}
    assert [row["player"] for row in live.run.report("envelopes")] == ["Jim Kelly"]


def test_the_same_player_after_an_unnamed_card_names_both(live):
    live.enter(STACKED, "1q")
    with pytest.raises(RulecError, match="has no name"):
        live.enter(STACKED, "=")
    live.enter(STACKED, "= jim kelly")
    assert [row["player"] for row in live.run.report("cards")] == ["Jim Kelly"] * 2
    assert len(live.run.report("envelopes")) == 1


@pytest.fixture
def with_players(sit, league, tmp_path):
    players = tmp_path / "players.csv"
    players.write_text(
        "display_name,position,latest_team\n"
        "Joe Able,WR,BUF\nJoe Baker,QB,BUF\nJoe Cole,QB,MIA\nSam Twin,QB,NE\nSam Twin,DE,NE\n"
    )
    return sit(league, catalogue=Catalogue(players))


def test_names_are_completed_from_this_game_and_then_the_catalogue(with_players):
    with_players.enter(STACKED, "buf te John Early")
    choices = read(with_players, "buf q* jo").choices
    assert [each.label for each in choices] == ["John Early", "Joe Baker", "Joe Able", "Joe Cole"]
    expected = card("Bills", "QB", autographs=1, players=["Joe Baker"])
    assert read(with_players, choices[1].line).fact.arguments == {"card": expected}


def test_a_position_is_looked_up_and_namesakes_matter_only_where_it_is_typed(with_players):
    assert read(with_players, "buf Joe Able").fact.arguments["card"]["positions"] == ["WR"]
    assert "could be" in read(with_players, "ne Sam Twin").question
    pulled = read(with_players, "ne Sam Twin", PULLED).fact
    assert pulled.arguments == {"card": card("Patriots", players=["Sam Twin"])}


@pytest.mark.parametrize("line", ["2", "ae", "afc e", "afce", "AFC East"])
def test_an_option_is_named_by_place_initials_or_first_letters(sit, league, line):
    assert read(sit(league), line, "a division is opened").fact.arguments == {
        "division": "AFC East"
    }


def test_only_options_need_not_be_typed_and_00_is_not_0(live):
    for line in ("1q", "2q", "3q", "4q", "."):
        live.enter(STACKED, line)
    live.enter("a division is opened", "afc n")
    for line in ("1q", "2q", "3q", "4q"):
        live.enter(STACKED, line)
    for line, pocket in (("00", "00"), ("0", "0"), ("1", "1"), ("afc n qb 3", "3")):
        fact = read(live, line, "the wheel is spun for a prize").fact
        assert fact.arguments == {"division": "AFC North", "position": "QB", "pocket": pocket}
    assert "not allowed" in read(live, "37", "the wheel is spun for a prize").question


@pytest.mark.parametrize(
    ("line", "player", "run"),
    [
        ("2te kelce", "Kelce", None),
        ("2te kelce 25", "Kelce", 25),
        ("mia, te, 0, Kelce, /5", "Kelce", 5),
    ],
)
def test_a_number_may_be_typed_after_the_name(page_of, league, line, player, run):
    draft = (
        'draft amendment "A"\n    add to record card: print run: number or nothing\n'
        "    replace in input a card is stacked: "
        "typed as teams, positions, autographs, players, print run"
    )
    page = page_of(CompiledRules(evolve(league.texts, drafts=(Source("draft.rules", draft),))))
    page.type("ae", line)
    card = page.live.facts[-1].arguments["card"]
    assert (card["players"], card.get("print run")) == ([player], run)


TWO_KINDS = """
ruleset places "Places" version 1.0

clause 1 "Cards"
    kind city
        | city    | also called |
        | Chicago | CH          |
        | Denver  | DE          |

    kind club
        | club   | also called |
        | Chiefs | CH          |

    record card
        place: text

    phase the play
    the game starts in the play

    input a card is shown
        during the play
        takes a card

    when a card is shown
        if the place of the card read as a city exists
            announce "A city."
        if the place of the card read as a club exists
            end the game
"""


@pytest.mark.parametrize(("line", "place"), [("ch", "CH"), ("de", "Denver"), ("chie", "Chiefs")])
def test_a_spelling_that_two_kinds_share_is_given_to_neither(sit, line, place):
    live = sit(CompiledRules(Texts((Source("places.rules", TWO_KINDS),))))
    assert read(live, line, "a card is shown").fact.arguments == {"card": {"place": place}}
