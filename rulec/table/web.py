"""What all of the server's pages share: templates, requests and refusals."""

from __future__ import annotations

import json
import re
from collections.abc import Callable, Mapping
from pathlib import Path
from urllib.parse import quote

import jinja2
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from rulec.diagnostics import CommandHint, RulecError, problem
from rulec.engine.display import cell, compact
from rulec.english import capitalised, counted
from rulec.files import failed
from rulec.games.outcome_diff import gains
from rulec.live import board, slips
from rulec.live.live_game import Misplaced, UnfinishedLine
from rulec.simulation import curves
from rulec.table.forms import Form

_HERE = Path(__file__).parent
STATIC = _HERE / "static"
_LARGEST_REQUEST = 16_000_000
_MEDIA_TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}

_TEMPLATES = jinja2.Environment(
    loader=jinja2.FileSystemLoader([_HERE / "templates", curves.TEMPLATES]),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)


def worded(message: object) -> str:
    """A message as a page gives it: with no command to run, and quotation marks for backticks."""
    text = message.on_page if isinstance(message, CommandHint) else str(message)
    return re.sub(r"`([^`\n]*)`", r"“\1”", text)


_TEMPLATES.filters.update(
    grouped=board.grouped,
    by_group=slips.by_group,
    colour=board.colour_of,
    items_of=board.items_of,
    text=cell,
    capitalised=capitalised,
    worded=worded,
    compact=compact,
    counted=counted,
    gains=gains,
)


def draw(template: str, **context: object) -> str:
    html = _TEMPLATES.get_template(f"{template}.html").render(**context)
    # JSON can bring in half a character, which UTF-8 cannot carry out.
    return html.encode(errors="replace").decode()


async def static(request: Request) -> Response:
    """The system's own table of types may call a script plain text, which no page runs."""
    files = {each.name: each for each in STATIC.iterdir()}
    file = files[known(files, request.path_params["name"])]
    return Response(file.read_bytes(), media_type=_MEDIA_TYPES[file.suffix])


async def form_of(request: Request) -> Form:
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


def threaded(path: str, handler: Callable[[Form, Form], Response], method: str = "GET") -> Route:
    """A slow handler, which takes the parts of the path and the request's fields."""

    def guarded(parts: Form, form: Form) -> Response:
        try:
            return handler(parts, form)
        except OSError as error:
            raise failed("Nothing was changed", error, Path(error.filename or "")) from None

    async def respond(request: Request) -> Response:
        form = await form_of(request) if method == "POST" else dict(request.query_params)
        return await run_in_threadpool(guarded, request.path_params, form)

    return Route(path, respond, methods=[method])


def attachment(name: str, contents: bytes, media_type: str) -> Response:
    return Response(contents, media_type=media_type, headers=disposition(name))


def disposition(name: str) -> dict[str, str]:
    return {"Content-Disposition": f"attachment; filename*=UTF-8''{quote(name)}"}


def known(names: Mapping[str, object], name: str) -> str:
    if name not in names:
        raise HTTPException(404)
    return name


async def refused(request: Request, error: Exception) -> Response:
    assert isinstance(error, RulecError)
    html = draw("problem", diagnostics=error.diagnostics)
    html += draw("misplaced", error=error) if isinstance(error, Misplaced) else ""
    return JSONResponse({"problem": html, "unfinished": isinstance(error, UnfinishedLine)}, 422)
