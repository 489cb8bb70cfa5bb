"""Explains a word that the grammar cannot take, in the dealer's terms."""

from __future__ import annotations

from collections.abc import Collection, Sequence

from rulec.diagnostics import Hint, RulesError, closest, did_you_mean, mistake
from rulec.english import listed
from rulec.syntax.hints import habit
from rulec.syntax.lexer import Word

_DESCRIBED = {
    "WORD": "a name",
    "ANYWORD": "more words",
    "NUMBER": "a number",
    "STRING": "text in double quotes",
    "DATE": "a date such as 2026-12-25",
    "REF": "a clause id or a version",
    "ROW": "a table row that starts with `|`",
    "PROSE": "prose that starts with `>`",
    "_NL": "the end of the line",
}
_FOUND = {
    "ROW": "a table row",
    "PROSE": "prose",
    "READING": "a reading",
    "HOUSE_RULE": "a house rule",
    "STRING": "text in quotes",
}
_MOST_CHOICES = 7


def unexpected(
    word: Word, before: Sequence[Word], possible: Sequence[str], reserved: Collection[str]
) -> RulesError:
    """`before` is the line so far, and `possible` the keywords and terminals that could follow."""
    if word.kind == "_INDENT":
        message = "This line is indented, but the line above it does not open a block."
        return mistake(word.span, message, "Line it up with the line above.")
    if word.kind == "block":
        message = "This line opens a block, but nothing is indented under it."
        return mistake(
            word.span, message, "Finish the line, or indent the lines that belong to it."
        )
    if word.kind == "_DEDENT":
        return mistake(word.span, "This block ends too soon.", _expectation(possible))
    if word.kind == "_NL":
        if ")" in possible or "]" in possible:
            bracket = ")" if ")" in possible else "]"
            return mistake(
                word.span, "A bracket is still open here.", f"Close it with `{bracket}`."
            )
        hint = habit([*before, word], possible) or _misspelling(before) or _expectation(possible)
        return mistake(word.span, "This line ends too soon.", hint)
    found = _FOUND.get(word.kind, f"`{word.text}`")
    line = [*before, word]
    hint = habit(line, possible) or _misspelling(line) or _advice(word, before, possible, reserved)
    return mistake(word.span, f"I did not expect {found} here.", hint)


def _advice(
    word: Word, before: Sequence[Word], possible: Sequence[str], reserved: Collection[str]
) -> str:
    spelled = [keyword for keyword in possible if keyword.islower()]
    if word.kind == "word" and (hint := did_you_mean(word.text, spelled)):
        return hint
    if not before and "clause" in possible:
        return "Rules go inside a clause: indent this line under a `clause` or `amend clause` line."
    after_name = bool(before) and before[-1].kind == "word" and "WORD" in possible
    if after_name and word.kind == "NUMBER" and before[-1].text.lower() not in reserved:
        for count in (2, 1):
            if hint := did_you_mean(" ".join(w.text for w in before[-count:]), spelled):
                return hint
        return (
            "Is a word such as `is`, `plus` or `times` missing or misspelt before it?"
            " A name cannot hold a number on its own: join it on, as in `route-66`."
        )
    if word.text.lower() in reserved and "WORD" in possible:
        joined = ", unless hyphens join it on, as in `line-to-gain`" if after_name else ""
        return f"`{word.text}` cannot be part of a name{joined}. {_expectation(possible)}"
    return _expectation(possible)


def _misspelling(line: Sequence[Word]) -> str:
    """A mistyped opening keyword reads as a name, so the parser only stumbles further on."""
    openers = [
        "clause",
        "amendment",
        "amend",
        "replace",
        "repeal",
        "table",
        "record",
        "state",
        "phase",
        "input",
        "event",
        "when",
        "example",
        "always",
        "sometimes",
        "report",
        "except",
        "adjust",
        "announce",
        "otherwise",
        "expect",
        "subtract",
    ]
    if not line or line[0].kind != "word" or line[0].text.lower() in openers:
        return ""
    keyword = closest(line[0].text, openers)
    advice = f"Should this line start with `{keyword}`?"
    return Hint.of(advice, line[0].text, keyword) if keyword else ""


def _expectation(possible: Sequence[str]) -> str:
    if "nothing" in possible and "NUMBER" in possible:
        return "A value should come here: a name, a number, or text in double quotes."
    choices = [_DESCRIBED[name] for name in possible if name in _DESCRIBED]
    keywords = [f"`{name}`" for name in possible if not name.isupper()]
    if len(keywords) > _MOST_CHOICES:
        likely = ("is", "if", "to", "be", "from", "as", "otherwise", ":", ")", "]")
        keywords = [f"`{name}`" for name in likely if name in possible]
    if not choices and not keywords:
        return "Check its indentation against the lines above."
    return f"What can come here is {listed(keywords + choices)}."
