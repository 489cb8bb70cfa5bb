"""`rulec upgrade`, on a small ruleset that stands in for a bundled one."""

# ruff: noqa: E501

import json
import os
import shutil
from pathlib import Path

import pytest

from rulec import compiler
from rulec.versions import read_folder
from rulec.versions.lock import digest
from rulec.workflow.folders import lock_of
from tests.conftest import ROOT

FIRST = (ROOT / "tests/derby/derby.rules").read_text("utf-8")
SECOND = FIRST.replace("2026-01-01", "2026-01-01, edition 2", 1).replace(
    "Three anglers", "3 anglers"
)
OWN = 'amendment 1.1 "Ours"\n    amend clause 3\n        add rows to prices\n            | species name | price |\n            | Carp | 4 |\n'
THEIRS = 'amendment 1.1 "Theirs"\n    amend clause 1\n        > Bring a hat.\n'


def locked(folder, files):
    (folder / "amendments").mkdir(parents=True, exist_ok=True)
    for name, text in files.items():
        (folder / name).write_text(text, "utf-8")
    (folder / "adopted.lock").unlink(missing_ok=True)
    (folder / "adopted.lock").write_bytes(lock_of(read_folder(folder)))
    return folder


def everything():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


@pytest.fixture
def ship(derby, tmp_path_factory, monkeypatch):
    """The dealer has the first edition and a game. This ships another."""
    home = tmp_path_factory.mktemp("bundled")
    monkeypatch.setattr("rulec.workflow.upgrading.bundled_rulesets", lambda: home)
    monkeypatch.setattr("rulec.parallel.cores", lambda: 1)
    locked(Path("rulesets/derby"), {})
    derby("Perch,Ann,1", "Pike,Bob,25")

    def ship(text=SECOND, **amendments):
        files = {f"amendments/{name}.rules": each for name, each in amendments.items()}
        folder = locked(home / "derby", {"derby.rules": f"language 2\n{text}", **files})
        (folder / "editions.json").write_text(json.dumps({"1": {"derby.rules": digest(FIRST)}}))

    return ship


@pytest.fixture
def upgrade(cli):
    def run(*options, status=0):
        result = cli("upgrade", "derby", "--json", *options)
        assert result.exit_code == status, result.output
        return json.loads(result.stdout) if result.stdout else result.stderr

    return run


def test_own_amendments_and_drafts_stay_and_a_bundled_one_arrives_as_a_draft(ship, upgrade):
    ship(theirs=THEIRS)
    folder = locked(Path("rulesets/derby"), {"amendments/ours.rules": OWN})
    (folder / "amendments/draft-bad.rules").write_text(
        'draft amendment "Bad"\n    repeal clause 9\n'
    )
    before = everything()
    assert upgrade("--preview")["upgraded"] is False
    assert everything() == before
    result = upgrade()
    assert (result["version"], result["edition"], result["games"]) == ("1.1", 2, ["g.game"])
    assert "draft-bad.rules" in result["notices"][0]
    assert (folder / "amendments/ours.rules").read_text() == OWN
    assert (
        (folder / "amendments/draft-theirs.rules")
        .read_text()
        .startswith('draft amendment "Theirs"')
    )
    assert compiler.load("derby").ruleset.fingerprint == result["fingerprint"]
    assert upgrade()["up_to_date"]


def test_a_bundled_amendment_does_not_arrive_beside_a_faulty_draft_of_it(ship, upgrade):
    ship(theirs=THEIRS)
    folder = locked(Path("rulesets/derby"), {"amendments/ours.rules": OWN})
    draft = folder / "amendments/draft-mine.rules"
    draft.write_text('draft amendment "Theirs"\n    > Why.\n\nclause 9 "Astray"\n    > Text.\n')
    upgrade()
    assert list(folder.glob("amendments/draft-*")) == [draft]


def test_a_copy_with_no_amendments_of_its_own_takes_a_new_version(ship, upgrade):
    ship(theirs=THEIRS)
    assert upgrade()["version"] == compiler.load("derby").version == "1.1"


@pytest.mark.parametrize(
    ("old", "new", "failure"),
    [
        ("landing bonus is 1", "landing bonus is 2", 'The example "A perch scores"'),
        ("| Pike               | 5", "| Pike               | 6", "would play seed 0 differently"),
        ("is 20 if", "is 21 if", "This game would go differently"),
    ],
)
def test_nothing_changes_unless_all_agree(ship, upgrade, old, new, failure):
    ship(SECOND.replace(old, new))
    before = everything()
    assert failure in upgrade(status=1)["failures"][0]
    assert everything() == before


def test_a_base_that_was_edited_by_hand_is_not_overwritten(ship, upgrade):
    ship()
    locked(Path("rulesets/derby"), {"derby.rules": FIRST.replace("Cy ", "Di ")})
    assert "would lose changes" in upgrade(status=2)


@pytest.mark.parametrize("step", range(6))
def test_an_upgrade_that_is_cut_short_is_absent_or_can_be_finished(
    ship, upgrade, cli, monkeypatch, step
):
    ship()
    steps, replace = iter(range(step)), os.replace

    def failing(*arguments, **options):
        if next(steps, None) is None:
            raise KeyboardInterrupt
        replace(*arguments, **options)

    with monkeypatch.context() as patch:
        patch.setattr(os, "replace", failing)
        cli("upgrade", "derby")
    checked = cli("check", "derby")
    assert checked.exit_code == 0 or "cut short" in checked.stderr
    upgrade()
    assert compiler.load("derby").ruleset.edition == 2


def test_the_book_of_a_game_is_of_the_rules_that_it_carries(ship, upgrade, cli):
    ship()
    upgrade()
    shutil.rmtree("generated", ignore_errors=True)
    assert "3 anglers" in cli("book", "derby").stdout
    carried = json.loads(cli("show", "g.game", "--json").stdout)["fingerprint"]
    assert f"fingerprint {carried}" in (text := cli("book", "g.game").stdout)
    assert "Three anglers" in text


def test_a_machine_that_a_full_disk_left_stale_is_written_next_time(ship, cli, monkeypatch):
    def full(*_):
        raise OSError(28, "No space left on device")

    ship()
    with monkeypatch.context() as patch:
        patch.setattr("rulec.generated_folder.replace_files", full)
        assert "their machine was not written: No space" in cli("upgrade", "derby").stderr
    assert "was stale" in cli("upgrade", "derby").stdout
    assert cli("build", "--check").exit_code == 0
