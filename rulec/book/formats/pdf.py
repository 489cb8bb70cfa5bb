"""A book as a PDF. Typst gets the book as JSON, so no text can be taken for markup."""

from __future__ import annotations

import json
from importlib import resources
from typing import Any, Literal, NamedTuple

from rulec.book.document import Book, as_data, coloured
from rulec.diagnostics import problem

Paper = Literal["letter", "a4"]

# A card takes the first (pages, type size) that it fits, and failing all, more pages.
_CARD_FITS = ((1, 10.0), (1, 9.0), (2, 10.0), (2, 9.5), (2, 9.0), (2, 8.5), (2, 8.0), (2, 7.5))


class Pdf(NamedTuple):
    contents: bytes
    pages: int


def as_pdf(book: Book, paper: Paper = "letter") -> Pdf:
    data = as_data(book)
    _colour_logic(data["sections"])
    if book.layout not in ("card", "leaflet"):
        return _typeset(data, paper, 11.0)
    for pages, size in _CARD_FITS:
        if (pdf := _typeset(data, paper, size)).pages <= pages:
            return pdf
    return _typeset(data, paper, 9.0)


def _colour_logic(sections: list[dict[str, Any]]) -> None:
    for section in sections:
        _colour_logic(section["sections"])
        for block in section["blocks"]:
            if lines := block.get("lines"):
                runs = coloured([(each["text"], each["change"]) for each in lines])
                block["lines"] = [x | {"tokens": y} for x, y in zip(lines, runs, strict=True)]


def _typeset(book: object, paper: Paper, size: float) -> Pdf:
    try:
        import typst
    except (ImportError, OSError) as error:
        cause = str(error).partition("\n")[0]
        message = (
            f"No PDF can be made on this computer: the package `typst` does not load ({cause})."
        )
        hint = "`rulec book` can still write a .md or .txt file, to print from another program."
        raise problem(message, hint=hint) from None
    folder = resources.files(__package__) / "typst"
    with resources.as_file(folder / "book.typ") as template:
        job = json.dumps({"book": book, "paper": paper, "size": size})
        compiler = typst.Compiler(template, sys_inputs={"job": job})
        contents = compiler.compile(format="pdf")
        assert isinstance(contents, bytes)
        return Pdf(contents, int(compiler.query("<pages>", field="value", one=True)))
