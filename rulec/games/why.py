"""Why a game came out as it did: the clauses, amendments, rulings and entries behind a value."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from rulec import ir
from rulec.diagnostics import did_you_mean, listed, problem
from rulec.games import subjects
from rulec.games.accounts import Accounts
from rulec.games.game import Game
from rulec.games.telling import Explanation
from rulec.runtime import plain

_FILLER = {"the", "of", "for", "a", "an", "did", "does", "do", "is", "are", "was", "were"}
_FILLER |= {"has", "have", "get", "got", "why", "in"}
_MOST_WORDS = 16
_SHORTEST_TOPIC = 5


def why(game: Game, words: Sequence[str]) -> Explanation:
    """`words` name a subject, something about it, or both, in either order."""
    accounts = Accounts(game)
    phrase = " ".join(words).strip().rstrip("?")
    if not phrase:
        accounts.of_outcome()
    elif not any(_answer(accounts, *each) for each in _readings(phrase)) and not _topic(
        accounts, phrase
    ):
        ruleset = game.rules._ir
        columns = [column.name for report in ruleset.reports for column in report.columns]
        values = [str(ir.plain_value(r.cells[0])) for t in ruleset.tables for r in t.rows]
        advice = (
            "Name a value or a player, `entry 12`, `row 12`, a clause, a report"
            f" ({listed(ruleset.report, 'or', 4)}) or one of its columns."
        )
        hint = subjects.suggestion(game, phrase, [*values, *columns, *ruleset.report], advice)
        raise problem(f"Nothing in this game is called `{phrase[:80]}`.", hint=hint)
    return accounts.teller.done()


def why_cell(game: Game, report: str, row_index: int, column: str) -> Explanation:
    """`row_index` counts the rows of `game.report(report)` from 0."""
    count = len(game.report(report))
    declared = game.rules._ir.report[report]
    names = [each.name for each in declared.columns]
    if column not in names:
        hint = did_you_mean(column, names, f"Its columns are {listed(names, 'and')}.")
        raise problem(f"The report `{report}` has no column `{column}`.", hint=hint)
    if not 0 <= row_index < count:
        raise problem(f"The report `{report}` has no such row: it has {count}.")
    accounts = Accounts(game)
    accounts.of_cell(accounts.trail.rows(declared)[row_index], names.index(column))
    return accounts.teller.done()


def _readings(phrase: str) -> Iterator[tuple[str, str]]:
    """Each way to cut `phrase` into a subject and an aspect of it."""
    yield phrase, ""
    yield "", phrase
    words = [re.sub(r"['’]s?$", "", word) for word in phrase.split()][:_MOST_WORDS]
    words = [word for word in words if word.casefold() not in _FILLER]
    for cut in range(len(words), -1, -1):
        first, second = " ".join(words[:cut]), " ".join(words[cut:])
        yield first, second
        yield second, first


def _answer(accounts: Accounts, subject: str, aspect: str) -> bool:
    """Tells of `subject`, if these words name anything."""
    game = accounts.game
    if not subject:
        return bool(aspect) and (_citation(accounts, aspect) or _aspect(accounts, aspect, None))
    is_known = not aspect or _is_aspect(game.rules._ir, aspect)
    if is_known and (row := subjects.row_named(accounts.trail, subject)):
        names = [plain(each.name) for each in row.report.columns]
        if plain(aspect) in names:
            accounts.of_cell(row, names.index(plain(aspect)))
        else:
            accounts.of_row(row)
        return True
    if not subject.lstrip("#").isdigit() and (value := subjects.value_named(game._run, subject)):
        if aspect and _aspect(accounts, aspect, value):
            return True
        if len(aspect.split()) > 1 or (aspect and not accounts.has_results(value)):
            return False
        if aspect:
            accounts.teller.say(f"Nothing is called `{aspect}` for {value}. This is what there is.")
        return accounts.of_value(value)
    if not aspect and (_citation(accounts, subject) or _aspect(accounts, subject, None)):
        return True
    return is_known and accounts.of_facts(subjects.facts_named(game, subject))


def _citation(accounts: Accounts, words: str) -> bool:
    name, number = subjects.numbered(words) or ("", 0)
    if name == "ruling":
        accounts.of_ruling(subjects.ruling_numbered(accounts.game, number))
        return True
    wanted = words.casefold().removeprefix("clause ")
    for clause in accounts.game.rules._ir.clauses:
        if clause.id.casefold() == wanted:
            accounts.teller.clause(clause)
            return True
    return False


def _topic(accounts: Accounts, words: str) -> bool:
    """Words from the title of a report or a clause, such as `Twin Up`."""
    ruleset, wanted = accounts.game.rules._ir, plain(words)
    if len(wanted) < _SHORTEST_TOPIC:
        return False
    if any(wanted in plain(e.title) and accounts.of_report(e, None) for e in accounts.summary):
        return True
    for clause in ruleset.clauses:
        if wanted in plain(clause.title):
            accounts.teller.clause(clause)
            return True
    return False


def _aspect(accounts: Accounts, words: str, value: str | None) -> bool:
    """A report, a column, a state or a definition, perhaps for one value."""
    ruleset = accounts.game.rules._ir
    names = {plain(words), plain(ir.plural(words))}
    report = subjects.report_named(ruleset, words)
    states = (each for each in ruleset.states if plain(each.name.rpartition(" is ")[2]) in names)
    return (
        (report is not None and accounts.of_report(report, value))
        or accounts.of_columns(accounts.summary, names, value)
        or any(accounts.of_state(each, value) for each in states)
        or accounts.of_columns(ruleset.reports, names, value)
        or accounts.of_definitions(subjects.definitions_named(ruleset, words), value)
    )


def _is_aspect(ruleset: ir.Ruleset, words: str) -> bool:
    names = [column.name for report in ruleset.reports for column in report.columns]
    names += [*(state.name for state in ruleset.states), *ruleset.record]
    return plain(words) in map(plain, names) or bool(subjects.definitions_named(ruleset, words))
