"""Writes a book where the user asks, in the format that the name implies."""

from __future__ import annotations

from pathlib import Path
from typing import Literal

from rulec.book.document import Book
from rulec.book.formats import site
from rulec.book.formats.markdown import Markdown
from rulec.book.formats.pdf import Paper, as_pdf
from rulec.book.formats.text import as_text
from rulec.diagnostics import problem
from rulec.output_files import BOOK, replace_unedited

Format = Literal["pdf", "markdown", "text", "site"]

_ENDINGS: dict[str, Format] = {".pdf": "pdf", ".md": "markdown", ".txt": "text"}


def format_of(out: Path) -> Format:
    ending = out.suffix.lower()
    if out.is_dir():
        return "site"
    if ending in _ENDINGS:
        return _ENDINGS[ending]
    hint = "End the name in .pdf, .md or .txt, or name a folder for a site."
    if out.exists():
        raise problem("This is a file, and its name gives no format.", place=str(out), hint=hint)
    # A folder may be named for a version, as in `league-1.4`.
    if ending[1:].isalpha():
        raise problem(f"A book cannot be written as `{ending}`.", place=str(out), hint=hint)
    return "site"


def write_book(out: Path, book: Book, paper: Paper) -> int | None:
    """The number of pages, if it is a PDF."""
    format = format_of(out)
    if format == "pdf":
        pdf = as_pdf(book, paper)
        BOOK.write(out, pdf.contents)
        return pdf.pages
    BOOK.write(out, (as_text(book) if format == "text" else Markdown().render(book)).encode())
    return None


def write_site(out: Path, files: dict[str, bytes]) -> None:
    """Deletes nothing, and replaces files only in a folder that holds an earlier such site."""
    taken = next((out / name for name in files if (out / name).exists()), None)
    if taken and not (out / site.STYLESHEET).exists():
        hint = "Name a new or empty folder."
        raise problem("The site would replace this file.", place=str(taken), hint=hint)
    replace_unedited(out, {out / name: contents for name, contents in files.items()})
