import codecs
import errno
import json
import os
import random
import subprocess
import sys
import time

import pytest

from rulec.diagnostics import RulecError
from rulec.storage import journal as storage
from rulec.storage.journal import Journal

RECORDS = [{"rules": "Zoë\r\n\u2028\ud800"}, {"n": 1, "hash": "mine"}, {"n": [2, {"x": None}]}]


@pytest.fixture
def path(tmp_path):
    path = tmp_path / "friday.game"
    Journal.create(path, RECORDS).close()
    return path


def refusal(action, *arguments):
    with pytest.raises(RulecError) as caught:
        action(*arguments)
    return str(caught.value)


def test_records_read_back_from_lines_of_json(path):
    with Journal.open(path, write=True) as journal:
        journal.append({"a": (1,)}, {"b": 2})
        assert journal.records == Journal.open(path).records == [*RECORDS, {"a": [1]}, {"b": 2}]
    lines = [json.loads(line) for line in path.read_bytes().splitlines()]
    assert (lines[0]["format"], len(lines)) == (1, 6)
    assert list(path.parent.iterdir()) == [path]


@pytest.mark.parametrize("links", [True, False])
def test_create_never_overwrites(path, monkeypatch, links):
    def unsupported(*_):
        raise OSError(errno.EPERM, "no links here")

    if not links:
        monkeypatch.setattr(os, "link", unsupported)
    assert "already exists" in refusal(Journal.create, path, [])
    assert Journal.open(path).records == RECORDS
    with Journal.create(path.with_name("new"), [{"a": 1}]) as journal:
        assert journal.records == [{"a": 1}]
    assert len(list(path.parent.iterdir())) == 2
    assert "cannot be created" in refusal(Journal.create, path / "no" / "folder", [])


def test_a_write_is_synced_before_it_returns(tmp_path, monkeypatch):
    path, synced = tmp_path / "game", []
    monkeypatch.setattr(os, "fsync", lambda descriptor: synced.append(os.fstat(descriptor)))
    with Journal.create(path, []) as journal:
        assert synced[0].st_size == path.stat().st_size
        assert sys.platform == "win32" or os.path.samestat(synced[1], tmp_path.stat())
        journal.append({"a": 1})
        assert synced[-1].st_size == path.stat().st_size


@pytest.mark.parametrize(
    ("edit", "line"),
    [
        (lambda ls: [*ls[:2], ls[2].replace(b'"n":1', b'"n":7'), ls[3]], 3),
        (lambda ls: [*ls[:3], ls[3].replace(b"null", b"true").strip()], 4),
        (lambda ls: [*ls[:2], ls[3]], 3),
        (lambda ls: [ls[0], ls[2], ls[1], ls[3]], 2),
        (lambda ls: [*ls, ls[3]], 5),
        (lambda ls: [*ls, b'{"record":{}}\n'], 5),
        (lambda ls: [ls[0], ls[1][:9] + b"\n", *ls[2:]], 2),
    ],
)
def test_an_edit_is_named_by_its_line(path, edit, line):
    path.write_bytes(edited := b"".join(edit(path.read_bytes().splitlines(keepends=True))))
    message = refusal(Journal.open, path, True)
    assert "was changed" in message and f"line {line}\n" in message
    assert path.read_bytes() == edited


@pytest.mark.parametrize(
    "resave",
    [
        lambda data: codecs.BOM_UTF8 + data.replace(b"\n", b"\r\n"),
        lambda data: data.rstrip(),
        lambda data: data + b"\n ",
    ],
)
def test_an_editors_habits_are_not_edits(path, resave):
    path.write_bytes(resave(path.read_bytes()))
    with Journal.open(path, write=True) as journal:
        journal.append({"a": 1})
    assert (Journal.open(path).records, journal.notices) == ([*RECORDS, {"a": 1}], [])


def test_an_append_cut_at_any_byte_is_wholly_set_aside(path, monkeypatch):
    monkeypatch.setattr(os, "fsync", lambda _: None)
    before = path.read_bytes()
    with Journal.open(path, write=True) as journal:
        journal.append({"a": "é"}, {"b": {}})
    whole = path.read_bytes()
    for tear, cut in enumerate(range(len(before) + 1, len(whole) - 1), 1):
        path.write_bytes(whole[:cut])
        reader = Journal.open(path)
        assert (reader.records, path.read_bytes()) == (RECORDS, whole[:cut])
        assert reader.notices[0].place.endswith("line 5")
        with Journal.open(path, write=True) as writer:
            writer.append({"c": 3})
        assert path.with_name(f"friday.game.torn-{tear}").read_bytes() == whole[len(before) : cut]
        assert Journal.open(path).records == [*RECORDS, {"c": 3}]


