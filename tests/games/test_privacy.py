"""A marker is planted in every private and secret value, and no way out may show one."""

import json
import random
from pathlib import Path

import pytest
from starlette.testclient import TestClient

from rulec import compiler, ir
from rulec.diagnostics import RulecError
from rulec.engine.autoplay import Autoplayer
from rulec.engine.facts import Fact, Ruling
from rulec.engine.privacy import privacy_of
from rulec.engine.rulings import answering, overriding
from rulec.engine.run import Asked
from rulec.explain.query import why
from rulec.games import corrections
from rulec.games.game import RecordedGame
from rulec.table.app import make_app
from rulec.table.game_files import TableGame
from rulec.table.record import record_page
from rulec.table.venue import Venue
from tests.conftest import ROOT
from tests.reference.writing import DEPTH

PRIVATE, FACE_DOWN = "zqprivate", "zqdown"


def marked_setup(ruleset):
    """A buyer for two teams with a marker in every text, and an envelope that nobody opens."""
    texts = [x.name for x in ruleset.input["a team is sold"].event.parameters if x.type == ir.TEXT]
    for team in ("Ravens", "Bills"):
        yield Fact("a team is sold", {"team": team, **{x: f"{PRIVATE} {team} {x}" for x in texts}})
    yield Fact("an envelope is filled", {"envelope": 99, "contents": f"{PRIVATE} envelope"})


def overrule_every_text(game, step):
    for use in [
        each for each in step.all_evaluations() if type(each.value) is str and not each.is_cell
    ]:
        if game.ruleset.definition[use.name].type == ir.TEXT:
            ruling = overriding(
                game.run, step, use, f"{PRIVATE} ruled {len(game.ledger.rulings)}", False
            )
            game.rule(ruling, f"It was {PRIVATE} Ravens address, by {PRIVATE} Ravens owner.")


def ways_out(game):
    seen, ruleset = game.published(), game.ruleset
    yield json.dumps(seen.to_json())
    yield from map(str, seen.notices)
    yield record_page(game)
    client = TestClient(make_app(Venue(TableGame(game, None))), base_url="http://127.0.0.1")
    yield client.get("/overlay").text
    names = [
        *(x.name for x in ruleset.states),
        *(x.name for x in ruleset.definitions),
        *ruleset.report,
    ]
    names += [x.name for report in ruleset.reports for x in report.columns]
    questions = [
        "",
        "Ravens",
        PRIVATE[:-1],
        FACE_DOWN[:-1],
        *names,
        *(f"Ravens {x}" for x in names),
    ]
    questions += [f"entry {x.id}" for x in (*game.ledger.facts[:8], *game.ledger.facts[-3:])]
    questions += [f"ruling {x.id}" for x in game.ledger.rulings]
    for question in dict.fromkeys(questions):
        try:
            yield json.dumps(why(seen, question.split()).to_json())
        except RulecError as error:
            yield str(error)


def assert_unmarked(texts, *markers):
    assert [text[:300] for text in texts if any(each in text for each in markers)] == []


@pytest.mark.long
@pytest.mark.parametrize("seed", range(1, DEPTH + 1))
def test_nothing_private_gets_out_of_a_league_game(league, tmp_path, seed):
    with RecordedGame(league, seed) as game:
        game.save(tmp_path / "a.game")
        game.set_up([*marked_setup(league.ruleset)])
        overrule_every_text(game, game.run.steps[0])
        sold = game.ledger.fact(2)
        moved = Fact(sold.input, {**sold.arguments, "address": f"{PRIVATE} moved"})
        corrections.apply(game, corrections.correcting(game, 2, moved))
        for teams in (["Ravens"], ["Ravens"], ["Rice Owls"]):
            card = {"teams": teams, "positions": ["QB"], "players": [FACE_DOWN]}
            game.enter(Fact("a card is stacked", {"card": card}, note=FACE_DOWN))
        assert FACE_DOWN in game.waiting.question and PRIVATE in json.dumps(game.to_json())
        assert_unmarked(ways_out(game), PRIVATE, FACE_DOWN)
        game.rule(answering(game.run, "Bills"), f"{PRIVATE} Bills owner asked for it.")
        assert_unmarked(ways_out(game), PRIVATE, FACE_DOWN)

        player, chance = Autoplayer(league.ruleset, type(game.run.machine)), random.Random(seed)
        player.start(seed)
        while not game.finished:
            if isinstance(game.run.stop, Asked):
                game.rule(
                    answering(game.run, chance.choice(game.waiting.options or ["Jets"])), "By lot."
                )
            else:
                game.enter(player.next_fact(game.run))
        assert_unmarked(ways_out(game), PRIVATE)
        assert FACE_DOWN in record_page(game) and "(private) asked for it" in record_page(game)


