import hashlib
import itertools
import math
from collections import Counter

import pytest

from rulec.draws import scheme


def test_the_manuals_example():
    numbers = scheme.numbers_of("00" * 32, "4 6 2", "The teams are dealt")
    first = next(numbers)
    assert first == 5520708372631520069
    assert scheme.places_picked(itertools.chain([first], numbers), 4, 3) == [1, 2, 3]


def test_a_number_in_the_uneven_tail_is_passed_over():
    assert 2**64 % 3 == 1
    assert scheme.places_picked([2**64 - 1, 2**64 - 2], 3, 1) == [2]
    assert scheme.places_picked([2**64 - 1], 4, 1) == [3]


def deviation(counts, cells):
    """The chi-squared statistic in standard deviations, by Wilson and Hilferty's cube root."""
    expected, freedom = counts.total() / cells, cells - 1
    statistic = sum(x * x for x in counts.values()) / expected - counts.total()
    variance = 2 / (9 * freedom)
    return ((statistic / freedom) ** (1 / 3) - 1 + variance) / math.sqrt(variance)


def streams(count, varying):
    for n in range(count):
        secret = hashlib.sha256(str(n if varying == "secret" else 0).encode()).hexdigest()
        words, label = (str(n) if varying == each else "same" for each in ("words", "label"))
        yield scheme.numbers_of(secret, words, label)


@pytest.mark.parametrize("varying", ["secret", "words", "label"])
def test_every_order_is_as_likely_as_the_next(varying):
    orders = Counter(tuple(scheme.places_picked(x, 5, 5)) for x in streams(12_000, varying))
    assert abs(deviation(orders, 120)) < 3.5


def test_every_spot_is_as_likely_to_get_every_team():
    deals = [scheme.places_picked(each, 30, 30) for each in streams(3_000, "words")]
    assert all(abs(deviation(Counter(spot), 30)) < 4 for spot in zip(*deals, strict=True))


def test_the_test_of_uniformity_sees_a_small_bias():
    """Reducing one byte, with nothing rejected, favours some orders by a few percent."""
    biased = Counter(next(each) % 256 % 120 for each in streams(12_000, "words"))
    assert deviation(biased, 120) > 3.5
