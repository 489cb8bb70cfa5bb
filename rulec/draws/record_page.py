"""Reads the draws back from a record, out of the very text that the page shows."""

from __future__ import annotations

import hashlib
import re
from collections import defaultdict
from html.parser import HTMLParser
from pathlib import Path
from typing import cast, get_args

from attrs import evolve

from rulec.diagnostics import problem
from rulec.draws.account import Account, ListedDraw, Maker
from rulec.files import decode, read_bytes

_LARGEST = 64_000_000
_Texts = defaultdict[str, list[str]]


def digest_of(html: str) -> str:
    return _RecordParser(html).digest


def account_in(path: Path) -> Account:
    page = _RecordParser(decode(read_bytes(path, _LARGEST)))
    if not page.own["digest"]:
        hint = "Name a game's file, or the page that `rulec record` makes of it."
        raise problem(
            "This is not a game or a record with draws to check.", place=str(path), hint=hint
        )
    commitment, secret = (next(iter(page.own[each]), None) for each in ("commitment", "secret"))
    account = Account(commitment, secret, bool(page.own["seeded"]), [*map(_draw, page.draws)])
    if page.own["digest"] != [page.digest]:
        account = evolve(account, faults=["The page was changed after it was made."])
    return account.checked()


def _draw(texts: _Texts) -> ListedDraw:
    by = next((each for each in get_args(Maker) if texts[f"by-{each}"]), "secret")
    return ListedDraw(
        "".join(texts["label"]),
        "".join(texts["words"]) if by == "secret" else None,
        texts["option"],
        texts["pick"],
        not texts["taken-back"],
        cast(Maker, by),
        texts["said"],
        texts["caution"],
    )


class _RecordParser(HTMLParser):
    """Gathers the text of each element with a `data-is`, under that name. None holds another."""

    def __init__(self, html: str) -> None:
        super().__init__()
        self.own: _Texts = defaultdict(list)
        self.draws: list[_Texts] = []
        self._open: list[str] | None = None
        self._is_in_main = False
        self._main: list[str] = []
        self.feed(html)

    @property
    def digest(self) -> str:
        text = re.sub(r"[ \t\n\r\f]", "", "".join(self._main))
        return hashlib.sha256(text.encode(errors="replace")).hexdigest()

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self._is_in_main |= tag == "main"
        if (name := dict(attrs).get("data-is")) == "draw":
            self.draws.append(defaultdict(list))
        elif name:
            is_own = not self.draws or name in ("commitment", "secret", "seeded", "digest")
            self._open = (self.own if is_own else self.draws[-1])[name]
            self._open.append("")

    def handle_endtag(self, tag: str) -> None:
        self._is_in_main &= tag != "main"
        self._open = None

    def handle_data(self, data: str) -> None:
        if self._open:
            self._open[-1] += data
        if self._is_in_main:
            self._main.append(data)
