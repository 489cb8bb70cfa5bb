import json

START = "play", "footee", "-i", "--seed", 1, "--json"
TWO_PEOPLE = (*START, "--human", "both", "--own-dice")
# Two teams, the toss, a return to the 24, and the event.
OPENING = "Anvils\nOxen\nhome\n2\n3\nFair Weather\n"


def reports(result):
    return json.loads(result.stdout)["reports"]


def test_two_people_play_with_their_own_dice(cli):
    result = cli(*TWO_PEOPLE, input=OPENING + "sla\nman cov\n7\n4\n3\n6\nwhy\nquit\n")
    play = reports(result)["plays"][-1]
    assert (play["play"], play["cover"], play["yards"]) == ("Slant", "Man Coverage", 8)
    assert "It can be 1, 2, 3, 4, 5 or 6" in result.stderr
    assert "WR 4 → 9 (D-3), Slant +3 (P-1), Man Coverage −4 (C-1) = 8" in result.stderr
    assert result.exit_code == 3


def test_a_call_stays_hidden_until_both_are_made(cli):
    result = cli(*TWO_PEOPLE, input=OPENING + "12\nboard\nwhy play\nquit\n")
    assert "Slant" not in result.stderr.partition("play card (hidden)>")[2]
    assert "Slant" not in result.stdout


def test_a_person_plays_a_whole_game_against_the_coach(cli):
    result = cli(*START, "--choose", "home team=Oxen", input="1\n" * 400)
    plays = reports(result)["plays"]
    assert result.exit_code == 0
    assert {row["play"] for row in plays if row["offense"] == "home"} == {"WR Route", None}
    assert len({row["play"] for row in plays if row["offense"] == "away"}) > 5


def test_undo_goes_back_to_the_persons_own_choice(cli):
    once = cli(*START, input="1\n1\nquit\n")
    undone = cli(*START, input="1\n1\n1\nundo\nquit\n")
    assert reports(undone)["plays"] == reports(once)["plays"] != []


def test_the_league_is_dealt_at_the_same_prompt(cli):
    typed = [
        "AFC East",
        "BUF, QB",
        "Jets, QB",
        "Dolphins, XX",
        "Dolphins, K",
        "Patriots, QB, 1",
        ".",
    ]
    result = cli(
        "play", "league@1.0", "-i", "--save", "g", input="\n".join([*typed, "Jets", "Why not"])
    )
    assert "Patriots need a QB or a kicker" in result.stderr
    assert "`XX` is not a printed position" in result.stderr
    standings = reports(cli("show", "g", "--json"))["standings"]
    assert {row["team"]: row["points"] for row in standings if row["qualified"]} == {
        "Patriots": 17,
        "Jets": 1,
    }


def test_undo_does_not_change_the_dice(cli):
    straight = cli(*START, input="sla no\n" * 2 + "quit\n")
    again = cli(*START, input="sla no\n" * 2 + "undo\nsla no\n" * 3 + "quit\n")
    assert reports(again) == reports(straight)
    assert [row["play"] for row in reports(again)["plays"]].count("Slant") == 2


def test_the_tables_shorthand_is_taken(cli):
    cli("play", "league", "-i", "--save", "g.game", input="kc te Travis Kelce\nquit\n")
    assert "Travis Kelce, Chiefs, TE" in cli("why", "g.game", "entry", "1").stdout


def test_a_fifth_value_where_four_are_listed_is_refused(cli):
    result = cli("play", "league", "-i", "--json", input="Bills, QB, 0, Jim Kelly, Jets\n")
    assert "`Jets` is one value too many" in result.stderr
    assert reports(result)["cards"] == []


def test_an_input_asks_in_its_own_words(cli):
    assert "Use this drive's one Tempo, and ignore " in cli(*START, input="sla\n").stderr
