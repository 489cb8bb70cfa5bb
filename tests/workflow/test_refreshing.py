from pathlib import Path

import pytest

RULES = """ruleset coin "Coin" version 1.0
clause 1 "The toss"
    phase the toss
    the game starts in the toss
    state the points: number
    prize is 2
    input the coin lands
        during the toss
        left to chance
    when the coin lands
        add prize to the points
        end the game
    example "Figures"
        expect the points to be 0
        then the coin lands
        expect the points to be 2
        expect [prize, prize times 2] to be [2, 4]
"""
DRAFT = Path("rulesets/coin/amendments/draft.rules")
CHANGE = 'draft amendment "More"\n    amend clause 1\n        replace: prize is 3\n'


@pytest.fixture
def write(cli):
    def write(rules, draft):
        DRAFT.parent.mkdir(parents=True)
        Path("rulesets/coin/coin.rules").write_text(rules)
        DRAFT.write_text(draft)

    return write


def test_every_changed_figure_is_rewritten_and_listed(cli, write):
    write(RULES, CHANGE)
    assert "--examples" in cli("adopt", "coin").stderr
    result = cli("amend", "coin", "--examples")
    assert result.exit_code == 0
    assert '"Figures": the points is 3, and was 2' in result.stderr
    assert DRAFT.read_text().startswith(CHANGE)
    assert "to be 0\n" in DRAFT.read_text()
    assert "to be [3, 6]\n" in DRAFT.read_text()
    assert cli("adopt", "coin").exit_code == 0


def test_the_drafts_own_example_and_a_broken_claim_are_left_to_the_dealer(cli, write):
    draft = CHANGE + '        add: example "Mine"\n            expect prize to be 4\n'
    write(
        RULES.partition("    example")[0]
        + '    example "Small"\n        expect prize is less than 3\n',
        draft,
    )
    result = cli("amend", "coin", "--examples")
    assert result.exit_code == 1
    assert '"Mine"' in result.stderr
    assert '"Small"' in result.stderr
    assert DRAFT.read_text() == draft


def test_an_amendment_of_words_alone_is_adopted_with_a_warning(cli, write):
    write(RULES, 'draft amendment "Words"\n    amend clause 1\n        > Heads scores double.\n')
    result = cli("adopt", "coin")
    assert result.exit_code == 0
    assert "changes only words" in result.stderr
