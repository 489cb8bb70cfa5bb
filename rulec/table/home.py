"""The home page: the dealer's games, a new one, and the way to the rules."""

from __future__ import annotations

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import HTMLResponse, JSONResponse, Response
from starlette.routing import Route

from rulec.table.screens import setup
from rulec.table.venue import Venue
from rulec.table.web import draw, form_of


def home_routes(venue: Venue) -> list[Route]:
    async def page(request: Request) -> Response:
        return await home_page(venue)

    async def choose(request: Request) -> Response:
        form = await form_of(request)
        if "ruleset" in form:
            live = venue.start(form["ruleset"])
            if any(name.startswith("side:") for name in form):
                setup.seat(live, form)
        else:
            venue.open(form.get("open", ""))
        return JSONResponse({"next": "/play"})

    return [Route("/home", page), Route("/home", choose, methods=["POST"])]


async def home_page(venue: Venue) -> Response:
    games = await run_in_threadpool(lambda: list(venue.standings()))
    return HTMLResponse(draw("home", venue=venue, games=games))
