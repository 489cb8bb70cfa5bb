"""Who may reach the table. It holds addresses, and one request can change a game."""

from __future__ import annotations

import hmac
import ipaddress
import secrets
import socket
from urllib.parse import urlencode, urlsplit

from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import PlainTextResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

_PUBLIC = ("overlay", "static")
_FOR_SEATS = frozenset(
    {"/", "/play", "/view/play", "/do/enter"}
    | {f"/part/{each}" for each in ("hints", "card", "why", "entry")}
)
SEAT = "rulec.seat"
"""The key in a request's scope of the side whose own link it came by."""
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
    ),
    "Cache-Control": "no-store",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}
# OBS writes a source's Custom CSS into the page.
_CUSTOM_CSS = "; style-src 'self' 'unsafe-inline'; img-src 'self' data:; font-src 'self' data:"


def is_loopback(host: str) -> bool:
    address = _address(host)
    return host == "localhost" if address is None else address.is_loopback


def seat_link(token: str, side: str) -> str:
    """It opens the play screen as that side sees it, and nothing else."""
    return f"/?{urlencode({'side': side, 'key': _seat_key(token, side)})}"


def is_from_this_computer(request: Request) -> bool:
    client, server = request.client, request.scope.get("server")
    return client is not None and (
        is_loopback(client.host) or bool(server and client.host == server[0])
    )


class Guard:
    """With no `token` only this computer's own names are served."""

    def __init__(self, app: ASGIApp, host: str, token: str | None) -> None:
        self._app, self._token = app, token
        machine = socket.gethostname().lower()
        self._names = {host.lower(), machine, f"{machine}.local"}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
                if scope["path"] == "/overlay":
                    policy = _HEADERS["Content-Security-Policy"] + _CUSTOM_CSS
                    MutableHeaders(scope=message)["Content-Security-Policy"] = policy
            await send(message)

        if scope["type"] == "http":
            answer = self._turn_away(Request(scope)) or self._app
            await answer(scope, receive, send_with_headers)

    def _turn_away(self, request: Request) -> Response | None:
        host = request.headers.get("host", "")
        if not self._serves(host):
            return _refusal("The table does not answer to this host name.")
        if request.method not in ("GET", "HEAD"):
            # No other site's page can send JSON without asking first, which is never granted.
            is_json = request.headers.get("content-type", "").startswith("application/json")
            if request.headers.get("origin", f"http://{host}") != f"http://{host}" or not is_json:
                return _refusal("Only the table's own page can change the game.")
        if self._token is None or request.scope["path"].split("/")[1] in _PUBLIC:
            return None
        side, key = (request.query_params.get(each, "") for each in ("side", "key"))
        if side or key:
            if not _is_same(key, _seat_key(self._token, side)):
                return _refusal("Each seat has its own link. Ask whoever runs the table for yours.")
            if request.scope["path"] not in _FOR_SEATS:
                return _refusal("Only whoever runs the table can do that.")
            request.scope[SEAT] = side
            return None
        # Cookies are shared between ports, and a computer may run two tables.
        cookie = f"rulec-{self._token[:4]}"
        if request.method == "GET" and _is_same(request.query_params.get("token", ""), self._token):
            response = RedirectResponse("/", 303)
            response.set_cookie(cookie, self._token, httponly=True, samesite="lax")
            return response
        if _is_same(request.cookies.get(cookie, ""), self._token):
            return None
        return _refusal("Open the table by the address that `rulec table` printed, token and all.")

    def _serves(self, header: str) -> bool:
        """A strange name that leads here is another site's, pointed at this computer."""
        try:
            host = urlsplit(f"//{header}").hostname or ""
        except ValueError:
            return False
        on_network = self._token is not None and (host in self._names or _address(host) is not None)
        return on_network or is_loopback(host)


def _seat_key(token: str, side: str) -> str:
    return hmac.new(token.encode(), side.encode(errors="replace"), "sha256").hexdigest()[:32]


def _is_same(given: str, secret: str) -> bool:
    return secrets.compare_digest(given.encode(errors="replace"), secret.encode())


def _address(host: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        return ipaddress.ip_address(host)
    except ValueError:
        return None


def _refusal(text: str) -> Response:
    return PlainTextResponse(text, 403)
