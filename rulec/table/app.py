"""The table's addresses. Handlers never yield while they touch the game, so it needs no lock.

A screen is drawn whole on the server. The page asks for it again when the game's revision moves,
and sends with each change the revision that it saw, so no request is carried out twice.
"""

from __future__ import annotations

import json
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from urllib.parse import quote

import jinja2
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import HTMLResponse, JSONResponse, Response
from starlette.routing import Route
from starlette.types import ASGIApp

from rulec.diagnostics import RulecError, problem
from rulec.engine.display import cell
from rulec.live import board
from rulec.live.live_game import Unfinished
from rulec.table.forms import Context, Form
from rulec.table.game_files import TableGame
from rulec.table.guard import Guard
from rulec.table.screens import after, entries, play, rulings, setup

_HERE = Path(__file__).parent
_LARGEST_REQUEST = 16_000_000

_MEDIA_TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}

_SCREENS: dict[str, tuple[str, Callable[[TableGame], Context]]] = {
    "play": ("Play", play.screen),
    "entries": ("Entries", entries.screen),
    "rulings": ("Rulings", rulings.screen),
    "setup": ("Set-up", setup.screen),
    "after": ("After the game", after.screen),
}
# Each is drawn by the template of its name, and leaves the game as it is.
_PARTS: dict[str, Callable[[TableGame, Form], Context]] = {
    "hints": play.hints,
    "why": entries.explain,
    "entry": entries.entry,
    "insertion": entries.insertion,
    "preview": entries.preview,
    "review": rulings.review,
}
_SLOW_PARTS = ("review",)
# Each gives what to tell the dealer.
_ACTIONS: dict[str, Callable[[TableGame, Form], str]] = {
    "enter": play.enter,
    "undo": play.undo,
    "rule": play.rule,
    "edit": entries.edit,
    "override": entries.override,
    "copy-rules": rulings.copy_rules,
    "adopt": rulings.adopt,
    "add": setup.add,
    "paste": setup.paste,
    "load": setup.load,
    "reuse": setup.reuse,
    "clear": setup.clear,
    "version": setup.choose_version,
    "seat": setup.seat,
}

_TEMPLATES = jinja2.Environment(
    loader=jinja2.FileSystemLoader(_HERE / "templates"),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
_TEMPLATES.filters.update(grouped=board.grouped, text=cell)


def make_app(live: TableGame, host: str = "127.0.0.1", token: str | None = None) -> ASGIApp:
    pages = _Pages(live)
    routes = [
        Route("/static/{name}", _static),
        Route("/overlay", pages.overlay),
        Route("/overlay/view", pages.overlay_view),
        Route("/view/{screen}", pages.view),
        Route("/part/{part}", pages.part, methods=["POST"]),
        Route("/do/{action}", pages.act, methods=["POST"]),
        Route("/reports/{report}.csv", pages.download),
        Route("/", pages.page),
        Route("/{screen}", pages.page),
    ]
    app = Starlette(routes=routes, exception_handlers={RulecError: _refused})
    return Guard(app, host, token)


class _Pages:
    def __init__(self, live: TableGame) -> None:
        self._live = live
        self._last_request: tuple[tuple[str, Form], str] | None = None

    async def page(self, request: Request) -> Response:
        screen = _known(_SCREENS, request.path_params.get("screen", "play"))
        titles = {name: title for name, (title, _) in _SCREENS.items()}
        return HTMLResponse(self._draw("page", screen=screen, titles=titles, **self._view(screen)))

    async def view(self, request: Request) -> Response:
        screen = _known(_SCREENS, request.path_params["screen"])
        if request.query_params.get("since") == self._live.revision:
            return Response(status_code=204)
        return JSONResponse(self._view(screen))

    async def overlay(self, request: Request) -> Response:
        return HTMLResponse(self._draw("overlay-page", **self._overlay(request)))

    async def overlay_view(self, request: Request) -> Response:
        if request.query_params.get("since") == self._live.revision:
            return Response(status_code=204)
        return JSONResponse(self._overlay(request))

    async def part(self, request: Request) -> Response:
        name, form = _known(_PARTS, request.path_params["part"]), await _form(request)
        work = partial(_PARTS[name], self._live, form)
        context = await run_in_threadpool(work) if name in _SLOW_PARTS else work()
        return JSONResponse({"html": self._draw(name, form=form, **context)})

    async def act(self, request: Request) -> Response:
        name, form = _known(_ACTIONS, request.path_params["action"]), await _form(request)
        screen = _known(_SCREENS, form.get("screen", "play"))
        if form.get("revision") == self._live.revision:
            said = _ACTIONS[name](self._live, form)
            self._last_request = (name, form), said
        elif self._last_request and self._last_request[0] == (name, form):
            said = self._last_request[1]
        else:
            message = "The game had moved on, so this was not entered."
            raise problem(message, hint="Check the last entry, and do it again if it is missing.")
        return JSONResponse({"said": said, **self._view(screen)})

    async def download(self, request: Request) -> Response:
        name = request.path_params["report"]
        file = quote(f"{self._live.path.stem}-{name}.csv")
        return Response(
            # Without the mark, Excel misreads accents.
            board.report_csv(self._live.run, name).encode("utf-8-sig", "replace"),
            media_type="text/csv",
            headers={"Content-Disposition": f"attachment; filename*=UTF-8''{file}"},
        )

    def _view(self, screen: str) -> dict[str, str]:
        try:
            html = self._draw(screen, **_SCREENS[screen][1](self._live))
        except RulecError as error:
            html = self._draw("problem", diagnostics=error.diagnostics)
        return {"revision": self._live.revision, "html": html}

    def _overlay(self, request: Request) -> dict[str, str]:
        try:
            html = self._draw("overlay", **play.overlay(self._live, request.query_params))
        except RulecError:
            html = ""  # The dealer's own screen has the message, which is not for the stream.
        return {"revision": self._live.revision, "html": html}

    def _draw(self, template: str, **context: object) -> str:
        html = _TEMPLATES.get_template(f"{template}.html").render(live=self._live, **context)
        return _encodable(html)


async def _static(request: Request) -> Response:
    """The system's own table of types may call a script plain text, which no page runs."""
    files = {each.name: each for each in (_HERE / "static").iterdir()}
    file = files[_known(files, request.path_params["name"])]
    return Response(file.read_bytes(), media_type=_MEDIA_TYPES[file.suffix])


async def _form(request: Request) -> Form:
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > _LARGEST_REQUEST:
            raise problem(f"This is over the limit of {_LARGEST_REQUEST:,} bytes.")
    try:
        form = json.loads(body)
    except (ValueError, RecursionError):
        form = None
    if not isinstance(form, dict) or not all(isinstance(each, str) for each in form.values()):
        raise problem("This request is not one that the table's page makes.")
    return form


def _known(names: Mapping[str, object], name: str) -> str:
    if name not in names:
        raise HTTPException(404)
    return name


async def _refused(request: Request, error: Exception) -> Response:
    assert isinstance(error, RulecError)
    html = _TEMPLATES.get_template("problem.html").render(diagnostics=error.diagnostics)
    reply = {"problem": _encodable(html), "unfinished": isinstance(error, Unfinished)}
    return JSONResponse(reply, 422)


def _encodable(html: str) -> str:
    """JSON can bring in half a character, which UTF-8 cannot carry out."""
    return html.encode(errors="replace").decode()
