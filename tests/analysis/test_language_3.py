"""Test files, tables of examples, and the list queries that read aloud."""

import pytest

from rulec.diagnostics import Source
from rulec.engine.prose import prose_by_place
from rulec.syntax import formatted, parse
from rulec.versions import assemble
from rulec.versions.consolidating import clause_called, consolidated, overlaid
from rulec.workflow.drafting.example_updates import mends_of
from tests.reference.writing import SMALL_GAME, clause, compiled, failures

DOUBLE = clause("the double of a number is the number times 2\nlimit is 3")
TESTS = """\
language 3

tests of clause 2
    examples
        set the pot to the stake
        expect limit to be 3
        expect the double of the pot to be the gain times 2
        | example | stake | gain     |
        | Small   | 1     | 1        |
        | A sum   | 5     | 2 plus 3 |

    always "no debts": the pot is at least 0
"""


def amendment(changes):
    return f'language 2\ndraft amendment "A"\n    amend clause 2\n        {changes}\n'


def test_each_row_is_an_example_of_the_clause():
    rules = compiled(TESTS, SMALL_GAME, DOUBLE)
    assert [(x.name, x.origin.clause) for x in rules.ruleset.examples] == [
        ("Small", "2"),
        ("A sum", "2"),
    ]
    assert [each.origin.clause for each in rules.ruleset.properties] == ["2"]
    assert failures(rules) == [] and formatted(Source("", TESTS)) == TESTS


def test_a_failing_row_is_named_at_the_real_line():
    (failure,) = failures(compiled(SMALL_GAME, DOUBLE, TESTS.replace("2 plus 3", "4")))
    assert "A sum" in failure and "3.rules:7" in failure


def test_an_amendment_aims_at_one_row_as_at_any_example():
    change = 'replace: limit is 4\n    repeal example "Small"\n'
    change += '    replace in example "A sum": expect limit to be 4'
    rules = compiled(SMALL_GAME, DOUBLE, TESTS, drafts=[amendment(change)])
    assert [each.name for each in rules.ruleset.examples] == ["A sum"] and failures(rules) == []


def test_a_line_that_rows_share_is_mended_in_each():
    before = compiled(SMALL_GAME, DOUBLE, TESTS)
    mends = mends_of(before, before.plus(Source("draft.rules", amendment("replace: limit is 4"))))
    assert [(x.is_of_figures, "expect limit to be 4" in x.changes) for x in mends] == [
        (True, True)
    ] * 2


def test_a_clause_is_edited_without_its_tests_and_keeps_them():
    version = assemble(compiled(SMALL_GAME, DOUBLE, TESTS).texts)
    text = consolidated(own := clause_called(version, "2"))
    assert "example" not in text and 'example "A sum"' in consolidated(own, with_tests=True)
    edited = overlaid(version, parse(Source("mine.rules", text.replace("is 3", "is 4"))))
    assert edited.examples == version.examples


@pytest.mark.parametrize(
    ("query", "value"),
    [
        ("the different suits of the pile", "[clubs, hearts]"),
        ("the different suits of the pile whose pips is 2", "[hearts, clubs]"),
        ("the number of the pile whose suit is clubs and whose pips is 2", "1"),
        ("the suits that are not trump and that are not clubs", "[hearts]"),
        ("the number of the pile with the majority suit", "2"),
        ("the suits with the majority name", "[]"),
        ("the one after clubs in the suits", "hearts"),
        ("the one before 7 in [9, 4, 7]", "4"),
    ],
)
def test_a_list_query_reads_aloud(query, value):
    pile = "[(suit: clubs, pips: 1), (suit: hearts, pips: 2), (suit: clubs, pips: 2)]"
    example = f'example "E"\n    set the pile to {pile}\n    expect {query} to be {value}'
    assert failures(compiled(SMALL_GAME, f"language 3\n{clause(example)}")) == []


def test_prose_shows_a_named_number_as_it_is_written_whatever_its_exceptions():
    rules = """
        > A chip costs {fee}, and two cost {the double fee}.
        fee is 3
        the double fee is fee times 2
        except that fee is 5 if the pot is more than 0
        example "E"
            set the pot to 1
            expect the double fee to be 10
    """
    made = compiled(SMALL_GAME, f"language 3\n{clause(rules)}")
    assert failures(made) == []
    assert "A chip costs 3, and two cost 6." in prose_by_place(made).values()


def test_there_is_no_one_after_the_last():
    example = 'example "E"\n    expect the one after hearts in the suits to be clubs'
    assert len(failures(compiled(SMALL_GAME, f"language 3\n{clause(example)}"))) == 1
