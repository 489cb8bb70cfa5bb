"""A sheet's columns are cleaned by the role that they hold, whatever their header."""

import shutil
from pathlib import Path

import pytest

from tests.conftest import ROOT


@pytest.mark.parametrize(
    ("column", "header"),
    [
        ('column "name" or "player" called player: list of texts or nothing', "player"),
        ('column "star" called player: list of texts or nothing', "star"),
        ('column "star" called player: list of texts or nothing, holds the player', "star"),
    ],
)
def test_a_renamed_column_is_still_cleaned(cli, column, header):
    folder = Path(shutil.copytree(ROOT / "rulesets" / "league", "rulesets/league"))
    (folder / "adopted.lock").unlink()
    text = (folder / "5-sheet-and-reports.rules").read_text("utf-8")
    text = text.replace('column "player": list of texts or nothing', column)
    (folder / "5-sheet-and-reports.rules").write_text(text, "utf-8")
    Path("s.csv").write_text(
        f"stage,pack,{header},team,position\nregular,1,Bart Starr RC,Packers,QB\n"
    )
    cards = cli("play", "league", "s.csv", "--report", "cards").stdout
    assert "Bart Starr," in cards
