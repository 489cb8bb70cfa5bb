"""What an editor asks about rule text: mistakes, completions, meanings and colours.

It speaks in spans and offsets, and knows no protocol.
"""

from rulec.ide.completion import Completion, completions
from rulec.ide.hover import hover
from rulec.ide.navigation import Heading, colours, definition, fix_for, outline, references
from rulec.ide.view import EditorView
from rulec.ide.workspace import Workspace

__all__ = [
    "Completion",
    "EditorView",
    "Heading",
    "Workspace",
    "colours",
    "completions",
    "definition",
    "fix_for",
    "hover",
    "outline",
    "references",
]
