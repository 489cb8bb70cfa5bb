import json
import shlex
import shutil
import zipfile
from pathlib import Path

import pytest

from tests.released import support


@pytest.fixture
def home(cli, tmp_path, monkeypatch):
    """The current folder, with copies of the stored sheets and games, and no remembered files."""
    for path in (*support.FIXTURES.glob("*.csv"), *support.FIXTURES.glob("*.game")):
        shutil.copy(path, tmp_path)
    monkeypatch.setenv("RULEC_CONFIG", str(tmp_path / "config"))
    return tmp_path


@pytest.fixture
def dealer(home):
    with zipfile.ZipFile(support.FIXTURES / "dealer.zip") as archive:
        archive.extractall(home)


@pytest.fixture
def small_games(home):
    """Pig and a fishing derby, which compile in no time, and a derby that ends in a tie."""
    shutil.copytree(support.FIXTURES / "rulesets", "rulesets", dirs_exist_ok=True)
    Path("tie.csv").write_text("species,angler,pounds\nPerch,Ann,1\nPerch,Bob,1\n")
    Path("sponsors.csv").write_text("angler,sponsor\nAnn,Acme\n")


@pytest.fixture
def run(cli, home):
    """Runs a command line, checks its exit status, and gives its standard output."""

    def run(line, status=0, input=None):
        result = cli(*shlex.split(line), input=input)
        assert result.exit_code == status, (line, result.output)
        if status == 2:
            assert result.stderr.strip()
        return result.stdout

    return run


@pytest.fixture
def ask(run):
    """Runs a command line with `--json`. The result must have every key that it once had."""

    def ask(line, status=0):
        result = json.loads(run(f"{line} --json", status))
        support.assert_keys(line, result)
        return result

    return ask
