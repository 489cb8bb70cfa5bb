"""An outline to a syntax tree, by way of Lark's LALR parser."""

from __future__ import annotations

import functools
import io
import textwrap
from collections.abc import Callable, Iterator, Sequence
from importlib import resources
from typing import TypeVar

import lark
from lark import Lark, Token, Tree
from lark.parsers.lalr_analysis import Shift

from rulec import cache
from rulec.diagnostics import Diagnostic, RulesError, Source, Span, mistake
from rulec.syntax.errors import unexpected
from rulec.syntax.lexer import Line, Word, headings, outline, words_in
from rulec.syntax.tree import Node

T = TypeVar("T")

LANGUAGE = 2
"""The newest version of the language."""
_GRAMMARS = "grammar.lark", "language2.lark"

DEEPEST_NESTING = 64
_MOST_MISTAKES = 20

# These join names together, so they are never part of one.
RESERVED = frozenset(
    [
        "the",
        "a",
        "an",
        "of",
        "is",
        "are",
        "and",
        "or",
        "not",
        "if",
        "otherwise",
        "in",
        "to",
        "plus",
        "minus",
        "times",
        "where",
        "whose",
        "with",
        "without",
        "from",
        "for",
        "but",
        "that",
        "through",
        "exists",
        "include",
        "includes",
    ]
)
_LEAVES = {"WORD", "NUMBER", "STRING", "DATE", "REF", "ROW", "PROSE", "READING", "HOUSE_RULE"}
_SPELLED = {"name", "phrase", "relation", "rounding", "preposition"}


def build_parser(language: int, **options: object) -> Lark:
    files = (resources.files(__package__).joinpath(name) for name in _GRAMMARS[:language])
    grammar = "\n".join(each.read_text(encoding="utf-8") for each in files)
    starts = ["file", "expr", "heading"]
    return Lark(
        grammar, parser="lalr", lexer="basic", start=starts, keep_all_tokens=True, **options
    )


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


def needs_language_2(span: Span) -> RulesError:
    message = "This needs language 2, and this file says `language 1`."
    return mistake(span, message, "Change that line to `language 2`.")


@functools.lru_cache(maxsize=512)
def parse(source: Source) -> tuple[Node, ...]:
    """The sections of a rule file. Raises `RulesError` with each rule that cannot be read.

    It is cached, since the versions of a ruleset share most of their files.
    """

    def read(language: int) -> tuple[Node, ...]:
        sections: list[Node] = []
        mistakes: list[Diagnostic] = []
        for line in outline(source):
            if len(mistakes) < _MOST_MISTAKES:
                sections += _section(line, language, mistakes)
        if mistakes:
            raise RulesError(*mistakes)
        return tuple(sections)

    return _in_its_language(source, read)


def parse_rule(text: str, language: int) -> Node:
    """One rule on its own. Its spans point into a text made for the purpose."""
    heading = f"language {language}\n" if language > 1 else ""
    clause = f'{heading}clause 1 ""\n{textwrap.indent(text, "    ")}'
    return parse(Source("", clause))[-1][-1]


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


def parse_fragment(span: Span, start: str) -> Node:
    """An expression or a column heading that stands inside a text or a table."""

    def read(language: int) -> Node:
        reader = _Reader(start, language)
        reader.read(list(words_in(span)))
        return reader.finish(Span(span.source, span.end, span.end, span.line))

    return _in_its_language(span.source, read)


def _in_its_language(source: Source, read: Callable[[int], T]) -> T:
    """A file that declares no language is read in the oldest one that can read it."""
    declared = declared_language(source)
    try:
        return read(declared or 1)
    except RulesError as error:
        if declared == LANGUAGE:
            raise
        old = {each.labels[0].span.line: each for each in error.diagnostics}
    try:
        newer = read(LANGUAGE)
    except RulesError as error:
        in_both = [each for each in error.diagnostics if each.labels[0].span.line in old]
        raise RulesError(*(in_both or error.diagnostics)) from None
    if declared:
        raise needs_language_2(old[min(old)].labels[0].span)
    return newer


def _section(top: Line, language: int, mistakes: list[Diagnostic]) -> tuple[Node, ...]:
    """Parses a section; after a mistake, leaves that rule out and looks for more."""
    while len(mistakes) < _MOST_MISTAKES:
        reader = _Reader("file", language)
        try:
            reader.read_line(top)
            return reader.finish(top.words[-1].span).children
        except RulesError as error:
            mistakes += error.diagnostics
            if not _drop_rule(reader.open_lines):
                break
    return ()


def _drop_rule(open_lines: list[Line]) -> bool:
    """Removes the rule being read from its clause. False if nothing is left to try."""
    in_amendment = len(open_lines) > 2 and "clause" in [w.text for w in open_lines[1].words[:2]]
    for depth in (2, 1) if in_amendment else (1,):
        if depth < len(open_lines):
            siblings = open_lines[depth - 1].block
            siblings[:] = [line for line in siblings if line is not open_lines[depth]]
            if siblings:
                return True
    return False


@functools.cache
def _lark(language: int) -> Lark:
    """Building the tables takes longer than playing a game."""

    def tables() -> bytes:
        build_parser(language).save(saved := io.BytesIO())
        return saved.getvalue()

    saved = cache.cached(
        ("parser", language, lark.__version__), tables, cache.user_folder("parser")
    )
    return Lark.load(io.BytesIO(saved))


