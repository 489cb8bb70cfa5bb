"""Feeds words to Lark's LALR parser, choosing each one's terminal by what the parser can take."""

from __future__ import annotations

import functools
import io
from collections.abc import Iterator, Sequence
from importlib import resources

import lark
from lark import Lark, Token, Tree
from lark.parsers.lalr_analysis import Shift

from rulec import cache
from rulec.diagnostics import RulesError, Span, mistake
from rulec.syntax.errors import unexpected
from rulec.syntax.lexer import Line, Word, first_stray
from rulec.syntax.tree import Node

LANGUAGE = 3
"""The newest version of the language."""
_GRAMMARS = "grammar.lark", "language2.lark", "language3.lark"

DEEPEST_NESTING = 64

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
_CHAINS = {"plus", "minus", "times", "divided", "and", "or", "or_else"}
_SPELLED = {"name", "phrase", "relation", "rounding", "preposition"}


def build_parser(language: int, **options: object) -> Lark:
    files = (resources.files(__package__).joinpath(name) for name in _GRAMMARS[:language])
    grammar = "\n".join(each.read_text(encoding="utf-8") for each in files)
    starts = ["file", "expr", "heading"]
    return Lark(
        grammar, parser="lalr", lexer="basic", start=starts, keep_all_tokens=True, **options
    )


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
    """Gives each keyword and sign, with its terminal."""
    return {terminal.pattern.value: terminal.name for terminal in _lark(language).terminals}


@functools.cache
def _keywords_by_first_word(language: int) -> dict[str, list[tuple[list[str], str]]]:
    index: dict[str, list[tuple[list[str], str]]] = {}
    for keyword in sorted(keywords(language), key=len, reverse=True):
        parts = keyword.split()
        index.setdefault(parts[0], []).append((parts, keywords(language)[keyword]))
    return index


class Reader:
    """One parse. `tokens` has each word that it took, under its terminal."""

    def __init__(self, start: str, language: int) -> None:
        self._language = language
        self._parser = _lark(language).parse_interactive(start=start)
        self._state = self._parser.parser_state
        self.open_lines: list[Line] = []
        self.tokens: list[Word] = []

    def read_line(self, line: Line) -> None:
        self.open_lines.append(line)
        self.read_words(line)
        last = line.words[-1].span
        self._layout("_NL", Span(last.source, last.end, last.end, last.line), line)
        if block := line.kept:
            self._layout("_INDENT", block[0].words[0].span, line)
            for inner in block:
                self.read_line(inner)
            self._layout("_DEDENT", line.span, line)
        elif self.takes("_INDENT") and not (self.takes("_DEDENT") or self.takes("$END")):
            self.miss_block(line)
        self.open_lines.pop()

    def read_words(self, line: Line) -> None:
        if line.mistake:
            raise RulesError(line.mistake)
        self.read(line.words)

    def miss_block(self, line: Line) -> None:
        raise self._unexpected(Word("block", "", line.span), line.words)

    def read(self, words: Sequence[Word]) -> None:
        for _ in self.reading(words):
            pass

    def reading(self, words: Sequence[Word]) -> Iterator[Word]:
        """Yields the first word of each token, just before it is fed."""
        lowered = [word.text.lower() if word.kind in ("word", "sign") else "" for word in words]
        index = 0
        while index < len(words):
            yield (word := words[index])
            for terminal, length in self._readings(word, lowered, index):
                if self.takes(terminal):
                    span = word.span.to(words[index + length - 1].span) if length > 1 else word.span
                    text = " ".join(lowered[index : index + length]) if length > 1 else word.text
                    self.tokens.append(Word(terminal, text, span))
                    self.feed(self.tokens[-1])
                    index += length
                    break
            else:
                raise self._unexpected(word, words[:index])

    def finish(self, end: Span) -> Node:
        if not self.takes("$END"):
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

    def takes(self, terminal: str) -> bool:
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

    def _layout(self, terminal: str, span: Span, line: Line) -> None:
        word = Word(terminal, "", span)
        if not self.takes(terminal):
            # A stray sign can make the rest of a line look like a block under it.
            below = (x for top in line.kept for inner in top.walk() for x in inner.words)
            stray = first_stray(below)
            raise RulesError(stray) if stray else self._unexpected(word, line.words)
        self.feed(word)

    def feed(self, word: Word) -> None:
        token = Token(word.kind, "")
        token.value = word
        self._parser.feed_token(token)

    def possible(self) -> list[str]:
        """What can come next: keywords as they are spelled, and other terminals in capitals."""
        spellings = {terminal: keyword for keyword, terminal in keywords(self._language).items()}
        names = self._state.parse_conf.states[self._state.position]
        return sorted(spellings.get(x, x) for x in names if x.isupper() and self.takes(x))

    def _unexpected(self, word: Word, before: Sequence[Word]) -> RulesError:
        return unexpected(word, before, self.possible(), RESERVED)


def _too_deep(tree: Tree[Token]) -> RulesError:
    # The tree may be deeper than Python's stack, so this search does not recurse.
    parts: list[Tree[Token] | Token] = [tree]
    while not (tokens := [each for each in parts if isinstance(each, Token)]):
        parts = [x for each in parts if isinstance(each, Tree) for x in each.children]
    word = tokens[0].value
    # A chain is a deep tree, though it looks flat to its author.
    why = f", since each `{word.text}` in a row is one level" if tree.data in _CHAINS else ""
    message = f"This is nested more than {DEEPEST_NESTING} deep{why}."
    return mistake(word.span, message, "Give its parts names of their own.")


def _node(tree: Tree[Token], fallback: Span, depth: int) -> Node:
    kind = str(tree.data)
    children: list[Node] = []
    spans: list[Span] = []
    spelling: list[str] = []
    for child in tree.children:
        if isinstance(child, Tree):
            if depth > DEEPEST_NESTING:
                raise _too_deep(child)
            children.append(_node(child, fallback, depth + 1))
            spans.append(children[-1].span)
        elif child.type not in ("_NL", "_INDENT", "_DEDENT"):
            word = child.value
            spans.append(word.span)
            if kind in _SPELLED:
                spelling.append(word.text)
            elif child.type in _LEAVES:
                children.append(Node.of(child.type, (), word.text, word.span))
    text = " ".join(spelling)
    span = spans[0].to(spans[-1]) if spans else fallback
    return Node.of(
        kind, tuple(children), text if kind in ("name", "phrase") else text.lower(), span
    )
