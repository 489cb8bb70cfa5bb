import pytest

from rulec.engine.display import statement
from rulec.english import is_plural, joined, listed, signed, singular
from rulec.runtime import show


@pytest.mark.parametrize("noun", ["bonus", "pass", "axis", "series", "species", "card"])
def test_a_singular_that_ends_in_s_stays_as_it_is(noun):
    assert not is_plural(noun)
    assert singular(noun) == noun


def test_a_plural_loses_its_ending():
    assert singular("autographs") == "autograph"


def test_only_listed_cuts_a_list_short():
    words = [*"abcdefghijklmn"]
    assert listed(words).endswith("l or 2 more")
    assert joined(words).endswith("m and n")


def test_a_change_has_its_sign():
    assert [signed(each) for each in (3, -3)] == ["+3", "−3"]


def test_an_empty_subject_is_not_named():
    assert statement("bonus", [""], 3, show) == "the bonus is 3"
