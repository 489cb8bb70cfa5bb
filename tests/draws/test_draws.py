import html
import json
import re
from pathlib import Path

import pytest

from rulec.draws.record_page import digest_of
from rulec.storage.journal import Journal
from tests.draws.second_checker import faults_in_json, faults_in_record

DOCS = Path(__file__).resolve().parents[2] / "docs" / "games"
OWNERS = "team,owner,screen name\nYankees,Pat Lee,pat77\n" + "".join(
    f"random,Ida Number{n},ida{n}\n" for n in range(8)
)
CARDS = "player,team\nAaron Judge,Yankees\nPete Alonso / Matt Olson,Mets / Braves\nMascot,\n"
WORDS = "4 6 <é> & 2"


@pytest.fixture
def start(cli):
    Path("owners.csv").write_text(OWNERS)
    Path("cards.csv").write_text(CARDS)
    return lambda *more: cli(
        "play", "baseball-break", "cards.csv", "--setup", "owners.csv", "--save", "a.game", *more
    )


@pytest.fixture
def verified(cli):
    def verify(file, status=0):
        result = cli("verify", file, "--json")
        assert result.exit_code == status, result.output
        return json.loads(result.stdout)

    return verify


def record_of(cli):
    Path("a.html").unlink(missing_ok=True)
    assert cli("record", "a.game").exit_code == 0
    return Path("a.html").read_text("utf-8")


def rewrite(change):
    """Changes the game's file as a cheat would, with its hashes worked out anew."""
    records = Journal.open(Path("a.game")).records
    Path("a.game").unlink()
    Journal.create(Path("a.game"), filter(None, map(change, records))).close()


def test_the_commitment_comes_first_and_the_secret_last(cli, start, verified):
    waiting = start()
    assert (waiting.exit_code, "--draw" in waiting.stdout) == (3, True)
    before = verified("a.game")
    assert f"Commitment {before['commitment']}" in waiting.stderr
    assert (before["secret"], before["draws"]) == (None, [])
    assert cli("resume", "a.game", "--draw", WORDS).exit_code == 0
    after = verified("a.game")
    assert after["commitment"] == before["commitment"]
    assert [(x["words"], len(x["options"]), len(x["picked"])) for x in after["draws"]] == [
        (WORDS, 29, 8),
        (WORDS, 2, 1),
        (WORDS, 9, 1),
    ]
    spots = json.loads(cli("show", "a.game", "--report", "spots", "--json").stdout)
    owners = {each["team"]: each["owner"] for each in spots}
    assert [owners[x] for x in after["draws"][0]["picked"]] == [f"Ida Number{n}" for n in range(8)]
    assert faults_in_json(after) == faults_in_record(record_of(cli)) == []
    assert verified("a.html") == after


def test_nothing_shows_the_secret_while_a_draw_is_left(cli, start, verified):
    start("--draw", WORDS)
    secret = verified("a.game")["secret"]
    cli("undo", "a.game")
    assert verified("a.game")["secret"] is None
    shown = [record_of(cli), cli("verify", "a.game").output, cli("show", "a.game", "--json").output]
    assert not any(secret in each for each in shown)
    assert "not revealed yet" in verified("a.html", 1)["faults"][0]


def test_an_undone_draw_comes_out_the_same_whatever_the_words(cli, start, verified):
    start("--draw", WORDS)
    first = verified("a.game")["draws"][-1]
    cli("undo", "a.game")
    cli("resume", "a.game", "--draw", "other words")
    *_, undone, again = verified("a.game")["draws"]
    assert undone == first | {"stands": False}
    assert again == first, "a mere repeat is no help to whoever knows the secret"
    assert faults_in_record(record_of(cli)) == []


def test_a_card_that_is_typed_again_keeps_its_draw_and_a_second_copy_has_its_own(cli, verified):
    card = ["--enter", "a card is pulled: teams=Mets / Braves / Cubs"]
    cli("play", "baseball-break", "-i", "--save", "a.game", *card, "--draw", "one", input="")
    cli("undo", "a.game")
    cli("undo", "a.game")
    cli("resume", "a.game", *card, *card, "--draw", "two")
    draws = verified("a.game")["draws"]
    assert [(x["words"], x["stands"], x["label"].endswith("no. 2")) for x in draws] == [
        ("one", False, False),
        ("one", True, False),
        ("two", True, True),
    ]
    assert draws[0]["picked"] == draws[1]["picked"]


def test_a_draw_that_a_typed_result_replaces_stays_on_the_record(cli, start, verified):
    start("--draw", WORDS)
    cli("undo", "a.game")
    assert cli("resume", "a.game", "--enter", "a card is drawn for: 12, Yankees").exit_code == 0
    *_, undone, typed = verified("a.game")["draws"]
    assert (undone["stands"], undone["by"]) == (False, "secret")
    assert (typed["stands"], typed["by"], typed["words"]) == (True, "dealer", None)
    assert (typed["label"], typed["picked"]) == (undone["label"], ["Yankees"])
    assert faults_in_record(record_of(cli)) == []
    assert verified("a.html") == verified("a.game")


