"""`rulec book`."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

import click

from rulec.cli.terminal import console
from rulec.cli.terminal.progress import jobs_option, progress_shown
from rulec.english import counted
from rulec.parallel import pool

if TYPE_CHECKING:
    from rulec.book.document import Book
    from rulec.book.formats.pdf import Paper


@click.command()
@click.argument("ruleset", metavar="RULESET|GAME")
@click.option("--out", type=console.FILE, help="A .pdf, .md or .txt file, or a folder for a site.")
@click.option("--since", metavar="VERSION", help="Mark what has changed since this version.")
@click.option(
    "--brief", is_flag=True, help="With --since, leave out the clauses that are the same."
)
@click.option("--card", is_flag=True, help="Make the table card instead of the book.")
@click.option("--logic", is_flag=True, help="Print each clause's logic and tests under its text.")
@click.option(
    "--paper",
    type=click.Choice(["letter", "a4"], case_sensitive=False),
    default="letter",
    show_default=True,
    help="The size of a PDF's pages.",
)
@jobs_option
@console.json_option
def book(
    ruleset: str,
    out: Path | None,
    since: str | None,
    brief: bool,
    card: bool,
    logic: bool,
    paper: Paper,
    jobs: int | None,
    as_json: bool,
) -> None:
    """Make the rulebook of any version, or of the rules that a saved game carries.

    With no --out, print it as plain text.
    """
    from rulec.book import compose
    from rulec.book.document import as_data
    from rulec.book.formats import output, site
    from rulec.book.formats.text import as_text
    from rulec.compiler import load
    from rulec.engine.examples.running import untrue_illustrations
    from rulec.storage.game_file import GameFile, is_game_file

    if brief and since is None:
        raise click.UsageError("--brief needs --since VERSION.")
    if card and (logic or since is not None):
        raise click.UsageError("The table card takes neither --logic nor --since.")
    format = output.format_of(out) if out else "text"
    if format == "site" and (card or brief):
        raise click.UsageError("A site already holds the table card and each version's changes.")
    is_game = is_game_file(Path(ruleset)) or Path(ruleset).suffix == ".game"
    rules = GameFile.at(Path(ruleset)).compiled() if is_game else load(ruleset)
    earlier = None if since is None else compose.earlier(rules, since)
    detail: compose.Detail = "machinery" if logic else "prose"

    def composed() -> Book:
        if card:
            return compose.table_card(rules)
        if brief and earlier:
            return compose.changes(rules, earlier, detail=detail)
        if not (logic or earlier):
            return compose.handout(rules)
        return compose.rulebook(rules, detail=detail, since=earlier)

    console.messages(() if card else untrue_illustrations(rules).values())
    about = rules.to_json()
    if out is None and as_json:
        console.result_json(about | as_data(composed()))
    elif out is None:
        console.result(as_text(composed()).rstrip())
        console.message(f"\nFor a book to print, add `--out {rules.name}.pdf`.")
    else:
        pages = None
        if format == "site":
            with pool(jobs) as executor, progress_shown() as progress:
                sources = site.pages_of(rules, paper, earlier, detail, executor, progress)
                output.write_site(out, site.build(sources, rules.ruleset.title, progress))
        else:
            pages = output.write_book(out, composed(), paper)
        if card and pages and pages > 2:
            console.message("The table card is over two pages. Mark fewer clauses for it.")
        if as_json:
            console.result_json(about | {"written": str(out), "format": format, "pages": pages})
        elif format == "site":
            console.result(f"Wrote {out}. Open {out / 'index.html'} in a browser.")
        else:
            console.result(f"Wrote {out} ({counted(pages, 'page')})." if pages else f"Wrote {out}.")
