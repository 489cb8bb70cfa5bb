"""Each file in a `bad` folder holds rule files and what rulec says about them.

They are laid over a small, sound game. After changing a message, run these tests with
RULEC_REFRESH=1 and read the difference.
"""

import ast
import inspect
import os
import re
from pathlib import Path

import pytest

import rulec
from rulec import compiler
from rulec.diagnostics import Diagnostic
from rulec.syntax import parse
from tests.reference.writing import SMALL_GAME

CASES = sorted(Path(__file__).parent.parent.glob("*/bad/*.txt"))
EXPECTED = "--- expected\n"
SCORING = """\
clause 2 "Scoring"
    > A plain chip scores {plain points}.

    > A heart scores {heart points}.

    plain points is 1
    heart points is 7
    a chip is red if the chip's suit is hearts
    the value of a chip is
        heart points if the chip is red
        otherwise plain points
    table nicknames
        | nickname: text | owner: suit |
        | Old Clubs      | clubs       |
    when a chip is drawn
        add the value of the chip to the score of the chip's suit
    example "A heart"
        expect the value of a chip with (suit: hearts) to be 7
"""


def said_of(case, folder):
    parts = re.split(r"^--- (.+)\n", case.partition(EXPECTED)[0], flags=re.M)
    files = {"game.rules": SMALL_GAME, "scoring.rules": SCORING}
    files |= dict(zip(parts[1::2], parts[2::2], strict=True))
    ruleset = files.pop("ruleset", "chips@draft").strip()
    (folder / "chips" / "amendments").mkdir(parents=True)
    for name, text in files.items():
        # `«5*ab»` stands for ababababab.
        text = re.sub("«([0-9]+)\\*(.*?)»", lambda times: int(times[1]) * times[2], text)
        (folder / "chips" / name).parent.mkdir(exist_ok=True)
        (folder / "chips" / name).write_text(text, encoding="utf-8")
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        try:
            diagnostics = compiler.load(ruleset).warnings
        except rulec.RulecError as error:
            diagnostics = error.diagnostics
    return "\n\n".join(map(str, diagnostics)) + "\n"


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    """What is said of each case, and the lines that were running as any message was made."""
    lines, make = set(), Diagnostic.__init__

    def noting(*arguments, **options):
        frame = inspect.currentframe()
        while frame := frame.f_back:
            lines.add((frame.f_code.co_filename, frame.f_lineno))
        make(*arguments, **options)

    parse.cache_clear()
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Diagnostic, "__init__", noting)
        texts = {path: path.read_text(encoding="utf-8") for path in CASES}
        said = {path: said_of(text, tmp_path_factory.mktemp("bad")) for path, text in texts.items()}
    return said, lines


@pytest.mark.parametrize("path", CASES, ids=lambda path: f"{path.parts[-3]}/{path.stem}")
def test_what_is_said(path, run):
    source, _, expected = path.read_text(encoding="utf-8").partition(EXPECTED)
    said = run[0][path]
    assert said.strip(), "nothing is wrong with these rules"
    if os.environ.get("RULEC_REFRESH"):
        path.write_text(source + EXPECTED + said, encoding="utf-8")
    else:
        assert said == expected


def test_every_message_has_a_case(run):
    makers = {"mistake", "problem", "Diagnostic", "unknown", "duplicate", "mismatch", "_blame"}
    makers |= {"check_distinct", "not_a_value", "object", "needs_language"}
    package = Path(rulec.__file__).parent
    unreached = [
        f"{path.relative_to(package)}:{call.lineno}"
        for stage in ("syntax", "versions", "analysis")
        for path in sorted((package / stage).rglob("*.py"))
        if path.name not in ("printer.py", "consolidating.py")  # Compiling does not use these.
        for call in ast.walk(ast.parse(path.read_text(encoding="utf-8")))
        if isinstance(call, ast.Call)
        and ast.unparse(call.func).rpartition(".")[2] in makers
        and not any((str(path), line) in run[1] for line in range(call.lineno, call.end_lineno + 1))
    ]
    assert unreached == []