def test_a_correction_that_changes_the_options_is_told(cli, start, verified):
    start("--draw", WORDS)
    assert cli("correct", "a.game", "Alonso", "teams=Mets / Braves / Cubs").exit_code == 0
    assert "changed what there was to draw from" in verified("a.game")["draws"][1]["cautions"][0]


@pytest.mark.parametrize("name", ["secret", "commitment", "words", "label", "pick", "said"])
def test_both_checkers_fail_a_changed_record(cli, start, verified, name):
    start("--draw", WORDS)
    page = record_of(cli)
    change = lambda x: x[1] + ("1" if x[2] == "0" else "0")  # noqa: E731
    changed = re.sub(f'(data-is="{name}">)(.)', change, page, count=1)
    resealed = changed.replace(digest_of(page), digest_of(changed))
    # What the rules said of a draw is covered by the digest alone.
    for each in [changed] if name == "said" else [changed, resealed]:
        Path("a.html").write_text(each, "utf-8")
        assert verified("a.html", 1)["faults"]
        assert faults_in_record(each)


def test_a_game_file_whose_entry_is_not_its_draw_fails(start, verified):
    start("--draw", WORDS)

    def swapped(record):
        record.get("enter", {}).get("arguments", {}).get("deal", []).reverse()
        return record

    rewrite(swapped)
    assert "does not hold what was drawn" in verified("a.game", 1)["faults"][0]
    rewrite(lambda record: None if "drawn" in record else record)
    assert "not on record" in verified("a.game", 1)["faults"][0]


def test_a_seeded_game_is_repeatable_and_marked(cli, start, verified):
    assert "not a fair draw" in start("--draw", WORDS, "--seed", 4).stderr
    first = verified("a.game", 1)
    assert "not a fair draw" in html.unescape(record_of(cli))
    assert verified("a.html", 1) == first
    Path("a.game").unlink()
    start("--draw", WORDS, "--seed", 4)
    assert verified("a.game", 1) == first


def test_a_seed_that_plays_on_spoils_a_fair_game(cli, start, verified):
    start("--draw", WORDS)
    cli("undo", "a.game")
    assert cli("resume", "a.game", "--seed", 1).exit_code == 0
    account = verified("a.game", 1)
    assert (account["seeded"], account["draws"][-1]["by"]) == (True, "seed")


@pytest.mark.parametrize("ruleset", ["league", "footee", DOCS / "yahtzee"], ids=str)
def test_any_ruleset_draws_from_its_secret(cli, verified, ruleset):
    assert cli("play", ruleset, "--draw", WORDS, "--save", "a.game").exit_code == 0
    account = verified("a.game")
    drawn = [each for each in account["draws"] if each["by"] == "secret"]
    assert account["secret"] and len({each["label"] for each in drawn}) == len(drawn) > 0
    assert faults_in_json(account) == []


def test_hidden_hands_stay_off_the_list_until_the_game_is_over(cli, verified):
    cli("play", DOCS / "go-fish", "-i", "--draw", WORDS, "--save", "a.game", input="")
    draws = verified("a.game")["draws"]
    assert draws and all(each["options"] == each["picked"] == [] for each in draws)
    assert 'data-is="pick"' not in record_of(cli).partition("<script")[0]


GIVEAWAY = """language 3
ruleset giveaway "Giveaway" version 1.0
clause 1 "The draw"
    state the entrants: list of texts
    state the winner: text
    phase the draw
    the game starts in the draw
    input a name is entered
        part of the set-up
        takes a text called name
    when a name is entered
        add the name to the entrants
    input a name is drawn
        during the draw
        only if the entrants are not empty
        takes a text called name from the entrants
        left to chance
    when a name is drawn
        set the winner to the name
        end the game
    report prize "Prize", private
        winner: the winner
        entrants: the entrants
"""


def test_private_options_go_by_their_places(cli, verified):
    Path("giveaway").mkdir()
    Path("giveaway/rules.rules").write_text(GIVEAWAY)
    Path("names.csv").write_text("name\nPat Lee\nIda Roe\n")
    cli("play", "giveaway", "--setup", "names.csv", "--draw", WORDS, "--save", "a.game")
    cli("undo", "a.game")
    cli("resume", "a.game", "--enter", "a name is drawn: Pat Lee")
    cli("undo", "a.game")
    cli("resume", "a.game", "--draw", WORDS)
    assert verified("a.game")["draws"][-1]["options"] == ["no. 1", "no. 2"]
    assert not re.search("Pat Lee|Ida Roe", record_of(cli))


@pytest.mark.parametrize(
    ("words", "message"), [(" ", "Give some words"), ("x" * 501, "limited to 500 characters")]
)
def test_bad_words_save_nothing(start, words, message):
    result = start("--draw", words)
    assert (result.exit_code, message in result.stderr) == (2, True)
    assert not Path("a.game").exists()


def test_another_file_is_no_record(cli, start):
    result = cli("verify", "cards.csv")
    assert (result.exit_code, "not a game or a record" in result.stderr) == (2, True)
