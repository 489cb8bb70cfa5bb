"""The addresses of the buyers' pages. Reading many games is slow, so all of it runs in threads."""

from __future__ import annotations

import datetime
import functools
import tempfile
from collections.abc import Mapping
from pathlib import Path

from starlette.background import BackgroundTask
from starlette.responses import HTMLResponse, JSONResponse, Response, StreamingResponse
from starlette.routing import Route

from rulec.cache import stamp_of
from rulec.diagnostics import RulecError
from rulec.english import counted
from rulec.serialise import short_digest
from rulec.shop.backup import write_backup
from rulec.shop.notes import BUYERS_FILE
from rulec.shop.packing import REPORTS, csv_of
from rulec.shop.shelf import read_shelf
from rulec.shop.shop import Shop, carry_out
from rulec.table.forms import Form
from rulec.table.shop.actions import ACTIONS
from rulec.table.shop.public_site import public_site, write_public_site
from rulec.table.shop.screens import PARTS, SCREENS
from rulec.table.venue import Venue
from rulec.table.web import attachment, disposition, draw, known, threaded, worded

SITE = Path("public-site")
_PATIENCE = 0.8
"""Seconds that a page spends on games which it has not seen, before it shows how far it is."""
_LONGEST_ID = 64


def shop_routes(venue: Venue) -> list[Route]:
    return [
        threaded(f"/shop{path}", functools.partial(handler, venue), method)
        for path, handler, method in (
            ("", _page, "GET"),
            ("/{report}.csv", _download, "GET"),
            ("/backup.zip", _backup, "GET"),
            ("/view/{screen}", _poll, "GET"),
            ("/part/{part}", _part, "POST"),
            ("/do/publish", _publish, "POST"),
            ("/do/{action}", _act, "POST"),
            ("/{screen}", _page, "GET"),
        )
    ]


def carry_out_form(venue: Venue, action: str, form: Form) -> str:
    deed, request = ACTIONS[known(ACTIONS, action)], form.get("request", "")[:_LONGEST_ID]
    return carry_out(read_shelf(venue.game_paths), lambda shop: deed(shop, form), request)


def _page(venue: Venue, parts: Mapping[str, str], form: Form) -> Response:
    screen = known(SCREENS, parts.get("screen", "parcels"))
    titles = {name: title for name, (title, _) in SCREENS.items() if title}
    view = _view(venue, screen, form)
    return HTMLResponse(
        draw("shop/page", venue=venue, screen=screen, titles=titles, form=form, **view)
    )


def _poll(venue: Venue, parts: Mapping[str, str], form: Form) -> Response:
    if form.get("since") == _revision(venue):
        return Response(status_code=204)
    return JSONResponse(_view(venue, known(SCREENS, parts["screen"]), form))


def _view(venue: Venue, screen: str, form: Form) -> dict[str, str]:
    revision, paths = _revision(venue), venue.game_paths
    try:
        if (shelf := read_shelf(paths, _PATIENCE)).unread:
            html = draw("shop/reading", done=len(paths) - shelf.unread, total=len(paths))
            return {"revision": "reading", "html": html}
        shop = Shop(shelf)
        html = draw(f"shop/{screen}", shop=shop, **SCREENS[screen][1](shop, form))
    except RulecError as error:
        html = draw("problem", diagnostics=error.diagnostics)
    return {"revision": revision, "html": html}


def _revision(venue: Venue) -> str:
    files = [*(x for folder in venue.folders for x in folder.glob("[!.]*")), BUYERS_FILE]
    return short_digest(*(stamp_of(each) for each in files if each.is_file()))


def _part(venue: Venue, parts: Mapping[str, str], form: Form) -> Response:
    name, shop = known(PARTS, parts["part"]), venue.shop()
    return JSONResponse({"html": draw(f"shop/{name}", shop=shop, **PARTS[name](shop, form))})


def _act(venue: Venue, parts: Mapping[str, str], form: Form) -> Response:
    return _done(venue, carry_out_form(venue, parts["action"], form), form)


def _publish(venue: Venue, parts: Mapping[str, str], form: Form) -> Response:
    site = public_site(venue.shop())
    write_public_site(SITE, site.files)
    lines = [f"The site of {counted(site.games, 'game')} is in {SITE.absolute()}."]
    lines += (f"{x.place}: {x.message}" if x.place else x.message for x in site.notices)
    return _done(venue, "\n".join(lines), form)


def _done(venue: Venue, said: str, form: Form) -> Response:
    screen = known(SCREENS, form.get("screen", "parcels"))
    return JSONResponse({"said": worded(said), **_view(venue, screen, form)})


def _download(venue: Venue, parts: Mapping[str, str], form: Form) -> Response:
    name, shop = known(REPORTS, parts["report"]), venue.shop()
    # Without the mark Excel misreads accents, and with it an importer the first header.
    encoding = "utf-8" if name == "labels" else "utf-8-sig"
    contents = csv_of(name, shop, shop.parcels).encode(encoding, "replace")
    return attachment(f"{name}-{datetime.date.today()}.csv", contents, "text/csv")


def _backup(venue: Venue, parts: Mapping[str, str], form: Form) -> Response:
    file = tempfile.TemporaryFile()  # noqa: SIM115 (it is closed once it has been sent)
    write_backup(file, venue.game_paths)
    file.seek(0)
    return StreamingResponse(
        iter(functools.partial(file.read, 1 << 20), b""),
        media_type="application/zip",
        headers=disposition(f"rulec-backup-{datetime.date.today()}.zip"),
        background=BackgroundTask(file.close),
    )
