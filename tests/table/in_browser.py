"""Fixtures for the tests that drive Chromium."""

import pytest

from tests.table.dealing import chromium_path

pytest.importorskip("playwright", reason="playwright is not installed")
needs_chromium = pytest.mark.skipif(
    chromium_path() is None, reason="no chromium is on PATH, and RULEC_CHROMIUM names none"
)
IS_IN_VIEW = """(element) => {
    const { x, y, width, height } = element.getBoundingClientRect();
    return [y + 4, y + height - 4].every((at) => element.contains(document.elementFromPoint(x + width / 2, at)));
}"""  # noqa: E501


def type_ahead(tab, lines):
    """Faster than any dealer, without waiting for the page."""
    for line in lines:
        if line == ".":
            tab.keyboard.press(".")
        else:
            tab.keyboard.insert_text(line)
            tab.keyboard.press("Enter")
