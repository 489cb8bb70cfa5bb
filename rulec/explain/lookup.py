"""Resolves a person's words to an entry, a report's row, a kind's value or a definition."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence

from rulec import ir
from rulec.diagnostics import did_you_mean, problem
from rulec.engine.facts import Fact
from rulec.engine.run import Run
from rulec.explain.provenance import Provenance, ReportRow
from rulec.games.game import RecordedGame
from rulec.runtime import plain
from rulec.serialise import texts_of

_NUMBERED = re.compile(r"(.*?)[\s#]*(?<![^\s#])([0-9]{1,9})")


def numbered(words: str) -> tuple[str, int] | None:
    """`play 14` as ("play", 14), and `14` as ("", 14)."""
    match = _NUMBERED.fullmatch(words.strip())
    return (match[1].casefold(), int(match[2])) if match else None


def facts_named(game: RecordedGame, words: str) -> list[Fact]:
    """The entries meant by `12`, `entry 12`, `row 12` of a sheet, or words that they hold."""
    facts = game.ledger.facts
    match numbered(words):
        case ("" | "entry", number) if number in game.withheld:
            raise problem(f"Entry {number} cannot be told while a choice is face down.")
        case ("" | "entry", number):
            return [game.ledger.fact(number)]
        case ("row", number):
            rows = [each for each in facts if each.is_from_row(number)]
            rows = [each for each in rows if not game.run.is_setup(each)] or rows
            if not rows:
                hint = "Rows are numbered as a spreadsheet shows them, with the headers in row 1."
                raise problem(f"No entry of this game comes from row {number}.", hint=hint)
            return [each for each in rows if each.arguments] or rows
    wanted = plain(words)
    exact = [each for each in facts if wanted and wanted in map(plain, texts_of(each.arguments))]
    return exact or facts_holding(facts, words)


def facts_found(game: RecordedGame, words: str) -> list[Fact]:
    """A search, which takes parts of words too."""
    if (numbered(words) or ("-", 0))[0] in ("", "entry", "row"):
        return facts_named(game, words)
    parts = _words(words)
    return [each for each in game.ledger.facts if all(part in plain(each.words) for part in parts)]


def facts_holding(facts: Iterable[Fact], words: str) -> list[Fact]:
    """The facts in which each of `words` is a word."""
    wanted = _words(words)
    return [each for each in facts if wanted and wanted <= _words(each.words)]


def value_named(run: Run, words: str) -> str | None:
    """The value of some kind that `words` spell, by its name or another."""
    kinds = [ir.Type("kind", table.name) for table in run.ruleset.tables if table.is_kind]
    for spelling in (words, plain(words)):
        for kind in kinds:
            if value := run.codec.spellings(kind).get(spelling):
                return value
    return None


def report_named(ruleset: ir.Ruleset, words: str) -> ir.Report | None:
    """`play` names the report `plays` too."""
    wanted = {plain(words), plain(ir.plural(words))} if plain(words) else set()
    by_name = [each for each in ruleset.reports if plain(each.name) in wanted]
    return next(iter(by_name or [e for e in ruleset.reports if plain(e.title) in wanted]), None)


def row_named(provenance: Provenance, words: str) -> ReportRow | None:
    """`play 14` is the fourteenth row of the report `plays`."""
    name, number = numbered(words) or ("", 0)
    if report := report_named(provenance.ruleset, name.removesuffix(" row")):
        rows = provenance.rows(report)
        if not 1 <= number <= len(rows):
            raise problem(f"There is no {name} {number}: `{report.name}` has {len(rows)} rows.")
        return rows[number - 1]
    return None


def definitions_named(ruleset: ir.Ruleset, words: str) -> list[ir.Definition]:
    wanted = _bare(words)
    return [
        each
        for each in ruleset.definitions
        if not each.overridden
        if wanted in (_bare(each.id), _bare(each.name), _bare(short_name(each)))
    ]


def short_name(named: ir.Definition | ir.State) -> str:
    """`short`, of `pack is short`."""
    return named.predicate.word if named.predicate else named.name


def suggestion(game: RecordedGame, words: str, others: Sequence[str], otherwise: str) -> str:
    texts = {text for fact in game.ledger.facts for text in texts_of(fact.arguments)}
    return did_you_mean(words, [*texts, *others], otherwise)


def _bare(name: str) -> list[str]:
    return [word for word in name.casefold().split() if word not in ("the", "a", "an")]


def _words(text: str) -> set[str]:
    return set(map(plain, re.split(r"[\s,:/()]+", text))) - {""}
