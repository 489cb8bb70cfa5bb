"""A change to a draft is saved whole, or refused with the draft as it was."""

import errno
import os
import subprocess
import sys
from pathlib import Path

import pytest

from rulec.diagnostics import RulecError
from rulec.versions import read_folder
from rulec.workflow.drafting.working_draft import WorkingDraft

PATH = Path("rulesets/derby/amendments/draft-a.rules")


def opened():
    return WorkingDraft(read_folder(PATH.parent.parent), PATH)


def adding(id):
    return f'add clause {id} "Manners"\n    > Be kind.'


@pytest.fixture
def draft(derby):
    opened().change(adding(91), "Manners")
    return opened()


def test_a_change_that_rests_on_an_older_text_is_refused(draft):
    opened().change(adding(92), "More")
    with pytest.raises(RulecError, match="Another rulec changed"):
        draft.change(adding(93), "Still more")
    assert "92" in PATH.read_text() and "93" not in PATH.read_text()


def test_no_change_is_lost_between_processes(draft):
    script = """
import sys
from tests.workflow.test_storing_drafts import RulecError, adding, opened
for id in sys.argv[1:]:
    try:
        opened().change(adding(id), "More")
        print(id)
    except RulecError:
        pass
"""
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
    writers = [
        subprocess.Popen(
            [sys.executable, "-c", script, *map(str, ids)], stdout=subprocess.PIPE, env=environment
        )
        for ids in (range(100, 112), range(200, 212))
    ]
    saved = {id for each in writers for id in each.communicate()[0].decode().split()}
    assert saved and {x.id for x in opened().version.clauses if len(x.id) == 3} - {"M-1"} >= saved


def test_a_reason_past_the_limit_is_refused(draft, cli):
    before = PATH.read_text()
    with pytest.raises(RulecError, match="limit of 2,000,000 bytes"):
        draft.describe("Manners", "word " * 500_000)
    assert PATH.read_text() == before


def test_a_draft_that_cannot_be_read_stops_no_adopted_version(draft, cli):
    cli("adopt", "derby")
    PATH.write_text("word " * 500_000)
    assert cli("check", "derby").exit_code == 0
    assert "draft-a.rules" in cli("check", "derby@draft").stderr


@pytest.mark.parametrize("room", [0, 1])
def test_an_undo_on_a_full_disk_changes_nothing(draft, monkeypatch, room):
    draft.change(adding(92), "More")
    syncs = iter(range(room))

    def sync(_):
        if next(syncs, None) is None:
            raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patch, pytest.raises(OSError, match="No space"):
        patch.setattr(os, "fsync", sync)
        draft.undo()
    assert "92" in PATH.read_text()
    assert opened().undo() == "More"
