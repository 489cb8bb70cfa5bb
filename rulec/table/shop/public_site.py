"""The shop's public site: static files that hold no real name, address, amount or secret.

A game reaches it only through its public view, and a buyer only as a screen name. Words that the
dealer typed also pass a veil of every buyer's name and street.
"""

from __future__ import annotations

import functools
import itertools
import re
import unicodedata
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from rulec.book.formats import site
from rulec.cache import cached, stamp_of
from rulec.compiler import CompiledRules, load
from rulec.diagnostics import Diagnostic, notice, problem
from rulec.engine.facts import Ruling
from rulec.engine.privacy import Veil, telling_runs
from rulec.english import counted
from rulec.files import json_bytes, remove, stored_json
from rulec.games.game import RecordedGame
from rulec.live.board import result_of
from rulec.output_files import is_as_written, replace_unedited
from rulec.parallel import Progress
from rulec.runtime import plain
from rulec.shop.season import hits_of, seasons_of
from rulec.shop.shop import Shop
from rulec.shop.summary import GameSummary
from rulec.storage.game_file import GameFile
from rulec.table.record import record_page, veiled
from rulec.table.web import STATIC, draw
from rulec.versions.folders import ruleset_names

_MANIFEST = "site.json"
_LARGEST_MANIFEST = 16_000_000


class PublicGame(NamedTuple):
    record: str
    result: str
    version: str
    rulings: Sequence[Ruling]


class PublicSite(NamedTuple):
    files: dict[str, bytes]
    games: int
    notices: Sequence[Diagnostic]


def public_site(shop: Shop, progress: Progress = lambda *_: None) -> PublicSite:
    if not shop.games:
        raise problem("No game in this folder is finished, so there is nothing to publish.")
    veil, files = _veil_of(shop), {}
    # With a part of its id, a game keeps its page when another of that day is added.
    pages = _named("games", {x.id: f"{x.day} {x.id[:6]} {x.ruleset}" for x in shop.games})
    games = []
    for count, game in enumerate(shop.games):
        progress("Games", count, len(shop.games))
        public = _public(game, veil)
        files[pages[game.id]] = public.record.encode()
        games.append((game, public._replace(record="")))
    books = {}
    for game in {each.ruleset: each for each in shop.games}.values():
        rules, folder = _rules_in_force(game), f"rules/{_slug(game.ruleset)}"
        book = site.pages_of(rules, progress=progress, veil=(own := _beyond(rules, veil)))
        built = site.build(book, rules.ruleset.title, progress)
        files |= {f"{folder}/{name}": contents for name, contents in built.items()}
        books[folder] = rules.ruleset, own
    hits = hits_of(shop)
    buyers = _named("buyers", {x.id: x.public_name for x in sorted(hits, key=lambda x: x.number)})

    def page(name: str, template: str, /, **context: object) -> None:
        top = "../" * name.count("/")
        html = draw(f"site/{template}", top=top, pages=pages, buyers=buyers, **context)
        files[name] = html.encode()

    page("index.html", "games", games=games[::-1])
    page("season.html", "season", seasons=list(seasons_of(shop)))
    page("buyers.html", "buyers", hits=hits)
    page("rules.html", "rules", books=books)
    page("rulings.html", "rulings", games=[each for each in games[::-1] if each[1].rulings])
    for buyer, own_hits in hits.items():
        page(buyers[buyer.id], "buyer", name=buyer.public_name, games=own_hits)
    files["site.css"] = b"".join((STATIC / f"{x}.css").read_bytes() for x in ("board", "site"))
    return PublicSite(files, len(games), [*shop.notices, *_left_out(shop)])


def write_public_site(out: Path, files: dict[str, bytes]) -> None:
    """Replaces an earlier such site, and removes those of its pages that are no more."""
    earlier = _listed(out / _MANIFEST)
    if taken := next((x for x in files if x not in earlier and (out / x).exists()), None):
        hint = "Name a new or empty folder."
        raise problem("The site would replace this file.", place=str(out / taken), hint=hint)
    gone = [out / each for each in earlier if each not in files]
    stale = [each for each in gone if is_as_written(out, each)]
    manifest = json_bytes({"format": 1, "files": sorted(files)})
    replace_unedited(out, {out / x: data for x, data in (files | {_MANIFEST: manifest}).items()})
    for path in stale:
        remove(path)


