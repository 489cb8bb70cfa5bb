"""Rule text to a tree with spans."""

from rulec.syntax.fragments import escape_braces, quote, split_cells, split_holes
from rulec.syntax.lexer import as_typed
from rulec.syntax.parser import RESERVED, keywords, parse, parse_fragment, parse_rule
from rulec.syntax.tree import Node, fold

__all__ = [
    "RESERVED",
    "Node",
    "as_typed",
    "escape_braces",
    "fold",
    "keywords",
    "parse",
    "parse_fragment",
    "parse_rule",
    "quote",
    "split_cells",
    "split_holes",
]
