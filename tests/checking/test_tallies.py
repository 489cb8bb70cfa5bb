import random
import statistics

import pytest

from rulec.comparison.paired_statistics import Pair
from rulec.serialise import to_json
from rulec.simulation.batch import Column
from rulec.simulation.statistics import Tally


def tally_of(games):
    part, whole = Tally(), Tally()
    for values in games:
        part.add(Column.of_one_game(values))
    whole.merge(part)
    return whole


def test_a_mean_has_students_interval():
    values = [3, 9, 4, 7, 1, 8, 2, 6, 5, 15]
    figures = to_json(tally_of([each] for each in values).summary(is_share=False))
    reach = 2.2622 * statistics.stdev(values) / 10**0.5
    assert figures["mean"] == 6
    assert figures["interval"] == pytest.approx([6 - reach, 6 + reach], abs=0.002)
    assert (figures["least"], figures["median"], figures["most"]) == (1, 5, 15)


def test_a_percentile_is_enough_that_often():
    tally = tally_of([each] for each in range(1, 101))
    assert [tally.percentile(each) for each in (5, 95, 99)] == [5, 95, 99]


def test_too_few_games_give_no_interval():
    assert to_json(tally_of([[1], [2]]).summary(is_share=False))["interval"] is None


@pytest.mark.parametrize(
    ("yeses", "interval"), [(0, [0, 0.0370]), (10, [0.0552, 0.1744]), (100, [0.9630, 1])]
)
def test_a_share_has_wilsons_interval(yeses, interval):
    figures = to_json(tally_of([each < yeses] for each in range(100)).summary(is_share=True))
    assert figures["interval"] == pytest.approx(interval, abs=0.0001)


@pytest.mark.parametrize("is_share", [True, False])
def test_repeating_a_games_value_does_not_narrow_the_interval(is_share):
    once, often = (tally_of([each % 3 == 0] * n for each in range(60)) for n in (1, 20))
    assert to_json(often.summary(is_share))["interval"] == pytest.approx(
        to_json(once.summary(is_share))["interval"]
    )


def test_a_histogram_stays_small():
    assert len(tally_of([range(1_000_000, 1_050_000)]).histogram) == 51


def test_a_shift_is_paired():
    luck, pair, differences = random.Random(1), Pair(), []
    for _ in range(10):
        base, gain = int(luck.random() * 1000), int(luck.random() * 4)
        pair.add(Column.of_values([base]), Column.of_values([base + gain]))
        differences.append(gain)
    mean, reach = statistics.mean(differences), 2.2622 * statistics.stdev(differences) / 10**0.5
    assert to_json(pair.summary())["interval"] == pytest.approx(
        [mean - reach, mean + reach], abs=0.002
    )
