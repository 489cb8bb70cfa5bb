"""The table's addresses. Handlers never yield while they touch the game, so it needs no lock.

A screen is drawn whole on the server. The page asks for it again when the game's revision moves,
and sends with each change the revision that it saw and an id. The id is stored with the change, so
no request is carried out twice, whatever has crashed in between.
"""

from __future__ import annotations

from collections.abc import Callable

from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import HTMLResponse, JSONResponse, Response
from starlette.routing import Route
from starlette.types import ASGIApp

from rulec import ir
from rulec.diagnostics import RulecError, problem
from rulec.files import command_line
from rulec.live import board
from rulec.table.desk.routes import desk_routes
from rulec.table.desk.state import RulesDesk
from rulec.table.forms import Context, Form
from rulec.table.game_files import TableGame
from rulec.table.guard import SEAT, Guard, is_from_this_computer, seat_link
from rulec.table.home import home_page, home_routes
from rulec.table.record import record_page
from rulec.table.screens import after, entries, overlay, play, ruling_list, setup
from rulec.table.shop.routes import shop_routes
from rulec.table.venue import Venue
from rulec.table.web import attachment, draw, form_of, known, refused, static, worded

_SCREENS: dict[str, tuple[str, Callable[[TableGame], Context]]] = {
    "play": ("Play", play.screen),
    "entries": ("Entries", entries.screen),
    "rulings": ("Rulings", ruling_list.screen),
    "setup": ("Set-up", setup.screen),
    "after": ("After the game", after.screen),
}
# Each is drawn by the template of its name, and leaves the game as it is.
_PARTS: dict[str, Callable[[TableGame, Form], Context]] = {
    "hints": play.hints,
    "card": play.card,
    "why": entries.explain,
    "entry": entries.entry,
    "insertion": entries.insertion,
    "preview": entries.preview,
    "setup-row": setup.row,
}
_LONGEST_ID = 64
# Each gives what to tell the dealer.
_ACTIONS: dict[str, Callable[[TableGame, Form], str]] = {
    "enter": play.enter,
    "draw": play.draw,
    "undo": play.undo,
    "rule": play.rule,
    "edit": entries.edit,
    "override": entries.override,
    "add": setup.add,
    "paste": setup.paste,
    "load": setup.load,
    "reuse": setup.reuse,
    "clear": setup.clear,
    "edit-row": setup.edit_row,
    "settle": setup.settle,
    "version": setup.choose_version,
    "seat": setup.seat,
    "stream": setup.stream,
    "words": setup.words,
}


class _Elsewhere(Exception):
    """The request is for a game that is not the open one."""

    def __init__(self, wanted: str) -> None:
        self.wanted = wanted


def make_app(
    venue: Venue, host: str = "127.0.0.1", token: str | None = None, test_games: int | None = None
) -> ASGIApp:
    """`test_games` is for each draft that the rules desk reviews."""
    pages = _Pages(venue, token)
    routes = [Route("/static/{name}", static), *desk_routes(RulesDesk(venue, test_games))]
    routes += [*shop_routes(venue), *home_routes(venue), *pages.routes()]
    handlers = {RulecError: refused, _Elsewhere: pages.elsewhere}
    return Guard(Starlette(routes=routes, exception_handlers=handlers), host, token)


