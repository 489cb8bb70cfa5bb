import json
from pathlib import Path

import pytest


@pytest.mark.parametrize(
    ("name", "format", "opening"),
    [
        ("a.PDF", "pdf", b"%PDF"),
        ("new/a.md", "markdown", b"# The Snail Race"),
        ("a.txt", "text", b"The Snail Race"),
    ],
)
def test_the_ending_gives_the_format(name, format, opening, race, book):
    result = json.loads(book("race", "--out", name, "--json"))
    assert (result["version"], result["format"], result["written"]) == ("1.2", format, name)
    assert Path(name).read_bytes().startswith(opening)


def test_with_no_out_the_text_is_printed_and_nothing_is_written(race, book):
    assert book("race").startswith("The Snail Race\n")
    assert [path.name for path in Path().iterdir()] == ["rulesets"]


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        (["--out", "a.docx"], "cannot be written as `.docx`"),
        (["--out", "notes"], "its name gives no format"),
        (["--out", "notes/a.txt"], "notes"),
        (["--since", "0.9"], "Name 1.0, 1.1 or 1.2"),
        (["--since", "league@1.0"], "no earlier version league@1.0"),
        (["--brief"], "needs --since"),
        (["--card", "--logic"], "neither --logic"),
        (["--card", "--out", "site"], "already holds"),
        (["--paper", "a3"], "a3"),
    ],
)
def test_bad_usage_is_explained(arguments, complaint, race, cli):
    Path("notes").write_text("Mine.")
    result = cli("book", "race", *arguments)
    assert result.exit_code == 2 and complaint in result.stderr
    assert Path("notes").read_text() == "Mine."


def test_a_later_version_is_not_an_earlier_one(race, cli):
    assert "no earlier version 1.2" in cli("book", "race@1.1", "--since", "1.2").stderr


def test_a_card_needs_marked_clauses(race, cli):
    rules = race / "race.rules"
    rules.write_text(rules.read_text().replace(", on the table card", ""))
    result = cli("book", "race", "--card")
    assert result.exit_code == 2 and "on the table card" in result.stderr


def test_a_card_that_cannot_fit_says_so(draft, cli):
    draft("    amend clause R-1\n" + "\n\n".join(["        > " + "Crawl on. " * 150] * 30))
    result = cli("book", "race@draft", "--card", "--out", "card.pdf")
    assert result.exit_code == 0 and "over two pages" in result.stderr


def test_a_site_replaces_only_an_earlier_site(race, cli, book):
    folder = Path("race-1.0")
    folder.mkdir()
    (folder / "index.html").write_text("Mine.")
    result = cli("book", "race@1.0", "--out", folder)
    assert result.exit_code == 2 and "index.html" in result.stderr
    assert [path.read_text() for path in folder.iterdir()] == ["Mine."]

    (folder / "index.html").rename(folder / "mine.html")
    book("race@1.0", "--out", folder)
    book("race@1.1", "--out", folder)
    assert (folder / "mine.html").read_text() == "Mine."
    assert "The track is 10 inches" in (folder / "index.html").read_text("utf-8")
