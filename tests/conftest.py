import functools
import gc
import shutil
from pathlib import Path

import pytest
from click.testing import CliRunner

from rulec import cache, compiler
from rulec.cli import rulec as commands

ROOT = Path(__file__).resolve().parent.parent
CACHE_VARIABLES = "XDG_CACHE_HOME", "WIN_PD_OVERRIDE_LOCAL_APPDATA"


def pytest_addoption(parser):
    parser.addoption("--no-skips", action="store_true", help="fail a test that lacks a tool")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    """Real data is not ours to ship, so only its lack is excused."""
    report = yield
    if report.skipped and item.config.getoption("no_skips") and "shared" not in item.fixturenames:
        report.outcome, report.longrepr = "failed", f"This was skipped: {report.longrepr[2]}"
    return report


def pytest_collection_finish():
    """As in the installed command: compiling makes many small objects and frees few.

    A full collection would walk all that the caches hold, which takes many seconds late in a run.
    """
    gc.freeze()
    gc.set_threshold(200_000, 20, 10_000)


@pytest.fixture(scope="session")
def shared():
    """The folder of real checklists, players and games that may lie beside the checkout."""
    folder = ROOT.parent / "shared"
    if not folder.is_dir():
        pytest.skip("there is no folder of real data (../shared) beside this checkout")
    return folder


@pytest.fixture(autouse=True, scope="session")
def _own_folders(tmp_path_factory, worker_id):
    """Keeps the tester's own table of players and cache out of the tests."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("RULEC_CONFIG", str(tmp_path_factory.mktemp("config")))
        # What is compiled once is kept, for every worker and every process that a test starts.
        home = tmp_path_factory.getbasetemp()
        for variable in CACHE_VARIABLES:
            patch.setenv(variable, str(home if worker_id == "master" else home.parent))
        patch.setattr(cache, "folder", cache.user_folder("rules"))
        for kind in ("PLAYERS", "CHECKLIST", "TRADES"):
            patch.delenv(f"RULEC_{kind}", raising=False)
        yield


@pytest.fixture(autouse=True)
def _empty_folder(tmp_path, monkeypatch):
    """rulec keeps games, buyers and answers under the working folder."""
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def cli():
    """Runs `rulec` in this process. A traceback fails the test."""

    def run(*arguments, input=None):
        words = [str(each) for each in arguments]
        return CliRunner().invoke(commands, words, input=input, catch_exceptions=False)

    return run


@pytest.fixture(scope="session")
def league():
    return compiler.load(ROOT / "rulesets" / "league")


@pytest.fixture(scope="session")
def footee():
    return compiler.load(ROOT / "rulesets" / "footee")


@pytest.fixture
def derby(cli, monkeypatch):
    """Puts a small ruleset in ./rulesets, and gives a way to save a game of it from its rows."""
    monkeypatch.setattr("rulec.checking.suite._USUAL_GAMES", 2)
    shutil.copytree(ROOT / "tests" / "derby", "rulesets/derby")

    def save(*rows, name="g.game", under="derby"):
        Path("sheet.csv").write_text("\n".join(["species,angler,pounds", *rows, ""]), "utf-8")
        Path("sponsors.csv").write_text("angler,sponsor\nAnn,Acme\nBob,Bolt\nCy,Bolt\n")
        played = cli("play", under, "sheet.csv", "--setup", "sponsors.csv", "--save", name)
        assert played.exit_code in (0, 3), played.output
        return Path(name)

    return save


@pytest.fixture(scope="session")
def example():
    """Loads one of the manual's games, by its folder's name."""
    return functools.cache(lambda name: compiler.load(ROOT / "docs" / "games" / name))
