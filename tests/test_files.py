"""Files are replaced whole or not at all, and an error names the user's file."""

import errno
import os
import stat
import subprocess
import sys
import types
from pathlib import Path

import pytest

from rulec import files
from rulec.diagnostics import RulecError, problem


def everything():
    return {path: path.is_file() and path.read_bytes() for path in Path().rglob("*")}


@pytest.fixture
def fill_disk(monkeypatch):
    def fill(after):
        room = iter(range(after))

        def sync(file):
            if not stat.S_ISDIR(os.fstat(file).st_mode) and next(room, None) is None:
                raise OSError(errno.ENOSPC, "No space left on device")

        monkeypatch.setattr(os, "fsync", sync)

    return fill


@pytest.mark.parametrize(
    ("command", "old", "after"),
    [
        ("book derby --out book.pdf", "book.pdf", 0),
        ("book derby --out book.md", "book.md", 0),
        ("build", "generated/derby.py", 0),
        ("simulate derby --games 2 -j1 --html charts.html", "charts.html", 0),
    ],
)
def test_a_full_disk_changes_nothing(derby, cli, fill_disk, command, old, after):
    assert cli(*command.split()).exit_code == 0
    Path(old).write_bytes(Path(old).read_bytes() + b"\n")
    before = everything()
    fill_disk(after)
    result = cli(*command.split())
    assert result.exit_code == 2
    assert "No space left" in result.stderr
    assert command.split()[-1].replace("build", "derby.py") in result.stderr
    assert ".tmp" not in result.stderr
    assert everything() == before


@pytest.mark.skipif(sys.platform == "win32", reason="links and modes are those of POSIX")
def test_a_replaced_file_keeps_its_links_and_permissions(tmp_path):
    (real := tmp_path / "real").write_text("old")
    real.chmod(0o600)
    (link := tmp_path / "link").symlink_to(real)
    files.replace_file(link, b"new")
    assert link.is_symlink()
    assert (real.read_text(), stat.S_IMODE(real.stat().st_mode)) == ("new", 0o600)


def test_a_path_on_another_drive_stays_as_it_is(monkeypatch, tmp_path):
    def refuse(path):
        raise ValueError("path is on mount 'D:', start on mount 'C:'")

    monkeypatch.setattr(os.path, "relpath", refuse)
    assert files.shortest(tmp_path) == tmp_path


@pytest.mark.parametrize(
    ("platform", "line"),
    [("win32", r'table "games\a b.game"'), ("linux", r"table 'games\a b.game'")],
)
def test_a_printed_command_is_quoted_for_the_systems_shell(monkeypatch, platform, line):
    monkeypatch.setattr(files.sys, "platform", platform)
    assert files.command_line("table", r"games\a b.game") == line


def test_init_on_a_full_disk_leaves_no_part_of_a_ruleset(cli, fill_disk):
    fill_disk(0)
    assert "No space left" in cli("init").stderr
    assert not any(everything().values())


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("{", "Damaged"),
        ("[]", "Damaged"),
        ('{"format": "1"}', "Damaged"),
        ('{"format": 2}', "format 2"),
    ],
)
def test_a_damaged_document_is_told_from_a_newer_one(tmp_path, text, message):
    (path := tmp_path / "stored.json").write_text(text)
    with (
        pytest.raises(RulecError, match=message),
        files.stored_json(path, 100, problem("Damaged."), format=1),
    ):
        pass


def test_a_file_that_another_program_holds_is_tried_again(tmp_path, monkeypatch):
    refusals, replace = iter(range(3)), os.replace

    def held(*paths):
        if next(refusals, None) is not None:
            raise PermissionError(errno.EACCES, "Access is denied")
        replace(*paths)

    monkeypatch.setattr(os, "replace", held)
    files.replace_file(tmp_path / "a", b"new")
    assert [(each.name, each.read_bytes()) for each in tmp_path.iterdir()] == [("a", b"new")]


