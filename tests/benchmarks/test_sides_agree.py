"""The benchmark compares like with like. No speed is asserted."""

import pytest

from rulec import compiler
from rulec.codegen import Build
from tests.benchmarks import downs, games


@pytest.mark.parametrize("library", downs.LIBRARIES)
def test_each_library_runs_the_same_downs(library):
    module, build = downs.LIBRARIES[library]
    pytest.importorskip(module, reason="needs the `benchmark` extra")
    ours, theirs, plays = downs.in_rulec(), build(), downs.plays(300)
    assert ours(plays)[-1] > 0
    for count in (1, 2, 3, 50, 300):
        assert theirs(plays[:count]) == ours(plays[:count])


def test_footee_by_hand_has_the_averages_of_the_ruleset(footee):
    rules = compiler.load(f"{footee.folder}@{games.HAND_WRITTEN_VERSION}")
    assert not games.footee_differences(games.on_machine(rules, Build.PLAIN), games.by_hand, 500)
