"""Parses a `why` question into a subject and an aspect, and dispatches on them."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from rulec import ir
from rulec.diagnostics import did_you_mean, problem
from rulec.english import listed
from rulec.explain import lookup
from rulec.explain.render import Explanation
from rulec.explain.select import Selector
from rulec.games.game import RecordedGame
from rulec.runtime import plain

_FILLER = {"the", "of", "for", "a", "an", "did", "does", "do", "is", "are", "was", "were"}
_FILLER |= {"has", "have", "get", "got", "why", "in"}
_MOST_WORDS = 16
_SHORTEST_TOPIC = 5


def why(game: RecordedGame, words: Sequence[str]) -> Explanation:
    """`words` name a subject, something about it, or both, in either order."""
    selector = Selector(game)
    phrase = " ".join(words).strip().rstrip("?")
    if not phrase:
        selector.of_outcome()
    elif not any(_answer(selector, *each) for each in _readings(phrase)) and not _topic(
        selector, phrase
    ):
        if value := lookup.value_named(game.run, phrase):
            selector.renderer.say(f"There is nothing to tell of {value} so far.")
            return selector.renderer.done()
        ruleset = game.ruleset
        columns = [column.name for report in ruleset.reports for column in report.columns]
        values = [str(value) for table in ruleset.tables for value in table.values]
        advice = (
            "Name a value or a player, `entry 12`, `row 12`, a clause, a report"
            f" ({listed(ruleset.report, 'or', 4)}) or one of its columns."
        )
        hint = lookup.suggestion(game, phrase, [*values, *columns, *ruleset.report], advice)
        raise problem(f"Nothing in this game is called `{phrase[:80]}`.", hint=hint)
    return selector.renderer.done()


def why_cell(game: RecordedGame, report: str, row_index: int, column: str) -> Explanation:
    """`row_index` counts the rows of `game.run.report(report)` from 0."""
    count = len(game.run.report(report))
    declared = game.ruleset.report[report]
    names = [each.name for each in declared.columns]
    if column not in names:
        hint = did_you_mean(column, names, f"Its columns are {listed(names, 'and')}.")
        raise problem(f"The report `{report}` has no column `{column}`.", hint=hint)
    if not 0 <= row_index < count:
        raise problem(f"The report `{report}` has no such row: it has {count}.")
    selector = Selector(game)
    selector.of_cell(selector.provenance.rows(declared)[row_index], names.index(column))
    return selector.renderer.done()


def _readings(phrase: str) -> Iterator[tuple[str, str]]:
    """Yields each way to cut `phrase` into a subject and an aspect of it."""
    yield phrase, ""
    yield "", phrase
    words = [re.sub(r"['’]s?$", "", word) for word in phrase.split()][:_MOST_WORDS]
    words = [word for word in words if word.casefold() not in _FILLER]
    for cut in range(len(words), -1, -1):
        first, second = " ".join(words[:cut]), " ".join(words[cut:])
        yield first, second
        yield second, first


def _answer(selector: Selector, subject: str, aspect: str) -> bool:
    """Tells of `subject`, if these words name anything."""
    game = selector.game
    if not subject:
        return bool(aspect) and (_citation(selector, aspect) or _aspect(selector, aspect, None))
    is_known = not aspect or _is_aspect(game.ruleset, aspect)
    if is_known and (row := lookup.row_named(selector.provenance, subject)):
        names = [plain(each.name) for each in row.report.columns]
        if plain(aspect) in names:
            selector.of_cell(row, names.index(plain(aspect)))
        else:
            selector.of_row(row)
        return True
    if not subject.lstrip("#").isdigit() and (value := lookup.value_named(game.run, subject)):
        if aspect and _aspect(selector, aspect, value):
            return True
        if len(aspect.split()) > 1 or (aspect and not selector.has_results(value)):
            return False
        if aspect:
            selector.renderer.say(
                f"Nothing is called `{aspect}` for {value}. This is what there is."
            )
        return selector.of_value(value)
    if not aspect and (_citation(selector, subject) or _aspect(selector, subject, None)):
        return True
    return is_known and selector.of_facts(lookup.facts_named(game, subject))


def _citation(selector: Selector, words: str) -> bool:
    name, number = lookup.numbered(words) or ("", 0)
    if name == "ruling":
        selector.of_ruling(selector.game.ledger.ruling(number))
        return True
    wanted = words.casefold().removeprefix("clause ")
    for clause in selector.game.ruleset.clauses:
        if clause.id.casefold() == wanted:
            selector.renderer.clause(clause)
            return True
    return False


def _topic(selector: Selector, words: str) -> bool:
    """Words from the title of a report or a clause, such as `Twin Up`."""
    ruleset, wanted = selector.game.ruleset, plain(words)
    if len(wanted) < _SHORTEST_TOPIC:
        return False
    if any(wanted in plain(e.title) and selector.of_report(e, None) for e in selector.summary):
        return True
    for clause in ruleset.clauses:
        if wanted in plain(clause.title):
            selector.renderer.clause(clause)
            return True
    return False


def _aspect(selector: Selector, words: str, value: str | None) -> bool:
    """A report, a column, a state or a definition, perhaps for one value."""
    ruleset = selector.game.ruleset
    names = {plain(words), plain(ir.plural(words))}
    report = lookup.report_named(ruleset, words)
    states = (each for each in ruleset.states if plain(lookup.short_name(each)) in names)
    return (
        (report is not None and selector.of_report(report, value))
        or selector.of_columns(selector.summary, names, value)
        or any(selector.of_state(each, value) for each in states)
        or selector.of_columns(ruleset.reports, names, value)
        or selector.of_definitions(lookup.definitions_named(ruleset, words), value)
    )


def _is_aspect(ruleset: ir.Ruleset, words: str) -> bool:
    names = [column.name for report in ruleset.reports for column in report.columns]
    names += [*(state.name for state in ruleset.states), *ruleset.record]
    return plain(words) in map(plain, names) or bool(lookup.definitions_named(ruleset, words))
