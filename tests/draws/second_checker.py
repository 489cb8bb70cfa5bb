"""A second checker of draws, written from docs/draws.md alone.

It must import nothing from rulec: shared code would let both checkers make the same mistake.
"""

import hashlib
import hmac
import itertools
import re
from collections import defaultdict
from html.parser import HTMLParser

_VOID = re.compile("area|base|br|col|embed|hr|img|input|link|meta|source|track|wbr")
_OF_A_DRAW = {"label", "words", "option", "pick", "by-dealer", "by-seed", "by-advice"}


def faults_in_json(document: dict) -> list[str]:
    """List the faults in what `rulec verify --json` prints, ignoring its own verdict."""
    faults, key, first_words = [], None, {}
    if document["seeded"]:
        faults.append("the game is seeded")
    if document["secret"] is None:
        if any(draw["words"] is not None for draw in document["draws"]):
            faults.append("the secret is not revealed")
    elif not re.fullmatch("[0-9a-f]{64}", document["secret"]):
        faults.append("the secret is not 64 small hexadecimal digits")
    else:
        key = bytes.fromhex(document["secret"])
        if hashlib.sha256(key).hexdigest() != document["commitment"]:
            faults.append("the secret does not match the commitment")
    for number, draw in enumerate(document["draws"], 1):
        label, words, picked = draw["label"], draw["words"], draw["picked"]
        if draw["by"] == "seed":
            faults.append(f"draw {number} was made by a seed")
        if (draw["by"] == "secret") != (words is not None):
            faults.append(f"draw {number} must have words if and only if it is by the secret")
        if words is None:
            continue
        if first_words.setdefault(label, words) != words:
            faults.append(f"draw {number} has an earlier draw's label but other words")
        if key is None:  # Hidden cards rightly have no picks before the secret is out.
            continue
        if not picked:
            faults.append(f"draw {number} picks nothing")
        elif picked != _picks(key, words, label, draw["options"], len(picked)):
            faults.append(f"draw {number} does not pick what the scheme gives")
    return faults


def faults_in_record(html: str) -> list[str]:
    """List the faults in a record's HTML."""
    page = _Page()
    page.feed(re.sub("\r\n?", "\n", html))  # Browsers do this before parsing.
    page.close()
    faults = page.faults

    def one(found, name, default=None):
        if len(found[name]) > 1:
            faults.append(f"there is more than one {name}")
        return "".join(found[name][0]) if found[name] else default

    text = re.sub("[ \t\n\r\f]", "", one(page.found, "<main>", ""))
    if hashlib.sha256(text.encode()).hexdigest() != one(page.found, "digest"):
        faults.append("the page's digest is wrong")
    document = {name: one(page.found, name) for name in ("commitment", "secret")}
    document |= {"seeded": bool(page.found["seeded"]), "draws": []}
    for found in page.draws:
        by = next((by for by in ("seed", "dealer", "advice") if found[f"by-{by}"]), "secret")
        draw = {"by": by, "label": one(found, "label", "")}
        draw["words"] = one(found, "words", "" if by == "secret" else None)
        draw["options"] = ["".join(parts) for parts in found["option"]]
        draw["picked"] = ["".join(parts) for parts in found["pick"]]
        document["draws"].append(draw)
    return list(dict.fromkeys(faults)) + faults_in_json(document)


def _picks(key, words, label, options, count):
    left, picked = list(options), []
    for k in itertools.count():
        if len(picked) == count or not left:
            break
        mac = hmac.digest(key, f"{words}\n{label}\n{k}".encode(), "sha256")
        number = int.from_bytes(mac[:8], "big")
        if number < 2**64 - 2**64 % len(left):
            picked.append(left.pop(number % len(left)))
    return picked


class _Page(HTMLParser):
    """Gathers the text of <main> and of each `data-is` element, by page and by draw."""

    def __init__(self):
        super().__init__()
        self.found, self.draws, self.faults = defaultdict(list), [], []
        self.open = []

    def handle_starttag(self, tag, attrs):
        # Of a repeated attribute, browsers keep the first.
        name = "<main>" if tag == "main" else dict(reversed(attrs)).get("data-is")
        around, parts = [entry[1] for entry in self.open], []
        if name == "draw":
            self.draws.append(defaultdict(list))
        elif name in _OF_A_DRAW and "draw" in around:
            self.draws[-1][name].append(parts)
        elif name in _OF_A_DRAW:  # Otherwise a draw could be shown yet go unchecked.
            self.faults.append(f"data-is={name} is outside any draw")
        elif name:
            self.found[name].append(parts)
        if not _VOID.fullmatch(tag):
            self.open.append((tag, name, parts))

    def handle_endtag(self, tag):
        if any(entry[0] == tag for entry in self.open):
            while self.open.pop()[0] != tag:
                pass

    def handle_data(self, data):
        for _, name, parts in self.open:
            if name:
                parts.append(data)
