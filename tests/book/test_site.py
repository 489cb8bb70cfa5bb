import re
from pathlib import Path
from urllib.parse import urldefrag

import pytest


@pytest.fixture
def pages(race, book):
    book("race", "--out", "site")
    return {path.name: path.read_text("utf-8") for path in Path("site").glob("*.html")}


def test_a_reader_can_switch_versions_and_unfold_the_logic(pages):
    assert "The track is 10 inches" in pages["index.html"]
    assert "The track is 20 inches" in pages["1.0.html"]
    assert '<a href="1.0.html">1.0</a>' in pages["index.html"]
    assert '<a href="index.html">1.2</a>' in pages["1.0.html"]
    assert "<del>20</del> <ins>10</ins>" in pages["changes-1.1.html"]
    logic = re.search('<details class="logic">.*?</details>', pages["index.html"])[0]
    assert 'track length <span class="k">is</span> <span class="m">10</span>' in logic
    assert "Feeding is on the level" not in pages["index.html"]


def test_every_link_and_asset_is_in_the_folder(pages):
    del pages["404.html"]
    for name, page in pages.items():
        for address in re.findall(r'(?:href|src)="([^"]*)"', page):
            target, anchor = urldefrag(address)
            assert Path("site", target or name).is_file(), address
            assert not anchor or f'id="{anchor}"' in pages[target or name], address
