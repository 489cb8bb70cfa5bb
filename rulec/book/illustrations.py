"""Worked examples for players. Every figure and picture comes from really running one."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator, Sequence

from attrs import evolve

from rulec import ir, runtime
from rulec.book.document import Illustration, Picture, Scene, plain
from rulec.book.drawing.pictures import picture_of, sum_picture
from rulec.compiler import CompiledRules
from rulec.diagnostics import RulecError
from rulec.engine.autoplay import Autoplayer
from rulec.engine.examples.running import run_example
from rulec.engine.run import Run, fold
from rulec.live import board

_SAMPLED_ENTRIES = 6, 30
"""A sampled turn comes after the first so many entries, and is looked for up to the second."""


def illustrations(rules: CompiledRules, clause: ir.Clause) -> Iterator[Illustration]:
    """Yields a clause's illustrations, except any that an amendment has made untrue."""
    for example in rules.ruleset.illustrations:
        if example.origin.clause == clause.id and (scenes := scenes_of(rules, example)):
            yield Illustration(plain(example.name), scenes)


def sampled_turn(rules: CompiledRules) -> Illustration | None:
    """Illustrates one entry of a made-up game, for rules that tell no example themselves."""
    least, most = _SAMPLED_ENTRIES
    with contextlib.suppress(RulecError, runtime.Fault):
        run, found = fold(rules, []), None
        player = Autoplayer(run.ruleset, type(run.machine), None)
        player.start(1)
        for id in range(1, most + 1):
            before, played = _board(run), len(run.steps)
            fact = None if run.is_held_up else player.next_fact(run)
            if fact is None or run.offer(evolve(fact, id=id)) or run.is_held_up:
                break
            said = [each.text.strip() for step in run.steps[played:] for each in step.announcements]
            if said and before and (after := _board(run)) != before:
                scenes = Scene(plain("Before."), before), Scene(plain(" ".join(said)), after)
                found = Illustration(plain("A moment of a made-up game"), scenes)
            if run.is_over or (found and id >= least):
                break
        return found
    return None


def _board(run: Run) -> tuple[Picture, ...]:
    public = (
        x for x in board.panels(run, ir.ON_THE_TABLE) if not run.ruleset.report[x.report].is_private
    )
    return tuple(map(picture_of, [*public][:3]))


def scenes_of(rules: CompiledRules, example: ir.Example) -> tuple[Scene, ...]:
    """Plays an illustration into scenes. It has none if it no longer holds."""
    scenes: list[Scene] = []

    def hear(run: Run, words: str, reports: Sequence[str], sums: Sequence[str]) -> None:
        if words or not scenes:
            scenes.append(Scene(plain(words)))
        panels = (board.panel_of(run, name) for name in reports)
        pictures = *(picture_of(each) for each in panels if each.rows), *_sums(run, sums)
        scenes[-1] = evolve(scenes[-1], pictures=scenes[-1].pictures + pictures)

    return () if run_example(rules, example, audience=hear).failure else tuple(scenes)


def _sums(run: Run, names: Sequence[str]) -> Iterator[Picture]:
    """Draws each sum as it was last worked out."""
    for name in names:
        ids = {x.id for x in run.ruleset.definitions if x.name.casefold() == name}
        latest = (x for step in reversed(run.steps) for x in step.all_evaluations())
        if found := next((x for x in latest if x.name in ids and x.adjustments), None):
            yield sum_picture(name, found)
