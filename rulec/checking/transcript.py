"""A made-up game told in the game's own words, and kept as a game file."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from attrs import evolve

from rulec.compiler import Rules
from rulec.engine.codec import IDENTITY, Json
from rulec.engine.facts import Fact, Ruling
from rulec.engine.run import Run
from rulec.runtime import show
from rulec.storage import header
from rulec.storage.journal import Journal
from rulec.storage.ledger import Line, fact_line, ruling_line

Transcript = Sequence[Fact | Ruling]

_FIRST_LINES, _LAST_LINES = 8, 32


def transcript_of(steps: Transcript, run: Run, tells_the_last: bool = True) -> list[str]:
    """Each entry, with what was ruled and announced after it. A long game loses its middle."""
    said: dict[int, list[str]] = {}
    for entry in run.steps:
        said.setdefault(entry.after, []).extend(each.text for each in entry.announcements)

    def lines() -> Iterator[str]:
        latest = 0
        for step in (*steps, None):
            if isinstance(step, Ruling):
                yield f"      {step.question} The dealer rules: {in_words(step.answer)}."
                continue
            if step or tells_the_last:
                yield from (f"      {text}" for text in said.get(latest, ()))
            if step:
                latest = step.id
                yield f"{step.id:>4}. {fact_in_words(step)}"

    story = list(lines())
    if (left_out := len(story) - _FIRST_LINES - _LAST_LINES) > 1:
        story[_FIRST_LINES:-_LAST_LINES] = [f"      … {left_out:,} more lines …"]
    return story


def fact_in_words(fact: Fact) -> str:
    values = list(fact.arguments.values())
    if len(values) == 1:
        return f"{fact.input}: {in_words(values[0])}"
    return f"{fact.input}: {in_words(dict(fact.arguments))}" if values else fact.input


def in_words(value: Json) -> str:
    if isinstance(value, list):
        return " / ".join(map(in_words, value)) or "none"
    if isinstance(value, dict) and IDENTITY in value:
        return f"entry {value[IDENTITY]}"
    if isinstance(value, dict):
        return f"({', '.join(f'{name}: {in_words(each)}' for name, each in value.items())})"
    return '""' if value == "" else show(value)


def facts_in(steps: Transcript) -> list[Fact]:
    return [step for step in steps if isinstance(step, Fact)]


def rulings_in(steps: Transcript) -> list[Ruling]:
    return [step for step in steps if isinstance(step, Ruling)]


def lines_of(steps: Transcript) -> list[Line]:
    return [fact_line("enter", s) if isinstance(s, Fact) else ruling_line(s) for s in steps]


def renumbered(steps: Transcript) -> list[Fact | Ruling]:
    """The same game with its entries numbered from 1, closing the gaps that shrinking left."""
    ids = {fact.id: id for id, fact in enumerate(facts_in(steps), 1)}

    def moved(value: Json) -> Json:
        if isinstance(value, list):
            return [moved(each) for each in value]
        if isinstance(value, Mapping):
            return {k: ids.get(v, 0) if k == IDENTITY else moved(v) for k, v in value.items()}
        return value

    return [
        evolve(step, id=ids[step.id], arguments=moved(step.arguments))
        if isinstance(step, Fact)
        else evolve(step, subject=moved(step.subject), answer=moved(step.answer))
        for step in steps
    ]


def save_game(rules: Rules, steps: Transcript, path: Path) -> None:
    """It is written unplayed, since playing it may fail."""
    Journal.create(path, [header.heading(rules, None), *lines_of(steps)]).close()
