"""What a dealer stored with the release at ea78353 opens whole, and upgrades."""

import json
import zipfile
from pathlib import Path

import pytest

from rulec.versions import read_folder
from rulec.versions.lock import digest
from rulec.workflow.drafting.working_draft import WorkingDraft
from tests.conftest import ROOT
from tests.released import support


@pytest.fixture(autouse=True)
def dealer(home):
    with zipfile.ZipFile(support.FIXTURES / "dealer-2.zip") as archive:
        archive.extractall(home)


def test_its_games_replay_as_they_did(cli):
    for game, row in (("night", "Bengals,Vikings"), ("footee", "3,10,Admirals,Cyclones")):
        result = cli("show", f"{game}.game", "--report", "result")
        assert (result.stdout.split()[1], result.stderr) == (row, "")


@pytest.mark.parametrize("name", ["league", "footee"])
def test_its_edition_is_on_record(name):
    folder = read_folder(Path("rulesets", name))
    recorded = json.loads((ROOT / "rulesets" / name / "editions.json").read_text("utf-8"))["2"]
    files = {folder.relative(each): digest(each.text) for each in folder.texts("draft").sources}
    assert recorded.items() <= files.items()


@pytest.mark.long
def test_its_folder_upgrades_with_its_amendment_draft_and_notes(run):
    result = json.loads(run("upgrade league --json"))
    assert (result["edition"], result["own_amendments"], result["notices"]) == (3, ["1.5"], [])
    folder = read_folder(Path("rulesets/league"))
    (draft,) = folder.drafts
    assert WorkingDraft(folder, Path(draft.path)).undo() == "The older examples"


def test_its_answers_still_hold(run):
    Path("s.csv").write_text("stage,pack,set,number\nregular,1,College Ticket,1\n")
    assert "Bo Reed" in run("play league s.csv --checklist acme.csv --report hits", 3)


def test_an_address_in_its_record_of_rulings_is_not_published(run):
    assert "Medlar" in Path("rulesets/league/rulings.json").read_text()
    run("record night.game")
    for text in (run("book league"), Path("night.html").read_text("utf-8")):
        assert "not public" in text and "Medlar" not in text and "Quince" not in text