def test_macos_is_asked_to_empty_the_drives_cache(tmp_path, monkeypatch):
    asked = []
    fcntl = types.SimpleNamespace(F_FULLFSYNC=51, fcntl=lambda _, command: asked.append(command))
    monkeypatch.setitem(sys.modules, "fcntl", fcntl)
    monkeypatch.setattr(files.sys, "platform", "darwin")
    files.replace_file(tmp_path / "a", b"new")
    assert asked[0] == 51


def test_what_a_killed_writer_left_goes_and_a_live_writers_stays(tmp_path):
    script = "import os, sys, pathlib, rulec.files as f; f.staged(pathlib.Path(sys.argv[1]), b'x')"
    subprocess.run([sys.executable, "-c", f"{script}; os._exit(0)", tmp_path / "a"], check=True)
    (litter,) = tmp_path.iterdir()
    pending = files.staged(tmp_path / "b", b"y")
    files.replace_file(tmp_path / "a", b"new")
    assert set(tmp_path.iterdir()) == {pending, tmp_path / "a"} - {litter}


def test_a_game_is_saved_in_a_folder_that_is_not_there_yet(derby):
    assert derby("perch,Ann,3", name="games/2026/a.game").is_file()


@pytest.mark.parametrize(
    "command",
    [
        "record g.game --out {}.html",
        "simulate derby --games 2 -j1 --html {}.html",
        "book derby --out {}.md",
        "book derby --out {}.txt",
        "book derby --out {}.pdf",
    ],
)
def test_output_replaces_only_an_earlier_one_of_its_kind(derby, cli, command):
    game = derby("perch,Ann,3").read_bytes()
    for _ in range(2):
        assert cli(*command.format("ours").split()).exit_code == 0
    cli("record", "g.game", "--out", "record.html")
    cli("simulate", "derby", "--games", "2", "-j1", "--html", "charts.html")
    other = Path("charts.html" if "record" in command else "record.html").read_bytes()
    path = Path(command.format("theirs").split()[-1])
    for contents in (game, b"team,owner\nBills,Pat Lee\n", b"# My notes\n", b"%PDF-1.7\n", other):
        path.write_bytes(contents)
        result = cli(*command.format("theirs").split())
        assert (result.exit_code, path.read_bytes()) == (2, contents)
        assert path.name in result.stderr and "left as it is" in result.stderr


@pytest.mark.parametrize(
    ("command", "file"),
    [
        ("book derby --out a.md", "a.md"),
        ("book derby --out a.pdf", "a.pdf"),
        ("book derby --out site -j1", "site/index.html"),
        ("record g.game --out a.html", "a.html"),
    ],
)
def test_notes_added_to_an_output_are_not_written_over(derby, cli, command, file):
    derby("perch,Ann,3")
    assert cli(*command.split()).exit_code == 0
    Path(file).write_bytes(noted := Path(file).read_bytes() + b"Ask Pat about rule 2.\n")
    result = cli(*command.split())
    assert (result.exit_code, Path(file).read_bytes()) == (2, noted)
    assert "has been changed since rulec wrote it" in result.stderr


def test_build_leaves_a_file_that_it_did_not_generate(derby, cli):
    (own := Path("generated/derby.py")).parent.mkdir()
    own.write_text("print('mine')\n")
    assert (cli("build").exit_code, own.read_text()) == (2, "print('mine')\n")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("text", ["team,owner\nBills,™\nJets,Peña\n", "Ñ,€5", "“Q”", "…"])
def test_a_short_text_is_never_taken_for_another_encoding(text, encoding):
    assert files.decode(text.encode(encoding)) == text


def test_a_lock_shuts_out_a_second_holder_by_any_name_and_leaves_nothing(tmp_path):
    (path := tmp_path / "a.game").touch()
    other_name = tmp_path / ".." / tmp_path.name / "a.game"
    with files.locked(path, "has it"), pytest.raises(RulecError, match="Another rulec has it"):
        files.locked(other_name, "has it").__enter__()
    assert [*tmp_path.iterdir()] == [path]
