"""Fixtures for the tests that drive Chromium."""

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
