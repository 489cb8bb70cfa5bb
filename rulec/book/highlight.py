"""Colours the rule language. It goes a line at a time, so it works on any fragment."""

from __future__ import annotations

import functools
import html
import re
from collections.abc import Iterator

from rulec.syntax import keywords

# Most keywords are ordinary words elsewhere, so only these are coloured in mid-line.
_ANYWHERE = "if|otherwise|and|or|not|is|are|plus|minus|times|where|whose|without|exists|be"
_PYGMENTS_CLASSES = {"keyword": "k", "text": "s", "number": "m", "comment": "c", "prose": "sd"}


def tokens(line: str) -> Iterator[tuple[str, str]]:
    """Each stretch of the line with its sort, which is empty for a name or a sign."""
    position = 0
    for match in _pattern().finditer(line):
        yield "", line[position : match.start()]
        yield match.lastgroup or "", match[0]
        position = match.end()
    yield "", line[position:]


def as_html(line: str) -> str:
    """With the class names that a MkDocs theme already colours."""
    return "".join(
        f'<span class="{_PYGMENTS_CLASSES[sort]}">{html.escape(words)}</span>'
        if sort in _PYGMENTS_CLASSES
        else html.escape(words)
        for sort, words in tokens(line)
    )


@functools.cache
def _pattern() -> re.Pattern[str]:
    words = sorted((word for word in keywords() if word[0].isalpha()), key=len, reverse=True)
    openers = "|".join(word for word in words if word not in ("the", "a", "an"))
    inner = "|".join([*(word for word in words if " " in word), _ANYWHERE])
    return re.compile(
        r"(?P<prose>^\s*(?:>|reading:|house rule:).*)"
        r"|(?P<row>^\s*\|.*)"
        r"|(?P<comment>#.*)"
        r'|(?P<text>"(?:[^"\\]|\\.)*")'
        rf"|(?P<keyword>^\s*(?:{openers})(?![\w-])|(?<![\w-])(?:{inner})(?![\w-]))"
        r"|(?P<number>(?<![\w.-])[-+]?[0-9]+(?:[-.][0-9]+)*(?!\w))"
    )
