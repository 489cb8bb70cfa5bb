"""The order of clauses and files decides nothing."""

import itertools
import random
import re

import pytest
from attrs import evolve

from rulec.compiler import CompiledRules
from rulec.diagnostics import Source
from tests import facades
from tests.reference.writing import SMALL_GAME, clause, compiled

HEADER = "language 3\n"


@pytest.mark.parametrize("name", ["league", "footee"])
def test_shuffled_clauses_play_the_same_game(name, request):
    rules = request.getfixturevalue(name)
    text = "\n".join(source.text for source in rules.texts.base)
    sections = re.split(r"^(?=clause |part |tests of )", text.replace(HEADER, ""), flags=re.M)
    random.Random(1).shuffle(sections)
    base = tuple(Source(f"{place}.rules", HEADER + each) for place, each in enumerate(sections))
    games = [
        facades.play(each, seed=3)
        for each in (rules, CompiledRules(evolve(rules.texts, base=base)))
    ]
    assert games[0].to_json() == games[1].to_json()
    said = [
        [[each[:2] for each in step.announcements] for step in facades.inside(game).run.steps]
        for game in games
    ]
    assert said[0] == said[1] != []


def test_a_name_with_two_meanings_takes_the_same_one_in_any_order():
    clauses = [
        clause(
            "kind night: clubs\nthe price of a night is 1\nto visit a night\n    add 1 to the pot"
        ),
        clause("the price of a suit is 2\nto visit a suit\n    add 2 to the pot", "3"),
        clause("when a chip is drawn\n    visit clubs\n    add the price of clubs to the pot", "4"),
    ]
    pots = set()
    for order in itertools.permutations(clauses):
        game = facades.new_game(compiled(SMALL_GAME, *order))
        game.enter("a chip is drawn", {"chip": {"suit": "clubs"}})
        pots.add(facades.inside(game).run.machine.state()["pot"])
    assert len(pots) == 1
