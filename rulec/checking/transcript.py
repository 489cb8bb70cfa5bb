"""A made-up game's facts and rulings: printed, renumbered and saved."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from attrs import evolve

from rulec import ir
from rulec.compiler import CompiledRules
from rulec.engine.display import compact
from rulec.engine.facts import Fact, Ruling
from rulec.engine.run import Run
from rulec.files import numbered_path
from rulec.serialise import Json
from rulec.storage.actions import Action, Enter, MakeRuling
from rulec.storage.game_file import create_game_file, records_of

Transcript = Sequence[Fact | Ruling]

_FIRST_LINES, _LAST_LINES = 8, 32


def transcript_of(steps: Transcript, run: Run, tells_the_last: bool = True) -> list[str]:
    """Tells each entry, with what was ruled and announced after it.

    A long game loses its middle.
    """
    said: dict[int, list[str]] = {}
    for step in run.steps:
        said.setdefault(step.after, []).extend(each.text for each in step.announcements)

    def lines() -> Iterator[str]:
        latest = 0
        for step in (*steps, None):
            if isinstance(step, Ruling):
                yield f"      {step.question} The dealer rules: {compact(step.answer)}."
                continue
            if step or tells_the_last:
                yield from (f"      {text}" for text in said.get(latest, ()))
            if step:
                latest = step.id
                yield f"{step.id:>4}. {step.words}"

    story = list(lines())
    if (left_out := len(story) - _FIRST_LINES - _LAST_LINES) > 1:
        story[_FIRST_LINES:-_LAST_LINES] = [f"      … {left_out:,} more lines …"]
    return story


def facts_in(steps: Transcript) -> list[Fact]:
    return [step for step in steps if isinstance(step, Fact)]


def rulings_in(steps: Transcript) -> list[Ruling]:
    return [step for step in steps if isinstance(step, Ruling)]


def actions_in(steps: Transcript) -> list[Action]:
    return [Enter(each) if isinstance(each, Fact) else MakeRuling(each) for each in steps]


def renumbered(steps: Transcript) -> list[Fact | Ruling]:
    """The same game with its entries numbered from 1, closing the gaps that shrinking left."""
    ids: dict[object, int] = {fact.id: id for id, fact in enumerate(facts_in(steps), 1)}

    def moved(value: Json) -> Json:
        if isinstance(value, list):
            return [moved(each) for each in value]
        if isinstance(value, Mapping):
            return {k: ids.get(v, 0) if k == ir.IDENTITY else moved(v) for k, v in value.items()}
        return value

    return [
        evolve(step, id=ids[step.id], arguments={k: moved(v) for k, v in step.arguments.items()})
        if isinstance(step, Fact)
        else evolve(step, subject=[*map(moved, step.subject)], answer=moved(step.answer))
        for step in steps
    ]


def save_failure(rules: CompiledRules, steps: Transcript, check: str, folder: Path) -> Path:
    """Keeps a game that fails a check as a new file, which `rulec play` runs."""
    stem = f"{rules.name}-{rules.version}-{check}"
    safe = "".join(each if each.isalnum() or each == "." else "-" for each in stem)
    folder.mkdir(parents=True, exist_ok=True)
    save_game(rules, steps, path := numbered_path(folder, safe, ".game"))
    return path


def save_game(rules: CompiledRules, steps: Transcript, path: Path) -> None:
    """It is written unplayed, since playing it may fail."""
    create_game_file(path, rules, None, records_of(actions_in(steps))).close()
