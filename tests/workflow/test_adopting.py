import datetime
import errno
import json
import os
import shutil
import stat
import subprocess
import sys
from pathlib import Path

import pytest

import rulec
from rulec import compiler
from rulec.files import locked
from rulec.generated_folder import stale_files
from rulec.versions import editions, read_folder
from rulec.workflow import adopting
from rulec.workflow.drafting.draft import outline
from rulec.workflow.review.effects import Effort
from rulec.workflow.review.verdict import reviewing

FOLDER = Path("rulesets/derby")
PIKE = """draft amendment "Dearer pike"  # A remark.
    > Pike are scarce.

    amend clause 3
        > A pike is dear.
        replace rows of prices
            | species name | price |
            | Pike         | 8     |
        add: example "A pike"
            expect the rate of "Pike" to be 8
"""
BONUS = 'draft amendment "Bonus"\n    amend clause 2\n        replace: landing bonus is {}\n'


def write(text, name="draft-a.rules"):
    (FOLDER / "amendments").mkdir(exist_ok=True)
    (FOLDER / "amendments" / name).write_text(text)


def everything():
    return {str(each): each.is_file() and each.read_bytes() for each in Path().rglob("*")}


def reviewed():
    *_, review = reviewing("derby", None, Effort(test_games=2, measures=False))
    return review


@pytest.fixture
def locked_derby(derby, cli):
    assert "Locked derby 1.0" in cli("adopt", "derby").stdout
    return derby


def test_adopting_numbers_dates_locks_and_builds(derby, cli):
    derby("Pike,Ann,1", "Perch,Bob,1", "Perch,Bob,1", "Perch,Bob,1", "Pike,Cy,0")
    write(PIKE)
    adopted = cli("adopt", "derby")
    assert adopted.exit_code == 0
    assert "Ann (Acme): points 6 → 9 (+3)" in adopted.stdout
    assert "The game waits for a ruling under 6: Ann and Bob tie." in adopted.stdout
    (path,) = (FOLDER / "amendments").iterdir()
    heading = f'amendment 1.1 "Dearer pike" on {datetime.date.today()}'
    assert path.name == "1.1-dearer-pike.rules"
    assert path.read_text() == PIKE.replace('draft amendment "Dearer pike"', heading)
    assert read_folder(FOLDER).is_locked
    assert compiler.load("derby").version == "1.1"
    assert stale_files([compiler.load("derby")], Path("generated")) == []


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (BONUS.format(2), 'replace example "A perch scores"'),
        (BONUS.format("lots"), "draft-a.rules:3"),
        (BONUS.format(1), "changes nothing"),
        (PIKE.replace("8", "-8"), "no score is below nothing"),
        ("", "holds no amendment"),
    ],
)
def test_a_draft_that_fails_changes_nothing(derby, cli, monkeypatch, text, said):
    monkeypatch.setattr("rulec.checking.suite._USUAL_GAMES", 10)
    write(text)
    before = everything()
    refused = cli("adopt", "derby")
    assert refused.exit_code == 1
    assert said in refused.stderr
    assert everything() == before


def test_a_preview_changes_nothing_and_tells_the_effect_on_saved_games(derby, cli):
    Path("games").mkdir()
    derby("Pike,Ann,1", name="games/one.game")
    Path("torn.game").write_text('{"journal":"rulec","format":9}\n')
    write(PIKE)
    before = everything()
    shown = cli("adopt", "derby", "--preview", "--json")
    (game,) = json.loads(shown.stdout)["games"]
    assert game["differences"][0]["changes"] == {"points": {"before": 6, "after": 9, "change": 3}}
    assert "This game is left out" in shown.stderr
    assert everything() == before


def test_one_of_several_drafts_must_be_named(locked_derby, cli):
    write(PIKE)
    write('draft amendment "B"\n    amend clause 1\n        > Be kind.\n', "draft-kind.rules")
    assert "Name one with `--draft`" in cli("adopt", "derby").stderr
    adopted = cli("adopt", "derby", "--draft", "kind")
    assert "Adopted derby 1.1" in adopted.stdout
    assert "This stays a draft" in adopted.stderr
    assert "Adopted derby 1.2" in cli("adopt", "derby").stdout
    assert "no draft to adopt" in cli("adopt", "derby").stderr


