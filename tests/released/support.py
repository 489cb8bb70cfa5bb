"""What the tests of released versions share. It too uses only what is public."""

import hashlib
import http.client
import json
import os
import re
import subprocess
import sys
import threading
from contextlib import contextmanager
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
FIXTURES = Path(__file__).resolve().parent / "fixtures"


def recorded(name):
    return json.loads((FIXTURES / f"{name}.json").read_text("utf-8"))


def fingerprint(value):
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:32]


def assert_reports(reports, expected):
    """Compares the recorded reports in their recorded columns, since more of both may come."""
    for name, then in expected.items():
        rows = [[row[column] for column in then["columns"]] for row in reports[name]]
        assert len(rows) == then["count"], name
        if "rows" in then:
            assert rows == then["rows"], name
        else:
            assert fingerprint(rows) == then["hash"], name


def assert_holds(now, then, place=""):
    """`now` is `then`, but for keys that were added."""
    if isinstance(then, dict):
        for key, value in then.items():
            assert key in now, f"{place}.{key}"
            assert_holds(now[key], value, f"{place}.{key}")
    elif isinstance(then, list):
        assert len(now) == len(then), place
        for index, pair in enumerate(zip(now, then, strict=True)):
            assert_holds(*pair, f"{place}[{index}]")
    else:
        assert now == then, place


def keys_of(value, path=""):
    """Each path into a JSON value, such as `.games[].name: text`. A null has no type."""
    if isinstance(value, dict):
        return {path}.union(*(keys_of(each, f"{path}.{key}") for key, each in value.items()))
    if isinstance(value, list):
        return {path}.union(*(keys_of(each, f"{path}[]") for each in value))
    if value is None:
        return {path}
    type_name = {str: "text", bool: "boolean", int: "number", float: "number"}[type(value)]
    return {path, f"{path}: {type_name}"}


def assert_keys(name, value):
    assert set(recorded("json-keys")[name]) - keys_of(value) == set(), name


def records_of(path):
    """A game file's records after its heading, read as the manual describes them."""
    return [json.loads(line)["record"] for line in Path(path).read_bytes().splitlines()[2:]]


def entries_of(path):
    entered = (each["enter"] for each in records_of(path) if "enter" in each)
    return [[each["id"], each["input"], each.get("arguments", {})] for each in entered]


def digest_of(path):
    return records_of(path)[-1]["digest"]


def environment():
    return os.environ | {"PYTHONPATH": str(ROOT), "PYTHONUNBUFFERED": "1"}


class Table:
    """A program that plays at a table over HTTP."""

    def __init__(self, port):
        self.port = port

    def request(self, path, form=None, headers=None):
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=60)
        method, body = ("GET", None) if form is None else ("POST", json.dumps(form))
        try:
            headers = {"Content-Type": "application/json", **(headers or {})}
            connection.request(method, path, body, headers)
            response = connection.getresponse()
            return response.status, response.headers, response.read()
        finally:
            connection.close()

    def text(self, path, form=None):
        status, _, body = self.request(path, form)
        assert status == 200, (path, body)
        return body.decode()

    def revision(self):
        return json.loads(self.text("/view/rulings"))["revision"]

    def part(self, name, form):
        return json.loads(self.text(f"/part/{name}", form))["html"]

    def do(self, name, form=None):
        reply = json.loads(self.text(f"/do/{name}", {"revision": self.revision(), **(form or {})}))
        assert all(isinstance(reply[key], str) for key in ("said", "revision", "html"))
        return reply


@contextmanager
def table(*arguments, cwd=None):
    """Runs `rulec table` on a free port of this computer."""
    command = [sys.executable, "-m", "rulec", "table", *arguments, "--no-browser", "--port", "0"]
    with subprocess.Popen(
        command,
        cwd=cwd,
        env=environment(),
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    ) as process:
        watchdog = threading.Timer(120, process.kill)
        watchdog.start()
        try:
            printed = ""
            while not (address := re.search(r"http://127\.0\.0\.1:(\d+)", printed)):
                line = process.stdout.readline()
                assert line, printed
                printed += line
            yield Table(int(address[1]))
        finally:
            watchdog.cancel()
            process.kill()
