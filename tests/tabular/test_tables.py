import random

import pytest

from rulec.diagnostics import RulecError
from rulec.tabular import read_table, row_list
from rulec.tabular.grid import MOST_ROWS
from tests.tabular.pasting import read_pasted
from tests.tabular.workbooks import MAIN, sheet_xml, write_workbook

COLUMNS = {"pack": (), "player": ("name",), "pocket": (), "autographs": ("auto",)}
CLEAN = "pack,player,pocket\n1,Zoë O’Hara,00\n2,Al Roe,0\n"
ROWS = [["pack", "player", "pocket"], [1.0, "Zoë O’Hara", "00"], [2, "Al Roe", 0]]
CELLS = [
    {"pack": "1", "player": "Zoë O’Hara", "pocket": "00"},
    {"pack": "2", "player": "Al Roe", "pocket": "0"},
]


@pytest.fixture
def path(tmp_path):
    return tmp_path / "sheet"


def cells(table):
    return [row.cells for row in table.rows]


def refusal(read, source, required=("pack",)):
    with pytest.raises(RulecError) as caught:
        read(source, COLUMNS, required)
    return str(caught.value)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("delimiter", ",;\t|")
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_every_way_of_saving_reads_alike(path, encoding, delimiter, newline):
    path.write_bytes(CLEAN.replace(",", delimiter).replace("\n", newline).encode(encoding))
    table = read_table(path, COLUMNS)
    assert (cells(table), table.notices) == (CELLS, ())
    assert table.columns == ("pack", "player", "pocket")


@pytest.mark.parametrize(
    ("text", "numbers"),
    [
        ("sep=:\n" + CLEAN.replace(",", ":"), [2, 3]),
        ("Friday, late, live\n\n" + CLEAN.replace(",", ";"), [4, 5]),
        ("Pack\n,,\n" + CLEAN.replace("\n2", "\n,,\n\n2") + ",,\n", [4, 7]),
        ('POCKET (0-36), Name ,Pack #\n="00", Zoë\u00a0 O’Hara,1.0\n0,"Al" Roe,2', [2, 3]),
        (CLEAN.replace("Al Roe", '"Al\nRoe"').replace("\n2", "\nPack,Name,Pocket\n2"), [2, 4]),
        (CLEAN.replace("0\n", "0,\n"), [2, 3]),
    ],
)
def test_untidy_text_reads_like_clean_text(text, numbers):
    table = read_pasted(text, COLUMNS, ["pack"])
    assert (cells(table), table.notices) == (CELLS, ())
    assert [row.number for row in table.rows] == numbers


def test_short_rows_are_padded_and_twin_columns_may_agree():
    table = read_pasted("pack,player,name\n1\n2,Al,Al", COLUMNS)
    assert cells(table) == [{"pack": "1", "player": ""}, {"pack": "2", "player": "Al"}]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("pack,price\n1,2", "not read: `price`"),
        ("pack,,player\n1,x,Al", "under no heading"),
        ("1,Al,0\npack,player,pocket\n2,Bo,0", "above the header"),
        ("pack,player,pocket\n1,Roe, Jr.,\n2,Al,0", "the last are empty"),
    ],
)
def test_what_is_not_read_is_told(text, words):
    (notice,) = read_pasted(text, COLUMNS).notices
    assert words in notice.message


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("", "empty"),
        ("1,Al\n2,Bo", "no header row"),
        ("player,pocket\nAl,1", "no column for `pack`"),
        ("pack,autograhps\n1,1", "Did you mean `autographs`?"),
        ("pakc,player\n1,Al", "Did you mean `pack`?"),
        ("pack,player,name\n1,Al,Bo", "2 (`player`) and 3 (`name`)"),
        ("pack,player\n1,Roe, Al\n2,Bo\n3,Doe, Cy", "rows 2, 4"),
        ('pack,player\n1,Al\n2,"Bo\n3,Cy\n', "row 3"),
        ('pack,player\n1,"Al\n2,"Bo\n3,Cy\n', "not closed"),
        ('pack,player\n1,"Al\n2,Bo\n3,Cy"\n', "not closed"),
        ("pack,player\n1,Al\nplayer,pack\nBo,2", "second header"),
        ("pack\n\0", "not a table"),
        pytest.param("pack\n" + "x" * 200_000, "characters in a cell", id="long cell"),
        pytest.param("pack\n" + "1\n" * MOST_ROWS, "200,000 rows", id="many rows"),
        pytest.param("pack" + ",x" * 1000, "1,000 columns", id="many columns"),
    ],
)
def test_doubtful_text_is_refused_with_its_cause(text, words):
    assert words in refusal(read_pasted, text)


