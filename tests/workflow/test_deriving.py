"""The dealer edits a clause, and rulec writes the amendment."""

import re
from pathlib import Path

import pytest
from attrs import evolve

from rulec.diagnostics import Source
from rulec.syntax import formatted, parse
from rulec.versions import assemble
from rulec.versions.assembly import as_amendment
from rulec.versions.consolidating import clause_called, consolidated, overlaid
from rulec.versions.diff import clause_changes
from rulec.workflow.drafting.deriving import changes_to
from tests.conftest import ROOT

EDITS = [
    ("II-I", "prize points is 10", "prize points is 12", ["replace: prize points is 12"]),
    ("II-I", '"Scoring"', '"Points"', ['rename clause II-I "Points"']),
    ("II-I", ", on the table card", "", ["take clause II-I off the table card"]),
    (
        "II-I",
        "The total stands.",
        "It stands.",
        ['replace text "The published sum for two autographs"', 2],
    ),
    (
        "II-I",
        "    reading: The pub",
        "    > New.\n\n    reading: The pub",
        ['add text, before "The published sum for two autographs"', "> New."],
    ),
    (
        "II-I",
        "        dual points if",
        "        5 if the card is junk\n        dual points if",
        ['add to the value of a card, after "if card\'s autographs is 1": 5 if the card is junk'],
    ),
    (
        "II-I",
        "single points if the",
        "8 if the",
        ["replace in the value of a card: 8 if the card's autographs is 1"],
    ),
    ("II-I", '"Three autographs"', '"Three"', ['rename example "Three autographs" "Three"']),
    (
        "II-I",
        "to be 28",
        "to be 29",
        [
            'replace in example "Three autographs": '
            "expect the value of a card with (autographs: 4) to be 29"
        ],
    ),
    (
        "I-J",
        "        playerless: yes or no\n",
        "        playerless: yes or no\n        run: number\n",
        ["add to record card: run: number"],
    ),
    (
        "I-J",
        "            add the card to the junk pile\n",
        '            add the card to the junk pile\n            announce "Junk."\n',
        [2],
    ),
    (
        "I-K",
        "| Texans ",
        "| Titans ",
        [
            "replace rows of former teams",
            "| former team    | successor |",
            "| Houston Oilers | Titans    |",
        ],
    ),
    (
        "I-K",
        "        | LA Rams ",
        "        | Pros | Jets |\n        | LA Rams ",
        ['add rows to former teams, before "LA Rams"', 2],
    ),
    ("IV-E", r"(?s)    except that a team is not rev.*?challengers\)\n", "", [2]),
]


def after_amendment(rules, changes):
    return assemble(evolve(rules.texts, drafts=(as_amendment(changes),)), may_change_nothing=True)


@pytest.mark.parametrize("id, old, new, lines", EDITS)
def test_only_what_changed_is_written(league, id, old, new, lines):
    """A number stands for so many lines more, at most."""
    before = assemble(league.texts)
    text = consolidated(clause_called(before, id), with_tests=True)
    edited = re.sub(old if old.startswith("(?") else re.escape(old), lambda _: new, text, count=1)
    wanted = overlaid(before, parse(Source("edited", edited)))
    changes = changes_to(before, wanted)
    written = [x.strip() for x in formatted(as_amendment(changes)).split("\n")[3:] if x.strip()]
    written = [each for each in written if each != f"amend clause {id}"]
    exact = [each for each in lines if isinstance(each, str)]
    assert written[: len(exact)] == exact
    assert len(exact) <= len(written) <= len(exact) + sum(x for x in lines if isinstance(x, int))
    assert clause_changes(after_amendment(league, changes), wanted) == []


@pytest.mark.parametrize("name", ["league", "footee"])
def test_a_clause_as_printed_changes_nothing(request, name):
    version = assemble(request.getfixturevalue(name).texts)
    text = "".join(
        consolidated(each, with_tests=True)
        for each in version.clauses
        if each.amended_by or "-1" in each.id
    )
    assert changes_to(version, overlaid(version, parse(Source("edited", text)))) == ""


