import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from lsprotocol.types import Position, Range
from pygls.workspace import PositionCodec

from rulec.lsp.convert import LEGEND
from rulec.lsp.positions import Positions
from tests.conftest import ROOT


@pytest.mark.skipif(not shutil.which("nvim"), reason="Neovim (nvim) is not on PATH")
def test_neovim_checks_mends_completes_and_formats_an_unsaved_draft(tmp_path):
    shutil.copytree(ROOT / "rulesets" / "league", tmp_path / "my league")
    (draft := tmp_path / "my league" / "amendments" / "draft.rules").write_text(
        'draft amendment "T"\n'
    )
    places = dict.fromkeys(("XDG_DATA_HOME", "XDG_STATE_HOME"), str(tmp_path))
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    setup, script = ROOT / "editors" / "neovim" / "rulec.lua", Path(__file__).with_name("drive.lua")
    subprocess.run(
        ["nvim", "--headless", "-n", "-i", "NONE", "-u", setup, draft, "-S", script],
        env=os.environ | places | {"PATH": path, "REPORT": str(tmp_path / "report.json")},
        stdin=subprocess.DEVNULL,
        timeout=200,
        check=True,
    )
    report = json.loads((tmp_path / "report.json").read_text("utf-8"))
    assert "failure" not in report
    assert (report["marked"], report["completion"]) == ("prize pionts", "prize points")
    assert "prize points: number = 10" in report["hover"] and "Amended by 1.2" in report["hover"]
    assert report["definition"].endswith("my%20league/2-regular-season.rules")
    assert report["references"] > 3 and report["outline"] == "🏈 é"
    tokens = [report["tokens"][at : at + 4] for at in range(0, len(report["tokens"]), 5)]
    # After `“🏈🏈 {`, which is seven units of UTF-16.
    assert [0, 7, len("prize points"), LEGEND.token_types.index("function")] in tokens
    assert report["text"][-2:] == [
        "            announce “🏈🏈 {prize points}”",
        "            expect yes",
    ]
    assert draft.read_text() == 'draft amendment "T"\n'


@pytest.mark.parametrize("encoding, column", [("utf-8", 12), ("utf-16", 7), ("utf-32", 6)])
def test_positions_count_in_the_editors_units(encoding, column):
    positions = Positions("one\u2028\r\n“🏈e\u0301  x\r\n", PositionCodec(encoding))
    offset = positions.text.index("x")
    assert positions.position(offset) == Position(1, column)
    assert positions.offset(Position(1, column)) == offset
    assert positions.offset(Position(1, 99)) == offset + 1


@pytest.mark.parametrize("encoding, mark", [("utf-8", 3), ("utf-16", 1), ("utf-32", 1)])
def test_a_byte_order_mark_is_counted_but_not_read(encoding, mark):
    positions = Positions("\ufefflanguage 2\r\nx", PositionCodec(encoding))
    assert positions.text == "language 2\nx"
    assert positions.position(9) == Position(0, mark + 9)
    assert [positions.offset(Position(0, x)) for x in (0, mark, mark + 9)] == [0, 0, 9]
    assert positions.whole() == Range(Position(0, mark), Position(1, 1))


def test_a_locked_file_with_a_byte_order_mark_has_no_diagnostics(workspace, league):
    path = league.folder / "0-league.rules"
    workspace.edit(path, Positions("\ufeff" + path.read_text("utf-8"), PositionCodec()).text)
    try:
        assert workspace.diagnostics(path, is_quick=True) == []
    finally:
        workspace.close(path)
