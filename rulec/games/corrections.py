"""Changes that reach back into a game, as lines for its ledger, and what each would do."""

from __future__ import annotations

from collections.abc import Sequence

from attrs import evolve

from rulec.diagnostics import problem
from rulec.engine.facts import Fact
from rulec.entries import slots
from rulec.explain.lookup import fact_numbered, ruling_numbered
from rulec.games.game import Game
from rulec.games.outcome_diff import Differences, differences
from rulec.storage.ledger import Line, fact_line


def correcting(game: Game, number: int, fact: Fact) -> list[Line]:
    """The entry keeps its number, and so whatever is attached to it."""
    old = fact_numbered(game, number)
    if (fact.input, fact.arguments) == (old.input, old.arguments):
        raise problem(f"Entry {number} already says this: {old.words}.")
    return [fact_line("correct", evolve(fact, id=number, place=old.place))]


def inserting(game: Game, before: int, fact: Fact) -> list[Line]:
    fact_numbered(game, before)
    return [fact_line("enter", game._ledger.numbered([fact])[0], before)]


def removing(game: Game, number: int) -> list[Line]:
    return [{"remove": fact_numbered(game, number).id}]


def withdrawing(game: Game, number: int) -> list[Line]:
    return [{"withdraw": ruling_numbered(game, number).id}]


def undoing(game: Game) -> list[Line]:
    return game._undoing()


def preview(game: Game, lines: Sequence[Line]) -> Differences:
    """Changes nothing. It refuses what `apply` would."""
    return differences(game._run, game._preview(lines))


def apply(game: Game, lines: Sequence[Line]) -> Differences:
    run = game._preview(lines)
    found = differences(game._run, run)
    game._write(lines, run)
    return found


def typed_like(game: Game, model: Fact, text: str, keep: bool = False) -> Fact:
    """Reads `INPUT: VALUES`, or just the values of an entry of the same input as `model`.

    With `keep`, values that are all given as `name=value` replace only those of `model`.
    """
    run = game._run
    name = " ".join(text.partition(":")[0].casefold().split())
    if name in map(str.casefold, run.ruleset.input):
        return slots.read_entry(run, text)
    if model.input not in run.ruleset.input:
        raise problem(f"These rules have no `{model.input}`.", hint='Give it as "INPUT: VALUE, …".')
    return slots.read_values(run, run.ruleset.input[model.input], text, model if keep else None)


def line_words(game: Game, line: Line) -> str:
    """What a line of the ledger does, for someone about to make it or take it back."""
    match line:
        case {"undo": _}:
            return f"take back: {line_words(game, game._ledger.actions[-1])}"
        case {"enter": fact, "before": before}:
            return f"insert entry {fact['id']} before entry {before} ({Fact(**fact).words})"
        case {"enter": fact}:
            return f"entry {fact['id']} ({Fact(**fact).words})"
        case {"correct": fact}:
            return f"correct entry {fact['id']} ({Fact(**fact).words})"
        case {"remove": number}:
            words = [f" ({each.words})" for each in game._ledger.facts if each.id == number]
            return f"remove entry {number}{''.join(words)}"
        case {"withdraw": number}:
            return f"withdraw ruling {number}"
    return f"ruling {line['rule']['id']} ({line['rule']['question']})"
