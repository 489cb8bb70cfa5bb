"""A rule file means the same however an editor or a word processor saved it."""

import re
import unicodedata

import pytest

from rulec import compiler
from tests.reference.writing import SMALL_GAME, failures

RULES = f"""{SMALL_GAME}
clause II-A "Fines", house rule
    > The dealer's fine is {{the fine}}.
    reading: A fine is never
        waived.
    the fine is -3  # A note.
    table péages
        | road: text | toll: number | suit    |
        |------------|--------------|---------|
        | "High"     | -2           | hearts  |
    the cost of a chip is
        the fine times the chip's pips if the chip's suit is not in [clubs]
        otherwise the toll of "High" or else 0
    example "The dealer's sums"
        expect the cost of a chip with (suit: hearts, pips: 2) to be -6
# The end.
"""
AMENDMENT = """amendment 1.1 "Dearer" on 2026-12-25 under II-A
    amend clause II-A
        replace text "The dealer's fine"
            > The fine is {the fine}.
        replace: the fine is -4
        replace rows of péages
            | road | toll |
            | High | -5   |
    replace example "The dealer's sums"
        expect the cost of a chip with (suit: hearts, pips: 2) to be -8
        expect the cost of a chip with (suit: clubs) to be -5
"""
SAVED = {
    "clean": str.encode,
    "byte order mark": lambda text: text.encode("utf-8-sig"),
    "UTF-16": lambda text: text.encode("utf-16"),
    "cp1252": lambda text: text.replace("'", "’").replace("-", "–").encode("cp1252"),
    "CRLF": lambda text: text.replace("\n", "\r\n").encode(),
    "CR": lambda text: text.replace("\n", "\r").encode(),
    "tabs": lambda text: text.replace("    ", "\t").encode(),
    "tabs and spaces": lambda text: text.replace("\n        ", "\n\t    ").encode(),
    "tabs between words": lambda text: re.sub(r"(?<=\w) (?=is |clause|1\.)", "\t", text).encode(),
    "two spaces a level": lambda text: text.replace("    ", "  ").encode(),
    "no last newline": lambda text: text.rstrip().encode(),
    "trailing spaces": lambda text: text.replace("\n", " \t\n").encode(),
    "double spacing": lambda text: re.sub(r"\n(?! +waived)", "\n\n", text).encode(),
    "curly quotes": lambda text: re.sub(r'"(.*?)"', r"“\1”", text).replace("'", "’").encode(),
    "minus signs": lambda text: text.replace(" -", " −").encode(),
    "non-breaking spaces": lambda text: text.replace(" ", "\u00a0").encode(),
    "accents apart": lambda text: unicodedata.normalize("NFD", text).encode(),
    "capitals": lambda text: text.upper().encode(),
    "title case": lambda text: text.title().encode(),
}


@pytest.mark.parametrize("way", SAVED)
@pytest.mark.parametrize("file", ["rules", "amendment"])
def test_rules_as_saved(tmp_path, way, file):
    (tmp_path / "amendments").mkdir()
    for name, path, text in (("rules", "", RULES), ("amendment", "amendments", AMENDMENT)):
        (tmp_path / path / "one.rules").write_bytes(SAVED[way if name == file else "clean"](text))
    rules = compiler.load(tmp_path)
    assert rules.version == "1.1"
    assert failures(rules) == []
    assert failures(compiler.load(f"{tmp_path}@1.0")) == []
