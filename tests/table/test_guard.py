import pytest
from starlette.testclient import TestClient

from rulec.table.app import make_app
from rulec.table.server import listen
from rulec.table.venue import Venue

ENTRY = {"input": "a division is opened", "line": "1"}


def post(client, live, **options):
    return client.post("/do/enter", json={**ENTRY, "revision": live.revision}, **options)


@pytest.mark.parametrize(
    "headers",
    [
        {"origin": "http://elsewhere.example"},
        {"origin": "http://127.0.0.1:9"},
        {"origin": "null"},
        {"host": "elsewhere.example:8642", "origin": "http://elsewhere.example:8642"},
        {"host": "[bad"},
        {"content-type": "text/plain"},
    ],
)
def test_a_write_from_elsewhere_is_refused(page, headers):
    assert post(page.client, page.live, headers=headers).status_code == 403
    assert page.live.facts == []


def test_only_loopback_names_can_read(page):
    for host, status in (("localhost:1", 200), ("[::1]:1", 200), ("elsewhere.example", 403)):
        assert page.client.get("/setup", headers={"host": host}).status_code == status


def test_a_network_needs_the_token_for_all_but_the_overlay(sit, league):
    live = sit(league)
    client = TestClient(
        make_app(Venue(live), "0.0.0.0", "sesame"), base_url="http://192.0.2.7:8642"
    )
    for path in ("/", "/?token=wrong", "/?token=é", "/view/setup", "/reports/parcels.csv"):
        assert client.get(path).status_code == 403
    assert post(client, live).status_code == 403
    for path in ("/overlay", "/overlay/view", "/static/overlay.js"):
        assert client.get(path).status_code == 200
    assert client.get("/?token=sesame").url.query == b""
    assert post(client, live).status_code == 200
    assert client.get("/", headers={"host": "elsewhere.example"}).status_code == 403


def test_a_taken_port_is_a_message_and_starts_no_game(cli, tmp_path):
    address = listen("127.0.0.1", 0)
    with address.socket:
        result = cli("table", "league", "--no-browser", "--port", address.socket.getsockname()[1])
    assert address.token is None
    assert (result.exit_code, list(tmp_path.iterdir())) == (2, [])
    assert "cannot listen" in result.stderr


@pytest.mark.parametrize(
    ("target", "message"), [("leage", "Did you mean `league`"), ("x.game", "no such game file")]
)
def test_an_unknown_target_is_a_message(cli, target, message):
    result = cli("table", target, "--no-browser", "--port", 0)
    assert result.exit_code == 2 and message in result.stderr
