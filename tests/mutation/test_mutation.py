import pytest
from click.testing import CliRunner

from rulec import compiler
from tests.mutation.__main__ import main
from tests.mutation.judging import BY_EXAMPLE, BY_PROPERTY, INVALID, SURVIVED, Bench

RACE = """\
ruleset race "Race" version 1.0

clause 1 "The race"
    phase the race
    the game starts in the race

    table strides
        | pip: number | stride: number |
        | 1           | 2              |
        | 2           | 3              |

    state the distance: number
    state the turns: number

    the step of a number called pip is the stride of the pip or else 0
    except that the step of a number called pip is 1 if the distance is at least 8

    input the die is rolled
        during the race
        takes a number called pip from the strides
        left to chance

    when the die is rolled
        add 1 to the turns
        run the step of the pip
        end the game if the distance is at least 10

    to run a number called yards
        add the yards to the distance
        announce "Now at {distance}."

    report lead "Lead"
        far: the distance is more than 5

    the pace is the distance plus 77

    example "A short stride"
        then the die is rolled: 1
        expect the pace to be 79

    always "a race takes turns" at the end: the turns is at least 1
"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("race")
    (folder / "race.rules").write_text(RACE)
    return folder


@pytest.fixture(scope="module")
def bench(folder):
    return Bench(compiler.load(folder), games=1)


@pytest.fixture(scope="module")
def verdicts(bench):
    return [(mutant, bench.verdict(mutant)) for mutant in bench.mutants]


@pytest.mark.parametrize(
    ("change", "purpose", "verdict"),
    [
        ("9:25 1: `2` → `3`", "play", BY_EXAMPLE),
        ("`3` → `4`", "play", SURVIVED),
        ("without `add the yards to the distance`", "play", BY_EXAMPLE),
        ("without `add 1 to the turns`", "play", BY_PROPERTY),
        ("without `end the game if the distance is at least 10`", "play", INVALID),
        ('without `announce "Now at {distance}."`', "narration", SURVIVED),
        ("`is more than` → `is at least`", "reports", SURVIVED),
    ],
)
def test_verdicts(verdicts, change, purpose, verdict):
    found = [(mutant.purpose, each) for mutant, each in verdicts if str(mutant).endswith(change)]
    assert found == [(purpose, verdict)]


def test_what_only_the_tests_use_is_not_mutated(bench):
    assert not [each for each in bench.mutants if "77" in each.rule.node.words]


def test_the_short_cuts_agree_with_compiling_the_text(bench, verdicts):
    assert verdicts == [(mutant, bench.verdict_from_text(mutant)) for mutant in bench.mutants]


def test_a_second_run_tries_only_the_survivors(folder, verdicts, tmp_path):
    arguments = [str(folder), "--games", "1", "--survivors", str(tmp_path / "survivors")]
    first, second = (CliRunner().invoke(main, arguments).output for _ in range(2))

    def counts(output):
        line = next(line for line in output.splitlines() if line.startswith("all "))
        return [int(each) for each in line.split()[1:5]]

    outcomes = [verdict for _, verdict in verdicts]
    caught = [outcomes.count(BY_EXAMPLE), outcomes.count(BY_PROPERTY)]
    left = outcomes.count(SURVIVED)
    assert counts(first) == [sum(caught) + left, *caught, left]
    assert counts(second) == [left, 0, 0, left]


def test_rules_that_already_fail_are_refused(tmp_path):
    (tmp_path / "race.rules").write_text(RACE.replace("to be 79", "to be 80"))
    result = CliRunner().invoke(main, [str(tmp_path)])
    assert result.exit_code == 1
    assert "fail their tests as they stand" in result.output