class _Pages:
    def __init__(self, venue: Venue, token: str | None) -> None:
        self._venue, self._token = venue, token
        self._last_request: tuple[tuple[str, Form], str] | None = None

    def routes(self) -> list[Route]:
        return [
            Route("/overlay", self.overlay),
            Route("/overlay/view", self.overlay_view),
            Route("/view/{screen}", self.view),
            Route("/part/{part}", self.part, methods=["POST"]),
            Route("/do/{action}", self.act, methods=["POST"]),
            Route("/reports/{report}.csv", self.download),
            Route("/record.html", self.record),
            Route("/", self.page),
            Route("/{screen}", self.page),
        ]

    async def page(self, request: Request) -> Response:
        screen = known(_SCREENS, request.path_params.get("screen", "play"))
        if self._venue.live is None and SEAT not in request.scope:
            return await home_page(self._venue)
        live = self._named(request)
        titles = {name: title for name, (title, _) in _SCREENS.items()}
        again = command_line("rulec", "table", live.path)
        view = self._view(live, screen, request)
        return HTMLResponse(
            draw("page", live=live, screen=screen, titles=titles, again=again, **view)
        )

    async def view(self, request: Request) -> Response:
        screen = known(_SCREENS, request.path_params["screen"])
        live = self._live(request, request.query_params)
        if request.query_params.get("since") == live.revision:
            return Response(status_code=204)
        return JSONResponse(self._view(live, screen, request))

    async def overlay(self, request: Request) -> Response:
        live = self._venue.live
        view = _overlay(live, request) if live else dict.fromkeys(("revision", "game", "html"), "")
        return HTMLResponse(draw("overlay-page", live=live, **view))

    async def overlay_view(self, request: Request) -> Response:
        """The stream shows whichever game is open."""
        live = self._venue.live
        if live is None or request.query_params.get("since") == live.revision:
            return Response(status_code=204)
        return JSONResponse(_overlay(live, request))

    async def part(self, request: Request) -> Response:
        name, form = known(_PARTS, request.path_params["part"]), await form_of(request)
        context = _PARTS[name](live := self._live(request, form), form)
        return JSONResponse({"html": draw(name, live=live, form=form, **context)})

    async def act(self, request: Request) -> Response:
        name, form = known(_ACTIONS, request.path_params["action"]), await form_of(request)
        screen, live = known(_SCREENS, form.get("screen", "play")), self._live(request, form)
        screen = "play" if live.is_guest else screen
        id = form.get("request", "")[:_LONGEST_ID]
        is_repeated = self._last_request and self._last_request[0] == (name, form)
        if form.get("revision") == live.revision and not live.game.has_taken(id):
            with live.game.transaction(id):
                said = worded(_ACTIONS[name](live, form))
            self._last_request = (name, form), said
        elif is_repeated and self._last_request:
            said = self._last_request[1]
        elif live.game.has_taken(id):
            said = ""
        else:
            message = "The game had moved on, so this was not entered."
            raise problem(message, hint="Check the last entry, and do it again if it is missing.")
        return JSONResponse({"said": said, **self._view(live, screen, request)})

    async def download(self, request: Request) -> Response:
        live = self._named(request)
        text = board.report_csv(live.seen.run, name := request.path_params["report"])
        # Without the mark Excel misreads accents, and with it an importer the first header.
        is_plain = ir.FOR_IMPORT in live.ruleset.report[name].marks
        contents = text.encode("utf-8" if is_plain else "utf-8-sig", "replace")
        return attachment(f"{live.path.stem}-{name}.csv", contents, "text/csv")

    async def record(self, request: Request) -> Response:
        live = self._named(request)
        return attachment(f"{live.path.stem}.html", record_page(live.game).encode(), "text/html")

    async def elsewhere(self, request: Request, error: Exception) -> Response:
        assert isinstance(error, _Elsewhere)
        seat = request.scope.get(SEAT)
        link = seat_link(self._token, seat) if self._token and seat else ""
        html = draw("elsewhere", live=self._venue.live, wanted=error.wanted, own_link=link)
        return JSONResponse({"elsewhere": html}, 409)

    def _live(self, request: Request, form: Form) -> TableGame:
        """A request that names no game is for whichever is open."""
        live, wanted = self._venue.live, form.get("game", "")
        if live is None or wanted not in ("", live.id):
            raise _Elsewhere(wanted)
        return self._seated(live, request, form)

    def _named(self, request: Request) -> TableGame:
        """The game that a link names, open or not. A seat sees only the open one."""
        wanted = "" if SEAT in request.scope else request.query_params.get("game", "")
        return self._seated(self._venue.game(wanted), request, request.query_params)

    def _seated(self, live: TableGame, request: Request, form: Form) -> TableGame:
        """On a network a side is known by its link. At one screen it is taken at its word."""
        live.is_guest, live.is_on_a_network = SEAT in request.scope, self._token is not None
        live.at_the_screen = request.scope.get(SEAT) if self._token else form.get("side")
        return live

    def _view(self, live: TableGame, screen: str, request: Request) -> dict[str, str]:
        offer = self._venue.unfinished if live.is_untouched and not live.is_guest else None
        token = self._token if is_from_this_computer(request) and not live.is_guest else None
        links = {side: seat_link(token, side) for side in live.people} if token else {}
        try:
            html = draw(screen, live=live, offer=offer, links=links, **_SCREENS[screen][1](live))
        except RulecError as error:
            html = draw("problem", diagnostics=error.diagnostics)
        return {"revision": live.revision, "game": live.id, "html": html}


def _overlay(live: TableGame, request: Request) -> dict[str, str]:
    try:
        html = draw("overlay", live=live, **overlay.screen(live, request.query_params))
    except RulecError:
        html = ""  # The dealer's own screen has the message, which is not for the stream.
    return {"revision": live.revision, "game": live.id, "html": html}
