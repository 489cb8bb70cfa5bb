"""`rulec entries`, `undo`, `correct`, `insert` and `remove`."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NoReturn

import click

from rulec.cli.terminal import console
from rulec.diagnostics import listed, problem

if TYPE_CHECKING:
    from rulec.engine.facts import Fact
    from rulec.games.game import Game
    from rulec.storage.ledger import Line

game_argument = click.argument("file", type=console.FILE, metavar="GAME")
preview_option = click.option("--preview", is_flag=True, help="Show the effect; change nothing.")


@click.command()
@game_argument
@click.argument("words", nargs=-1)
@console.json_option
def entries(file: Path, words: Sequence[str], as_json: bool) -> None:
    """List a game's entries with their numbers, or those that WORDS name."""
    from rulec.engine.rulings import ruling_text
    from rulec.explain.lookup import facts_found
    from rulec.games.game import Game

    game = Game.open(file)
    console.messages(game._notices)
    facts = facts_found(game, " ".join(words)) if words else game._ledger.facts
    played = {each.fact.id for each in game._run.steps if each.fact}
    if as_json:
        console.result_json(
            [
                {
                    "entry": each.id,
                    "input": each.input,
                    "arguments": each.arguments,
                    "place": each.place or None,
                    "played": each.id in played,
                }
                for each in facts
            ]
        )
        return
    for fact in facts:
        remarks = [fact.place, "not played" * (fact.id not in played)]
        remark = f"  [{'; '.join(filter(None, remarks))}]" * any(remarks)
        console.result(f"{fact.id:>5}  {' '.join(fact.words.split())}{remark}")
    if not facts:
        console.message("No entry holds these words." if words else "This game has no entries.")
    for ruling in () if words else game._ledger.rulings:
        console.result(ruling_text(ruling))


@click.command()
@game_argument
@preview_option
@console.json_option
def undo(file: Path, preview: bool, as_json: bool) -> None:
    """Take back the latest entry, correction or ruling."""
    from rulec.games import corrections

    change(file, corrections.undoing, preview, as_json)


@click.command()
@game_argument
@click.argument("entry")
@click.argument("values", nargs=-1, required=True)
@preview_option
@console.json_option
def correct(file: Path, entry: str, values: Sequence[str], preview: bool, as_json: bool) -> None:
    """Mend an earlier entry.

    ENTRY is its number, "row 12" of the sheet or a name on it. VALUES are typed as in a game;
    given as name=value, they replace only what they name.
    """
    from rulec.games import corrections

    def lines(game: Game) -> list[Line]:
        old = _one_fact(game, entry)
        return corrections.correcting(
            game, old.id, corrections.typed_like(game, old, _joined(values), True)
        )

    change(file, lines, preview, as_json)


@click.command()
@game_argument
@click.argument("entry")
@click.argument("values", nargs=-1, required=True)
@preview_option
@console.json_option
def insert(file: Path, entry: str, values: Sequence[str], preview: bool, as_json: bool) -> None:
    """Put a missed entry in before ENTRY.

    VALUES are typed as for ENTRY, or for the one before it if ENTRY has none. Another sort of
    entry is given as "INPUT: VALUE, …".
    """
    from rulec.games import corrections

    def lines(game: Game) -> list[Line]:
        later = _one_fact(game, entry)
        facts = game._ledger.facts[: game._ledger.facts.index(later) + 1]
        model = next((each for each in reversed(facts) if each.arguments), later)
        return corrections.inserting(
            game, later.id, corrections.typed_like(game, model, _joined(values))
        )

    change(file, lines, preview, as_json)


@click.command()
@game_argument
@click.argument("entry", nargs=-1, required=True)
@preview_option
@console.json_option
def remove(file: Path, entry: Sequence[str], preview: bool, as_json: bool) -> None:
    """Take an earlier entry out of the game."""
    from rulec.games import corrections

    words = " ".join(entry)
    change(
        file, lambda game: corrections.removing(game, _one_fact(game, words).id), preview, as_json
    )


def change(
    file: Path, make: Callable[[Game], list[Line]], preview: bool, as_json: bool
) -> NoReturn:
    """Makes or previews a change, and says what it does to the game."""
    from rulec.games import corrections
    from rulec.games.game import Game

    with Game.open(file, write=not preview) as game:
        console.messages(game._notices)
        lines = make(game)
        words = corrections.line_words(game, lines[0])
        found = (corrections.preview if preview else corrections.apply)(game, lines)
    if as_json:
        console.result_json({"action": words, "saved": not preview, **found.to_json()})
    else:
        console.result(f"{'Preview, not saved' if preview else 'Saved'}: {words}")
        console.result("\n".join(f"  {each}" for each in found.lines or ["No result changes."]))
    is_waiting = found.waiting_after and not preview
    click.get_current_context().exit(console.WAITING if is_waiting else console.DONE)


def _joined(values: Sequence[str]) -> str:
    """`teams=Jets autographs=1` is two values, and `Jets, QB` needs no quotes."""
    return ", ".join(values) if all("=" in each for each in values) else " ".join(values)


def _one_fact(game: Game, words: str) -> Fact:
    from rulec.explain.lookup import facts_named

    facts = facts_named(game, words)
    if not facts:
        raise problem(f"No entry holds `{words}`.", hint="`rulec entries GAME` lists them.")
    if len(facts) > 1:
        hint = f"Give its number: {listed(str(each.id) for each in facts)}."
        raise problem(f"{len(facts)} entries hold `{words}`.", hint=hint)
    return facts[0]