def test_a_shipped_draft_or_a_blank_outline_is_not_adopted_with_the_dealers(derby, monkeypatch):
    write(BONUS.format(2), "draft-shipped.rules")
    shutil.copytree("rulesets", "bundle")
    monkeypatch.setattr(editions, "bundled_rulesets", lambda: Path("bundle"))
    assert reviewed().draft is None
    outline("derby")
    write(PIKE)
    adopting.adopt(reviewed())
    assert [each.title for each in compiler.load("derby").ruleset.amendments] == ["Dearer pike"]
    assert len(read_folder(FOLDER).drafts) == 2


def test_a_numbered_file_in_a_locked_folder_is_still_a_draft(locked_derby, cli):
    write(PIKE.replace('draft amendment "Dearer pike"', 'amendment 2.0 "Pike" on 2020-01-01'))
    assert compiler.load("derby").version == "1.0"
    assert "Adopted derby 2.0" in cli("adopt", "derby").stdout
    assert compiler.load("derby").ruleset.amendments[0].date == str(datetime.date.today())


def test_an_edit_after_adoption_is_caught_but_new_line_endings_are_not(locked_derby, cli):
    base = FOLDER / "derby.rules"
    base.write_bytes(base.read_bytes().replace(b"\n", b"\r\n"))
    assert cli("check", "derby").exit_code == 0
    base.write_bytes(base.read_bytes().replace(b"bonus is 1", b"bonus is 2"))
    assert "rulec amend derby" in cli("play", "derby", "--seed", 1).stderr
    assert cli("adopt", "derby").exit_code != 0


def test_a_draft_is_adopted_once_however_many_try(locked_derby):
    write(PIKE)
    first, second = reviewed(), reviewed()
    with locked(FOLDER / "derby.rules", ""), pytest.raises(rulec.RulecError, match="Another rulec"):
        adopting.adopt(first)
    adopting.adopt(first)
    after = everything()
    with pytest.raises(rulec.RulecError, match="changed while it was being tested"):
        adopting.adopt(second)
    assert everything() == after


def test_what_is_adopted_is_what_was_tested(derby):
    write(PIKE)
    review = reviewed()
    write(BONUS.format(2))
    with pytest.raises(rulec.RulecError, match="changed while it was being tested"):
        adopting.adopt(review)


@pytest.mark.parametrize("failing", [1, 2, 3, 4])
def test_a_full_disk_leaves_everything_as_it_was(derby, monkeypatch, failing):
    write(PIKE)
    review, before, calls, sync = reviewed(), everything(), [], os.fsync

    def full_at_last(file):
        if stat.S_ISDIR(os.fstat(file).st_mode):
            return
        calls.append(file)
        if len(calls) == failing:
            raise OSError(errno.ENOSPC, "No space left on device")
        sync(file)

    monkeypatch.setattr(os, "fsync", full_at_last)
    with pytest.raises(OSError, match="No space"):
        adopting.adopt(review)
    assert everything() == before


# Adopts in a copy of itself for each step of the adoption, and kills the copy at that step.
KILLER = """
import itertools, os, shutil, signal, sys
from rulec.workflow import adopting
from rulec.workflow.review.effects import Effort
from rulec.workflow.review.verdict import reviewing
*_, review = reviewing("derby", None, Effort(test_games=1, measures=False))
for step in itertools.count():
    shutil.copytree(".", place := f"../killed-{step}")
    if (child := os.fork()) == 0:
        os.chdir(place)
        steps = itertools.count()
        def watch(event, _):
            if event in ("os.rename", "os.mkdir") and next(steps) == step:
                os.kill(os.getpid(), signal.SIGKILL)
        sys.addaudithook(watch)
        adopting.adopt(review)
        os._exit(0)
    if not os.WIFSIGNALED(os.waitpid(child, 0)[1]):
        break
"""


@pytest.mark.skipif(not hasattr(os, "fork"), reason="this system cannot fork")
def test_a_kill_at_any_step_leaves_the_old_version_or_the_new(derby, cli, monkeypatch, tmp_path):
    write(PIKE)
    shutil.copytree("rulesets", "home/rulesets")
    subprocess.run([sys.executable, "-c", KILLER], cwd="home", check=True)
    versions = []
    for place in sorted(tmp_path.glob("killed-*")):
        monkeypatch.chdir(place)
        versions.append(compiler.load("derby").version)
        assert len(compiler.load("derby@draft").ruleset.amendments) == 1
        cli("adopt", "derby")
        assert compiler.load("derby").version == "1.1"
        assert read_folder(FOLDER).drafts == ()
        assert stale_files([compiler.load("derby")], Path("generated")) == []
    # Only the last step, the writing of the machine, comes after the adoption.
    assert versions == ["1.0"] * (len(versions) - 2) + ["1.1"] * 2 and len(versions) >= 6