def _listed(manifest: Path) -> set[str]:
    if not manifest.exists():
        return set()
    hint = "Name a new or empty folder."
    foreign = problem("The site would replace this file.", place=str(manifest), hint=hint)
    with stored_json(manifest, _LARGEST_MANIFEST, foreign, "site", 1) as document:
        return {x for x in document["files"] if re.fullmatch(r"(?:[\w-]+/)*[\w-][\w.-]*", x)}


def _public(summary: GameSummary, veil: Veil) -> PublicGame:
    """Only rulings are veiled, so a new buyer leaves most records as they were."""

    def work(veil: Veil) -> PublicGame:
        game = RecordedGame.open(summary.path)
        own, seen = _beyond(game.rules, veil), game.published()
        used = [x for x in seen.ledger.rulings if x.id in game.run.tracer.used_rulings]
        rulings = [veiled(each, own) for each in used]
        return PublicGame(
            record_page(game, own), result_of(seen.run), game.ruleset.version, rulings
        )

    veil = veil if summary.has_rulings else Veil()
    key = "record", stamp_of(summary.path), sorted(veil.runs), _templates()
    return cached(key, functools.partial(work, veil))


@functools.cache
def _templates() -> list[tuple[str, int, int, int]]:
    return [stamp_of(x) for x in sorted(STATIC.parent.rglob("*.*")) if x.suffix != ".pyc"]


def _veil_of(shop: Shop) -> Veil:
    """A name that is also somebody's screen name is public already."""
    public = {plain(each.screen_name) for each in shop.buyers}
    labels = (label for buyer in shop.buyers for label in buyer.labels.values())
    texts = (x for label in labels for x in (label.name, label.street) if plain(x) not in public)
    return Veil(frozenset(run for text in texts for run in telling_runs(text)))


def _beyond(rules: CompiledRules, veil: Veil) -> Veil:
    """To mask what the base rules say would only point a namesake out."""
    texts = (each.text for each in rules.texts.base + rules.texts.common)
    words = [plain(x) for text in texts for x in re.findall(r"\w+", text)] if veil.runs else []
    return Veil(veil.runs - {*itertools.pairwise(words), *zip(words, strict=True)})


def _rules_in_force(game: GameSummary) -> CompiledRules:
    is_here = game.ruleset in ruleset_names()
    return load(game.ruleset) if is_here else GameFile.at(game.path).compiled()


def _named(folder: str, titles: dict[str, str]) -> dict[str, str]:
    """A page for each title. A game's file name is not used, since it may hold a buyer's."""
    pages: dict[str, str] = {}
    taken: set[str] = set()
    for key, title in titles.items():
        endings = itertools.chain([""], (f"-{each}" for each in itertools.count(2)))
        names = (f"{folder}/{_slug(title)}{each}.html" for each in endings)
        pages[key] = next(each for each in names if each not in taken)
        taken.add(pages[key])
    return pages


def _slug(title: str) -> str:
    """Windows keeps names such as `aux` for its devices."""
    letters = unicodedata.normalize("NFKD", title).encode("ascii", "ignore").decode().lower()
    slug = "-".join(re.findall(r"[a-z0-9]+", letters))[:60]
    return f"{slug}-page".lstrip("-") if len(slug) < 5 else slug


def _left_out(shop: Shop) -> Iterator[Diagnostic]:
    for game in (each for each in shop.shelf.games if each.loose_ends):
        yield notice(f"This game is left out. {game.loose_ends[0]}", place=str(game.path))
    if count := sum(not each.screen_name for each in shop.buyers if each.purchases):
        buyers = counted(count, "buyer has", "buyers have")
        yield notice(f"{buyers} no screen name, and the site gives them only a number.")
