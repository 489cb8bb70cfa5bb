"""The generated code as a file that people read and check in."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.codegen.test_words import awkward_game

ROOT = Path(__file__).resolve().parents[2]
EMIT = """
from rulec import compiler
from rulec.codegen import Build
from rulec.compiler import emitted
for name in ("league", "footee"):
    for build in (Build.PLAIN, Build.CHECKING):
        print(ascii(emitted(compiler.load(name).ruleset, build).source))
"""


def test_the_code_is_the_same_under_any_hash_seed():
    runs = [
        subprocess.Popen(
            [sys.executable, "-c", EMIT],
            env={**os.environ, "PYTHONHASHSEED": seed},
            cwd=ROOT,
            stdout=subprocess.PIPE,
        )
        for seed in ("1", "2")
    ]
    one, other = (run.communicate()[0] for run in runs)
    assert [run.returncode for run in runs] == [0, 0]
    assert hash(one) == hash(other), "compare `rulec build` under PYTHONHASHSEED=1 and 2"


@pytest.mark.parametrize(
    "tool", [["ruff", "check", "--isolated", "--select=F,E7"], ["mypy", "--strict"]], ids=min
)
def test_code_with_awkward_names_passes_the_linters(tool, tmp_path):
    """CI runs both on generated/ itself."""
    pytest.importorskip(tool[0])
    path = tmp_path / "awkward.py"
    path.write_text(awkward_game().python_source(), encoding="utf-8")
    command = [sys.executable, "-m", *tool, f"--cache-dir={tmp_path / 'cache'}", str(path)]
    result = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=False)
    assert result.returncode == 0, result.stdout