def test_unreadable_files_are_refused(path):
    assert "cannot be read" in refusal(read_table, path)
    path.write_bytes(b"\xd0\xcf\x11\xe0 and so on")
    assert "old XLS" in refusal(read_table, path)


def test_a_workbook_reads_like_text(path):
    sheets = {"Notes": [["Hello"]], "Game": [[], ["Friday"], *ROWS], "Old": ROWS, "Blank": []}
    table = read_table(write_workbook(path, sheets, hidden=["Old"]), COLUMNS, ["pack"])
    assert (cells(table), [row.number for row in table.rows]) == (CELLS, [4, 5])
    assert "`Game` and `Old`" in refusal(read_table, write_workbook(path, sheets))


def test_merged_cells_ticks_and_errors_keep_their_meaning(path):
    rows = [["pack", "auto"], [7, True], ["", "#N/A"]]
    xml = sheet_xml(rows, '<mergeCells><mergeCell ref="A2:A3"/></mergeCells>')
    assert cells(read_table(write_workbook(path, {"Game": xml}), COLUMNS)) == [
        {"pack": "7", "autographs": "true"},
        {"pack": "7", "autographs": "#N/A"},
    ]


def test_small_workbooks_that_would_fill_the_memory_are_refused(path):
    far = sheet_xml(ROWS).replace('r="C3"', 'r="XFD1048576"')
    assert "cells" in refusal(read_table, write_workbook(path, {"Game": far}))

    uses = '<row><c t="s"><v>0</v></c></row>' * 2000
    sheet = f'<worksheet xmlns="{MAIN}"><sheetData>{uses}</sheetData></worksheet>'
    strings = {"xl/sharedStrings.xml": f"<sst><si><t>{'x' * 100_000}</t></si></sst>"}
    assert "unpacked" in refusal(read_table, write_workbook(path, {"A": sheet}, parts=strings))

    padding = {"xl/padding.xml": bytes(100_000_001)}
    assert "unpacked" in refusal(read_table, write_workbook(path, {"A": ROWS}, parts=padding))

    entities = '<!DOCTYPE a [<!ENTITY b "c">]>' + sheet_xml(ROWS)
    assert "damaged" in refusal(read_table, write_workbook(path, {"A": entities}))


@pytest.mark.parametrize("layer", ["text", "zip", "xml"])
def test_mangled_files_are_read_or_refused(path, layer):
    chance, refused = random.Random(1), 0
    seed = {
        "text": CLEAN.encode(),
        "zip": write_workbook(path, {"Game": ROWS}).read_bytes(),
        "xml": sheet_xml(ROWS).encode(),
    }[layer]
    for _ in range(400):
        data = bytearray(seed)
        for _ in range(chance.randint(1, 3)):
            at = chance.randrange(len(data))
            data[at : at + chance.choice([0, 1, 1, 1])] = [chance.choice(b'",;\n\0\xff<09Z-')]
        if layer == "xml":
            write_workbook(path, {"Game": data.decode("latin-1")})
        else:
            path.write_bytes(data)
        try:
            table = read_table(path, COLUMNS, ["pack"])
            assert all(tuple(row.cells) == table.columns for row in table.rows)
        except RulecError:
            refused += 1
    assert 0 < refused < 400


def test_row_lists():
    assert row_list([3]) == "row 3"
    assert row_list([9, 3, 7, 8, 3]) == "rows 3, 7-9"


@pytest.mark.parametrize(
    ("cell", "book", "read"),
    [
        ('<c r="B2"><f>1+0</f><v/></c>', "", None),
        ('<c r="B2" t="n"><f>1+0</f></c>', "", None),
        ('<c r="B2"><f>1+0</f><v>0</v></c>', '<calcPr fullCalcOnLoad="1"/>', None),
        ('<c r="B2"><f>1-1</f><v>0</v></c>', "", "0"),
        ('<c r="B2" t="str"><f>""</f><v></v></c>', "", ""),
        ('<c r="C2"><f>1+0</f><v/></c>', "", ""),
    ],
)
def test_a_formula_with_no_result_is_named_if_its_column_is_read(tmp_path, cell, book, read):
    xml = sheet_xml([["team", "autographs", "price"], ["Bills"]])
    xml = xml.replace("</row></sheetData>", f"{cell}</row></sheetData>")
    path = write_workbook(tmp_path / "a.xlsx", {"Cards": xml}, settings=book)
    if read is None:
        with pytest.raises(RulecError, match="no result for the formula in B2"):
            read_table(path, {"team": (), "autographs": ()})
    else:
        assert read_table(path, {"team": (), "autographs": ()}).rows[0].cells["autographs"] == read
