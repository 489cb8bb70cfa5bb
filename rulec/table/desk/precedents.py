"""The open rulings of all saved games, and what the dealer says each was."""

from __future__ import annotations

import functools
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from attrs import evolve

from rulec.compiler import CompiledRules
from rulec.diagnostics import Diagnostic, RulecError, problem
from rulec.engine.display import compact
from rulec.engine.facts import Ruling
from rulec.games.outcome_diff import Party, gains
from rulec.games.replay import saved_games
from rulec.parallel import Progress
from rulec.shop.notes import Owed, read_notebook
from rulec.storage.game_file import GameFile, is_game_file
from rulec.storage.ruling_record import key_of, read_record
from rulec.table.desk.jobs import Job
from rulec.table.desk.state import Visit
from rulec.table.forms import Context
from rulec.table.shop.routes import carry_out_form
from rulec.workflow.drafting import ruling_outcomes
from rulec.workflow.drafting.context import situations_of
from rulec.workflow.suggesting import search


class Needed(NamedTuple):
    """A ruling that the latest version still needs."""

    key: str
    game: Path
    ruling: Ruling
    answer: str
    options: Sequence[str]


def screen(visit: Visit) -> Context:
    job, record = _listing(visit), read_record(visit.folder.path)
    recorded = {each.key for each in record}
    return {
        "job": job,
        "needed": [x for x in job.results.get("needed", ()) if x.key not in recorded],
        "drafted": {each.key for each in visit.draft.notes.precedents},
        "record": record,
    }


def suggestions(visit: Visit) -> Context:
    """An overruled value is taken alone, since the others on that matter may be one-offs."""
    chosen, recorded = _chosen(visit), {each.key for each in read_record(visit.folder.path)}
    alike = [
        each
        for each in _listing(visit).results["needed"]
        if each == chosen
        or (
            each.ruling.definition == chosen.ruling.definition
            and each.key not in recorded
            and not (each.ruling.is_override or chosen.ruling.is_override or visit["alone"])
        )
    ]
    key = visit.adopted.texts, [each.key for each in alike]
    return {
        "job": visit.desk.jobs.of(key, _suggest, visit.adopted, alike),
        "alike": alike,
        "chosen": chosen,
    }


def pick(visit: Visit) -> str:
    job = visit.desk.jobs.latest(_suggest)
    found = job.results["suggestions"].found if job and "suggestions" in job.results else ()
    own = (x for x in found if visit["ruling"] in [each.key for each in x.precedents])
    if not (suggestion := next((x for x in own if x.sentence == visit["sentence"]), None)):
        raise problem("These suggestions are out of date.", hint="Load the page again.")
    search.pick(visit.draft, suggestion)
    visit.next_page = visit.link("review")
    return ""


def one_off(visit: Visit) -> str:
    ruling_outcomes.record(visit.adopted, *_game_and_ruling(visit), "one-off")
    return "It is in the record of rulings, which the book prints. No rule has changed."


def mistake(visit: Visit) -> Context:
    chosen, (game, (ruling,)) = _chosen(visit), _game_and_ruling(visit)
    owed = (
        ruling_outcomes.owed(game, ruling, visit["right"])
        if ruling.is_override or visit["right"]
        else None
    )
    holders: dict[str | None, list[Party]] = {}
    for party in sorted(owed.parties if owed else (), key=lambda each: each.holder is None):
        holders.setdefault(party.holder, []).append(party)
    noted = {each.label.name for _, each in read_notebook().each(Owed) if each.source == chosen.key}
    lacking = gains(owed.parties if owed else ())
    return {"chosen": chosen, "owed": owed, "holders": holders, "gains": lacking, "noted": noted}


def owe(visit: Visit) -> str:
    """The dialog of a mistake stays open, for its other owners."""
    said = carry_out_form(visit.desk.venue, "owe", visit.form)
    if visit["ruling"]:
        visit.next_dialog = {"part": "mistake", "ruling": visit["ruling"], "right": visit["right"]}
    return f"{said} It is under Buyers, and goes on their next slip."


def settle(visit: Visit) -> str:
    ruling_outcomes.record(visit.adopted, *_game_and_ruling(visit), "mistake")
    return "It is noted as a mistake. No rule has changed, and the saved game is as it was played."


def reopen(visit: Visit) -> str:
    ruling_outcomes.reopen(visit.folder.path, [visit["ruling"]])
    return "That ruling is open again."


def games_key(visit: Visit) -> object:
    """It changes with the saved games and their rulings, and not with each card of a live one."""
    # Not `game_files_in`, which opens every file, as the desk asks this at each look.
    folders = visit.desk.venue.folders
    files = (x for each in folders for x in sorted(each.glob("[!.]*")) if x.is_file())
    found = ((x, _ruling_keys(x.absolute(), x.stat().st_mtime_ns)) for x in files)
    return [(path, keys) for path, keys in found if keys is not None]


@functools.lru_cache(maxsize=4096)
def _ruling_keys(path: Path, modified: int) -> tuple[str, ...] | None:
    if not is_game_file(path):
        return None
    try:
        game = GameFile.at(path)
    except RulecError:
        return ()
    return tuple(key_of(game, each) for each in game.ledger.rulings)


def _listing(visit: Visit) -> Job:
    key = visit.adopted.texts, games_key(visit)
    return visit.desk.jobs.of(key, _list, visit.adopted, visit.desk.venue.folders)


def _chosen(visit: Visit) -> Needed:
    job = _listing(visit)
    job.wait()
    for each in job.results.get("needed", ()):
        if isinstance(each, Needed) and each.key == visit["ruling"]:
            return each
    raise problem("That ruling has been withdrawn or settled.", hint="Go back to the open rulings.")


def _game_and_ruling(visit: Visit) -> tuple[GameFile, list[Ruling]]:
    chosen = _chosen(visit)
    game = GameFile.at(chosen.game)
    return game, [game.ledger.ruling(chosen.ruling.id)]


def _list(
    tell: Progress, rules: CompiledRules, folders: Sequence[Path]
) -> Iterator[tuple[str, object]]:
    warnings: list[Diagnostic] = []
    needed = []
    for count, game in enumerate(saved_games(rules, folders, warnings), 1):
        tell(f"Reading {game.path.name}", count, count + 1)
        try:
            situations = situations_of(game.ledger, rules)
        except RulecError as error:
            warnings.append(evolve(error.diagnostics[0], place=str(game.path)))
            continue
        for each in situations:
            options = [compact(x) for x in (each.question and each.question.options) or ()]
            needed.append(
                Needed(
                    key_of(game, each.ruling),
                    game.path,
                    each.ruling,
                    compact(each.ruling.answer),
                    options,
                )
            )
    yield from (("needed", needed), ("problems", warnings))


def _suggest(
    tell: Progress, rules: CompiledRules, alike: Sequence[Needed]
) -> Iterator[tuple[str, object]]:
    tell("Trying rules on made-up games", 0, 1)
    keys, cases = {each.key for each in alike}, []
    for path in dict.fromkeys(each.game for each in alike):
        game = GameFile.at(path)
        cases += [
            (game, x) for x in situations_of(game.ledger, rules) if key_of(game, x.ruling) in keys
        ]
    yield from (("suggestions", each) for each in search.suggestions_for(rules, cases))