def test_a_full_disk_leaves_the_file_sound(path, monkeypatch):
    before, write = path.read_bytes(), os.write

    def fill_up(descriptor, data):
        write(descriptor, data[:10])
        raise OSError(errno.ENOSPC, "No space left on device")

    with Journal.open(path, write=True) as journal:
        with monkeypatch.context() as patch:
            patch.setattr(os, "write", fill_up)
            assert "not saved: No space left" in refusal(journal.append, {"a": 1})
        assert (path.read_bytes(), journal.records) == (before, RECORDS)
        journal.append({"b": 2})
    assert Journal.open(path).records == [*RECORDS, {"b": 2}]


def test_one_writer_and_any_readers(path):
    with Journal.open(path, write=True):
        assert "Another rulec" in refusal(Journal.open, path, True)
        assert "not open for writing" in refusal(Journal.open(path).append, {})
    Journal.open(path, write=True).close()


@pytest.mark.skipif(sys.platform == "win32", reason="Windows does not replace an open file")
def test_a_writer_notices_that_its_file_was_replaced(path):
    with Journal.open(path, write=True) as journal:
        copy = path.with_name("copy")
        copy.write_bytes(path.read_bytes())
        copy.replace(path)
        assert "another program" in refusal(journal.append, {"a": 1})


def test_other_files_and_newer_formats_are_refused(path):
    path.write_bytes(path.read_bytes().replace(b'"format":1', b'"format":2'))
    assert "newer rulec" in refusal(Journal.open, path)
    for data in (b"", b"stage,pack\n", b"[" * 100_000):
        path.write_bytes(data)
        assert "not a rulec game file" in refusal(Journal.open, path)


def test_limits_hold_for_writing_and_reading(path, monkeypatch):
    with Journal.open(path, write=True) as journal:
        assert "64 levels" in refusal(journal.append, {"a": json.loads("[" * 64 + "]" * 64)})
        monkeypatch.setattr(storage, "MOST_BYTES", 1000)
        assert "1,000 bytes" in refusal(journal.append, {"a": "x" * 1000})
    assert Journal.open(path).records == RECORDS
    monkeypatch.setattr(storage, "MOST_NESTING", 2)
    assert "line 4" in refusal(Journal.open, path)


def test_a_mangled_file_never_gives_other_records(path):
    chance, whole, refused = random.Random(1), path.read_bytes(), 0
    for _ in range(1000):
        data, at = bytearray(whole), chance.randrange(len(whole))
        data[at : at + chance.choice([0, 1, 5, 999])] = chance.randbytes(chance.randrange(3))
        path.write_bytes(data)
        try:
            records = Journal.open(path).records
            assert records == RECORDS[: len(records)]
        except RulecError:
            refused += 1
    assert 0 < refused < 1000


WRITER = """
import pathlib, sys
from rulec.storage.journal import Journal
journal = Journal.open(pathlib.Path(sys.argv[1]), write=True)
while True:
    n = len(journal.records)
    journal.append({"n": n, "padding": "x" * 9000}, {"n": n + 1})
    print(n + 2, flush=True)
"""


def test_a_killed_writer_loses_nothing_that_it_acknowledged(tmp_path):
    path, chance = tmp_path / "game", random.Random(1)
    Journal.create(path, []).close()
    for _ in range(10):
        with subprocess.Popen([sys.executable, "-c", WRITER, path], stdout=subprocess.PIPE) as run:
            try:
                first = run.stdout.readline()
                assert "Another rulec" in refusal(Journal.open, path, True)
                time.sleep(chance.random() / 50)
            finally:
                run.kill()
            acknowledged = int((first + run.stdout.read()).split()[-1])
        with Journal.open(path, write=True) as journal:
            numbers = [record["n"] for record in journal.records]
        assert numbers in (list(range(acknowledged)), list(range(acknowledged + 2)))
