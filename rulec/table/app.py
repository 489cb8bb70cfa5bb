"""The table's addresses. Handlers never yield while they touch the game, so it needs no lock.

A screen is drawn whole on the server. The page asks for it again when the game's revision moves,
and sends with each change the revision that it saw, so no request is carried out twice.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from urllib.parse import quote

from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import HTMLResponse, JSONResponse, RedirectResponse, Response
from starlette.routing import Route
from starlette.types import ASGIApp

from rulec.diagnostics import RulecError, problem
from rulec.live import board
from rulec.table.desk.routes import desk_routes
from rulec.table.desk.state import Desk
from rulec.table.forms import Context, Form
from rulec.table.game_files import TableGame
from rulec.table.guard import Guard
from rulec.table.screens import after, entries, play, rulings, setup
from rulec.table.web import draw, form_of, known, refused, static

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


def make_app(
    live: TableGame | None,
    host: str = "127.0.0.1",
    token: str | None = None,
    test_games: int | None = None,
) -> ASGIApp:
    """With no game there is only the rules desk. `test_games` is for each draft that it reviews."""
    routes = [Route("/static/{name}", static), *desk_routes(Desk(live, test_games))]
    routes += _Pages(live).routes() if live else [Route("/", lambda _: RedirectResponse("/rules"))]
    return Guard(Starlette(routes=routes, exception_handlers={RulecError: refused}), host, token)


class _Pages:
    def __init__(self, live: TableGame) -> None:
        self._live = live
        self._last_request: tuple[tuple[str, Form], str] | None = None

    def routes(self) -> list[Route]:
        return [
            Route("/overlay", self.overlay),
            Route("/overlay/view", self.overlay_view),
            Route("/view/{screen}", self.view),
            Route("/part/{part}", self.part, methods=["POST"]),
            Route("/do/{action}", self.act, methods=["POST"]),
            Route("/reports/{report}.csv", self.download),
            Route("/", self.page),
            Route("/{screen}", self.page),
        ]

    async def page(self, request: Request) -> Response:
        screen = known(_SCREENS, request.path_params.get("screen", "play"))
        titles = {name: title for name, (title, _) in _SCREENS.items()}
        return HTMLResponse(self._draw("page", screen=screen, titles=titles, **self._view(screen)))

    async def view(self, request: Request) -> Response:
        screen = known(_SCREENS, request.path_params["screen"])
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
        name, form = known(_PARTS, request.path_params["part"]), await form_of(request)
        work = partial(_PARTS[name], self._live, form)
        context = await run_in_threadpool(work) if name in _SLOW_PARTS else work()
        return JSONResponse({"html": self._draw(name, form=form, **context)})

    async def act(self, request: Request) -> Response:
        name, form = known(_ACTIONS, request.path_params["action"]), await form_of(request)
        screen = known(_SCREENS, form.get("screen", "play"))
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
        return draw(template, live=self._live, **context)
