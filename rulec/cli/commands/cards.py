"""`rulec cards`: check that a product is ready for a game, and remember its files for all games."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

import click

from rulec.cli.terminal import console, options
from rulec.compiler import CompiledRules, load
from rulec.diagnostics import RulecError
from rulec.english import counted
from rulec.entries.completion import terms_of
from rulec.versions.folders import ruleset_names

if TYPE_CHECKING:
    from rulec.cards.catalogue import Catalogue
    from rulec.cards.checklists.summary import Summary
    from rulec.cards.questions import ProductQuestion
    from rulec.tabular.completing import Reply

_FILE = click.Path(path_type=Path, dir_okay=False)


@click.command()
@click.option("--players", type=_FILE, help="nflverse's table of players, or your own.")
@click.option("--checklist", type=_FILE, help="A product's checklist, as CSV or XLSX.")
@click.option("--trades", type=_FILE, help="nflverse's table of trades, or your own.")
@click.option(
    "--for",
    "ruleset",
    metavar="RULESET",
    help="Read the checklist by these rules' teams. By default, by those that fit it.",
)
@options.reply
@click.option("--remember", is_flag=True, help="Use the files given here in every later game.")
@click.option("--forget", is_flag=True, help="Stop using the remembered files.")
@console.json_option
def cards(
    players: Path | None,
    checklist: Path | None,
    trades: Path | None,
    ruleset: str | None,
    reply: Reply,
    remember: bool,
    forget: bool,
    as_json: bool,
) -> None:
    """Show whether a product is ready for a game: what is understood, and what is in doubt."""
    from attrs import asdict

    from rulec.cards import settings
    from rulec.cards.catalogue import Catalogue
    from rulec.cards.checklists.summary import Summary

    given = dict(zip(settings.KINDS, (players, checklist, trades), strict=True))
    if remember and (forget or not any(given.values())):
        raise click.UsageError("--remember needs --players, --checklist or --trades, not --forget.")
    if forget:
        settings.forget()
        console.message("No file is remembered now.")
    files = {kind: path or settings.chosen(kind) for kind, path in given.items()}
    catalogue = Catalogue(files["players"], files["checklist"], files["trades"])
    if rules := load(ruleset) if ruleset else _better_rules(catalogue):
        catalogue = catalogue.under(terms_of(rules))
        console.message(f"The teams are those of {rules.name}.")
    if remember:
        settings.remember({kind: path for kind, path in given.items() if path})
        console.message(f"Remembered for all games, in {settings.settings_file()}.")
    if answers := catalogue.answered(reply):
        catalogue.settle(answers)
        console.message(f"Saved for this product, in {catalogue.answers.path}.")
    summary = Summary.of(catalogue.checklist) if catalogue.checklist else None
    count = len(catalogue.directory.players) if catalogue.directory else None
    if as_json:
        names = {kind: path and str(path) for kind, path in files.items()}
        result: dict[str, object] = {
            "files": names,
            "players": count,
            "checklist": summary and asdict(summary),
        }
        result["questions"] = [
            {"about": each.topic.about, "subject": each.topic.subject}
            | {"why": each.why, "taken": each.guess, "cards": len(each.rows)}
            | {"answer": each.answer}
            for each in catalogue.questions
        ]
        click.echo(console.json_text(result, indent=2))
        return
    lines = [f"{kind + ':':<11}{path or 'none'}" for kind, path in files.items()]
    if count is not None:
        lines += ["", f"{count:,} players."]
    if summary:
        lines += [*_described(summary), *_asked(catalogue.questions)]
    elif catalogue.questions:
        lines += [*_asked(catalogue.questions)][:-1]
    console.result("\n".join(lines))


def _better_rules(catalogue: Catalogue) -> CompiledRules | None:
    """For a checklist that is mostly not football: the rules under which most of it is read."""
    if (checklist := catalogue.checklist) is None or len(checklist.cards) > len(checklist.listed):
        return None
    best, most = None, checklist.count_of_teams_known
    for name in ruleset_names():
        with suppress(RulecError):
            other = catalogue.under(terms_of(rules := load(name))).checklist
            if other and (count := other.count_of_teams_known) > most:
                best, most = rules, count
    return best


def _asked(questions: Sequence[ProductQuestion]) -> Iterator[str]:
    from rulec.cards.questions import grouped

    for title, group in grouped(questions).items():
        yield f"\n{title}:"
        for each in group:
            guess = f" The guess is {each.guess}." if each.guess else ""
            said = each.answer or f"{each.why}{guess} ({counted(len(each.rows), 'card')})"
            yield f"  {each.topic.subject}: {said}"
    still_open = [each for each in questions if not each.answer]
    if not still_open:
        yield "\nReady: nothing is in doubt."
        return
    yield f"\nNot ready: {counted(len(still_open), 'question is', 'questions are')} open."
    for each in {x.topic.about: x for x in reversed(still_open)}.values():
        yield f"  To answer one: {each.option}"
    if guesses := sum(bool(each.guess) for each in still_open):
        yield f"  To take the {guesses:,} guessed, but for any that you settle: --confirm"
    yield "  They are also under Set-up at the table, and each is asked when its card is pulled."


def _described(summary: Summary) -> Iterator[str]:
    yield (
        f"\n{summary.rows:,} rows: {summary.cards:,} cards, {summary.repeats:,} repeats of them, "
        f"{summary.headings:,} headings and {summary.listed:,} not understood."
    )
    for title, findings in (
        ("Not understood", summary.reasons),
        ("Notes", summary.corrections),
    ):
        if findings:
            yield f"\n{title}:"
            yield from (f"  {finding.where}: {finding.text}" for finding in findings)
    by_ground = defaultdict(list)
    for signed in summary.signed:
        by_ground[signed.known_by].append(f"  {signed.cards:>5}  {signed.name}")
    for ground, lines in by_ground.items():
        yield f"\nCards taken as signed, by {ground}:"
        yield from lines
