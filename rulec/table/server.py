"""Serves a table until the dealer stops it."""

from __future__ import annotations

import gc
import secrets
import socket
import sys
from contextlib import suppress
from typing import NamedTuple

import uvicorn

from rulec.diagnostics import problem
from rulec.table.app import make_app
from rulec.table.guard import is_loopback
from rulec.table.venue import Venue

USUAL_PORT = 8642
_PORTS_TRIED = 20


class ServerAddress(NamedTuple):
    """A socket that already listens. Only one that a network can reach has a `token`."""

    socket: socket.socket
    host: str
    token: str | None

    @property
    def base(self) -> str:
        host = socket.gethostname() if self.host in ("0.0.0.0", "::") else self.host
        return f"http://{f'[{host}]' if ':' in host else host}:{self.socket.getsockname()[1]}"

    @property
    def table(self) -> str:
        return f"{self.base}/{f'?token={self.token}' if self.token else ''}"


def listen(host: str, port: int | None) -> ServerAddress:
    """Listens on `port`, or else on the usual one, so that the overlay's address stays the same."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    for each in range(USUAL_PORT, USUAL_PORT + _PORTS_TRIED) if port is None else [port]:
        try:
            listening = socket.create_server((host, each), family=family)
        except (OSError, UnicodeError, TypeError) as error:
            cause = str(getattr(error, "strerror", None) or error).partition(" (while")[0]
        else:
            # Otherwise a reply's second half waits 40 ms for the first to be acknowledged.
            listening.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            token = None if is_loopback(listening.getsockname()[0]) else secrets.token_urlsafe(18)
            return ServerAddress(listening, host, token)
    hint = "Is another table open? Choose another `--port`, or check `--host`."
    raise problem(f"The table cannot listen here: {cause}.", place=f"{host}:{each}", hint=hint)


def serve(venue: Venue, address: ServerAddress, test_games: int | None = None) -> None:
    app = make_app(venue, address.host, address.token, test_games)
    # The first search builds the index of names, which no card should wait for.
    if venue.completer:
        for role in venue.completer.headers:
            venue.completer.completions(role, "a", {})
    gc.freeze()
    # The desk compiles in threads, and a card should not wait 5 ms for each of its turns.
    sys.setswitchinterval(0.0005)
    config = uvicorn.Config(
        app, log_level="warning", lifespan="off", proxy_headers=False, timeout_graceful_shutdown=2
    )
    with suppress(KeyboardInterrupt):
        uvicorn.Server(config).run([address.socket])
