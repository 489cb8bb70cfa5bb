"""Small rulesets from text, for the compiler's tests."""

import os
import textwrap

from hypothesis import HealthCheck, settings

from rulec.compiler import CompiledRules
from rulec.diagnostics import Source
from rulec.engine.examples.running import run_examples
from rulec.versions import Texts

DEPTH = int(os.environ.get("RULEC_DEPTH", "1"))
"""RULEC_DEPTH=100 tries a hundred times as many random cases."""

SMALL_GAME = """\
ruleset chips "Chips" version 1.0

clause 1 "The game"
    > Chips are drawn until someone stops.

    kind suit
        | suit   | rank: number | also called |
        | clubs  | 1            | C           |
        | hearts | 2            | H, cups     |
    record chip
        suit: suit
        pips: number
    state the pot: number
    state the pile: list of chips
    state the score of each suit: number
    state each suit may be trump
    phase the play
    the game starts in the play
    input a chip is drawn
        during the play
        takes a chip
    input the player stops
        during the play
        taken by default
    when the player stops
        end the game
"""


def compiled(*base, amendments=(), drafts=()):
    def sources(folder, texts):
        return tuple(Source(f"{folder}{place}.rules", text) for place, text in enumerate(texts, 1))

    return CompiledRules(
        Texts(sources("", base), sources("amended-", amendments), sources("draft-", drafts))
    )


def clause(rules, id="2"):
    return f'clause {id} "More"\n' + textwrap.indent(textwrap.dedent(rules).strip("\n"), "    ")


def small_game(rules):
    """The small game with one more clause."""
    return compiled(SMALL_GAME, clause(rules))


def failures(rules):
    """Of the examples, which must not be none."""
    outcomes = run_examples(rules)
    assert outcomes
    return [str(each.failure) for each in outcomes if each.failure]


def searching(examples):
    """The same cases on every run."""
    return settings(
        max_examples=examples * DEPTH,
        derandomize=True,
        database=None,
        deadline=None,
        suppress_health_check=list(HealthCheck),
    )
