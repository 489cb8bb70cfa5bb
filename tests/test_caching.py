import pytest

from rulec import Rules, cache, compiler, python_source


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
    monkeypatch.setattr(cache, "_FRONT_END", cache._FRONT_END[1:])
    assert cache.cached("a", lambda: 2) == 2


def test_a_damaged_or_unwritable_cache_only_costs_time(folder, monkeypatch):
    cache.cached("a", lambda: "first")
    (path,) = folder.iterdir()
    path.write_bytes(path.read_bytes().replace(b"first", b"wrong"))
    assert cache.cached("a", lambda: "again") == "again"
    monkeypatch.setattr(cache, "folder", path / "inside a file")
    assert cache.cached("a", lambda: "anyway") == "anyway"


def test_old_entries_make_room(folder):
    for number in range(50):
        cache.cached(number, lambda: 0)
    assert len(list(folder.iterdir())) == 40


def test_cached_rules_are_the_same_rules(folder, league, monkeypatch):
    compiler._analyse.cache_clear()
    Rules(league._texts)
    compiler._analyse.cache_clear()
    monkeypatch.setattr(compiler, "analyse", None)
    again = Rules(league._texts)
    assert again._ir == league._ir
    assert python_source(again) == python_source(league)
