import os
import subprocess
import sys

import pytest

from rulec import cache, compiler
from rulec.compiler import CompiledRules
from tests.conftest import CACHE_VARIABLES, ROOT


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setattr(cache, "folder", tmp_path / "cache")
    return cache.folder


def test_work_is_done_once_for_each_content(folder):
    assert cache.cached("a", lambda: 1) == 1
    assert cache.cached("a", lambda: 2) == 1
    assert cache.cached("b", lambda: 3) == 3


def test_a_changed_compiler_starts_afresh(folder, monkeypatch):
    cache.cached("a", lambda: 1)
    monkeypatch.setattr(cache, "_COMPILER", cache._COMPILER[1:])
    monkeypatch.setattr(cache, "_compiler", cache._compiler.__wrapped__)
    assert cache.cached("a", lambda: 2) == 2


def test_a_damaged_or_unwritable_cache_only_costs_time(folder, monkeypatch):
    cache.cached("a", lambda: "first")
    (path,) = folder.iterdir()
    path.write_bytes(path.read_bytes().replace(b"first", b"wrong"))
    assert cache.cached("a", lambda: "again") == "again"
    monkeypatch.setattr(cache, "folder", path / "inside a file")
    assert cache.cached("a", lambda: "anyway") == "anyway"


def test_the_entry_used_least_recently_makes_room(folder, monkeypatch):
    monkeypatch.setattr(cache, "_MOST_BYTES", 2500)
    for name in "ab":
        cache.cached(name, lambda: bytes(1000))
        for path in folder.iterdir():
            os.utime(path, (0, path.stat().st_mtime - 60))
    cache.cached("a", lambda: "anew")
    cache.cached("c", lambda: bytes(1000))
    assert [cache.cached(name, lambda: "anew") == "anew" for name in "acb"] == [False, False, True]


def test_cached_rules_are_the_same_rules(folder, league, monkeypatch):
    compiler._analyse.cache_clear()
    CompiledRules(league.texts)
    compiler._analyse.cache_clear()
    monkeypatch.setattr(compiler, "analyse", None)
    again = CompiledRules(league.texts)
    assert again.ruleset == league.ruleset
    assert again.python_source() == league.python_source()


def test_damaged_parser_tables_are_built_again(tmp_path):
    def check():
        command = [sys.executable, "-m", "rulec", "check", str(ROOT / "tests" / "derby")]
        return subprocess.run(command, env=environment, capture_output=True, check=True).stdout

    environment = os.environ | dict.fromkeys(CACHE_VARIABLES, str(tmp_path))
    first = check()
    kept = [each for each in tmp_path.rglob("*") if each.is_file()]
    assert len(kept) >= 4
    for path in kept:
        data = bytearray(path.read_bytes())
        data[len(data) // 2] ^= 1
        path.write_bytes(data)
    assert check() == first
