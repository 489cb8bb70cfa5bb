"""Each form of amendment does what it says, and leaves the version before it alone."""

import textwrap

import pytest

from rulec import compiler
from rulec.engine.prose import prose_of
from tests.analysis.test_mistakes import SCORING
from tests.reference.writing import SMALL_GAME, clause, compiled, failures


def amended(*changes, base=SCORING):
    texts = [
        f'amendment 1.{number} "A change"\n' + textwrap.indent(textwrap.dedent(change), "    ")
        for number, change in enumerate(changes, 1)
    ]
    return compiled(SMALL_GAME, base, amendments=texts)


@pytest.mark.parametrize(
    ("change", "claim"),
    [
        ("replace: plain points is 2", "the value of a chip with (suit: clubs) is 2"),
        ("add: the bonus is 5", "the bonus is 5"),
        ("except that plain points is 3 if yes", "plain points is 3"),
        ('repeal "plain points"\nplain points is 4', "plain points is 4"),
        (
            "add rows to nicknames\n | owner | nickname |\n | hearts | Cups |",
            'the owner of "cups" is hearts',
        ),
        (
            "replace rows of nicknames\n | nickname | owner |\n | old clubs | hearts |",
            'the owner of "Old Clubs" is hearts',
        ),
        ("repeal rows of nicknames\n | nickname |\n | Old Clubs |", "the nicknames are empty"),
    ],
)
def test_changes_to_a_clause(change, claim):
    change = textwrap.indent(change, "    ")
    rules = amended(f'amend clause 2\n{change}\nexample "New"\n    expect {claim}')
    assert failures(rules) == []
    assert rules.ruleset.clause["2"].amended_by == ("1.1",)


@pytest.mark.parametrize(
    ("change", "paragraphs"),
    [
        ("add text > More.", ["A plain chip scores 1.", "A heart scores 7.", "More."]),
        (
            'replace text "a heart"\n        > Hearts win.',
            ["A plain chip scores 1.", "Hearts win."],
        ),
        ("replace text\n        > All new.", ["All new."]),
        ('repeal text "A plain"', ["A heart scores 7."]),
    ],
)
def test_changes_to_prose(change, paragraphs):
    rules = amended(f"amend clause 2\n    {change}")
    prose = prose_of(rules)
    assert [prose[each] for each in rules.ruleset.clause["2"].paragraphs] == paragraphs


def test_clauses_are_added_replaced_and_repealed():
    rules = amended(
        'add clause 3 "Last"\n    > Last.\nadd clause 1b "Between", after 1\n    > Between.',
        'replace clause 3 "Final"\n    > Final.',
        "repeal clause 2",
    )
    assert [(each.id, each.title, each.added_by) for each in rules.ruleset.clauses] == [
        ("1", "The game", None),
        ("1b", "Between", "1.1"),
        ("3", "Final", "1.1"),
    ]


def test_a_later_exception_wins_only_by_saying_so():
    first = "amend clause 2\n    except that plain points is 2 if yes"
    second = "amend clause 2\n    except that plain points is 3 if yes"
    example = '\nexample "Three"\n    expect plain points to be 3'
    assert failures(amended(first, f"{second}, despite amendment 1.1{example}")) == []
    (failure,) = failures(amended(first, second + example))
    assert "as amended in 1.1 says 2; 2, as amended in 1.2 says 3" in failure


def test_the_version_before_is_untouched():
    assert failures(amended("amend clause 2\n    replace: heart points is 8"))
    assert failures(amended()) == []


def test_an_example_is_repealed_by_its_name():
    base = SCORING + clause('example "Kept"\n    expect yes', "3")
    rules = amended('amend clause 2\n    add text > More.\nrepeal example "a heart"', base=base)
    assert [each.name for each in rules.ruleset.examples] == ["Kept"]


def test_a_draft_may_start_a_line_with_the_word_amendment(tmp_path):
    (tmp_path / "amendments").mkdir()
    (tmp_path / "chips.rules").write_text(SMALL_GAME)
    draft = 'draft amendment "A"\n    > Why.\n    amend clause 1\n        amendment count is 2\n'
    (tmp_path / "amendments" / "draft-a.rules").write_text(draft)
    assert compiler.load(tmp_path).version == "1.0"
    assert "amendment count" in compiler.load(f"{tmp_path}@draft").ruleset.definition
