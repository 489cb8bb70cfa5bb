import pickle
import re
import subprocess
import sys
from pathlib import Path

import pytest

import rulec

DOCS = Path(__file__).resolve().parent.parent / "docs"


@pytest.fixture
def league():
    return rulec.load("league")


PAGE = (DOCS / "api.md").read_text("utf-8")


def test_the_sample_on_the_page_runs(capsys):
    exec(re.search(r"```python\n(.*?)```", PAGE, re.S)[1], {})
    assert "champion" in capsys.readouterr().out


def test_all_that_is_public_is_documented():
    manual = PAGE + "".join((DOCS / x).read_text("utf-8") for x in ("testing.md", "balance.md"))
    members = [
        name
        for cls in (rulec.Rules, rulec.Game, rulec.State)
        for name in vars(cls)
        if name[0] != "_"
    ]
    for name in rulec.__all__:
        assert getattr(rulec, name).__name__ == name
    assert [
        name for name in rulec.__all__ + members if not re.search(rf"[`.]{name}\b", manual)
    ] == []


def test_rules_cross_to_another_process(league):
    twin = pickle.loads(pickle.dumps(league))
    assert rulec.python_source(twin) == rulec.python_source(league)


def test_a_generated_machine_needs_only_the_standard_library():
    code = (
        "import sys, generated.footee; print(sorted({'lark', 'attr', 'rich'} & set(sys.modules)))"
    )
    done = subprocess.run(
        [sys.executable, "-c", code], cwd=DOCS.parent, capture_output=True, text=True
    )
    assert done.stdout == "[]\n", done.stderr


@pytest.mark.parametrize(
    ("input", "arguments", "complaint"),
    [
        ("a card is stakced", {}, "Did you mean `a card is stacked`"),
        ("a card is stacked", {"crad": {}}, "no argument `crad`"),
        ("a card is stacked", {"card": {"team": ["Bills"]}}, "Did you mean `teams`"),
        ("a card is stacked", {"card": {"teams": "Bills"}}, "not a list of texts"),
        ("a card is stacked", {"card": {"teams": ["Bills"]}}, "needs its position"),
        ("a card is stacked", {"card": {"positions": ["XX"]}}, "not a printed position"),
        ("a card is stacked", {"card": {"autographs": True}}, "not a number"),
        ("a card is stacked", {}, "card is missing"),
        ("a card is pulled", {"card": {}}, "does not take"),
        ("the next card is played", {}, "does not take"),
        ("a division is opened", {"division": "AFC Central"}, "not a division"),
        ("the game is dated", {"date": "25/12/2026"}, "not a date"),
    ],
)
def test_a_bad_entry_is_explained_and_changes_nothing(league, input, arguments, complaint):
    game = rulec.Game(league)
    before = game.to_json()
    with pytest.raises(rulec.RulecError, match=complaint):
        game.enter(input, arguments)
    assert game.to_json() == before
    assert game.enter("a division is opened", {"division": "NFC West"}) == 1
