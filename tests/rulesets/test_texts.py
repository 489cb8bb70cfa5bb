"""What holds for every bundled version: its examples pass, and its words are its own."""

import re

import pytest

from rulec import compiler
from rulec.engine.examples.running import run_examples
from tests.conftest import ROOT
from tests.rulesets.league_sheets import VERSIONS

COPIED_RUN = 9


@pytest.mark.parametrize("name", [*(f"league@{v}" for v in VERSIONS), "footee", "footee@draft"])
def test_every_example_passes(name):
    outcomes = run_examples(compiler.load(ROOT / "rulesets" / name))
    assert outcomes
    assert [str(each.failure) for each in outcomes if each.failure] == []


def word_runs(path):
    words = re.findall(r"[a-z0-9']+", path.read_text("utf-8", "replace").lower())
    return {" ".join(words[n : n + COPIED_RUN]) for n in range(len(words) - COPIED_RUN + 1)}


@pytest.mark.parametrize(("name", "book"), [("league", "break-league"), ("footee", "footee")])
def test_no_sentence_is_copied_from_the_published_text(name, book, shared):
    ours = [word_runs(path) for path in (ROOT / "rulesets" / name).rglob("*.rules")]
    assert not set.union(*ours) & word_runs(shared / "rulebooks" / f"{book}.txt")
