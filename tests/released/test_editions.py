"""The released rule files are the first edition. Every later one keeps their names and games."""

import json
from pathlib import Path

import pytest

from rulec import compiler
from rulec.versions import read_folder
from rulec.versions.lock import digest
from rulec.workflow import equivalence
from tests.conftest import ROOT

VERSIONS = [*(("league", f"1.{each}") for each in range(5)), ("footee", "2.1")]


def counts_taken(ruleset, event):
    """An edition may add optional values at the end of a set-up input."""
    yield (count := len(event.parameters))
    if event.name in ruleset.input and ruleset.input[event.name].is_setup:
        while count and event.parameters[count - 1].default is not None:
            yield (count := count - 1)


def names_in(ruleset):
    """All that an amendment can use or aim at."""
    logic = {(c.id, each.sort, each.name) for c in ruleset.clauses for each in c.logic}
    prose = {
        (c.id, *each.origin.words.split()[:7]) for c in ruleset.clauses for each in c.paragraphs
    }
    types = {(each.id, each.type) for each in (*ruleset.definitions, *ruleset.states)}
    grounds = {(d.id, *(each.words for each in ask.seen)) for d, _, ask in ruleset.gaps}
    takes = {
        (x.name, *((p.name, p.type) for p in x.parameters[:count]))
        for x in ruleset.all_events
        for count in counts_taken(ruleset, x)
    }
    return logic | prose | types | grounds | takes


@pytest.mark.parametrize(("name", "version"), VERSIONS)
def test_an_edition_keeps_every_name_and_plays_the_same(dealer, name, version):
    first, latest = (read_folder(home / "rulesets" / name) for home in (Path(), ROOT))
    old, new = (compiler.CompiledRules(each.texts(version)) for each in (first, latest))
    assert (old.ruleset.edition, new.warnings) == (1, ())
    assert names_in(old.ruleset) <= names_in(new.ruleset)
    assert equivalence.on_seeds(old, new, 1) == []


@pytest.mark.parametrize("name", ["league", "footee"])
def test_the_first_edition_is_on_record(dealer, name):
    folder = read_folder(Path("rulesets", name))
    recorded = json.loads((ROOT / "rulesets" / name / "editions.json").read_text("utf-8"))["1"]
    files = {folder.relative(each): digest(each.text) for each in folder.texts("draft").sources}
    assert recorded.items() <= files.items()


@pytest.mark.long
def test_the_released_dealers_folder_upgrades_with_its_own_files_intact(dealer, run):
    folder = Path("rulesets/league/amendments")
    own = {each: each.read_bytes() for each in (*folder.glob("1.5-*"), *folder.glob("draft-*"))}
    result = json.loads(run("upgrade league --json"))
    assert (result["version"], result["edition"], result["own_amendments"]) == ("1.5", 3, ["1.5"])
    assert (result["games"], result["notices"]) == (["league.game"], [])
    assert len(own) == 2
    assert all(each.read_bytes() == text for each, text in own.items())
    assert json.loads(run("check league@draft --json"))["warnings"] == []