def test_no_draft_or_book_repeats_an_address(cli):
    cli("init")
    Path("owners.csv").write_text(f"team,owner,address\nRavens,{PRIVATE} Lee,{PRIVATE} Road\n")
    Path("s.csv").write_text("stage,pack,player,team,position\nregular,1,Al Stone,Rice Owls,QB\n")
    cli("play", "league", "s.csv", "--setup", "owners.csv", "--save", "a.game")
    cli("rule", "a.game", "Ravens", "--because", f"{PRIVATE} lee of {PRIVATE} Road knew him.")
    words = "--override", "whole address", "--for", "Ravens", "--because", f"To {PRIVATE} Lane."
    assert cli("rule", "a.game", f"{PRIVATE} Lane", *words).exit_code == 3
    assert (
        "something private"
        in cli("amend", "league", "--from", "a.game", "--ruling", 2, "--suggest").stderr
    )
    assert cli("amend", "league", "--from", "a.game").exit_code == 0
    book = cli("book", "league@draft", "--logic").stdout
    assert "knew him" in book and "not public" in book
    written = [x.read_text("utf-8") for x in Path("rulesets/league").rglob("*") if x.is_file()]
    shown = cli("show", "a.game", "--as", "nobody", "--json").stdout
    assert_unmarked([book, shown, *written], PRIVATE)
    assert "is private" in cli("show", "a.game", "--as", "nobody", "--report", "labels").stderr


def test_the_first_edition_keeps_the_same_things_private(league):
    first = RecordedGame.open(ROOT / "tests/released/fixtures/league.game").rules
    for rules in (first, league):
        privacy = privacy_of(rules)
        assert {"buyer", "address"} <= {rules.ruleset.state[x].name for x in privacy.states}
        assert "score" not in {rules.ruleset.state[x].name for x in privacy.states}
        assert "a card is stacked" in privacy.face_down - privacy.inputs


def test_an_onlooker_is_still_told_why_a_team_has_its_points(league):
    game = RecordedGame(league)
    game.enter(Fact("a division is opened", {"division": "AFC East"}))
    game.enter(
        Fact(
            "a card is stacked",
            {"card": {"teams": ["Bills"], "positions": ["QB"], "autographs": 1}},
        )
    )
    assert "+7" in str(why(game.published(), ["Bills", "points"]))


def test_rules_with_no_private_report_hide_nothing():
    game = RecordedGame(compiler.load(ROOT / "docs/games/pig"))
    assert game.published() is game


def test_a_reason_repeats_no_private_words_however_they_are_spelt(league):
    sale = Fact("a team is sold", {"owner": "José O'Neil", "address": "14 Larkspur Lane, New York"})
    because = "Jose O’Neil's (14 Larkspur Ln.) card is from New York."
    ruling = Ruling("card value", [], [], 1, "II-I", "?", because, by="josé o'neil")
    told = privacy_of(league).published_ruling(ruling, [sale], [])
    assert (told.because, told.by) == (
        "(private)'s ((private) Ln.) card is from New York.",
        "(private)",
    )
