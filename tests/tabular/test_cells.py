import csv
import io

import pytest

from rulec.tabular import write_csv
from tests.tabular.pasting import read_pasted


@pytest.mark.parametrize(
    ("value", "saved"),
    [
        (None, ""),
        (True, "true"),
        (False, "false"),
        (-3, "-3"),
        ("-3", "-3"),
        ("0", "0"),
        ("00", '="00"'),
        ("02134", '="02134"'),
        ("9400100000000000000001", '="9400100000000000000001"'),
        ("=1+1", "'=1+1"),
        (" =1+1", "' =1+1"),
        ("-1+1", "'-1+1"),
        ("+x", "'+x"),
        ("@x", "'@x"),
        ("a\r=1", "a\n=1"),
        ('a,"b"', 'a,"b"'),
    ],
)
def test_text_stays_text_in_a_spreadsheet(value, saved):
    text = write_csv(["a", "b"], [[value, 1], {"b": 1, "a": value}])
    assert list(csv.reader(io.StringIO(text))) == [["a", "b"], [saved, "1"], [saved, "1"]]


def test_what_is_written_reads_back():
    values = ["00", "0", "=1+1", "-4", "'tis", 'Ed "Too Tall", Jr.']
    table = read_pasted(write_csv(["a"], [[value] for value in values]), {"a": ()})
    assert [row.cells["a"] for row in table.rows] == values
