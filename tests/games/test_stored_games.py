"""`format-1.game` stands for the games that dealers keep. Never write it again to pass a test."""

from pathlib import Path

import rulec
from rulec import ir, runtime
from rulec.engine.tracer import Tracer

STORED = Path(__file__).with_name("format-1.game")


def test_a_game_of_the_first_format_gives_its_result_and_no_warning():
    game = rulec.Game.open(STORED)
    assert (game.finished, game.notices) == (True, [])
    assert [(row["points"], row["won"]) for row in game.report("scores")] == [
        (11, False),
        (11, True),
        (9, False),
    ]


def test_rulings_and_the_digest_outlast_a_change_of_wording(monkeypatch):
    monkeypatch.setattr(runtime, "show", lambda value, conjunction="and": "reworded")
    game = rulec.Game.open(STORED)
    assert (game.finished, game.notices) == (True, [])


def test_an_imprint_names_its_fields_and_is_never_huge(league):
    values = Tracer(league).codec
    card = values.decode(ir.Type("record", "card"), {"drafting team": "Jets"}, entry_id=7)
    assert values.canonical(card, with_identity=True) == {"drafting team": "Jets", "#": 7}
    nest = (1,)
    for _ in range(30):
        nest = (nest,) * 10
    assert len(str(values.canonical(nest, with_identity=False))) < 50_000


def test_records_that_the_rules_make_up_are_not_one_subject(league):
    tracer, type = Tracer(league), ir.Type("record", "card")
    card = tracer.codec.decode(type, {"teams": ["Jets"]})
    assert tracer.encode_subject("owner of a card", [card]) == [{"teams": ["Jets"]}]
