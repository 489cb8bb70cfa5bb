"""Rule text to a tree with spans, and back."""

from rulec.syntax import ast
from rulec.syntax.fragments import (
    escape_braces,
    indented,
    name_or_quote,
    quote,
    spliced,
    split_cells,
    split_holes,
    title,
    unescape_braces,
)
from rulec.syntax.lexer import as_typed, first_line, headings
from rulec.syntax.parser import (
    declared_language,
    needs_language,
    node_at,
    parse,
    parse_expression,
    parse_heading,
    parse_rule,
    read_tree,
)
from rulec.syntax.printer import filled, formatted, formatted_rules, table_lines
from rulec.syntax.reader import LANGUAGE, RESERVED, keywords
from rulec.syntax.tree import PARAGRAPHS, Node, SyntaxTree, fold

__all__ = [
    "LANGUAGE",
    "PARAGRAPHS",
    "RESERVED",
    "Node",
    "SyntaxTree",
    "as_typed",
    "ast",
    "declared_language",
    "escape_braces",
    "filled",
    "first_line",
    "fold",
    "formatted",
    "formatted_rules",
    "headings",
    "indented",
    "keywords",
    "name_or_quote",
    "needs_language",
    "node_at",
    "parse",
    "parse_expression",
    "parse_heading",
    "parse_rule",
    "quote",
    "read_tree",
    "spliced",
    "split_cells",
    "split_holes",
    "table_lines",
    "title",
    "unescape_braces",
]