def test_each_large_amendment_can_be_made_by_editing_its_clauses(league, footee):
    cookbook = (ROOT / "docs" / "cookbook.md").read_text("utf-8")
    texts = re.findall(r'(?s)```rules title="rulesets/(\w+)/.*?\n(.*?)```', cookbook)
    assert len(texts) == 7
    for name, text in texts:
        rules = {"league": league, "footee": footee}[name]
        before, wanted = (
            assemble(rules.texts),
            assemble(evolve(rules.texts, drafts=(Source("x", text),))),
        )
        edited = "".join(
            consolidated(each, with_tests=True)
            for each in wanted.clauses
            if each not in before.clauses
        )
        changes = changes_to(before, overlaid(before, parse(Source("edited", edited))))
        left = clause_changes(after_amendment(rules, changes), wanted)
        # A clause that is left with none of its tests looks like one that came without them.
        repealed = [(x.id, rule.sort, rule.after) for x in left for rule in x.logic]
        assert len(left) == len(repealed) and repealed in ([], [("IV-D", "example", "")])


def test_set_drafts_a_value_and_the_figures_that_follow_it(cli, derby):
    done = cli(
        "amend", "derby", "--set", "Landing bonus=2", "--because", "It is hard.\n\nVery {hard}."
    )
    assert Path(done.stdout.strip()).read_text("utf-8").split("\n")[2:] == [
        'draft amendment "It is hard"',
        "    > It is hard.",
        "    >",
        "    > Very {{hard}}.",
        "",
        "    amend clause 2",
        "        replace: landing bonus is 2",
        "",
        '    replace in example "A perch scores": expect the score of Bob to be 4',
        "",
    ]
    assert "the score of Bob is 4, and was 3" in done.stderr
    assert cli("adopt", "derby").exit_code == 0
    assert "It is hard.\n\nVery {hard}." in cli("book", "derby").stdout
    assert (
        cli("amend", "derby", "--take-back", "1.1").exit_code
        == cli("adopt", "derby").exit_code
        == 0
    )
    assert "say the same" in cli("diff", "derby@1.0", "derby@1.2").stdout
    assert "There is no amendment 1.0" in cli("amend", "derby", "--take-back", "1.0").stderr


@pytest.mark.parametrize(
    "setting, said",
    [
        ("landing bonos=2", "Did you mean `landing bonus`?"),
        ("landing bonus=two", "not a whole number"),
        ("landing bonus=1", "changes nothing"),
        ("landing bonus", "NAME=VALUE"),
        ("landing bonus=2\n    repeal clause 4", "not a whole number"),
    ],
)
def test_a_wrong_setting_writes_nothing(cli, derby, setting, said):
    done = cli("amend", "derby", "--set", setting, "--because", "Why not.")
    assert (done.exit_code, said in done.stderr) == (2, True), done.stderr
    assert not Path("rulesets/derby/amendments").exists()


def test_edited_takes_several_clauses_and_tells_a_mistake_at_the_dealers_line(cli, derby):
    text = cli("clause", "derby", "3").stdout.replace("| 5 ", "| 6 ")
    Path("mine.rules").write_text(text + 'clause 9 "Luck"\n    luck is landing bonos\n')
    refused = cli("amend", "derby", "--edited", "mine.rules", "--because", "Pike are rare.")
    assert refused.exit_code == 2 and f"mine.rules:{text.count(chr(10)) + 2}:" in refused.stderr
    Path("mine.rules").write_text(text + 'clause 9 "Luck"\n    > Good luck.\n')
    assert (
        cli("amend", "derby", "--edited", "mine.rules", "--because", "Pike are rare.").exit_code
        == 0
    )
    assert cli("clause", "derby@draft", "3").stdout == text
    assert "Good luck" in cli("clause", "derby@draft", "9").stdout
    Path("same.rules").write_text(cli("clause", "derby", "3").stdout)
    assert (
        "nothing to draft"
        in cli("amend", "derby", "--edited", "same.rules", "--because", "x").stderr
    )
