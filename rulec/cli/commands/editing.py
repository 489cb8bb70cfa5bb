"""`rulec entries`, `undo`, `correct`, `insert` and `remove`."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NoReturn

import click

from rulec.cli.terminal import console
from rulec.diagnostics import problem
from rulec.engine.facts import Fact
from rulec.engine.rulings import ruling_text
from rulec.english import listed
from rulec.entries.completion import Sources
from rulec.explain.lookup import facts_found, facts_named
from rulec.games import corrections
from rulec.games.game import RecordedGame
from rulec.games.timing import video_place, when
from rulec.live.piles import reader_for
from rulec.storage.actions import Action

game_argument = click.argument("file", type=console.FILE, metavar="GAME")
preview_option = click.option("--preview", is_flag=True, help="Show the effect; change nothing.")


@click.command()
@game_argument
@click.argument("words", nargs=-1)
@console.json_option
def entries(file: Path, words: Sequence[str], as_json: bool) -> None:
    """List a game's entries with their numbers, or those that WORDS name."""

    game = RecordedGame.open(file)
    console.messages(game.remarks)
    facts = facts_found(game, " ".join(words)) if words else game.ledger.facts
    played, start = game.run.played, game.ledger.stream_start
    if as_json:
        console.result_json(
            [
                {
                    "entry": each.id,
                    "input": each.input,
                    "arguments": each.arguments,
                    "place": each.place or None,
                    "played": each.id in played,
                    "time": each.time or None,
                    "video": video_place(each, start) or None,
                }
                for each in facts
            ]
        )
        return
    for fact in facts:
        remarks = "; ".join(
            filter(None, [fact.place, when(fact, start), "" if fact.id in played else "not played"])
        )
        remark = f"  [{remarks}]" if remarks else ""
        console.result(f"{fact.id:>5}  {' '.join(fact.words.split())}{remark}")
    if not facts:
        console.message("No entry holds these words." if words else "This game has no entries.")
    for ruling in () if words else game.ledger.rulings:
        console.result(ruling_text(ruling))


@click.command()
@game_argument
@preview_option
@console.json_option
def undo(file: Path, preview: bool, as_json: bool) -> None:
    """Take back the latest entry, correction or ruling."""

    change(file, RecordedGame.undoing, preview, as_json)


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

    def actions(game: RecordedGame) -> list[Action]:
        old = _one_fact(game, entry)
        return corrections.correcting(game, old.id, _typed(game, values, old, keep=True))

    change(file, actions, preview, as_json)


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

    def actions(game: RecordedGame) -> list[Action]:
        later = _one_fact(game, entry)
        facts = game.ledger.facts[: game.ledger.facts.index(later) + 1]
        model = next((each for each in reversed(facts) if each.arguments), later)
        return corrections.inserting(game, later.id, _typed(game, values, model))

    change(file, actions, preview, as_json)


@click.command()
@game_argument
@click.argument("entry", nargs=-1, required=True)
@preview_option
@console.json_option
def remove(file: Path, entry: Sequence[str], preview: bool, as_json: bool) -> None:
    """Take an earlier entry out of the game."""

    words = " ".join(entry)
    change(
        file, lambda game: corrections.removing(game, _one_fact(game, words).id), preview, as_json
    )


def change(
    file: Path, make: Callable[[RecordedGame], list[Action]], preview: bool, as_json: bool
) -> NoReturn:
    """Makes or previews a change, and says what it does to the game."""

    with RecordedGame.open(file, write=not preview) as game:
        console.messages(game.remarks)
        actions = make(game)
        words = corrections.described(game, actions)
        found = (corrections.preview if preview else corrections.apply)(game, actions)
    if as_json:
        console.result_json({"action": words, "saved": not preview, **found.to_json()})
    else:
        console.result(f"{'Preview, not saved' if preview else 'Saved'}: {words}")
        console.result("\n".join(f"  {each}" for each in found.lines or ["No result changes."]))
    is_waiting = found.waiting_after and not preview
    click.get_current_context().exit(console.WAITING if is_waiting else console.DONE)


def _typed(game: RecordedGame, values: Sequence[str], like: Fact, keep: bool = False) -> Fact:
    """`teams=Jets autographs=1` is two values, and `Jets, QB` needs no quotes."""
    text = ", ".join(values) if all("=" in each for each in values) else " ".join(values)
    return reader_for(game.run, like, Sources().completer(game.rules)).from_option(text, like, keep)


def _one_fact(game: RecordedGame, words: str) -> Fact:

    facts = facts_named(game, words)
    if not facts:
        raise problem(f"No entry holds `{words}`.", hint="`rulec entries GAME` lists them.")
    if len(facts) > 1:
        hint = f"Give its number: {listed(str(each.id) for each in facts)}."
        raise problem(f"{len(facts)} entries hold `{words}`.", hint=hint)
    return facts[0]
