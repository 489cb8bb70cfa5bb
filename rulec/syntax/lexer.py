"""Text to an outline: logical lines of words, nested by their indentation."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from attrs import Factory, define

from rulec.diagnostics import Diagnostic, RulesError, Source, Span, mistake

MOST_WORDS_IN_A_LINE = 4_000
LONGEST_PARAGRAPH = 20_000
DEEPEST_INDENT = 12

# One character for one, so that offsets still point into the author's text.
_AS_TYPED = str.maketrans("\u00a0\u2007\u2009\u202f\u200b\ufeff’‘−–‑—", "      ''----")
# No pattern here is possessive: Python 3.11.2 matches those wrongly.
_WORD = re.compile(
    r"""\s*(?:
      (?P<comment>\#.*)
    | (?P<STRING>"(?:[^"\\]|\\.)*"|["“”„](?:[^"“”\\]|\\.)*["“”])
    | (?P<DATE>[0-9]{4}-[0-9]{2}-[0-9]{2}\b)
    | (?P<NUMBER>[-+]?[0-9]+(?!\w|[-.]\w))
    | (?P<word>[^\W_](?:\w|[-.&](?=\w)|'(?![sS]\b)(?=\w))*)
    | (?P<sign>(?<=[\w)"”])'[sS]\b|(?<=[sS])'|[,:;()\[\]])
    | (?P<stray>\S)
    )""",
    re.VERBOSE,
)
PARAGRAPH = re.compile(
    r"(?:add text\s*)?(?P<PROSE>>)|(?P<READING>reading:)|(?P<HOUSE_RULE>house rule:)", re.I
)
CELL = re.compile(r"\|((?:[^|\\]|\\.?)*)")
_CONTINUES_ABOVE = {"and", "or", "plus", "minus", "but", "where", "whose", "that", "with", "from"}
_CONTINUES_ABOVE |= {"weighted", "sorted", "without", "times"}
_CONTINUES_BELOW = {",", ":", "and", "or", "if", "plus", "minus", "where", "in"}
_ENDS_A_VALUE = "word", "sign", "stray", "STRING", "NUMBER"
# After these, a colon at the end opens a block. No line of language 1 starts so.
_MEMBER_EDITS = ["add", "to"], ["replace", "in"], ["repeal", "from"]
_TOO_WORDY = f"This line is over the limit of {MOST_WORDS_IN_A_LINE:,} words."
_TOO_LONG = f"This is over the limit of {LONGEST_PARAGRAPH:,} characters."
_SPELL_OUT = {
    "+": "plus",
    "-": "minus",
    "*": "times",
    "×": "times",
    "/": "divided by … rounded down",
    "=": "is",
    "<": "is less than",
    ">": "is more than",
    "&": "and",
}


class Word(NamedTuple):
    kind: str
    text: str
    span: Span


@define
class Line:
    """A logical line. The parser sets `is_dropped` on a rule that it had to leave out."""

    indent: int
    words: list[Word]
    block: list[Line] = Factory(list)
    mistake: Diagnostic | None = None
    is_dropped: bool = False

    @property
    def span(self) -> Span:
        return self.words[0].span.to(self.words[-1].span)

    @property
    def kept(self) -> list[Line]:
        return [each for each in self.block if not each.is_dropped]

    def walk(self) -> Iterator[Line]:
        yield self
        for each in self.block:
            yield from each.walk()


class Outline(NamedTuple):
    """`trivia` is all that means nothing: each `comment`, `blank` line and table `ruler`."""

    lines: list[Line]
    trivia: list[Word]


def outline(source: Source) -> Outline:
    """The top-level lines of a file. A line that cannot be read carries its mistake."""
    trivia: list[Word] = []
    root = Line(-1, [])
    open_lines = [root]
    for line in _logical_lines(source, trivia):
        while line.indent <= open_lines[-1].indent:
            open_lines.pop()
        siblings = open_lines[-1].block
        if siblings and siblings[0].indent != line.indent:
            message = "This line is not lined up with the lines above it."
            _blame(line, message, "Indent the lines of one block by the same amount.")
        elif len(open_lines) > DEEPEST_INDENT:
            message = f"This line is nested more than {DEEPEST_INDENT} deep."
            _blame(line, message, "Move the inner lines to a procedure of their own.")
        siblings.append(line)
        if len(open_lines) <= DEEPEST_INDENT:
            open_lines.append(line)
    _fold_run_ons(root.block)
    return Outline(root.block, trivia)


def headings(source: Source) -> Iterator[list[Word]]:
    """The words of each top-level line, read no further than they are asked for."""
    margin = None
    for line in _logical_lines(source, []):
        if margin is None or line.indent <= margin:
            margin = line.indent
            yield line.words


def first_line(span: Span) -> list[Word]:
    """The words of a rule's first line, without its comment."""
    return list(words_in(span.first_line))


def words_in(span: Span) -> Iterator[Word]:
    """The words of a stretch of one line."""
    for word in scan(span):
        if word.kind == "stray":
            raise _stray(word.span, word.text)
        if word.kind != "comment":
            yield word


def scan(span: Span) -> Iterator[Word]:
    """Yields what `words_in` does, and also the `comment` and each `stray` sign."""
    text = span.text
    for match in _WORD.finditer(text.translate(_AS_TYPED).rstrip()):
        kind = match.lastgroup or ""
        start, end = match.span(kind)
        place = Span(span.source, span.start + start, span.start + end, span.line)
        if kind == "STRING":
            yield Word(kind, re.sub(r'\\([\\"“”])', r"\1", text[start + 1 : end - 1]), place)
        elif kind == "sign":
            yield Word(kind, "'s" if match[kind][0] == "'" else match[kind], place)
        else:
            yield Word(kind, match[kind], place)


def first_stray(words: Iterable[Word]) -> Diagnostic | None:
    """What is wrong with the first sign that the language lacks."""
    stray = next((each for each in words if each.kind == "stray"), None)
    return _stray(stray.span, stray.text).diagnostics[0] if stray else None


def as_typed(text: str) -> str:
    """`text` with a word processor's spaces, dashes and apostrophes made plain."""
    return text.translate(_AS_TYPED)


def _fold_run_ons(lines: list[Line]) -> None:
    """Joins to its line a lone `if` with no block of its own, or the question of an `ask`."""
    for line in lines:
        _fold_run_ons(line.block)
        if len(line.block) != 1 or line.block[0].block:
            continue
        inner = line.block[0]
        if runs_on(line.words, inner.words[0]):
            line.words += inner.words
            line.mistake = line.mistake or inner.mistake
            line.block = []


def runs_on(words: Sequence[Word], first: Word) -> bool:
    """Whether a lone line that starts with `first`, indented under `words`, belongs to them."""
    if first.kind == "STRING":
        return "ask" in (word.text.lower() for word in words)
    needs_block = words[0].text.lower() in ("when", "to", "example", "for")
    return first.kind == "word" and first.text.lower() == "if" and not needs_block


def _logical_lines(source: Source, trivia: list[Word]) -> Iterator[Line]:
    current: Line | None = None
    brackets = 0
    for line in _physical_lines(source, trivia):
        if line is None:
            # A blank line ends a paragraph, and keeps an unclosed bracket from eating the file.
            if current:
                yield current
            current = None
            continue
        if current and _extends_paragraph(current, line):
            first, more = current.words[0], line.words[0].span.to(line.words[-1].span)
            text = line.words[0].text if first.kind == "PROSE" else more.text
            if not current.mistake:
                current.words = [Word(first.kind, f"{first.text} {text}", first.span.to(more))]
        elif current and continues(current, line, brackets):
            current.words += line.words
            current.mistake = current.mistake or line.mistake
            brackets += open_brackets(line.words)
        else:
            if current:
                yield current
            current, brackets = line, open_brackets(line.words)
        if len(current.words) > MOST_WORDS_IN_A_LINE:
            _blame(current, _TOO_WORDY, "Put a long list in a table.")
        if any(len(word.text) > LONGEST_PARAGRAPH for word in (current.words[0], *line.words)):
            _blame(current, _TOO_LONG, "Break it up. A line with only `>` ends a paragraph.")
    if current:
        yield current


def _physical_lines(source: Source, trivia: list[Word]) -> Iterator[Line | None]:
    offset = 0
    in_paragraph_at: int | None = None
    columns: int | None = None
    for number, raw in enumerate(source.text.split("\n"), 1):
        plain = as_typed(raw)
        text = plain.strip()
        margin = len(plain) - len(plain.lstrip())
        span = Span(source, offset + margin, offset + margin + len(text), number)
        indent = len(plain[:margin].expandtabs(4))
        offset += len(raw) + 1
        if text and in_paragraph_at is not None and indent > in_paragraph_at:
            yield Line(indent, [Word("more", span.text, span)])
            continue
        in_paragraph_at = None
        if not text or text == ">":
            trivia.append(Word("blank", text, span))
            yield None
        elif paragraph := PARAGRAPH.match(text):
            kind = paragraph.lastgroup or ""
            in_paragraph_at, columns = None if kind == "PROSE" else indent, None
            yield Line(indent, [Word(kind, span.text[paragraph.end() :].strip(), span)])
        elif text[0] == "|":
            row, *note = _row_and_note(span, columns)
            trivia += [row, *note] if row.kind == "ruler" else note
            if row.kind == "ROW":
                columns = columns or len(CELL.findall(row.text.removesuffix("|")))
                yield Line(indent, [row])
        else:
            words = list(scan(span))
            if words[-1].kind == "comment":
                trivia.append(words.pop())
            if words:
                columns = None
                yield Line(indent, words, mistake=first_stray(words))


def _row_and_note(line: Span, columns: int | None) -> list[Word]:
    """A `ROW` or `ruler`, and then any `comment`. `columns` is None until the heading is read.

    A cell may start with `#`, so a note begins only where the table has no column left. No
    column's name starts so, but a heading that ends in a bar is taken to be all names.
    """
    cells = list(CELL.finditer(line.text))
    spare = cells[columns or (1 if cells[-1][1] else len(cells)) :]
    note = next((each for each in spare if as_typed(each[1]).lstrip().startswith("#")), None)
    row = line.within(0, note.start(1)) if note else line
    plain = as_typed(row.text)
    is_ruler = "--" in plain and not plain.strip("|-: ")
    words = [Word("ruler", plain, row) if is_ruler else Word("ROW", row.text, row)]
    if note:
        words += scan(line.within(note.start(1), len(line.text)))
    return words


def _extends_paragraph(current: Line, line: Line) -> bool:
    kinds = current.words[0].kind, line.words[0].kind
    return kinds[1] == "more" or (kinds == ("PROSE", "PROSE") and line.indent == current.indent)


def continues(current: Line, line: Line, brackets: int) -> bool:
    """Whether the physical `line` goes on with `current`, in which `brackets` are open."""
    last = current.words[-1]
    first = next((each for each in line.words if each.kind != "stray"), line.words[0])
    if first.text in (")", "]") and first.kind == "sign":
        return brackets > 0
    if first.kind == "word" and first.text.lower() in ("and", "or", "plus", "minus"):
        return line.indent >= current.indent and last.kind in _ENDS_A_VALUE
    if line.indent <= current.indent or first.kind in ("ROW", "PROSE", "READING", "HOUSE_RULE"):
        return False
    if last.text == ":" and [each.text.lower() for each in current.words[:2]] in _MEMBER_EDITS:
        return False
    return (
        brackets > 0
        or (last.kind in ("word", "sign") and last.text.lower() in _CONTINUES_BELOW)
        or (first.kind == "word" and first.text.lower() in _CONTINUES_ABOVE)
    )


def open_brackets(words: Sequence[Word]) -> int:
    signs = [word.text for word in words if word.kind == "sign"]
    return sum((sign in "([") - (sign in ")]") for sign in signs)


def _blame(line: Line, message: str, hint: str) -> None:
    line.mistake = line.mistake or mistake(line.words[0].span, message, hint).diagnostics[0]


def _stray(span: Span, sign: str) -> RulesError:
    if sign in '"“”„':
        return mistake(span, "This text has no closing quote.", 'End it with " on the same line.')
    if sign == "'":
        return mistake(span, "Text goes in double quotes.", 'Write " at both ends.')
    if sign == ".":
        hint = "Remove it. If this line is for people to read, start it with `>`."
        return mistake(span, "A rule has no full stop.", hint)
    if sign == "/" and span.source.text[span.start - 3 : span.start].lower() == "yes":
        return mistake(span, "A type has no signs in it.", "Write `yes or no`.")
    if sign in _SPELL_OUT:
        return mistake(span, f"Rules say `{sign}` in words.", f"Write `{_SPELL_OUT[sign]}`.")
    shown = f"`{sign}`" if sign.isprintable() else f"U+{ord(sign):04X}"
    hint = "Remove it, or put the words in double quotes. A line of prose starts with `>`."
    return mistake(span, f"The sign {shown} has no meaning here.", hint)
