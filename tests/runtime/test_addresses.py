import pytest

from rulec.runtime import Fault, address_part
from rulec.runtime.addresses import PARTS


@pytest.mark.parametrize(
    ("text", "parts"),
    [
        ("1 Main Street, Buffalo NY", "1 Main Street||Buffalo|NY||US"),
        ("2 Elm St, Apt 4, Newark, NJ 07102, USA", "2 Elm St|Apt 4|Newark|NJ|07102|US"),
        ("PO Box 7, New York, New York 10001-0007", "PO Box 7||New York|NY|10001-0007|US"),
        ("5 Hill Rd, #2, Charleston, West Virginia", "5 Hill Rd|#2|Charleston|WV||US"),
        ("1 Main St Buffalo NY", "1 Main St Buffalo NY|||||"),
        ("Building A, Oak Ct", "Building A, Oak Ct|||||"),
        ("3 Bay St, Toronto, ON", "3 Bay St, Toronto, ON|||||"),
    ],
)
def test_an_address_is_split_only_where_that_is_certain(text, parts):
    assert "|".join(address_part(text, each) for each in PARTS) == parts


def test_an_unknown_part_is_a_fault():
    with pytest.raises(Fault, match="has no"):
        address_part("", "county")