@functools.cache
def keywords(language: int = LANGUAGE) -> dict[str, str]:
    """Each keyword and sign, with its terminal."""
    return {terminal.pattern.value: terminal.name for terminal in _lark(language).terminals}


@functools.cache
def _keywords_by_first_word(language: int) -> dict[str, list[tuple[list[str], str]]]:
    index: dict[str, list[tuple[list[str], str]]] = {}
    for keyword in sorted(keywords(language), key=len, reverse=True):
        parts = keyword.split()
        index.setdefault(parts[0], []).append((parts, keywords(language)[keyword]))
    return index


class _Reader:
    """Feeds words to the parser, choosing each one's terminal by what the parser can take."""

    def __init__(self, start: str, language: int) -> None:
        self._language = language
        self._parser = _lark(language).parse_interactive(start=start)
        self._state = self._parser.parser_state
        self.open_lines: list[Line] = []

    def read_line(self, line: Line) -> None:
        self.open_lines.append(line)
        if line.mistake:
            raise RulesError(line.mistake)
        self.read(line.words)
        last = line.words[-1].span
        end = Span(last.source, last.end, last.end, last.line)
        self._layout("_NL", end, line.words)
        if line.block:
            self._layout("_INDENT", line.block[0].words[0].span, line.words)
            for inner in line.block:
                self.read_line(inner)
            self._layout("_DEDENT", line.words[0].span.to(last), line.words)
        elif self._takes("_INDENT") and not (self._takes("_DEDENT") or self._takes("$END")):
            raise self._unexpected(Word("block", "", line.words[0].span.to(last)), line.words)
        self.open_lines.pop()

    def read(self, words: Sequence[Word]) -> None:
        lowered = [word.text.lower() if word.kind in ("word", "sign") else "" for word in words]
        index = 0
        while index < len(words):
            word = words[index]
            for terminal, length in self._readings(word, lowered, index):
                if self._takes(terminal):
                    span = word.span.to(words[index + length - 1].span) if length > 1 else word.span
                    text = " ".join(lowered[index : index + length]) if length > 1 else word.text
                    self._feed(terminal, Word(terminal, text, span))
                    index += length
                    break
            else:
                raise self._unexpected(word, words[:index])

    def finish(self, end: Span) -> Node:
        if not self._takes("$END"):
            raise self._unexpected(Word("_NL", "", end), [])
        tree = self._parser.feed_token(Token("$END", ""))
        return _node(tree, end, 0)

    def _readings(self, word: Word, lowered: list[str], index: int) -> Iterator[tuple[str, int]]:
        for parts, terminal in _keywords_by_first_word(self._language).get(lowered[index], ()):
            if lowered[index : index + len(parts)] == parts:
                yield terminal, len(parts)
        if word.kind not in ("word", "sign"):
            yield word.kind, 1
        if word.kind == "word" and lowered[index] not in RESERVED:
            yield "WORD", 1
        if word.kind in ("word", "NUMBER"):
            yield "REF", 1
            yield "ANYWORD", 1

    def _takes(self, terminal: str) -> bool:
        """Whether `terminal` can come next. Exact, like Lark's `accepts`, but without a copy."""
        table = self._state.parse_conf.states
        stack = self._state.state_stack
        depth, state = len(stack), stack[-1]
        pushed = stack[:0]
        while step := table[state].get(terminal):
            action, rule = step
            if action is Shift:
                return True
            size = len(rule.expansion)
            depth -= max(0, size - len(pushed))
            del pushed[max(0, len(pushed) - size) :]
            state = table[pushed[-1] if pushed else stack[depth - 1]][rule.origin.name][1]
            if terminal == "$END" and state == self._state.parse_conf.end_state:
                return True
            pushed.append(state)
        return False

    def _layout(self, terminal: str, span: Span, before: Sequence[Word]) -> None:
        word = Word(terminal, "", span)
        if not self._takes(terminal):
            raise self._unexpected(word, before)
        self._feed(terminal, word)

    def _feed(self, terminal: str, word: Word) -> None:
        token = Token(terminal, "")
        token.value = word
        self._parser.feed_token(token)

    def _unexpected(self, word: Word, before: Sequence[Word]) -> RulesError:
        spellings = {terminal: keyword for keyword, terminal in keywords(self._language).items()}
        candidates = self._state.parse_conf.states[self._state.position]
        possible = [
            spellings.get(name, name) for name in candidates if name.isupper() and self._takes(name)
        ]
        return unexpected(word, before, sorted(possible), RESERVED)


def _node(tree: Tree[Token], fallback: Span, depth: int) -> Node:
    kind = str(tree.data)
    children: list[Node] = []
    spans: list[Span] = []
    spelling: list[str] = []
    for child in tree.children:
        if isinstance(child, Tree):
            if depth > DEEPEST_NESTING:
                raise mistake(
                    next(child.scan_values(lambda token: True)).value.span,
                    f"This is nested more than {DEEPEST_NESTING} deep.",
                    "Give its parts names of their own.",
                )
            children.append(_node(child, fallback, depth + 1))
            spans.append(children[-1].span)
        elif child.type not in ("_NL", "_INDENT", "_DEDENT"):
            word = child.value
            spans.append(word.span)
            if kind in _SPELLED:
                spelling.append(word.text)
            elif child.type in _LEAVES:
                children.append(Node(child.type, (), word.text, word.span))
    text = " ".join(spelling)
    span = spans[0].to(spans[-1]) if spans else fallback
    return Node(kind, tuple(children), text if kind in ("name", "phrase") else text.lower(), span)
