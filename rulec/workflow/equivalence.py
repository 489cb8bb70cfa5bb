"""Checks that two editions of one version referee alike."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from pathlib import Path

from attrs import evolve

from rulec import ir
from rulec.checking.suite import check_rules
from rulec.comparison.divergence import differing_rows
from rulec.compiler import CompiledRules
from rulec.diagnostics import Diagnostic, RulecError
from rulec.engine.autoplay import Lineup, generators_of
from rulec.engine.run import RulesFault, Run, fold
from rulec.engine.status import waiting_of
from rulec.games.replay import saved_games
from rulec.serialise import Json
from rulec.simulation.seeded_games import Series, traced_game
from rulec.versions import Folder

_GAMES = 6


def of_version(old: Folder, new: Folder, version: str) -> list[Diagnostic]:
    """The latest version, which is the one that will be played, is tested furthest."""
    after = CompiledRules.of(new, version)
    before = CompiledRules.of(old, version) if version in old.versions else None
    is_latest = version == new.versions[-1]
    seeds = _GAMES if is_latest else 1
    failures = new_failures(before, after, _GAMES if is_latest else 0)
    return [*failures, *(on_seeds(before, after, seeds) if before else ())]


def new_failures(
    before: CompiledRules | None, after: CompiledRules, games: int
) -> list[Diagnostic]:
    """What fails under `after` alone. With no `games`, only the examples are run."""
    failed = check_rules(after, games, seed=0).failed
    known = check_rules(before, games, seed=0).failed if failed and before else []
    same = {(each.check, each.example or each.message) for each in known}
    return [
        evolve(each.diagnostic, message=f"In version {after.version}: {each.message}")
        for each in failed
        if (each.check, each.example or each.message) not in same
    ]


def on_seeds(before: CompiledRules, after: CompiledRules, seeds: int) -> list[Diagnostic]:
    """The generators take turns."""
    generators = generators_of(before.ruleset)
    for seed in range(seeds):
        lineup = Lineup(generator=generators[seed % len(generators)])
        runs = [_played(Series(each, seed, lineup)) for each in (before, after)]
        if cause := _difference(*runs):
            return [
                Diagnostic(f"Version {after.version} would play seed {seed} differently. {cause}")
            ]
    return []


def on_saved_games(
    old: Folder, new: Folder, named: Iterable[Path], warnings: list[Diagnostic]
) -> Iterator[tuple[Path, Diagnostic | None]]:
    """Compares each game under its own version, or the latest if the folder lacks that one."""
    for file in saved_games(CompiledRules.of(old), named, warnings):
        version = (
            file.header.game.version
            if file.header.game.version in old.versions
            else old.versions[-1]
        )
        runs: list[Run | None] = []
        for folder in (old, new):
            try:
                rules = CompiledRules.of(folder, version)
                runs.append(fold(rules, file.ledger.facts, file.ledger.rulings))
            except RulesFault:
                runs.append(None)
        cause = _difference(*runs)
        message = f"This game would go differently. {cause}"
        yield file.path, Diagnostic(message, place=str(file.path)) if cause else None


def _played(series: Series) -> Run | None:
    try:
        return traced_game(series)
    except RulecError:
        return None


def _difference(before: Run | None, after: Run | None) -> str:
    """A run is None where the rules break down."""
    if before is None or after is None:
        return "" if before is after else "The rules break down in only one edition."
    if after.late and not before.late:
        # A later edition may ship what comes after the end, which decides nothing.
        after = after.rewound(len(before.steps))
    (was, now), _ = differing_rows(before, after)
    if was:
        return f"It had “{was[0]}”, and would have “{now[0]}”."
    if _effects(before, before) != _effects(after, before) or waiting_of(before) != waiting_of(
        after
    ):
        return "Its entries would have other effects."
    return ""


def _effects(run: Run, older: Run) -> list[Json]:
    """A later edition may keep more state than the older one."""
    kept = {ir.PHASE, *older.ruleset.state}
    return [
        run.codec.canonical(x.change, with_identity=True)
        for step in run.steps
        for x in step.effects
        if x.state in kept
    ]
