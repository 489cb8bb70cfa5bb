"""An author's text is never taken for markup, wherever it stands and whatever the format."""

import html
import re
from pathlib import Path

import markdown
import pytest
from markdown_it import MarkdownIt

from rulec.book.document import Paragraph, plain
from rulec.book.formats.markdown import Markdown

TYPED = r"<script>go()</script> #let $x$ *a* _b_ {c} [d](e) `f` &amp; ~g~ // @h \n -- {: .i}"
PLACES = [
    "title", "preface", "part", "clause", "prose", "reading", "key", "cell", "example",
    "argument", "question", "amendment", "reason", "story", "telling", "pictured",
]  # fmt: skip

RULES = """\
language 2
ruleset odd "title PLAIN" version 1.0
    > preface PROSE
part A "part PLAIN"
clause A-1 "clause PLAIN", on the table card
    > prose PROSE
    reading: reading PROSE
    phase the start
    phase the finish
    the game starts in the start
    table tricks, cards to cut out
        | trick: text | wording: text |
        | key CELL | cell CELL |
    the worth is ask the dealer for a number "question TEXT"
    input a word is said
        during the start, the finish
        takes a text called word
    when a word is said
        go to the finish
        end the game if the word is ""
    report said "Said"
        words: "pictured TEXT"
    example "story PLAIN"
        > telling PROSE
        show a picture of said
    example "example PLAIN", for the book
        then a word is said: "argument TEXT"
        expect the game is in the finish
"""
AMENDMENT = """\
amendment 1.1 "amendment PLAIN"
    > reason PROSE
    amend clause A-1
        add text > More.
"""


@pytest.fixture
def odd(cli):
    prose = TYPED.replace("{", "{{").replace("}", "}}")
    spellings = {
        "PLAIN": TYPED.replace("\\", "\\\\"),
        "TEXT": prose.replace("\\", "\\\\"),
        "PROSE": prose,
        "CELL": TYPED,
    }
    Path("odd/amendments").mkdir(parents=True)
    for name, text in (("odd.rules", RULES), ("amendments/1.1.rules", AMENDMENT)):
        spelled = re.sub("|".join(spellings), lambda match: spellings[match[0]], text)
        Path("odd", name).write_text(spelled)
    return "odd"


def visible(page):
    return html.unescape(re.sub("<[^>]*>", "", page))


def missing(text):
    squeezed = "".join(text.split())
    return [place for place in PLACES if "".join([place, *TYPED.split()]) not in squeezed]


def commonmark(text):
    return MarkdownIt("commonmark").enable(["table", "strikethrough"]).render(text)


def python_markdown(text):
    return markdown.markdown(text, extensions=["extra", "admonition"])


def test_plain_text(odd, book):
    assert missing(book(odd)) == []


@pytest.mark.parametrize("render", [commonmark, python_markdown])
@pytest.mark.parametrize("options", [(), ("--logic", "--since", "1.0")])
def test_markdown(render, options, odd, book):
    book(odd, "--out", "odd.md", *options)
    page = render(Path("odd.md").read_text("utf-8"))
    assert missing(visible(page)) == [] and "<script" not in page


def test_pdf(odd, book, read_pdf):
    book(odd, "--out", "odd.pdf")
    assert missing(" ".join(read_pdf(Path("odd.pdf").read_bytes()))) == []


def test_site(odd, book):
    book(odd, "--out", "site")
    page = Path("site/index.html").read_text("utf-8")
    assert missing(visible(page)) == []
    assert f'for a number "question {TYPED[:30]}' in " ".join(visible(page).split())
    for path in Path("site").glob("*.html"):
        assert "<script>go" not in path.read_text("utf-8"), path


@pytest.mark.parametrize("render", [commonmark, python_markdown])
@pytest.mark.parametrize(
    "typed",
    ["# a", "- a", "+ a", "1. a", "2) a", "---", "===", "> a", "!!! a", ": a", "| a |", "[a]: b",
     "```", "~~~", "<!-- a", "![a](b)", "a \\", "*[a]: b", "[^1]"],
)  # fmt: skip
def test_a_paragraph_may_open_with_any_sign(typed, render):
    page = render("Before.\n\n" + Markdown().paragraph(Paragraph(plain(typed))))
    assert re.findall("<[a-z]+", page) == ["<p", "<p"]
    assert visible(page).split("\n")[1] == typed
