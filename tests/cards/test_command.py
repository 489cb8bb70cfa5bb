import copy
import json

import pytest
from click.testing import CliRunner

from rulec.cards import settings
from rulec.cards.catalogue import Catalogue
from rulec.cli.commands.cards import cards
from rulec.diagnostics import RulecError


def run(*arguments):
    # click keeps a command's help option as it first made it, with or without `-h`.
    return CliRunner().invoke(copy.copy(cards), list(map(str, arguments)), catch_exceptions=False)


def test_the_summary_accounts_for_every_row(players, checklist):
    text = run("--players", players, "--checklist", checklist).stdout
    assert "12 players" in text and "row 6: `Wrong photo.` is not a team." in text
    assert "Dual Auto Set" in text and "Dual Jerseys Set: Its name does not say" in text
    summary = json.loads(run("--checklist", checklist, "--json").stdout)["checklist"]
    assert [summary[count] for count in ("rows", "cards", "headings", "listed")] == [10, 8, 1, 1]


def test_files_are_remembered_until_forgotten(players, write, monkeypatch):
    assert run("--remember").exit_code == 2
    run("--players", players, "--remember")
    assert Catalogue.load().directory.name == "players.csv"
    with monkeypatch.context() as patch:
        patch.setenv("RULEC_PLAYERS", str(write("own.csv", "player,position\nJo Park,K")))
        assert Catalogue.load().directory.name == "own.csv"
        assert Catalogue.load(players).directory.name == "players.csv"
        patch.setenv("RULEC_PLAYERS", "")
        assert Catalogue.load().directory is None
    players.unlink()
    with pytest.raises(RulecError, match="remembered players file is not there"):
        Catalogue.load()
    settings.settings_file().write_text("[")
    with pytest.raises(RulecError, match="damaged"):
        Catalogue.load()
    run("--forget")
    assert Catalogue.load().directory is None


def test_a_bad_file_is_not_remembered(write):
    with pytest.raises(RulecError):
        run("--players", write("bad.csv", "player\nJo Park"), "--remember")
    assert not settings.settings_file().exists()
