"""Breaks long lines of generated code. A formatter would tie the output to its own version."""

from __future__ import annotations

import re

WIDTH = 100
_STEP = "    "
_STRING = re.compile(r'"(?:[^"\\]|\\.)*"')
_STATEMENT = re.compile(r'(if |elif |return |[\w.\[\]"]+(?:: [^=]+)? [-+]?= )(.*?)(:?)$')
_JOINTS = (", ", " for ", " if | else ", " or ", " and ", r" \+ | - ")


def wrap(line: str) -> list[str]:
    code = line.lstrip()
    margin = line[: len(line) - len(code)]
    if len(line) <= WIDTH or code.startswith("#"):
        return [line]
    if statement := _STATEMENT.match(_masked(code)):
        start, end = statement.span(2)
        if len(_pieces(code[start:end])) > 1:
            inner = _flow(code[start:end], margin + _STEP)
            return [f"{margin}{code[:start]}(", *inner, f"{margin}){code[end:]}"]
    return _open_bracket(code, margin)


def _flow(code: str, margin: str) -> list[str]:
    """Lays out code that stands inside brackets."""
    if len(margin + code) <= WIDTH:
        return [margin + code]
    pieces = _pieces(code)
    if len(pieces) == 1:
        return _open_bracket(code, margin)
    if not all(len(piece) < 24 and piece.endswith(",") for piece in pieces[:-1]):
        return [line for piece in pieces for line in _flow(piece, margin)]
    lines = [margin + pieces[0]]
    for piece in pieces[1:]:
        if len(lines[-1]) + 1 + len(piece) <= WIDTH:
            lines[-1] += f" {piece}"
        else:
            lines.append(margin + piece)
    return lines


def _open_bracket(code: str, margin: str) -> list[str]:
    pairs = [match.span() for match in re.finditer(r"[(\[{]_+[)\]}]", _masked(code, brackets=True))]
    if not pairs:
        return [margin + code]
    start, end = pairs[0] if code.startswith("def ") else max(pairs, key=lambda p: p[1] - p[0])
    inner = _flow(code[start + 1 : end - 1], margin + _STEP)
    return [margin + code[: start + 1], *inner, margin + code[end - 1 :]]


def _pieces(code: str) -> list[str]:
    """`code` cut at its loosest joints outside brackets."""
    outline = _masked(code, brackets=True)
    for joint in _JOINTS:
        cuts = [match.start() + (joint == ", ") for match in re.finditer(joint, outline)]
        if cuts:
            return [code[a:b].strip() for a, b in zip([0, *cuts], [*cuts, len(code)], strict=True)]
    return [code]


def _masked(code: str, brackets: bool = False) -> str:
    """`code` with the inside of its strings, and perhaps of its brackets, blanked."""
    masked = _STRING.sub(lambda match: '"' + "_" * (len(match[0]) - 2) + '"', code)
    if not brackets:
        return masked
    letters, depth = [], 0
    for letter in masked:
        depth -= letter in ")]}"
        letters.append("_" if depth else letter)
        depth += letter in "([{"
    return "".join(letters)
