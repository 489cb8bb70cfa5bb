"""Rule text to a tree with spans."""

from rulec.syntax.fragments import escape_braces, quote, spliced, split_cells, split_holes
from rulec.syntax.lexer import as_typed, first_line, headings
from rulec.syntax.parser import (
    LANGUAGE,
    RESERVED,
    declared_language,
    keywords,
    needs_language_2,
    node_at,
    parse,
    parse_fragment,
    parse_rule,
)
from rulec.syntax.tree import Node, fold

__all__ = [
    "LANGUAGE",
    "RESERVED",
    "Node",
    "as_typed",
    "declared_language",
    "escape_braces",
    "first_line",
    "fold",
    "headings",
    "keywords",
    "needs_language_2",
    "node_at",
    "parse",
    "parse_fragment",
    "parse_rule",
    "quote",
    "spliced",
    "split_cells",
    "split_holes",
]
