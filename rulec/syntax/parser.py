"""An outline to a syntax tree. After a mistake it leaves that rule out and goes on."""

from __future__ import annotations

import contextlib
import functools
import textwrap
from collections.abc import Callable, Sequence

from attrs import evolve

from rulec.diagnostics import Diagnostic, RulesError, Source, Span, mistake
from rulec.syntax import ast
from rulec.syntax.lexer import Line, Word, headings, outline, words_in
from rulec.syntax.reader import LANGUAGE, Reader
from rulec.syntax.tree import Node, SyntaxTree

_MOST_MISTAKES = 20


@functools.lru_cache(maxsize=512)
def declared_language(source: Source) -> int | None:
    language = None
    for words in headings(source) if "language" in source.text.lower() else ():
        if [each.kind for each in words[1:]] == ["NUMBER"] and words[0].text.lower() == "language":
            if words[1].text not in map(str, range(1, LANGUAGE + 1)):
                message = f"This file is in language {words[1].text}."
                hint = f"This rulec reads up to language {LANGUAGE}. Install a newer one."
                raise mistake(words[0].span.to(words[1].span), message, hint)
            language = int(words[1].text)
    return language


def needs_language(needed: int, span: Span) -> RulesError:
    declared = declared_language(span.source)
    message = f"This needs language {needed}, and this file says `language {declared}`."
    return mistake(span, message, f"Change that line to `language {needed}`.")


def read_tree(source: Source, reader: Callable[[str, int], Reader] = Reader) -> SyntaxTree:
    """All that can be read of a file. One that declares no language is in the oldest that fits."""
    try:
        declared = declared_language(source)
    except RulesError as error:
        return evolve(_tree(source, LANGUAGE, reader), mistakes=error.diagnostics)
    # Going on after a mistake costs a pass each time, and one is enough to rule a language out.
    for language in range(1, LANGUAGE + 1) if not declared and reader is Reader else ():
        if not (tree := _tree(source, language, reader, most_mistakes=1)).mistakes:
            return tree
    tree = _tree(source, declared or 1, reader)
    if not tree.mistakes or declared == LANGUAGE:
        return tree
    for language in range((declared or 1) + 1, LANGUAGE + 1):
        if not (newer := _tree(source, language, reader)).mistakes:
            break
    return evolve(newer, mistakes=_left(tree.mistakes, newer.mistakes, language if declared else 0))


@functools.lru_cache(maxsize=512)
def parse(source: Source) -> tuple[Node, ...]:
    """The sections of a rule file. Raises `RulesError` with each rule that cannot be read.

    It is cached, since the versions of a ruleset share most of their files.
    """
    return read_tree(source).checked().sections


def in_a_clause(rules: str, language: int) -> Source:
    """A file made to hold the text of some rules."""
    heading = f"language {language}\n" if language > 1 else ""
    return Source("", f'{heading}clause 1 ""\n{textwrap.indent(rules, "    ")}')


def parse_rule(text: str, language: int) -> Node:
    """Parses one rule on its own. Its spans point into a text made for the purpose."""
    return parse(in_a_clause(text, language))[-1].children[-1]


def node_at(span: Span | None) -> Node:
    """The rule that stands at `span`, such as an origin's."""
    assert span
    nodes = parse(span.source)
    while True:
        node = next(each for each in nodes if each.span.start <= span.start < each.span.end)
        # A rule under `amend clause` may have the very span of the edit that adds it.
        if node.span == span and node.kind != "add":
            return node
        nodes = node.children


def parse_expression(span: Span) -> ast.Expr:
    """Parses an expression that stands inside a text."""
    node = _fragment(span, "expr")
    assert isinstance(node, ast.Expr)
    return node


def parse_heading(span: Span) -> ast.ColumnHeading:
    return _fragment(span, "heading").as_a(ast.ColumnHeading)


@functools.lru_cache(maxsize=2048)
def _fragment(span: Span, start: str) -> Node:
    def read(language: int) -> Node:
        reader = Reader(start, language)
        reader.read(list(words_in(span)))
        return reader.finish(Span(span.source, span.end, span.end, span.line))

    declared = declared_language(span.source)
    try:
        return read(declared or 1)
    except RulesError as error:
        if declared == LANGUAGE:
            raise
        old = error.diagnostics
    newer, needed = read(LANGUAGE), LANGUAGE
    for language in range(LANGUAGE - 1, declared or 1, -1):
        with contextlib.suppress(RulesError):
            newer, needed = read(language), language
    if left := _left(old, (), needed if declared else 0):
        raise RulesError(*left)
    return newer


def _left(
    old: Sequence[Diagnostic], new: Sequence[Diagnostic], needed: int
) -> tuple[Diagnostic, ...]:
    """Picks what to report of a text with `old` mistakes in its language, and `new` in a later one.

    `needed` is that later language, or 0 if the text declares none and so may be in any.
    """
    lines = {each.labels[0].span.line: each for each in old}
    if new:
        return tuple([each for each in new if each.labels[0].span.line in lines] or new)
    return needs_language(needed, lines[min(lines)].labels[0].span).diagnostics if needed else ()


def _tree(
    source: Source,
    language: int,
    new_reader: Callable[[str, int], Reader],
    most_mistakes: int = _MOST_MISTAKES,
) -> SyntaxTree:
    lines, trivia = outline(source)
    sections: list[Node] = []
    mistakes: list[Diagnostic] = []
    tokens: dict[int, Word] = {}
    for top in lines:
        top.is_dropped = True
        while len(mistakes) < most_mistakes:
            reader = new_reader("file", language)
            try:
                reader.read_line(top)
                sections += reader.finish(top.words[-1].span).children
                top.is_dropped = False
                break
            except RulesError as error:
                mistakes += error.diagnostics
                if not _drop_rule(reader.open_lines):
                    break
            finally:
                tokens |= {each.span.start: each for each in reader.tokens}
    return SyntaxTree(source, (*sections,), (*mistakes,), (*lines,), tokens, (*trivia,))


def _drop_rule(open_lines: list[Line]) -> bool:
    """Takes the rule being read out of its clause. False if nothing is left to try."""
    in_amendment = len(open_lines) > 2 and "clause" in [w.text for w in open_lines[1].words[:2]]
    for depth in (2, 1) if in_amendment else (1,):
        if depth < len(open_lines):
            open_lines[depth].is_dropped = True
            if depth == 1 or open_lines[depth - 1].kept:
                return True
    return False
