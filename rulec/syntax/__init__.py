"""Rule text to a tree with spans."""

from rulec.syntax.fragments import escape_braces, quote, spliced, split_cells, split_holes
from rulec.syntax.lexer import as_typed, first_line, headings
from rulec.syntax.parser import RESERVED, keywords, node_at, parse, parse_fragment
from rulec.syntax.tree import Node, fold

__all__ = [
    "RESERVED",
    "Node",
    "as_typed",
    "escape_braces",
    "first_line",
    "fold",
    "headings",
    "keywords",
    "node_at",
    "parse",
    "parse_fragment",
    "quote",
    "spliced",
    "split_cells",
    "split_holes",
]
