"""What rulec says when its input is wrong: the place, the cause and a likely fix."""

from __future__ import annotations

import difflib
import re
from collections.abc import Iterable
from typing import Literal

from attrs import field, frozen

Severity = Literal["error", "warning", "notice"]

_WIDEST_QUOTE = 160
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]")


@frozen
class Source:
    """A rule file's text, under the name that messages give it."""

    path: str
    text: str = field(repr=False)

    @property
    def span(self) -> Span:
        return Span(self, 0, len(self.text), 1)


@frozen
class Span:
    source: Source
    start: int
    end: int
    line: int

    @property
    def text(self) -> str:
        return self.source.text[self.start : self.end]

    @property
    def first_line(self) -> Span:
        return self.within(0, len(self.text.partition("\n")[0]))

    def to(self, last: Span) -> Span:
        return Span(self.source, self.start, last.end, self.line)

    def within(self, start: int, end: int) -> Span:
        """The stretch between two offsets into `text`."""
        line = self.line + self.source.text.count("\n", self.start, self.start + start)
        return Span(self.source, self.start + start, self.start + end, line)

    def holds(self, path: str, offset: int) -> bool:
        """A cursor at either end counts as inside."""
        return self.source.path == path and self.start <= offset <= self.end


@frozen
class Label:
    span: Span
    text: str = ""


class Hint(str):
    """Advice on a word that is not among its `choices`, with what an editor needs to mend it."""

    written: str
    meant: str | None
    choices: tuple[str, ...]

    @classmethod
    def of(cls, text: str, written: str, meant: str | None, choices: Iterable[str] = ()) -> Hint:
        hint = cls(text)
        hint.written, hint.meant, hint.choices = written, meant, tuple(choices)
        return hint


class CommandHint(str):
    """Advice that names a command or an option, with what a page says in its place."""

    on_page: str

    @classmethod
    def of(cls, text: str, on_page: str = "") -> CommandHint:
        hint = cls(text)
        hint.on_page = on_page
        return hint


@frozen
class Diagnostic:
    """One mistake or warning. `place` locates it where there is no span, as in a sheet.

    `code` names its sort, where a caller has to tell it from others.
    """

    message: str
    labels: tuple[Label, ...] = ()
    hint: str = ""
    place: str = ""
    severity: Severity = "error"
    code: str = ""

    def __str__(self) -> str:
        lines = [f"{self.severity}: {self.message}"]
        if self.place:
            lines.append(f"  --> {self.place}")
        for label in self.labels:
            lines += _quote(label)
        if self.hint:
            lines.append(f"  hint: {self.hint}")
        return printable("\n".join(lines))


class Notice(UserWarning):
    """Something that the user should know, from deep inside work that goes on all the same."""


class RulecError(Exception):
    """Bad input. Its text is ready to show to whoever gave it."""

    def __init__(self, *diagnostics: Diagnostic) -> None:
        super().__init__(*diagnostics)
        self.diagnostics = diagnostics

    def __str__(self) -> str:
        return "\n\n".join(map(str, self.diagnostics))

    @property
    def message(self) -> str:
        """The message of the first mistake, without its place or hint."""
        return self.diagnostics[0].message


class RulesError(RulecError):
    """Mistakes in rule files."""


def problem(message: str, *, place: str = "", hint: str = "") -> RulecError:
    return RulecError(Diagnostic(message, place=place, hint=hint))


def warning(message: str, *, place: str = "", hint: str = "", code: str = "") -> Diagnostic:
    return Diagnostic(message, (), hint, place, "warning", code)


def notice(message: str, *, place: str = "", hint: str = "", code: str = "") -> Diagnostic:
    return Diagnostic(message, (), hint, place, "notice", code)


def mistake(span: Span, message: str, hint: str = "", *others: Label) -> RulesError:
    return RulesError(Diagnostic(message, (Label(span), *others), hint))


def printable(text: str) -> str:
    """`text` without the control characters that would steer a terminal, or stray bytes."""
    return _CONTROL.sub("\ufffd", text)


def closest(word: str, known: Iterable[str]) -> str | None:
    by_fold = {name.casefold(): name for name in sorted(known)}
    matches = difflib.get_close_matches(word.casefold()[:80], by_fold, n=1, cutoff=0.7)
    return by_fold[matches[0]] if matches else None


def did_you_mean(word: str, known: Iterable[str], otherwise: str = "") -> str:
    match = closest(word, choices := tuple(known))
    return Hint.of(f"Did you mean `{match}`?" if match else otherwise, word, match, choices)


def _quote(label: Label) -> list[str]:
    span, text = label.span, label.span.source.text
    line_start = text.rfind("\n", 0, span.start) + 1
    line_end = text.find("\n", span.start)
    line_end = len(text) if line_end < 0 else line_end
    first = max(line_start, span.start - _WIDEST_QUOTE // 2)
    last = min(line_end, first + _WIDEST_QUOTE)
    indent = len(text[first : span.start].expandtabs(4))
    underline = "^" * max(1, min(span.end, last) - span.start)
    return [
        f"  --> {span.source.path}:{span.line}:{span.start - line_start + 1}",
        f"{span.line:>5} | {text[first:last].expandtabs(4)}".rstrip(),
        f"      | {' ' * indent}{underline} {label.text}".rstrip(),
    ]
