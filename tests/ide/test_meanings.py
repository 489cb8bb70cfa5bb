import shutil

import pytest

from rulec import ide
from rulec.diagnostics import Source
from rulec.syntax import read_tree
from rulec.syntax.highlight import highlighted, painted

SCORING = "amend clause II-I\n    "
BROKEN = (
    SCORING
    + "bonus is 5 +\n    extra is bonus plus 1\n    wehn a card is placed\n        end the game"
    "\n    replace: prize points is single pionts\n    best is dual po‸ints"
)


def test_a_file_with_mistakes_keeps_its_other_rules_and_comments():
    text = 'clause 1 "A"  # one\n    x is 1 +\n    # two\n    y is 2\nclause 2\nclause 3 "C"\n'
    tree = read_tree(Source("", text))
    assert [each.labels[0].span.line for each in tree.mistakes] == [2, 5]
    assert [each.ref.text for each in tree.sections] == ["1", "3"]
    assert tree.sections[0].children[-1].words == "y is 2"
    assert [each.text for each in tree.comments] == ["# one", "# two"]


def test_each_mistake_is_told_once_and_none_that_another_causes(drafted):
    view, _ = drafted(BROKEN)
    assert [each.labels[0].span.text for each in view.diagnostics()] == ["+", "a", "single pionts"]


def test_names_have_types_and_definitions_despite_mistakes(drafted):
    view, cursor = drafted(BROKEN)
    assert ide.hover(view, cursor).summary == "dual points: number = 14"
    assert ide.definition(view, cursor).source.path.endswith("2-regular-season.rules")


def test_did_you_mean_is_a_fix(drafted):
    fixes = [ide.fix_for(each) for each in drafted(BROKEN)[0].diagnostics()]
    mended = [(span.text, text) for span, text in filter(None, fixes)]
    assert mended == [("wehn", "when"), ("single pionts", "single points")]


def test_what_a_draft_breaks_elsewhere_is_told_in_the_draft(drafted):
    (found,) = drafted("repeal clause II-I")[0].diagnostics()
    assert found.labels[0].span.text == "repeal clause II-I" and "depend" in found.message


def test_a_hover_has_the_value_the_prose_and_the_amendments(drafted):
    found = ide.hover(*drafted(SCORING + "replace: prize po‸ints is 3 times 4"))
    assert (found.summary, found.clause) == ("prize points: number = 12", "II-I Scoring")
    assert found.prose[0].endswith("A positional prize card is worth 12.")
    assert found.history == "Amended by 1.2 “Three or more autographs” and the draft “Test”."


@pytest.mark.parametrize(
    "rule, declared",
    [
        ("replace: prize po‸ints is 12", "prize points is 10"),
        ("the x of a card is the card's auto‸graphs", "autographs: number"),
        ("the x of a card called hit is the h‸it", "the x of a card called hit is the hit"),
        ("x is the Bi‸lls", "| Bills "),
        ("x is the former te‸ams", "table former teams"),
        ("x is the teams that are quali‸fied", "state each team may be qualified"),
        ("x is the teams with the highest sc‸ore", "state the score of each team: number"),
        ("x is the lead‸ers of the AFC East", "replace: the leaders of a division are"),
        (
            "when a card is pl‸aced after stage twins\n        end the game",
            "event a card is placed",
        ),
        ("to x\n        go to the play‸offs", "phase the playoffs"),
        ("to x\n        qual‸ify the Bills", "to qualify a team"),
        ("> Worth {single po‸ints}.", "single points is 7"),
        ('example "x"\n        expect a question under II‸-H', 'clause II-H "Qualifying"'),
    ],
)
def test_a_name_leads_to_its_declaration(drafted, rule, declared):
    # The stray sign keeps the slow checks of the whole ruleset from running.
    span = ide.definition(*drafted(SCORING + rule + "\n    $"))
    assert span.source.text.split("\n")[span.line - 1].strip().startswith(declared)


def test_references_are_found_in_every_file(drafted):
    view, cursor = drafted(SCORING + "x is single po‸ints")
    spans = ide.references(view, cursor)
    assert {each.text for each in spans} == {"single points"}
    names = {each.source.path.rpartition("/")[2][:3] for each in spans}
    assert names >= {"2-r", "1.2", "dra"}
    assert len(ide.references(view, cursor, with_declaration=False)) == len(spans) - 1


def test_the_outline_has_each_change(drafted):
    view, _ = drafted(SCORING + 'x is 1\n    repeal "y"\nadd clause V-A "New"\n    phase the end')
    (amendment,) = ide.outline(view.tree)
    inner = [(each.name, [x.name for x in each.children]) for each in amendment.children]
    assert inner == [("amend clause II-I", ["x", 'repeal "y"']), ("V-A New", ["end"])]


def test_names_are_coloured_by_what_they_are(drafted):
    view, _ = drafted(SCORING + "the x of a card is the card's autographs plus prize points")
    runs = [each for each in painted(view.source.text, ide.colours(view))[4] if each[0]]
    assert runs[-4:] == [
        ("local", "card"),
        ("field", "autographs"),
        ("keyword", "plus"),
        ("definition", "prize points"),
    ]


@pytest.mark.parametrize(
    "text, keywords",
    [
        ("state the table: number", ["state"]),
        ('the round is 1 if the state is "if"  # or', ["is", "if", "is"]),
        ("add 1 to the record", ["add", "to"]),
        ("replace: report is yes", ["replace", "report"]),
        ("chosen by the pass in secret", ["chosen by", "in secret"]),
    ],
)
def test_a_word_is_a_keyword_only_where_the_parser_takes_it_for_one(text, keywords):
    (line,) = highlighted(text)
    assert "".join(words for _, words in line) == text
    assert [words for colour, words in line if colour == "keyword"][: len(keywords)] == keywords


def test_an_edit_to_an_adopted_file_is_warned_of_and_still_checked(cli, derby, tmp_path):
    assert cli("adopt", "derby").exit_code == 0
    path, workspace = tmp_path / "rulesets" / "derby" / "derby.rules", ide.Workspace()
    workspace.edit(path, path.read_text("utf-8") + '\nclause Z "Z"\n    x is unheard\n')
    messages = [each.message for each in workspace.diagnostics(path)]
    assert messages == [
        "I do not know what `unheard` means.",
        "This file was edited after it was adopted.",
    ]
    shutil.rmtree(path.parent)
    workspace.edit(stray := tmp_path / "amendments" / "x.rules", 'draft amendment "X"\n    +')
    assert [each.severity for each in workspace.diagnostics(stray)] == ["error", "warning"]


def test_the_quick_check_misses_only_what_breaks_examples_in_other_files(drafted):
    view, _ = drafted('amend clause II-I\n    > Words.\n    example "x"\n        expect unheard')
    assert view.quick.diagnostics() == view.diagnostics() != []
    view, _ = drafted('amend clause M-5\n    repeal "to deal an autograph"')
    assert not view.quick.diagnostics() and "depend" in view.diagnostics()[0].message
